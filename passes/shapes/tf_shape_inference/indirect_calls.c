#include "indirect_calls.h"

#include "host_compute.h"
#include "ops/flow/flow.h"
#include "ops/shape/infer.h"

static void addShape(TfcRun *run, TfcIndirectCall *call, TfcShape shape) {
  TFC_PUSH(run->arena, call->arguments, (TfcIndirectArgument){-1, shape});
}

static void addShapes(TfcRun *run, TfcIndirectCall *call, TfcAttrValues shapes) {
  TFC_FOR_EACH (shape, shapes)
    addShape(run, call, tfcShapeOfType(run, tfcAsShapedType(run, shape, tfcF32(run))));
}

static void addOperands(TfcRun *run, TfcIndirectCall *call, MlirOperation op, intptr_t first) {
  for (intptr_t i = first; i < tfcOperandCount(op); ++i)
    TFC_PUSH(run->arena, call->arguments, (TfcIndirectArgument){i});
}

static MlirValue originOf(TfcRun *run, MlirValue dataset, TfcMap *origins) {
  TfcValues path = {0};
  // A value stands for itself until the search ends, which also ends a cycle.
  while (tfcSetAdd(run->arena, origins, dataset.ptr)) {
    tfcMapSet(run->arena, origins, dataset.ptr, dataset.ptr);
    TFC_PUSH(run->arena, path, dataset);
    MlirOperation producer = tfcDefiningOp(dataset);
    MlirValue next = TFC_IS_ANY_OP(producer, tf_Identity, tf_IdentityN)
                         ? tfcOperand(producer, tfcValueIndex(dataset))
                         : tfcYieldedValue(dataset);
    if (next.ptr) dataset = next;
  }
  MlirValue origin = tfcMapped(origins, dataset);
  TFC_FOR_EACH (value, path) tfcMapSet(run->arena, origins, value.ptr, origin.ptr);
  return origin;
}

static TfcAttrValues outputShapes(TfcRun *run, MlirOperation op) {
  return tfcAsArray(run, tfcAttr(op, attr_output_shapes));
}

// The parameters are the state of a reduction, the elements, and the remaining operands.
static TfcIndirectCall datasetCall(TfcRun *run, MlirOperation op, TfcMap *origins) {
  const char *attr = tfcIsOp(op, tf_TakeWhileDataset) ? attr_predicate : attr_f;
  TfcIndirectCall call = {tfcCallee(run, op, attr), .needsSoleUser = true};
  if (!call.function.ptr || !tfcOperandCount(op)) return (TfcIndirectCall){0};
  if (tfcIsOp(op, tf_ReduceDataset)) addShapes(run, &call, outputShapes(run, op));
  intptr_t firstOther = 1 + call.arguments.count;
  intptr_t elementCount = tfcArgumentCount(tfcBody(call.function, 0)) - (tfcOperandCount(op) - 1);
  MlirOperation maker = tfcDefiningOp(originOf(run, tfcOperand(op, 0), origins));
  TfcAttrValues elements = tfcMakesDataset(maker) ? outputShapes(run, maker) : (TfcAttrValues){0};
  if (elements.count == elementCount) addShapes(run, &call, elements);
  else
    for (intptr_t i = 0; i < elementCount; ++i) addShape(run, &call, TFC_UNRANKED);
  addOperands(run, &call, op, firstOther);
  return call;
}

static TfcIndirectCall callOnScalars(TfcRun *run, MlirOperation op, const char *attr) {
  TfcIndirectCall call = {tfcCallee(run, op, attr)};
  for (intptr_t i = 0; call.function.ptr && i < tfcArgumentCount(tfcBody(call.function, 0)); ++i)
    addShape(run, &call, TFC_SCALAR);
  return call;
}

static TfcIndirectCall hostCall(TfcRun *run, MlirOperation op) {
  TfcIndirectCall call = {tfcCallee(run, op, attr_shape_inference_graph)};
  if (!tfcHostReceiver(call.function).ptr) return (TfcIndirectCall){0};
  addOperands(run, &call, op, 0);
  return call;
}

static void addIfFitting(TfcRun *run, TfcIndirectCalls *calls, TfcIndirectCall call) {
  if (call.function.ptr && !tfcIsDeclaration(call.function) &&
      call.arguments.count == tfcArgumentCount(tfcBody(call.function, 0)))
    TFC_PUSH(run->arena, *calls, call);
}

TfcIndirectCalls tfcIndirectCalls(TfcRun *run, MlirOperation op, TfcMap *origins) {
  TfcIndirectCalls calls = {0};
  if (TFC_IS_ANY_OP(op, tf_MapDataset, tf_TakeWhileDataset, tf_ReduceDataset)) {
    addIfFitting(run, &calls, datasetCall(run, op, origins));
  } else if (tfcIsOp(op, tf_XlaHostCompute)) {
    addIfFitting(run, &calls, hostCall(run, op));
  } else if (tfcIsOp(op, tf_XlaReduceWindow)) {
    addIfFitting(run, &calls, callOnScalars(run, op, attr_computation));
  } else if (tfcIsOp(op, tf_XlaVariadicReduceV2)) {
    addIfFitting(run, &calls, callOnScalars(run, op, attr_reducer));
  } else if (tfcIsOp(op, tf_XlaVariadicSort)) {
    addIfFitting(run, &calls, callOnScalars(run, op, attr_comparator));
  } else if (tfcIsOp(op, tf_XlaSelectAndScatter)) {
    addIfFitting(run, &calls, callOnScalars(run, op, attr_select));
    addIfFitting(run, &calls, callOnScalars(run, op, attr_scatter));
  }
  return calls;
}
