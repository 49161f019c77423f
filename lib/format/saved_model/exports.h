// The imports into the tf_saved_model dialect, and what they share.
#pragma once
#include "format/graphdef/tf_form.h"
#include "format/saved_model/meta_graph.h"
#include "format/saved_model/variables.h"

typedef struct {
  TfcRun *run;
  MlirLocation file;
  MlirStringRef folder;
  const Tfc__MetaGraphDef *meta;
  TfcTexts wanted; // The exported names that were asked for; none for all.
  TfcTfImport graphs;
} TfcSavedImport;

// Set the first five fields. `graphs.module` is the caller's to destroy, also after a failure.
bool tfcStartSavedImport(TfcSavedImport *import);
static inline MlirOperation tfcModuleOfImport(const TfcSavedImport *import) {
  return mlirModuleGetOperation(import->graphs.module);
}
// Checks that each name that was asked for is exported, and puts the module in order.
bool tfcFinishSavedImport(TfcSavedImport *import);

// A function for each signature, the initializer, and if `restores` the restore op.
bool tfcImportSignatures(TfcSavedImport *import, bool restores);
// Gives each parameter that has a `tf.resource_name` a global tensor with the checkpoint's value.
// The first step marks the handles that have none, so that they do not become parameters.
void tfcMarkUnrestoredHandles(TfcSavedImport *import, const TfcVariables *variables);
bool tfcLiftVariables(TfcSavedImport *import, TfcVariables *variables);

// Every function of the library, with the traces of the object graph public.
bool tfcImportTraces(TfcSavedImport *import);
// Then exports those, and makes global tensors of the objects that they are bound to.
bool tfcExportObjects(TfcSavedImport *import);

bool tfcIsWanted(const TfcSavedImport *import, MlirStringRef name);
// A warning, or if the thing was asked for by name an error. Returns whether the import goes on.
bool tfcLeaveOut(const TfcSavedImport *import, MlirStringRef name, const char *reason);
// An op at the end of the module, with `name` or else a numbered form of it. Returns its symbol.
MlirAttribute tfcAddSymbolOp(TfcSavedImport *import, TfcOpKind kind, MlirStringRef name,
                             TfcAttrs attrs);
MlirAttribute tfcAddAsset(TfcSavedImport *import, intptr_t index, const Tfc__AssetFileDef *asset);
