#include "support/text.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

int tfcTextCompare(MlirStringRef a, MlirStringRef b) {
  size_t common = a.length < b.length ? a.length : b.length;
  int order = common ? memcmp(a.data, b.data, common) : 0;
  return order ? order : (a.length > b.length) - (a.length < b.length);
}

static int compareTexts(const void *a, const void *b) {
  return tfcTextCompare(*(const MlirStringRef *)a, *(const MlirStringRef *)b);
}

void tfcSortTexts(TfcTexts texts) {
  if (texts.count) qsort(texts.data, (size_t)texts.count, sizeof *texts.data, compareTexts);
}

bool tfcTextContains(MlirStringRef text, char wanted) {
  return text.length && memchr(text.data, wanted, text.length);
}

bool tfcTextHolds(MlirStringRef text, const char *part) {
  return text.length && memmem(text.data, text.length, part, strlen(part));
}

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

TfcTexts tfcTextParts(TfcArena *arena, MlirStringRef text, char separator) {
  TfcTexts parts = {0};
  bool endsOpen = text.length && text.data[text.length - 1] == separator;
  while (text.length) TFC_PUSH(arena, parts, tfcTextSplit(&text, separator));
  if (endsOpen) TFC_PUSH(arena, parts, tfcText(""));
  return parts;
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
  char *joined = TFC_NEW(arena, char, a.length + b.length + 1);
  if (a.length) memcpy(joined, a.data, a.length);
  if (b.length) memcpy(joined + a.length, b.data, b.length);
  return mlirStringRefCreate(joined, a.length + b.length);
}

MlirStringRef tfcTextCopy(TfcArena *arena, MlirStringRef text) {
  return tfcTextConcat(arena, text, tfcText(""));
}

MlirStringRef tfcJoinTexts(TfcArena *arena, TfcTexts texts, const char *separator) {
  TfcTextBuffer joined = {arena};
  for (intptr_t i = 0; i < texts.count; ++i) {
    if (i) tfcTextAppend(tfcText(separator), &joined);
    tfcTextAppend(texts.data[i], &joined);
  }
  return tfcTextFinish(&joined);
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
  if (!piece.length) return;
  intptr_t count = text->bytes.count + (intptr_t)piece.length;
  if (count > text->bytes.capacity) {
    enum { kLeast = 16 };
    text->bytes.capacity = count + text->bytes.count + kLeast;
    char *grown = tfcAllocateRaw(text->arena, (size_t)text->bytes.capacity, 1);
    if (text->bytes.count) memcpy(grown, text->bytes.data, (size_t)text->bytes.count);
    text->bytes.data = grown;
  }
  memcpy(text->bytes.data + text->bytes.count, piece.data, piece.length);
  text->bytes.count = count;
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
