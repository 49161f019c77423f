// The signatures of a meta graph, its initializer and its restore op as functions.
#include "format/saved_model/exports.h"
#include "ir/signature.h"

static MlirAttribute indexPath(TfcRun *run, TfcSignatureTensor tensor) {
  TfcAttrValues path = TFC_ATTR_VALUES(tfcMakeText(run, tensor.key), tfcMakeI64(run, tensor.part));
  return tfcMakeArray(run, TFC_SLICE(path, 0, tensor.part < 0 ? 1 : 2));
}

static void addIndexPaths(TfcRun *run, MlirOperation function, const char *list,
                          TfcSignatureTensors tensors) {
  TfcAttrs paths = {0};
  TFC_FOR_EACH (tensor, tensors)
    TFC_PUSH(run->arena, paths, (TfcAttr){mark_tf_saved_model_index_path, indexPath(run, tensor)});
  tfcAnnotateSignature(run, function, list, paths);
}

static void exportAs(TfcRun *run, MlirOperation function, MlirStringRef name) {
  tfcSetAttr(run, function, mark_tf_saved_model_exported_names,
             tfcMakeTextArray(run, (TfcTexts){&name, 1}));
}

typedef struct {
  TfcSavedImport *import;
  MlirStringRef name;
  TfcEntrySpec spec;
  MlirOperation function;
} Attempt;

static void importEntry(void *data) {
  Attempt *attempt = data;
  attempt->function = tfcImportEntry(&attempt->import->graphs, attempt->name, &attempt->spec);
}

static bool importSignature(TfcSavedImport *import, MlirStringRef name,
                            const Tfc__SignatureDef *signature) {
  TfcRun *run = import->run;
  TfcCodec *codec = &import->graphs.importer.codec;
  TfcSignatureTensors inputs = tfcSignatureInputs(run->arena, signature),
                      outputs = tfcSignatureOutputs(run->arena, signature);
  Attempt attempt = {import, name, {.prunes = true}};
  TFC_FOR_EACH (input, inputs) {
    MlirType shape =
        input.shape ? tfcImportShape(codec, input.shape, tfcI1(run)) : tfcUnrankedType(tfcI1(run));
    if (!shape.ptr) return tfcLeaveOut(import, name, codec->problem);
    TFC_PUSH(run->arena, attempt.spec.feeds,
             (TfcFeed){input.name, tfcBaseType(input.dataType), shape});
  }
  TFC_FOR_EACH (output, outputs) TFC_PUSH(run->arena, attempt.spec.fetches, output.name);
  MlirStringRef error = tfcCatchError(run, importEntry, &attempt);
  if (!attempt.function.ptr) {
    tfcErase(run, tfcLastOp(tfcBody(tfcModuleOfImport(import), 0)));
    return tfcLeaveOut(import, name, error.data);
  }
  addIndexPaths(run, attempt.function, "arg_attrs", inputs);
  addIndexPaths(run, attempt.function, "res_attrs", outputs);
  exportAs(run, attempt.function, name);
  return true;
}

// The files that the loader names to an initializer.
typedef struct {
  TfcTexts tensors;
  TfcAttrs bindings;
} Files;

static void addFile(TfcRun *run, Files *files, TfcBytes tensor, MlirAttribute symbol) {
  TFC_PUSH(run->arena, files->tensors, tfcTextOf(tensor));
  TFC_PUSH(run->arena, files->bindings, (TfcAttr){mark_tf_saved_model_bound_input, symbol});
}

static bool importInitializer(TfcSavedImport *import, MlirStringRef node, const char *type,
                              Files files, TfcAttrValues *initializers) {
  TfcRun *run = import->run;
  node = tfcTextSplit(&node, ':');
  TfcEntrySpec spec = {.controlFetches = {&node, 1}, .prunes = true};
  TFC_FOR_EACH (tensor, files.tensors)
    TFC_PUSH(run->arena, spec.feeds, (TfcFeed){tensor, TFC_DT(STRING), tfcScalarType(tfcI1(run))});
  MlirOperation function = tfcImportEntry(&import->graphs, node, &spec);
  if (!function.ptr) return false;
  tfcRemoveAttr(run, function, mark_tf_entry_function);
  tfcAnnotateSignature(run, function, "arg_attrs", files.bindings);
  exportAs(run, function,
           tfcTextConcat(run->arena, tfcText("__tf_saved_model_session_initializer_"),
                         tfcSymbolName(function)));
  tfcSetAttr(run, function, mark_tf_saved_model_initializer_type, tfcMakeString(run, type));
  TFC_PUSH(run->arena, *initializers, tfcSymbolRef(run, function));
  return true;
}

static bool importInitializers(TfcSavedImport *import, bool restores) {
  TfcRun *run = import->run;
  const Tfc__SaverDef *saver = restores ? import->meta->saver_def : NULL;
  Files files = {0};
  if (saver)
    addFile(run, &files, saver->filename_tensor_name,
            tfcAddSymbolOp(import, tf_saved_model_asset, tfcText("__tf_saved_model_variables"),
                           TFC_ATTRS({attr_filename, tfcMakeString(run, "variables/variables")})));
  intptr_t first = files.tensors.count;
  TFC_FOR_EACH (asset, tfcAssetsOf(run->arena, import->meta))
    addFile(run, &files, asset->tensor_info->name,
            tfcAddAsset(import, files.tensors.count - first, asset));
  Files assets = {TFC_SLICE(files.tensors, first, files.tensors.count),
                  TFC_SLICE(files.bindings, first, files.tensors.count)};
  MlirStringRef initializer = tfcInitializerOf(import->meta);
  TfcAttrValues functions = {0};
  if ((saver && !importInitializer(import, tfcTextOf(saver->restore_op_name), "restore_op", files,
                                   &functions)) ||
      (initializer.length &&
       !importInitializer(import, initializer, "init_op", assets, &functions)))
    return false;
  TfcBuilder builder =
      tfcAtEnd(run, tfcBody(tfcModuleOfImport(import), 0), mlirLocationUnknownGet(run->context));
  TFC_BUILD(&builder, tf_saved_model_session_initializer,
            .attrs = TFC_ATTRS({attr_initializers, tfcMakeArray(run, functions)}));
  return true;
}

bool tfcImportSignatures(TfcSavedImport *import, bool restores) {
  TfcRun *run = import->run;
  // Each function has its own copy of the nodes, so only names can say which are the same resource.
  import->graphs.importer.fillsSharedNames = import->graphs.keepsOriginalNames = true;
  TFC_FOR_EACH_IN (entry, import->meta, signature_def) {
    MlirStringRef name = tfcTextOf(entry->key);
    if (tfcIsCallableSignature(name) && tfcIsWanted(import, name) &&
        !importSignature(import, name, entry->value))
      return false;
  }
  tfcSetAttr(run, tfcModuleOfImport(import), mark_tf_saved_model_semantics,
             mlirUnitAttrGet(run->context));
  return importInitializers(import, restores) && tfcImportMentionedFunctions(&import->graphs);
}
