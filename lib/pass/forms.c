#include "pass/forms.h"

#include "analysis/unfetched.h"
#include "dialect/islands.h"
#include "pass/break_up.h"

typedef struct {
  TfcMap wasGraph; // By name, for each function with a body.
  intptr_t graphCount;
} Forms;

static const void *nameKey(MlirOperation function) { return tfcAttr(function, "sym_name").ptr; }

static void dissolveIfPossible(TfcRun *run, MlirOperation function, MlirOperation graph) {
  if (tfcDissolveObstacle(graph).ptr) return;
  // Nothing depends on these in an exported graph, yet the TPU passes need them.
  TfcTexts markers = TFC_ITEMS(MlirStringRef, tfcText("tf.TPUReplicateMetadata"),
                               tfcText("tf.TPUReplicatedInput"), tfcText("tf.TPUReplicatedOutput"));
  TfcOps unfetched = tfcUnfetchedOps(run, graph, markers);
  if (unfetched.count && tfcHasOpenFetches(function)) return;
  TFC_FOR_EACH_REVERSED (island, unfetched) tfcErase(run, island);
  tfcDissolveGraph(run, graph);
}

static Forms leaveGraphs(TfcRun *run, MlirOperation module) {
  Forms forms = {0};
  TFC_FOR_EACH (function, tfcFunctions(run, module)) {
    if (tfcIsDeclaration(function)) continue;
    MlirOperation graph = tfcSoleGraph(function);
    tfcMapAt(run->arena, &forms.wasGraph, nameKey(function))->number = graph.ptr != NULL;
    if (!graph.ptr) continue;
    ++forms.graphCount;
    dissolveIfPossible(run, function, graph);
  }
  return forms;
}

static bool belongsInGraph(const Forms *forms, MlirOperation function) {
  const TfcMapEntry *known = tfcMapFind(&forms->wasGraph, nameKey(function));
  return known ? known->number != 0 : forms->graphCount == forms->wasGraph.entries.count;
}

static void returnToGraphs(TfcRun *run, MlirOperation module, const Forms *forms) {
  TfcOps graphs = {0}, rebuilt = {0};
  TFC_FOR_EACH (function, tfcFunctions(run, module)) {
    if (!belongsInGraph(forms, function)) continue;
    bool wrapped = tfcWrapInGraph(run, function);
    MlirOperation graph = tfcSoleGraph(function);
    if (graph.ptr) TFC_PUSH(run->arena, graphs, graph);
    if (wrapped) TFC_PUSH(run->arena, rebuilt, graph);
  }
  const TfcSideEffects *effects = tfcSideEffects(run, module);
  TFC_FOR_EACH (graph, graphs) tfcBreakUpIslands(run, effects, graph);
  TFC_FOR_EACH (graph, rebuilt) tfcFetchStatefulControlFlow(run, graph);
}

bool tfcInFunctionalForm(TfcRun *run, MlirOperation module,
                         bool (*work)(TfcRun *run, MlirOperation module)) {
  Forms forms = leaveGraphs(run, module);
  if (!work(run, module)) return false;
  if (forms.graphCount) {
    returnToGraphs(run, module, &forms);
    run->unchanged = false;
  }
  return true;
}
