// Verifiers of the ops that make, measure, rearrange or join tensors.
#include "dialect/tf/verify/checks.h"

static bool verifyConst(TfcRun *run, MlirOperation op) {
  MlirType held = mlirAttributeGetType(tfcAttr(op, attr_value)), result = tfcResultType(op, 0);
  return tfcCastCompatible(run, held, tfcDereference(result)) ||
         tfcCastCompatible(run, held, result) || tfcBroadcastCompatible(run, held, result) ||
         tfcOpError(op,
                    "inferred type(s) '%s' are incompatible with return type(s) of operation '%s'",
                    tfcTypeText(run, held), tfcTypeText(run, result));
}

static bool verifyShapeOf(MlirOperation op, MlirType input, MlirType shape, const char *number) {
  if (!tfcRankWithin(shape, 1, 1)) return tfcOpError(op, "requires 1D type for result%s", number);
  return !tfcSizesConflict(tfcRank(input), tfcDim(shape, 0)) ||
         tfcOpError(op, "requires dimension size of result%s to match rank of operand%s", number,
                    number);
}

static bool verifyShape(TfcRun *run, MlirOperation op) {
  (void)run;
  return verifyShapeOf(op, tfcOperandType(op, 0), tfcResultType(op, 0), "");
}

static bool verifyVariableShape(TfcRun *run, MlirOperation op) {
  TfcTypes subtypes = tfcSubtypes(run, tfcOperandType(op, 0));
  return verifyShapeOf(op, subtypes.count == 1 ? subtypes.data[0] : TFC_NO_TYPE,
                       tfcResultType(op, 0), "");
}

static bool verifyShapeN(TfcRun *run, MlirOperation op) {
  if (tfcOperandCount(op) != tfcResultCount(op))
    return tfcOpError(op, "requires %td result(s), got %td result(s)", tfcOperandCount(op),
                      tfcResultCount(op));
  for (intptr_t i = 0; i < tfcOperandCount(op); ++i)
    if (!verifyShapeOf(op, tfcOperandType(op, i), tfcResultType(op, i),
                       tfcFormat(run->arena, " #%td", i).data))
      return false;
  return true;
}

// Works out the one size that `dims` may leave open.
static bool completeShape(MlirOperation op, TfcInts dims, int64_t elements) {
  intptr_t open = -1;
  for (intptr_t i = 0; i < dims.count; ++i) {
    if (dims.data[i] < -1)
      return tfcOpError(op,
                        "requires 'shape' to have dimensions greater than -1, but got %" PRId64
                        " at index %td",
                        dims.data[i], i);
    if (dims.data[i] == -1 && open >= 0)
      return tfcOpError(op,
                        "requires 'shape' to have at most one dynamic dimension, but got multiple "
                        "dynamic dimensions at indices %td and %td",
                        open, i);
    if (dims.data[i] == -1) open = i;
  }
  if (open < 0 || elements <= 0) return true;
  dims.data[open] = 1;
  int64_t rest = tfcProduct(dims);
  dims.data[open] = rest > 0 ? elements / rest : kTfcDynamic;
  return rest <= 0 || elements % rest == 0 ||
         tfcOpError(op,
                    "requires 'tensor' number of elements be a multiple of %" PRId64
                    ", but got %" PRId64,
                    rest, elements);
}

static bool verifyReshape(TfcRun *run, MlirOperation op) {
  MlirType input = tfcOperandType(op, 0), shape = tfcOperandType(op, 1),
           result = tfcResultType(op, 0);
  if (!tfcRankWithin(shape, 1, 1))
    return tfcOpError(op, "requires 'shape' to be rank 1, but got %td", tfcRank(shape));
  TfcInts dims;
  bool isConstant = tfcConstantInts(run, tfcOperand(op, 1), &dims);
  if (isConstant && !completeShape(op, dims, tfcElementCount(input))) return false;
  if (tfcSizesConflict(tfcElementCount(result), tfcElementCount(input)) && tfcIsStatic(result) &&
      tfcIsStatic(input))
    return tfcOpError(op,
                      "requires 'output' number of elements to match 'tensor' number of elements, "
                      "but got %" PRId64 " and %" PRId64,
                      tfcElementCount(result), tfcElementCount(input));
  bool fits = !isConstant || tfcRankWithin(result, dims.count, dims.count);
  for (intptr_t i = 0; isConstant && i < dims.count; ++i)
    fits &= !tfcSizesConflict(dims.data[i], tfcDim(result, i));
  return fits ||
         tfcOpError(op, "requires 'output' type '%s' to be cast compatible with expected type '%s'",
                    tfcTypeText(run, result),
                    tfcTypeText(run, tfcTensorType(tfcElementType(input), dims)));
}

static bool verifyTranspose(TfcRun *run, MlirOperation op) {
  MlirType x = tfcOperandType(op, 0), perm = tfcOperandType(op, 1), y = tfcResultType(op, 0);
  intptr_t rank = tfcRank(x);
  if (!tfcRankWithin(perm, 1, 1))
    return tfcOpError(op, "expected perm to be a 1-D Tensor, got perm of rank %td", tfcRank(perm));
  if (tfcSizesConflict(rank, tfcRank(y)))
    return tfcOpError(op,
                      "x should be of the same rank with y, got x of rank %td, and y of rank %td",
                      rank, tfcRank(y));
  if (tfcSizesConflict(rank, tfcDim(perm, 0)))
    return tfcOpError(
        op,
        "expected perm to be a 1-D Tensor of size equal to the rank of x, got perm of size %" PRId64
        ", and x of rank %td",
        tfcDim(perm, 0), rank);
  TfcInts axes;
  if (rank < 0 || !tfcConstantInts(run, tfcOperand(op, 1), &axes)) return true;
  for (intptr_t i = 0; i < axes.count; ++i) {
    int64_t axis = axes.data[i];
    if (!tfcIsAxis(axis, rank))
      return tfcOpError(op, "perm[%td] must be in range [-%td, %td)", i, rank, rank);
    if (tfcSizesConflict(tfcDim(y, i), tfcDim(x, axis)))
      return tfcOpError(op,
                        "requires y.shape[%td] (%" PRId64 ") to be equal to x.shape[perm[%" PRId64
                        "]] (%" PRId64 ")",
                        i, tfcDim(y, i), axis, tfcDim(x, axis));
  }
  return true;
}

// The operands from `begin` to `end` have one shape, apart from dimension `*axis` if that is given.
static bool verifyOperandsAlike(TfcRun *run, MlirOperation op, intptr_t begin, intptr_t end,
                                const int64_t *axis) {
  TfcInts known = {0};
  bool anyRanked = false;
  for (intptr_t i = begin; i < end; ++i) {
    MlirType type = tfcOperandType(op, i);
    if (!tfcIsRanked(type)) continue;
    if (!anyRanked) known = tfcShape(run, type);
    anyRanked = true;
    if (tfcRank(type) != known.count)
      return tfcOpError(
          op, "operand type '%s' is not compatible with preceding operands; expected rank: %td",
          tfcTypeText(run, type), known.count);
    for (intptr_t d = 0; d < known.count; ++d) {
      if (axis && (*axis == d || *axis == d - known.count)) continue;
      if (tfcSizesConflict(known.data[d], tfcDim(type, d)))
        return tfcOpError(op,
                          "operand type '%s' is not compatible with preceding operands; expected "
                          "dimension at index %td: %" PRId64,
                          tfcTypeText(run, type), d, known.data[d]);
      if (known.data[d] == kTfcDynamic) known.data[d] = tfcDim(type, d);
    }
  }
  return true;
}

static bool verifyConcat(TfcRun *run, MlirOperation op) {
  intptr_t count = tfcOperandCount(op), first = tfcIsOp(op, tf_Concat),
           axisAt = first ? 0 : count - 1;
  int64_t axis;
  return tfcRequireRank(op, axisAt, 0, 1,
                        "requires axis to be of scalar type (or vector type for older versions)") &&
         (!tfcConstantInt(run, tfcOperand(op, axisAt), &axis) ||
          verifyOperandsAlike(run, op, first, first + count - 1, &axis));
}

static bool verifyPack(TfcRun *run, MlirOperation op) {
  if (!verifyOperandsAlike(run, op, 0, tfcOperandCount(op), NULL)) return false;
  int64_t axis = tfcIntAttr(op, attr_axis);
  for (intptr_t i = 0; i < tfcOperandCount(op); ++i) {
    intptr_t rank = tfcRank(tfcOperandType(op, i)) + 1;
    if (rank && !tfcIsAxis(axis, rank))
      return tfcError(op,
                      "attribute 'axis' should be within range [-%td, %td); actual value: %" PRId64,
                      rank, rank, axis);
  }
  return true;
}

static bool verifySqueeze(TfcRun *run, MlirOperation op) {
  intptr_t rank = tfcRank(tfcOperandType(op, 0));
  TFC_FOR_EACH (axis, tfcIntsAttr(run, op, attr_squeeze_dims))
    if (rank >= 0 && !tfcIsAxis(axis, rank))
      return tfcOpError(op, "squeeze dimension %" PRId64 " not in [-%td, %td)", axis, rank, rank);
  return true;
}

static bool verifyTile(TfcRun *run, MlirOperation op) {
  MlirType input = tfcOperandType(op, 0), list = tfcOperandType(op, 1),
           result = tfcResultType(op, 0);
  if (!tfcRankWithin(list, 1, 1))
    return tfcOpError(op, "expected multiples to be rank 1, got rank = %td", tfcRank(list));
  if (tfcSizesConflict(tfcRank(input), tfcDim(list, 0)))
    return tfcOpError(
        op,
        "expected size of multiples equal to rank of input, got multiples of size %" PRId64
        ", and input of rank %td",
        tfcDim(list, 0), tfcRank(input));
  TfcInts multiples;
  if (!tfcConstantInts(run, tfcOperand(op, 1), &multiples)) return true;
  for (intptr_t i = 0; i < multiples.count; ++i) {
    int64_t times = multiples.data[i];
    if (times < 0)
      return tfcOpError(op, "expected multiples to be non-negative, got multiples[%td] = %" PRId64,
                        i, times);
    if (tfcSizesConflict(tfcProduct(TFC_INTS(tfcDim(input, i), times)), tfcDim(result, i)))
      return tfcOpError(op,
                        "requires input.shape[%td] (%" PRId64 ") * %" PRId64
                        " to be equal to output.shape[%td] (%" PRId64 ")",
                        i, tfcDim(input, i), times, i, tfcDim(result, i));
  }
  return true;
}

static bool verifyPad(TfcRun *run, MlirOperation op) {
  (void)run;
  return tfcRequireRank(op, 1, 2, 2, "failed to verify that operand 1 is 2-D");
}

static bool verifyFill(TfcRun *run, MlirOperation op) {
  (void)run;
  return tfcRequireRank(op, 0, 1, 1, "requires dims to be a 1D tensor") &&
         tfcRequireRank(op, 1, 0, 0, "requires value to be a scalar");
}

static bool verifyInvertPermutation(TfcRun *run, MlirOperation op) {
  (void)run;
  return tfcRequireRank(op, 0, 1, 1, "requires input x to be 1-dimensional");
}

static bool verifyToBool(TfcRun *run, MlirOperation op) {
  MlirType result = tfcResultType(op, 0);
  return tfcRankWithin(result, 0, 0) ||
         tfcOpError(
             op,
             "inferred type(s) 'tensor<i1>' are incompatible with return type(s) of operation '%s'",
             tfcTypeText(run, result));
}

static unsigned bitWidth(MlirType type) {
  MlirType element = tfcElementType(type);
  if (mlirTypeIsAInteger(element)) return mlirIntegerTypeGetWidth(element);
  return mlirTypeIsAFloat(element) ? mlirFloatTypeGetWidth(element) : 0;
}

// The narrower side has one more dimension, which holds the parts of each wider element.
static bool verifyBitcast(TfcRun *run, MlirOperation op) {
  (void)run;
  MlirType input = tfcOperandType(op, 0), output = tfcResultType(op, 0);
  unsigned from = bitWidth(input), to = bitWidth(output);
  if (!from || !to || !tfcIsStatic(input) || !tfcIsStatic(output)) return true;
  if (from == to)
    return tfcShapesCompatible(input, output) ||
           tfcOpError(op, "output tensor shape shall be equal to input tensor shape");
  bool widens = from < to;
  intptr_t rank = tfcRank(input) + (widens ? -1 : 1);
  if (tfcRank(output) != rank)
    return tfcOpError(
        op,
        "rank of input tensor is %td. rank of output tensor is expected to be %td, instead of %td.",
        tfcRank(input), rank, tfcRank(output));
  const char *narrow = widens ? "input" : "output";
  unsigned parts = widens ? to / from : from / to;
  if (tfcDim(widens ? input : output, -1) != parts)
    return tfcOpError(op,
                      "%s rightmost dimension size is not equal to the divisor. the last dimension "
                      "of %s is expected to be %u",
                      narrow, narrow, parts);
  for (intptr_t i = 0; i < tfcRank(widens ? output : input); ++i)
    if (tfcDim(input, i) != tfcDim(output, i))
      return tfcOpError(op,
                        "the %tdth dim of output tensor is %" PRId64
                        ". It is not equal to the one in input tensor, which is %" PRId64,
                        i, tfcDim(output, i), tfcDim(input, i));
  return true;
}

const TfcHookRow tfcArrayVerifiers[] = {
    TFC_HOOKS(.verify = verifyConst, tf_Const),
    TFC_HOOKS(.verify = verifyShape, tf_Shape),
    TFC_HOOKS(.verify = verifyShapeN, tf_ShapeN),
    TFC_HOOKS(.verify = verifyVariableShape, tf_VariableShape),
    TFC_HOOKS(.verify = verifyReshape, tf_Reshape),
    TFC_HOOKS(.verify = verifyTranspose, tf_Transpose),
    TFC_HOOKS(.verify = verifyConcat, tf_Concat, tf_ConcatV2),
    TFC_HOOKS(.verify = verifyPack, tf_Pack),
    TFC_HOOKS(.verify = verifySqueeze, tf_Squeeze),
    TFC_HOOKS(.verify = verifyTile, tf_Tile),
    TFC_HOOKS(.verify = verifyPad, tf_Pad, tf_PadV2),
    TFC_HOOKS(.verify = verifyFill, tf_Fill),
    TFC_HOOKS(.verify = verifyInvertPermutation, tf_InvertPermutation),
    TFC_HOOKS(.verify = verifyToBool, tf_ToBool),
    TFC_HOOKS(.verify = verifyBitcast, tf_Bitcast),
    {0}};
