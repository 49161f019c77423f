// MLIR's opt driver for tfc-opt. It is linked into the driver only, not into the library.
#pragma once
#include "pass/pass_def.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
  const char *version;
  // Sees text input before MLIR does. False, after a message, refuses it.
  bool (*checkText)(MlirStringRef fileName, MlirStringRef text);
  // With --mlir-pass-statistics: after each run of one of our passes, one call at a time.
  void (*addCounts)(void *data, const TfcPassDef *pass, const int64_t *counts);
  void *data;
} TfcDriverHooks;

// Returns the exit status. The process has to end soon after: the IR is not freed.
int tfcOptMain(int argc, char **argv, MlirDialectRegistry dialects, const TfcDriverHooks *hooks);

#ifdef __cplusplus
}
#endif
