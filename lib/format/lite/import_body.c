// The body of a subgraph's function: the value of each tensor, and the order of the operators.
#include "dialect/tfl/lite.h"
#include "format/lite/importer.h"

#include <mlir-c/Dialect/Func.h>

// What users read: the value, or the quantfork.stats of it.
static MlirValue withStats(const TfcLiteImporter *importer, const void *tensor, MlirValue value) {
  TfcRun *run = importer->run;
  const void *table = tfcLiteChild(tensor, lite_Tensor_quantization);
  TfcLiteList least = tfcLiteList(table, lite_QuantizationParameters_min);
  TfcLiteList most = tfcLiteList(table, lite_QuantizationParameters_max);
  intptr_t count = least.count < most.count ? least.count : most.count;
  if (!count || !tfcHasElements(tfcTypeOf(value), kTfcFloats)) return value;
  float *pairs = TFC_NEW(run->arena, float, 2 * count);
  for (intptr_t i = 0; i < 2 * count; ++i)
    pairs[i] = (float)tfcLiteFloatAt(i % 2 ? most : least, i / 2);
  TfcAttrs attrs = TFC_ATTRS(
      {attr_layerStats,
       mlirDenseElementsAttrFloatGet(tfcTensorType(tfcF32(run), TFC_INTS(2)), 2, pairs)},
      {attr_axisStats, mlirDenseElementsAttrFloatGet(tfcTensorType(tfcF32(run), TFC_INTS(count, 2)),
                                                     2 * count, pairs)},
      {attr_axis,
       tfcMakeI64(run, tfcLiteInt(table, lite_QuantizationParameters_quantized_dimension))});
  if (count == 1) attrs.count = 1;
  TfcBuilder builder = importer->subgraph->builder;
  builder.location = tfcLiteNamedLocation(importer, tfcLiteText(tensor, lite_Tensor_name));
  return TFC_BUILD_VALUE(&builder, tfcTypeOf(value), quantfork_stats, TFC_VALUES(value),
                         .attrs = attrs);
}

static bool makeConstant(TfcLiteImporter *importer, TfcLiteTensor *tensor) {
  if (tensor->hasNarrowUse) {
    tensor->narrowValue = tfcImportLiteConstant(importer, tensor, true);
    if (!tensor->narrowValue.ptr || !tensor->hasWideUse) return tensor->narrowValue.ptr;
  }
  tensor->value = tfcImportLiteConstant(importer, tensor, false);
  if (tensor->value.ptr && tfcLiteInt(tensor->table, lite_Tensor_is_variable))
    tensor->value = withStats(importer, tensor->table, tensor->value);
  return tensor->value.ptr;
}

MlirValue tfcLiteValueOf(TfcLiteImporter *importer, int64_t tensor, bool isNarrow) {
  TfcLiteSubgraph *subgraph = importer->subgraph;
  if (tensor < 0) {
    if (!subgraph->noValue.ptr) subgraph->noValue = tfcBuildNoValue(&subgraph->builder);
    return subgraph->noValue;
  }
  TfcLiteTensor *own = &subgraph->tensors.data[tensor];
  if (!own->value.ptr && !own->narrowValue.ptr) {
    const char *part = importer->part;
    intptr_t index = importer->partIndex;
    tfcLiteLookAt(importer, "tensor", tensor);
    if (!(tfcIsLiteConstant(own)
              ? makeConstant(importer, own)
              : tfcLiteImportError(importer,
                                   "the outputs need it, and input-arrays leaves it out")))
      return TFC_NO_VALUE;
    tfcLiteLookAt(importer, part, index);
  }
  return isNarrow && own->narrowValue.ptr ? own->narrowValue : own->value;
}

bool tfcLiteReadsNarrow(int64_t code, intptr_t operand) {
  return operand == 1 &&
         (code == lite_CONV_2D || code == lite_DEPTHWISE_CONV_2D || code == lite_TRANSPOSE_CONV ||
          code == lite_FULLY_CONNECTED || code == lite_EMBEDDING_LOOKUP || code == lite_PRELU);
}

static void noteUse(const TfcLiteImporter *importer, int64_t index, bool isNarrow) {
  if (index < 0) return;
  TfcLiteTensor *tensor = &importer->subgraph->tensors.data[index];
  *(isNarrow && tfcMayBeNarrow(importer, tensor) ? &tensor->hasNarrowUse : &tensor->hasWideUse) =
      true;
}

static bool isPruned(const TfcLiteSubgraph *subgraph, intptr_t operator) {
  return subgraph->isPruned && subgraph->isPruned[operator];
}

static void noteUses(const TfcLiteImporter *importer) {
  const TfcLiteSubgraph *subgraph = importer->subgraph;
  for (intptr_t i = 0; i < subgraph->operators.count; ++i) {
    const void *operator = tfcLiteChildAt(subgraph->operators, i);
    TfcLiteList inputs = tfcLiteList(operator, lite_Operator_inputs);
    int64_t code = tfcLiteCodeOf(importer, operator);
    for (intptr_t k = 0; k < inputs.count && !isPruned(subgraph, i); ++k)
      noteUse(importer, tfcLiteIntAt(inputs, k), tfcLiteReadsNarrow(code, k));
  }
  TFC_FOR_EACH (index, subgraph->outputs) noteUse(importer, index, true);
}

// Gives an input or an operator's output its value.
static bool define(TfcLiteImporter *importer, int64_t index, MlirValue value) {
  TfcLiteTensor *tensor = &importer->subgraph->tensors.data[index];
  if (tensor->value.ptr) return true; // It has become an input.
  tfcLiteLookAt(importer, "tensor", index);
  if (!tensor->isInput || !importer->options.inputs.count) {
    if (tfcLiteHas(tensor->table, lite_Tensor_sparsity))
      return tfcLiteImportError(importer, "it is sparse, but no constant");
    if (tfcLiteBufferData(importer, tfcLiteInt(tensor->table, lite_Tensor_buffer)).length)
      tfcLiteImportWarning(importer, "its data are dropped, since it is no constant");
  }
  tensor->value = withStats(importer, tensor->table, value);
  return true;
}

static MlirOperation wrapInControlNode(const TfcLiteImporter *importer, MlirOperation op,
                                       TfcInts awaited, const MlirValue *tokens) {
  TfcRun *run = importer->run;
  TfcValues operands = {0};
  tfcIntsSortUnique(&awaited);
  TFC_FOR_EACH (earlier, awaited)
    if (tokens[earlier].ptr) TFC_PUSH(run->arena, operands, tokens[earlier]);
  TfcTypes results = tfcResultTypes(run, op);
  TFC_PUSH(run->arena, results, tfcOwnType(run, dialect_tfl, "control"));
  TfcBuilder builder = tfcBefore(run, op);
  MlirOperation node = TFC_BUILD(&builder, tfl_control_node, operands, results, .regions = 1);
  builder = tfcAtEnd(run, tfcAddBlock(node, 0, (TfcTypes){0}), tfcLocation(op));
  tfcMove(&builder, op);
  TFC_BUILD(&builder, tfl_yield, tfcResults(run, op));
  return node;
}

static bool isState(MlirValue value) {
  TFC_FOR_EACH_USE (use, value)
    if (tfcIsStateOperand(tfcUser(use), tfcUseIndex(use))) return true;
  return false;
}

// Export knows a state operand for a variable. Others that are no constants need a mark.
static bool markOtherVariables(TfcLiteImporter *importer) {
  TfcRun *run = importer->run;
  const TfcLiteSubgraph *subgraph = importer->subgraph;
  for (intptr_t i = 0; i < subgraph->tensors.count; ++i) {
    const TfcLiteTensor *tensor = &subgraph->tensors.data[i];
    MlirValue value = tensor->value;
    if (!value.ptr || tfcIsLiteConstant(tensor) ||
        !tfcLiteInt(tensor->table, lite_Tensor_is_variable) || isState(value))
      continue;
    if (tfcProducer(value, quantfork_stats).ptr) value = tfcOperand(tfcDefiningOp(value), 0);
    MlirOperation op = tfcDefiningOp(value);
    if (tfcIsOp(op, tfl_control_node)) op = tfcFirstOp(tfcBody(op, 0));
    tfcLiteLookAt(importer, "tensor", i);
    if (tfcResultCount(op) > 1)
      return tfcLiteImportError(importer, "it is a variable and one of several outputs of an op");
    MlirAttribute unit = mlirUnitAttrGet(run->context);
    if (op.ptr) tfcSetAttr(run, op, mark_tfl_is_variable, unit);
    else
      mlirFuncSetArgAttr(subgraph->function, tfcValueIndex(value), tfcText(mark_tfl_is_variable),
                         unit);
  }
  return true;
}

bool tfcImportLiteBody(TfcLiteImporter *importer) {
  TfcRun *run = importer->run;
  TfcLiteSubgraph *subgraph = importer->subgraph;
  MlirBlock body = tfcBody(subgraph->function, 0);
  subgraph->builder = tfcAtEnd(run, body, importer->file);
  noteUses(importer);
  for (intptr_t i = 0; i < subgraph->inputs.count; ++i)
    if (!define(importer, subgraph->inputs.data[i], tfcArgument(body, i))) return false;
  MlirValue *tokens = TFC_NEW(run->arena, MlirValue, subgraph->operators.count);
  for (intptr_t i = 0; i < subgraph->operators.count; ++i) {
    if (isPruned(subgraph, i)) continue;
    const void *operator = tfcLiteChildAt(subgraph->operators, i);
    tfcLiteLookAt(importer, "operator", i);
    MlirOperation op = tfcImportLiteOperator(importer, operator);
    if (!op.ptr) return false;
    if (subgraph->isOrdered && subgraph->isOrdered[i]) {
      op = wrapInControlNode(importer, op, subgraph->awaited[i], tokens);
      tokens[i] = tfcResult(op, tfcResultCount(op) - 1);
    }
    TfcLiteList outputs = tfcLiteList(operator, lite_Operator_outputs);
    for (intptr_t k = 0; k < outputs.count; ++k)
      if (!define(importer, tfcLiteIntAt(outputs, k), tfcResult(op, k))) return false;
  }
  TfcValues results = {0};
  TFC_FOR_EACH (index, subgraph->outputs) {
    TFC_PUSH(run->arena, results, tfcLiteValueOf(importer, index, true));
    if (!TFC_LAST(results).ptr) return false;
  }
  TFC_BUILD(&subgraph->builder, func_return, results);
  if (!markOtherVariables(importer)) return false;
  TFC_FOR_EACH (value, tfcDistinctValues(run, subgraph->replaced))
    if (!tfcIsUsed(value)) tfcErase(run, tfcDefiningOp(value));
  return true;
}
