// First every use of a frozen handle goes, and then every definition.
#include "pass/freeze_function.h"

#include "analysis/handle_flow.h"
#include "dialect/tf_executor/islands.h"
#include "ir/dependence.h"
#include "ops/flow/ends.h"

static int64_t gatherAxis(MlirOperation gather) {
  int64_t batchDims = tfcIntAttr(gather, attr_batch_dims);
  intptr_t indexRank = tfcRank(tfcOperandType(gather, 1));
  return batchDims < 0 && indexRank >= 0 ? batchDims + indexRank : batchDims;
}

static MlirType shapeType(MlirOperation reader, MlirType held) {
  return tfcTensorType(tfcElementType(tfcResultType(reader, 0)), TFC_INTS(tfcRank(held)));
}

static bool fits(TfcRun *run, MlirOperation reader, MlirType held) {
  MlirType result = tfcResultType(reader, 0);
  if (!tfcIsStatic(held)) return false;
  bool hasSameElements = tfcElementType(held).ptr == tfcElementType(result).ptr;
  switch (tfcOpKind(reader)) {
  case tf_ReadVariableOp:
    return tfcCastCompatible(run, held, tfcDereference(result)) ||
           (tfcElementCount(held) == 1 && tfcBroadcastCompatible(run, held, result));
  case tf_ResourceGather: {
    int64_t axis = gatherAxis(reader);
    intptr_t indexRank = tfcRank(tfcOperandType(reader, 1));
    return hasSameElements && axis >= 0 && axis < tfcRank(held) &&
           (indexRank < 0 || axis <= indexRank);
  }
  case tf_ResourceGatherNd: return hasSameElements;
  case tf_VariableShape:
    return tfcHasElements(result, kTfcI32 | kTfcI64) &&
           tfcShapesCompatible(shapeType(reader, held), result);
  default: return tfcCastCompatible(run, tfcScalarType(tfcI1(run)), result);
  }
}

bool tfcCheckFrozenReader(TfcRun *run, MlirOperation reader, MlirAttribute value) {
  MlirType held = mlirAttributeGetType(value);
  return fits(run, reader, held) ||
         tfcOpError(reader, "cannot give %s from a variable that holds %s",
                    tfcTypeText(run, tfcResultType(reader, 0)), tfcTypeText(run, held));
}

static MlirValue buildReading(TfcRun *run, MlirOperation reader, MlirAttribute value) {
  // Like any constant, those here are left to the placer.
  TfcBuilder plain = tfcBefore(run, reader), placed = tfcInPlaceOf(run, reader);
  MlirType type = tfcResultType(reader, 0), held = mlirAttributeGetType(value);
  switch (tfcOpKind(reader)) {
  case tf_ResourceGather: {
    int64_t axis = gatherAxis(reader);
    MlirValue table = tfcBuildConst(&plain, value);
    MlirValue axisValue =
        tfcBuildConst(&plain, tfcMakeDenseInts(run, tfcScalarType(tfcI32(run)), TFC_INTS(axis)));
    return TFC_BUILD_VALUE(&placed, type, tf_GatherV2,
                           TFC_VALUES(table, tfcOperand(reader, 1), axisValue),
                           .attrs = TFC_ATTRS({attr_batch_dims, tfcMakeI64(run, axis)}));
  }
  case tf_ResourceGatherNd:
    return TFC_BUILD_VALUE(
        &placed, type, tf_GatherNd, TFC_VALUES(tfcBuildConst(&plain, value), tfcOperand(reader, 1)),
        .attrs = TFC_ATTRS({attr_bad_indices_policy, tfcAttr(reader, attr_bad_indices_policy)}));
  case tf_VariableShape:
    value = tfcMakeDenseInts(run, shapeType(reader, held), tfcShape(run, held));
    break;
  case tf_VarIsInitializedOp: value = tfcMakeSplat(run, tfcScalarType(tfcI1(run)), 1); break;
  default: break;
  }
  return TFC_BUILD_VALUE(&plain, type, tf_Const, .attrs = TFC_ATTRS({attr_value, value}));
}

static TfcInts keptOf(TfcRun *run, TfcValues values, const TfcMap *frozen) {
  TfcInts kept = {0};
  for (intptr_t i = 0; i < values.count; ++i)
    if (!tfcMapHas(frozen, values.data[i].ptr)) TFC_PUSH(run->arena, kept, i);
  return kept;
}

static bool onlyGivesHandles(MlirOperation op) {
  return TFC_IS_ANY_OP(op, tf_VarHandleOp, tf_Identity, tf_IdentityN, tf_Cast);
}

static bool mayFollowEffects(MlirOperation island) {
  TFC_FOR_EACH_OP (op, tfcBody(island, 0))
    if (!onlyGivesHandles(op) && !tfcIsOp(op, tf_executor_yield)) return true;
  return tfcOperandCount(island);
}

// The islands that gave the fetch its handles must still run.
static void keepFetched(TfcRun *run, MlirOperation fetch, TfcValues handles) {
  TfcMap awaited = {0};
  TFC_FOR_EACH_OPERAND (operand, fetch) tfcSetAdd(run->arena, &awaited, operand.ptr);
  TFC_FOR_EACH (handle, handles) {
    MlirOperation island = tfcProducer(handle, tf_executor_island);
    if (!island.ptr || tfcParent(island).ptr != tfcParent(fetch).ptr) continue;
    MlirValue control = tfcResult(island, tfcResultCount(island) - 1);
    if (tfcSetAdd(run->arena, &awaited, control.ptr) && mayFollowEffects(island))
      tfcShimAppendOperand(fetch, control);
  }
}

static void dropUses(TfcRun *run, MlirOperation op, const TfcMap *frozen) {
  TfcValues handles = {0};
  TFC_FOR_EACH_OPERAND (operand, op)
    if (tfcMapHas(frozen, operand.ptr)) TFC_PUSH(run->arena, handles, operand);
  if (!handles.count) return;
  if (tfcIsVariableReader(op)) {
    MlirAttribute value = {tfcMapGet(frozen, handles.data[0].ptr)};
    tfcReplaceOp(run, op, TFC_VALUES(buildReading(run, op, value)));
    return;
  }
  tfcKeepOperands(run, op, keptOf(run, tfcOperands(run, op), frozen));
  if (tfcIsOp(op, tf_executor_fetch)) keepFetched(run, op, handles);
  if (!tfcEnclosing(op, tf_executor_island).ptr) return;
  // Erasing an op is what turns its uses into control edges.
  TfcBuilder builder = tfcBefore(run, op);
  tfcErase(run, TFC_BUILD(&builder, tf_IdentityN, handles, tfcTypesOf(run, handles)));
}

static void dropArguments(TfcRun *run, MlirBlock block, const TfcMap *frozen) {
  intptr_t count = tfcArgumentCount(block);
  if (!count) return;
  bool *isFrozen = TFC_NEW(run->arena, bool, count);
  for (intptr_t i = 0; i < count; ++i) isFrozen[i] = tfcMapHas(frozen, tfcArgument(block, i).ptr);
  tfcShimEraseArguments(block, isFrozen);
}

static void dropDefinitions(TfcRun *run, MlirOperation op, const TfcMap *frozen) {
  TFC_FOR_EACH_REGION (region, op) dropArguments(run, mlirRegionGetFirstBlock(region), frozen);
  TfcInts kept = keptOf(run, tfcResults(run, op), frozen);
  if (kept.count == tfcResultCount(op)) {
    if (tfcIsOp(op, tf_executor_island) && tfcIsEmptyBody(op)) tfcFillIsland(run, op);
    return;
  }
  if (!kept.count && onlyGivesHandles(op)) {
    tfcErase(run, op);
    return;
  }
  op = tfcKeepResults(run, op, kept);
  if (!tfcIsOp(op, tf_executor_island) || !tfcIsEmptyBody(op)) return;
  if (tfcAnyResultUsed(op)) tfcFillIsland(run, op);
  else tfcErase(run, op);
}

void tfcFreezeFunction(TfcRun *run, MlirOperation function, const TfcMap *frozen) {
  TfcValues parameters = tfcArguments(run, tfcBody(function, 0));
  TfcOps returns = tfcReturns(run, function);
  TfcValues returned = returns.count ? tfcOperands(run, returns.data[0]) : (TfcValues){0};
  TfcInts keptParameters = keptOf(run, parameters, frozen);
  TfcInts keptResults = keptOf(run, returned, frozen);
  TFC_FOR_EACH (op, tfcCollectAllPreOrder(run, function)) dropUses(run, op, frozen);
  TFC_FOR_EACH_REVERSED (op, tfcCollectAllPreOrder(run, function)) dropDefinitions(run, op, frozen);
  if (keptParameters.count < parameters.count) tfcKeepParameters(run, function, keptParameters);
  if (keptResults.count < returned.count) tfcKeepReturnTypes(run, function, keptResults);
  // Its gradient has the old signature.
  if (keptParameters.count < parameters.count || keptResults.count < returned.count)
    tfcRemoveAttr(run, function, mark_tf_gradient);
}
