#include "dialect/tf/fold/scalar.h"

#include <math.h>

// Defines a function that gives `value` where `defined` holds.
// NOLINTBEGIN(bugprone-macro-parentheses): a type
#define SCALAR_FUNCTION(Number, name, defined, value)                                              \
  static bool name(Number x, Number y, Number *result) {                                           \
    (void)y;                                                                                       \
    if (!(defined)) return false;                                                                  \
    *result = (value);                                                                             \
    return true;                                                                                   \
  }
// NOLINTEND(bugprone-macro-parentheses)
#define ON_INTS(name, defined, value) SCALAR_FUNCTION(int64_t, name##Ints, defined, value)
#define ON_FLOATS(name, defined, value) SCALAR_FUNCTION(double, name##Floats, defined, value)
#define ON_BOTH(name, value) ON_INTS(name, true, value) ON_FLOATS(name, true, value)

static bool addInts(int64_t x, int64_t y, int64_t *result) {
  return !__builtin_add_overflow(x, y, result);
}

static bool subtractInts(int64_t x, int64_t y, int64_t *result) {
  return !__builtin_sub_overflow(x, y, result);
}

static bool multiplyInts(int64_t x, int64_t y, int64_t *result) {
  return !__builtin_mul_overflow(x, y, result);
}

static bool divides(int64_t x, int64_t y) { return y && !(x == INT64_MIN && y == -1); }
static bool roundsUp(int64_t x, int64_t y) { return x % y && (x < 0) != (y < 0); }
// Devices differ on NaN, and on which of two zeros is the larger.
static bool ordered(double x, double y) {
  return x < y || x > y || (x == y && !signbit(x) == !signbit(y));
}

ON_INTS(divide, divides(x, y), x / y)
ON_INTS(remainder, divides(x, y), x % y)
ON_INTS(floorDivide, divides(x, y), x / y - roundsUp(x, y))
ON_INTS(floorModulo, divides(x, y), x % y + (roundsUp(x, y) ? y : 0))
ON_INTS(maximum, true, x > y ? x : y)
ON_INTS(minimum, true, x < y ? x : y)
ON_INTS(negate, x != INT64_MIN, -x)
ON_INTS(absolute, x != INT64_MIN, x < 0 ? -x : x)
ON_INTS(square, x >= INT32_MIN && x <= INT32_MAX, (x * x))
ON_INTS(and, true, (x & y))
ON_INTS(or, true, x | y)
ON_INTS(xor, true, x ^ y)
ON_INTS(invert, true, ~x)
ON_INTS(not, true, !x)

ON_FLOATS(add, true, x + y)
ON_FLOATS(subtract, true, x - y)
ON_FLOATS(multiply, true, (x * y))
ON_FLOATS(divide, true, x / y)
ON_FLOATS(maximum, ordered(x, y), x > y ? x : y)
ON_FLOATS(minimum, ordered(x, y), x < y ? x : y)
ON_FLOATS(negate, true, -x)
ON_FLOATS(absolute, true, fabs(x))
ON_FLOATS(square, true, (x * x))
ON_FLOATS(floor, true, floor(x))
ON_FLOATS(ceil, true, ceil(x))
ON_FLOATS(round, true, rint(x))

ON_BOTH(equal, x == y)
ON_BOTH(notEqual, x != y)
ON_BOTH(less, x < y)
ON_BOTH(lessEqual, x <= y)
ON_BOTH(greater, x > y)
ON_BOTH(greaterEqual, x >= y)

static const TfcScalarOp scalarOps[] = {
    {tf_Abs, absoluteInts, absoluteFloats},
    {tf_Add, addInts, addFloats},
    {tf_AddV2, addInts, addFloats},
    {tf_BitwiseAnd, andInts},
    {tf_BitwiseOr, orInts},
    {tf_BitwiseXor, xorInts},
    {tf_Ceil, NULL, ceilFloats},
    {tf_Div, divideInts, divideFloats},
    {tf_Equal, equalInts, equalFloats},
    {tf_Floor, NULL, floorFloats},
    {tf_FloorDiv, floorDivideInts},
    {tf_FloorMod, floorModuloInts},
    {tf_Greater, greaterInts, greaterFloats},
    {tf_GreaterEqual, greaterEqualInts, greaterEqualFloats},
    {tf_Invert, invertInts},
    {tf_Less, lessInts, lessFloats},
    {tf_LessEqual, lessEqualInts, lessEqualFloats},
    {tf_LogicalAnd, andInts},
    {tf_LogicalNot, notInts},
    {tf_LogicalOr, orInts},
    {tf_Maximum, maximumInts, maximumFloats},
    {tf_Minimum, minimumInts, minimumFloats},
    {tf_Mod, remainderInts},
    {tf_Mul, multiplyInts, multiplyFloats},
    {tf_Neg, negateInts, negateFloats},
    {tf_NotEqual, notEqualInts, notEqualFloats},
    {tf_RealDiv, NULL, divideFloats},
    {tf_Rint, NULL, roundFloats},
    {tf_Round, NULL, roundFloats},
    {tf_Square, squareInts, squareFloats},
    {tf_Sub, subtractInts, subtractFloats},
    {tf_TruncateDiv, divideInts},
    {tf_TruncateMod, remainderInts},
};

const TfcScalarOp *tfcScalarOp(TfcOpKind kind) {
  for (intptr_t i = 0; i < TFC_COUNT_OF(scalarOps); ++i)
    if (scalarOps[i].kind == kind) return &scalarOps[i];
  return NULL;
}
