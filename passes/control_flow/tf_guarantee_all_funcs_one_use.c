// Copies functions until no two ops refer to the same one.
#include "analysis/call_graph.h"
#include "ops/flow/calls.h"
#include "pass/pass.h"
#include "support/bounds.h"

enum { kCopiesCount };

static bool reportRecursion(TfcRun *run, const TfcCallGraph *graph, const TfcCallNode *member) {
  TfcTextBuffer locations = {run->arena};
  TFC_FOR_EACH (node, graph->nodes) {
    if (node->component != member->component) continue;
    if (locations.bytes.count) tfcTextAppend(tfcText(", "), &locations);
    tfcTextAppend(tfcText(tfcLocationText(run, tfcLocation(node->function))), &locations);
  }
  return tfcError(tfcParent(member->function),
                  "A recursive call graph cannot be transformed to one use for all functions. "
                  "Functions in the recursive cycle are: %s",
                  tfcTextFinish(&locations).data);
}

// Copying never ends in a cycle with a shared function. A cycle of calls is refused in any case.
static bool checkNoRecursion(TfcRun *run, const TfcCallGraph *graph) {
  bool *hasOtherEdge = TFC_NEW(run->arena, bool, graph->nodes.count);
  TFC_FOR_EACH (node, graph->nodes) {
    if (!node->isRecursive) continue;
    if (tfcUsersOf(run, node).count > 1) return reportRecursion(run, graph, node);
    hasOtherEdge[node->component] |= !tfcIsCall(node->incoming.data[0].user);
  }
  TFC_FOR_EACH (node, graph->nodes)
    if (node->isRecursive && !hasOtherEdge[node->component])
      return reportRecursion(run, graph, node);
  return true;
}

// A function ends up once for each copy of each op that refers to it. Adds the new ops to `added`.
static bool checkGrowth(TfcRun *run, const TfcCallGraph *graph, int64_t *added) {
  int64_t *copies = TFC_NEW(run->arena, int64_t, graph->nodes.count);
  TFC_FOR_EACH_REVERSED (node, graph->calleesFirst) {
    if (node->isRecursive || tfcIsDeclaration(node->function)) continue;
    int64_t uses = 0;
    MlirOperation previous = {0};
    TFC_FOR_EACH (edge, node->incoming) {
      if (edge.user.ptr != previous.ptr) uses += 1 + (edge.from ? copies[edge.from->index] : 0);
      previous = edge.user;
    }
    if (uses < 2) continue;
    int64_t size = 1 + tfcCollectAll(run, node->function).count;
    copies[node->index] = uses - 1;
    if (uses - 1 > (kTfcMaxClonedOps - *added) / size)
      return tfcError(node->function,
                      "giving every function one use would add more than %d ops: @%.*s, of %lld "
                      "ops, would exist %lld times",
                      kTfcMaxClonedOps, TFC_FMT(tfcSymbolName(node->function)), (long long)size,
                      (long long)uses);
    *added += (uses - 1) * size;
  }
  return true;
}

typedef struct Function Function;

typedef struct {
  MlirOperation op;
  Function *home; // Null if the op is in no function.
} User;

struct Function {
  MlirOperation op;
  TFC_VECTOR(User) users; // In module order. The first keeps the function.
  // From an op in it to a TfcMap of the references that the op is still to change. Changing them
  // together keeps a tf.Case with many branches linear.
  TfcMap redirections;
};

typedef struct {
  TfcRun *run;
  TfcMap functions; // From an op to its Function, in module order.
  Function outside; // Stands for the ops that are in no function.
  TfcInts shared;   // Positions in `functions` of those that the next round copies.
} Copier;

static Function *addFunction(Copier *copier, MlirOperation op) {
  Function *function = TFC_NEW(copier->run->arena, Function, 1);
  function->op = op;
  tfcMapSet(copier->run->arena, &copier->functions, op.ptr, function);
  return function;
}

static void addUser(Copier *copier, MlirOperation callee, User user) {
  TfcArena *arena = copier->run->arena;
  Function *function = tfcMapGet(&copier->functions, callee.ptr);
  if (!function || tfcIsDeclaration(callee)) return;
  if (function->users.count && TFC_LAST(function->users).op.ptr == user.op.ptr) return;
  TFC_PUSH(arena, function->users, user);
  if (function->users.count == 2)
    TFC_PUSH(arena, copier->shared, tfcMapIndex(&copier->functions, callee.ptr));
}

static void addUsersWithin(Copier *copier, Function *home) {
  TfcRun *run = copier->run;
  TfcOps ops = TFC_OPS(home->op);
  TFC_PUSH_ALL(run->arena, ops, tfcCollectAllPreOrder(run, home->op));
  TFC_FOR_EACH (op, ops)
    TFC_FOR_EACH (symbol, tfcSymbolRefs(run, op))
      addUser(copier, tfcResolve(run, op, symbol), (User){op, home});
}

static void applyRedirections(TfcRun *run, Function *function) {
  TFC_FOR_EACH (entry, function->redirections.entries)
    tfcRemapSymbolRefs(run, (MlirOperation){(void *)entry.key}, entry.value);
  function->redirections = (TfcMap){0};
}

static Function *copyFor(Copier *copier, Function *original, User user) {
  TfcRun *run = copier->run;
  applyRedirections(run, original);
  Function *copy = addFunction(copier, tfcCloneFunction(run, original->op));
  TFC_PUSH(run->arena, copy->users, user);
  Function *home = user.home ? user.home : &copier->outside;
  TfcMapEntry *references = tfcMapAt(run->arena, &home->redirections, user.op.ptr);
  if (!references->value) references->value = TFC_NEW(run->arena, TfcMap, 1);
  tfcMapSet(run->arena, references->value, tfcSymbolRef(run, original->op).ptr,
            tfcSymbolRef(run, copy->op).ptr);
  ++run->counts[kCopiesCount];
  return copy;
}

// The references within a round's copies wait for the next round. That order decides the names.
static void copyOneRound(Copier *copier) {
  TfcInts shared = copier->shared;
  copier->shared = (TfcInts){0};
  tfcIntsSortUnique(&shared);
  TFC_VECTOR(Function *) copies = {0};
  TFC_FOR_EACH (position, shared) {
    Function *function = copier->functions.entries.data[position].value;
    TFC_FOR_EACH (user, TFC_SLICE(function->users, 1, function->users.count))
      TFC_PUSH(copier->run->arena, copies, copyFor(copier, function, user));
    function->users.count = 1;
  }
  TFC_FOR_EACH (copy, copies) addUsersWithin(copier, copy);
}

static void copySharedFunctions(TfcRun *run, const TfcCallGraph *graph) {
  Copier copier = {run};
  TFC_FOR_EACH (node, graph->nodes) addFunction(&copier, node->function);
  TFC_FOR_EACH (node, graph->nodes)
    TFC_FOR_EACH (edge, node->incoming) {
      Function *home = edge.from ? copier.functions.entries.data[edge.from->index].value : NULL;
      addUser(&copier, node->function, (User){edge.user, home});
    }
  while (copier.shared.count) copyOneRound(&copier);
  TFC_FOR_EACH (entry, copier.functions.entries) applyRedirections(run, entry.value);
  applyRedirections(run, &copier.outside);
}

static bool guaranteeOneUse(TfcRun *run, MlirOperation root) {
  TFC_VECTOR(TfcCallGraph *) graphs = {0};
  int64_t added = 0;
  TFC_FOR_EACH (module, tfcModules(run, root)) {
    TfcCallGraph *graph = tfcCallGraph(run, module);
    if (!checkNoRecursion(run, graph) || !checkGrowth(run, graph, &added)) return false;
    TFC_PUSH(run->arena, graphs, graph);
  }
  TFC_FOR_EACH (graph, graphs) copySharedFunctions(run, graph);
  run->unchanged = !added;
  return true;
}

const TfcPassDef tfcGuaranteeOneUsePass = {
    .name = "tf-guarantee-all-funcs-one-use",
    .anchor = "builtin.module",
    .summary = "Copy functions until no two ops refer to the same one",
    .description =
        "The first op that refers to a function keeps it, and each other one gets a private copy, "
        "so that shape inference can specialize each use. Any symbol attribute counts as a use; an "
        "op that names a function twice is one user. Recursion is an error.",
    .differences = TFC_NAMES(
        "Recursion through `tf.If`, `tf.While` or `tf.Case` is an error where TensorFlow copies "
        "for ever.",
        "Growth can be exponential in the depth of calls. It is worked out first, and more than "
        "2,000,000 new ops are an error.",
        "A copy is neither an entry function nor exported.",
        "A function without a body stays shared, since a copy would name something that is "
        "defined nowhere."),
    .statistics = TFC_STATISTICS([kCopiesCount] = {"copies", "Functions copied"}),
    .dialects = TFC_NAMES(dialect_tf),
    .run = guaranteeOneUse,
};
