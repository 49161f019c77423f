#include "format/lite/archive.h"

enum {
  kEndSize = 22,
  kDirectorySizeAt = 12,
  kDirectoryPlaceAt = 16,
  kCommentLengthAt = 20,
  kZip64LocatorSize = 20,
  kEntrySize = 46,
  kEntryLengthsAt = 28,
  kEntryPlaceAt = 42,
};

static int64_t numberAt(const char *at, size_t size) {
  uint32_t number = 0;
  memcpy(&number, at, size);
  return number;
}

// The end record, which only its comment follows.
static const char *findEnd(MlirStringRef bytes) {
  for (size_t comment = 0; comment <= UINT16_MAX && comment + kEndSize <= bytes.length; ++comment) {
    const char *end = bytes.data + bytes.length - kEndSize - comment;
    if (!memcmp(end, "PK\5\6", 4) && numberAt(end + kCommentLengthAt, 2) == (int64_t)comment)
      return end;
  }
  return NULL;
}

// Where in `bytes` its positions are stored, that of the directory first. None if it is damaged.
static TfcInts findPositions(TfcArena *arena, MlirStringRef bytes, const char *end) {
  int64_t stop = end - bytes.data, at = stop - numberAt(end + kDirectorySizeAt, 4);
  TfcInts positions = {0};
  TFC_PUSH(arena, positions, stop + kDirectoryPlaceAt);
  while (at >= 0 && at + kEntrySize <= stop && !memcmp(bytes.data + at, "PK\1\2", 4)) {
    const char *lengths = bytes.data + at + kEntryLengthsAt;
    TFC_PUSH(arena, positions, at + kEntryPlaceAt);
    at += kEntrySize + numberAt(lengths, 2) + numberAt(lengths + 2, 2) + numberAt(lengths + 4, 2);
  }
  return at == stop ? positions : (TfcInts){0};
}

static MlirStringRef shifted(TfcArena *arena, MlirStringRef archive, int64_t shift) {
  const char *end = findEnd(archive);
  TfcInts positions = end ? findPositions(arena, archive, end) : (TfcInts){0};
  MlirStringRef copy = positions.count ? tfcTextCopy(arena, archive) : (MlirStringRef){0};
  TFC_FOR_EACH (at, positions) {
    int64_t position = numberAt(copy.data + at, 4) + shift;
    if (position < 0 || position >= UINT32_MAX) return (MlirStringRef){0};
    memcpy((char *)copy.data + at, &position, 4);
  }
  return copy;
}

const char *tfcTakeArchive(TfcArena *arena, MlirStringRef file, size_t modelEnd,
                           MlirStringRef *archive, size_t *start) {
  static const char isDamaged[] = "the ZIP archive at its end is damaged";
  MlirStringRef rest = file;
  tfcTextDropFront(&rest, modelEnd);
  *archive = (MlirStringRef){0};
  *start = file.length;
  const char *end = findEnd(rest);
  if (!end) return NULL;
  if (end - rest.data >= kZip64LocatorSize && !memcmp(end - kZip64LocatorSize, "PK\6\7", 4))
    return "the archive at its end is ZIP64, which cannot be kept";
  TfcInts positions = findPositions(arena, rest, end);
  if (!positions.count) return isDamaged;
  int64_t directory = numberAt(end + kDirectoryPlaceAt, 4), first = directory;
  TFC_FOR_EACH (at, positions) {
    int64_t position = numberAt(rest.data + at, 4);
    if (position > directory) return isDamaged;
    if (position < first) first = position;
  }
  // An archive that was merely appended counts from its own start.
  int64_t begin = end - rest.data - numberAt(end + kDirectorySizeAt, 4) - (directory - first);
  if (begin < 0) return isDamaged;
  tfcTextDropFront(&rest, (size_t)begin);
  *start = modelEnd + (size_t)begin;
  *archive = shifted(arena, rest, -first);
  return archive->data ? NULL : isDamaged;
}

MlirStringRef tfcMoveArchive(TfcArena *arena, MlirStringRef archive, uint64_t place) {
  return shifted(arena, archive, (int64_t)place);
}
