// What our programs need of LLVM to start. It is linked into them only, not into the library.
#pragma once
#include <mlir-c/IR.h>

#ifdef __cplusplus
extern "C" {
#endif

// A list of them ends in a zeroed one.
typedef struct {
  const char *name;      // Null for the argument that is no flag.
  const char *valueName; // Null for a switch.
  const char *help;
  bool isValueOptional;

  bool isGiven; // For a switch: and not as `=false`.
  MlirStringRef value;
} TfcFlag;

// Declares the flags, and has a crash and an interrupt reported under the program's name.
void tfcBridgeStartProgram(const char *name, const char *version, TfcFlag *flags);

typedef struct {
  const char *name, *version, *overview;
  TfcFlag *flags;
  bool (*run)(void);
} TfcProgram;
// The whole of a program that has its own flags and MLIR's for printing. Returns the exit status.
int tfcBridgeRunProgram(int argc, char **argv, const TfcProgram *program);

// Text or bytecode, followed by a NUL, with `name` in its locations. Null after an error.
MlirModule tfcBridgeParseModule(MlirContext context, MlirStringRef name, MlirStringRef bytes);

// The text of an op says little to someone who has a model, and can be very long.
void tfcBridgeHideOpsInDiagnostics(MlirContext context);
// For what takes long to free when the process is about to end. It does not count as a leak.
void tfcBridgeNeverFree(const void *memory);

#ifdef __cplusplus
}
#endif
