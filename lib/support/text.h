// Strings. Text from the IR is an MlirStringRef, which need not end in NUL and may hold one.
#pragma once
#include "support/vector.h"

#include <mlir-c/Support.h>
#include <stdarg.h>
#include <string.h>

#define TFC_PRINTF(format, firstArgument) __attribute__((__format__(printf, format, firstArgument)))

// The arguments of "%.*s".
#define TFC_FMT(text) (int)(text).length, (text).data ? (text).data : ""

// A null-terminated array of C strings.
#define TFC_NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef TFC_VECTOR(MlirStringRef) TfcTexts;

static inline MlirStringRef tfcText(const char *string) {
  return mlirStringRefCreate(string, strlen(string));
}

static inline bool tfcTextEqual(MlirStringRef a, MlirStringRef b) {
  return a.length == b.length && (!b.length || !memcmp(a.data, b.data, b.length));
}

static inline bool tfcTextIs(MlirStringRef text, const char *string) {
  return tfcTextEqual(text, tfcText(string));
}

static inline bool tfcTextStartsWith(MlirStringRef text, const char *prefix) {
  size_t length = strlen(prefix);
  return text.length >= length && (!length || !memcmp(text.data, prefix, length));
}

// By bytes, as memcmp does.
int tfcTextCompare(MlirStringRef a, MlirStringRef b);
// FNV-1a. It is the same in every run and release, so output may depend on it.
static inline uint64_t tfcTextHash(MlirStringRef text) {
  uint64_t hash = 0xCBF29CE484222325;
  for (size_t i = 0; i < text.length; ++i) hash = (hash ^ (uint8_t)text.data[i]) * 0x100000001B3;
  return hash;
}
void tfcSortTexts(TfcTexts texts);
bool tfcTextContains(MlirStringRef text, char wanted);
bool tfcTextHolds(MlirStringRef text, const char *part);
bool tfcTextEndsWith(MlirStringRef text, const char *suffix);
bool tfcTextIsAny(MlirStringRef text, const char *const *names);
static inline void tfcTextDropFront(MlirStringRef *text, size_t length) {
  if (length) *text = mlirStringRefCreate(text->data + length, text->length - length);
}
// Removes the prefix if it is there.
static inline bool tfcTextConsume(MlirStringRef *text, const char *prefix) {
  if (!tfcTextStartsWith(*text, prefix)) return false;
  tfcTextDropFront(text, strlen(prefix));
  return true;
}
// Removes and returns what precedes the first `separator`, or everything. The separator goes too.
MlirStringRef tfcTextSplit(MlirStringRef *text, char separator);
// All the parts between separators; none for empty text.
TfcTexts tfcTextParts(TfcArena *arena, MlirStringRef text, char separator);
// Accepts decimal digits only, and no overflow.
bool tfcTextToCount(MlirStringRef text, int64_t *count);

// The results end in NUL, so `.data` is also a C string.
MlirStringRef tfcTextConcat(TfcArena *arena, MlirStringRef a, MlirStringRef b);
MlirStringRef tfcTextCopy(TfcArena *arena, MlirStringRef text);
MlirStringRef tfcJoinTexts(TfcArena *arena, TfcTexts texts, const char *separator);
MlirStringRef tfcJoinInts(TfcArena *arena, TfcInts ints, const char *separator);
MlirStringRef tfcFormat(TfcArena *arena, const char *format, ...) TFC_PRINTF(2, 3);
MlirStringRef tfcFormatList(TfcArena *arena, const char *format, va_list arguments)
    TFC_PRINTF(2, 0);

// Text in the making: set `arena`, append, and finish.
typedef struct {
  TfcArena *arena;
  TFC_VECTOR(char) bytes;
} TfcTextBuffer;

// An MlirStringCallback whose data is a TfcTextBuffer.
void tfcTextAppend(MlirStringRef piece, void *buffer);
MlirStringRef tfcTextFinish(TfcTextBuffer *buffer);
