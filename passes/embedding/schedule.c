// With H, F, T and B for the host, forward, core and backward stage and C for the condition, a loop
// of n steps becomes:
//
//   if C0 {
//     H0; start_step_0 (F0 T0)
//     if C1 {
//       H1; start_step_1 (F1)
//       for (i = 2; Ci; ++i) new_while_body (B[i-2] T[i-1] Hi Fi)
//       finish_step_nm2 (B[n-2]); finish_step_nm1 (T[n-1] B[n-1])
//     } else finish_step_nm2 (B0)
//   }
//
// Every step under way is a map from the values of the old body to their values in that step. The
// new loop carries those that the stages still to run will need.
#include "schedule.h"

#include "crossings.h"
#include "fusion.h"
#include "stage_function.h"

enum {
  kHost = 1 << kTfcHostStage,
  kForward = 1 << kTfcForwardStage,
  kCore = 1 << kTfcCoreStage,
  kBackward = 1 << kTfcBackwardStage,
};

typedef struct {
  const TfcPartition *partition;
  TfcRun *run;
  MlirOperation loop;
  TfcValues arguments, returned; // Of the old body.
  TfcStageFunction host, first, second, finishOlder, finishNewer;
  MlirOperation condition, body; // Of the new loop.
  // The new loop carries the newer step's values, the older one's, and the predicate.
  TfcValues newerSlots, olderSlots;
} Pipeline;

// The state of the new loop. `older` awaits backward, and `newer` core and backward.
typedef struct {
  TfcMap older, newer;
  MlirValue proceed;
} Window;

static bool isInvariant(const Pipeline *pipeline, MlirValue value) {
  return !tfcDefiningOp(value).ptr &&
         pipeline->returned.data[tfcValueIndex(value)].ptr == value.ptr;
}

static void chooseSlots(Pipeline *pipeline) {
  TfcRun *run = pipeline->run;
  TfcValues needed = {0};
  TFC_PUSH_ALL(run->arena, needed, pipeline->returned);
  TFC_PUSH_ALL(run->arena, needed, tfcStageInputs(pipeline->partition, kCore | kBackward));
  TfcMap seen = {0};
  TFC_FOR_EACH (value, needed)
    if (tfcStageOf(pipeline->partition, tfcDefiningOp(value)) != kTfcCoreStage &&
        tfcSetAdd(run->arena, &seen, value.ptr))
      TFC_PUSH(run->arena, pipeline->newerSlots, value);
  TFC_FOR_EACH (value, tfcStageInputs(pipeline->partition, kBackward))
    if (!isInvariant(pipeline, value)) TFC_PUSH(run->arena, pipeline->olderSlots, value);
}

static void bind(TfcRun *run, TfcMap *step, TfcValues keys, const MlirValue *values) {
  tfcMapReserve(run->arena, step, keys.count);
  for (intptr_t i = 0; i < keys.count; ++i)
    tfcMapSet(run->arena, step, keys.data[i].ptr, values[i].ptr);
}

static TfcValues valuesIn(TfcRun *run, const TfcMap *step, TfcValues keys) {
  TfcValues values = {0};
  TFC_FOR_EACH (key, keys) TFC_PUSH(run->arena, values, tfcMapped(step, key));
  return values;
}

// What a step hands to the next. Where core has yet to run, the step's own argument stands in.
static TfcValues stateAfter(const Pipeline *pipeline, const TfcMap *step) {
  TfcValues state = valuesIn(pipeline->run, step, pipeline->returned);
  for (intptr_t i = 0; i < state.count; ++i)
    if (!tfcMapHas(step, pipeline->returned.data[i].ptr))
      state.data[i] = tfcMapped(step, pipeline->arguments.data[i]);
  return state;
}

static TfcMap beginStep(const Pipeline *pipeline, TfcValues state) {
  TfcMap step = {0};
  bind(pipeline->run, &step, pipeline->arguments, state.data);
  return step;
}

// Two shapes that each suit the old loop may still contradict each other.
static TfcValues fitted(TfcBuilder *builder, TfcValues values, TfcTypes types) {
  for (intptr_t i = 0; i < values.count; ++i)
    if (!tfcCastCompatible(builder->run, tfcTypeOf(values.data[i]), types.data[i]))
      values.data[i] =
          tfcCastTo(builder, values.data[i], tfcUnrankedType(tfcElementType(types.data[i])));
  return values;
}

static TfcTypes windowTypes(const Pipeline *pipeline) {
  TfcRun *run = pipeline->run;
  TfcTypes types = tfcTypesOf(run, pipeline->newerSlots);
  TFC_PUSH_ALL(run->arena, types, tfcTypesOf(run, pipeline->olderSlots));
  TFC_PUSH(run->arena, types, tfcScalarType(tfcI1(run)));
  return types;
}

static TfcValues pack(const Pipeline *pipeline, TfcBuilder *builder, const Window *window) {
  TfcRun *run = pipeline->run;
  TfcValues values = valuesIn(run, &window->newer, pipeline->newerSlots);
  TFC_PUSH_ALL(run->arena, values, valuesIn(run, &window->older, pipeline->olderSlots));
  TFC_PUSH(run->arena, values, window->proceed);
  return fitted(builder, values, windowTypes(pipeline));
}

static Window unpack(const Pipeline *pipeline, TfcValues values) {
  Window window = {.proceed = TFC_LAST(values)};
  bind(pipeline->run, &window.newer, pipeline->newerSlots, values.data);
  bind(pipeline->run, &window.older, pipeline->olderSlots,
       values.data + pipeline->newerSlots.count);
  TFC_FOR_EACH (argument, pipeline->arguments)
    if (isInvariant(pipeline, argument))
      tfcMapSet(pipeline->run->arena, &window.older, argument.ptr,
                tfcMapped(&window.newer, argument).ptr);
  return window;
}

static MlirValue callCondition(const Pipeline *pipeline, TfcBuilder *builder, TfcValues state) {
  TfcRun *run = pipeline->run;
  TfcTypes results = tfcReturnTypes(run, tfcCallee(run, pipeline->loop, attr_cond));
  MlirValue verdict = tfcResult(
      tfcBuildPartitionedCall(builder, true, tfcAttr(pipeline->loop, attr_cond), state, results),
      0);
  MlirType predicate = tfcScalarType(tfcI1(run));
  if (tfcTypeOf(verdict).ptr == predicate.ptr) return verdict;
  return TFC_BUILD_VALUE(builder, predicate, tf_ToBool, TFC_VALUES(verdict));
}

static void inlineStage(const Pipeline *pipeline, TfcBuilder *builder, TfcStage stage,
                        TfcMap *step) {
  TFC_FOR_EACH (input, tfcStageInputs(pipeline->partition, tfcStageBit(stage))) {
    MlirType type = tfcTypeOf(input);
    MlirValue value = fitted(builder, TFC_VALUES(tfcMapped(step, input)), TFC_TYPES(type)).data[0];
    tfcMapSet(pipeline->run->arena, step, input.ptr, tfcCastTo(builder, value, type).ptr);
  }
  tfcMapReserve(pipeline->run->arena, step, pipeline->partition->ops[stage].count);
  TFC_FOR_EACH (op, pipeline->partition->ops[stage]) tfcClone(builder, op, step);
}

static void sharePreamble(TfcRun *run, const TfcMap *preamble, TfcMap *step) {
  TFC_FOR_EACH (entry, preamble->entries) tfcMapSet(run->arena, step, entry.key, entry.value);
}

static TfcBuilder addLoopFunction(const Pipeline *pipeline, const char *name,
                                  MlirOperation *function) {
  TfcRun *run = pipeline->run;
  MlirLocation location = tfcLocation(pipeline->loop);
  *function = tfcCreateFunction(run, tfcText(name), location, windowTypes(pipeline), (TfcTypes){0});
  tfcInsertSymbol(run, tfcParent(pipeline->partition->body.function), TFC_NO_OP, *function);
  return tfcAtEnd(run, tfcBody(*function, 0), location);
}

static void addLoopCondition(Pipeline *pipeline) {
  TfcBuilder builder = addLoopFunction(pipeline, "new_while_cond", &pipeline->condition);
  Window window = unpack(pipeline, tfcArguments(pipeline->run, builder.block));
  TFC_BUILD(&builder, func_return, TFC_VALUES(window.proceed));
  tfcSyncSignature(pipeline->run, pipeline->condition);
}

static void addLoopBody(Pipeline *pipeline) {
  TfcRun *run = pipeline->run;
  TfcBuilder builder = addLoopFunction(pipeline, "new_while_body", &pipeline->body);
  Window window = unpack(pipeline, tfcArguments(run, builder.block));
  TfcMap preamble = {0};
  TFC_FOR_EACH (op, tfcTpuPreamble(pipeline->partition)) tfcClone(&builder, op, &preamble);
  sharePreamble(run, &preamble, &window.older);
  sharePreamble(run, &preamble, &window.newer);
  inlineStage(pipeline, &builder, kTfcBackwardStage, &window.older);
  inlineStage(pipeline, &builder, kTfcCoreStage, &window.newer);

  Window next = {window.newer, beginStep(pipeline, stateAfter(pipeline, &window.newer))};
  sharePreamble(run, &preamble, &next.newer);
  tfcCallStages(&builder, &pipeline->host, &next.newer);
  inlineStage(pipeline, &builder, kTfcForwardStage, &next.newer);
  next.proceed = callCondition(pipeline, &builder, stateAfter(pipeline, &next.newer));
  TfcValues results = pack(pipeline, &builder, &next);
  TFC_BUILD(&builder, func_return, results);
  tfcSyncSignature(run, pipeline->body);
}

static void addFunctions(Pipeline *pipeline) {
  const TfcPartition *partition = pipeline->partition;
  MlirLocation location = tfcLocation(pipeline->loop);
  pipeline->host = tfcOutlineStages(partition, kHost, "non_tpu",
                                    tfcLocation(tfcParent(partition->body.function)));
  pipeline->first = tfcOutlineStages(partition, kForward | kCore, "start_step_0", location);
  pipeline->second = tfcOutlineStages(partition, kForward, "start_step_1", location);
  addLoopCondition(pipeline);
  addLoopBody(pipeline);
  pipeline->finishOlder = tfcOutlineStages(partition, kBackward, "finish_step_nm2", location);
  // The last use of the old body, which goes unless it is public.
  pipeline->finishNewer =
      (tfcIsPublic(partition->body.function) ? tfcOutlineStages : tfcMoveStagesOut)(
          partition, kCore | kBackward, "finish_step_nm1", location);
}

// It erases ops, so it waits until nothing looks at the old body's values any more.
static void finishFunctions(const Pipeline *pipeline, bool hasIterationIds) {
  TFC_FOR_EACH (function,
                TFC_OPS(pipeline->first.function, pipeline->second.function, pipeline->body,
                        pipeline->finishOlder.function, pipeline->finishNewer.function))
    tfcFuseStages(pipeline->run, function);
  if (!hasIterationIds) return;
  // The new loop counts its iterations from the third step.
  tfcShiftIterationIds(pipeline->run, pipeline->first.function, -2);
  tfcShiftIterationIds(pipeline->run, pipeline->second.function, -1);
  tfcShiftIterationIds(pipeline->run, pipeline->body, 0);
}

static Window buildLoop(const Pipeline *pipeline, TfcBuilder *builder, const Window *window) {
  TfcRun *run = pipeline->run;
  TfcValues operands = pack(pipeline, builder, window);
  MlirOperation loop =
      TFC_BUILD(builder, tf_While, operands, windowTypes(pipeline),
                TFC_ATTRS({attr_body, tfcSymbolRef(run, pipeline->body)},
                          {attr_cond, tfcSymbolRef(run, pipeline->condition)},
                          {attr_is_stateless, tfcMakeBool(run, false)},
                          {attr_parallel_iterations,
                           tfcMakeI64(run, tfcIntAttr(pipeline->loop, attr_parallel_iterations))},
                          {attr_shape_invariant, tfcAttr(pipeline->loop, attr_shape_invariant)},
                          {mark_lower_using_switch_merge, tfcMakeBool(run, true)},
                          {mark_device, tfcMakeString(run, "")}));
  return unpack(pipeline, tfcResults(run, loop));
}

// A choice between two ways to the old loop's results.
typedef struct {
  MlirOperation op;
  TfcBuilder proceeding, stopping;
} Guard;

static Guard buildGuard(const Pipeline *pipeline, TfcBuilder *builder, TfcValues state) {
  TfcRun *run = pipeline->run;
  MlirValue proceed = callCondition(pipeline, builder, state);
  MlirOperation op =
      TFC_BUILD(builder, tf_IfRegion, TFC_VALUES(proceed), tfcResultTypes(run, pipeline->loop),
                TFC_ATTRS({attr_is_stateless, tfcMakeBool(run, false)},
                          {mark_lower_using_switch_merge, tfcMakeBool(run, true)}),
                .regions = 2);
  return (Guard){op, tfcAtEnd(run, tfcAddBlock(op, 0, (TfcTypes){0}), builder->location),
                 tfcAtEnd(run, tfcAddBlock(op, 1, (TfcTypes){0}), builder->location)};
}

static void yield(const Pipeline *pipeline, TfcBuilder *builder, TfcValues state) {
  state = fitted(builder, state, tfcResultTypes(pipeline->run, pipeline->loop));
  TFC_BUILD(builder, tf_Yield, state);
}

static void buildFromSecondStep(const Pipeline *pipeline, TfcBuilder *builder, TfcMap firstStep) {
  Window window = {firstStep, beginStep(pipeline, stateAfter(pipeline, &firstStep))};
  tfcCallStages(builder, &pipeline->host, &window.newer);
  tfcCallStages(builder, &pipeline->second, &window.newer);
  window.proceed = callCondition(pipeline, builder, stateAfter(pipeline, &window.newer));
  window = buildLoop(pipeline, builder, &window);
  tfcCallStages(builder, &pipeline->finishOlder, &window.older);
  tfcCallStages(builder, &pipeline->finishNewer, &window.newer);
  yield(pipeline, builder, stateAfter(pipeline, &window.newer));
}

static void buildFromFirstStep(const Pipeline *pipeline, TfcBuilder *builder, TfcValues state) {
  TfcMap step = beginStep(pipeline, state);
  tfcCallStages(builder, &pipeline->host, &step);
  tfcCallStages(builder, &pipeline->first, &step);
  Guard guard = buildGuard(pipeline, builder, stateAfter(pipeline, &step));
  buildFromSecondStep(pipeline, &guard.proceeding, step);
  tfcCallStages(&guard.stopping, &pipeline->finishOlder, &step);
  yield(pipeline, &guard.stopping, stateAfter(pipeline, &step));
  yield(pipeline, builder, tfcResults(pipeline->run, guard.op));
}

void tfcBuildPipeline(const TfcPartition *partition, MlirOperation loop) {
  TfcRun *run = partition->run;
  Pipeline pipeline = {partition, run, loop, tfcArguments(run, partition->block),
                       tfcOperands(run, partition->terminator)};
  bool hasIterationIds =
      tfcLandmarks(run, &partition->body, partition->body.function, tf_GlobalIterId).count;
  chooseSlots(&pipeline);
  addFunctions(&pipeline);

  TfcBuilder builder = tfcBefore(run, loop);
  Guard guard = buildGuard(&pipeline, &builder, tfcOperands(run, loop));
  buildFromFirstStep(&pipeline, &guard.proceeding, tfcOperands(run, loop));
  yield(&pipeline, &guard.stopping, tfcOperands(run, loop));
  tfcReplaceOp(run, loop, tfcResults(run, guard.op));
  finishFunctions(&pipeline, hasIterationIds);
}
