#include "format/proto/message.h"

#include "support/bounds.h"

#include <stdlib.h>

void *tfcNewMessage(TfcArena *arena, const ProtobufCMessageDescriptor *kind) {
  void *message = tfcAllocateRaw(arena, 1, kind->sizeof_message);
  protobuf_c_message_init(kind, message);
  return message;
}

void *tfcShallowCopy(TfcArena *arena, const void *message) {
  size_t size = ((const ProtobufCMessage *)message)->descriptor->sizeof_message;
  return memcpy(tfcAllocateRaw(arena, 1, size), message, size);
}

static size_t itemSize(ProtobufCType type) {
  switch (type) {
  case PROTOBUF_C_TYPE_INT64:
  case PROTOBUF_C_TYPE_SINT64:
  case PROTOBUF_C_TYPE_UINT64:
  case PROTOBUF_C_TYPE_FIXED64:
  case PROTOBUF_C_TYPE_SFIXED64:
  case PROTOBUF_C_TYPE_DOUBLE: return sizeof(int64_t);
  case PROTOBUF_C_TYPE_BYTES: return sizeof(TfcBytes);
  case PROTOBUF_C_TYPE_MESSAGE: return sizeof(void *);
  default: return sizeof(int32_t);
  }
}

static inline TfcFieldItems itemsOfSize(const ProtobufCMessage *message,
                                        const ProtobufCFieldDescriptor *field, size_t size) {
  char *member = (char *)message + field->offset;
  const char *quantifier = (const char *)message + field->quantifier_offset;
  if (field->label == PROTOBUF_C_LABEL_REPEATED)
    return (TfcFieldItems){*(char **)member, *(const size_t *)quantifier, size};
  if (field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF)
    return (TfcFieldItems){member, *(const uint32_t *)quantifier == field->id, size};
  // Bytes start with their length.
  static const char zeros[sizeof(int64_t)];
  size_t telling = field->type == PROTOBUF_C_TYPE_BYTES ? sizeof(size_t) : size;
  return (TfcFieldItems){member, memcmp(member, zeros, telling) != 0, size};
}

TfcFieldItems tfcFieldItems(const ProtobufCMessage *message,
                            const ProtobufCFieldDescriptor *field) {
  return itemsOfSize(message, field, itemSize(field->type));
}

static TfcFieldItems childrenIn(const ProtobufCMessage *message,
                                const ProtobufCFieldDescriptor *field) {
  return itemsOfSize(message, field, sizeof(void *));
}

bool tfcIsMapEntry(const ProtobufCMessageDescriptor *kind) {
  return kind->n_fields == 2 && tfcTextEndsWith(tfcText(kind->short_name), "Entry");
}

static const void *keyOf(const ProtobufCMessage *entry) {
  return (const char *)entry + entry->descriptor->fields[0].offset;
}

void *tfcFindEntry(const void *entries, size_t count, MlirStringRef key) {
  for (size_t low = 0, high = count; low < high;) {
    size_t middle = low + (high - low) / 2;
    ProtobufCMessage *entry = ((ProtobufCMessage *const *)entries)[middle];
    int order = tfcTextCompare(key, tfcTextOf(*(const TfcBytes *)keyOf(entry)));
    if (!order) return entry;
    if (order < 0) high = middle;
    else low = middle + 1;
  }
  return NULL;
}

// Keys are bytes or unsigned numbers.
static int compareKeys(const ProtobufCMessage *a, const ProtobufCMessage *b) {
  ProtobufCType type = a->descriptor->fields[0].type;
  if (type == PROTOBUF_C_TYPE_BYTES)
    return tfcTextCompare(tfcTextOf(*(const TfcBytes *)keyOf(a)),
                          tfcTextOf(*(const TfcBytes *)keyOf(b)));
  uint64_t left = 0, right = 0;
  memcpy(&left, keyOf(a), itemSize(type));
  memcpy(&right, keyOf(b), itemSize(type));
  return (left > right) - (left < right);
}

typedef struct {
  ProtobufCMessage *entry;
  size_t position;
} Placed;

static int comparePlaced(const void *a, const void *b) {
  const Placed *left = a, *right = b;
  int order = compareKeys(left->entry, right->entry);
  return order ? order : (left->position > right->position) - (left->position < right->position);
}

// Returns how many entries remain.
static size_t sortMap(ProtobufCMessage **entries, size_t count) {
  size_t ordered = 1;
  while (ordered < count && compareKeys(entries[ordered - 1], entries[ordered]) < 0) ++ordered;
  if (ordered >= count) return count;
  TfcArena scratch = {0};
  Placed few[16];
  Placed *placed = count <= (size_t)TFC_COUNT_OF(few) ? few : TFC_NEW(&scratch, Placed, count);
  for (size_t i = 0; i < count; ++i) placed[i] = (Placed){entries[i], i};
  qsort(placed, count, sizeof *placed, comparePlaced);
  size_t kept = 0;
  for (size_t i = 0; i < count; ++i)
    if (i + 1 == count || compareKeys(placed[i].entry, placed[i + 1].entry))
      entries[kept++] = placed[i].entry;
  tfcArenaFree(&scratch);
  return kept;
}

static void supplyValue(TfcArena *arena, ProtobufCMessage *entry) {
  const ProtobufCFieldDescriptor *value = &entry->descriptor->fields[1];
  TfcFieldItems items = tfcFieldItems(entry, value);
  if (value->type == PROTOBUF_C_TYPE_MESSAGE && !items.count)
    *(void **)items.data = tfcNewMessage(arena, value->descriptor);
}

static TfcMessageFault normalize(TfcArena *arena, ProtobufCMessage *message, int depth) {
  enum { kHighestFieldNumber = (1 << 29) - 1 };
  if (depth > kTfcMaxMessageDepth) return kTfcNestsTooDeeply;
  // protobuf-c lets these through when their tag is padded.
  for (unsigned i = 0; i < message->n_unknown_fields; ++i)
    if (!message->unknown_fields[i].tag || message->unknown_fields[i].tag > kHighestFieldNumber)
      return kTfcBadFieldNumber;
  const ProtobufCMessageDescriptor *kind = message->descriptor;
  for (const ProtobufCFieldDescriptor *field = kind->fields; field < kind->fields + kind->n_fields;
       ++field) {
    if (field->type != PROTOBUF_C_TYPE_MESSAGE) continue;
    TfcFieldItems items = childrenIn(message, field);
    ProtobufCMessage **children = (ProtobufCMessage **)items.data;
    bool isMap = items.count && tfcIsMapEntry(field->descriptor);
    if (isMap)
      items.count = *(size_t *)((char *)message + field->quantifier_offset) =
          sortMap(children, items.count);
    for (size_t i = 0; i < items.count; ++i) {
      if (isMap) supplyValue(arena, children[i]);
      TfcMessageFault fault = normalize(arena, children[i], depth + 1);
      if (fault) return fault;
    }
  }
  return kTfcNoMessageFault;
}

TfcMessageFault tfcNormalize(TfcArena *arena, void *message) {
  return normalize(arena, message, 0);
}

bool tfcHasUnknownFields(const void *message) {
  const ProtobufCMessage *base = message;
  if (base->n_unknown_fields) return true;
  for (unsigned f = 0; f < base->descriptor->n_fields; ++f) {
    if (base->descriptor->fields[f].type != PROTOBUF_C_TYPE_MESSAGE) continue;
    TfcFieldItems items = childrenIn(base, &base->descriptor->fields[f]);
    for (size_t i = 0; i < items.count; ++i)
      if (tfcHasUnknownFields(((void **)items.data)[i])) return true;
  }
  return false;
}
