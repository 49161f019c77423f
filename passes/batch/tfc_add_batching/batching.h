// The steps of tfc-add-batching.
#pragma once
#include "../selection.h"
#include "../steps.h"
#include "analysis/call_graph.h"
#include "rows.h"

typedef struct {
  TfcRun *run;
  MlirOperation module;
  TfcBatchSettings settings;
  bool trustsRows;
  int64_t budget;
  TfcTextMap pins, queues;
  TfcMap fixedParameters;
  // How many signatures fetch each pin, and how many of those feed each other pin.
  TfcMap fetchCounts, feedCounts;
} TfcBatcher;

// One thing to batch. Each step returns false if it declines, and has then changed nothing.
typedef struct {
  MlirStringRef title; // For messages, such as "signature 'score'".
  MlirStringRef name;  // For its queue.
  MlirOperation place;
  TfcRowVerdict refusal;
} TfcBatchTarget;

// captures.c

// The parameters that have the same value in every call, as far as can be seen.
TfcMap tfcFixedParameters(TfcRun *run, const TfcCallGraph *graph);

// batch_op.c

bool tfcDeclineBatching(TfcBatcher *batcher, TfcBatchTarget *target, MlirOperation op,
                        const char *format, ...) TFC_PRINTF(4, 5);
// The op's kind, and then the reason.
MlirStringRef tfcExplain(TfcRun *run, TfcRowVerdict verdict);
bool tfcCheckBatchable(TfcBatcher *batcher, TfcBatchTarget *target, const TfcRowProgram *program,
                       TfcTexts inputNames);
// The first `batchedCount` operands are batched, and the others captured.
MlirOperation tfcBuildBatchOp(TfcBatcher *batcher, const TfcBatchTarget *target,
                              TfcBuilder *builder, MlirOperation callee, TfcValues operands,
                              intptr_t batchedCount);

// functions.c

// The function keeps its name and signature, and its body becomes one batch op.
bool tfcBatchFunction(TfcBatcher *batcher, TfcBatchTarget *target, MlirOperation function);

// signatures.c

void tfcNoteSharedOutputs(TfcBatcher *batcher);
// The function that Python's loader runs for the signature, if the graph only calls that.
MlirOperation tfcFunctionOfSignature(TfcBatcher *batcher, const TfcServed *signature);
// Moves the nodes between its inputs and its outputs behind a batch op.
bool tfcBatchNodes(TfcBatcher *batcher, TfcBatchTarget *target, const TfcServed *signature);
