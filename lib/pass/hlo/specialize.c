#include "pass/hlo/specialize.h"

#include "ops/flow/calls.h"
#include "ops/verify/structure.h"
static bool copyBlock(TfcSpecializer *specializer, TfcBuilder *builder, MlirBlock block,
                      TfcMap *mapping, TfcValues *results);

static void mapValues(TfcRun *run, TfcMap *mapping, TfcValues old, TfcValues values) {
  for (intptr_t i = 0; i < old.count; ++i)
    tfcMapSet(run->arena, mapping, old.data[i].ptr, values.data[i].ptr);
}

static TfcValues mappedOperands(TfcRun *run, MlirOperation op, const TfcMap *mapping) {
  TfcValues operands = tfcOperands(run, op);
  for (intptr_t i = 0; i < operands.count; ++i)
    operands.data[i] = tfcMapped(mapping, operands.data[i]);
  return operands;
}

static MlirValue buildConstant(TfcBuilder *builder, MlirAttribute value) {
  return TFC_BUILD_VALUE(builder, mlirAttributeGetType(value), stablehlo_constant,
                         .attrs = TFC_ATTRS({attr_value, value}));
}

// `{N}` in the message stands for operand N + 1.
static bool failAssertion(TfcSpecializer *specializer, MlirOperation op, TfcValues operands) {
  TfcRun *run = specializer->run;
  TfcTextBuffer text = {run->arena};
  for (MlirStringRef rest = tfcStringAttr(op, mark_error_message); rest.length;) {
    bool hasField = tfcTextContains(rest, '{');
    tfcTextAppend(tfcTextSplit(&rest, '{'), &text);
    if (!hasField) break;
    MlirStringRef field = tfcTextSplit(&rest, '}');
    int64_t index, value;
    bool isKnown = tfcTextToCount(field, &index) && index < operands.count - 1 &&
                   tfcConstantInt(run, operands.data[index + 1], &value);
    tfcTextAppend(isKnown ? tfcFormat(run->arena, "%lld", (long long)value)
                          : tfcFormat(run->arena, "{%.*s}", TFC_FMT(field)),
                  &text);
  }
  return tfcError(specializer->place, "%.*s", TFC_FMT(tfcTextFinish(&text)));
}

static bool isToken(MlirType type) { return tfcIsOwnType(type, dialect_stablehlo, "token"); }

// A token only orders such calls, which as tf ops keep their order anyway.
static bool callTfFunction(TfcSpecializer *specializer, TfcBuilder *builder, MlirOperation op,
                           TfcValues operands, TfcValues *results) {
  TfcRun *run = specializer->run;
  MlirAttribute config = tfcAttr(op, mark_tf_backend_config),
                callee = tfcEntry(config, "called_func");
  int64_t index = tfcAsInt(tfcEntry(config, "called_index"), -1);
  if (index >= 0 && index < specializer->tfFunctions.count)
    callee = specializer->tfFunctions.data[index];
  if (!tfcIsFunction(tfcResolve(run, specializer->place, callee)))
    return tfcError(specializer->place, "its module calls a tf function that it does not list");
  TfcTypes types = tfcResultTypes(run, op);
  intptr_t tokens =
      operands.count && types.count && isToken(tfcTypeOf(*operands.data)) && isToken(*types.data);
  MlirOperation call =
      tfcBuildPartitionedCall(builder, true, callee, TFC_SLICE(operands, tokens, operands.count),
                              TFC_SLICE(types, tokens, types.count));
  if (!tfcCouldCall(run, call, tfcResolve(run, specializer->place, callee)))
    return tfcError(specializer->place,
                    "its module calls a tf function with other types than that has");
  *results = TFC_SLICE(operands, 0, tokens);
  TFC_PUSH_ALL(run->arena, *results, tfcResults(run, call));
  return true;
}

static MlirBlock branchTaken(TfcRun *run, MlirOperation op, TfcValues operands) {
  int64_t index, last = tfcRegionCount(op) - 1;
  if (!TFC_IS_ANY_OP(op, stablehlo_case, stablehlo_if) ||
      !tfcConstantInt(run, *operands.data, &index))
    return (MlirBlock){0};
  return tfcBody(op, tfcIsOp(op, stablehlo_if) ? !index : index < 0 || index > last ? last : index);
}

// JAX writes a slice of known sizes at an unknown start as one up to `start + sizes`.
static void findSliceSizes(TfcBuilder *builder, TfcHloOutline *outline) {
  TfcRun *run = outline->run;
  if (outline->kind != stablehlo_real_dynamic_slice) return;
  MlirValue start = outline->operands.data[1];
  MlirOperation sum = tfcProducer(outline->operands.data[2], stablehlo_add);
  TfcInts sizes, strides;
  if (tfcOperand(sum, 0).ptr != start.ptr || !tfcConstantInts(run, tfcOperand(sum, 1), &sizes) ||
      !tfcConstantInts(run, outline->operands.data[3], &strides) || !tfcIntsAreAll(strides, 1) ||
      !tfcHasElements(tfcTypeOf(start), kTfcInts))
    return;
  MlirType element = tfcElementType(tfcTypeOf(start));
  outline->operands = TFC_SLICE(outline->operands, 0, 1);
  for (int64_t i = 0; i < sizes.count; ++i) {
    TfcAttrs range = TFC_ATTRS({attr_start_indices, tfcMakeHloList(run, TFC_INTS(i))},
                               {attr_limit_indices, tfcMakeHloList(run, TFC_INTS(i + 1))},
                               {attr_strides, tfcMakeHloList(run, TFC_INTS(1))});
    MlirValue one = TFC_BUILD_VALUE(builder, tfcTensorType(element, TFC_INTS(1)), stablehlo_slice,
                                    TFC_VALUES(start), .attrs = range);
    TFC_PUSH(run->arena, outline->operands,
             TFC_BUILD_VALUE(builder, tfcScalarType(element), stablehlo_reshape, TFC_VALUES(one)));
  }
  outline->kind = stablehlo_dynamic_slice;
  TFC_PUSH(run->arena, outline->attrs, (TfcAttr){attr_slice_sizes, tfcMakeHloList(run, sizes)});
}

static bool refine(TfcBuilder *builder, MlirOperation op, TfcHloOutline *outline) {
  TfcOpKind kind = outline->kind;
  bool keepsShape =
      kind == stablehlo_while || tfcIsCustomCall(op, "Sharding") || tfcIsCustomCall(op, "mhlo.erf");
  for (intptr_t i = 0; keepsShape && i < outline->results.count && i < outline->operands.count;
       ++i) {
    MlirType both =
        tfcRefine(outline->run, tfcTypeOf(outline->operands.data[i]), outline->results.data[i]);
    if (both.ptr) outline->results.data[i] = both;
  }
  if (tfcIsCustomCall(op, "mhlo.topk") && outline->operands.count == 1 &&
      outline->results.count == 2) {
    TfcHloOutline topK = *outline;
    topK.kind = mhlo_topk;
    topK.attrs = tfcAsDictionary(outline->run, tfcAttr(op, mark_mhlo_attributes));
    tfcRefineHloResults(&topK);
  }
  if (!tfcRefineHloResults(outline)) return false;
  tfcMakeHloOpStatic(outline);
  findSliceSizes(builder, outline);
  return kind == outline->kind || tfcRefineHloResults(outline);
}

static bool copyRegions(TfcSpecializer *specializer, MlirOperation op, MlirOperation copy,
                        TfcMap *mapping) {
  TfcRun *run = specializer->run;
  TfcTypes joined = {0};
  for (intptr_t i = 0; i < tfcRegionCount(op); ++i) {
    TfcValues arguments = tfcArguments(run, tfcBody(op, i)), results;
    MlirBlock body = tfcAddBlock(copy, i,
                                 tfcIsOp(op, stablehlo_while) ? tfcResultTypes(run, copy)
                                                              : tfcTypesOf(run, arguments));
    mapValues(run, mapping, arguments, tfcArguments(run, body));
    TfcBuilder builder = tfcAtEnd(run, body, tfcLocation(copy));
    if (!copyBlock(specializer, &builder, tfcBody(op, i), mapping, &results)) return false;
    TFC_BUILD(&builder, stablehlo_return, results);
    if (!i) joined = tfcTypesOf(run, results);
    for (intptr_t j = 0; j < results.count && results.count == joined.count; ++j)
      if (joined.data[j].ptr)
        joined.data[j] = tfcJoin(run, joined.data[j], tfcTypeOf(results.data[j]));
  }
  for (intptr_t j = 0; TFC_IS_ANY_OP(op, stablehlo_case, stablehlo_if) && j < joined.count; ++j) {
    MlirType both =
        joined.data[j].ptr ? tfcRefine(run, joined.data[j], tfcResultType(copy, j)) : TFC_NO_TYPE;
    if (both.ptr) mlirValueSetType(tfcResult(copy, j), both);
  }
  return true;
}

// These keep their result types, which a more precise operand may contradict.
static bool checkForeignOps(const TfcSpecializer *specializer, MlirOperation root) {
  TfcOps ops = tfcCollectAll(specializer->run, root);
  TFC_PUSH(specializer->run->arena, ops, root);
  TFC_FOR_EACH (op, ops) {
    MlirStringRef complaint = tfcVerifierComplaint(specializer->run, op);
    if (complaint.data)
      return tfcError(specializer->place, "its operands do not fit its module, where then %.*s",
                      TFC_FMT(complaint));
  }
  return true;
}

static bool copyOp(TfcSpecializer *specializer, TfcBuilder *builder, MlirOperation op,
                   TfcMap *mapping, TfcValues *results) {
  TfcRun *run = specializer->run;
  TfcValues operands = mappedOperands(run, op, mapping);
  if (TFC_IS_ANY_OP(op, func_call, stablehlo_composite))
    return tfcSpecializeBody(
        specializer, builder,
        tfcCallee(run, op, tfcIsOp(op, func_call) ? attr_callee : attr_decomposition), operands,
        results);
  MlirBlock taken = branchTaken(run, op, operands);
  if (taken.ptr) return copyBlock(specializer, builder, taken, mapping, results);
  if (specializer->callsTfFunctions && tfcIsCustomCall(op, "tf.call_tf_function"))
    return callTfFunction(specializer, builder, op, operands, results);
  int64_t holds;
  if (tfcIsCustomCall(op, "shape_assertion") && operands.count && !tfcResultCount(op)) {
    if (specializer->dropsAssertions) return true;
    if (tfcConstantInt(run, *operands.data, &holds))
      return holds || failAssertion(specializer, op, operands);
  }
  if (!tfcInDialect(op, dialect_stablehlo) || !tfcOpDef(op)) {
    MlirOperation copy = tfcClone(builder, op, mapping);
    *results = tfcResults(run, copy);
    return checkForeignOps(specializer, copy);
  }
  TfcHloOutline outline = tfcOutlineOfHloOp(run, op);
  outline.operands = operands;
  if (!refine(builder, op, &outline))
    return tfcError(specializer->place, "its operands do not fit its module, where %.*s then %s",
                    TFC_FMT(tfcOpName(op)), outline.problem);
  MlirAttribute constant = tfcEvaluateHloOp(&outline);
  MlirOperation copy = constant.ptr ? tfcDefiningOp(buildConstant(builder, constant))
                                    : TFC_BUILD(builder, outline.kind, outline.operands,
                                                outline.results, outline.attrs, tfcRegionCount(op));
  *results = tfcResults(run, copy);
  return copyRegions(specializer, op, copy, mapping);
}

static bool copyBlock(TfcSpecializer *specializer, TfcBuilder *builder, MlirBlock block,
                      TfcMap *mapping, TfcValues *results) {
  TfcRun *run = specializer->run;
  if (specializer->depth == kTfcMaxInlinedNesting)
    return tfcError(specializer->place, "its module nests calls and regions more than %d deep",
                    kTfcMaxInlinedNesting);
  ++specializer->depth;
  TfcBuilder here = *builder;
  for (MlirOperation op = tfcFirstOp(block); tfcNextOp(op).ptr; op = tfcNextOp(op)) {
    if (++specializer->copiedOps > kTfcMaxClonedOps)
      return tfcError(specializer->place, "expanding its module would add more than %d ops",
                      kTfcMaxClonedOps);
    TfcValues values = {0};
    here.location = tfcLocation(op);
    if (!copyOp(specializer, &here, op, mapping, &values)) return false;
    if (values.count != tfcResultCount(op))
      return tfcError(specializer->place,
                      "its module has a composite that does not fit its decomposition");
    mapValues(run, mapping, tfcResults(run, op), values);
  }
  --specializer->depth;
  *results = mappedOperands(run, tfcLastOp(block), mapping);
  return true;
}

bool tfcSpecializeBody(TfcSpecializer *specializer, TfcBuilder *builder, MlirOperation function,
                       TfcValues operands, TfcValues *results) {
  TfcRun *run = specializer->run;
  TfcValues parameters = function.ptr && tfcHasOneBlock(function, 0)
                             ? tfcArguments(run, tfcBody(function, 0))
                             : (TfcValues){.count = -1};
  bool fits = parameters.count == operands.count;
  for (intptr_t i = 0; fits && i < operands.count; ++i)
    fits = tfcAreCompatibleHloTypes(tfcTypeOf(parameters.data[i]), tfcTypeOf(operands.data[i]));
  if (!fits)
    return tfcError(specializer->place,
                    "its module calls a function that has no single block, or other parameters");
  if (tfcMapAt(run->arena, &specializer->active, function.ptr)->number++)
    return tfcError(specializer->place, "the function @%.*s of its module calls itself",
                    TFC_FMT(tfcSymbolName(function)));
  TfcMap mapping = {0};
  mapValues(run, &mapping, parameters, operands);
  bool copied = copyBlock(specializer, builder, tfcBody(function, 0), &mapping, results);
  tfcMapAt(run->arena, &specializer->active, function.ptr)->number = 0;
  return copied;
}

MlirOperation tfcSpecializeFunction(TfcSpecializer *specializer, MlirOperation function,
                                    TfcTypes parameters) {
  TfcRun *run = specializer->run;
  MlirOperation copy = tfcCreateFunction(run, tfcSymbolName(function), tfcLocation(function),
                                         parameters, (TfcTypes){0});
  TfcBuilder builder = tfcAtEnd(run, tfcBody(copy, 0), tfcLocation(function));
  TfcValues results;
  if (!tfcSpecializeBody(specializer, &builder, function, tfcArguments(run, builder.block),
                         &results)) {
    mlirOperationDestroy(copy);
    return TFC_NO_OP;
  }
  TFC_BUILD(&builder, func_return, results);
  tfcRemoveAttr(run, copy, attr_sym_visibility);
  TFC_FOR_EACH (attr, tfcAttrs(run, function)) tfcSetAttr(run, copy, attr.name, attr.value);
  tfcSyncSignature(run, copy);
  tfcEraseDeadHloOps(run, builder.block);
  return copy;
}
