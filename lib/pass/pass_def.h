// A pass as one constant descriptor. Its flag, --help, the C API and the reference come from it.
#pragma once
#include <mlir-c/IR.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct TfcRun TfcRun;

typedef enum {
  kTfcBoolOption,       // bool
  kTfcIntOption,        // int64_t
  kTfcStringOption,     // MlirStringRef, initially empty
  kTfcIntListOption,    // TfcInts
  kTfcStringListOption, // TfcTexts
} TfcOptionKind;

// The layout of every TFC_VECTOR.
typedef struct {
  void *data;
  intptr_t count, capacity;
} TfcOptionList;

enum { kTfcMaxOptionsSize = 256 };

typedef struct {
  const char *name;
  TfcOptionKind kind;
  size_t offset; // Of its field in the pass's options struct.
  int64_t initial;
  const char *help;
} TfcOptionDef;

typedef struct {
  const char *name, *help;
} TfcStatisticDef;

typedef struct {
  const char *name;
  const char *anchor;      // "builtin.module" or "func.func".
  const char *summary;     // One line, for --help.
  const char *description; // Markdown, for the reference. It says what the pass leaves out.
  // What it does differently from TensorFlow on purpose, one short sentence or two each.
  const char *const *differences;
  const TfcOptionDef *options;       // Ends in a zeroed row.
  const TfcStatisticDef *statistics; // The same. The pass adds to run->counts[i].
  bool (*run)(TfcRun *run, MlirOperation op);
} TfcPassDef;

typedef struct {
  const char *title;
  const TfcPassDef *const *passes; // Null-terminated.
} TfcPassFamily;

// Null-terminated. These two are defined in passes/.
extern const TfcPassFamily *const tfcPassFamilies[];
const TfcPassDef *tfcPassDefNamed(MlirStringRef name);

typedef enum { kTfcPassFailed, kTfcPassSucceeded, kTfcPassChangedNothing } TfcPassOutcome;
TfcPassOutcome tfcRunPass(const TfcPassDef *def, MlirOperation op, const void *options,
                          int64_t *counts, void *pass);
// Runs one of our passes without a pass manager. Its options are zero, and it must run no other.
bool tfcRunPassNamed(const char *name, MlirOperation op);

#ifdef __cplusplus
}
#endif
