// Shape functions of the fused cells and layers of recurrent networks.
#include "ops/shape/terms.h"

// Batch by cells, from the input at `first`, which the two states and the weights follow.
static TfcShape lstmState(TfcInference *in, intptr_t first, intptr_t inputRank) {
  TfcShape state =
      tfcSameShape(in, tfcInputOfRank(in, first + 1, 2), tfcInputOfRank(in, first + 2, 2));
  int64_t batch = tfcSizeAt(tfcInputOfRank(in, first, inputRank), -2);
  int64_t cells = tfcDivideSize(in, tfcInputOfRank(in, first + 7, 1).data[0], 4);
  return tfcSameShape(in, state, TFC_INTS(batch, cells));
}

static void inferLstmCell(TfcInference *in) { tfcSetAllShapes(in, lstmState(in, 0, 2)); }

static void inferLstmCellGradient(TfcInference *in) {
  TfcShape state = lstmState(in, 0, 2);
  tfcSetAllShapes(in, TFC_INTS(tfcSizeAt(state, 1)));
  tfcSetShape(in, 0, state);
  tfcSetShape(in, 1, TFC_INTS(tfcSizeAt(state, 0), tfcMultiplySizes(tfcSizeAt(state, 1), 4)));
}

static void inferLstm(TfcInference *in) {
  int64_t steps = tfcInputOfRank(in, 1, 3).data[0];
  tfcSetAllShapes(in, tfcConcatShapes(in, TFC_INTS(steps), lstmState(in, 1, 3)));
}

static void inferLstmGradient(TfcInference *in) {
  static const intptr_t ranks[] = {3, 2, 2, 2, 1, 1, 1, 1};
  for (intptr_t i = 0; i < TFC_COUNT_OF(ranks); ++i)
    tfcSetShape(in, i, tfcInputOfRank(in, i + 1, ranks[i]));
}

static TfcShape gruState(TfcInference *in) {
  return tfcSameShape(in, tfcInputOfRank(in, 1, 2),
                      TFC_INTS(tfcInputOfRank(in, 0, 2).data[0], kTfcDynamic));
}

static void inferGruCell(TfcInference *in) { tfcSetAllShapes(in, gruState(in)); }

static void inferGruCellGradient(TfcInference *in) {
  TfcShape state = gruState(in);
  int64_t batch = tfcSizeAt(state, 0);
  int64_t gates =
      tfcSameSize(in, tfcMultiplySizes(tfcSizeAt(state, 1), 2), tfcInputOfRank(in, 2, 2).data[1]);
  tfcSetAllShapes(in, state);
  tfcSetShape(in, 0, TFC_INTS(batch, tfcInputOfRank(in, 0, 2).data[1]));
  tfcSetShape(in, 3, TFC_INTS(batch, gates));
}

// Only an LSTM has a second state, and nothing is known of the space that cuDNN reserves.
static void inferCudnn(TfcInference *in) {
  TfcShape input = tfcInputOfRank(in, 0, 3), state = tfcInputOfRank(in, 1, 3);
  int64_t directions = tfcTextIs(tfcStringAttr(in->op, attr_direction), "bidirectional") ? 2 : 1;
  tfcSetShape(in, 0, tfcWithSize(in, input, 2, tfcMultiplySizes(state.data[2], directions)));
  tfcSetShape(in, 1, state);
  if (tfcTextIs(tfcStringAttr(in->op, attr_rnn_mode), "lstm"))
    tfcSetShape(in, 2, tfcIsOp(in->op, tf_CudnnRNNV3) ? tfcInputOfRank(in, 2, 3) : state);
  else tfcSetShape(in, 2, TFC_SCALAR);
}

static void inferCudnnGradient(TfcInference *in) {
  for (intptr_t i = 0; i < in->results.count; ++i) tfcSetShape(in, i, tfcInputShape(in, i));
}

const TfcHookRow tfcRecurrentShapes[] = {
    TFC_SHAPES(inferLstmCell, tf_LSTMBlockCell),
    TFC_SHAPES(inferLstmCellGradient, tf_LSTMBlockCellGrad),
    TFC_SHAPES(inferLstm, tf_BlockLSTM, tf_BlockLSTMV2),
    TFC_SHAPES(inferLstmGradient, tf_BlockLSTMGrad, tf_BlockLSTMGradV2),
    TFC_SHAPES(inferGruCell, tf_GRUBlockCell),
    TFC_SHAPES(inferGruCellGradient, tf_GRUBlockCellGrad),
    TFC_SHAPES(inferCudnn, tf_CudnnRNN, tf_CudnnRNNV2, tf_CudnnRNNV3),
    TFC_SHAPES(inferCudnnGradient, tf_CudnnRNNBackprop, tf_CudnnRNNBackpropV2,
               tf_CudnnRNNBackpropV3),
    {0}};
