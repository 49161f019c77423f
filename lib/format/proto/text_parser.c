#include "format/proto/binary.h"
#include "format/proto/text_format.h"
#include "format/proto/text_lexer.h"
#include "support/bounds.h"
#include "support/map.h"

#include <float.h>
#include <math.h>

typedef ProtobufCMessageDescriptor Kind;
typedef ProtobufCFieldDescriptor Field;

static bool parseFields(TfcLexer *lexer, ProtobufCMessage *message, int closer, int depth);

static const Field *fieldNamed(const Kind *kind, MlirStringRef name) {
  for (const Field *field = kind->fields; field < kind->fields + kind->n_fields; ++field)
    if (tfcTextIs(name, field->name)) return field;
  return NULL;
}

// How much of a wrong word a message shows.
static MlirStringRef excerpt(MlirStringRef word) {
  enum { kLongest = 80 };
  return mlirStringRefCreate(word.data, word.length < kLongest ? word.length : kLongest);
}

static bool parseMessage(TfcLexer *lexer, const Kind *kind, void **message, int depth) {
  int closer = tfcLexerTake(lexer, '{') ? '}' : tfcLexerTake(lexer, '<') ? '>' : 0;
  if (!closer)
    return tfcLexerFail(lexer, lexer->at, "expected '{' to start a %s", kind->short_name);
  if (depth >= kTfcMaxMessageDepth)
    return tfcLexerFail(lexer, lexer->at - 1, "messages nest deeper than the limit of %d",
                        kTfcMaxMessageDepth);
  *message = tfcNewMessage(lexer->arena, kind);
  return parseFields(lexer, *message, closer, depth + 1);
}

static bool parseBool(TfcLexer *lexer, protobuf_c_boolean *value) {
  MlirStringRef word = tfcLexWord(lexer);
  *value = tfcTextIsAny(word, TFC_NAMES("true", "True", "t", "1"));
  return *value || tfcTextIsAny(word, TFC_NAMES("false", "False", "f", "0")) ||
         tfcLexerFail(lexer, word.data, "expected true or false");
}

static bool parseInteger(TfcLexer *lexer, bool isSigned, size_t size, void *item) {
  uint64_t value;
  if (!tfcLexInteger(lexer, isSigned, (unsigned)size * 8, &value)) return false;
  if (size == sizeof value) *(uint64_t *)item = value;
  else *(uint32_t *)item = (uint32_t)value;
  return true;
}

static bool parseEnum(TfcLexer *lexer, const ProtobufCEnumDescriptor *kind, int32_t *value) {
  int next = tfcLexerPeek(lexer);
  if (next == '-' || (next >= '0' && next <= '9'))
    return parseInteger(lexer, true, sizeof *value, value);
  MlirStringRef word = tfcLexWord(lexer);
  for (unsigned i = 0; i < kind->n_values; ++i)
    if (tfcTextIs(word, kind->values[i].name)) {
      *value = kind->values[i].value;
      return true;
    }
  return tfcLexerFail(lexer, word.data, "'%.*s' is no value of %s", TFC_FMT(excerpt(word)),
                      kind->short_name);
}

static bool parseReal(TfcLexer *lexer, size_t size, void *item) {
  double value;
  if (!tfcLexReal(lexer, &value)) return false;
  // The largest float prints with digits that lie a little above it.
  const double firstInfinite = 0x1.ffffffp127;
  if (size == sizeof value) *(double *)item = value;
  else if (isnan(value) || fabs(value) <= FLT_MAX) *(float *)item = (float)value;
  else *(float *)item = (float)copysign(fabs(value) < firstInfinite ? FLT_MAX : INFINITY, value);
  return true;
}

static bool parseItem(TfcLexer *lexer, const Field *field, size_t size, void *item, int depth) {
  MlirStringRef text;
  switch (field->type) {
  case PROTOBUF_C_TYPE_MESSAGE: return parseMessage(lexer, field->descriptor, (void **)item, depth);
  case PROTOBUF_C_TYPE_BOOL: return parseBool(lexer, item);
  case PROTOBUF_C_TYPE_ENUM: return parseEnum(lexer, field->descriptor, item);
  case PROTOBUF_C_TYPE_FLOAT:
  case PROTOBUF_C_TYPE_DOUBLE: return parseReal(lexer, size, item);
  case PROTOBUF_C_TYPE_BYTES:
    if (!tfcLexString(lexer, &text)) return false;
    *(TfcBytes *)item = tfcBytesOf(text);
    return true;
  default: return parseInteger(lexer, field->type < PROTOBUF_C_TYPE_UINT32, size, item);
  }
}

// Each list has room for a power of two of items.
static bool parseListItem(TfcLexer *lexer, ProtobufCMessage *message, const Field *field,
                          int depth) {
  TfcFieldItems items = tfcFieldItems(message, field);
  if (!(items.count & (items.count - 1))) {
    char *grown = tfcAllocateRaw(lexer->arena, items.count ? 2 * items.count : 1, items.size);
    if (items.count) {
      memcpy(grown, items.data, items.count * items.size);
      tfcRelease(lexer->arena, items.data, items.count * items.size);
    }
    items.data = *(char **)((char *)message + field->offset) = grown;
  }
  ++*(size_t *)((char *)message + field->quantifier_offset);
  return parseItem(lexer, field, items.size, items.data + items.count * items.size, depth);
}

static bool parseRepeated(TfcLexer *lexer, ProtobufCMessage *message, const Field *field,
                          int depth) {
  if (!tfcLexerTake(lexer, '[')) return parseListItem(lexer, message, field, depth);
  if (tfcLexerTake(lexer, ']')) return true;
  do {
    if (!parseListItem(lexer, message, field, depth)) return false;
  } while (tfcLexerTake(lexer, ','));
  return tfcLexerTake(lexer, ']') || tfcLexerFail(lexer, lexer->at, "expected ',' or ']'");
}

// `seen` has a bit for each field of the message that was given.
static bool parseField(TfcLexer *lexer, ProtobufCMessage *message, uint64_t *seen, int depth) {
  const Kind *kind = message->descriptor;
  MlirStringRef name = tfcLexWord(lexer);
  const Field *field = fieldNamed(kind, name);
  if (!name.length)
    return tfcLexerFail(lexer, lexer->at, "expected a field of %s", kind->short_name);
  if (!field)
    return tfcLexerFail(lexer, name.data, "%s has no field '%.*s'", kind->short_name,
                        TFC_FMT(excerpt(name)));
  if (!tfcLexerTake(lexer, ':') && field->type != PROTOBUF_C_TYPE_MESSAGE)
    return tfcLexerFail(lexer, lexer->at, "expected ':' after '%s'", field->name);
  if (field->label == PROTOBUF_C_LABEL_REPEATED) return parseRepeated(lexer, message, field, depth);

  uint64_t bit = (uint64_t)1 << (field - kind->fields);
  if (*seen & bit) return tfcLexerFail(lexer, name.data, "'%s' is given twice", field->name);
  *seen |= bit;
  if (field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF) {
    uint32_t *chosen = (uint32_t *)((char *)message + field->quantifier_offset);
    if (*chosen)
      return tfcLexerFail(lexer, name.data, "'%s' and '%s' exclude each other", field->name,
                          protobuf_c_message_descriptor_get_field(kind, *chosen)->name);
    *chosen = field->id;
  }
  TfcFieldItems items = tfcFieldItems(message, field);
  return parseItem(lexer, field, items.size, items.data, depth);
}

// Searches all the kinds of message that a SavedModel can hold.
static const Kind *kindOfUrl(MlirStringRef url) {
  while (tfcTextContains(url, '/')) tfcTextSplit(&url, '/');
  if (!tfcTextConsume(&url, "tensorflow.")) return NULL;
  TfcArena scratch = {0};
  TfcMap kinds = {0};
  tfcSetAdd(&scratch, &kinds, TFC_KIND(saved_model));
  tfcSetAdd(&scratch, &kinds, TFC_KIND(variable_def));
  const Kind *found = NULL;
  for (intptr_t next = 0; !found && next < kinds.entries.count; ++next) {
    const Kind *kind = kinds.entries.data[next].key;
    if (tfcTextIs(url, kind->name + strlen("tfc."))) found = kind;
    for (const Field *field = kind->fields; field < kind->fields + kind->n_fields; ++field)
      if (field->type == PROTOBUF_C_TYPE_MESSAGE) tfcSetAdd(&scratch, &kinds, field->descriptor);
  }
  tfcArenaFree(&scratch);
  return found;
}

// `[type.googleapis.com/tensorflow.AssetFileDef] { ... }`, after the bracket.
static bool parseExpandedAny(TfcLexer *lexer, Tfc__Any *any, int depth) {
  const char *start = tfcLexWord(lexer).data, *end = lexer->at;
  while (tfcLexerTake(lexer, '/') && tfcLexWord(lexer).length) end = lexer->at;
  MlirStringRef url = mlirStringRefCreate(start, (size_t)(end - start));
  if (!tfcLexerTake(lexer, ']')) return tfcLexerFail(lexer, lexer->at, "expected ']'");
  const Kind *kind = kindOfUrl(url);
  if (!kind) return tfcLexerFail(lexer, start, "'%.*s' is no known type", TFC_FMT(excerpt(url)));
  if (any->type_url.len) return tfcLexerFail(lexer, start, "this Any has a type already");
  tfcLexerTake(lexer, ':');
  void *content = NULL;
  if (!parseMessage(lexer, kind, &content, depth)) return false;
  any->type_url = tfcBytesOf(tfcTextCopy(lexer->arena, url));
  any->value = tfcBytesOf(tfcSerialize(lexer->arena, content));
  return true;
}

// `closer` is -1 for the end of the text.
static bool parseFields(TfcLexer *lexer, ProtobufCMessage *message, int closer, int depth) {
  uint64_t seen = 0;
  for (int next; (next = tfcLexerPeek(lexer)) != closer;) {
    if (next < 0)
      return tfcLexerFail(lexer, lexer->at, "the text ends within a %s: expected '%c'",
                          message->descriptor->short_name, closer);
    bool isAny = message->descriptor == TFC_KIND(any) && tfcLexerTake(lexer, '[');
    if (!(isAny ? parseExpandedAny(lexer, (Tfc__Any *)message, depth)
                : parseField(lexer, message, &seen, depth)))
      return false;
    if (!tfcLexerTake(lexer, ',')) tfcLexerTake(lexer, ';');
  }
  lexer->at += closer > 0;
  return true;
}

static TfcLexer lexerOf(TfcArena *arena, MlirStringRef *text) {
  if (!text->length) *text = tfcText("");
  tfcTextConsume(text, "\xEF\xBB\xBF");
  return (TfcLexer){arena, text->data, text->data + text->length};
}

void *tfcParseText(TfcArena *arena, const Kind *kind, MlirStringRef text, TfcSyntaxError *error) {
  TfcLexer lexer = lexerOf(arena, &text);
  void *message = tfcNewMessage(arena, kind);
  if (parseFields(&lexer, message, -1, 0) &&
      (tfcNormalize(arena, message) == kTfcNoMessageFault ||
       tfcLexerFail(&lexer, text.data, "messages nest deeper than the limit of %d",
                    kTfcMaxMessageDepth)))
    return message;
  if (!error) return NULL;
  *error = (TfcSyntaxError){lexer.error, 1, 1};
  for (const char *at = text.data; at < lexer.errorAt; ++at) {
    error->line += *at == '\n';
    error->column = *at == '\n' ? 1 : error->column + 1;
  }
  return NULL;
}

bool tfcStartsLikeText(const Kind *kind, MlirStringRef text) {
  TfcLexer lexer = lexerOf(NULL, &text);
  return fieldNamed(kind, tfcLexWord(&lexer)) &&
         (tfcLexerTake(&lexer, '{') || tfcLexerTake(&lexer, '<') || tfcLexerTake(&lexer, ':'));
}
