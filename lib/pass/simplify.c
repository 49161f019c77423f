#include "pass/simplify.h"

#include "dialect/tf_executor/executor.h"
#include "ops/hooks.h"

static bool isDead(MlirOperation op) {
  return !tfcAnyResultUsed(op) && !tfcInDialect(op, dialect_tf_executor) && tfcIsDead(op);
}

// The value that an op of one constant and one other operand merely passes on, or null.
static MlirValue passedOn(MlirOperation op) {
  const TfcOpDef *def = tfcOpDef(op);
  if (!def || !def->hooks.fold || tfcOperandCount(op) != 2 || tfcResultCount(op) != 1)
    return TFC_NO_VALUE;
  const MlirAttribute constants[] = {tfcConstantValue(tfcOperand(op, 0)),
                                     tfcConstantValue(tfcOperand(op, 1))};
  if (!constants[0].ptr == !constants[1].ptr) return TFC_NO_VALUE;
  TfcFolded folded = {0};
  return tfcFoldOp(def, op, constants, &folded) ? folded.value : TFC_NO_VALUE;
}

// Forwards, so that the users at the end of a chain move only once.
static bool bypassIdleOps(TfcRun *run, MlirBlock block) {
  bool any = false;
  TFC_FOR_EACH_OP (op, block) {
    MlirValue input = passedOn(op);
    if (input.ptr) tfcReplaceOp(run, op, TFC_VALUES(input));
    any |= input.ptr != NULL;
  }
  return any;
}

static bool simplifyBlock(TfcRun *run, MlirBlock block) {
  bool simplified = bypassIdleOps(run, block);
  // Backwards, so that the users of an op have gone by its turn.
  for (MlirOperation op = tfcLastOp(block), previous; op.ptr; op = previous) {
    previous = tfcPreviousOp(op);
    if (isDead(op)) {
      tfcErase(run, op);
      simplified = true;
    } else if (tfcRegionCount(op) && !(tfcIsIsland(op) && tfcWrappedOp(op).ptr)) {
      simplified |= tfcSimplify(run, op);
    }
  }
  return simplified;
}

bool tfcSimplify(TfcRun *run, MlirOperation root) {
  bool simplified = false;
  for (intptr_t region = 0; region < tfcRegionCount(root); ++region) {
    TFC_VECTOR(MlirBlock) blocks = {0};
    TFC_FOR_EACH_BLOCK (block, mlirOperationGetRegion(root, region))
      TFC_PUSH(run->arena, blocks, block);
    TFC_FOR_EACH_REVERSED (block, blocks) simplified |= simplifyBlock(run, block);
  }
  return simplified;
}
