#include "branches.h"

#include "pass/break_up.h"

TfcBranching tfcStartBranching(TfcRun *run, MlirOperation function) {
  run->unchanged = true;
  return (TfcBranching){run, tfcCollect(run, function, tf_executor_island)};
}

TfcBuilder tfcAddBranch(TfcRun *run, MlirOperation old, TfcTypes results) {
  TfcBuilder builder = tfcBefore(run, old);
  MlirOperation island = tfcBuildIsland(&builder, tfcOperands(run, old), results);
  return tfcAtEnd(run, tfcBody(island, 0), builder.location);
}

static void setLabel(TfcRun *run, MlirOperation op, const void *label) {
  tfcSetAttr(run, op, mark_parallel_execution_ids, (MlirAttribute){label});
}

void tfcReplaceByBranches(TfcBranching *branching, MlirOperation old, TfcOps branches,
                          TfcValues results, MlirStringRef group) {
  TfcRun *run = branching->run;
  MlirStringRef outer = tfcStringAttr(tfcWrappedOp(old), mark_parallel_execution_ids);
  MlirValue control = TFC_NO_VALUE;
  if (tfcIsUsed(tfcControlOf(old))) {
    TfcValues controls = {0};
    TFC_FOR_EACH (branch, branches) TFC_PUSH(run->arena, controls, tfcControlOf(branch));
    TfcBuilder builder = tfcBefore(run, old);
    MlirOperation join = tfcBuildIsland(&builder, controls, (TfcTypes){0});
    builder = tfcAtEnd(run, tfcBody(join, 0), builder.location);
    TFC_BUILD(&builder, tf_executor_yield);
    control = tfcControlOf(join);
  }
  TFC_PUSH(run->arena, results, control);
  tfcReplaceOp(run, old, results);
  run->unchanged = false;
  for (intptr_t i = 0; i < branches.count; ++i) {
    MlirOperation branch = branches.data[i];
    if (((const TfcExportOptions *)run->options)->isLegacy) {
      if (!tfcAnyResultUsed(branch)) TFC_PUSH(run->arena, branching->unused, branch);
      continue;
    }
    MlirStringRef label = tfcFormat(run->arena, "%.*s%s%.*s:%td", TFC_FMT(outer),
                                    outer.data ? "," : "", TFC_FMT(group), i);
    // A label on the yield of any other island would keep it from being printed in the short form.
    TfcOps ops = (tfcIsEmptyBody(branch) ? tfcBlockOps : tfcBodyOps)(run, tfcBody(branch, 0));
    tfcEditAttrs(run, ops, setLabel, tfcMakeText(run, label).ptr);
    if (tfcIsEmptyBody(branch) || tfcHoldsControlResult(branch)) continue;
    TfcOps parts = tfcSplitIsland(run, branch);
    TFC_PUSH_ALL(run->arena, branching->islands, parts);
  }
}

void tfcFinishBranching(TfcBranching *branching) {
  TfcRun *run = branching->run;
  TfcOps unused = branching->unused;
  for (intptr_t i = 0; i < unused.count;) {
    MlirOperation graph = tfcParent(unused.data[i]), fetch = tfcTerminator(graph, 0);
    TfcValues fetched = tfcOperands(run, fetch);
    for (; i < unused.count && tfcParent(unused.data[i]).ptr == graph.ptr; ++i)
      TFC_PUSH(run->arena, fetched, tfcControlOf(unused.data[i]));
    tfcSetOperands(run, fetch, fetched);
  }
}
