#include "support/text.h"

#include <inttypes.h>
#include <stdio.h>

bool tfcTextEndsWith(MlirStringRef text, const char *suffix) {
  size_t length = strlen(suffix);
  return text.length >= length &&
         (!length || !memcmp(text.data + text.length - length, suffix, length));
}

bool tfcTextIsAny(MlirStringRef text, const char *const *names) {
  for (; *names; ++names) {
    size_t same = 0;
    while (same < text.length && (*names)[same] && (*names)[same] == text.data[same]) ++same;
    if (same == text.length && !(*names)[same]) return true;
  }
  return false;
}

MlirStringRef tfcTextSplit(MlirStringRef *text, char separator) {
  const char *found = text->length ? memchr(text->data, separator, text->length) : NULL;
  MlirStringRef head = {text->data, found ? (size_t)(found - text->data) : text->length};
  tfcTextDropFront(text, head.length + (found != NULL));
  return head;
}

bool tfcTextToCount(MlirStringRef text, int64_t *count) {
  *count = 0;
  for (size_t i = 0; i < text.length; ++i)
    if (text.data[i] < '0' || text.data[i] > '9' || __builtin_mul_overflow(*count, 10, count) ||
        __builtin_add_overflow(*count, text.data[i] - '0', count))
      return false;
  return text.length > 0;
}

MlirStringRef tfcTextConcat(TfcArena *arena, MlirStringRef a, MlirStringRef b) {
  TfcTextBuffer buffer = {arena};
  tfcTextAppend(a, &buffer);
  tfcTextAppend(b, &buffer);
  return tfcTextFinish(&buffer);
}

MlirStringRef tfcFormatList(TfcArena *arena, const char *format, va_list arguments) {
  va_list copy;
  va_copy(copy, arguments);
  int needed = vsnprintf(NULL, 0, format, copy);
  va_end(copy);
  size_t length = needed > 0 ? (size_t)needed : 0;
  char *text = TFC_NEW(arena, char, length + 1);
  (void)vsnprintf(text, length + 1, format, arguments);
  return mlirStringRefCreate(text, length);
}

MlirStringRef tfcFormat(TfcArena *arena, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  MlirStringRef text = tfcFormatList(arena, format, arguments);
  va_end(arguments);
  return text;
}

void tfcTextAppend(MlirStringRef piece, void *buffer) {
  TfcTextBuffer *text = buffer;
  for (size_t i = 0; i < piece.length; ++i) TFC_PUSH(text->arena, text->bytes, piece.data[i]);
}

MlirStringRef tfcTextFinish(TfcTextBuffer *buffer) {
  TFC_PUSH(buffer->arena, buffer->bytes, '\0');
  return mlirStringRefCreate(buffer->bytes.data, (size_t)--buffer->bytes.count);
}

MlirStringRef tfcJoinInts(TfcArena *arena, TfcInts ints, const char *separator) {
  TfcTextBuffer text = {arena};
  for (intptr_t i = 0; i < ints.count; ++i)
    tfcTextAppend(tfcFormat(arena, "%s%" PRId64, i ? separator : "", ints.data[i]), &text);
  return tfcTextFinish(&text);
}
