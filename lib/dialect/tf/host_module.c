#include "dialect/tf/host_module.h"

#include "support/text_scan.h"

// Verifying such a module parses those within it, each with a stack of its own brackets.
enum { kMaxModulesWithinEachOther = 2 };
static _Thread_local int depth;

typedef struct {
  MlirContext context;
  MlirStringRef text;
  MlirModule module;
} Parse;

static void parse(void *data) {
  Parse *work = data;
  work->module = mlirModuleCreateParse(work->context, work->text);
}

MlirModule tfcParseEmbeddedModule(TfcRun *run, MlirStringRef text, MlirStringRef *reason) {
  // The parser needs a NUL behind the text.
  Parse work = {run->context, tfcFormat(run->arena, "%.*s", TFC_FMT(text))};
  *reason = tfcText("It nests too deeply.");
  if (depth == kMaxModulesWithinEachOther || tfcScanText(work.text).tooDeep) return work.module;
  ++depth;
  *reason = tfcCatchError(run, parse, &work);
  --depth;
  return work.module;
}

MlirModule tfcParseHostModule(TfcRun *run, MlirOperation op, MlirStringRef *reason) {
  return tfcParseEmbeddedModule(run, tfcStringAttr(op, attr_host_mlir_module), reason);
}

MlirOperation tfcHostFunction(MlirModule module) {
  TFC_FOR_EACH_OP (op, mlirModuleGetBody(module))
    if (tfcIsFunction(op) && tfcTextIs(tfcSymbolName(op), "host_func")) return op;
  return TFC_NO_OP;
}
