#include "device_outlining.h"

#include "dialect/tf_tensor.h"

static const char kNameAttr[] = "_cluster_outlined_function_name";

// The op's own result types, except where tf.Cast could not get there from what the body returns.
static TfcTypes functionResultTypes(TfcRun *run, MlirOperation op) {
  TfcTypes types = tfcResultTypes(run, op);
  for (intptr_t i = 0; i < types.count; ++i)
    if (!tfcIsTfTensor(types.data[i])) types.data[i] = tfcOperandType(tfcTerminator(op, 0), i);
  return types;
}

static void outline(TfcRun *run, MlirOperation op, const char *callName) {
  MlirStringRef name = tfcStringAttr(op, kNameAttr);
  TfcValues captures = tfcCaptures(run, op);
  MlirOperation function = tfcOutlineRegion(run, op, 0, name.length ? name : tfcText("_func"),
                                            captures, functionResultTypes(run, op));
  tfcInsertSymbol(run, tfcModuleOf(op), TFC_NO_OP, function);

  // On a call, arg_attrs and res_attrs would have to describe the new operands and results.
  TfcAttrs attrs = tfcWithAttrs(
      run, tfcAttrs(run, op),
      TFC_ATTRS({kNameAttr}, {"arg_attrs"}, {"res_attrs"}, {"func", tfcSymbolRef(run, function)}));
  TfcBuilder builder = tfcBefore(run, op);
  MlirOperation call = TFC_BUILD(&builder, callName, captures, tfcResultTypes(run, op), attrs);
  tfcReplaceOp(run, op, tfcResults(run, call));
}

void tfcOutlineDeviceOps(TfcRun *run, MlirOperation root, const char *opName,
                         const char *callName) {
  TfcOps ops = tfcCollect(run, root, opName);
  TFC_FOR_EACH (op, ops) outline(run, op, callName);
  run->counts[0] += ops.count;
  run->unchanged = !ops.count;
}
