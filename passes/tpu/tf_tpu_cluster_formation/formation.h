// What the steps of cluster formation share.
#pragma once
#include "analysis/side_effects.h"

// The ops of one block that have one `_replication_info`.
typedef struct {
  TfcOps ops;
  TfcAttrs attrs; // For the cluster.
  int64_t replicas, cores;
} TfcTpuGroup;

typedef struct {
  MlirBlock block;
  TfcOps metadata;
  TFC_VECTOR(TfcTpuGroup *) groups; // In the order of their last ops.
} TfcTpuBlock;
typedef TFC_VECTOR(TfcTpuBlock) TfcTpuBlocks;

// Appends the blocks of the function that have metadata ops. Changes no IR.
bool tfcFindTpuGroups(TfcRun *run, MlirOperation function, TfcTpuBlocks *blocks);

// The order of a block's ops and the dependences among them, kept up to date as clusters form.
// Groups have to come in the order of their last ops.
typedef struct TfcTpuSchedule TfcTpuSchedule;
TfcTpuSchedule *tfcTpuSchedule(TfcRun *run, const TfcSideEffects *effects, MlirBlock block);
// Moves the ops that depend on the group behind its last op, and sorts `ops` into their present
// order. Fails, with nothing moved, if one that uses the group's values has to precede it.
bool tfcMakeRoomForGroup(TfcTpuSchedule *schedule, TfcOps ops);
// Records that `holder` stands where the last of `ops` stood, and holds them all.
void tfcMergeGroup(TfcTpuSchedule *schedule, TfcOps ops, MlirOperation holder);

// An op that goes once all clusters are formed. Until then it keeps its place in the schedule.
typedef struct {
  MlirOperation op;
  TfcValues replacements; // With none, the op goes only if it is unused.
} TfcTpuLeftover;

typedef struct {
  TFC_VECTOR(TfcTpuLeftover) list; // Users come before their producers.
  TfcMap listed;
} TfcTpuLeftovers;

// Returns the tf_device.replicate around the cluster, the cluster itself for one replica, or null
// after an error.
MlirOperation tfcReplicateCluster(TfcRun *run, MlirOperation cluster, const TfcTpuGroup *group,
                                  TfcTpuLeftovers *leftovers);
