// Makes the batch ops that share a queue name one function, where they name equivalent ones.
#include "analysis/function_equivalence.h"
#include "steps.h"

enum { kMergedCount };

typedef struct {
  const TfcCallNode *duplicate, *survivor;
} Merge;
typedef TFC_VECTOR(Merge) Merges;

// The kernel falls back on the name of the node, which an import leaves in the location. Without
// one there, the export makes up a name, and nothing is known of the queue yet.
MlirStringRef tfcQueueName(TfcRun *run, MlirOperation op) {
  MlirStringRef name = tfcStringAttr(op, attr_shared_name);
  if (name.length) return name;
  name = tfcOutlinedName(run, &(TfcMap){0}, op);
  tfcTextConsume(&name, ";"); // What is left of the op type that an import puts first.
  return tfcTextEqual(name, tfcOpName(op)) ? tfcText("") : name;
}

const void *tfcQueueOf(TfcRun *run, MlirOperation op) {
  if (!tfcIsOp(op, tf_BatchFunction)) return NULL;
  MlirStringRef name = tfcQueueName(run, op);
  if (!name.length) return NULL;
  MlirAttribute container = tfcMakeText(run, tfcStringAttr(op, attr_container));
  return tfcMakeArray(run, TFC_ATTR_VALUES(container, tfcMakeText(run, name))).ptr;
}

// Null unless all the users of the function are batch ops of one queue.
static const void *queueOfFunction(TfcRun *run, const TfcCallNode *node) {
  const void *queue = NULL;
  TFC_FOR_EACH (edge, node->incoming) {
    const void *own = tfcQueueOf(run, edge.user);
    if (!own || (queue && own != queue)) return NULL;
    queue = own;
  }
  return queue;
}

static const TfcCallNode *findEquivalent(TfcEquivalence *equivalence, TfcCallNodes among,
                                         const TfcCallNode *node) {
  TFC_FOR_EACH (other, among)
    if (tfcAreEquivalent(equivalence, other, node)) return other;
  return NULL;
}

static bool planMerges(TfcRun *run, MlirOperation module, TfcQueueConflicts conflicts,
                       Merges *merges) {
  const TfcCallGraph *graph = tfcCallGraph(run, module);
  TfcCallNodes candidates = {0};
  TFC_FOR_EACH (node, graph->nodes)
    if (queueOfFunction(run, node)) TFC_PUSH(run->arena, candidates, node);
  if (candidates.count < 2) return true;

  TfcEquivalence *equivalence = tfcEquivalence(run, graph, candidates);
  TfcMap firstOfQueue = {0}, survivors = {0}; // The second by queue and hash.
  TFC_FOR_EACH (node, candidates) {
    const void *queue = queueOfFunction(run, node);
    const void *hash = tfcNumberKey((intptr_t)tfcFunctionHash(equivalence, node));
    TfcMapEntry *entry = tfcMapAtPair(run->arena, &survivors, queue, hash);
    if (!entry->value) entry->value = TFC_NEW(run->arena, TfcCallNodes, 1);
    TfcCallNodes *alike = entry->value;
    const TfcCallNode *survivor = findEquivalent(equivalence, *alike, node);
    if (survivor) {
      TFC_PUSH(run->arena, *merges, (Merge){node, survivor});
      continue;
    }
    const TfcCallNode *first = tfcMapGet(&firstOfQueue, queue);
    if (first && conflicts == kTfcRejectDifferentFunctions)
      return tfcErrorWithNote(
          node->function, first->function, "the first function of that name",
          "func_ops for BatchFunctionOp with the same shared name are different");
    tfcMapSet(run->arena, &firstOfQueue, queue, node);
    TFC_PUSH(run->arena, *alike, node);
  }
  return true;
}

bool tfcDeduplicateBatchFunctions(TfcRun *run, MlirOperation root, TfcQueueConflicts conflicts,
                                  int64_t *merged) {
  Merges merges = {0};
  TFC_FOR_EACH (module, tfcModules(run, root))
    if (!planMerges(run, module, conflicts, &merges)) return false;
  TFC_FOR_EACH (merge, merges)
    TFC_FOR_EACH (edge, merge.duplicate->incoming)
      tfcReplaceSymbolRef(run, edge.user, edge.symbol, tfcSymbolRef(run, merge.survivor->function));
  // Only now, since a duplicate may hold the users of another.
  TFC_FOR_EACH (merge, merges) {
    MlirOperation function = merge.duplicate->function;
    if (!tfcIsPublic(function) && !tfcIsEntryFunction(function)) tfcEraseSymbol(run, function);
  }
  *merged += merges.count;
  return true;
}

static bool deduplicate(TfcRun *run, MlirOperation module) {
  int64_t merged = 0;
  if (!tfcDeduplicateBatchFunctions(run, module, kTfcRejectDifferentFunctions, &merged))
    return false;
  run->counts[kMergedCount] += merged;
  run->unchanged = !merged;
  return true;
}

const TfcPassDef tfcDeduplicateBatchFunctionsPass = {
    .name = "tfrt-deduplicate-functions-invoked-by-batch-function",
    .anchor = "builtin.module",
    .summary = "Merge the functions of batch ops that share a queue",
    .description =
        "Looks at the functions whose users are all `tf.BatchFunction` ops with one `container` "
        "and `shared_name`. The first of each queue replaces the others, and it is an error if "
        "they "
        "differ. Functions that only a removed one called are left for `symbol-dce`.",
    .differences = TFC_NAMES(
        "Functions are compared in full: attributes, data flow, regions and callees, which may be "
        "equivalent copies or recursive. TensorFlow merges functions that differ in a constant.",
        "An empty `shared_name` stands for the name of the node, as it does for the kernel. That "
        "name is read from the location, and an op with neither is left alone. TensorFlow's pass "
        "takes all such ops for one queue.",
        "Batch ops in different containers share no queue.",
        "A public duplicate loses its batch ops but is not erased.",
        "A failure leaves the module as it was."),
    .statistics =
        TFC_STATISTICS([kMergedCount] = {"merged", "Functions replaced by an equivalent one"}),
    .dialects = TFC_NAMES(dialect_tf),
    .run = deduplicate,
};
