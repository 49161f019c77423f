// Lets values bypass the launches and clusters that only hand them on.
#include "dialect/tf_executor/islands.h"
#include "ops/flow/edit.h"
#include "rewrite/pattern.h"

static bool dissolveEmptyLaunch(TfcRewriter *rewriter, MlirOperation launch) {
  if (!tfcIsEmptyBody(launch)) return false;
  tfcDissolve(rewriter->run, launch);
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
    if (tfcIsOp(tfcUser(use), tf_AssignVariableOp)) return false;
  return true;
}

static bool bypassClusterWithStrings(TfcRewriter *rewriter, MlirOperation cluster) {
  TfcRun *run = rewriter->run;
  bool *isBypassed = TFC_NEW(run->arena, bool, tfcResultCount(cluster)), any = false;
  for (intptr_t i = 0; i < tfcResultCount(cluster); ++i) {
    MlirValue result = tfcResult(cluster, i), returned = tfcYieldedValue(result);
    isBypassed[i] = canBypass(result, returned);
    if (isBypassed[i]) tfcReplaceUses(run, result, returned);
    any |= isBypassed[i];
  }
  TfcFlow flow = tfcFlowOf(run, cluster);
  if (any) tfcDropChannels(&flow, isBypassed);
  return any;
}

const TfcPattern tfcDevicePatterns[] = {TFC_PATTERN(tf_device_launch, dissolveEmptyLaunch),
                                        TFC_PATTERN(tf_device_cluster, bypassClusterWithStrings),
                                        {0}};
