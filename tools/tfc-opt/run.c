#include "run.h"

#include "common/old_syntax.h"
#include "common/progress.h"
#include "common/report.h"
#include "format/artifact/artifact.h"
#include "job_report.h"
#include "model/model.h"

#include <unistd.h>

enum {
  kEmit,
  kBaseModel,
  kTags,
  kKeep,
  kFeed,
  kOpList,
  kOverwrite,
  kDescribe,
  kSignature,
  kArtifactVersion,
  kFlagCount
};

TfcFlag tfcOptFlags[kFlagCount + 1] = {
    [kEmit] =
        {"emit", "kind",
         "What to write: mlir, bytecode, graphdef, graphdef-text, saved-model, tflite or "
         "artifact. By default, what the name of the output says, or else the kind of the input"},
    [kBaseModel] = {"base-model", "folder",
                    "To write MLIR as a SavedModel: the model that it was read from"},
    [kTags] = {"tags", "tag,...", "Work only on the meta graph with exactly these tags"},
    [kKeep] = {"keep", "node,...", "Further nodes of a model that callers fetch"},
    [kFeed] = {"feed", "node,...", "Further nodes of a model that callers feed"},
    [kOpList] = {"op-list", "file", "An OpList, binary or text, that declares custom ops"},
    [kOverwrite] = {"overwrite", NULL, "Let the output take the place of an existing SavedModel"},
    [kDescribe] = {"tfc-describe", "form",
                   "Describe the model, after any passes, as text, json or dot", true},
    [kSignature] = {"signature", "name", "The one signature to describe or draw"},
    [kArtifactVersion] = {"artifact-version", "X.Y.Z",
                          "The release of StableHLO for --emit=artifact (default: 1.1.0, or the "
                          "first that has all ops)"},
};

static const MlirStringRef program = {"tfc-opt", sizeof "tfc-opt" - 1};

typedef struct {
  TfcDriver *driver;
  TfcInput input;
  MlirStringRef output;
  TfcFormat format;
  TfcDescriptionForm form;
} Run;

static bool describes(void) { return tfcOptFlags[kDescribe].isGiven; }

static bool readsArtifact(const Run *run) { return tfcArtifactVersion(run->input.bytes).data; }

static int64_t artifactVersion(void) {
  return tfcOptFlags[kArtifactVersion].isGiven
             ? tfcParseHloVersion(tfcOptFlags[kArtifactVersion].value)
             : 0;
}

static bool isMlir(TfcFormat format) {
  return format == kTfcFormatMlir || format == kTfcFormatBytecode;
}

static TfcFormat impliedFormat(const Run *run) {
  static const TfcFormat ofInput[] = {[kTfcMlirInput] = kTfcFormatMlir,
                                      [kTfcGraphDefInput] = kTfcFormatGraphDef,
                                      [kTfcGraphDefTextInput] = kTfcFormatGraphDefText,
                                      [kTfcSavedModelInput] = kTfcFormatSavedModel,
                                      [kTfcSavedModelTextInput] = kTfcFormatSavedModel,
                                      [kTfcLiteInput] = kTfcFormatTfLite};
  if (tfcDriverEmitsBytecode(run->driver)) return kTfcFormatBytecode;
  if (tfcTextIs(run->output, "-") || tfcTextEndsWith(run->output, ".mlir")) return kTfcFormatMlir;
  if (tfcTextEndsWith(run->output, ".pb")) return kTfcFormatGraphDef;
  if (tfcTextEndsWith(run->output, ".tflite")) return kTfcFormatTfLite;
  if (tfcTextEndsWith(run->output, ".pbtxt")) return kTfcFormatGraphDefText;
  if (tfcTextEndsWith(run->output, ".mlirbc") && run->input.kind != kTfcMlirInput)
    return kTfcFormatBytecode;
  return ofInput[run->input.kind];
}

static bool chooseFormat(Run *run) {
  static const char *const names[] = {[kTfcFormatMlir] = "mlir",
                                      [kTfcFormatBytecode] = "bytecode",
                                      [kTfcFormatGraphDef] = "graphdef",
                                      [kTfcFormatGraphDefText] = "graphdef-text",
                                      [kTfcFormatSavedModel] = "saved-model",
                                      [kTfcFormatArtifact] = "artifact",
                                      [kTfcFormatTfLite] = "tflite"};
  MlirStringRef given = tfcOptFlags[kEmit].value;
  run->format = impliedFormat(run);
  if (!tfcOptFlags[kEmit].isGiven) return true;
  for (intptr_t format = 0; format < TFC_COUNT_OF(names); ++format) {
    if (!tfcTextIs(given, names[format])) continue;
    run->format = (TfcFormat)format;
    return format == kTfcFormatBytecode || !tfcDriverEmitsBytecode(run->driver) ||
           tfcReportError(program, "--emit=%s and --emit-bytecode exclude each other",
                          names[format]);
  }
  return tfcReportError(
      program,
      "--emit takes mlir, bytecode, graphdef, graphdef-text, saved-model, tflite or artifact, "
      "not '%.*s'",
      TFC_FMT(given));
}

static bool chooseForm(Run *run) {
  static const char *const names[] = {[kTfcDescribeAsText] = "text",
                                      [kTfcDescribeAsJson] = "json",
                                      [kTfcDescribeAsGraphviz] = "dot"};
  MlirStringRef given = tfcOptFlags[kDescribe].value;
  run->format = kTfcFormatMlir;
  if (tfcOptFlags[kEmit].isGiven || tfcDriverEmitsBytecode(run->driver))
    return tfcReportError(program, "--tfc-describe writes no model, so --emit does not apply");
  if (!given.length && tfcTextEndsWith(run->output, ".json")) given = tfcText("json");
  if (!given.length && tfcTextEndsWith(run->output, ".dot")) given = tfcText("dot");
  for (intptr_t form = 0; form < TFC_COUNT_OF(names); ++form) {
    run->form = (TfcDescriptionForm)form;
    if (!given.length || tfcTextIs(given, names[form])) return true;
  }
  return tfcReportError(program, "--tfc-describe takes text, json or dot, not '%.*s'",
                        TFC_FMT(given));
}

static bool onlyIf(bool applies, int flag, const char *condition) {
  return applies || !tfcOptFlags[flag].isGiven ||
         tfcReportError(program, "--%s applies only %s", tfcOptFlags[flag].name, condition);
}

static bool checkFlags(const Run *run) {
  bool readsModel = run->input.kind != kTfcMlirInput,
       writesFolder = run->format == kTfcFormatSavedModel;
  bool touchesModel = readsModel || !isMlir(run->format) || describes() || readsArtifact(run);
  const char *forText = tfcDriverFlagForTextOnly(run->driver);
  if (touchesModel && forText)
    return tfcReportError(program, "--%s applies only from MLIR to MLIR", forText);
  if (tfcOptFlags[kArtifactVersion].isGiven &&
      (artifactVersion() < kTfcOldestHlo || artifactVersion() > kTfcNewestHlo))
    return tfcReportError(program,
                          "--artifact-version takes a release from 0.9.0 to 1.13, as X.Y.Z");
  if (writesFolder && !readsModel && !tfcOptFlags[kBaseModel].value.length)
    return tfcReportError(program,
                          "MLIR has only the graph: name the SavedModel that it was read from "
                          "with --base-model");
  return onlyIf(writesFolder && !readsModel, kBaseModel, "to MLIR input with --emit=saved-model") &&
         onlyIf(tfcIsSavedModelInput(&run->input), kTags, "to a SavedModel as input") &&
         onlyIf(readsModel, kKeep, "to a model as input") &&
         onlyIf(readsModel, kFeed, "to a model as input") &&
         onlyIf(touchesModel, kOpList, "where a model is read or written") &&
         onlyIf(run->format == kTfcFormatArtifact, kArtifactVersion, "with --emit=artifact") &&
         onlyIf(describes(), kSignature, "with --tfc-describe") &&
         onlyIf(writesFolder, kOverwrite, "to a SavedModel as output");
}

static bool load(const Run *run, TfcModelState *model, const TfcReadOptions *options) {
  if (run->input.kind != kTfcMlirInput) {
    tfcDriverBeginStep(run->driver, "Import");
    tfcShowProgress("reading");
    return tfcLoadModel(model, &run->input, options,
                        run->format != kTfcFormatSavedModel && !describes());
  }
  tfcProtectInput(model, run->input.file);
  if (readsArtifact(run)) {
    mlirContextGetOrLoadDialect(model->run.context, tfcText(dialect_vhlo));
    MlirOperation read = tfcReadArtifact(&model->run, run->input.bytes, run->input.file);
    return read.ptr &&
           tfcAdoptModule(model, mlirModuleFromOperation(read), tfcOptFlags[kBaseModel].value);
  }
  MlirModule module = tfcDriverParse(run->driver, run->input.file, run->input.bytes);
  if (!module.ptr) tfcExplainOldSyntax(run->input.file, run->input.bytes);
  return module.ptr && tfcAdoptModule(model, module, tfcOptFlags[kBaseModel].value);
}

static bool describe(const Run *run, TfcModelState *model) {
  tfcShowProgress("trying the jobs");
  TfcTextBuffer text = {&model->arena};
  bool described =
      tfcDescribeModel(model, run->form, tfcOptFlags[kSignature].value, tfcTextAppend, &text);
  tfcEndProgress();
  return described && tfcDriverWriteText(tfcTextFinish(&text), run->output);
}

static bool runPasses(const Run *run, const TfcModelState *model) {
  static const TfcPassWatcher reporter = {tfcNoteStartOfPass, tfcNoteEndOfPass};
  TFC_FOR_EACH (graph, model->graphs) {
    tfcShowProgress("running passes");
    if (!tfcDriverRunPasses(run->driver, graph.module, run->input.bytes.length, &reporter))
      return false;
  }
  return true;
}

static bool runOnModel(const Run *run) {
  MlirContext context = tfcDriverStart(run->driver);
  tfcReportDiagnostics(context, run->input.folder.data ? &run->input.folder : &run->input.file);
  TfcReadOptions options = {sizeof options, tfcOptFlags[kTags].value, tfcOptFlags[kKeep].value,
                            tfcOptFlags[kFeed].value, tfcOptFlags[kOpList].value};
  TfcModelState *model = tfcStartModel(context, &options);
  tfcBridgeNeverFree(model);
  bool overwrites = tfcOptFlags[kOverwrite].isGiven;
  if (!model || !load(run, model, &options) ||
      !tfcCheckModelOutput(model, run->format, run->output, overwrites) || !runPasses(run, model))
    return false;
  if (describes()) return describe(run, model);
  if (tfcTextIs(run->output, "-") || isMlir(run->format)) tfcEndProgress();
  else tfcShowProgress("writing");
  if (isMlir(run->format))
    return tfcDriverPrint(run->driver, model->graphs.data[0].module, run->output);
  tfcDriverBeginStep(run->driver, "Export");
  model->artifactVersion = artifactVersion();
  model->isSavedLast = true;
  return tfcSaveModel(model, run->format, run->output, overwrites);
}

static bool openAndRun(Run *run, TfcArena *arena, MlirStringRef path) {
  if (tfcTextIs(path, "-") && isatty(STDIN_FILENO))
    tfcReportLine(
        "tfc-opt: no model is named, so it is read from the terminal; see tfc-opt --help");
  const char *problem = tfcOpenInput(arena, path, &run->input);
  if (run->input.readError)
    return tfcReportError(program, "cannot read '%.*s': %s", TFC_FMT(run->input.file),
                          strerror(run->input.readError));
  if (problem) return tfcReportError(run->input.file, "%s", problem);
  if (!(describes() ? chooseForm : chooseFormat)(run) || !checkFlags(run)) return false;
  if (run->format == kTfcFormatBytecode) tfcDriverEmitBytecode(run->driver);
  if (run->input.kind != kTfcMlirInput || !isMlir(run->format) || describes() || readsArtifact(run))
    return runOnModel(run);
  if (tfcDriverRunOnMlir(run->driver, run->input.file, run->input.bytes, run->input.owner,
                         run->output))
    return true;
  tfcExplainOldSyntax(run->input.file, run->input.bytes);
  return false;
}

bool tfcRunOpt(TfcDriver *driver, MlirStringRef path, MlirStringRef output) {
  TfcArena arena = {0};
  bool succeeded = openAndRun(&(Run){driver, .output = output}, &arena, path);
  tfcEndProgress();
  tfcArenaFree(&arena);
  return succeeded;
}
