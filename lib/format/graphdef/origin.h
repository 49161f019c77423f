// Where an op came from. An imported op has the location `fused["<op>:", "<node>@<function>"]`,
// without the `@` part outside functions. Its metadata holds what the IR has no place for.
#pragma once
#include "ir/ir.h"

typedef struct {
  MlirStringRef op;       // Empty if the location names none.
  MlirStringRef node;     // The last name in the location, cut at `@`.
  MlirStringRef function; // What followed; null data if there was no `@`.
  bool isUntouched;       // Neither inlined nor fused with another.
  MlirAttribute rest;     // The metadata, if any.
} TfcOrigin;

// The first part of a node's location.
MlirLocation tfcOpLocation(TfcRun *run, MlirStringRef op);
// `names` are name locations. `rest` may be null.
MlirLocation tfcNodeLocation(TfcRun *run, MlirLocation op, MlirLocation *names, intptr_t count,
                             MlirAttribute rest);
TfcOrigin tfcOriginOf(TfcRun *run, MlirLocation location);
// The names in a location, of a call site only the callee's, without those that end in `:`.
TfcTexts tfcNamesIn(TfcRun *run, MlirLocation location);
