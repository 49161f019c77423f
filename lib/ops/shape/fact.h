// What is known of a tensor before it is computed.
#pragma once
#include "ir/ir.h"

// Sizes, with kTfcDynamic for an unknown one. A count of -1 is an unknown rank.
typedef TfcInts TfcShape;
#define TFC_UNRANKED ((TfcShape){.count = -1})
#define TFC_SCALAR ((TfcShape){0})

// Stands for an element that is not known among elements that may be.
#define TFC_UNKNOWN INT64_MIN
// Only tensors of these elements, and at most this many, have their values tracked.
enum { kTfcTrackedElements = kTfcBool | kTfcI32 | kTfcI64, kTfcMaxTracked = kTfcMaxRank };

typedef enum { kTfcAnyItems, kTfcNoItems, kTfcShapedItems } TfcItemsKind;

// Facts share their lists, so never change one in place.
typedef struct {
  TfcShape shape;
  MlirType element;       // With the subtypes of a resource or a variant.
  TfcInts values;         // Every element in row-major order, or empty.
  MlirAttribute constant; // The contents of a small tensor of other elements, or null.
  // Of a tensor list: what has been put into it, which may be more than its subtype says.
  TfcItemsKind itemsKind;
  TfcShape items;
} TfcFact;

TfcShape tfcShapeOfType(TfcRun *run, MlirType type);
MlirType tfcTypeOfShape(TfcShape shape, MlirType element);
TfcFact tfcFactOfType(TfcRun *run, MlirType type);
// With the elements of a small dense constant.
TfcFact tfcFactOfConstant(TfcRun *run, MlirAttribute constant);

// The shape of a tensor that has one of the two.
TfcShape tfcJoinShapes(TfcRun *run, TfcShape a, TfcShape b);
// The shape of a tensor that has both. False if none can.
bool tfcMeetShapes(TfcRun *run, TfcShape a, TfcShape b, TfcShape *both);

bool tfcIsSameFact(const TfcFact *a, const TfcFact *b);
// Makes `fact` cover `other` too. Returns whether that changed it.
bool tfcWidenFact(TfcRun *run, TfcFact *fact, const TfcFact *other);
// Adds what the declared type says. If they conflict, it leaves only that, and returns false.
bool tfcNarrowFact(TfcRun *run, TfcFact *fact, const TfcFact *declared);
