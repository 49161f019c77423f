// The text format of protocol buffers, for any message of the schema.
#pragma once
#include "format/proto/message.h"

typedef struct {
  const char *message;
  unsigned line, column; // From 1.
} TfcSyntaxError;

// A normalized message, or null. `error` may be null.
void *tfcParseText(TfcArena *arena, const ProtobufCMessageDescriptor *kind, MlirStringRef text,
                   TfcSyntaxError *error);
// Whether the first word is a field of `kind`, followed by `{`, `<` or `:`.
bool tfcStartsLikeText(const ProtobufCMessageDescriptor *kind, MlirStringRef text);

// Unknown fields have no text form, and are left out.
void tfcWriteText(const void *message, MlirStringCallback write, void *data);
MlirStringRef tfcTextOnOneLine(TfcArena *arena, const void *message);
