// Copies constants and named handles into the functions that are always passed them.
#include "dialect/tf_executor/islands.h"
#include "invariants.h"
#include "ops/flow/calls.h"
#include "ops/flow/flow.h"
#include "steps.h"

enum { kCopiesCount };

typedef struct {
  TfcRun *run;
  TfcSinkScope scope;
  TfcMap sources; // Parameter -> the op whose result it always receives.
  int64_t copies;
} Sinking;

static bool forwardsOperands(MlirOperation op) {
  return tfcIsPartitionedCall(op) || TFC_IS_ANY_OP(op, tf_BatchFunction, tf_If);
}

static bool isForwarding(MlirOpOperand use) {
  MlirOperation user = tfcUser(use);
  return forwardsOperands(user) && tfcUseIndex(use) >= tfcFlowDefOf(user)->skippedFirst;
}

// A handle without a name belongs to its one op.
static bool isCopyable(MlirOperation op) {
  if (!tfcIsHandleOp(op)) return tfcIsOp(op, tf_Const);
  return tfcStringAttr(op, attr_shared_name).length && !tfcIsAnonymousHandle(op);
}

static MlirOperation sourceOfOperand(const Sinking *sinking, MlirOperation call, intptr_t index) {
  MlirValue value = tfcOperand(call, index);
  // Not into a launch, whose device the copy would lose.
  while (tfcIsIsland(tfcDefiningOp(value)) || tfcIsGraph(tfcDefiningOp(value)))
    value = tfcYieldedValue(value);
  MlirOperation source = tfcDefiningOp(value);
  if (!source.ptr) source.ptr = tfcMapGet(&sinking->sources, value.ptr);
  if (!isCopyable(source)) return TFC_NO_OP;
  // What the callee receives there is the padded concatenation of many requests.
  bool isBatched =
      tfcIsOp(call, tf_BatchFunction) && index < tfcOperandSpan(tfcOpDef(call), call, 0).count;
  return isBatched && !tfcIsHandleOp(source) ? TFC_NO_OP : source;
}

static bool giveSameValue(TfcRun *run, MlirOperation a, MlirOperation b) {
  return a.ptr && b.ptr && tfcTextEqual(tfcOpName(a), tfcOpName(b)) &&
         tfcResultType(a, 0).ptr == tfcResultType(b, 0).ptr &&
         tfcMakeDictionary(run, tfcAttrs(run, a)).ptr ==
             tfcMakeDictionary(run, tfcAttrs(run, b)).ptr;
}

// Whether nothing can run the function but ops that forward their operands to it.
static bool hasOnlyKnownCallers(TfcRun *run, const TfcCallNode *node, TfcOps users) {
  if (tfcIsPublic(node->function) || tfcIsEntryFunction(node->function)) return false;
  TFC_FOR_EACH (edge, node->incoming)
    if (!forwardsOperands(edge.user) || tfcIsCompiledCall(&edge)) return false;
  intptr_t calls = 0;
  TFC_FOR_EACH (user, users)
    TFC_FOR_EACH (callee, tfcCallees(run, user))
      calls += tfcResolve(run, user, callee.symbol).ptr == node->function.ptr;
  return calls == node->incoming.count;
}

static MlirOperation sourceOfParameter(const Sinking *sinking, TfcOps users, MlirValue parameter) {
  MlirOperation source = TFC_NO_OP;
  TFC_FOR_EACH (user, users) {
    intptr_t index = tfcValueIndex(parameter) + tfcFlowDefOf(user)->skippedFirst;
    MlirOperation passed = sourceOfOperand(sinking, user, index);
    if (!passed.ptr || (source.ptr && !giveSameValue(sinking->run, source, passed)))
      return TFC_NO_OP;
    if (!source.ptr) source = passed;
  }
  bool fits =
      source.ptr && tfcCastCompatible(sinking->run, tfcResultType(source, 0), tfcTypeOf(parameter));
  return fits ? source : TFC_NO_OP;
}

// At the start of the function, or in an island at the start of its graph.
static MlirValue copyInto(TfcRun *run, MlirOperation holder, MlirOperation source) {
  TfcBuilder start = tfcAtStart(run, tfcBody(holder, 0), tfcLocation(source));
  MlirOperation copy = tfcClone(&start, source, NULL);
  if (tfcIsGraph(holder)) copy = tfcWrapInIsland(&start, copy, (TfcValues){0});
  return tfcResult(copy, 0);
}

static void sinkInto(Sinking *sinking, MlirOperation function, MlirValue parameter,
                     MlirOperation source) {
  TfcRun *run = sinking->run;
  MlirOperation graph = tfcSoleGraph(function), holder = graph.ptr ? graph : function;
  bool isNeeded = false;
  TfcUses uses = {0};
  TFC_FOR_EACH_USE (use, parameter) {
    if (!tfcIsWithin(tfcUser(use), holder) || !tfcAcceptsType(run, use, tfcResultType(source, 0)))
      continue;
    TFC_PUSH(run->arena, uses, use);
    isNeeded |= !isForwarding(use);
  }
  if (!isNeeded) return;
  MlirValue copy = copyInto(run, holder, source);
  TFC_FOR_EACH (use, uses) tfcSetUse(run, use, copy);
  ++sinking->copies;
}

static bool isBatchedCall(const TfcCallEdge *edge) { return tfcIsOp(edge->user, tf_BatchFunction); }

static void sinkInModule(Sinking *sinking, MlirOperation module) {
  TfcRun *run = sinking->run;
  const TfcCallGraph *graph = tfcCallGraph(run, module);
  bool onlyBatched = sinking->scope == kTfcSinkIntoBatchedFunctions;
  TfcMap batched = tfcReachedThrough(run, graph, (TfcCallNodes){0}, isBatchedCall);
  TFC_FOR_EACH_REVERSED (node, graph->calleesFirst) {
    TfcOps users = tfcUsersOf(run, node);
    if ((!onlyBatched && users.count > 1) || !hasOnlyKnownCallers(run, node, users)) continue;
    // Each copy goes first, so this leaves them in the order of the parameters.
    TFC_FOR_EACH_REVERSED (parameter, tfcArguments(run, tfcBody(node->function, 0))) {
      MlirOperation source = sourceOfParameter(sinking, users, parameter);
      if (!source.ptr) continue;
      tfcMapSet(run->arena, &sinking->sources, parameter.ptr, source.ptr);
      if (!onlyBatched || tfcMapHas(&batched, node))
        sinkInto(sinking, node->function, parameter, source);
    }
  }
}

int64_t tfcSinkInvariants(TfcRun *run, MlirOperation root, TfcSinkScope scope) {
  Sinking sinking = {run, scope};
  TFC_FOR_EACH (module, tfcModules(run, root)) sinkInModule(&sinking, module);
  return sinking.copies;
}

static bool sinkInvariants(TfcRun *run, MlirOperation module) {
  int64_t copies = tfcSinkInvariants(run, module, kTfcSinkIntoSingleUseFunctions);
  run->counts[kCopiesCount] += copies;
  run->unchanged = !copies;
  return true;
}

const TfcPassDef tfcSinkInInvariantOpsPass = {
    .name = "tfrt-sink-in-invariant-ops",
    .anchor = "builtin.module",
    .summary = "Copy constants and resource handles into the functions that receive them",
    .description =
        "Follows each `tf.Const`, `tf.VarHandleOp` and `tf.HashTableV2` through "
        "`tf.BatchFunction`, "
        "`tf.If` and the partitioned calls, to any depth. A callee that does more with the value "
        "than pass it on gets its own copy, which `tfrt-lower-tf-savedmodel` can then hoist. A "
        "function that several ops name is not entered. Signatures and operands stay as they are.",
    .differences = TFC_NAMES(
        "It also follows `tf.PartitionedCall` and executor islands, which exported models have "
        "around their batch ops.",
        "A parameter gets one copy, at the start of its function, in the order of the parameters.",
        "A constant in a batched position is not copied, since the callee receives a whole batch.",
        "Public functions, entry functions and functions that XLA compiles are not entered.",
        "An anonymous or unnamed handle is not copied, since the copy would be another resource.",
        "A use that needs the exact type of the parameter, such as a `return`, keeps it."),
    .statistics =
        TFC_STATISTICS([kCopiesCount] = {"copies", "Constants and handles copied into callees"}),
    .dialects = TFC_NAMES(dialect_tf, dialect_tf_executor),
    .run = sinkInvariants,
};
