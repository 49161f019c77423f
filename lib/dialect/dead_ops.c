#include "dialect/dead_ops.h"

#include "dialect/effects.h"
#include "dialect/executor.h"

// The op table decides where it can, so the answer is the same in a context without our dialects.
static bool isDead(MlirOperation op) {
  if (tfcAnyResultUsed(op) || tfcInDialect(op, "tf_executor")) return false;
  const TfcOpDef *def = tfcOpDef(op);
  if (!def || !(def->traits & kTfcOpModelled) || tfcRegionCount(op)) return tfcShimIsDead(op);
  return (def->traits & kTfcOpPure || def->hooks.effect) && !(def->traits & kTfcOpTerminator) &&
         !(tfcMemoryAccess(def, op) & kTfcWrites);
}

// Backwards, so that the users of an op have gone by its turn.
static bool eraseInBlock(TfcRun *run, MlirBlock block) {
  bool erased = false;
  TFC_FOR_EACH_REVERSED (op, tfcBlockOps(run, block)) {
    if (isDead(op)) {
      tfcErase(run, op);
      erased = true;
    } else if (tfcRegionCount(op) && !(tfcIsIsland(op) && tfcWrappedOp(op).ptr)) {
      erased |= tfcEraseDeadOps(run, op);
    }
  }
  return erased;
}

bool tfcEraseDeadOps(TfcRun *run, MlirOperation root) {
  bool erased = false;
  for (intptr_t region = 0; region < tfcRegionCount(root); ++region) {
    TFC_VECTOR(MlirBlock) blocks = {0};
    TFC_FOR_EACH_BLOCK (block, mlirOperationGetRegion(root, region))
      TFC_PUSH(run->arena, blocks, block);
    TFC_FOR_EACH_REVERSED (block, blocks) erased |= eraseInBlock(run, block);
  }
  return erased;
}
