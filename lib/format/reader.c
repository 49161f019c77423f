#include "format/reader.h"

#include "format/files.h"
#include "format/proto/binary.h"
#include "format/proto/text_format.h"

typedef struct {
  MlirLocation location;
  const char *message;
} Failure;

static void *parse(TfcRun *run, MlirStringRef file, MlirStringRef bytes, bool isText,
                   const ProtobufCMessageDescriptor *kind, Failure *failure) {
  TfcSyntaxError error = {0};
  void *message = isText ? tfcParseText(run->arena, kind, bytes, &error)
                         : tfcParseBinary(run->arena, kind, bytes, &error.message);
  failure->location = mlirLocationFileLineColGet(run->context, file, error.line, error.column);
  if (!message)
    failure->message =
        isText ? error.message
               : tfcFormat(run->arena, "this is no binary %s: %s. Copy or export it again",
                           kind->short_name, error.message)
                     .data;
  return message;
}

static void *refuse(TfcRun *run, const TfcInput *input, Failure failure) {
  const char *explanation = tfcExplainBytes(input->bytes, input->kind);
  if (explanation) failure = (Failure){tfcFileLocation(run, input->file), explanation};
  tfcErrorAt(failure.location, "%s", failure.message);
  return NULL;
}

// Other messages parse as a GraphDef too, with unknown fields or with nodes that are none.
static bool isPlausible(const Tfc__GraphDef *graph) {
  if (!graph->n_node) return graph->versions || (graph->library && graph->library->n_function);
  MlirStringRef op = tfcTextOf(graph->node[0]->op);
  return !tfcTextContains(op, '\n') && (op.length || !graph->node[0]->base.n_unknown_fields);
}

Tfc__GraphDef *tfcParseGraphDefInput(TfcRun *run, const TfcInput *input) {
  Failure failure = {.message = "this file holds no graph: it has no nodes of a GraphDef"};
  Tfc__GraphDef *graph = parse(run, input->file, input->bytes, input->kind == kTfcGraphDefTextInput,
                               TFC_KIND(graph_def), &failure);
  return graph && isPlausible(graph) ? graph : refuse(run, input, failure);
}

Tfc__SavedModel *tfcParseSavedModelInput(TfcRun *run, const TfcInput *input) {
  Failure failure = {.message = "this SavedModel has no meta graph. Copy or export it again"};
  Tfc__SavedModel *model =
      parse(run, input->file, input->bytes, input->kind == kTfcSavedModelTextInput,
            TFC_KIND(saved_model), &failure);
  if (!model || !model->n_meta_graphs) return refuse(run, input, failure);
  TFC_FOR_EACH_IN (meta, model, meta_graphs)
    if (!meta->graph_def) meta->graph_def = TFC_MESSAGE(run->arena, graph_def);
  return model;
}

void *tfcReadMessageFile(TfcRun *run, MlirStringRef path, const ProtobufCMessageDescriptor *kind) {
  MlirStringRef bytes;
  int error = tfcReadFile(run->arena, path, &bytes, NULL);
  if (error) {
    tfcErrorAt(tfcFileLocation(run, path), "cannot read: %s", strerror(error));
    return NULL;
  }
  Failure failure;
  bool isText = tfcStartsLikeText(kind, bytes) || tfcTextEndsWith(path, ".pbtxt");
  void *message = parse(run, path, bytes, isText, kind, &failure);
  if (!message) tfcErrorAt(failure.location, "%s", failure.message);
  return message;
}
