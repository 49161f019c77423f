#include "dialect/tf/dimension_numbers.h"

#include "support/varint.h"

#include <inttypes.h>

enum { kVarint = 0, kPacked = 2 };

static bool takeDimension(TfcRun *run, MlirStringRef *bytes, TfcInts *field) {
  uint64_t value;
  if (!tfcTakeVarint(bytes, &value) || value > kTfcMaxRank) return false;
  TFC_PUSH(run->arena, *field, (int64_t)value);
  return true;
}

bool tfcReadDimensionNumbers(TfcRun *run, MlirOperation op, TfcDimensionNumbers *numbers) {
  *numbers = (TfcDimensionNumbers){0};
  for (MlirStringRef bytes = tfcStringAttr(op, attr_dimension_numbers); bytes.length;) {
    uint64_t tag, length;
    if (!tfcTakeVarint(&bytes, &tag) || tag >> 3 > kTfcConvOutputSpatial) return false;
    TfcInts *field = &numbers->fields[tag >> 3];
    if ((tag & 7) == kVarint) {
      if (!takeDimension(run, &bytes, field)) return false;
      continue;
    }
    if ((tag & 7) != kPacked || !tfcTakeVarint(&bytes, &length) || length > bytes.length)
      return false;
    for (MlirStringRef packed = {bytes.data, length}; packed.length;)
      if (!takeDimension(run, &packed, field)) return false;
    tfcTextDropFront(&bytes, length);
  }
  return true;
}

static const char *rankFault(TfcRun *run, const char *operand, intptr_t rank) {
  return tfcFormat(run->arena,
                   "%s tensor argument is %td which is invalid, since %s tensor argument must has "
                   "a rank greater than 2.",
                   operand, rank, operand)
      .data;
}

const char *tfcXlaConvolutionFault(TfcRun *run, MlirOperation op, TfcInts input, TfcInts kernel,
                                   int64_t groups) {
  if (input.count <= 2) return rankFault(run, "input", input.count);
  if (kernel.count <= 2) return rankFault(run, "kernel", kernel.count);
  if (input.count != kernel.count)
    return "both input tensor and kernel tensor must have same number of dimensions.";
  if (groups <= 0)
    return tfcFormat(run->arena, "feature_group_count must be a positive number, got %" PRId64,
                     groups)
        .data;
  TfcDimensionNumbers numbers;
  if (!tfcReadDimensionNumbers(run, op, &numbers)) return NULL;
  int64_t given = tfcDimensionNumber(&numbers, kTfcConvInputFeature);
  int64_t taken = tfcDimensionNumber(&numbers, kTfcConvKernelInputFeature);
  int64_t made = tfcDimensionNumber(&numbers, kTfcConvKernelOutputFeature);
  if (given >= input.count || taken >= kernel.count || made >= kernel.count) return NULL;
  if (tfcProduct(TFC_INTS(kernel.data[taken], groups)) != input.data[given])
    return tfcFormat(run->arena,
                     "Expected the size of kernel_input_features (value %" PRId64
                     ") in rhs times feature_group_count (value %" PRId64
                     ") in lhs should equal the size of the z dimension (value %" PRId64
                     ") in lhs.",
                     kernel.data[taken], groups, input.data[given])
        .data;
  if (kernel.data[made] % groups == 0) return NULL;
  return tfcFormat(run->arena,
                   "Expected output feature dimension (value %" PRId64
                   ") to be divisible by feature_group_count (value %" PRId64 ").",
                   kernel.data[made], groups)
      .data;
}
