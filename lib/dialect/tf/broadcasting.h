// The broadcasts that elementwise ops do by themselves.
#pragma once
#include "ir/ir.h"

// Whether it broadcasts all its operands against each other. Equal and NotEqual are left out, since
// an attribute decides what they do.
bool tfcIsBroadcastingOp(MlirOperation op);

// Whether broadcasting `small` against `large` is certain to give the shape of `large`.
bool tfcBroadcastsInto(MlirType small, MlirType large);

// Makes `source` operand `index` of an op that broadcasts, if the operands are then ranked, are
// certain to give exactly the shape of its result, and do so in a way that TensorFlow's kernels
// support. The last `ignored` dimensions take no part. False if not, or if `source` is null.
bool tfcBroadcastImplicitly(TfcRun *run, MlirOperation op, intptr_t index, MlirValue source,
                            intptr_t ignored);
