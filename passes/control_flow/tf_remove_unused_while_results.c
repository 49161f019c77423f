// Removes a loop's variable that nothing reads but the one op that updates it.
#include "dialect/tf/patterns/control_flow.h"
#include "ops/flow/flow.h"
#include "pass/pass.h"

enum { kUpdatesCount };

static bool hasNoEffects(MlirOperation op) {
  return tfcShimHasNoEffects(op) ||
         (!tfcOpDef(op) && !tfcRegionCount(op) && tfcBoolAttr(op, attr_is_stateless));
}

static bool updatesOnlyItself(MlirOperation loop, intptr_t i, MlirOperation update) {
  MlirBlock body = tfcBody(loop, kTfcLoopStepBody);
  MlirValue next = tfcOperand(tfcLastOp(body), i);
  if (!update.ptr || mlirOperationGetBlock(update).ptr != body.ptr || !hasNoEffects(update) ||
      tfcIsUsed(tfcResult(loop, i)) ||
      tfcIsUsed(tfcArgument(tfcBody(loop, kTfcLoopConditionBody), i)) || !tfcSoleUser(next).ptr)
    return false;
  TFC_FOR_EACH_RESULT (result, update)
    if (result.ptr != next.ptr && tfcIsUsed(result)) return false;
  TFC_FOR_EACH_USE (use, tfcArgument(body, i))
    if (tfcUser(use).ptr != update.ptr) return false;
  return true;
}

static bool removeUnusedResults(TfcRun *run, MlirOperation function) {
  TFC_FOR_EACH (loop, tfcCollect(run, function, tf_WhileRegion)) {
    MlirBlock body = tfcBody(loop, kTfcLoopStepBody);
    for (intptr_t i = 0; i < tfcResultCount(loop); ++i) {
      MlirOperation update = tfcDefiningOp(tfcOperand(tfcLastOp(body), i));
      if (!updatesOnlyItself(loop, i, update)) continue;
      tfcSetOperand(run, tfcLastOp(body), i, tfcArgument(body, i));
      tfcErase(run, update);
      ++run->counts[kUpdatesCount];
    }
  }
  tfcApplyPatternsGreedily(&(TfcRewriter){run, TFC_PATTERN_TABLES(tfcLoopPatterns)}, function);
  return true;
}

const TfcPassDef tfcRemoveUnusedWhileResultsPass = {
    .name = "tf-remove-unused-while-results",
    .anchor = "func.func",
    .summary = "Remove the variables of a WhileRegion that only feed themselves",
    .description = "The result must be unused, the condition must ignore the variable, and one op "
                   "without effects must be all that updates it. Then the loops are canonicalized.",
    .differences = TFC_NAMES("An op outside the loop's body is never erased for it."),
    .statistics = TFC_STATISTICS([kUpdatesCount] = {"updates", "Updates erased"}),
    .dialects = TFC_NAMES(dialect_tf),
    .run = removeUnusedResults,
};
