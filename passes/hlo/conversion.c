#include "conversion.h"

#include "ops/fold/number.h"

#include <math.h>

static const TfcTargetDialect *targetOf(const TfcRewriter *rewriter) {
  return ((const TfcConversion *)rewriter->data)->target;
}

TfcMap *tfcConversionMemory(TfcRewriter *rewriter) {
  TfcConversion *conversion = rewriter->data;
  if (conversion->declined != rewriter->declined) conversion->memory = (TfcMap){0};
  conversion->declined = rewriter->declined;
  return &conversion->memory;
}

MlirValue tfcRefuse(TfcRewriter *rewriter, const char *format, ...) {
  TfcConversion *conversion = rewriter->data;
  TfcMapEntry *entry = tfcMapAt(rewriter->run->arena, &conversion->reasons, conversion->op.ptr);
  va_list arguments;
  va_start(arguments, format);
  if (!entry->value)
    entry->value = (void *)tfcFormatList(rewriter->run->arena, format, arguments).data;
  va_end(arguments);
  return TFC_NO_VALUE;
}

TfcValues tfcAllOf(TfcRewriter *rewriter, TfcValues values) {
  TfcValues copy = {0};
  TFC_FOR_EACH (value, values) {
    if (!value.ptr) return (TfcValues){0};
    TFC_PUSH(rewriter->run->arena, copy, value);
  }
  return copy;
}

MlirValue tfcNumber(TfcRewriter *rewriter, MlirType element, double number) {
  if (!element.ptr) return TFC_NO_VALUE;
  return tfcEmitConstantOp(rewriter, targetOf(rewriter)->constant,
                           tfcMakeSplat(rewriter->run, tfcScalarType(element), number));
}

MlirValue tfcIntegers(TfcRewriter *rewriter, MlirType element, TfcInts shape, TfcInts values) {
  if (!tfcHasElements(element, (kTfcBool | kTfcInts) & ~kTfcSubByteInts)) return TFC_NO_VALUE;
  return tfcEmitConstantOp(rewriter, targetOf(rewriter)->constant,
                           tfcMakeDenseInts(rewriter->run, tfcTensorType(element, shape), values));
}

int tfcBitsOf(MlirType element) {
  if (!element.ptr) return 0;
  if (mlirTypeIsAComplex(element)) return 2 * tfcBitsOf(mlirComplexTypeGetElementType(element));
  if (mlirTypeIsAInteger(element)) return (int)mlirIntegerTypeGetWidth(element);
  return mlirTypeIsAFloat(element) ? (int)mlirFloatTypeGetWidth(element) : 0;
}

MlirType tfcIntegerType(TfcRewriter *rewriter, int bits, bool isUnsigned) {
  return (isUnsigned ? mlirIntegerTypeUnsignedGet : mlirIntegerTypeGet)(rewriter->run->context,
                                                                        (unsigned)bits);
}

MlirValue tfcExtreme(TfcRewriter *rewriter, MlirType element, bool isGreatest) {
  if (tfcHasElements(element, kTfcFloats))
    return tfcNumber(rewriter, element, isGreatest ? INFINITY : -INFINITY);
  if (!tfcHasElements(element, kTfcBool | kTfcInts)) return TFC_NO_VALUE;
  uint64_t ones = UINT64_MAX >> (64 - tfcBitsOf(element));
  uint64_t bits = tfcHasElements(element, kTfcSignedInts) ? (isGreatest ? ones >> 1 : ~(ones >> 1))
                  : isGreatest                            ? ones
                                                          : 0;
  return tfcIntegers(rewriter, element, (TfcInts){0}, TFC_INTS((int64_t)bits));
}

TfcSize tfcSizeOf(TfcRewriter *rewriter, MlirValue x, intptr_t axis) {
  axis += axis < 0 ? tfcRankOf(x) : 0;
  if (axis < 0 || axis >= tfcRankOf(x)) return tfcKnown(1);
  int64_t size = tfcDim(tfcTypeOf(x), axis);
  return size >= 0 ? tfcKnown(size) : targetOf(rewriter)->unknownSize(rewriter, x, axis);
}

TfcSizes tfcSizesOf(TfcRewriter *rewriter, MlirValue x) {
  TfcSizes sizes = {0};
  for (intptr_t i = 0; i < tfcRankOf(x); ++i)
    TFC_PUSH(rewriter->run->arena, sizes, tfcSizeOf(rewriter, x, i));
  return sizes;
}

TfcSizes tfcKnownSizes(TfcRewriter *rewriter, TfcInts sizes) {
  TfcSizes known = {0};
  TFC_FOR_EACH (size, sizes) TFC_PUSH(rewriter->run->arena, known, tfcKnown(size));
  return known;
}

// A failed emitter has no sizes, so an axis may be missing. What is built on it fails too.
TfcSizes tfcSizesAt(TfcRewriter *rewriter, TfcSizes sizes, TfcInts axes) {
  TfcSizes picked = {0};
  TFC_FOR_EACH (axis, axes)
    TFC_PUSH(rewriter->run->arena, picked,
             axis >= 0 && axis < sizes.count ? sizes.data[axis] : tfcKnown(1));
  return picked;
}

TfcSizes tfcSplicedSizes(TfcRewriter *rewriter, TfcSizes sizes, intptr_t axis, intptr_t removed,
                         TfcSizes inserted) {
  TfcSizes all = {0};
  for (intptr_t i = 0; i <= sizes.count; ++i) {
    if (i == axis) TFC_PUSH_ALL(rewriter->run->arena, all, inserted);
    if (i < sizes.count && (i < axis || i >= axis + removed))
      TFC_PUSH(rewriter->run->arena, all, sizes.data[i]);
  }
  return all;
}

bool tfcAreKnown(TfcSizes sizes) {
  TFC_FOR_EACH (size, sizes)
    if (size.value.ptr) return false;
  return true;
}

TfcInts tfcStaticSizes(TfcRewriter *rewriter, TfcSizes sizes) {
  TfcInts known = {0};
  TFC_FOR_EACH (size, sizes)
    TFC_PUSH(rewriter->run->arena, known, size.value.ptr ? kTfcDynamic : size.known);
  return known;
}

// An overflow gives a negative size, which no emitter takes.
static int64_t combineKnown(int64_t a, char sign, int64_t b) {
  int64_t result;
  switch (sign) {
  case '+': return __builtin_add_overflow(a, b, &result) ? INT32_MIN : result;
  case '-': return __builtin_sub_overflow(a, b, &result) ? INT32_MIN : result;
  case '*': return __builtin_mul_overflow(a, b, &result) ? INT32_MIN : result;
  case '/': return b > 0 ? a / b : INT32_MIN;
  default: return (a < b) == (sign == '<') ? a : b;
  }
}

TfcSize tfcCombineSizes(TfcRewriter *rewriter, TfcSize a, char sign, TfcSize b) {
  if (tfcAreKnown(TFC_SIZES(a, b))) return tfcKnown(combineKnown(a.known, sign, b.known));
  bool isOrder = sign == '<' || sign == '>';
  if (isOrder ? tfcIsSameSize(a, b) : tfcSizeIs(b, sign == '*' || sign == '/')) return a;
  if ((sign == '+' || sign == '*') && tfcSizeIs(a, sign == '*')) return b;
  if (sign == '-' && tfcIsSameSize(a, b)) return tfcKnown(0);
  MlirValue x = tfcSizeValue(rewriter, a), y = tfcSizeValue(rewriter, b);
  char formula[] = "x, y: x + y", choice[] = "x, y: x < y ? x : y";
  (isOrder ? choice : formula)[strlen("x, y: x ")] = sign;
  return (TfcSize){INT32_MIN, TFC_FORMULA(rewriter, isOrder ? choice : formula, x, y)};
}

TfcSize tfcProductOfSizes(TfcRewriter *rewriter, TfcSizes sizes) {
  TfcSize known = tfcKnown(1), unknown = tfcKnown(1);
  TFC_FOR_EACH (size, sizes) {
    TfcSize *part = size.value.ptr ? &unknown : &known;
    *part = tfcCombineSizes(rewriter, *part, '*', size);
  }
  return tfcSizeIs(known, 0) ? known : tfcCombineSizes(rewriter, unknown, '*', known);
}

MlirValue tfcSizeValue(TfcRewriter *rewriter, TfcSize size) {
  if (size.value.ptr) return size.value;
  return size.known == (int32_t)size.known
             ? tfcNumber(rewriter, tfcI32(rewriter->run), (double)size.known)
             : TFC_NO_VALUE;
}

MlirValue tfcSizesValue(TfcRewriter *rewriter, TfcSizes sizes) {
  TFC_FOR_EACH (size, sizes)
    if (!size.value.ptr && size.known != (int32_t)size.known) return TFC_NO_VALUE;
  if (tfcAreKnown(sizes))
    return tfcIntegers(rewriter, tfcI32(rewriter->run), TFC_INTS(sizes.count),
                       tfcStaticSizes(rewriter, sizes));
  TfcValues scalars = {0};
  TFC_FOR_EACH (size, sizes) TFC_PUSH(rewriter->run->arena, scalars, tfcSizeValue(rewriter, size));
  return targetOf(rewriter)->stack(rewriter, scalars);
}
