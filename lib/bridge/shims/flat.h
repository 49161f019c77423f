// The FlatBuffers library, by slot and size. It knows no schema. Nothing needs to be aligned, and
// numbers lie as on a little-endian machine.
#pragma once
#include <mlir-c/IR.h>

#ifdef __cplusplus
extern "C" {
#endif

// Each tells whether something lies within `file`, of which a flatbuffer takes at most 2 GiB. Every
// address has to come from these bytes.
bool tfcFlatHasBytes(MlirStringRef file, const void *at, size_t size);
// The offset itself and the first byte that it leads to.
bool tfcFlatHasOffset(MlirStringRef file, const void *at);
// With its vtable, but not its fields.
bool tfcFlatHasTable(MlirStringRef file, const void *table);
bool tfcFlatHasVector(MlirStringRef file, const void *vector, size_t itemSize);
bool tfcFlatHasString(MlirStringRef file, const void *string);

// These read what has been verified. The start of a file is the offset of its root.
const void *tfcFlatFollow(const void *offset);
// Where the field lies, or null if the table does not have it. Slots count from 0.
const void *tfcFlatField(const void *table, int slot);
// How many slots its vtable has.
int tfcFlatSlotCount(const void *table);
const void *tfcFlatEndOfSlots(const void *table);
// Of a vector or a string: its items, and as `length` their number.
MlirStringRef tfcFlatItems(const void *vector);

typedef struct TfcFlatBuilder TfcFlatBuilder;
// Of something that has been built. Never 0.
typedef uint32_t TfcFlatOffset;

// `capacity` is a guess at the size. The caller keeps what it builds below 2 GiB.
TfcFlatBuilder *tfcFlatBuilderCreate(size_t capacity);
void tfcFlatBuilderDestroy(void *builder);
size_t tfcFlatBuiltSize(const TfcFlatBuilder *builder);
TfcFlatOffset tfcFlatBuildString(TfcFlatBuilder *builder, MlirStringRef text);
TfcFlatOffset tfcFlatBuildVector(TfcFlatBuilder *builder, const void *items, size_t count,
                                 size_t itemSize, size_t alignment);
TfcFlatOffset tfcFlatBuildOffsets(TfcFlatBuilder *builder, const TfcFlatOffset *items,
                                  size_t count);

typedef struct {
  int slot;
  int size;      // Of a scalar: 1, 2, 4 or 8. For an offset, 0.
  uint64_t bits; // Or the offset, where 0 leaves the field out.
} TfcFlatValue;
TfcFlatOffset tfcFlatBuildTable(TfcFlatBuilder *builder, const TfcFlatValue *fields, size_t count);
// The bytes live as long as the builder.
MlirStringRef tfcFlatFinish(TfcFlatBuilder *builder, TfcFlatOffset root, const char *identifier);

// A FlexBuffer of dictionaries, arrays, strings, booleans, integers and floats. An array within a
// dictionary becomes a typed vector, so its items have to be of one kind.
void tfcWriteFlexBuffer(MlirAttribute value, MlirStringCallback write, void *data);

#ifdef __cplusplus
}
#endif
