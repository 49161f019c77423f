// The translations of tfc-translate, and its flags.
#pragma once
#include "bridge/program.h"
#include "format/graphdef/tf_form.h"
#include "format/lite/lite.h"

typedef enum {
  kGraphDefToMlir,
  kGraphDefToSplattedMlir,
  kMlirToGraphDef,
  kSignaturesToMlirLite,
  kSignaturesToMlir,
  kObjectGraphToMlir,
  kLiteToMlir,
  kMlirToLite,
  kTranslationCount,

  kInput = kTranslationCount,
  kOutput,
  kSplitInputFile,
  kPrintAfterAll,
  kInputArrays,
  kInputDataTypes,
  kInputShapes,
  kOutputArrays,
  kControlOutputArrays,
  kPruneUnusedNodes,
  kGraphAsFunction,
  kSoftPlacement,
  kCompileDeviceType,
  kConvertLegacyFedInputs,
  kUpgradeLegacy,
  kUseOutputShapes,
  kInferShapes,
  kSetOriginalNames,
  kDebugInfo,
  kExportEntryToLibrary,
  kExportOriginalNames,
  kTags,
  kExportedNames,
  kEmitBuiltinOps,
  kEmitFlexOps,
  kEmitCustomOps,
  kUseBufferOffset,
  kDisableDeduping,
  kStripDebugInfo,
  kLiteInputs,
  kLiteOutputs,
  kPruneLite,
  kUseExternalConstant,
  kFlagCount
} TfcTranslateFlag;

extern TfcFlag tfcTranslateFlags[kFlagCount + 1];
static inline bool isGiven(TfcTranslateFlag flag) { return tfcTranslateFlags[flag].isGiven; }
static inline MlirStringRef valueOf(TfcTranslateFlag flag) { return tfcTranslateFlags[flag].value; }

// These report at `file`, and return null on failure. A module is verified.
bool tfcReadFeeds(TfcRun *run, MlirLocation file, TfcEntrySpec *spec);
MlirModule tfcTranslateGraphDef(TfcRun *run, MlirStringRef file, MlirStringRef bytes);
MlirOperation tfcParseModuleToExport(TfcRun *run, MlirStringRef file, MlirStringRef bytes);
MlirModule tfcTranslateLite(TfcRun *run, MlirStringRef file, MlirStringRef bytes);
const TfcLiteOutput *tfcTranslateToLite(TfcRun *run, MlirStringRef file, MlirStringRef bytes);
Tfc__GraphDef *tfcTranslateToGraphDef(TfcRun *run, MlirStringRef file, MlirStringRef bytes);
MlirModule tfcTranslateSavedModel(TfcRun *run, MlirStringRef path, TfcTranslateFlag translation);
// It lasts as long as the run.
MlirModule tfcOwnModule(TfcRun *run, MlirModule module);
// Verifies the module, and runs the passes.
bool tfcVerifyAndRun(MlirModule module, const char *pipeline);
