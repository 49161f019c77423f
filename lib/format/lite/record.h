// A file in the making: a tree of tables, which is then written at once.
#pragma once
#include "format/lite/lite.h"
#include "format/lite/schema.h"

typedef struct {
  TfcLiteFieldId field;
  uint64_t bits;     // Of a scalar. For bytes that may lie outside, how often they repeat.
  const void *items; // As the file has them. For tables, pointers to records.
  size_t count;
} TfcLiteEntry;

typedef struct {
  TfcArena *arena;
  TFC_VECTOR(TfcLiteEntry) entries;
} TfcLiteRecord;
typedef TFC_VECTOR(TfcLiteRecord *) TfcLiteRecords;

// `bytes`, so many times.
typedef struct {
  MlirStringRef bytes;
  uint64_t repeats;
} TfcLiteData;

TfcLiteRecord *tfcNewLiteRecord(TfcArena *arena);
// Each replaces what the field had. These two leave out a default.
void tfcLiteSetInt(TfcLiteRecord *record, TfcLiteFieldId field, int64_t value);
void tfcLiteSetFloat(TfcLiteRecord *record, TfcLiteFieldId field, double value);
void tfcLiteForceInt(TfcLiteRecord *record, TfcLiteFieldId field, int64_t value);
// It borrows the text, or the bytes of a vector.
void tfcLiteSetText(TfcLiteRecord *record, TfcLiteFieldId field, MlirStringRef text);
void tfcLiteSetInts(TfcLiteRecord *record, TfcLiteFieldId field, TfcInts values);
void tfcLiteSetFloats(TfcLiteRecord *record, TfcLiteFieldId field, const double *values,
                      intptr_t count);
void tfcLiteSetChildren(TfcLiteRecord *record, TfcLiteFieldId field, TfcLiteRecords children);
// A new table in the field, or the one that it has.
TfcLiteRecord *tfcLiteAddChild(TfcLiteRecord *record, TfcLiteFieldId field);
// Null if the union has no such kind of table.
TfcLiteRecord *tfcLiteAddUnion(TfcLiteRecord *record, TfcLiteFieldId field, MlirStringRef table);
// For the data of a Buffer or the custom options of an Operator, which may follow the flatbuffer.
void tfcLiteSetData(TfcLiteRecord *record, TfcLiteFieldId field, TfcLiteData data);

// Upper bounds, for deciding where the data goes.
typedef struct {
  uint64_t tables, data;
} TfcLiteSizes;
TfcLiteSizes tfcMeasureLite(const TfcLiteRecord *model);
enum { kTfcMaxFlatBufferBytes = 0x7FFFFFFF };
// Null if the archive would lie too far into the file. What is inside has to fit a flatbuffer.
const TfcLiteOutput *tfcEncodeLite(TfcArena *arena, const TfcLiteRecord *model, bool isOutside,
                                   MlirStringRef archive);
