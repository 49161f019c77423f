// TensorFlow's messages as protobuf-c's structs, in an arena. A message that is absent is null.
#pragma once
#include "support/text.h"
#include "tensorflow.pb-c.h"

typedef ProtobufCBinaryData TfcBytes;
typedef TFC_VECTOR(TfcBytes) TfcBytesList;

static inline MlirStringRef tfcTextOf(TfcBytes bytes) {
  return mlirStringRefCreate(bytes.len ? (const char *)bytes.data : "", bytes.len);
}
// Borrows the text.
static inline TfcBytes tfcBytesOf(MlirStringRef text) {
  return (TfcBytes){text.length, (uint8_t *)text.data};
}
static inline bool tfcBytesAre(TfcBytes bytes, const char *string) {
  return tfcTextIs(tfcTextOf(bytes), string);
}
#define TFC_FMT_BYTES(bytes) (int)(bytes).len, tfcTextOf(bytes).data

__attribute__((returns_nonnull)) void *tfcNewMessage(TfcArena *arena,
                                                     const ProtobufCMessageDescriptor *kind);
// TFC_KIND(node_def), TFC_MESSAGE(arena, node_def)
#define TFC_KIND(name) (&tfc__##name##__descriptor)
#define TFC_MESSAGE(arena, name) tfcNewMessage(arena, &tfc__##name##__descriptor)
// A copy that shares the lists and messages in it.
void *tfcShallowCopy(TfcArena *arena, const void *message);

// NOLINTBEGIN(bugprone-macro-parentheses): `item` and `field` are names
// Runs the body for each item of a repeated field. The message may be null.
#define TFC_FOR_EACH_IN(item, message, field)                                                      \
  for (size_t item##Index = 0, item##Count = tfcIsPresent(message) ? (message)->n_##field : 0;     \
       item##Count; item##Count = 0)                                                               \
    for (TFC_TYPE_OF(*(message)->field) item;                                                      \
         item##Index < item##Count && (item = (message)->field[item##Index], 1); ++item##Index)
static inline bool tfcIsPresent(const void *message) { return message; }

// Makes the items of a list those of a repeated field.
#define TFC_SET_REPEATED(message, field, list)                                                     \
  ((message)->field = (list).data, (message)->n_##field = (size_t)(list).count)
// The items of a repeated field as a list that borrows them.
#define TFC_LIST_OF(List, message, field)                                                          \
  ((message) ? (List){(message)->field, (intptr_t)(message)->n_##field} : (List){0})

// The entry of a sorted map with this text as its key, or null.
#define TFC_FIND_ENTRY(message, field, key)                                                        \
  ((TFC_TYPE_OF(*(message)->field))(                                                               \
      (message) ? tfcFindEntry((const void *)(message)->field, (message)->n_##field, key) : NULL))
// NOLINTEND(bugprone-macro-parentheses)
void *tfcFindEntry(const void *entries, size_t count, MlirStringRef key);

// A field's items: its list, or its one value if that is set.
typedef struct {
  char *data;
  size_t count, size;
} TfcFieldItems;
TfcFieldItems tfcFieldItems(const ProtobufCMessage *message, const ProtobufCFieldDescriptor *field);
bool tfcIsMapEntry(const ProtobufCMessageDescriptor *kind);

typedef enum { kTfcNoMessageFault, kTfcNestsTooDeeply, kTfcBadFieldNumber } TfcMessageFault;
// Sorts every map by key, keeps the last entry of each key, and gives each entry a value.
TfcMessageFault tfcNormalize(TfcArena *arena, void *message);
// At any depth.
bool tfcHasUnknownFields(const void *message);
