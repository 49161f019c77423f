// Joins the rows of all dialects with their hooks, and finds the row of an op.
#include "support/text.h"
#include "table/dialect_def.h"

#include <ctype.h>
#include <pthread.h>
#include <stdlib.h>

// Written once, under `joined`.
TfcOpDef tfcRows[kTfcOpKindCount];
static const char *mistake;
static pthread_once_t joined = PTHREAD_ONCE_INIT;

// The first row whose name is not less than `name`.
static TfcOpDef *lowerBound(MlirStringRef name) {
  intptr_t low = 0, high = kTfcOpKindCount;
  while (low < high) {
    intptr_t middle = low + (high - low) / 2;
    if (tfcTextCompare(name, tfcText(tfcRows[middle].name)) > 0) low = middle + 1;
    else high = middle;
  }
  return tfcRows + low;
}

#define ADD_HOOK(field)                                                                            \
  if (row->hooks.field) {                                                                          \
    if (def->hooks.field) mistake = def->name;                                                     \
    def->hooks.field = row->hooks.field;                                                           \
  }

static void addHooks(TfcOpDef *def, const TfcHookRow *row) {
  def->traits |= row->traits;
  ADD_HOOK(verify)
  ADD_HOOK(verifyRegions)
  ADD_HOOK(verifySymbols)
  ADD_HOOK(fold)
  ADD_HOOK(inferShapes)
  ADD_HOOK(effect)
  ADD_HOOK(flow)
  ADD_HOOK(syntax)
  ADD_HOOK(numbersResults)
  ADD_HOOK(nameResult)
  ADD_HOOK(argumentName)
}

static void addHooksByPrefix(const TfcHookRow *row) {
  bool found = false;
  for (TfcOpDef *def = lowerBound(tfcText(row->prefix));
       def < tfcRows + kTfcOpKindCount && tfcTextStartsWith(tfcText(def->name), row->prefix);
       ++def) {
    if (!(def->traits & kTfcOpModelled)) continue;
    addHooks(def, row);
    found = true;
  }
  if (!found) mistake = row->prefix;
}

static void addHookTable(const TfcHookRow *row) {
  for (; row->ops || row->prefix; ++row) {
    for (const TfcOpKind *kind = row->ops; kind && *kind; ++kind) addHooks(&tfcRows[*kind], row);
    if (row->prefix) addHooksByPrefix(row);
  }
}

static TfcOpDef withDerivedTraits(TfcOpDef def) {
  for (intptr_t i = 0; i < def.attrs.count; ++i) {
    const TfcAttrRule *rule = def.attrs.data[i].rule;
    if (rule && (rule->kind == kTfcAttrSymbol || rule->kind == kTfcAttrFlatSymbol))
      def.traits |= kTfcOpNamesFunctions;
  }
  return def;
}

static int compareRows(const void *a, const void *b) {
  return strcmp((*(const TfcOpDef *const *)a)->name, (*(const TfcOpDef *const *)b)->name);
}

static void join(void) {
  TfcArena arena = {0};
  TFC_VECTOR(const TfcOpDef *) sorted = {0};
  static const TfcOpDef unknown = {"", kTfcOpNameOnly};
  TFC_PUSH(&arena, sorted, &unknown);
  for (const TfcOpDef *def = tfcMlirOps; def->name; ++def) TFC_PUSH(&arena, sorted, def);
  for (const TfcDialectDef *const *dialect = tfcDialects; *dialect; ++dialect)
    for (const TfcOpDef *const *table = (*dialect)->ops; table && *table; ++table)
      for (const TfcOpDef *def = *table; def->name; ++def) TFC_PUSH(&arena, sorted, def);
  // A file of rows that no dialect lists, or one that the build did not read, would shift all
  // kinds.
  if (sorted.count != kTfcOpKindCount) abort();
  qsort((void *)sorted.data, kTfcOpKindCount, sizeof(const TfcOpDef *), compareRows);
  for (intptr_t i = 0; i < kTfcOpKindCount; ++i) tfcRows[i] = withDerivedTraits(*sorted.data[i]);
  tfcArenaFree(&arena);

  for (const TfcDialectDef *const *dialect = tfcDialects; *dialect; ++dialect)
    for (const TfcHookRow *const *table = (*dialect)->hooks; table && *table; ++table)
      addHookTable(*table);
  for (const TfcDialectDef *const *dialect = tfcDialects; *dialect; ++dialect)
    for (TfcOpDef *def = lowerBound(tfcText((*dialect)->name));
         (*dialect)->completeRow && def < tfcRows + kTfcOpKindCount &&
         tfcDialectOf(def) == *dialect;
         ++def)
      (*dialect)->completeRow(def);
}

const TfcOpDef *tfcRowOf(TfcOpKind kind) {
  pthread_once(&joined, join);
  return &tfcRows[kind];
}

const char *tfcOpTableMistake(void) {
  pthread_once(&joined, join);
  return mistake;
}

TfcOpKind tfcOpKindNamed(MlirStringRef name) {
  // MLIR's own ops come here for every question, and a graph's for every node.
  static _Atomic TfcOpKind recent[256];
  uint32_t ending = 0;
  if (name.length >= sizeof ending)
    memcpy(&ending, name.data + name.length - sizeof ending, sizeof ending);
  _Atomic TfcOpKind *slot = &recent[(ending + name.length) * 0x9E3779B97F4A7C15 >> 56];
  TfcOpKind guess = *slot;
  if (guess && tfcTextIs(name, tfcRows[guess].name)) return guess;
  pthread_once(&joined, join);
  TfcOpKind kind = (TfcOpKind)(lowerBound(name) - tfcRows);
  if (kind == kTfcOpKindCount || !tfcTextIs(name, tfcRows[kind].name)) return kTfcUnknownOp;
  return *slot = kind;
}

TfcOpKind tfcOpKind(MlirOperation op) {
  if (!op.ptr) return kTfcUnknownOp;
  MlirTypeID id = mlirOperationGetTypeID(op);
  return tfcIsRowId(id) ? (TfcOpKind)((const TfcOpDef *)id.ptr - tfcRows)
                        : tfcOpKindNamed(tfcShimOpName(op));
}

bool tfcIsNamedAs(MlirOperation op, TfcOpKind kind) {
  MlirStringRef name = tfcShimOpName(op);
  const char *wanted = tfcNameOf(kind);
  return name.length && *name.data == *wanted && tfcTextIs(name, wanted);
}

static const TfcOpDef *described(TfcOpKind kind) {
  return kind && !(tfcRows[kind].traits & kTfcOpNameOnly) ? &tfcRows[kind] : NULL;
}

const TfcOpDef *tfcOpDefNamed(MlirStringRef name) { return described(tfcOpKindNamed(name)); }
const TfcOpDef *tfcOpDef(MlirOperation op) { return described(tfcOpKind(op)); }

bool tfcHasTrait(MlirOperation op, uint32_t traits) {
  const TfcOpDef *def = tfcOpDef(op);
  return def && def->traits & traits;
}

bool tfcDeclaresAttr(const TfcOpDef *def, const char *name) {
  for (intptr_t i = 0; def && i < def->attrs.count; ++i)
    if (!strcmp(def->attrs.data[i].name, name)) return true;
  return false;
}

const char *tfcAttrDefault(MlirOperation op, const char *name) {
  const TfcOpDef *def = tfcOpDef(op);
  for (const TfcAttrDefault *entry = def ? def->defaults : NULL; entry && entry->attr; ++entry)
    if (!strcmp(entry->attr, name)) return entry->value;
  return NULL;
}

const TfcDialectDef *tfcDialectOf(const TfcOpDef *def) {
  MlirStringRef name = tfcText(def->name), prefix = tfcTextSplit(&name, '.');
  const TfcDialectDef *const *dialect = tfcDialects;
  while (*dialect && !tfcTextIs(prefix, (*dialect)->name)) ++dialect;
  return *dialect;
}

static bool startsWithWord(MlirStringRef text, const char *word) {
  return tfcTextConsume(&text, word) &&
         (!text.length || !(isalnum((unsigned char)*text.data) || strchr("_.$", *text.data)));
}

bool tfcKnowsKeyword(const TfcDialectDef *dialect, MlirStringRef text, bool isType) {
  for (const TfcTypeDef *def = tfcTypeDefs; isType && def->kind; ++def)
    if (def->dialect && !strcmp(def->dialect, dialect->name) && startsWithWord(text, def->keyword))
      return true;
  for (const TfcAttrSyntax *syntax = dialect->attrs; !isType && syntax && syntax->keyword; ++syntax)
    if (startsWithWord(text, syntax->keyword)) return true;
  return false;
}
