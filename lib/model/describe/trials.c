// Which jobs would change a module. Only running one tells, so each runs on a copy.
#include "model/changes.h"
#include "model/describe/description.h"
#include "model/exportable.h"
#include "pass/pass.h"

#include <mlir-c/Diagnostics.h>

static MlirLogicalResult ignoreDiagnostic(MlirDiagnostic diagnostic, void *data) {
  (void)diagnostic, (void)data;
  return mlirLogicalResultSuccess();
}

static void detach(void *copy) { tfcShimAttach((MlirOperation){copy}, NULL); }

MlirOperation tfcTryOnCopy(TfcRun *run, MlirOperation module, const char *pipeline) {
  MlirOperation copy = tfcCopyForExport(run, module);
  tfcShimAttach(copy, tfcModelSource(module));
  tfcArenaDefer(run->arena, detach, copy.ptr);
  MlirDiagnosticHandlerID silence =
      mlirContextAttachDiagnosticHandler(run->context, ignoreDiagnostic, NULL, NULL);
  bool succeeded = mlirLogicalResultIsSuccess(
      tfcModuleRunPipeline(mlirModuleFromOperation(copy), tfcText(pipeline), NULL, NULL));
  mlirContextDetachDiagnosticHandler(run->context, silence);
  return succeeded ? copy : TFC_NO_OP;
}

static bool wouldChange(MlirOperation module, TfcCensus before, const TfcPassDef *def) {
  if (def->job.suggestion == kTfcNeverSuggested ||
      (def->job.concerns && !tfcFind(module, def->job.concerns).ptr))
    return false;
  if (def->job.suggestion == kTfcIfConcerned) return true;
  TfcArena arena = {0};
  TfcRun run = {&arena, mlirOperationGetContext(module)};
  MlirOperation copy = tfcTryOnCopy(&run, module, def->name);
  TfcChanges changes =
      copy.ptr ? tfcChangesBetween(&run, before, tfcTakeCensus(&run, copy)) : (TfcChanges){0};
  tfcArenaFree(&arena);
  return tfcHasChanges(&changes);
}

MlirAttribute tfcDescribeJobs(TfcRun *run, MlirOperation module) {
  TfcCensus before = tfcTakeCensus(run, module);
  TfcAttrValues jobs = {0};
  TFC_FOR_EACH (def, tfcJobs(run->arena))
    if (wouldChange(module, before, def))
      TFC_PUSH(
          run->arena, jobs,
          tfcMakeDictionary(run, TFC_ATTRS({"name", tfcMakeString(run, def->name)},
                                           {"purpose", tfcMakeString(run, def->job.purpose)})));
  return tfcMakeArray(run, jobs);
}
