// MlirOptMain for tfc-opt. It is linked into the driver only, not into the library.
#pragma once
#include <mlir-c/IR.h>

#ifdef __cplusplus
extern "C" {
#endif

// Returns the exit status.
int tfcOptMain(int argc, char **argv, MlirDialectRegistry registry);

#ifdef __cplusplus
}
#endif
