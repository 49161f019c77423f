// Lets the inliner have the functions that asked to be left alone.
#include "pass/pass.h"

static bool stripNoinline(TfcRun *run, MlirOperation module) {
  TFC_FOR_EACH (function, tfcFunctions(run, module)) tfcRemoveAttr(run, function, mark_tf_noinline);
  return true;
}

const TfcPassDef tfcStripNoinlineAttributePass = {
    .name = "tf-strip-noinline-attribute",
    .anchor = "builtin.module",
    .summary = "Remove tf._noinline from functions",
    .description = "`inline` may then inline them. Calls keep their own `_noinline`.",
    .run = stripNoinline,
};
