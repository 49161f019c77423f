#include "dialect/tf/tensor_types.h"

#include "ops/verify/structure.h"
#include "table/rows.h"

bool tfcIsTfTensor(MlirType type) { return tfcSatisfiesTypeRule(&tfcTfTensor, type); }

bool tfcCheckTfTensors(TfcRun *run, MlirOperation op, TfcTypes types, const char *replacement) {
  TFC_FOR_EACH (type, types)
    if (!tfcIsTfTensor(type))
      return tfcOpError(op, "cannot become %s: '%s' is not a tensor of tf.dtype values",
                        replacement, tfcTypeText(run, type));
  return true;
}

bool tfcCheckTfSignature(TfcRun *run, MlirOperation op, const char *replacement) {
  return tfcCheckTfTensors(run, op, tfcOperandTypes(run, op), replacement) &&
         tfcCheckTfTensors(run, op, tfcResultTypes(run, op), replacement);
}
