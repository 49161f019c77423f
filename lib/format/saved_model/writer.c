#include "format/saved_model/writer.h"

#include "format/files.h"
#include "format/input.h"
#include "format/output.h"
#include "format/proto/binary.h"
#include "format/saved_model/variables.h"

#include <stdlib.h>

static TfcTextMap nodesByName(TfcArena *arena, Tfc__NodeDef **nodes, size_t count) {
  TfcTextMap byName = {0};
  for (size_t i = 0; i < count; ++i) tfcTextSetAdd(arena, &byName, tfcTextOf(nodes[i]->name));
  return byName;
}

static TfcTextMap functionsByName(TfcArena *arena, const Tfc__GraphDef *graph) {
  TfcTextMap byName = {0};
  TFC_FOR_EACH_IN (function, graph->library, function)
    if (function->signature)
      tfcTextMapAt(arena, &byName, tfcTextOf(function->signature->name))->value = function;
  return byName;
}

static bool lacks(MlirLocation file, const char *what, MlirStringRef name) {
  return tfcErrorAt(file,
                    "the model needs the %s '%.*s' as it was, and the new graph lacks that: it "
                    "came from another model, or a pass removed or changed this",
                    what, TFC_FMT(name));
}

// A name that meant nothing before does not have to now.
static bool checkNodes(MlirLocation file, TfcTexts names, const TfcTextMap *old,
                       const TfcTextMap *now) {
  TFC_FOR_EACH (name, names) {
    tfcTextConsume(&name, "^");
    name = tfcTextSplit(&name, ':');
    if (tfcTextMapFind(old, name) && !tfcTextMapFind(now, name)) return lacks(file, "node", name);
  }
  return true;
}

static bool haveSameTypes(TfcArgList a, TfcArgList b) {
  for (intptr_t i = 0; i < a.count && i < b.count; ++i)
    if (a.data[i]->type != b.data[i]->type) return false;
  return a.count == b.count;
}

static bool checkUses(TfcRun *run, MlirLocation file, const TfcGraphUses *uses,
                      const Tfc__GraphDef *old, const Tfc__GraphDef *now) {
  TfcArena *arena = run->arena;
  TfcTextMap before = nodesByName(arena, old->node, old->n_node),
             after = nodesByName(arena, now->node, now->n_node);
  if (!checkNodes(file, uses->fed, &before, &after) ||
      !checkNodes(file, uses->fetched, &before, &after))
    return false;
  TfcTextMap oldFunctions = functionsByName(arena, old), functions = functionsByName(arena, now),
             checked = {0};
  TFC_FOR_EACH (name, uses->publicFunctions) {
    const Tfc__FunctionDef *was = tfcTextMapGet(&oldFunctions, name),
                           *is = tfcTextMapGet(&functions, name);
    if (!was || !tfcTextSetAdd(arena, &checked, name)) continue;
    if (!is || !haveSameTypes(tfcInputArgs(was->signature), tfcInputArgs(is->signature)) ||
        !haveSameTypes(tfcOutputArgs(was->signature), tfcOutputArgs(is->signature)))
      return lacks(file, "function", name);
    const TfcTexts *inner = tfcTextMapGet(&uses->fetchedInFunction, name);
    if (!inner) continue;
    before = nodesByName(arena, was->node_def, was->n_node_def);
    after = nodesByName(arena, is->node_def, is->n_node_def);
    if (!checkNodes(file, *inner, &before, &after)) return false;
  }
  return true;
}

static TfcTextMap opsOf(TfcArena *arena, const Tfc__GraphDef *graph) {
  TfcTextMap ops = {0};
  TFC_FOR_EACH_IN (node, graph, node) tfcTextSetAdd(arena, &ops, tfcTextOf(node->op));
  TFC_FOR_EACH_IN (function, graph->library, function)
    TFC_FOR_EACH_IN (node, function, node_def) tfcTextSetAdd(arena, &ops, tfcTextOf(node->op));
  return ops;
}

static int byName(const void *a, const void *b) {
  return tfcTextCompare(tfcTextOf((*(Tfc__OpDef *const *)a)->name),
                        tfcTextOf((*(Tfc__OpDef *const *)b)->name));
}

static Tfc__OpList *withNewOps(TfcArena *arena, Tfc__OpList *list, const Tfc__GraphDef *graph,
                               const Tfc__OpList *customOps) {
  TfcRegistry registry = {arena};
  tfcDeclareOps(&registry, customOps);
  TfcTextMap listed = functionsByName(arena, graph), used = opsOf(arena, graph);
  TFC_VECTOR(Tfc__OpDef *) ops = {list->op, (intptr_t)list->n_op};
  TFC_FOR_EACH_IN (op, list, op) tfcTextSetAdd(arena, &listed, tfcTextOf(op->name));
  for (intptr_t i = 0; i < tfcTextMapCount(&used); ++i) {
    MlirStringRef name = tfcTextMapEntry(&used, i)->key;
    Tfc__OpDef *op = tfcTextMapFind(&listed, name) ? NULL : tfcFindOp(&registry, name);
    if (op) TFC_PUSH(arena, ops, op);
  }
  if ((size_t)ops.count == list->n_op) return list;
  qsort((void *)ops.data, (size_t)ops.count, sizeof(Tfc__OpDef *), byName);
  list = tfcShallowCopy(arena, list);
  TFC_SET_REPEATED(list, op, ops);
  return list;
}

static bool hasSwitch(const Tfc__GraphDef *graph) {
  TFC_FOR_EACH_IN (node, graph, node)
    if (tfcTextIsAny(tfcTextOf(node->op), TFC_NAMES("Switch", "RefSwitch"))) return true;
  return false;
}

// These collections list the nodes of V1 branches and loops, and Python looks each of them up.
static void dropV1Contexts(TfcArena *arena, Tfc__MetaGraphDef *meta) {
  TFC_VECTOR(Tfc__CollectionDefEntry *) kept = {0};
  TFC_FOR_EACH_IN (entry, meta, collection_def)
    if (!tfcTextIsAny(tfcTextOf(entry->key), TFC_NAMES("cond_context", "while_context")))
      TFC_PUSH(arena, kept, entry);
  TFC_SET_REPEATED(meta, collection_def, kept);
}

Tfc__MetaGraphDef *tfcWithNewGraph(TfcRun *run, MlirLocation file, const Tfc__MetaGraphDef *meta,
                                   Tfc__GraphDef *graph, const Tfc__OpList *customOps) {
  Tfc__MetaGraphDef *copy = tfcShallowCopy(run->arena, meta);
  if (hasSwitch(meta->graph_def) && !hasSwitch(graph)) dropV1Contexts(run->arena, copy);
  TfcGraphUses uses = tfcUsesOfMetaGraph(run, copy, 0);
  if (!checkUses(run, file, &uses, meta->graph_def, graph)) return NULL;
  copy->graph_def = graph;
  if (!uses.ownOps) return copy;
  copy->meta_info_def = tfcShallowCopy(run->arena, meta->meta_info_def);
  copy->meta_info_def->stripped_op_list =
      withNewOps(run->arena, meta->meta_info_def->stripped_op_list, graph, customOps);
  return copy;
}

bool tfcCheckModelPlace(TfcRun *run, MlirStringRef path, bool overwrites) {
  MlirLocation location = tfcFileLocation(run, path);
  if (tfcTextIs(path, "-"))
    return tfcErrorAt(location, "a SavedModel is a folder: name one with -o");
  if (!tfcPathExists(path)) return true;
  if (!tfcIsFolder(path))
    return tfcErrorAt(location, "this is a file, and a SavedModel is a folder");
  TfcTexts names;
  int error = tfcListFolder(run->arena, path, &names);
  if (error) return tfcErrorAt(location, "cannot read: %s", strerror(error));
  if (!names.count) return true;
  if (!tfcFindModelFile(run->arena, path).data)
    return tfcErrorAt(location, "this folder is not empty, and is no SavedModel: name a new one");
  return overwrites ||
         tfcErrorAt(location,
                    "a SavedModel is there already: name a new folder, or pass --overwrite");
}

// The weights are not read, but a model whose index or shards are broken would not load.
static bool checkCheckpoint(TfcRun *run, MlirStringRef folder) {
  TfcCheckpoint checkpoint;
  return !tfcHasCheckpoint(run->arena, folder) ||
         (tfcOpenCheckpoint(run, tfcCheckpointPrefix(run->arena, folder), &checkpoint) &&
          tfcCheckShards(run, &checkpoint));
}

bool tfcWriteSavedModel(TfcRun *run, const Tfc__SavedModel *model, MlirStringRef source,
                        bool isUnchanged, MlirStringRef path, bool overwrites) {
  TfcDraft draft;
  if (!checkCheckpoint(run, source) || !tfcStartFolder(&draft, run, path)) return false;
  const char *const *skipped =
      TFC_NAMES("saved_model.pb", "saved_model.pbtxt", isUnchanged ? NULL : "fingerprint.pb");
  return tfcFinishFolder(
      &draft,
      tfcAddFile(&draft, "saved_model.pb", tfcWriteBinary, model) &&
          tfcAddCopies(&draft, source, skipped, TFC_NAMES("variables", "assets")),
      overwrites);
}
