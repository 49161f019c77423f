#include "dialect/tf/fold/scalar.h"

// Defines a function that gives `value` where `defined` holds.
// NOLINTBEGIN(bugprone-macro-parentheses): a type
#define SCALAR_FUNCTION(Number, name, defined, value)                                              \
  static bool name(TfcElements kind, Number x, Number y, Number *result) {                         \
    (void)kind, (void)y;                                                                           \
    if (!(defined)) return false;                                                                  \
    *result = (Number)(value);                                                                     \
    return true;                                                                                   \
  }
// NOLINTEND(bugprone-macro-parentheses)
#define ON_INTS(name, defined, value) SCALAR_FUNCTION(int64_t, name##Ints, defined, value)
#define ON_FLOATS(name, defined, value) SCALAR_FUNCTION(double, name##Floats, defined, value)

static bool isFlushed(TfcElements kind, double x) {
  return kind == kTfcF64 ? fpclassify(x) == FP_SUBNORMAL : fpclassify((float)x) == FP_SUBNORMAL;
}

// Arithmetic on these wraps.
static uint64_t bits(int64_t x) { return (uint64_t)x; }

static bool below(TfcElements kind, int64_t x, int64_t y) {
  return tfcIsLess(kind, (TfcNumber){x}, (TfcNumber){y});
}

static uint64_t quotient(TfcElements kind, int64_t x, int64_t y) {
  if (kind & kTfcUnsignedInts) return bits(x) / bits(y);
  return y == -1 ? -bits(x) : bits(x / y);
}

static uint64_t rest(TfcElements kind, int64_t x, int64_t y) {
  return bits(x) - quotient(kind, x, y) * bits(y);
}

static bool roundsUp(TfcElements kind, int64_t x, int64_t y) {
  return rest(kind, x, y) && below(kind, x, 0) != below(kind, y, 0);
}

static uint64_t power(uint64_t base, uint64_t exponent) {
  uint64_t result = 1;
  for (; exponent; exponent /= 2, base *= base)
    if (exponent % 2) result *= base;
  return result;
}

static int64_t clamped(TfcElements kind, int64_t x, int64_t most) {
  return below(kind, x, 0) ? 0 : below(kind, most, x) ? most : x;
}

static int64_t shiftOf(TfcElements kind, int64_t y) {
  return clamped(kind, y, tfcIntBits(kind) - 1);
}

ON_INTS(add, true, bits(x) + bits(y))
ON_INTS(subtract, true, bits(x) - bits(y))
ON_INTS(multiply, true, (bits(x) * bits(y)))
ON_INTS(divide, y, quotient(kind, x, y))
ON_INTS(remainder, y, rest(kind, x, y))
ON_INTS(floorDivide, y, quotient(kind, x, y) - roundsUp(kind, x, y))
ON_INTS(floorModulo, y, rest(kind, x, y) + (roundsUp(kind, x, y) ? bits(y) : 0))
ON_INTS(power, !below(kind, y, 0), power(bits(x), bits(y)))
ON_INTS(maximum, true, below(kind, x, y) ? y : x)
ON_INTS(minimum, true, below(kind, x, y) ? x : y)
ON_INTS(negate, true, -bits(x))
ON_INTS(absolute, true, below(kind, x, 0) ? -bits(x) : bits(x))
ON_INTS(sign, true, below(kind, x, 0) ? -1 : x != 0)
ON_INTS(relu, true, below(kind, x, 0) ? 0 : x)
ON_INTS(relu6, true, clamped(kind, x, 6))
ON_INTS(square, true, (bits(x) * bits(x)))
ON_INTS(squaredDifference, true, power(bits(x) - bits(y), 2))
ON_INTS(and, true, (x & y))
ON_INTS(or, true, x | y)
ON_INTS(xor, true, x ^ y)
ON_INTS(invert, true, ~x)
ON_INTS(not, true, !x)
ON_INTS(leftShift, true, bits(x) << shiftOf(kind, y))
ON_INTS(rightShift, true,
        below(kind, x, 0) ? ~(bits(~x) >> shiftOf(kind, y)) : bits(x) >> shiftOf(kind, y))
ON_INTS(equal, true, x == y)
ON_INTS(notEqual, true, x != y)
ON_INTS(less, true, below(kind, x, y))
ON_INTS(lessEqual, true, !below(kind, y, x))
ON_INTS(greater, true, below(kind, y, x))
ON_INTS(greaterEqual, true, !below(kind, x, y))

// Which of two zeros is the larger depends on the device, and on the place in the tensor.
static bool areOppositeZeros(double x, double y) { return x == y && !signbit(x) != !signbit(y); }

static double floorModulo(double x, double y) {
  double rest = fmod(x, y);
  return rest != 0 && (y < 0) != (rest < 0) ? rest + y : rest;
}

static double reciprocal(double x) { return 1 / x; }
static double reciprocalRoot(double x) { return 1 / sqrt(x); }
static double sigmoid(double x) { return x < 0 ? exp(x) / (1 + exp(x)) : 1 / (1 + exp(-x)); }
static double softplus(double x) { return x > 0 ? x + log1p(exp(-x)) : log1p(exp(x)); }
static double softsign(double x) { return x / (1 + fabs(x)); }
static double elu(double x) { return x < 0 ? expm1(x) : x; }
static double selu(double x) {
  return x < 0 ? 1.7580993408473768599 * expm1(x) : 1.0507009873554804934 * x;
}

ON_FLOATS(add, true, x + y)
ON_FLOATS(subtract, true, x - y)
ON_FLOATS(multiply, true, (x * y))
ON_FLOATS(divide, true, x / y)
ON_FLOATS(remainder, true, fmod(x, y))
// The quotient is rounded first, which can make a difference of 1.
// A kernel flushes a subnormal quotient, and so gives -0 where the floor is -1.
ON_FLOATS(floorDivide, !isFlushed(kind, x / y), floor(tfcRounded(kind, x / y)))
ON_FLOATS(truncateDivide, true, trunc(tfcRounded(kind, x / y)))
ON_FLOATS(floorModulo, true, floorModulo(x, y))
ON_FLOATS(power, true, pow(x, y))
ON_FLOATS(atan2, true, atan2(x, y))
ON_FLOATS(maximum, !areOppositeZeros(x, y), x > y || isnan(x) ? x : y)
ON_FLOATS(minimum, !areOppositeZeros(x, y), x < y || isnan(x) ? x : y)
ON_FLOATS(negate, true, -x)
ON_FLOATS(sign, true, isnan(x) ? x : (x > 0) - (x < 0))
ON_FLOATS(relu, !areOppositeZeros(x, 0), x < 0 ? 0 : x)
ON_FLOATS(relu6, !areOppositeZeros(x, 0), x < 0 ? 0 : x > 6 ? 6 : x)
ON_FLOATS(leakyRelu, true, (x > 0 ? x : x * y))
ON_FLOATS(square, true, (x * x))
ON_FLOATS(squaredDifference, true, pow(tfcRounded(kind, x - y), 2))
ON_FLOATS(divideNoNan, true, y == 0 ? 0 : x / y)
ON_FLOATS(multiplyNoNan, true, (y == 0 ? 0 : x * y))
ON_FLOATS(xdivy, true, x == 0 ? 0 : x / y)
ON_FLOATS(xlogy, true, x == 0 ? 0 : x * log(y))
ON_FLOATS(isNan, true, isnan(x) != 0)
ON_FLOATS(isInf, true, isinf(x) != 0)
ON_FLOATS(isFinite, true, isfinite(x) != 0)
ON_FLOATS(equal, true, x == y)
ON_FLOATS(notEqual, true, x != y)
ON_FLOATS(less, true, x < y)
ON_FLOATS(lessEqual, true, x <= y)
ON_FLOATS(greater, true, x > y)
ON_FLOATS(greaterEqual, true, x >= y)

static const TfcScalarOp scalarOps[] = {
    {tf_Abs, absoluteInts, .function = fabs},
    {tf_Acos, .function = acos},
    {tf_Acosh, .function = acosh},
    {tf_Add, addInts, addFloats},
    {tf_AddV2, addInts, addFloats},
    {tf_Asin, .function = asin},
    {tf_Asinh, .function = asinh},
    {tf_Atan, .function = atan},
    {tf_Atan2, NULL, atan2Floats},
    {tf_Atanh, .function = atanh},
    {tf_BitwiseAnd, andInts},
    {tf_BitwiseOr, orInts},
    {tf_BitwiseXor, xorInts},
    {tf_Ceil, .function = ceil},
    {tf_Cos, .function = cos},
    {tf_Cosh, .function = cosh},
    {tf_Div, divideInts, divideFloats},
    {tf_DivNoNan, NULL, divideNoNanFloats},
    {tf_Elu, .function = elu},
    {tf_Equal, equalInts, equalFloats, .isPredicate = true},
    {tf_Erf, .function = erf},
    {tf_Erfc, .function = erfc},
    {tf_Exp, .function = exp},
    {tf_Expm1, .function = expm1},
    {tf_Floor, .function = floor},
    {tf_FloorDiv, floorDivideInts, floorDivideFloats},
    {tf_FloorMod, floorModuloInts, floorModuloFloats},
    {tf_Greater, greaterInts, greaterFloats, .isPredicate = true},
    {tf_GreaterEqual, greaterEqualInts, greaterEqualFloats, .isPredicate = true},
    {tf_Inv, .function = reciprocal},
    {tf_Invert, invertInts},
    {tf_IsFinite, NULL, isFiniteFloats, .isPredicate = true},
    {tf_IsInf, NULL, isInfFloats, .isPredicate = true},
    {tf_IsNan, NULL, isNanFloats, .isPredicate = true},
    {tf_LeakyRelu, NULL, leakyReluFloats},
    {tf_LeftShift, leftShiftInts},
    {tf_Less, lessInts, lessFloats, .isPredicate = true},
    {tf_LessEqual, lessEqualInts, lessEqualFloats, .isPredicate = true},
    {tf_Log, .function = log},
    {tf_Log1p, .function = log1p},
    {tf_LogicalAnd, andInts},
    {tf_LogicalNot, notInts},
    {tf_LogicalOr, orInts},
    {tf_Maximum, maximumInts, maximumFloats},
    {tf_Minimum, minimumInts, minimumFloats},
    {tf_Mod, remainderInts, remainderFloats},
    {tf_Mul, multiplyInts, multiplyFloats},
    {tf_MulNoNan, NULL, multiplyNoNanFloats},
    {tf_Neg, negateInts, negateFloats},
    {tf_NotEqual, notEqualInts, notEqualFloats, .isPredicate = true},
    {tf_Pow, powerInts, powerFloats},
    {tf_RealDiv, NULL, divideFloats},
    {tf_Reciprocal, .function = reciprocal},
    {tf_Relu, reluInts, reluFloats},
    {tf_Relu6, relu6Ints, relu6Floats},
    {tf_RightShift, rightShiftInts},
    {tf_Rint, .function = rint},
    {tf_Round, .function = rint}, // The CPU's kernel turns every integer into 0.
    {tf_Rsqrt, .function = reciprocalRoot},
    {tf_Selu, .function = selu},
    {tf_Sigmoid, .function = sigmoid},
    {tf_Sign, signInts, signFloats},
    {tf_Sin, .function = sin},
    {tf_Sinh, .function = sinh},
    {tf_Softplus, .function = softplus},
    {tf_Softsign, .function = softsign},
    {tf_Sqrt, .function = sqrt},
    {tf_Square, squareInts, squareFloats},
    {tf_SquaredDifference, squaredDifferenceInts, squaredDifferenceFloats},
    {tf_Sub, subtractInts, subtractFloats},
    {tf_Tan, .function = tan},
    {tf_Tanh, .function = tanh},
    {tf_TruncateDiv, divideInts, truncateDivideFloats},
    {tf_TruncateMod, remainderInts, remainderFloats},
    {tf_Xdivy, NULL, xdivyFloats},
    {tf_Xlogy, NULL, xlogyFloats},
};

const TfcScalarOp *tfcScalarOp(TfcOpKind kind) {
  for (intptr_t i = 0; i < TFC_COUNT_OF(scalarOps); ++i)
    if (scalarOps[i].kind == kind) return &scalarOps[i];
  return NULL;
}

bool tfcComputes(const TfcScalarOp *op, TfcElements kind) {
  return op && ((kind & kTfcComputedInts && op->onInts) ||
                (kind & kTfcComputedFloats && (op->onFloats || op->function)));
}
