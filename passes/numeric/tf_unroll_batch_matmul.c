// Cuts the operands of a batched product into matrices, multiplies those with one MatMul each, and
// packs the results.
#include "adjoint.h"
#include "pass/pass.h"
#include "pass/simplify.h"

enum { kUnrolled, kMatMuls };

typedef struct {
  TfcInts batch;
  int64_t rows, columns; // After the adjoint.
} Matrices;

typedef struct {
  MlirOperation op;
  MlirType element; // Of the result.
  Matrices operands[2], result;
} Product;

static bool isBatchMatMul(MlirOperation op) {
  return TFC_IS_ANY_OP(op, tf_BatchMatMul, tf_BatchMatMulV2, tf_BatchMatMulV3);
}

static bool readOperand(TfcRun *run, MlirOperation op, intptr_t index, Matrices *matrices) {
  MlirType type = tfcOperandType(op, index);
  TfcInts shape = tfcShape(run, type);
  if (shape.count < 2) return false;
  bool adjoint = tfcIsAdjoint(op, index);
  *matrices = (Matrices){TFC_SLICE(shape, 0, shape.count - 2), tfcDim(type, adjoint ? -1 : -2),
                         tfcDim(type, adjoint ? -2 : -1)};
  return true;
}

static TfcInts shapeOf(TfcRun *run, Matrices matrices) {
  TfcInts shape = tfcIntsCopy(run->arena, matrices.batch);
  TFC_PUSH(run->arena, shape, matrices.rows);
  TFC_PUSH(run->arena, shape, matrices.columns);
  return shape;
}

// Products of 8-bit integers stay whole for the sake of quantized kernels. MatMul takes no i16.
static bool hasMatMulElements(MlirOperation op) {
  MlirType x = tfcElementType(tfcOperandType(op, 0)), result = tfcElementType(tfcResultType(op, 0));
  return x.ptr == tfcElementType(tfcOperandType(op, 1)).ptr &&
         !tfcHasElements(x, kTfcI8 | kTfcU8 | kTfcReference) &&
         !tfcHasElements(result, kTfcI16 | kTfcReference);
}

static bool analyze(TfcRun *run, MlirOperation op, Product *product) {
  *product = (Product){op, tfcElementType(tfcResultType(op, 0))};
  Matrices *x = &product->operands[0], *y = &product->operands[1], *result = &product->result;
  if (!readOperand(run, op, 0, x) || !readOperand(run, op, 1, y) || !hasMatMulElements(op) ||
      x->columns != y->rows || !tfcBroadcastShapes(run, x->batch, y->batch, &result->batch))
    return false;
  result->rows = x->rows;
  result->columns = y->columns;
  if (!tfcShapesCompatible(tfcTensorType(product->element, shapeOf(run, *result)),
                           tfcResultType(op, 0)))
    return false;
  if (!result->batch.count) return true;
  if (!tfcIsStatic(tfcOperandType(op, 0)) || !tfcIsStatic(tfcOperandType(op, 1))) return false;
  int64_t count = tfcProduct(result->batch);
  if (count >= 0 && count <= kTfcMaxUnrolledBatch) return true;
  tfcWarning(op, "is not unrolled: its batch has more than %d matrices", kTfcMaxUnrolledBatch);
  return false;
}

static MlirValue reshape(TfcBuilder *builder, MlirValue value, TfcInts shape) {
  MlirType type = tfcTensorType(tfcElementType(tfcTypeOf(value)), shape);
  if (type.ptr == tfcTypeOf(value).ptr) return value;
  MlirValue sizes =
      tfcSharedConst(builder, tfcMakeIntVector(builder->run, tfcI64(builder->run), shape));
  return TFC_BUILD_VALUE(builder, type, tf_Reshape, TFC_VALUES(value, sizes));
}

// The matrices of an operand in row-major order, in the result's element type.
static TfcValues cutOperand(TfcBuilder *builder, const Product *product, intptr_t index) {
  TfcRun *run = builder->run;
  MlirValue value = tfcConjugateIfAdjoint(builder, product->op, index);
  MlirType type = tfcWithElement(tfcTypeOf(value), product->element);
  value = tfcCastTo(builder, value, type);
  int64_t count = tfcProduct(product->operands[index].batch);
  int64_t rows = tfcDim(type, -2), columns = tfcDim(type, -1);
  TfcValues pieces = TFC_SIZED(run->arena, TfcValues, 1);
  pieces.data[0] = value;
  if (count > 1) {
    value = reshape(builder, value, TFC_INTS(count, rows, columns));
    MlirType pieceType = tfcTensorType(product->element, TFC_INTS(1, rows, columns));
    TfcTypes types = TFC_SIZED(run->arena, TfcTypes, count);
    for (intptr_t i = 0; i < count; ++i) types.data[i] = pieceType;
    MlirValue axis = tfcSharedConst(builder, tfcMakeSplat(run, tfcScalarType(tfcI32(run)), 0));
    pieces = tfcResults(run, TFC_BUILD(builder, tf_Split, TFC_VALUES(axis, value), types));
  }
  for (intptr_t i = 0; i < count; ++i)
    pieces.data[i] = reshape(builder, pieces.data[i], TFC_INTS(rows, columns));
  return pieces;
}

// Which matrix of an operand with the batch `own` belongs to a position of the broadcast batch.
static int64_t broadcastSource(TfcInts own, TfcInts batch, int64_t position) {
  int64_t source = 0, stride = 1;
  for (intptr_t i = 1; i <= own.count; ++i) {
    int64_t size = own.data[own.count - i], fullSize = batch.data[batch.count - i];
    source += position % fullSize % size * stride;
    stride *= size;
    position /= fullSize;
  }
  return source;
}

static TfcValues multiplyMatrices(TfcBuilder *builder, const Product *product) {
  TfcRun *run = builder->run;
  TfcValues xs = cutOperand(builder, product, 0);
  TfcValues ys = cutOperand(builder, product, 1);
  Matrices result = product->result;
  MlirType type = tfcTensorType(product->element, TFC_INTS(result.rows, result.columns));
  MlirAttribute no = tfcMakeBool(run, false);
  TfcAttrs attrs = TFC_ATTRS({attr_grad_a, no}, {attr_grad_b, no},
                             {attr_transpose_a, tfcMakeBool(run, tfcIsAdjoint(product->op, 0))},
                             {attr_transpose_b, tfcMakeBool(run, tfcIsAdjoint(product->op, 1))});
  TfcValues products = TFC_SIZED(run->arena, TfcValues, tfcProduct(result.batch));
  for (intptr_t i = 0; i < products.count; ++i) {
    MlirValue x = xs.data[broadcastSource(product->operands[0].batch, result.batch, i)];
    MlirValue y = ys.data[broadcastSource(product->operands[1].batch, result.batch, i)];
    products.data[i] = TFC_BUILD_VALUE(builder, type, tf_MatMul, TFC_VALUES(x, y), .attrs = attrs);
  }
  run->counts[kMatMuls] += products.count;
  return products;
}

static MlirValue buildUnrolled(TfcBuilder *builder, const Product *product) {
  TfcRun *run = builder->run;
  Matrices result = product->result;
  TfcValues products = multiplyMatrices(builder, product);
  if (!result.batch.count) return products.data[0];
  MlirType type =
      tfcTensorType(product->element, TFC_INTS(products.count, result.rows, result.columns));
  MlirValue packed = TFC_BUILD_VALUE(builder, type, tf_Pack, products,
                                     .attrs = TFC_ATTRS({attr_axis, tfcMakeI64(run, 0)}));
  return reshape(builder, packed, shapeOf(run, result));
}

static MlirValue buildEmpty(TfcBuilder *builder, const Product *product) {
  MlirType type = tfcTensorType(product->element, shapeOf(builder->run, product->result));
  MlirValue empty = tfcBuildConst(builder, tfcMakeSplat(builder->run, type, 0));
  return tfcCastTo(builder, empty, tfcResultType(product->op, 0));
}

static bool unrollProducts(TfcRun *run, MlirOperation function) {
  run->unchanged = !tfcSimplify(run, function);
  TFC_FOR_EACH (op, tfcCollectIf(run, function, isBatchMatMul)) {
    Product product;
    if (!analyze(run, op, &product)) continue;
    TfcBuilder builder = tfcInPlaceOf(run, op);
    MlirValue result = tfcProduct(product.result.batch) ? buildUnrolled(&builder, &product)
                                                        : buildEmpty(&builder, &product);
    mlirValueSetType(result, tfcResultType(op, 0));
    tfcReplaceOp(run, op, TFC_VALUES(result));
    ++run->counts[kUnrolled];
    run->unchanged = false;
  }
  return true;
}

const TfcPassDef tfcUnrollBatchMatMulPass = {
    .name = "tf-unroll-batch-matmul",
    .anchor = "func.func",
    .summary = "Unroll batched matrix products into one tf.MatMul for each matrix",
    .description =
        "Rewrites `tf.BatchMatMul`, `tf.BatchMatMulV2` and `tf.BatchMatMulV3` whose operands have "
        "static shapes, or are plain matrices. It leaves operands of different element types or of "
        "8-bit integers, and results of i16, which `tf.MatMul` lacks. Unused ops without effects "
        "go, and so do idle ones such as `x * 1`.",
    .differences = TFC_NAMES(
        "The adjoint of a complex operand keeps its conjugation, as a `tf.Conj`.",
        "The result keeps its type. If its elements differ from the operands', they are cast "
        "first.",
        "An empty batch becomes an empty constant. A batch of more than 4096 matrices stays, with "
        "a warning.",
        "The new ops keep the product's device."),
    .statistics = TFC_STATISTICS({"unrolled", "Batched products unrolled"},
                                 {"matmuls", "tf.MatMul ops made"}),
    .dialects = TFC_NAMES(dialect_tf),
    .run = unrollProducts,
};
