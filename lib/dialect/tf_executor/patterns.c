// Removes graphs, islands and control triggers that add nothing.
#include "dialect/tf_executor/islands.h"
#include "dialect/tf_executor/model_form.h"
#include "rewrite/pattern.h"

static bool waitsForOutside(MlirOperation op) {
  for (intptr_t i = tfcDataOperandCount(op); i < tfcOperandCount(op); ++i)
    if (tfcDefiningBlock(tfcOperand(op, i)).ptr != mlirOperationGetBlock(op).ptr) return true;
  return false;
}

// A graph of at most one island orders nothing, unless it waits for a control from outside.
static bool dissolveTrivialGraph(TfcRewriter *rewriter, MlirOperation graph) {
  MlirOperation first = tfcFirstOp(tfcBody(graph, 0)), fetch = tfcTerminator(graph, 0);
  bool trivial =
      first.ptr == fetch.ptr || (tfcIsIsland(first) && tfcNextOp(first).ptr == fetch.ptr);
  if (!trivial || tfcIsModelGraph(tfcParent(graph)) || waitsForOutside(first) ||
      waitsForOutside(fetch))
    return false;
  tfcDissolveGraph(rewriter->run, graph);
  return true;
}

// Whether the op neither waits for anything nor does anything.
static bool isVacuous(MlirOperation op) {
  if (tfcOperandCount(op) || tfcResultCount(op) != 1) return false;
  if (tfcIsIsland(op)) return tfcIsEmptyBody(op);
  // In a model, an executor op has its name without a pin.
  return tfcIsOp(op, tf_executor_ControlTrigger) && !tfcIsModelGraph(tfcParent(tfcParent(op)));
}

// Where the operands begin that an executor op can do without: its last declared operand is a list.
static intptr_t firstOptionalOperand(MlirOperation op) {
  return tfcInDialect(op, dialect_tf_executor) ? tfcOpDef(op)->operands.count - 1
                                               : tfcOperandCount(op);
}

// All at once, since one at a time would be quadratic in the operands.
static void dropVacuousControls(TfcRun *run, MlirOperation op) {
  TfcValues kept = {0};
  intptr_t optional = firstOptionalOperand(op);
  TFC_FOR_EACH (operand, tfcOperands(run, op))
    if (kept.count < optional || !isVacuous(tfcDefiningOp(operand)))
      TFC_PUSH(run->arena, kept, operand);
  tfcSetOperands(run, op, kept);
}

static bool eraseIfVacuous(TfcRewriter *rewriter, MlirOperation op) {
  TfcRun *run = rewriter->run;
  if (!isVacuous(op)) return false;
  MlirValue control = tfcControlOf(op);
  TFC_FOR_EACH_USE (use, control)
    if (tfcUseIndex(use) < firstOptionalOperand(tfcUser(use))) return false;
  while (tfcIsUsed(control)) dropVacuousControls(run, tfcUser(mlirValueGetFirstUse(control)));
  tfcErase(run, op);
  return true;
}

static bool removeEmptyIsland(TfcRewriter *rewriter, MlirOperation island) {
  TfcRun *run = rewriter->run;
  if (!tfcIsEmptyBody(island)) return false;
  intptr_t controls = tfcOperandCount(island), outputs = tfcResultCount(island) - 1;
  if (controls == 1 && outputs == 0) {
    tfcReplaceOp(run, island, tfcOperands(run, island));
    return true;
  }
  if (controls == 0 && outputs == 1 && !tfcIsUsed(tfcControlOf(island))) {
    tfcReplaceOp(run, island, tfcOperands(run, tfcTerminator(island, 0)));
    return true;
  }
  return eraseIfVacuous(rewriter, island);
}

const TfcPattern tfcExecutorPatterns[] = {TFC_PATTERN(tf_executor_graph, dissolveTrivialGraph),
                                          TFC_PATTERN(tf_executor_island, removeEmptyIsland),
                                          TFC_PATTERN(tf_executor_ControlTrigger, eraseIfVacuous),
                                          {0}};
