// From executor graphs to functional IR.
#include "pass/forms.h"
#include "steps.h"

typedef struct {
  TfcRun *run;
  MlirOperation module;
} Work;

static void functionalize(void *data) {
  const Work *work = data;
  tfcRunPipeline(work->run, work->module, "tfc-functionalize-control-flow");
}

static bool isV1ControlFlow(MlirOperation op) {
  return tfcIsGraph(tfcParent(op)) && !tfcIsIsland(op) && !tfcIsOp(op, tf_executor_fetch);
}

MlirStringRef tfcLeaveGraphs(TfcRun *run, MlirOperation module) {
  MlirStringRef obstacle = {0};
  if (tfcFind(module, isV1ControlFlow).ptr)
    obstacle = tfcCatchError(run, functionalize, &(Work){run, module});
  TFC_FOR_EACH (function, tfcFunctions(run, module)) tfcDissolveGraphs(run, function);
  return obstacle;
}
