// What the bridge asks of a row or a dialect on MLIR's behalf.
#pragma once
#include "table/dialect_def.h"

#ifdef __cplusplus
extern "C" {
#endif

// Checks everything that the row promises, and then runs its `verify` hook.
bool tfcVerifyOp(const TfcOpDef *def, MlirOperation op);
// What the row promises beyond attributes, types and the numbers of things.
bool tfcVerifyPlaceAndRegions(const TfcOpDef *def, MlirOperation op);
bool tfcVerifyOpByHook(const TfcOpDef *def, MlirOperation op);
bool tfcVerifyOpRegions(const TfcOpDef *def, MlirOperation op);
bool tfcVerifyOpSymbols(const TfcOpDef *def, MlirOperation op, TfcSymbolTables *tables);
bool tfcFoldOp(const TfcOpDef *def, MlirOperation op, const MlirAttribute *constants,
               TfcFolded *results);
// Whether MLIR may erase the op for these results. Unlike tfcErase, it adds no control edges.
bool tfcFoldKeepsDependences(MlirOperation op, const TfcFolded *results);
// What a kTfcOpConstant folds to. MLIR insists on an answer that tells different constants apart.
MlirAttribute tfcFoldConstant(MlirOperation op);

// Verifies the ops under `root` that have a row but that MLIR does not check against it, because
// they are unregistered or a host's. Passes may then rely on the rows in any context.
bool tfcVerifyForeignOps(MlirOperation root);

// The operands that the callee of a kTfcOpCall receives.
TfcSpan tfcCallArguments(const TfcOpDef *def, MlirOperation op);

// The name that a declared result prints with, and where it begins. Null if it has no values.
const char *tfcResultName(const TfcOpDef *def, MlirOperation op, intptr_t declared,
                          intptr_t *begin);

// For a row with custom syntax. Printing is false, with nothing printed, if the op does not fit it.
bool tfcParseOp(const TfcOpDef *def, MlirContext context, TfcParser *parser);
bool tfcPrintOp(const TfcOpDef *def, TfcPrinter *printer, MlirOperation op);
MlirType tfcParseOwnType(const TfcDialectDef *dialect, MlirContext context, TfcParser *parser);
MlirAttribute tfcParseOwnAttr(const TfcDialectDef *dialect, MlirContext context, TfcParser *parser,
                              MlirType type);
void tfcPrintOwnAttr(const TfcAttrSyntax *syntax, TfcPrinter *printer, MlirAttribute payload);

#ifdef __cplusplus
}
#endif
