#include "model/exportable.h"

#include "analysis/call_graph.h"
#include "dialect/tf_executor/executor.h"
#include "dialect/tf_executor/model_form.h"
#include "dialect/tf_saved_model/saved_model.h"
#include "format/graphdef/export.h"

// An imported function is located at its name.
static bool isImported(MlirOperation function) {
  return tfcIsModel(tfcParent(function)) &&
         (tfcIsModelGraph(function) || mlirLocationIsAName(tfcLocation(function)));
}

static bool isExportable(TfcRun *run, MlirOperation function) {
  MlirOperation graph = tfcSoleGraph(function);
  if (!graph.ptr || !isImported(function)) return false;
  TFC_FOR_EACH_OP (holder, tfcBody(graph, 0)) {
    if (!tfcIsIsland(holder)) continue;
    MlirOperation op = tfcWrappedOp(holder);
    if (!tfcInDialect(op, dialect_tf) || tfcRegionCount(op) || tfcIsNewLaunch(run, op))
      return false;
  }
  return true;
}

static bool isStateful(TfcRun *run, MlirOperation op) {
  if (!tfcInDialect(op, dialect_tf) || tfcIsOp(op, tf__TfcName)) return false;
  TFC_FOR_EACH (symbol, tfcSymbolRefs(run, op))
    if (tfcHasAttr(tfcResolve(run, op, symbol), mark_tf_signature_is_stateful)) return true;
  return !tfcHasTrait(op, kTfcOpPure) && !tfcBoolAttr(op, attr_is_stateless);
}

static void markStatefulFunctions(TfcRun *run, MlirOperation module) {
  TFC_FOR_EACH (node, tfcCallGraph(run, module)->calleesFirst) {
    if (isImported(node->function)) continue;
    // Functions that call each other are taken for stateful, which is never wrong.
    bool holdsState = node->isRecursive;
    TFC_FOR_EACH (op, tfcCollectAll(run, node->function))
      holdsState = holdsState || isStateful(run, op);
    if (holdsState)
      tfcSetAttr(run, node->function, mark_tf_signature_is_stateful, mlirUnitAttrGet(run->context));
  }
}

static MlirOperation findEntry(TfcRun *run, MlirOperation module) {
  TfcOps candidates = {0};
  TFC_FOR_EACH (function, tfcFunctions(run, module))
    if (tfcIsModel(module) ? tfcIsModelGraph(function) : tfcIsPublic(function))
      TFC_PUSH(run->arena, candidates, function);
  if (candidates.count == 1) return *candidates.data;
  MlirOperation entry = tfcIsModel(module) ? TFC_NO_OP : tfcLookup(run, module, tfcText("main"));
  if (tfcIsFunction(entry)) return entry;
  tfcErrorAt(tfcLocation(module), "entry function `main` must be present%s",
             tfcIsModel(module) ? ", and be the one function with `" TFC_GRAPH_ATTR "`"
                                : ", unless exactly one function is public");
  return TFC_NO_OP;
}

static bool checkOnlyFunctions(TfcRun *run, MlirOperation module, MlirOperation entry) {
  TFC_FOR_EACH_OP (op, tfcBody(module, 0))
    if (!tfcIsFunction(op))
      return tfcOpError(op, "has no place in a GraphDef%s",
                        tfcIsSavedModel(module)
                            ? ". A module in the tf_saved_model form cannot be written as a model: "
                              "read the SavedModel with tfc-opt instead"
                            : "");
  if (tfcIsModel(module) &&
      (tfcParameterTypes(run, entry).count || tfcReturnTypes(run, entry).count))
    return tfcOpError(entry, "has the nodes of a model, so it can have no parameters or results");
  return true;
}

static void destroyCopy(void *module) { mlirOperationDestroy((MlirOperation){module}); }

MlirOperation tfcCopyForExport(TfcRun *run, MlirOperation module) {
  MlirOperation copy = mlirOperationClone(module);
  tfcArenaDefer(run->arena, destroyCopy, copy.ptr);
  return copy;
}

static bool prepare(TfcRun *run, MlirOperation module, MlirOperation *entry) {
  if (!tfcMakeGraphs(run, module)) return false;
  *entry = findEntry(run, module);
  TfcOps callers = tfcUsersOf(run, tfcCallNode(tfcCallGraph(run, module), *entry));
  if (callers.count)
    return tfcOpError(*callers.data, "refers to the function that gives the graph its nodes");
  if (!tfcIsModel(module) && !tfcMakeFrozenGraph(run, *entry)) return false;
  tfcHideLaunches(run, *entry);
  markStatefulFunctions(run, module);
  return true;
}

Tfc__GraphDef *tfcExportForRuntime(TfcRun *outer, MlirOperation module, const Tfc__OpList *userOps,
                                   bool isLastUse) {
  TfcRun *run = TFC_NEW(outer->arena, TfcRun, 1);
  *run = (TfcRun){outer->arena, outer->context};
  MlirOperation entry = findEntry(run, module);
  if (!entry.ptr || !checkOnlyFunctions(run, module, entry)) return NULL;
  bool isReady = true;
  TFC_FOR_EACH (function, tfcFunctions(run, module))
    isReady = isReady && isExportable(run, function);
  if (!isReady && !isLastUse) module = tfcCopyForExport(run, module);
  if (!isReady && !prepare(run, module, &entry)) return NULL;
  return tfcExportGraphDef(run, module,
                           (TfcExportOptions){true, .entry = entry, .userOps = userOps});
}
