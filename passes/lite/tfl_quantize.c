// Lets ops read quantized weights themselves, and computes those.
#include "dialect/tfl/lite.h"
#include "pass/pass.h"
#include "weights/arithmetic.h"
#include "weights/operands.h"
#include "weights/tidy.h"

typedef struct {
  bool dynamicRange, float16, weightOnly;
  TfcTexts blocklist;
  MlirStringRef customWeightOnly;
} Options;

enum { kOperandCount, kConstantCount };

static bool readsQuantized(const Options *options, MlirOperation op, intptr_t operand) {
  if (tfcIsOp(op, tfl_custom))
    return tfcTextIs(tfcSettingForCustomOp(options->customWeightOnly, op), "false");
  if (!tfcIsWeightOperand(tfcWeightRuleOf(op), operand) || tfcIsOp(op, tfl_gather)) return false;
  bool isBlocked = options->weightOnly;
  TFC_FOR_EACH (name, options->blocklist) isBlocked |= tfcTextEqual(name, tfcOpName(op));
  return !isBlocked || TFC_IS_ANY_OP(op, tfl_transpose_conv, tfl_embedding_lookup);
}

static void bypass(TfcRun *run, MlirOperation dequantize) {
  MlirValue stored = tfcOperand(dequantize, 0);
  if (!tfcIsUniformQuantized(tfcTypeOf(stored))) return;
  TFC_FOR_EACH (use, tfcUses(run, tfcResult(dequantize, 0))) {
    if (!readsQuantized(run->options, tfcUser(use), tfcUseIndex(use))) continue;
    tfcSetUse(run, use, stored);
    ++run->counts[kOperandCount];
  }
}

static void fold(TfcRun *run, MlirOperation quantize) {
  MlirType type = tfcResultType(quantize, 0);
  TfcTensor weights;
  if (!tfcLoadWeights(run, tfcConstantValue(tfcOperand(quantize, 0)), &weights)) return;
  MlirAttribute stored = tfcQuantized(run, &weights, tfcElementType(type));
  if (!stored.ptr) return;
  TfcBuilder builder = tfcBefore(run, quantize);
  tfcReplaceOp(run, quantize, TFC_VALUES(tfcBuildQuantizedConstant(&builder, type, stored)));
  ++run->counts[kConstantCount];
}

static bool quantizeFunction(TfcRun *run, MlirOperation function) {
  const Options *options = run->options;
  if (!options->dynamicRange)
    return tfcError(function, "tfl-quantize does no full-integer quantization here: give it "
                              "enable-dynamic-range-quantization");
  if (!tfcCheckCustomSettings(function, options->customWeightOnly, tfcIsTruthValue, "MyOp=false"))
    return false;
  TFC_FOR_EACH (op, tfcCollect(run, function, tfl_dequantize)) bypass(run, op);
  TFC_FOR_EACH (op, tfcCollect(run, function, tfl_quantize)) fold(run, op);
  tfcEraseDeadLiteOps(run, function, NULL);
  return true;
}

const TfcPassDef tfcLiteQuantizePass = {
    .name = "tfl-quantize",
    .anchor = "func.func",
    .summary = "Give ops their weights quantized (dynamic range only)",
    .description =
        "An op with a kernel for int8 weights reads them in place of their `tfl.dequantize`, and a "
        "`tfl.quantize` of a constant becomes a `tfl.pseudo_qconst`. Without "
        "`enable-dynamic-range-quantization` its namesake does full-integer quantization, and this "
        "pass fails.",
    .differences =
        TFC_NAMES("It bypasses a `tfl.dequantize` only of quantized weights, never of an "
                  "activation or of float16.",
                  "It changes an op in place, so one with effects is not left behind twice."),
    .options = TFC_OPTIONS(
        TFC_OPTION(Options, dynamicRange, "enable-dynamic-range-quantization", false, "Required"),
        TFC_OPTION(Options, float16, "enable-float16-quantization", false, "Has no effect"),
        TFC_OPTION(Options, weightOnly, "enable-weight-only-quantization", false,
                   "Keep the dequantize ops, so that kernels compute in float"),
        TFC_OPTION(Options, blocklist, "ops-blocklist", 0, "Do so for these ops"),
        TFC_OPTION(Options, customWeightOnly, "enable-custom-op-weight-only", "",
                   "A=false lets the custom op A read quantized operands")),
    .statistics = TFC_STATISTICS([kOperandCount] = {"operands", "Operands now read quantized"},
                                 [kConstantCount] = {"constants", "Constants quantized"}),
    .dialects = TFC_NAMES(dialect_tfl),
    .run = quantizeFunction,
};
