// Gives each stream of a function a function of its own, which runs on another thread.
#include "pass/pass.h"

#include "../../options.h"
#include "../futures.h"
#include "plan.h"

enum { kStreamsCount };

typedef struct {
  const TfcParallelPlan *plan;
  MlirOperation function;
  TfcMap functions; // By stream.
} Split;

// One stream while it is built.
typedef struct {
  const TfcStream *stream;
  TfcBuilder builder;
  TfcMap lists[kTfcListCount]; // What it has for each key. The first also has what it has awaited
                               // or copied.
  TfcValues threads;
} Body;

static MlirValue held(const Body *body, TfcStreamList list, const void *key) {
  return list == kTfcInputs ? tfcMapped(&body->lists[list], (MlirValue){key})
                            : (MlirValue){tfcMapGet(&body->lists[list], key)};
}

// In pre-order, and of the streams that one starts the last first.
static void createFunctions(Split *split, const TfcStream *stream) {
  TfcRun *run = split->plan->run;
  const TfcStreamTree *tree = &split->plan->tree;
  if (stream != tree->root) {
    TfcTypes types = {0};
    for (TfcStreamList list = kTfcInputs; list < kTfcListCount; ++list)
      TFC_FOR_EACH (entry, tfcListOf(stream, list)->entries)
        TFC_PUSH(run->arena, types,
                 list == kTfcInputs    ? tfcTypeOf((MlirValue){entry.key})
                 : list < kTfcPromises ? tfcFutureType(run)
                                       : tfcPromiseType(run));
    MlirStringRef name = tfcFormat(run->arena, "%.*s_stream_%td",
                                   TFC_FMT(tfcSymbolName(split->function)), stream->number);
    MlirOperation function =
        tfcCreateFunction(run, name, tfcLocation(split->function), types, (TfcTypes){0});
    tfcInsertSymbol(run, tfcParent(split->function), split->function, function);
    tfcMapSet(run->arena, &split->functions, stream, function.ptr);
    ++run->counts[kStreamsCount];
  }
  for (intptr_t i = stream->ops.count - 1; i >= (stream == tree->root ? -1 : 0); --i)
    TFC_FOR_EACH_REVERSED (child, tree->startingAt[i < 0 ? tree->ops.count : stream->ops.data[i]])
      createFunctions(split, child);
}

static void allocate(Body *root, TfcStreamList futures, TfcStreamList promises) {
  TfcRun *run = root->builder.run;
  const TfcMap *keys = tfcListOf(root->stream, futures);
  intptr_t count = keys->entries.count;
  if (!count) return;
  TfcTypes types = {0};
  while (types.count < 2 * count)
    TFC_PUSH(run->arena, types, types.count < count ? tfcPromiseType(run) : tfcFutureType(run));
  bool ofValues = futures == kTfcFutures;
  MlirOperation op = TFC_BUILD(
      &root->builder, ofValues ? tf_mlrt_allocate_futures : mlrt_allocate_control_futures,
      .results = types,
      .attrs = TFC_ATTRS({ofValues ? attr_num_futures : attr_num, tfcMakeI32(run, count)},
                         {attr_resultSegmentSizes, tfcMakeSegments(run, TFC_INTS(count, count))}));
  for (intptr_t i = 0; i < count; ++i) {
    tfcMapSet(run->arena, &root->lists[promises], keys->entries.data[i].key, tfcResult(op, i).ptr);
    tfcMapSet(run->arena, &root->lists[futures], keys->entries.data[i].key,
              tfcResult(op, count + i).ptr);
  }
}

static void prepareOperands(const TfcParallelPlan *plan, Body *body, intptr_t place) {
  TfcRun *run = plan->run;
  MlirOperation op = plan->tree.ops.data[place];
  TfcMap *values = &body->lists[kTfcInputs];
  TfcValues awaited = plan->awaitedValues[place];
  TFC_FOR_EACH (value, tfcInputs(run, op)) {
    MlirOperation producer = tfcDefiningOp(value);
    if (awaited.count && awaited.data->ptr == value.ptr) {
      tfcMapSet(
          run->arena, values, value.ptr,
          tfcBuildAwait(&body->builder, held(body, kTfcFutures, value.ptr), tfcTypeOf(value)).ptr);
      awaited = TFC_SLICE(awaited, 1, awaited.count);
    } else if (tfcIsCopiedToStreams(producer) && !tfcMapHas(values, value.ptr) &&
               plan->tree.ofOps.data[tfcMapIndex(&plan->tree.places, producer.ptr)] !=
                   body->stream) {
      tfcClone(&body->builder, producer, values);
    }
  }
  TFC_FOR_EACH (before, plan->awaitedOps[place])
    TFC_BUILD(&body->builder, mlrt_await_control,
              TFC_VALUES(held(body, kTfcControlFutures, before.ptr)));
  tfcRemapOperands(run, op, values);
  if (tfcRegionCount(op)) tfcRemapInside(run, op, values);
}

static void buildStream(Split *split, Body *body);

static void startStreams(Split *split, Body *parent, TfcStreams children) {
  TfcRun *run = split->plan->run;
  TFC_FOR_EACH (child, children) {
    MlirOperation function = {tfcMapGet(&split->functions, child)};
    Body body = {child, tfcAtEnd(run, tfcBody(function, 0), tfcLocation(function))};
    body.builder = tfcBefore(run, TFC_BUILD(&body.builder, func_return));
    TfcValues operands = {0};
    for (TfcStreamList list = kTfcInputs; list < kTfcListCount; ++list)
      TFC_FOR_EACH (entry, tfcListOf(child, list)->entries) {
        tfcMapSet(run->arena, &body.lists[list], entry.key,
                  tfcArgument(body.builder.block, operands.count).ptr);
        TFC_PUSH(run->arena, operands, held(parent, list, entry.key));
      }
    TFC_PUSH(run->arena, parent->threads,
             TFC_BUILD_VALUE(&parent->builder, tfcOwnType(run, dialect_mlrt, "async_handle"),
                             mlrt_async, operands,
                             .attrs = TFC_ATTRS({attr_callee, tfcSymbolRef(run, function)})));
    buildStream(split, &body);
  }
}

static void buildStream(Split *split, Body *body) {
  const TfcStreamTree *tree = &split->plan->tree;
  TFC_FOR_EACH (place, body->stream->ops) {
    MlirOperation op = tree->ops.data[place];
    body->builder.location = tfcLocation(op);
    prepareOperands(split->plan, body, place);
    if (op.ptr == body->builder.before.ptr) break;
    tfcMove(&body->builder, op);
    TFC_FOR_EACH_RESULT (result, op)
      if (held(body, kTfcPromises, result.ptr).ptr)
        tfcBuildPromise(&body->builder, held(body, kTfcPromises, result.ptr), result);
    if (held(body, kTfcControlPromises, op.ptr).ptr)
      TFC_BUILD(&body->builder, mlrt_promise_control,
                TFC_VALUES(held(body, kTfcControlPromises, op.ptr)));
    startStreams(split, body, tree->startingAt[place]);
  }
  TFC_FOR_EACH (thread, body->threads)
    TFC_BUILD(&body->builder, mlrt_await_handle, TFC_VALUES(thread));
}

static void splitFunction(TfcRun *run, const TfcParallelPlan *plan, MlirOperation function) {
  Split split = {plan, function};
  createFunctions(&split, plan->tree.root);
  Body root = {plan->tree.root, tfcBefore(run, tfcTerminator(function, 0))};
  allocate(&root, kTfcFutures, kTfcPromises);
  allocate(&root, kTfcControlFutures, kTfcControlPromises);
  startStreams(&split, &root, plan->tree.startingAt[plan->tree.ops.count]);
  buildStream(&split, &root);
  for (intptr_t i = 0; i < plan->tree.ops.count; ++i)
    if (!plan->tree.ofOps.data[i]->data) tfcErase(run, plan->tree.ops.data[i]);
}

// Only a tensor fits into a future.
static bool passesOnlyTensors(const TfcParallelPlan *plan) {
  TFC_FOR_EACH (entry, tfcListOf(plan->tree.root, kTfcFutures)->entries)
    if (!tfcIsTensor(tfcTypeOf((MlirValue){entry.key}))) return false;
  return true;
}

static bool parallelize(TfcRun *run, MlirOperation module) {
  tfcStoreStreamOptions(run, module);
  TfcServingEffects serving = tfcServingEffects(run, module, tfcSideEffects(run, module));
  TFC_FOR_EACH (function, tfcFunctions(run, module)) {
    if (!tfcHasOneBlock(function, 0) || !tfcIsOp(tfcTerminator(function, 0), func_return)) continue;
    TfcParallelPlan plan = tfcPlanStreams(&serving, function);
    if (passesOnlyTensors(&plan)) splitFunction(run, &plan, function);
  }
  return true;
}

const TfcPassDef tfcMlrtParallelizationPass = {
    .name = "tf-mlrt-parallelization",
    .anchor = "builtin.module",
    .summary = "Split each function into streams that run on threads of their own",
    .description =
        "Values and the order of effects cross between them as futures, and constants are copied. "
        "Work below the threshold gets no thread.",
    .differences =
        TFC_NAMES("A write waits for the assertions before it.",
                  "Values that an op uses within its regions count, and the new names are unique."),
    .options = TFC_OPTIONS(TFC_STREAM_OPTIONS),
    .statistics = TFC_STATISTICS([kStreamsCount] = {"streams", "Functions made"}),
    .dialects = TFC_NAMES(dialect_tf_mlrt),
    .run = parallelize,
};
