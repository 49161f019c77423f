// An equation that parses, expands and fits its shapes has one label for each axis, and labels its
// output only with labels of its inputs.
#include "support/einsum_equation.h"

#include "fuzz.h"

static int takeByte(MlirStringRef *bytes) {
  if (!bytes->length) return 0;
  --bytes->length;
  return (unsigned char)*bytes->data++;
}

static void checkLabels(const TfcEinsumEquation *equation, const TfcInts *shapes,
                        const int64_t *sizes) {
  bool isInInput[kTfcEinsumLabelCount] = {0};
  for (intptr_t i = 0; i < equation->inputCount; ++i) {
    REQUIRE(equation->inputs[i].count == shapes[i].count);
    for (intptr_t axis = 0; axis < shapes[i].count; ++axis) {
      int64_t label = equation->inputs[i].data[axis], size = shapes[i].data[axis];
      isInInput[label] = true;
      REQUIRE(size == -1 || size == sizes[label] || (size == 1 && label >= kTfcFirstUnnamedLabel));
    }
  }
  for (intptr_t axis = 0; axis < equation->output.count; ++axis)
    REQUIRE(isInInput[equation->output.data[axis]]);
}

static void checkEquation(TfcArena *arena, MlirStringRef text, MlirStringRef choices) {
  TfcEinsumEquation equation;
  if (tfcParseEinsum(arena, text, &equation)) return;
  REQUIRE(equation.inputCount == 1 || equation.inputCount == 2);
  intptr_t ranks[2] = {0};
  TfcInts shapes[2] = {0};
  for (intptr_t i = 0; i < equation.inputCount; ++i) {
    int choice = takeByte(&choices);
    intptr_t demanded = tfcEinsumTermRank(equation.inputs[i]);
    ranks[i] = choice || demanded < 0 ? choice : demanded;
    shapes[i] = (TfcInts){TFC_NEW(arena, int64_t, ranks[i]), ranks[i]};
  }
  if (tfcExpandEinsum(arena, &equation, ranks)) return;
  for (intptr_t i = 0; i < equation.inputCount; ++i)
    for (intptr_t axis = 0; axis < ranks[i]; ++axis)
      shapes[i].data[axis] = takeByte(&choices) % 5 - 1;
  int64_t sizes[kTfcEinsumLabelCount];
  if (!tfcEinsumSizes(&equation, shapes, sizes)) checkLabels(&equation, shapes, sizes);
}

// The input is an equation and, on a second line, bytes that choose the ranks and the sizes.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  MlirStringRef choices = {(const char *)data, size}, text = tfcTextSplit(&choices, '\n');
  TfcArena arena = {0};
  checkEquation(&arena, text, choices);
  tfcArenaFree(&arena);
  return 0;
}
