// MLIR's opt driver for tfc-opt. It is linked into the driver only, not into the library.
#pragma once
#include "bridge/program.h"
#include "pass/pass_def.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct TfcDriver TfcDriver;

typedef struct {
  const char *version;
  TfcFlag *flags;
  // Once all flags are declared, and before LLVM reads them. False, after a message, refuses them.
  bool (*checkCommandLine)(int argc, char **argv);
  // Does the work once the command line has been read.
  bool (*run)(TfcDriver *driver, MlirStringRef input, MlirStringRef output);
  // Sees text input before MLIR does. False, after a message, refuses it.
  bool (*checkText)(MlirStringRef fileName, MlirStringRef text, bool *mayHoldEmptySymbol);
  // With --mlir-pass-statistics: after each run of one of our passes, one call at a time.
  void (*addCounts)(void *data, const TfcPassDef *pass, const int64_t *counts);
  // And with what `canonicalize` has applied by then.
  void (*addPatternCount)(void *data, const TfcPattern *pattern, int64_t count);
  void *data;
} TfcDriverHooks;

// Returns the exit status. The process has to end soon after: the IR is not freed.
int tfcOptMain(int argc, char **argv, MlirDialectRegistry dialects, const TfcDriverHooks *hooks);

bool tfcDriverHasFlag(MlirStringRef name, bool *needsValue);
// The names stay.
void tfcDriverListFlags(MlirStringCallback visit, void *data);

bool tfcDriverEmitsBytecode(TfcDriver *driver);
void tfcDriverEmitBytecode(TfcDriver *driver);

// From MLIR to MLIR, as mlir-opt does it. `bytes` are those of `file`, from tfcShimReadFile.
bool tfcDriverRunOnMlir(TfcDriver *driver, MlirStringRef name, MlirStringRef bytes, void *file,
                        MlirStringRef path);
// The name of a flag that was given and that only such a run honours, or null.
const char *tfcDriverFlagForTextOnly(TfcDriver *driver);

// Any other run starts here, and is made of the steps below. The caller handles diagnostics.
MlirContext tfcDriverStart(TfcDriver *driver);
// For --mlir-timing. It lasts until the next one.
void tfcDriverBeginStep(TfcDriver *driver, const char *name);
// Reports its own errors. `bytes` are followed by a NUL.
MlirModule tfcDriverParse(TfcDriver *driver, MlirStringRef name, MlirStringRef bytes);
// Hears of each run of one of our passes, one call at a time.
typedef struct {
  void (*start)(const TfcPassDef *pass, MlirOperation op);
  void (*end)(const TfcPassDef *pass, MlirOperation op, bool succeeded);
} TfcPassWatcher;
// Leaves the module verified. `watcher` may be null.
bool tfcDriverRunPasses(TfcDriver *driver, MlirModule module, size_t inputBytes,
                        const TfcPassWatcher *watcher);
bool tfcDriverWriteText(MlirStringRef text, MlirStringRef path);
bool tfcDriverPrint(TfcDriver *driver, MlirModule module, MlirStringRef path);

#ifdef __cplusplus
}
#endif
