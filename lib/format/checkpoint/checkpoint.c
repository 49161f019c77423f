// The index and the shards.
#include "format/checkpoint/checkpoint.h"

#include "format/checkpoint/table.h"
#include "format/files.h"
#include "format/proto/binary.h"

#include <sys/stat.h>

bool tfcCheckpointError(TfcRun *run, const TfcCheckpoint *checkpoint, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *problem = tfcFormatList(run->arena, format, arguments).data;
  va_end(arguments);
  return tfcErrorAt(checkpoint->location,
                    "the checkpoint is damaged: %s. Copy or export the model again", problem);
}

static void *parseValue(TfcRun *run, const TfcCheckpoint *checkpoint, MlirStringRef key,
                        const ProtobufCMessageDescriptor *kind) {
  const MlirStringRef *value = tfcTextMapGet(&checkpoint->entries, key);
  return value ? tfcParseBinary(run->arena, kind, *value, NULL) : NULL;
}

bool tfcParseCheckpoint(TfcRun *run, MlirStringRef prefix, MlirStringRef index,
                        TfcCheckpoint *checkpoint) {
  *checkpoint = (TfcCheckpoint){run->arena, prefix, tfcFileLocation(run, prefix)};
  if (tfcTextStartsWith(index, "version https://git-lfs"))
    return tfcErrorAt(checkpoint->location, "the index is a Git LFS pointer, not the file itself. "
                                            "Run `git lfs pull` in its repository");
  const char *problem = tfcParseTable(run->arena, index, &checkpoint->entries);
  if (problem) return tfcCheckpointError(run, checkpoint, "%s", problem);
  checkpoint->header = parseValue(run, checkpoint, tfcText(""), TFC_KIND(bundle_header_proto));
  return checkpoint->header || tfcCheckpointError(run, checkpoint, "its index has no header");
}

// A pipe in the place of a file would make the reader wait for ever.
static bool readPart(TfcRun *run, TfcArena *arena, MlirStringRef path, MlirStringRef *bytes) {
  if (tfcPathExists(path) && !tfcIsRegularFile(path))
    return tfcErrorAt(tfcFileLocation(run, path), "cannot read: it is no regular file");
  int error = tfcReadFile(arena, path, bytes, NULL);
  return !error || tfcErrorAt(tfcFileLocation(run, path), "cannot read: %s", strerror(error));
}

bool tfcOpenCheckpoint(TfcRun *run, MlirStringRef prefix, TfcCheckpoint *checkpoint) {
  MlirStringRef index = {0};
  return readPart(run, run->arena, tfcTextConcat(run->arena, prefix, tfcText(".index")), &index) &&
         tfcParseCheckpoint(run, prefix, index, checkpoint);
}

Tfc__BundleEntryProto *tfcPeekCheckpointEntry(TfcRun *run, const TfcCheckpoint *checkpoint,
                                              MlirStringRef key) {
  return key.length ? parseValue(run, checkpoint, key, TFC_KIND(bundle_entry_proto)) : NULL;
}

Tfc__BundleEntryProto *tfcFindCheckpointEntry(TfcRun *run, const TfcCheckpoint *checkpoint,
                                              MlirStringRef key) {
  Tfc__BundleEntryProto *entry = tfcPeekCheckpointEntry(run, checkpoint, key);
  if (entry && entry->offset >= 0 && entry->size >= 0 && entry->size <= INT64_MAX - entry->offset &&
      entry->shard_id >= 0 && (entry->n_slices || entry->shard_id < checkpoint->header->num_shards))
    return entry;
  // The key of a slice starts with a NUL.
  if (key.length && !*key.data) tfcTextDropFront(&key, 1);
  tfcCheckpointError(run, checkpoint, "it has no valid entry for '%.*s'", TFC_FMT(key));
  return NULL;
}

static MlirStringRef shardPath(TfcRun *run, const TfcCheckpoint *checkpoint, int shard) {
  return tfcFormat(run->arena, "%.*s.data-%05d-of-%05d", TFC_FMT(checkpoint->prefix), shard,
                   checkpoint->header->num_shards);
}

static bool shardIsShort(TfcRun *run, const TfcCheckpoint *checkpoint, int shard) {
  return tfcCheckpointError(run, checkpoint, "'%s' is missing or cut short",
                            shardPath(run, checkpoint, shard).data);
}

bool tfcCheckShards(TfcRun *run, const TfcCheckpoint *checkpoint) {
  TfcMap ends = {0};
  for (intptr_t i = 0; i < tfcTextMapCount(&checkpoint->entries); ++i) {
    MlirStringRef key = tfcTextMapEntry(&checkpoint->entries, i)->key;
    if (!key.length) continue;
    const Tfc__BundleEntryProto *entry = tfcFindCheckpointEntry(run, checkpoint, key);
    if (!entry) return false;
    if (!entry->size) continue;
    TfcMapEntry *end = tfcMapAt(run->arena, &ends, tfcNumberKey(entry->shard_id));
    if (end->number < entry->offset + entry->size) end->number = entry->offset + entry->size;
  }
  TFC_FOR_EACH (end, ends.entries) {
    int shard = (int)(intptr_t)end.key;
    struct stat status;
    if (stat(shardPath(run, checkpoint, shard).data, &status) || status.st_size < end.number)
      return shardIsShort(run, checkpoint, shard);
  }
  return true;
}

bool tfcStoredBytes(TfcRun *run, TfcCheckpoint *checkpoint, const Tfc__BundleEntryProto *entry,
                    MlirStringRef *bytes) {
  *bytes = tfcText("");
  if (!entry->size) return true;
  MlirStringRef *shard = tfcMapGet(&checkpoint->shards, tfcNumberKey(entry->shard_id));
  if (!shard) {
    shard = TFC_NEW(checkpoint->arena, MlirStringRef, 1);
    if (!readPart(run, checkpoint->arena, shardPath(run, checkpoint, entry->shard_id), shard))
      return false;
    tfcMapSet(checkpoint->arena, &checkpoint->shards, tfcNumberKey(entry->shard_id), shard);
  }
  if ((uint64_t)(entry->offset + entry->size) > shard->length)
    return shardIsShort(run, checkpoint, entry->shard_id);
  *bytes = mlirStringRefCreate(shard->data + entry->offset, (size_t)entry->size);
  return true;
}
