// When two types can describe one value, and what they say together.
#pragma once
#include "ir/run.h"

// Whether one tensor could have both shapes. Elements are not compared.
bool tfcShapesCompatible(MlirType a, MlirType b);

// What is known of a value that has both types, or null if none can.
MlirType tfcRefine(TfcRun *run, MlirType a, MlirType b);
static inline bool tfcCastCompatible(TfcRun *run, MlirType a, MlirType b) {
  return tfcRefine(run, a, b).ptr;
}

// What is known of a value that has one of the types, or null if their elements differ.
MlirType tfcJoin(TfcRun *run, MlirType a, MlirType b);

// NumPy's rule. False if two known sizes conflict.
bool tfcBroadcastShapes(TfcRun *run, TfcInts a, TfcInts b, TfcInts *result);
// The broadcast shape of two tensors with `element`; null if they conflict.
MlirType tfcBroadcastType(TfcRun *run, MlirType a, MlirType b, MlirType element);
// Shapes broadcast and elements agree. References count as their value types.
bool tfcBroadcastCompatible(TfcRun *run, MlirType a, MlirType b);
