// Unknown sizes. Each is traced to where it comes from, so that equal ones are one value and
// nothing is broadcast in vain.
#include "emit.h"

static bool keepsShape(MlirOperation op) {
  if (!tfcInDialect(op, dialect_stablehlo) || !tfcOpDef(op)) return false;
  const TfcSyntax *syntax = tfcOpDef(op)->hooks.syntax;
  return TFC_IS_ANY_OP(op, stablehlo_compare, stablehlo_is_finite, stablehlo_reverse,
                       stablehlo_dynamic_update_slice, stablehlo_scatter, stablehlo_sort) ||
         (syntax && syntax->parse == tfcParseHloOp && !tfcIsOp(op, stablehlo_clamp) &&
          !strcmp(((const TfcHloSyntax *)syntax)->words, "operands S"));
}

typedef struct {
  MlirValue value;
  intptr_t axis;
} Axis;

static Axis sourceInProduct(TfcRewriter *rewriter, MlirOperation op, intptr_t axis) {
  TfcRun *run = rewriter->run;
  MlirAttribute numbers = tfcHloPayload(tfcAttr(op, attr_dot_dimension_numbers), "dot");
  TfcInts batch = tfcHloKeyInts(run, numbers, attr_lhs_batching_dimensions);
  TfcInts bound =
      tfcJoinedAxes(rewriter, batch, tfcHloKeyInts(run, numbers, attr_lhs_contracting_dimensions));
  TfcInts left =
      tfcJoinedAxes(rewriter, batch, tfcOtherAxes(rewriter, tfcRankOf(tfcOperand(op, 0)), bound));
  return (Axis){axis < left.count ? tfcOperand(op, 0) : TFC_NO_VALUE,
                axis < left.count ? left.data[axis] : 0};
}

static bool isUntouchedBy(TfcRun *run, MlirOperation op, intptr_t axis, const char *const *lists,
                          int64_t neutral) {
  for (; *lists; ++lists) {
    TfcInts values = tfcHloList(run, op, *lists);
    intptr_t each = values.count / tfcRankOf(tfcOperand(op, 0));
    if (!tfcIntsAreAll(TFC_SLICE(values, axis * each, (axis + 1) * each), neutral)) return false;
  }
  return true;
}

// The axis of an operand that has the same size, or null.
static Axis sourceOf(TfcRewriter *rewriter, Axis of) {
  TfcRun *run = rewriter->run;
  MlirOperation op = tfcDefiningOp(of.value);
  Axis same = {tfcOperand(op, 0), of.axis}, none = {0};
  switch (tfcOpKind(op)) {
  case stablehlo_select: return (Axis){tfcOperand(op, 1), of.axis};
  case stablehlo_transpose:
    return (Axis){same.value, tfcHloList(run, op, attr_permutation).data[of.axis]};
  case stablehlo_reduce:
    return (Axis){same.value, tfcOtherAxes(rewriter, tfcRankOf(same.value),
                                           tfcHloList(run, op, attr_dimensions))
                                  .data[of.axis]};
  case stablehlo_dot_general: return sourceInProduct(rewriter, op, of.axis);
  case stablehlo_concatenate: return tfcIntAttr(op, attr_dimension) == of.axis ? none : same;
  case stablehlo_pad:
    return isUntouchedBy(
               run, op, of.axis,
               TFC_NAMES(attr_edge_padding_low, attr_edge_padding_high, attr_interior_padding), 0)
               ? same
               : none;
  case stablehlo_reduce_window:
    return isUntouchedBy(run, op, of.axis, TFC_NAMES(attr_padding), 0) &&
                   isUntouchedBy(
                       run, op, of.axis,
                       TFC_NAMES(attr_window_dimensions, attr_window_strides, attr_base_dilations),
                       1)
               ? same
               : none;
  case stablehlo_convolution: {
    MlirAttribute numbers = tfcHloPayload(tfcAttr(op, attr_dimension_numbers), "conv");
    bool isBatch = tfcHloKeyInt(numbers, attr_output_batch_dimension) == of.axis &&
                   tfcIntAttr(op, attr_batch_group_count) == 1;
    return isBatch ? (Axis){same.value, tfcHloKeyInt(numbers, attr_input_batch_dimension)} : none;
  }
  default: return keepsShape(op) ? same : none;
  }
}

// Asked for right where the value is made, so that the answer serves all of its users.
// A graph holds nothing but islands, so such a value is measured anew in each that uses it.
static bool isOfGraph(MlirValue value) {
  return tfcIsOp(mlirBlockGetParentOperation(tfcDefiningBlock(value)), tf_executor_graph);
}

static MlirValue measure(TfcRewriter *rewriter, Axis of) {
  TfcRun *run = rewriter->run;
  MlirOperation op = tfcDefiningOp(of.value);
  TfcBuilder here = rewriter->builder;
  if (!isOfGraph(of.value))
    rewriter->builder =
        op.ptr ? tfcAfter(run, op) : tfcAtStart(run, tfcDefiningBlock(of.value), here.location);
  // Constants stand first.
  while (tfcIsConstantOp(rewriter->builder.before))
    rewriter->builder.before = tfcNextOp(rewriter->builder.before);
  TfcSizes given = {0};
  if (TFC_IS_ANY_OP(op, stablehlo_dynamic_broadcast_in_dim, stablehlo_dynamic_reshape,
                    stablehlo_dynamic_iota))
    given = tfcHloElements(rewriter, tfcOperand(op, tfcOperandCount(op) - 1));
  if (tfcIsOp(op, stablehlo_real_dynamic_slice)) {
    TfcSizes starts = tfcHloElements(rewriter, tfcOperand(op, 1)),
             strides = tfcHloElements(rewriter, tfcOperand(op, 3));
    if (starts.count && strides.count && tfcSizeIs(starts.data[of.axis], 0) &&
        tfcSizeIs(strides.data[of.axis], 1))
      given = tfcHloElements(rewriter, tfcOperand(op, 2));
  }
  MlirValue size = given.count
                       ? tfcSizeValue(rewriter, given.data[of.axis])
                       : TFC_HLO(rewriter, tfcScalarType(tfcI32(run)), stablehlo_get_dimension_size,
                                 TFC_VALUES(of.value),
                                 .attrs = TFC_ATTRS({attr_dimension, tfcMakeI64(run, of.axis)}));
  rewriter->builder = here;
  return size;
}

TfcSize tfcHloUnknownSize(TfcRewriter *rewriter, MlirValue x, intptr_t axis) {
  TfcArena *arena = rewriter->run->arena;
  TfcMap *memory = tfcConversionMemory(rewriter);
  Axis origin = {x, axis};
  const TfcMapEntry *known;
  while (!(known = tfcMapFindPair(memory, origin.value.ptr, tfcNumberKey(origin.axis)))) {
    Axis source = sourceOf(rewriter, origin);
    if (!source.value.ptr) break;
    origin = source;
  }
  MlirValue size = known ? (MlirValue){known->value} : measure(rewriter, origin);
  if (isOfGraph(origin.value)) return (TfcSize){INT32_MIN, size};
  tfcMapAtPair(arena, memory, origin.value.ptr, tfcNumberKey(origin.axis))->value =
      (void *)size.ptr;
  tfcMapAtPair(arena, memory, x.ptr, tfcNumberKey(axis))->value = (void *)size.ptr;
  int64_t constant;
  return tfcConstantInt(rewriter->run, size, &constant) ? tfcKnown(constant)
                                                        : (TfcSize){INT32_MIN, size};
}

static TfcSizes elementsOf(TfcRewriter *rewriter, MlirValue integers, int depth) {
  enum { kMaxDepth = 16 };
  TfcRun *run = rewriter->run;
  int64_t count = tfcElementCount(tfcTypeOf(integers));
  TfcInts constant;
  TfcSizes elements = {0};
  if (!tfcHolds(integers, kTfcInts) || count < 0 || count > kTfcMaxHloEvaluatedElements)
    return elements;
  if (tfcConstantInts(run, integers, &constant)) return tfcKnownSizes(rewriter, constant);
  MlirOperation op = depth < kMaxDepth ? tfcDefiningOp(integers) : TFC_NO_OP;
  MlirValue source = tfcOperand(op, 0);
  if (tfcIsOp(op, stablehlo_reshape) ||
      (tfcIsOp(op, stablehlo_convert) && tfcHolds(integers, kTfcI32 | kTfcI64) &&
       tfcHolds(source, kTfcI32 | kTfcI64))) {
    elements = elementsOf(rewriter, source, depth + 1);
  } else if (tfcIsOp(op, stablehlo_concatenate) && !tfcIntAttr(op, attr_dimension)) {
    TFC_FOR_EACH_OPERAND (part, op)
      TFC_PUSH_ALL(run->arena, elements, elementsOf(rewriter, part, depth + 1));
  } else if (tfcIsOp(op, stablehlo_slice) && tfcRankOf(integers) == 1) {
    TfcSizes whole = elementsOf(rewriter, source, depth + 1);
    int64_t start = *tfcHloList(run, op, attr_start_indices).data,
            stride = *tfcHloList(run, op, attr_strides).data;
    for (int64_t i = 0; i < count && whole.count; ++i)
      TFC_PUSH(run->arena, elements, whole.data[start + i * stride]);
  }
  if (elements.count == count) return elements;
  elements.count = 0;
  MlirValue flat = tfcRankOf(integers)
                       ? tfcHloReshape(rewriter, integers, TFC_SIZES(tfcKnown(count)))
                       : integers;
  for (int64_t i = 0; i < count; ++i) {
    MlirValue one =
        tfcRankOf(flat) ? tfcHloSliceAxis(rewriter, flat, 0, tfcKnown(i), tfcKnown(i + 1)) : flat;
    one = tfcHloReshape(rewriter, one, (TfcSizes){0});
    TFC_PUSH(run->arena, elements, (TfcSize){INT32_MIN, tfcHloConvert(rewriter, one, tfcI32(run))});
  }
  return elements;
}

TfcSizes tfcHloElements(TfcRewriter *rewriter, MlirValue integers) {
  return elementsOf(rewriter, integers, 0);
}

bool tfcIsShapeArithmetic(TfcRewriter *rewriter, MlirValue value) {
  enum { kMaxOps = 1024 };
  TfcMap seen = {0};
  if (value.ptr) tfcSetAdd(rewriter->run->arena, &seen, value.ptr);
  for (intptr_t i = 0; i < seen.entries.count; ++i) {
    MlirValue next = {seen.entries.data[i].key};
    MlirOperation op = tfcDefiningOp(next);
    if (tfcIsOp(op, stablehlo_get_dimension_size)) continue;
    if (i == kMaxOps || !tfcInDialect(op, dialect_stablehlo) || tfcRegionCount(op) ||
        !tfcHolds(next, kTfcBool | kTfcInts))
      return false;
    TFC_FOR_EACH_OPERAND (operand, op) tfcSetAdd(rewriter->run->arena, &seen, operand.ptr);
  }
  return true;
}

TfcSizes tfcHloJointSizes(TfcRewriter *rewriter, TfcSizes a, TfcSizes b) {
  if (a.count < b.count) return tfcHloJointSizes(rewriter, b, a);
  TfcSizes joint = tfcJoinedSizes(rewriter, a, (TfcSizes){0});
  for (intptr_t i = 0; i < b.count; ++i) {
    TfcSize *size = &joint.data[a.count - b.count + i], other = b.data[i];
    if (tfcSizeIs(other, 1) || tfcIsSameSize(*size, other)) continue;
    if (size->value.ptr && other.value.ptr)
      size->value = TFC_FORMULA(rewriter, "a, b: a == 1 ? b : a", size->value, other.value);
    else if (size->value.ptr || size->known == 1) *size = other;
  }
  return joint;
}
