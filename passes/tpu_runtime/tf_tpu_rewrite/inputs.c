// Hands each core its part of the inputs.
#include "program.h"

bool tfcCheckTileCores(const TfcTpuProgram *program, const TfcSharding *sharding, const char *what,
                       intptr_t index) {
  TfcArena *arena = program->run->arena;
  TfcInts cores = tfcIntsCopy(arena, tfcShardingCores(arena, sharding));
  TfcInts all = TFC_LIST_OF(TfcInts, sharding, tile_assignment_dimensions);
  bool isValid = cores.count == program->placement.cores && tfcProduct(all) == cores.count;
  TFC_FOR_EACH_IN (kind, sharding, last_tile_dims)
    isValid &= kind == TFC__OP_SHARDING__TYPE__REPLICATED;
  tfcIntsSortUnique(&cores);
  return (isValid && tfcIntsEqual(cores, tfcIntsRange(arena, 0, program->placement.cores))) ||
         tfcOpError(program->call,
                    "has a sharding for its %td-th %s that does not give one tile to each of its "
                    "%lld cores",
                    index, what, (long long)program->placement.cores);
}

static bool checkTileCount(const TfcTpuProgram *program, intptr_t index, int64_t count) {
  if (count == program->placement.cores)
    return tfcCheckTileCores(program, program->inputs.data[index], "input", index);
  return tfcError(program->call,
                  "incorrect %td-th tiled input sharding received. Product of tile sharding "
                  "splits(%lld) must be equal to number of logical devices : %lld",
                  index, (long long)count, (long long)program->placement.cores);
}

static bool checkSplit(const TfcTpuProgram *program, intptr_t index) {
  const TfcSharding *sharding = program->inputs.data[index];
  MlirType type = tfcOperandType(program->call, index);
  TfcInts tiles = tfcShardingTiles(sharding);
  for (intptr_t d = 0; d < tiles.count; ++d) {
    if (tiles.data[d] <= 1) continue;
    if (!tfcIsTensor(type) || (tfcIsRanked(type) && d >= tfcRank(type)))
      return tfcOpError(program->call, "splits dimension %td of its %td-th input, which has none",
                        d, index);
    if (!tfcIsStatic(type) && tfcDim(type, d) > 0 && tfcDim(type, d) % tiles.data[d])
      return tfcError(program->call,
                      "incorrect input sharding configuration received. %td-th dimension of the "
                      "input must be evenly divisible by %lld",
                      d, (long long)tiles.data[d]);
  }
  return checkTileCount(program, index,
                        tfcProduct(TFC_LIST_OF(TfcInts, sharding, tile_assignment_dimensions)));
}

static MlirValue padToMultiple(TfcBuilder *builder, TfcBuilder *marked, MlirValue value, intptr_t d,
                               int64_t count) {
  TfcRun *run = builder->run;
  MlirType type = tfcTypeOf(value);
  if (!tfcIsStatic(type) || tfcDim(type, d) % count == 0) return value;
  TfcInts shape = tfcShape(run, type), padding = TFC_SIZED(run->arena, TfcInts, 2 * shape.count);
  shape.data[d] += padding.data[2 * d + 1] = count - shape.data[d] % count;
  MlirValue amounts = tfcBuildConst(
      builder,
      tfcMakeDenseInts(run, tfcTensorType(tfcI64(run), TFC_INTS(shape.count, 2)), padding));
  return TFC_BUILD_VALUE(marked, tfcTensorType(tfcElementType(type), shape), tf_Pad,
                         TFC_VALUES(value, amounts));
}

static TfcValues splitAlong(TfcBuilder *builder, MlirValue value, intptr_t d, int64_t count) {
  TfcRun *run = builder->run;
  TfcInts shape = tfcShape(run, tfcTypeOf(value));
  MlirType type = tfcTypeOf(value);
  if (tfcDim(type, d) > 0) {
    shape.data[d] /= count;
    type = tfcTensorType(tfcElementType(type), shape);
  }
  TfcTypes types = {0};
  while (types.count < count) TFC_PUSH(run->arena, types, type);
  MlirValue axis = tfcBuildConst(builder, tfcMakeSplat(run, tfcScalarType(tfcI32(run)), (double)d));
  return tfcResults(run, TFC_BUILD(builder, tf_Split, TFC_VALUES(axis, value), types,
                                   TFC_ATTRS({mark_num_split, tfcMakeI32(run, count)})));
}

static TfcValues buildTiles(TfcBuilder *builder, MlirValue whole, const TfcSharding *sharding) {
  TfcRun *run = builder->run;
  TfcBuilder marked = *builder;
  marked.inherited = TFC_ATTRS(
      {mark_ici_weight_distribution, tfcAttr(tfcDefiningOp(whole), mark_ici_weight_distribution)});
  TfcInts counts = tfcShardingTiles(sharding);
  TfcValues pieces = {0}, tiles = {0};
  TFC_PUSH(run->arena, pieces, whole);
  for (intptr_t d = 0; d < counts.count; ++d) {
    if (counts.data[d] == 1) continue;
    TfcValues smaller = {0};
    TFC_FOR_EACH (piece, pieces) {
      MlirValue padded = padToMultiple(builder, &marked, piece, d, counts.data[d]);
      TfcValues parts = splitAlong(&marked, padded, d, counts.data[d]);
      TFC_PUSH_ALL(run->arena, smaller, parts);
    }
    pieces = smaller;
  }
  TFC_FOR_EACH (piece, pieces)
    for (int64_t i = tfcTileRepeats(sharding); i > 0; --i) TFC_PUSH(run->arena, tiles, piece);
  return tiles;
}

static bool unsupported(const TfcTpuProgram *program, intptr_t index) {
  return tfcOpError(program->call, "unsupported input sharding type %s for %td-th input",
                    tfcShardingTypeName(program->inputs.data[index]), index);
}

static bool takePartitions(const TfcTpuProgram *program, intptr_t index, MlirOperation partitioned,
                           TfcValues *parts) {
  const TfcSharding *sharding = program->inputs.data[index];
  *parts = tfcOperands(program->run, partitioned);
  while (tfcBoolAttr(partitioned, attr_is_packed) && parts->count &&
         parts->count < program->placement.cores)
    TFC_PUSH(program->run->arena, *parts, parts->data[0]);
  tfcSetAdd(program->run->arena, program->resolved, partitioned.ptr);
  if (TFC_SHARDING_IS(sharding, OTHER)) return checkTileCount(program, index, parts->count);
  if (!TFC_SHARDING_IS(sharding, REPLICATED)) return unsupported(program, index);
  return parts->count == program->placement.cores ||
         tfcOpError(partitioned, "expects %lld operands but found %td",
                    (long long)program->placement.cores, parts->count);
}

static bool distribute(const TfcTpuProgram *program, TfcBuilder *builder, intptr_t index,
                       TfcValues *ofCores) {
  TfcArena *arena = program->run->arena;
  const TfcSharding *sharding = program->inputs.data[index];
  MlirValue value = tfcOperand(program->call, index);
  MlirOperation partitioned = tfcProducer(value, tf_TPUPartitionedInputV2);
  TfcValues parts = {0};
  if (partitioned.ptr) {
    if (!takePartitions(program, index, partitioned, &parts)) return false;
  } else if (tfcIsReplicatedSharding(sharding)) {
    for (int64_t core = 0; core < program->placement.cores; ++core)
      TFC_PUSH(arena, ofCores[core], value);
    return true;
  } else if (tfcIsSplitSharding(sharding)) {
    if (!checkSplit(program, index)) return false;
    parts = buildTiles(builder, value, sharding);
  } else if (TFC_SHARDING_IS(sharding, MAXIMAL)) {
    int64_t core = sharding->n_tile_assignment_devices ? sharding->tile_assignment_devices[0] : -1;
    if (core < 0 || core >= program->placement.cores)
      return tfcOpError(program->call, "puts its %td-th input on core %lld, but has %lld cores",
                        index, (long long)core, (long long)program->placement.cores);
    TFC_PUSH(arena, ofCores[core], value);
    return true;
  } else {
    return unsupported(program, index);
  }
  TfcInts cores = TFC_SHARDING_IS(sharding, OTHER) ? tfcShardingCores(arena, sharding)
                                                   : tfcIntsRange(arena, 0, parts.count);
  for (intptr_t i = 0; i < parts.count; ++i) TFC_PUSH(arena, ofCores[cores.data[i]], parts.data[i]);
  return true;
}

TfcValues *tfcSplitInputs(const TfcTpuProgram *program, TfcBuilder *builder) {
  TfcValues *ofCores = TFC_NEW(program->run->arena, TfcValues, program->placement.cores);
  for (intptr_t i = 0; i < program->inputs.count; ++i)
    if (!distribute(program, builder, i, ofCores)) return NULL;
  return ofCores;
}
