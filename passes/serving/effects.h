// What the ops of a module do, in the few classes that the lowerings for serving tell apart.
#pragma once
#include "analysis/side_effects.h"

enum {
  kTfcUsesArrays = 1 << 0, // The ops that their flow values keep in order.
  kTfcAsserts = 1 << 1,
  kTfcObserves = 1 << 2,  // It has to run, but disturbs nothing, as tf.Timestamp.
  kTfcOnlyReads = 1 << 3, // Or only allocates.
  kTfcChangesState = 1 << 4,
};

typedef struct {
  TfcRun *run;
  MlirOperation module;
  const TfcSideEffects *effects;
  const TfcCallGraph *graph;
  unsigned *ofFunctions; // By the index in the call graph, with callees.
  TfcMap initializing;   // The session initializers, and all that they reach.
  bool isReadOnly;       // Nothing else changes state.
} TfcServingEffects;

TfcServingEffects tfcServingEffects(TfcRun *run, MlirOperation module,
                                    const TfcSideEffects *effects);
// With the functions that it runs. A stateless If or While has none.
unsigned tfcEffectClasses(const TfcServingEffects *serving, MlirOperation op);
unsigned tfcClassesOfFunction(const TfcServingEffects *serving, MlirOperation function);
// Those of all its functions, even if it is marked stateless.
unsigned tfcClassesOfCallees(const TfcServingEffects *serving, MlirOperation op);
bool tfcIsArrayOp(MlirOperation op);
// Whether its iterations may overlap.
bool tfcMayOverlap(const TfcServingEffects *serving, MlirOperation loop);
