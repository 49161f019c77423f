// Turns a tree of records into a flatbuffer, and writes that with what follows it.
#include "bridge/shims/flat.h"
#include "format/lite/archive.h"
#include "format/lite/record.h"

#include <stdlib.h>

struct TfcLiteOutput {
  MlirStringRef flatBuffer, archive;
  bool isOutside;
  TFC_VECTOR(TfcLiteData) outside;
};

static bool isData(TfcLiteEntry entry) { return tfcLiteFields[entry.field].isVector && entry.bits; }

static uint64_t aligned(uint64_t size) {
  return (size + kTfcLiteAlignment - 1) / kTfcLiteAlignment * kTfcLiteAlignment;
}

static const TfcLiteRecord *childAt(TfcLiteEntry entry, size_t index) {
  return tfcLiteFields[entry.field].isVector ? ((const TfcLiteRecord *const *)entry.items)[index]
                                             : entry.items;
}

static size_t childCount(TfcLiteEntry entry) {
  const TfcLiteField *field = &tfcLiteFields[entry.field];
  return field->kind < kTfcLiteTable ? 0 : field->isVector ? entry.count : 1;
}

// No table, field or vector needs more than this for its slots, its length and its padding.
enum { kOverhead = 48 };

static void measure(const TfcLiteRecord *record, TfcLiteSizes *sizes) {
  sizes->tables += kOverhead;
  TFC_FOR_EACH (entry, record->entries) {
    uint64_t bytes = entry.count * tfcLiteSize(tfcLiteFields[entry.field].kind);
    sizes->tables += kOverhead + (isData(entry) ? 0 : bytes);
    if (isData(entry) && (__builtin_mul_overflow(bytes, entry.bits, &bytes) ||
                          __builtin_add_overflow(sizes->data, bytes, &sizes->data)))
      sizes->data = UINT64_MAX;
    for (size_t i = 0; i < childCount(entry); ++i) measure(childAt(entry, i), sizes);
  }
}

TfcLiteSizes tfcMeasureLite(const TfcLiteRecord *model) {
  TfcLiteSizes sizes = {0};
  measure(model, &sizes);
  return sizes;
}

typedef struct {
  TfcArena *arena;
  TfcFlatBuilder *builder;
  TfcLiteOutput *output;
  uint64_t next; // Where the next data goes, outside.
} Encoder;

static char *repeated(TfcArena *arena, MlirStringRef bytes, uint64_t repeats) {
  char *all = tfcAllocateRaw(arena, repeats, bytes.length);
  for (uint64_t i = 0; i < repeats; ++i) memcpy(all + i * bytes.length, bytes.data, bytes.length);
  return all;
}

static TfcFlatOffset buildTable(Encoder *encoder, const TfcLiteRecord *record);

static TfcFlatOffset buildOffset(Encoder *encoder, TfcLiteEntry entry) {
  const TfcLiteField *field = &tfcLiteFields[entry.field];
  MlirStringRef bytes = mlirStringRefCreate(entry.items, entry.count);
  if (field->kind == kTfcLiteString) return tfcFlatBuildString(encoder->builder, bytes);
  if (!field->isVector) return buildTable(encoder, entry.items);
  if (field->kind == kTfcLiteTable) {
    TfcFlatOffset *items = TFC_NEW(encoder->arena, TfcFlatOffset, entry.count);
    for (size_t i = 0; i < entry.count; ++i) items[i] = buildTable(encoder, childAt(entry, i));
    return tfcFlatBuildOffsets(encoder->builder, items, entry.count);
  }
  TfcArena scratch = {0};
  if (entry.bits > 1)
    bytes = mlirStringRefCreate(repeated(&scratch, bytes, entry.bits), bytes.length * entry.bits);
  size_t size = tfcLiteSize(field->kind);
  TfcFlatOffset vector =
      tfcFlatBuildVector(encoder->builder, bytes.data, bytes.length, size,
                         entry.field == lite_Buffer_data ? kTfcLiteAlignment : size);
  tfcArenaFree(&scratch);
  return vector;
}

static int widerFirst(const void *a, const void *b) {
  const TfcFlatValue *left = a, *right = b;
  int order = (right->size ? right->size : 4) - (left->size ? left->size : 4);
  return order ? order : right->slot - left->slot;
}

static TfcFlatOffset buildTable(Encoder *encoder, const TfcLiteRecord *record) {
  enum { kMostFields = 24 };
  TfcFlatValue values[kMostFields];
  size_t count = 0;
  TFC_FOR_EACH (entry, record->entries) {
    const TfcLiteField *field = &tfcLiteFields[entry.field];
    if (isData(entry) && encoder->output->isOutside) {
      TfcLiteFieldId offset = entry.field == lite_Buffer_data
                                  ? lite_Buffer_offset
                                  : lite_Operator_large_custom_options_offset;
      uint64_t size = entry.count * entry.bits;
      values[count++] = (TfcFlatValue){tfcLiteFields[offset].slot, sizeof size, encoder->next};
      values[count++] = (TfcFlatValue){tfcLiteFields[offset + 1].slot, sizeof size, size};
      encoder->next += aligned(size);
      TFC_PUSH(encoder->arena, encoder->output->outside,
               (TfcLiteData){mlirStringRefCreate(entry.items, entry.count), entry.bits});
    } else if (field->isVector || field->kind >= kTfcLiteString) {
      values[count++] = (TfcFlatValue){field->slot, 0, buildOffset(encoder, entry)};
    } else {
      values[count++] = (TfcFlatValue){field->slot, (int)tfcLiteSize(field->kind), entry.bits};
    }
  }
  // One order wastes no padding, and lets tables share their vtables.
  qsort(values, count, sizeof *values, widerFirst);
  return tfcFlatBuildTable(encoder->builder, values, count);
}

// Returns the size of the file without its archive.
static uint64_t build(TfcArena *arena, const TfcLiteRecord *model, TfcLiteOutput *output) {
  TfcLiteSizes sizes = tfcMeasureLite(model);
  Encoder encoder = {arena, tfcFlatBuilderCreate(sizes.tables + !output->isOutside * sizes.data),
                     output, aligned(output->flatBuffer.length)};
  tfcArenaDefer(arena, tfcFlatBuilderDestroy, encoder.builder);
  output->outside.count = 0;
  output->flatBuffer = tfcFlatFinish(encoder.builder, buildTable(&encoder, model), "TFL3");
  return output->isOutside ? encoder.next + kTfcLiteAlignment : output->flatBuffer.length;
}

const TfcLiteOutput *tfcEncodeLite(TfcArena *arena, const TfcLiteRecord *model, bool isOutside,
                                   MlirStringRef archive) {
  TfcLiteOutput *output = TFC_NEW(arena, TfcLiteOutput, 1);
  output->isOutside = isOutside;
  // The places of the data depend on the size of the tables, but not the reverse.
  if (isOutside) build(arena, model, output);
  uint64_t size = build(arena, model, output);
  if (!archive.length) return output;
  output->archive = tfcMoveArchive(arena, archive, size);
  return output->archive.data ? output : NULL;
}

static void pad(uint64_t size, uint64_t end, MlirStringCallback write, void *data) {
  static const char zeros[kTfcLiteAlignment];
  write(mlirStringRefCreate(zeros, end - size), data);
}

static void writeData(TfcLiteData part, MlirStringCallback write, void *data) {
  enum { kChunk = 1 << 16 };
  TfcArena scratch = {0};
  uint64_t step = part.bytes.length < kChunk ? kChunk / part.bytes.length : 1;
  if (step > part.repeats) step = part.repeats;
  const char *chunk = step > 1 ? repeated(&scratch, part.bytes, step) : part.bytes.data;
  for (uint64_t left = part.repeats; left; left -= step) {
    if (step > left) step = left;
    write(mlirStringRefCreate(chunk, step * part.bytes.length), data);
  }
  tfcArenaFree(&scratch);
}

void tfcWriteLite(const void *output, MlirStringCallback write, void *data) {
  const TfcLiteOutput *file = output;
  uint64_t size = file->flatBuffer.length;
  write(file->flatBuffer, data);
  TFC_FOR_EACH (part, file->outside) {
    pad(size, aligned(size), write, data);
    writeData(part, write, data);
    size = part.bytes.length * part.repeats;
  }
  if (file->isOutside) {
    pad(size, aligned(size), write, data);
    pad(0, kTfcLiteAlignment, write, data);
  }
  if (file->archive.length) write(file->archive, data);
}
