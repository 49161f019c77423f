// Shows the module at some point of a pipeline.
#include "pass/pass.h"

#include <stdio.h>

enum { kMostElementsShown = 16 };

static bool printModule(TfcRun *run, MlirOperation module) {
  MlirOpPrintingFlags flags = mlirOpPrintingFlagsCreate();
  mlirOpPrintingFlagsElideLargeElementsAttrs(flags, kMostElementsShown);
  mlirOpPrintingFlagsElideLargeResourceString(flags, kMostElementsShown);
  mlirOpPrintingFlagsEnableDebugInfo(flags, false, false);
  // Otherwise it would read the modules around this one, which other threads may be changing.
  if (tfcParent(module).ptr) mlirOpPrintingFlagsUseLocalScope(flags);
  TfcTextBuffer buffer = {run->arena};
  mlirOperationPrintWithFlags(module, flags, tfcTextAppend, &buffer);
  mlirOpPrintingFlagsDestroy(flags);
  MlirStringRef text = tfcTextFinish(&buffer);
  (void)fwrite(text.data, 1, text.length, stderr);
  run->unchanged = true;
  return true;
}

const TfcPassDef tfcPrintPass = {
    .name = "tf-print",
    .anchor = "builtin.module",
    .summary = "Print the module to stderr",
    .description = "Leaves out locations, and the values of constants of more than 16 elements.",
    .run = printModule,
};
