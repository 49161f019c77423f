#include "usage.h"

#include "ops/flow/flow.h"

static bool isHandle(MlirValue value) {
  return tfcHasElements(tfcTypeOf(value), kTfcResource | kTfcVariant);
}

TfcUsage *tfcUsageOf(const TfcDecomposition *decomposition, MlirValue value) {
  return isHandle(value) ? tfcMapGet(&decomposition->usages, value.ptr) : NULL;
}

// The value shares a usage, or for null begins one.
static void define(TfcDecomposition *decomposition, MlirValue value, TfcUsage *usage) {
  if (!isHandle(value)) return;
  TfcArena *arena = decomposition->run->arena;
  if (!usage) {
    usage = TFC_NEW(arena, TfcUsage, 1);
    usage->handle = value;
  }
  tfcMapSet(arena, &decomposition->usages, value.ptr, usage);
}

static MlirType staticElementTold(const TfcDecomposition *decomposition, MlirOperation op) {
  MlirType element = decomposition->kind->elementTold(decomposition->run, op);
  return tfcIsStatic(element) ? element : TFC_NO_TYPE;
}

static void inherit(TfcArena *arena, TfcUsage *usage, const TfcUsage *inner) {
  if (!usage || !inner || usage == inner) return;
  if (!usage->element.ptr) usage->element = inner->element;
  TFC_FOR_EACH (source, inner->sources.entries) tfcSetAdd(arena, &usage->sources, source.key);
}

static TfcUsage *usageAt(const TfcDecomposition *decomposition, TfcFlow *flow, intptr_t channel) {
  TfcSources sources = tfcChannel(flow, channel).sources;
  return sources.count ? tfcUsageOf(decomposition, tfcSourceValue(sources.data[0])) : NULL;
}

// That of the operand which comes out at a result, going by the first body.
static TfcUsage *usageOfResult(const TfcDecomposition *decomposition, TfcFlow *flow,
                               intptr_t result) {
  TfcUsage *usage = usageAt(decomposition, flow, tfcChannelOfResult(flow, result));
  if (!usage || flow->kind == kTfcRunsLoop || !flow->callees.count) return usage;
  intptr_t input = tfcValueIndex(usage->handle);
  bool isArgument = tfcArgument(tfcFlowBody(flow, 0), input).ptr == usage->handle.ptr;
  return isArgument ? usageAt(decomposition, flow, input) : NULL;
}

static void surveyFlow(TfcDecomposition *decomposition, MlirOperation op) {
  TfcFlow flow = tfcFlowOf(decomposition->run, op);
  for (intptr_t i = 0; i < flow.inputCount; ++i) {
    TfcUsage *usage = usageAt(decomposition, &flow, i);
    for (intptr_t body = 0; usage && body < flow.bodyCount; ++body)
      inherit(decomposition->run->arena, usage,
              tfcUsageOf(decomposition, tfcArgument(tfcFlowBody(&flow, body), i)));
  }
  for (intptr_t i = 0; i < tfcResultCount(op); ++i)
    if (isHandle(tfcResult(op, i)))
      define(decomposition, tfcResult(op, i),
             flow.bodyCount ? usageOfResult(decomposition, &flow, i) : NULL);
}

static void surveyOp(TfcDecomposition *decomposition, MlirOperation op) {
  TfcUsage *usage = tfcUsageOf(decomposition, tfcOperand(op, 0));
  if (usage && !usage->element.ptr) usage->element = staticElementTold(decomposition, op);
  if (usage && tfcIsOp(op, tf_TensorArrayGradV3))
    tfcSetAdd(decomposition->run->arena, &usage->sources, tfcAttr(op, attr_source).ptr);
  // Whatever takes a list and gives one keeps its element shape.
  bool renames =
      decomposition->kind->isValue || TFC_IS_ANY_OP(op, tf_Identity, tf_IdentityN, tf_Cast);
  for (intptr_t i = 0; i < tfcResultCount(op); ++i)
    define(decomposition, tfcResult(op, i),
           renames ? tfcUsageOf(decomposition, tfcOperand(op, i)) : NULL);
}

static void defineArguments(MlirOperation op, void *data) {
  TfcDecomposition *decomposition = data;
  TFC_FOR_EACH_REGION (region, op)
    TFC_FOR_EACH_BLOCK (block, region)
      TFC_FOR_EACH (argument, tfcArguments(decomposition->run, block))
        define(decomposition, argument, NULL);
}

void tfcSurveyUsages(TfcDecomposition *decomposition, MlirOperation function) {
  if (!tfcHasOneBlock(function, 0)) return;
  defineArguments(function, decomposition);
  tfcVisit(function, defineArguments, decomposition);
  TFC_FOR_EACH (op, tfcCollectAll(decomposition->run, function))
    if (tfcFlowKindOf(op)) surveyFlow(decomposition, op);
    else surveyOp(decomposition, op);
}

MlirType tfcElementFromUses(const TfcRuleStep *step) {
  MlirValue handle = tfcResult(step->op, 0);
  const TfcUsage *usage = tfcUsageOf(step->decomposition, handle);
  if (usage && usage->element.ptr) return usage->element;
  // What was read from another collection has become static since the survey.
  TFC_FOR_EACH_USE (use, handle) {
    MlirType element = staticElementTold(step->decomposition, tfcUser(use));
    if (element.ptr) return element;
  }
  return TFC_NO_TYPE;
}
