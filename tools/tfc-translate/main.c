// tfc-translate: TensorFlow's files to MLIR and back, as tf-mlir-translate does it.
#include "common/report.h"
#include "format/files.h"
#include "format/input.h"
#include "format/output.h"
#include "format/proto/text_format.h"
#include "tfpasses/tfpasses.h"
#include "translate.h"

TfcFlag tfcTranslateFlags[kFlagCount + 1] = {
    [kGraphDefToMlir] = {"graphdef-to-mlir", NULL, "Import a GraphDef, text or binary"},
    [kGraphDefToSplattedMlir] = {"graphdef-to-splatted-mlir", NULL, "The same"},
    [kMlirToGraphDef] = {"mlir-to-graphdef", NULL, "Export executor graphs as a text GraphDef"},
    [kSignaturesToMlirLite] = {"savedmodel-signaturedefs-to-mlir-lite", NULL,
                               "Import the signatures of a SavedModel, without its variables"},
    [kSignaturesToMlir] = {"savedmodel-signaturedefs-to-mlir", NULL,
                           "Import the signatures of a SavedModel, with its variables"},
    [kObjectGraphToMlir] = {"savedmodel-objectgraph-to-mlir", NULL,
                            "Import the functions and variables of a SavedModel's object graph"},
    [kLiteToMlir] = {"tflite-flatbuffer-to-mlir", NULL, "Import a .tflite file"},
    [kMlirToLite] = {"mlir-to-tflite-flatbuffer", NULL, "Export a .tflite file"},
    [kInput] = {NULL, NULL, "<input>"},
    [kOutput] = {"o", "file", "The output; by default stdout"},
    [kSplitInputFile] = {"split-input-file", NULL, "Translate each part between `// -----` alone"},
    [kPrintAfterAll] = {"print-after-all", NULL, "Accepted for compatibility, and has no effect"},
    [kInputArrays] = {"tf-input-arrays", "a,b:1", "The tensors that become arguments"},
    [kInputDataTypes] = {"tf-input-data-types", "DT_INT32,,DT_RESOURCE(2,3:DT_FLOAT)",
                         "Their types; an empty entry is the node's own"},
    [kInputShapes] = {"tf-input-shapes", "1,?:*:", "Their shapes; by default scalars"},
    [kOutputArrays] = {"tf-output-arrays", "a,b:1", "The tensors that become results"},
    [kControlOutputArrays] = {"tf-control-output-arrays", "a,b",
                              "The nodes whose controls are fetched"},
    [kPruneUnusedNodes] = {"tf-prune-unused-nodes", NULL, "Keep only what the outputs need"},
    [kGraphAsFunction] = {"tf-graph-as-function", NULL,
                          "Make arguments of _Arg nodes and results of _Retval nodes"},
    [kSoftPlacement] = {"tf-enable-soft-placement-on-import", NULL,
                        "With -tf-graph-as-function: set allow_soft_placement"},
    [kCompileDeviceType] = {"tf-xla-compile-device-type", "type",
                            "With -tf-graph-as-function: set _xla_compile_device_type"},
    [kConvertLegacyFedInputs] = {"tf-convert-legacy-fed-inputs", NULL,
                                 "Take a LegacyFedInput that is fed for a Placeholder"},
    [kUpgradeLegacy] = {"tf-upgrade-legacy", NULL,
                        "Fill in empty shared names, and make V1 control flow functional"},
    [kUseOutputShapes] = {"tf-enable-unconditionally-use-set-output-shapes-on-import", NULL,
                          "Take result types from _output_shapes"},
    [kInferShapes] = {"tf-enable-shape-inference-on-import", NULL,
                      "Run tf-shape-inference afterwards"},
    [kSetOriginalNames] = {"tf-set-original-tf-func-name-on-import", NULL,
                           "Give each function its tf._original_func_name"},
    [kDebugInfo] = {"tf-debug-info", "file", "A GraphDebugInfo with the traces of the nodes"},
    [kExportEntryToLibrary] = {"tf-export-entry-func-to-flib", NULL,
                               "Export @main as a function like the others"},
    [kExportOriginalNames] = {"tf-export-original-func-name", NULL,
                              "Export each function under its tf._original_func_name"},
    [kTags] = {"tf-savedmodel-tags", "tag,...", "The tags of the meta graph; by default serve"},
    [kExportedNames] = {"tf-savedmodel-exported-names", "name,...",
                        "What to export; by default all"},
    [kEmitBuiltinOps] = {"emit-builtin-tflite-ops", NULL, "Allow tfl ops; the default",
                         .isGiven = true},
    [kEmitFlexOps] = {"emit-select-tf-ops", NULL, "Allow tf ops, as Flex ops"},
    [kEmitCustomOps] = {"emit-custom-ops", NULL, "Allow tf ops, as custom ops"},
    [kUseBufferOffset] = {"use-buffer-offset", NULL, "Put the data after the flatbuffer"},
    [kDisableDeduping] = {"disable-buffer-deduping", NULL, "Let equal constants share no buffer"},
    [kStripDebugInfo] = {"strip-debug-info", NULL, "Number the inner tensors, for their names"},
    [kLiteInputs] = {"input-arrays", "a,b", "The tensors of a .tflite file that become arguments"},
    [kLiteOutputs] = {"output-arrays", "a,b", "Those that become results"},
    [kPruneLite] = {"experimental-prune-unreachable-nodes-unconditionally", NULL,
                    "Import only what they need"},
    [kUseExternalConstant] = {"use-external-constant", NULL, "Import constants without their data"},
};

static const MlirStringRef program = {"tfc-translate", sizeof "tfc-translate" - 1};
static const char splitMarker[] = "// -----";

// What one input, or one part of it, has become.
typedef struct {
  MlirModule module;
  const Tfc__GraphDef *graph;
  const TfcLiteOutput *lite;
} Result;
typedef TFC_VECTOR(Result) Results;

static void printResults(const void *results, MlirStringCallback write, void *data) {
  MlirOpPrintingFlags flags = mlirOpPrintingFlagsCreate();
  mlirOpPrintingFlagsAssumeVerified(flags);
  TFC_FOR_EACH (result, *(const Results *)results)
    if (result.graph) tfcWriteText(result.graph, write, data);
    else if (result.lite) tfcWriteLite(result.lite, write, data);
    else tfcShimPrintBuffered(mlirModuleGetOperation(result.module), flags, write, data);
  mlirOpPrintingFlagsDestroy(flags);
}

// The next part, after as many empty lines as came before it, so that its lines keep their numbers.
static MlirStringRef takePart(TfcArena *arena, MlirStringRef *rest, TfcTextBuffer *earlierLines) {
  const char *marker = memmem(rest->data, rest->length, splitMarker, strlen(splitMarker));
  MlirStringRef own =
      mlirStringRefCreate(rest->data, marker ? (size_t)(marker - rest->data) : rest->length);
  MlirStringRef part = tfcTextConcat(arena, tfcTextFinish(earlierLines), own);
  for (size_t i = 0; i < own.length; ++i)
    if (own.data[i] == '\n') tfcTextAppend(tfcText("\n"), earlierLines);
  if (marker) tfcTextDropFront(rest, own.length + strlen(splitMarker));
  else *rest = (MlirStringRef){0};
  return part;
}

static bool translateFile(TfcRun *run, TfcTranslateFlag translation, MlirStringRef path,
                          MlirStringRef name, Results *results) {
  MlirStringRef rest;
  int error = tfcReadFile(run->arena, path, &rest, NULL);
  if (error)
    return tfcReportError(program, "cannot read '%.*s': %s", TFC_FMT(name), strerror(error));
  bool succeeded = true;
  for (TfcTextBuffer earlierLines = {run->arena}; rest.data;) {
    MlirStringRef part = rest;
    if (isGiven(kSplitInputFile) && translation != kLiteToMlir)
      part = takePart(run->arena, &rest, &earlierLines);
    else rest = (MlirStringRef){0};
    Result result = {0};
    if (translation == kMlirToGraphDef) result.graph = tfcTranslateToGraphDef(run, name, part);
    else if (translation == kMlirToLite) result.lite = tfcTranslateToLite(run, name, part);
    else if (translation == kLiteToMlir) result.module = tfcTranslateLite(run, name, part);
    else result.module = tfcTranslateGraphDef(run, name, part);
    succeeded &= result.graph || result.lite || result.module.ptr;
    TFC_PUSH(run->arena, *results, result);
  }
  return succeeded;
}

// The file of a SavedModel stands for its whole folder.
static TfcTexts inputsOf(TfcArena *arena, MlirStringRef path) {
  TfcTexts inputs = {0};
  const MlirStringRef paths[] = {path, tfcModelFolderOf(arena, path), valueOf(kDebugInfo)};
  for (intptr_t i = 0; i < TFC_COUNT_OF(paths); ++i) {
    MlirStringRef resolved = paths[i].length ? tfcResolvePath(arena, paths[i]) : paths[i];
    if (resolved.length && tfcPathExists(resolved)) TFC_PUSH(arena, inputs, resolved);
  }
  return inputs;
}

static bool translate(TfcRun *run, TfcTranslateFlag translation) {
  static MlirStringRef name;
  MlirStringRef path = isGiven(kInput) ? valueOf(kInput) : tfcText("-");
  MlirStringRef output = isGiven(kOutput) ? valueOf(kOutput) : tfcText("-");
  name = tfcTextIs(path, "-") ? tfcText("<stdin>") : path;
  tfcReportDiagnostics(run->context, &name);
  if (!tfcCheckOutputPlace(run, output, inputsOf(run->arena, path))) return false;
  Results results = {0};
  if (translation >= kSignaturesToMlirLite && translation <= kObjectGraphToMlir) {
    TFC_PUSH(run->arena, results, (Result){tfcTranslateSavedModel(run, path, translation)});
    if (!results.data->module.ptr) return false;
  } else if (!translateFile(run, translation, path, name, &results)) {
    return false;
  }
  return tfcWriteFile(run, output, translation == kMlirToLite, printResults, &results);
}

static bool run(void) {
  TfcTranslateFlag translation = kTranslationCount;
  int count = 0;
  for (TfcTranslateFlag flag = 0; flag < kTranslationCount; ++flag)
    if (isGiven(flag)) {
      translation = flag;
      ++count;
    }
  if (count != 1)
    return tfcReportError(program, "give exactly one translation, such as -graphdef-to-mlir or "
                                   "-mlir-to-graphdef; --help lists them");
  MlirDialectRegistry registry = mlirDialectRegistryCreate();
  tfcRegisterDialects(registry);
  MlirContext context = mlirContextCreateWithRegistry(registry, false);
  mlirDialectRegistryDestroy(registry);
  for (const char *const *name = TFC_NAMES("func", "tf", "tf_executor", "tf_saved_model"); *name;
       ++name)
    mlirContextGetOrLoadDialect(context, tfcText(*name));
  static TfcArena arena; // With the context, it lasts until the process ends.
  tfcBridgeNeverFree(context.ptr);
  return translate(&(TfcRun){&arena, context}, translation);
}

int main(int argc, char **argv) {
  return tfcBridgeRunProgram(argc, argv,
                             &(TfcProgram){"tfc-translate", TFPASSES_VERSION,
                                           "Translates between TensorFlow's files and MLIR\n",
                                           tfcTranslateFlags, run});
}
