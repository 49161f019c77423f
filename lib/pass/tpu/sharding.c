#include "pass/tpu/sharding.h"

#include "format/proto/binary.h"
#include "format/proto/text_format.h"
#include "ops/fold/tensor.h"
#include "support/bounds.h"

#include <ctype.h>

// Numbers with commas, which end in `end`.
static bool takeNumbers(TfcArena *arena, MlirStringRef *text, const char *end, TfcInts *numbers) {
  do {
    MlirStringRef digits = {text->data};
    while (digits.length < text->length && isdigit((unsigned char)text->data[digits.length]))
      ++digits.length;
    int64_t number;
    if (!tfcTextToCount(digits, &number)) return false;
    tfcTextDropFront(text, digits.length);
    TFC_PUSH(arena, *numbers, number);
  } while (tfcTextConsume(text, ","));
  return tfcTextConsume(text, end);
}

static bool takeIota(TfcArena *arena, MlirStringRef *text, TfcSharding *sharding) {
  TfcInts shape = {0}, order = {0};
  if (!takeNumbers(arena, text, "]", &shape) ||
      (tfcTextConsume(text, "T(") && !takeNumbers(arena, text, ")", &order)))
    return false;
  if (!order.count) order = tfcIntsRange(arena, 0, shape.count);
  TFC_SET_REPEATED(sharding, iota_reshape_dims, shape);
  sharding->iota_transpose_perm = TFC_NEW(arena, int32_t, order.count);
  TFC_FOR_EACH (axis, order)
    sharding->iota_transpose_perm[sharding->n_iota_transpose_perm++] = (int32_t)axis;
  return true;
}

static TfcSharding *onCores(TfcArena *arena, TfcInts cores) {
  TfcSharding *sharding = TFC_MESSAGE(arena, op_sharding);
  TfcInts one = tfcIntsRepeated(arena, 1, 1);
  sharding->type = TFC__OP_SHARDING__TYPE__MAXIMAL;
  TFC_SET_REPEATED(sharding, tile_assignment_dimensions, one);
  TFC_SET_REPEATED(sharding, tile_assignment_devices, cores);
  return sharding;
}

static TfcSharding *parseText(TfcArena *arena, MlirStringRef text) {
  TfcSharding *sharding = TFC_MESSAGE(arena, op_sharding);
  TfcInts tiles = {0}, cores = {0};
  if (tfcTextIs(text, "{replicated}")) return sharding;
  if (tfcTextConsume(&text, "{maximal device="))
    return takeNumbers(arena, &text, "}", &cores) && cores.count == 1 && !text.length
               ? onCores(arena, cores)
               : NULL;
  if (!tfcTextConsume(&text, "{devices=[") || !takeNumbers(arena, &text, "]", &tiles) ||
      !(tfcTextConsume(&text, "<=[") ? takeIota(arena, &text, sharding)
                                     : takeNumbers(arena, &text, "", &cores)))
    return NULL;
  sharding->type = TFC__OP_SHARDING__TYPE__OTHER;
  TFC_SET_REPEATED(sharding, tile_assignment_dimensions, tiles);
  TFC_SET_REPEATED(sharding, tile_assignment_devices, cores);
  sharding->replicate_on_last_tile_dim = tfcTextConsume(&text, " last_tile_dim_replicate");
  return tfcTextIs(text, "}") ? sharding : NULL;
}

TfcSharding *tfcParseSharding(TfcArena *arena, MlirStringRef text) {
  TfcSharding *sharding = tfcTextStartsWith(text, "{")
                              ? NULL
                              : tfcParseBinary(arena, TFC_KIND(op_sharding), text, NULL);
  return sharding ? sharding : parseText(arena, text);
}

MlirAttribute tfcShardingOnCore(TfcRun *run, int64_t core) {
  return tfcMakeText(run, tfcSerialize(run->arena, onCores(run->arena, TFC_INTS(core))));
}

MlirAttribute tfcShardingAttrOf(MlirOperation op) {
  MlirAttribute attr = tfcAttr(op, attr__XlaShardingV2);
  if (!tfcAsString(attr).data) attr = tfcAttr(op, attr__XlaSharding);
  return tfcAsString(attr).data ? attr : TFC_NO_ATTR;
}

TfcAttrs tfcShardingAttrs(TfcRun *run, MlirOperation op) {
  return tfcWithAttrs(run, TFC_ATTRS({attr__XlaSharding, tfcAttr(op, attr__XlaSharding)}),
                      TFC_ATTRS({attr__XlaShardingV2, tfcAttr(op, attr__XlaShardingV2)}));
}

bool tfcSameSharding(TfcArena *arena, MlirAttribute a, MlirAttribute b) {
  if (a.ptr == b.ptr) return true;
  TfcSharding *both[] = {tfcParseSharding(arena, tfcAsString(a)),
                         tfcParseSharding(arena, tfcAsString(b))};
  if (!both[0] || !both[1]) return false;
  for (int i = 0; i < 2; ++i) {
    TfcInts cores = tfcShardingCores(arena, both[i]);
    TFC_SET_REPEATED(both[i], tile_assignment_devices, cores);
    both[i]->n_iota_reshape_dims = both[i]->n_iota_transpose_perm = 0;
    both[i]->tile_shape = NULL;
    both[i]->base.n_unknown_fields = 0;
  }
  return tfcMessagesEqual(both[0], both[1]);
}

const char *tfcShardingText(TfcArena *arena, MlirStringRef stored) {
  const TfcSharding *sharding = tfcParseSharding(arena, stored);
  if (!sharding || tfcTextStartsWith(stored, "{")) return tfcTextCopy(arena, stored).data;
  if (!TFC_SHARDING_IS(sharding, OTHER)) return tfcTextOnOneLine(arena, sharding).data;
  TfcInts iota = TFC_LIST_OF(TfcInts, sharding, iota_reshape_dims);
  TfcInts cores = tfcShardingCores(arena, sharding);
  bool isInOrder = iota.count && tfcIntsEqual(cores, tfcIntsRange(arena, 0, cores.count));
  return tfcFormat(
             arena, "{devices=[%s]%s%s%s%s}",
             tfcJoinInts(arena, TFC_LIST_OF(TfcInts, sharding, tile_assignment_dimensions), ",")
                 .data,
             isInOrder ? "<=[" : "", tfcJoinInts(arena, isInOrder ? iota : cores, ",").data,
             isInOrder ? "]" : "",
             sharding->replicate_on_last_tile_dim ? " last_tile_dim_replicate" : "")
      .data;
}

const char *tfcShardingTypeName(const TfcSharding *sharding) {
  const ProtobufCEnumValue *value =
      protobuf_c_enum_descriptor_get_value(TFC_KIND(op_sharding__type), (int)sharding->type);
  return value ? value->name : "UNKNOWN";
}

TfcInts tfcShardingCores(TfcArena *arena, const TfcSharding *sharding) {
  TfcInts shape = TFC_LIST_OF(TfcInts, sharding, iota_reshape_dims), order = {0}, cores = {0};
  if (!shape.count) return TFC_LIST_OF(TfcInts, sharding, tile_assignment_devices);
  TFC_FOR_EACH_IN (axis, sharding, iota_transpose_perm) TFC_PUSH(arena, order, axis);
  TfcInts sorted = tfcIntsCopy(arena, order);
  tfcIntsSortUnique(&sorted);
  int64_t count = tfcProduct(shape);
  if (count <= 0 || count > kTfcMaxReplicas || shape.count > kTfcMaxRank ||
      order.count != shape.count || !tfcIntsEqual(sorted, tfcIntsRange(arena, 0, shape.count)))
    return cores;
  TfcRun *run = &(TfcRun){arena};
  TfcCursor cursor = tfcCursor(run, tfcIntsAt(arena, shape, order),
                               tfcIntsAt(arena, tfcStrides(run, shape), order), 0);
  for (; cores.count < count; tfcAdvance(&cursor)) TFC_PUSH(arena, cores, cursor.offset);
  return cores;
}

TfcInts tfcShardingTiles(const TfcSharding *sharding) {
  TfcInts tiles = TFC_LIST_OF(TfcInts, sharding, tile_assignment_dimensions);
  intptr_t repeating =
      !!sharding->replicate_on_last_tile_dim + (intptr_t)sharding->n_last_tile_dims;
  return TFC_SLICE(tiles, 0, tiles.count > repeating ? tiles.count - repeating : 0);
}

bool tfcIsReplicatedSharding(const TfcSharding *sharding) {
  return TFC_SHARDING_IS(sharding, REPLICATED) ||
         (TFC_SHARDING_IS(sharding, OTHER) && tfcIntsAreAll(tfcShardingTiles(sharding), 1) &&
          (sharding->replicate_on_last_tile_dim || sharding->n_last_tile_dims));
}

bool tfcIsSplitSharding(const TfcSharding *sharding) {
  return TFC_SHARDING_IS(sharding, OTHER) && !tfcIsReplicatedSharding(sharding);
}
