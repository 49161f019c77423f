// Attributes that say what the types of an op's results say.
#pragma once
#include "support/text.h"

typedef enum {
  kTfcShapeOfResult,   // The shape of the one result.
  kTfcShapesOfResults, // A list with the shape of each.
  kTfcShapeOfSubtype,  // These two describe what a resource or variant holds.
  kTfcDataTypeOfSubtype,
} TfcResultAttrKind;

typedef struct {
  const char *op, *attr;
  TfcResultAttrKind kind;
  bool isRead;    // An import makes the result types from it.
  bool isDerived; // An export writes it.
} TfcResultAttr;
typedef TFC_VECTOR(const TfcResultAttr) TfcResultAttrs;

// By the op's name without `tf.` or `Stateless`.
TfcResultAttrs tfcResultAttrs(MlirStringRef op);
