// Follows rows through blocks, calls, branches and loops.
#include "rows.h"

#include "ops/flow/flow.h"
#include "support/bounds.h"

typedef struct {
  TfcRun *run;
  TfcMap states; // Those of the last time that each value was computed.
  int64_t budget, depth;
  TfcRowVerdict verdict;
} Tracer;

static bool trace(Tracer *tracer, MlirOperation op);

static bool stop(Tracer *tracer, MlirOperation op, const char *reason) {
  tracer->verdict = (TfcRowVerdict){reason, op, tfcIsOp(op, tf_BatchFunction)};
  return false;
}

static TfcRowStates statesOf(const Tracer *tracer, TfcValues values) {
  TfcRun *run = tracer->run;
  TfcRowStates states = TFC_SIZED(run->arena, TfcRowStates, values.count);
  for (intptr_t i = 0; i < values.count; ++i) {
    const TfcRowState *known = tfcMapGet(&tracer->states, values.data[i].ptr);
    states.data[i] =
        known ? *known : (TfcRowState){kTfcShared, tfcFactOfType(run, tfcTypeOf(values.data[i]))};
  }
  return states;
}

// Controls come last, and have no state.
static void assign(Tracer *tracer, TfcValues values, TfcRowStates states) {
  for (intptr_t i = 0; i < values.count && i < states.count; ++i)
    if (!tfcIsControl(values.data[i]))
      tfcMapSet(tracer->run->arena, &tracer->states, values.data[i].ptr, &states.data[i]);
}

static bool traceBody(Tracer *tracer, const TfcFlow *flow, intptr_t index, TfcRowStates arguments,
                      TfcRowStates *results) {
  MlirBlock body = tfcFlowBody(flow, index);
  if (!body.ptr || mlirBlockGetNextInRegion(body).ptr)
    return stop(tracer, flow->op, "runs a function that has no body of one block");
  if (++tracer->depth > kTfcMaxTracedDepth)
    return stop(tracer, flow->op, "is recursive, or nested too deeply to check");
  assign(tracer, tfcArguments(tracer->run, body), arguments);
  TFC_FOR_EACH_OP (op, body)
    if (tfcNextOp(op).ptr && !trace(tracer, op)) return false;
  --tracer->depth;
  *results = statesOf(tracer, tfcOperands(tracer->run, tfcLastOp(body)));
  return true;
}

// Makes `state` cover `other` too. Returns whether that changed it.
static bool join(TfcRun *run, MlirOperation op, TfcRowState *state, const TfcRowState *other) {
  bool widened = tfcWidenFact(run, &state->fact, &other->fact);
  bool isAlike = state->kind == other->kind && state->axis == other->axis &&
                 state->size == other->size && state->outer == other->outer;
  if (isAlike || state->kind == kTfcMixed) return widened;
  // A list is empty before it has rows.
  bool isList = tfcKindOfElement(state->fact.element) & kTfcVariant;
  if (isList && other->kind == kTfcShared) return widened;
  TfcFact fact = state->fact;
  *state = other->kind == kTfcMixed || (isList && state->kind == kTfcShared)
               ? *other
               : (TfcRowState){kTfcMixed, .culprit = op, .reason = "may lay out rows in two ways"};
  state->fact = fact;
  return true;
}

static bool joinAll(TfcRun *run, MlirOperation op, TfcRowStates states, TfcRowStates others) {
  bool changed = false;
  for (intptr_t i = 0; i < states.count && i < others.count; ++i)
    changed |= join(run, op, &states.data[i], &others.data[i]);
  return changed;
}

static void applyCondition(MlirOperation op, TfcRowStates condition, TfcRowStates results) {
  if (!condition.count || condition.data->kind == kTfcShared) return;
  for (intptr_t i = 0; i < results.count; ++i)
    results.data[i] = (TfcRowState){kTfcMixed, results.data[i].fact, .culprit = op,
                                    .reason = "takes one decision from all rows"};
}

static bool traceBranches(Tracer *tracer, const TfcFlow *flow, TfcRowStates arguments,
                          TfcRowStates *results) {
  for (intptr_t i = 0; i < flow->bodyCount; ++i) {
    TfcRowStates own;
    if (!traceBody(tracer, flow, i, arguments, &own)) return false;
    if (i) joinAll(tracer->run, flow->op, *results, own);
    else *results = own;
  }
  return true;
}

static bool traceLoop(Tracer *tracer, const TfcFlow *flow, TfcRowStates carried,
                      TfcRowStates *results) {
  TfcRowStates condition, next;
  do {
    if (!traceBody(tracer, flow, kTfcLoopConditionBody, carried, &condition)) return false;
    *results = condition.count > 1 ? TFC_SLICE(condition, 1, condition.count) : carried;
    if (!traceBody(tracer, flow, kTfcLoopStepBody, *results, &next)) return false;
  } while (joinAll(tracer->run, flow->op, carried, next));
  applyCondition(flow->op, condition, *results);
  return true;
}

static bool isReference(MlirValue value) { return tfcHasElements(tfcTypeOf(value), kTfcReference); }

static bool changesState(MlirOperation op) {
  if (TFC_IS_ANY_OP(op, tf_Assert, tf_NoOp, tf_PrintV2, tf_Identity, tf_IdentityN, tf__TfcName))
    return false;
  bool isPure = tfcHasTrait(op, kTfcOpPure);
  for (intptr_t i = 0; i < tfcOperandCount(op); ++i) {
    MlirValue operand = tfcOperand(op, i);
    if (tfcIsResource(operand) && !isPure && tfcOperandAccess(op, i) & kTfcWrites) return true;
    if (isReference(operand) && tfcResultCount(op) && isReference(tfcResult(op, 0))) return true;
  }
  return !isPure && !tfcResultCount(op);
}

static bool tracePlainOp(Tracer *tracer, MlirOperation op, TfcRowStates operands,
                         TfcRowStates *results) {
  if (tfcInDialect(op, dialect_tf_executor))
    return stop(tracer, op, "is V1 control flow, which has to be functionalized first");
  if (tfcRegionCount(op) || tfcSymbolRefs(tracer->run, op).count)
    return stop(tracer, op, "runs code that cannot be checked");
  if (changesState(op)) {
    TFC_FOR_EACH (operand, operands)
      if (operand.kind != kTfcShared) return stop(tracer, op, "writes state that depends on rows");
    return stop(tracer, op, "would change state once for each batch, not for each request");
  }
  *results = tfcStepRows(tracer->run, op, operands);
  return true;
}

static bool trace(Tracer *tracer, MlirOperation op) {
  TfcRun *run = tracer->run;
  tracer->budget -= 1 + tfcOperandCount(op);
  if (tracer->budget < 0) return stop(tracer, op, "is run in too many ways to check");
  TfcRowStates operands = statesOf(tracer, tfcOperands(run, op)), results = {0};
  TfcFlow flow = tfcFlowOf(run, op);
  intptr_t first = flow.inputCount ? tfcFlowDefOf(op)->skippedFirst : 0;
  TfcRowStates arguments = TFC_SLICE(operands, first, first + flow.inputCount);
  bool succeeded;
  switch (flow.kind) {
  case kTfcRunsBatched: return stop(tracer, op, "batches it already");
  case kTfcRunsBody: succeeded = traceBody(tracer, &flow, 0, arguments, &results); break;
  case kTfcRunsLoop: succeeded = traceLoop(tracer, &flow, arguments, &results); break;
  case kTfcRunsBranch:
    succeeded = traceBranches(tracer, &flow, arguments, &results);
    applyCondition(op, operands, results);
    break;
  default: succeeded = tracePlainOp(tracer, op, operands, &results);
  }
  assign(tracer, tfcResults(run, op), results);
  return succeeded;
}

static TfcRowVerdict judge(TfcRun *run, MlirStringRef name, TfcRowState result) {
  if (result.kind == kTfcMixed) return (TfcRowVerdict){result.reason, result.culprit};
  if (result.kind != kTfcRows || tfcKindOfElement(result.fact.element) & kTfcVariant)
    return (TfcRowVerdict){tfcFormat(run->arena,
                                     "result %.*s does not have the inputs' leading dimension",
                                     TFC_FMT(name))
                               .data};
  if (!result.axis && result.size == kTfcSampleRows) return (TfcRowVerdict){0};
  return (TfcRowVerdict){tfcFormat(run->arena,
                                   "%s result %.*s without the inputs' leading dimension",
                                   result.culprit.ptr ? "leaves" : "it gives", TFC_FMT(name))
                             .data,
                         result.culprit};
}

// `otherSize` stands in for the other dynamic sizes of the inputs. `*usesIt` is set if there is
// one.
static TfcRowVerdict checkWith(TfcRun *run, const TfcRowProgram *program, int64_t budget,
                               int64_t otherSize, bool *usesIt) {
  Tracer tracer = {run, .budget = budget};
  TfcRowStates inputs = {0};
  TFC_FOR_EACH (input, program->inputs) {
    TfcFact fact = tfcFactOfType(run, tfcTypeOf(input));
    fact.shape = tfcIntsCopy(run->arena, fact.shape);
    for (intptr_t i = 0; i < fact.shape.count; ++i) {
      if (fact.shape.data[i] != kTfcDynamic) continue;
      fact.shape.data[i] = i ? otherSize : kTfcSampleRows;
      *usesIt |= i > 0;
    }
    TFC_PUSH(run->arena, inputs, (TfcRowState){kTfcRows, fact, 0, kTfcSampleRows, 1});
  }
  assign(&tracer, program->inputs, inputs);
  TFC_FOR_EACH (op, program->ops)
    if (!trace(&tracer, op)) return tracer.verdict;
  TfcRowStates results = statesOf(&tracer, program->results);
  for (intptr_t i = 0; i < results.count && !tracer.verdict.reason; ++i)
    tracer.verdict = judge(run, program->resultNames.data[i], results.data[i]);
  return tracer.verdict;
}

TfcRowVerdict tfcTraceRows(TfcRun *run, const TfcRowProgram *program, int64_t budget) {
  bool hasOtherSizes = false;
  TfcRowVerdict verdict = checkWith(run, program, budget, 64, &hasOtherSizes);
  // A stack of convolutions may need more, and a table of positions may allow less.
  TfcInts others = TFC_INTS(384, 4);
  TFC_FOR_EACH (size, others)
    if (verdict.reason == tfcRowsDoNotFit && hasOtherSizes)
      verdict = checkWith(run, program, budget, size, &hasOtherSizes);
  return verdict;
}
