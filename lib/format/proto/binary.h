// The binary format of protocol buffers: protobuf-c's, within our limits.
#pragma once
#include "format/proto/message.h"
#include "support/varint.h"

// A normalized message, or null. `problem`, which may be null, then gets a phrase that says why.
void *tfcParseBinary(TfcArena *arena, const ProtobufCMessageDescriptor *kind, MlirStringRef bytes,
                     const char **problem);

size_t tfcBinarySize(const void *message);
MlirStringRef tfcSerialize(TfcArena *arena, const void *message);
// In pieces of any size.
void tfcWriteBinary(const void *message, MlirStringCallback write, void *data);
bool tfcSerializesAs(const void *message, MlirStringRef bytes);
// Of two normalized messages.
bool tfcMessagesEqual(const void *a, const void *b);
