// What the parts of the pass share while one cluster is split.
#pragma once
#include "pass/tpu/clusters.h"

// The code of one core's host, in the making.
typedef struct {
  MlirOperation launch;
  MlirValue key, ordinal; // Outside a replicate the ordinal is null.
  TfcMap copies;          // Of mapped ops: its value for each of the first host.
} TfcHost;

typedef struct {
  TfcRun *run;
  MlirOperation cluster;
  TFC_VECTOR(TfcHost) hosts;
  int64_t channel;    // The number of the next, in this function.
  TfcMap hostResults; // What the cluster returns straight from the host.
  int isMapped;       // Whether the module's marked ops are, or -1 before the first.
} TfcExtraction;

// Marked ops of one block that move together, and what crosses for them.
typedef struct {
  TfcOps ops;
  TfcMap members;
  TfcValues inputs, outputs;
} TfcHostGroup;

// Neither strings nor resources are.
static inline bool tfcIsSendable(MlirValue value) {
  return tfcIsTfValue(value) && !tfcHasElements(tfcTypeOf(value), kTfcString | kTfcResource);
}
bool tfcIsDynamicValue(TfcRun *run, MlirValue value);
bool tfcAnyDynamic(TfcRun *run, TfcValues values);
// Marked, within a marked op, or among the transfers that a host already has.
bool tfcIsOnHost(const TfcExtraction *extraction, MlirOperation op);

// Moves the marked ops of a block before `end`, which is in host 0's launch or in a twin.
bool tfcMoveMarkedOps(TfcExtraction *extraction, MlirBlock block, MlirOperation end);
// `sharding` is that of the block's mapped ops, once one has told it.
bool tfcMoveGroup(TfcExtraction *extraction, const TfcHostGroup *group, MlirOperation end,
                  MlirAttribute *sharding);
MlirOperation tfcBuildReceive(const TfcExtraction *extraction, TfcBuilder *builder, intptr_t host,
                              MlirAttribute key, TfcTypes types);
// Gives each branch or loop that holds marked ops a marked twin, and moves them into that.
bool tfcSplitControlFlow(TfcExtraction *extraction);
