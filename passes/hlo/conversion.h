// What the rules of both directions are written in: formulas, sizes that need not be known before
// the program runs, and reasons for leaving an op.
#pragma once
#include "dialect/hlo/hlo.h"
#include "rewrite/expressions.h"

// A size that is known, or else a scalar i32.
typedef struct {
  int64_t known;
  MlirValue value;
} TfcSize;
typedef TFC_VECTOR(TfcSize) TfcSizes;
#define TFC_SIZES(...) ((TfcSizes)TFC_ITEMS(TfcSize, __VA_ARGS__))

// The dialect that a conversion writes.
typedef struct {
  TfcOpKind constant;
  // An operator of a formula, or an op's name without the dialect. The operands broadcast.
  MlirValue (*apply)(TfcRewriter *rewriter, MlirStringRef name, TfcValues operands);
  MlirValue (*convert)(TfcRewriter *rewriter, MlirValue x, MlirType element);
  TfcSize (*unknownSize)(TfcRewriter *rewriter, MlirValue x, intptr_t axis);
  MlirValue (*stack)(TfcRewriter *rewriter, TfcValues scalars);
} TfcTargetDialect;

// The `data` of the rewriter.
typedef struct {
  const TfcTargetDialect *target;
  TfcMap reasons;
  MlirOperation op; // The one at hand.
  // For the target's own use. It is emptied whenever ops have been taken back.
  TfcMap memory;
  int64_t declined;
} TfcConversion;

TfcMap *tfcConversionMemory(TfcRewriter *rewriter);
// Says why the op at hand stays, unless that is said already. Returns null.
MlirValue tfcRefuse(TfcRewriter *rewriter, const char *format, ...) TFC_PRINTF(2, 3);
static inline const char *tfcRefusalOf(const TfcConversion *conversion, MlirOperation op) {
  return tfcMapGet(&conversion->reasons, op.ptr);
}
// A copy in the arena, which is empty if one is null.
TfcValues tfcAllOf(TfcRewriter *rewriter, TfcValues values);
#define TFC_RESULTS(rewriter, ...) tfcAllOf(rewriter, TFC_VALUES(__VA_ARGS__))

// Evaluates text such as "x, y: d = x - y; d < 0 ? -d : sqrt(d)", from left to right. Before the
// colon stand the names of the inputs. The operators are C's. A number, `inf`, `nan` or `pi` takes
// the elements of the other operand, or else of the first input. A function is an op of the target,
// a type such as `f32`, or `like(x, y)`, which gives x the elements of y.
MlirValue tfcEvaluateFormula(TfcRewriter *rewriter, const char *formula, TfcValues inputs);
#define TFC_FORMULA(rewriter, formula, ...)                                                        \
  tfcEvaluateFormula(rewriter, formula, TFC_VALUES(__VA_ARGS__))

MlirValue tfcNumber(TfcRewriter *rewriter, MlirType element, double number);
MlirValue tfcIntegers(TfcRewriter *rewriter, MlirType element, TfcInts shape, TfcInts values);
// The least or the greatest value of the elements, which may be infinite.
MlirValue tfcExtreme(TfcRewriter *rewriter, MlirType element, bool isGreatest);
int tfcBitsOf(MlirType element);
MlirType tfcIntegerType(TfcRewriter *rewriter, int bits, bool isUnsigned);

static inline intptr_t tfcRankOf(MlirValue x) { return tfcRank(tfcTypeOf(x)); }
static inline TfcInts tfcShapeOf(TfcRewriter *rewriter, MlirValue x) {
  return tfcShape(rewriter->run, tfcTypeOf(x));
}
static inline bool tfcHolds(MlirValue x, TfcElements kinds) {
  return tfcHasElements(tfcTypeOf(x), kinds);
}
static inline TfcInts tfcAxes(TfcRewriter *rewriter, int64_t begin, int64_t end) {
  return tfcIntsRange(rewriter->run->arena, begin, end);
}
static inline TfcInts tfcJoinedAxes(TfcRewriter *rewriter, TfcInts a, TfcInts b) {
  return tfcIntsJoined(rewriter->run->arena, a, b);
}
static inline TfcInts tfcOtherAxes(TfcRewriter *rewriter, intptr_t rank, TfcInts axes) {
  return tfcIntsWithout(rewriter->run->arena, rank, axes);
}
static inline TfcInts tfcTimes(TfcRewriter *rewriter, intptr_t count, int64_t value) {
  return tfcIntsRepeated(rewriter->run->arena, count, value);
}

static inline TfcSize tfcKnown(int64_t size) { return (TfcSize){size}; }
static inline bool tfcSizeIs(TfcSize size, int64_t known) {
  return !size.value.ptr && size.known == known;
}
static inline bool tfcIsSameSize(TfcSize a, TfcSize b) {
  return a.value.ptr ? a.value.ptr == b.value.ptr : tfcSizeIs(b, a.known);
}
// A negative axis counts from the end.
TfcSize tfcSizeOf(TfcRewriter *rewriter, MlirValue x, intptr_t axis);
TfcSizes tfcSizesOf(TfcRewriter *rewriter, MlirValue x);
TfcSizes tfcKnownSizes(TfcRewriter *rewriter, TfcInts sizes);
TfcSizes tfcSizesAt(TfcRewriter *rewriter, TfcSizes sizes, TfcInts axes);
// With `inserted` in place of `removed` sizes from `axis` on.
TfcSizes tfcSplicedSizes(TfcRewriter *rewriter, TfcSizes sizes, intptr_t axis, intptr_t removed,
                         TfcSizes inserted);
static inline TfcSizes tfcJoinedSizes(TfcRewriter *rewriter, TfcSizes a, TfcSizes b) {
  return tfcSplicedSizes(rewriter, a, a.count, 0, b);
}
bool tfcAreKnown(TfcSizes sizes);
// With kTfcDynamic for each that is not known.
TfcInts tfcStaticSizes(TfcRewriter *rewriter, TfcSizes sizes);
// `sign` is one of + - * / < >. The last two give the less and the greater; / rounds towards 0.
TfcSize tfcCombineSizes(TfcRewriter *rewriter, TfcSize a, char sign, TfcSize b);
TfcSize tfcProductOfSizes(TfcRewriter *rewriter, TfcSizes sizes);
// As a scalar and as a vector of i32.
MlirValue tfcSizeValue(TfcRewriter *rewriter, TfcSize size);
MlirValue tfcSizesValue(TfcRewriter *rewriter, TfcSizes sizes);
