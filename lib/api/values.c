// Runs the passes that need the values of variables, with a host's source of them.
#include "pass/pass.h"
#include "pass/value_source.h"

static const char *const passNames[] = {
    [kTfcLiftVariables] = "tf-saved-model-lift-variables-test",
    [kTfcMarkInitializedVariables] = "tf-saved-model-mark-initialized-variables-test",
    [kTfcInitializeVariables] = "tf-saved-model-initialize-variables-in-session-init",
    [kTfcFreezeVariables] = "tf-freeze-variables-test-pass",
};

static bool useValues(TfcRun *run, MlirOperation module, TfcValueUse use, TfcValueSource source) {
  if ((size_t)use >= TFC_COUNT_OF(passNames))
    return tfcError(module, "%d is no use of values", (int)use);
  if (!source.get) return tfcOpError(module, "no session provided");
  if (!mlirOperationVerify(module)) return false;
  const TfcPassDef *def = tfcPassDefNamed(tfcText(passNames[use]));
  for (const char *const *name = def->dialects; *name; ++name)
    mlirContextGetOrLoadDialect(run->context, tfcText(*name));
  int64_t *counts = TFC_NEW(run->arena, int64_t, tfcPassCounterCount(def));
  TfcOps roots = TFC_OPS(module);
  if (tfcTextIs(tfcText(def->anchor), tfcNameOf(func_func))) roots = tfcFunctions(run, module);
  TFC_FOR_EACH (root, roots)
    if (tfcRunPass(def, root, &(TfcValueOptions){source}, counts, NULL) == kTfcPassFailed)
      return false;
  return mlirOperationVerify(module);
}

MlirLogicalResult tfcModuleUseValues(MlirModule module, TfcValueUse use, TfcValueSource source) {
  TfcArena arena = {0};
  bool succeeded = useValues(&(TfcRun){&arena, mlirModuleGetContext(module)},
                             mlirModuleGetOperation(module), use, source);
  tfcArenaFree(&arena);
  return succeeded ? mlirLogicalResultSuccess() : mlirLogicalResultFailure();
}
