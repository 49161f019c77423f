// Moves Transposes over their neighbours, so that inverse ones meet and cancel. They only move the
// way that the one sweep over the ops goes, so no op has to be seen twice.
#include "dialect/tf/broadcasting.h"
#include "dialect/tf_executor/model_form.h"
#include "steps.h"

// Transposes that do not cancel pile up, and moving all of them over every op would be quadratic.
enum { kMaxMovesOverOneOp = 16 };

typedef struct {
  MlirStringRef direction;
  bool foldsIntoOps;
} Options;

// Beyond this rank, whether a kernel can broadcast depends on the order of the axes.
enum { kMaxFreelyBroadcastRank = 5 };

static bool broadcastsInAnyOrder(MlirOperation op) {
  MlirType x = tfcOperandType(op, 0), y = tfcOperandType(op, 1);
  return (tfcRank(x) <= kMaxFreelyBroadcastRank && tfcRank(y) <= kMaxFreelyBroadcastRank) ||
         (x.ptr == y.ptr && tfcIsStatic(x));
}

static bool isElementwise(MlirOperation op) {
  return (tfcIsBroadcastingOp(op) && !tfcIsOp(op, tf_SelectV2) && broadcastsInAnyOrder(op)) ||
         TFC_IS_ANY_OP(op, tf_Abs, tf_Cast, tf_Ceil, tf_Cos, tf_Elu, tf_Erf, tf_Erfc, tf_Exp,
                       tf_Floor, tf_LeakyRelu, tf_Log, tf_Neg, tf_Reciprocal, tf_Relu, tf_Relu6,
                       tf_Round, tf_Rsqrt, tf_Selu, tf_Sigmoid, tf_Sign, tf_Sin, tf_Softplus,
                       tf_Softsign, tf_Sqrt, tf_Square, tf_Tanh);
}

static bool inSameBlock(MlirOperation a, MlirOperation b) {
  return mlirOperationGetBlock(a).ptr == mlirOperationGetBlock(b).ptr;
}

// Whether `transpose` is one that may move over `op`, by the same order as those found before it.
static bool joins(TfcRun *run, MlirOperation transpose, MlirOperation op, TfcPermutation *shared) {
  TfcPermutation own;
  if (!tfcReadPermutation(run, transpose, &own) || !inSameBlock(transpose, op)) return false;
  if (!shared->constant.ptr) *shared = own;
  return tfcIntsEqual(own.order, shared->order);
}

// A constant of another block is visible in all of this one already.
static void hoist(TfcRun *run, TfcPermutation permutation, MlirOperation op) {
  MlirOperation constant = tfcDefiningOp(permutation.constant);
  TfcBuilder start = tfcAtStart(run, mlirOperationGetBlock(op), tfcLocation(op));
  if (inSameBlock(constant, op)) tfcMove(&start, constant);
}

// Whether transposing it costs nothing once constants are folded.
static bool isFreeToTranspose(MlirValue value, intptr_t rank) {
  MlirType type = tfcTypeOf(value);
  return tfcMayHaveRank(type, tfcRank(type)) && tfcIsStatic(type) && tfcRank(type) <= rank &&
         (!tfcRank(type) || tfcIsConstantOp(tfcDefiningOp(value)));
}

// An operand of lower rank first gets the axes that broadcasting would give it.
static MlirValue transposeOperand(TfcBuilder *builder, MlirValue x, TfcPermutation permutation) {
  TfcRun *run = builder->run;
  intptr_t rank = tfcRank(tfcTypeOf(x));
  if (!rank) return x;
  if (rank > 0 && rank < permutation.order.count) {
    TfcInts sizes = {0};
    while (sizes.count + rank < permutation.order.count) TFC_PUSH(run->arena, sizes, 1);
    TFC_PUSH_ALL(run->arena, sizes, tfcShape(run, tfcTypeOf(x)));
    MlirValue shape = tfcBuildConst(builder, tfcMakeIntVector(run, tfcI64(run), sizes));
    x = TFC_BUILD_VALUE(builder, tfcTensorType(tfcElementType(tfcTypeOf(x)), sizes), tf_Reshape,
                        TFC_VALUES(x, shape));
  }
  return tfcBuildTranspose(builder, x, permutation);
}

static bool moveBefore(TfcRun *run, MlirOperation op, TfcMotion motion) {
  if (!isElementwise(op)) return false;
  MlirValue result = tfcResult(op, 0);
  TfcPermutation permutation = {0};
  TFC_FOR_EACH_USE (use, result)
    if (!joins(run, tfcUser(use), op, &permutation)) return false;
  if (!permutation.constant.ptr) return false;
  intptr_t rank = permutation.order.count;
  TFC_FOR_EACH_OPERAND (operand, op) {
    MlirType type = tfcTypeOf(operand);
    bool hasRank = tfcMayHaveRank(type, rank) && (tfcIsRanked(type) || tfcOperandCount(op) == 1);
    if (!hasRank && !(motion.forced && isFreeToTranspose(operand, rank))) return false;
  }

  hoist(run, permutation, op);
  TfcBuilder builder = tfcBeside(run, op);
  for (intptr_t i = 0; i < tfcOperandCount(op); ++i)
    tfcSetOperand(run, op, i, transposeOperand(&builder, tfcOperand(op, i), permutation));
  tfcPermuteResultType(run, op, permutation.order);
  TFC_FOR_EACH (use, tfcUses(run, result))
    tfcReplaceOpCasting(run, tfcUser(use), TFC_VALUES(result));
  return true;
}

// What an op needs, besides the inputs of its Transposes, to do without them.
typedef struct {
  MlirAttribute lastOperand; // A constant to replace it, or null.
  bool switchesFormat;
  TfcInts resultOrder; // Of the Transpose that follows. Empty for none.
} Change;

static bool readLastOperand(TfcRun *run, MlirOperation op, intptr_t most, TfcInts *ints) {
  MlirValue last = tfcOperand(op, tfcOperandCount(op) - 1);
  return tfcProducer(last, tf_Const).ptr && tfcElementCount(tfcTypeOf(last)) <= most &&
         tfcConstantInts(run, last, ints);
}

// The axes that the last operand names, as axes of the input of the Transposes.
static bool readAxes(TfcRun *run, MlirOperation op, TfcInts order, TfcInts *axes) {
  TfcInts old;
  if (!readLastOperand(run, op, order.count, &old)) return false;
  TFC_FOR_EACH (axis, old) {
    if (axis < -order.count || axis >= order.count) return false;
    TFC_PUSH(run->arena, *axes, order.data[axis < 0 ? axis + order.count : axis]);
  }
  return true;
}

static bool planPad(TfcRun *run, MlirOperation op, TfcInts order, Change *change) {
  TfcInts paddings;
  if (!readLastOperand(run, op, 2 * order.count, &paddings) || paddings.count != 2 * order.count)
    return false;
  TFC_FOR_EACH (padding, paddings)
    if (padding < 0 || padding > INT32_MAX) return false;
  change->lastOperand =
      tfcMakeDenseInts(run, tfcTensorType(tfcI32(run), TFC_INTS(order.count, 2)),
                       tfcPermuteInts(run, paddings, tfcInverseOrder(run, order)));
  return true;
}

static bool planReduction(TfcRun *run, MlirOperation op, TfcInts order, Change *change) {
  TfcInts axes = {0};
  if (!readAxes(run, op, order, &axes)) return false;
  change->lastOperand = tfcMakeIntVector(run, tfcI32(run), axes);
  if (tfcBoolAttr(op, attr_keep_dims)) return true;

  TfcInts places = TFC_SIZED(run->arena, TfcInts, order.count), remaining = {0};
  TFC_FOR_EACH (axis, axes) places.data[axis] = -1;
  for (intptr_t axis = 0, next = 0; axis < order.count; ++axis)
    if (places.data[axis] >= 0) places.data[axis] = next++;
  TFC_FOR_EACH (axis, order)
    if (places.data[axis] >= 0) TFC_PUSH(run->arena, remaining, places.data[axis]);
  bool keepsOrder = tfcIntsEqual(remaining, tfcIntsRange(run->arena, 0, remaining.count));
  change->resultOrder = keepsOrder ? (TfcInts){0} : remaining;
  return true;
}

static bool planConcat(TfcRun *run, MlirOperation op, TfcInts order, Change *change) {
  TfcInts axes = {0};
  if (!readAxes(run, op, order, &axes) || axes.count != 1) return false;
  change->lastOperand = tfcMakeDenseInts(run, tfcScalarType(tfcI32(run)), axes);
  return true;
}

static bool planFormat(TfcRun *run, MlirOperation op, TfcInts order, Change *change) {
  TfcDataFormat format = tfcDataFormatOf(op);
  change->switchesFormat = true;
  return tfcFormattedOp(run, op) && tfcIntsEqual(order, tfcOrderInto(format)) &&
         (format == kTfcNchw || tfcMayRunOnGpu(op));
}

typedef struct {
  intptr_t operands; // How many of the first ones the Transposes come from. 0 if none may pass.
  bool (*plan)(TfcRun *run, MlirOperation op, TfcInts order, Change *change); // Null for no change.
} Passage;

static Passage passageOver(MlirOperation op, TfcMotion motion) {
  if (isElementwise(op)) return (Passage){tfcOperandCount(op)};
  if (!motion.foldsIntoOps) return (Passage){0};
  if (tfcIsOp(op, tf_Pad)) return (Passage){1, planPad};
  if (tfcIsOp(op, tf_Mean) || (motion.forced && TFC_IS_ANY_OP(op, tf_Max, tf_Min, tf_Sum, tf_Prod)))
    return (Passage){1, planReduction};
  if (motion.forced)
    return tfcIsOp(op, tf_ConcatV2) ? (Passage){tfcOperandCount(op) - 1, planConcat} : (Passage){0};
  if (tfcIsOp(op, tf_MaxPool) || (TFC_IS_ANY_OP(op, tf_FusedBatchNormV2, tf_FusedBatchNormV3) &&
                                  !tfcBoolAttr(op, attr_is_training)))
    return (Passage){1, planFormat};
  return (Passage){0};
}

// The inputs may have more precise types, which could show that the op can never run.
static bool acceptsInputs(TfcRun *run, MlirOperation op, TfcValues transposed, TfcInts order) {
  TfcTypes declared = tfcTypesOf(run, transposed);
  TFC_FOR_EACH (value, transposed)
    mlirValueSetType(value, tfcPermuteType(run, tfcOperandType(tfcDefiningOp(value), 0), order));
  bool accepts = tfcVerifiesQuietly(run, op);
  for (intptr_t i = 0; i < declared.count; ++i)
    mlirValueSetType(transposed.data[i], declared.data[i]);
  return accepts;
}

static void takeInputs(TfcBuilder *builder, MlirOperation op, intptr_t count, TfcInts order) {
  TfcRun *run = builder->run;
  TfcPermutation inverse = {0};
  for (intptr_t i = 0; i < count; ++i) {
    MlirValue operand = tfcOperand(op, i);
    MlirOperation transpose = tfcProducer(operand, tf_Transpose);
    if (transpose.ptr) {
      tfcSetOperand(run, op, i, tfcOperand(transpose, 0));
      if (!tfcIsUsed(operand)) tfcErase(run, transpose);
    } else if (tfcRank(tfcTypeOf(operand))) {
      if (!inverse.constant.ptr)
        inverse = tfcBuildPermutation(builder, tfcInverseOrder(run, order));
      tfcSetOperand(run, op, i, transposeOperand(builder, operand, inverse));
    }
  }
}

static bool moveAfter(TfcRun *run, MlirOperation op, TfcMotion motion) {
  Passage passage = passageOver(op, motion);
  TfcPermutation permutation = {0};
  TfcValues transposed = {0}, others = {0};
  bool carriesData = false;
  for (intptr_t i = 0; i < passage.operands; ++i) {
    MlirValue operand = tfcOperand(op, i);
    MlirOperation transpose = tfcProducer(operand, tf_Transpose);
    if (!transpose.ptr) {
      TFC_PUSH(run->arena, others, operand);
      continue;
    }
    if (!joins(run, transpose, op, &permutation)) return false;
    TFC_PUSH(run->arena, transposed, operand);
    carriesData |= !tfcIsConstantOp(tfcDefiningOp(tfcOperand(transpose, 0)));
  }
  TfcInts order = permutation.order;
  // The Transpose of a constant is free where it stands.
  if (!order.count || (others.count && !(motion.forced && carriesData))) return false;
  TFC_FOR_EACH (other, others)
    if (!isFreeToTranspose(other, order.count)) return false;
  Change change = {.resultOrder = order};
  if ((passage.plan && !passage.plan(run, op, order, &change)) ||
      (change.resultOrder.count &&
       !tfcMayHaveRank(tfcResultType(op, 0), change.resultOrder.count)) ||
      !acceptsInputs(run, op, transposed, order))
    return false;

  hoist(run, permutation, op);
  TfcBuilder builder = tfcBeside(run, op);
  takeInputs(&builder, op, passage.operands, order);
  if (change.switchesFormat) tfcSwitchFormat(run, op, false);
  if (change.lastOperand.ptr)
    tfcSetOperand(run, op, tfcOperandCount(op) - 1, tfcBuildConst(&builder, change.lastOperand));
  if (!change.resultOrder.count) return true;
  builder.before = tfcNextOp(op);
  if (!tfcIntsEqual(change.resultOrder, order))
    permutation = tfcBuildPermutation(&builder, change.resultOrder);
  tfcRestoreResult(&builder, op, permutation);
  return true;
}

// Null unless it does nothing, or undoes the Transpose before it.
static MlirValue foldedTranspose(TfcRun *run, MlirOperation transpose) {
  TfcPermutation own, earlier = {0};
  if (!tfcReadPermutation(run, transpose, &own)) return TFC_NO_VALUE;
  MlirValue input = tfcOperand(transpose, 0);
  if (tfcIntsEqual(own.order, tfcIntsRange(run->arena, 0, own.order.count))) return input;
  bool undoes = joins(run, tfcDefiningOp(input), transpose, &earlier) &&
                tfcIntsEqual(earlier.order, tfcInverseOrder(run, own.order));
  return undoes ? tfcOperand(tfcDefiningOp(input), 0) : TFC_NO_VALUE;
}

static void cancelTransposes(TfcRun *run, MlirOperation function) {
  TFC_FOR_EACH (transpose, tfcCollect(run, function, tf_Transpose)) {
    MlirValue folded = foldedTranspose(run, transpose), result = tfcResult(transpose, 0);
    if (tfcTypeOf(folded).ptr == tfcTypeOf(result).ptr) tfcReplaceUses(run, result, folded);
    else if (folded.ptr && tfcCastCompatible(run, tfcTypeOf(folded), tfcTypeOf(result)))
      tfcReplaceOpCasting(run, transpose, TFC_VALUES(folded));
  }
}

static bool isNoTranspose(MlirOperation op) { return !tfcIsOp(op, tf_Transpose); }

void tfcMoveTransposes(TfcRun *run, MlirOperation function, TfcMotion motion) {
  if (tfcIsModelGraph(function)) return;
  TfcOps ops = tfcCollectIf(run, function, isNoTranspose);
  for (intptr_t i = 0; i < ops.count; ++i) {
    MlirOperation op = ops.data[motion.toEnd ? i : ops.count - 1 - i];
    for (int moves = 0; moves < kMaxMovesOverOneOp; ++moves)
      if (!(motion.toEnd ? moveAfter : moveBefore)(run, op, motion)) break;
  }
  cancelTransposes(run, function);
}

static bool moveTransposes(TfcRun *run, MlirOperation function) {
  const Options *options = run->options;
  bool toEnd = tfcTextIs(options->direction, "end");
  if (!toEnd && !tfcTextIs(options->direction, "begin"))
    return tfcError(function, "direction must be begin or end, not '%.*s'",
                    TFC_FMT(options->direction));
  tfcMoveTransposes(run, function, (TfcMotion){toEnd, options->foldsIntoOps});
  return true;
}

const TfcPassDef tfcMoveTransposesPass = {
    .name = "tf-move-transposes",
    .anchor = "func.func",
    .summary = "Move Transposes to the start or the end of their block, and cancel them",
    .description =
        "Moves Transposes by a `tf.Const` over elementwise ops. Towards the end they also fold "
        "into Pad and Mean, and into MaxPool and batch norms for inference, which take the other "
        "data format. At most 16 move over one op. Then a Transpose that does nothing, or undoes "
        "another, is bypassed. Unused ops stay.",
    .differences = TFC_NAMES(
        "Transposes pass the common elementwise ops, not only Add, AddV2, Relu and Tanh.",
        "A Transpose follows a Mean that keeps its dimensions or leaves them in another order, "
        "and negative axes are understood.",
        "The `explicit_paddings` of MaxPool are permuted too.",
        "An op on a device other than a GPU does not become NCHW.",
        "Nothing moves between blocks."),
    .options = TFC_OPTIONS(TFC_OPTION(Options, direction, "direction", "begin", "begin or end"),
                           TFC_OPTION(Options, foldsIntoOps, "fold-transpose-in-ops", true,
                                      "Also pass ops that have to change for it")),
    .dialects = TFC_NAMES(dialect_tf),
    .run = moveTransposes,
};
