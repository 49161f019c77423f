// Lets values bypass the launches and clusters that only hand them on.
#include "dialect/islands.h"
#include "dialect/tables.h"

static bool dissolveEmptyLaunch(TfcRun *run, MlirOperation launch) {
  if (!tfcIsEmptyBody(launch)) return false;
  tfcDissolve(run, launch);
  return true;
}

// Accelerators have no strings. A result that updates a variable stays, as later passes look there.
static bool canBypass(MlirValue result, MlirValue returned) {
  MlirType type = tfcTypeOf(result);
  if (!tfcIsTensor(type) || !tfcHasElements(type, kTfcString) ||
      tfcTypeOf(returned).ptr != type.ptr ||
      tfcDefiningBlock(returned).ptr == tfcBody(tfcDefiningOp(result), 0).ptr)
    return false;
  TFC_FOR_EACH_USE (use, result)
    if (tfcIsOp(tfcUser(use), "tf.AssignVariableOp")) return false;
  return true;
}

static bool bypassClusterWithStrings(TfcRun *run, MlirOperation cluster) {
  MlirOperation terminator = tfcTerminator(cluster, 0);
  TfcValues keptResults = {0}, keptReturns = {0};
  for (intptr_t i = 0; i < tfcResultCount(cluster); ++i) {
    MlirValue result = tfcResult(cluster, i), returned = tfcOperand(terminator, i);
    if (canBypass(result, returned)) {
      tfcReplaceUses(run, result, returned);
      continue;
    }
    TFC_PUSH(run->arena, keptResults, result);
    TFC_PUSH(run->arena, keptReturns, returned);
  }
  if (keptResults.count == tfcResultCount(cluster)) return false;
  tfcSetOperands(run, terminator, keptReturns);
  MlirOperation narrower = tfcRebuild(run, cluster, (TfcValues){0}, tfcTypesOf(run, keptResults));
  for (intptr_t i = 0; i < keptResults.count; ++i)
    tfcReplaceUses(run, keptResults.data[i], tfcResult(narrower, i));
  tfcErase(run, cluster);
  return true;
}

const TfcHookRow tfcDeviceCanonicalizers[] = {
    TFC_HOOKS(.canonicalize = dissolveEmptyLaunch, "tf_device.launch"),
    TFC_HOOKS(.canonicalize = bypassClusterWithStrings, "tf_device.cluster"),
    {0}};
