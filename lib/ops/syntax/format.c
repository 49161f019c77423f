#include "ops/syntax/format.h"

#include "ops/syntax/terms.h"

static TfcAttrKind kindOfAttr(const TfcOpDef *def, const char *name) {
  for (const TfcAttrDef *attr = def->attrs.data; attr < def->attrs.data + def->attrs.count; ++attr)
    if (!strcmp(attr->name, name) && attr->rule && !attr->rule->isArray) return attr->rule->kind;
  return kTfcAttrAny;
}

// A string or a number has no type here: one that followed it would be the op's.
static bool parseAttr(TfcRun *run, TfcParser *parser, const TfcOpDef *def, const char *name) {
  MlirAttribute value = {0};
  int64_t number;
  switch (kindOfAttr(def, name)) {
  case kTfcAttrString: value = tfcParseString(parser); break;
  case kTfcAttrFlatSymbol: value = tfcParseSymbol(parser); break;
  case kTfcAttrI64: value = tfcParseI64(parser, &number) ? tfcMakeI64(run, number) : value; break;
  default: value = tfcParseAttribute(parser);
  }
  if (value.ptr) tfcSetParsedAttr(parser, name, value);
  return value.ptr;
}

static void printAttr(TfcPrinter *printer, const TfcOpDef *def, MlirOperation op,
                      const char *name) {
  switch (kindOfAttr(def, name)) {
  case kTfcAttrString: tfcPrintString(printer, tfcAttr(op, name)); break;
  case kTfcAttrI64: tfcPrintInt(printer, tfcIntAttr(op, name)); break;
  default: tfcPrintAttribute(printer, tfcAttr(op, name));
  }
}

typedef struct {
  TfcTypes operands, results;
  bool hasOperands, hasResults;
  intptr_t implied; // The first operands, which `operands` leaves out.
} Signature;

MlirType tfcImpliedType(TfcRun *run, const TfcTypeRule *rule) {
  return rule->dialect ? tfcOwnType(run, rule->dialect, rule->keyword)
                       : tfcTypeOfKind(run, rule->elements);
}

// The name in `word($name)`, and empty for any other word. `*before` becomes `word`.
static MlirStringRef wrappedAttr(MlirStringRef word, MlirStringRef *before) {
  *before = tfcTextSplit(&word, '(');
  return tfcTextConsume(&word, "$") ? tfcTextSplit(&word, ')') : (MlirStringRef){0};
}

static bool parseSignature(TfcRun *run, TfcParser *parser, bool mayBeShared, Signature *types) {
  MlirType type = mayBeShared ? tfcParseColonType(parser) : tfcParseFunctionType(parser);
  if (!type.ptr) return false;
  types->hasOperands = types->hasResults = true;
  if (mlirTypeIsAFunction(type)) {
    types->operands = tfcInputsOfType(run, type);
    types->results = tfcResultsOfType(run, type);
    return true;
  }
  while (types->operands.count < tfcParsedOperandCount(parser))
    TFC_PUSH(run->arena, types->operands, type);
  TFC_PUSH(run->arena, types->results, type);
  return true;
}

static bool parseWord(TfcRun *run, TfcParser *parser, const TfcOpDef *def, MlirStringRef word,
                      Signature *types) {
  MlirStringRef before, wrapped = wrappedAttr(word, &before);
  types->implied += tfcTextIsAny(word, TFC_NAMES("operand", "(operand)"));
  types->hasOperands |= tfcTextIs(word, "operand-types");
  types->hasResults |= tfcTextIs(word, "result-types");
  if (wrapped.length)
    return tfcParseToken(parser, tfcTextCopy(run->arena, before).data) &&
           tfcParseToken(parser, "(") &&
           parseAttr(run, parser, def, tfcTextCopy(run->arena, wrapped).data) &&
           tfcParseToken(parser, ")");
  if (tfcTextIs(word, "_")) return true;
  if (tfcTextIs(word, "operand")) return tfcParseOperand(parser);
  if (tfcTextIs(word, "(operand)"))
    return tfcParseToken(parser, "(") && tfcParseOperand(parser) && tfcParseToken(parser, ")");
  if (tfcTextIs(word, "operands")) return tfcParseOperands(parser, kTfcNoBrackets, kTfcAnyCount);
  if (tfcTextIs(word, "(operands)")) return tfcParseOperands(parser, kTfcParentheses, kTfcAnyCount);
  if (tfcTextIs(word, "attr-dict")) return tfcParseAttrDict(parser);
  if (tfcTextIs(word, "operand-types"))
    return !tfcParsedOperandCount(parser) || tfcParseColonTypes(run, parser, &types->operands);
  if (tfcTextIs(word, "result-types")) return tfcParseColonTypes(run, parser, &types->results);
  if (tfcTextIsAny(word, TFC_NAMES("function-type", "bracketed-type")))
    return parseSignature(run, parser, false, types);
  if (tfcTextIs(word, "shared-type")) return parseSignature(run, parser, true, types);
  const char *text = tfcTextCopy(run->arena, word).data;
  return *text == '$' ? parseAttr(run, parser, def, text + 1) : tfcParseToken(parser, text);
}

bool tfcParseByFormat(TfcRun *run, TfcParser *parser, const TfcOpDef *def) {
  Signature types = {0};
  const char *operands = NULL;
  for (MlirStringRef rest = tfcText(def->hooks.syntax->format); rest.length;) {
    MlirStringRef word = tfcTextSplit(&rest, ' ');
    if (tfcTextIs(word, "operands")) operands = tfcTextAhead(parser);
    if (!parseWord(run, parser, def, word, &types)) return false;
  }
  for (intptr_t i = 0; !types.hasResults && i < def->results.count; ++i)
    tfcAddParsedResult(parser, tfcImpliedType(run, def->results.data[i].rule));
  tfcAddParsedResults(parser, types.results);
  TfcTypes all = {0};
  while (all.count < types.implied)
    TFC_PUSH(run->arena, all, tfcImpliedType(run, def->operands.data[all.count].rule));
  TFC_PUSH_ALL(run->arena, all, types.operands);
  while (!types.hasOperands && all.count < tfcParsedOperandCount(parser))
    TFC_PUSH(run->arena, all, tfcImpliedType(run, def->operands.data[types.implied].rule));
  return tfcResolveOperands(parser, operands, all.count, all.data);
}

static bool sharesOneType(MlirOperation op) {
  MlirType type = tfcResultType(op, 0);
  TFC_FOR_EACH_OPERAND (operand, op)
    if (tfcTypeOf(operand).ptr != type.ptr) return false;
  return tfcResultCount(op) == 1 && !mlirTypeIsAFunction(type);
}

static void printTypes(TfcRun *run, TfcPrinter *printer, MlirOperation op, MlirStringRef word,
                       intptr_t implied) {
  bool isBracketed = tfcTextIs(word, "bracketed-type");
  if (isBracketed || (implied && tfcTextIs(word, "function-type"))) {
    TfcTypes inputs = tfcOperandTypes(run, op);
    isBracketed |= tfcResultCount(op) != 1;
    tfcPrintText(printer, " : (");
    tfcPrintTypes(printer, TFC_SLICE(inputs, implied, inputs.count));
    tfcPrintText(printer, isBracketed ? ") -> (" : ") -> ");
    tfcPrintTypes(printer, tfcResultTypes(run, op));
    tfcPrintText(printer, isBracketed ? ")" : "");
    return;
  }
  bool ofOperands = tfcTextIs(word, "operand-types");
  if (ofOperands && !tfcOperandCount(op)) return;
  tfcPrintText(printer, " : ");
  if (ofOperands) tfcPrintTypes(printer, tfcOperandTypes(run, op));
  else if (tfcTextIs(word, "result-types") || (tfcTextIs(word, "shared-type") && sharesOneType(op)))
    tfcPrintTypes(printer, tfcResultTypes(run, op));
  else tfcPrintFunctionType(printer, op);
}

static TfcAttrs attrsInFormat(TfcRun *run, const char *format) {
  TfcAttrs named = {0};
  for (MlirStringRef rest = tfcText(format); rest.length;) {
    MlirStringRef word = tfcTextSplit(&rest, ' ');
    MlirStringRef before, name = tfcTextConsume(&word, "$") ? word : wrappedAttr(word, &before);
    if (name.length) TFC_PUSH(run->arena, named, (TfcAttr){tfcTextCopy(run->arena, name).data});
  }
  return named;
}

void tfcPrintByFormat(TfcRun *run, TfcPrinter *printer, const TfcOpDef *def, MlirOperation op) {
  const char *format = def->hooks.syntax->format;
  intptr_t implied = 0;
  for (MlirStringRef rest = tfcText(format); rest.length;) {
    MlirStringRef word = tfcTextSplit(&rest, ' '), before, wrapped = wrappedAttr(word, &before);
    if (tfcTextIs(word, "attr-dict")) {
      tfcPrintAttrs(run, printer, op, attrsInFormat(run, format));
    } else if (tfcTextEndsWith(word, "-type") || tfcTextEndsWith(word, "-types")) {
      printTypes(run, printer, op, word, implied);
    } else if (*word.data != '$' && tfcTextHolds(word, "operand")) {
      bool isBare = *word.data != '(', isOne = !tfcTextHolds(word, "operands");
      intptr_t end = isOne ? implied + 1 : tfcOperandCount(op);
      tfcPrintText(printer, !isBare ? "(" : end > implied ? " " : "");
      tfcPrintOperands(printer, op, implied, end);
      tfcPrintText(printer, isBare ? "" : ")");
      implied += isOne;
    } else if (wrapped.length) {
      tfcPrintText(printer, tfcFormat(run->arena, " %.*s(", TFC_FMT(before)).data);
      printAttr(printer, def, op, tfcTextCopy(run->arena, wrapped).data);
      tfcPrintText(printer, ")");
    } else {
      const char *text = tfcTextCopy(run->arena, word).data;
      tfcPrintText(printer, *text == ',' ? "" : " ");
      if (*text == '$') printAttr(printer, def, op, text + 1);
      else if (*text != '_') tfcPrintText(printer, text);
    }
  }
}
