#include "run.h"

#include "common/report.h"
#include "model/model.h"

enum { kEmit, kBaseModel, kTags, kKeep, kFeed, kOpList, kOverwrite, kFlagCount };

TfcFlag tfcOptFlags[kFlagCount + 1] = {
    [kEmit] = {"emit", "kind",
               "What to write: mlir, bytecode, graphdef, graphdef-text or saved-model. By default, "
               "what the name of the output says, or else the kind of the input"},
    [kBaseModel] = {"base-model", "folder",
                    "To write MLIR as a SavedModel: the model that it was read from"},
    [kTags] = {"tags", "tag,...", "Work only on the meta graph with exactly these tags"},
    [kKeep] = {"keep", "node,...", "Further nodes of a model that callers fetch"},
    [kFeed] = {"feed", "node,...", "Further nodes of a model that callers feed"},
    [kOpList] = {"op-list", "file", "An OpList, binary or text, that declares custom ops"},
    [kOverwrite] = {"overwrite", NULL, "Let the output take the place of an existing SavedModel"},
};

static const MlirStringRef program = {"tfc-opt", sizeof "tfc-opt" - 1};

typedef struct {
  TfcDriver *driver;
  TfcInput input;
  MlirStringRef output;
  TfcFormat format;
} Run;

static bool isMlir(TfcFormat format) {
  return format == kTfcFormatMlir || format == kTfcFormatBytecode;
}

static TfcFormat impliedFormat(const Run *run) {
  static const TfcFormat ofInput[] = {[kTfcMlirInput] = kTfcFormatMlir,
                                      [kTfcGraphDefInput] = kTfcFormatGraphDef,
                                      [kTfcGraphDefTextInput] = kTfcFormatGraphDefText,
                                      [kTfcSavedModelInput] = kTfcFormatSavedModel,
                                      [kTfcSavedModelTextInput] = kTfcFormatSavedModel};
  if (tfcDriverEmitsBytecode(run->driver)) return kTfcFormatBytecode;
  if (tfcTextIs(run->output, "-") || tfcTextEndsWith(run->output, ".mlir")) return kTfcFormatMlir;
  if (tfcTextEndsWith(run->output, ".pb")) return kTfcFormatGraphDef;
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
                                      [kTfcFormatSavedModel] = "saved-model"};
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
      program, "--emit takes mlir, bytecode, graphdef, graphdef-text or saved-model, not '%.*s'",
      TFC_FMT(given));
}

static bool onlyIf(bool applies, int flag, const char *condition) {
  return applies || !tfcOptFlags[flag].isGiven ||
         tfcReportError(program, "--%s applies only %s", tfcOptFlags[flag].name, condition);
}

static bool checkFlags(const Run *run) {
  bool readsModel = run->input.kind != kTfcMlirInput,
       writesFolder = run->format == kTfcFormatSavedModel;
  bool touchesModel = readsModel || !isMlir(run->format);
  const char *forText = tfcDriverFlagForTextOnly(run->driver);
  if (touchesModel && forText)
    return tfcReportError(program, "--%s applies only from MLIR to MLIR", forText);
  if (writesFolder && !readsModel && !tfcOptFlags[kBaseModel].value.length)
    return tfcReportError(program,
                          "MLIR has only the graph: name the SavedModel that it was read from "
                          "with --base-model");
  return onlyIf(writesFolder && !readsModel, kBaseModel, "to MLIR input with --emit=saved-model") &&
         onlyIf(tfcIsSavedModelInput(&run->input), kTags, "to a SavedModel as input") &&
         onlyIf(readsModel, kKeep, "to a model as input") &&
         onlyIf(readsModel, kFeed, "to a model as input") &&
         onlyIf(touchesModel, kOpList, "where a model is read or written") &&
         onlyIf(writesFolder, kOverwrite, "to a SavedModel as output");
}

static bool load(const Run *run, TfcModelState *model, const TfcReadOptions *options) {
  if (run->input.kind != kTfcMlirInput) {
    tfcDriverBeginStep(run->driver, "Import");
    return tfcLoadModel(model, &run->input, options, run->format != kTfcFormatSavedModel);
  }
  tfcProtectInput(model, run->input.file);
  MlirModule module = tfcDriverParse(run->driver, run->input.file, run->input.bytes);
  return module.ptr && tfcAdoptModule(model, module, tfcOptFlags[kBaseModel].value);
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
      !tfcCheckModelOutput(model, run->format, run->output, overwrites))
    return false;
  TFC_FOR_EACH (graph, model->graphs)
    if (!tfcDriverRunPasses(run->driver, graph.module, run->input.bytes.length)) return false;
  if (isMlir(run->format))
    return tfcDriverPrint(run->driver, model->graphs.data[0].module, run->output);
  tfcDriverBeginStep(run->driver, "Export");
  return tfcSaveModel(model, run->format, run->output, overwrites);
}

static bool openAndRun(Run *run, TfcArena *arena, MlirStringRef path) {
  const char *problem = tfcOpenInput(arena, path, &run->input);
  if (run->input.readError)
    return tfcReportError(program, "cannot read '%.*s': %s", TFC_FMT(run->input.file),
                          strerror(run->input.readError));
  if (problem) return tfcReportError(run->input.file, "%s", problem);
  if (!chooseFormat(run) || !checkFlags(run)) return false;
  if (run->format == kTfcFormatBytecode) tfcDriverEmitBytecode(run->driver);
  if (run->input.kind != kTfcMlirInput || !isMlir(run->format)) return runOnModel(run);
  return tfcDriverRunOnMlir(run->driver, run->input.file, run->input.bytes, run->input.owner,
                            run->output);
}

bool tfcRunOpt(TfcDriver *driver, MlirStringRef path, MlirStringRef output) {
  TfcArena arena = {0};
  bool succeeded = openAndRun(&(Run){driver, .output = output}, &arena, path);
  tfcArenaFree(&arena);
  return succeeded;
}
