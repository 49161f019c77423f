// Dividing a block into groups of ops that share a device and can run as one.
#pragma once
#include "analysis/side_effects.h"

typedef struct TfcUnit TfcUnit;
typedef TFC_VECTOR(TfcUnit *) TfcUnits;

// A group, or one op that has no device. The units of a block never depend on each other in a
// cycle.
struct TfcUnit {
  TfcOps ops;
  MlirAttribute device; // Null unless it is a group.
  intptr_t position;    // Of its last op in the block.
  TfcUnits successors;  // Those that use its values or follow its effects, with repeats.
  intptr_t predecessorCount;

  // The rest belongs to grouping.c.
  uint64_t dependsOn; // The slots of the open groups that it depends on,
  intptr_t asOf;      // as they were when this many groups had been opened.
};

// The `device` of an op that may join a group, or null.
MlirAttribute tfcGroupingDevice(MlirOperation op);

// The units of all ops but the terminator. None if a value is used before it is defined, which a
// block that nothing branches to may do.
TfcUnits tfcGroupByDevice(TfcRun *run, const TfcSideEffects *effects, MlirBlock block);
