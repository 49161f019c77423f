// What every pass includes.
#pragma once
#include "ir/ir.h"
#include "pass/pass_def.h"

// The kind of an option follows from the type of its field. `initial` is 0 for a list.
// NOLINTBEGIN(bugprone-macro-parentheses): the argument stands for a whole association
#define TFC_OPTION(Options, field, name, initial, help)                                            \
  {name,                                                                                           \
   _Generic(((Options *)0)->field,                                                                 \
       bool: kTfcBoolOption,                                                                       \
       int64_t: kTfcIntOption,                                                                     \
       double: kTfcFloatOption,                                                                    \
       MlirStringRef: kTfcStringOption,                                                            \
       TfcInts: kTfcIntListOption,                                                                 \
       TfcTexts: kTfcStringListOption),                                                            \
   offsetof(Options, field),                                                                       \
   _Generic(initial, char *: 0, double: 0, default: initial),                                      \
   _Generic(initial, char *: 0, default: initial),                                                 \
   _Generic(initial, char *: initial, default: ""),                                                \
   help}
// NOLINTEND(bugprone-macro-parentheses)
#define TFC_OPTIONS(...) ((const TfcOptionDef[]){__VA_ARGS__, {0}})
#define TFC_STATISTICS(...) ((const TfcStatisticDef[]){__VA_ARGS__, {0}})
#define TFC_PASSES(...) ((const TfcPassDef *const[]){__VA_ARGS__, NULL})

typedef TFC_VECTOR(const TfcPassDef *) TfcPassDefs;
// Sorted by name.
TfcPassDefs tfcJobs(TfcArena *arena);

// Runs other passes on `op`, which is this pass's op or an isolated op within it. Function passes
// nest by themselves. Handles into `op` are stale afterwards.
bool tfcRunPipeline(TfcRun *run, MlirOperation op, const char *pipeline);
// The same for a pass that then ends, and that changed nothing itself. Its op has been verified
// after each of those passes, and need not be once more.
bool tfcRunPipelineLast(TfcRun *run, MlirOperation op, const char *pipeline);
