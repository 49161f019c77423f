// Says which weights are to be quantized, and how: dequantize(quantize(constant)).
#include "dialect/tfl/lite.h"
#include "pass/pass.h"
#include "weights/arithmetic.h"
#include "weights/operands.h"
#include "weights/tidy.h"

typedef struct {
  int64_t minElements;
  bool perChannel, perChannelForDense, float16;
  MlirStringRef customWeights;
} Options;

enum { kWeightCount };

// The constants of a custom_tf and a control node stay where they are.
static bool isMovable(MlirOperation op, MlirOperation function) {
  MlirOperation parent = tfcParent(op);
  while (TFC_IS_ANY_OP(parent, tfl_while, tfl_if)) parent = tfcParent(parent);
  return parent.ptr == function.ptr && tfcIsConstantOp(op);
}

// Returns them, in their order at the start of the function.
static TfcOps gatherConstants(TfcRun *run, MlirOperation function) {
  TfcOps constants = {0};
  TfcMap byValue = {0};
  TFC_FOR_EACH (op, tfcCollectAll(run, function)) {
    if (!isMovable(op, function)) continue;
    MlirAttribute value = tfcAttr(op, attr_value);
    MlirType type = tfcResultType(op, 0);
    TfcMapEntry *first = tfcMapAtPair(run->arena, &byValue, value.ptr, type.ptr);
    if (first->value) {
      tfcReplaceOp(run, op, TFC_VALUES({first->value}));
      continue;
    }
    TfcBuilder builder = constants.count ? tfcAfter(run, TFC_LAST(constants))
                                         : tfcAtStart(run, tfcBody(function, 0), tfcLocation(op));
    builder.location = tfcLocation(op);
    MlirValue moved = tfcIsOp(op, tfl_pseudo_const) && tfcFitsArithConstant(value, type)
                          ? TFC_BUILD_VALUE(&builder, type, arith_constant,
                                            .attrs = TFC_ATTRS({attr_value, value}))
                          : tfcResult(tfcClone(&builder, op, NULL), 0);
    tfcReplaceOp(run, op, TFC_VALUES(moved));
    first->value = (void *)moved.ptr;
    TFC_PUSH(run->arena, constants, tfcDefiningOp(moved));
  }
  return constants;
}

static bool halve(TfcRun *run, TfcBuilder *constants, TfcBuilder *conversions, MlirOperation op,
                  const TfcTensor *weights) {
  MlirValue real = {0};
  TFC_FOR_EACH (use, tfcUses(run, tfcResult(op, 0))) {
    if (tfcIsOp(tfcUser(use), func_return)) continue;
    if (!real.ptr) {
      MlirAttribute halves = tfcAsHalves(run, weights);
      MlirValue stored = TFC_BUILD_VALUE(constants, mlirAttributeGetType(halves), arith_constant,
                                         .attrs = TFC_ATTRS({attr_value, halves}));
      real = TFC_BUILD_VALUE(conversions, tfcResultType(op, 0), tfl_dequantize, TFC_VALUES(stored));
    }
    tfcSetUse(run, use, real);
  }
  return real.ptr;
}

// `1-3` is operands 1 and 3.
static bool listsOperand(MlirStringRef list, intptr_t wanted) {
  for (int64_t index; list.length;)
    if (tfcTextToCount(tfcTextSplit(&list, '-'), &index) && index == wanted) return true;
  return false;
}

static bool isOperandList(MlirStringRef list) {
  int64_t index;
  do
    if (!tfcTextToCount(tfcTextSplit(&list, '-'), &index)) return false;
  while (list.length);
  return true;
}

// Of the recurrent ops, those with a weight that cannot be quantized.
static TfcMap findMixedOps(TfcRun *run, MlirOperation function, const TfcMap *eligible) {
  TfcMap mixed = {0};
  TFC_FOR_EACH (op, tfcCollectAll(run, function)) {
    const TfcWeightRule *rule = tfcWeightRuleOf(op);
    bool hasEligible = false, hasOther = false;
    for (intptr_t i = 0; rule && rule->isRecurrent && i < tfcOperandCount(op); ++i)
      if (tfcIsWeightOperand(rule, i) && !mlirTypeIsANone(tfcOperandType(op, i)))
        *(tfcMapHas(eligible, tfcOperand(op, i).ptr) ? &hasEligible : &hasOther) = true;
    if (!hasEligible || !hasOther) continue;
    tfcWarning(op, "none of its weights is quantized, since one is too small or no float constant, "
                   "and the kernel needs them all of one type");
    tfcSetAdd(run->arena, &mixed, op.ptr);
  }
  return mixed;
}

static bool isWeightUse(const Options *options, MlirOpOperand use) {
  return tfcIsWeightOperand(tfcWeightRuleOf(tfcUser(use)), tfcUseIndex(use)) ||
         listsOperand(tfcSettingForCustomOp(options->customWeights, tfcUser(use)),
                      tfcUseIndex(use));
}

static int axisFor(const Options *options, MlirOperation user) {
  const TfcWeightRule *rule = tfcWeightRuleOf(user);
  bool isAllowed =
      options->perChannel && (options->perChannelForDense || !tfcIsOp(user, tfl_fully_connected));
  return rule && isAllowed ? rule->axis : -1;
}

static MlirValue buildPair(TfcRun *run, TfcBuilder *builder, MlirValue constant, MlirType element) {
  MlirType type = tfcWithElement(tfcTypeOf(constant), element);
  MlirValue stored = TFC_BUILD_VALUE(builder, type, tfl_quantize, TFC_VALUES(constant),
                                     .attrs = TFC_ATTRS({attr_qtype, mlirTypeAttrGet(type)}));
  ++run->counts[kWeightCount];
  return TFC_BUILD_VALUE(builder, tfcTypeOf(constant), tfl_dequantize, TFC_VALUES(stored));
}

static void quantizeUses(TfcRun *run, TfcBuilder *builder, MlirValue constant,
                         const TfcTensor *weights, const TfcMap *mixed) {
  TfcUses byAxis[kTfcWeightAxisCount] = {0};
  TFC_FOR_EACH (use, tfcUses(run, constant))
    if (isWeightUse(run->options, use) && !tfcMapHas(mixed, tfcUser(use).ptr))
      TFC_PUSH(run->arena, byAxis[tfcUsableAxis(weights, axisFor(run->options, tfcUser(use))) + 1],
               use);
  for (int axis = -1; axis + 1 < kTfcWeightAxisCount; ++axis) {
    if (!byAxis[axis + 1].count) continue;
    MlirValue real = buildPair(run, builder, constant, tfcInt8TypeFor(run, weights, axis));
    TFC_FOR_EACH (use, byAxis[axis + 1]) {
      tfcSetUse(run, use, real);
      tfcNoteInt8Weights(run, tfcUser(use));
    }
  }
}

static void prepareInt8(TfcRun *run, MlirOperation function, TfcOps constants) {
  const Options *options = run->options;
  TfcMap eligible = {0};
  TFC_FOR_EACH (op, constants) {
    TfcTensor *weights = TFC_NEW(run->arena, TfcTensor, 1);
    bool isWanted = false;
    TFC_FOR_EACH_USE (use, tfcResult(op, 0)) isWanted = isWanted || isWeightUse(options, use);
    if (!isWanted || !tfcLoadF32Constant(run, op, weights) || weights->count < options->minElements)
      continue;
    if (tfcInt8TypeFor(run, weights, -1).ptr)
      tfcMapSet(run->arena, &eligible, tfcResult(op, 0).ptr, weights);
    else tfcWarning(op, "these weights stay float: they hold a NaN or an infinity");
  }
  TfcMap mixed = findMixedOps(run, function, &eligible);
  TfcBuilder builder = tfcAfter(run, TFC_LAST(constants));
  TFC_FOR_EACH (entry, eligible.entries) {
    builder.location = mlirValueGetLocation((MlirValue){entry.key});
    quantizeUses(run, &builder, (MlirValue){entry.key}, entry.value, &mixed);
  }
}

static void prepareHalves(TfcRun *run, TfcOps constants) {
  TfcBuilder conversions = tfcAfter(run, TFC_LAST(constants));
  TFC_FOR_EACH (op, constants) {
    TfcTensor weights;
    TfcBuilder beside = tfcBefore(run, op);
    conversions.location = tfcLocation(op);
    if (!tfcLoadF32Constant(run, op, &weights)) continue;
    run->counts[kWeightCount] += halve(run, &beside, &conversions, op, &weights);
    tfcEraseIfDead(run, op);
  }
}

static bool prepare(TfcRun *run, MlirOperation function) {
  const Options *options = run->options;
  if (!tfcCheckCustomSettings(function, options->customWeights, isOperandList, "MyOp=1-3"))
    return false;
  TFC_FOR_EACH (stats, tfcCollect(run, function, quantfork_stats))
    tfcReplaceOp(run, stats, tfcOperands(run, stats));
  tfcEraseDeadLiteOps(run, function, NULL);
  TfcOps constants = gatherConstants(run, function);
  if (constants.count && options->float16) prepareHalves(run, constants);
  else if (constants.count) prepareInt8(run, function, constants);
  return true;
}

const TfcPassDef tfcLitePrepareDynamicRangePass = {
    .name = "tfl-prepare-quantize-dynamic-range",
    .anchor = "func.func",
    .summary = "Mark the weights that are to be int8, or make constants float16",
    .description =
        "Removes `quantfork.stats` and dead ops, and merges the constants at the start of the "
        "function. Each large f32 constant that an op reads as weights is then read through "
        "`tfl.quantize` and `tfl.dequantize`, with a symmetric int8 type. With float16, every f32 "
        "constant becomes an f16 one and a `tfl.dequantize`, except where it is returned.",
    .differences = TFC_NAMES(
        "The weights of each of the five recurrent ops are quantized all or not at all, and one "
        "that is no constant counts.",
        "Only an op whose own weights are quantized gets `asymmetric_quantize_inputs`.",
        "Weights with a NaN or an infinity stay float, with a warning. Float16 keeps an infinity.",
        "Variables are neither merged nor converted, and small constants get no remark."),
    .options = TFC_OPTIONS(
        TFC_OPTION(Options, minElements, "min-elements-for-weights", 1024,
                   "Smaller constants stay float"),
        TFC_OPTION(Options, perChannel, "enable-dynamic-range-per-channel-quantization", true,
                   "Give each output channel a scale"),
        TFC_OPTION(Options, perChannelForDense,
                   "enable-dynamic-range-per-channel-quantization-for-dense-layers", true,
                   "Do so for tfl.fully_connected too"),
        TFC_OPTION(Options, float16, "enable-float16-quantization", false, "Float16, not int8"),
        TFC_OPTION(Options, customWeights, "enable-custom-op-quantization", "",
                   "The weights of custom ops: A=1-3,B=3 is operands 1 and 3 of A, and 3 of B")),
    .statistics = TFC_STATISTICS([kWeightCount] = {"weights", "Constants marked or converted"}),
    .dialects = TFC_NAMES(dialect_tfl),
    .run = prepare,
};
