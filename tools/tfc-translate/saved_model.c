// The three imports into tf_saved_model: the library's importers, with the passes between them.
#include "dialect/tf_executor/islands.h"
#include "format/reader.h"
#include "format/saved_model/exports.h"
#include "format/saved_model/variables.h"
#include "pass/pass_def.h"
#include "translate.h"

typedef struct {
  MlirOperation function;
  bool succeeded;
} Conversion;

static void convertReferences(void *data) {
  Conversion *conversion = data;
  conversion->succeeded =
      tfcRunPassNamed("tf-readonly-references-to-resources", conversion->function);
}

// Returns why the function cannot take its variables as parameters, or null.
static const char *makeFunctional(TfcRun *run, MlirOperation function) {
  if (tfcDissolveObstacle(tfcSoleGraph(function)).ptr)
    return "it has V1 control flow. -savedmodel-signaturedefs-to-mlir-lite imports that";
  tfcRunPassNamed("tf-executor-graph-pruning", function);
  tfcRunPassNamed("tf-executor-to-functional-conversion", function);
  Conversion conversion = {function};
  tfcCatchError(run, convertReferences, &conversion);
  return conversion.succeeded ? NULL
                              : "it does more with a reference variable than read it. "
                                "-savedmodel-signaturedefs-to-mlir-lite imports that";
}

static bool isVariable(MlirOperation op) {
  return TFC_IS_ANY_OP(op, tf_VarHandleOp, tf_VariableV2, tf_Variable);
}

// An initializer may stay as it is while no signature shares a variable with it.
static bool checkInitializer(TfcSavedImport *import, MlirOperation initializer,
                             const char *obstacle) {
  TfcRun *run = import->run;
  TfcTextMap own = {0};
  TFC_FOR_EACH (variable, tfcCollectIf(run, initializer, isVariable))
    tfcTextSetAdd(run->arena, &own, tfcStringAttr(variable, attr_shared_name));
  TFC_FOR_EACH (variable, tfcCollectIf(run, tfcParent(initializer), isVariable))
    if (!tfcIsWithin(variable, initializer) &&
        tfcTextMapFind(&own, tfcStringAttr(variable, attr_shared_name)))
      return tfcErrorAt(import->file, "cannot import the initializer: %s", obstacle);
  return true;
}

static bool makeAllFunctional(TfcSavedImport *import) {
  TfcRun *run = import->run;
  MlirOperation initializer = TFC_NO_OP;
  const char *inInitializer = NULL;
  TFC_FOR_EACH (function, tfcFunctions(run, tfcModuleOfImport(import))) {
    const char *obstacle = makeFunctional(run, function);
    if (!obstacle || !tfcIsPublic(function)) continue;
    if (tfcHasAttr(function, mark_tf_saved_model_initializer_type)) {
      initializer = function;
      inInitializer = obstacle;
      continue;
    }
    MlirAttribute name =
        mlirArrayAttrGetElement(tfcAttr(function, mark_tf_saved_model_exported_names), 0);
    if (!tfcLeaveOut(import, tfcAsString(name), obstacle)) return false;
    tfcErase(run, function);
  }
  return !initializer.ptr || checkInitializer(import, initializer, inInitializer);
}

// The values are the checkpoint's, so what the initializer writes to variables has to stay.
static bool importWithVariables(TfcSavedImport *import) {
  TfcRun *run = import->run;
  MlirModule module = import->graphs.module;
  TfcVariables variables;
  if (!tfcImportSignatures(import, false) || !tfcVerifyAndRun(module, "") ||
      !makeAllFunctional(import) ||
      !tfcOpenVariables(run, import->folder, import->meta, NULL, &variables))
    return false;
  tfcMarkUnrestoredHandles(import, &variables);
  const char *unfinished = mark_tf_saved_model_under_construction;
  tfcSetAttr(run, tfcModuleOfImport(import), unfinished, mlirUnitAttrGet(run->context));
  if (!tfcVerifyAndRun(module, "symbol-dce,tf-promote-var-handles-to-args") ||
      !tfcLiftVariables(import, &variables) ||
      !tfcVerifyAndRun(
          module, "tf-saved-model-dedup-bound-input-binding-pass,tf-shape-inference,canonicalize"))
    return false;
  tfcRemoveAttr(run, tfcModuleOfImport(import), unfinished);
  return true;
}

static bool importObjectGraph(TfcSavedImport *import) {
  TfcRun *run = import->run;
  MlirModule module = import->graphs.module;
  if (!tfcImportTraces(import) || !tfcVerifyAndRun(module, "tf-shape-inference") ||
      !tfcExportObjects(import))
    return false;
  const char *unfinished = mark_tf_saved_model_under_construction;
  tfcSetAttr(run, tfcModuleOfImport(import), unfinished, mlirUnitAttrGet(run->context));
  bool succeeded = tfcVerifyAndRun(module, "tf-saved-model-dedup-bound-input-binding-pass");
  tfcRemoveAttr(run, tfcModuleOfImport(import), unfinished);
  return succeeded;
}

static const Tfc__MetaGraphDef *readMetaGraph(TfcRun *run, MlirStringRef path, TfcInput *input) {
  const char *problem = tfcOpenInput(run->arena, path, input);
  MlirLocation file = tfcFileLocation(run, input->file);
  if (problem || !tfcIsSavedModelInput(input)) {
    tfcErrorAt(file, "%s", problem ? problem : "this translation takes the folder of a SavedModel");
    return NULL;
  }
  const Tfc__SavedModel *model = tfcParseSavedModelInput(run, input);
  MlirStringRef tags = isGiven(kTags) ? valueOf(kTags) : tfcText("serve");
  intptr_t index =
      model ? tfcFindMetaGraph(run, file, model, tfcTextParts(run->arena, tags, ',')) : -1;
  return index < 0 ? NULL : model->meta_graphs[index];
}

MlirModule tfcTranslateSavedModel(TfcRun *run, MlirStringRef path, TfcTranslateFlag translation) {
  TfcInput input;
  const Tfc__MetaGraphDef *meta = readMetaGraph(run, path, &input);
  TfcSavedImport *import = TFC_NEW(run->arena, TfcSavedImport, 1);
  *import = (TfcSavedImport){run, tfcFileLocation(run, path), input.folder, meta,
                             tfcTextParts(run->arena, valueOf(kExportedNames), ',')};
  bool succeeded = meta && tfcStartSavedImport(import) &&
                   (translation == kSignaturesToMlirLite ? tfcImportSignatures(import, true)
                    : translation == kSignaturesToMlir   ? importWithVariables(import)
                                                         : importObjectGraph(import)) &&
                   tfcFinishSavedImport(import) && tfcVerifyAndRun(import->graphs.module, "");
  return succeeded ? import->graphs.module : (MlirModule){0};
}
