// Moving ops into regions and functions.
#pragma once
#include "ir/builder.h"

// Moves the one block of a region into a detached private function at the location of `op`.
// Its parameters are the block's arguments and then `captures`, which must hold everything that
// the block uses from outside. The terminator becomes a func.return, with casts to `results`.
MlirOperation tfcOutlineRegion(TfcRun *run, MlirOperation op, intptr_t region, MlirStringRef name,
                               TfcValues captures, TfcTypes results);

// In the next three, `ops` stand in one block and are given in an order that respects their uses.

// The results of the ops that are used elsewhere, in order of definition.
TfcValues tfcGroupOutputs(TfcRun *run, TfcOps ops);

// Moves the ops into a new tf_device.launch or tf_device.cluster at the builder's place, which
// returns `outputs`. Uses of those outside it switch to its results, so the caller sees to it that
// they come after it. An output may also be defined outside the ops: its uses then stay.
MlirOperation tfcWrapOps(TfcBuilder *builder, TfcOpKind kind, TfcAttrs attrs, TfcOps ops,
                         TfcValues outputs);

// A detached private function that takes `inputs`, runs copies of `copied` and then `moved`
// themselves, and returns `outputs`. The caller redirects the other uses of what has moved.
MlirOperation tfcOutlineOps(TfcRun *run, MlirStringRef name, MlirLocation location, TfcOps copied,
                            TfcOps moved, TfcValues inputs, TfcValues outputs);

// Gives the region its own copy of each value that it captures from an op which is `wanted`, at its
// start, later ones before earlier ones. Returns the originals' ops, which stay.
TfcOps tfcSinkCaptures(TfcRun *run, MlirOperation op, intptr_t region,
                       bool (*wanted)(MlirOperation producer));

// The names in a location, joined by `;`. Null data if it has none.
MlirStringRef tfcNameInLocation(TfcRun *run, MlirLocation location);
// A name for what is outlined from `op`: the names in its location, or else its op name, made
// unique as by tfcNumberedName.
MlirStringRef tfcOutlinedName(TfcRun *run, TfcMap *used, MlirOperation op);
// `name` the first time, and then with 1, 2, ... appended. `used` starts as an empty map.
MlirStringRef tfcNumberedName(TfcRun *run, TfcMap *used, MlirStringRef name);
