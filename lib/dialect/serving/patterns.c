// Spares conversions between the two kinds of tensor that TFRT has.
#include "dialect/serving/serving.h"
#include "rewrite/pattern.h"

static TfcOpKind namesake(MlirValue handle) {
  MlirOperation op = tfcDefiningOp(handle);
  return tfcIsOp(op, corert_const_dense_tensor)    ? tfrt_fallback_async_const_dense_tensor
         : tfcIsOp(op, corert_const_string_tensor) ? tfrt_fallback_async_const_string_tensor
                                                   : kTfcUnknownOp;
}

static bool convertConstants(TfcRewriter *rewriter, MlirOperation op) {
  TfcRun *run = rewriter->run;
  TfcValues values = tfcOperands(run, op);
  bool hasConstant = false;
  TFC_FOR_EACH (value, values) hasConstant |= namesake(value) != kTfcUnknownOp;
  if (!hasConstant || values.count != tfcResultCount(op)) return false;
  TfcBuilder builder = tfcBefore(run, op);
  for (intptr_t i = 0; i < values.count; ++i) {
    MlirValue handle = values.data[i];
    MlirType type = tfcResultType(op, i);
    values.data[i] = namesake(handle)
                         ? TFC_BUILD_VALUE(&builder, type, namesake(handle),
                                           .attrs = tfcAttrs(run, tfcDefiningOp(handle)))
                         : TFC_BUILD_VALUE(&builder, type, tfcOpKind(op), TFC_VALUES(handle),
                                           .attrs = tfcAttrs(run, op));
  }
  tfcReplaceOp(run, op, values);
  return true;
}

static bool cancelConversions(TfcRewriter *rewriter, MlirOperation op) {
  MlirOperation first =
      tfcProducer(tfcOperand(op, 0), tfrt_fallback_async_fallback_tensor_to_corert_tensorhandle);
  if (tfcOperandCount(op) != 1 || tfcResultCount(op) != 1 || tfcOperandCount(first) != 1)
    return false;
  tfcReplaceOp(rewriter->run, op, TFC_VALUES(tfcOperand(first, 0)));
  return true;
}

const TfcPattern tfcFallbackPatterns[] = {
    TFC_PATTERN(tfrt_fallback_async_corert_tensorhandle_to_fallback_tensor, convertConstants),
    TFC_PATTERN(tfrt_fallback_async_corert_tensorhandle_to_fallback_tensor, cancelConversions),
    {0}};
