// Shape functions of TPU and collective ops.
#include "ops/shape/terms.h"

// Each replica sees one of the operands.
static void inferReplicatedInput(TfcInference *in) {
  TfcFact fact = *tfcInputFact(in, 0);
  TFC_FOR_EACH (operand, in->operands) {
    if (tfcElementKind(operand.element) != tfcElementKind(fact.element)) return;
    tfcWidenFact(in->run, &fact, &operand);
  }
  tfcSetFact(in, 0, fact);
}

// The whole of a variable whose parts are the operands. TensorFlow leaves tensors as they are.
static void inferPartitionedInput(TfcInference *in) {
  TfcFact fact = *tfcInputFact(in, 0);
  TfcTypes subtypes = tfcSubtypes(in->run, fact.element);
  if (tfcElementKind(fact.element) != kTfcResource || subtypes.count != 1 ||
      !tfcIsStatic(subtypes.data[0]))
    return;
  TfcInts shape = tfcShape(in->run, subtypes.data[0]);
  TfcInts parts = tfcIntsAttr(in->run, in->op, attr_partition_dims);
  if (parts.count && parts.count != shape.count) return;
  for (intptr_t i = 0; i < parts.count; ++i)
    shape.data[i] = tfcMultiplySizes(shape.data[i], parts.data[i]);
  fact.element = tfcWithSubtypes(in->run, fact.element,
                                 TFC_TYPES(tfcTensorType(tfcElementType(subtypes.data[0]), shape)));
  tfcSetFact(in, 0, fact);
}

static void inferReplicatedOutput(TfcInference *in) {
  for (intptr_t i = 0; i < in->results.count; ++i) tfcSetFact(in, i, *tfcInputFact(in, 0));
}

static void inferOrdinalSelector(TfcInference *in) { tfcSetShape(in, 0, TFC_INTS(kTfcDynamic)); }

static void inferAllToAll(TfcInference *in) {
  TfcShape shape = tfcInputShape(in, 0);
  int64_t count = tfcAsInt(tfcAttr(in->op, attr_split_count), kTfcDynamic);
  int64_t joined = tfcAsInt(tfcAttr(in->op, attr_concat_dimension), TFC_UNKNOWN);
  int64_t split = tfcAsInt(tfcAttr(in->op, attr_split_dimension), TFC_UNKNOWN);
  if (!tfcExpectAxis(in, &joined, shape.count) || !tfcExpectAxis(in, &split, shape.count)) return;
  shape = tfcWithSize(in, shape, split, tfcDivideSize(in, shape.data[split], count));
  tfcSetShape(in, 0,
              tfcWithSize(in, shape, joined, tfcMultiplySizes(tfcSizeAt(shape, joined), count)));
}

const TfcHookRow tfcTpuShapes[] = {
    TFC_SHAPES(inferReplicatedInput, tf_TPUReplicatedInput),
    TFC_SHAPES(inferPartitionedInput, tf_TPUPartitionedInputV2),
    TFC_SHAPES(inferReplicatedOutput, tf_TPUReplicatedOutput),
    TFC_SHAPES(inferOrdinalSelector, tf_TPUOrdinalSelector),
    TFC_SHAPES(tfcInferScalars, tf_TPUCompilationResult, tf_XlaReplicaId),
    TFC_SHAPES(tfcInferLikeFirst, tf_CrossReplicaSum, tf_CollectivePermute, tf_CollectiveReduceV2),
    TFC_SHAPES(inferAllToAll, tf_AllToAll),
    {0}};
