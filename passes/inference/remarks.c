// Tells the user why something stays.
#include "format/graphdef/origin.h"
#include "steps.h"

const char *tfcWhyGraphStays(TfcRun *run, MlirStringRef error) {
  if (!error.data) return "its graph has no functional form";
  return tfcFormat(run->arena, "its graph has no functional form: %.*s", TFC_FMT(error)).data;
}

const char *tfcDescribeObstacle(TfcRun *run, const char *program, MlirOperation op, bool writes) {
  MlirStringRef node = tfcOriginOf(run, tfcLocation(op)).node;
  const char *name = node.length ? tfcFormat(run->arena, " '%.*s'", TFC_FMT(node)).data : "";
  return tfcFormat(run->arena, "%s %s, in %.*s%s", program,
                   writes ? "may write it" : "needs its handle", TFC_FMT(tfcOpName(op)), name)
      .data;
}

void tfcRemarkKept(TfcRun *run, MlirOperation variable, MlirStringRef name, const char *reason) {
  ++run->counts[kTfcKeptCount];
  tfcRemark(variable, "variable '%.*s' is not frozen: %s", TFC_FMT(name), reason);
}
