// What TensorFlow's XLA kernels declare of their operands.
#pragma once
#include "table/op_def.h"

// An operand, or a list of them, whose value XLA needs while it compiles the op.
typedef struct {
  TfcOpKind op;
  const char *operand;
} TfcConstantOperand;

// The rows of one op stand together. Ends in a zeroed row.
extern const TfcConstantOperand tfcXlaConstantOperands[];
// The ops whose results XLA knows without the values of their operands. Ends in a zero.
extern const TfcOpKind tfcXlaShapeReaders[];
