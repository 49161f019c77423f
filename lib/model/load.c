// Reads a model, and imports its graphs.
#include "dialect/tf_executor/model_form.h"
#include "dialect/tf_saved_model/saved_model.h"
#include "format/files.h"
#include "format/lite/lite.h"
#include "format/reader.h"
#include "format/saved_model/meta_graph.h"
#include "model/model.h"

static bool loadDialects(TfcRun *run) {
  MlirDialectRegistry registry = mlirDialectRegistryCreate();
  if (!mlirContextGetOrLoadDialect(run->context, tfcText("tf_type")).ptr) {
    tfcRegisterDialects(registry);
    mlirContextAppendDialectRegistry(run->context, registry);
  }
  mlirDialectRegistryDestroy(registry);
  for (const char *const *name = TFC_NAMES("func", "tf_type", "tf", "tf_executor"); *name; ++name)
    mlirContextGetOrLoadDialect(run->context, tfcText(*name));
  return tfcShimTypeGet(run->context, &tfcTypeDefs[0], 0, NULL).ptr ||
         tfcErrorAt(
             mlirLocationUnknownGet(run->context),
             "models need the dialects of tfpasses, and this context has others of their names");
}

TfcModelState *tfcStartModel(MlirContext context, const TfcReadOptions *options) {
  TfcArena arena = {0};
  TfcModelState *model = TFC_NEW(&arena, TfcModelState, 1);
  *model = (TfcModelState){arena, {&model->arena, context}, mlirLocationUnknownGet(context)};
  if (options->opList.length) tfcProtectInput(model, options->opList);
  if (loadDialects(&model->run)) {
    if (!options->opList.length) return model;
    model->userOps = tfcReadMessageFile(&model->run, options->opList, TFC_KIND(op_list));
    if (model->userOps) return model;
  }
  tfcFreeModel(model);
  return NULL;
}

void tfcFreeModel(TfcModelState *model) {
  if (!model) return;
  TFC_FOR_EACH (graph, model->graphs) {
    MlirOperation module = mlirModuleGetOperation(graph.module);
    if (tfcModelSource(module) == graph.source) tfcShimAttach(module, NULL);
    if (model->ownsModules) mlirModuleDestroy(graph.module);
  }
  TfcArena arena = model->arena;
  tfcArenaFree(&arena);
}

void tfcProtectInput(TfcModelState *model, MlirStringRef path) {
  MlirStringRef resolved = tfcResolvePath(&model->arena, path);
  if (resolved.data && tfcPathExists(resolved)) TFC_PUSH(&model->arena, model->inputs, resolved);
}

static bool hasNode(const Tfc__GraphDef *graph, MlirStringRef name) {
  name = tfcTextSplit(&name, ':');
  TFC_FOR_EACH_IN (node, graph, node)
    if (tfcTextEqual(tfcTextOf(node->name), name)) return true;
  return false;
}

typedef TFC_VECTOR(const Tfc__GraphDef *) GraphDefs;

static bool checkNodesExist(TfcModelState *model, GraphDefs graphs, MlirStringRef list,
                            const char *verb) {
  TFC_FOR_EACH (name, tfcTextParts(&model->arena, list, ',')) {
    bool exists = false;
    TFC_FOR_EACH (graph, graphs) exists = exists || hasNode(graph, name);
    if (!exists)
      return tfcErrorAt(model->file, "cannot %s '%.*s': the graph has no such node", verb,
                        TFC_FMT(name));
  }
  return true;
}

static bool checkUserNodes(TfcModelState *model, GraphDefs graphs, const TfcReadOptions *options) {
  return checkNodesExist(model, graphs, options->keep, "keep") &&
         checkNodesExist(model, graphs, options->feed, "feed");
}

static TfcModelSource *addGraph(TfcModelState *model, MlirModule module, intptr_t metaGraph) {
  TfcModelSource *source = TFC_NEW(&model->arena, TfcModelSource, 1);
  *source =
      (TfcModelSource){&model->run,    model->folder,
                       model->saved,   model->saved ? model->saved->meta_graphs[metaGraph] : NULL,
                       model->userOps, (int64_t)model->bytes.length};
  tfcShimAttach(mlirModuleGetOperation(module), source);
  TFC_PUSH(&model->arena, model->graphs, (TfcModelGraph){module, metaGraph, source});
  return source;
}

static void addNodeNames(TfcArena *arena, TfcTexts tensors, TfcTextMap *names) {
  TFC_FOR_EACH (tensor, tensors)
    tfcTextSetAdd(arena, names, tfcTextCopy(arena, tfcNodeOfTensor(tensor)));
}

static bool importGraph(TfcModelState *model, const Tfc__GraphDef *graph, TfcGraphUses uses,
                        const TfcReadOptions *options, intptr_t metaGraph) {
  TfcArena *arena = &model->arena;
  TFC_PUSH_ALL(arena, uses.fetched, tfcTextParts(arena, options->keep, ','));
  TFC_PUSH_ALL(arena, uses.fed, tfcTextParts(arena, options->feed, ','));
  uses.userOps = model->userOps;
  MlirModule module = tfcImportModelGraph(&model->run, model->file, graph, &uses);
  if (!module.ptr) return false;
  TfcModelSource *source = addGraph(model, module, metaGraph);
  source->knowsNames = true;
  addNodeNames(arena, uses.fetched, &source->named);
  addNodeNames(arena, uses.fed, &source->named);
  addNodeNames(arena, tfcTextParts(arena, options->keep, ','), &source->namedByUser);
  addNodeNames(arena, tfcTextParts(arena, options->feed, ','), &source->namedByUser);
  return true;
}

static bool loadGraphDef(TfcModelState *model, const TfcInput *input,
                         const TfcReadOptions *options) {
  if (options->tags.length)
    return tfcErrorAt(model->file,
                      "tags choose a meta graph of a SavedModel, and this is a GraphDef");
  tfcProtectInput(model, input->file);
  // Nothing needs the message once it is a module.
  TfcArena scratch = {0};
  const Tfc__GraphDef *graph =
      tfcParseGraphDefInput(&(TfcRun){&scratch, model->run.context}, input);
  TfcGraphUses uses = {.isFrozen = true,
                       .description = tfcMakeDictionary(&model->run, (TfcAttrs){0})};
  bool succeeded = graph && checkUserNodes(model, (GraphDefs){&graph, 1}, options) &&
                   importGraph(model, graph, uses, options, 0);
  tfcArenaFree(&scratch);
  return succeeded;
}

static bool loadLite(TfcModelState *model, const TfcInput *input, const TfcReadOptions *options) {
  if (options->tags.length || options->keep.length || options->feed.length)
    return tfcErrorAt(model->file, "a .tflite file has no tags, and no nodes to keep or to feed");
  tfcProtectInput(model, input->file);
  MlirModule module =
      tfcImportLite(&model->run, input->file, input->bytes, (TfcLiteImportOptions){0});
  model->isLite = true;
  if (module.ptr) addGraph(model, module, 0);
  return module.ptr;
}

static bool parseSavedModel(TfcModelState *model, const TfcInput *input) {
  model->saved = tfcParseSavedModelInput(&model->run, input);
  model->bytes = input->bytes;
  model->folder = tfcResolvePath(&model->arena, input->folder);
  if (!model->folder.data) model->folder = tfcTextCopy(&model->arena, input->folder);
  tfcProtectInput(model, input->folder);
  // The model may consist of links to files elsewhere.
  tfcProtectInput(model, input->file);
  tfcProtectInput(model,
                  tfcTextConcat(&model->arena, tfcCheckpointPrefix(&model->arena, input->folder),
                                tfcText(".index")));
  return model->saved;
}

static MlirStringRef tagsText(TfcModelState *model, intptr_t metaGraph) {
  return tfcJoinTexts(&model->arena, tfcTagsOf(&model->arena, model->saved->meta_graphs[metaGraph]),
                      ",");
}

intptr_t tfcChooseGraph(TfcModelState *model, TfcInts metaGraphs) {
  if (metaGraphs.count == 1) return 0;
  intptr_t chosen = 0;
  for (intptr_t i = metaGraphs.count - 1; i >= 0; --i)
    TFC_FOR_EACH (tag, tfcTagsOf(&model->arena, model->saved->meta_graphs[metaGraphs.data[i]]))
      if (tfcTextIs(tag, "serve")) chosen = i;
  TfcTexts others = {0};
  for (intptr_t i = 0; i < metaGraphs.count; ++i)
    if (i != chosen) TFC_PUSH(&model->arena, others, tagsText(model, metaGraphs.data[i]));
  tfcWarningAt(
      model->file,
      "the output holds one graph, so it has the meta graph '%s' and not '%s'. --tags chooses",
      tagsText(model, metaGraphs.data[chosen]).data,
      tfcJoinTexts(&model->arena, others, "' or '").data);
  return chosen;
}

static bool loadSavedModel(TfcModelState *model, const TfcReadOptions *options,
                           bool wantsOneGraph) {
  TfcInts chosen = tfcIntsRange(&model->arena, 0, (int64_t)model->saved->n_meta_graphs);
  if (options->tags.length || wantsOneGraph) {
    intptr_t one = options->tags.length
                       ? tfcFindMetaGraph(&model->run, model->file, model->saved,
                                          tfcTextParts(&model->arena, options->tags, ','))
                       : tfcChooseGraph(model, chosen);
    if (one < 0) return false;
    chosen = TFC_SLICE(chosen, one, one + 1);
  }
  GraphDefs graphs = {0};
  TFC_FOR_EACH (index, chosen)
    TFC_PUSH(&model->arena, graphs, model->saved->meta_graphs[index]->graph_def);
  if (!checkUserNodes(model, graphs, options)) return false;
  TFC_FOR_EACH (index, chosen) {
    const Tfc__MetaGraphDef *meta = model->saved->meta_graphs[index];
    if (!importGraph(model, meta->graph_def, tfcUsesOfMetaGraph(&model->run, meta, index), options,
                     index))
      return false;
  }
  return true;
}

bool tfcLoadModel(TfcModelState *model, const TfcInput *input, const TfcReadOptions *options,
                  bool wantsOneGraph) {
  model->file = tfcFileLocation(&model->run, input->file);
  model->ownsModules = true;
  if (input->kind == kTfcMlirInput)
    return tfcErrorAt(model->file, "this is no SavedModel, GraphDef or .tflite file");
  if (input->kind == kTfcLiteInput) return loadLite(model, input, options);
  if (!tfcIsSavedModelInput(input)) return loadGraphDef(model, input, options);
  return parseSavedModel(model, input) && loadSavedModel(model, options, wantsOneGraph);
}

// The meta graph that the module came from, or -1.
static intptr_t findOrigin(TfcModelState *model, MlirOperation module) {
  MlirAttribute description = tfcAttr(module, TFC_MODEL_ATTR);
  int64_t index = tfcAsInt(tfcEntry(description, "index"), -1);
  const char *problem = NULL;
  if (tfcIsSavedModel(module))
    problem =
        "a module in the tf_saved_model form cannot be written as a SavedModel. Read the model "
        "with tfc-opt instead";
  else if (index < 0)
    problem = "only a module that tfc-opt read from a SavedModel can be written as one";
  else if ((size_t)index >= model->saved->n_meta_graphs ||
           tfcUsesOfMetaGraph(&model->run, model->saved->meta_graphs[index], index)
                   .description.ptr != description.ptr)
    problem = "the module was not read from this model: their tags or signatures differ";
  if (problem) tfcErrorAt(model->file, "%s", problem);
  return problem ? -1 : index;
}

bool tfcAdoptModule(TfcModelState *model, MlirModule module, MlirStringRef baseModel) {
  intptr_t index = 0;
  if (baseModel.length) {
    TfcInput input;
    const char *problem = tfcOpenInput(&model->arena, baseModel, &input);
    model->file = tfcFileLocation(&model->run, input.file);
    if (problem || !tfcIsSavedModelInput(&input))
      return tfcErrorAt(model->file, "%s",
                        problem ? problem : "a base model has to be a SavedModel");
    if (!parseSavedModel(model, &input)) return false;
    index = findOrigin(model, mlirModuleGetOperation(module));
  }
  if (index >= 0) addGraph(model, module, index);
  return index >= 0;
}
