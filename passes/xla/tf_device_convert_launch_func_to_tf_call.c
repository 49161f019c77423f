// Replaces each tf_device.launch_func by a partitioned call on the same device.
#include "analysis/side_effects.h"
#include "dialect/tf/tensor_types.h"
#include "ops/verify/regions.h"
#include "pass/pass.h"

enum { kCallsCount };

// Nothing verifies this of a launch_func, but it has to hold of a call.
static bool checkCallee(TfcRun *run, MlirOperation launch) {
  MlirOperation callee = tfcCallee(run, launch, attr_func);
  if (!callee.ptr)
    return tfcOpError(launch, "refers to an undefined function: %s",
                      tfcAttrText(run, tfcAttr(launch, attr_func)));
  return tfcCheckTfSignature(run, launch, "a partitioned call") &&
         tfcVerifyTypesMatch(run, launch, tfcOperandTypes(run, launch), "operand",
                             tfcParameterTypes(run, callee), "callee parameter") &&
         tfcVerifyTypesMatch(run, launch, tfcResultTypes(run, launch), "result",
                             tfcReturnTypes(run, callee), "callee result");
}

// Whether each launch's callee has effects, decided before any launch is replaced.
static bool *findStatefulCallees(TfcRun *run, TfcOps launches) {
  bool *isStateful = TFC_NEW(run->arena, bool, launches.count);
  TfcMap effectsByModule = {0};
  for (intptr_t i = 0; i < launches.count; ++i) {
    MlirOperation callee = tfcCallee(run, launches.data[i], attr_func);
    isStateful[i] = !tfcIsPureInItsModule(run, &effectsByModule, callee);
  }
  return isStateful;
}

static void replaceByCall(TfcRun *run, MlirOperation launch, bool isStateful) {
  TfcBuilder builder = tfcBefore(run, launch);
  builder.inherited = TFC_ATTRS({mark_device, tfcAttr(launch, mark_device)});
  MlirOperation call =
      tfcBuildPartitionedCall(&builder, isStateful, tfcAttr(launch, attr_func),
                              tfcOperands(run, launch), tfcResultTypes(run, launch));
  tfcReplaceOp(run, launch, tfcResults(run, call));
}

static bool convertLaunches(TfcRun *run, MlirOperation module) {
  TfcOps launches = tfcCollect(run, module, tf_device_launch_func);
  TFC_FOR_EACH (launch, launches)
    if (!checkCallee(run, launch)) return false;
  const bool *isStateful = findStatefulCallees(run, launches);
  for (intptr_t i = 0; i < launches.count; ++i) replaceByCall(run, launches.data[i], isStateful[i]);
  run->counts[kCallsCount] += launches.count;
  run->unchanged = !launches.count;
  return true;
}

const TfcPassDef tfcLaunchFuncToCallPass = {
    .name = "tf-device-convert-launch-func-to-tf-call",
    .anchor = "builtin.module",
    .summary = "Replace each tf_device.launch_func by a partitioned call",
    .description = "The call keeps the launch's `device` and none of its other attributes. A "
                   "callee that is missing or does not match the launch is an error.",
    .differences = TFC_NAMES(
        "A callee that has effects, or no body, gets a `tf.StatefulPartitionedCall`. TensorFlow "
        "always makes a `tf.PartitionedCall`, which later passes may delete or merge.",
        "The call has the location of the launch, not of the module."),
    .statistics = TFC_STATISTICS([kCallsCount] = {"calls", "Launches turned into calls"}),
    .dialects = TFC_NAMES(dialect_tf, dialect_tf_device),
    .run = convertLaunches,
};
