// Output that appears whole or not at all. It is built beside its place under another name, and
// renamed. Meanwhile the calling thread holds back the signals that end a process: one that arrives
// stops the work, and is let through once the draft is gone. Each function reports its own errors.
#pragma once
#include "ir/ir.h"

#include <signal.h>

typedef struct {
  TfcRun *run;
  MlirStringRef given, target,
      path; // As the user named it, as it resolves, and for the time being.
  sigset_t held;
} TfcDraft;

typedef void TfcProducer(const void *content, MlirStringCallback write, void *data);

// Refuses an output that is one of the inputs, lies within one or holds one. They are resolved.
bool tfcCheckOutputPlace(TfcRun *run, MlirStringRef path, TfcTexts inputs);

// "-" is stdout. That, a device and a pipe are written in place.
bool tfcWriteFile(TfcRun *run, MlirStringRef path, bool isBinary, TfcProducer *produce,
                  const void *content);

// Every start that succeeds needs a finish, which removes the draft unless it `isComplete`. A
// folder that is not empty gives way only if the draft `replaces` it.
bool tfcStartFolder(TfcDraft *draft, TfcRun *run, MlirStringRef path);
bool tfcAddFile(const TfcDraft *draft, const char *name, TfcProducer *produce, const void *content);
// Copies all that is in the resolved folder `source`, but for these names at its top. What cannot
// be copied is left out with a warning, or is an error if it is or lies within one of `needed`.
bool tfcAddCopies(const TfcDraft *draft, MlirStringRef source, const char *const *skipped,
                  const char *const *needed);
bool tfcFinishFolder(TfcDraft *draft, bool isComplete, bool replaces);
