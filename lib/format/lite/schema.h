// The schema of .tflite files as tables, and reading a verified file by them.
#pragma once
#include "format/lite/names.gen.h"
#include "ir/ir.h"

typedef enum {
  kTfcLiteBool,
  kTfcLiteInt8,
  kTfcLiteUInt8,
  kTfcLiteUInt16,
  kTfcLiteInt32,
  kTfcLiteUInt32,
  kTfcLiteInt64,
  kTfcLiteUInt64,
  kTfcLiteFloat,
  // These are stored as offsets.
  kTfcLiteString,
  kTfcLiteTable,
  kTfcLiteUnion, // A table of the kind that the field before it names.
} TfcLiteKind;

// Its members are numbered from 0. Those of a union are tables.
typedef struct {
  int count;
  const char *const *names;
  const TfcLiteTableId *tables;
} TfcLiteEnum;

typedef struct {
  const char *name;
  int slot;
  TfcLiteKind kind;
  bool isVector;
  int initial;
  TfcLiteTableId table;
  const TfcLiteEnum *members;
} TfcLiteField;

typedef struct {
  const char *name;
  TfcLiteFieldId first;
  int count;
} TfcLiteTable;

typedef struct {
  const char *name;
  const char *runtimes; // The first that has version 1, 2, ..., or `-`, with spaces between them.
  TfcOpKind op;
  TfcLiteTableId options;
} TfcLiteBuiltin;

extern const TfcLiteField tfcLiteFields[];
extern const TfcLiteTable tfcLiteTables[];
extern const TfcLiteBuiltin tfcLiteBuiltins[kTfcLiteBuiltinCount];

enum { kTfcLiteSchemaVersion = 3, kTfcLiteAlignment = 16 };
#define TFC_LITE_RUNTIME_ENTRY "min_runtime_version"
#define TFC_LITE_LOCATION_ENTRY "buffer_location"
#define TFC_LITE_EDGES_ENTRY "model_control_dependencies"

// NOLINTBEGIN(bugprone-macro-parentheses): `field` is a name
#define TFC_FOR_EACH_LITE_FIELD(field, table)                                                      \
  for (TfcLiteFieldId field = tfcLiteTables[table].first;                                          \
       (int)field < (int)tfcLiteTables[table].first + tfcLiteTables[table].count; ++field)
// NOLINTEND(bugprone-macro-parentheses)

// The bytes of one value in a table or a vector.
size_t tfcLiteSize(TfcLiteKind kind);
// Null if there is no such member.
const char *tfcLiteMemberName(TfcLiteFieldId field, int64_t number);
// -1 if there is none.
int tfcLiteMemberNumber(TfcLiteFieldId field, MlirStringRef name);
// The kind of table that a union has; kTfcLiteNoTable for none or an unknown one.
TfcLiteTableId tfcLiteUnionTable(const void *table, TfcLiteFieldId field);
// As `tfl.op_versions` and messages call it.
MlirStringRef tfcLiteBuiltinName(TfcArena *arena, int64_t code);

typedef struct {
  const char *data; // Null if the field is absent.
  intptr_t count;
  TfcLiteKind kind;
} TfcLiteList;

// A null table has no fields, and an absent field reads as its default.
bool tfcLiteHas(const void *table, TfcLiteFieldId field);
int64_t tfcLiteInt(const void *table, TfcLiteFieldId field);
double tfcLiteFloat(const void *table, TfcLiteFieldId field);
const void *tfcLiteChild(const void *table, TfcLiteFieldId field);
TfcLiteList tfcLiteList(const void *table, TfcLiteFieldId field);
// Of a string, or a vector of bytes.
MlirStringRef tfcLiteText(const void *table, TfcLiteFieldId field);
TfcInts tfcLiteInts(TfcArena *arena, const void *table, TfcLiteFieldId field);

int64_t tfcLiteIntAt(TfcLiteList list, intptr_t index);
double tfcLiteFloatAt(TfcLiteList list, intptr_t index);
const void *tfcLiteChildAt(TfcLiteList list, intptr_t index);

// Checks that every part of the file lies within it, and is one that the schema has. Returns null
// and sets `end` to where the last part ends, or else says what is wrong where.
const char *tfcVerifyLiteEncoding(TfcArena *arena, MlirStringRef file, size_t *end);
