// Cleans up after quantization, and gives a function quantized ends.
#include "pass/pass.h"
#include "weights/operands.h"
#include "weights/tidy.h"

typedef struct {
  bool keepsAdaptors;
  MlirStringRef pureCustomOps;
} Options;

enum { kAdaptorCount };

static bool onlyGivesResults(TfcRun *run, MlirOperation op) {
  const Options *options = run->options;
  return TFC_IS_ANY_OP(op, tfl_lstm, tfl_unidirectional_sequence_lstm, tfl_svdf) ||
         tfcTextIs(tfcSettingForCustomOp(options->pureCustomOps, op), "true");
}

static void removeAdaptors(TfcRun *run, MlirOperation function) {
  TFC_FOR_EACH (argument, tfcArguments(run, tfcBody(function, 0))) {
    MlirOperation user = tfcSoleUser(argument);
    if (!tfcIsOp(user, tfl_quantize)) continue;
    mlirValueSetType(argument, tfcResultType(user, 0));
    tfcReplaceOp(run, user, TFC_VALUES(argument));
    ++run->counts[kAdaptorCount];
  }
  MlirOperation end = tfcTerminator(function, 0);
  for (intptr_t i = 0; i < tfcOperandCount(end); ++i) {
    MlirOperation dequantize = tfcProducer(tfcOperand(end, i), tfl_dequantize);
    if (!dequantize.ptr || !tfcSoleUser(tfcOperand(end, i)).ptr) continue;
    tfcReplaceOp(run, dequantize, tfcOperands(run, dequantize));
    ++run->counts[kAdaptorCount];
  }
  tfcSyncSignature(run, function);
}

static bool postQuantize(TfcRun *run, MlirOperation function) {
  const Options *options = run->options;
  if (!tfcCheckCustomSettings(function, options->pureCustomOps, tfcIsTruthValue, "MyOp=true"))
    return false;
  tfcEraseDeadLiteOps(run, function, onlyGivesResults);
  if (!options->keepsAdaptors && tfcIsPublic(function) && tfcHasOneBlock(function, 0) &&
      tfcIsOp(tfcTerminator(function, 0), func_return))
    removeAdaptors(run, function);
  return true;
}

const TfcPassDef tfcLitePostQuantizePass = {
    .name = "tfl-post-quantize",
    .anchor = "func.func",
    .summary = "Remove dead ops, and the conversions at a function's ends",
    .description =
        "Erases dead ops, unused LSTM and SVDF ops among them. An argument that is only quantized, "
        "and a result that is only just dequantized, take the quantized type. What its namesake "
        "does for full-integer quantization is left out.",
    .differences = TFC_NAMES("A private function keeps its type, which its callers rely on."),
    .options = TFC_OPTIONS(TFC_OPTION(Options, keepsAdaptors, "emit-quant-adaptor-ops", false,
                                      "Keep the types of arguments and results"),
                           TFC_OPTION(Options, pureCustomOps, "enable-no-side-effect", "",
                                      "A=true lets an unused custom op A go")),
    .statistics = TFC_STATISTICS([kAdaptorCount] = {"adaptors", "Conversions removed"}),
    .run = postQuantize,
};
