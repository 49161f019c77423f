#include "signatures.h"

#include "dialect/tf_executor/model_form.h"
#include "format/graphdef/export.h"
#include "format/saved_model/exports.h"
#include "pass/model_graph.h"
#include "pass/model_source.h"

static void takeContents(TfcRun *run, MlirOperation module, MlirOperation other) {
  TFC_FOR_EACH_OP (op, tfcBody(module, 0)) mlirOperationDestroy(op);
  TFC_FOR_EACH (attr, tfcAttrs(run, module)) tfcRemoveAttr(run, module, attr.name);
  TFC_FOR_EACH (attr, tfcAttrs(run, other)) tfcSetAttr(run, module, attr.name, attr.value);
  TfcBuilder end = tfcAtEnd(run, tfcBody(module, 0), tfcLocation(module));
  TFC_FOR_EACH_OP (op, tfcBody(other, 0)) tfcMove(&end, op);
  run->symbols = NULL;
}

// It goes by way of a GraphDef, so that what earlier passes did to the model stays.
bool tfcModelToSignatures(TfcRun *run, MlirOperation module) {
  if (!tfcIsModel(module)) return true;
  const TfcModelSource *source = tfcModelSource(module);
  if (!source || !source->meta || !tfcModelGraphOf(module).ptr)
    return tfcErrorAt(tfcLocation(module),
                      "this takes a SavedModel, or MLIR with functions. For a GraphDef, "
                      "tfc-translate -graphdef-to-mlir makes one of its inputs and outputs");
  if (tfcHasAttr(module, TFC_REDIRECTS_ATTR))
    return tfcErrorAt(tfcLocation(module),
                      "an earlier job has changed the model's signatures: save its result "
                      "as a SavedModel, and lower that");
  Tfc__MetaGraphDef *meta = tfcShallowCopy(run->arena, source->meta);
  meta->graph_def =
      tfcExportGraphDef(run, module,
                        (TfcExportOptions){true, .entry = tfcParent(tfcModelGraphOf(module)),
                                           .userOps = source->userOps});
  if (!meta->graph_def) return false;
  TfcSavedImport *import = TFC_NEW(run->arena, TfcSavedImport, 1);
  *import = (TfcSavedImport){run, tfcFileLocation(run, source->folder), source->folder, meta};
  bool isImported = tfcStartSavedImport(import) && tfcImportSignatures(import, true) &&
                    tfcFinishSavedImport(import) && mlirOperationVerify(tfcModuleOfImport(import));
  if (isImported) takeContents(run, module, tfcModuleOfImport(import));
  if (import->graphs.module.ptr) mlirModuleDestroy(import->graphs.module);
  return isImported;
}
