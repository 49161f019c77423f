// Reading ops, values and their places.
#pragma once
#include "ir/run.h"

static inline MlirStringRef tfcOpName(MlirOperation op) {
  return op.ptr ? tfcShimOpName(op) : tfcText("");
}
static inline bool tfcInDialect(MlirOperation op, const char *dialect) {
  MlirStringRef name = tfcOpName(op);
  return tfcTextConsume(&name, dialect) && tfcTextStartsWith(name, ".");
}
static inline MlirLocation tfcLocation(MlirOperation op) { return mlirOperationGetLocation(op); }

static inline intptr_t tfcOperandCount(MlirOperation op) {
  return op.ptr ? mlirOperationGetNumOperands(op) : 0;
}
static inline intptr_t tfcResultCount(MlirOperation op) {
  return op.ptr ? mlirOperationGetNumResults(op) : 0;
}
static inline intptr_t tfcRegionCount(MlirOperation op) {
  return op.ptr ? mlirOperationGetNumRegions(op) : 0;
}
intptr_t tfcArgumentCount(MlirBlock block);
static inline MlirValue tfcOperand(MlirOperation op, intptr_t index) {
  return index >= 0 && index < tfcOperandCount(op) ? mlirOperationGetOperand(op, index)
                                                   : TFC_NO_VALUE;
}
static inline MlirValue tfcResult(MlirOperation op, intptr_t index) {
  return index >= 0 && index < tfcResultCount(op) ? mlirOperationGetResult(op, index)
                                                  : TFC_NO_VALUE;
}
MlirValue tfcArgument(MlirBlock block, intptr_t index);
static inline MlirType tfcTypeOf(MlirValue value) {
  return value.ptr ? mlirValueGetType(value) : TFC_NO_TYPE;
}
static inline MlirType tfcOperandType(MlirOperation op, intptr_t index) {
  return tfcTypeOf(tfcOperand(op, index));
}
static inline MlirType tfcResultType(MlirOperation op, intptr_t index) {
  return tfcTypeOf(tfcResult(op, index));
}

// Where a declared operand or result stands among the op's. For an op that is not modelled, and so
// not verified, the span may lie outside them.
TfcSpan tfcOperandSpan(const TfcOpDef *def, MlirOperation op, intptr_t declared);
TfcSpan tfcResultSpan(const TfcOpDef *def, MlirOperation op, intptr_t declared);

// Copies, which the caller may change.
TfcValues tfcOperands(TfcRun *run, MlirOperation op);
TfcValues tfcResults(TfcRun *run, MlirOperation op);
TfcValues tfcArguments(TfcRun *run, MlirBlock block);
TfcTypes tfcTypesOf(TfcRun *run, TfcValues values);
TfcTypes tfcOperandTypes(TfcRun *run, MlirOperation op);
TfcTypes tfcResultTypes(TfcRun *run, MlirOperation op);
// Without repeats, in order of first mention.
TfcValues tfcDistinctValues(TfcRun *run, TfcValues values);

// Null for a block argument.
static inline MlirOperation tfcDefiningOp(MlirValue value) {
  return value.ptr && mlirValueIsAOpResult(value) ? mlirOpResultGetOwner(value) : TFC_NO_OP;
}
// The defining op if it is of this kind.
MlirOperation tfcProducer(MlirValue value, TfcOpKind kind);
static inline MlirBlock tfcDefiningBlock(MlirValue value) {
  if (!value.ptr) return (MlirBlock){0};
  return mlirValueIsAOpResult(value) ? mlirOperationGetBlock(mlirOpResultGetOwner(value))
                                     : mlirBlockArgumentGetOwner(value);
}
// Its position among the results of its op or the arguments of its block.
intptr_t tfcValueIndex(MlirValue value);

static inline MlirOperation tfcUser(MlirOpOperand use) { return mlirOpOperandGetOwner(use); }
static inline intptr_t tfcUseIndex(MlirOpOperand use) { return mlirOpOperandGetOperandNumber(use); }
bool tfcIsUsed(MlirValue value);
bool tfcAnyResultUsed(MlirOperation op);
// The user of a value that has exactly one use.
MlirOperation tfcSoleUser(MlirValue value);
// A snapshot, not in program order.
TfcUses tfcUses(TfcRun *run, MlirValue value);

MlirOperation tfcParent(MlirOperation op);
// The nearest proper ancestor of this kind.
MlirOperation tfcEnclosing(MlirOperation op, TfcOpKind kind);
// `op` or the ancestor of it that stands in `block`.
MlirOperation tfcAncestorIn(MlirBlock block, MlirOperation op);
// Whether `op` is `ancestor` or lies within it.
bool tfcIsWithin(MlirOperation op, MlirOperation ancestor);
bool tfcIsDefinedInside(MlirValue value, MlirOperation op);

// The first block of a region.
static inline MlirBlock tfcBody(MlirOperation op, intptr_t region) {
  if (region < 0 || region >= tfcRegionCount(op)) return (MlirBlock){0};
  return mlirRegionGetFirstBlock(mlirOperationGetRegion(op, region));
}
bool tfcHasOneBlock(MlirOperation op, intptr_t region);
MlirOperation tfcFirstOp(MlirBlock block);
MlirOperation tfcLastOp(MlirBlock block);
MlirOperation tfcNextOp(MlirOperation op);
MlirOperation tfcPreviousOp(MlirOperation op);
// The one op before the terminator, if that gives exactly its results.
MlirOperation tfcSoleOpOfBlock(MlirBlock block);
// The last op of the first block of a region.
static inline MlirOperation tfcTerminator(MlirOperation op, intptr_t region) {
  return tfcLastOp(tfcBody(op, region));
}

// NOLINTBEGIN(bugprone-macro-parentheses): the first arguments are names
// The body may erase or move `op`. It does not see ops inserted right after `op`.
#define TFC_FOR_EACH_OP(op, block)                                                                 \
  for (MlirOperation op = tfcFirstOp(block), op##Next = tfcNextOp(op); op.ptr;                     \
       op = op##Next, op##Next = tfcNextOp(op))

#define TFC_FOR_EACH_BLOCK(block, region)                                                          \
  for (MlirBlock block = mlirRegionGetFirstBlock(region); block.ptr;                               \
       block = mlirBlockGetNextInRegion(block))

#define TFC_FOR_EACH_REGION(region, op)                                                            \
  for (MlirRegion region = mlirOperationGetFirstRegion(op); region.ptr;                            \
       region = mlirRegionGetNextInOperation(region))

// Unlike loops over tfcOperands and tfcResults, these take no memory, and `op` must stay as it is.
#define TFC_FOR_EACH_OPERAND(value, op) TFC_FOR_EACH_BY (tfcOperand, value, op)
#define TFC_FOR_EACH_RESULT(value, op) TFC_FOR_EACH_BY (tfcResult, value, op)
#define TFC_FOR_EACH_BY(get, value, op)                                                            \
  for (intptr_t value##Index = 0; value##Index >= 0; value##Index = -1)                            \
    for (MlirValue value; (value = get(op, value##Index)).ptr; ++value##Index)

// The body must leave the uses as they are; loop over tfcUses to change them.
#define TFC_FOR_EACH_USE(use, value)                                                               \
  for (MlirOpOperand use = mlirValueGetFirstUse(value); use.ptr; use = mlirOpOperandGetNextUse(use))
// NOLINTEND(bugprone-macro-parentheses)
