#include "format/graphdef/model_import.h"

#include "dialect/tf_executor/model_form.h"
#include "format/graphdef/import.h"
#include "format/graphdef/origin.h"
#include "format/proto/binary.h"
#include "ops/verify/structure.h"

typedef struct {
  TfcImporter importer;
  const Tfc__GraphDef *graph;
  const TfcGraphUses *uses;
  MlirStringRef renamedMain;
  TfcTextMap carried; // The functions that go along as bytes.
  TfcTextMap publicFunctions;
} Import;

static MlirStringRef symbolOf(void *data, MlirStringRef name) {
  const Import *import = data;
  return import->renamedMain.data && tfcTextIs(name, "main") ? import->renamedMain : name;
}

static void renameMain(Import *import) {
  if (!tfcTextMapFind(&import->importer.functions, tfcText("main"))) return;
  for (int n = 0; !n || tfcTextMapFind(&import->importer.functions, import->renamedMain); ++n)
    import->renamedMain = tfcFormat(import->importer.codec.run->arena, "main_%d", n);
}

static TfcTexts mentionedBy(Import *import, Tfc__NodeDef **nodes, size_t count) {
  TfcTexts names = {0};
  for (size_t i = 0; i < count; ++i) tfcAddMentionedFunctions(&import->importer, nodes[i], &names);
  return names;
}

static TfcTextMap reachedFromNodes(Import *import) {
  TfcArena *arena = import->importer.codec.run->arena;
  TfcTextMap reached = {0};
  TFC_FOR_EACH (name, mentionedBy(import, import->graph->node, import->graph->n_node))
    tfcTextSetAdd(arena, &reached, name);
  for (intptr_t i = 0; i < tfcTextMapCount(&reached); ++i) {
    const Tfc__FunctionDef *function =
        tfcTextMapGet(&import->importer.functions, tfcTextMapEntry(&reached, i)->key);
    if (!function) continue;
    TFC_FOR_EACH (name, mentionedBy(import, function->node_def, function->n_node_def))
      tfcTextSetAdd(arena, &reached, name);
  }
  return reached;
}

static const Tfc__NodeDef *findUndeclaredOp(Import *import, const Tfc__FunctionDef *function) {
  TFC_FOR_EACH_IN (node, function, node_def)
    if (!tfcTextMapFind(&import->importer.functions, tfcTextOf(node->op)) &&
        !tfcFindOp(&import->importer.registry, tfcTextOf(node->op)))
      return node;
  return NULL;
}

// A template has no types. And a SavedModel declares only the custom ops that its nodes reach, so
// a function that only Python calls may hold others.
static void findCarriedFunctions(Import *import) {
  TfcArena *arena = import->importer.codec.run->arena;
  TfcTextMap reached = {0};
  bool knowsReached = false;
  TFC_FOR_EACH_IN (function, import->graph->library, function) {
    MlirStringRef name = tfcTextOf(function->signature->name);
    if (!function->signature->n_attr) {
      const Tfc__NodeDef *node = import->uses->isFrozen ? NULL : findUndeclaredOp(import, function);
      if (!node) continue;
      if (!knowsReached) reached = reachedFromNodes(import);
      knowsReached = true;
      if (tfcTextMapFind(&reached, name)) continue;
      tfcWarningAt(import->importer.file,
                   "function '%.*s' is copied as it is, since nothing declares its op '%.*s'. "
                   "--op-list can declare it",
                   TFC_FMT(name), TFC_FMT_BYTES(node->op));
    }
    tfcTextSetAdd(arena, &import->carried, name);
    TFC_FOR_EACH (callee, mentionedBy(import, function->node_def, function->n_node_def))
      tfcTextSetAdd(arena, &import->publicFunctions, callee);
  }
}

static bool isImported(const Import *import, MlirStringRef function) {
  return tfcTextMapFind(&import->importer.functions, function) &&
         !tfcTextMapFind(&import->carried, function);
}

// The runtime also finds functions by these attributes, in which their names are only text.
static void addNamedByAttrs(Import *import, const Tfc__FunctionDef *function) {
  TfcArena *arena = import->importer.codec.run->arena;
  TFC_FOR_EACH_IN (entry, function, attr)
    if (tfcBytesAre(entry->key, "api_implements"))
      tfcTextSetAdd(arena, &import->publicFunctions, tfcTextOf(function->signature->name));
    else if (TFC_VALUE_IS(entry->value, S) &&
             tfcTextIsAny(tfcTextOf(entry->key),
                          TFC_NAMES("forward_function_name", "backward_function_name")))
      tfcTextSetAdd(arena, &import->publicFunctions, tfcTextOf(entry->value->s));
}

static void findPublicFunctions(Import *import) {
  TfcArena *arena = import->importer.codec.run->arena;
  const Tfc__FunctionDefLibrary *library = import->graph->library;
  TFC_FOR_EACH (name, import->uses->publicFunctions)
    tfcTextSetAdd(arena, &import->publicFunctions, name);
  TFC_FOR_EACH_IN (function, library, function) addNamedByAttrs(import, function);
  TFC_FOR_EACH_IN (gradient, library, registered_gradients)
    tfcTextSetAdd(arena, &import->publicFunctions, tfcTextOf(gradient->gradient_func));
  TFC_FOR_EACH_IN (gradient, library, gradient)
    if (!isImported(import, tfcTextOf(gradient->function_name)))
      tfcTextSetAdd(arena, &import->publicFunctions, tfcTextOf(gradient->gradient_func));
}

static void pin(TfcNodeGraph *graph, MlirStringRef name, TfcPin kind) {
  TfcNode *node = tfcFindPort(graph, name).node;
  if (node && node->pin < kind) node->pin = kind;
}

static void pinSourcesAndEnds(TfcNodeGraph *graph) {
  TfcArena scratch = {0};
  TfcMap used = {0};
  TFC_FOR_EACH (node, graph->nodes)
    TFC_FOR_EACH (input, node->inputs) tfcSetAdd(&scratch, &used, input.node);
  TFC_FOR_EACH (node, graph->nodes)
    if (tfcTextIsAny(tfcOpOfNode(node),
                     TFC_NAMES("Placeholder", "PlaceholderV2", "PlaceholderWithDefault")))
      node->pin = kTfcPinnedAndFed;
    else if (!tfcMapHas(&used, node)) node->pin = kTfcPinned;
  tfcArenaFree(&scratch);
}

static void pinColocationTargets(TfcNodeGraph *graph) {
  TFC_FOR_EACH (node, graph->nodes) {
    const Tfc__AttrValueEntry *group = TFC_FIND_ENTRY(node->def, attr, tfcText(mark_class));
    if (!group || !TFC_VALUE_IS(group->value, LIST)) continue;
    TFC_FOR_EACH_IN (member, group->value->list, s) {
      MlirStringRef name = tfcTextOf(member);
      if (tfcTextConsume(&name, "loc:@")) pin(graph, name, kTfcPinned);
    }
  }
}

static void pinNodes(TfcNodeGraph *graph, const TfcGraphUses *uses) {
  if (uses->isFrozen) pinSourcesAndEnds(graph);
  pinColocationTargets(graph);
  TFC_FOR_EACH (name, uses->fetched) pin(graph, name, kTfcPinned);
  TFC_FOR_EACH (name, uses->fed) pin(graph, name, kTfcPinnedAndFed);
}

static bool importNodes(Import *import, MlirOperation module) {
  TfcRun *run = import->importer.codec.run;
  MlirOperation function = tfcCreateFunction(
      run, tfcText("main"), mlirLocationUnknownGet(run->context), (TfcTypes){0}, (TfcTypes){0});
  mlirBlockAppendOwnedOperation(tfcBody(module, 0), function);
  tfcRemoveAttr(run, function, attr_sym_visibility);
  tfcSetAttr(run, function, TFC_GRAPH_ATTR, mlirUnitAttrGet(run->context));
  TfcNodeGraph graph = {&import->importer};
  if (!tfcAddNodes(&graph, import->graph->node, import->graph->n_node) || !tfcLinkAllNodes(&graph))
    return false;
  pinNodes(&graph, import->uses);
  return tfcBuildGraph(&graph, function, (TfcPorts){0});
}

static bool importFunctions(Import *import, MlirOperation module) {
  TfcImporter *importer = &import->importer;
  for (intptr_t i = 0; i < tfcTextMapCount(&importer->functions); ++i) {
    const TfcTextEntry *entry = tfcTextMapEntry(&importer->functions, i);
    if (!isImported(import, entry->key)) continue;
    const TfcTexts *pinned = tfcTextMapGet(&import->uses->fetchedInFunction, entry->key);
    MlirOperation function =
        tfcImportFunction(importer, module, entry->value, pinned ? *pinned : (TfcTexts){0});
    if (!function.ptr) return false;
    if (tfcTextMapFind(&import->publicFunctions, entry->key))
      tfcRemoveAttr(importer->codec.run, function, attr_sym_visibility);
  }
  return true;
}

static MlirAttribute restOf(Import *import) {
  TfcRun *run = import->importer.codec.run;
  const Tfc__GraphDef *graph = import->graph;
  Tfc__GraphDef rest = *graph;
  rest.n_node = 0;
  rest.versions = graph->versions && graph->versions->base.n_unknown_fields
                      ? &(Tfc__VersionDef){graph->versions->base}
                      : NULL;
  if (!graph->library) return tfcMessageAsAttr(run, &rest);
  TFC_VECTOR(Tfc__FunctionDef *) functions = {0};
  TFC_VECTOR(Tfc__GradientDef *) gradients = {0};
  for (intptr_t i = 0; i < tfcTextMapCount(&import->carried); ++i)
    TFC_PUSH(run->arena, functions,
             tfcTextMapGet(&import->importer.functions, tfcTextMapEntry(&import->carried, i)->key));
  TFC_FOR_EACH_IN (gradient, graph->library, gradient)
    if (!isImported(import, tfcTextOf(gradient->function_name)))
      TFC_PUSH(run->arena, gradients, gradient);
  Tfc__FunctionDefLibrary library = *graph->library;
  TFC_SET_REPEATED(&library, function, functions);
  TFC_SET_REPEATED(&library, gradient, gradients);
  rest.library = tfcBinarySize(&library) ? &library : NULL;
  return tfcMessageAsAttr(run, &rest);
}

static void addCustomOps(Import *import, Tfc__NodeDef **nodes, size_t count, TfcMap *ops) {
  for (size_t i = 0; i < count; ++i) {
    Tfc__OpDef *op = tfcTextMapGet(&import->importer.registry.byName, tfcTextOf(nodes[i]->op));
    if (op) tfcSetAdd(import->importer.codec.run->arena, ops, op);
  }
}

static MlirAttribute customOps(Import *import) {
  TfcRun *run = import->importer.codec.run;
  if (!import->uses->ownOps && !import->uses->userOps) return TFC_NO_ATTR;
  TfcMap used = {0};
  addCustomOps(import, import->graph->node, import->graph->n_node, &used);
  TFC_FOR_EACH_IN (function, import->graph->library, function)
    addCustomOps(import, function->node_def, function->n_node_def, &used);
  TFC_VECTOR(Tfc__OpDef *) custom = {0};
  TFC_FOR_EACH (entry, used.entries)
    if (!tfcIsBuiltinOp(tfcTextOf(((const Tfc__OpDef *)entry.key)->name)))
      TFC_PUSH(run->arena, custom, (Tfc__OpDef *)entry.key);
  Tfc__OpList *list = TFC_MESSAGE(run->arena, op_list);
  TFC_SET_REPEATED(list, op, custom);
  return tfcMessageAsAttr(run, list);
}

static void describeFunction(Import *import, MlirOperation function) {
  if (tfcIsModelGraph(function)) return;
  TfcRun *run = import->importer.codec.run;
  MlirStringRef name = tfcSymbolName(function);
  MlirAttribute alias = {tfcTextMapGet(&import->uses->aliases, name)};
  MlirAttribute captures = {tfcTextMapGet(&import->uses->captures, name)};
  if (alias.ptr) tfcSetAttr(run, function, TFC_ALIAS_ATTR, alias);
  if (captures.ptr) tfcSetAttr(run, function, TFC_CAPTURES_ATTR, captures);
}

static MlirModule importOnce(Import *import) {
  TfcRun *run = import->importer.codec.run;
  import->importer.impliedValues = import->importer.codec.filledBytes = 0;
  MlirModule result = tfcCreateVersionedModule(&import->importer, import->graph);
  MlirOperation module = mlirModuleGetOperation(result);
  if (!importNodes(import, module) || !importFunctions(import, module)) {
    mlirModuleDestroy(result);
    return (MlirModule){0};
  }
  TFC_FOR_EACH (function, tfcFunctions(run, module)) describeFunction(import, function);
  tfcSetAttr(run, module, TFC_MODEL_ATTR, import->uses->description);
  tfcSetAttr(run, module, TFC_REST_ATTR, restOf(import));
  tfcSetAttr(run, module, TFC_CUSTOM_OPS_ATTR, customOps(import));
  if (import->renamedMain.data)
    tfcSetAttr(run, module, TFC_RENAMED_MAIN_ATTR, tfcMakeText(run, import->renamedMain));
  return result;
}

static void verify(void *module) {
  mlirOperationVerify(mlirModuleGetOperation(*(MlirModule *)module));
}

// The dialect is stricter than TensorFlow's runtime. What it refuses is imported again as an op
// that no pass knows. Returns the first complaint, with null data if that would not help.
static MlirStringRef markRefusedNodes(Import *import, MlirOperation module) {
  TfcRun *run = import->importer.codec.run;
  MlirStringRef first = {0};
  run->symbols = NULL;
  TFC_FOR_EACH (op, tfcCollectAll(run, module)) {
    MlirStringRef complaint =
        tfcInDialect(op, dialect_tf) ? tfcVerifierComplaint(run, op) : (MlirStringRef){0};
    if (!complaint.data) continue;
    tfcSetAdd(run->arena, &import->importer.opaque, tfcLocation(op).ptr);
    if (!first.data)
      first = tfcFormat(run->arena, "'%.*s': %s", TFC_FMT(tfcOriginOf(run, tfcLocation(op)).node),
                        complaint.data);
  }
  run->symbols = NULL;
  return first;
}

static MlirModule importVerified(Import *import) {
  TfcImporter *importer = &import->importer;
  MlirStringRef refused = {0};
  for (bool isLast = false;; isLast = true) {
    MlirModule module = importOnce(import);
    MlirStringRef error =
        module.ptr ? tfcCatchError(importer->codec.run, verify, &module) : (MlirStringRef){0};
    if (module.ptr && !error.data && isLast)
      tfcWarningAt(importer->file,
                   "%td of the nodes do not fit the tf dialect, so they are copied as they are and "
                   "no pass changes them. The first is %s",
                   importer->opaque.entries.count, refused.data);
    if (!error.data) return module;
    if (!isLast) refused = markRefusedNodes(import, mlirModuleGetOperation(module));
    bool givesUp = isLast || !refused.data;
    if (givesUp) verify(&module);
    mlirModuleDestroy(module);
    if (givesUp) return (MlirModule){0};
  }
}

MlirModule tfcImportModelGraph(TfcRun *outer, MlirLocation file, const Tfc__GraphDef *graph,
                               const TfcGraphUses *uses) {
  TfcArena arena = {0};
  TfcRun run = {&arena, outer->context};
  Import *import = TFC_NEW(&arena, Import, 1);
  *import = (Import){{{&run, true, symbolOf, import}, file}, graph, uses};
  MlirModule module = {0};
  if (tfcStartImport(&import->importer, graph)) {
    tfcDeclareOps(&import->importer.registry, uses->ownOps);
    tfcDeclareOps(&import->importer.registry, uses->userOps);
    renameMain(import);
    findCarriedFunctions(import);
    findPublicFunctions(import);
    module = importVerified(import);
  }
  tfcArenaFree(&arena);
  return module;
}
