#include "zeros_like.h"

#include "analysis/call_graph.h"
#include "dialect/tf_executor/model_form.h"
#include "ir/verify_quietly.h"

static bool mayReturnLess(TfcRun *run, MlirOperation module, TfcCallGraph **graph,
                          MlirOperation function) {
  if (!*graph) *graph = tfcCallGraph(run, module);
  const TfcCallNode *node = tfcCallNode(*graph, function);
  return node && !node->incoming.count && tfcHasOneBlock(function, 0) &&
         !tfcHasFixedSignature(function);
}

bool tfcRelaxZerosLike(TfcRun *run, MlirOperation module, TfcOps zerosLikes) {
  TfcCallGraph *graph = NULL;
  TfcMap returning = {0};
  bool hasRelaxed = false;
  TFC_FOR_EACH (op, zerosLikes) {
    MlirValue zeros = tfcResult(op, 0);
    MlirType type = tfcOperandType(op, 0), both = tfcRefine(run, type, tfcTypeOf(zeros));
    bool mayRelax = both.ptr && both.ptr != type.ptr, isReturned = false;
    TFC_FOR_EACH_USE (use, zeros) {
      bool returns = tfcIsOp(tfcUser(use), func_return);
      isReturned |= returns;
      mayRelax = mayRelax && (returns ? mayReturnLess(run, module, &graph, tfcParent(tfcUser(use)))
                                      : tfcAcceptsType(run, use, type));
    }
    if (!mayRelax) continue;
    mlirValueSetType(zeros, type);
    if (isReturned) tfcSetAdd(run->arena, &returning, tfcParent(op).ptr);
    hasRelaxed = true;
  }
  TFC_FOR_EACH (entry, returning.entries) tfcSyncSignature(run, (MlirOperation){(void *)entry.key});
  return hasRelaxed;
}
