// The text of enums, structs and the layouts of a convolution.
#include "dialect/hlo/attrs.h"
#include "ops/syntax/terms.h"

typedef struct {
  TfcRun *run;
  TfcParser *parser;
  TfcInts values;
} IntList;

static bool parseItem(void *data) {
  IntList *list = data;
  int64_t value = 1;
  if (tfcAcceptToken(list->parser, "false")) value = 0;
  else if (tfcAcceptToken(list->parser, "?")) value = INT64_MIN;
  else if (!tfcAcceptToken(list->parser, "true") && !tfcParseI64(list->parser, &value))
    return false;
  TFC_PUSH(list->run->arena, list->values, value);
  return true;
}

static bool parseInts(TfcRun *run, TfcParser *parser, TfcBrackets brackets, TfcInts *values) {
  IntList list = {run, parser, *values};
  bool parsed = tfcParseList(parser, brackets, parseItem, &list);
  *values = list.values;
  return parsed;
}

bool tfcParseHloInts(TfcRun *run, TfcParser *parser, TfcInts *values) {
  return parseInts(run, parser, kTfcSquareBrackets, values);
}

static void printItems(TfcPrinter *printer, TfcInts values) {
  for (intptr_t i = 0; i < values.count; ++i) {
    if (i) tfcPrintText(printer, ", ");
    if (values.data[i] == INT64_MIN) tfcPrintText(printer, "?");
    else tfcPrintInt(printer, values.data[i]);
  }
}

void tfcPrintHloInts(TfcPrinter *printer, TfcInts values) {
  tfcPrintText(printer, "[");
  printItems(printer, values);
  tfcPrintText(printer, "]");
}

MlirAttribute tfcParseHloCase(TfcRun *run, TfcParser *parser, const char *keyword) {
  const char *place = tfcTextAhead(parser);
  MlirStringRef name;
  if (!tfcParseKeyword(parser, &name)) return TFC_NO_ATTR;
  if (tfcTextIsAny(name, tfcHloEnumNamed(keyword)->cases)) return tfcMakeText(run, name);
  tfcSyntaxError(run, parser, place, "'%.*s' is no %s", TFC_FMT(name), keyword);
  return TFC_NO_ATTR;
}

static MlirAttribute parseKeyValue(TfcRun *run, TfcParser *parser, TfcHloKeyKind kind) {
  TfcInts list = {0};
  int64_t whole;
  double real;
  switch (kind) {
  case kTfcHloListKey:
    return tfcParseHloInts(run, parser, &list) ? tfcMakeHloList(run, list) : TFC_NO_ATTR;
  case kTfcHloIntKey: return tfcParseI64(parser, &whole) ? tfcMakeI64(run, whole) : TFC_NO_ATTR;
  case kTfcHloFloatKey:
    return tfcParseDouble(parser, &real)
               ? mlirFloatAttrDoubleGet(run->context, mlirF64TypeGet(run->context), real)
               : TFC_NO_ATTR;
  case kTfcHloAttrKey: return tfcParseAttribute(parser);
  case kTfcHloTypeKey: break;
  }
  MlirType type = tfcParseType(parser);
  return type.ptr ? mlirTypeAttrGet(type) : TFC_NO_ATTR;
}

static bool parseEntry(TfcRun *run, TfcParser *parser, const TfcHloStruct *def, TfcAttrs *entries) {
  const char *place = tfcTextAhead(parser);
  MlirStringRef name;
  if (!tfcParseKeyword(parser, &name)) return false;
  const TfcHloKey *key = def->keys;
  while (key->name && !tfcTextIs(name, key->name)) ++key;
  if (!key->name)
    return tfcSyntaxError(run, parser, place, "%s has no key '%.*s'", def->keyword, TFC_FMT(name));
  TFC_FOR_EACH (entry, *entries)
    if (entry.name == key->name)
      return tfcSyntaxError(run, parser, place, "duplicated `%s` entry", key->name);
  MlirAttribute value =
      tfcParseToken(parser, "=") ? parseKeyValue(run, parser, key->kind) : TFC_NO_ATTR;
  TFC_PUSH(run->arena, *entries, (TfcAttr){key->name, value});
  return value.ptr;
}

MlirAttribute tfcParseHloKeys(TfcRun *run, TfcParser *parser, const char *keyword) {
  const TfcHloStruct *def = tfcHloStructNamed(keyword);
  TfcAttrs entries = {0};
  for (bool more = true; more && *tfcTextAhead(parser) != '>'; more = tfcAcceptToken(parser, ","))
    if (!parseEntry(run, parser, def, &entries)) return TFC_NO_ATTR;
  if (!tfcParseToken(parser, ">")) return TFC_NO_ATTR;
  MlirAttribute given = tfcMakeDictionary(run, entries);
  for (const TfcHloKey *key = def->keys; key->name; ++key) {
    if (tfcEntry(given, key->name).ptr) continue;
    TFC_PUSH(run->arena, entries, (TfcAttr){key->name, tfcEmptyHloKey(run, key)});
    if (TFC_LAST(entries).value.ptr) continue;
    tfcSyntaxError(run, parser, NULL, "%s needs the key '%s'", keyword, key->name);
    return TFC_NO_ATTR;
  }
  return tfcMakeDictionary(run, entries);
}

void tfcPrintHloKeys(TfcRun *run, TfcPrinter *printer, const char *keyword, MlirAttribute payload) {
  const TfcHloStruct *def = tfcHloStructNamed(keyword);
  const char *separator = "";
  for (const TfcHloKey *key = def->keys; key->name; ++key) {
    MlirAttribute value = tfcEntry(payload, key->name);
    if (!def->printsEmptyKeys && value.ptr == tfcEmptyHloKey(run, key).ptr) continue;
    tfcPrintText(printer, tfcFormat(run->arena, "%s%s = ", separator, key->name).data);
    separator = ", ";
    if (key->kind == kTfcHloListKey) tfcPrintHloInts(printer, tfcAsInts(run, value));
    else if (key->kind == kTfcHloAttrKey) tfcPrintAttribute(printer, value);
    else tfcPrintAttributeWithoutType(printer, value);
  }
  tfcPrintText(printer, ">");
}

// The keys of `conv` are those of three layouts in turn: two lettered axes, then the spatial ones.
static const char *const letters[3][2] = {{"b", "f"}, {"i", "o"}, {"b", "f"}};
enum { kFirstLetter = -1, kSecondLetter = -2 };

typedef struct {
  IntList list;
  const char *const *letters;
} Layout;

static bool parseAxis(void *data) {
  Layout *layout = data;
  TfcParser *parser = layout->list.parser;
  int64_t role = kFirstLetter;
  if (tfcAcceptToken(parser, layout->letters[1])) role = kSecondLetter;
  else if (!tfcAcceptToken(parser, layout->letters[0]) && !tfcParseI64(parser, &role)) return false;
  TFC_PUSH(layout->list.run->arena, layout->list.values, role);
  return true;
}

// Swaps places and values in a list that has each of first, first + 1, ... once. Or else empty.
static TfcInts inverted(TfcRun *run, TfcInts values, int64_t first) {
  TfcInts places = TFC_SIZED(run->arena, TfcInts, values.count);
  bool *isSeen = TFC_NEW(run->arena, bool, values.count);
  for (intptr_t i = 0; i < values.count; ++i) {
    if (values.data[i] < first || values.data[i] >= first + values.count ||
        isSeen[values.data[i] - first])
      return (TfcInts){0};
    isSeen[values.data[i] - first] = true;
    places.data[values.data[i] - first] = i;
  }
  return places;
}

MlirAttribute tfcParseHloLayouts(TfcRun *run, TfcParser *parser) {
  const TfcHloKey *key = tfcHloStructNamed("conv")->keys;
  TfcAttrs entries = {0};
  for (int i = 0; i < 3; ++i, key += 3) {
    if (i && !tfcParseToken(parser, i == 1 ? "x" : "->")) return TFC_NO_ATTR;
    const char *place = tfcTextAhead(parser);
    Layout layout = {{run, parser}, letters[i]};
    if (!tfcParseList(parser, kTfcSquareBrackets, parseAxis, &layout)) return TFC_NO_ATTR;
    TfcInts axes = inverted(run, layout.list.values, kSecondLetter);
    if (axes.count < 2) {
      tfcSyntaxError(run, parser, place, "expected %s, %s and the spatial axes from 0, each once",
                     letters[i][0], letters[i][1]);
      return TFC_NO_ATTR;
    }
    TFC_PUSH_ALL(run->arena, entries,
                 TFC_ATTRS({key[0].name, tfcMakeI64(run, axes.data[1])},
                           {key[1].name, tfcMakeI64(run, axes.data[0])},
                           {key[2].name, tfcMakeHloList(run, TFC_SLICE(axes, 2, axes.count))}));
  }
  return tfcMakeDictionary(run, entries);
}

TfcInts tfcHloLayout(TfcRun *run, MlirAttribute payload, int which) {
  const TfcHloKey *key = tfcHloStructNamed("conv")->keys + 3 * (intptr_t)which;
  TfcInts axes = tfcIntsCopy(
      run->arena, TFC_INTS(tfcHloKeyInt(payload, key[0].name), tfcHloKeyInt(payload, key[1].name)));
  TFC_PUSH_ALL(run->arena, axes, tfcHloKeyInts(run, payload, key[2].name));
  return axes;
}

bool tfcAreHloLayouts(TfcRun *run, MlirAttribute payload) {
  for (int i = 0; i < 3; ++i)
    if (!inverted(run, tfcHloLayout(run, payload, i), 0).count) return false;
  return true;
}

void tfcPrintHloLayouts(TfcRun *run, TfcPrinter *printer, MlirAttribute payload) {
  for (int i = 0; i < 3; ++i) {
    const char *separator = i == 0 ? "[" : i == 1 ? "x[" : "->[";
    TFC_FOR_EACH (role, inverted(run, tfcHloLayout(run, payload, i), 0)) {
      tfcPrintText(printer, separator);
      separator = ", ";
      if (role < 2) tfcPrintText(printer, letters[i][role]);
      else tfcPrintInt(printer, role - 2);
    }
    tfcPrintText(printer, "]");
  }
}

static MlirAttribute closed(TfcParser *parser, MlirAttribute payload) {
  return payload.ptr && tfcParseToken(parser, ">") ? payload : TFC_NO_ATTR;
}

static MlirAttribute parseConv(TfcRun *run, TfcParser *parser) {
  if (!tfcParseToken(parser, "<")) return TFC_NO_ATTR;
  return tfcAcceptToken(parser, "raw") ? tfcParseHloKeys(run, parser, "conv")
                                       : closed(parser, tfcParseHloLayouts(run, parser));
}

static void printConv(TfcRun *run, TfcPrinter *printer, MlirAttribute payload) {
  bool isRaw = !tfcAreHloLayouts(run, payload);
  tfcPrintText(printer, isRaw ? "<raw " : "<");
  if (isRaw) {
    tfcPrintHloKeys(run, printer, "conv", payload);
    return;
  }
  tfcPrintHloLayouts(run, printer, payload);
  tfcPrintText(printer, ">");
}

static MlirAttribute parseMode(TfcRun *run, TfcParser *parser) {
  return tfcParseToken(parser, "<")
             ? closed(parser, tfcParseHloCase(run, parser, "result_accuracy_mode"))
             : TFC_NO_ATTR;
}

static void printMode(TfcRun *run, TfcPrinter *printer, MlirAttribute payload) {
  tfcPrintText(printer, tfcFormat(run->arena, "<%.*s>", TFC_FMT(tfcAsString(payload))).data);
}

static MlirAttribute parseBounds(TfcRun *run, TfcParser *parser) {
  TfcInts bounds = {0};
  return parseInts(run, parser, kTfcAngleBrackets, &bounds) ? tfcMakeHloList(run, bounds)
                                                            : TFC_NO_ATTR;
}

static void printBounds(TfcRun *run, TfcPrinter *printer, MlirAttribute payload) {
  tfcPrintText(printer, "<");
  printItems(printer, tfcAsInts(run, payload));
  tfcPrintText(printer, ">");
}

static void printCase(TfcRun *run, TfcPrinter *printer, MlirAttribute payload) {
  tfcPrintText(printer, tfcFormat(run->arena, " %.*s", TFC_FMT(tfcAsString(payload))).data);
}

// The hooks of an attribute are not told its keyword.
#define ENUMS(X)                                                                                   \
  X(comparison_direction)                                                                          \
  X(comparison_type) X(fft_type) X(precision) X(rng_algorithm) X(rng_distribution) X(transpose)
#define STRUCTS(X)                                                                                 \
  X(dot) X(gather) X(scatter) X(dot_algorithm) X(output_operand_alias) X(result_accuracy)

#define DEFINE_ENUM(name)                                                                          \
  static MlirAttribute parse_##name(TfcRun *run, TfcParser *parser) {                              \
    return tfcParseHloCase(run, parser, #name);                                                    \
  }
#define DEFINE_STRUCT(name)                                                                        \
  static MlirAttribute parse_##name(TfcRun *run, TfcParser *parser) {                              \
    return tfcParseToken(parser, "<") ? tfcParseHloKeys(run, parser, #name) : TFC_NO_ATTR;         \
  }                                                                                                \
  static void print_##name(TfcRun *run, TfcPrinter *printer, MlirAttribute payload) {              \
    tfcPrintText(printer, "<");                                                                    \
    tfcPrintHloKeys(run, printer, #name, payload);                                                 \
  }
ENUMS(DEFINE_ENUM)
STRUCTS(DEFINE_STRUCT)

#define ENUM_ROW(name) {#name, parse_##name, printCase},
#define STRUCT_ROW(name) {#name, parse_##name, print_##name},
const TfcAttrSyntax tfcHloAttrSyntax[] = {{"conv", parseConv, printConv},
                                          {"result_accuracy_mode", parseMode, printMode},
                                          {"bounds", parseBounds, printBounds},
                                          ENUMS(ENUM_ROW) STRUCTS(STRUCT_ROW){0}};
