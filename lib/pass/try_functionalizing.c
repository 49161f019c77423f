#include "pass/try_functionalizing.h"

#include "dialect/tf_executor/executor.h"
#include "pass/pass.h"

typedef struct {
  TfcRun *run;
  MlirOperation module;
} Work;

static void functionalize(void *data) {
  const Work *work = data;
  tfcRunPipeline(work->run, work->module, "tfc-functionalize-control-flow");
}

bool tfcIsV1ControlFlowOp(MlirOperation op) {
  return tfcIsGraph(tfcParent(op)) && !tfcIsIsland(op) && !tfcIsOp(op, tf_executor_fetch);
}

MlirStringRef tfcTryFunctionalizing(TfcRun *run, MlirOperation module) {
  if (!tfcFind(module, tfcIsV1ControlFlowOp).ptr) return (MlirStringRef){0};
  return tfcCatchError(run, functionalize, &(Work){run, module});
}
