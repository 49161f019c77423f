// The function whose ops carry `_embedding_pipelining` tags: one step of a training loop.
#pragma once
#include "analysis/call_graph.h"

#define TFC_STAGE_TAG "_embedding_pipelining"
#define TFC_GROUP_ATTR "_replication_info"
#define TFC_STATUS_GROUP_ATTR "_tpu_compilation_status"

typedef struct {
  TfcOps landmarks; // The ops of the module that have a tag, or that tfcLandmarks can name.

  TfcOps forward, backward; // The tagged ops.
  bool wantsSequencing;     // A tag ends in `_sequential`.

  MlirOperation function;
  MlirOperation metadata;
  MlirOperation status; // The tf.TPUCompilationResult, or null.
  int64_t replicas;
} TfcLoopBody;

static inline bool tfcIsTpuOp(MlirOperation op) { return tfcHasAttr(op, TFC_GROUP_ATTR); }
static inline bool tfcHasStageTag(MlirOperation op) { return tfcHasAttr(op, TFC_STAGE_TAG); }

// Fills in `landmarks`.
TfcLoopBody tfcSurveyModule(TfcRun *run, MlirOperation module);
// The ops within `root` that had this name then, without another walk: for metadata, compilation
// results, iteration ids, summaries and stateful calls.
TfcOps tfcLandmarks(TfcRun *run, const TfcLoopBody *body, MlirOperation root, const char *name);
// Fills in the next three fields. `forward` stays empty only if there is no tag.
bool tfcFindTaggedOps(TfcRun *run, TfcLoopBody *body);
// Fills in the others.
bool tfcFindLoopBody(TfcRun *run, TfcLoopBody *body);

// Finds the tf.While that runs the body, if any. False after reporting another user.
bool tfcFindLoop(TfcRun *run, const TfcCallGraph *graph, const TfcLoopBody *body,
                 MlirOperation *loop);
