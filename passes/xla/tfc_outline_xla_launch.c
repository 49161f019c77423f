// Turns every jit_compile call that the host would make into a tf.XlaLaunch, in place.
//
// A launch cannot run within compiled code. So the functions fall into those that the host runs,
// whose compiled calls become launches, and those that XLA compiles, whose calls stay.
#include "call_edges.h"
#include "dialect/calls.h"
#include "dialect/saved_model.h"
#include "pass/pass.h"
#include "xla_launch.h"

// Already part of a cluster or of a replicated TPU computation.
static bool isClaimed(MlirOperation op) {
  return tfcIsClustered(op) || tfcHasAttr(op, "_tpu_replicate") ||
         tfcHasAttr(op, "_replication_info");
}

static bool isMarked(MlirOperation op) {
  return tfcBoolAttr(op, "_XlaMustCompile", false) || tfcHasAttr(op, "_xla_compile_device_type");
}

static bool isCompiledCall(MlirOperation op) {
  return (tfcIsPartitionedCall(op) || tfcIsOp(op, "tf.LegacyCall")) && isMarked(op) &&
         !isClaimed(op);
}

static bool isCompiledFunction(MlirOperation function) {
  return tfcBoolAttr(function, "tf._XlaMustCompile", false) || isMarked(function);
}

static bool entersXla(const TfcCallEdge *edge) {
  MlirStringRef name = tfcOpName(edge->user);
  return tfcTextStartsWith(name, "tf.Xla") || tfcTextStartsWith(name, "tf._Xla") ||
         isMarked(edge->user) || isClaimed(edge->user) || isCompiledFunction(edge->to->function);
}

static bool staysOnHost(const TfcCallEdge *edge) { return !entersXla(edge); }

static bool isEntry(MlirOperation function) {
  return tfcIsEntryFunction(function) || tfcIsExported(function) || tfcIsPublic(function);
}

static bool isCompiledEntry(MlirOperation function) {
  return isEntry(function) && isCompiledFunction(function);
}

static bool isHostEntry(MlirOperation function) {
  return isEntry(function) && !isCompiledFunction(function);
}

typedef struct {
  const TfcCallGraph *graph;
  TfcCallNodes onHost;
  TfcCallNodes launching; // Those of `onHost` that get a launch.
} Plan;

static Plan planModule(TfcRun *run, MlirOperation module, TfcOps *calls) {
  Plan plan = {tfcCallGraph(run, module)};
  plan.onHost = tfcReachable(run, tfcNodesWhere(run, plan.graph, isHostEntry), staysOnHost);
  TFC_FOR_EACH (node, plan.onHost) {
    intptr_t before = calls->count;
    TFC_FOR_EACH (call, tfcCollectIf(run, node->function, isCompiledCall))
      if (tfcModuleOf(call).ptr == module.ptr) TFC_PUSH(run->arena, *calls, call);
    if (calls->count > before) TFC_PUSH(run->arena, plan.launching, node);
  }
  return plan;
}

static TfcCallEdges edgesIntoXla(TfcRun *run, const Plan *plan) {
  TfcCallEdges edges = {0};
  TFC_FOR_EACH (node, plan->onHost)
    TFC_FOR_EACH (edge, node->outgoing)
      if (entersXla(&edge)) TFC_PUSH(run->arena, edges, edge);
  return edges;
}

static void remapSymbolsWithin(TfcRun *run, MlirOperation function, const TfcMap *copies) {
  TFC_FOR_EACH (op, tfcCollect(run, function, NULL))
    if (tfcModuleOf(op).ptr == tfcParent(function).ptr) tfcRemapSymbolRefs(run, op, copies);
}

// Compiled code gets its own copy of each function that the host runs too and that leads to a
// launch.
static void separateCompiledCode(TfcRun *run, const Plan *plan) {
  TfcCallEdges crossings = edgesIntoXla(run, plan);
  TfcCallNodes roots = tfcNodesWhere(run, plan->graph, isCompiledEntry);
  TFC_FOR_EACH (edge, crossings) TFC_PUSH(run->arena, roots, edge.to);
  TfcMap leadsToLaunch = tfcNodesReaching(run, plan->launching, staysOnHost);
  TfcMap onHost = {0}, copies = {0}, redirected = {0};
  TFC_FOR_EACH (node, plan->onHost) tfcSetAdd(run->arena, &onHost, node);

  TfcOps compiled = {0};
  TFC_FOR_EACH (node, tfcReachable(run, roots, NULL)) {
    MlirOperation function = node->function;
    if (tfcMapHas(&onHost, node)) {
      if (!tfcMapHas(&leadsToLaunch, node)) continue;
      function = tfcCloneFunction(run, function);
      tfcMapSet(run->arena, &copies, tfcSymbolRef(run, node->function).ptr,
                tfcSymbolRef(run, function).ptr);
      ++run->counts[kTfcCalleesCopied];
    }
    TFC_PUSH(run->arena, compiled, function);
  }
  if (!copies.entries.count) return;
  TFC_FOR_EACH (function, compiled) remapSymbolsWithin(run, function, &copies);
  TFC_FOR_EACH (edge, crossings)
    if (tfcSetAdd(run->arena, &redirected, edge.user.ptr))
      tfcRemapSymbolRefs(run, edge.user, &copies);
}

static bool outlineLaunches(TfcRun *run, MlirOperation root) {
  TFC_VECTOR(Plan) plans = {0};
  TfcOps calls = {0};
  TFC_FOR_EACH (module, tfcModules(run, root))
    TFC_PUSH(run->arena, plans, planModule(run, module, &calls));
  if (!calls.count) {
    tfcRemark(root, "nothing to outline: no entry function leads to a jit_compile call outside "
                    "compiled code");
    run->unchanged = true;
    return true;
  }
  if (!tfcCheckLaunchable(run, calls)) return false;
  TFC_FOR_EACH (plan, plans) separateCompiledCode(run, &plan);
  // The runtime would take an op with this mark for a function call.
  TFC_FOR_EACH (call, calls) tfcRemoveAttr(run, call, "_XlaMustCompile");
  tfcReplaceByLaunches(run, root, calls);
  return true;
}

const TfcPassDef tfcOutlineXlaLaunchPass = {
    .name = "tfc-outline-xla-launch",
    .anchor = "builtin.module",
    .summary = "Turn every jit_compile call that the host would make into a tf.XlaLaunch",
    .description =
        "Starts from every entry, exported or public function and replaces each compiled call by a "
        "`tf.XlaLaunch` of its callee. Islands and control edges stay as they are. Compiled calls "
        "within compiled code remain calls, since XLA compiles them with their caller. A function "
        "that both the host and compiled code run is copied if it leads to a launch. Clusters, "
        "replicated TPU computations and functions that no entry reaches are left alone.",
    .differences = TFC_NAMES("TensorFlow needs a chain of five passes for this, which finds no "
                             "entry in a SavedModel v2 import and then silently does nothing."),
    .statistics = TFC_LAUNCH_STATISTICS,
    .run = outlineLaunches,
};
