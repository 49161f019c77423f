#include "ir/op.h"

#include "ir/attr.h"

intptr_t tfcArgumentCount(MlirBlock block) {
  return block.ptr ? mlirBlockGetNumArguments(block) : 0;
}

MlirValue tfcArgument(MlirBlock block, intptr_t index) {
  return index >= 0 && index < tfcArgumentCount(block) ? mlirBlockGetArgument(block, index)
                                                       : TFC_NO_VALUE;
}

static TfcValues unfilled(TfcRun *run, intptr_t count) {
  return (TfcValues){tfcAllocateRaw(run->arena, (size_t)count, sizeof(MlirValue)), count, count};
}

TfcValues tfcOperands(TfcRun *run, MlirOperation op) {
  intptr_t count = tfcOperandCount(op);
  TfcValues values = unfilled(run, count);
  for (intptr_t i = 0; i < count; ++i) values.data[i] = mlirOperationGetOperand(op, i);
  return values;
}

TfcValues tfcResults(TfcRun *run, MlirOperation op) {
  intptr_t count = tfcResultCount(op);
  TfcValues values = unfilled(run, count);
  for (intptr_t i = 0; i < count; ++i) values.data[i] = mlirOperationGetResult(op, i);
  return values;
}

TfcValues tfcArguments(TfcRun *run, MlirBlock block) {
  intptr_t count = tfcArgumentCount(block);
  TfcValues values = unfilled(run, count);
  for (intptr_t i = 0; i < count; ++i) values.data[i] = mlirBlockGetArgument(block, i);
  return values;
}

TfcTypes tfcTypesOf(TfcRun *run, TfcValues values) {
  TfcTypes types = TFC_SIZED(run->arena, TfcTypes, values.count);
  for (intptr_t i = 0; i < values.count; ++i) types.data[i] = tfcTypeOf(values.data[i]);
  return types;
}

TfcTypes tfcOperandTypes(TfcRun *run, MlirOperation op) {
  return tfcTypesOf(run, tfcOperands(run, op));
}

TfcTypes tfcResultTypes(TfcRun *run, MlirOperation op) {
  return tfcTypesOf(run, tfcResults(run, op));
}

TfcValues tfcDistinctValues(TfcRun *run, TfcValues values) {
  TfcArena scratch = {0};
  TfcMap seen = {0};
  TfcValues distinct = {0};
  TFC_FOR_EACH (value, values)
    if (tfcSetAdd(&scratch, &seen, value.ptr)) TFC_PUSH(run->arena, distinct, value);
  tfcArenaFree(&scratch);
  return distinct;
}

MlirOperation tfcProducer(MlirValue value, TfcOpKind kind) {
  MlirOperation op = tfcDefiningOp(value);
  return tfcIsOp(op, kind) ? op : TFC_NO_OP;
}

intptr_t tfcValueIndex(MlirValue value) {
  if (!value.ptr) return -1;
  return mlirValueIsAOpResult(value) ? mlirOpResultGetResultNumber(value)
                                     : mlirBlockArgumentGetArgNumber(value);
}

bool tfcIsUsed(MlirValue value) { return value.ptr && mlirValueGetFirstUse(value).ptr; }

bool tfcAnyResultUsed(MlirOperation op) {
  for (intptr_t i = 0; i < tfcResultCount(op); ++i)
    if (tfcIsUsed(tfcResult(op, i))) return true;
  return false;
}

MlirOperation tfcSoleUser(MlirValue value) {
  if (!tfcIsUsed(value)) return TFC_NO_OP;
  MlirOpOperand use = mlirValueGetFirstUse(value);
  return mlirOpOperandGetNextUse(use).ptr ? TFC_NO_OP : tfcUser(use);
}

TfcUses tfcUses(TfcRun *run, MlirValue value) {
  TfcUses uses = {0};
  if (!value.ptr) return uses;
  TFC_FOR_EACH_USE (use, value) TFC_PUSH(run->arena, uses, use);
  return uses;
}

MlirOperation tfcParent(MlirOperation op) {
  return op.ptr ? mlirOperationGetParentOperation(op) : op;
}

MlirOperation tfcEnclosing(MlirOperation op, TfcOpKind kind) {
  op = tfcParent(op);
  while (op.ptr && !tfcIsOp(op, kind)) op = tfcParent(op);
  return op;
}

MlirOperation tfcAncestorIn(MlirBlock block, MlirOperation op) {
  while (op.ptr && mlirOperationGetBlock(op).ptr != block.ptr) op = tfcParent(op);
  return op;
}

bool tfcIsWithin(MlirOperation op, MlirOperation ancestor) {
  while (op.ptr && op.ptr != ancestor.ptr) op = tfcParent(op);
  return op.ptr != NULL;
}

bool tfcIsDefinedInside(MlirValue value, MlirOperation op) {
  MlirBlock block = tfcDefiningBlock(value);
  return block.ptr && tfcIsWithin(mlirBlockGetParentOperation(block), op);
}

bool tfcHasOneBlock(MlirOperation op, intptr_t region) {
  MlirBlock block = tfcBody(op, region);
  return block.ptr && !mlirBlockGetNextInRegion(block).ptr;
}

MlirOperation tfcFirstOp(MlirBlock block) {
  return block.ptr ? mlirBlockGetFirstOperation(block) : TFC_NO_OP;
}

MlirOperation tfcLastOp(MlirBlock block) { return block.ptr ? tfcShimLastOp(block) : TFC_NO_OP; }

MlirOperation tfcNextOp(MlirOperation op) { return op.ptr ? mlirOperationGetNextInBlock(op) : op; }
MlirOperation tfcPreviousOp(MlirOperation op) { return op.ptr ? tfcShimPreviousOp(op) : op; }

static TfcSpan spanOf(TfcArgDefs args, intptr_t total, MlirOperation op, const char *segmentsName,
                      intptr_t declared) {
  intptr_t lists = 0, listsBefore = 0;
  for (intptr_t i = 0; i < args.count; ++i) {
    lists += args.data[i].isList;
    listsBefore += args.data[i].isList && i < declared;
  }
  if (!lists) return (TfcSpan){declared, 1};

  MlirAttribute segments = lists > 1 ? tfcAttr(op, segmentsName) : TFC_NO_ATTR;
  if (segments.ptr && tfcDeclaresAttr(tfcOpDef(op), segmentsName)) {
    TfcSpan span = {0, mlirDenseI32ArrayGetElement(segments, declared)};
    for (intptr_t i = 0; i < declared; ++i) span.begin += mlirDenseI32ArrayGetElement(segments, i);
    return span;
  }
  // Lists share the values evenly, and the last one takes what remains.
  intptr_t listed = total - (args.count - lists), length = listed / lists;
  intptr_t begin = declared - listsBefore + (listsBefore == lists ? listed : listsBefore * length);
  if (!args.data[declared].isList) return (TfcSpan){begin, 1};
  return (TfcSpan){begin, listsBefore == lists - 1 ? listed - listsBefore * length : length};
}

TfcSpan tfcOperandSpan(const TfcOpDef *def, MlirOperation op, intptr_t declared) {
  return spanOf(def->operands, tfcOperandCount(op), op, attr_operandSegmentSizes, declared);
}

TfcSpan tfcResultSpan(const TfcOpDef *def, MlirOperation op, intptr_t declared) {
  return spanOf(def->results, tfcResultCount(op), op, attr_resultSegmentSizes, declared);
}

MlirOperation tfcSoleOpOfBlock(MlirBlock block) {
  MlirOperation op = tfcFirstOp(block), yield = tfcNextOp(op);
  if (!yield.ptr || tfcNextOp(yield).ptr || tfcOperandCount(yield) != tfcResultCount(op))
    return TFC_NO_OP;
  for (intptr_t i = 0; i < tfcResultCount(op); ++i)
    if (tfcOperand(yield, i).ptr != tfcResult(op, i).ptr) return TFC_NO_OP;
  return op;
}
