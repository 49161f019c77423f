#include "analysis/cpu_support.h"

#include "analysis/call_graph.h"
#include "table/op_def.h"

// By name, since TensorFlow's compiler makes more of them than its registry lists.
bool tfcNeedsTpu(MlirOperation op) {
  static const char *const words[] = {"TPU",
                                      "Tpu",
                                      "Infeed",
                                      "Outfeed",
                                      "Prelinearize",
                                      "XlaSparse",
                                      "XlaHostCompute",
                                      "XlaSendToHost",
                                      "XlaRecvFromHost",
                                      "XlaRecvAtHost",
                                      "XlaSendFromHost",
                                      "CrossReplicaSum",
                                      "CollectivePermute"};
  if (!tfcInDialect(op, dialect_tf)) return false;
  const char *name = tfcOpName(op).data; // Interned, so it ends in NUL.
  for (intptr_t i = 0; i < TFC_COUNT_OF(words); ++i)
    if (strstr(name, words[i])) return true;
  return tfcIsOp(op, tf_AllToAll);
}

static bool mustCompile(MlirOperation op) {
  return tfcBoolAttr(op, tfcIsFunction(op) ? mark_tf_XlaMustCompile : mark_XlaMustCompile);
}

static bool staysOnHost(const TfcCallEdge *edge) {
  return !tfcTextStartsWith(tfcOpName(edge->user), "tf.Xla") && !mustCompile(edge->user) &&
         !mustCompile(edge->to->function);
}

// Adds the functions of the module that run only as part of what XLA compiles.
static void findCompiledFunctions(TfcRun *run, MlirOperation module, TfcMap *compiled) {
  const TfcCallGraph *graph = tfcCallGraph(run, module);
  TfcCallNodes compiledRoots = {0}, hostRoots = {0};
  TFC_FOR_EACH (node, graph->nodes) {
    bool entersXla = mustCompile(node->function);
    TFC_FOR_EACH (edge, node->incoming) entersXla |= !staysOnHost(&edge);
    if (entersXla) TFC_PUSH(run->arena, compiledRoots, node);
  }
  if (!compiledRoots.count) return;
  TFC_FOR_EACH (node, tfcReachable(run, compiledRoots, NULL))
    tfcMapAt(run->arena, compiled, node->function.ptr)->number = true;
  TFC_FOR_EACH (node, graph->nodes) {
    MlirOperation function = node->function;
    bool isEntry = tfcIsPublic(function) || tfcIsEntryFunction(function);
    if (!tfcMapHas(compiled, function.ptr) || (isEntry && !mustCompile(function)))
      TFC_PUSH(run->arena, hostRoots, node);
  }
  TFC_FOR_EACH (node, tfcReachable(run, hostRoots, staysOnHost))
    tfcMapAt(run->arena, compiled, node->function.ptr)->number = false;
}

static bool isCompiled(const TfcMap *compiled, MlirOperation op) {
  const TfcMapEntry *entry = tfcMapFind(compiled, tfcEnclosing(op, func_func).ptr);
  return mustCompile(op) || (entry && entry->number);
}

// A module that lists no platform runs on any.
static bool isForOtherPlatforms(TfcRun *run, MlirOperation op) {
  if (!tfcIsOp(op, tf_XlaCallModule)) return false;
  TfcAttrValues platforms = tfcAsArray(run, tfcAttr(op, attr_platforms));
  TFC_FOR_EACH (platform, platforms)
    if (tfcTextIs(tfcAsString(platform), "CPU")) return false;
  return platforms.count;
}

static const char *whyNotOnCpu(TfcRun *run, const TfcMap *compiled, MlirOperation op) {
  if (tfcNeedsTpu(op)) return "still needs a TPU";
  if (isForOtherPlatforms(run, op))
    return tfcFormat(run->arena, "was made for %s alone, and does not run on a CPU",
                     tfcAttrText(run, tfcAttr(op, attr_platforms)))
        .data;
  if (tfcHasTrait(op, kTfcOpLacksCpuKernel) && !isCompiled(compiled, op))
    return "has no CPU kernel, and is not in code that XLA compiles";
  return NULL;
}

TfcNonCpuOps tfcFindNonCpuOps(TfcRun *run, MlirOperation module) {
  TfcMap compiled = {0};
  TFC_FOR_EACH (nested, tfcModules(run, module)) findCompiledFunctions(run, nested, &compiled);
  TfcNonCpuOps found = {0};
  TFC_FOR_EACH (op, tfcCollectAll(run, module)) {
    const char *reason = whyNotOnCpu(run, &compiled, op);
    if (reason) TFC_PUSH(run->arena, found, (TfcNonCpuOp){op, reason});
  }
  return found;
}

int64_t tfcWarnOfNonCpuOps(TfcRun *run, MlirOperation module) {
  TfcNonCpuOps all = tfcFindNonCpuOps(run, module);
  TFC_FOR_EACH (found, all)
    tfcWarning(found.op, "'%.*s' %s", TFC_FMT(tfcOpName(found.op)), found.reason);
  return all.count;
}
