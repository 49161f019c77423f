// Which handles of a module may be written through, wherever they are passed or returned.
// A snapshot of one module.
#pragma once
#include "analysis/call_graph.h"

typedef struct TfcWrittenHandles TfcWrittenHandles;

typedef enum {
  // As TensorFlow reports them: a handle is followed into calls, If and While, and any other use
  // than tf.ReadVariableOp counts as a write.
  kTfcWritesAsReported,
  // By the effects that ops declare: a handle is followed through the ops that have none, and
  // counts as written if a public function returns it.
  kTfcWritesByEffects,
} TfcWriteRule;

TfcWrittenHandles *tfcWrittenHandles(TfcRun *run, const TfcCallGraph *graph, TfcWriteRule rule);
// Says nothing of other handles to the same resource.
bool tfcIsWrittenThrough(const TfcWrittenHandles *written, MlirValue handle);
