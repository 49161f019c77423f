// What shape functions are written in. Many ops have no verifier, so all of these accept any
// position: a missing operand is one of which nothing is known, and a missing result is ignored.
#pragma once
#include "ops/shape/infer.h"
#include "table/rows.h"

#define TFC_SHAPES(function, ...) TFC_HOOKS(.inferShapes = (function), __VA_ARGS__)

// Rules the op out unless `holds`, which it returns.
bool tfcExpect(TfcInference *in, bool holds);

// A negative position counts from the last operand.
const TfcFact *tfcInputFact(const TfcInference *in, intptr_t operand);
static inline TfcShape tfcInputShape(const TfcInference *in, intptr_t operand) {
  return tfcInputFact(in, operand)->shape;
}
// The shape of an operand that must have this rank. It always has that many sizes.
TfcShape tfcInputOfRank(TfcInference *in, intptr_t operand, intptr_t rank);
// Its elements, with TFC_UNKNOWN for some or all; a count of -1 if their number is not known.
TfcInts tfcInputValues(TfcInference *in, intptr_t operand);
// Whether every element is known.
bool tfcInputInts(TfcInference *in, intptr_t operand, TfcInts *values);
// The one element, or TFC_UNKNOWN.
int64_t tfcInputInt(TfcInference *in, intptr_t operand);
// The shape that the elements spell.
TfcShape tfcInputAsShape(TfcInference *in, intptr_t operand);
// The shape that a #tf_type.shape attribute holds.
TfcShape tfcShapeOfAttr(TfcInference *in, MlirAttribute attr);
// The shape in the one subtype of a resource or a variant.
TfcShape tfcInputSubshape(TfcInference *in, intptr_t operand);

void tfcSetFact(TfcInference *in, intptr_t result, TfcFact fact);
// These two copy their lists. Values count only if the result's shape turns out to fit them.
void tfcSetShape(TfcInference *in, intptr_t result, TfcShape shape);
void tfcSetValues(TfcInference *in, intptr_t result, TfcInts values);
void tfcSetAllShapes(TfcInference *in, TfcShape shape);
// Makes the result the vector that spells `shape`.
void tfcDescribeShape(TfcInference *in, intptr_t result, TfcShape shape);

// Arithmetic on sizes, in which anything negative is unknown, and so is an overflow.
static inline int64_t tfcAsSize(int64_t value) { return value < 0 ? kTfcDynamic : value; }
int64_t tfcAddSizes(int64_t a, int64_t b);
int64_t tfcMultiplySizes(int64_t a, int64_t b);
// The division must leave no remainder.
int64_t tfcDivideSize(TfcInference *in, int64_t size, int64_t divisor);
// What is known of two things that must be equal.
int64_t tfcSameSize(TfcInference *in, int64_t a, int64_t b);
TfcShape tfcSameShape(TfcInference *in, TfcShape a, TfcShape b);
TfcShape tfcBroadcast(TfcInference *in, TfcShape a, TfcShape b);

// A negative position counts from the end. kTfcDynamic if there is no such size.
int64_t tfcSizeAt(TfcShape shape, int64_t position);
// Makes a known axis count from the start. False if it or the rank is unknown, or out of range.
bool tfcExpectAxis(TfcInference *in, int64_t *axis, intptr_t rank);

// These return new shapes, and give no rank for no rank.
TfcInts tfcRepeated(TfcInference *in, int64_t count, int64_t value);
static inline TfcShape tfcShapeOfRank(TfcInference *in, int64_t rank) {
  return tfcRepeated(in, rank, kTfcDynamic);
}
TfcShape tfcConcatShapes(TfcInference *in, TfcShape a, TfcShape b);
// Replaces `count` sizes from `position` on, which must exist.
TfcShape tfcSplice(TfcInference *in, TfcShape shape, int64_t position, int64_t count,
                   TfcShape replacement);
static inline TfcShape tfcWithSize(TfcInference *in, TfcShape shape, int64_t axis, int64_t size) {
  return tfcSplice(in, shape, axis, 1, TFC_INTS(size));
}
static inline TfcShape tfcDropFirst(TfcInference *in, TfcShape shape, int64_t count) {
  return tfcSplice(in, shape, 0, count, TFC_SCALAR);
}
static inline TfcShape tfcDropLast(TfcInference *in, TfcShape shape, int64_t count) {
  return count < 0 ? TFC_UNRANKED : tfcSplice(in, shape, shape.count - count, count, TFC_SCALAR);
}

// Shape functions that several families use. Every result is a scalar, or like an operand.
void tfcInferScalars(TfcInference *in);
void tfcInferLikeFirst(TfcInference *in);
void tfcInferLikeSecond(TfcInference *in);
// The first result has the shape that the first operand spells.
void tfcInferSpeltByFirst(TfcInference *in);
// The first result has the broadcast shape of all operands.
void tfcInferBroadcast(TfcInference *in);
