// Splits a value where it is computed.
#include "dialect/tf_executor/executor.h"
#include "pass/pass.h"

static bool colocate(TfcRun *run, MlirOperation function) {
  run->unchanged = true;
  TFC_FOR_EACH (split, tfcCollect(run, function, tf_Split)) {
    if (tfcIsArray(tfcAttr(split, mark_class)) || tfcStringAttr(split, mark_device).length)
      continue;
    TFC_FOR_EACH (value, tfcOperands(run, split)) {
      MlirAttribute group = tfcAttr(tfcDefiningOp(tfcYieldedValue(value)), mark_class);
      if (!tfcIsIsland(tfcDefiningOp(value)) || !tfcIsArray(group)) continue;
      tfcSetAttr(run, split, mark_class, group);
      run->unchanged = false;
      break;
    }
  }
  return true;
}

const TfcPassDef tfcColocateSplitsPass = {
    .name = "tf-tpu-colocate-splits",
    .anchor = "func.func",
    .summary = "Give a tf.Split without a place the `_class` of its input",
    .description = "Only operands that come from islands count.",
    .differences = TFC_NAMES("An island that yields a block argument does no harm."),
    .run = colocate,
};
