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
} Signature;

static bool parseSignature(TfcRun *run, TfcParser *parser, bool mayBeShared, Signature *types) {
  MlirType type = mayBeShared ? tfcParseColonType(parser) : tfcParseFunctionType(parser);
  if (!type.ptr) return false;
  if (mlirTypeIsAFunction(type)) {
    *types = (Signature){tfcInputsOfType(run, type), tfcResultsOfType(run, type)};
    return true;
  }
  while (types->operands.count < tfcParsedOperandCount(parser))
    TFC_PUSH(run->arena, types->operands, type);
  TFC_PUSH(run->arena, types->results, type);
  return true;
}

static bool parseWord(TfcRun *run, TfcParser *parser, const TfcOpDef *def, MlirStringRef word,
                      Signature *types) {
  if (tfcTextIs(word, "operands")) return tfcParseOperands(parser, kTfcNoBrackets, kTfcAnyCount);
  if (tfcTextIs(word, "(operands)")) return tfcParseOperands(parser, kTfcParentheses, kTfcAnyCount);
  if (tfcTextIs(word, "attr-dict")) return tfcParseAttrDict(parser);
  if (tfcTextIs(word, "operand-types"))
    return !tfcParsedOperandCount(parser) || tfcParseColonTypes(run, parser, &types->operands);
  if (tfcTextIs(word, "result-types")) return tfcParseColonTypes(run, parser, &types->results);
  if (tfcTextIs(word, "function-type")) return parseSignature(run, parser, false, types);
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
  tfcAddParsedResults(parser, types.results);
  return tfcResolveOperands(parser, operands, types.operands.count, types.operands.data);
}

static bool sharesOneType(MlirOperation op) {
  MlirType type = tfcResultType(op, 0);
  TFC_FOR_EACH_OPERAND (operand, op)
    if (tfcTypeOf(operand).ptr != type.ptr) return false;
  return tfcResultCount(op) == 1 && !mlirTypeIsAFunction(type);
}

static void printTypes(TfcRun *run, TfcPrinter *printer, MlirOperation op, MlirStringRef word) {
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
    if (tfcTextConsume(&word, "$"))
      TFC_PUSH(run->arena, named, (TfcAttr){tfcTextCopy(run->arena, word).data});
  }
  return named;
}

void tfcPrintByFormat(TfcRun *run, TfcPrinter *printer, const TfcOpDef *def, MlirOperation op) {
  const char *format = def->hooks.syntax->format;
  for (MlirStringRef rest = tfcText(format); rest.length;) {
    MlirStringRef word = tfcTextSplit(&rest, ' ');
    if (tfcTextIs(word, "attr-dict")) {
      tfcPrintAttrs(run, printer, op, attrsInFormat(run, format));
    } else if (tfcTextEndsWith(word, "-type") || tfcTextEndsWith(word, "-types")) {
      printTypes(run, printer, op, word);
    } else if (tfcTextIs(word, "operands") || tfcTextIs(word, "(operands)")) {
      bool isBare = *word.data != '(';
      tfcPrintText(printer, !isBare ? "(" : tfcOperandCount(op) ? " " : "");
      tfcPrintOperands(printer, op, 0, tfcOperandCount(op));
      tfcPrintText(printer, isBare ? "" : ")");
    } else {
      const char *text = tfcTextCopy(run->arena, word).data;
      tfcPrintText(printer, *text == ',' ? "" : " ");
      if (*text == '$') printAttr(printer, def, op, text + 1);
      else tfcPrintText(printer, text);
    }
  }
}
