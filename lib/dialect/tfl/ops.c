// The rows and verifiers of the tfl ops that our passes read or build. Others stay unregistered.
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
  return tfcIsDense(constants[0]) &&
         tfcRowOf(tf_Transpose)->hooks.fold(run, op, constants, results);
}

#define PURE (kTfcOpModelled | kTfcOpPure)
#define TENSOR(name) {name, &tfcAnyTensor}
#define OUTPUT TFC_ARGS(TENSOR("output"))
#define UNARY TFC_ARGS(TENSOR("input")), OUTPUT
#define BINARY(first, second) TFC_ARGS(TENSOR(first), TENSOR(second)), OUTPUT
#define REQUIRED(name, rule) {name, &(rule), .required = true}
#define ACTIVATION REQUIRED("fused_activation_function", tfcStringRule)
#define ASYMMETRIC {"asymmetric_quantize_inputs", &tfcBoolRule}
#define QTYPE REQUIRED("qtype", tfcTypeAttrRule)

const TfcOpDef tfcLiteOps[] = {
    {"tfl.pseudo_const", PURE | kTfcOpConstant, .results = OUTPUT,
     TFC_ATTR_DEFS(REQUIRED("value", tfcElementsRule))},
    {"tfl.no_value", PURE | kTfcOpConstant, .results = TFC_ARGS({"none_val"}),
     TFC_ATTR_DEFS(REQUIRED("value", tfcUnitRule))},
    {"tfl.pseudo_qconst", PURE, .results = OUTPUT,
     TFC_ATTR_DEFS(QTYPE, REQUIRED("value", tfcElementsRule))},
    {"tfl.quantize", PURE, UNARY, TFC_ATTR_DEFS(QTYPE)},
    {"tfl.dequantize", PURE, UNARY},
    {"tfl.cast", PURE, UNARY},

    {"tfl.add", PURE, BINARY("lhs", "rhs"), TFC_ATTR_DEFS(ACTIVATION)},
    {"tfl.sub", PURE, BINARY("lhs", "rhs"), TFC_ATTR_DEFS(ACTIVATION)},
    {"tfl.mul", PURE, BINARY("lhs", "rhs"), TFC_ATTR_DEFS(ACTIVATION)},
    {"tfl.less", PURE, BINARY("lhs", "rhs")},
    {"tfl.greater", PURE, BINARY("lhs", "rhs")},
    {"tfl.logical_and", PURE, BINARY("lhs", "rhs")},
    {"tfl.logistic", PURE, UNARY},
    {"tfl.relu", PURE, UNARY},

    {"tfl.batch_matmul", PURE, BINARY("x", "y"),
     TFC_ATTR_DEFS({"adj_x", &tfcBoolRule}, {"adj_y", &tfcBoolRule}, ASYMMETRIC)},
    {"tfl.fully_connected", PURE, TFC_ARGS(TENSOR("input"), TENSOR("filter"), {"bias"}),
     TFC_ARGS({"output", &tfcAnyTensor, .isList = true}),
     TFC_ATTR_DEFS(ASYMMETRIC, ACTIVATION, REQUIRED("keep_num_dims", tfcBoolRule),
                   REQUIRED("weights_format", tfcStringRule))},
    {"tfl.sum", PURE, BINARY("input", "axes"), TFC_ATTR_DEFS(REQUIRED("keep_dims", tfcBoolRule))},

    {"tfl.transpose", PURE, BINARY("input", "perm"), .hooks.fold = foldTranspose},
    {"tfl.reshape", PURE, BINARY("input", "shape")},
    {"tfl.expand_dims", PURE, BINARY("input", "dim")},
    {"tfl.fill", PURE, BINARY("dims", "input")},
    {"tfl.shape", PURE, UNARY},
    {"tfl.slice", PURE, TFC_ARGS(TENSOR("input"), TENSOR("begin"), TENSOR("size")), OUTPUT},
    {"tfl.gather", PURE, BINARY("params", "indices"),
     TFC_ATTR_DEFS(REQUIRED("axis", tfcI32Rule), {"batch_dims", &tfcI32Rule})},
    {"tfl.concatenation", PURE, TFC_ARGS({"values", &tfcAnyTensor, .isList = true}), OUTPUT,
     TFC_ATTR_DEFS(REQUIRED("axis", tfcI32Rule), ACTIVATION)},
    {"tfl.split", PURE, TFC_ARGS(TENSOR("split_dim"), TENSOR("value")),
     TFC_ARGS({"outputs", &tfcAnyTensor, .isList = true}),
     TFC_ATTR_DEFS(REQUIRED("num_splits", tfcI32Rule))},

    {"tfl.while", kTfcOpModelled, TFC_ARGS(TFC_ANY_LIST("input")), TFC_ARGS(TFC_ANY_LIST("output")),
     TFC_ATTR_DEFS({"is_stateless", &tfcBoolRule}), TFC_NAMES("cond", "body"),
     .hooks.verify = verifyWhile},
    {"tfl.yield", PURE | kTfcOpTerminator, TFC_ARGS(TFC_ANY_LIST("operands"))},
    {0}};
