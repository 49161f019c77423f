#include "dialect/tf_device/device.h"

MlirOperation tfcLaunchOps(TfcBuilder *builder, MlirAttribute device, TfcOps ops,
                           TfcValues outputs) {
  return tfcWrapOps(builder, tf_device_launch, TFC_ATTRS({mark_device, device}), ops, outputs);
}

MlirOperation tfcLaunchOp(TfcRun *run, MlirOperation op, MlirAttribute device) {
  TfcBuilder builder = tfcBefore(run, op);
  return tfcLaunchOps(&builder, device, TFC_OPS(op), tfcResults(run, op));
}

MlirOperation tfcLaunched(MlirOperation launch, TfcOpKind kind) {
  MlirOperation op =
      tfcIsOp(launch, tf_device_launch) ? tfcSoleOpOfBlock(tfcBody(launch, 0)) : TFC_NO_OP;
  return tfcIsOp(op, kind) ? op : TFC_NO_OP;
}

MlirOperation tfcOuterOp(MlirOperation op) {
  return tfcIsOp(tfcParent(op), tf_device_parallel_execute) ? tfcParent(op) : op;
}

TfcValues tfcOuterResults(TfcRun *run, MlirOperation op) {
  MlirOperation outer = tfcOuterOp(op), end = tfcLastOp(mlirOperationGetBlock(op));
  TfcValues results = tfcResults(run, op);
  if (outer.ptr == op.ptr) return results;
  intptr_t first = 0;
  for (intptr_t i = 0; tfcTerminator(outer, i).ptr != end.ptr; ++i)
    first += tfcOperandCount(tfcTerminator(outer, i));
  for (intptr_t i = 0; i < results.count; ++i)
    results.data[i] =
        tfcSoleUser(results.data[i]).ptr == end.ptr
            ? tfcResult(outer, first + tfcUseIndex(mlirValueGetFirstUse(results.data[i])))
            : TFC_NO_VALUE;
  return results;
}

MlirOperation tfcDropResults(TfcRun *run, MlirOperation op, const bool *isDropped) {
  TfcValues kept = {0};
  for (intptr_t region = 0, next = 0; region < tfcRegionCount(op); ++region) {
    MlirOperation end = tfcTerminator(op, region);
    TfcValues returned = {0};
    TFC_FOR_EACH_OPERAND (value, end) {
      if (isDropped[next++]) continue;
      TFC_PUSH(run->arena, returned, value);
      TFC_PUSH(run->arena, kept, tfcResult(op, next - 1));
    }
    tfcSetOperands(run, end, returned);
  }
  MlirOperation rebuilt = tfcRebuild(run, op, (TfcValues){0}, tfcTypesOf(run, kept));
  for (intptr_t i = 0; i < kept.count; ++i)
    tfcReplaceUses(run, kept.data[i], tfcResult(rebuilt, i));
  tfcErase(run, op);
  return rebuilt;
}

static intptr_t countReplicated(MlirOperation replicate, intptr_t n) {
  return (tfcOperandCount(replicate) - tfcArgumentCount(tfcBody(replicate, 0))) / (n - 1);
}

intptr_t tfcReplicatedArgumentCount(MlirOperation replicate) {
  return countReplicated(replicate, tfcIntAttr(replicate, attr_n));
}

intptr_t tfcReplicaOperandIndex(MlirOperation replicate, intptr_t argument, intptr_t replica) {
  intptr_t n = tfcIntAttr(replicate, attr_n), replicated = countReplicated(replicate, n);
  return argument < replicated ? argument * n + replica : argument + replicated * (n - 1);
}

TfcValues tfcReplicaInputs(TfcRun *run, MlirOperation replicate, intptr_t argument) {
  intptr_t first = tfcReplicaOperandIndex(replicate, argument, 0);
  intptr_t end = tfcReplicaOperandIndex(replicate, argument + 1, 0);
  TfcValues inputs = TFC_SIZED(run->arena, TfcValues, end - first);
  for (intptr_t i = first; i < end; ++i) inputs.data[i - first] = tfcOperand(replicate, i);
  return inputs;
}

MlirOperation tfcReplicateOfArgument(MlirValue value) {
  MlirOperation owner = value.ptr && !tfcDefiningOp(value).ptr
                            ? mlirBlockGetParentOperation(tfcDefiningBlock(value))
                            : TFC_NO_OP;
  return tfcIsOp(owner, tf_device_replicate) ? owner : TFC_NO_OP;
}

MlirAttribute tfcReplicaDevice(MlirOperation replicate, MlirStringRef alias, intptr_t replica) {
  MlirAttribute devices = tfcAttr(replicate, attr_devices);
  MlirAttribute listed = devices.ptr && alias.length
                             ? mlirDictionaryAttrGetElementByName(devices, alias)
                             : TFC_NO_ATTR;
  return listed.ptr ? mlirArrayAttrGetElement(listed, replica) : listed;
}

TfcValues tfcAddReplicatedInputs(TfcRun *run, MlirOperation replicate, TfcValues inputs) {
  intptr_t n = tfcIntAttr(replicate, attr_n), replicated = countReplicated(replicate, n);
  intptr_t added = inputs.count / n;
  MlirBlock body = tfcBody(replicate, 0);
  TfcValues old = tfcOperands(run, replicate), arguments = tfcArguments(run, body);
  TfcValues operands = TFC_SLICE(old, 0, replicated * n), fresh = {0};
  TFC_PUSH_ALL(run->arena, operands, inputs);
  TFC_PUSH_ALL(run->arena, operands, TFC_SLICE(old, replicated * n, old.count));
  // Appending and erasing at once is linear, and inserting one by one is not.
  for (intptr_t i = 0; i < added; ++i)
    TFC_PUSH(run->arena, fresh,
             mlirBlockAddArgument(body, tfcTypeOf(inputs.data[i * n]), tfcLocation(replicate)));
  bool *isErased = TFC_NEW(run->arena, bool, 2 * arguments.count + added);
  for (intptr_t i = replicated; i < arguments.count; ++i) {
    MlirValue packed = arguments.data[i];
    tfcReplaceUses(run, packed,
                   mlirBlockAddArgument(body, tfcTypeOf(packed), mlirValueGetLocation(packed)));
    isErased[i] = true;
  }
  tfcShimEraseArguments(body, isErased);
  tfcSetOperands(run, replicate, operands);
  tfcSetAttr(
      run, replicate, attr_operandSegmentSizes,
      tfcMakeSegments(run, TFC_INTS((replicated + added) * n, arguments.count - replicated)));
  TfcInts mirrored = tfcIntsAttr(run, replicate, mark_mirrored_variable_indices);
  for (intptr_t i = 0; i < mirrored.count; ++i)
    if (mirrored.data[i] >= replicated && mirrored.data[i] < arguments.count)
      mirrored.data[i] += added;
  if (mirrored.count)
    tfcSetAttr(run, replicate, mark_mirrored_variable_indices, tfcMakeI64Array(run, mirrored));
  return fresh;
}

MlirOperation tfcAddReplicaResults(TfcRun *run, MlirOperation replicate, TfcValues values,
                                   TfcValues *ofFirstReplica) {
  intptr_t n = tfcIntAttr(replicate, attr_n), old = tfcResultCount(replicate);
  MlirOperation end = tfcTerminator(replicate, 0);
  TfcValues returned = tfcOperands(run, end);
  TfcTypes types = tfcResultTypes(run, replicate);
  TFC_PUSH_ALL(run->arena, returned, values);
  TFC_FOR_EACH (value, values)
    for (intptr_t i = 0; i < n; ++i) TFC_PUSH(run->arena, types, tfcTypeOf(value));
  tfcSetOperands(run, end, returned);
  MlirOperation rebuilt = tfcRebuild(run, replicate, tfcOperands(run, replicate), types);
  TfcValues results = tfcResults(run, rebuilt);
  tfcReplaceOp(run, replicate, TFC_SLICE(results, 0, old));
  *ofFirstReplica = (TfcValues){0};
  for (intptr_t i = old; i < results.count; i += n)
    TFC_PUSH(run->arena, *ofFirstReplica, results.data[i]);
  return rebuilt;
}
