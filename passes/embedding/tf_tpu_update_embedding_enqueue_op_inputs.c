// Fixes the mode of each embedding layer's enqueue op: it trains if the layer sends gradients.
#include "pass/pass.h"

enum { kTrainingCount, kInferenceCount };

enum { kTraining, kInference };

// Each maps a layer's name to its op.
typedef struct {
  TfcMap enqueues, receives, sends;
} Layers;

static bool namesLayer(MlirOperation op) {
  return tfcStringAttr(op, mark_tpu_embedding_layer).data;
}

static TfcMap *opsLike(Layers *layers, MlirOperation op) {
  if (TFC_IS_ANY_OP(op, tf_EnqueueTPUEmbeddingSparseTensorBatch,
                    tf_EnqueueTPUEmbeddingRaggedTensorBatch,
                    tf_EnqueueTPUEmbeddingArbitraryTensorBatch))
    return &layers->enqueues;
  if (tfcIsOp(op, tf_RecvTPUEmbeddingActivations)) return &layers->receives;
  return tfcIsOp(op, tf_SendTPUEmbeddingGradients) ? &layers->sends : NULL;
}

static bool findLayers(TfcRun *run, MlirOperation function, Layers *layers, TfcOps *members) {
  TFC_FOR_EACH (op, tfcCollectIf(run, function, namesLayer)) {
    TfcMap *ops = opsLike(layers, op);
    if (!ops) continue;
    if (tfcMapHas(ops, tfcAttr(op, mark_tpu_embedding_layer).ptr))
      return tfcOpError(
          op, "found duplicate TPU embedding ops potentially from multiple TPUEmbedding layers");
    tfcMapSet(run->arena, ops, tfcAttr(op, mark_tpu_embedding_layer).ptr, op.ptr);
    TFC_PUSH(run->arena, *members, op);
  }
  return true;
}

static bool checkLayers(MlirOperation function, const Layers *layers) {
  if (layers->enqueues.entries.count != layers->receives.entries.count)
    return tfcError(function, "expects the number of embedding enqueue ops to match the number of "
                              "'tf.RecvTPUEmbeddingActivations' ops");
  TFC_FOR_EACH (layer, layers->enqueues.entries)
    if (!tfcMapHas(&layers->receives, layer.key))
      return tfcOpError((MlirOperation){layer.value},
                        "must have a corresponding 'tf.RecvTPUEmbeddingActivations' op");
  return true;
}

static void setMode(TfcRun *run, MlirOperation enqueue, bool trains) {
  TfcBuilder builder = tfcBefore(run, enqueue);
  builder.inherited =
      TFC_ATTRS({mark_xla_outside_compilation, tfcAttr(enqueue, mark_xla_outside_compilation)});
  MlirAttribute mode =
      tfcMakeStringTensor(run, (TfcInts){0}, tfcText(trains ? "train" : "inference"));
  tfcSetOperand(run, enqueue, tfcOperandCount(enqueue) - 1, tfcBuildConst(&builder, mode));
  ++run->counts[trains ? kTraining : kInference];
}

static bool updateEnqueueOps(TfcRun *run, MlirOperation function) {
  Layers layers = {0};
  TfcOps members = {0};
  if (!findLayers(run, function, &layers, &members) || !checkLayers(function, &layers))
    return false;
  TFC_FOR_EACH (layer, layers.enqueues.entries)
    setMode(run, (MlirOperation){layer.value}, tfcMapHas(&layers.sends, layer.key));
  TFC_FOR_EACH (op, members) tfcRemoveAttr(run, op, mark_tpu_embedding_layer);
  run->unchanged = !members.count;
  return true;
}

const TfcPassDef tfcUpdateEmbeddingEnqueueInputsPass = {
    .name = "tf-tpu-update-embedding-enqueue-op-inputs",
    .anchor = "func.func",
    .summary = "Set the mode of each TPU embedding enqueue op to training or inference",
    .description =
        "Groups the enqueue, receive and send ops of a function by `_tpu_embedding_layer`, and "
        "removes that attribute. The last operand of an enqueue op becomes the constant "
        "`\"train\"` "
        "if its layer sends gradients, and `\"inference\"` otherwise. Each layer needs exactly one "
        "enqueue op and one receive op.",
    .differences = TFC_NAMES("A function with an error keeps its layer attributes and operands."),
    .statistics = TFC_STATISTICS([kTrainingCount] = {"training", "Enqueue ops set to train"},
                                 [kInferenceCount] = {"inference", "Enqueue ops set to inference"}),
    .dialects = TFC_NAMES(dialect_tf),
    .run = updateEnqueueOps,
};
