// Lets the iterations of a tf.While overlap, by carrying the order of their effects in data.
#include "pass/pass.h"

#include "chains.h"
#include "dialect/tf_executor/model_form.h"
#include "ir/signature.h"
#include "pass/export_form.h"

typedef struct {
  bool separatesDevices;
} Options;

enum { kChainsCount };

typedef struct {
  MlirOperation body;
  TfcOps loops;
  TfcChains chains;
  TfcMap fetchedAnyway; // Islands that have or wait for effects which no chain orders.
} Plan;

// Takes the controls off the fetch, and erases the tf.NoOps that only served it. Returns the other
// islands that lose a user.
static TfcMap dropFetchedControls(TfcRun *run, MlirOperation fetch) {
  TfcValues operands = tfcOperands(run, fetch);
  intptr_t data = tfcDataOperandCount(fetch);
  TfcValues dropped = TFC_SLICE(operands, data, operands.count);
  tfcSetOperands(run, fetch, TFC_SLICE(operands, 0, data));
  TfcMap final = {0};
  for (intptr_t i = 0; i < dropped.count; ++i) {
    TfcMapEntry *known = tfcMapFind(&final, dropped.data[i].ptr);
    if (known && !known->value) continue;
    MlirOperation island = tfcDefiningOp(dropped.data[i]);
    bool goes = tfcIsOp(tfcWrappedOp(island), tf_NoOp) && !tfcAnyResultUsed(island);
    tfcMapSet(run->arena, &final, dropped.data[i].ptr, goes ? NULL : island.ptr);
    if (!goes) continue;
    TFC_FOR_EACH_OPERAND (control, island) TFC_PUSH(run->arena, dropped, control);
    tfcErase(run, island);
  }
  return final;
}

static MlirOperation buildLink(TfcBuilder *builder, MlirValue argument, TfcValues controls) {
  MlirOperation copy =
      TFC_BUILD(builder, tf_Identity, TFC_VALUES(argument), TFC_TYPES(tfcTypeOf(argument)));
  return tfcWrapInIsland(builder, copy, controls);
}

static TfcValues controlsAtEnd(TfcRun *run, const TfcChain *chain, const TfcMap *final) {
  TfcValues controls = {0};
  TFC_FOR_EACH (island, chain->byKey)
    if (tfcMapGet(final, tfcControlOf(island).ptr))
      TFC_PUSH(run->arena, controls, tfcControlOf(island));
  return tfcDistinctValues(run, controls);
}

static void chainBody(TfcRun *run, const Plan *plan) {
  MlirOperation graph = tfcSoleGraph(plan->body), fetch = tfcTerminator(graph, 0);
  TfcMap final = dropFetchedControls(run, fetch);
  TfcValues kept = {0};
  TFC_FOR_EACH (entry, final.entries)
    if (tfcMapHas(&plan->fetchedAnyway, entry.value))
      TFC_PUSH(run->arena, kept, (MlirValue){entry.key});
  TfcValues *awaited = TFC_NEW(run->arena, TfcValues, plan->chains.count);
  for (intptr_t i = 0; i < plan->chains.count; ++i)
    awaited[i] = controlsAtEnd(run, &plan->chains.data[i], &final);

  TfcBuilder start = tfcAtStart(run, tfcBody(graph, 0), tfcLocation(plan->body));
  TfcBuilder end = tfcBefore(run, fetch);
  TfcValues fetched = tfcOperands(run, fetch);
  TFC_FOR_EACH (chain, plan->chains) {
    MlirValue argument =
        mlirBlockAddArgument(tfcBody(plan->body, 0), tfcScalarType(tfcI32(run)), start.location);
    MlirValue source = tfcControlOf(buildLink(&start, argument, (TfcValues){0}));
    TFC_FOR_EACH (island, chain.islands) {
      TfcValues controls = tfcOperands(run, island);
      TFC_PUSH(run->arena, controls, source);
      tfcSetOperands(run, island, controls);
    }
    TFC_PUSH(run->arena, fetched, tfcResult(buildLink(&end, argument, *awaited++), 0));
  }
  MlirOperation longer = tfcRebuild(run, graph, (TfcValues){0}, tfcTypesOf(run, fetched));
  TFC_PUSH_ALL(run->arena, fetched, kept);
  tfcSetOperands(run, fetch, fetched);
  TfcValues results = tfcResults(run, longer);
  intptr_t old = tfcResultCount(graph);
  tfcReplaceOp(run, graph, TFC_SLICE(results, 0, old));
  TfcValues returned = tfcOperands(run, tfcNextOp(longer));
  TFC_PUSH_ALL(run->arena, returned, TFC_SLICE(results, old, results.count));
  tfcSetOperands(run, tfcNextOp(longer), returned);
  tfcExtendSignature(run, plan->body);
}

// A condition that serves anything else as well is copied.
static void extendConditions(TfcRun *run, const TfcCallGraph *graph, const Plan *plan) {
  TfcMap served = {0}, extended = {0};
  TFC_FOR_EACH (loop, plan->loops)
    ++tfcMapAt(run->arena, &served, tfcCallee(run, loop, attr_cond).ptr)->number;
  TFC_FOR_EACH (entry, served.entries) {
    MlirOperation condition = {(void *)entry.key};
    if (tfcCallNode(graph, condition)->incoming.count > entry.number)
      condition = tfcCloneFunction(run, condition);
    for (intptr_t i = 0; i < plan->chains.count; ++i)
      mlirBlockAddArgument(tfcBody(condition, 0), tfcScalarType(tfcI32(run)),
                           tfcLocation(condition));
    tfcExtendSignature(run, condition);
    tfcMapSet(run->arena, &extended, entry.key, tfcSymbolRef(run, condition).ptr);
  }
  TFC_FOR_EACH (loop, plan->loops)
    tfcSetAttr(run, loop, attr_cond,
               (MlirAttribute){tfcMapGet(&extended, tfcCallee(run, loop, attr_cond).ptr)});
}

static MlirOperation extendLoop(TfcRun *run, MlirOperation loop, const Plan *plan) {
  MlirOperation island = tfcParent(loop), end = tfcNextOp(loop);
  TfcBuilder builder = tfcBefore(run, island);
  builder.location = mlirLocationNameGet(
      run->context,
      tfcTextConcat(run->arena, tfcText("chain_control_outputs@"), tfcSymbolName(plan->body)),
      (MlirLocation){0});
  MlirValue one = tfcBuildConst(&builder, tfcMakeSplat(run, tfcScalarType(tfcI32(run)), 1));
  one = tfcResult(tfcWrapInIsland(&builder, tfcDefiningOp(one), (TfcValues){0}), 0);
  TfcValues operands = tfcOperands(run, loop);
  TfcTypes types = tfcResultTypes(run, loop);
  intptr_t old = types.count;
  for (intptr_t i = 0; i < plan->chains.count; ++i) {
    TFC_PUSH(run->arena, operands, one);
    TFC_PUSH(run->arena, types, tfcTypeOf(one));
  }
  MlirOperation longer = tfcRebuild(run, loop, operands, types);
  tfcRemoveAttr(run, longer, mark_output_shapes);
  tfcSetOperands(run, end, tfcResults(run, longer));
  tfcErase(run, loop);
  TFC_PUSH(run->arena, types, tfcTypeOf(tfcControlOf(island)));
  TfcValues results = tfcResults(run, tfcRebuild(run, island, tfcOperands(run, island), types));
  results.data[old] = TFC_LAST(results);
  tfcReplaceOp(run, island, TFC_SLICE(results, 0, old + 1));
  return longer;
}

// Such a function may be copied, and a loop in the copy would be in no plan.
static bool isCondition(TfcRun *run, const TfcCallGraph *graph, MlirOperation function) {
  const TfcCallNode *node = tfcCallNode(graph, function);
  if (!node) return true;
  TFC_FOR_EACH (edge, node->incoming)
    if (tfcCallee(run, edge.user, attr_cond).ptr == function.ptr) return true;
  return false;
}

static bool makePlan(TfcRun *run, const TfcSideEffects *effects, const TfcMap *composites,
                     const TfcCallNode *node, Plan *plan) {
  *plan = (Plan){node->function, tfcUsersOf(run, node)};
  MlirOperation graph = tfcSoleGraph(plan->body), fetch = tfcTerminator(graph, 0);
  TFC_FOR_EACH (loop, plan->loops) {
    MlirOperation condition = tfcCallee(run, loop, attr_cond);
    if (!tfcIsOp(loop, tf_While) || !tfcIsIsland(tfcParent(loop)) ||
        tfcCallee(run, loop, attr_body).ptr != plan->body.ptr || condition.ptr == plan->body.ptr ||
        !tfcCallNode(tfcCallGraphOf(effects), condition) || node->isRecursive ||
        isCondition(run, tfcCallGraphOf(effects), tfcEnclosing(loop, func_func)))
      return false;
  }
  if (!plan->loops.count || tfcHasFixedSignature(plan->body) ||
      tfcDataOperandCount(fetch) == tfcOperandCount(fetch) ||
      !tfcFindChains(run, effects, composites, graph, &plan->chains))
    return false;
  TfcMap chained = {0};
  TFC_FOR_EACH (chain, plan->chains)
    TFC_FOR_EACH (island, chain.islands) tfcSetAdd(run->arena, &chained, island.ptr);
  TFC_FOR_EACH (island, tfcBodyOps(run, tfcBody(graph, 0))) {
    TfcAccesses accesses = tfcAccessesWithin(effects, island);
    bool matters = accesses.mustExecute || accesses.checks;
    TFC_FOR_EACH (input, tfcInputs(run, island)) {
      MlirOperation before = tfcDefiningOp(input);
      bool isAwaitedOnlyHere = tfcMapHas(&chained, before.ptr) &&
                               (tfcIsControl(input) || !tfcIsUsed(tfcControlOf(before)));
      matters |= isAwaitedOnlyHere || tfcMapHas(&plan->fetchedAnyway, before.ptr);
    }
    if (matters && !tfcMapHas(&chained, island.ptr))
      tfcSetAdd(run->arena, &plan->fetchedAnyway, island.ptr);
  }
  return true;
}

static bool convert(TfcRun *run, MlirOperation module) {
  TFC_FOR_EACH (function, tfcCollect(run, module, func_func))
    if (!tfcCheckExportForm(function)) return false;
  const TfcSideEffects *effects = tfcUnorderedSideEffects(run, module);
  const Options *options = run->options;
  TfcMap composites = tfcCompositeValues(run, module);
  TFC_VECTOR(Plan) plans = {0};
  TFC_FOR_EACH (node, tfcCallGraphOf(effects)->nodes) {
    Plan plan;
    if (makePlan(run, effects, options->separatesDevices ? &composites : NULL, node, &plan))
      TFC_PUSH(run->arena, plans, plan);
  }
  TFC_FOR_EACH (plan, plans) chainBody(run, &plan);
  TFC_FOR_EACH (plan, plans) {
    for (intptr_t i = 0; plan.chains.count && i < plan.loops.count; ++i)
      plan.loops.data[i] = extendLoop(run, plan.loops.data[i], &plan);
    run->counts[kChainsCount] += plan.chains.count;
  }
  TFC_FOR_EACH (plan, plans)
    if (plan.chains.count) extendConditions(run, tfcCallGraphOf(effects), &plan);
  return true;
}

const TfcPassDef tfcControlToDataOutputsPass = {
    .name = "tf-executor-convert-control-to-data-outputs",
    .anchor = "builtin.module",
    .summary = "Carry the order of a loop's effects in data, so that its iterations can overlap",
    .description =
        "The body of a `tf.While` stops fetching controls. It gains an argument and a "
        "result for each group of resources that its ops access together. A body that may "
        "access any resource stays as it is. The module must be fit for export.",
    .differences =
        TFC_NAMES("An island stays fetched if it has, or waits for, effects that no chain orders.",
                  "A callee with an op that tfpasses does not know joins all chains into one.",
                  "A body that has other users stays, and such a condition is copied."),
    .options =
        TFC_OPTIONS(TFC_OPTION(Options, separatesDevices, "composite-tpuexecute-side-effects",
                               false, "Give a composite variable a chain on each device")),
    .statistics = TFC_STATISTICS([kChainsCount] = {"chains", "Chains added"}),
    .dialects = TFC_NAMES(dialect_tf, dialect_tf_executor),
    .run = convert,
};
