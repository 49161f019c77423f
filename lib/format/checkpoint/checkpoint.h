// Reads a checkpoint: `<prefix>.index` and its shards. Each function reports its own errors.
#pragma once
#include "format/proto/message.h"
#include "ir/ir.h"
#include "support/text_map.h"

// It lives in the arena of the run that opened it.
typedef struct {
  TfcArena *arena;
  MlirStringRef prefix;
  MlirLocation location;
  TfcTextMap entries;
  const Tfc__BundleHeaderProto *header;
  TfcMap shards; // By number, an MlirStringRef * for each that has been opened.
} TfcCheckpoint;

bool tfcOpenCheckpoint(TfcRun *run, MlirStringRef prefix, TfcCheckpoint *checkpoint);
// The same for an index that has been read.
bool tfcParseCheckpoint(TfcRun *run, MlirStringRef prefix, MlirStringRef index,
                        TfcCheckpoint *checkpoint);
// Checks that each shard is there and long enough, and reads none.
bool tfcCheckShards(TfcRun *run, const TfcCheckpoint *checkpoint);

// `part` is empty for the whole tensor, or else as in RestoreV2's `shape_and_slices`.
MlirAttribute tfcReadCheckpointTensor(TfcRun *run, TfcCheckpoint *checkpoint, MlirStringRef key,
                                      MlirStringRef part);
// The bytes that such a tensor takes, from the index alone. -1 if it has no value for us, and 0 if
// reading it will report an error.
int64_t tfcCheckpointTensorBytes(TfcRun *run, TfcCheckpoint *checkpoint, MlirStringRef key,
                                 MlirStringRef part);

// For those that follow. Returns false.
bool tfcCheckpointError(TfcRun *run, const TfcCheckpoint *checkpoint, const char *format, ...)
    TFC_PRINTF(3, 4);
Tfc__BundleEntryProto *tfcFindCheckpointEntry(TfcRun *run, const TfcCheckpoint *checkpoint,
                                              MlirStringRef key);
// The same without checks or errors.
Tfc__BundleEntryProto *tfcPeekCheckpointEntry(TfcRun *run, const TfcCheckpoint *checkpoint,
                                              MlirStringRef key);
// Before their checksum is checked, which for strings is not that of these bytes.
bool tfcStoredBytes(TfcRun *run, TfcCheckpoint *checkpoint, const Tfc__BundleEntryProto *entry,
                    MlirStringRef *bytes);
