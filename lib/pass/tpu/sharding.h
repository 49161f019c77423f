// How a tensor is spread over the cores of a replica: XLA's OpSharding, as ops hold it in strings.
#pragma once
#include "format/proto/message.h"
#include "ir/ir.h"
#include "tpu.pb-c.h"

typedef Tfc__OpSharding TfcSharding;
#define TFC_SHARDING_IS(sharding, kind) ((sharding)->type == TFC__OP_SHARDING__TYPE__##kind)

// From the wire format, or else from XLA's text. Null if it is neither.
TfcSharding *tfcParseSharding(TfcArena *arena, MlirStringRef text);
MlirAttribute tfcShardingOnCore(TfcRun *run, int64_t core);
// `_XlaShardingV2`, or else `_XlaSharding`. Null if the op has neither as a string.
MlirAttribute tfcShardingAttrOf(MlirOperation op);
// Both attributes, for a new op.
TfcAttrs tfcShardingAttrs(TfcRun *run, MlirOperation op);
// Also if the two spell one sharding differently.
bool tfcSameSharding(TfcArena *arena, MlirAttribute a, MlirAttribute b);
// For messages: as XLA writes a tiled one, and else the message's fields.
const char *tfcShardingText(TfcArena *arena, MlirStringRef stored);
const char *tfcShardingTypeName(const TfcSharding *sharding);

// The core of each tile, in order. None if an iota form is malformed.
TfcInts tfcShardingCores(TfcArena *arena, const TfcSharding *sharding);
// How many tiles there are along each of the tensor's dimensions. Those that only repeat a tile are
// left out.
TfcInts tfcShardingTiles(const TfcSharding *sharding);
// An OTHER sharding that only repeats the whole tensor is replicated, and not split.
bool tfcIsSplitSharding(const TfcSharding *sharding);
bool tfcIsReplicatedSharding(const TfcSharding *sharding);
