// The syntax of reduce and while.
#include "dialect/hlo/syntax.h"
#include "ops/syntax/terms.h"

static bool isCommutative(TfcOpKind kind) {
  return tfcIsKindAmong(kind, TFC_OP_KINDS(stablehlo_add, stablehlo_and, stablehlo_maximum,
                                           stablehlo_minimum, stablehlo_multiply, stablehlo_or,
                                           stablehlo_xor));
}

static bool parseAppliedBody(TfcHloText *text, MlirStringRef applied, MlirType type) {
  TfcOpKind kind = tfcOpKindNamed(applied);
  if (tfcParsedOperandCount(text->parser) != 2 || tfcHloKindIn(text->dialect, applied) != kind ||
      !isCommutative(tfcHloKindIn(dialect_stablehlo, applied)))
    return tfcSyntaxError(text->run, text->parser, NULL,
                          "expected one input, and a commutative binary op to apply");
  MlirLocation location = tfcParsedLocation(text->parser);
  MlirBlock body =
      mlirBlockCreate(2, (MlirType[]){type, type}, (MlirLocation[]){location, location});
  mlirRegionAppendOwnedBlock(tfcAddParsedRegion(text->parser), body);
  TfcBuilder builder = tfcAtEnd(text->run, body, location);
  MlirValue result = TFC_BUILD_VALUE(&builder, type, kind, tfcArguments(text->run, body));
  TFC_BUILD(&builder, tfcHloKindIn(text->dialect, tfcText("stablehlo.return")), TFC_VALUES(result));
  return true;
}

// The text pairs what the op and its block have as two halves.
static TfcInts halvesOfPairs(TfcRun *run, intptr_t pairs) {
  TfcInts order = {0};
  for (intptr_t i = 0; i < 2 * pairs; ++i) TFC_PUSH(run->arena, order, i % pairs * 2 + i / pairs);
  return order;
}

static bool parseReducer(TfcHloText *text) {
  TfcParser *parser = text->parser;
  intptr_t pairs = 0;
  if (!tfcParseToken(parser, "reducer")) return false;
  for (; tfcAcceptToken(parser, "("); ++pairs)
    if (!tfcParseArgument(parser).ptr || !tfcParseToken(parser, ",") ||
        !tfcParseArgument(parser).ptr || !tfcParseToken(parser, ")"))
      return false;
  TfcInts arguments = halvesOfPairs(text->run, pairs);
  return tfcParseRegion(parser, arguments.count, arguments.data).ptr;
}

static bool parseReduce(TfcRun *run, TfcParser *parser) {
  TfcHloText text = tfcStartHloText(run, tfcParsedName(parser));
  text.parser = parser;
  do {
    if (!tfcParseToken(parser, "(") || !tfcParseOperand(parser) || !tfcParseToken(parser, "init") ||
        !tfcParseToken(parser, ":") || !tfcParseOperand(parser) || !tfcParseToken(parser, ")"))
      return false;
  } while (tfcAcceptToken(parser, ","));
  MlirStringRef applied = {0};
  if ((tfcAcceptToken(parser, "applies") && !tfcParseKeyword(parser, &applied)) ||
      !tfcParseToken(parser, "across") || !tfcParseToken(parser, "dimensions") ||
      !tfcParseToken(parser, "=") || !tfcParseHloAttr(&text, attr_dimensions) ||
      !tfcParseAttrDict(parser))
    return false;
  MlirType type = tfcParseFunctionType(parser);
  if (!type.ptr) return false;
  TfcTypes types = tfcInputsOfType(run, type);
  if (types.count != tfcParsedOperandCount(parser))
    return tfcSyntaxError(run, parser, NULL, "expected a type for each operand");
  TfcInts order = halvesOfPairs(run, types.count / 2);
  for (intptr_t i = 0; i < order.count; ++i)
    if (!tfcResolveOperand(parser, order.data[i], types.data[i])) return false;
  tfcAddParsedResults(parser, tfcResultsOfType(run, type));
  return applied.data ? parseAppliedBody(&text, applied, TFC_LAST(types)) : parseReducer(&text);
}

// Null unless `applies` would give back the same body.
static MlirOperation appliedOp(TfcRun *run, MlirOperation op) {
  MlirOperation sole = tfcSoleOpOfRegion(op, 0);
  MlirStringRef name = tfcOpName(op);
  MlirType start = tfcOperandType(op, 1);
  bool isApplied = sole.ptr && isCommutative(tfcHloKind(sole)) && !tfcAttrs(run, sole).count &&
                   tfcInDialect(sole, tfcTextCopy(run->arena, tfcTextSplit(&name, '.')).data) &&
                   tfcOperandType(sole, 0).ptr == start.ptr &&
                   tfcOperandType(sole, 1).ptr == start.ptr &&
                   tfcResultType(sole, 0).ptr == start.ptr;
  return isApplied ? sole : TFC_NO_OP;
}

static void printReduce(TfcRun *run, TfcPrinter *printer, MlirOperation op) {
  TfcHloText text = {run, tfcOpDef(op), .printer = printer, .op = op};
  intptr_t count = tfcResultCount(op);
  for (intptr_t i = 0; i < count; ++i) {
    tfcPrintText(printer, i ? ", (" : "(");
    tfcPrintValue(printer, tfcOperand(op, i));
    tfcPrintText(printer, " init: ");
    tfcPrintValue(printer, tfcOperand(op, count + i));
    tfcPrintText(printer, ")");
  }
  MlirOperation applied = appliedOp(run, op);
  if (applied.ptr)
    tfcPrintText(printer, tfcFormat(run->arena, " applies %.*s", TFC_FMT(tfcOpName(applied))).data);
  tfcPrintText(printer, " across dimensions = ");
  tfcPrintHloAttr(&text, attr_dimensions);
  tfcPrintAttrs(run, printer, op, text.shown);
  tfcPrintText(printer, " : ");
  tfcPrintFunctionType(printer, op);
  if (applied.ptr) return;
  tfcPrintNewline(printer);
  tfcPrintText(printer, " reducer");
  for (intptr_t i = 0; i < count; ++i) {
    tfcPrintText(printer, "(");
    tfcPrintArgument(printer, tfcArgument(tfcBody(op, 0), i));
    tfcPrintText(printer, ", ");
    tfcPrintArgument(printer, tfcArgument(tfcBody(op, 0), count + i));
    tfcPrintText(printer, ") ");
  }
  tfcPrintText(printer, " ");
  tfcPrintRegion(printer, mlirOperationGetRegion(op, 0), false);
}

static bool parseCarried(void *parser) {
  return tfcParseArgumentName(parser) && tfcParseToken(parser, "=") && tfcParseOperand(parser);
}

static bool parseWhile(TfcRun *run, TfcParser *parser) {
  TfcTypes types = {0};
  if (!tfcParseList(parser, kTfcParentheses, parseCarried, parser) ||
      (tfcParsedOperandCount(parser) && !tfcParseColonTypes(run, parser, &types)) ||
      !tfcResolveOperands(parser, NULL, types.count, types.data) ||
      (tfcAcceptToken(parser, "attributes") && !tfcParseAttrDict(parser)))
    return false;
  tfcAddParsedResults(parser, types);
  for (intptr_t i = 0; i < types.count; ++i) tfcSetArgumentType(parser, i, types.data[i]);
  TfcInts arguments = tfcIntsRange(run->arena, 0, types.count);
  return tfcParseToken(parser, "cond") &&
         tfcParseRegion(parser, arguments.count, arguments.data).ptr &&
         tfcParseToken(parser, "do") && tfcParseRegion(parser, arguments.count, arguments.data).ptr;
}

static void printWhile(TfcRun *run, TfcPrinter *printer, MlirOperation op) {
  tfcPrintText(printer, "(");
  for (intptr_t i = 0; i < tfcOperandCount(op); ++i) {
    tfcPrintText(printer, i ? ", " : "");
    tfcPrintValue(printer, tfcArgument(tfcBody(op, 1), i));
    tfcPrintText(printer, " = ");
    tfcPrintValue(printer, tfcOperand(op, i));
  }
  tfcPrintText(printer, tfcOperandCount(op) ? ") : " : ")");
  tfcPrintTypes(printer, tfcOperandTypes(run, op));
  tfcPrintText(printer, tfcAttrs(run, op).count ? " attributes" : "");
  tfcPrintDiscardableAttrs(printer, op);
  tfcPrintNewline(printer);
  tfcPrintText(printer, "cond ");
  tfcPrintRegion(printer, mlirOperationGetRegion(op, 0), false);
  tfcPrintText(printer, " do ");
  tfcPrintRegion(printer, mlirOperationGetRegion(op, 1), false);
}

// The header has one type for an operand, two arguments and a result.
static bool hasOneTypeEach(TfcRun *run, MlirOperation op) {
  (void)run;
  if (tfcHasUnrankedHloValue(op)) return false;
  for (intptr_t i = 0; i < tfcOperandCount(op); ++i) {
    MlirType type = tfcOperandType(op, i);
    if (tfcResultType(op, i).ptr != type.ptr ||
        tfcTypeOf(tfcArgument(tfcBody(op, 0), i)).ptr != type.ptr ||
        tfcTypeOf(tfcArgument(tfcBody(op, 1), i)).ptr != type.ptr)
      return false;
  }
  return true;
}

static bool isRanked(TfcRun *run, MlirOperation op) {
  (void)run;
  return !tfcHasUnrankedHloValue(op);
}

const TfcSyntax tfcHloReduceSyntax = {NULL, parseReduce, printReduce, isRanked};
const TfcSyntax tfcHloWhileSyntax = {NULL, parseWhile, printWhile, hasOneTypeEach};
