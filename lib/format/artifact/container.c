#include "format/artifact/container.h"

#include "support/bounds.h"
#include "support/text_scan.h"

enum {
  kStrings,
  kDialects,
  kEntries,
  kEntrySizes,
  kOps,
  kResources,
  kResourceSizes,
  kDialectVersions,
  kProperties,
  kSectionCount
};
// The versions of the bytecode from which it has these.
enum {
  kWithDialectVersions = 1,
  kWithNestedSections = 2,
  kWithUseOrders = 3,
  kWithOptionalLocations = 4,
  kWithProperties = 5,
  kNewest = 6
};
enum {
  kHasAttrs = 1,
  kHasResults = 2,
  kHasOperands = 4,
  kHasSuccessors = 8,
  kHasRegions = 16,
  kHasUseOrders = 32,
  kHasProperties = 64
};

typedef struct {
  TfcInts references;       // To other entries. The types follow the attributes.
  int height;               // Of its tree, once it is known, and -1 meanwhile.
  bool isFloat, needsFloat; // A builtin type, and a builtin number of one.
} Entry;

typedef struct {
  bool isDefined;
  int64_t uses, leastUses; // The second is what an order of its uses takes for granted.
} Value;
typedef TFC_VECTOR(Value) Values;

typedef struct {
  TfcArena *arena;
  const char *start, *problem;
  uint64_t version, attrCount;
  TfcTexts strings, dialects;
  TFC_VECTOR(Entry) entries;
} Check;

static bool require(Check *check, bool condition) {
  if (!condition && !check->problem) check->problem = "it is damaged";
  return !check->problem;
}

// After a problem these give nothing and 0, so that every loop ends.
static MlirStringRef take(Check *check, MlirStringRef *bytes, uint64_t count) {
  MlirStringRef taken = {bytes->data, require(check, count <= bytes->length) ? count : 0};
  if (taken.length) tfcTextDropFront(bytes, taken.length);
  return taken;
}

static uint8_t takeByte(Check *check, MlirStringRef *bytes) {
  MlirStringRef byte = take(check, bytes, 1);
  return byte.length ? (uint8_t)*byte.data : 0;
}

// The zeros at the low end of the first byte count the bytes that follow.
static uint64_t takeNumber(Check *check, MlirStringRef *bytes) {
  uint64_t first = takeByte(check, bytes), rest = 0;
  int more = first ? __builtin_ctzll(first) : 8;
  for (int i = 0; i < more; ++i) rest |= (uint64_t)takeByte(check, bytes) << 8 * i;
  return check->problem ? 0 : first ? (first | rest << 8) >> (more + 1) : rest;
}

static uint64_t below(Check *check, uint64_t number, uint64_t limit) {
  return require(check, number < limit) ? number : 0;
}
// Of things that each take at least a byte.
static uint64_t takeCount(Check *check, MlirStringRef *bytes) {
  uint64_t count = takeNumber(check, bytes);
  return below(check, count, bytes->length + 1);
}

static MlirStringRef takeSection(Check *check, MlirStringRef *bytes, int *kind) {
  enum { kIsAligned = 0x80 };
  uint8_t header = takeByte(check, bytes);
  *kind = (int)below(check, header & ~kIsAligned, kSectionCount);
  uint64_t length = takeNumber(check, bytes),
           alignment = header & kIsAligned ? takeNumber(check, bytes) : 1;
  if (require(check, alignment && alignment <= 8))
    take(check, bytes,
         (alignment - (uint64_t)(bytes->data - check->start) % alignment) % alignment);
  return take(check, bytes, length);
}

// Their lengths come first, from the last to the first.
static void checkStrings(Check *check, MlirStringRef bytes) {
  uint64_t count = takeCount(check, &bytes);
  check->strings = TFC_SIZED(check->arena, TfcTexts, (intptr_t)count);
  while (count-- && !check->problem) {
    uint64_t length = takeCount(check, &bytes);
    if (!require(check, length)) return;
    bytes.length -= length;
    check->strings.data[count] = mlirStringRefCreate(bytes.data + bytes.length, length - 1);
  }
}

static MlirStringRef textAt(Check *check, TfcTexts texts, uint64_t index) {
  return require(check, index < (uint64_t)texts.count) ? texts.data[index] : tfcText("");
}

static void checkDialects(Check *check, MlirStringRef bytes) {
  for (uint64_t count = takeCount(check, &bytes); count && !check->problem; --count) {
    uint64_t index = takeNumber(check, &bytes);
    bool hasFlag = check->version >= kWithDialectVersions;
    MlirStringRef name = textAt(check, check->strings, index >> hasFlag);
    if (require(check, !(hasFlag && index & 1)) &&
        !tfcTextIsAny(name, TFC_NAMES("builtin", "vhlo")))
      check->problem = tfcFormat(check->arena, "it has the dialect '%.*s', which is not supported",
                                 TFC_FMT(name))
                           .data;
    TFC_PUSH(check->arena, check->dialects, name);
  }
  if (check->version >= kWithOptionalLocations) takeCount(check, &bytes);
}

// By its code, the fields of an entry up to its last reference: an attribute, a type or a number,
// or in capitals a counted list of them. P is a list of pairs of attributes, and w a width. Of the
// builtin ones, an artifact needs only these.
static const char *const builtinAttrs[] = {
    "A", "P", "", [4] = "a", [6] = "t", "", "t", "t", "aa", "a", "A", "Aa", "aa", "", [22] = "aV"};
static const char *const builtinTypes[] = {"w", "", [3] = "", "", "", ""};
static const char *const vhloAttrs[] = {[1] = "A",  [6] = "P",  [8] = "t",    "t",
                                        [15] = "t", [17] = "t", [20] = "vvva"};
static const char *const vhloTypes[] = {[1] = "t",  [8] = "TT", [20] = "Vt", "aVt",
                                        [23] = "T", "vtt",      "t",         [30] = "vtt"};
#define FIELDS_IN(table, code) ((code) < TFC_COUNT_OF(table) ? (table)[code] : NULL)

static void addReferences(Check *check, Entry *entry, MlirStringRef bytes, bool isBuiltin,
                          bool isType) {
  uint64_t code = takeNumber(check, &bytes),
           typeCount = (uint64_t)check->entries.count - check->attrCount;
  const char *fields =
      isBuiltin ? (isType ? FIELDS_IN(builtinTypes, code) : FIELDS_IN(builtinAttrs, code))
      : isType  ? FIELDS_IN(vhloTypes, code)
                : FIELDS_IN(vhloAttrs, code);
  enum { kFirstFloatType = 3, kFloatAttr = 9 };
  entry->isFloat = isBuiltin && isType && code >= kFirstFloatType;
  entry->needsFloat = isBuiltin && !isType && code == kFloatAttr;
  if (!fields && isBuiltin && !check->problem)
    check->problem = tfcFormat(check->arena, "it has a builtin %s of the code %llu",
                               isType ? "type" : "attribute", (unsigned long long)code)
                         .data;
  for (; fields && *fields; ++fields)
    for (uint64_t count = *fields < 'a' ? takeCount(check, &bytes) << (*fields == 'P') : 1;
         count && !check->problem; --count) {
      uint64_t number = takeNumber(check, &bytes);
      if (strchr("aAP", *fields))
        TFC_PUSH(check->arena, entry->references, (int64_t)below(check, number, check->attrCount));
      if (strchr("tT", *fields))
        TFC_PUSH(check->arena, entry->references,
                 (int64_t)(check->attrCount + below(check, number, typeCount)));
      if (*fields == 'w') require(check, number >> 2 && number >> 2 <= 64 && (number & 3) != 3);
    }
}

static int heightOf(Check *check, int64_t index, int depth) {
  Entry *entry = &check->entries.data[index];
  if (entry->height || !require(check, depth < kTfcMaxBytecodeNesting))
    return require(check, entry->height > 0) ? entry->height : 0;
  int highest = 0;
  entry->height = -1;
  TFC_FOR_EACH (other, entry->references) {
    int height = heightOf(check, other, depth + 1);
    require(check, !entry->needsFloat || check->entries.data[other].isFloat);
    if (height > highest) highest = height;
  }
  require(check, highest < kTfcMaxBytecodeNesting);
  return entry->height = highest + 1;
}

static void checkEntries(Check *check, MlirStringRef sizes, MlirStringRef bytes) {
  check->attrCount = takeCount(check, &sizes);
  uint64_t count = check->attrCount + takeCount(check, &sizes), next = 0;
  check->entries.data = TFC_NEW(check->arena, Entry, count);
  check->entries.count = (intptr_t)count;
  while (next < count && !check->problem) {
    bool isBuiltin =
        tfcTextIs(textAt(check, check->dialects, takeNumber(check, &sizes)), "builtin");
    uint64_t end = next + below(check, takeNumber(check, &sizes),
                                (next < check->attrCount ? check->attrCount : count) - next + 1);
    for (; next < end && !check->problem; ++next) {
      uint64_t size = takeNumber(check, &sizes);
      MlirStringRef own = take(check, &bytes, size >> 1);
      if (size & 1)
        addReferences(check, &check->entries.data[next], own, isBuiltin, next >= check->attrCount);
      else require(check, own.length && !tfcScanText(tfcTextCopy(check->arena, own)).tooDeep);
    }
  }
  for (uint64_t i = 0; i < count && !check->problem; ++i) heightOf(check, (int64_t)i, 0);
}

// A region has places for all its values before those of the regions within it.
typedef struct {
  Values *values;
  intptr_t next, end;
} Scope;

static void defineValues(Check *check, Scope *scope, uint64_t count) {
  for (; count && require(check, scope->next < scope->end); --count)
    scope->values->data[scope->next++].isDefined = true;
}

// For the last `count` values.
static void checkUseOrders(Check *check, MlirStringRef *bytes, const Scope *scope, uint64_t count) {
  if (!require(check, count)) return;
  for (uint64_t orders = count > 1 ? takeCount(check, bytes) : 1; orders && !check->problem;
       --orders) {
    Value *value =
        &scope->values->data[(uint64_t)scope->next - count +
                             (count > 1 ? below(check, takeNumber(check, bytes), count) : 0)];
    uint64_t header = takeNumber(check, bytes);
    // Pairs of places come in twos.
    require(check, (header & 3) != 3);
    for (uint64_t places = below(check, header >> 1, bytes->length + 1); places; --places) {
      int64_t needed = (int64_t)below(check, takeNumber(check, bytes), INT32_MAX) + 1;
      if (needed > value->leastUses) value->leastUses = needed;
    }
  }
}

static void checkRegions(Check *check, MlirStringRef *bytes, Values *values, int depth);

static void checkOp(Check *check, MlirStringRef *bytes, Scope *scope, int depth) {
  takeNumber(check, bytes);
  uint8_t parts = takeByte(check, bytes);
  for (int i = 1 + !!(parts & kHasAttrs) + !!(parts & kHasProperties); i; --i)
    takeNumber(check, bytes);
  uint64_t results = parts & kHasResults ? takeCount(check, bytes) : 0;
  for (uint64_t i = 0; i < results; ++i) takeNumber(check, bytes);
  for (uint64_t count = parts & kHasOperands ? takeCount(check, bytes) : 0; count; --count) {
    uint64_t index = takeNumber(check, bytes);
    if (require(check,
                index < (uint64_t)scope->values->count && scope->values->data[index].isDefined))
      ++scope->values->data[index].uses;
  }
  require(check, !(parts & kHasSuccessors) &&
                     (check->version >= kWithProperties || !(parts & kHasProperties)));
  defineValues(check, scope, results);
  if (parts & kHasUseOrders && check->version >= kWithUseOrders)
    checkUseOrders(check, bytes, scope, results);
  if (parts & kHasRegions) checkRegions(check, bytes, scope->values, depth + 1);
}

static void checkBlock(Check *check, MlirStringRef *bytes, Scope *scope, int depth) {
  uint64_t header = takeNumber(check, bytes), arguments = header & 1 ? takeCount(check, bytes) : 0;
  for (uint64_t i = 0; i < arguments; ++i)
    if (takeNumber(check, bytes) & 1 || check->version < kWithOptionalLocations)
      takeNumber(check, bytes);
  require(check, depth || !(header & 1));
  defineValues(check, scope, arguments);
  if (header & 1 && check->version >= kWithUseOrders && takeByte(check, bytes))
    checkUseOrders(check, bytes, scope, arguments);
  for (uint64_t count = below(check, header >> 1, bytes->length + 1); count && !check->problem;
       --count)
    checkOp(check, bytes, scope, depth);
}

static void checkRegions(Check *check, MlirStringRef *bytes, Values *values, int depth) {
  uint64_t header = takeNumber(check, bytes);
  bool isIsolated = header & 1;
  int kind = kOps;
  MlirStringRef section;
  if (isIsolated && header >> 1 && check->version >= kWithNestedSections) {
    section = takeSection(check, bytes, &kind);
    bytes = &section;
  }
  Values own = {0};
  if (isIsolated) values = &own;
  require(check, kind == kOps && depth <= kTfcMaxInlinedNesting);
  for (uint64_t count = below(check, header >> 1, bytes->length + 1); count && !check->problem;
       --count) {
    // No op of StableHLO has several blocks.
    if (!below(check, takeNumber(check, bytes), 2)) continue;
    intptr_t first = values->count;
    for (uint64_t i = takeCount(check, bytes); i; --i)
      TFC_PUSH_OWNED(check->arena, *values, (Value){0});
    Scope scope = {values, first, values->count};
    checkBlock(check, bytes, &scope, depth);
    TFC_FOR_EACH (value, TFC_SLICE(*values, first, values->count))
      require(check, value.isDefined && value.uses >= value.leastUses);
    values->count = first;
  }
}

const char *tfcCheckContainer(TfcArena *arena, MlirStringRef bytes) {
  Check check = {arena, bytes.data};
  take(&check, &bytes, strlen("ML\xEFR"));
  check.version = takeNumber(&check, &bytes);
  if (check.version > kNewest) return "its bytecode is of a later MLIR";
  while (takeByte(&check, &bytes)) continue;
  MlirStringRef sections[kSectionCount] = {0};
  while (bytes.length && !check.problem) {
    int kind;
    MlirStringRef section = takeSection(&check, &bytes, &kind);
    require(&check, !sections[kind].data);
    sections[kind] = section;
  }
  checkStrings(&check, sections[kStrings]);
  checkDialects(&check, sections[kDialects]);
  checkEntries(&check, sections[kEntrySizes], sections[kEntries]);
  if (sections[kProperties].length) takeCount(&check, &sections[kProperties]);
  // An artifact has no resources.
  require(&check, !sections[kResources].length && sections[kResourceSizes].length <= 1);
  checkBlock(&check, &sections[kOps], &(Scope){&(Values){0}}, 0);
  return check.problem;
}
