#include "ops/syntax/terms.h"

bool tfcSyntaxError(TfcRun *run, TfcParser *parser, const char *place, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  MlirStringRef message = tfcFormatList(run->arena, format, arguments);
  va_end(arguments);
  return tfcShimSyntaxError(parser, place, message);
}

bool tfcParseColonTypes(TfcRun *run, TfcParser *parser, TfcTypes *types) {
  if (!tfcParseToken(parser, ":")) return false;
  do {
    TFC_PUSH(run->arena, *types, tfcParseType(parser));
    if (!TFC_LAST(*types).ptr) return false;
  } while (tfcAcceptToken(parser, ","));
  return true;
}

MlirType tfcParseColonType(TfcParser *parser) {
  return tfcParseToken(parser, ":") ? tfcParseType(parser) : TFC_NO_TYPE;
}

TfcTypes tfcInputsOfType(TfcRun *run, MlirType function) {
  TfcTypes types = TFC_SIZED(run->arena, TfcTypes, mlirFunctionTypeGetNumInputs(function));
  for (intptr_t i = 0; i < types.count; ++i) types.data[i] = mlirFunctionTypeGetInput(function, i);
  return types;
}

TfcTypes tfcResultsOfType(TfcRun *run, MlirType function) {
  TfcTypes types = TFC_SIZED(run->arena, TfcTypes, mlirFunctionTypeGetNumResults(function));
  for (intptr_t i = 0; i < types.count; ++i) types.data[i] = mlirFunctionTypeGetResult(function, i);
  return types;
}

void tfcAddParsedResults(TfcParser *parser, TfcTypes types) {
  TFC_FOR_EACH (type, types) tfcAddParsedResult(parser, type);
}

MlirOperation tfcTerminateParsed(TfcRun *run, TfcParser *parser, MlirBlock block,
                                 TfcOpKind terminator, TfcValues values) {
  MlirOperation last = tfcLastOp(block);
  if (last.ptr && tfcShimIsTerminator(last)) return last;
  TfcBuilder builder = tfcAtEnd(run, block, tfcParsedLocation(parser));
  return TFC_BUILD(&builder, terminator, values);
}

MlirOperation tfcParseBody(TfcRun *run, TfcParser *parser, TfcOpKind terminator,
                           TfcInts arguments) {
  MlirRegion region = tfcParseRegion(parser, arguments.count, arguments.data);
  if (!region.ptr) return TFC_NO_OP;
  if (!mlirRegionGetFirstBlock(region).ptr)
    mlirRegionAppendOwnedBlock(region, mlirBlockCreate(0, NULL, NULL));
  MlirBlock block = mlirRegionGetFirstBlock(region);
  if (mlirBlockGetNextInRegion(block).ptr) {
    tfcSyntaxError(run, parser, NULL, "expects a single block region");
    return TFC_NO_OP;
  }
  MlirOperation last = tfcTerminateParsed(run, parser, block, terminator, (TfcValues){0});
  if (tfcIsOp(last, terminator)) return last;
  tfcSyntaxError(run, parser, NULL, "expects a %s terminator", tfcNameOf(terminator));
  return TFC_NO_OP;
}

void tfcPrintOperands(TfcPrinter *printer, MlirOperation op, intptr_t begin, intptr_t end) {
  for (intptr_t i = begin; i < end; ++i) {
    if (i > begin) tfcPrintText(printer, ", ");
    tfcPrintValue(printer, tfcOperand(op, i));
  }
}

void tfcPrintTypes(TfcPrinter *printer, TfcTypes types) {
  for (intptr_t i = 0; i < types.count; ++i) {
    if (i) tfcPrintText(printer, ", ");
    tfcPrintType(printer, types.data[i]);
  }
}

void tfcPrintAttrs(TfcRun *run, TfcPrinter *printer, MlirOperation op, TfcAttrs elided) {
  if (!tfcShimInherentAttrs(op).ptr) tfcPrintDiscardableAttrs(printer, op);
  else
    tfcPrintAttrDict(printer, tfcMakeDictionary(run, tfcWithAttrs(run, tfcAttrs(run, op), elided)));
}

MlirOperation tfcParseWrappedOp(TfcRun *run, TfcParser *parser, TfcOpKind terminator) {
  MlirRegion region = tfcParseRegionOfOneOp(parser);
  if (!region.ptr) return TFC_NO_OP;
  MlirBlock block = mlirRegionGetFirstBlock(region);
  return tfcTerminateParsed(run, parser, block, terminator, tfcResults(run, tfcFirstOp(block)));
}

// The short form has room for one location, and for no attributes of the wrapper or its terminator.
static bool isPlainWrapping(MlirOperation op, MlirOperation wrapped) {
  return tfcLocation(op).ptr == tfcLocation(wrapped).ptr &&
         !mlirOperationGetNumDiscardableAttributes(op);
}

void tfcPrintWrapper(TfcPrinter *printer, MlirOperation op, const char *keyword) {
  if (tfcOperandCount(op)) {
    tfcPrintText(printer, "(");
    tfcPrintOperands(printer, op, 0, tfcOperandCount(op));
    tfcPrintText(printer, ")");
  }
  tfcPrintText(printer, " ");
  MlirOperation wrapped = tfcSoleOpOfBlock(tfcBody(op, 0));
  if (wrapped.ptr && isPlainWrapping(op, wrapped) && isPlainWrapping(tfcNextOp(wrapped), wrapped)) {
    tfcPrintText(printer, keyword);
    tfcPrintText(printer, " ");
    tfcPrintGenericOp(printer, wrapped, true);
    return;
  }
  tfcPrintRegion(printer, mlirOperationGetRegion(op, 0), true);
  tfcPrintDiscardableAttrs(printer, op);
}

bool tfcParseI32List(TfcRun *run, TfcParser *parser, TfcInts *numbers) {
  if (!tfcParseToken(parser, "[")) return false;
  if (tfcAcceptToken(parser, "]")) return true;
  do {
    int32_t number;
    if (!tfcParseI32(parser, &number)) return false;
    TFC_PUSH(run->arena, *numbers, number);
  } while (tfcAcceptToken(parser, ","));
  return tfcParseToken(parser, "]");
}

void tfcPrintBytesAsHex(TfcRun *run, TfcPrinter *printer, MlirAttribute bytes) {
  (void)run;
  tfcPrintText(printer, " : \"0x");
  tfcPrintHex(printer, tfcAsString(bytes));
  tfcPrintText(printer, "\"");
}
