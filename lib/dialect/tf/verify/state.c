// Verifiers of variable and TPU ops.
#include "dialect/tf/verify/checks.h"

static bool verifyVarHandle(TfcRun *run, MlirOperation op) {
  return tfcSubtypes(run, tfcResultType(op, 0)).count == 1 ||
         tfcOpError(op, "must have exactly one subtype in the result resource type");
}

static bool verifyVariableIndices(TfcRun *run, MlirOperation op, const char *name, int least) {
  intptr_t handles = 0;
  for (intptr_t i = 0; i < tfcOperandCount(op); ++i) handles += tfcIsResource(tfcOperand(op, i));
  TfcInts indices = tfcIntsAttr(run, op, name);
  if (indices.count != handles)
    return tfcOpError(op,
                      "requires '%s' to be the same size as number of resource handles in 'args' "
                      "(%td), but got %td",
                      name, handles, indices.count);
  for (intptr_t i = 0; i < indices.count; ++i)
    if (indices.data[i] < least)
      return tfcOpError(
          op, "requires '%s' to contain values of at least %d, but got %" PRId64 " at index %td",
          name, least, indices.data[i], i);
  return true;
}

static bool verifyExecuteAndUpdate(TfcRun *run, MlirOperation op) {
  return verifyVariableIndices(run, op, attr_device_var_reads_indices, 0) &&
         verifyVariableIndices(run, op, attr_device_var_updates_indices, -1);
}

static bool verifyPartitionedInput(TfcRun *run, MlirOperation op) {
  TfcInts dims = tfcIntsAttr(run, op, attr_partition_dims);
  int64_t wanted = tfcBoolAttr(op, attr_is_packed) ? 1 : tfcProduct(dims);
  return !dims.count || wanted == tfcOperandCount(op) ||
         tfcOpError(op, "expected %" PRId64 " inputs, got %td", wanted, tfcOperandCount(op));
}

const TfcHookRow tfcStateVerifiers[] = {
    TFC_HOOKS(.verify = verifyVarHandle, tf_VarHandleOp),
    TFC_FORM_VERIFIER(verifyExecuteAndUpdate, tf_TPUExecuteAndUpdateVariables),
    TFC_HOOKS(.verify = verifyPartitionedInput, tf_TPUPartitionedInputV2),
    {0}};
