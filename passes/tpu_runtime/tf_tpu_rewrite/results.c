// Says what each core returns, and puts the results together from that.
#include "program.h"

static bool checkOutput(const TfcTpuProgram *program, intptr_t index) {
  const TfcSharding *sharding = program->outputs.data[index];
  long long cores = program->placement.cores;
  TfcInts listed = tfcShardingCores(program->run->arena, sharding);
  if (TFC_SHARDING_IS(sharding, MAXIMAL)) {
    long long core = listed.count ? listed.data[0] : -1;
    return (core >= 0 && core < cores) ||
           tfcError(program->call,
                    "incorrect sharding format for outputs. Maximal sharding should be assigned to "
                    "device id in range [0, %lld). Currently assigned to %lld",
                    cores, core);
  }
  if (!TFC_SHARDING_IS(sharding, OTHER)) return true;
  if (listed.count != cores)
    return tfcError(
        program->call,
        "incorrect sharding format for outputs. Number of tiled outputs(%td) must match "
        "the number of logical devices(%lld)",
        listed.count, cores);
  MlirType type = tfcResultType(program->call, index);
  TfcInts tiles = tfcShardingTiles(sharding);
  for (intptr_t d = 0; d < tiles.count; ++d)
    if (tiles.data[d] > 1 && (!tfcIsTensor(type) || (tfcIsRanked(type) && d >= tfcRank(type))))
      return tfcOpError(program->call, "splits dimension %td of its %td-th output, which has none",
                        d, index);
  return tfcCheckTileCores(program, sharding, "output", index);
}

static bool isReturnedBy(const TfcSharding *sharding, int64_t core) {
  return TFC_SHARDING_IS(sharding, MAXIMAL)
             ? sharding->tile_assignment_devices[0] == core
             : TFC_SHARDING_IS(sharding, REPLICATED) || TFC_SHARDING_IS(sharding, OTHER);
}

static MlirType tileType(TfcRun *run, MlirType whole, const TfcSharding *sharding) {
  if (!tfcIsSplitSharding(sharding) || !tfcIsRanked(whole)) return whole;
  TfcInts shape = tfcShape(run, whole), tiles = tfcShardingTiles(sharding);
  for (intptr_t d = 0; d < tiles.count && d < shape.count; ++d)
    if (shape.data[d] > 0) shape.data[d] = (shape.data[d] - 1) / tiles.data[d] + 1;
  return tfcTensorType(tfcElementType(whole), shape);
}

TfcTypes *tfcResultTypesOfCores(const TfcTpuProgram *program) {
  TfcRun *run = program->run;
  TfcTypes *ofCores = TFC_NEW(run->arena, TfcTypes, program->placement.cores);
  for (intptr_t i = 0; i < program->outputs.count; ++i) {
    if (!checkOutput(program, i)) return NULL;
    MlirType type = tileType(run, tfcResultType(program->call, i), program->outputs.data[i]);
    for (int64_t core = 0; core < program->placement.cores; ++core)
      if (isReturnedBy(program->outputs.data[i], core)) TFC_PUSH(run->arena, ofCores[core], type);
  }
  return ofCores;
}

static MlirValue concatenate(TfcBuilder *builder, TfcValues parts, intptr_t d) {
  TfcRun *run = builder->run;
  MlirType type = tfcTypeOf(parts.data[0]);
  if (tfcDim(type, d) > 0) {
    TfcInts shape = tfcShape(run, type);
    shape.data[d] = tfcProduct(TFC_INTS(shape.data[d], parts.count));
    type = tfcTensorType(tfcElementType(type), shape);
  }
  TfcValues operands = {0};
  TFC_PUSH(run->arena, operands,
           tfcBuildConst(builder, tfcMakeSplat(run, tfcScalarType(tfcI32(run)), (double)d)));
  TFC_PUSH_ALL(run->arena, operands, parts);
  return TFC_BUILD_VALUE(builder, type, tf_Concat, operands);
}

static MlirValue joinTiles(TfcBuilder *builder, TfcValues tiles, const TfcSharding *sharding,
                           MlirType whole) {
  TfcRun *run = builder->run;
  TfcValues pieces = {0};
  for (intptr_t i = 0; i < tiles.count; i += tfcTileRepeats(sharding))
    TFC_PUSH(run->arena, pieces, tiles.data[i]);
  TfcInts counts = tfcShardingTiles(sharding);
  for (intptr_t d = counts.count - 1; d >= 0; --d) {
    int64_t count = counts.data[d];
    if (count == 1) continue;
    for (intptr_t i = 0; i * count < pieces.count; ++i)
      pieces.data[i] = concatenate(builder, TFC_SLICE(pieces, i * count, (i + 1) * count), d);
    pieces.count /= count;
  }
  if (tfcTypeOf(pieces.data[0]).ptr == whole.ptr) return pieces.data[0];
  TfcInts shape = tfcShape(run, whole);
  MlirValue begin = tfcBuildConst(
      builder, tfcMakeIntVector(run, tfcI64(run), tfcIntsRepeated(run->arena, shape.count, 0)));
  MlirValue size = tfcBuildConst(builder, tfcMakeIntVector(run, tfcI64(run), shape));
  MlirValue padded = tfcCastTo(builder, pieces.data[0], tfcDereference(tfcTypeOf(pieces.data[0])));
  return tfcCastTo(
      builder,
      TFC_BUILD_VALUE(builder, tfcDereference(whole), tf_Slice, TFC_VALUES(padded, begin, size)),
      whole);
}

static MlirOperation partitionedUser(MlirValue value) {
  TFC_FOR_EACH_USE (use, value)
    if (tfcIsOp(tfcUser(use), tf_TPUPartitionedOutputV2)) return tfcUser(use);
  return TFC_NO_OP;
}

static bool resolvePartitioned(const TfcTpuProgram *program, intptr_t index, MlirOperation user,
                               TfcValues parts) {
  const TfcSharding *sharding = program->outputs.data[index];
  if (!tfcSoleUser(tfcResult(program->call, index)).ptr)
    return tfcOpError(
        user, "must be a unique user of TPU Cluster (tf_device.old_parallel_execute) output %td",
        index);
  if (!TFC_SHARDING_IS(sharding, REPLICATED) && !TFC_SHARDING_IS(sharding, OTHER))
    return tfcOpError(program->call, "unsupported output sharding type %s for %td-th output",
                      tfcShardingTypeName(sharding), index);
  if (tfcResultCount(user) != parts.count)
    return tfcOpError(user, "expects %td results but found %td", parts.count, tfcResultCount(user));
  tfcReplaceOpCasting(program->run, user, parts);
  return true;
}

bool tfcJoinResults(const TfcTpuProgram *program, MlirOperation executed,
                    const TfcValues *ofCores) {
  TfcRun *run = program->run;
  TfcInts taken = TFC_SIZED(run->arena, TfcInts, program->placement.cores);
  for (intptr_t i = 0; i < program->outputs.count; ++i) {
    const TfcSharding *sharding = program->outputs.data[i];
    MlirValue result = tfcResult(program->call, i);
    TfcValues parts = {0};
    TFC_FOR_EACH (core, TFC_SHARDING_IS(sharding, OTHER) ? tfcShardingCores(run->arena, sharding)
                                                         : tfcIntsRange(run->arena, 0, taken.count))
      if (isReturnedBy(sharding, core))
        TFC_PUSH(run->arena, parts, ofCores[core].data[taken.data[core]++]);
    MlirOperation partitioned = partitionedUser(result);
    if (partitioned.ptr) {
      if (!resolvePartitioned(program, i, partitioned, parts)) return false;
      continue;
    }
    if (!parts.count)
      return tfcError(
          program->call,
          "Attempted to map cluster_func output index %td to program assigned to core "
          "0. The tensor at this output index was not assigned or sharded to this core.",
          i);
    TfcBuilder builder = tfcAfter(run, executed);
    builder.location = tfcLocation(program->call);
    tfcReplaceUses(run, result,
                   tfcIsSplitSharding(sharding)
                       ? joinTiles(&builder, parts, sharding, tfcTypeOf(result))
                       : parts.data[0]);
  }
  return true;
}
