// Catches a wrong flag, pass name or option before LLVM reads the command line, which would suggest
// the nearest flag however far it is.
#pragma once
#include <mlir-c/Support.h>

typedef struct {
  MlirStringRef flag; // Empty unless the argument is one.
  MlirStringRef value;
  bool hasValue;
} TfcArgument;
TfcArgument tfcSplitArgument(const char *argument);

// An MlirStringCallback for an error. Its data is a bool that starts out false.
void tfcPrintErrorPiece(MlirStringRef piece, void *started);
// False after a message.
bool tfcCheckCommandLine(int argc, char **argv);
