#include "ir/walk.h"

#include "ir/op.h"

typedef struct {
  TfcArena *arena; // Null to stop at the first match.
  MlirOperation root, first;
  TfcOpKind kind;
  bool (*wanted)(MlirOperation op);
  TfcOps found;
} Search;

static bool consider(MlirOperation op, void *data) {
  Search *search = data;
  if (search->wanted && !search->wanted(op)) return true;
  if (!search->arena) {
    search->first = op;
    return false;
  }
  TFC_PUSH_OWNED(search->arena, search->found, op);
  return true;
}

static Search walk(Search search, MlirWalkOrder order) {
  if (tfcRegionCount(search.root))
    tfcShimWalk(search.root, order, tfcText(search.kind ? tfcNameOf(search.kind) : ""), consider,
                &search);
  return search;
}

TfcOps tfcCollectAll(TfcRun *run, MlirOperation root) {
  return walk((Search){run->arena, root}, MlirWalkPostOrder).found;
}

TfcOps tfcCollectAllPreOrder(TfcRun *run, MlirOperation root) {
  return walk((Search){run->arena, root}, MlirWalkPreOrder).found;
}

TfcOps tfcCollect(TfcRun *run, MlirOperation root, TfcOpKind kind) {
  return walk((Search){run->arena, root, .kind = kind}, MlirWalkPostOrder).found;
}

TfcOps tfcCollectIf(TfcRun *run, MlirOperation root, bool (*wanted)(MlirOperation op)) {
  return walk((Search){run->arena, root, .wanted = wanted}, MlirWalkPostOrder).found;
}

TfcOps tfcCollectPreOrder(TfcRun *run, MlirOperation root, TfcOpKind kind) {
  return walk((Search){run->arena, root, .kind = kind}, MlirWalkPreOrder).found;
}

MlirOperation tfcFind(MlirOperation root, bool (*wanted)(MlirOperation op)) {
  return walk((Search){.root = root, .wanted = wanted}, MlirWalkPreOrder).first;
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

typedef struct {
  TfcRun *run;
  MlirOperation root;
  TfcArena scratch;
  TfcMap seen;
  TfcValues found;
} Captures;

static bool addCaptures(MlirOperation op, void *data) {
  Captures *captures = data;
  MlirBlock block = mlirOperationGetBlock(op);
  TFC_FOR_EACH_OPERAND (value, op)
    if (tfcDefiningBlock(value).ptr != block.ptr &&
        tfcSetAdd(&captures->scratch, &captures->seen, value.ptr) &&
        !tfcIsDefinedInside(value, captures->root))
      TFC_PUSH(captures->run->arena, captures->found, value);
  return true;
}

TfcValues tfcCaptures(TfcRun *run, MlirOperation op) {
  if (!tfcRegionCount(op)) return (TfcValues){0};
  Captures captures = {run, op};
  tfcShimWalk(op, MlirWalkPostOrder, tfcText(""), addCaptures, &captures);
  tfcArenaFree(&captures.scratch);
  return captures.found;
}

TfcValues tfcInputs(TfcRun *run, MlirOperation op) {
  TfcValues inputs = tfcOperands(run, op);
  TFC_PUSH_ALL(run->arena, inputs, tfcCaptures(run, op));
  return inputs;
}
