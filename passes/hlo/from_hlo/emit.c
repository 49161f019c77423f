// The elementwise ops that formulas name.
#include "emit.h"

MlirValue tfcEmitSized(TfcRewriter *rewriter, MlirType element, TfcSizes sizes, TfcOpSpec spec) {
  TFC_FOR_EACH (size, sizes)
    if (!size.value.ptr && size.known < 0) return TFC_NO_VALUE;
  TfcInts shape = tfcStaticSizes(rewriter, sizes);
  if (!element.ptr || (tfcAreKnown(sizes) && tfcProduct(shape) < 0)) return TFC_NO_VALUE;
  spec.results = TFC_TYPES(tfcTensorType(element, shape));
  return tfcFirstValue(tfcEmitOp(rewriter, spec));
}

MlirType tfcRoomierElement(TfcRewriter *rewriter, MlirType element) {
  if (tfcHasElements(element, kTfcF64 | kTfcComplex)) return element;
  if (tfcHasElements(element, kTfcFloats)) return tfcF32(rewriter->run);
  return tfcHasElements(element, kTfcU32 | kTfcU64 | kTfcI64) ? tfcI64(rewriter->run)
                                                              : tfcI32(rewriter->run);
}

enum { kHalves = kTfcF16 | kTfcBF16, kNarrowInts = kTfcI8 | kTfcI16 };

// `lacks` are the elements for which the op has no kernel.
static const struct {
  const char *name;
  TfcOpKind kind, onBooleans;
  TfcElements lacks;
} kernels[] = {{"+", tf_AddV2, tf_LogicalOr},
               {"-", tf_Sub},
               {"*", tf_Mul, tf_LogicalAnd},
               {"/", tf_Div},
               {"%", tf_Mod, .lacks = kHalves | kNarrowInts},
               {"&", tf_BitwiseAnd, tf_LogicalAnd},
               {"|", tf_BitwiseOr, tf_LogicalOr},
               {"^", tf_BitwiseXor, tf_NotEqual},
               {"!", tf_Invert, tf_LogicalNot},
               {"==", tf_Equal},
               {"!=", tf_NotEqual},
               {"<", tf_Less},
               {"<=", tf_LessEqual},
               {">", tf_Greater},
               {">=", tf_GreaterEqual},
               {"abs", tf_Abs},
               {"acos", tf_Acos},
               {"acosh", tf_Acosh},
               {"asin", tf_Asin},
               {"asinh", tf_Asinh},
               {"atan", tf_Atan},
               {"atan2", tf_Atan2},
               {"atanh", tf_Atanh},
               {"ceil", tf_Ceil},
               {"cosh", tf_Cosh},
               {"cosine", tf_Cos},
               {"digamma", tf_Digamma, .lacks = kTfcBF16},
               {"erf", tf_Erf},
               {"erf_inv", tf_Erfinv, .lacks = kHalves},
               {"erfc", tf_Erfc},
               {"exponential", tf_Exp},
               {"exponential_minus_one", tf_Expm1},
               {"floor", tf_Floor},
               {"is_finite", tf_IsFinite},
               {"lgamma", tf_Lgamma, .lacks = kTfcBF16},
               {"log", tf_Log},
               {"log_plus_one", tf_Log1p},
               {"logistic", tf_Sigmoid},
               {"maximum", tf_Maximum, tf_LogicalOr},
               {"minimum", tf_Minimum, tf_LogicalAnd},
               {"negate", tf_Neg, .lacks = kTfcUnsignedInts},
               {"popcnt", tf_PopulationCount},
               {"power", tf_Pow, .lacks = kTfcUnsignedInts},
               {"round_nearest_even", tf_Rint, .lacks = kHalves},
               {"rsqrt", tf_Rsqrt},
               {"shift_left", tf_LeftShift},
               {"shift_right", tf_RightShift},
               {"sign", tf_Sign, .lacks = kTfcUnsignedInts},
               {"sine", tf_Sin},
               {"sinh", tf_Sinh},
               {"sqrt", tf_Sqrt},
               {"square", tf_Square},
               {"tan", tf_Tan},
               {"tanh", tf_Tanh}};

static MlirValue emitKernel(TfcRewriter *rewriter, TfcOpKind kind, TfcValues operands) {
  if (kind == tf_Div && !tfcHolds(*operands.data, kTfcInts)) kind = tf_RealDiv;
  if (kind == tf_Mod && tfcHolds(*operands.data, kTfcUnsignedInts)) kind = tf_FloorMod;
  return operands.count == 1 ? tfcEmitUnary(rewriter, kind, *operands.data)
                             : tfcEmitBinary(rewriter, kind, operands.data[0], operands.data[1]);
}

static MlirValue applyToComplex(TfcRewriter *rewriter, MlirStringRef name, TfcValues operands) {
  MlirType element = tfcElementOf(*operands.data);
  bool joins = tfcTextIs(name, "complex");
  element = joins ? mlirComplexTypeGet(element) : mlirComplexTypeGetElementType(element);
  return TFC_EMIT(rewriter,
                  joins                     ? tf_Complex
                  : tfcTextIs(name, "abs")  ? tf_ComplexAbs
                  : tfcTextIs(name, "real") ? tf_Real
                                            : tf_Imag,
                  operands, TFC_TYPES(tfcUnrankedType(element)));
}

static MlirValue apply(TfcRewriter *rewriter, MlirStringRef name, TfcValues operands) {
  MlirType element = tfcElementOf(*operands.data);
  if (tfcTextIs(name, "?"))
    return tfcEmitSelect(rewriter, operands.data[0], operands.data[1], operands.data[2]);
  if (tfcHasElements(element, kTfcComplex)
          ? tfcTextIsAny(name, TFC_NAMES("abs", "real", "imag"))
          : tfcTextIs(name, "complex") && tfcHasElements(element, kTfcF32 | kTfcF64))
    return applyToComplex(rewriter, name, operands);
  if (operands.count == 1 && tfcTextIs(name, "-")) name = tfcText("negate");
  for (intptr_t i = 0; i < TFC_COUNT_OF(kernels); ++i) {
    if (!tfcTextIs(name, kernels[i].name)) continue;
    TfcOpKind kind = tfcHasElements(element, kTfcBool) && kernels[i].onBooleans
                         ? kernels[i].onBooleans
                         : kernels[i].kind;
    MlirValue result = tfcHasElements(element, kernels[i].lacks)
                           ? TFC_NO_VALUE
                           : emitKernel(rewriter, kind, operands);
    if (!result.ptr &&
        (tfcHasElements(element, kernels[i].lacks) || !tfcHasElements(element, kTfcU64))) {
      for (intptr_t k = 0; k < operands.count; ++k)
        operands.data[k] =
            tfcEmitCast(rewriter, operands.data[k], tfcRoomierElement(rewriter, element));
      result = emitKernel(rewriter, kind, operands);
    }
    if (result.ptr)
      return tfcHolds(result, kTfcBool) ? result : tfcEmitCast(rewriter, result, element);
  }
  return tfcRefuse(rewriter, "TensorFlow has no such kernel for %s",
                   tfcTypeText(rewriter->run, element));
}

static TfcSize unknownSize(TfcRewriter *rewriter, MlirValue x, intptr_t axis) {
  MlirValue shape = tfcEmitShape(rewriter, x, tfcI32(rewriter->run));
  return (TfcSize){INT32_MIN, tfcEmitUnpack(rewriter, shape, 0, tfcRankOf(x)).data[axis]};
}

const TfcTargetDialect tfcTfTarget = {tf_Const, apply, tfcEmitCast, unknownSize, tfcEmitPack};

MlirValue tfcTfIndices(TfcRewriter *rewriter, MlirValue integers) {
  if (tfcHolds(integers, kTfcU32 | kTfcU64))
    return TFC_FORMULA(rewriter, "i: i32(minimum(i, 2147483647))", integers);
  return TFC_FORMULA(rewriter,
                     tfcHolds(integers, kTfcI64)
                         ? "i: i32(maximum(minimum(i, 2147483647), -2147483648))"
                         : "i: i32(i)",
                     integers);
}

TfcSizes tfcTfElements(TfcRewriter *rewriter, MlirValue vector) {
  TfcInts known;
  if (tfcConstantInts(rewriter->run, vector, &known)) return tfcKnownSizes(rewriter, known);
  TfcSizes sizes = {0};
  int64_t count = tfcRankOf(vector) == 1 ? tfcDim(tfcTypeOf(vector), 0) : 0;
  if (count <= 0 || count > kTfcMaxRank) return sizes;
  TFC_FOR_EACH (
      element,
      tfcEmitUnpack(rewriter, tfcEmitCast(rewriter, vector, tfcI32(rewriter->run)), 0, count))
    TFC_PUSH(rewriter->run->arena, sizes, (TfcSize){INT32_MIN, element});
  return sizes;
}

MlirValue tfcTfOrderedKey(TfcRewriter *rewriter, MlirValue x, bool isTotal) {
  if (tfcHolds(x, kTfcBool)) return tfcEmitCast(rewriter, x, tfcI32(rewriter->run));
  if (!isTotal || !tfcHolds(x, kTfcFloats)) return x;
  MlirType element = tfcIntegerType(rewriter, tfcBitsOf(tfcElementOf(x)), false);
  MlirValue bits =
      TFC_EMIT_AS(rewriter, tfcWithElement(tfcTypeOf(x), element), tf_Bitcast, TFC_VALUES(x));
  return TFC_FORMULA(rewriter, "b, all: b < 0 ? b ^ all : b", bits,
                     tfcExtreme(rewriter, element, true));
}

MlirValue tfcTfMatMul(TfcRewriter *rewriter, MlirValue a, MlirValue b) {
  if (!a.ptr || !b.ptr) return TFC_NO_VALUE;
  MlirType own = tfcElementOf(a),
           element = tfcHasElements(own, kHalves) ? own : tfcRoomierElement(rewriter, own);
  a = tfcEmitCast(rewriter, a, element);
  b = tfcEmitCast(rewriter, b, element);
  return tfcEmitCast(
      rewriter,
      TFC_EMIT(rewriter, tfcRankOf(a) == 2 ? tf_MatMul : tf_BatchMatMulV2, TFC_VALUES(a, b)), own);
}
