// The job on a SavedModel or a GraphDef.
#include "pass/model_graph.h"
#include "variables.h"

static void leaveGraphs(TfcModelJob *job) {
  TfcRun *run = job->run;
  const char *reason = tfcWhyGraphStays(run, tfcLeaveGraphs(run, job->workshop));
  TFC_FOR_EACH (program, job->programs)
    if (tfcHoldsGraph(program->function)) tfcLeaveAlone(program, reason);
  TFC_FOR_EACH (function, tfcFunctions(run, job->workshop))
    if (!tfcIsPublic(function) && tfcHoldsGraph(function))
      tfcRemark(job->module, "function '%.*s' is not optimized: %s",
                TFC_FMT(tfcSymbolName(function)), reason);
}

static bool freezeAndSimplify(TfcModelJob *job, TfcModelVariables *variables) {
  TfcRun *run = job->run;
  bool freezes = ((const TfcInferenceOptions *)run->options)->freezes;
  for (bool isFirst = true;; isFirst = false) {
    intptr_t before = variables->frozenCount;
    if (freezes && !tfcFreezeUnwritten(variables)) return false;
    if (!isFirst && variables->frozenCount == before) break;
    // That may remove a branch with the only write of another variable.
    if (!tfcSimplifyForInference(run, job->workshop)) return false;
  }
  return tfcFinishSimplifying(run, job->workshop);
}

static bool namesControl(MlirOperation op) {
  if (!tfcIsOp(op, tf__TfcName)) return false;
  TFC_FOR_EACH_OPERAND (value, op)
    if (tfcIsControl(value)) return true;
  return false;
}

bool tfcOptimizeModel(TfcRun *run, MlirOperation module) {
  MlirOperation misnamed = tfcFind(tfcModelGraphOf(module), namesControl);
  if (misnamed.ptr) return tfcOpError(misnamed, "takes a control, which belongs on its island");
  TfcModelJob job = {run, module, tfcModelGraphOf(module),
                     .isGraphDef = !tfcEntry(tfcAttr(module, TFC_MODEL_ATTR), "index").ptr};
  tfcFindPrograms(&job);
  TfcModelVariables variables = tfcStartFreezing(&job);
  tfcOpenWorkshop(&job);
  leaveGraphs(&job);
  tfcNoteLastingWriters(&variables);
  tfcDropStayingPrograms(&job);
  tfcInlinePlainCalls(run, job.workshop);
  tfcMergeEqualPrograms(&job);
  if (!freezeAndSimplify(&job, &variables)) return false;

  bool fits = tfcFrozenWeightsFit(&variables);
  if (fits) tfcReportVariables(&variables);
  if (fits && (variables.frozenCount || tfcHasGained(&job))) {
    tfcInstallPrograms(&job);
  } else {
    if (fits) tfcRemark(module, "nothing to optimize");
    tfcErase(run, job.workshop);
    run->symbols = NULL;
  }
  if (((const TfcInferenceOptions *)run->options)->freezes && tfcModelSignatures(run, module).count)
    tfcSetAttr(run, module, TFC_FROZEN_ATTR, mlirUnitAttrGet(run->context));
  return true;
}
