// The steps of lifting. callees.c decides which functions may change. Then, in each function,
// callees first and inner ops first: cleanup.c has each handle used under one name, forwarding.c
// leaves in a block only reads and then one assignment of it, variables.c finds those, and
// hoisting.c moves them out of the op.
#pragma once
#include "analysis/resource_aliases.h"
#include "ops/flow/edit.h"

typedef struct {
  TfcRun *run;
  MlirOperation module;
  MlirOperation main; // What is lifted. If it is null, the clusters are.
  TfcMap owned;       // The functions that only lifted ops use, which may change.
  TfcMap copies;      // A copy of a function -> the original.
  int64_t copiedOps;
  const TfcAliases *aliases;
  TfcMap pinned;  // The identities that a callee opens by name, and so reaches without a handle.
  TfcMap callees; // The function of a call -> what hoisting.c has made of it.
} TfcLifter;

static inline bool tfcIsLiftedCluster(const TfcLifter *lifter, MlirOperation op) {
  return !lifter->main.ptr && tfcIsOp(op, tf_device_cluster);
}

// Whether the function's own block is lifted, and not only clusters within it.
static inline bool tfcIsLiftedFunction(const TfcLifter *lifter, MlirOperation function) {
  return function.ptr == lifter->main.ptr || tfcMapHas(&lifter->owned, function.ptr);
}

// callees.c

// The clusters of the function, and the calls, branches and loops in lifted blocks: inner ones
// first.
TfcOps tfcOpsToLift(const TfcLifter *lifter, MlirOperation function);
// Copies functions until those of the ops to lift can be changed for them.
bool tfcOwnCallees(TfcLifter *lifter);
bool tfcOwnsBodies(const TfcLifter *lifter, const TfcFlow *flow);
// A private copy, named as the function's original with a suffix.
MlirOperation tfcCopyCallee(TfcLifter *lifter, MlirOperation function, const char *suffix);

// cleanup.c

// Erases the op if it only hands values on.
void tfcBypassIdentity(const TfcLifter *lifter, MlirOperation op);
// Erases the local variables within `root` that nothing reads.
void tfcEraseUnreadLocals(TfcRun *run, MlirOperation root);
// Replaces the handles that come out of an op by those that went in. The op may be replaced.
bool tfcUntieHandles(const TfcLifter *lifter, MlirOperation op);

// handles.c

// A Read or an Assign of a plain value.
bool tfcIsPlainAccess(MlirOperation op);
// Numbers for the resources that a handle may name: a negative one if its origin is unknown.
TfcInts tfcResourceKeys(const TfcLifter *lifter, MlirValue handle);
static inline bool tfcIsPinned(const TfcLifter *lifter, int64_t key) {
  return key < 0 ? lifter->pinned.entries.count > 0 : tfcMapHas(&lifter->pinned, tfcNumberKey(key));
}
void tfcPinOpenedVariables(TfcLifter *lifter, MlirOperation function);

typedef struct {
  MlirValue handle;
  bool writes, isNested;
} TfcHandleUse;

typedef TFC_VECTOR(TfcHandleUse) TfcHandleUses;

// By the op and by those within it.
TfcHandleUses tfcHandleUses(TfcRun *run, MlirOperation op);

// forwarding.c

void tfcForwardAssignments(const TfcLifter *lifter, MlirBlock block);

// variables.c

// A handle that the bodies of an op receive or capture, and their accesses to it.
typedef struct {
  MlirValue capture; // Null for an input.
  intptr_t input;
  TfcOps reads;
  TfcOps assigns; // One for each body, null where it has none. Empty if none has any.
  MlirType type;  // Of its value. Null if it is never accessed.
  intptr_t assignOrder;
  bool stays;
} TfcLiftedVariable;

typedef TFC_VECTOR(TfcLiftedVariable) TfcLiftedVariables;

// Those whose accesses can move out of the op, by input or else in order of first use.
TfcLiftedVariables tfcLiftableVariables(const TfcLifter *lifter, const TfcFlow *flow);

// hoisting.c

// Its bodies must have been forwarded. The op may be replaced.
void tfcHoistAccesses(TfcLifter *lifter, MlirOperation op);
