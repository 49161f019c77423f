// A pass as one constant descriptor. Its flag, --help, the C API and the reference come from it.
#pragma once
#include <mlir-c/IR.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct TfcRun TfcRun;
typedef struct TfcPattern TfcPattern;

typedef enum {
  kTfcBoolOption,       // bool
  kTfcIntOption,        // int64_t
  kTfcFloatOption,      // double
  kTfcStringOption,     // MlirStringRef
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
  size_t offset;   // Of its field in the pass's options struct.
  int64_t initial; // Its default, in the field for its kind. A list starts empty.
  double initialFloat;
  const char *initialString;
  const char *help;
} TfcOptionDef;

typedef struct {
  const char *name, *help;
} TfcStatisticDef;

// When --tfc-describe says that a job would change something.
typedef enum {
  kTfcIfTrialChanges, // It changes a copy, without options.
  kTfcIfConcerned,    // Its options say what it changes, so one op that it concerns is enough.
  kTfcNeverSuggested, // It converts any model to something else.
} TfcJobSuggestion;

// A job is a pass that people with a model ask for. --help lists it, and it ends with a report.
typedef struct {
  const char *purpose; // What it is good for, in at most 50 characters.
  // The ops that it is about, if it has such. Without one it has nothing to do.
  bool (*concerns)(MlirOperation op);
  // For the report, if it is to get rid of something: the ops that are left, and what they are.
  bool (*isLeft)(MlirOperation op);
  const char *leftName;
  TfcJobSuggestion suggestion;
} TfcJobDef;

typedef struct {
  const char *name;
  const char *anchor;      // builtin_module or func_func.
  const char *summary;     // One line, for --help.
  const char *description; // Markdown, for the reference. It says what the pass leaves out.
  // What it does differently from TensorFlow on purpose, one short sentence or two each.
  const char *const *differences;
  const TfcOptionDef *options;       // Ends in a zeroed row.
  const TfcStatisticDef *statistics; // The same. The pass adds to run->counts[i].
  const TfcPattern *const *patterns; // Null-terminated tables, for tfcApplyPatterns.
  // Those whose ops or types it makes, also through the passes that it runs. `func` goes without
  // saying, and a dialect brings those that it needs itself.
  const char *const *dialects;
  bool (*run)(TfcRun *run, MlirOperation op);
  // A function pass that may also be given the module. Its functions then share one symbol table.
  bool readsCallees;
  TfcJobDef job; // Zero unless it is one.
} TfcPassDef;

typedef struct {
  const char *title;
  const TfcPassDef *const *passes; // Null-terminated.
} TfcPassFamily;

// Null-terminated. These two are defined in passes/.
extern const TfcPassFamily *const tfcPassFamilies[];
const TfcPassDef *tfcPassDefNamed(MlirStringRef name);
// The first stage of `inline`. It has no flag of its own.
extern const TfcPassDef tfcInlineCallsPass;

// Its statistics, and then one for each pattern.
intptr_t tfcPassCounterCount(const TfcPassDef *def);

typedef enum { kTfcPassFailed, kTfcPassSucceeded, kTfcPassChangedNothing } TfcPassOutcome;
TfcPassOutcome tfcRunPass(const TfcPassDef *def, MlirOperation op, const void *options,
                          int64_t *counts, void *pass);
// Runs one of our passes without a pass manager. Its options are zero, and it must run no other.
bool tfcRunPassNamed(const char *name, MlirOperation op);

#ifdef __cplusplus
}
#endif
