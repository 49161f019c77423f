// The verifiers and folders of tfl. Shapes and elements are the runtime's to check.
#include "dialect/tfl/lite.h"
#include "ir/ir.h"
#include "table/rows.h"

static bool verifyWhile(TfcRun *run, MlirOperation op) {
  if (tfcOperandCount(op) != tfcResultCount(op))
    return tfcOpError(op, "number of operands does not match number of results (%td != %td)",
                      tfcOperandCount(op), tfcResultCount(op));
  TfcTypes condition = tfcTypesOf(run, tfcArguments(run, tfcBody(op, 0)));
  TfcTypes body = tfcTypesOf(run, tfcArguments(run, tfcBody(op, 1)));
  if (condition.count != body.count)
    return tfcOpError(op,
                      "number of arguments in condition function does not match number of "
                      "arguments in body function (%td != %td)",
                      condition.count, body.count);
  for (intptr_t i = 0; i < body.count; ++i)
    if (condition.data[i].ptr != body.data[i].ptr &&
        !tfcShapesCompatible(condition.data[i], body.data[i]))
      return tfcOpError(op,
                        "condition function's argument type does not match body function's "
                        "argument type (%s != %s)",
                        tfcTypeText(run, condition.data[i]), tfcTypeText(run, body.data[i]));
  return true;
}

// On a constant it computes what tf.Transpose does.
static bool foldTranspose(TfcRun *run, MlirOperation op, const MlirAttribute *constants,
                          TfcFolded *results) {
  return tfcIsDense(constants[0]) && tfcConstantValue(tfcOperand(op, 0)).ptr &&
         tfcIsTensor(tfcResultType(op, 0)) &&
         tfcRowOf(tf_Transpose)->hooks.fold(run, op, constants, results);
}

static bool verifyControlNode(TfcRun *run, MlirOperation op) {
  TfcTypes results = tfcResultTypes(run, op);
  TFC_FOR_EACH_OPERAND (token, op)
    if (!tfcIsLiteToken(tfcTypeOf(token))) return tfcOpError(op, "takes only !tfl.control");
  if (!tfcIsLiteToken(TFC_LAST(results))) return tfcOpError(op, "must give a !tfl.control last");
  MlirOperation yield = tfcTerminator(op, 0);
  bool matches = tfcIsOp(yield, tfl_yield) && tfcOperandCount(yield) == results.count - 1 &&
                 !tfcArgumentCount(tfcBody(op, 0));
  for (intptr_t i = 0; matches && i < results.count - 1; ++i)
    matches = tfcOperandType(yield, i).ptr == results.data[i].ptr;
  return matches || tfcOpError(op, "must take no block arguments, and return what it yields");
}

const TfcHookRow tfcLiteHooks[] = {TFC_HOOKS(.verify = verifyWhile, tfl_while),
                                   TFC_HOOKS(.verify = verifyControlNode, tfl_control_node),
                                   TFC_HOOKS(.fold = foldTranspose, tfl_transpose),
                                   {0}};
