// Chooses what is described, and in which form.
#include "bridge/shims/system.h"
#include "dialect/tf_executor/model_form.h"
#include "model/describe/description.h"

static const char *formatOf(const TfcModelState *model) {
  if (model->isLite) return "tflite";
  return model->saved ? "saved-model" : model->ownsModules ? "graphdef" : "mlir";
}

static bool reportNoSignature(TfcRun *run, MlirLocation file, MlirStringRef wanted,
                              TfcTexts names) {
  if (!names.count) return tfcErrorAt(file, "the model has no signature");
  return tfcErrorAt(file, "the model has no signature '%.*s', but '%s'", TFC_FMT(wanted),
                    tfcJoinTexts(run->arena, names, "' and '").data);
}

static const TfcWayIn *defaultOf(TfcWaysIn ways) {
  for (const char *const *name = TFC_NAMES("serving_default", "main"); *name; ++name)
    for (intptr_t i = 0; i < ways.count; ++i)
      if (tfcTextIs(ways.data[i].name, *name)) return &ways.data[i];
  return ways.data;
}

static bool describe(TfcRun *run, TfcModelState *model, TfcDescriptionForm form,
                     MlirStringRef wanted, TfcTextBuffer *text) {
  TfcWaysIn chosen = {0};
  TfcTexts names = {0};
  TfcAttrValues signaturesOfGraphs = {0}, graphs = {0};
  TFC_FOR_EACH (graph, model->graphs) {
    TfcAttrValues signatures = {0};
    TFC_FOR_EACH (way, tfcWaysIn(run, mlirModuleGetOperation(graph.module), graph.source->meta)) {
      TFC_PUSH(run->arena, names, way.name);
      if (wanted.length && !tfcTextEqual(way.name, wanted)) continue;
      TFC_PUSH(run->arena, chosen, way);
      TFC_PUSH(run->arena, signatures, way.description);
    }
    TFC_PUSH(run->arena, signaturesOfGraphs, tfcMakeArray(run, signatures));
  }
  if (!chosen.count && (wanted.length || form == kTfcDescribeAsGraphviz))
    return reportNoSignature(run, model->file, wanted, names);
  if (form == kTfcDescribeAsGraphviz) {
    tfcDrawSignature(run, defaultOf(chosen), text);
    return true;
  }
  for (intptr_t i = 0; i < model->graphs.count; ++i)
    TFC_PUSH(run->arena, graphs,
             tfcDescribeGraph(run, mlirModuleGetOperation(model->graphs.data[i].module),
                              signaturesOfGraphs.data[i]));
  MlirAttribute all =
      tfcMakeDictionary(run, TFC_ATTRS({"format", tfcMakeString(run, formatOf(model))},
                                       {"graphs", tfcMakeArray(run, graphs)}));
  if (form == kTfcDescribeAsJson) tfcShimPrintJson(all, tfcTextAppend, text);
  else tfcWriteDescription(run, all, text);
  return true;
}

bool tfcDescribeModel(TfcModelState *model, TfcDescriptionForm form, MlirStringRef signature,
                      MlirStringCallback write, void *data) {
  if ((unsigned)form > kTfcDescribeAsGraphviz)
    return tfcErrorAt(model->file, "%d is no form of a description", form);
  TfcArena arena = {0};
  TfcTextBuffer text = {&arena};
  bool described = describe(&(TfcRun){&arena, model->run.context}, model, form, signature, &text);
  if (described) write(tfcTextFinish(&text), data);
  tfcArenaFree(&arena);
  return described;
}
