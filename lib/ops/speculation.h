// Which ops may run although the program would not have run them, such as before a loop.
#pragma once
#include <mlir-c/IR.h>

#ifdef __cplusplus
extern "C" {
#endif

// Whether the op, apart from any effects, cannot fail on the values of its operands.
bool tfcIsSpeculatable(MlirOperation op);

#ifdef __cplusplus
}
#endif
