// Shows the analyses of the lowerings for serving as remarks.
#include "effects.h"
#include "pass/pass.h"
#include "streams.h"

static bool showCosts(TfcRun *run, MlirOperation function) {
  run->unchanged = true;
  const int64_t *cost = tfcCostsOf(run, function, 0).data;
  TFC_FOR_EACH_OP (op, tfcBody(function, 0)) tfcRemark(op, "Cost: %lld", (long long)*cost++);
  return true;
}

static bool showArrayEffects(TfcRun *run, MlirOperation module) {
  run->unchanged = true;
  TfcServingEffects serving = tfcServingEffects(run, module, tfcUnorderedSideEffects(run, module));
  TFC_FOR_EACH (function, tfcFunctions(run, module))
    tfcRemark(function, "HasAtMostTensorArrayEffect: %d",
              !(tfcClassesOfFunction(&serving, function) & ~(unsigned)kTfcUsesArrays));
  return true;
}

const TfcPassDef tfcTestCostAnalysisPass = {
    .name = "tfrt-test-cost-analysis",
    .anchor = "func.func",
    .summary = "Remark on the cost of each op",
    .description = "Changes nothing. Most ops cost 1 more than their operands have elements.",
    .differences = TFC_NAMES("Costs saturate, and do not overflow."),
    .run = showCosts,
};

const TfcPassDef tfcTestArrayEffectPass = {
    .name = "tfrt-test-tensor-array-effect",
    .anchor = "builtin.module",
    .summary = "Remark whether each function has no effects but those of tensor arrays",
    .description = "Changes nothing. A loop of such functions needs no chain in TFRT.",
    .run = showArrayEffects,
};
