// The `dimension_numbers` of XLA's ops: a serialized message that has only integers.
#pragma once
#include "ir/ir.h"

enum {
  kTfcGatherOffsetDims = 1,
  kTfcGatherCollapsedDims = 2,
  kTfcGatherIndexVectorDim = 4,
  kTfcGatherOperandBatchingDims = 5,
};

enum {
  kTfcConvKernelInputFeature = 3,
  kTfcConvKernelOutputFeature = 4,
  kTfcConvKernelSpatial = 6,
  kTfcConvInputBatch = 7,
  kTfcConvInputFeature = 8,
  kTfcConvOutputBatch = 9,
  kTfcConvOutputFeature = 10,
  kTfcConvInputSpatial = 11,
  kTfcConvOutputSpatial = 12,
};

// The integers of each field, by its number.
typedef struct {
  TfcInts fields[kTfcConvOutputSpatial + 1];
} TfcDimensionNumbers;

// False if the attribute is no such message, or has a number that no dimension can have.
bool tfcReadDimensionNumbers(TfcRun *run, MlirOperation op, TfcDimensionNumbers *numbers);

// A field that is not repeated.
static inline int64_t tfcDimensionNumber(const TfcDimensionNumbers *numbers, int field) {
  return numbers->fields[field].count ? TFC_LAST(numbers->fields[field]) : 0;
}

// TensorFlow's message if a tf.XlaConvV2 cannot take operands of these static sizes, or else null.
const char *tfcXlaConvolutionFault(TfcRun *run, MlirOperation op, TfcInts input, TfcInts kernel,
                                   int64_t groups);
