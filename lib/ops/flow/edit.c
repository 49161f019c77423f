#include "ops/flow/edit.h"

bool tfcCanEditFlow(const TfcFlow *flow) {
  TfcMap seen = {0};
  TFC_FOR_EACH (callee, flow->callees)
    if (!tfcHasOneBlock(callee, 0) || !tfcSetAdd(flow->run->arena, &seen, callee.ptr)) return false;
  return (flow->kind == kTfcRunsBody || flow->kind == kTfcRunsBranch ||
          flow->kind == kTfcRunsLoop) &&
         !tfcHasAttr(flow->op, attr_operandSegmentSizes) && !tfcIsOp(flow->op, tf_XlaLaunchV2);
}

static MlirOperation terminatorOf(const TfcFlow *flow, intptr_t body) {
  return tfcLastOp(tfcFlowBody(flow, body));
}

static void spliceOperands(TfcRun *run, MlirOperation op, intptr_t position, TfcValues inserted) {
  TfcValues old = tfcOperands(run, op), operands = TFC_SLICE(old, 0, position);
  TFC_PUSH_ALL(run->arena, operands, inserted);
  TFC_PUSH_ALL(run->arena, operands, TFC_SLICE(old, position, old.count));
  tfcSetOperands(run, op, operands);
}

// New item i is old item order[i], or a new one for -1.
static void rearrangeItems(TfcRun *run, MlirOperation op, const char *name, TfcInts order,
                           MlirAttribute fresh) {
  TfcAttrValues old = tfcAsArray(run, tfcAttr(op, name)), items = {0};
  if (!old.count) return;
  TFC_FOR_EACH (index, order) {
    MlirAttribute item = index >= 0 && index < old.count ? old.data[index] : fresh;
    if (item.ptr) TFC_PUSH(run->arena, items, item);
  }
  tfcSetAttr(run, op, name, items.count == order.count ? tfcMakeArray(run, items) : TFC_NO_ATTR);
}

static void rearrangeListsOfBody(const TfcFlow *flow, intptr_t body, bool ofInputs, TfcInts order) {
  if (!flow->callees.count) return;
  TfcRun *run = flow->run;
  MlirOperation callee = flow->callees.data[body];
  if (ofInputs) rearrangeItems(run, callee, mark_tf_input_shapes, order, TFC_NO_ATTR);
  if (ofInputs || flow->kind != kTfcRunsLoop || body == kTfcLoopStepBody)
    rearrangeItems(run, callee, ofInputs ? attr_arg_attrs : attr_res_attrs, order,
                   tfcMakeDictionary(run, (TfcAttrs){0}));
  tfcSyncSignature(run, callee);
}

// The lists of attributes that have an item for each input, or for each output, follow the change.
static void rearrangeLists(const TfcFlow *flow, bool ofInputs, TfcInts order) {
  TfcRun *run = flow->run;
  rearrangeItems(run, flow->op, ofInputs ? attr_arg_attrs : attr_res_attrs, order,
                 tfcMakeDictionary(run, (TfcAttrs){0}));
  if (ofInputs) {
    tfcRemoveAttr(run, flow->op, mark_read_only_resource_inputs);
  } else {
    rearrangeItems(run, flow->op, attr_output_shapes, order, TFC_NO_ATTR);
    rearrangeItems(run, flow->op, mark_output_shapes, order, TFC_NO_ATTR);
  }
  for (intptr_t i = 0; i < flow->callees.count; ++i) rearrangeListsOfBody(flow, i, ofInputs, order);
}

static TfcInts withNewItems(TfcRun *run, intptr_t old, intptr_t added) {
  TfcInts order = tfcIntsRange(run->arena, 0, old);
  while (added--) TFC_PUSH(run->arena, order, -1);
  return order;
}

static intptr_t outputCount(const TfcFlow *flow) {
  return flow->channelCount - (flow->kind == kTfcRunsLoop ? 0 : flow->inputCount);
}

// Output i of the new op is old output order[i], or else of the next type in `added`.
static MlirOperation withOutputs(const TfcFlow *flow, TfcInts order, TfcTypes added) {
  TfcRun *run = flow->run;
  rearrangeLists(flow, false, order);
  order.capacity = 0;
  // An island's control stays last.
  TFC_PUSH_ALL(run->arena, order,
               tfcIntsRange(run->arena, outputCount(flow), tfcResultCount(flow->op)));
  TfcTypes types = {0};
  TFC_FOR_EACH (old, order)
    TFC_PUSH(run->arena, types, old < 0 ? *added.data++ : tfcResultType(flow->op, old));
  MlirOperation op = tfcRebuild(run, flow->op, tfcOperands(run, flow->op), types);
  for (intptr_t i = 0; i < order.count; ++i)
    if (order.data[i] >= 0)
      tfcReplaceUses(run, tfcResult(flow->op, order.data[i]), tfcResult(op, i));
  tfcErase(run, flow->op);
  return op;
}

TfcValues tfcAddBodyInputs(const TfcFlow *flow, intptr_t body, TfcValues values) {
  TfcRun *run = flow->run;
  TfcValues arguments = {0};
  TFC_FOR_EACH (value, values)
    TFC_PUSH(run->arena, arguments,
             mlirBlockAddArgument(tfcFlowBody(flow, body), tfcTypeOf(value),
                                  mlirValueGetLocation(value)));
  TfcInts order = withNewItems(run, flow->inputCount, values.count);
  MlirOperation terminator = terminatorOf(flow, body);
  if (flow->kind == kTfcRunsLoop && (body == kTfcLoopStepBody || tfcOperandCount(terminator) > 1)) {
    spliceOperands(run, terminator, tfcOperandCount(terminator), arguments);
    rearrangeListsOfBody(flow, body, false, order);
  }
  rearrangeListsOfBody(flow, body, true, order);
  return arguments;
}

void tfcAddBodyOutputs(const TfcFlow *flow, intptr_t body, TfcValues yielded) {
  spliceOperands(flow->run, terminatorOf(flow, body), outputCount(flow), yielded);
  rearrangeListsOfBody(flow, body, false,
                       withNewItems(flow->run, outputCount(flow), yielded.count));
}

TfcFlow tfcWithoutBodies(const TfcFlow *flow) {
  TfcFlow outside = *flow;
  outside.callees = (TfcOps){0};
  outside.bodyCount = 0;
  return outside;
}

MlirOperation tfcAddInputs(const TfcFlow *flow, TfcValues values) {
  TfcRun *run = flow->run;
  spliceOperands(run, flow->op, tfcFlowDefOf(flow->op)->skippedFirst + flow->inputCount, values);
  for (intptr_t body = 0; body < flow->bodyCount; ++body) tfcAddBodyInputs(flow, body, values);
  TfcFlow outside = tfcWithoutBodies(flow);
  TfcInts order = withNewItems(run, flow->inputCount, values.count);
  rearrangeLists(&outside, true, order);
  return flow->kind == kTfcRunsLoop ? withOutputs(&outside, order, tfcTypesOf(run, values))
                                    : flow->op;
}

MlirOperation tfcAddOutputs(const TfcFlow *flow, TfcTypes types, const TfcValues *yielded) {
  for (intptr_t body = 0; body < flow->bodyCount; ++body)
    tfcAddBodyOutputs(flow, body, yielded[body]);
  TfcFlow outside = tfcWithoutBodies(flow);
  return withOutputs(&outside, withNewItems(flow->run, outputCount(flow), types.count), types);
}

// Drops operand `first + i` if `isDropped[i]`.
static void dropOperands(TfcRun *run, MlirOperation op, intptr_t first, intptr_t count,
                         const bool *isDropped) {
  TfcValues kept = {0};
  for (intptr_t i = 0; i < tfcOperandCount(op); ++i)
    if (i < first || i >= first + count || !isDropped[i - first])
      TFC_PUSH(run->arena, kept, tfcOperand(op, i));
  if (kept.count < tfcOperandCount(op)) tfcSetOperands(run, op, kept);
}

static TfcInts keptOf(TfcRun *run, intptr_t count, const bool *isDropped) {
  TfcInts kept = {0};
  for (intptr_t i = 0; i < count; ++i)
    if (!isDropped[i]) TFC_PUSH(run->arena, kept, i);
  return kept;
}

MlirOperation tfcDropChannels(TfcFlow *flow, const bool *isDropped) {
  TfcRun *run = flow->run;
  intptr_t inputs = flow->inputCount, outputs = outputCount(flow);
  const bool *isOutputDropped = isDropped + flow->channelCount - outputs;
  dropOperands(run, flow->op, tfcFlowDefOf(flow->op)->skippedFirst, inputs, isDropped);
  for (intptr_t body = 0; body < flow->bodyCount; ++body) {
    bool hasPredicate = flow->kind == kTfcRunsLoop && body == kTfcLoopConditionBody;
    dropOperands(run, terminatorOf(flow, body), hasPredicate, outputs, isOutputDropped);
    tfcShimEraseArguments(tfcFlowBody(flow, body), isDropped);
  }
  TfcInts keptInputs = keptOf(run, inputs, isDropped);
  TfcInts keptOutputs = keptOf(run, outputs, isOutputDropped);
  if (keptInputs.count < inputs) rearrangeLists(flow, true, keptInputs);
  return keptOutputs.count < outputs ? withOutputs(flow, keptOutputs, (TfcTypes){0}) : flow->op;
}

void tfcDropFromCalls(TfcRun *run, MlirOperation function, TfcOps calls, const bool *isDropped) {
  intptr_t inputs = tfcParameterTypes(run, function).count,
           outputs = tfcReturnTypes(run, function).count;
  TFC_FOR_EACH (call, calls) {
    TfcFlow outside = {kTfcRunsBody, .inputCount = inputs, .channelCount = inputs + outputs,
                       .run = run, .op = call};
    // Rebuilding lets an island go on waiting for the operands that go.
    outside.op = tfcRebuild(run, call, tfcOperands(run, call), tfcResultTypes(run, call));
    dropOperands(run, outside.op, 0, inputs, isDropped);
    tfcReplaceOp(run, call, tfcResults(run, outside.op));
    rearrangeLists(&outside, true, keptOf(run, inputs, isDropped));
    withOutputs(&outside, keptOf(run, outputs, isDropped + inputs), (TfcTypes){0});
  }
  TFC_FOR_EACH (op, tfcReturns(run, function))
    dropOperands(run, op, 0, outputs, isDropped + inputs);
  tfcShimEraseArguments(tfcBody(function, 0), isDropped);
  TfcInts kept = keptOf(run, outputs, isDropped + inputs);
  TfcTypes declared = tfcReturnTypes(run, function), results = {0};
  TFC_FOR_EACH (index, kept) TFC_PUSH(run->arena, results, declared.data[index]);
  rearrangeItems(run, function, attr_res_attrs, kept, TFC_NO_ATTR);
  kept = keptOf(run, inputs, isDropped);
  rearrangeItems(run, function, attr_arg_attrs, kept, TFC_NO_ATTR);
  rearrangeItems(run, function, mark_tf_input_shapes, kept, TFC_NO_ATTR);
  tfcSetSignature(run, function, tfcTypesOf(run, tfcArguments(run, tfcBody(function, 0))), results);
}

void tfcSetChannelType(TfcFlow *flow, intptr_t channel, MlirType type) {
  TfcChannel ends = tfcChannel(flow, channel);
  TFC_FOR_EACH (target, ends.targets) tfcSetValueType(flow->run, target.value, type);
  TFC_FOR_EACH (source, ends.sources)
    if (tfcIsFunction(source.op)) tfcSyncSignature(flow->run, source.op);
}

static void forgetParameterShapes(TfcRun *run, MlirOperation function, TfcTypes retyped) {
  tfcRemoveAttr(run, function, mark_tf_input_shapes);
  TfcAttrValues all = tfcAsArray(run, tfcAttr(function, attr_arg_attrs));
  for (intptr_t i = 0; i < all.count; ++i)
    if (retyped.data[i].ptr)
      all.data[i] = tfcMakeDictionary(run, tfcWithAttrs(run, tfcAsDictionary(run, all.data[i]),
                                                        TFC_ATTRS({mark_tf_output_shapes})));
  if (all.count) tfcSetAttr(run, function, attr_arg_attrs, tfcMakeArray(run, all));
}

void tfcRetypeInputs(const TfcFlow *flow, TfcTypes types) {
  TfcRun *run = flow->run;
  for (intptr_t i = 0; i < types.count; ++i)
    for (intptr_t body = 0; types.data[i].ptr && body < flow->bodyCount; ++body)
      mlirValueSetType(tfcArgument(tfcFlowBody(flow, body), i), types.data[i]);
  TFC_FOR_EACH (callee, flow->callees) {
    forgetParameterShapes(run, callee, types);
    tfcSyncSignature(run, callee);
  }
  if (flow->kind != kTfcRunsLoop) return;
  tfcRemoveAttr(run, flow->op, attr_output_shapes);
  tfcRemoveAttr(run, flow->op, mark_output_shapes);
}

void tfcSetValueType(TfcRun *run, MlirValue value, MlirType type) {
  TfcValues pending = TFC_VALUES(value);
  while (pending.count) {
    value = pending.data[--pending.count];
    if (tfcTypeOf(value).ptr == type.ptr) continue;
    mlirValueSetType(value, type);
    MlirOperation owner = mlirBlockGetParentOperation(tfcDefiningBlock(value));
    bool isInSignature = !tfcDefiningOp(value).ptr;
    TFC_FOR_EACH_USE (use, value) {
      MlirOperation user = tfcUser(use), parent = tfcParent(user);
      tfcNotifyChanged(run, user);
      isInSignature |= tfcIsOp(user, func_return);
      if (tfcHasTrait(user, kTfcOpTerminator) && tfcFlowKindOf(parent) == kTfcRunsBody)
        TFC_PUSH(run->arena, pending, tfcResult(parent, tfcUseIndex(use)));
    }
    if (isInSignature && tfcIsFunction(owner)) tfcSyncSignature(run, owner);
  }
}
