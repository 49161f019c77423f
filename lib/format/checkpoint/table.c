#include "format/checkpoint/table.h"

#include "format/checkpoint/crc32c.h"
#include "format/proto/binary.h"

#include <snappy-c.h>

enum { kFooterSize = 48, kTrailerSize = 5 };
static const char malformed[] = "its index is malformed";

typedef struct {
  TfcArena *arena;
  MlirStringRef bytes;
  size_t keyBytesLeft; // Keys share their beginnings, so a few bytes could stand for very many.
} Table;

typedef struct {
  MlirStringRef key, value;
} Pair;
typedef TFC_VECTOR(Pair) Pairs;

typedef struct {
  uint64_t offset, size;
} Handle;

bool tfcEndsLikeTable(MlirStringRef bytes) {
  return bytes.length >= kFooterSize && tfcTextEndsWith(bytes, "\x57\xFB\x80\x8B\x24\x75\x47\xDB");
}

static bool takeHandle(MlirStringRef *bytes, Handle *handle) {
  return tfcTakeVarint(bytes, &handle->offset) && tfcTakeVarint(bytes, &handle->size);
}

static uint32_t wordAt(const char *bytes) {
  uint32_t word;
  memcpy(&word, bytes, sizeof word);
  return word;
}

static const char *readBlock(const Table *table, Handle handle, MlirStringRef *block) {
  enum { kPlain, kSnappy };
  size_t room = table->bytes.length - kFooterSize;
  if (handle.offset > room || handle.size > room ||
      handle.offset + handle.size + kTrailerSize > room)
    return "its index is cut short";
  const char *start = table->bytes.data + handle.offset, *trailer = start + handle.size;
  if (tfcMaskCrc(tfcExtendCrc(0, mlirStringRefCreate(start, handle.size + 1))) !=
      wordAt(trailer + 1))
    return "a checksum in its index is wrong";
  *block = mlirStringRefCreate(start, handle.size);
  if (*trailer == kPlain) return NULL;
  if (*trailer != kSnappy) return "its index is compressed in an unknown way";
  // Only a valid stream bounds the length that it claims.
  if (snappy_validate_compressed_buffer(start, handle.size) != SNAPPY_OK ||
      snappy_uncompressed_length(start, handle.size, &block->length) != SNAPPY_OK)
    return malformed;
  char *plain = tfcAllocateRaw(table->arena, block->length, 1);
  block->data = plain;
  return snappy_uncompress(start, handle.size, plain, &block->length) == SNAPPY_OK ? NULL
                                                                                   : malformed;
}

static const char *addPairs(Table *table, Handle handle, Pairs *pairs) {
  MlirStringRef block, key = tfcText("");
  const char *problem = readBlock(table, handle, &block);
  if (problem) return problem;
  // The block ends with offsets for a binary search, and their number.
  size_t words = block.length / sizeof(uint32_t);
  uint32_t offsets = words ? wordAt(block.data + block.length - sizeof offsets) : 0;
  if (offsets >= words) return malformed;
  block.length -= ((size_t)offsets + 1) * sizeof offsets;
  while (block.length) {
    uint64_t shared, further, size;
    if (!tfcTakeVarint(&block, &shared) || !tfcTakeVarint(&block, &further) ||
        !tfcTakeVarint(&block, &size) || shared > key.length || further > block.length ||
        size > block.length - further || shared + further > table->keyBytesLeft)
      return malformed;
    table->keyBytesLeft -= shared + further;
    key = tfcTextConcat(table->arena, mlirStringRefCreate(key.data, shared),
                        mlirStringRefCreate(block.data, further));
    TFC_PUSH(table->arena, *pairs, (Pair){key, mlirStringRefCreate(block.data + further, size)});
    tfcTextDropFront(&block, further + size);
  }
  return NULL;
}

const char *tfcParseTable(TfcArena *arena, MlirStringRef bytes, TfcTextMap *entries) {
  enum { kKeyBytesPerByte = 256 };
  if (!tfcEndsLikeTable(bytes)) return "its index is cut short, or is no index";
  Table table = {arena, bytes, bytes.length * kKeyBytesPerByte};
  MlirStringRef footer = mlirStringRefCreate(bytes.data + bytes.length - kFooterSize, kFooterSize);
  Handle unused, handle;
  if (!takeHandle(&footer, &unused) || !takeHandle(&footer, &handle)) return malformed;
  Pairs blocks = {0}, pairs = {0};
  const char *problem = addPairs(&table, handle, &blocks);
  uint64_t readUpTo = 0;
  for (intptr_t i = 0; !problem && i < blocks.count; ++i) {
    if (!takeHandle(&blocks.data[i].value, &handle) || handle.offset < readUpTo) return malformed;
    problem = addPairs(&table, handle, &pairs);
    readUpTo = handle.offset + handle.size + kTrailerSize;
  }
  for (intptr_t i = 0; !problem && i < pairs.count; ++i)
    tfcTextMapAt(arena, entries, pairs.data[i].key)->value = &pairs.data[i].value;
  return problem;
}
