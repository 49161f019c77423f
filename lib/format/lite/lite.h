// .tflite files as modules of tfl, and back. docs/lite.md has the correspondence.
#pragma once
#include "ir/ir.h"

typedef struct {
  TfcTexts inputs, outputs; // Tensors that replace those of the first subgraph.
  bool prunes;              // Only what its outputs need is imported.
  bool usesExternalConstants;
} TfcLiteImportOptions;

static inline bool tfcIsLiteFile(MlirStringRef bytes) {
  return bytes.length >= 8 && !memcmp(bytes.data + 4, "TFL3", 4);
}

// A verified module that the caller owns, or null after an error. It does not borrow `bytes`.
MlirModule tfcImportLite(TfcRun *run, MlirStringRef file, MlirStringRef bytes,
                         TfcLiteImportOptions options);

typedef struct {
  bool refusesBuiltins, refusesFlexOps, refusesCustomOps;
  bool putsDataOutside, sharesNoBuffers, stripsNames;
} TfcLiteExportOptions;

typedef struct TfcLiteOutput TfcLiteOutput;
// Of a verified module. Null after an error. It lives in the run, and borrows from the context.
const TfcLiteOutput *tfcExportLite(TfcRun *run, MlirOperation module, TfcLiteExportOptions options);
// A TfcProducer of that.
void tfcWriteLite(const void *output, MlirStringCallback write, void *data);
