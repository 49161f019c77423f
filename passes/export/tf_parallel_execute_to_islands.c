// Gives each region of a tf_device.parallel_execute an island.
#include "branches.h"

static void expand(TfcBranching *branching, MlirOperation parallel, intptr_t group) {
  TfcRun *run = branching->run;
  MlirOperation old = tfcParent(parallel);
  TfcOps branches = {0};
  TfcValues results = {0};
  for (intptr_t i = 0; i < tfcRegionCount(parallel); ++i) {
    MlirOperation end = tfcTerminator(parallel, i);
    TfcBuilder builder = tfcAddBranch(run, old, tfcOperandTypes(run, end));
    builder.location = tfcLocation(end);
    TfcValues yielded = tfcMoveBody(&builder, tfcBody(parallel, i));
    TFC_PUSH(run->arena, branches, tfcParent(TFC_BUILD(&builder, tf_executor_yield, yielded)));
    for (intptr_t j = 0; j < yielded.count; ++j)
      TFC_PUSH(run->arena, results, tfcResult(TFC_LAST(branches), j));
  }
  tfcReplaceByBranches(branching, old, branches, results, tfcFormat(run->arena, "p%td", group));
}

static bool expandAll(TfcRun *run, MlirOperation function) {
  TfcBranching branching = tfcStartBranching(run, function);
  TFC_FOR_EACH (island, branching.islands)
    if (!tfcWrappedOp(island).ptr && !tfcIsEmptyBody(island))
      return tfcError(island, "tf_executor.island must perfectly wrap a single op");
  TfcMap groups = {0}; // How many there are within each label.
  for (intptr_t i = 0; i < branching.islands.count; ++i) {
    MlirOperation op = tfcWrappedOp(branching.islands.data[i]);
    if (!tfcIsOp(op, tf_device_parallel_execute)) continue;
    const void *label = tfcAttr(op, mark_parallel_execution_ids).ptr;
    expand(&branching, op, tfcMapAt(run->arena, &groups, label ? label : function.ptr)->number++);
  }
  tfcFinishBranching(&branching);
  return true;
}

const TfcPassDef tfcParallelExecuteToIslandsPass = {
    .name = "tf-parallel-execute-to-islands",
    .anchor = "func.func",
    .summary = "Replace each island of a tf_device.parallel_execute by one for each region",
    .description =
        "Each island of the function must wrap one op. Outside legacy mode the ops of the "
        "regions are labelled with `_parallel_execution_ids` and get an island each.",
    .differences =
        TFC_NAMES("Each `parallel_execute` has a number of its own, so that the effects of "
                  "two in a row stay in order.",
                  "Whatever waited for an island that is split waits for all its ops.",
                  "Empty islands, which `tf-replicate-to-island` can leave, are accepted."),
    .options = TFC_EXPORT_OPTIONS,
    .dialects = TFC_NAMES(dialect_tf, dialect_tf_executor),
    .run = expandAll,
};
