// Which operands of which ops are weights that a kernel can take as int8.
#pragma once
#include "ir/ir.h"

typedef struct {
  TfcOpKind op;
  uint64_t weights; // A bit for each operand.
  int axis;         // Along which each slice may have a scale of its own, or -1.
  bool setsAsymmetric;
  bool isRecurrent; // Its kernel needs all its weights of one type.
} TfcWeightRule;

enum { kTfcWeightAxisCount = 5 }; // From -1 to the highest of any rule.

// Null for an op without weights.
const TfcWeightRule *tfcWeightRuleOf(MlirOperation op);
static inline bool tfcIsWeightOperand(const TfcWeightRule *rule, intptr_t index) {
  return rule && index < 64 && rule->weights >> index & 1;
}
// Tells the op, if it has that choice, to quantize its input around a zero point of its own.
void tfcNoteInt8Weights(TfcRun *run, MlirOperation op);

// The value that `A=x,B=y` gives a custom op's code. Null data for any other op.
MlirStringRef tfcSettingForCustomOp(MlirStringRef settings, MlirOperation op);
// Reports at `function` unless each entry is a code, `=` and a value that `isValid`.
bool tfcCheckCustomSettings(MlirOperation function, MlirStringRef settings,
                            bool (*isValid)(MlirStringRef value), const char *example);
bool tfcIsTruthValue(MlirStringRef value);
