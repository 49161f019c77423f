// protobuf-c measures a message anew for each that encloses it. Here the outer levels of a model,
// which hold everything, are measured once, and protobuf-c packs what lies within them.
#include "format/proto/binary.h"

enum { kMaxHeaderBytes = 16, kLengthPrefixed = 2 };

// The tag and length of a field, or else a message to pack.
typedef struct {
  const ProtobufCMessage *message;
  uint8_t header[kMaxHeaderBytes];
  size_t headerSize;
} Piece;
typedef TFC_VECTOR(Piece) Pieces;

static bool isOuter(const ProtobufCMessage *message) {
  const ProtobufCMessageDescriptor *kind = message->descriptor;
  return !message->n_unknown_fields &&
         (kind == TFC_KIND(saved_model) || kind == TFC_KIND(meta_graph_def) ||
          kind == TFC_KIND(graph_def) || kind == TFC_KIND(function_def_library) ||
          kind == TFC_KIND(function_def));
}

static void addVarint(Piece *piece, uint64_t number) {
  for (; number >= 0x80; number >>= 7)
    piece->header[piece->headerSize++] = (uint8_t)(number | 0x80);
  piece->header[piece->headerSize++] = (uint8_t)number;
}

// A message that has only this field, which is no list.
static void *withOnly(TfcArena *arena, const ProtobufCMessage *message,
                      const ProtobufCFieldDescriptor *field, TfcFieldItems items) {
  char *part = tfcNewMessage(arena, message->descriptor);
  memcpy(part + field->offset, items.data, items.size);
  return part;
}

static size_t addWhole(TfcArena *arena, Pieces *pieces, const ProtobufCMessage *message) {
  TFC_PUSH_OWNED(arena, *pieces, (Piece){message});
  return tfcBinarySize(message);
}

// Returns the size of the message.
static size_t plan(TfcArena *arena, Pieces *pieces, const ProtobufCMessage *message) {
  if (!isOuter(message)) return addWhole(arena, pieces, message);
  size_t size = 0;
  for (unsigned f = 0; f < message->descriptor->n_fields; ++f) {
    const ProtobufCFieldDescriptor *field = &message->descriptor->fields[f];
    TfcFieldItems items = tfcFieldItems(message, field);
    if (field->type != PROTOBUF_C_TYPE_MESSAGE) {
      size += addWhole(arena, pieces, withOnly(arena, message, field, items));
      continue;
    }
    for (size_t i = 0; i < items.count; ++i) {
      intptr_t place = pieces->count;
      TFC_PUSH_OWNED(arena, *pieces, (Piece){0});
      size_t length = plan(arena, pieces, ((const ProtobufCMessage **)items.data)[i]);
      addVarint(&pieces->data[place], (uint64_t)field->id << 3 | kLengthPrefixed);
      addVarint(&pieces->data[place], length);
      size += pieces->data[place].headerSize + length;
    }
  }
  return size;
}

typedef struct {
  ProtobufCBuffer base;
  MlirStringCallback write;
  void *data;
} Sink;

static void appendToSink(ProtobufCBuffer *buffer, size_t length, const uint8_t *bytes) {
  const Sink *sink = (const Sink *)buffer;
  if (length) sink->write(mlirStringRefCreate((const char *)bytes, length), sink->data);
}

void tfcWriteBinary(const void *message, MlirStringCallback write, void *data) {
  Sink sink = {{appendToSink}, write, data};
  TfcArena scratch = {0};
  Pieces pieces = {0};
  plan(&scratch, &pieces, message);
  TFC_FOR_EACH (piece, pieces)
    if (piece.message) protobuf_c_message_pack_to_buffer(piece.message, &sink.base);
    else appendToSink(&sink.base, piece.headerSize, piece.header);
  tfcArenaFree(&scratch);
}

typedef struct {
  MlirStringRef rest;
  bool matches;
} Comparison;

static void comparePiece(MlirStringRef piece, void *data) {
  Comparison *comparison = data;
  comparison->matches = comparison->matches && piece.length <= comparison->rest.length &&
                        !memcmp(piece.data, comparison->rest.data, piece.length);
  if (comparison->matches) tfcTextDropFront(&comparison->rest, piece.length);
}

bool tfcSerializesAs(const void *message, MlirStringRef bytes) {
  Comparison comparison = {bytes, true};
  tfcWriteBinary(message, comparePiece, &comparison);
  return comparison.matches && !comparison.rest.length;
}
