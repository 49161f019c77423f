#include "pass/merge_islands.h"

#include "dialect/tf_executor/executor.h"

static const void *structureKey(TfcRun *run, TfcMap *pairs, MlirOperation op) {
  const void *key = tfcOpName(op).data;
  TFC_FOR_EACH_OPERAND (operand, op) key = tfcPairKey(run->arena, pairs, key, operand.ptr);
  TFC_FOR_EACH_RESULT (result, op) key = tfcPairKey(run->arena, pairs, key, tfcTypeOf(result).ptr);
  TFC_FOR_EACH (attr, tfcAttrs(run, op))
    key = tfcPairKey(run->arena, pairs, tfcPairKey(run->arena, pairs, key, attr.name),
                     attr.value.ptr);
  return key;
}

static bool mayMerge(MlirOperation island, MlirOperation op) {
  TFC_FOR_EACH_OPERAND (operand, op)
    if (tfcHasElements(tfcTypeOf(operand), kTfcReference)) return false;
  return tfcHasTrait(op, kTfcOpPure) && !tfcHasTrait(op, kTfcOpNamesFunctions) &&
         !tfcRegionCount(op) && !tfcOperandCount(island) && !tfcIsUsed(tfcControlOf(island));
}

void tfcMergeEqualIslands(TfcRun *run, MlirOperation graph, const TfcMap *locations) {
  TfcMap pairs = {0}, first = {0};
  TFC_FOR_EACH_OP (island, tfcBody(graph, 0)) {
    MlirOperation op = tfcIsIsland(island) ? tfcWrappedOp(island) : TFC_NO_OP;
    if (!op.ptr || !tfcMapHas(locations, tfcLocation(op).ptr) || !mayMerge(island, op)) continue;
    TfcMapEntry *equal = tfcMapAt(run->arena, &first, structureKey(run, &pairs, op));
    if (equal->value) tfcReplaceOp(run, island, tfcResults(run, (MlirOperation){equal->value}));
    else equal->value = island.ptr;
  }
}
