// The functions of the C API for models.
#include "format/proto/binary.h"
#include "format/proto/text_format.h"
#include "model/model.h"

// A caller that was built against an earlier release passes fewer fields.
static TfcReadOptions completeOptions(const TfcReadOptions *given) {
  TfcReadOptions options = {0};
  if (given) memcpy(&options, given, given->size < sizeof options ? given->size : sizeof options);
  return options;
}

static TfcModel finish(TfcModelState *model, bool succeeded) {
  if (!succeeded) tfcFreeModel(model);
  return (TfcModel){succeeded ? model : NULL};
}

static MlirLogicalResult resultOf(bool succeeded) {
  return succeeded ? mlirLogicalResultSuccess() : mlirLogicalResultFailure();
}

TfcModel tfcModelRead(MlirContext context, MlirStringRef path, const TfcReadOptions *options) {
  TfcReadOptions all = completeOptions(options);
  TfcModelState *model = tfcStartModel(context, &all);
  if (!model) return (TfcModel){0};
  TfcInput input;
  const char *problem = tfcOpenInput(&model->arena, path, &input);
  return finish(model, problem ? tfcErrorAt(tfcFileLocation(&model->run, input.file), "%s", problem)
                               : tfcLoadModel(model, &input, &all, false));
}

TfcModel tfcModelParseGraphDef(MlirContext context, MlirStringRef bytes,
                               const TfcReadOptions *options) {
  TfcReadOptions all = completeOptions(options);
  TfcModelState *model = tfcStartModel(context, &all);
  bool isText = tfcStartsLikeText(TFC_KIND(graph_def), bytes);
  TfcInput input = {isText ? kTfcGraphDefTextInput : kTfcGraphDefInput, tfcText("<bytes>"),
                    .bytes = bytes};
  return finish(model, model && tfcLoadModel(model, &input, &all, false));
}

TfcModel tfcModelCreateFromModule(MlirModule module, MlirStringRef baseModel,
                                  const TfcReadOptions *options) {
  TfcReadOptions all = completeOptions(options);
  TfcModelState *model = tfcStartModel(mlirModuleGetContext(module), &all);
  return finish(model, model && tfcAdoptModule(model, module, baseModel));
}

intptr_t tfcModelGetNumGraphs(TfcModel model) {
  return model.ptr ? ((TfcModelState *)model.ptr)->graphs.count : 0;
}

static TfcModelGraph *graphAt(TfcModel model, intptr_t index) {
  bool exists = index >= 0 && index < tfcModelGetNumGraphs(model);
  return exists ? &((TfcModelState *)model.ptr)->graphs.data[index] : NULL;
}

MlirModule tfcModelGetGraph(TfcModel model, intptr_t index) {
  return graphAt(model, index) ? graphAt(model, index)->module : (MlirModule){0};
}

TfcValueSource tfcModelGetValueSource(TfcModel model, intptr_t graph) {
  const TfcModelGraph *chosen = graphAt(model, graph);
  return chosen ? tfcCheckpointValues(chosen->source) : (TfcValueSource){0};
}

MlirAttribute tfcModelReadVariable(TfcModel model, intptr_t graph, MlirStringRef name) {
  TfcValueSource source = tfcModelGetValueSource(model, graph);
  MlirAttribute value = {0};
  if (source.get && mlirLogicalResultIsFailure(source.get(name, &value, source.userData)))
    return TFC_NO_ATTR;
  if (model.ptr && !value.ptr)
    tfcErrorAt(((TfcModelState *)model.ptr)->file,
               "graph %td restores no variable '%.*s' from a checkpoint", graph, TFC_FMT(name));
  return value;
}

static bool isValid(const TfcModelState *model) {
  if (!model) return false;
  TFC_FOR_EACH (graph, model->graphs)
    if (!mlirOperationVerify(mlirModuleGetOperation(graph.module))) return false;
  return true;
}

MlirLogicalResult tfcModelDescribe(TfcModel model, TfcDescriptionForm form, MlirStringRef signature,
                                   MlirStringCallback write, void *userData) {
  return resultOf(isValid(model.ptr) &&
                  tfcDescribeModel(model.ptr, form, signature, write, userData));
}

static MlirLogicalResult save(TfcModelState *model, TfcFormat format, MlirStringRef path,
                              bool overwrites) {
  return resultOf(isValid(model) && tfcSaveModel(model, format, path, overwrites));
}

MlirLogicalResult tfcModelWrite(TfcModel model, TfcFormat format, MlirStringRef path) {
  return save(model.ptr, format, path, false);
}

MlirLogicalResult tfcModelOverwrite(TfcModel model, MlirStringRef path) {
  return save(model.ptr, kTfcFormatSavedModel, path, true);
}

MlirLogicalResult tfcModuleWriteGraphDef(MlirModule module, TfcFormat format,
                                         MlirStringCallback write, void *userData) {
  TfcModelState *model = tfcStartModel(mlirModuleGetContext(module), &(TfcReadOptions){0});
  if (!model) return resultOf(false);
  bool isText = format == kTfcFormatGraphDefText;
  const Tfc__GraphDef *graph = NULL;
  if (!isText && format != kTfcFormatGraphDef)
    tfcErrorAt(model->file, "%d is no format of a GraphDef", format);
  else if (mlirOperationVerify(mlirModuleGetOperation(module)))
    graph = tfcGraphDefOf(&model->run, model->file, module, isText, NULL);
  if (graph) (isText ? tfcWriteText : tfcWriteBinary)(graph, write, userData);
  tfcFreeModel(model);
  return resultOf(graph);
}

void tfcModelDestroy(TfcModel model) { tfcFreeModel(model.ptr); }
