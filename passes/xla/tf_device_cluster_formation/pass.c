// Gathers the ops of each device into tf_device.launch ops.
#include "pass/pass.h"

#include "grouping.h"

enum { kLaunches, kOpsInLaunches };

// `ready` is a binary heap with the earliest position on top.
static void pushReady(TfcRun *run, TfcUnits *ready, TfcUnit *unit) {
  intptr_t hole = ready->count;
  TFC_PUSH(run->arena, *ready, unit);
  for (; hole && ready->data[(hole - 1) / 2]->position > unit->position; hole = (hole - 1) / 2)
    ready->data[hole] = ready->data[(hole - 1) / 2];
  ready->data[hole] = unit;
}

static TfcUnit *popEarliest(TfcUnits *ready) {
  TfcUnit **heap = ready->data, *earliest = heap[0], *last = heap[--ready->count];
  intptr_t hole = 0;
  for (intptr_t child = 1; child < ready->count; hole = child, child = 2 * child + 1) {
    if (child + 1 < ready->count && heap[child + 1]->position < heap[child]->position) ++child;
    if (last->position < heap[child]->position) break;
    heap[hole] = heap[child];
  }
  heap[hole] = last;
  return earliest;
}

static void buildLaunch(TfcBuilder *builder, const TfcUnit *group) {
  TfcRun *run = builder->run;
  TFC_FOR_EACH (op, group->ops) tfcRemoveAttr(run, op, mark_device);
  tfcWrapOps(builder, tf_device_launch, TFC_ATTRS({mark_device, group->device}), group->ops,
             tfcGroupOutputs(run, group->ops));
  ++run->counts[kLaunches];
  run->counts[kOpsInLaunches] += group->ops.count;
}

// Each unit stands where its last op stood, or else right after the last unit that it depends on.
static void rebuildBlock(TfcRun *run, MlirBlock block, TfcUnits units) {
  TfcBuilder end = {run, block, tfcLastOp(block), mlirLocationUnknownGet(run->context)};
  TfcUnits ready = {0};
  TFC_FOR_EACH (unit, units)
    if (!unit->predecessorCount) pushReady(run, &ready, unit);
  while (ready.count) {
    const TfcUnit *unit = popEarliest(&ready);
    if (unit->device.ptr) buildLaunch(&end, unit);
    else tfcMove(&end, unit->ops.data[0]);
    TFC_FOR_EACH (successor, unit->successors)
      if (!--successor->predecessorCount) pushReady(run, &ready, successor);
  }
}

static bool wantsLaunch(MlirOperation op) {
  return tfcGroupingDevice(op).ptr && tfcNextOp(op).ptr &&
         TFC_IS_ANY_OP(tfcParent(op), func_func, tf_executor_island);
}

static void formLaunchesIn(TfcRun *run, MlirOperation module) {
  TfcMap blocks = {0};
  TFC_FOR_EACH (function, tfcFunctions(run, module))
    TFC_FOR_EACH (op, tfcCollectIf(run, function, wantsLaunch))
      if (tfcModuleOf(op).ptr == module.ptr)
        tfcSetAdd(run->arena, &blocks, mlirOperationGetBlock(op).ptr);
  if (!blocks.entries.count) return;
  const TfcSideEffects *effects = tfcSideEffects(run, module);
  TFC_FOR_EACH (entry, blocks.entries) {
    MlirBlock block = {(void *)entry.key};
    rebuildBlock(run, block, tfcGroupByDevice(run, effects, block));
  }
  run->unchanged = false;
}

static bool formLaunches(TfcRun *run, MlirOperation root) {
  run->unchanged = true;
  TFC_FOR_EACH (module, tfcModules(run, root)) formLaunchesIn(run, module);
  return true;
}

const TfcPassDef tfcDeviceClusterFormationPass = {
    .name = "tf-device-cluster-formation",
    .anchor = "builtin.module",
    .summary = "Gather the ops of each device into tf_device.launch ops",
    .description =
        "Works on the blocks of functions and the bodies of islands. In block order, an op with a "
        "`device` joins the latest group of that device, unless it must follow an effect that "
        "comes after the group, or depends on the group through an op outside it. Each group "
        "becomes a launch where its last op stood, and the ops that depend on it move behind it.",
    .differences = TFC_NAMES(
        "Side effects and values captured by regions order ops just as operands do. TensorFlow "
        "can move a write behind a read of the same variable.",
        "Existing launches are left alone, so a second run changes nothing. Recursion is no crash.",
        "It takes one sweep instead of quadratic time. For that, at most 64 groups are open at "
        "once, and closing a group also closes those that it came to depend on after it was first "
        "used; either can give an extra launch."),
    .statistics = TFC_STATISTICS({"launches", "Launches made"}, {"ops", "Ops moved into launches"}),
    .dialects = TFC_NAMES(dialect_tf, dialect_tf_device),
    .run = formLaunches,
};
