// What the translations share: reading, keeping and verifying a module.
#include "common/old_syntax.h"
#include "common/text_check.h"
#include "tfpasses/tfpasses.h"
#include "translate.h"

static void destroyModule(void *module) { mlirModuleDestroy((MlirModule){module}); }

MlirModule tfcOwnModule(TfcRun *run, MlirModule module) {
  if (module.ptr) tfcArenaDefer(run->arena, destroyModule, (void *)module.ptr);
  return module;
}

bool tfcVerifyAndRun(MlirModule module, const char *pipeline) {
  return mlirLogicalResultIsSuccess(tfcModuleRunPipeline(module, tfcText(pipeline), NULL, NULL));
}

MlirOperation tfcParseModuleToExport(TfcRun *run, MlirStringRef file, MlirStringRef bytes) {
  tfcTextConsume(&bytes, "\xEF\xBB\xBF");
  if (!tfcTextStartsWith(bytes, "ML\xEFR") && !tfcCheckText(file, bytes, &(TfcTextScan){0}))
    return TFC_NO_OP;
  MlirModule parsed = tfcOwnModule(run, tfcBridgeParseModule(run->context, file, bytes));
  if (parsed.ptr) return mlirModuleGetOperation(parsed);
  tfcExplainOldSyntax(file, bytes);
  return TFC_NO_OP;
}
