// Replaces each compiled stateful call on a CPU by a tf.XlaLaunchV2.
#include "pass/pass.h"
#include "rewrite/pattern.h"
#include "support/device_name.h"

enum { kLaunchesCount };

static bool isOnCpu(MlirOperation op) {
  MlirStringRef device = tfcStringAttr(op, mark_device);
  TfcDeviceName name;
  MlirStringRef type = tfcParseFullOrLocalDeviceName(device, &name) ? name.type : device;
  return tfcTextIsAny(type, TFC_NAMES("CPU", "XLA_CPU"));
}

static bool replaceByLaunchV2(TfcRewriter *rewriter, MlirOperation call) {
  TfcRun *run = rewriter->run;
  if (!tfcBoolAttr(call, mark_XlaMustCompile) || !isOnCpu(call)) return false;
  TfcInts constants = {0}, resources = {0};
  for (intptr_t i = 0; i < tfcOperandCount(call); ++i) {
    if (tfcIsResource(tfcOperand(call, i))) TFC_PUSH(run->arena, resources, i);
    else if (tfcProducer(tfcOperand(call, i), tf_Const).ptr) TFC_PUSH(run->arena, constants, i);
  }
  TfcBuilder builder = tfcBefore(run, call);
  MlirOperation launch =
      TFC_BUILD(&builder, tf_XlaLaunchV2, tfcOperands(run, call), tfcResultTypes(run, call),
                TFC_ATTRS({attr_function, tfcAttr(call, attr_f)},
                          {attr_constants, tfcMakeI64Array(run, constants)},
                          {attr_resources, tfcMakeI64Array(run, resources)}));
  tfcReplaceOp(run, call, tfcResults(run, launch));
  ++run->counts[kLaunchesCount];
  return true;
}

static const TfcPattern patterns[] = {TFC_PATTERN(tf_StatefulPartitionedCall, replaceByLaunchV2),
                                      {0}};

static bool rewriteCpuCalls(TfcRun *run, MlirOperation module) {
  return tfcApplyPatternsGreedily(&(TfcRewriter){run}, module) ||
         tfcError(module, "folding did not come to an end");
}

const TfcPassDef tfcTfrtXlaRewritePass = {
    .name = "tfrt-xla-rewrite",
    .anchor = "builtin.module",
    .summary = "Replace each compiled stateful call on a CPU by a tf.XlaLaunchV2",
    .description =
        "Matches `tf.StatefulPartitionedCall` with `_XlaMustCompile = true` on a CPU device. The "
        "launch keeps the order of the operands, and lists the positions of the resources and of "
        "the constants among them. The pass also folds the module and removes dead ops.",
    .differences = TFC_NAMES(
        "The type of the device decides, not whether its name contains `CPU`: a GPU in a job "
        "called `CPUs` does not match, and `/cpu:0` does.",
        "A launch whose callee has effects stays, even if its results are unused."),
    .statistics = TFC_STATISTICS([kLaunchesCount] = {"launches", "tf.XlaLaunchV2 ops made"}),
    .patterns = TFC_PATTERN_TABLES(patterns),
    .dialects = TFC_NAMES(dialect_tf),
    .run = rewriteCpuCalls,
};
