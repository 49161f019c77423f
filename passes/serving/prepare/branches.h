// What the passes share that give a tf.If new branches.
#pragma once
#include "analysis/side_effects.h"
#include "pass/pass.h"

static const char *const tfcBranchAttrs[] = {attr_then_branch, attr_else_branch};

// Whether both branches are functions of the module with a body of one block.
static inline bool tfcHasPlainBranches(TfcRun *run, MlirOperation op) {
  for (intptr_t i = 0; i < 2; ++i) {
    MlirOperation branch = tfcCallee(run, op, tfcBranchAttrs[i]);
    if (!tfcHasOneBlock(branch, 0) || tfcParent(branch).ptr != tfcModuleOf(op).ptr) return false;
  }
  return true;
}

// The stateful call, unless `effects` is given and shows that the branch has none.
static inline TfcValues tfcCallBranch(TfcBuilder *builder, const TfcSideEffects *effects,
                                      MlirOperation branch, TfcValues operands, TfcTypes results) {
  return tfcResults(builder->run, tfcBuildPartitionedCall(
                                      builder, !effects || !tfcIsPureFunction(effects, branch),
                                      tfcSymbolRef(builder->run, branch), operands, results));
}

// Before the old one, with its attributes but those that count operands or results.
static inline MlirOperation tfcRebuildIf(TfcRun *run, MlirOperation old, TfcValues operands,
                                         TfcTypes results, const MlirOperation branches[2]) {
  TfcBuilder builder = tfcBefore(run, old);
  TfcAttrs changed =
      TFC_ATTRS({attr_then_branch, tfcSymbolRef(run, branches[0])},
                {attr_else_branch, tfcSymbolRef(run, branches[1])}, {mark_output_shapes},
                {attr_output_shapes}, {attr_Tin}, {attr_Tout}, {mark_read_only_resource_inputs});
  return TFC_BUILD(&builder, tf_If, operands, results,
                   tfcWithAttrs(run, tfcAttrs(run, old), changed));
}
