#include "analysis/unfetched.h"

#include "dialect/tf_executor/executor.h"
#include "dialect/tf_executor/model_form.h"

static bool holdsPreservedOp(TfcRun *run, MlirOperation island, TfcTexts preserved) {
  TFC_FOR_EACH (op, tfcCollectAll(run, island)) {
    if (tfcHasTrait(op, kTfcOpMustExecute)) return true;
    TFC_FOR_EACH (name, preserved)
      if (tfcTextEqual(tfcOpName(op), name)) return true;
  }
  return false;
}

static bool isRoot(TfcRun *run, MlirOperation op, TfcTexts preserved) {
  if (tfcIsIsland(op)) return holdsPreservedOp(run, op, preserved);
  // A Sink goes with its Source, which only that op's own graph can decide on.
  if (tfcIsOp(op, tf_executor_NextIteration_Sink))
    return tfcDefiningBlock(tfcOperand(op, 0)).ptr != mlirOperationGetBlock(op).ptr;
  return tfcIsOp(op, tf_executor_fetch);
}

// Adds to `needed`, which doubles as the worklist, all that its ops from `next` on depend on.
static void addDependences(TfcRun *run, MlirBlock body, TfcMap *needed, intptr_t next) {
  for (; next < needed->entries.count; ++next) {
    MlirOperation op = {(void *)needed->entries.data[next].key};
    TFC_FOR_EACH (input, tfcInputs(run, op))
      if (tfcDefiningBlock(input).ptr == body.ptr)
        tfcSetAdd(run->arena, needed, tfcDefiningOp(input).ptr);
    if (tfcIsOp(op, tf_executor_NextIteration_Source))
      tfcSetAdd(run->arena, needed, tfcAncestorIn(body, tfcSoleUser(tfcResult(op, 1))).ptr);
  }
}

TfcOps tfcUnfetchedOps(TfcRun *run, MlirOperation graph, TfcTexts preserved) {
  MlirBlock body = tfcBody(graph, 0);
  TfcOps ops = tfcBlockOps(run, body), unfetched = {0};
  TfcMap needed = {0};
  TFC_FOR_EACH_REVERSED (op, ops) {
    if (tfcMapHas(&needed, op.ptr) || !isRoot(run, op, preserved)) continue;
    tfcSetAdd(run->arena, &needed, op.ptr);
    addDependences(run, body, &needed, needed.entries.count - 1);
  }
  TFC_FOR_EACH (op, ops)
    if (!tfcMapHas(&needed, op.ptr)) TFC_PUSH(run->arena, unfetched, op);
  return unfetched;
}

bool tfcHasOpenFetches(MlirOperation function) {
  MlirAttribute entry = tfcAttr(function, mark_tf_entry_function);
  return tfcIsModelGraph(function) || (tfcTextIs(tfcSymbolName(function), "main") &&
                                       !(entry.ptr && mlirAttributeIsADictionary(entry)));
}
