// The islands of a loop's body, grouped by the resources that order them.
#pragma once
#include "analysis/side_effects.h"
#include "dialect/tf_executor/islands.h"

typedef struct {
  TfcOps islands; // In program order.
  TfcOps byKey;   // The same resource by resource, and so with repeats.
} TfcChain;
typedef TFC_VECTOR(TfcChain) TfcChains;

// The values that stand for one variable on each of several devices.
TfcMap tfcCompositeValues(TfcRun *run, MlirOperation module);
// False if an op may access any resource. With `composites`, those count once for each device.
bool tfcFindChains(TfcRun *run, const TfcSideEffects *effects, const TfcMap *composites,
                   MlirOperation graph, TfcChains *chains);
