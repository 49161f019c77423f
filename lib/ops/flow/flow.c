#include "ops/flow/flow.h"

#include "ops/flow/calls.h"

const TfcFlowDef *tfcFlowDefOf(MlirOperation op) {
  static const TfcFlowDef none = {kTfcNoFlow};
  const TfcFlowDef *def = tfcRows[tfcOpKind(op)].hooks.flow;
  return def ? def : &none;
}

MlirBlock tfcFlowBody(const TfcFlow *flow, intptr_t body) {
  return flow->callees.count ? tfcBody(flow->callees.data[body], 0) : tfcBody(flow->op, body);
}

// The op whose operands a body gives, or the function.
static MlirOperation exitOf(const TfcFlow *flow, intptr_t body) {
  return flow->callees.count ? flow->callees.data[body] : tfcTerminator(flow->op, body);
}

static intptr_t replicaCount(const TfcFlow *flow) { return tfcIntAttr(flow->op, attr_n); }

// The operands that are batched, or that come one for each replica.
static intptr_t firstListLength(const TfcFlow *flow) {
  return tfcOperandSpan(tfcOpDef(flow->op), flow->op, 0).count;
}

static intptr_t dataResultCount(MlirOperation op) {
  intptr_t count = tfcResultCount(op);
  return count - (count && tfcIsControl(tfcResult(op, count - 1)));
}

static bool findCallees(TfcFlow *flow) {
  TFC_FOR_EACH (callee, tfcCallees(flow->run, flow->op)) {
    MlirOperation function = tfcResolve(flow->run, flow->op, callee.symbol);
    if (!tfcIsFunction(function)) return false;
    MlirType type = tfcAsType(tfcAttr(function, attr_function_type));
    if (mlirFunctionTypeGetNumInputs(type) != callee.arguments.count ||
        (callee.role != kTfcLoopCondition &&
         mlirFunctionTypeGetNumResults(type) != tfcResultCount(flow->op)))
      return false;
    TFC_PUSH(flow->run->arena, flow->callees, function);
    flow->inputCount = callee.arguments.count;
  }
  flow->bodyCount = flow->callees.count;
  return flow->callees.count;
}

TfcFlow tfcFlowOf(TfcRun *run, MlirOperation op) {
  const TfcFlowDef *def = tfcFlowDefOf(op);
  TfcFlow flow = {def->kind, def->keepsTypes, .run = run, .op = op};
  if (!def->kind) return flow;
  if (!def->callees[0]) {
    flow.bodyCount = tfcRegionCount(op);
    flow.inputCount = tfcArgumentCount(tfcBody(op, 0));
  } else if (!findCallees(&flow)) {
    return (TfcFlow){.run = run, .op = op};
  }
  if (def->kind == kTfcRunsLoop) flow.channelCount = flow.inputCount;
  else if (def->kind == kTfcRunsReplicas)
    flow.channelCount = flow.inputCount + tfcOperandCount(exitOf(&flow, 0));
  else flow.channelCount = flow.bodyCount ? flow.inputCount + dataResultCount(op) : 1;
  return flow;
}

static void addOperands(TfcFlow *flow, TfcChannel *channel, MlirOperation op, intptr_t begin,
                        intptr_t count) {
  for (intptr_t i = begin; i < begin + count; ++i)
    TFC_PUSH(flow->run->arena, channel->sources, (TfcSource){op, i});
}

static void addResults(TfcFlow *flow, TfcChannel *channel, MlirOperation op, intptr_t begin,
                       intptr_t count) {
  for (intptr_t i = begin; i < begin + count; ++i)
    TFC_PUSH(flow->run->arena, channel->targets, (TfcTarget){tfcResult(op, i)});
}

static void addInput(TfcFlow *flow, TfcChannel *channel, intptr_t index) {
  intptr_t first = index + tfcFlowDefOf(flow->op)->skippedFirst, count = 1;
  if (flow->kind == kTfcRunsReplicas) {
    intptr_t n = replicaCount(flow), replicated = firstListLength(flow) / n;
    first = index < replicated ? index * n : replicated * (n - 1) + index;
    count = index < replicated ? n : 1;
  }
  addOperands(flow, channel, flow->op, first, count);
  for (intptr_t body = 0; body < flow->bodyCount; ++body)
    TFC_PUSH(flow->run->arena, channel->targets,
             (TfcTarget){tfcArgument(tfcFlowBody(flow, body), index),
                         flow->callees.count ? flow->callees.data[body] : TFC_NO_OP});
  channel->isBatched = flow->kind == kTfcRunsBatched && index < firstListLength(flow);
}

static void addOutput(TfcFlow *flow, TfcChannel *channel, intptr_t index) {
  intptr_t copies = flow->kind == kTfcRunsReplicas ? replicaCount(flow) : 1;
  addResults(flow, channel, flow->op, index * copies, copies);
  channel->isBatched = flow->kind == kTfcRunsBatched;
  for (intptr_t body = 0; body < flow->bodyCount && index >= 0; ++body) {
    MlirOperation exit = exitOf(flow, body);
    intptr_t share = flow->kind == kTfcRunsAll ? tfcOperandCount(exit) : 0;
    if (flow->kind != kTfcRunsAll || index < share) addOperands(flow, channel, exit, index, 1);
    index -= share;
  }
}

static void addLoopVariable(TfcFlow *flow, TfcChannel *channel, intptr_t index) {
  addInput(flow, channel, index);
  // A region's condition may hand the variables on after its predicate.
  MlirOperation condition = exitOf(flow, kTfcLoopConditionBody);
  if (tfcOperandCount(condition) > 1) addOperands(flow, channel, condition, index + 1, 1);
  addOperands(flow, channel, exitOf(flow, kTfcLoopStepBody), index, 1);
  addResults(flow, channel, flow->op, index, 1);
}

TfcChannel tfcChannel(TfcFlow *flow, intptr_t index) {
  MlirOperation op = flow->op;
  TfcChannel channel = {{flow->fewSources, 0, TFC_COUNT_OF(flow->fewSources)},
                        {flow->fewTargets, 0, TFC_COUNT_OF(flow->fewTargets)}};
  switch (flow->kind) {
  case kTfcRunsLoop: addLoopVariable(flow, &channel, index); break;
  case kTfcRoutes:
    addOperands(flow, &channel, op, 0, 1);
    addResults(flow, &channel, op, 0, tfcResultCount(op) - 1);
    break;
  case kTfcMerges:
    for (intptr_t i = 0; i < tfcOperandCount(op) && !tfcIsControl(tfcOperand(op, i)); ++i)
      addOperands(flow, &channel, op, i, 1);
    addResults(flow, &channel, op, 0, 1);
    break;
  case kTfcFeedsBack:
    addOperands(flow, &channel, op, 1, 1);
    addResults(flow, &channel, tfcDefiningOp(tfcOperand(op, 0)), 0, 1);
    break;
  default:
    if (index < flow->inputCount) addInput(flow, &channel, index);
    else addOutput(flow, &channel, index - flow->inputCount);
  }
  return channel;
}

intptr_t tfcChannelOfResult(const TfcFlow *flow, intptr_t result) {
  if (!flow->kind || result >= dataResultCount(flow->op)) return -1;
  switch (flow->kind) {
  case kTfcRunsLoop: return result;
  case kTfcRunsReplicas: return flow->inputCount + result / replicaCount(flow);
  case kTfcRoutes: return 0;
  case kTfcMerges: return result ? -1 : 0;
  default: return flow->inputCount + result;
  }
}

MlirValue tfcSourceValue(TfcSource source) {
  if (!tfcRegionCount(source.op) || !tfcIsFunction(source.op))
    return tfcOperand(source.op, source.index);
  return tfcHasOneBlock(source.op, 0) ? tfcOperand(tfcTerminator(source.op, 0), source.index)
                                      : TFC_NO_VALUE;
}

MlirValue tfcYieldedValue(MlirValue result) {
  MlirOperation op = tfcDefiningOp(result);
  if (!tfcRegionCount(op) || tfcFlowKindOf(op) != kTfcRunsBody || tfcIsControl(result))
    return TFC_NO_VALUE;
  return tfcOperand(tfcTerminator(op, 0), tfcValueIndex(result));
}

MlirValue tfcLookInside(MlirValue value) {
  for (MlirValue inside = tfcYieldedValue(value); inside.ptr; inside = tfcYieldedValue(value))
    value = inside;
  return value;
}
