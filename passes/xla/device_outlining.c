#include "device_outlining.h"

#include "dialect/tf/tensor_types.h"

// The op's own result types, except where tf.Cast could not get there from what the body returns.
static TfcTypes functionResultTypes(TfcRun *run, MlirOperation op) {
  TfcTypes types = tfcResultTypes(run, op);
  for (intptr_t i = 0; i < types.count; ++i)
    if (!tfcIsTfTensor(types.data[i])) types.data[i] = tfcOperandType(tfcTerminator(op, 0), i);
  return types;
}

static void outline(TfcRun *run, MlirOperation op, TfcOpKind callKind) {
  MlirStringRef name = tfcStringAttr(op, mark_cluster_outlined_function_name);
  TfcValues captures = tfcCaptures(run, op);
  MlirOperation function = tfcOutlineRegion(run, op, 0, name.length ? name : tfcText("_func"),
                                            captures, functionResultTypes(run, op));
  tfcInsertSymbol(run, tfcModuleOf(op), TFC_NO_OP, function);

  // On a call, arg_attrs and res_attrs would have to describe the new operands and results.
  TfcAttrs attrs =
      tfcWithAttrs(run, tfcAttrs(run, op),
                   TFC_ATTRS({mark_cluster_outlined_function_name}, {attr_arg_attrs},
                             {attr_res_attrs}, {attr_func, tfcSymbolRef(run, function)}));
  TfcBuilder builder = tfcBefore(run, op);
  MlirOperation call = TFC_BUILD(&builder, callKind, captures, tfcResultTypes(run, op), attrs);
  tfcReplaceOp(run, op, tfcResults(run, call));
}

int64_t tfcOutlineDeviceOps(TfcRun *run, MlirOperation root, TfcOpKind kind, TfcOpKind call) {
  TfcOps ops = tfcCollect(run, root, kind);
  TFC_FOR_EACH (op, ops) outline(run, op, call);
  return ops.count;
  run->unchanged = !ops.count;
}
