// What import and export both know of an operator's options.
#pragma once
#include "format/lite/schema.h"

enum { kTfcLiteIntermediateCount = 5 };
// The attributes of an LSTM that hold the types of its intermediates, in their order.
extern const char *const tfcLiteIntermediateNames[kTfcLiteIntermediateCount];

// Whether its numbers are those of subgraphs.
bool tfcNamesSubgraphs(TfcLiteFieldId field);
// Whether it repeats the element type of the op's last result, and is no attribute.
bool tfcIsDerivedField(TfcLiteFieldId field);
