// What stands behind a TfcModel. The drivers come here for inputs that they have opened already.
#pragma once
#include "format/input.h"
#include "pass/model_source.h"
#include "tfpasses/tfpasses.h"

typedef struct {
  MlirModule module;
  intptr_t metaGraph; // Its number in the SavedModel.
  TfcModelSource *source;
} TfcModelGraph;

typedef struct {
  TfcArena arena;
  TfcRun run;
  MlirLocation file;
  TfcTexts inputs; // The resolved paths that an output must stay clear of.
  const Tfc__OpList *userOps;
  TFC_VECTOR(TfcModelGraph) graphs;
  bool ownsModules, isLite;
  bool isSavedLast;        // Nothing reads the modules after tfcSaveModel, which may spoil them.
  int64_t artifactVersion; // To write, or 0 for the usual one.

  // Only of a SavedModel.
  Tfc__SavedModel *saved;
  MlirStringRef folder, bytes;
} TfcModelState;

// Null after an error.
TfcModelState *tfcStartModel(MlirContext context, const TfcReadOptions *options);
void tfcFreeModel(TfcModelState *model);
// Notes a path that no output may harm.
void tfcProtectInput(TfcModelState *model, MlirStringRef path);
// The bytes of a SavedModel have to live as long as the model. Without tags, `wantsOneGraph`
// imports only the meta graph that a format of one graph would take.
bool tfcLoadModel(TfcModelState *model, const TfcInput *input, const TfcReadOptions *options,
                  bool wantsOneGraph);
bool tfcAdoptModule(TfcModelState *model, MlirModule module, MlirStringRef baseModel);
// Of the meta graphs with these numbers, the position of the one that a format of one graph takes.
// It warns of the others.
intptr_t tfcChooseGraph(TfcModelState *model, TfcInts metaGraphs);

// The modules are verified.
bool tfcDescribeModel(TfcModelState *model, TfcDescriptionForm form, MlirStringRef signature,
                      MlirStringCallback write, void *data);

// Whether tfcSaveModel could write there. Asking first spares a run whose output has no place.
bool tfcCheckModelOutput(TfcModelState *model, TfcFormat format, MlirStringRef path,
                         bool overwrites);
// The modules are verified.
bool tfcSaveModel(TfcModelState *model, TfcFormat format, MlirStringRef path, bool overwrites);
// Null after an error. It is within the size that TensorFlow reads.
Tfc__GraphDef *tfcGraphDefOf(TfcRun *run, MlirLocation file, MlirModule module, bool isText,
                             const Tfc__OpList *userOps);
