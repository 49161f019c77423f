// Lets a tf.If give each value once.
#include "branches.h"

typedef struct {
  TfcRun *run;
  MlirOperation module, first;
  const TfcSideEffects *effects;
  TfcMap wrappers;
} Deduplication;

// For each result, which of the distinct ones it is.
static TfcInts patternOf(TfcRun *run, MlirOperation branch) {
  TfcMap distinct = {0};
  TfcInts pattern = {0};
  TFC_FOR_EACH_OPERAND (value, tfcTerminator(branch, 0)) {
    tfcSetAdd(run->arena, &distinct, value.ptr);
    TFC_PUSH(run->arena, pattern, tfcMapIndex(&distinct, value.ptr));
  }
  return pattern;
}

static TfcValues firstOfEach(TfcRun *run, TfcValues values, TfcInts pattern) {
  TfcValues kept = {0};
  for (intptr_t i = 0; i < values.count; ++i)
    if (pattern.data[i] == kept.count) TFC_PUSH(run->arena, kept, values.data[i]);
  return kept;
}

static MlirOperation wrapperOf(Deduplication *d, MlirOperation branch, TfcInts pattern) {
  TfcRun *run = d->run;
  TfcMapEntry *known = tfcMapAt(run->arena, &d->wrappers, branch.ptr);
  if (known->value) return (MlirOperation){known->value};
  if (!d->effects) d->effects = tfcUnorderedSideEffects(run, d->module);
  MlirOperation wrapper = tfcCreateFunction(
      run, tfcTextConcat(run->arena, tfcSymbolName(branch), tfcText("/tfrt_dedup_results")),
      tfcLocation(branch), tfcParameterTypes(run, branch), (TfcTypes){0});
  known->value = wrapper.ptr;
  TfcBuilder builder = tfcAtEnd(run, tfcBody(wrapper, 0), tfcLocation(branch));
  TfcValues all = tfcCallBranch(&builder, d->effects, branch, tfcArguments(run, builder.block),
                                tfcReturnTypes(run, branch));
  TFC_BUILD(&builder, func_return, firstOfEach(run, all, pattern));
  tfcSyncSignature(run, wrapper);
  tfcInsertSymbol(run, d->module, d->first, wrapper);
  return wrapper;
}

static bool deduplicate(TfcRun *run, MlirOperation module) {
  Deduplication d = {run, module, tfcFirstOp(tfcBody(module, 0))};
  TFC_FOR_EACH (op, tfcCollect(run, module, tf_If)) {
    if (tfcModuleOf(op).ptr != module.ptr || !tfcHasPlainBranches(run, op)) continue;
    MlirOperation branches[2] = {tfcCallee(run, op, attr_then_branch),
                                 tfcCallee(run, op, attr_else_branch)};
    TfcInts pattern = patternOf(run, branches[0]);
    if (pattern.count != tfcResultCount(op) || !tfcIntsEqual(pattern, patternOf(run, branches[1])))
      continue;
    TfcValues results = tfcResults(run, op), kept = firstOfEach(run, results, pattern);
    if (kept.count == results.count) continue;
    for (intptr_t i = 0; i < 2; ++i) branches[i] = wrapperOf(&d, branches[i], pattern);
    MlirOperation shorter =
        tfcRebuildIf(run, op, tfcOperands(run, op), tfcTypesOf(run, kept), branches);
    for (intptr_t i = 0; i < results.count; ++i)
      results.data[i] = tfcResult(shorter, pattern.data[i]);
    tfcReplaceOpCasting(run, op, results);
  }
  run->unchanged = !d.wrappers.entries.count;
  return true;
}

const TfcPassDef tfcDeduplicateIfResultPass = {
    .name = "tfrt-deduplicate-if-result",
    .anchor = "builtin.module",
    .summary = "Drop the results that both branches of a tf.If repeat in the same places",
    .description = "Each branch gets a wrapper that returns each value once.",
    .differences = TFC_NAMES(
        "A branch with effects is called by the stateful call, and the If keeps its device."),
    .dialects = TFC_NAMES(dialect_tf),
    .run = deduplicate,
};
