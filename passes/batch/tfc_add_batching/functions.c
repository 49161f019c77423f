// Batches a function in place, so that every caller and both loaders get the batch op.
#include "batching.h"
#include "dialect/tf/tensor_types.h"
#include "dialect/tf_executor/islands.h"
#include "dialect/tf_executor/model_form.h"

static MlirStringRef nameOrNumber(TfcRun *run, MlirAttribute name, intptr_t index) {
  MlirStringRef text = tfcAsString(name);
  return text.length ? tfcFormat(run->arena, "'%.*s'", TFC_FMT(text))
                     : tfcFormat(run->arena, "%td", index);
}

// New parameter i is old parameter order[i].
static MlirOperation copyOf(TfcRun *run, MlirOperation function, TfcInts order) {
  MlirOperation copy = tfcCloneFunctionAs(
      run, function, tfcTextConcat(run->arena, tfcSymbolName(function), tfcText("_batched")));
  tfcRemoveAttr(run, copy, TFC_ALIAS_ATTR);
  tfcRemoveAttr(run, copy, TFC_CAPTURES_ATTR);
  if (tfcIntsEqual(order, tfcIntsRange(run->arena, 0, order.count))) return copy;
  tfcRemoveAttr(run, copy, mark_tf_input_shapes);
  tfcPermuteParameters(run, copy, order);
  return copy;
}

static void replaceBody(TfcBatcher *batcher, const TfcBatchTarget *target, MlirOperation function,
                        TfcValues inputs, TfcValues captured) {
  TfcRun *run = batcher->run;
  TfcValues operands = inputs;
  TFC_PUSH_ALL(run->arena, operands, captured);
  TfcInts order = {0};
  TFC_FOR_EACH (operand, operands) TFC_PUSH(run->arena, order, tfcValueIndex(operand));
  MlirOperation batched = copyOf(run, function, order);
  bool isGraph = tfcSoleGraph(function).ptr;
  TFC_FOR_EACH_REVERSED (op, tfcBlockOps(run, tfcBody(function, 0))) tfcErase(run, op);
  tfcRemoveAttr(run, function, TFC_CONTROL_NAMES_ATTR);
  TfcBuilder builder = tfcAtEnd(run, tfcBody(function, 0), tfcLocation(function));
  MlirOperation op = tfcBuildBatchOp(batcher, target, &builder, batched, operands, inputs.count);
  TFC_BUILD(&builder, func_return, tfcResults(run, op));
  if (isGraph) tfcWrapInGraph(run, function);
}

bool tfcBatchFunction(TfcBatcher *batcher, TfcBatchTarget *target, MlirOperation function) {
  TfcRun *run = batcher->run;
  MlirOperation end = tfcTerminator(function, 0);
  if (!tfcHasOneBlock(function, 0) || !tfcIsOp(end, func_return))
    return tfcDeclineBatching(batcher, target, TFC_NO_OP, "it is not one block that returns");
  TfcRowProgram program = {tfcBodyOps(run, tfcBody(function, 0)), .results = tfcOperands(run, end)};
  TfcValues captured = {0};
  TfcTexts names = {0};
  TFC_FOR_EACH (parameter, tfcArguments(run, tfcBody(function, 0))) {
    intptr_t i = tfcValueIndex(parameter);
    if (tfcMapHas(&batcher->fixedParameters, parameter.ptr) &&
        tfcIsTfTensor(tfcTypeOf(parameter))) {
      TFC_PUSH(run->arena, captured, parameter);
      continue;
    }
    TFC_PUSH(run->arena, program.inputs, parameter);
    TFC_PUSH(run->arena, names,
             nameOrNumber(run, tfcParameterAttr(function, i, mark_tf_user_specified_name), i));
  }
  for (intptr_t i = 0; i < program.results.count; ++i)
    TFC_PUSH(run->arena, program.resultNames, nameOrNumber(run, TFC_NO_ATTR, i));
  if (!tfcCheckBatchable(batcher, target, &program, names)) return false;
  replaceBody(batcher, target, function, program.inputs, captured);
  return true;
}
