// One walk over a file, driven by the schema, before anything reads it.
#include "bridge/shims/flat.h"
#include "format/lite/schema.h"
#include "support/bounds.h"

typedef struct {
  TfcArena *arena;
  MlirStringRef file;
  int64_t visitsLeft;
  size_t end;
  const char *path, *problem; // The path grows as the walk unwinds.
} Walk;

static bool fail(Walk *walk, const char *problem) {
  walk->problem = problem;
  return false;
}

static bool inside(Walk *walk, bool isInside) {
  return isInside || fail(walk, "lies outside the file, which is damaged or cut short");
}

static void reach(Walk *walk, const void *start, size_t size) {
  size_t end = (size_t)((const char *)start - walk->file.data) + size;
  if (end > walk->end) walk->end = end;
}

static bool visit(Walk *walk, size_t count) {
  walk->visitsLeft -= (int64_t)count;
  return walk->visitsLeft >= 0 ||
         fail(walk, "is where the file, by sharing its parts, describes more than its size allows");
}

static bool verifyTable(Walk *walk, const void *table, TfcLiteTableId kind);

static bool verifyVector(Walk *walk, const void *vector, TfcLiteFieldId id) {
  const TfcLiteField *field = &tfcLiteFields[id];
  size_t size = field->isVector ? tfcLiteSize(field->kind) : 1;
  if (!inside(walk, field->isVector ? tfcFlatHasVector(walk->file, vector, size)
                                    : tfcFlatHasString(walk->file, vector)))
    return false;
  MlirStringRef items = tfcFlatItems(vector);
  reach(walk, items.data, items.length * size);
  if (id != lite_Buffer_data && !visit(walk, items.length)) return false;
  for (size_t i = 0; field->kind == kTfcLiteTable && i < items.length; ++i) {
    const char *item = items.data + i * size;
    if (inside(walk, tfcFlatHasOffset(walk->file, item)) &&
        verifyTable(walk, tfcFlatFollow(item), field->table))
      continue;
    walk->path = tfcFormat(walk->arena, "[%zu]%s", i, walk->path).data;
    return false;
  }
  return true;
}

static bool verifyField(Walk *walk, const void *table, TfcLiteFieldId id) {
  const TfcLiteField *field = &tfcLiteFields[id];
  const void *place = tfcFlatField(table, field->slot);
  if (!place) return true;
  bool isScalar = !field->isVector && field->kind < kTfcLiteString;
  size_t size = isScalar ? tfcLiteSize(field->kind) : sizeof(TfcFlatOffset);
  if (!inside(walk, tfcFlatHasBytes(walk->file, place, size))) return false;
  reach(walk, place, size);
  if (isScalar)
    return !field->members || !field->members->tables ||
           tfcLiteInt(table, id) < field->members->count ||
           fail(walk,
                tfcFormat(walk->arena, "is %lld, an unknown kind of table from a newer schema",
                          (long long)tfcLiteInt(table, id))
                    .data);
  if (!inside(walk, tfcFlatHasOffset(walk->file, place))) return false;
  if (field->isVector || field->kind == kTfcLiteString)
    return verifyVector(walk, tfcFlatFollow(place), id);
  TfcLiteTableId kind = field->kind == kTfcLiteUnion ? tfcLiteUnionTable(table, id) : field->table;
  return !kind || verifyTable(walk, tfcFlatFollow(place), kind);
}

// The schema has no cycle, so the recursion is shallow.
static bool verifyTable(Walk *walk, const void *table, TfcLiteTableId kind) {
  if (!inside(walk, tfcFlatHasTable(walk->file, table))) return false;
  int slots = tfcFlatSlotCount(table), known = 0;
  if (!visit(walk, 1 + (size_t)slots / 8)) return false;
  reach(walk, table, sizeof(TfcFlatOffset));
  reach(walk, tfcFlatEndOfSlots(table), 0);
  TFC_FOR_EACH_LITE_FIELD(id, kind) {
    known = tfcLiteFields[id].slot + 1;
    if (verifyField(walk, table, id)) continue;
    walk->path = tfcFormat(walk->arena, ".%s%s", tfcLiteFields[id].name, walk->path).data;
    return false;
  }
  for (int slot = known; slot < slots; ++slot)
    if (tfcFlatField(table, slot))
      return fail(walk, tfcFormat(walk->arena,
                                  "has a field %d, which a newer schema has added to %s and which "
                                  "cannot be kept",
                                  slot, tfcLiteTables[kind].name)
                            .data);
  return true;
}

const char *tfcVerifyLiteEncoding(TfcArena *arena, MlirStringRef file, size_t *end) {
  Walk walk = {arena, file, (int64_t)file.length * kTfcMaxLiteVisitsPerByte, .path = ""};
  bool isValid = inside(&walk, tfcFlatHasOffset(file, file.data)) &&
                 verifyTable(&walk, tfcFlatFollow(file.data), lite_Model);
  *end = walk.end;
  return isValid ? NULL : tfcFormat(arena, "model%s %s", walk.path, walk.problem).data;
}
