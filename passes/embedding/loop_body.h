// The function whose ops carry `_embedding_pipelining` tags: one step of a training loop.
#pragma once
#include "analysis/call_graph.h"

typedef struct {
  TfcOps landmarks; // The ops of the module that have a tag, or that tfcLandmarks can name.

  TfcOps forward, backward; // The tagged ops.
  bool wantsSequencing;     // A tag ends in `_sequential`.

  MlirOperation function;
  MlirOperation metadata;
  MlirOperation status; // The tf.TPUCompilationResult, or null.
  int64_t replicas;
} TfcLoopBody;

static inline bool tfcIsTpuOp(MlirOperation op) { return tfcHasAttr(op, mark_replication_info); }
static inline bool tfcHasStageTag(MlirOperation op) {
  return tfcHasAttr(op, mark_embedding_pipelining);
}

// Fills in `landmarks`.
TfcLoopBody tfcSurveyModule(TfcRun *run, MlirOperation module);
// The ops within `root` that had this name then, without another walk: for metadata, compilation
// results, iteration ids, summaries and stateful calls.
TfcOps tfcLandmarks(TfcRun *run, const TfcLoopBody *body, MlirOperation root, TfcOpKind kind);
// Fills in the next three fields. `forward` stays empty only if there is no tag.
bool tfcFindTaggedOps(TfcRun *run, TfcLoopBody *body);
// Fills in the others.
bool tfcFindLoopBody(TfcRun *run, TfcLoopBody *body);

// Finds the tf.While that runs the body, if any. False after reporting another user.
bool tfcFindLoop(TfcRun *run, const TfcCallGraph *graph, const TfcLoopBody *body,
                 MlirOperation *loop);
