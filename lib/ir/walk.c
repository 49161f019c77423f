#include "ir/walk.h"

#include "ir/op.h"

typedef struct {
  TfcArena *arena; // Null to stop at the first match.
  MlirOperation root, first;
  MlirStringRef name;
  bool (*wanted)(MlirOperation op);
  TfcOps found;
} Search;

static MlirWalkResult consider(MlirOperation op, void *data) {
  Search *search = data;
  tfcPrefetchNeighbours(op, 1);
  if (op.ptr == search->root.ptr || (search->wanted && !search->wanted(op)) ||
      (search->name.data && !tfcTextEqual(tfcOpName(op), search->name)))
    return MlirWalkResultAdvance;
  if (!search->arena) {
    search->first = op;
    return MlirWalkResultInterrupt;
  }
  TFC_PUSH_OWNED(search->arena, search->found, op);
  return MlirWalkResultAdvance;
}

static Search walk(Search search, const char *name, MlirWalkOrder order) {
  if (name) search.name = tfcText(name);
  if (tfcRegionCount(search.root)) mlirOperationWalk(search.root, consider, &search, order);
  return search;
}

TfcOps tfcCollect(TfcRun *run, MlirOperation root, const char *name) {
  return walk((Search){run->arena, root}, name, MlirWalkPostOrder).found;
}

TfcOps tfcCollectIf(TfcRun *run, MlirOperation root, bool (*wanted)(MlirOperation op)) {
  return walk((Search){run->arena, root, .wanted = wanted}, NULL, MlirWalkPostOrder).found;
}

TfcOps tfcCollectPreOrder(TfcRun *run, MlirOperation root, const char *name) {
  return walk((Search){run->arena, root}, name, MlirWalkPreOrder).found;
}

MlirOperation tfcFind(MlirOperation root, bool (*wanted)(MlirOperation op)) {
  return walk((Search){.root = root, .wanted = wanted}, NULL, MlirWalkPreOrder).first;
}

void tfcVisit(MlirOperation root, void (*visit)(MlirOperation op, void *data), void *data) {
  if (!tfcRegionCount(root)) return;
  TFC_FOR_EACH_REGION (region, root)
    TFC_FOR_EACH_BLOCK (block, region)
      TFC_FOR_EACH_OP (op, block) {
        visit(op, data);
        tfcVisit(op, visit, data);
      }
}

TfcOps tfcBlockOps(TfcRun *run, MlirBlock block) {
  TfcOps ops = {0};
  TFC_FOR_EACH_OP (op, block) TFC_PUSH_OWNED(run->arena, ops, op);
  return ops;
}

TfcOps tfcBodyOps(TfcRun *run, MlirBlock block) {
  TfcOps ops = tfcBlockOps(run, block);
  if (ops.count) --ops.count;
  return ops;
}

TfcValues tfcCaptures(TfcRun *run, MlirOperation op) {
  TfcValues captures = {0};
  if (!tfcRegionCount(op)) return captures;
  TfcArena scratch = {0};
  TfcMap seen = {0};
  TFC_FOR_EACH (nested, walk((Search){&scratch, op}, NULL, MlirWalkPostOrder).found) {
    MlirBlock block = mlirOperationGetBlock(nested);
    for (intptr_t i = 0; i < tfcOperandCount(nested); ++i) {
      MlirValue value = tfcOperand(nested, i);
      if (tfcDefiningBlock(value).ptr != block.ptr && tfcSetAdd(&scratch, &seen, value.ptr) &&
          !tfcIsDefinedInside(value, op))
        TFC_PUSH(run->arena, captures, value);
    }
  }
  tfcArenaFree(&scratch);
  return captures;
}

TfcValues tfcInputs(TfcRun *run, MlirOperation op) {
  tfcPrefetchNeighbours(op, 1);
  TfcValues inputs = tfcOperands(run, op);
  TFC_PUSH_ALL(run->arena, inputs, tfcCaptures(run, op));
  return inputs;
}
