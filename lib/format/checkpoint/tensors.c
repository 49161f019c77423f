// The tensors of a checkpoint, whole or put together from slices.
#include "format/checkpoint/checkpoint.h"
#include "format/checkpoint/crc32c.h"
#include "format/graphdef/values.h"
#include "format/proto/binary.h"
#include "support/bounds.h"

typedef struct {
  TfcRun *run;
  TfcCheckpoint *checkpoint;
  MlirStringRef key;
  int dataType;
  size_t elementSize; // A string is an MlirStringRef.
} Reading;

// A box within a tensor.
typedef struct {
  TfcInts starts, lengths;
} Box;

static bool malformed(const Reading *reading) {
  return tfcCheckpointError(reading->run, reading->checkpoint,
                            "the sizes of '%.*s' do not fit together", TFC_FMT(reading->key));
}

static bool checkCrc(const Reading *reading, uint32_t crc, uint32_t stored) {
  return tfcMaskCrc(crc) == stored ||
         tfcCheckpointError(reading->run, reading->checkpoint, "the checksum of '%.*s' is wrong",
                            TFC_FMT(reading->key));
}

// 0 if tensors of the type have no value for us.
static size_t elementSize(int dataType) {
  const TfcTypeDef *row = tfcDataType(dataType);
  if (!row || row->kind & (kTfcResource | kTfcVariant)) return 0;
  if (row->size) return row->size;
  if (row->kind == kTfcString) return sizeof(MlirStringRef);
  return row->kind == kTfcQInt32 ? 4 : row->kind & (kTfcQInt16 | kTfcQUInt16) ? 2 : 1;
}

// The lengths, their checksum, and the bytes.
static bool splitStrings(const Reading *reading, MlirStringRef bytes, uint32_t stored,
                         TfcTexts strings) {
  uint32_t crc = 0, ofLengths;
  for (intptr_t i = 0; i < strings.count; ++i) {
    uint64_t length;
    if (!tfcTakeVarint(&bytes, &length)) return malformed(reading);
    strings.data[i].length = length;
    crc = tfcExtendCrc(crc, mlirStringRefCreate((const char *)&length,
                                                length > UINT32_MAX ? sizeof length : sizeof crc));
  }
  if (bytes.length < sizeof ofLengths) return malformed(reading);
  memcpy(&ofLengths, bytes.data, sizeof ofLengths);
  if (!checkCrc(reading, crc, ofLengths) || !checkCrc(reading, tfcExtendCrc(crc, bytes), stored))
    return false;
  tfcTextDropFront(&bytes, sizeof ofLengths);
  for (intptr_t i = 0; i < strings.count; ++i) {
    if (strings.data[i].length > bytes.length) return malformed(reading);
    strings.data[i].data = bytes.data;
    tfcTextDropFront(&bytes, strings.data[i].length);
  }
  return !bytes.length || malformed(reading);
}

static bool readElements(const Reading *reading, const Tfc__BundleEntryProto *entry, int64_t count,
                         const char **elements) {
  MlirStringRef bytes;
  if (!tfcStoredBytes(reading->run, reading->checkpoint, entry, &bytes)) return false;
  if ((int)entry->dtype != reading->dataType || (uint64_t)count > bytes.length)
    return malformed(reading);
  if (reading->dataType == TFC_DT(STRING)) {
    TfcTexts strings = TFC_SIZED(reading->run->arena, TfcTexts, count);
    *elements = (const char *)strings.data;
    return splitStrings(reading, bytes, entry->crc32c, strings);
  }
  *elements = bytes.data;
  if (bytes.length != (size_t)count * reading->elementSize) return malformed(reading);
  return checkCrc(reading, tfcExtendCrc(0, bytes), entry->crc32c);
}

// Adds the next dimension to the box. A length of -1 means all.
static bool addExtent(TfcArena *arena, Box *box, TfcInts shape, int64_t start, int64_t length) {
  if (box->starts.count == shape.count) return false;
  int64_t size = shape.data[box->starts.count];
  TFC_PUSH(arena, box->starts, start);
  TFC_PUSH(arena, box->lengths, length == -1 ? size : length);
  return start >= 0 && start <= size && TFC_LAST(box->lengths) >= 0 &&
         TFC_LAST(box->lengths) <= size - start;
}

// Where each run of the box's elements starts in the whole tensor. A run spans the last dimension.
static int64_t startOfRun(Box box, TfcInts shape, int64_t run) {
  int64_t position = shape.count ? TFC_LAST(box.starts) : 0, stride = 1;
  for (intptr_t i = shape.count - 2; i >= 0; --i) {
    stride *= shape.data[i + 1];
    position += (box.starts.data[i] + run % box.lengths.data[i]) * stride;
    run /= box.lengths.data[i];
  }
  return position;
}

static void copyBox(Box box, TfcInts shape, size_t size, bool intoWhole, char *to,
                    const char *from) {
  int64_t count = tfcProduct(box.lengths), length = shape.count ? TFC_LAST(box.lengths) : 1;
  for (int64_t run = 0; run * length < count; ++run) {
    size_t inWhole = (size_t)startOfRun(box, shape, run) * size,
           inBox = (size_t)(run * length) * size;
    memcpy(to + (intoWhole ? inWhole : inBox), from + (intoWhole ? inBox : inWhole),
           (size_t)length * size);
  }
}

// The fewest bytes n in whose 7n bits it fits with its sign, with the top n bits inverted.
static void appendNumber(TfcTextBuffer *key, int64_t number) {
  int count = 1;
  while (count < 10 && (number < 0 ? ~number : number) >> (7 * count - 1)) ++count;
  for (int i = 0; i < count; ++i) {
    int shift = 8 * (count - 1 - i), inverted = count - 8 * i;
    unsigned mask = inverted >= 8 ? 0xFF : inverted > 0 ? 0xFF00 >> inverted : 0;
    TFC_PUSH(key->arena, key->bytes, (char)(number >> (shift < 63 ? shift : 63) ^ mask));
  }
}

static bool hasLength(const Tfc__TensorSliceProto__Extent *extent) {
  return extent->has_length_case != TFC__TENSOR_SLICE_PROTO__EXTENT__HAS_LENGTH__NOT_SET;
}

static MlirStringRef keyOfSlice(const Reading *reading, const Tfc__TensorSliceProto *slice) {
  TfcTextBuffer key = {reading->run->arena};
  TFC_PUSH(key.arena, key.bytes, 0);
  for (size_t i = 0; i < reading->key.length; ++i) {
    char c = reading->key.data[i];
    TFC_PUSH(key.arena, key.bytes, c);
    if (!c || c == '\xFF') TFC_PUSH(key.arena, key.bytes, (char)~c);
  }
  // The rank is its length in bytes, and those.
  const char end[] = {0, 1, (char)(slice->n_extent > 0), (char)slice->n_extent};
  tfcTextAppend(mlirStringRefCreate(end, sizeof end - !slice->n_extent), &key);
  TFC_FOR_EACH_IN (extent, slice, extent) {
    appendNumber(&key, extent->start);
    appendNumber(&key, hasLength(extent) ? extent->length : -1);
  }
  return tfcTextFinish(&key);
}

typedef struct {
  Box box;
  const char *elements;
} Slice;

static bool readSlice(const Reading *reading, const Tfc__TensorSliceProto *stored, TfcInts shape,
                      Slice *slice, int64_t *bytes) {
  *slice = (Slice){0};
  TFC_FOR_EACH_IN (extent, stored, extent)
    if (!addExtent(reading->run->arena, &slice->box, shape, extent->start,
                   hasLength(extent) ? extent->length : -1))
      return malformed(reading);
  if (slice->box.starts.count != shape.count) return malformed(reading);
  const Tfc__BundleEntryProto *entry =
      tfcFindCheckpointEntry(reading->run, reading->checkpoint, keyOfSlice(reading, stored));
  if (!entry || !readElements(reading, entry, tfcProduct(slice->box.lengths), &slice->elements))
    return false;
  // Slices that share their bytes could stand for a tensor of any size.
  int64_t available = 0;
  TFC_FOR_EACH (shard, reading->checkpoint->shards.entries)
    available += (int64_t)((const MlirStringRef *)shard.value)->length;
  *bytes += entry->size;
  return *bytes <= available || malformed(reading);
}

static bool assemble(const Reading *reading, const Tfc__BundleEntryProto *entry, TfcInts shape,
                     const char **elements) {
  TfcArena *arena = reading->run->arena;
  Slice *slices = TFC_NEW(arena, Slice, entry->n_slices);
  int64_t count = 0, bytes = 0;
  TFC_FOR_EACH_IN (stored, entry, slices) {
    if (!readSlice(reading, stored, shape, &slices[storedIndex], &bytes)) return false;
    count += tfcProduct(slices[storedIndex].box.lengths);
  }
  if (count != tfcProduct(shape)) return malformed(reading);
  char *whole = tfcAllocate(arena, (size_t)count, reading->elementSize);
  char *covered = TFC_NEW(arena, char, count),
       *ones = memset(TFC_NEW(arena, char, count), 1, (size_t)count);
  for (size_t i = 0; i < entry->n_slices; ++i) {
    copyBox(slices[i].box, shape, reading->elementSize, true, whole, slices[i].elements);
    copyBox(slices[i].box, shape, 1, true, covered, ones);
  }
  *elements = whole;
  return !memchr(covered, 0, (size_t)count) || malformed(reading);
}

// `5 3 0,3:-`: the full sizes, and then `start,length` or `-` for each dimension.
static bool parsePart(TfcArena *arena, MlirStringRef part, TfcInts shape, Box *box) {
  int64_t size, start, length;
  TFC_FOR_EACH (wanted, shape)
    if (!tfcTextToCount(tfcTextSplit(&part, ' '), &size) || size != wanted) return false;
  TFC_FOR_EACH (extent, tfcTextParts(arena, part, ':')) {
    bool isAll = tfcTextIs(extent, "-");
    if (!isAll &&
        !(tfcTextToCount(tfcTextSplit(&extent, ','), &start) && tfcTextToCount(extent, &length)))
      return false;
    if (!addExtent(arena, box, shape, isAll ? 0 : start, isAll ? -1 : length)) return false;
  }
  return box->starts.count == shape.count;
}

static MlirAttribute makeTensor(const Reading *reading, TfcInts shape, const char *elements) {
  TfcArena *arena = reading->run->arena;
  TfcCodec *codec = TFC_NEW(arena, TfcCodec, 1);
  codec->run = reading->run;
  Tfc__TensorProto *tensor = TFC_MESSAGE(arena, tensor_proto);
  tensor->dtype = reading->dataType;
  tensor->tensor_shape = tfcExportShape(codec, tfcTensorType(tfcI1(reading->run), shape));
  int64_t count = tfcProduct(shape);
  if (reading->dataType == TFC_DT(STRING)) {
    TfcBytesList strings = TFC_SIZED(arena, TfcBytesList, count);
    for (int64_t i = 0; i < count; ++i)
      strings.data[i] = tfcBytesOf(((const MlirStringRef *)elements)[i]);
    TFC_SET_REPEATED(tensor, string_val, strings);
  } else {
    tensor->tensor_content = (TfcBytes){(size_t)count * reading->elementSize, (uint8_t *)elements};
  }
  return tfcImportTensor(codec, tensor);
}

static bool readShape(const Reading *reading, const Tfc__BundleEntryProto *entry, TfcInts *shape) {
  TFC_FOR_EACH_IN (dim, entry->shape, dim) {
    if (dim->size < 0 || shape->count == kTfcMaxRank) return malformed(reading);
    TFC_PUSH(reading->run->arena, *shape, dim->size);
  }
  return tfcProduct(*shape) >= 0 || malformed(reading);
}

static MlirAttribute readTensor(Reading *reading, MlirStringRef part) {
  TfcRun *run = reading->run;
  const Tfc__BundleEntryProto *entry =
      tfcFindCheckpointEntry(run, reading->checkpoint, reading->key);
  TfcInts shape = {0};
  if (!entry || !readShape(reading, entry, &shape)) return TFC_NO_ATTR;
  reading->dataType = entry->dtype;
  reading->elementSize = elementSize(entry->dtype);
  if (!reading->elementSize) {
    tfcErrorAt(reading->checkpoint->location, "'%.*s' is of %s, which has no constant value",
               TFC_FMT(reading->key), tfcDataTypeName(entry->dtype));
    return TFC_NO_ATTR;
  }
  const char *elements = NULL;
  if (!(entry->n_slices ? assemble(reading, entry, shape, &elements)
                        : readElements(reading, entry, tfcProduct(shape), &elements)))
    return TFC_NO_ATTR;
  if (!part.length) return makeTensor(reading, shape, elements);
  Box box = {0};
  if (!parsePart(run->arena, part, shape, &box)) {
    tfcErrorAt(reading->checkpoint->location, "'%.*s' has no part '%.*s'", TFC_FMT(reading->key),
               TFC_FMT(part));
    return TFC_NO_ATTR;
  }
  char *cut = tfcAllocate(run->arena, (size_t)tfcProduct(box.lengths), reading->elementSize);
  copyBox(box, shape, reading->elementSize, false, cut, elements);
  return makeTensor(reading, box.lengths, cut);
}

MlirAttribute tfcReadCheckpointTensor(TfcRun *run, TfcCheckpoint *checkpoint, MlirStringRef key,
                                      MlirStringRef part) {
  if (checkpoint->header->endianness != TFC__BUNDLE_HEADER_PROTO__ENDIANNESS__LITTLE) {
    tfcErrorAt(checkpoint->location,
               "the checkpoint is big-endian, and only little-endian ones can "
               "be read. Save it again on such a machine");
    return TFC_NO_ATTR;
  }
  TfcArena scratch = {0};
  MlirAttribute value =
      readTensor(&(Reading){&(TfcRun){&scratch, run->context}, checkpoint, key}, part);
  tfcArenaFree(&scratch);
  return value;
}

int64_t tfcCheckpointTensorBytes(TfcRun *run, TfcCheckpoint *checkpoint, MlirStringRef key,
                                 MlirStringRef part) {
  const Tfc__BundleEntryProto *entry = tfcPeekCheckpointEntry(run, checkpoint, key);
  if (!entry) return 0;
  int64_t width = (int64_t)elementSize(entry->dtype);
  if (!width) return -1;
  TfcInts shape = {0};
  TFC_FOR_EACH_IN (dim, entry->shape, dim) TFC_PUSH(run->arena, shape, dim->size);
  if (!entry->n_slices || tfcProduct(shape) < 0) return entry->size < 0 ? 0 : entry->size;
  Box box = {0};
  if (part.length && parsePart(run->arena, part, shape, &box)) shape = box.lengths;
  return tfcProduct(shape) > INT64_MAX / width ? INT64_MAX : tfcProduct(shape) * width;
}
