#include "format/lite/record.h"

TfcLiteRecord *tfcNewLiteRecord(TfcArena *arena) {
  TfcLiteRecord *record = TFC_NEW(arena, TfcLiteRecord, 1);
  record->arena = arena;
  return record;
}

static TfcLiteEntry *find(TfcLiteRecord *record, TfcLiteFieldId field) {
  for (intptr_t i = 0; i < record->entries.count; ++i)
    if (record->entries.data[i].field == field) return &record->entries.data[i];
  return NULL;
}

static void set(TfcLiteRecord *record, TfcLiteEntry entry) {
  TfcLiteEntry *old = find(record, entry.field);
  if (old) *old = entry;
  else TFC_PUSH(record->arena, record->entries, entry);
}

void tfcLiteForceInt(TfcLiteRecord *record, TfcLiteFieldId field, int64_t value) {
  set(record, (TfcLiteEntry){field, (uint64_t)value});
}

void tfcLiteSetInt(TfcLiteRecord *record, TfcLiteFieldId field, int64_t value) {
  TfcLiteEntry *old = find(record, field);
  if (value != tfcLiteFields[field].initial) tfcLiteForceInt(record, field, value);
  else if (old) *old = record->entries.data[--record->entries.count];
}

void tfcLiteSetFloat(TfcLiteRecord *record, TfcLiteFieldId field, double value) {
  float rounded = (float)value;
  uint32_t bits;
  memcpy(&bits, &rounded, sizeof bits);
  tfcLiteSetInt(record, field, bits);
}

void tfcLiteSetText(TfcLiteRecord *record, TfcLiteFieldId field, MlirStringRef text) {
  set(record, (TfcLiteEntry){field, 0, text.data, text.length});
}

void tfcLiteSetInts(TfcLiteRecord *record, TfcLiteFieldId field, TfcInts values) {
  size_t size = tfcLiteSize(tfcLiteFields[field].kind), count = (size_t)values.count;
  char *items = tfcAllocateRaw(record->arena, count, size);
  for (size_t i = 0; i < count; ++i) memcpy(items + i * size, &values.data[i], size);
  set(record, (TfcLiteEntry){field, 0, items, count});
}

void tfcLiteSetFloats(TfcLiteRecord *record, TfcLiteFieldId field, const double *values,
                      intptr_t count) {
  float *items = TFC_NEW(record->arena, float, count);
  for (intptr_t i = 0; i < count; ++i) items[i] = (float)values[i];
  set(record, (TfcLiteEntry){field, 0, items, (size_t)count});
}

void tfcLiteSetChildren(TfcLiteRecord *record, TfcLiteFieldId field, TfcLiteRecords children) {
  set(record, (TfcLiteEntry){field, 0, (const void *)children.data, (size_t)children.count});
}

TfcLiteRecord *tfcLiteAddChild(TfcLiteRecord *record, TfcLiteFieldId field) {
  const TfcLiteEntry *old = find(record, field);
  if (old) return (TfcLiteRecord *)old->items;
  TfcLiteRecord *child = tfcNewLiteRecord(record->arena);
  set(record, (TfcLiteEntry){field, 0, child});
  return child;
}

TfcLiteRecord *tfcLiteAddUnion(TfcLiteRecord *record, TfcLiteFieldId field, MlirStringRef table) {
  int number = tfcLiteMemberNumber(field - 1, table);
  if (number < 0) return NULL;
  tfcLiteSetInt(record, field - 1, number);
  return tfcLiteAddChild(record, field);
}

void tfcLiteSetData(TfcLiteRecord *record, TfcLiteFieldId field, TfcLiteData data) {
  bool isEmpty = !data.bytes.length || !data.repeats;
  set(record, (TfcLiteEntry){field, data.repeats * !isEmpty, data.bytes.data,
                             data.bytes.length * !isEmpty});
}
