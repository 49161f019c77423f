// The elementwise ops, each as a formula on its operands.
#include "rules.h"

typedef struct {
  TfcOpKind op;
  const char *formula;
  TfcElements only; // The first row that fits the last operand's elements counts. 0 fits all.
  bool widens;      // It computes in f32 at least.
} Rule;

// erfc(|x|) by the Chebyshev fit of Numerical Recipes, whose relative error is 1.2e-7.
#define ERFC_OF_MAGNITUDE                                                                          \
  "a = abs(x); t = 1 / (1 + a / 2); "                                                              \
  "p = -0.18628806 + t * (0.27886807 + t * (-1.13520398 + t * (1.48851587 + t * (-0.82215223 + t " \
  "* 0.17087277)))); "                                                                             \
  "p = -1.26551223 + t * (1.00002368 + t * (0.37409196 + t * (0.09678418 + t * p))); c = t * "     \
  "exponential(p - a * a); "
// Both reflect to z >= 0.5, step up to w >= 8, and take Stirling's series there. The sine's
// argument is reduced first, which is exact.
#define STEP_UP                                                                                    \
  "left = x < 0.5; z = left ? 1 - x : x; near = z < 8; w = near ? z + 8 : z; r = 1 / (w * w); "    \
  "angle = pi * (x - round_nearest_even(x)); "
#define SELU_SCALE "1.0507009873554805"
#define SELU_LIMIT "1.7580993408473766"

static const Rule rules[] = {
    {tf_Abs, "x: x", kTfcUnsignedInts},
    {tf_Abs, "x: abs(x)"},
    {tf_Acos, "x: atan2(sqrt((1 - x) * (1 + x)), x)", kTfcFloats, true},
    {tf_Acosh,
     "x: d = x - 1; x < 1 ? nan : x > 1000000000 ? log(x) + 0.6931471805599453 : log_plus_one(d + "
     "sqrt(d * (x + 1)))",
     kTfcFloats, true},
    {tf_Add, "x, y: x + y"},
    {tf_AddV2, "x, y: x + y"},
    {tf_Angle, "x: atan2(imag(x), real(x))"},
    {tf_Asin, "x: atan2(x, sqrt((1 - x) * (1 + x)))", kTfcFloats, true},
    {tf_Asinh,
     "x: a = abs(x); sign(x) * (a > 1000000000 ? log(a) + 0.6931471805599453 : log_plus_one(a + a "
     "* a / (1 + sqrt(1 + a * a))))",
     kTfcFloats, true},
    {tf_Atan, "x: atan2(x, 1)", kTfcFloats, true},
    {tf_Atan2, "y, x: atan2(y, x)"},
    {tf_Atanh, "x: (log_plus_one(x) - log_plus_one(-x)) / 2", kTfcFloats, true},
    {tf_BitwiseAnd, "x, y: x & y"},
    {tf_BitwiseOr, "x, y: x | y"},
    {tf_BitwiseXor, "x, y: x ^ y"},
    {tf_Ceil, "x: ceil(x)"},
    {tf_ClipByValue, "x, low, high: maximum(minimum(x, high), low)"},
    {tf_Complex, "x, y: complex(x, y)"},
    {tf_ComplexAbs, "x: abs(x)"},
    {tf_Conj, "x: complex(real(x), -imag(x))", kTfcComplex},
    {tf_Conj, "x: x"},
    {tf_Cos, "x: cosine(x)"},
    {tf_Cosh, "x: exponential(x - 0.6931471805599453) + exponential(-x - 0.6931471805599453)", 0,
     true},
    {tf_Digamma,
     "x: " STEP_UP "steps = 1 / z + 1 / (z + 1) + 1 / (z + 2) + 1 / (z + 3) + 1 / (z + 4) + 1 / (z "
     "+ 5) + 1 / (z + 6) + 1 / (z + 7); "
     "y = log(w) - 0.5 / w - r * (1 - r * (0.1 - r / 21)) / 12 - (near ? steps : 0); "
     "left ? (angle == 0 ? nan : y - pi * cosine(angle) / sine(angle)) : y",
     kTfcFloats, true},
    {tf_Div, "x, y: x / y"},
    {tf_DivNoNan, "x, y: y == 0 ? 0 : x / y"},
    {tf_Elu, "x: x > 0 ? x : exponential_minus_one(x)"},
    {tf_EluGrad, "g, y: y < 0 ? g * (y + 1) : g"},
    {tf_Equal, "x, y: x == y"},
    // Near 0 by its Taylor series.
    {tf_Erf,
     "x: " ERFC_OF_MAGNITUDE "s = x * x; p = 1 - s * (0.3333333333333333 - s * (0.1 - s * "
     "(0.0238095238095238 - s * (0.0046296296296296 - s / 1320)))); "
     "a < 0.5 ? 1.1283791670955126 * x * p : sign(x) * (1 - c)",
     kTfcFloats, true},
    {tf_Erfc, "x: " ERFC_OF_MAGNITUDE "x < 0 ? 2 - c : c", kTfcFloats, true},
    {tf_Exp, "x: exponential(x)"},
    {tf_Expm1, "x: exponential_minus_one(x)"},
    {tf_Floor, "x: floor(x)"},
    {tf_FloorDiv, "x, y: floor(x / y)", kTfcFloats},
    {tf_FloorDiv, "x, y: x / y", kTfcUnsignedInts},
    {tf_FloorDiv, "x, y: q = x / y; x % y != 0 & (x < 0) != (y < 0) ? q - 1 : q"},
    {tf_FloorMod, "x, y: x % y", kTfcUnsignedInts},
    {tf_FloorMod, "x, y: r = x % y; r != 0 & (r < 0) != (y < 0) ? r + y : r"},
    {tf_Greater, "x, y: x > y"},
    {tf_GreaterEqual, "x, y: x >= y"},
    {tf_Imag, "x: imag(x)"},
    {tf_Inv, "x: 1 / x"},
    {tf_Invert, "x: !x"},
    {tf_IsFinite, "x: is_finite(x)"},
    {tf_IsInf, "x: abs(x) == inf"},
    {tf_IsNan, "x: x != x"},
    {tf_LeakyRelu, "x, alpha: x > 0 ? x : x * alpha"},
    {tf_LeakyReluGrad, "g, x, alpha: x > 0 ? g : g * alpha"},
    {tf_LeftShift, "x, n, last: shift_left(x, minimum(maximum(n, 0), last))"},
    {tf_Less, "x, y: x < y"},
    {tf_LessEqual, "x, y: x <= y"},
    {tf_Lgamma,
     "x: " STEP_UP
     "steps = z * (z + 1) * (z + 2) * (z + 3) * (z + 4) * (z + 5) * (z + 6) * (z + 7); "
     "y = (w - 0.5) * (log(w) - 1) + 0.4189385332046727 + (1 - r * (1 - r / 3.5) / 30) / (12 * w) "
     "- (near ? log(steps) : 0); "
     "abs(x) == inf ? inf : x == 1 | x == 2 ? 0 : left ? log(pi / abs(sine(angle))) - y : y",
     kTfcFloats, true},
    {tf_Log, "x: log(x)"},
    {tf_Log1p, "x: log_plus_one(x)"},
    {tf_LogicalAnd, "x, y: x & y"},
    {tf_LogicalNot, "x: !x"},
    {tf_LogicalOr, "x, y: x | y"},
    {tf_Maximum, "x, y: maximum(x, y)"},
    {tf_Minimum, "x, y: minimum(x, y)"},
    {tf_Mod, "x, y: x % y"},
    {tf_Mul, "x, y: x * y"},
    {tf_MulNoNan, "x, y: y == 0 ? 0 : x * y"},
    {tf_Neg, "x: -x"},
    {tf_NotEqual, "x, y: x != y"},
    {tf_PopulationCount, "x: ui8(popcnt(x))"},
    {tf_Pow, "x, y: power(x, y)"},
    {tf_Real, "x: real(x)"},
    {tf_RealDiv, "x, y: x / y"},
    {tf_Reciprocal, "x: 1 / x"},
    {tf_ReciprocalGrad, "y, g: -g * y * y", kTfcFloats},
    {tf_Relu, "x: maximum(x, 0)"},
    {tf_Relu6, "x: maximum(minimum(x, 6), 0)"},
    {tf_Relu6Grad, "g, x: x > 0 & x < 6 ? g : 0"},
    {tf_ReluGrad, "g, x: x > 0 ? g : 0"},
    {tf_RightShift, "x, n, last: shift_right_logical(x, minimum(n, last))", kTfcUnsignedInts},
    {tf_RightShift, "x, n, last: shift_right_arithmetic(x, minimum(maximum(n, 0), last))"},
    {tf_Rint, "x: round_nearest_even(x)"},
    {tf_Round, "x: x", kTfcInts},
    {tf_Round, "x: round_nearest_even(x)"},
    {tf_Rsqrt, "x: rsqrt(x)"},
    {tf_RsqrtGrad, "y, g: -0.5 * (g * y) * (y * y)", kTfcFloats},
    {tf_SelectV2, "condition, x, y: condition ? x : y"},
    {tf_Selu, "x: x > 0 ? " SELU_SCALE " * x : " SELU_LIMIT " * exponential_minus_one(x)"},
    {tf_SeluGrad, "g, y: g * (y < 0 ? y + " SELU_LIMIT " : " SELU_SCALE ")"},
    {tf_Sigmoid, "x: logistic(x)"},
    {tf_SigmoidGrad, "y, g: g * y * (1 - y)", kTfcFloats},
    {tf_Sign, "x: minimum(x, 1)", kTfcUnsignedInts},
    {tf_Sign, "x: x == 0 ? 0 : sign(x)"},
    {tf_Sin, "x: sine(x)"},
    {tf_Sinh,
     "x: e = exponential_minus_one(x); abs(x) < 1 ? (e + e / (e + 1)) / 2 : exponential(x - "
     "0.6931471805599453) - exponential(-x - 0.6931471805599453)",
     kTfcFloats, true},
    {tf_Softplus, "x: maximum(x, 0) + log_plus_one(exponential(-abs(x)))", 0, true},
    {tf_SoftplusGrad, "g, x: g * logistic(x)"},
    {tf_Softsign, "x: x / (abs(x) + 1)"},
    {tf_SoftsignGrad, "g, x: d = abs(x) + 1; g / (d * d)"},
    {tf_Sqrt, "x: sqrt(x)"},
    {tf_SqrtGrad, "y, g: 0.5 * g / y", kTfcFloats},
    {tf_Square, "x: x * x"},
    {tf_SquaredDifference, "x, y: d = x - y; d * complex(real(d), -imag(d))", kTfcComplex},
    {tf_SquaredDifference, "x, y: d = x - y; d * d"},
    {tf_Sub, "x, y: x - y"},
    {tf_Tan, "x: sine(x) / cosine(x)", 0, true},
    {tf_Tanh, "x: tanh(x)"},
    {tf_TanhGrad, "y, g: g * (1 - y * y)", kTfcFloats},
    {tf_TruncateDiv, "x, y: q = x / y; q < 0 ? ceil(q) : floor(q)", kTfcFloats},
    {tf_TruncateDiv, "x, y: x / y"},
    {tf_TruncateMod, "x, y: x % y"},
    {tf_Xdivy, "x, y: x == 0 ? 0 : x / y"},
    {tf_Xlog1py, "x, y: x == 0 ? 0 : x * log_plus_one(y)"},
    {tf_Xlogy, "x, y: x == 0 ? 0 : x * log(y)"},
};

static const Rule *ruleFor(TfcOpKind kind, MlirType element) {
  for (const Rule *rule = rules; rule < rules + TFC_COUNT_OF(rules); ++rule)
    if (rule->op == kind && (!rule->only || tfcHasElements(element, rule->only))) return rule;
  return NULL;
}

const char *tfcFormulaOfOp(TfcOpKind kind, MlirType element) {
  const Rule *rule = ruleFor(kind, element);
  return rule ? rule->formula : NULL;
}

static MlirValue lowerByFormula(TfcRewriter *rewriter, MlirOperation op) {
  TfcRun *run = rewriter->run;
  TfcValues inputs = tfcOperands(run, op);
  MlirType element = tfcElementOf(TFC_LAST(inputs));
  const Rule *rule = ruleFor(tfcOpKind(op), element);
  if (!rule) return tfcRefuse(rewriter, "no rule for it on %s", tfcTypeText(run, element));
  // Where the shapes do not broadcast, such a comparison gives a scalar.
  if (TFC_IS_ANY_OP(op, tf_Equal, tf_NotEqual) && !tfcBoolAttr(op, attr_incompatible_shape_error) &&
      !tfcBroadcastType(run, tfcOperandType(op, 0), tfcOperandType(op, 1), element).ptr)
    return tfcNumber(rewriter, tfcI1(run), tfcIsOp(op, tf_NotEqual));
  for (intptr_t i = 0; rule->widens && i < inputs.count; ++i)
    inputs.data[i] = tfcHloWidened(rewriter, inputs.data[i]);
  if (TFC_IS_ANY_OP(op, tf_LeakyRelu, tf_LeakyReluGrad))
    TFC_PUSH(run->arena, inputs, tfcNumber(rewriter, element, tfcFloatAttr(op, attr_alpha)));
  if (TFC_IS_ANY_OP(op, tf_LeftShift, tf_RightShift))
    TFC_PUSH(run->arena, inputs, tfcNumber(rewriter, element, tfcBitsOf(element) - 1));
  return tfcHloConvert(rewriter, tfcEvaluateFormula(rewriter, rule->formula, inputs),
                       tfcResultElement(op, 0));
}

static MlirValue lowerCast(TfcRewriter *rewriter, MlirOperation op) {
  MlirValue x = tfcOperand(op, 0);
  MlirType element = tfcResultElement(op, 0);
  if (tfcBoolAttr(op, attr_Truncate) && tfcHolds(x, kTfcFloats) &&
      tfcHasElements(element, kTfcFloats) && tfcBitsOf(element) < tfcBitsOf(tfcElementOf(x)))
    return tfcRefuse(rewriter, "StableHLO rounds a float, and cannot truncate it");
  return tfcHloConvert(rewriter, x, element);
}

static MlirValue lowerBitcast(TfcRewriter *rewriter, MlirOperation op) {
  return tfcHloBitcast(rewriter, tfcOperand(op, 0), tfcResultElement(op, 0));
}

// A vector picks along the first axis.
static MlirValue lowerSelect(TfcRewriter *rewriter, MlirOperation op) {
  MlirValue condition = tfcOperand(op, 0), x = tfcOperand(op, 1);
  if (tfcRankOf(condition) == 1) condition = tfcAlong(rewriter, condition, x, 0);
  return TFC_FORMULA(rewriter, "condition, x, y: condition ? x : y", condition, x,
                     tfcOperand(op, 2));
}

static MlirValue lowerAddN(TfcRewriter *rewriter, MlirOperation op) {
  MlirValue sum = tfcOperand(op, 0);
  for (intptr_t i = 1; i < tfcOperandCount(op); ++i)
    sum = TFC_FORMULA(rewriter, "x, y: x + y", sum, tfcOperand(op, i));
  return sum;
}

static MlirValue lowerBiasAdd(TfcRewriter *rewriter, MlirOperation op) {
  MlirValue x = tfcOperand(op, 0),
            bias = tfcAlong(rewriter, tfcOperand(op, 1), x, tfcChannelAxis(op, tfcRankOf(x)));
  return TFC_FORMULA(rewriter, "x, bias: x + bias", x, bias);
}

static MlirValue lowerFilledLike(TfcRewriter *rewriter, MlirOperation op) {
  return tfcHloFull(rewriter, tfcResultElement(op, 0), tfcIsOp(op, tf_OnesLike),
                    tfcSizesOf(rewriter, tfcOperand(op, 0)));
}

static TfcValues passOn(TfcRewriter *rewriter, MlirOperation op) {
  return tfcOperandCount(op) == tfcResultCount(op) ? tfcOperands(rewriter->run, op)
                                                   : (TfcValues){0};
}

static MlirValue lowerConstant(TfcRewriter *rewriter, MlirOperation op) {
  MlirAttribute value = tfcValueOfConstant(op);
  if (!tfcIsDense(value) && !(value.ptr && mlirAttributeIsADenseResourceElements(value)))
    return tfcRefuse(rewriter, "its value cannot be read");
  return tfcEmitConstantOp(rewriter, stablehlo_constant, value);
}

#define BY_FORMULA(op) TFC_PATTERN(op, lowerByFormula)

const TfcPattern tfcElementwiseToHlo[] = {BY_FORMULA(tf_Abs),
                                          BY_FORMULA(tf_Acos),
                                          BY_FORMULA(tf_Acosh),
                                          BY_FORMULA(tf_Add),
                                          BY_FORMULA(tf_AddV2),
                                          BY_FORMULA(tf_Angle),
                                          BY_FORMULA(tf_Asin),
                                          BY_FORMULA(tf_Asinh),
                                          BY_FORMULA(tf_Atan),
                                          BY_FORMULA(tf_Atan2),
                                          BY_FORMULA(tf_Atanh),
                                          BY_FORMULA(tf_BitwiseAnd),
                                          BY_FORMULA(tf_BitwiseOr),
                                          BY_FORMULA(tf_BitwiseXor),
                                          BY_FORMULA(tf_Ceil),
                                          BY_FORMULA(tf_ClipByValue),
                                          BY_FORMULA(tf_Complex),
                                          BY_FORMULA(tf_ComplexAbs),
                                          BY_FORMULA(tf_Conj),
                                          BY_FORMULA(tf_Cos),
                                          BY_FORMULA(tf_Cosh),
                                          BY_FORMULA(tf_Digamma),
                                          BY_FORMULA(tf_Div),
                                          BY_FORMULA(tf_DivNoNan),
                                          BY_FORMULA(tf_Elu),
                                          BY_FORMULA(tf_EluGrad),
                                          BY_FORMULA(tf_Equal),
                                          BY_FORMULA(tf_Erf),
                                          BY_FORMULA(tf_Erfc),
                                          BY_FORMULA(tf_Exp),
                                          BY_FORMULA(tf_Expm1),
                                          BY_FORMULA(tf_Floor),
                                          BY_FORMULA(tf_FloorDiv),
                                          BY_FORMULA(tf_FloorMod),
                                          BY_FORMULA(tf_Greater),
                                          BY_FORMULA(tf_GreaterEqual),
                                          BY_FORMULA(tf_Imag),
                                          BY_FORMULA(tf_Inv),
                                          BY_FORMULA(tf_Invert),
                                          BY_FORMULA(tf_IsFinite),
                                          BY_FORMULA(tf_IsInf),
                                          BY_FORMULA(tf_IsNan),
                                          BY_FORMULA(tf_LeakyRelu),
                                          BY_FORMULA(tf_LeakyReluGrad),
                                          BY_FORMULA(tf_LeftShift),
                                          BY_FORMULA(tf_Less),
                                          BY_FORMULA(tf_LessEqual),
                                          BY_FORMULA(tf_Lgamma),
                                          BY_FORMULA(tf_Log),
                                          BY_FORMULA(tf_Log1p),
                                          BY_FORMULA(tf_LogicalAnd),
                                          BY_FORMULA(tf_LogicalNot),
                                          BY_FORMULA(tf_LogicalOr),
                                          BY_FORMULA(tf_Maximum),
                                          BY_FORMULA(tf_Minimum),
                                          BY_FORMULA(tf_Mod),
                                          BY_FORMULA(tf_Mul),
                                          BY_FORMULA(tf_MulNoNan),
                                          BY_FORMULA(tf_Neg),
                                          BY_FORMULA(tf_NotEqual),
                                          BY_FORMULA(tf_PopulationCount),
                                          BY_FORMULA(tf_Pow),
                                          BY_FORMULA(tf_Real),
                                          BY_FORMULA(tf_RealDiv),
                                          BY_FORMULA(tf_Reciprocal),
                                          BY_FORMULA(tf_ReciprocalGrad),
                                          BY_FORMULA(tf_Relu),
                                          BY_FORMULA(tf_Relu6),
                                          BY_FORMULA(tf_Relu6Grad),
                                          BY_FORMULA(tf_ReluGrad),
                                          BY_FORMULA(tf_RightShift),
                                          BY_FORMULA(tf_Rint),
                                          BY_FORMULA(tf_Round),
                                          BY_FORMULA(tf_Rsqrt),
                                          BY_FORMULA(tf_RsqrtGrad),
                                          BY_FORMULA(tf_SelectV2),
                                          BY_FORMULA(tf_Selu),
                                          BY_FORMULA(tf_SeluGrad),
                                          BY_FORMULA(tf_Sigmoid),
                                          BY_FORMULA(tf_SigmoidGrad),
                                          BY_FORMULA(tf_Sign),
                                          BY_FORMULA(tf_Sin),
                                          BY_FORMULA(tf_Sinh),
                                          BY_FORMULA(tf_Softplus),
                                          BY_FORMULA(tf_SoftplusGrad),
                                          BY_FORMULA(tf_Softsign),
                                          BY_FORMULA(tf_SoftsignGrad),
                                          BY_FORMULA(tf_Sqrt),
                                          BY_FORMULA(tf_SqrtGrad),
                                          BY_FORMULA(tf_Square),
                                          BY_FORMULA(tf_SquaredDifference),
                                          BY_FORMULA(tf_Sub),
                                          BY_FORMULA(tf_Tan),
                                          BY_FORMULA(tf_Tanh),
                                          BY_FORMULA(tf_TanhGrad),
                                          BY_FORMULA(tf_TruncateDiv),
                                          BY_FORMULA(tf_TruncateMod),
                                          BY_FORMULA(tf_Xdivy),
                                          BY_FORMULA(tf_Xlog1py),
                                          BY_FORMULA(tf_Xlogy),
                                          TFC_PATTERN(tf_Cast, lowerCast),
                                          TFC_PATTERN(tf_Bitcast, lowerBitcast),
                                          TFC_PATTERN(tf_Select, lowerSelect),
                                          TFC_PATTERN(tf_AddN, lowerAddN),
                                          TFC_PATTERN(tf_BiasAdd, lowerBiasAdd),
                                          TFC_PATTERN(tf_BiasAddV1, lowerBiasAdd),
                                          TFC_PATTERN(tf_ZerosLike, lowerFilledLike),
                                          TFC_PATTERN(tf_OnesLike, lowerFilledLike),
                                          TFC_PATTERN(tf_Identity, passOn),
                                          TFC_PATTERN(tf_IdentityN, passOn),
                                          TFC_PATTERN(tf_StopGradient, passOn),
                                          TFC_PATTERN(tf_PreventGradient, passOn),
                                          TFC_PATTERN(tf_Snapshot, passOn),
                                          TFC_PATTERN(tf_EnsureShape, passOn),
                                          TFC_PATTERN(tf_CheckNumerics, passOn),
                                          TFC_PATTERN(tf_PlaceholderWithDefault, passOn),
                                          TFC_PATTERN(tensor_cast, passOn),
                                          TFC_PATTERN(tf_Const, lowerConstant),
                                          TFC_PATTERN(arith_constant, lowerConstant),
                                          {0}};
