// The checkpoint reader. The input is an index, the word SHARD, and the bytes of every shard.
// A tensor is read, or there is an error.
#include "format/checkpoint/checkpoint.h"
#include "format/checkpoint/crc32c.h"
#include "format/proto/binary.h"
#include "graphs.h"

enum { kFooterSize = 48, kTrailerSize = 5 };

static void repairChecksum(MlirStringRef index, uint64_t offset, uint64_t size) {
  if (offset > index.length || size > index.length || offset + size + kTrailerSize > index.length)
    return;
  uint32_t crc = tfcMaskCrc(tfcExtendCrc(0, mlirStringRefCreate(index.data + offset, size + 1)));
  memcpy((char *)index.data + offset + size + 1, &crc, sizeof crc);
}

// Otherwise hardly a change would get past them. A small index has one block of data, and the two
// blocks that its footer names.
static void repairChecksums(MlirStringRef index) {
  if (index.length < kFooterSize) return;
  MlirStringRef footer = mlirStringRefCreate(index.data + index.length - kFooterSize, kFooterSize);
  uint64_t numbers[4];
  for (int i = 0; i < 4; ++i)
    if (!tfcTakeVarint(&footer, &numbers[i])) return;
  repairChecksum(index, 0, numbers[0] - kTrailerSize);
  repairChecksum(index, numbers[2], numbers[3]);
}

static void readAll(TfcRun *run, TfcCheckpoint *checkpoint, MlirStringRef *shard,
                    const int *errors) {
  for (intptr_t i = 0; i < 2; ++i)
    tfcMapSet(run->arena, &checkpoint->shards, tfcNumberKey(i), shard);
  for (intptr_t i = 0; i < tfcTextMapCount(&checkpoint->entries); ++i)
    for (const char *const *part = TFC_NAMES("", "2 4 -:1,2"); *part; ++part) {
      int before = *errors;
      MlirAttribute value = tfcReadCheckpointTensor(
          run, checkpoint, tfcTextMapEntry(&checkpoint->entries, i)->key, tfcText(*part));
      REQUIRE(*errors == before + !value.ptr);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  TfcArena arena = {0};
  TfcRun run = {&arena, sharedContext()};
  const uint8_t *word = memmem(data, size, "SHARD", strlen("SHARD"));
  size_t indexSize = word ? (size_t)(word - data) : size,
         skipped = word ? indexSize + strlen("SHARD") : size;
  MlirStringRef index = tfcTextCopy(&arena, mlirStringRefCreate((const char *)data, indexSize));
  MlirStringRef shard = {(const char *)data + skipped, size - skipped};
  repairChecksums(index);
  int errors = 0;
  MlirDiagnosticHandlerID handler =
      mlirContextAttachDiagnosticHandler(run.context, countErrors, &errors, NULL);
  TfcCheckpoint checkpoint;
  if (tfcParseCheckpoint(&run, tfcText("/dev/null/variables"), index, &checkpoint))
    readAll(&run, &checkpoint, &shard, &errors);
  else REQUIRE(errors == 1);
  mlirContextDetachDiagnosticHandler(run.context, handler);
  tfcArenaFree(&arena);
  return 0;
}
