// Gives each op its operands as the kind of tensor that it takes.
#include "lowering.h"
#include "support/device_name.h"

MlirValue tfcAsFallbackTensor(TfcTfrtFunction *f, MlirValue old, MlirStringRef device) {
  TfcRun *run = f->run;
  MlirValue value = tfcMapped(&f->values, old);
  if (tfcTypeOf(value).ptr != f->module->handle.ptr || !tfcIsTensor(tfcTypeOf(old))) return value;
  TfcDeviceName name;
  if (!device.length ||
      (tfcTextEndsWith(device, "CPU:0") && tfcParseDeviceName(device, &name) && !name.job.length))
    device = tfcText(TFC_DEFAULT_CPU);
  MlirAttribute attr = tfcMakeText(run, device);
  TfcMapEntry *known = tfcMapAtPair(run->arena, &f->tensors, value.ptr, attr.ptr);
  TfcBuilder after = tfcAfter(run, tfcDefiningOp(value));
  if (!known->value)
    known->value =
        (void *)TFC_BUILD_VALUE(&after, f->module->conversion.tensor,
                                tfrt_fallback_async_corert_tensorhandle_to_fallback_tensor,
                                TFC_VALUES(value), .attrs = TFC_ATTRS({mark_device, attr}))
            .ptr;
  return (MlirValue){known->value};
}

MlirValue tfcAsTensorHandle(TfcTfrtFunction *f, MlirValue old) {
  MlirValue value = tfcMapped(&f->values, old);
  if (tfcTypeOf(value).ptr == f->module->handle.ptr) return value;
  MlirStringRef device = tfcStringAttr(tfcDefiningOp(old), mark_device);
  if (!device.length || tfcTextEndsWith(device, "TPU_SYSTEM:0")) device = tfcText(TFC_DEFAULT_CPU);
  return TFC_BUILD_VALUE(
      &f->builder, f->module->handle, tfrt_fallback_async_fallback_tensor_to_corert_tensorhandle,
      TFC_VALUES(value), .attrs = TFC_ATTRS({mark_device, tfcMakeText(f->run, device)}));
}

TfcValues tfcTensorOperands(TfcTfrtFunction *f, MlirOperation op, intptr_t first,
                            TfcValues leading) {
  bool isOnHost = tfcIsPlainCall(op) || TFC_IS_ANY_OP(op, tf_If, tf_Case, tf_While, func_return);
  MlirStringRef device = isOnHost ? tfcText("") : tfcStringAttr(op, mark_device);
  TfcValues values = {0};
  TFC_PUSH_ALL(f->run->arena, values, leading);
  for (intptr_t i = first; i < tfcOperandCount(op); ++i)
    TFC_PUSH(f->run->arena, values, tfcAsFallbackTensor(f, tfcOperand(op, i), device));
  return values;
}

void tfcMapResults(TfcTfrtFunction *f, MlirOperation op, MlirOperation lowered) {
  intptr_t skipped = tfcResultCount(lowered) - tfcResultCount(op);
  for (intptr_t i = 0; i < tfcResultCount(op); ++i)
    tfcMapSet(f->run->arena, &f->values, tfcResult(op, i).ptr, tfcResult(lowered, i + skipped).ptr);
  if (skipped) tfcSetChain(f, op, tfcResult(lowered, 0));
}
