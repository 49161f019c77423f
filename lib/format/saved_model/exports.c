#include "format/saved_model/exports.h"

#include <stdlib.h>

static const char exportedNames[] = mark_tf_saved_model_exported_names;

bool tfcStartSavedImport(TfcSavedImport *import) {
  if (!tfcStartTfImport(&import->graphs, import->run, import->file, import->meta->graph_def))
    return false;
  const Tfc__MetaGraphDef__MetaInfoDef *info = import->meta->meta_info_def;
  tfcDeclareOps(&import->graphs.importer.registry, info ? info->stripped_op_list : NULL);
  return true;
}

bool tfcIsWanted(const TfcSavedImport *import, MlirStringRef name) {
  TFC_FOR_EACH (wanted, import->wanted)
    if (tfcTextEqual(wanted, name)) return true;
  return !import->wanted.count;
}

bool tfcLeaveOut(const TfcSavedImport *import, MlirStringRef name, const char *reason) {
  if (import->wanted.count && tfcIsWanted(import, name))
    return tfcErrorAt(import->file, "cannot import '%.*s': %s", TFC_FMT(name), reason);
  tfcWarningAt(import->file, "leaving out '%.*s': %s", TFC_FMT(name), reason);
  return true;
}

MlirAttribute tfcAddSymbolOp(TfcSavedImport *import, TfcOpKind kind, MlirStringRef name,
                             TfcAttrs attrs) {
  TfcRun *run = import->run;
  name = tfcTextSetAddUnique(run->arena, &import->graphs.takenSymbols, name, "_");
  TfcBuilder builder =
      tfcAtEnd(run, tfcBody(tfcModuleOfImport(import), 0), mlirLocationUnknownGet(run->context));
  TFC_BUILD(&builder, kind,
            .attrs = tfcWithAttrs(run, attrs, TFC_ATTRS({attr_sym_name, tfcMakeText(run, name)})));
  return mlirFlatSymbolRefAttrGet(run->context, name);
}

MlirAttribute tfcAddAsset(TfcSavedImport *import, intptr_t index, const Tfc__AssetFileDef *asset) {
  TfcRun *run = import->run;
  MlirStringRef file = tfcTextOf(asset->filename);
  return tfcAddSymbolOp(
      import, tf_saved_model_asset,
      tfcFormat(run->arena, "__tf_saved_model_asset%td_%.*s", index, TFC_FMT(file)),
      TFC_ATTRS(
          {attr_filename, tfcMakeText(run, tfcTextConcat(run->arena, tfcText("assets/"), file))}));
}

typedef struct {
  int rank;
  MlirStringRef name;
  intptr_t position;
  MlirOperation op;
} Placed;

static Placed place(TfcRun *run, MlirOperation op, intptr_t position) {
  TfcAttrValues names = tfcAsArray(run, tfcAttr(op, exportedNames));
  MlirStringRef name = names.count ? tfcAsString(*names.data) : tfcText("");
  if (tfcIsFunction(op))
    return (Placed){names.count ? 4 : 5, names.count ? name : tfcSymbolName(op), position, op};
  int rank = tfcIsOp(op, tf_saved_model_session_initializer) ? 0
             : tfcIsOp(op, tf_saved_model_asset)             ? 1
             : names.count                                   ? 2
                                                             : 3;
  return (Placed){rank, name, position, op};
}

static int comparePlaced(const void *a, const void *b) {
  const Placed *left = a, *right = b;
  int order = left->rank != right->rank ? left->rank - right->rank
                                        : tfcTextCompare(left->name, right->name);
  return order ? order : (left->position > right->position) - (left->position < right->position);
}

bool tfcFinishSavedImport(TfcSavedImport *import) {
  TfcRun *run = import->run;
  MlirBlock body = tfcBody(tfcModuleOfImport(import), 0);
  TFC_VECTOR(Placed) ops = {0};
  TfcTextMap exported = {0};
  TFC_FOR_EACH_OP (op, body) {
    TFC_PUSH(run->arena, ops, place(run, op, ops.count));
    TFC_FOR_EACH (name, tfcAsArray(run, tfcAttr(op, exportedNames)))
      tfcTextSetAdd(run->arena, &exported, tfcAsString(name));
  }
  TFC_FOR_EACH (name, import->wanted)
    if (!tfcTextMapFind(&exported, name))
      return tfcErrorAt(import->file, "the model exports nothing that is called '%.*s'",
                        TFC_FMT(name));
  if (ops.count) qsort(ops.data, (size_t)ops.count, sizeof *ops.data, comparePlaced);
  TfcBuilder end = tfcAtEnd(run, body, import->file);
  TFC_FOR_EACH (placed, ops) tfcMove(&end, placed.op);
  return true;
}
