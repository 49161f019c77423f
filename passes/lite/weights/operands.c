#include "operands.h"

#define ONE(index) (1ULL << (index))
#define RANGE(first, last) (ONE((last) + 1) - ONE(first))
#define LSTM (RANGE(1, 11) | ONE(16))

static const TfcWeightRule rules[] = {
    {tfl_conv_2d, ONE(1), 0},
    {tfl_transpose_conv, ONE(1), 0},
    {tfl_embedding_lookup, ONE(1), 0},
    {tfl_depthwise_conv_2d, ONE(1), 3},
    {tfl_fully_connected, ONE(1), 0, true},
    {tfl_batch_matmul, ONE(1), -1, true},
    {tfl_gather, ONE(0), -1},
    {tfl_svdf, RANGE(1, 2), -1, true, true},
    {tfl_unidirectional_sequence_rnn, RANGE(1, 2), -1, true, true},
    {tfl_lstm, LSTM, -1, true, true},
    {tfl_unidirectional_sequence_lstm, LSTM, -1, true, true},
    {tfl_bidirectional_sequence_lstm, LSTM | RANGE(18, 28) | ONE(33) | RANGE(40, 47), -1, true,
     true},
};

const TfcWeightRule *tfcWeightRuleOf(MlirOperation op) {
  TfcOpKind kind = tfcOpKind(op);
  for (intptr_t i = 0; i < TFC_COUNT_OF(rules); ++i)
    if (rules[i].op == kind) return &rules[i];
  return NULL;
}

void tfcNoteInt8Weights(TfcRun *run, MlirOperation op) {
  const TfcWeightRule *rule = tfcWeightRuleOf(op);
  if (rule && rule->setsAsymmetric)
    tfcSetAttr(run, op, attr_asymmetric_quantize_inputs, tfcMakeBool(run, true));
}

MlirStringRef tfcSettingForCustomOp(MlirStringRef settings, MlirOperation op) {
  while (settings.length && tfcIsOp(op, tfl_custom)) {
    MlirStringRef entry = tfcTextSplit(&settings, ',');
    if (tfcTextEqual(tfcTextSplit(&entry, '='), tfcStringAttr(op, attr_custom_code))) return entry;
  }
  return (MlirStringRef){0};
}

bool tfcCheckCustomSettings(MlirOperation function, MlirStringRef settings,
                            bool (*isValid)(MlirStringRef value), const char *example) {
  while (settings.length) {
    MlirStringRef entry = tfcTextSplit(&settings, ','), value = entry;
    if (!tfcTextSplit(&value, '=').length || !isValid(value))
      return tfcError(function, "expected a setting for a custom op such as %s, not '%.*s'",
                      example, TFC_FMT(entry));
  }
  return true;
}

bool tfcIsTruthValue(MlirStringRef value) {
  return tfcTextIsAny(value, TFC_NAMES("true", "false"));
}
