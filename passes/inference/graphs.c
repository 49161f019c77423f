// From executor graphs to functional IR.
#include "pass/forms.h"
#include "pass/try_functionalizing.h"
#include "steps.h"

MlirStringRef tfcLeaveGraphs(TfcRun *run, MlirOperation module) {
  MlirStringRef obstacle = tfcTryFunctionalizing(run, module);
  TFC_FOR_EACH (function, tfcFunctions(run, module)) tfcDissolveGraphs(run, function);
  return obstacle;
}
