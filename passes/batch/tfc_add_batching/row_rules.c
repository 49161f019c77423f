// The ops that keep rows apart, and the dimensions along which they do not.
#include "rows.h"
#include "support/einsum_equation.h"

enum { kFirst = 1, kSecond = 2, kThird = 4, kAll = 0xFF };

static intptr_t rankOf(const TfcRowStep *step, intptr_t operand) {
  return operand < step->operands.count ? step->operands.data[operand].fact.shape.count : -1;
}

// Empty if they are not known.
static TfcInts valuesOf(const TfcRowStep *step, intptr_t operand) {
  return operand < step->operands.count ? step->operands.data[operand].fact.values : (TfcInts){0};
}

static bool mayBeAmong(TfcInts axes, int64_t axis, intptr_t rank) {
  TFC_FOR_EACH (each, axes)
    if (each == axis || each == TFC_UNKNOWN || (each < 0 && (rank < 0 || each + rank == axis)))
      return true;
  return !axes.count;
}

static bool alongAxesIn(const TfcRowStep *step, intptr_t holder, intptr_t operand, int64_t axis) {
  if (rankOf(step, holder) == 1 && !step->operands.data[holder].fact.shape.data[0]) return false;
  return mayBeAmong(valuesOf(step, holder), axis, rankOf(step, operand));
}

static bool alongFirstOperand(const TfcRowStep *step, intptr_t operand, int64_t axis) {
  return alongAxesIn(step, 0, operand, axis);
}

static bool alongLastOperand(const TfcRowStep *step, intptr_t operand, int64_t axis) {
  return alongAxesIn(step, step->operands.count - 1, operand, axis);
}

static bool alongAxisAttr(const TfcRowStep *step, intptr_t operand, int64_t axis) {
  return mayBeAmong(TFC_INTS(tfcIntAttr(step->op, attr_axis)), axis, rankOf(step, operand));
}

static bool alongLast(const TfcRowStep *step, intptr_t operand, int64_t axis) {
  return axis >= rankOf(step, operand) - 1;
}

static bool alongLastTwo(const TfcRowStep *step, intptr_t operand, int64_t axis) {
  return axis >= rankOf(step, operand) - 2;
}

static bool alongFirst(const TfcRowStep *step, intptr_t operand, int64_t axis) {
  (void)step, (void)operand;
  return !axis;
}

static bool alongAllButFirst(const TfcRowStep *step, intptr_t operand, int64_t axis) {
  return !alongFirst(step, operand, axis);
}

static bool normalizes(const TfcRowStep *step, intptr_t operand, int64_t axis) {
  return alongAllButFirst(step, operand, axis) || tfcBoolAttr(step->op, attr_is_training);
}

static bool gathers(const TfcRowStep *step, intptr_t operand, int64_t axis) {
  return !operand && (tfcIsOp(step->op, tf_Gather) ? !axis : alongAxesIn(step, 2, 0, axis));
}

static bool gathersSlices(const TfcRowStep *step, intptr_t operand, int64_t axis) {
  if (operand || rankOf(step, 1) < 1) return !operand || alongLast(step, operand, axis);
  int64_t depth = TFC_LAST(step->operands.data[1].fact.shape);
  return depth < 0 || axis < depth;
}

static bool reversesSequences(const TfcRowStep *step, intptr_t operand, int64_t axis) {
  return !operand && axis != tfcIntAttr(step->op, attr_batch_dim);
}

static bool hasBit(const TfcRowStep *step, const char *mask, intptr_t bit) {
  return bit < 64 && (uint64_t)tfcIntAttr(step->op, mask) >> bit & 1;
}

// A slice that leaves out rows shows in its size. One that runs backwards does not.
static bool slicesBackwards(const TfcRowStep *step, intptr_t operand, int64_t axis) {
  TfcInts strides = valuesOf(step, 3);
  intptr_t named = 0, dimension = 0;
  for (intptr_t i = 0; i < strides.count; ++i)
    named += !hasBit(step, attr_ellipsis_mask, i) && !hasBit(step, attr_new_axis_mask, i);
  for (intptr_t i = 0; i < strides.count; ++i) {
    if (hasBit(step, attr_ellipsis_mask, i)) dimension += rankOf(step, operand) - named;
    else if (!hasBit(step, attr_new_axis_mask, i) && dimension++ == axis)
      return strides.data[i] != 1;
  }
  return !strides.count;
}

static bool sumsLabel(const TfcRowStep *step, intptr_t operand, int64_t axis) {
  TfcArena *arena = step->run->arena;
  TfcEinsumEquation equation;
  const intptr_t ranks[] = {rankOf(step, 0), rankOf(step, 1)};
  if (tfcParseEinsum(arena, tfcStringAttr(step->op, attr_equation), &equation) ||
      equation.inputCount != step->operands.count || ranks[0] < 0 ||
      ranks[equation.inputCount - 1] < 0 || tfcExpandEinsum(arena, &equation, ranks) ||
      axis >= ranks[operand])
    return true;
  TFC_FOR_EACH (label, equation.output)
    if (label == equation.inputs[operand].data[axis]) return false;
  return true;
}

// Sparse and ragged features number the rows, and those of any length are padded to the longest.
static bool parsesUnevenFeatures(const TfcRowStep *step, intptr_t operand, int64_t axis) {
  enum { kDenseValues = 3 };
  MlirOperation op = step->op;
  TFC_FOR_EACH (shape, tfcAsArray(step->run, tfcAttr(op, attr_dense_shapes)))
    if (!tfcIsStatic(tfcAsShapedType(step->run, shape, tfcF32(step->run)))) return true;
  return alongAllButFirst(step, operand, axis) ||
         tfcResultSpan(tfcOpDef(op), op, kDenseValues).count != tfcResultCount(op);
}

static const TfcRowRule rules[] = {
    {TFC_OP_KINDS(
         tf_Abs, tf_Acos, tf_Acosh, tf_Add, tf_AddN, tf_AddV2, tf_Angle, tf_ApproximateEqual,
         tf_AsString, tf_Asin, tf_Asinh, tf_Atan, tf_Atan2, tf_Atanh, tf_BitwiseAnd, tf_BitwiseOr,
         tf_BitwiseXor, tf_Bucketize, tf_Cast, tf_Ceil, tf_CheckNumerics, tf_CheckNumericsV2,
         tf_ClipByValue, tf_Complex, tf_ComplexAbs, tf_Conj, tf_Cos, tf_Cosh, tf_DecodeBase64,
         tf_Digamma, tf_Div, tf_DivNoNan, tf_Elu, tf_EncodeBase64, tf_EnsureShape, tf_Equal, tf_Erf,
         tf_Erfc, tf_Erfinv, tf_Exp, tf_Expm1, tf_FakeQuantWithMinMaxArgs, tf_Floor, tf_FloorDiv,
         tf_FloorMod, tf_Greater, tf_GreaterEqual, tf_Igamma, tf_Igammac, tf_Imag, tf_Inv,
         tf_Invert, tf_IsFinite, tf_IsInf, tf_IsNan, tf_LeakyRelu, tf_LeftShift, tf_Less,
         tf_LessEqual, tf_Lgamma, tf_Log, tf_Log1p, tf_LogicalAnd, tf_LogicalNot, tf_LogicalOr,
         tf_LookupTableFindV2, tf_Maximum, tf_Minimum, tf_Mod, tf_Mul, tf_MulNoNan, tf_Ndtri,
         tf_Neg, tf_NotEqual, tf_OnesLike, tf_Pow, tf_Real, tf_RealDiv, tf_Reciprocal,
         tf_RegexFullMatch, tf_RegexReplace, tf_Relu, tf_Relu6, tf_RightShift, tf_Rint, tf_Round,
         tf_Rsqrt, tf_SelectV2, tf_Selu, tf_Sigmoid, tf_Sign, tf_Sin, tf_Sinh, tf_Softplus,
         tf_Softsign, tf_Sqrt, tf_Square, tf_SquaredDifference, tf_StaticRegexFullMatch,
         tf_StaticRegexReplace, tf_StringJoin, tf_StringLength, tf_StringLower, tf_StringStrip,
         tf_StringToHashBucket, tf_StringToHashBucketFast, tf_StringToHashBucketStrong,
         tf_StringToNumber, tf_StringUpper, tf_Sub, tf_Substr, tf_Tan, tf_Tanh, tf_TruncateDiv,
         tf_TruncateMod, tf_Xdivy, tf_Xlog1py, tf_Xlogy, tf_ZerosLike),
     kTfcBroadcast, kAll},
    {TFC_OP_KINDS(tf_BiasAdd, tf_BiasAddV1, tf_Bitcast, tf_FakeQuantWithMinMaxVars,
                  tf_FakeQuantWithMinMaxVarsPerChannel),
     kTfcSameAxis, kFirst},

    // A product that sums over the rows has lost them, and one that pairs them has them twice.
    {TFC_OP_KINDS(tf_MatMul, tf_BatchMatMul, tf_BatchMatMulV2, tf_BatchMatMulV3, tf__FusedMatMul,
                  tf_Select, tf_Pack),
     kTfcFoundBySize, kAll},
    {TFC_OP_KINDS(tf_Einsum), kTfcFoundBySize, kAll, .worksAlong = sumsLabel},
    {TFC_OP_KINDS(tf_Transpose, tf_ConjugateTranspose, tf_ExpandDims, tf_Squeeze, tf_Pad, tf_PadV2,
                  tf_MirrorPad, tf_OneHot),
     kTfcFoundBySize, kFirst},
    {TFC_OP_KINDS(tf_Slice), kTfcFoundBySize, kFirst, kThird},
    {TFC_OP_KINDS(tf_StridedSlice), kTfcFoundBySize, kFirst, kThird, slicesBackwards},
    {TFC_OP_KINDS(tf_Reshape), kTfcReshaped, kFirst, kSecond},
    {TFC_OP_KINDS(tf_Tile), kTfcRepeated, kFirst, kSecond, .spreads = true},
    {TFC_OP_KINDS(tf_BroadcastTo), kTfcFoundBySize, kFirst, kSecond, .spreads = true},
    {TFC_OP_KINDS(tf_Fill, tf_RandomUniform, tf_RandomUniformInt, tf_RandomStandardNormal,
                  tf_TruncatedNormal),
     kTfcFoundBySize, 0, kFirst, .spreads = true},

    {TFC_OP_KINDS(tf_All, tf_Any, tf_ArgMax, tf_ArgMin, tf_EuclideanNorm, tf_Max, tf_Mean, tf_Min,
                  tf_Prod, tf_ReduceJoin, tf_Sum),
     kTfcFoundBySize, kFirst, .worksAlong = alongLastOperand},
    {TFC_OP_KINDS(tf_Cumprod, tf_Cumsum, tf_CumulativeLogsumexp, tf_ReverseV2, tf_Roll, tf_SplitV),
     kTfcSameAxis, kFirst, .worksAlong = alongLastOperand},
    {TFC_OP_KINDS(tf_ConcatV2), kTfcSameAxis, kAll, .worksAlong = alongLastOperand},
    {TFC_OP_KINDS(tf_Concat, tf_Split), kTfcSameAxis, kAll & ~kFirst,
     .worksAlong = alongFirstOperand},
    {TFC_OP_KINDS(tf_Unpack), kTfcFoundBySize, kFirst, .worksAlong = alongAxisAttr},
    {TFC_OP_KINDS(tf_Softmax, tf_LogSoftmax, tf_TopKV2, tf_NthElement, tf_FFT, tf_IFFT, tf_RFFT,
                  tf_IRFFT, tf_RGBToHSV, tf_HSVToRGB, tf_Multinomial),
     kTfcSameAxis, kFirst, .worksAlong = alongLast},
    {TFC_OP_KINDS(tf_SoftmaxCrossEntropyWithLogits, tf_SparseSoftmaxCrossEntropyWithLogits),
     kTfcSameAxis, kAll, .worksAlong = alongAllButFirst},
    {TFC_OP_KINDS(tf_Cholesky, tf_MatrixBandPart, tf_MatrixDeterminant, tf_MatrixDiagPartV3,
                  tf_MatrixInverse, tf_FFT2D, tf_IFFT2D, tf_RFFT2D, tf_IRFFT2D),
     kTfcSameAxis, kFirst, .worksAlong = alongLastTwo},
    {TFC_OP_KINDS(tf_ReverseSequence), kTfcSameAxis, kAll, .worksAlong = reversesSequences},

    {TFC_OP_KINDS(tf_Gather, tf_GatherV2), kTfcFoundBySize, kFirst | kSecond,
     .worksAlong = gathers},
    {TFC_OP_KINDS(tf_ResourceGather), kTfcFoundBySize, kSecond},
    {TFC_OP_KINDS(tf_GatherNd, tf_ResourceGatherNd), kTfcFoundBySize, kFirst | kSecond,
     .worksAlong = gathersSlices},

    {TFC_OP_KINDS(tf_AvgPool, tf_AvgPool3D, tf_Conv2D, tf_Conv3D, tf_DepthToSpace,
                  tf_DepthwiseConv2dNative, tf_Dilation2D, tf_ExtractImagePatches, tf__FusedConv2D,
                  tf_LRN, tf_MaxPool, tf_MaxPool3D, tf_MaxPoolV2, tf_ResizeArea, tf_ResizeBicubic,
                  tf_ResizeBilinear, tf_ResizeNearestNeighbor, tf_ScaleAndTranslate,
                  tf_SpaceToDepth),
     kTfcSameAxis, kFirst, .worksAlong = alongAllButFirst},
    {TFC_OP_KINDS(tf_Conv2DBackpropInput, tf_Conv3DBackpropInputV2), kTfcSameAxis, kThird, kFirst,
     alongAllButFirst},
    {TFC_OP_KINDS(tf_FusedBatchNorm, tf_FusedBatchNormV2, tf_FusedBatchNormV3), kTfcSameAxis,
     kFirst, .worksAlong = normalizes},
    {TFC_OP_KINDS(tf_SpaceToBatchND, tf_BatchToSpaceND), kTfcRepeated, kFirst,
     .worksAlong = alongAllButFirst},
    {TFC_OP_KINDS(tf_ParseExample, tf_ParseExampleV2), kTfcSameAxis, kFirst,
     .worksAlong = parsesUnevenFeatures},

    {TFC_OP_KINDS(tf_TensorListReserve, tf_EmptyTensorList), kTfcListItem, 0, kFirst},
    {TFC_OP_KINDS(tf_TensorListFromTensor), kTfcListMade, kFirst, kSecond, alongFirst},
    {TFC_OP_KINDS(tf_TensorListStack), kTfcListStacked, kFirst, kSecond},
    {TFC_OP_KINDS(tf_TensorListGetItem), kTfcListItem, kFirst, kThird},
    {TFC_OP_KINDS(tf_TensorListSetItem), kTfcListItem, kFirst | kThird},
    {TFC_OP_KINDS(tf_TensorListPushBack), kTfcListItem, kFirst | kSecond},
};

const TfcRowRule *tfcRowRuleOf(MlirOperation op) {
  TfcOpKind kind = tfcOpKind(op);
  for (intptr_t i = 0; i < TFC_COUNT_OF(rules); ++i)
    if (tfcIsKindAmong(kind, rules[i].kinds)) return &rules[i];
  return NULL;
}
