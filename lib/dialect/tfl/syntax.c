// The custom syntax of tfl's binary ops: `%a, %b {attrs} : T`, or the generic form without quotes.
#include "ops/syntax/terms.h"
#include "table/rows.h"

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

const TfcHookRow tfcLiteSyntax[] = {TFC_HOOKS(.syntax = TFC_SYNTAX(NULL, parseBinary, printBinary),
                                              tfl_add, tfl_sub, tfl_mul, tfl_less, tfl_greater,
                                              tfl_logical_and),
                                    {0}};
