// Verifiers of the ops that stand for XLA's own. Misspellings in the messages are TensorFlow's.
#include "dialect/tf/host_module.h"
#include "dialect/tf/verify/checks.h"

// Null unless the operand is a constant.
static MlirType constantType(MlirOperation op, intptr_t operand) {
  MlirAttribute value = tfcConstantValue(tfcOperand(op, operand));
  return value.ptr ? mlirAttributeGetType(value) : TFC_NO_TYPE;
}

static bool failsToInfer(MlirOperation op, const char *message) {
  tfcError(op, "%s", message);
  return tfcInferenceFails(op);
}

static bool verifyBroadcastHelper(TfcRun *run, MlirOperation op) {
  TfcTypes types = TFC_TYPES(tfcOperandType(op, 0), tfcOperandType(op, 1));
  intptr_t left = tfcRank(types.data[0]), right = tfcRank(types.data[1]);
  TfcInts dims;
  if (left < 0 || right < 0 || !tfcConstantInts(run, tfcOperand(op, 2), &dims)) return true;
  if (!dims.count && left && right && left != right)
    return failsToInfer(op, "if broadcast_dims is empty, both arguments must have equal rank or at "
                            "least one argument must be a scalar");
  if (!dims.count) return tfcVerifyInferred(run, op, types);
  MlirType *lower = &types.data[left >= right];
  if (dims.count != tfcRank(*lower))
    return failsToInfer(op, "broadcast_dims must have size equal to the smaller argument rank");
  TfcInts sizes = TFC_SIZED(run->arena, TfcInts, left > right ? left : right);
  bool *isTaken = TFC_NEW(run->arena, bool, sizes.count);
  for (intptr_t i = 0; i < sizes.count; ++i) sizes.data[i] = 1;
  for (intptr_t i = 0; i < dims.count; ++i) {
    int64_t axis = dims.data[i];
    if (axis < 0 || axis >= sizes.count) return failsToInfer(op, "out of range broadcast dim");
    if (isTaken[axis]) return failsToInfer(op, "broadcast_dims has duplicates");
    isTaken[axis] = true;
    sizes.data[axis] = tfcDim(*lower, i);
  }
  *lower = tfcTensorType(tfcElementType(*lower), sizes);
  return tfcVerifyInferred(run, op, types);
}

static bool verifySetDimensionSize(TfcRun *run, MlirOperation op) {
  MlirType input = tfcOperandType(op, 0);
  TfcInts sizes = tfcShape(run, input);
  int64_t axis;
  bool isConstant = tfcConstantInt(run, tfcOperand(op, 1), &axis);
  if (!tfcIsRanked(input)) return tfcVerifyInferred(run, op, TFC_TYPES(input));
  if (isConstant && (axis < 0 || axis >= sizes.count))
    return failsToInfer(
        op,
        tfcFormat(run->arena, "dim_index (%" PRId64 ") is out of range [0, %td)", axis, sizes.count)
            .data);
  for (intptr_t i = 0; i < sizes.count; ++i)
    if (!isConstant || i == axis) sizes.data[i] = kTfcDynamic;
  return tfcVerifyInferred(run, op, TFC_TYPES(tfcTensorType(tfcElementType(input), sizes)));
}

static bool isListOfPairs(MlirType type) { return tfcRank(type) == 2 && tfcDim(type, 1) == 2; }

static bool verifyConv(TfcRun *run, MlirOperation op) {
  (void)run;
  for (intptr_t i = 2; i <= 6; ++i)
    if (!constantType(op, i).ptr) return true;
  const char *fault = tfcRank(constantType(op, 2)) != 1 ? "window_stride to be a vector"
                      : !isListOfPairs(constantType(op, 3))
                          ? "padding to be a matrix with minor dimension 2"
                      : tfcRank(constantType(op, 4)) != 1 ? "lhs_dilation to be a vecotr"
                      : tfcRank(constantType(op, 5)) != 1 ? "rhs_dilation to be a vecotr"
                      : tfcRank(constantType(op, 6))      ? "feature_group_count to be a scalar"
                                                          : NULL;
  return !fault || tfcOpError(op, "expects %s", fault);
}

// Operands from `first` up to `padding` have an item for each dimension of the input.
static bool verifyWindow(TfcRun *run, MlirOperation op, intptr_t first, intptr_t padding) {
  intptr_t rank = tfcRank(tfcOperandType(op, 0));
  for (intptr_t i = first; i < padding; ++i) {
    MlirType type = constantType(op, i);
    const char *name = tfcOpDef(op)->operands.data[i].name;
    if (!tfcRankWithin(type, 1, 1))
      return tfcOpError(op, "expects the rank of %sto be 1, got %td", name, tfcRank(type));
    if (tfcSizesConflict(tfcDim(type, 0), rank))
      return tfcOpError(
          op, "expects the size of %s%sto be equal to the input rank (%" PRId64 " vs. %td)", name,
          tfcIsOp(op, tf_XlaReduceWindow) ? " " : "", tfcDim(type, 0), rank);
  }
  MlirType pairs = constantType(op, padding);
  return !pairs.ptr || isListOfPairs(pairs) ||
         tfcOpError(op, "expects padding to be a matrix with minor dimension 2, got %s",
                    tfcSizesText(run, tfcShape(run, pairs)));
}

static bool verifyBinaryFunction(TfcRun *run, MlirOperation op, const char *attr,
                                 const char *role) {
  MlirOperation function = tfcCallee(run, op, attr);
  if (!function.ptr) return tfcOpError(op, "has no %s function specified", role);
  intptr_t count = tfcParameterTypes(run, function).count;
  return count == 2 ||
         tfcOpError(op, "expects %s function to take 2 parameters, but has %td parameter(s)", role,
                    count);
}

static bool verifyReduceWindow(TfcRun *run, MlirOperation op) {
  return verifyWindow(run, op, 2, 6) &&
         verifyBinaryFunction(run, op, attr_computation, "reduction");
}

static bool verifySelectAndScatter(TfcRun *run, MlirOperation op) {
  if (!verifyWindow(run, op, 1, 3) || !verifyBinaryFunction(run, op, attr_select, "select"))
    return false;
  TfcTypes results = tfcReturnTypes(run, tfcCallee(run, op, attr_select));
  if (results.count != 1 || !tfcHasElements(results.data[0], kTfcBool))
    return tfcOpError(op, "expects select function to return a single boolean result but got '%s'",
                      results.count ? tfcTypeText(run, results.data[0]) : "()");
  return verifyBinaryFunction(run, op, attr_scatter, "scatter");
}

static bool verifyVariadicReduce(TfcRun *run, MlirOperation op) {
  (void)run;
  if (!tfcOperandCount(op)) return tfcOpError(op, "No input");
  for (intptr_t i = 1; i < tfcOperandCount(op) / 2; ++i)
    if (tfcElementType(tfcOperandType(op, i)).ptr != tfcElementType(tfcOperandType(op, 0)).ptr)
      return tfcOpError(op, "This version is limited to operands of the same dtype");
  return true;
}

static bool verifyInputsAlike(TfcRun *run, MlirOperation op, intptr_t count, const char *name) {
  MlirType first = tfcOperandType(op, 0);
  for (intptr_t i = 1; i < count; ++i)
    if (!tfcShapesCompatible(first, tfcOperandType(op, i)))
      return tfcOpError(op, "%s[%td] has shape [%s] different than the shape of %s[0]: %s", name, i,
                        tfcSizesText(run, tfcShape(run, tfcOperandType(op, i))), name,
                        tfcSizesText(run, tfcShape(run, first)));
  return true;
}

static bool verifyOneBlock(TfcRun *run, MlirOperation op, const char *attr) {
  MlirOperation function = tfcCallee(run, op, attr);
  if (!function.ptr) return tfcOpError(op, "No %s", attr);
  return tfcHasOneBlock(function, 0) || tfcOpError(op, "%s has more than one block", attr);
}

static bool verifyVariadicReduceV2(TfcRun *run, MlirOperation op) {
  intptr_t count = tfcOperandSpan(tfcOpDef(op), op, 0).count, rank = tfcRank(tfcOperandType(op, 0));
  if (!count) return tfcOpError(op, "No inputs");
  if (tfcOperandCount(op) != 2 * count)
    return tfcOpError(op, "Number of inputs (%td) is different than number of init_values (%td)",
                      count, tfcOperandCount(op) - count);
  if (!verifyInputsAlike(run, op, count, "inputs")) return false;
  if (rank >= 0 && tfcIntsAttr(run, op, attr_dimensions_to_reduce).count > rank)
    return tfcOpError(op, "Invalid dimensions_to_reduce argument to XlaVariadicReduceV2");
  for (intptr_t i = 0; i < count; ++i)
    if (tfcRank(tfcOperandType(op, count + i)) > 0)
      return tfcOpError(op, "init_values[%td] must be a scalar but got [%s]", i,
                        tfcSizesText(run, tfcShape(run, tfcOperandType(op, count + i))));
  return true;
}

static bool verifyReducer(TfcRun *run, MlirOperation op) {
  return verifyOneBlock(run, op, attr_reducer);
}

static bool verifyVariadicSort(TfcRun *run, MlirOperation op) {
  intptr_t count = tfcOperandCount(op) - 1;
  return verifyInputsAlike(run, op, count, "input") &&
         (tfcRank(constantType(op, count)) <= 0 || tfcOpError(op, "dimension must be a scalar")) &&
         verifyOneBlock(run, op, attr_comparator);
}

static bool verifyHostFunction(TfcRun *run, MlirOperation op, MlirOperation function) {
  if (!function.ptr)
    return tfcError(
        op,
        "serialized module in attribute 'host_mlir_module' does not contain 'host_func' function.");
  intptr_t inputs = tfcParameterTypes(run, function).count,
           results = tfcReturnTypes(run, function).count;
  if (inputs != tfcOperandCount(op))
    return tfcError(op,
                    "'host_func' has %td inputs and '_XlaHostComputeMlir' has %td operands.  "
                    "Number of operands/inputs should be the same.",
                    inputs, tfcOperandCount(op));
  return results == tfcResultCount(op) ||
         tfcError(op,
                  "'host_func' has %td results and '_XlaHostComputeMlir' has %td results.  Number "
                  "of results should be the same.",
                  results, tfcResultCount(op));
}

static bool verifyHostCompute(TfcRun *run, MlirOperation op) {
  if (!tfcStringAttr(op, attr_host_mlir_module).length) return true;
  MlirStringRef reason;
  MlirModule module = tfcParseHostModule(run, op, &reason);
  if (!module.ptr)
    return tfcError(op, "attribute 'host_mlir_module' can not be deserialized. %.*s",
                    TFC_FMT(reason));
  bool valid = verifyHostFunction(run, op, tfcHostFunction(module));
  mlirModuleDestroy(module);
  return valid;
}

const TfcHookRow tfcXlaVerifiers[] = {
    TFC_HOOKS(.verify = verifyHostCompute, tf__XlaHostComputeMlir),
    TFC_HOOKS(.verify = verifyBroadcastHelper, tf_XlaBroadcastHelper),
    TFC_HOOKS(.verify = verifySetDimensionSize, tf_XlaSetDynamicDimensionSize),
    TFC_HOOKS(.verify = verifyConv, tf_XlaConvV2),
    TFC_HOOKS(.verifySymbols = verifyReduceWindow, tf_XlaReduceWindow),
    TFC_HOOKS(.verifySymbols = verifySelectAndScatter, tf_XlaSelectAndScatter),
    TFC_HOOKS(.verify = verifyVariadicReduce, tf_XlaVariadicReduce),
    TFC_HOOKS(.verify = verifyVariadicReduceV2, tf_XlaVariadicReduceV2),
    TFC_HOOKS(.verifySymbols = verifyReducer, tf_XlaVariadicReduceV2),
    TFC_HOOKS(.verifySymbols = verifyVariadicSort, tf_XlaVariadicSort),
    {0}};
