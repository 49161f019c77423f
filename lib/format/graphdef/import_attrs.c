// The attributes of a node or a function, as those of its op.
#include "format/graphdef/import.h"
#include "format/graphdef/result_attrs.h"
#include "support/device_name.h"
#include "table/op_def.h"

typedef struct {
  TfcNodeGraph *graph;
  const TfcNode *node;
  const TfcOpDef *row; // Null unless the op is a modelled one of tf.
  bool isExecutorOp;
  TfcAttrs *attrs;
  TfcAttrEntries *rest;
} Conversion;

static TfcCodec *codecOf(const Conversion *conversion) {
  return &conversion->graph->importer->codec;
}

static void add(const Conversion *conversion, const char *name, MlirAttribute value) {
  TFC_PUSH(codecOf(conversion)->run->arena, *conversion->attrs, (TfcAttr){name, value});
}

// Whether an export can tell the length of each list without the attributes.
static bool areLengthsPlain(const Conversion *conversion, TfcArgList args, const char *segments) {
  MlirStringRef shared = {0};
  TFC_FOR_EACH (arg, args) {
    MlirStringRef length = tfcLengthAttr(arg);
    if (length.length && shared.length && !tfcTextEqual(length, shared))
      return tfcDeclaresAttr(conversion->row, segments);
    if (length.length) shared = length;
  }
  return true;
}

static bool holdsReference(const Tfc__AttrValue *value) {
  if (TFC_VALUE_IS(value, LIST))
    TFC_FOR_EACH_IN (type, value->list, type)
      if (tfcBaseType(type) != (int)type) return true;
  return TFC_VALUE_IS(value, TYPE) && tfcBaseType(value->type) != (int)value->type;
}

// Whether the attribute gives the types or the number of arguments, and in the model form also
// whether an export derives just this value from them.
static bool isDerived(const Conversion *conversion, MlirStringRef name,
                      const Tfc__AttrValue *value) {
  const TfcNode *node = conversion->node;
  bool isLossless = codecOf(conversion)->isLossless, derives = false;
  for (int side = 0; side < 2; ++side) {
    TfcArgList args = side ? tfcOutputArgs(node->op) : tfcInputArgs(node->op);
    TfcInts lengths = side ? node->outputLengths : node->inputLengths;
    for (intptr_t i = 0; i < args.count; ++i) {
      if (tfcTextEqual(name, tfcTextOf(args.data[i]->type_attr)))
        derives |= lengths.data[i] || !isLossless;
      if (!tfcTextEqual(name, tfcLengthAttr(args.data[i]))) continue;
      if (isLossless && !areLengthsPlain(conversion, args,
                                         side ? attr_resultSegmentSizes : attr_operandSegmentSizes))
        return false;
      derives = true;
    }
  }
  if (isLossless) return derives && !holdsReference(value);
  TFC_FOR_EACH (row, tfcResultAttrs(tfcText(conversion->row->name + strlen("tf."))))
    derives |= row.isDerived && tfcTextIs(name, row.attr);
  return derives;
}

// Names that mean something else on an op.
static bool isReserved(const Conversion *conversion, MlirStringRef name) {
  if (!name.length || tfcTextContains(name, '.') || tfcTextContains(name, '\0') ||
      tfcTextIsAny(name, TFC_NAMES("device", attr_operandSegmentSizes, attr_resultSegmentSizes,
                                   "operand_segment_sizes", "result_segment_sizes")))
    return true;
  if (conversion->node->callsFunction && tfcTextIs(name, "f")) return true;
  return tfcTextIsAny(name, TFC_NAMES(attr_is_stateless, attr_shape_invariant, attr_arg_attrs,
                                      attr_res_attrs, attr_sym_name)) &&
         (tfcTextIs(name, attr_sym_name) || !tfcFindAttrDef(conversion->node->op, name));
}

static bool fail(const Conversion *conversion, MlirStringRef name) {
  return tfcNodeError(conversion->graph, conversion->node, "attribute '%.*s': %s", TFC_FMT(name),
                      codecOf(conversion)->problem);
}

static bool checkFunctionExists(const Conversion *conversion, MlirStringRef attr, TfcBytes name) {
  TfcImporter *importer = conversion->graph->importer;
  if (!name.len || tfcTextMapFind(&importer->functions, tfcTextOf(name))) return true;
  // SymbolicGradient may name an op, and nothing has to look up an attribute that the op lacks.
  if (importer->codec.isLossless && (!tfcFindAttrDef(conversion->node->op, attr) ||
                                     tfcFindOp(&importer->registry, tfcTextOf(name))))
    return true;
  return tfcNodeError(conversion->graph, conversion->node,
                      "Failed to find function '%.*s'. The imported TensorFlow GraphDef is "
                      "ill-formed.",
                      TFC_FMT_BYTES(name));
}

static MlirAttribute symbolFor(TfcCodec *codec, MlirStringRef function) {
  return mlirFlatSymbolRefAttrGet(codec->run->context,
                                  codec->renameFunction(codec->data, function));
}

// `name = @f`, and `name.key` for each of the function's own attributes.
static bool addFunction(const Conversion *conversion, MlirStringRef name,
                        const Tfc__NameAttrList *function) {
  TfcCodec *codec = codecOf(conversion);
  TfcRun *run = codec->run;
  TFC_PUSH(run->arena, *conversion->attrs,
           tfcNamedAttr(run, name, symbolFor(codec, tfcTextOf(function->name))));
  MlirStringRef prefix = tfcTextConcat(run->arena, name, tfcText("."));
  TFC_FOR_EACH_IN (entry, function, attr) {
    MlirStringRef key = tfcTextConcat(run->arena, prefix, tfcTextOf(entry->key));
    MlirAttribute value = tfcImportAttr(codec, entry->value);
    if (!value.ptr) return fail(conversion, key);
    TFC_PUSH(run->arena, *conversion->attrs, tfcNamedAttr(run, key, value));
  }
  return true;
}

static bool addValue(const Conversion *conversion, MlirStringRef name,
                     const Tfc__AttrValue *value) {
  TfcCodec *codec = codecOf(conversion);
  if (TFC_VALUE_IS(value, LIST))
    TFC_FOR_EACH_IN (function, value->list, func)
      if (!checkFunctionExists(conversion, name, function->name)) return false;
  if (TFC_VALUE_IS(value, FUNC)) {
    if (!checkFunctionExists(conversion, name, value->func->name)) return false;
    if (value->func->name.len) return addFunction(conversion, name, value->func);
    // An export supplies the empty function where the op needs one.
    const Tfc__OpDef__AttrDef *declared = tfcFindAttrDef(conversion->node->op, name);
    if (!codec->isLossless ||
        (declared && tfcBytesAre(declared->type, "func") && !value->func->n_attr))
      return true;
  }
  MlirAttribute attr = tfcImportAttr(codec, value);
  if (!attr.ptr) return fail(conversion, name);
  TFC_PUSH(codec->run->arena, *conversion->attrs, tfcNamedAttr(codec->run, name, attr));
  return true;
}

static bool addNodeAttr(const Conversion *conversion, MlirStringRef name, Tfc__AttrValue *value) {
  TfcCodec *codec = codecOf(conversion);
  if (tfcTextIs(name, mark_output_shapes) && !(codec->isLossless && conversion->isExecutorOp))
    return true;
  bool isLeftOut = codec->isLossless ? isReserved(conversion, name) : !name.length;
  bool isDropped = !isLeftOut && conversion->row && isDerived(conversion, name, value) &&
                   !tfcDeclaresAttr(conversion->row, tfcTextCopy(codec->run->arena, name).data);
  codec->isInexact = codec->isLossless && tfcHasUnknownFields(value);
  if (!isLeftOut && !isDropped && !addValue(conversion, name, value)) return false;
  if (isLeftOut || codec->isInexact) tfcAddEntry(codec->run->arena, conversion->rest, name, value);
  return true;
}

static bool addDefaults(const Conversion *conversion) {
  const TfcNode *node = conversion->node;
  TFC_FOR_EACH_IN (declared, node->op, attr) {
    MlirStringRef name = tfcTextOf(declared->name);
    if (TFC_FIND_ENTRY(node->def, attr, name)) continue;
    if (!declared->default_value)
      return tfcNodeError(conversion->graph, node, "%.*s needs the attribute '%.*s'",
                          TFC_FMT_BYTES(node->def->op), TFC_FMT(name));
    if (!addNodeAttr(conversion, name, declared->default_value)) return false;
  }
  return true;
}

MlirStringRef tfcCompletedDevice(TfcRun *run, MlirStringRef device) {
  TfcDeviceName name;
  if (!device.length || !tfcParseFullOrLocalDeviceName(device, &name)) return device;
  TfcDeviceName defaults = {.type = tfcText("CPU"), .replica = -1, .task = -1};
  return tfcDeviceNameText(run->arena, tfcCompleteDeviceName(name, defaults));
}

static void fillSharedName(const Conversion *conversion) {
  const TfcNode *node = conversion->node;
  TfcRun *run = codecOf(conversion)->run;
  const Tfc__AttrValue *shared = tfcNodeAttr(node, tfcText(attr_shared_name));
  if (!TFC_VALUE_IS(shared, S) || shared->s.len) return;
  MlirStringRef name = node->name, function = conversion->graph->function;
  if (!tfcTextIsAny(tfcTextOf(node->def->op),
                    TFC_NAMES("Variable", "VariableV2", "BatchFunction"))) {
    if (!tfcFindAttrDef(node->op, tfcText(attr_use_node_name_sharing))) return;
    if (function.data) name = tfcFormat(run->arena, "%.*s@%.*s", TFC_FMT(name), TFC_FMT(function));
  }
  add(conversion, attr_shared_name, tfcMakeText(run, name));
}

// What the op has beyond the node's attributes.
static void addOwnAttrs(const Conversion *conversion) {
  const TfcNode *node = conversion->node;
  TfcCodec *codec = codecOf(conversion);
  TfcRun *run = codec->run;
  MlirStringRef op = tfcTextOf(node->def->op), device = tfcTextOf(node->def->device);
  add(conversion, mark_device,
      tfcMakeText(run, codec->isLossless ? device : tfcCompletedDevice(run, device)));
  if (conversion->graph->importer->fillsSharedNames) fillSharedName(conversion);
  const TfcOpDef *row = conversion->row;
  if (!row) return;
  if (node->callsFunction) {
    add(conversion, "f", symbolFor(codec, op));
    if (!codec->isLossless && !tfcNodeAttr(node, tfcText(attr__disable_call_shape_inference)))
      add(conversion, attr__disable_call_shape_inference, tfcMakeBool(run, false));
  }
  if (tfcDeclaresAttr(row, attr_operandSegmentSizes))
    add(conversion, attr_operandSegmentSizes, tfcMakeSegments(run, node->inputLengths));
  if (tfcDeclaresAttr(row, attr_resultSegmentSizes))
    add(conversion, attr_resultSegmentSizes, tfcMakeSegments(run, node->outputLengths));
  if (tfcDeclaresAttr(row, attr_is_stateless))
    add(conversion, attr_is_stateless, tfcMakeBool(run, tfcTextStartsWith(op, "Stateless")));
  const Tfc__AttrValue *shapes =
      row != tfcRowOf(tf_While) ? NULL : tfcNodeAttr(node, tfcText(attr_output_shapes));
  if (TFC_VALUE_IS(shapes, LIST) && shapes->list->n_shape)
    add(conversion, attr_shape_invariant, mlirUnitAttrGet(run->context));
}

bool tfcAttrsOf(TfcNodeGraph *graph, const TfcNode *node, const char *name, TfcAttrs *attrs,
                TfcAttrEntries *rest) {
  bool isExecutorOp = tfcTextStartsWith(tfcText(name), "tf_executor.");
  const TfcOpDef *row = isExecutorOp ? NULL : tfcOpDefNamed(tfcText(name));
  Conversion conversion = {graph,        node,  row && row->traits & kTfcOpModelled ? row : NULL,
                           isExecutorOp, attrs, rest};
  TFC_FOR_EACH_IN (entry, node->def, attr)
    if (!addNodeAttr(&conversion, tfcTextOf(entry->key), entry->value)) return false;
  if (!addDefaults(&conversion)) return false;
  addOwnAttrs(&conversion);
  return true;
}

static bool holdsOnlyInts(const Tfc__AttrValue__ListValue *list) {
  return !(list->n_s | list->n_f | list->n_b | list->n_type | list->n_shape | list->n_tensor |
           list->n_func | list->base.n_unknown_fields);
}

static bool arePlainlyEqual(const Tfc__AttrValue *a, const Tfc__AttrValue *b) {
  if (a->value_case != b->value_case || a->base.n_unknown_fields || b->base.n_unknown_fields)
    return false;
  if (TFC_VALUE_IS(a, TYPE)) return a->type == b->type;
  if (TFC_VALUE_IS(a, B)) return a->b == b->b;
  if (TFC_VALUE_IS(a, I)) return a->i == b->i;
  if (TFC_VALUE_IS(a, S)) return tfcTextEqual(tfcTextOf(a->s), tfcTextOf(b->s));
  return TFC_VALUE_IS(a, LIST) && holdsOnlyInts(a->list) && holdsOnlyInts(b->list) &&
         tfcIntsEqual(TFC_LIST_OF(TfcInts, a->list, i), TFC_LIST_OF(TfcInts, b->list, i));
}

bool tfcHaveSameAttrs(const TfcImporter *importer, const TfcNode *a, const TfcNode *b) {
  if (a->def->n_attr != b->def->n_attr ||
      !tfcTextEqual(tfcTextOf(a->def->device), tfcTextOf(b->def->device)))
    return false;
  TFC_FOR_EACH_IN (entry, a->def, attr) {
    const Tfc__AttrValueEntry *other = b->def->attr[entryIndex];
    if (!arePlainlyEqual(entry->value, other->value) ||
        !tfcTextEqual(tfcTextOf(entry->key), tfcTextOf(other->key)))
      return false;
  }
  return !importer->fillsSharedNames || !tfcNodeAttr(a, tfcText(attr_shared_name));
}

bool tfcImportPrefixedAttrs(TfcNodeGraph *graph, Tfc__AttrValueEntry **entries, size_t count,
                            TfcAttrs *attrs, TfcAttrEntries *rest) {
  TfcCodec *codec = &graph->importer->codec;
  TfcRun *run = codec->run;
  for (size_t i = 0; i < count; ++i) {
    MlirStringRef name = tfcTextOf(entries[i]->key);
    codec->isInexact =
        tfcHasUnknownFields(entries[i]->value) || tfcTextContains(name, '\0') ||
        tfcTextIsAny(name, TFC_NAMES("entry_function", "gradient", "signature.is_stateful"));
    MlirAttribute value = tfcImportAttr(codec, entries[i]->value);
    if (!value.ptr)
      return tfcNodeError(graph, NULL, "attribute '%.*s': %s", TFC_FMT(name), codec->problem);
    if (codec->isInexact && codec->isLossless) TFC_PUSH(run->arena, *rest, entries[i]);
    else
      TFC_PUSH(run->arena, *attrs,
               tfcNamedAttr(run, tfcTextConcat(run->arena, tfcText("tf."), name), value));
  }
  return true;
}
