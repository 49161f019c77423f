#include "pass/forms.h"

#include "analysis/unfetched.h"
#include "dialect/tf_executor/islands.h"
#include "dialect/tf_executor/model_form.h"
#include "pass/break_up.h"
#include "pass/control_edges.h"
#include "pass/untouched.h"

typedef struct {
  TfcMap wasGraph; // By name, for each function with a body.
  intptr_t graphCount;
  TfcControlEdges edges;
} Forms;

static const void *nameKey(MlirOperation function) { return tfcAttr(function, attr_sym_name).ptr; }

// The graphs that stand directly in a function of one block.
static TfcOps graphsIn(TfcRun *run, MlirOperation function) {
  TfcOps graphs = {0};
  if (!tfcHasOneBlock(function, 0)) return graphs;
  TFC_FOR_EACH_OP (op, tfcBody(function, 0))
    if (tfcIsGraph(op)) TFC_PUSH(run->arena, graphs, op);
  return graphs;
}

void tfcDissolveGraphs(TfcRun *run, MlirOperation function) {
  TfcOps graphs = tfcIsModelGraph(function) ? (TfcOps){0} : graphsIn(run, function);
  // Nothing depends on these in an exported graph, yet the TPU passes need them.
  TfcTexts markers = TFC_ITEMS(MlirStringRef, tfcText(tfcNameOf(tf_TPUReplicateMetadata)),
                               tfcText(tfcNameOf(tf_TPUReplicatedInput)),
                               tfcText(tfcNameOf(tf_TPUReplicatedOutput)));
  TfcOps unfetched = {0};
  TFC_FOR_EACH (graph, graphs) {
    if (tfcDissolveObstacle(graph).ptr) return;
    TFC_PUSH_ALL(run->arena, unfetched, tfcUnfetchedOps(run, graph, markers));
  }
  if (unfetched.count && tfcHasOpenFetches(function)) return;
  TFC_FOR_EACH_REVERSED (island, unfetched) tfcErase(run, island);
  TFC_FOR_EACH (graph, graphs) tfcDissolveGraph(run, graph);
}

static Forms leaveGraphs(TfcRun *run, MlirOperation module, const TfcMap *involved) {
  Forms forms = {0};
  const TfcSideEffects *effects = tfcSideEffects(run, module);
  TFC_FOR_EACH (function, tfcFunctions(run, module)) {
    if (tfcIsDeclaration(function)) continue;
    TfcOps graphs = graphsIn(run, function);
    tfcMapAt(run->arena, &forms.wasGraph, nameKey(function))->number = graphs.count > 0;
    forms.graphCount += graphs.count > 0;
    if (!tfcMapHas(involved, function.ptr)) continue;
    TFC_FOR_EACH (graph, graphs) {
      tfcBreakUpIslands(run, effects, graph, kTfcForRuntime);
      tfcNoteControlEdges(run, &forms.edges, graph);
    }
  }
  TFC_FOR_EACH (entry, involved->entries)
    tfcDissolveGraphs(run, (MlirOperation){(void *)entry.key});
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
    if (!graphsIn(run, function).count && tfcWrapInGraph(run, function))
      TFC_PUSH(run->arena, rebuilt, tfcSoleGraph(function));
    TFC_PUSH_ALL(run->arena, graphs, graphsIn(run, function));
  }
  const TfcSideEffects *effects = tfcSideEffects(run, module);
  TFC_FOR_EACH (graph, graphs) tfcBreakUpIslands(run, effects, graph, kTfcForRuntime);
  TFC_FOR_EACH (graph, rebuilt) {
    tfcFetchEffects(run, effects, graph);
    tfcRestoreControlEdges(run, &forms->edges, graph);
  }
}

bool tfcInFunctionalForm(TfcRun *run, MlirOperation module, const TfcMap *involved,
                         bool (*work)(TfcRun *run, MlirOperation module)) {
  TfcUntouched untouched = tfcSetAside(run, module, involved);
  Forms forms = leaveGraphs(run, module, involved);
  bool succeeded = work(run, module);
  if (succeeded && forms.graphCount) {
    returnToGraphs(run, module, &forms);
    run->unchanged = false;
  }
  tfcPutBack(run, module, untouched);
  return succeeded;
}
