// The job that puts signatures and functions behind a tf.BatchFunction.
#include "../invariants.h"
#include "batching.h"
#include "dialect/tf_executor/model_form.h"
#include "ops/flow/calls.h"
#include "support/bounds.h"

enum { kBatchedCount };

typedef struct {
  TfcQueueOptions queue;
  TfcTexts signatures, functions;
  bool trustsRows;
} Options;

typedef struct {
  TfcBatcher batcher;
  const TfcCallGraph *graph;
  TfcMap behindBatchOp, withinXla; // Call nodes.
  bool needsAll;
  intptr_t added, present, declined;
} Job;

static bool isBatchedCall(const TfcCallEdge *edge) { return tfcIsOp(edge->user, tf_BatchFunction); }

static bool entersXla(const TfcCallEdge *edge) {
  return tfcIsCompiledCall(edge) ||
         TFC_IS_ANY_OP(edge->user, tf_TPUPartitionedCall, tf_XlaLaunch) ||
         tfcHasAttr(edge->user, mark_tpu_replicate);
}

static TfcMap findWithinXla(TfcRun *run, const TfcCallGraph *graph) {
  TfcCallNodes marked = {0};
  TFC_FOR_EACH (node, graph->nodes)
    if (tfcIsMarkedForXla(node->function)) TFC_PUSH(run->arena, marked, node);
  return tfcReachedThrough(run, graph, marked, entersXla);
}

static void report(Job *job, const TfcBatchTarget *target, bool isDone) {
  TfcRowVerdict refusal = target->refusal;
  MlirOperation place = refusal.op.ptr ? refusal.op : target->place;
  if (isDone) {
    ++job->added;
  } else if (refusal.isBatched) {
    ++job->present;
    tfcRemark(target->place, "%.*s is batched already", TFC_FMT(target->title));
  } else {
    ++job->declined;
    MlirStringRef reason = tfcExplain(job->batcher.run, refusal);
    if (job->needsAll)
      tfcError(place, "cannot batch %.*s: %.*s", TFC_FMT(target->title), TFC_FMT(reason));
    else tfcWarning(place, "cannot batch %.*s: %.*s", TFC_FMT(target->title), TFC_FMT(reason));
  }
}

static bool batchFunction(Job *job, TfcBatchTarget *target, const TfcCallNode *node) {
  target->refusal.isBatched = tfcMapHas(&job->behindBatchOp, node);
  if (target->refusal.isBatched) return false;
  if (tfcMapHas(&job->withinXla, node))
    return tfcDeclineBatching(&job->batcher, target, TFC_NO_OP,
                              "XLA compiles it, and cannot compile a batch op: choose a caller");
  if (node->isRecursive)
    return tfcDeclineBatching(&job->batcher, target, TFC_NO_OP, "it is recursive");
  return tfcBatchFunction(&job->batcher, target, node->function);
}

static TfcBatchTarget *newTarget(TfcRun *run, const char *kind, MlirStringRef name,
                                 MlirOperation place) {
  TfcBatchTarget *target = TFC_NEW(run->arena, TfcBatchTarget, 1);
  *target = (TfcBatchTarget){tfcFormat(run->arena, "%s '%.*s'", kind, TFC_FMT(name)), name, place};
  return target;
}

static void batchAll(Job *job, TfcServedList signatures, TfcOps functions) {
  TfcBatcher *batcher = &job->batcher;
  TfcRun *run = batcher->run;
  TfcMap targets = {0};
  TfcServedList inGraph = {0};
  TFC_FOR_EACH (function, functions) {
    MlirStringRef alias = tfcStringAttr(function, TFC_ALIAS_ATTR);
    tfcMapSet(run->arena, &targets, function.ptr,
              newTarget(run, "function", alias.length ? alias : tfcSymbolName(function), function));
  }
  TFC_FOR_EACH (signature, signatures) {
    MlirOperation function = tfcFunctionOfSignature(batcher, &signature);
    if (!function.ptr) TFC_PUSH(run->arena, inGraph, signature);
    else
      tfcMapSet(run->arena, &targets, function.ptr,
                newTarget(run, "signature", signature.name, batcher->module));
  }
  // A caller then sees the batch op of its callee, and gets none around it.
  TFC_FOR_EACH (node, job->graph->calleesFirst) {
    TfcBatchTarget *target = tfcMapGet(&targets, node->function.ptr);
    if (target) report(job, target, batchFunction(job, target, node));
  }
  TFC_FOR_EACH (signature, inGraph) {
    TfcBatchTarget *target = newTarget(run, "signature", signature.name, batcher->module);
    report(job, target, tfcBatchNodes(batcher, target, &signature));
  }
}

static void prepare(Job *job) {
  TfcBatcher *batcher = &job->batcher;
  TfcRun *run = batcher->run;
  job->graph = tfcCallGraph(run, batcher->module);
  job->behindBatchOp = tfcReachedThrough(run, job->graph, (TfcCallNodes){0}, isBatchedCall);
  job->withinXla = findWithinXla(run, job->graph);
  batcher->fixedParameters = tfcFixedParameters(run, job->graph);
  batcher->pins = tfcPinsOf(run, batcher->module);
  tfcNoteSharedOutputs(batcher);
  TFC_FOR_EACH (op, tfcCollectAll(run, batcher->module)) {
    batcher->budget += (int64_t)kTfcMaxTracesPerOp * (1 + tfcOperandCount(op));
    if (tfcIsOp(op, tf_BatchFunction))
      tfcTextSetAdd(run->arena, &batcher->queues, tfcQueueName(run, op));
  }
}

static bool addBatching(TfcRun *run, MlirOperation module) {
  const Options *options = run->options;
  Job job = {{run, module, .trustsRows = options->trustsRows},
             .needsAll = options->signatures.count || options->functions.count};
  TfcServedList signatures = job.needsAll ? (TfcServedList){0} : tfcSignaturesOf(run, module);
  TfcOps functions = {0};
  if (!tfcReadQueueOptions(module, &options->queue, &job.batcher.settings) ||
      !tfcSelectSignatures(run, module, options->signatures, &signatures) ||
      !tfcSelectFunctions(run, module, options->functions, &functions))
    return false;
  if (!job.needsAll && !signatures.count && !tfcIsModel(module))
    TFC_FOR_EACH (function, tfcFunctions(run, module))
      if (tfcIsPublic(function) && !tfcIsModelGraph(function))
        TFC_PUSH(run->arena, functions, function);
  if (!signatures.count && !functions.count)
    return tfcError(module, "nothing to batch: there is no signature, and no function was chosen");
  prepare(&job);
  batchAll(&job, signatures, functions);
  run->counts[kBatchedCount] += job.added;
  run->unchanged = !job.added;
  if (job.needsAll) return !job.declined;
  return job.added || job.present || tfcError(module, "nothing could be batched");
}

const TfcPassDef tfcAddBatchingPass = {
    .name = "tfc-add-batching",
    .anchor = "builtin.module",
    .summary = "Put signatures or functions behind a batch op, which joins concurrent requests",
    .description =
        "The inputs of each chosen signature or function are joined along their leading dimension "
        "by a new `tf.BatchFunction` with a queue of its own. Variables, tables and captured "
        "constants become its captured inputs. It declines, with the reason, unless each row of "
        "every result depends only on the same row of the inputs and no state is written. That is "
        "an error for what an option names. Without such an option it tries every signature, or in "
        "MLIR every public function, and fails only if none can be batched.\n\n"
        "The queue has 2 threads, a timeout of 1,000 microseconds, and room for 64 batches of up "
        "to 256 rows, unless the options of `tfc-tune-batching` say otherwise.",
    .options = TFC_OPTIONS(
        TFC_OPTION(Options, signatures, "signature", 0, "Batch these signatures"),
        TFC_OPTION(Options, functions, "function", 0, "Batch these functions, by alias or name"),
        TFC_OPTION(Options, trustsRows, "assume-independent-rows", false,
                   "Only warn where rows seem mixed or state is written"),
        TFC_QUEUE_OPTIONS(Options)),
    .statistics = TFC_STATISTICS([kBatchedCount] = {"batched", "Batch ops added"}),
    .dialects = TFC_NAMES(dialect_tf, dialect_tf_executor),
    .run = addBatching,
    .job = {"Join concurrent requests into batches"},
};
