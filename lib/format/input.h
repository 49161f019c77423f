// Tells what kind of input a path is.
#pragma once
#include "support/text.h"

typedef enum {
  kTfcMlirInput, // Text or bytecode.
  kTfcGraphDefInput,
  kTfcGraphDefTextInput,
  kTfcSavedModelInput,
  kTfcSavedModelTextInput,
  kTfcLiteInput,
} TfcInputKind;

typedef struct {
  TfcInputKind kind;
  MlirStringRef file;   // As messages name it.
  MlirStringRef folder; // Of a SavedModel.
  MlirStringRef bytes;  // They live as long as the arena.
  void *owner;          // Theirs.
  int readError;        // The errno, if that is why it did not open.
} TfcInput;

static inline bool tfcIsSavedModelInput(const TfcInput *input) {
  return input->kind == kTfcSavedModelInput || input->kind == kTfcSavedModelTextInput;
}

// Each returns null, or a sentence on `input->file` that says what it is and what to do.
// "-" is stdin.
const char *tfcOpenInput(TfcArena *arena, MlirStringRef path, TfcInput *input);
// Sets the kind from `file` and `bytes`.
const char *tfcRecognizeInput(TfcInput *input);
// For bytes that are not what their name promises. Null if they are nothing that we know.
const char *tfcExplainBytes(MlirStringRef bytes, TfcInputKind promised);

// The saved_model.pb or saved_model.pbtxt of a folder; null data if it has neither.
MlirStringRef tfcFindModelFile(TfcArena *arena, MlirStringRef folder);
// The folder that `path` is or, as the file of a SavedModel, stands for. Null for other paths.
MlirStringRef tfcModelFolderOf(TfcArena *arena, MlirStringRef path);
