// What TensorFlow's XLA kernels declare of their operands.
#pragma once

// An operand, or a list of them, whose value XLA needs while it compiles the op.
typedef struct {
  const char *op, *operand;
} TfcConstantOperand;

// The rows of one op stand together. Ends in a zeroed row.
extern const TfcConstantOperand tfcXlaConstantOperands[];
// The ops whose results XLA knows without the values of their operands. Null-terminated.
extern const char *const tfcXlaShapeReaders[];
