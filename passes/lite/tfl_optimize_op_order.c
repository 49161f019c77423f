// Looks rows up before they are dequantized.
#include "pass/pass.h"
#include "weights/tidy.h"

static bool reorder(TfcRun *run, MlirOperation function) {
  TFC_FOR_EACH (op, tfcCollect(run, function, tfl_dequantize))
    if (!tfcIsOp(tfcParent(op), tfl_control_node)) run->counts[0] += tfcSinkDequantize(run, op);
  return true;
}

const TfcPassDef tfcLiteOptimizeOpOrderPass = {
    .name = "tfl-optimize-op-order",
    .anchor = "func.func",
    .summary = "Dequantize after a gather or a slice, not before it",
    .description = "A `tfl.dequantize` with one scale moves below its only user, if that is a "
                   "gather or a slice with a smaller result. So a lookup converts its rows, and "
                   "not the table.",
    .differences = TFC_NAMES("It moves past no other op, and never with a scale for each slice."),
    .statistics = TFC_STATISTICS({"moves", "Ops that a dequantize has moved past"}),
    .run = reorder,
};
