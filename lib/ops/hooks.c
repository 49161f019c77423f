// Runs the hooks of a row, each in a run of its own.
#include "ops/hooks.h"

#include "ir/dependence.h"
#include "ir/verify_quietly.h"
#include "ops/fold/empty_results.h"
#include "ops/syntax/format.h"
#include "ops/verify/structure.h"

static bool runHook(bool (*hook)(TfcRun *, MlirOperation), MlirOperation op,
                    TfcSymbolTables *symbols) {
  TfcArena arena = {0};
  TfcRun run = {&arena, mlirOperationGetContext(op), .symbols = symbols};
  bool result = hook(&run, op);
  tfcArenaFree(&arena);
  return result;
}

bool tfcVerifyOp(const TfcOpDef *def, MlirOperation op) {
  return tfcVerifyStructure(def, op) && tfcVerifyOpByHook(def, op);
}

bool tfcVerifyOpByHook(const TfcOpDef *def, MlirOperation op) {
  return !def->hooks.verify || runHook(def->hooks.verify, op, NULL);
}

bool tfcVerifyOpRegions(const TfcOpDef *def, MlirOperation op) {
  return !def->hooks.verifyRegions || runHook(def->hooks.verifyRegions, op, NULL);
}

bool tfcVerifyOpSymbols(const TfcOpDef *def, MlirOperation op, TfcSymbolTables *tables) {
  return !def->hooks.verifySymbols || runHook(def->hooks.verifySymbols, op, tables);
}

// Sizes, axes and indices that an op rejects only make it fail if it runs, which it may never do.
static bool wouldInvalidateUser(TfcRun *run, MlirOperation op, const TfcFolded *results) {
  for (intptr_t i = 0; i < tfcResultCount(op); ++i)
    if (results[i].constant.ptr && tfcHasElements(tfcResultType(op, i), kTfcI32 | kTfcI64) &&
        tfcUsersRejectConstant(run, tfcResult(op, i), results[i].constant))
      return true;
  return false;
}

bool tfcFoldOp(const TfcOpDef *def, MlirOperation op, const MlirAttribute *constants,
               TfcFolded *results) {
  bool isEmpty = tfcFoldEmptyResults(def, op, results);
  if (!isEmpty && !def->hooks.fold) return false;
  TfcArena arena = {0};
  TfcRun run = {&arena, mlirOperationGetContext(op)};
  bool folded = (isEmpty || def->hooks.fold(&run, op, constants, results)) &&
                !wouldInvalidateUser(&run, op, results);
  tfcArenaFree(&arena);
  return folded;
}

bool tfcFoldKeepsDependences(MlirOperation op, const TfcFolded *results) {
  MlirValue kept = tfcIsUsed(tfcResult(op, 0)) ? results[0].value : TFC_NO_VALUE;
  TFC_FOR_EACH_OPERAND (operand, op)
    if (operand.ptr != kept.ptr && tfcIslandDependsOn(op, operand)) return false;
  return true;
}

MlirAttribute tfcFoldConstant(MlirOperation op) {
  MlirAttribute value = tfcValueOfConstant(op),
                written = value.ptr ? value : tfcAttr(op, attr_value);
  // No fold takes an array for a tensor.
  return value.ptr || !written.ptr ? value
                                   : mlirArrayAttrGet(mlirOperationGetContext(op), 1, &written);
}

static const TfcOpDef *foreignRow(MlirOperation op) {
  const TfcOpDef *def = tfcIsTableOp(op) ? NULL : tfcOpDef(op);
  return def && def->traits & kTfcOpModelled ? def : NULL;
}

static bool failsBeforeRegions(MlirOperation op) {
  const TfcOpDef *def = foreignRow(op);
  return def && !tfcVerifyOp(def, op);
}

static bool failsAfterRegions(MlirOperation op) {
  const TfcOpDef *def = foreignRow(op);
  return def && !tfcVerifyOpRegions(def, op);
}

bool tfcVerifyForeignOps(MlirOperation root) {
  return !tfcFind(root, failsBeforeRegions).ptr && !tfcFind(root, failsAfterRegions).ptr;
}

const char *tfcResultName(const TfcOpDef *def, MlirOperation op, intptr_t declared,
                          intptr_t *begin) {
  TfcSpan span = tfcResultSpan(def, op, declared);
  *begin = span.begin;
  return span.count > 0 && span.begin < tfcResultCount(op) ? def->results.data[declared].name
                                                           : NULL;
}

bool tfcParseOp(const TfcOpDef *def, MlirContext context, TfcParser *parser) {
  TfcArena arena = {0};
  TfcRun run = {&arena, context};
  const TfcSyntax *syntax = def->hooks.syntax;
  bool parsed = syntax->format ? tfcParseByFormat(&run, parser, def) : syntax->parse(&run, parser);
  tfcArenaFree(&arena);
  return parsed;
}

bool tfcPrintOp(const TfcOpDef *def, TfcPrinter *printer, MlirOperation op) {
  TfcArena arena = {0};
  TfcRun run = {&arena, mlirOperationGetContext(op)};
  const TfcSyntax *syntax = def->hooks.syntax;
  bool fits = !syntax->fits || syntax->fits(&run, op);
  if (fits) {
    tfcPrintText(printer, def->name);
    if (syntax->format) tfcPrintByFormat(&run, printer, def, op);
    else syntax->print(&run, printer, op);
  }
  tfcArenaFree(&arena);
  return fits;
}
