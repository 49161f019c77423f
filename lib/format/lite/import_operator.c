// An operator as an op: that of its row, one of the few special forms, or else a tfl.builtin.
#include "dialect/tfl/lite.h"
#include "format/lite/importer.h"
#include "format/lite/options.h"
#include "format/lite/versions.h"

typedef struct {
  TfcLiteImporter *importer;
  TfcRun *run;
  const void *table, *options;
  int64_t code;
  TfcLiteTableId optionsKind;
  TfcInts intermediates;
  TfcBuilder builder;
  TfcOpSpec spec;
} Operator;

static void addAttr(Operator *op, const char *name, MlirAttribute value) {
  TFC_PUSH(op->run->arena, op->spec.attrs, (TfcAttr){name, value});
}

static MlirType intermediateType(const Operator *op, intptr_t index) {
  return tfcImportLiteIntermediate(
      op->run, &op->importer->subgraph->tensors.data[op->intermediates.data[index]]);
}

// The function that a field of the options refers to, if the operator has that kind of them.
static MlirOperation callee(const Operator *op, TfcLiteTableId kind, TfcLiteFieldId field) {
  int64_t index = op->optionsKind == kind ? tfcLiteInt(op->options, field) : -1;
  return index >= 0 && index < op->importer->subgraphs.count
             ? op->importer->subgraphs.data[index].function
             : TFC_NO_OP;
}

static bool areCompatible(TfcRun *run, TfcTypes a, TfcTypes b, bool isForTf) {
  if (a.count != b.count) return false;
  for (intptr_t i = 0; i < a.count; ++i)
    if (isForTf ? tfcHasElements(a.data[i], kTfcOther) || !tfcIsTensor(a.data[i]) ||
                      !tfcCastCompatible(run, a.data[i], b.data[i])
                : !tfcShapesCompatible(a.data[i], b.data[i]))
      return false;
  return true;
}

static MlirOperation buildIf(Operator *op) {
  TfcRun *run = op->run;
  MlirOperation branches[] = {callee(op, lite_IfOptions, lite_IfOptions_then_subgraph_index),
                              callee(op, lite_IfOptions, lite_IfOptions_else_subgraph_index)};
  TfcTypes operands = tfcTypesOf(run, op->spec.operands);
  if (!branches[0].ptr || !branches[1].ptr || !operands.count ||
      !tfcHasElements(operands.data[0], kTfcBool) ||
      !areCompatible(run, tfcParameterTypes(run, branches[0]), tfcParameterTypes(run, branches[1]),
                     true))
    return TFC_NO_OP;
  for (int i = 0; i < 2; ++i)
    if (!areCompatible(run, TFC_SLICE(operands, 1, operands.count),
                       tfcParameterTypes(run, branches[i]), true) ||
        !areCompatible(run, op->spec.results, tfcReturnTypes(run, branches[i]), true))
      return TFC_NO_OP;
  mlirContextGetOrLoadDialect(run->context, tfcText(dialect_tf));
  addAttr(op, attr_then_branch, tfcSymbolRef(run, branches[0]));
  addAttr(op, attr_else_branch, tfcSymbolRef(run, branches[1]));
  addAttr(op, attr_is_stateless, tfcMakeBool(run, false));
  op->spec.kind = tf_If;
  return tfcBuild(&op->builder, op->spec);
}

static MlirOperation buildWhile(Operator *op) {
  TfcRun *run = op->run;
  MlirOperation parts[] = {callee(op, lite_WhileOptions, lite_WhileOptions_cond_subgraph_index),
                           callee(op, lite_WhileOptions, lite_WhileOptions_body_subgraph_index)};
  if (!parts[0].ptr || !parts[1].ptr) return TFC_NO_OP;
  TfcTypes carried = tfcParameterTypes(run, parts[0]);
  if (op->spec.operands.count != carried.count || op->spec.results.count != carried.count ||
      !areCompatible(run, carried, tfcParameterTypes(run, parts[1]), false) ||
      tfcReturnTypes(run, parts[0]).count != 1 ||
      tfcReturnTypes(run, parts[1]).count != carried.count)
    return TFC_NO_OP;
  op->spec.kind = tfl_while;
  op->spec.regions = 2;
  MlirOperation loop = tfcBuild(&op->builder, op->spec);
  for (int i = 0; i < 2; ++i) {
    MlirBlock block = tfcAddBlock(loop, i, tfcParameterTypes(run, parts[i]));
    TfcBuilder inside = tfcAtEnd(run, block, tfcLocation(loop));
    MlirOperation call = tfcBuildFuncCall(&inside, parts[i], tfcArguments(run, block));
    TFC_BUILD(&inside, tfl_yield, tfcResults(run, call));
  }
  return loop;
}

static MlirOperation buildCallOnce(Operator *op) {
  MlirOperation init = callee(op, lite_CallOnceOptions, lite_CallOnceOptions_init_subgraph_index);
  if (!init.ptr || op->spec.operands.count || op->spec.results.count) return TFC_NO_OP;
  addAttr(op, attr_session_init_function, tfcMakeText(op->run, tfcSymbolName(init)));
  addAttr(op, mark_tfl_init, tfcSymbolRef(op->run, init));
  op->spec.kind = tfl_call_once;
  return tfcBuild(&op->builder, op->spec);
}

static MlirOperation buildCustom(Operator *op) {
  TfcRun *run = op->run;
  MlirStringRef bytes = tfcLiteCustomOptions(op->importer, op->table);
  if (op->intermediates.count || tfcLiteTables[op->optionsKind].count ||
      tfcLiteInt(op->table, lite_Operator_custom_options_format)) {
    tfcLiteImportError(op->importer, "a custom op has intermediates, builtin options or an "
                                     "unknown format of options, which cannot be kept");
    return TFC_NO_OP;
  }
  if (!tfcLiteMayCopy(op->importer, bytes.length)) return TFC_NO_OP;
  addAttr(op, attr_custom_code,
          tfcMakeText(run, tfcLiteText(tfcLiteCodeTable(op->importer, op->table),
                                       lite_OperatorCode_custom_code)));
  addAttr(op, attr_custom_option,
          tfcShimAttrGet(dialect_tfl, "const_bytes", tfcMakeText(run, bytes), TFC_NO_TYPE));
  op->spec.kind = tfl_custom;
  return tfcBuild(&op->builder, op->spec);
}

// The runtime takes the shape from the options unless the second input is a vector.
static bool supplyShape(Operator *op) {
  TfcRun *run = op->run;
  TfcValues *operands = &op->spec.operands;
  MlirValue given = operands->count > 1 ? operands->data[1] : TFC_NO_VALUE;
  bool hasOptions = op->optionsKind == lite_ReshapeOptions;
  TfcInts sizes = {0};
  if (hasOptions) sizes = tfcLiteInts(run->arena, op->options, lite_ReshapeOptions_new_shape);
  if (tfcRank(tfcTypeOf(given)) > 1) {
    if (!tfcConstantInts(run, given, &sizes)) return !sizes.count;
  } else if (given.ptr) {
    return tfcRank(tfcTypeOf(given)) == 1 || !sizes.count;
  } else if (operands->count != 1 || !hasOptions) {
    return false;
  }
  MlirAttribute value = tfcMakeIntVector(run, tfcI32(run), sizes);
  TfcBuilder builder = op->importer->subgraph->builder;
  operands->count = 1;
  TFC_PUSH(run->arena, *operands,
           TFC_BUILD_VALUE(&builder, mlirAttributeGetType(value), tfl_pseudo_const,
                           .attrs = TFC_ATTRS({attr_value, value})));
  if (given.ptr) TFC_PUSH(run->arena, op->importer->subgraph->replaced, given);
  return true;
}

static bool fits(TfcArgDefs declared, intptr_t count, bool mayLackSome) {
  if (declared.count == 1 && declared.data->isList) return true;
  return mayLackSome ? count <= declared.count : count == declared.count;
}

// The runtime ignores options of another kind, and needs none of these.
static bool losesNothing(const Operator *op, TfcLiteTableId expected) {
  TfcLiteTableId kind = op->optionsKind;
  return kind == expected || !tfcLiteTables[kind].count ||
         (op->code == lite_RESHAPE && kind == lite_ReshapeOptions) ||
         (op->code == lite_CAST && kind == lite_CastOptions) ||
         (op->code == lite_SPARSE_TO_DENSE && kind == lite_SparseToDenseOptions);
}

static MlirOperation buildFromRow(Operator *op) {
  TfcRun *run = op->run;
  const TfcLiteBuiltin *builtin = &tfcLiteBuiltins[op->code];
  const void *options = op->optionsKind == builtin->options ? op->options : NULL;
  bool isBasic = op->code == lite_LSTM && tfcLiteInt(options, lite_LSTMOptions_kernel_type) == 1;
  TfcOpKind kind = isBasic ? tfl_basic_lstm : builtin->op;
  if (!kind) return TFC_NO_OP;
  const TfcOpDef *def = tfcRowOf(kind);
  TfcAttrs attrs = op->spec.attrs;
  bool mayHaveIntermediates = tfcDeclaresAttr(def, tfcLiteIntermediateNames[0]);
  if (!losesNothing(op, builtin->options) || !fits(def->operands, op->spec.operands.count, true) ||
      !fits(def->results, op->spec.results.count, false) ||
      (op->intermediates.count &&
       (op->intermediates.count != kTfcLiteIntermediateCount || !mayHaveIntermediates)) ||
      !tfcImportRowOptions(run, def, builtin->options, options, &attrs) ||
      (kind == tfl_reshape && !supplyShape(op)))
    return TFC_NO_OP;
  op->spec.attrs = attrs;
  for (intptr_t i = 0; i < op->intermediates.count; ++i)
    addAttr(op, tfcLiteIntermediateNames[i], mlirTypeAttrGet(intermediateType(op, i)));
  if (kind == tfl_quantize) addAttr(op, attr_qtype, mlirTypeAttrGet(op->spec.results.data[0]));
  if (isBasic)
    addAttr(op, attr_asymmetric_quantize_inputs,
            tfcMakeBool(run, tfcLiteInt(options, lite_LSTMOptions_asymmetric_quantize_inputs)));
  if (!fits(def->operands, op->spec.operands.count, false)) {
    MlirValue none = tfcBuildNoValue(&op->importer->subgraph->builder);
    while (op->spec.operands.count < def->operands.count)
      TFC_PUSH(run->arena, op->spec.operands, none);
  }
  op->spec.kind = kind;
  op->spec.regions = def->regions != NULL;
  return tfcBuild(&op->builder, op->spec);
}

static MlirOperation buildKnown(Operator *op) {
  switch (op->code) {
  case lite_IF: return op->intermediates.count ? TFC_NO_OP : buildIf(op);
  case lite_WHILE: return op->intermediates.count ? TFC_NO_OP : buildWhile(op);
  case lite_CALL_ONCE: return op->intermediates.count ? TFC_NO_OP : buildCallOnce(op);
  default: return op->code < kTfcLiteBuiltinCount ? buildFromRow(op) : TFC_NO_OP;
  }
}

static MlirOperation buildUnknown(Operator *op) {
  TfcRun *run = op->run;
  addAttr(op, attr_code, tfcMakeI32(run, op->code));
  if (op->options) {
    MlirAttribute options = tfcImportRawOptions(op->importer, op->optionsKind, op->options);
    if (!options.ptr) return TFC_NO_OP;
    addAttr(op, attr_options, options);
    addAttr(op, attr_options_type, tfcMakeString(run, tfcLiteTables[op->optionsKind].name));
  }
  TfcAttrValues types = {0};
  for (intptr_t i = 0; i < op->intermediates.count; ++i)
    TFC_PUSH(run->arena, types, mlirTypeAttrGet(intermediateType(op, i)));
  if (types.count) addAttr(op, attr_intermediates, tfcMakeArray(run, types));
  op->spec.kind = tfl_builtin;
  return tfcBuild(&op->builder, op->spec);
}

static bool readEnds(Operator *op) {
  TfcLiteImporter *importer = op->importer;
  TfcRun *run = op->run;
  TfcLiteList inputs = tfcLiteList(op->table, lite_Operator_inputs);
  for (intptr_t i = 0; i < inputs.count; ++i) {
    TFC_PUSH(run->arena, op->spec.operands,
             tfcLiteValueOf(importer, tfcLiteIntAt(inputs, i), tfcLiteReadsNarrow(op->code, i)));
    if (!TFC_LAST(op->spec.operands).ptr) return false;
  }
  TfcInts outputs = tfcLiteInts(run->arena, op->table, lite_Operator_outputs);
  TFC_VECTOR(MlirLocation) named = {0};
  TFC_FOR_EACH (index, outputs) {
    const TfcLiteTensor *tensor = &importer->subgraph->tensors.data[index];
    MlirStringRef name = tfcLiteText(tensor->table, lite_Tensor_name);
    TFC_PUSH(run->arena, op->spec.results, tfcImportLiteType(run, tensor, false));
    if (name.length) TFC_PUSH(run->arena, named, tfcLiteNamedLocation(importer, name));
  }
  if (named.count)
    op->builder.location = mlirLocationFusedGet(run->context, named.count, named.data, TFC_NO_ATTR);
  // Any number of operators may share an intermediate, with all its scales.
  TFC_FOR_EACH (index, op->intermediates) {
    const void *tensor = importer->subgraph->tensors.data[index].table;
    TfcLiteList scales = tfcLiteList(tfcLiteChild(tensor, lite_Tensor_quantization),
                                     lite_QuantizationParameters_scale);
    if (!tfcLiteMayCopy(importer,
                        (size_t)(scales.count + tfcLiteList(tensor, lite_Tensor_shape).count)))
      return false;
  }
  addAttr(op, mark_tfl_quantization,
          tfcImportLooseScales(importer, tfcIntsJoined(run->arena, outputs, op->intermediates)));
  return true;
}

static void raiseVersion(TfcArena *arena, TfcTextMap *versions, MlirStringRef name,
                         int64_t version) {
  TfcTextEntry *entry = tfcTextMapAt(arena, versions, name);
  if (version > entry->number) entry->number = version;
}

MlirOperation tfcImportLiteOperator(TfcLiteImporter *importer, const void *operator) {
  TfcRun *run = importer->run;
  bool hasFirst = tfcLiteChild(operator, lite_Operator_builtin_options);
  if (hasFirst && tfcLiteChild(operator, lite_Operator_builtin_options_2)) {
    tfcLiteImportError(importer, "it has two tables of options");
    return TFC_NO_OP;
  }
  TfcLiteFieldId field = hasFirst ? lite_Operator_builtin_options : lite_Operator_builtin_options_2;
  const void *options = tfcLiteChild(operator, field), *code = tfcLiteCodeTable(importer, operator);
  Operator op = {importer,
                 run,
                 operator,
                 options,
                 tfcLiteCodeOf(importer, operator),
                 options ? tfcLiteUnionTable(operator, field) : kTfcLiteNoTable,
                 tfcLiteInts(run->arena, operator, lite_Operator_intermediates),
                 importer->subgraph->builder};
  if (!readEnds(&op)) return TFC_NO_OP;
  bool isCustom = op.code == lite_CUSTOM;
  if (!isCustom && tfcLiteCustomOptions(importer, operator).length)
    tfcLiteImportWarning(importer, "its custom options are dropped: a builtin does not read them");
  MlirOperation built = isCustom ? buildCustom(&op) : buildKnown(&op);
  if (!built.ptr && !isCustom) built = buildUnknown(&op);
  if (!built.ptr) return built;
  MlirStringRef name = isCustom ? tfcLiteText(code, lite_OperatorCode_custom_code)
                                : tfcLiteBuiltinName(run->arena, op.code);
  raiseVersion(run->arena, &importer->storedVersions, name,
               tfcLiteInt(code, lite_OperatorCode_version));
  raiseVersion(run->arena, &importer->neededVersions, name, tfcLiteVersionOf(run, built));
  return built;
}
