// What the custom syntax of ops is written in, beyond the shims.
#pragma once
#include "ir/ir.h"

// Returns false. `place` is from tfcTextAhead, or null for the name.
bool tfcSyntaxError(TfcRun *run, TfcParser *parser, const char *place, const char *format, ...)
    TFC_PRINTF(4, 5);

// `: T, T`
bool tfcParseColonTypes(TfcRun *run, TfcParser *parser, TfcTypes *types);
// `: T`
MlirType tfcParseColonType(TfcParser *parser);
// The inputs or the results of a function type.
TfcTypes tfcInputsOfType(TfcRun *run, MlirType function);
TfcTypes tfcResultsOfType(TfcRun *run, MlirType function);
void tfcAddParsedResults(TfcParser *parser, TfcTypes types);
// Ends the block in a `terminator` of `values`, unless it has a terminator. Returns its last op.
MlirOperation tfcTerminateParsed(TfcRun *run, TfcParser *parser, MlirBlock block,
                                 TfcOpKind terminator, TfcValues values);
// A region of one block, which may leave out a `terminator` without operands. Returns that op.
MlirOperation tfcParseBody(TfcRun *run, TfcParser *parser, TfcOpKind terminator, TfcInts arguments);

// With commas between them, from `begin` up to `end`.
void tfcPrintOperands(TfcPrinter *printer, MlirOperation op, intptr_t begin, intptr_t end);
void tfcPrintTypes(TfcPrinter *printer, TfcTypes types);
static inline void tfcPrintDiscardableAttrs(TfcPrinter *printer, MlirOperation op) {
  tfcPrintAttrDict(printer, tfcShimDiscardableAttrs(op));
}
// The inherent ones too. `elided` has names with null values.
void tfcPrintAttrs(TfcRun *run, TfcPrinter *printer, MlirOperation op, TfcAttrs elided);

// One op in generic form, as a region in which a `terminator` gives its results. Returns that.
MlirOperation tfcParseWrappedOp(TfcRun *run, TfcParser *parser, TfcOpKind terminator);
// `(operands) keyword "op"(...)` where that reads back the same, and else the region in full.
void tfcPrintWrapper(TfcPrinter *printer, MlirOperation op, const char *keyword);
// `[1, 2]`, which it appends.
bool tfcParseI32List(TfcRun *run, TfcParser *parser, TfcInts *numbers);
// A string as ` : "0x01AB"`.
void tfcPrintBytesAsHex(TfcRun *run, TfcPrinter *printer, MlirAttribute bytes);
