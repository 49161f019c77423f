// The effects that ops declare. lib/analysis/side_effects.h turns them into an order.
#pragma once
#include "table/op_def.h"

#ifdef __cplusplus
extern "C" {
#endif

// Kinds of state. Accesses to different kinds never conflict.
enum {
  kTfcVariableState = 1 << 0,
  kTfcStackState = 1 << 1,
  kTfcTensorArrayState = 1 << 2,
  kTfcSummaryState = 1 << 3,
  kTfcLookupTableState = 1 << 4,
  kTfcIteratorState = 1 << 5,
  kTfcSeedGeneratorState = 1 << 6,
  kTfcMemoryCacheState = 1 << 7,
  kTfcTpuEmbeddingState = 1 << 8,
  kTfcSendState = 1 << 9,
  kTfcRecvState = 1 << 10,
  kTfcHostComputeState = 1 << 11,
  kTfcRandomState = 1 << 12,
  kTfcCollectiveOrderState = 1 << 13,
  kTfcNcclOrderState = 1 << 14,
  kTfcDatasetGeneratorState = 1 << 15,
  kTfcTpuExecuteState = 1 << 16,
  kTfcXlaLaunchState = 1 << 17,
  kTfcXlaRunState = 1 << 18,
  kTfcPredictionsState = 1 << 19,
  kTfcIterationState = 1 << 20,
};

// The shared_name that gives each handle a resource of its own.
#define TFC_ANONYMOUS_NAME "cd2c89b7-88b7-44c8-ad83-06c2a9158347"

enum { kTfcReads = 1, kTfcWrites = 2, kTfcAllocates = 4 };

// Each access is a mask of those.
struct TfcEffect {
  uint32_t kinds;
  unsigned onOperands, onResults; // On each of them that is a resource.
  unsigned onKinds;               // On the state of each kind that the op's key selects.
  const char *const *keyAttrs;    // The attributes whose values are the key.
  bool keyIsOp;                   // Every op has state of its own.
  bool passesHandlesOn;           // It does nothing to the resources that it takes and gives.
};

// What the op does to one of its resource operands: kTfcReads only if its row promises that.
unsigned tfcOperandAccess(MlirOperation op, intptr_t index);
// The same by position among its resource operands.
unsigned tfcHandleAccess(MlirOperation op, intptr_t handle);
// Given a reference variable, even a pure op reads it at the time it runs.
bool tfcReadsReference(MlirOperation op);
// What cse and dead code removal have to assume of the op.
unsigned tfcMemoryAccess(const TfcOpDef *def, MlirOperation op);
// Unused, and without effects that matter to them.
bool tfcIsDead(MlirOperation op);

#ifdef __cplusplus
}
#endif
