// The arithmetic on sizes, by which a polymorphic module becomes a static one.
#include "dialect/hlo/hlo.h"
#include "ops/fold/number.h"

static bool compared(MlirAttribute direction, int64_t a, int64_t b) {
  MlirStringRef name = tfcHloCase(direction, "comparison_direction");
  return a == b ? tfcTextIsAny(name, TFC_NAMES("EQ", "GE", "LE"))
                : tfcTextIs(name, "NE") || *name.data == (a < b ? 'L' : 'G');
}

static bool evaluateElement(const TfcHloOutline *op, const int64_t *x, int64_t *y) {
  switch (op->kind) {
  case stablehlo_convert:
  case stablehlo_reshape: *y = x[0]; return true;
  case stablehlo_negate: *y = (int64_t)(0 - (uint64_t)x[0]); return true;
  case stablehlo_sign: *y = (x[0] > 0) - (x[0] < 0); return true;
  case stablehlo_not: *y = tfcHasElements(*op->results.data, kTfcBool) ? !x[0] : ~x[0]; return true;
  case stablehlo_add: return !__builtin_add_overflow(x[0], x[1], y);
  case stablehlo_subtract: return !__builtin_sub_overflow(x[0], x[1], y);
  case stablehlo_multiply: return !__builtin_mul_overflow(x[0], x[1], y);
  case stablehlo_divide:
  case stablehlo_remainder:
    if (x[1] <= 0) return false;
    *y = op->kind == stablehlo_divide ? x[0] / x[1] : x[0] % x[1];
    return true;
  case stablehlo_maximum: *y = x[0] > x[1] ? x[0] : x[1]; return true;
  case stablehlo_minimum: *y = x[0] < x[1] ? x[0] : x[1]; return true;
  case stablehlo_and: *y = x[0] & x[1]; return true;
  case stablehlo_or: *y = x[0] | x[1]; return true;
  case stablehlo_compare:
    *y = compared(tfcOutlineAttr(op, attr_comparison_direction), x[0], x[1]);
    return true;
  case stablehlo_select: *y = x[0] ? x[1] : x[2]; return true;
  case stablehlo_clamp:
    *y = x[1] > x[0] ? x[1] : x[0];
    *y = *y < x[2] ? *y : x[2];
    return true;
  case stablehlo_broadcast_in_dim:
    *y = x[0];
    return tfcElementCount(tfcTypeOf(*op->operands.data)) == 1;
  default: return false;
  }
}

static bool isSmall(MlirType type) {
  return tfcHasElements(type, (kTfcBool | kTfcInts) & ~kTfcSubByteInts) && tfcIsStatic(type) &&
         tfcElementCount(type) > 0 && tfcElementCount(type) <= kTfcMaxHloEvaluatedElements;
}

// Empty if it has no rule.
static TfcInts evaluate(const TfcHloOutline *op, const TfcInts *inputs, int64_t count) {
  TfcRun *run = op->run;
  TfcInts values = {0};
  if (op->kind == stablehlo_concatenate && !tfcAsInt(tfcOutlineAttr(op, attr_dimension), 0)) {
    for (intptr_t i = 0; i < op->operands.count; ++i) TFC_PUSH_ALL(run->arena, values, inputs[i]);
  } else if (op->kind == stablehlo_slice && tfcRank(*op->results.data) == 1) {
    int64_t start = *tfcHloInts(run, tfcOutlineAttr(op, attr_start_indices)).data,
            stride = *tfcHloInts(run, tfcOutlineAttr(op, attr_strides)).data;
    for (int64_t i = 0; i < count; ++i)
      TFC_PUSH(run->arena, values, inputs->data[start + i * stride]);
  } else {
    for (int64_t i = 0; i < count && op->operands.count <= 3; ++i) {
      int64_t x[3] = {0}, y;
      for (intptr_t j = 0; j < op->operands.count; ++j) x[j] = inputs[j].data[i % inputs[j].count];
      if (!evaluateElement(op, x, &y)) return (TfcInts){0};
      TfcElements kind = tfcElementKind(*op->results.data);
      TFC_PUSH(run->arena, values, kind == kTfcBool ? y != 0 : tfcWrapped(kind, y));
    }
  }
  return values;
}

MlirAttribute tfcEvaluateHloOp(const TfcHloOutline *outline) {
  TfcRun *run = outline->run;
  if (outline->results.count != 1 || !outline->operands.count || !isSmall(*outline->results.data))
    return TFC_NO_ATTR;
  MlirType type = *outline->results.data;
  if (outline->kind == stablehlo_get_dimension_size) {
    int64_t size = tfcDim(tfcTypeOf(*outline->operands.data),
                          tfcAsInt(tfcOutlineAttr(outline, attr_dimension), 0));
    return size < 0 || size > INT32_MAX ? TFC_NO_ATTR : tfcMakeDenseInts(run, type, TFC_INTS(size));
  }
  TfcInts *inputs = TFC_NEW(run->arena, TfcInts, outline->operands.count);
  for (intptr_t i = 0; i < outline->operands.count; ++i) {
    MlirValue operand = outline->operands.data[i];
    if (!isSmall(tfcTypeOf(operand)) || tfcHasElements(tfcTypeOf(operand), kTfcU64) ||
        !tfcConstantInts(run, operand, &inputs[i]) ||
        inputs[i].count != tfcElementCount(tfcTypeOf(operand)))
      return TFC_NO_ATTR;
  }
  TfcInts values = evaluate(outline, inputs, tfcElementCount(type));
  return values.count ? tfcMakeDenseInts(run, type, values) : TFC_NO_ATTR;
}

static const struct {
  TfcOpKind dynamic, fixed;
  const char *attrs[3]; // That its last operands become. Without any, the result's type says all.
} staticForms[] = {{stablehlo_dynamic_broadcast_in_dim, stablehlo_broadcast_in_dim},
                   {stablehlo_dynamic_reshape, stablehlo_reshape},
                   {stablehlo_dynamic_iota, stablehlo_iota},
                   {stablehlo_dynamic_gather, stablehlo_gather, {attr_slice_sizes}},
                   {stablehlo_dynamic_conv, stablehlo_convolution, {attr_padding}},
                   {stablehlo_dynamic_pad,
                    stablehlo_pad,
                    {attr_edge_padding_low, attr_edge_padding_high, attr_interior_padding}},
                   {stablehlo_real_dynamic_slice,
                    stablehlo_slice,
                    {attr_start_indices, attr_limit_indices, attr_strides}}};

void tfcMakeHloOpStatic(TfcHloOutline *outline) {
  TfcRun *run = outline->run;
  intptr_t row = 0, count = 0;
  while (row < TFC_COUNT_OF(staticForms) && staticForms[row].dynamic != outline->kind) ++row;
  if (row == TFC_COUNT_OF(staticForms)) return;
  while (count < 3 && staticForms[row].attrs[count]) ++count;
  if (!count && (!tfcIsStatic(*outline->results.data) ||
                 (outline->operands.count > 1 && !tfcIsStatic(tfcTypeOf(*outline->operands.data)))))
    return;
  TfcAttrs attrs = tfcWithAttrs(
      run, outline->attrs,
      TFC_ATTRS({attr_known_expanding_dimensions}, {attr_known_nonexpanding_dimensions}));
  for (intptr_t i = 0; i < count; ++i) {
    TfcInts values;
    if (!tfcConstantInts(run, outline->operands.data[outline->operands.count - count + i], &values))
      return;
    bool isPairs = outline->kind == stablehlo_dynamic_conv;
    if (isPairs && values.count % 2) return;
    TFC_PUSH(run->arena, attrs,
             (TfcAttr){staticForms[row].attrs[i],
                       isPairs ? tfcMakeHloPairs(run, values) : tfcMakeHloList(run, values)});
  }
  outline->kind = staticForms[row].fixed;
  outline->attrs = attrs;
  outline->operands.count -= count ? count : 1;
}
