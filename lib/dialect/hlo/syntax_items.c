// The items of syntax that only one op has.
#include "dialect/hlo/syntax.h"
#include "ops/syntax/terms.h"

static void printAllOperands(const TfcHloText *text) {
  tfcPrintOperands(text->printer, text->op, 0, tfcOperandCount(text->op));
}

static void printParenthesized(const TfcHloText *text) {
  tfcPrintText(text->printer, "(");
  printAllOperands(text);
  tfcPrintText(text->printer, ")");
}

static bool setAttr(const TfcHloText *text, const char *name, MlirAttribute value) {
  if (value.ptr) tfcSetParsedAttr(text->parser, name, value);
  return value.ptr;
}

static bool parseKey(const TfcHloText *text, const char *key) {
  return tfcParseToken(text->parser, key) && tfcParseToken(text->parser, "=");
}

// %x [0:4, 1:7:2]
static const char *const rangeAttrs[] = {attr_start_indices, attr_limit_indices, attr_strides};

typedef struct {
  TfcHloText *text;
  TfcInts parts[3];
} Lists;

static bool parseRange(void *data) {
  Lists *lists = data;
  TfcParser *parser = lists->text->parser;
  int64_t range[] = {0, 0, 1};
  if (!tfcParseI64(parser, range) || !tfcParseToken(parser, ":") ||
      !tfcParseI64(parser, range + 1) ||
      (tfcAcceptToken(parser, ":") && !tfcParseI64(parser, range + 2)))
    return false;
  for (int i = 0; i < 3; ++i) TFC_PUSH(lists->text->run->arena, lists->parts[i], range[i]);
  return true;
}

static bool parseRanges(TfcHloText *text) {
  Lists lists = {text};
  if (!tfcParseOperand(text->parser) ||
      !tfcParseList(text->parser, kTfcSquareBrackets, parseRange, &lists))
    return false;
  for (int i = 0; i < 3; ++i)
    setAttr(text, rangeAttrs[i],
            tfcSpellHloList(text->run, text->dialect, kTfcHloList, lists.parts[i]));
  return true;
}

static void printRanges(TfcHloText *text) {
  TfcInts parts[3];
  for (int i = 0; i < 3; ++i) parts[i] = tfcHloInts(text->run, tfcShowHloAttr(text, rangeAttrs[i]));
  printAllOperands(text);
  tfcPrintText(text->printer, " [");
  for (intptr_t axis = 0; axis < parts[0].count; ++axis)
    for (int i = 0; i < 2 + (parts[2].data[axis] != 1); ++i) {
      tfcPrintText(text->printer, i ? ":" : axis ? ", " : "");
      tfcPrintInt(text->printer, parts[i].data[axis]);
    }
  tfcPrintText(text->printer, "]");
}

// batching_dims = [0] x [0], contracting_dims = [2] x [1]
static bool parseContraction(TfcHloText *text) {
  TfcRun *run = text->run;
  TfcParser *parser = text->parser;
  const TfcHloKey *keys = tfcHloStructNamed("dot")->keys;
  TfcInts lists[4] = {0};
  for (int i = *tfcTextAhead(parser) == 'b' ? 0 : 2; i < 4; i += 2)
    if (!parseKey(text, i ? "contracting_dims" : "batching_dims") ||
        !tfcParseHloInts(run, parser, &lists[i]) || !tfcParseToken(parser, "x") ||
        !tfcParseHloInts(run, parser, &lists[i + 1]) || (!i && !tfcParseToken(parser, ",")))
      return false;
  TfcAttrs entries = {0};
  for (int i = 0; i < 4; ++i)
    TFC_PUSH(run->arena, entries, (TfcAttr){keys[i].name, tfcMakeHloList(run, lists[i])});
  return setAttr(
      text, attr_dot_dimension_numbers,
      tfcShimAttrGet(text->dialect, "dot", tfcMakeDictionary(run, entries), TFC_NO_TYPE));
}

static void printContraction(TfcHloText *text) {
  MlirAttribute numbers = tfcHloPayload(tfcShowHloAttr(text, attr_dot_dimension_numbers), "dot");
  const TfcHloKey *keys = tfcHloStructNamed("dot")->keys;
  for (int i = tfcHloKeyInts(text->run, numbers, keys[0].name).count ? 0 : 2; i < 4; i += 2) {
    tfcPrintText(text->printer, i ? "contracting_dims = " : "batching_dims = ");
    tfcPrintHloInts(text->printer, tfcHloKeyInts(text->run, numbers, keys[i].name));
    tfcPrintText(text->printer, " x ");
    tfcPrintHloInts(text->printer, tfcHloKeyInts(text->run, numbers, keys[i + 1].name));
    if (!i) tfcPrintText(text->printer, ", ");
  }
}

// (%x, %k) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {stride = [1], pad = [[0, 1]]}
static const struct {
  const char *key, *attr;
} windowEntries[] = {{"stride", attr_window_strides},
                     {"pad", attr_padding},
                     {"lhs_dilate", attr_lhs_dilation},
                     {"rhs_dilate", attr_rhs_dilation},
                     {"reverse", attr_window_reversal}};

static bool parsePair(void *data) {
  Lists *lists = data;
  TfcHloText *text = lists->text;
  const char *place = tfcTextAhead(text->parser);
  intptr_t before = lists->parts->count;
  return tfcParseHloInts(text->run, text->parser, lists->parts) &&
         (lists->parts->count == before + 2 ||
          tfcSyntaxError(text->run, text->parser, place, "expected two numbers"));
}

static bool parseWindowEntry(void *data) {
  TfcHloText *text = data;
  for (intptr_t i = 0; i < TFC_COUNT_OF(windowEntries); ++i) {
    if (!tfcAcceptToken(text->parser, windowEntries[i].key)) continue;
    if (!tfcParseToken(text->parser, "=")) return false;
    if (strcmp(windowEntries[i].attr, attr_padding) != 0)
      return tfcParseHloAttr(text, windowEntries[i].attr);
    Lists lists = {text};
    return tfcParseList(text->parser, kTfcSquareBrackets, parsePair, &lists) &&
           setAttr(text, attr_padding, tfcMakeHloPairs(text->run, *lists.parts));
  }
  return tfcSyntaxError(text->run, text->parser, tfcTextAhead(text->parser),
                        "expected stride, pad, lhs_dilate, rhs_dilate or reverse");
}

static bool parseWindow(TfcHloText *text) {
  TfcParser *parser = text->parser;
  if (!tfcParseOperands(parser, kTfcParentheses, 2) || !parseKey(text, "dim_numbers")) return false;
  MlirAttribute layouts = tfcParseHloLayouts(text->run, parser);
  return layouts.ptr &&
         setAttr(text, attr_dimension_numbers,
                 tfcShimAttrGet(text->dialect, "conv", layouts, TFC_NO_TYPE)) &&
         tfcParseToken(parser, ",") && parseKey(text, "window") &&
         tfcParseList(parser, kTfcBraces, parseWindowEntry, text);
}

static void printPairs(TfcHloText *text) {
  TfcInts amounts = tfcHloInts(text->run, tfcShowHloAttr(text, attr_padding));
  tfcPrintText(text->printer, "[");
  for (intptr_t i = 0; i < amounts.count; i += 2) {
    tfcPrintText(text->printer, i ? ", " : "");
    tfcPrintHloInts(text->printer, TFC_SLICE(amounts, i, i + 2));
  }
  tfcPrintText(text->printer, "]");
}

static void printWindow(TfcHloText *text) {
  printParenthesized(text);
  tfcPrintText(text->printer, " dim_numbers = ");
  tfcPrintHloLayouts(text->run, text->printer,
                     tfcHloPayload(tfcShowHloAttr(text, attr_dimension_numbers), "conv"));
  tfcPrintText(text->printer, ", window = {");
  const char *separator = "";
  for (intptr_t i = 0; i < TFC_COUNT_OF(windowEntries); ++i) {
    if (!tfcHasAttr(text->op, windowEntries[i].attr)) continue;
    tfcPrintText(text->printer,
                 tfcFormat(text->run->arena, "%s%s = ", separator, windowEntries[i].key).data);
    separator = ", ";
    if (strcmp(windowEntries[i].attr, attr_padding) != 0)
      tfcPrintHloAttr(text, windowEntries[i].attr);
    else printPairs(text);
  }
  tfcPrintText(text->printer, "}");
}

// @target(%a, %b)
static bool parseTarget(TfcHloText *text) {
  MlirAttribute symbol = tfcParseSymbol(text->parser);
  return symbol.ptr &&
         setAttr(text, attr_call_target_name, tfcMakeText(text->run, tfcReferencedName(symbol))) &&
         tfcParseOperands(text->parser, kTfcParentheses, kTfcAnyCount);
}

static void printTarget(TfcHloText *text) {
  tfcPrintText(text->printer, "@");
  tfcPrintName(text->printer, tfcAsString(tfcShowHloAttr(text, attr_call_target_name)));
  printParenthesized(text);
}

// "name" %a, %b
static bool parseNamed(TfcHloText *text) {
  return setAttr(text, attr_name, tfcParseString(text->parser)) &&
         tfcParseOperands(text->parser, kTfcNoBrackets, kTfcAnyCount);
}

static void printNamed(TfcHloText *text) {
  tfcPrintString(text->printer, tfcShowHloAttr(text, attr_name));
  tfcPrintText(text->printer, tfcOperandCount(text->op) ? " " : "");
  printAllOperands(text);
}

// %t[0]
static bool parseElement(TfcHloText *text) {
  int32_t index;
  return tfcParseOperand(text->parser) && tfcParseToken(text->parser, "[") &&
         tfcParseI32(text->parser, &index) && tfcParseToken(text->parser, "]") &&
         setAttr(text, attr_index, tfcMakeI32(text->run, index));
}

static void printElement(TfcHloText *text) {
  printAllOperands(text);
  tfcPrintHloInts(text->printer, TFC_INTS(tfcAsInt(tfcShowHloAttr(text, attr_index), 0)));
}

// format = e5m10
static bool parseFormat(TfcHloText *text) {
  const char *place = tfcTextAhead(text->parser);
  MlirStringRef word;
  int64_t exponent, mantissa;
  if (!parseKey(text, "format") || !tfcParseKeyword(text->parser, &word)) return false;
  if (!tfcTextConsume(&word, "e") || !tfcTextToCount(tfcTextSplit(&word, 'm'), &exponent) ||
      !tfcTextToCount(word, &mantissa) || exponent > INT32_MAX || mantissa > INT32_MAX)
    return tfcSyntaxError(text->run, text->parser, place, "expected a format such as e5m10");
  return setAttr(text, attr_exponent_bits, tfcMakeI32(text->run, exponent)) &&
         setAttr(text, attr_mantissa_bits, tfcMakeI32(text->run, mantissa));
}

static void printFormat(TfcHloText *text) {
  tfcPrintText(text->printer, "format = e");
  tfcPrintInt(text->printer, tfcAsInt(tfcShowHloAttr(text, attr_exponent_bits), 0));
  tfcPrintText(text->printer, "m");
  tfcPrintInt(text->printer, tfcAsInt(tfcShowHloAttr(text, attr_mantissa_bits), 0));
}

const TfcHloItem tfcHloItems[] = {{"ranges", parseRanges, printRanges},
                                  {"contraction", parseContraction, printContraction},
                                  {"window", parseWindow, printWindow, .isTight = true},
                                  {"target", parseTarget, printTarget},
                                  {"named", parseNamed, printNamed},
                                  {"element", parseElement, printElement},
                                  {"format", parseFormat, printFormat},
                                  {0}};
