// What a batch op demands of its inputs and results, and building one.
#include "batching.h"

// A request of more rows than max_batch_size is refused, so that is generous. Without
// allowed_batch_sizes nothing is padded.
enum { kThreads = 2, kMaxBatchSize = 256, kTimeoutMicros = 1000, kMaxEnqueuedBatches = 64 };

bool tfcDeclineBatching(TfcBatcher *batcher, TfcBatchTarget *target, MlirOperation op,
                        const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  target->refusal = (TfcRowVerdict){tfcFormatList(batcher->run->arena, format, arguments).data, op};
  va_end(arguments);
  return false;
}

MlirStringRef tfcExplain(TfcRun *run, TfcRowVerdict verdict) {
  if (!verdict.op.ptr) return tfcText(verdict.reason);
  return tfcFormat(run->arena, "%.*s %s", TFC_FMT(tfcOpName(verdict.op)), verdict.reason);
}

static bool checkTensors(TfcBatcher *batcher, TfcBatchTarget *target, const char *role,
                         TfcValues values, TfcTexts names, bool needsRank) {
  if (!values.count)
    return tfcDeclineBatching(batcher, target, TFC_NO_OP, "it has no %s to batch", role);
  for (intptr_t i = 0; i < values.count; ++i) {
    MlirType type = tfcTypeOf(values.data[i]);
    const char *fault = NULL;
    if (tfcIsTensor(type) && tfcHasElements(type, kTfcResource))
      fault = "is a resource that may differ between calls";
    else if (!tfcIsTensor(type) || tfcHasElements(type, kTfcVariant | kTfcOther))
      fault = "cannot be joined";
    else if (tfcIsRanked(type) ? !tfcRank(type) || tfcDim(type, 0) != kTfcDynamic : needsRank)
      fault = "has no dynamic leading dimension";
    if (fault)
      return tfcDeclineBatching(batcher, target, TFC_NO_OP, "%s %.*s, a %s, %s", role,
                                TFC_FMT(names.data[i]), tfcTypeText(batcher->run, type), fault);
  }
  return true;
}

static void warnOfOtherSizes(TfcRun *run, const TfcBatchTarget *target, TfcValues inputs,
                             TfcTexts names) {
  for (intptr_t i = 0; i < inputs.count; ++i) {
    TfcInts shape = tfcShape(run, tfcTypeOf(inputs.data[i]));
    if (tfcProduct(TFC_SLICE(shape, 1, shape.count)) != kTfcDynamic) continue;
    tfcWarning(target->place,
               "input %.*s of %.*s has further dynamic sizes: requests that differ in them fail if "
               "they meet in a batch",
               TFC_FMT(names.data[i]), TFC_FMT(target->title));
  }
}

bool tfcCheckBatchable(TfcBatcher *batcher, TfcBatchTarget *target, const TfcRowProgram *program,
                       TfcTexts inputNames) {
  TfcRun *run = batcher->run;
  if (!checkTensors(batcher, target, "input", program->inputs, inputNames, true)) return false;
  target->refusal = tfcTraceRows(run, program, batcher->budget);
  TfcRowVerdict verdict = target->refusal;
  if (verdict.isBatched || (verdict.reason && !batcher->trustsRows) ||
      !checkTensors(batcher, target, "result", program->results, program->resultNames, false))
    return false;
  if (verdict.reason)
    tfcWarning(verdict.op.ptr ? verdict.op : target->place, "batching %.*s as asked, although %.*s",
               TFC_FMT(target->title), TFC_FMT(tfcExplain(run, verdict)));
  warnOfOtherSizes(run, target, program->inputs, inputNames);
  return true;
}

MlirOperation tfcBuildBatchOp(TfcBatcher *batcher, const TfcBatchTarget *target,
                              TfcBuilder *builder, MlirOperation callee, TfcValues operands,
                              intptr_t batchedCount) {
  TfcRun *run = batcher->run;
  TfcInts allowed = batcher->settings.allowedBatchSizes;
  int64_t limit =
      allowed.count && TFC_LAST(allowed) > kMaxBatchSize ? TFC_LAST(allowed) : kMaxBatchSize;
  MlirStringRef queue = tfcTextSetAddUnique(run->arena, &batcher->queues, target->name, "_");
  TfcInts segments = TFC_INTS(batchedCount, operands.count - batchedCount);
  MlirOperation op = TFC_BUILD(
      builder, tf_BatchFunction, operands, tfcReturnTypes(run, callee),
      TFC_ATTRS({attr_f, tfcSymbolRef(run, callee)}, {attr_shared_name, tfcMakeText(run, queue)},
                {attr_num_batch_threads, tfcMakeI64(run, kThreads)},
                {attr_max_batch_size, tfcMakeI64(run, limit)},
                {attr_batch_timeout_micros, tfcMakeI64(run, kTimeoutMicros)},
                {attr_max_enqueued_batches, tfcMakeI64(run, kMaxEnqueuedBatches)},
                {attr_enable_large_batch_splitting, tfcMakeBool(run, true)},
                {attr_operandSegmentSizes, tfcMakeSegments(run, segments)}));
  tfcReconfigureBatchOp(run, op, &batcher->settings);
  return op;
}
