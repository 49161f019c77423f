// Checks that every function is in the form that TensorFlow can export.
#include "pass/export_form.h"
#include "pass/pass.h"

enum { kFunctionsCount };

static bool verifyForExport(TfcRun *run, MlirOperation module) {
  run->unchanged = true;
  TFC_FOR_EACH (function, tfcCollect(run, module, func_func)) {
    if (!tfcCheckExportForm(function)) return false;
    ++run->counts[kFunctionsCount];
  }
  return true;
}

const TfcPassDef tfcVerifyForExportPass = {
    .name = "tf-verify-for-export",
    .anchor = "builtin.module",
    .summary = "Check that each function is one graph whose islands each wrap one op",
    .description =
        "That is the form from which TensorFlow builds a GraphDef. The pass covers nested modules, "
        "rejects declarations, stops at the first error and changes nothing.",
    .statistics =
        TFC_STATISTICS([kFunctionsCount] = {"functions", "Functions found fit for export"}),
    .run = verifyForExport,
};
