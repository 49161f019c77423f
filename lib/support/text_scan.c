#include "support/text_scan.h"

#include "support/bounds.h"
#include "support/map.h"
#include "support/text.h"

// MLIR recurses into every bracket, and into what an alias such as #loc1 or !type stands for.
typedef struct {
  TfcArena arena;
  const char *end;
  intptr_t depth;
  TfcTextScan found;
  TfcMap aliasDepths;   // Keyed by a hash of the name.
  const void *defining; // The latest alias to be defined, until the ops begin.
} Nesting;

static const char *after(const char *from, const char *end, char wanted) {
  const char *found = memchr(from, wanted, (size_t)(end - from));
  return found ? found + 1 : end;
}

static const char *afterString(Nesting *nesting, const char *at) {
  for (const char *start = at;;) {
    at = after(at, nesting->end, '"');
    if (at - start > nesting->found.longestString) nesting->found.longestString = at - start;
    const char *escapes = at - 1;
    while (escapes > start && escapes[-1] == '\\') --escapes;
    if (at == nesting->end || (at - 1 - escapes) % 2 == 0) return at;
  }
}

static bool isNameChar(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
         c == '$' || c == '-';
}

static intptr_t reach(Nesting *nesting, intptr_t depth) {
  TfcMapEntry *alias = nesting->defining
                           ? tfcMapAt(&nesting->arena, &nesting->aliasDepths, nesting->defining)
                           : NULL;
  if (alias && alias->number < depth) alias->number = depth;
  return depth;
}

// `*at` is just past the # or !. Returns the depth that the alias reaches here.
static intptr_t readAlias(Nesting *nesting, const char **at) {
  uintptr_t hash = (unsigned char)(*at)[-1];
  for (; *at < nesting->end && isNameChar(**at); ++*at) hash = hash * 1000003 + (unsigned char)**at;
  if (*at < nesting->end && **at == '.') return 0;
  const char *next = *at;
  while (next < nesting->end && *next == ' ') ++next;
  if (!nesting->depth && next < nesting->end && *next == '=') {
    nesting->defining = tfcNumberKey((intptr_t)hash);
    return 0;
  }
  const TfcMapEntry *alias = tfcMapFind(&nesting->aliasDepths, tfcNumberKey((intptr_t)hash));
  return alias ? reach(nesting, nesting->depth + alias->number) : 0;
}

// `at` is just past a <. If that opens an affine map or set, each operator in it may add a level.
static intptr_t affineOperators(const Nesting *nesting, const char *start, const char *at) {
  while (--at > start && at[-1] <= ' ') {
  }
  MlirStringRef before = {start, (size_t)(at - start)};
  if (!tfcTextEndsWith(before, "affine_map") && !tfcTextEndsWith(before, "affine_set")) return 0;
  intptr_t count = 0;
  for (at = after(at, nesting->end, '<'); at < nesting->end && count <= kTfcMaxNesting; ++at) {
    if (*at == '<' && (at + 1 == nesting->end || at[1] != '=')) break;
    if (*at == '>' && at[-1] != '-' && (at + 1 == nesting->end || at[1] != '=')) break;
    // The letters stand for mod, floordiv and ceildiv.
    count += strchr("-+*mv", *at) != NULL;
  }
  return count;
}

// `quote` opens a string.
static bool isEmptySymbolName(const char *start, const char *quote, const char *end) {
  if (quote + 1 == end || quote[1] != '"') return false;
  while (quote > start && strchr(" \t\r\n=", quote[-1])) --quote;
  MlirStringRef before = {start, (size_t)(quote - start)};
  return tfcTextEndsWith(before, "@") || tfcTextEndsWith(before, "sym_name") ||
         tfcTextEndsWith(before, "sym_name\"");
}

static void notePlaceholder(Nesting *nesting, const char *at) {
  MlirStringRef rest = {at, (size_t)(nesting->end - at)};
  if (!nesting->found.emptySymbolPlaceholder &&
      tfcTextStartsWith(rest, "@<<INVALID EMPTY SYMBOL>>"))
    nesting->found.emptySymbolPlaceholder = at;
}

// Where the text first nests too deeply, or null.
static const char *findDeepNesting(Nesting *nesting, const char *at) {
  static const bool matters[256] = {['"'] = true, ['/'] = true, ['#'] = true, ['!'] = true,
                                    ['%'] = true, ['@'] = true, ['('] = true, ['['] = true,
                                    ['{'] = true, ['<'] = true, [')'] = true, [']'] = true,
                                    ['}'] = true, ['>'] = true};
  for (const char *start = at, *end = nesting->end; at < end;) {
    char c = *at++;
    while (!matters[(unsigned char)c] && at < end) c = *at++;
    if (!matters[(unsigned char)c]) break;
    intptr_t reached = 0;
    switch (c) {
    case '"':
      nesting->found.mayHoldEmptySymbol |= isEmptySymbolName(start, at - 1, end);
      at = afterString(nesting, at);
      break;
    case '/': at = at < nesting->end && *at == '/' ? after(at, nesting->end, '\n') : at; break;
    case '#':
    case '!': reached = readAlias(nesting, &at); break;
    case '@': notePlaceholder(nesting, at - 1); __attribute__((fallthrough));
    case '%': nesting->defining = nesting->depth ? nesting->defining : NULL; break;
    case '(':
    case '[':
    case '{': reached = reach(nesting, ++nesting->depth); break;
    case '<':
      reached = reach(nesting, ++nesting->depth + affineOperators(nesting, start, at));
      break;
    default: nesting->depth -= nesting->depth && !(c == '>' && at - start > 1 && at[-2] == '-');
    }
    if (reached > kTfcMaxNesting) return at - 1;
  }
  return NULL;
}

TfcTextScan tfcScanText(MlirStringRef text) {
  Nesting nesting = {.end = text.data + text.length};
  nesting.found.tooDeep = findDeepNesting(&nesting, text.data);
  tfcArenaFree(&nesting.arena);
  return nesting.found;
}
