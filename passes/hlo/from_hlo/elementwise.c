// The ops that work element by element. Most are the kernel of their name.
#include "rules.h"

// The first row that has the name and the elements counts.
static const struct {
  const char *name, *formula;
  TfcElements elements;
} formulas[] = {
    {"abs", "x: x", kTfcUnsignedInts},
    {"add", "x, y: x + y"},
    {"and", "x, y: x & y"},
    {"cbrt", "x: x == 0 ? x : sign(x) * power(abs(x), 0.33333333333333333)"},
    {"clamp", "low, x, high: minimum(maximum(x, low), high)"},
    // The kernels raise an error where XLA gives a value.
    {"divide", "x, y: none = y == 0; none ? !y : x / (none ? 1 : y)", kTfcInts},
    {"divide", "x, y: x / y"},
    {"imag", "x: like(x < x, x)", kTfcFloats},
    {"multiply", "x, y: x * y"},
    {"not", "x: !x"},
    {"or", "x, y: x | y"},
    {"power", "x, y: below = y < 0; p = power(x, below ? y & 1 : y); below & abs(x) != 1 ? 0 : p",
     kTfcSignedInts},
    {"real", "x: x", kTfcFloats},
    {"remainder", "x, y: none = y == 0; none ? x : x % (none ? 1 : y)", kTfcInts},
    {"remainder", "x, y: x % y"},
    {"round_nearest_afz",
     "x: a = abs(x); f = floor(a); x == 0 ? x : sign(x) * (a - f >= 0.5 ? f + 1 : f)"},
    {"select", "p, x, y: p ? x : y"},
    {"sign", "x: x == 0 ? x : sign(x)", kTfcFloats},
    {"sign", "x: like(x != 0, x)", kTfcUnsignedInts},
    {"subtract", "x, y: x - y"},
    {"xor", "x, y: x ^ y"}};

static MlirValue compare(TfcRewriter *rewriter, MlirOperation op, TfcValues operands) {
  static const char *const signs[][2] = {{"EQ", "=="}, {"NE", "!="}, {"LT", "<"},
                                         {"LE", "<="}, {"GT", ">"},  {"GE", ">="}};
  bool isTotal =
      tfcTextIs(tfcHloCase(tfcAttr(op, attr_compare_type), "comparison_type"), "TOTALORDER");
  intptr_t row = 0;
  while (row + 1 < TFC_COUNT_OF(signs) &&
         !tfcTextIs(tfcHloCase(tfcAttr(op, attr_comparison_direction), "comparison_direction"),
                    signs[row][0]))
    ++row;
  for (intptr_t i = 0; i < 2 && (isTotal || row > 1); ++i)
    operands.data[i] = tfcTfOrderedKey(rewriter, operands.data[i], isTotal);
  return tfcAllOf(rewriter, operands).count
             ? tfcTfTarget.apply(rewriter, tfcText(signs[row][1]), operands)
             : TFC_NO_VALUE;
}

// The kernels clamp the count, and go by the sign of the type.
static MlirValue shift(TfcRewriter *rewriter, MlirStringRef name, MlirValue x, MlirValue count) {
  MlirType own = tfcElementOf(x);
  int bits = tfcBitsOf(own);
  if (!tfcHasElements(own, kTfcInts)) return TFC_NO_VALUE;
  bool isLeft = tfcTextIs(name, "shift_left"),
       keepsSign = tfcTextIs(name, "shift_right_arithmetic");
  MlirType element = isLeft ? own : tfcIntegerType(rewriter, bits, !keepsSign);
  x = tfcEmitCast(rewriter, x, element);
  count = tfcEmitCast(rewriter, count, element);
  double known;
  bool fits = tfcReadSplat(tfcConstantValue(count), &known) && known >= 0 && known < bits;
  const char *formula = fits ? (isLeft ? "x, n: shift_left(x, n)" : "x, n: shift_right(x, n)")
                        : keepsSign ? "x, n, bits: shift_right(x, n < 0 ? bits : n)"
                        : isLeft    ? "x, n, bits: n >= 0 & n < bits ? shift_left(x, n) : 0"
                                    : "x, n, bits: n < bits ? shift_right(x, n) : 0";
  return tfcEmitCast(
      rewriter, TFC_FORMULA(rewriter, formula, x, count, tfcNumber(rewriter, element, bits)), own);
}

static MlirValue countLeadingZeros(TfcRewriter *rewriter, MlirValue x) {
  for (int step = 1; x.ptr && step < tfcBitsOf(tfcElementOf(x)); step *= 2)
    x = TFC_FORMULA(rewriter, "x, n: x | shift_right(x, n)", x,
                    tfcNumber(rewriter, tfcElementOf(x), step));
  return TFC_FORMULA(rewriter, "x: popcnt(!x)", x);
}

static MlirValue reducePrecision(TfcRewriter *rewriter, MlirOperation op, MlirValue x) {
  static const struct {
    int64_t exponent, mantissa;
    const char *formula;
  } formats[] = {{5, 10, "x: like(f16(x), x)"},
                 {8, 7, "x: like(bf16(x), x)"},
                 {8, 23, "x: like(f32(x), x)"},
                 {11, 52, "x: x"}};
  for (intptr_t i = 0; i < TFC_COUNT_OF(formats); ++i)
    if (formats[i].exponent == tfcIntAttr(op, attr_exponent_bits) &&
        formats[i].mantissa == tfcIntAttr(op, attr_mantissa_bits))
      return TFC_FORMULA(rewriter, formats[i].formula, x);
  return tfcRefuse(rewriter, "TensorFlow has no type of that format");
}

static MlirValue bitcast(TfcRewriter *rewriter, MlirOperation op, MlirValue x) {
  if (tfcHolds(x, kTfcBool) || tfcHasElements(tfcResultType(op, 0), kTfcBool))
    return tfcRefuse(rewriter, "TensorFlow has a byte for each boolean");
  return TFC_EMIT(rewriter, tf_Bitcast, TFC_VALUES(x),
                  TFC_TYPES(tfcUnrankedType(tfcElementOfResult(op))));
}

static bool hasNoZero(MlirValue x) {
  double value;
  return tfcReadSplat(tfcConstantValue(x), &value) && value != 0;
}

MlirValue tfcApplyElementwise(TfcRewriter *rewriter, MlirOperation op, TfcValues operands) {
  MlirStringRef name = tfcOpName(op);
  if (!tfcTextConsume(&name, "stablehlo.") && !tfcTextConsume(&name, "chlo.broadcast_"))
    tfcTextConsume(&name, "chlo.");
  if (tfcIsCustomCall(op, "mhlo.erf")) name = tfcText("erf");
  if (!tfcAllOf(rewriter, operands).count) return TFC_NO_VALUE;
  MlirValue x = *operands.data, last = TFC_LAST(operands);
  if (tfcTextIs(name, "compare")) return compare(rewriter, op, operands);
  if (tfcTextStartsWith(name, "shift_")) return shift(rewriter, name, x, last);
  switch (tfcOpKind(op)) {
  case stablehlo_bitcast_convert: return bitcast(rewriter, op, x);
  case stablehlo_convert: return tfcEmitCast(rewriter, x, tfcElementOfResult(op));
  case stablehlo_count_leading_zeros: return countLeadingZeros(rewriter, x);
  case stablehlo_reduce_precision: return reducePrecision(rewriter, op, x);
  default: break;
  }
  bool isSafe = tfcTextIsAny(name, TFC_NAMES("divide", "remainder")) && hasNoZero(last);
  for (intptr_t i = 0; i < TFC_COUNT_OF(formulas); ++i)
    if (tfcTextIs(name, formulas[i].name) &&
        (!formulas[i].elements || (tfcHolds(last, formulas[i].elements) && !isSafe)))
      return tfcEvaluateFormula(rewriter, formulas[i].formula, operands);
  return tfcTfTarget.apply(rewriter, name, operands);
}

// What the value is a broadcast of.
static MlirValue unbroadcast(TfcRewriter *rewriter, MlirValue value) {
  MlirOperation broadcast = tfcProducer(value, tf_BroadcastTo);
  if (broadcast.ptr && tfcIsStatic(tfcOperandType(broadcast, 0))) return tfcOperand(broadcast, 0);
  MlirAttribute constant = tfcConstantValue(value);
  if (tfcRankOf(value) <= 0 || !tfcIsDense(constant) || !mlirDenseElementsAttrIsSplat(constant) ||
      !tfcElementCount(tfcTypeOf(value)))
    return value;
  return tfcEmitConstant(rewriter,
                         tfcShimResizeSplat(constant, tfcScalarType(tfcElementOf(value))));
}

static MlirValue convertElementwise(TfcRewriter *rewriter, MlirOperation op) {
  if (!tfcIsElementwiseHloOp(op)) return TFC_NO_VALUE;
  TfcValues operands = tfcOperands(rewriter->run, op);
  MlirType type = tfcResultType(op, 0);
  intptr_t rank = tfcRank(type), whole = 0;
  if (tfcInDialect(op, dialect_chlo)) {
    MlirValue *lower = operands.data + (tfcRankOf(TFC_LAST(operands)) < tfcRankOf(*operands.data));
    TfcInts axes = tfcHloList(rewriter->run, op, attr_broadcast_dimensions);
    if (axes.count && tfcRankOf(*lower) < rank)
      *lower = tfcTfPlaceAxes(rewriter, *lower, rank, axes);
    for (intptr_t i = 0; rank > kMaxBroadcastRank && tfcIsStatic(type) && i < operands.count; ++i)
      operands.data[i] =
          tfcTfBroadcast(rewriter, operands.data[i], tfcResultSizes(rewriter, op, TFC_NO_VALUE));
    return tfcApplyElementwise(rewriter, op, operands);
  }
  // One operand has to keep the whole shape.
  TFC_FOR_EACH (operand, operands) whole += tfcRankOf(operand) == rank;
  for (intptr_t i = operands.count - 1;
       i >= 0 && whole > 1 && rank > 0 && rank <= kMaxBroadcastRank; --i) {
    if (tfcRankOf(operands.data[i]) != rank) continue;
    MlirValue small = unbroadcast(rewriter, operands.data[i]);
    whole -= small.ptr != operands.data[i].ptr;
    operands.data[i] = small;
  }
  MlirValue result = tfcApplyElementwise(rewriter, op, operands);
  // A fold may have dropped the operand that had the whole shape.
  return tfcIsStatic(type)
             ? tfcTfBroadcast(rewriter, result, tfcResultSizes(rewriter, op, TFC_NO_VALUE))
             : result;
}

static MlirValue convertConstant(TfcRewriter *rewriter, MlirOperation op) {
  return tfcEmitConstant(rewriter, tfcValueOfConstant(op));
}

static MlirValue convertBatchNorm(TfcRewriter *rewriter, MlirOperation op) {
  TfcValues operands = tfcOperands(rewriter->run, op);
  for (intptr_t i = 1; i < operands.count; ++i)
    operands.data[i] = tfcTfPlaceAxes(rewriter, operands.data[i], tfcRankOf(*operands.data),
                                      TFC_INTS(tfcIntAttr(op, attr_feature_index)));
  TFC_PUSH(rewriter->run->arena, operands,
           tfcNumber(rewriter, tfcElementOfResult(op), tfcFloatAttr(op, attr_epsilon)));
  return tfcEvaluateFormula(rewriter,
                            "x, scale, offset, mean, variance, epsilon: (x - mean) * (scale * "
                            "rsqrt(variance + epsilon)) + offset",
                            operands);
}

static MlirValue convertMap(TfcRewriter *rewriter, MlirOperation op) {
  return tfcFirstValue(tfcApplyRegion(rewriter, tfcBody(op, 0), tfcOperands(rewriter->run, op),
                                      (TfcValues){0}, tfcSizesOf(rewriter, tfcOperand(op, 0))));
}

static MlirValue convertRandom(TfcRewriter *rewriter, MlirOperation op) {
  MlirValue a = tfcOperand(op, 0), b = tfcOperand(op, 1), shape = tfcOperand(op, 2);
  bool isNormal =
      tfcTextIs(tfcHloCase(tfcAttr(op, attr_rng_distribution), "rng_distribution"), "NORMAL");
  if (!tfcHolds(a, kTfcFloats))
    return isNormal ? TFC_NO_VALUE
                    : TFC_EMIT_AS(rewriter, tfcResultType(op, 0), tf_RandomUniformInt,
                                  TFC_VALUES(shape, a, b));
  MlirValue drawn =
      TFC_EMIT_AS(rewriter, tfcResultType(op, 0),
                  isNormal ? tf_RandomStandardNormal : tf_RandomUniform, TFC_VALUES(shape));
  return TFC_FORMULA(rewriter, isNormal ? "r, a, b: r * b + a" : "r, a, b: r * (b - a) + a", drawn,
                     a, b);
}

#define RULE(op) TFC_PATTERN(op, convertElementwise)
#define BINARY(name) RULE(stablehlo_##name), RULE(chlo_broadcast_##name)
const TfcPattern tfcElementwiseFromHlo[] = {
    BINARY(add),
    BINARY(and),
    BINARY(atan2),
    BINARY(compare),
    BINARY(complex),
    BINARY(divide),
    BINARY(maximum),
    BINARY(minimum),
    BINARY(multiply),
    BINARY(or),
    BINARY(power),
    BINARY(remainder),
    BINARY(shift_left),
    BINARY(shift_right_arithmetic),
    BINARY(shift_right_logical),
    BINARY(subtract),
    BINARY(xor),
    RULE(stablehlo_abs),
    RULE(stablehlo_bitcast_convert),
    RULE(stablehlo_cbrt),
    RULE(stablehlo_ceil),
    RULE(stablehlo_clamp),
    RULE(stablehlo_convert),
    RULE(stablehlo_cosine),
    RULE(stablehlo_count_leading_zeros),
    RULE(stablehlo_custom_call),
    RULE(stablehlo_exponential),
    RULE(stablehlo_exponential_minus_one),
    RULE(stablehlo_floor),
    RULE(stablehlo_imag),
    RULE(stablehlo_is_finite),
    RULE(stablehlo_log),
    RULE(stablehlo_log_plus_one),
    RULE(stablehlo_logistic),
    RULE(stablehlo_negate),
    RULE(stablehlo_not),
    RULE(stablehlo_popcnt),
    RULE(stablehlo_real),
    RULE(stablehlo_reduce_precision),
    RULE(stablehlo_round_nearest_afz),
    RULE(stablehlo_round_nearest_even),
    RULE(stablehlo_rsqrt),
    RULE(stablehlo_select),
    RULE(stablehlo_sign),
    RULE(stablehlo_sine),
    RULE(stablehlo_sqrt),
    RULE(stablehlo_tan),
    RULE(stablehlo_tanh),
    RULE(chlo_acos),
    RULE(chlo_acosh),
    RULE(chlo_asin),
    RULE(chlo_asinh),
    RULE(chlo_atan),
    RULE(chlo_atanh),
    RULE(chlo_cosh),
    RULE(chlo_digamma),
    RULE(chlo_erf),
    RULE(chlo_erf_inv),
    RULE(chlo_erfc),
    RULE(chlo_lgamma),
    RULE(chlo_sinh),
    RULE(chlo_square),
    RULE(chlo_tan),
    TFC_PATTERN(stablehlo_constant, convertConstant),
    TFC_PATTERN(stablehlo_batch_norm_inference, convertBatchNorm),
    TFC_PATTERN(stablehlo_map, convertMap),
    TFC_PATTERN(stablehlo_rng, convertRandom),
    {0}};

bool tfcIsElementwiseHloOp(MlirOperation op) {
  if (tfcIsOp(op, stablehlo_custom_call))
    return tfcIsCustomCall(op, "mhlo.erf") && tfcOperandCount(op) == 1 && tfcResultCount(op) == 1;
  for (const TfcPattern *row = tfcElementwiseFromHlo; row->emitResult == convertElementwise; ++row)
    if (tfcIsOp(op, row->op)) return true;
  return false;
}
