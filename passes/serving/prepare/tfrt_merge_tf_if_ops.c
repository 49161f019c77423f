// Makes one tf.If of those that have the same operands.
#include "analysis/call_graph.h"
#include "branches.h"

enum { kMostRounds = 20, kMergedCount = 0 };
typedef TFC_VECTOR(TfcOps) Groups;

// It would move up to the first member, and must pass no op that it has to follow.
static bool mayJoin(const TfcSideEffects *effects, const TfcMap *groupOf, MlirOperation op,
                    TfcOps group, intptr_t number) {
  TFC_FOR_EACH (before, tfcPredecessors(effects, op)) {
    const TfcMapEntry *member = tfcMapFind(groupOf, before.ptr);
    if (!(member && member->number == number) &&
        mlirOperationIsBeforeInBlock(group.data[0], before))
      return false;
  }
  return true;
}

// Inlining such a branch brings the same Ifs up again, and more of them each round.
static bool hasRecursiveBranch(TfcRun *run, const TfcCallGraph *graph, MlirOperation op) {
  for (intptr_t i = 0; i < 2; ++i)
    if (tfcCallNode(graph, tfcCallee(run, op, tfcBranchAttrs[i]))->isRecursive) return true;
  return false;
}

static Groups findGroups(TfcRun *run, const TfcSideEffects *effects, const TfcCallGraph *graph,
                         MlirOperation function) {
  TfcMap pairs = {0}, open = {0}, groupOf = {0};
  Groups groups = {0};
  TFC_FOR_EACH_OP (op, tfcBody(function, 0)) {
    if (!tfcIsOp(op, tf_If) || !tfcHasPlainBranches(run, op) || hasRecursiveBranch(run, graph, op))
      continue;
    const void *key = tfcStringAttr(op, mark_device).length ? tfcAttr(op, mark_device).ptr : NULL;
    TFC_FOR_EACH_OPERAND (value, op) key = tfcPairKey(run->arena, &pairs, key, value.ptr);
    TfcMapEntry *latest = tfcMapAt(run->arena, &open, key);
    if (!latest->number ||
        !mayJoin(effects, &groupOf, op, groups.data[latest->number - 1], latest->number)) {
      TFC_PUSH(run->arena, groups, (TfcOps){0});
      latest->number = groups.count;
    }
    TFC_PUSH(run->arena, groups.data[latest->number - 1], op);
    tfcMapAt(run->arena, &groupOf, op.ptr)->number = latest->number;
  }
  return groups;
}

static void merge(TfcRun *run, const TfcSideEffects *effects, TfcOps group, MlirStringRef name) {
  MlirOperation first = group.data[0], branches[2];
  TfcTypes inputs = tfcOperandTypes(run, first), results = {0};
  bool isStateless = true;
  TFC_FOR_EACH (op, group) {
    TFC_PUSH_ALL(run->arena, results, tfcResultTypes(run, op));
    isStateless &= tfcBoolAttr(op, attr_is_stateless);
  }
  for (intptr_t i = 0; i < 2; ++i) {
    branches[i] =
        tfcCreateFunction(run, tfcTextConcat(run->arena, name, tfcText(i ? "_else" : "_then")),
                          tfcLocation(first), TFC_SLICE(inputs, 1, inputs.count), results);
    tfcInsertSymbol(run, tfcModuleOf(first), tfcParent(first), branches[i]);
    TfcBuilder builder = tfcAtEnd(run, tfcBody(branches[i], 0), tfcLocation(first));
    TfcValues returned = {0};
    TFC_FOR_EACH (op, group) {
      TfcValues own = tfcCallBranch(&builder, effects, tfcCallee(run, op, tfcBranchAttrs[i]),
                                    tfcArguments(run, builder.block), tfcResultTypes(run, op));
      TFC_PUSH_ALL(run->arena, returned, own);
    }
    TFC_BUILD(&builder, func_return, returned);
  }
  MlirOperation merged = tfcRebuildIf(run, first, tfcOperands(run, first), results, branches);
  tfcSetAttr(run, merged, attr_is_stateless, tfcMakeBool(run, isStateless));
  TfcValues rest = tfcResults(run, merged);
  TFC_FOR_EACH (op, group) {
    intptr_t count = tfcResultCount(op);
    tfcReplaceOp(run, op, TFC_SLICE(rest, 0, count));
    rest = TFC_SLICE(rest, count, rest.count);
  }
  run->counts[kMergedCount] += group.count;
}

static bool mergeOnce(TfcRun *run, MlirOperation module, int round) {
  const TfcSideEffects *effects = tfcSideEffects(run, module);
  const TfcCallGraph *graph = tfcCallGraph(run, module);
  int64_t before = run->counts[kMergedCount];
  TFC_FOR_EACH (function, tfcFunctions(run, module)) {
    intptr_t number = 0;
    TFC_FOR_EACH (group, findGroups(run, effects, graph, function))
      if (group.count > 1)
        merge(run, effects, group,
              tfcFormat(run->arena, "%.*s_merged_if_%d_%td", TFC_FMT(tfcSymbolName(function)),
                        round, number++));
  }
  return run->counts[kMergedCount] > before;
}

static bool isIf(MlirOperation op) { return tfcIsOp(op, tf_If); }

static bool mergeAll(TfcRun *run, MlirOperation module) {
  if (!tfcFind(module, isIf).ptr)
    return tfcRunPipeline(run, module, "inline,cse,optimize-tf-for-tfrt");
  for (int round = 0; round < kMostRounds; ++round) {
    bool hasMerged = mergeOnce(run, module, round);
    if (!hasMerged && round) break;
    if (!tfcRunPipeline(run, module,
                        "inline,cse,tfrt-deduplicate-if-result,inline,cse,optimize-tf-for-tfrt"))
      return false;
  }
  return true;
}

const TfcPassDef tfcMergeIfOpsPass = {
    .name = "tfrt-merge-tf-if-ops",
    .anchor = "builtin.module",
    .summary = "Merge the tf.If ops that have the same operands",
    .description = "It then inlines and simplifies, and repeats both, at most 20 times.",
    .differences =
        TFC_NAMES("An If does not move up past an effect that it has to follow.",
                  "Ifs on different devices stay apart, and the merged one keeps its device.",
                  "An If with a recursive branch stays as it is."),
    .statistics = TFC_STATISTICS([kMergedCount] = {"merged", "Ifs merged"}),
    .dialects = TFC_NAMES(dialect_tf),
    .run = mergeAll,
};
