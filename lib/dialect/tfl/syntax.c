// The custom syntax of tfl's ops.
#include "ops/syntax/terms.h"
#include "table/rows.h"

// `%a, %b {attrs} : T`, or the generic form without quotes.
static bool parseBinary(TfcRun *run, TfcParser *parser) {
  (void)run;
  bool isGeneric = tfcAcceptToken(parser, "(");
  if (!tfcParseOperands(parser, kTfcNoBrackets, kTfcAnyCount)) return false;
  if (isGeneric) return tfcParseToken(parser, ")") && tfcParseGenericRest(parser);
  MlirType type = tfcParseAttrDict(parser) ? tfcParseColonType(parser) : TFC_NO_TYPE;
  if (!type.ptr) return false;
  tfcAddParsedResult(parser, type);
  for (intptr_t i = 0; i < tfcParsedOperandCount(parser); ++i)
    if (!tfcResolveOperand(parser, i, type)) return false;
  return true;
}

static void printBinary(TfcRun *run, TfcPrinter *printer, MlirOperation op) {
  MlirType type = tfcResultType(op, 0);
  if (tfcOperandType(op, 0).ptr != type.ptr || tfcOperandType(op, 1).ptr != type.ptr) {
    tfcPrintGenericOp(printer, op, false);
    return;
  }
  tfcPrintText(printer, " ");
  tfcPrintOperands(printer, op, 0, tfcOperandCount(op));
  tfcPrintAttrs(run, printer, op, (TfcAttrs){0});
  tfcPrintText(printer, " : ");
  tfcPrintType(printer, type);
}

const TfcSyntax tfcLiteBinarySyntax = {NULL, parseBinary, printBinary};

static bool parseControlNode(TfcRun *run, TfcParser *parser) {
  MlirType token = tfcOwnType(run, dialect_tfl, "control");
  if (!tfcParseOperands(parser, kTfcOptionalParentheses, kTfcAnyCount)) return false;
  MlirOperation yield = tfcAcceptToken(parser, "controls")
                            ? tfcParseWrappedOp(run, parser, tfl_yield)
                            : tfcParseBody(run, parser, tfl_yield, (TfcInts){0});
  TFC_FOR_EACH_OPERAND (value, yield) tfcAddParsedResult(parser, tfcTypeOf(value));
  tfcAddParsedResult(parser, token);
  for (intptr_t i = 0; yield.ptr && i < tfcParsedOperandCount(parser); ++i)
    if (!tfcResolveOperand(parser, i, token)) return false;
  return yield.ptr && tfcParseAttrDict(parser);
}

static void printControlNode(TfcRun *run, TfcPrinter *printer, MlirOperation op) {
  (void)run;
  tfcPrintWrapper(printer, op, "controls");
}

const TfcHookRow tfcLiteSyntax[] = {
    TFC_HOOKS(.syntax = TFC_SYNTAX(NULL, parseControlNode, printControlNode), tfl_control_node),
    {0}};
