// Verifiers of the ops that parse requests, and of those of the serving runtimes.
#include "dialect/tf/verify/checks.h"

static bool verifyParseExample(TfcRun *run, MlirOperation op) {
  enum { kIndices, kValues, kShapes, kDense, kRaggedValues, kRaggedSplits };
  const int64_t *lengths = tfcIntsAttr(run, op, attr_resultSegmentSizes).data;
  const char *fault = NULL;
  if (lengths[kDense] != tfcOperandCount(op) - 5)
    fault = "output 'dense_values' should have same length as attribute 'Tdense'";
  else if (tfcIntAttr(op, attr_num_sparse) != lengths[kValues])
    fault = "attribute 'num_sparse' should be the same as the length of attribute 'sparse_types'";
  else if (lengths[kIndices] != lengths[kValues])
    fault = "output 'sparse_indices' should have same length as attribute 'sparse_types'";
  else if (lengths[kShapes] != lengths[kValues])
    fault = "output 'sparse_shapes' should have same length as attribute 'sparse_types'";
  else if (lengths[kRaggedValues] != lengths[kRaggedSplits])
    fault = "attribute 'ragged_value_types' should have same length as attribute "
            "'ragged_split_types'";
  return !fault || tfcError(op, "%s", fault);
}

static bool verifyIfrtCall(TfcRun *run, MlirOperation op) {
  if (tfcHasAttr(tfcEnclosing(op, func_func), mark_ifrt_program_id))
    return tfcOpError(op, "cannot be nested inside an IFRT program");
  TFC_FOR_EACH_OPERAND (operand, op)
    if (tfcIsResource(operand))
      return tfcOpError(op, "does not support passing '!tf.resource' values as arguments");
  TFC_FOR_EACH_RESULT (result, op)
    if (tfcIsResource(result))
      return tfcOpError(op, "does not support returning '!tf.resource' values as results");
  int64_t previous = -1;
  TFC_FOR_EACH (item, tfcAsArray(run, tfcAttr(op, attr_variable_arg_indices))) {
    int64_t index = tfcAsInt(item, -1);
    if (index <= previous)
      return tfcOpError(op, "variable_arg_indices must be %s",
                        !tfcIsInt(item) ? "an integer"
                        : index < 0     ? "positive"
                                        : "sorted in ascending order");
    previous = index;
  }
  return true;
}

static intptr_t lengthOf(TfcRun *run, MlirOperation op, const char *name) {
  return tfcAsArray(run, tfcAttr(op, name)).count;
}

static bool verifyStreamResults(TfcRun *run, MlirOperation op) {
  intptr_t names = lengthOf(run, op, attr_names);
  return names == tfcOperandCount(op) ||
         tfcOpError(op,
                    "has a mismatch between the number of arguments and their names (%td vs. %td)",
                    tfcOperandCount(op), names);
}

static bool verifyGetResource(TfcRun *run, MlirOperation op) {
  intptr_t indices = lengthOf(run, op, attr_indices), names = lengthOf(run, op, attr_shared_name),
           containers = lengthOf(run, op, attr_container);
  return (indices == names && indices == containers) ||
         tfcError(op,
                  "length of attribute arrays do not match. indices = %td, shared_name = %td, "
                  "container = %td",
                  indices, names, containers);
}

const TfcHookRow tfcServingVerifiers[] = {
    TFC_HOOKS(.verify = verifyParseExample, tf_ParseExampleV2),
    TFC_HOOKS(.verify = verifyIfrtCall, tf_IfrtCall),
    TFC_HOOKS(.verify = verifyStreamResults, tf_PwStreamResults),
    TFC_HOOKS(.verify = verifyGetResource, tf__TfrtGetResource),
    {0}};
