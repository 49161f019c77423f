// One tf_device.cluster_func on its way to being compiled and executed.
#pragma once
#include "pass/tpu/clusters.h"
#include "pass/tpu/sharding.h"

typedef TFC_VECTOR(TfcSharding *) TfcShardings;

typedef struct {
  TfcRun *run;
  MlirOperation call, callee;
  TfcTpuPlacement placement;
  TfcShardings inputs, outputs;
  TfcMap *resolved; // The partitioned inputs that the cores no longer need.
} TfcTpuProgram;

// The functions below report what is wrong, and then return null or false.

// All but the fingerprint. It fills in the shardings.
Tfc__CompileMetadata *tfcDescribeProgram(TfcTpuProgram *program);
// The callee as `@main`, with all that it refers to.
MlirStringRef tfcProgramText(const TfcTpuProgram *program);

// That the tiles of an OTHER sharding go to each core once.
bool tfcCheckTileCores(const TfcTpuProgram *program, const TfcSharding *sharding, const char *what,
                       intptr_t index);
// How many cores in a row get the same tile.
static inline int64_t tfcTileRepeats(const TfcSharding *sharding) {
  TfcInts all = TFC_LIST_OF(TfcInts, sharding, tile_assignment_dimensions);
  return tfcProduct(TFC_SLICE(all, tfcShardingTiles(sharding).count, all.count));
}

// A list for each core.
TfcValues *tfcSplitInputs(const TfcTpuProgram *program, TfcBuilder *builder);
TfcTypes *tfcResultTypesOfCores(const TfcTpuProgram *program);
// Gives the users of the call what the cores returned, joined after the op that runs them.
bool tfcJoinResults(const TfcTpuProgram *program, MlirOperation executed, const TfcValues *ofCores);
