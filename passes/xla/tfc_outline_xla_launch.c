// Turns every jit_compile call that the host would make into a tf.XlaLaunch, in place.
//
// A launch cannot run within compiled code. So the functions fall into those that the host runs,
// whose compiled calls become launches, and those that XLA compiles, whose calls stay.
#include "call_edges.h"
#include "dialect/tf_saved_model/saved_model.h"
#include "ops/flow/calls.h"
#include "pass/pass.h"
#include "xla_launch.h"

// Already part of a cluster or of a replicated TPU computation.
static bool isClaimed(MlirOperation op) {
  return tfcIsClustered(op) || tfcHasAttr(op, mark_tpu_replicate) ||
         tfcHasAttr(op, mark_replication_info);
}

static bool isCompiledCall(MlirOperation op) {
  return (tfcIsPartitionedCall(op) || tfcIsOp(op, tf_LegacyCall)) && tfcIsMarkedForXla(op) &&
         !isClaimed(op);
}

static bool entersXla(const TfcCallEdge *edge) {
  MlirStringRef name = tfcOpName(edge->user);
  return tfcTextStartsWith(name, "tf.Xla") || tfcTextStartsWith(name, "tf._Xla") ||
         tfcIsMarkedForXla(edge->user) || isClaimed(edge->user) ||
         tfcIsMarkedForXla(edge->to->function);
}

static bool staysOnHost(const TfcCallEdge *edge) { return !entersXla(edge); }

static bool isEntry(MlirOperation function) {
  return tfcIsEntryFunction(function) || tfcIsExported(function) || tfcIsPublic(function);
}

static bool isCompiledEntry(MlirOperation function) {
  return isEntry(function) && tfcIsMarkedForXla(function);
}

static bool isHostEntry(MlirOperation function) {
  return isEntry(function) && !tfcIsMarkedForXla(function);
}

typedef struct {
  const TfcCallGraph *graph;
  TfcCallNodes onHost;
  TfcCallNodes launching; // Those of `onHost` that get a launch.
} Plan;

// A tf.XlaLaunch cannot take a variable as a constant, although a compiled call can.
static bool needsVariableToCompile(TfcRun *run, const TfcConstantParameters *constants,
                                   MlirOperation call) {
  TFC_FOR_EACH (index, tfcConstantParametersOf(constants, tfcCalledFunction(run, call))) {
    if (!tfcIsResource(tfcOperand(call, index))) continue;
    tfcWarning(call,
               "stays a compiled call: XLA needs the variable in operand %lld at compile time, "
               "which a tf.XlaLaunch cannot give it",
               (long long)index);
    return true;
  }
  return false;
}

typedef struct {
  TfcOps launched;
  bool anyStays;
} Calls;

static Plan planModule(TfcRun *run, MlirOperation module, const TfcConstantParameters *constants,
                       Calls *calls) {
  Plan plan = {tfcCallGraph(run, module)};
  plan.onHost = tfcReachable(run, tfcNodesWhere(run, plan.graph, isHostEntry), staysOnHost);
  TFC_FOR_EACH (node, plan.onHost) {
    intptr_t before = calls->launched.count;
    TFC_FOR_EACH (call, tfcCollectIf(run, node->function, isCompiledCall)) {
      if (tfcModuleOf(call).ptr != module.ptr) continue;
      if (needsVariableToCompile(run, constants, call)) calls->anyStays = true;
      else TFC_PUSH(run->arena, calls->launched, call);
    }
    if (calls->launched.count > before) TFC_PUSH(run->arena, plan.launching, node);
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
  TFC_FOR_EACH (op, tfcCollectAll(run, function))
    if (tfcModuleOf(op).ptr == tfcParent(function).ptr) tfcRemapSymbolRefs(run, op, copies);
}

// Compiled code gets its own copy of each function that the host runs too and that leads to a
// launch. Returns whether there is any.
static bool separateCompiledCode(TfcRun *run, const Plan *plan) {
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
  if (!copies.entries.count) return false;
  TFC_FOR_EACH (function, compiled) remapSymbolsWithin(run, function, &copies);
  TFC_FOR_EACH (edge, crossings)
    if (tfcSetAdd(run->arena, &redirected, edge.user.ptr))
      tfcRemapSymbolRefs(run, edge.user, &copies);
  return true;
}

static bool outlineLaunches(TfcRun *run, MlirOperation root) {
  TFC_VECTOR(Plan) plans = {0};
  Calls calls = {0};
  const TfcConstantParameters *constants = tfcConstantParameters(run, root);
  TFC_FOR_EACH (module, tfcModules(run, root))
    TFC_PUSH(run->arena, plans, planModule(run, module, constants, &calls));
  if (!calls.launched.count) {
    if (!calls.anyStays)
      tfcRemark(root, "nothing to outline: no entry function leads to a jit_compile call outside "
                      "compiled code");
    run->unchanged = true;
    return true;
  }
  if (!tfcCheckLaunchable(run, calls.launched, constants)) return false;
  bool copied = false;
  TFC_FOR_EACH (plan, plans) copied |= separateCompiledCode(run, &plan);
  if (copied) constants = tfcConstantParameters(run, root);
  // The runtime would take an op with this mark for a function call.
  TFC_FOR_EACH (call, calls.launched) tfcRemoveAttr(run, call, mark_XlaMustCompile);
  tfcReplaceByLaunches(run, root, calls.launched, constants);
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
        "replicated TPU computations and functions that no entry reaches are left alone.\n\n"
        "The arguments that XLA must know at compile time, such as shapes and axes, go into the "
        "launch's segment of constants, also if they are needed by way of other ops, calls or "
        "control flow. A call that needs a variable in this way stays, with a warning.",
    .differences = TFC_NAMES("TensorFlow needs a chain of five passes for this, which finds no "
                             "entry in a SavedModel v2 import and then silently does nothing.",
                             "A launch lists its constants. TensorFlow's chain lists none, so its "
                             "launch fails if a shape or an axis comes from an argument."),
    .statistics = TFC_LAUNCH_STATISTICS,
    .dialects = TFC_NAMES(dialect_tf),
    .run = outlineLaunches,
    .job = {"Turn jit_compile calls into XlaLaunch ops", .isLeft = isCompiledCall,
            .leftName = "jit_compile call"},
};
