// -graphdef-to-mlir and -mlir-to-graphdef.
#include "format/graphdef/export.h"
#include "format/proto/binary.h"
#include "format/proto/text_format.h"
#include "format/reader.h"
#include "pass/export_form.h"
#include "translate.h"

// The two lines of an error are those that TensorFlow's tests look for.
static Tfc__GraphDef *parseGraphDef(TfcRun *run, MlirStringRef file, MlirStringRef bytes) {
  TfcSyntaxError error;
  Tfc__GraphDef *graph = tfcParseText(run->arena, TFC_KIND(graph_def), bytes, &error);
  if (graph) return graph;
  TfcInput input = {.file = file, .bytes = bytes};
  const char *foreign = tfcRecognizeInput(&input), *problem = NULL;
  if (input.kind == kTfcLiteInput)
    foreign = "this is a TensorFlow Lite model. Use -tflite-flatbuffer-to-mlir";
  bool isText = tfcStartsLikeText(TFC_KIND(graph_def), bytes);
  if (!isText && !foreign) graph = tfcParseBinary(run->arena, TFC_KIND(graph_def), bytes, &problem);
  if (graph && (graph->n_node || graph->library)) return graph;
  if (!isText && !foreign) foreign = tfcExplainBytes(bytes, kTfcGraphDefInput);
  if (foreign || (problem && tfcTextContains(bytes, '\0')))
    error = (TfcSyntaxError){foreign ? foreign : problem};
  tfcErrorAt(mlirLocationFileLineColGet(run->context, file, error.line, error.column),
             "Error parsing Protobuf: %s", error.message);
  tfcErrorAt(tfcFileLocation(run, file), "Could not parse input proto");
  return NULL;
}

MlirModule tfcTranslateGraphDef(TfcRun *run, MlirStringRef file, MlirStringRef bytes) {
  MlirLocation location = tfcFileLocation(run, file);
  TfcEntrySpec spec = {.fetches = tfcTextParts(run->arena, valueOf(kOutputArrays), ','),
                       .controlFetches =
                           tfcTextParts(run->arena, valueOf(kControlOutputArrays), ','),
                       .prunes = isGiven(kPruneUnusedNodes),
                       .convertsLegacyFeeds = isGiven(kConvertLegacyFedInputs),
                       .isFunction = isGiven(kGraphAsFunction),
                       .allowsSoftPlacement = isGiven(kSoftPlacement),
                       .compileDeviceType = valueOf(kCompileDeviceType)};
  TfcTfImport *import = TFC_NEW(run->arena, TfcTfImport, 1);
  import->keepsOriginalNames = isGiven(kSetOriginalNames);
  import->importer.takesOutputShapes = isGiven(kUseOutputShapes);
  import->importer.fillsSharedNames = isGiven(kUpgradeLegacy);
  const Tfc__GraphDef *graph =
      tfcReadFeeds(run, location, &spec) ? parseGraphDef(run, file, bytes) : NULL;
  if (graph && valueOf(kDebugInfo).length) {
    import->importer.debugInfo =
        tfcReadMessageFile(run, valueOf(kDebugInfo), TFC_KIND(graph_debug_info));
    if (!import->importer.debugInfo) graph = NULL;
  }
  if (!graph || !tfcStartTfImport(import, run, location, graph)) return (MlirModule){0};
  tfcOwnModule(run, import->module);
  bool succeeded =
      tfcImportEntry(import, tfcText("main"), &spec).ptr && tfcImportMentionedFunctions(import) &&
      (!isGiven(kUpgradeLegacy) ||
       tfcVerifyAndRun(import->module, "tfc-functionalize-control-flow{keep-refused}")) &&
      tfcVerifyAndRun(import->module, isGiven(kInferShapes) ? "tf-shape-inference" : "");
  return succeeded ? import->module : (MlirModule){0};
}

Tfc__GraphDef *tfcTranslateToGraphDef(TfcRun *run, MlirStringRef file, MlirStringRef bytes) {
  MlirOperation module = tfcParseModuleToExport(run, file, bytes);
  if (!module.ptr) return NULL;
  TFC_FOR_EACH (function, tfcFunctions(run, module))
    if (!tfcCheckExportForm(function)) return NULL;
  return tfcExportGraphDef(run, module,
                           (TfcExportOptions){.putsMainInLibrary = isGiven(kExportEntryToLibrary),
                                              .usesOriginalNames = isGiven(kExportOriginalNames)});
}
