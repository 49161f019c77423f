// What passes did to the nodes of a module, from a census before and one after.
#pragma once
#include "ir/ir.h"

typedef struct {
  MlirStringRef kind;
  MlirLocation location;
  MlirAttribute inherent, discardable;
  MlirType element; // Of its first result.
} TfcCountedNode;
typedef TFC_VECTOR(TfcCountedNode) TfcCensus;

// It stays valid whatever happens to the module.
TfcCensus tfcTakeCensus(TfcRun *run, MlirOperation module);
TfcCountedNode tfcCountNode(MlirOperation op);

// A node is the same if it has the same kind and name. Sharper shapes are no change.
typedef struct {
  TfcCensus removed, added;
  TfcCensus changed, changedFrom; // In pairs.
} TfcChanges;

TfcChanges tfcChangesBetween(TfcRun *run, TfcCensus before, TfcCensus after);
static inline bool tfcHasChanges(const TfcChanges *changes) {
  return changes->removed.count || changes->added.count || changes->changed.count;
}
// Such as "max_batch_size 8 to 32". Empty if there is nothing to tell.
TfcTexts tfcDifferences(TfcRun *run, TfcCountedNode before, TfcCountedNode after);
