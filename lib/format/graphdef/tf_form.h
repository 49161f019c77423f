// Graphs in the forms that TensorFlow's own importer gives, which are lossy.
#pragma once
#include "format/graphdef/import.h"

typedef struct {
  MlirStringRef name; // `node` or `node:k`.
  int dataType;       // DT_INVALID for the node's own.
  MlirType shape;     // Any tensor type of this shape.
  MlirType subtype;   // Of a resource, or null.
} TfcFeed;

// The part of a graph that becomes one function.
typedef struct {
  TFC_VECTOR(TfcFeed) feeds;
  TfcTexts fetches, controlFetches;
  bool prunes, convertsLegacyFeeds;
  bool isFunction; // `_Arg` and `_Retval` nodes say what the function takes and gives.
  bool allowsSoftPlacement;
  MlirStringRef compileDeviceType;
} TfcEntrySpec;

// Zero it, set `keepsOriginalNames` and the importer's own options, and call tfcStartTfImport.
typedef struct {
  TfcImporter importer;
  bool keepsOriginalNames;
  const Tfc__GraphDef *graph;
  MlirModule module;  // The caller's to destroy, also after a failure.
  TfcTextMap symbols; // By the name of each function that is mentioned, an MlirStringRef *.
  TfcTextMap takenSymbols;
  intptr_t importedCount;
} TfcTfImport;

bool tfcStartTfImport(TfcTfImport *import, TfcRun *run, MlirLocation file,
                      const Tfc__GraphDef *graph);
// Appends a public function. Null on failure.
MlirOperation tfcImportEntry(TfcTfImport *import, MlirStringRef name, const TfcEntrySpec *spec);
// The symbol that a function of the library has or will have.
MlirStringRef tfcMentionFunction(TfcTfImport *import, MlirStringRef name);
// Appends the functions that were mentioned, and those that they mention.
bool tfcImportMentionedFunctions(TfcTfImport *import);
