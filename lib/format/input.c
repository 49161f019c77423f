#include "format/input.h"

#include "format/checkpoint/table.h"
#include "format/files.h"
#include "format/lite/lite.h"
#include "format/proto/binary.h"
#include "format/proto/text_format.h"

#include <errno.h>

static const char isKeras[] =
    "this is a Keras file or another archive, not a SavedModel. Load a Keras model in Python and "
    "call model.export('my_model'); unpack any other archive";
static const char isCheckpoint[] =
    "this is a checkpoint, which has the values of variables but no graph. Restore it in Python "
    "and write a SavedModel with tf.saved_model.save";
static const char isChunked[] =
    "this is a chunked SavedModel (saved_model.cpb), which cannot be read here. Save the model "
    "again without experimental_image_format";

static const char *explainMagic(MlirStringRef bytes) {
  static const struct {
    size_t offset;
    const char *magic, *explanation;
  } formats[] = {
      {0, "PK\x03\x04", isKeras},
      {0, "\x89HDF\r\n",
       "this is a Keras HDF5 file, not a SavedModel. Load it in Python and call "
       "model.export('my_model')"},
      {0, "\x1F\x8B", "this file is compressed with gzip. Unpack it first"},
      {0, "version https://git-lfs",
       "this is a Git LFS pointer, not the file itself. Run `git lfs pull` in its repository"},
      {0, "model_checkpoint_path:", isCheckpoint},
      {4, "TFL3", "this is a TensorFlow Lite model, where one of TensorFlow is needed"},
  };
  for (intptr_t i = 0; i < TFC_COUNT_OF(formats); ++i) {
    MlirStringRef rest = bytes;
    if (rest.length < formats[i].offset) continue;
    tfcTextDropFront(&rest, formats[i].offset);
    if (tfcTextStartsWith(rest, formats[i].magic)) return formats[i].explanation;
  }
  return tfcEndsLikeTable(bytes) ? isCheckpoint : NULL;
}

static bool hasRealNode(const Tfc__GraphDef *graph) {
  TFC_FOR_EACH_IN (node, graph, node)
    if (node->name.len && node->op.len) return true;
  return false;
}

static const char *explainMessage(MlirStringRef bytes) {
  TfcArena scratch = {0};
  const Tfc__MetaGraphDef *meta = tfcParseBinary(&scratch, TFC_KIND(meta_graph_def), bytes, NULL);
  bool isMeta =
      (meta && hasRealNode(meta->graph_def)) || tfcStartsLikeText(TFC_KIND(meta_graph_def), bytes);
  const Tfc__SavedModel *model = tfcParseBinary(&scratch, TFC_KIND(saved_model), bytes, NULL);
  bool isModel = (model && model->n_meta_graphs && hasRealNode(model->meta_graphs[0]->graph_def)) ||
                 tfcStartsLikeText(TFC_KIND(saved_model), bytes);
  tfcArenaFree(&scratch);
  if (isModel)
    return "this is the file of a SavedModel. Call it saved_model.pb, or saved_model.pbtxt if it "
           "is text, and give its folder";
  return isMeta ? "this is a bare MetaGraphDef. Load it with tf.compat.v1.train.import_meta_graph "
                  "and write a SavedModel or a frozen graph"
                : NULL;
}

static bool isBinaryGraph(MlirStringRef bytes) {
  TfcArena scratch = {0};
  bool isGraph = hasRealNode(tfcParseBinary(&scratch, TFC_KIND(graph_def), bytes, NULL));
  tfcArenaFree(&scratch);
  return isGraph;
}

const char *tfcExplainBytes(MlirStringRef bytes, TfcInputKind promised) {
  bool wantsModel = promised == kTfcSavedModelInput || promised == kTfcSavedModelTextInput;
  if (!bytes.length) return "this file is empty";
  if (tfcTextStartsWith(bytes, "\xFF\xFE") || tfcTextStartsWith(bytes, "\xFE\xFF"))
    return "this text is UTF-16. Save it as UTF-8";
  if (promised == kTfcSavedModelInput && tfcStartsLikeText(TFC_KIND(saved_model), bytes))
    return "this is a SavedModel as text. Call the file saved_model.pbtxt";
  const char *explanation = wantsModel ? NULL : explainMessage(bytes);
  if (explanation) return explanation;
  if (promised != kTfcGraphDefTextInput && tfcStartsLikeText(TFC_KIND(graph_def), bytes))
    return "this is a GraphDef as text. Give it a name like graph.pbtxt";
  return promised != kTfcGraphDefInput && isBinaryGraph(bytes)
             ? "this is a binary GraphDef. Give it a name like graph.pb"
             : NULL;
}

const char *tfcRecognizeInput(TfcInput *input) {
  MlirStringRef bytes = input->bytes, name = tfcBaseName(input->file);
  input->kind = kTfcMlirInput;
  if (tfcTextStartsWith(bytes, "ML\xEFR") && !input->folder.data) return NULL;
  const char *explanation = explainMagic(bytes);
  if (!input->folder.data &&
      (tfcIsLiteFile(bytes) || (!explanation && tfcTextEndsWith(name, ".tflite")))) {
    input->kind = kTfcLiteInput;
    return NULL;
  }
  if (explanation || tfcTextEndsWith(name, ".mlir")) return explanation;
  bool isText = tfcTextEndsWith(name, ".pbtxt");
  if (input->folder.data) input->kind = isText ? kTfcSavedModelTextInput : kTfcSavedModelInput;
  else if (tfcTextEndsWith(name, ".pb")) input->kind = kTfcGraphDefInput;
  else if (isText || tfcStartsLikeText(TFC_KIND(graph_def), bytes))
    input->kind = kTfcGraphDefTextInput;
  else if (tfcTextEndsWith(name, ".cpb")) return isChunked;
  else if (memmem(name.data, name.length, ".data-0", strlen(".data-0"))) return isCheckpoint;
  else explanation = explainMessage(bytes);
  if (input->kind == kTfcMlirInput && !explanation && isBinaryGraph(bytes))
    input->kind = kTfcGraphDefInput;
  return explanation;
}

static const char *const modelFiles[] = {"saved_model.pb", "saved_model.pbtxt", NULL};

MlirStringRef tfcFindModelFile(TfcArena *arena, MlirStringRef folder) {
  for (const char *const *name = modelFiles; *name; ++name)
    if (tfcIsRegularFile(tfcJoinPath(arena, folder, *name)))
      return tfcJoinPath(arena, folder, *name);
  return (MlirStringRef){0};
}

MlirStringRef tfcModelFolderOf(TfcArena *arena, MlirStringRef path) {
  if (tfcIsFolder(path)) return path;
  bool isModelFile = tfcTextIsAny(tfcBaseName(path), modelFiles) && tfcIsRegularFile(path);
  return isModelFile ? tfcParentPath(arena, path) : (MlirStringRef){0};
}

static const char *explainFolder(TfcArena *arena, MlirStringRef folder) {
  TfcTexts names;
  int error = tfcListFolder(arena, folder, &names);
  if (error) return tfcFormat(arena, "cannot read: %s", strerror(error)).data;
  MlirStringRef inner = {0};
  int64_t newest = -1, version;
  const char *explanation = NULL;
  TFC_FOR_EACH (name, names) {
    MlirStringRef path = tfcJoinPath(arena, folder, name.data);
    if (tfcTextIs(name, "saved_model.cpb")) return isChunked;
    if (tfcTextEndsWith(name, ".index") || tfcTextIs(name, "checkpoint"))
      explanation = isCheckpoint;
    if (tfcTextIs(name, "model.weights.h5")) explanation = isKeras;
    if (!tfcFindModelFile(arena, path).data) continue;
    bool isNewer = tfcTextToCount(name, &version) && version > newest;
    if (isNewer) newest = version;
    if (isNewer || !inner.data) inner = path;
  }
  if (inner.data)
    return tfcFormat(arena, "this is a folder of %s. Give one of them, such as '%s'",
                     newest >= 0 ? "numbered versions" : "models", inner.data)
        .data;
  return explanation
             ? explanation
             : "this folder is no SavedModel: it has no saved_model.pb or saved_model.pbtxt";
}

const char *tfcOpenInput(TfcArena *arena, MlirStringRef path, TfcInput *input) {
  bool isStdin = tfcTextIs(path, "-");
  *input = (TfcInput){.file = isStdin ? tfcText("<stdin>") : path};
  if (!isStdin) input->folder = tfcModelFolderOf(arena, path);
  if (input->folder.data) {
    path = tfcFindModelFile(arena, input->folder);
    if (!path.data) return explainFolder(arena, input->folder);
    input->file = path;
  }
  input->readError = tfcReadFile(arena, path, &input->bytes, &input->owner);
  if (!input->readError) return tfcRecognizeInput(input);
  if (input->readError == ENOENT && tfcPathExists(tfcTextConcat(arena, path, tfcText(".index")))) {
    input->readError = 0;
    return isCheckpoint;
  }
  return tfcFormat(arena, "cannot read: %s", strerror(input->readError)).data;
}
