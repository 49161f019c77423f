// Joins the rows of all dialects with their hooks, and finds the row of an op.
#include "dialect/tables.h"

#include <pthread.h>
#include <stdlib.h>

static const TfcOpDef *const rowTables[] = {tfcGeneratedTfOps, tfcTfRegionOps,   tfcExecutorOps,
                                            tfcDeviceOps,      tfcSavedModelOps, tfcLiteOps,
                                            tfcModelFormOps};
static const TfcHookRow *const *const hookTables[] = {
    tfcVerifierTables, tfcFolderTables, tfcCanonicalizerTables, tfcShapeTables, tfcEffectTables};

// Written once, under `joined`, and kept until the process ends.
static struct {
  TfcArena arena;
  TfcOpDef *rows; // Sorted by name.
  intptr_t count;
  const char *mistake;
} table;
static pthread_once_t joined = PTHREAD_ONCE_INIT;

static int compareName(MlirStringRef name, const char *other) {
  size_t length = strlen(other);
  int order = memcmp(name.data, other, name.length < length ? name.length : length);
  return order ? order : (name.length > length) - (name.length < length);
}

// The first row whose name is not less than `name`.
static intptr_t lowerBound(MlirStringRef name) {
  intptr_t low = 0, high = table.count;
  while (low < high) {
    intptr_t middle = low + (high - low) / 2;
    if (compareName(name, table.rows[middle].name) > 0) low = middle + 1;
    else high = middle;
  }
  return low;
}

#define ADD_HOOK(field)                                                                            \
  if (row->hooks.field) {                                                                          \
    if (def->hooks.field) table.mistake = def->name;                                               \
    def->hooks.field = row->hooks.field;                                                           \
  }

static void addHooks(TfcOpDef *def, const TfcHookRow *row) {
  def->traits |= row->traits;
  ADD_HOOK(verify)
  ADD_HOOK(verifyRegions)
  ADD_HOOK(verifySymbols)
  ADD_HOOK(fold)
  ADD_HOOK(canonicalize)
  ADD_HOOK(inferShapes)
  ADD_HOOK(effect)
}

static void addHooksByName(const char *pattern, const TfcHookRow *row) {
  MlirStringRef name = tfcText(pattern);
  bool isPrefix = tfcTextEndsWith(name, "*"), found = false;
  name.length -= isPrefix;
  for (TfcOpDef *def = table.rows + lowerBound(name); def < table.rows + table.count; ++def) {
    if (strncmp(def->name, pattern, name.length + !isPrefix) != 0) break;
    if (isPrefix && !(def->traits & kTfcOpModelled)) continue;
    addHooks(def, row);
    found = true;
  }
  if (!found) table.mistake = pattern;
}

static int compareRows(const void *a, const void *b) {
  return strcmp((*(const TfcOpDef *const *)a)->name, (*(const TfcOpDef *const *)b)->name);
}

static TfcOpDef withDerivedTraits(TfcOpDef def) {
  for (intptr_t i = 0; i < def.attrs.count; ++i) {
    const TfcAttrRule *rule = def.attrs.data[i].rule;
    if (rule && (rule->kind == kTfcAttrSymbol || rule->kind == kTfcAttrFlatSymbol))
      def.traits |= kTfcOpNamesFunctions;
  }
  return def;
}

static void join(void) {
  TFC_VECTOR(const TfcOpDef *) sorted = {0};
  for (intptr_t i = 0; i < TFC_COUNT_OF(rowTables); ++i)
    for (const TfcOpDef *def = rowTables[i]; def->name; ++def) TFC_PUSH(&table.arena, sorted, def);
  if (!sorted.count) return;
  qsort((void *)sorted.data, (size_t)sorted.count, sizeof(const TfcOpDef *), compareRows);
  table.rows = TFC_NEW(&table.arena, TfcOpDef, sorted.count);
  TFC_FOR_EACH (def, sorted) table.rows[table.count++] = withDerivedTraits(*def);

  for (intptr_t i = 0; i < TFC_COUNT_OF(hookTables); ++i)
    for (const TfcHookRow *const *rows = hookTables[i]; *rows; ++rows)
      for (const TfcHookRow *row = *rows; row->ops; ++row)
        for (const char *const *name = row->ops; *name; ++name) addHooksByName(*name, row);
}

const TfcOpDef *tfcAllOpDefs(intptr_t *count) {
  pthread_once(&joined, join);
  *count = table.count;
  return table.rows;
}

const char *tfcOpTableMistake(void) {
  pthread_once(&joined, join);
  return table.mistake;
}

const TfcOpDef *tfcOpDefNamed(MlirStringRef name) {
  pthread_once(&joined, join);
  intptr_t index = lowerBound(name);
  return index < table.count && tfcTextIs(name, table.rows[index].name) ? &table.rows[index] : NULL;
}

// The bridge makes the address of its row the TypeID of each op that it registers.
bool tfcIsRowId(MlirTypeID id) {
  pthread_once(&joined, join);
  return (uintptr_t)id.ptr - (uintptr_t)table.rows < (size_t)table.count * sizeof *table.rows;
}

const TfcOpDef *tfcOpDef(MlirOperation op) {
  if (!op.ptr) return NULL;
  MlirTypeID id = mlirOperationGetTypeID(op);
  if (tfcIsRowId(id)) return id.ptr;
  MlirStringRef name = tfcOpName(op);
  return tfcTextStartsWith(name, "tf") ? tfcOpDefNamed(name) : NULL;
}

bool tfcIsTableOp(MlirOperation op) { return op.ptr && tfcIsRowId(mlirOperationGetTypeID(op)); }

bool tfcHasTrait(MlirOperation op, uint32_t traits) {
  const TfcOpDef *def = tfcOpDef(op);
  return def && def->traits & traits;
}

static TfcSpan spanOf(TfcArgDefs args, intptr_t total, MlirOperation op, const char *segmentsName,
                      intptr_t declared) {
  intptr_t lists = 0, listsBefore = 0;
  for (intptr_t i = 0; i < args.count; ++i) {
    lists += args.data[i].isList;
    listsBefore += args.data[i].isList && i < declared;
  }
  if (!lists) return (TfcSpan){declared, 1};

  MlirAttribute segments = lists > 1 ? tfcAttr(op, segmentsName) : TFC_NO_ATTR;
  if (segments.ptr && tfcDeclaresAttr(tfcOpDef(op), segmentsName)) {
    TfcSpan span = {0, mlirDenseI32ArrayGetElement(segments, declared)};
    for (intptr_t i = 0; i < declared; ++i) span.begin += mlirDenseI32ArrayGetElement(segments, i);
    return span;
  }
  // Lists share the values evenly, and the last one takes what remains.
  intptr_t listed = total - (args.count - lists), length = listed / lists;
  intptr_t begin = declared - listsBefore + (listsBefore == lists ? listed : listsBefore * length);
  if (!args.data[declared].isList) return (TfcSpan){begin, 1};
  return (TfcSpan){begin, listsBefore == lists - 1 ? listed - listsBefore * length : length};
}

bool tfcDeclaresAttr(const TfcOpDef *def, const char *name) {
  for (intptr_t i = 0; def && i < def->attrs.count; ++i)
    if (!strcmp(def->attrs.data[i].name, name)) return true;
  return false;
}

TfcSpan tfcOperandSpan(const TfcOpDef *def, MlirOperation op, intptr_t declared) {
  return spanOf(def->operands, tfcOperandCount(op), op, "operandSegmentSizes", declared);
}

TfcSpan tfcResultSpan(const TfcOpDef *def, MlirOperation op, intptr_t declared) {
  return spanOf(def->results, tfcResultCount(op), op, "resultSegmentSizes", declared);
}
