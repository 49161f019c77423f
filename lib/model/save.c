// Exports a model's graphs, and writes them.
#include "dialect/tf_executor/model_form.h"
#include "format/artifact/artifact.h"
#include "format/graphdef/values.h"
#include "format/lite/lite.h"
#include "format/output.h"
#include "format/proto/binary.h"
#include "format/proto/text_format.h"
#include "format/saved_model/writer.h"
#include "model/exportable.h"
#include "model/model.h"
#include "support/bounds.h"

typedef struct {
  const Tfc__NodeDef *node;
  size_t size;
} Weighed;

enum { kLargestNamed = 3 };

static void weighNodes(Tfc__NodeDef **nodes, size_t count, Weighed largest[kLargestNamed]) {
  for (size_t i = 0; i < count; ++i) {
    Weighed next = {nodes[i], tfcBinarySize(nodes[i])};
    for (int place = 0; place < kLargestNamed; ++place) {
      if (next.size <= largest[place].size) continue;
      Weighed smaller = largest[place];
      largest[place] = next;
      next = smaller;
    }
  }
}

// `size` is that of a message which holds `graph`.
static bool checkSize(TfcRun *run, MlirLocation file, size_t size, const Tfc__GraphDef *graph) {
  if (size <= kTfcMaxMessageBytes) return true;
  Weighed largest[kLargestNamed] = {0};
  weighNodes(graph->node, graph->n_node, largest);
  TFC_FOR_EACH_IN (function, graph->library, function)
    weighNodes(function->node_def, function->n_node_def, largest);
  TfcTexts names = {0};
  for (int i = 0; i < kLargestNamed && largest[i].node; ++i)
    TFC_PUSH(run->arena, names,
             tfcFormat(run->arena, "'%.*s' (%zu MiB)", TFC_FMT_BYTES(largest[i].node->name),
                       largest[i].size >> 20));
  return tfcErrorAt(
      file,
      "the output would have %zu MiB, and TensorFlow reads no graph of 2 GiB or more. "
      "Make variables of its largest constants: %s",
      size >> 20, tfcJoinTexts(run->arena, names, ", ").data);
}

static void addNodeOf(TfcArena *arena, TfcTextMap *names, MlirStringRef tensor) {
  tfcTextSetAdd(arena, names, tfcNodeOfTensor(tensor));
}

static bool isState(const Tfc__NodeDef *node) {
  MlirStringRef op = tfcTextOf(node->op);
  return tfcTextIsAny(op, TFC_NAMES("VarHandleOp", "Variable", "VariableV2")) ||
         memmem(op.data, op.length, "HashTable", strlen("HashTable"));
}

// Only a SavedModel's loader restores variables, fills tables and finds assets.
static void warnOfLostState(TfcRun *run, MlirLocation file, MlirOperation module,
                            const Tfc__GraphDef *graph) {
  TfcModelSignatures signatures = tfcModelSignatures(run, module);
  if (!signatures.count) return;
  TfcTextMap nodes = {0}, assets = {0}, reached = {0};
  TFC_FOR_EACH_IN (node, graph, node)
    tfcTextMapAt(run->arena, &nodes, tfcTextOf(node->name))->value = node;
  TFC_FOR_EACH (asset, tfcAsArray(run, tfcEntry(tfcAttr(module, TFC_MODEL_ATTR), "assets")))
    addNodeOf(run->arena, &assets, tfcAsString(asset));
  // What an earlier signature has reached holds no state.
  intptr_t next = 0;
  TFC_FOR_EACH (signature, signatures) {
    TFC_FOR_EACH (output, signature.outputs) tfcTextSetAdd(run->arena, &reached, output);
    for (; next < tfcTextMapCount(&reached); ++next) {
      MlirStringRef name = tfcTextMapEntry(&reached, next)->key;
      const Tfc__NodeDef *node = tfcTextMapGet(&nodes, name);
      if (node && (isState(node) || tfcTextMapFind(&assets, name))) {
        tfcWarningAt(
            file,
            "a GraphDef has no variables or assets, and the signature '%.*s' needs them, for "
            "its node '%.*s'",
            TFC_FMT(signature.name), TFC_FMT(name));
        return;
      }
      TFC_FOR_EACH_IN (input, node, input) addNodeOf(run->arena, &reached, tfcTextOf(input));
    }
  }
}

Tfc__GraphDef *tfcGraphDefOf(TfcRun *run, MlirLocation file, MlirModule module, bool isText,
                             const Tfc__OpList *userOps) {
  MlirOperation op = mlirModuleGetOperation(module);
  if (tfcHasAttr(op, TFC_FROZEN_ATTR)) op = tfcOnlySignatures(run, op);
  Tfc__GraphDef *graph = op.ptr ? tfcExportForRuntime(run, op, userOps, false) : NULL;
  if (!graph || !checkSize(run, file, tfcBinarySize(graph), graph)) return NULL;
  warnOfLostState(run, file, op, graph);
  if (isText && tfcHasUnknownFields(graph))
    tfcWarningAt(file, "the graph has fields of a newer TensorFlow, which its text leaves out. "
                       "The binary format keeps them");
  return graph;
}

static bool saveSavedModel(TfcModelState *model, TfcRun *run, MlirStringRef path, bool overwrites) {
  Tfc__SavedModel saved = *model->saved;
  saved.meta_graphs = (Tfc__MetaGraphDef **)memcpy(
      (void *)TFC_NEW(run->arena, Tfc__MetaGraphDef *, saved.n_meta_graphs),
      (const void *)saved.meta_graphs, saved.n_meta_graphs * sizeof(Tfc__MetaGraphDef *));
  size_t size = 0;
  TFC_FOR_EACH (graph, model->graphs) {
    MlirOperation module = mlirModuleGetOperation(graph.module);
    if (!tfcIsModel(module))
      return tfcErrorAt(model->file, "the result is no TensorFlow model. Write it as MLIR, to a "
                                     "name that ends in .mlir, or as an artifact");
    Tfc__GraphDef *exported = tfcExportForRuntime(run, module, model->userOps, model->isSavedLast);
    if (!exported) return false;
    Tfc__MetaGraphDef **meta = &saved.meta_graphs[graph.metaGraph];
    *meta = tfcWithNewGraph(
        run, model->file, tfcWithRedirects(run, *meta, module), exported,
        tfcAttrAsMessage(run, tfcAttr(module, TFC_CUSTOM_OPS_ATTR), TFC_KIND(op_list)));
    if (!*meta) return false;
    size = tfcBinarySize(&saved);
    if (!checkSize(run, model->file, size, exported)) return false;
  }
  bool isUnchanged = size == model->bytes.length && tfcSerializesAs(&saved, model->bytes);
  return tfcWriteSavedModel(run, &saved, model->folder, isUnchanged, path, overwrites);
}

// The names of nodes are in their locations.
static void printModule(const void *module, MlirStringCallback write, void *data) {
  MlirOpPrintingFlags flags = mlirOpPrintingFlagsCreate();
  mlirOpPrintingFlagsEnableDebugInfo(flags, true, false);
  mlirOpPrintingFlagsAssumeVerified(flags);
  tfcShimPrintBuffered(mlirModuleGetOperation((MlirModule){module}), flags, write, data);
  mlirOpPrintingFlagsDestroy(flags);
}

static void writeBytecode(const void *module, MlirStringCallback write, void *data) {
  mlirOperationWriteBytecode(mlirModuleGetOperation((MlirModule){module}), write, data);
}

static void writeBytes(const void *bytes, MlirStringCallback write, void *data) {
  write(*(const MlirStringRef *)bytes, data);
}

static bool isForeignToHlo(MlirOperation op) {
  return !tfcInDialect(op, dialect_stablehlo) && !tfcInDialect(op, dialect_func);
}

static bool saveArtifact(TfcModelState *model, TfcRun *run, MlirOperation module,
                         MlirStringRef path) {
  MlirOperation foreign = tfcFind(module, isForeignToHlo);
  if (foreign.ptr)
    return tfcOpError(foreign, "has no place in an artifact: run tfc-to-stablehlo first");
  mlirContextGetOrLoadDialect(run->context, tfcText(dialect_vhlo));
  MlirStringRef bytes = tfcWriteArtifact(
      run, module,
      model->artifactVersion ? model->artifactVersion : tfcUsualHloVersionFor(run, module));
  return bytes.data && tfcWriteFile(run, path, true, writeBytes, &bytes);
}

static bool saveOneGraph(TfcModelState *model, TfcRun *run, TfcFormat format, MlirStringRef path) {
  TfcInts metaGraphs = {0};
  TFC_FOR_EACH (graph, model->graphs) TFC_PUSH(run->arena, metaGraphs, graph.metaGraph);
  MlirModule module = model->graphs.data[tfcChooseGraph(model, metaGraphs)].module;
  if (format == kTfcFormatArtifact)
    return saveArtifact(model, run, mlirModuleGetOperation(module), path);
  if (format == kTfcFormatTfLite) {
    const TfcLiteOutput *output =
        tfcExportLite(run, mlirModuleGetOperation(module), (TfcLiteExportOptions){0});
    return output && tfcWriteFile(run, path, true, tfcWriteLite, output);
  }
  bool isText = format == kTfcFormatMlir || format == kTfcFormatGraphDefText;
  if (format == kTfcFormatMlir || format == kTfcFormatBytecode)
    return tfcWriteFile(run, path, !isText, isText ? printModule : writeBytecode, module.ptr);
  const Tfc__GraphDef *graph = tfcGraphDefOf(run, model->file, module, isText, model->userOps);
  return graph && tfcWriteFile(run, path, !isText, isText ? tfcWriteText : tfcWriteBinary, graph);
}

bool tfcCheckModelOutput(TfcModelState *model, TfcFormat format, MlirStringRef path,
                         bool overwrites) {
  if ((unsigned)format > kTfcFormatTfLite)
    return tfcErrorAt(model->file, "%d is no format", format);
  bool isTensorFlows = format >= kTfcFormatGraphDef && format <= kTfcFormatSavedModel;
  if (model->isLite && isTensorFlows)
    return tfcErrorAt(model->file, "a TensorFlow Lite model cannot become one of TensorFlow. Write "
                                   "a .tflite file, or MLIR");
  if (format == kTfcFormatTfLite && model->ownsModules && !model->isLite)
    return tfcErrorAt(model->file, "tfpasses does not convert TensorFlow's ops to TensorFlow "
                                   "Lite's. Use tf.lite.TFLiteConverter");
  if (format == kTfcFormatSavedModel && !model->saved)
    return tfcErrorAt(model->file, "a bare graph has no signatures or variables, so it cannot be "
                                   "written as a SavedModel. Write a GraphDef");
  return tfcCheckOutputPlace(&model->run, path, model->inputs) &&
         (format != kTfcFormatSavedModel || tfcCheckModelPlace(&model->run, path, overwrites));
}

bool tfcSaveModel(TfcModelState *model, TfcFormat format, MlirStringRef path, bool overwrites) {
  if (!tfcCheckModelOutput(model, format, path, overwrites)) return false;
  TfcArena arena = {0};
  TfcRun run = {&arena, model->run.context};
  bool succeeded = format == kTfcFormatSavedModel ? saveSavedModel(model, &run, path, overwrites)
                                                  : saveOneGraph(model, &run, format, path);
  tfcArenaFree(&arena);
  return succeeded;
}
