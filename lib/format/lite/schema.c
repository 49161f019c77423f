#include "format/lite/schema.h"

#include "bridge/shims/flat.h"

size_t tfcLiteSize(TfcLiteKind kind) {
  if (kind <= kTfcLiteUInt8) return 1;
  if (kind == kTfcLiteUInt16) return 2;
  return kind == kTfcLiteInt64 || kind == kTfcLiteUInt64 ? 8 : 4;
}

const char *tfcLiteMemberName(TfcLiteFieldId field, int64_t number) {
  const TfcLiteEnum *members = tfcLiteFields[field].members;
  if (!members || number < 0 || number >= members->count) return NULL;
  return members->names ? members->names[number] : tfcLiteTables[members->tables[number]].name;
}

int tfcLiteMemberNumber(TfcLiteFieldId field, MlirStringRef name) {
  const TfcLiteEnum *members = tfcLiteFields[field].members;
  for (int number = 0; members && number < members->count; ++number) {
    const char *member = tfcLiteMemberName(field, number);
    if (member && tfcTextIs(name, member)) return number;
  }
  return -1;
}

TfcLiteTableId tfcLiteUnionTable(const void *table, TfcLiteFieldId field) {
  const TfcLiteEnum *members = tfcLiteFields[field - 1].members;
  int64_t number = tfcLiteInt(table, field - 1);
  return number < members->count ? members->tables[number] : kTfcLiteNoTable;
}

MlirStringRef tfcLiteBuiltinName(TfcArena *arena, int64_t code) {
  return code >= 0 && code < kTfcLiteBuiltinCount ? tfcText(tfcLiteBuiltins[code].name)
                                                  : tfcFormat(arena, "%lld", (long long)code);
}

static const char *placeOf(const void *table, TfcLiteFieldId field) {
  return table ? tfcFlatField(table, tfcLiteFields[field].slot) : NULL;
}

bool tfcLiteHas(const void *table, TfcLiteFieldId field) { return placeOf(table, field); }

int64_t tfcLiteInt(const void *table, TfcLiteFieldId field) {
  TfcLiteList one = {placeOf(table, field), 1, tfcLiteFields[field].kind};
  return one.data ? tfcLiteIntAt(one, 0) : tfcLiteFields[field].initial;
}

double tfcLiteFloat(const void *table, TfcLiteFieldId field) {
  TfcLiteList one = {placeOf(table, field), 1, kTfcLiteFloat};
  return one.data ? tfcLiteFloatAt(one, 0) : 0;
}

const void *tfcLiteChild(const void *table, TfcLiteFieldId field) {
  const char *place = placeOf(table, field);
  // Without its kind a union has not been verified, and means nothing.
  if (tfcLiteFields[field].kind == kTfcLiteUnion && !tfcLiteUnionTable(table, field)) return NULL;
  return place ? tfcFlatFollow(place) : NULL;
}

TfcLiteList tfcLiteList(const void *table, TfcLiteFieldId field) {
  const void *vector = tfcLiteChild(table, field);
  MlirStringRef items = vector ? tfcFlatItems(vector) : (MlirStringRef){0};
  return (TfcLiteList){items.data, (intptr_t)items.length, tfcLiteFields[field].kind};
}

MlirStringRef tfcLiteText(const void *table, TfcLiteFieldId field) {
  TfcLiteList list = tfcLiteList(table, field);
  return mlirStringRefCreate(list.data ? list.data : "", (size_t)list.count);
}

TfcInts tfcLiteInts(TfcArena *arena, const void *table, TfcLiteFieldId field) {
  TfcLiteList list = tfcLiteList(table, field);
  TfcInts ints = TFC_SIZED(arena, TfcInts, list.count);
  for (intptr_t i = 0; i < list.count; ++i) ints.data[i] = tfcLiteIntAt(list, i);
  return ints;
}

int64_t tfcLiteIntAt(TfcLiteList list, intptr_t index) {
  size_t size = tfcLiteSize(list.kind);
  uint64_t bits = 0;
  memcpy(&bits, list.data + (size_t)index * size, size);
  switch (list.kind) {
  case kTfcLiteBool: return bits != 0;
  case kTfcLiteInt8: return (int8_t)bits;
  case kTfcLiteInt32: return (int32_t)bits;
  default: return (int64_t)bits;
  }
}

double tfcLiteFloatAt(TfcLiteList list, intptr_t index) {
  float value;
  memcpy(&value, list.data + (size_t)index * sizeof value, sizeof value);
  return value;
}

const void *tfcLiteChildAt(TfcLiteList list, intptr_t index) {
  return tfcFlatFollow(list.data + (size_t)index * sizeof(TfcFlatOffset));
}
