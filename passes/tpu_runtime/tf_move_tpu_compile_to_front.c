// Starts compilations as early as their operands allow.
#include "ir/order.h"
#include "pass/pass.h"

static bool moveToFront(TfcRun *run, MlirOperation function) {
  enum { kCompiles, kHoldsCompile, kOther };
  TfcMap classes = {0}, blocks = {0};
  TFC_FOR_EACH (compile, tfcCollect(run, function, tf__TPUCompileMlir))
    for (MlirOperation op = compile; op.ptr != function.ptr; op = tfcParent(op)) {
      tfcMapAt(run->arena, &classes, op.ptr)->number =
          op.ptr == compile.ptr ? kCompiles : kHoldsCompile;
      tfcSetAdd(run->arena, &blocks, mlirOperationGetBlock(op).ptr);
    }
  TFC_FOR_EACH (entry, blocks.entries) {
    TfcOps ops = tfcBodyOps(run, (MlirBlock){(void *)entry.key});
    TfcInts ranks = {0};
    TFC_FOR_EACH (op, ops) {
      const TfcMapEntry *known = tfcMapFind(&classes, op.ptr);
      TFC_PUSH(run->arena, ranks, known ? known->number : kOther);
    }
    tfcSortByRank(run, ops, ranks);
  }
  return true;
}

const TfcPassDef tfcMoveCompileToFrontPass = {
    .name = "tf-move-tpu-compile-to-front",
    .anchor = "func.func",
    .summary = "Move TPU compile ops as far up as their operands allow",
    .description = "So do the ops that hold one. Effects play no part, as in TensorFlow.",
    .run = moveToFront,
};
