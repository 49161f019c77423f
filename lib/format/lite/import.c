// The steps of an import, and its messages.
#include "bridge/shims/flat.h"
#include "format/lite/importer.h"
#include "support/bounds.h"

static MlirStringRef nameOfPart(const TfcLiteImporter *importer) {
  const TfcLiteSubgraph *subgraph = importer->subgraph;
  if (!strcmp(importer->part, "tensor"))
    return tfcLiteText(subgraph->tensors.data[importer->partIndex].table, lite_Tensor_name);
  const void *operator = tfcLiteChildAt(subgraph->operators, importer->partIndex);
  const void *code = tfcLiteCodeTable(importer, operator);
  if (!code) return tfcText("");
  return tfcLiteCodeOf(importer, operator) == lite_CUSTOM
             ? tfcLiteText(code, lite_OperatorCode_custom_code)
             : tfcLiteBuiltinName(importer->run->arena, tfcLiteCodeOf(importer, operator));
}

static MlirStringRef numbered(TfcArena *arena, const char *what, intptr_t index,
                              MlirStringRef name) {
  return name.length ? tfcFormat(arena, "%s %td ('%.*s')", what, index, TFC_FMT(name))
                     : tfcFormat(arena, "%s %td", what, index);
}

static const char *placeText(const TfcLiteImporter *importer) {
  TfcArena *arena = importer->run->arena;
  const TfcLiteSubgraph *subgraph = importer->subgraph;
  TfcTexts parts = {0};
  if (subgraph)
    TFC_PUSH(arena, parts,
             numbered(arena, "subgraph", subgraph->index,
                      tfcLiteText(subgraph->table, lite_SubGraph_name)));
  if (importer->part)
    TFC_PUSH(arena, parts,
             numbered(arena, importer->part, importer->partIndex,
                      subgraph ? nameOfPart(importer) : tfcText("")));
  return parts.count ? tfcTextConcat(arena, tfcJoinTexts(arena, parts, ", "), tfcText(": ")).data
                     : "";
}

bool tfcLiteImportError(const TfcLiteImporter *importer, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  MlirStringRef message = tfcFormatList(importer->run->arena, format, arguments);
  va_end(arguments);
  return tfcErrorAt(importer->file, "%s%s", placeText(importer), message.data);
}

void tfcLiteImportWarning(const TfcLiteImporter *importer, const char *message) {
  tfcWarningAt(importer->file, "%s%s", placeText(importer), message);
}

static void noteHigherVersions(const TfcLiteImporter *importer, MlirOperation module) {
  TfcRun *run = importer->run;
  TfcAttrs higher = {0};
  for (intptr_t i = 0; i < tfcTextMapCount(&importer->storedVersions); ++i) {
    const TfcTextEntry *stored = tfcTextMapEntry(&importer->storedVersions, i);
    if (stored->key.length &&
        stored->number > tfcTextMapFind(&importer->neededVersions, stored->key)->number)
      TFC_PUSH(run->arena, higher,
               (TfcAttr){.value = tfcMakeI32(run, stored->number),
                         .id = mlirIdentifierGet(run->context, stored->key)});
  }
  if (higher.count) tfcSetAttr(run, module, mark_tfl_op_versions, tfcMakeDictionary(run, higher));
}

static void verify(void *module) { mlirOperationVerify((MlirOperation){module}); }

static bool fillModule(TfcLiteImporter *importer, MlirOperation module) {
  if (!tfcCheckLiteModel(importer) || !tfcImportLiteMetadata(importer, module) ||
      !tfcCutLiteSubgraph(importer) || !tfcDeclareLiteFunctions(importer, module))
    return false;
  for (intptr_t i = 0; i < importer->subgraphs.count; ++i) {
    importer->subgraph = &importer->subgraphs.data[i];
    if (!tfcImportLiteBody(importer)) return false;
  }
  noteHigherVersions(importer, module);
  MlirStringRef complaint = tfcCatchError(importer->run, verify, module.ptr);
  return !complaint.data ||
         tfcErrorAt(importer->file, "the model has no valid form in MLIR: %s", complaint.data);
}

MlirModule tfcImportLite(TfcRun *run, MlirStringRef file, MlirStringRef bytes,
                         TfcLiteImportOptions options) {
  // Nothing but the module outlives the import.
  TfcArena arena = {0};
  TfcLiteImporter importer = {&(TfcRun){&arena, run->context}, options, bytes,
                              tfcFileLocation(run, file),
                              .bytesLeft = (int64_t)bytes.length * kTfcMaxLiteVisitsPerByte};
  const char *problem = tfcIsLiteFile(bytes) ? tfcVerifyLiteEncoding(&arena, bytes, &importer.end)
                        : bytes.length
                            ? "this is no TensorFlow Lite model: its bytes 4 to 7 are not TFL3"
                            : "this file is empty";
  MlirModule module = {0};
  if (problem) {
    tfcErrorAt(importer.file, "%s", problem);
  } else {
    for (const char *const *name =
             TFC_NAMES(dialect_func, dialect_tfl, dialect_quantfork, dialect_tf_saved_model);
         *name; ++name)
      mlirContextGetOrLoadDialect(run->context, tfcText(*name));
    importer.model = tfcFlatFollow(bytes.data);
    module = mlirModuleCreateEmpty(importer.file);
  }
  if (module.ptr && !fillModule(&importer, mlirModuleGetOperation(module))) {
    mlirModuleDestroy(module);
    module.ptr = NULL;
  }
  tfcArenaFree(&arena);
  return module;
}
