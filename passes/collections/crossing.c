#include "crossing.h"

#include "gradients.h"
#include "ops/flow/edit.h"
#include "rules.h"
#include "usage.h"

static bool isLoop(const TfcCrossing *crossing) { return crossing->flow.kind == kTfcRunsLoop; }

static intptr_t outputCount(const TfcCrossing *crossing) {
  return crossing->flow.channelCount - (isLoop(crossing) ? 0 : crossing->flow.inputCount);
}

static bool checkCaptured(TfcRun *run, MlirOperation op, TfcValues values, const char *role) {
  for (intptr_t i = 0; i < values.count; ++i)
    if (tfcIsResource(values.data[i]))
      return tfcOpError(op,
                        "found unexpected type '%s' of %s #%td, resource type %ss are expected to "
                        "have been canonicalized away for region based control flow ops",
                        tfcTypeText(run, tfcTypeOf(values.data[i])), role, i, role);
  return true;
}

static void addExtra(TfcCrossing *crossing, TfcExtra extra, MlirValue value) {
  TfcArena *arena = crossing->flow.run->arena;
  TFC_PUSH(arena, crossing->extras, extra);
  TFC_PUSH(arena, crossing->extraValues, value);
}

static bool addGradients(TfcCrossing *crossing, intptr_t input) {
  TfcFlow *flow = &crossing->flow;
  TfcMap seen = {0};
  // A loop's body comes before its condition.
  for (intptr_t i = 0; i < flow->bodyCount; ++i) {
    MlirBlock body = tfcFlowBody(flow, isLoop(crossing) ? flow->bodyCount - 1 - i : i);
    const TfcUsage *usage = tfcUsageOf(crossing->decomposition, tfcArgument(body, input));
    if (!usage) continue;
    TFC_FOR_EACH (entry, usage->sources.entries) {
      if (!tfcSetAdd(flow->run->arena, &seen, entry.key)) continue;
      MlirAttribute source = {entry.key};
      const TfcCollection *gradient =
          tfcGradientFor(crossing->decomposition, flow->op, crossing->inputs.data[input], source);
      if (!gradient) return false;
      addExtra(crossing, (TfcExtra){input, source}, gradient->value);
    }
  }
  return true;
}

bool tfcBeginCrossing(TfcCrossing *crossing) {
  TfcFlow *flow = &crossing->flow;
  TfcRun *run = flow->run;
  MlirOperation op = flow->op;
  if (!crossing->decomposition->kind->isValue && !flow->callees.count &&
      flow->kind != kTfcRunsBody &&
      !(checkCaptured(run, op, tfcOperands(run, op), "operand") &&
        checkCaptured(run, op, tfcResults(run, op), "result")))
    return false;
  crossing->outputs = TFC_NEW(run->arena, TfcCollections, flow->bodyCount);
  crossing->inputs = TFC_SIZED(run->arena, TfcCollections, flow->inputCount);
  intptr_t first = tfcFlowDefOf(op)->skippedFirst;
  for (intptr_t i = 0; i < tfcOperandCount(op); ++i) {
    TfcCollection *collection = tfcCollectionOf(crossing->decomposition, tfcOperand(op, i));
    if (!collection) continue;
    intptr_t input = i - first;
    if (collection->isLost || input < 0 || input >= flow->inputCount)
      return tfcRefuseUse(crossing->decomposition, op);
    crossing->inputs.data[input] = collection;
    crossing->hasInputs = collection->isWritten = true;
    if (collection->size.ptr) addExtra(crossing, (TfcExtra){input}, collection->size);
    else if (!addGradients(crossing, input)) return false;
  }
  return true;
}

const void *tfcCrossingKey(const TfcCrossing *crossing, TfcMap *keys) {
  TfcArena *arena = crossing->flow.run->arena;
  const void *key = NULL;
  for (intptr_t i = 0; i < crossing->inputs.count; ++i) {
    const TfcCollection *input = crossing->inputs.data[i];
    if (!input) continue;
    intptr_t traits = i << 3 | input->isFixed << 2 | input->isFull << 1 | input->isGradient;
    key = tfcPairKey(arena, keys, key,
                     tfcPairKey(arena, keys, input->type.ptr, tfcNumberKey(traits)));
  }
  TFC_FOR_EACH (extra, crossing->extras)
    if (extra.source.ptr)
      key = tfcPairKey(arena, keys, key,
                       tfcPairKey(arena, keys, extra.source.ptr, tfcNumberKey(extra.input)));
  return key;
}

// The value takes the type of the collection, and is one like it from now on.
static TfcCollection *retype(TfcCrossing *crossing, MlirValue value, TfcCollection like) {
  mlirValueSetType(value, tfcTypeOf(like.value));
  like.value = value;
  return tfcDefineCollection(crossing->decomposition, like);
}

void tfcEnterBody(TfcCrossing *crossing, intptr_t body) {
  if (!crossing->hasInputs) return;
  TfcDecomposition *decomposition = crossing->decomposition;
  MlirBlock block = tfcFlowBody(&crossing->flow, body);
  for (intptr_t i = 0; i < crossing->inputs.count; ++i)
    if (crossing->inputs.data[i])
      retype(crossing, tfcArgument(block, i), *crossing->inputs.data[i]);
  TfcValues arguments = tfcAddBodyInputs(&crossing->flow, body, crossing->extraValues);
  for (intptr_t i = 0; i < arguments.count; ++i) {
    TfcExtra extra = crossing->extras.data[i];
    TfcCollection *owner = tfcCollectionOf(decomposition, tfcArgument(block, extra.input));
    if (!extra.source.ptr) {
      owner->size = arguments.data[i];
      continue;
    }
    TfcCollection gradient = {arguments.data[i], owner->type, .isGradient = true};
    tfcSetGradient(decomposition, owner, extra.source,
                   tfcDefineCollection(decomposition, gradient));
  }
}

void tfcLeaveBody(TfcCrossing *crossing, intptr_t body) {
  TfcFlow *flow = &crossing->flow;
  TfcRun *run = flow->run;
  MlirOperation terminator = tfcLastOp(tfcFlowBody(flow, body));
  bool isCondition = isLoop(crossing) && body == kTfcLoopConditionBody;
  TfcCollections outputs = {0};
  TfcValues sizes = {0};
  bool givesAny = false;
  for (intptr_t i = 0; i < (isCondition ? 1 : outputCount(crossing)); ++i) {
    TfcCollection *output = tfcCollectionOf(crossing->decomposition, tfcOperand(terminator, i));
    TFC_PUSH(run->arena, outputs, output);
    givesAny |= output != NULL;
    if (output && crossing->decomposition->kind->isValue) TFC_PUSH(run->arena, sizes, output->size);
  }
  if (!givesAny) return;
  crossing->outputs[body] = outputs;
  if (!isLoop(crossing)) tfcAddBodyOutputs(flow, body, sizes);
  // Otherwise the loop does not keep its lists in their places, which is reported when it ends.
  else if (!isCondition && sizes.count == crossing->extras.count)
    for (intptr_t i = 0; i < sizes.count; ++i)
      tfcSetOperand(run, terminator, flow->inputCount + i, sizes.data[i]);
  if (flow->callees.count) tfcSyncSignature(run, flow->callees.data[body]);
}

static TfcCollection *outputOf(const TfcCrossing *crossing, intptr_t body, intptr_t index) {
  TfcCollections outputs = crossing->outputs[body];
  return index < outputs.count ? outputs.data[index] : NULL;
}

// The resource outside the op that a body gives, or null.
static TfcCollection *forwarded(const TfcCrossing *crossing, const TfcCollection *output) {
  const TfcFlow *flow = &crossing->flow;
  if (!output || output->isLost) return NULL;
  MlirValue value = output->value;
  if (!flow->callees.count)
    return tfcIsDefinedInside(value, flow->op) ? NULL
                                               : tfcCollectionOf(crossing->decomposition, value);
  if (tfcDefiningOp(value).ptr) return NULL;
  intptr_t input = tfcValueIndex(value);
  return input < flow->inputCount
             ? crossing->inputs.data[input]
             : tfcCollectionOf(crossing->decomposition,
                               crossing->extraValues.data[input - flow->inputCount]);
}

// What a loop gives is what it takes, since its body was rewritten for that.
static bool findLoopResult(const TfcCrossing *crossing, intptr_t index, TfcCollection *result) {
  const TfcCollectionKind *kind = crossing->decomposition->kind;
  const TfcCollection *input = crossing->inputs.data[index];
  const TfcCollection *output = outputOf(crossing, kTfcLoopStepBody, index);
  if (!input && !output) return true;
  if (!kind->isValue && (!input || forwarded(crossing, output) != input))
    return tfcOpError(crossing->flow.op, "output %s does not alias input in a while loop",
                      kind->noun);
  if (!input || !output || input->type.ptr != output->type.ptr || input->isFull > output->isFull ||
      input->isFixed < output->isFixed)
    return tfcOpError(crossing->flow.op,
                      "does not carry one sort of tensor list in loop variable #%td", index);
  *result = *input;
  return true;
}

static bool findListResult(const TfcCrossing *crossing, intptr_t index, TfcCollection *result) {
  const TfcCollection *first = outputOf(crossing, 0, index);
  if (first) *result = *first;
  for (intptr_t body = 1; body < crossing->flow.bodyCount; ++body) {
    const TfcCollection *other = outputOf(crossing, body, index);
    if (!first && !other) continue;
    if (!first || !other || first->type.ptr != other->type.ptr)
      return tfcOpError(crossing->flow.op,
                        "branches do not give tensor lists of one shape as result #%td", index);
    result->isFixed |= other->isFixed;
    result->isFull &= other->isFull;
  }
  return true;
}

static bool findResourceResult(const TfcCrossing *crossing, intptr_t index, TfcCollection *result) {
  const TfcCollection *common = forwarded(crossing, outputOf(crossing, 0, index)), *any = NULL;
  for (intptr_t body = 0; body < crossing->flow.bodyCount; ++body) {
    const TfcCollection *output = outputOf(crossing, body, index);
    if (output) any = output;
    if (forwarded(crossing, output) != common) common = NULL;
  }
  if (!any) return true;
  // TensorFlow complains at once only if there are gradients, and otherwise at a use.
  if (!common && crossing->flow.kind == kTfcRunsBranch && crossing->extras.count &&
      crossing->extras.data[0].source.ptr)
    return tfcOpError(crossing->flow.op, "branches do not forward the same input resource");
  *result = common ? *common : (TfcCollection){any->value, .isLost = true};
  return true;
}

static bool findResult(const TfcCrossing *crossing, intptr_t index, TfcCollection *result) {
  if (isLoop(crossing)) return findLoopResult(crossing, index, result);
  return crossing->decomposition->kind->isValue ? findListResult(crossing, index, result)
                                                : findResourceResult(crossing, index, result);
}

static MlirOperation addChannels(const TfcCrossing *crossing, TfcTypes sizes) {
  TfcFlow outside = tfcWithoutBodies(&crossing->flow);
  if (crossing->extras.count) outside.op = tfcAddInputs(&outside, crossing->extraValues);
  return sizes.count && !isLoop(crossing) ? tfcAddOutputs(&outside, sizes, NULL) : outside.op;
}

static void defineResource(TfcCrossing *crossing, MlirValue result, TfcCollection found) {
  TfcRun *run = crossing->flow.run;
  if (!found.isLost) {
    mlirValueSetType(result, tfcTypeOf(found.value));
    tfcReplaceUses(run, result, found.value);
    return;
  }
  retype(crossing, result, found);
  if (crossing->flow.bodyCount > 1)
    mlirValueSetType(result, tfcUnrankedType(tfcTypeOfKind(run, kTfcResource)));
}

MlirOperation tfcEndCrossing(TfcCrossing *crossing) {
  TfcRun *run = crossing->flow.run;
  bool isValue = crossing->decomposition->kind->isValue;
  if (isLoop(crossing) && outputOf(crossing, kTfcLoopConditionBody, 0)) {
    tfcRefuseUse(crossing->decomposition, crossing->flow.op);
    return TFC_NO_OP;
  }
  intptr_t count = outputCount(crossing), nextSize = count;
  TfcCollection *results = TFC_NEW(run->arena, TfcCollection, count);
  TfcTypes sizes = {0};
  for (intptr_t i = 0; i < count; ++i) {
    if (!findResult(crossing, i, &results[i])) return TFC_NO_OP;
    if (isValue && results[i].value.ptr) TFC_PUSH(run->arena, sizes, tfcTypeOf(results[i].size));
  }
  MlirOperation op = addChannels(crossing, sizes);
  for (intptr_t i = 0; i < count; ++i) {
    if (!results[i].value.ptr) continue;
    if (isValue) retype(crossing, tfcResult(op, i), results[i])->size = tfcResult(op, nextSize++);
    else defineResource(crossing, tfcResult(op, i), results[i]);
  }
  return op;
}
