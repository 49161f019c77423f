// What C has no portable call for, from LLVM's support library and C++'s.
#pragma once
#include <mlir-c/IR.h>

#ifdef __cplusplus
extern "C" {
#endif

// The bytes of a file, or of stdin for "-", followed by a NUL. They live until `*owner` goes to
// tfcShimReleaseFile. Returns 0 or an errno.
int tfcShimReadFile(MlirStringRef path, MlirStringRef *bytes, void **owner);
void tfcShimReleaseFile(void *owner);
// Removes a folder and all in it, without following links.
void tfcShimRemoveTree(const char *path);

// Unlike strtod and printf, these two ignore the locale.
bool tfcShimParseReal(MlirStringRef text, double *value);
enum { kTfcRealTextSize = 32 };
// The fewest digits that read back as the same double, or the same float. Returns the length.
size_t tfcShimPrintReal(double value, bool isFloat, char text[kTfcRealTextSize]);

bool tfcShimIsUtf8(MlirStringRef text);
// Dictionaries, arrays, strings, booleans and integers. Anything else is null.
void tfcShimPrintJson(MlirAttribute value, MlirStringCallback write, void *data);

// Whether any pass or pipeline is registered under this name.
bool tfcShimIsPassName(MlirStringRef name);
// As LLVM reads an option.
bool tfcShimIsInteger(MlirStringRef text);
bool tfcShimIsFloat(MlirStringRef text);
unsigned tfcShimEditDistance(MlirStringRef a, MlirStringRef b);

#ifdef __cplusplus
}
#endif
