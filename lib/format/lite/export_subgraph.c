// A function as a subgraph: which values share a tensor, and the order of tensors and operators.
#include "dialect/tfl/lite.h"
#include "format/lite/exporter.h"
#include "format/lite/options.h"

static bool isWrapper(MlirOperation op) {
  return TFC_IS_ANY_OP(op, tfl_control_node, tfl_custom_tf);
}

MlirValue tfcLiteSourceOf(const TfcLiteExportedSubgraph *subgraph, MlirValue value) {
  return tfcMapped(&subgraph->sources, value);
}

static void alias(TfcLiteExportedSubgraph *subgraph, MlirValue value, MlirValue source) {
  tfcMapSet(subgraph->run->arena, &subgraph->sources, value.ptr,
            tfcLiteSourceOf(subgraph, source).ptr);
}

static bool traceBlock(TfcLiteExportedSubgraph *subgraph, MlirBlock block);

static bool traceWrapper(TfcLiteExportedSubgraph *subgraph, MlirOperation op) {
  MlirBlock body = tfcBody(op, 0);
  MlirOperation yield = tfcLastOp(body);
  if (tfcIsOp(op, tfl_custom_tf) && (tfcArgumentCount(body) != tfcOperandCount(op) ||
                                     tfcOperandCount(yield) != tfcResultCount(op)))
    return tfcOpError(op, "must hand its operands to its region, and return what that yields");
  for (intptr_t i = 0; i < tfcArgumentCount(body); ++i)
    alias(subgraph, tfcArgument(body, i), tfcOperand(op, i));
  if (!traceBlock(subgraph, body)) return false;
  for (intptr_t i = 0; i < tfcOperandCount(yield); ++i)
    alias(subgraph, tfcResult(op, i), tfcOperand(yield, i));
  return true;
}

static bool traceBlock(TfcLiteExportedSubgraph *subgraph, MlirBlock block) {
  TFC_FOR_EACH_OP (op, block) {
    if (tfcIsOp(op, quantfork_stats)) alias(subgraph, tfcResult(op, 0), tfcOperand(op, 0));
    else if (isWrapper(op) && !traceWrapper(subgraph, op)) return false;
    if (isWrapper(op) || TFC_IS_ANY_OP(op, quantfork_stats, tfl_yield)) continue;
    TfcValues inputs = tfcInputs(subgraph->run, op);
    for (intptr_t i = 0; i < inputs.count; ++i)
      if (!tfcIsStateOperand(op, i))
        tfcSetAdd(subgraph->run->arena, &subgraph->ordinary,
                  tfcLiteSourceOf(subgraph, inputs.data[i]).ptr);
  }
  return true;
}

// Null for `none`.
static TfcLiteExportedTensor *tensorOf(const TfcLiteExportedSubgraph *subgraph, MlirValue value) {
  return tfcMapGet(&subgraph->byValue, tfcLiteSourceOf(subgraph, value).ptr);
}

// An op overwrites its state, so nothing else may share a constant that only starts it.
static TfcLiteExportedTensor *stateOf(TfcLiteExportedSubgraph *subgraph,
                                      TfcLiteExportedTensor *tensor) {
  MlirOperation source = tfcDefiningOp(tensor->value);
  // A file cannot have a sparse variable.
  if (TFC_IS_ANY_OP(source, tfl_pseudo_sparse_const, tfl_pseudo_sparse_qconst)) return tensor;
  if (tfcIsLiteConstantOp(source) && !tfcHasAttr(source, mark_tfl_is_variable) &&
      (tensor->isVariable || tfcMapHas(&subgraph->ordinary, tensor->value.ptr))) {
    TfcLiteExportedTensor *shared = tensor;
    tensor = tfcAddLiteTensor(subgraph, source, shared->value);
    tfcMapSet(subgraph->run->arena, &subgraph->byValue, shared->value.ptr, shared);
  }
  tensor->isVariable = true;
  return tensor;
}

static bool addIntermediates(TfcLiteExportedSubgraph *subgraph, MlirOperation op,
                             TfcLiteRecord *record) {
  TfcRun *run = subgraph->run;
  bool isLstm = TFC_IS_ANY_OP(op, tfl_lstm, tfl_unidirectional_sequence_lstm, tfl_basic_lstm,
                              tfl_bidirectional_sequence_lstm);
  TfcAttrValues types = {0};
  if (tfcIsOp(op, tfl_builtin)) types = tfcAsArray(run, tfcAttr(op, attr_intermediates));
  for (int i = 0; isLstm && i < kTfcLiteIntermediateCount; ++i)
    TFC_PUSH(run->arena, types, tfcAttr(op, tfcLiteIntermediateNames[i]));
  TfcInts indices = {0};
  for (intptr_t i = 0; i < types.count; ++i) {
    MlirType type = tfcAsType(types.data[i]);
    if (!type.ptr || (isLstm && tfcIsRanked(type) && !tfcIsStatic(type))) continue;
    const TfcLiteExportedTensor *tensor = tfcAddLiteIntermediate(
        subgraph, op, type, isLstm ? tfcLiteIntermediateNames[i] : "intermediate",
        tfcResultCount(op) + i);
    if (!tensor) return false;
    TFC_PUSH(run->arena, indices, tensor->index);
  }
  if (isLstm || indices.count) tfcLiteSetInts(record, lite_Operator_intermediates, indices);
  return true;
}

static bool addOperator(TfcLiteExportedSubgraph *subgraph, MlirOperation op) {
  TfcRun *run = subgraph->run;
  TfcLiteRecord *record = tfcNewLiteRecord(run->arena);
  TfcValues operands = tfcOperands(run, op);
  if (!tfcDescribeLiteOperator(subgraph->exporter, op, record, &operands)) return false;
  TfcInts inputs = {0}, outputs = {0};
  TFC_FOR_EACH (operand, operands) {
    TfcLiteExportedTensor *tensor = tensorOf(subgraph, operand);
    if (!tensor && !mlirTypeIsANone(tfcTypeOf(operand)))
      return tfcOpError(op, "reads a %s, which a .tflite file has no tensor for",
                        tfcTypeText(run, tfcTypeOf(operand)));
    if (tensor && tfcIsStateOperand(op, inputs.count)) tensor = stateOf(subgraph, tensor);
    TFC_PUSH(run->arena, inputs, tensor ? tensor->index : -1);
  }
  if (!addIntermediates(subgraph, op, record)) return false;
  TFC_FOR_EACH_RESULT (result, op) {
    TfcLiteExportedTensor *tensor = tfcAddLiteTensor(subgraph, op, result);
    if (!tensor) return false;
    const TfcLiteExportedTensor *checked =
        tfcIsOp(op, tfl_NumericVerify) ? tensorOf(subgraph, tfcOperand(op, 0)) : NULL;
    if (checked)
      tensor->name =
          tfcFormat(run->arena, "NumericVerify/%.*s:%td", TFC_FMT(checked->name), checked->index);
    TFC_PUSH(run->arena, outputs, tensor->index);
  }
  tfcLiteSetInts(record, lite_Operator_inputs, inputs);
  tfcLiteSetInts(record, lite_Operator_outputs, outputs);
  TFC_PUSH(run->arena, subgraph->operators, record);
  return true;
}

static bool addEdges(TfcLiteExportedSubgraph *subgraph, MlirOperation node, intptr_t operator) {
  TfcArena *arena = subgraph->run->arena;
  if (subgraph->operators.count != operator + 1)
    return tfcOpError(node, "must hold exactly one op that becomes an operator");
  TFC_FOR_EACH_OPERAND (token, node) {
    const TfcMapEntry *earlier = tfcMapFind(&subgraph->operatorOfToken, token.ptr);
    if (!earlier) return tfcOpError(node, "waits for a token that no control node gives");
    TFC_PUSH(arena, subgraph->edges, (int64_t)earlier->number << 32 | operator);
  }
  tfcMapAt(arena, &subgraph->operatorOfToken, tfcResult(node, tfcResultCount(node) - 1).ptr)
      ->number = operator;
  return true;
}

static bool addBlock(TfcLiteExportedSubgraph *subgraph, MlirBlock block) {
  TFC_FOR_EACH_OP (op, block) {
    intptr_t next = subgraph->operators.count;
    if (TFC_IS_ANY_OP(op, tfl_no_value, tfl_yield, func_return)) continue;
    if (tfcIsOp(op, quantfork_stats)) {
      TfcLiteExportedTensor *tensor = tensorOf(subgraph, tfcOperand(op, 0));
      if (tensor) tfcAddLiteStats(subgraph->run, tensor, op);
    } else if (isWrapper(op)) {
      if (!addBlock(subgraph, tfcBody(op, 0)) ||
          (tfcIsOp(op, tfl_control_node) && !addEdges(subgraph, op, next)))
        return false;
    } else if (tfcIsLiteConstantOp(op)) {
      if (!tfcAddLiteTensor(subgraph, op, tfcResult(op, 0))) return false;
    } else if (!addOperator(subgraph, op)) {
      return false;
    }
  }
  return true;
}

static bool finishTensors(TfcLiteExportedSubgraph *subgraph, TfcLiteRecord *record) {
  TfcLiteRecords tensors = {0};
  TFC_FOR_EACH (tensor, subgraph->tensors) {
    tfcLiteSetText(tensor->record, lite_Tensor_name, tensor->name);
    tfcLiteSetInt(tensor->record, lite_Tensor_is_variable, tensor->isVariable);
    if (tensor->value.ptr && !tfcAddLiteBuffer(subgraph->exporter, tensor)) return false;
    TFC_PUSH(subgraph->run->arena, tensors, tensor->record);
  }
  tfcLiteSetChildren(record, lite_SubGraph_tensors, tensors);
  return true;
}

TfcLiteRecord *tfcExportLiteSubgraph(TfcLiteExportedSubgraph *subgraph) {
  TfcRun *run = subgraph->run;
  MlirBlock body = tfcBody(subgraph->function, 0);
  MlirOperation end = tfcLastOp(body);
  if (!traceBlock(subgraph, body)) return NULL;
  tfcReserveLiteNames(subgraph);
  TFC_FOR_EACH (argument, tfcArguments(run, body)) {
    const TfcLiteExportedTensor *tensor = tfcAddLiteTensor(subgraph, subgraph->function, argument);
    if (!tensor) return NULL;
    TFC_PUSH(run->arena, subgraph->inputs, tensor->index);
  }
  if (!addBlock(subgraph, body)) return NULL;
  TFC_FOR_EACH_OPERAND (value, end) {
    TfcLiteExportedTensor *tensor = tensorOf(subgraph, value);
    if (!tensor) {
      tfcOpError(end, "gives a %s, which a .tflite file has no tensor for",
                 tfcTypeText(run, tfcTypeOf(value)));
      return NULL;
    }
    tensor->isReturned = true;
    TFC_PUSH(run->arena, subgraph->outputs, tensor->index);
  }
  TfcLiteRecord *record = tfcNewLiteRecord(run->arena);
  tfcLiteSetInts(record, lite_SubGraph_inputs, subgraph->inputs);
  tfcLiteSetInts(record, lite_SubGraph_outputs, subgraph->outputs);
  tfcLiteSetChildren(record, lite_SubGraph_operators, subgraph->operators);
  tfcLiteSetText(record, lite_SubGraph_name, subgraph->name);
  return finishTensors(subgraph, record) ? record : NULL;
}
