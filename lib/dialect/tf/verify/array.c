// Verifiers of the ops that make, rearrange or join tensors.
#include "dialect/tf/verify/checks.h"

static bool verifyConst(TfcRun *run, MlirOperation op) {
  MlirType held = mlirAttributeGetType(tfcAttr(op, attr_value)), result = tfcResultType(op, 0);
  return tfcCastCompatible(run, held, tfcDereference(result)) ||
         tfcCastCompatible(run, held, result) || tfcBroadcastCompatible(run, held, result) ||
         tfcResultsDiffer(run, op, TFC_TYPES(held));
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
      return tfcOpError(op, "perm[%td]=%" PRId64 " must be in range [-%td, %td)", i, axis, rank,
                        rank);
    if (tfcSizesConflict(tfcDim(y, i), tfcDim(x, axis)))
      return tfcOpError(op,
                        "requires y.shape[%td] (%" PRId64 ") to be equal to x.shape[perm[%" PRId64
                        "]] (%" PRId64 ")",
                        i, tfcDim(y, i), axis, tfcDim(x, axis));
  }
  return true;
}

// The operands from `begin` to `end` have one shape, apart from one dimension if they are joined.
static bool verifyOperandsAlike(TfcRun *run, MlirOperation op, intptr_t begin, intptr_t end,
                                bool areJoined) {
  TfcInts known = {0};
  intptr_t forgiven = -1;
  bool anyRanked = false;
  for (intptr_t i = begin; i < end; ++i) {
    MlirType type = tfcOperandType(op, i);
    if (!tfcIsRanked(type)) continue;
    if (!anyRanked) known = tfcShape(run, type);
    anyRanked = true;
    if (tfcRank(type) != known.count)
      return tfcError(
          op, "operand type '%s' is not compatible with preceding operands; expected rank: %td",
          tfcTypeText(run, type), known.count);
    for (intptr_t d = 0; d < known.count; ++d) {
      if (areJoined && forgiven < 0 && tfcSizesConflict(known.data[d], tfcDim(type, d)))
        forgiven = d;
      if (d == forgiven) continue;
      if (tfcSizesConflict(known.data[d], tfcDim(type, d)))
        return tfcError(op,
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
  return tfcRequireRank(op, axisAt, 0, 1,
                        "requires axis to be of scalar type (or vector type for older versions)") &&
         verifyOperandsAlike(run, op, first, first + count - 1, true);
}

static bool verifyPack(TfcRun *run, MlirOperation op) {
  if (!verifyOperandsAlike(run, op, 0, tfcOperandCount(op), false)) return false;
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
  if (tfcSizesConflict(tfcRank(input), tfcRank(result)))
    return tfcOpError(op,
                      "expected rank of input to equal to rank of output, got input of rank %td, "
                      "and output of rank %td",
                      tfcRank(input), tfcRank(result));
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

static bool verifyToBool(TfcRun *run, MlirOperation op) {
  MlirType truth = tfcScalarType(tfcI1(run));
  return tfcResultType(op, 0).ptr == truth.ptr || tfcResultsDiffer(run, op, TFC_TYPES(truth));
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
  if (widens ? to % from : from % to)
    return tfcOpError(op, "%s element bitwidth is not multiple of %s element bitwidth",
                      widens ? "output" : "input", widens ? "input" : "output");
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

const TfcHookRow tfcArrayVerifiers[] = {TFC_FORM_VERIFIER(verifyConst, tf_Const),
                                        TFC_HOOKS(.verify = verifyReshape, tf_Reshape),
                                        TFC_HOOKS(.verify = verifyTranspose, tf_Transpose),
                                        TFC_HOOKS(.verify = verifyConcat, tf_Concat, tf_ConcatV2),
                                        TFC_HOOKS(.verify = verifyPack, tf_Pack),
                                        TFC_HOOKS(.verify = verifySqueeze, tf_Squeeze),
                                        TFC_HOOKS(.verify = verifyTile, tf_Tile),
                                        TFC_HOOKS(.verify = verifyToBool, tf_ToBool),
                                        TFC_HOOKS(.verify = verifyBitcast, tf_Bitcast),
                                        {0}};
