// What each stream of a function has to be given, and what it has to wait for.
#pragma once
#include "../../effects.h"
#include "../../streams.h"

// A stream's arguments are these lists, in this order. Those of controls hold ops, and the others
// values.
typedef enum {
  kTfcInputs,
  kTfcFutures,
  kTfcControlFutures,
  kTfcPromises,
  kTfcControlPromises,
  kTfcListCount
} TfcStreamList;

typedef struct {
  TfcMap lists[kTfcListCount]; // As sets. Each also covers the streams that this one starts.
  bool isOpen;
} TfcStreamPlan;

typedef struct {
  TfcRun *run;
  TfcStreamTree tree; // Without the streams of constants alone. The `data` of each is its plan.
  // For each op, what its stream awaits just before it.
  TfcValues *awaitedValues;
  TfcOps *awaitedOps;
} TfcParallelPlan;

// These are never passed, but copied.
static inline bool tfcIsCopiedToStreams(MlirOperation op) {
  return TFC_IS_ANY_OP(op, tf_Const, tf__TfrtGetResource);
}
static inline TfcMap *tfcListOf(const TfcStream *stream, TfcStreamList list) {
  return &((TfcStreamPlan *)stream->data)->lists[list];
}

TfcParallelPlan tfcPlanStreams(const TfcServingEffects *serving, MlirOperation function);
