// Emitting any op, and the elementwise ones that formulas name.
#include "emit.h"

TfcValues tfcEmitHloOp(TfcRewriter *rewriter, TfcOpSpec spec) {
  TfcRun *run = rewriter->run;
  TfcHloOutline outline = {run, spec.kind, spec.operands, spec.attrs};
  TFC_FOR_EACH (operand, spec.operands)
    if (!tfcIsRanked(tfcTypeOf(operand))) return (TfcValues){0};
  TFC_FOR_EACH (type, spec.results) {
    if (!type.ptr) return (TfcValues){0};
    TFC_PUSH(run->arena, outline.results, type);
  }
  if (!tfcRefineHloResults(&outline)) {
    tfcRefuse(rewriter, "its operands do not fit: %s %s", tfcNameOf(spec.kind), outline.problem);
    return (TfcValues){0};
  }
  MlirAttribute constant = tfcEvaluateHloOp(&outline);
  if (constant.ptr)
    return TFC_RESULTS(rewriter, tfcEmitConstantOp(rewriter, stablehlo_constant, constant));
  spec.results = outline.results;
  return tfcEmitOp(rewriter, spec);
}

bool tfcEmitScalarRegion(TfcRewriter *rewriter, MlirValue result, intptr_t region, TfcValues inputs,
                         bool isPaired, const char *const *formulas) {
  if (!result.ptr) return false;
  TfcRun *run = rewriter->run;
  TfcTypes scalars = {0};
  for (intptr_t i = 0; i < 2 * inputs.count; ++i)
    TFC_PUSH(run->arena, scalars,
             tfcScalarType(tfcElementOf(inputs.data[isPaired ? i / 2 : i % inputs.count])));
  TfcBuilder outside = rewriter->builder;
  rewriter->builder =
      tfcAtEnd(run, tfcAddBlock(tfcDefiningOp(result), region, scalars), outside.location);
  TfcValues arguments = tfcArguments(run, rewriter->builder.block), returned = {0};
  for (; *formulas; ++formulas)
    TFC_PUSH(run->arena, returned, tfcEvaluateFormula(rewriter, *formulas, arguments));
  bool isComplete = tfcAllOf(rewriter, returned).count;
  if (isComplete) tfcEmitOp(rewriter, (TfcOpSpec){stablehlo_return, returned});
  rewriter->builder = outside;
  return isComplete;
}

MlirValue tfcHloConvert(TfcRewriter *rewriter, MlirValue x, MlirType element) {
  if (!x.ptr || !element.ptr) return TFC_NO_VALUE;
  if (tfcElementOf(x).ptr == element.ptr) return x;
  if (tfcHolds(x, kTfcComplex) && !tfcHasElements(element, kTfcComplex))
    return tfcHloConvert(rewriter, TFC_FORMULA(rewriter, "x: real(x)", x), element);
  return TFC_HLO(rewriter, tfcUnrankedType(element), stablehlo_convert, TFC_VALUES(x));
}

MlirValue tfcHloBitcast(TfcRewriter *rewriter, MlirValue x, MlirType element) {
  if (!x.ptr || tfcElementOf(x).ptr == element.ptr) return x;
  int from = tfcBitsOf(tfcElementOf(x)), to = tfcBitsOf(element);
  TfcInts shape = tfcShapeOf(rewriter, x);
  if (from < 8 || to < 8 || (from < to && (!shape.count || TFC_LAST(shape) != to / from)))
    return TFC_NO_VALUE;
  if (from > to) TFC_PUSH(rewriter->run->arena, shape, from / to);
  shape.count -= from < to;
  return TFC_HLO(rewriter, tfcTensorType(element, shape), stablehlo_bitcast_convert, TFC_VALUES(x));
}

MlirValue tfcHloWidened(TfcRewriter *rewriter, MlirValue x) {
  return tfcHolds(x, kTfcFloats & ~(kTfcF32 | kTfcF64))
             ? tfcHloConvert(rewriter, x, tfcF32(rewriter->run))
             : x;
}

static const struct {
  const char *sign, *direction;
  TfcOpKind kind;
} operators[] = {{"+", NULL, stablehlo_add},
                 {"-", NULL, stablehlo_subtract},
                 {"*", NULL, stablehlo_multiply},
                 {"/", NULL, stablehlo_divide},
                 {"%", NULL, stablehlo_remainder},
                 {"&", NULL, stablehlo_and},
                 {"|", NULL, stablehlo_or},
                 {"^", NULL, stablehlo_xor},
                 {"!", NULL, stablehlo_not},
                 {"?", NULL, stablehlo_select},
                 {"==", "EQ"},
                 {"!=", "NE"},
                 {"<", "LT"},
                 {"<=", "LE"},
                 {">", "GT"},
                 {">=", "GE"}};

// What the consumers of StableHLO insist on, and our own verifier leaves to them.
static bool takesElements(TfcOpKind kind, MlirValue x) {
  switch (kind) {
  case stablehlo_add:
  case stablehlo_compare:
  case stablehlo_maximum:
  case stablehlo_minimum:
  case stablehlo_multiply:
  case stablehlo_select: return true;
  case stablehlo_and:
  case stablehlo_not:
  case stablehlo_or:
  case stablehlo_xor: return tfcHolds(x, kTfcBool | kTfcInts);
  case stablehlo_popcnt:
  case stablehlo_shift_left:
  case stablehlo_shift_right_arithmetic:
  case stablehlo_shift_right_logical: return tfcHolds(x, kTfcInts);
  case stablehlo_divide:
  case stablehlo_negate:
  case stablehlo_power:
  case stablehlo_remainder:
  case stablehlo_subtract: return tfcHolds(x, kTfcNumbers);
  case stablehlo_abs:
  case stablehlo_sign: return tfcHolds(x, kTfcNumbers & ~kTfcUnsignedInts);
  case stablehlo_ceil:
  case stablehlo_complex:
  case stablehlo_floor:
  case stablehlo_is_finite:
  case stablehlo_round_nearest_even: return tfcHolds(x, kTfcFloats);
  default: return tfcHolds(x, kTfcFloats | kTfcComplex);
  }
}

static MlirType resultElement(TfcRun *run, TfcOpKind kind, MlirType element) {
  if (kind == stablehlo_compare || kind == stablehlo_is_finite) return tfcI1(run);
  if (kind == stablehlo_complex) return mlirComplexTypeGet(element);
  bool takesPart = kind == stablehlo_abs || kind == stablehlo_real || kind == stablehlo_imag;
  return takesPart && mlirTypeIsAComplex(element) ? mlirComplexTypeGetElementType(element)
                                                  : element;
}

static MlirValue apply(TfcRewriter *rewriter, MlirStringRef name, TfcValues operands) {
  TfcRun *run = rewriter->run;
  TfcOpKind kind = kTfcUnknownOp;
  TfcAttr direction = {attr_comparison_direction};
  for (intptr_t i = 0; i < TFC_COUNT_OF(operators) && !kind; ++i) {
    if (!tfcTextIs(name, operators[i].sign)) continue;
    kind = operators[i].direction ? stablehlo_compare : operators[i].kind;
    if (operators[i].direction)
      direction.value = tfcMakeHloEnum(run, "comparison_direction", operators[i].direction);
  }
  if (kind == stablehlo_subtract && operands.count == 1) kind = stablehlo_negate;
  if (!kind) kind = tfcOpKindNamed(tfcTextConcat(run->arena, tfcText("stablehlo."), name));
  if (!takesElements(kind, TFC_LAST(operands)))
    return tfcRefuse(rewriter, "StableHLO has no %s of %s", tfcNameOf(kind) + strlen("stablehlo."),
                     tfcTypeText(run, tfcElementOf(TFC_LAST(operands))));
  if (operands.count > 1) {
    TfcSizes sizes = {0};
    TFC_FOR_EACH (operand, operands)
      sizes = tfcHloJointSizes(rewriter, sizes, tfcSizesOf(rewriter, operand));
    for (intptr_t i = 0; i < operands.count; ++i)
      operands.data[i] = tfcHloBroadcastTo(rewriter, operands.data[i], sizes);
  }
  if (!TFC_LAST(operands).ptr) return TFC_NO_VALUE;
  return TFC_HLO(rewriter,
                 tfcUnrankedType(resultElement(run, kind, tfcElementOf(TFC_LAST(operands)))), kind,
                 operands, .attrs = (TfcAttrs){&direction, direction.value.ptr != NULL});
}

static MlirValue stack(TfcRewriter *rewriter, TfcValues scalars) {
  for (intptr_t i = 0; i < scalars.count; ++i)
    scalars.data[i] = tfcHloReshape(rewriter, scalars.data[i], TFC_SIZES(tfcKnown(1)));
  return tfcHloConcatenate(rewriter, scalars, 0);
}

const TfcTargetDialect tfcHloTarget = {stablehlo_constant, apply, tfcHloConvert, tfcHloUnknownSize,
                                       stack};
