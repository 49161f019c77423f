// A tensor array becomes a local variable that holds its buffer. The variable orders the ops, so a
// flow is only handed on.
#include "buffer.h"
#include "gradients.h"
#include "pass/pass.h"
#include "rules.h"
#include "usage.h"

// A scatter of more rows becomes one op.
enum { kMaxUnrolledRows = 256 };

static MlirType elementOfSplit(TfcRun *run, MlirOperation op) {
  MlirType value = tfcOperandType(op, 1);
  int64_t count = tfcDim(tfcOperandType(op, 2), 0), rows = tfcDim(value, 0);
  return count > 0 && rows >= 0 ? tfcWithRows(run, value, rows / count) : TFC_NO_TYPE;
}

static MlirType elementOfGather(TfcRun *run, MlirOperation op) {
  MlirType result = tfcResultType(op, 0), row = tfcWithoutRows(run, result);
  if (tfcIsStatic(row)) return row;
  return tfcAsShapedType(run, tfcAttr(op, attr_element_shape), tfcElementType(result));
}

static MlirType elementTold(TfcRun *run, MlirOperation op) {
  switch (tfcOpKind(op)) {
  case tf_TensorArrayWriteV3: return tfcOperandType(op, 2);
  case tf_TensorArrayScatterV3: return tfcWithoutRows(run, tfcOperandType(op, 2));
  case tf_TensorArraySplitV3: return elementOfSplit(run, op);
  case tf_TensorArrayGatherV3: return elementOfGather(run, op);
  default: return TFC_NO_TYPE;
  }
}

static bool createArray(TfcRuleStep *step) {
  TfcRun *run = step->run;
  TfcBuilder *builder = step->builder;
  if (tfcBoolAttr(step->op, attr_dynamic_size))
    return tfcOpError(step->op, "dynamic tensor array size is unsupported");
  MlirType dtype = tfcAsType(tfcAttr(step->op, attr_dtype));
  MlirType element = tfcAsShapedType(run, tfcAttr(step->op, attr_element_shape), dtype);
  if (!tfcIsStatic(element)) element = tfcElementFromUses(step);
  if (!element.ptr) return tfcOpError(step->op, "unknown element shape");
  TfcCollection array = {.type = tfcNewBufferType(step, tfcOperand(step->op, 0), element)};
  if (!array.type.ptr) return false;
  MlirValue zeros = tfcBuildZeroBuffer(builder, array.type);
  array.value = tfcBuildLocalVariable(builder, array.type);
  tfcBuildLocalAssign(builder, array.value, zeros);
  step->results[0] = tfcDefineCollection(step->decomposition, array)->value;
  step->results[1] = tfcBuildConst(builder, tfcMakeSplat(run, tfcScalarType(tfcF32(run)), 0));
  return true;
}

static MlirValue flowOf(MlirOperation op) { return tfcOperand(op, tfcOperandCount(op) - 1); }

static MlirValue load(const TfcRuleStep *step) {
  return tfcBuildLocalRead(step->builder, step->collection->value);
}

static bool store(TfcRuleStep *step, MlirValue buffer) {
  tfcBuildLocalAssign(step->builder, step->collection->value, buffer);
  step->collection->isWritten = true;
  step->results[0] = flowOf(step->op);
  return true;
}

// TensorFlow always adds, which for an array that is no gradient is right while it holds zeros.
// An op in a region may follow its own writes.
static bool mayAdd(const TfcRuleStep *step) {
  const TfcCollection *array = step->collection;
  return array->isGradient || (!array->isWritten && tfcDefiningBlock(array->value).ptr ==
                                                        mlirOperationGetBlock(step->op).ptr);
}

static bool storeAll(TfcRuleStep *step, MlirValue old, MlirValue rows) {
  return store(step, old.ptr ? tfcBuildAccumulation(step->builder, old, rows) : rows);
}

static bool readElement(TfcRuleStep *step) {
  MlirValue buffer = load(step);
  MlirValue index = tfcBuildIndex(step->builder, tfcOperand(step->op, 1));
  step->results[0] = tfcBuildGetElement(step->builder, buffer, index);
  return true;
}

static bool writeElement(TfcRuleStep *step) {
  TfcBuilder *builder = step->builder;
  MlirValue value = tfcOperand(step->op, 2);
  if (!tfcCheckElement(step, value)) return false;
  MlirValue buffer = load(step);
  MlirValue index = tfcBuildIndex(builder, tfcOperand(step->op, 1));
  if (step->collection->isGradient) {
    MlirValue old = tfcBuildRow(builder, buffer, index, TFC_NO_VALUE);
    value = tfcBuildAccumulation(builder, tfcBuildReshapeTo(builder, value, tfcTypeOf(old)), old);
  }
  return store(step, tfcBuildSetElement(builder, buffer, index, value));
}

// [N * E0, E1...]
static MlirType joinedType(const TfcRuleStep *step) {
  MlirType type = step->collection->type;
  return tfcWithRows(step->run, tfcWithoutRows(step->run, type), tfcDim(type, 0) * tfcDim(type, 1));
}

static bool concat(TfcRuleStep *step) {
  TfcRun *run = step->run;
  MlirType type = step->collection->type;
  if (tfcRank(type) < 2)
    return tfcOpError(step->op, "cannot concat on scalar-element tensor array");
  if (!tfcCheckBufferType(step, joinedType(step))) return false;
  step->results[0] = tfcBuildReshapeTo(step->builder, load(step), joinedType(step));
  MlirType lengths = tfcTensorType(tfcI64(run), TFC_INTS(tfcDim(type, 0)));
  step->results[1] =
      tfcBuildConst(step->builder, tfcMakeSplat(run, lengths, (double)tfcDim(type, 1)));
  return true;
}

static bool split(TfcRuleStep *step) {
  MlirOperation op = step->op;
  MlirType type = step->collection->type;
  MlirValue value = tfcOperand(op, 1);
  MlirAttribute lengths = tfcConstantValue(tfcOperand(op, 2));
  if (!tfcIsDense(lengths)) return tfcOpError(op, "non-constant split lengths");
  int64_t count = tfcElementCount(mlirAttributeGetType(lengths));
  if (count <= 0) return tfcOpError(op, "non-positive split count");
  if (tfcRank(tfcTypeOf(value)) < 1) return tfcOpError(op, "unknown or invalid split tensor shape");
  double length;
  if (!tfcReadSplat(lengths, &length))
    return tfcOpError(op, "different split lengths are not supported");
  if (tfcRank(type) < 2 || count != tfcDim(type, 0) || length != (double)tfcDim(type, 1) ||
      !tfcCastCompatible(step->run, tfcTypeOf(value), joinedType(step)))
    return tfcOpError(op, "does not split its value into the rows of '%s'",
                      tfcTypeText(step->run, type));
  MlirValue rows = tfcBuildReshapeTo(step->builder, value, type);
  return storeAll(step, mayAdd(step) ? load(step) : TFC_NO_VALUE, rows);
}

static bool size(TfcRuleStep *step) {
  step->results[0] = tfcBuildI32(step->builder, tfcDim(step->collection->type, 0));
  return true;
}

static bool findGradient(TfcRuleStep *step) {
  const TfcCollection *gradient = tfcGradientFor(step->decomposition, step->op, step->collection,
                                                 tfcAttr(step->op, attr_source));
  if (!gradient) return false;
  step->results[0] = gradient->value;
  step->results[1] = flowOf(step->op);
  return true;
}

static bool gather(TfcRuleStep *step) {
  MlirValue ids = tfcOperand(step->op, 1);
  if (!tfcCheckRows(step, ids, TFC_NO_VALUE)) return false;
  step->results[0] = tfcBuildGatherRows(step->builder, load(step), ids);
  return true;
}

static MlirValue addRowByRow(TfcBuilder *builder, MlirValue buffer, MlirValue ids, MlirValue rows) {
  MlirType row = tfcWithRows(builder->run, tfcTypeOf(buffer), 1);
  MlirValue sizes = tfcBuildI32s(builder, tfcShape(builder->run, row));
  for (int64_t k = 0; k < tfcDim(tfcTypeOf(ids), 0); ++k) {
    MlirValue id = tfcBuildRows(builder, ids, k, 1);
    MlirValue old = tfcBuildRow(builder, buffer, id, sizes);
    MlirValue starts = tfcBuildRowStart(builder, row, k);
    MlirValue added = TFC_BUILD_VALUE(builder, row, tf_Slice, TFC_VALUES(rows, starts, sizes));
    buffer = tfcBuildSetElement(builder, buffer, id, tfcBuildAccumulation(builder, old, added));
  }
  return buffer;
}

static bool scatter(TfcRuleStep *step) {
  MlirType type = step->collection->type;
  MlirValue ids = tfcOperand(step->op, 1), rows = tfcOperand(step->op, 2);
  if (!tfcCheckRows(step, ids, rows)) return false;
  int64_t count = tfcDim(tfcTypeOf(ids), 0);
  if (tfcTypeOf(rows).ptr == type.ptr && tfcFirstOfRun(step->run, ids, type) == 0)
    return storeAll(step, mayAdd(step) ? load(step) : TFC_NO_VALUE, rows);
  if (mayAdd(step) && count >= 0 && count <= kMaxUnrolledRows)
    return store(step, addRowByRow(step->builder, load(step), ids, rows));
  TfcOpKind kind = step->collection->isGradient ? tf_TensorScatterAdd : tf_TensorScatterUpdate;
  return store(step, tfcBuildScatterRows(step->builder, kind, load(step), ids, rows));
}

static const char unknown[] = "unknown tensor array";

static const TfcCollectionRule rules[] = {{tf_TensorArrayV3, createArray},
                                          {tf_TensorArrayReadV3, readElement, unknown},
                                          {tf_TensorArrayWriteV3, writeElement, unknown},
                                          {tf_TensorArrayConcatV3, concat, unknown},
                                          {tf_TensorArraySplitV3, split, unknown},
                                          {tf_TensorArraySizeV3, size, unknown},
                                          {tf_TensorArrayGradV3, findGradient, unknown},
                                          {tf_TensorArrayGatherV3, gather, unknown},
                                          {tf_TensorArrayScatterV3, scatter, unknown},
                                          {tf_TensorArrayCloseV3, tfcCloseCollection, unknown},
                                          {0}};

static const TfcCollectionKind arrays = {
    "tensor array",       "_tensorarray_decomposed",   rules,
    .hidesCallees = true, .returnsByTensorCast = true, .elementTold = elementTold};

static bool decomposeArrays(TfcRun *run, MlirOperation module) {
  return tfcDecompose(run, module, &arrays);
}

const TfcPassDef tfcTensorArrayOpsDecompositionPass = {
    .name = "tf-tensor-array-ops-decomposition",
    .anchor = "builtin.module",
    .summary = "Replace tensor arrays by local variables of static shape",
    .description =
        "Starts at `@main`, follows control flow and calls, and erases the identities on "
        "its way. An array needs a constant size and a static element shape. Each of "
        "its gradients is one more variable. The result is for XLA, and no longer fails "
        "on an index out of range or on a second write or read of an element.",
    .differences = TFC_NAMES(
        "A scatter or a split overwrites rows that may have been written, unless it is on a "
        "gradient.",
        "A scatter of very many rows, or of an unknown number, becomes one op.",
        "A gradient that a region first asks for is made outside it, unless it is never read.",
        "An array passes through `tf.Case`.", TFC_DECOMPOSITION_DIFFERENCES),
    .dialects = TFC_NAMES(dialect_tf, dialect_tensor),
    .run = decomposeArrays,
};
