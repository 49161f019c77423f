// Lets the next iteration of a loop start as soon as its condition is known.
#include "../effects.h"
#include "futures.h"
#include "pass/pass.h"

enum { kLoopsCount };

// Numbers are positions among the loop's values.
typedef struct {
  MlirOperation condition, body, lastDeciding;
  TfcInts deciding, changing, invariant;
  MlirOperation predicate, asyncBody;
} Plan;

static bool isSimpleCondition(MlirOperation condition) {
  TFC_FOR_EACH_OP (op, tfcBody(condition, 0))
    if (!TFC_IS_ANY_OP(op, tf_Const, tf_Less, tf_Identity, tf_LogicalAnd, tf_ToBool, func_return))
      return false;
  MlirType type = tfcOperandType(tfcTerminator(condition, 0), 0);
  return tfcRank(type) == 0 && tfcHasElements(type, kTfcBool);
}

static bool makePlan(TfcRun *run, Plan *plan) {
  if (!tfcHasOneBlock(plan->condition, 0) || !tfcHasOneBlock(plan->body, 0) ||
      !isSimpleCondition(plan->condition))
    return false;
  MlirOperation end = tfcTerminator(plan->body, 0), firstOther = TFC_NO_OP;
  for (intptr_t i = 0; i < tfcOperandCount(end); ++i) {
    bool decides = tfcIsUsed(tfcArgument(tfcBody(plan->condition, 0), i));
    bool changes = tfcOperand(end, i).ptr != tfcArgument(tfcBody(plan->body, 0), i).ptr;
    MlirOperation producer = tfcDefiningOp(tfcOperand(end, i));
    if (!tfcIsTensor(tfcOperandType(end, i)) || (changes && !producer.ptr)) return false;
    if (decides) TFC_PUSH(run->arena, plan->deciding, i);
    TFC_PUSH(run->arena, *(changes ? &plan->changing : &plan->invariant), i);
    if (changes && decides &&
        (!plan->lastDeciding.ptr || mlirOperationIsBeforeInBlock(plan->lastDeciding, producer)))
      plan->lastDeciding = producer;
    if (changes && !decides &&
        (!firstOther.ptr || mlirOperationIsBeforeInBlock(producer, firstOther)))
      firstOther = producer;
  }
  return firstOther.ptr && plan->lastDeciding.ptr &&
         mlirOperationIsBeforeInBlock(plan->lastDeciding, firstOther);
}

static MlirOperation createAfter(TfcRun *run, MlirOperation base, const char *suffix,
                                 TfcTypes parameters, TfcTypes results) {
  MlirOperation function =
      tfcCreateFunction(run, tfcTextConcat(run->arena, tfcSymbolName(base), tfcText(suffix)),
                        tfcLocation(base), parameters, results);
  tfcInsertSymbol(run, tfcParent(base), tfcNextOp(base), function);
  return function;
}

static TfcValues valuesAt(TfcRun *run, TfcValues values, TfcInts positions) {
  TfcValues chosen = {0};
  TFC_FOR_EACH (position, positions) TFC_PUSH(run->arena, chosen, values.data[position]);
  return chosen;
}

static MlirOperation buildPredicate(TfcRun *run, const Plan *plan) {
  MlirBlock old = tfcBody(plan->condition, 0);
  TfcValues taken = valuesAt(run, tfcArguments(run, old), plan->deciding);
  MlirOperation function =
      createAfter(run, plan->condition, "/TfMlrtAsyncWhilePredicate", tfcTypesOf(run, taken),
                  tfcReturnTypes(run, plan->condition));
  TfcBuilder builder = tfcAtEnd(run, tfcBody(function, 0), tfcLocation(function));
  TfcMap mapping = {0};
  for (intptr_t i = 0; i < taken.count; ++i)
    tfcMapSet(run->arena, &mapping, taken.data[i].ptr, tfcArgument(builder.block, i).ptr);
  TFC_FOR_EACH_OP (op, old) tfcClone(&builder, op, &mapping);
  return function;
}

static MlirValue callPredicate(TfcBuilder *builder, const Plan *plan, TfcValues values) {
  TfcRun *run = builder->run;
  return tfcResult(tfcBuildPartitionedCall(builder, false, tfcSymbolRef(run, plan->predicate),
                                           valuesAt(run, values, plan->deciding),
                                           tfcReturnTypes(run, plan->predicate)),
                   0);
}

static void enqueue(TfcRun *run, TfcInts *queue, TfcInts ready, TfcOps ops,
                    const TfcMap *returning) {
  for (int isFirst = 1; isFirst >= 0; --isFirst)
    TFC_FOR_EACH (place, ready)
      if (tfcMapHas(returning, ops.data[place].ptr) == isFirst) TFC_PUSH(run->arena, *queue, place);
}

// Breadth first, so that what the next iteration waits for comes early.
static void reorderBody(TfcRun *run, const TfcSideEffects *effects, const Plan *plan) {
  TfcOps ops = tfcBodyOps(run, tfcBody(plan->body, 0));
  TfcMap places = {0}, returning = {0};
  TfcBuilder end = tfcBefore(run, tfcTerminator(plan->body, 0));
  TFC_FOR_EACH_OPERAND (value, end.before)
    tfcSetAdd(run->arena, &returning, tfcDefiningOp(value).ptr);
  TfcInts *waiting = TFC_NEW(run->arena, TfcInts, ops.count),
          missing = TFC_SIZED(run->arena, TfcInts, ops.count);
  TfcInts ready = {0}, queue = {0};
  for (intptr_t i = 0; i < ops.count; ++i) {
    TfcOps before = {0};
    TFC_PUSH_ALL(run->arena, before, tfcPredecessors(effects, ops.data[i]));
    TFC_FOR_EACH (value, tfcInputs(run, ops.data[i]))
      TFC_PUSH(run->arena, before, tfcDefiningOp(value));
    TFC_FOR_EACH (op, before) {
      if (!tfcMapHas(&places, op.ptr)) continue;
      TFC_PUSH(run->arena, waiting[tfcMapIndex(&places, op.ptr)], i);
      ++missing.data[i];
    }
    tfcSetAdd(run->arena, &places, ops.data[i].ptr);
    if (!missing.data[i]) TFC_PUSH(run->arena, ready, i);
  }
  enqueue(run, &queue, ready, ops, &returning);
  for (intptr_t i = 0; i < queue.count; ++i) {
    ready.count = 0;
    TFC_FOR_EACH (next, waiting[queue.data[i]])
      if (!--missing.data[next]) TFC_PUSH(run->arena, ready, next);
    enqueue(run, &queue, ready, ops, &returning);
  }
  TFC_FOR_EACH (place, queue)
    if (place > tfcMapIndex(&places, plan->lastDeciding.ptr)) tfcMove(&end, ops.data[place]);
}

static MlirOperation buildBody(TfcRun *run, const Plan *plan) {
  MlirBlock old = tfcBody(plan->body, 0);
  TfcValues arguments = tfcArguments(run, old), next = tfcOperands(run, tfcLastOp(old));
  TfcTypes parameters = TFC_TYPES(tfcPromiseType(run));
  for (intptr_t i = 0; i < plan->changing.count; ++i)
    TFC_PUSH_ALL(run->arena, parameters, TFC_TYPES(tfcFutureType(run), tfcPromiseType(run)));
  TFC_PUSH_ALL(run->arena, parameters, tfcTypesOf(run, valuesAt(run, arguments, plan->invariant)));
  MlirOperation function =
      createAfter(run, plan->body, "/TfMlrtAsyncWhileBody", parameters, (TfcTypes){0});
  TfcBuilder builder = tfcAtEnd(run, tfcBody(function, 0), tfcLocation(function));
  TfcMap mapping = {0}, futures = {0};
  for (intptr_t i = 0; i < plan->invariant.count; ++i)
    tfcMapSet(run->arena, &mapping, arguments.data[plan->invariant.data[i]].ptr,
              tfcArgument(builder.block, 1 + 2 * plan->changing.count + i).ptr);
  for (intptr_t i = 0; i < plan->changing.count; ++i)
    tfcMapSet(run->arena, &futures, arguments.data[plan->changing.data[i]].ptr,
              tfcArgument(builder.block, 1 + 2 * i).ptr);
  MlirOperation lastDeciding = TFC_NO_OP;
  TFC_FOR_EACH (op, tfcBodyOps(run, old)) {
    TFC_FOR_EACH (value, tfcInputs(run, op))
      if (tfcMapHas(&futures, value.ptr) && !tfcMapHas(&mapping, value.ptr))
        tfcMapSet(run->arena, &mapping, value.ptr,
                  tfcBuildAwait(&builder, tfcMapped(&futures, value), tfcTypeOf(value)).ptr);
    MlirOperation copy = tfcClone(&builder, op, &mapping);
    if (op.ptr == plan->lastDeciding.ptr) lastDeciding = copy;
  }
  TFC_BUILD(&builder, func_return);
  for (intptr_t i = 0; i < next.count; ++i) next.data[i] = tfcMapped(&mapping, next.data[i]);
  TfcBuilder after = tfcAfter(run, lastDeciding);
  tfcBuildPromise(&after, tfcArgument(builder.block, 0), callPredicate(&after, plan, next));
  for (intptr_t i = plan->changing.count - 1; i >= 0; --i) {
    after = tfcAfter(run, tfcDefiningOp(next.data[plan->changing.data[i]]));
    tfcBuildPromise(&after, tfcArgument(builder.block, 2 + 2 * i),
                    next.data[plan->changing.data[i]]);
  }
  return function;
}

static void replaceLoop(TfcRun *run, MlirOperation loop, const Plan *plan) {
  TfcBuilder builder = tfcBefore(run, loop);
  TfcInts order = tfcIntsJoined(run->arena, plan->changing, plan->invariant);
  TfcValues given = tfcOperands(run, loop),
            operands = TFC_VALUES(callPredicate(&builder, plan, given));
  TFC_PUSH_ALL(run->arena, operands, valuesAt(run, given, order));
  TfcTypes futures = {0};
  while (futures.count < operands.count) TFC_PUSH(run->arena, futures, tfcFutureType(run));
  MlirOperation async =
      TFC_BUILD(&builder, tf_mlrt_tf_async_while, operands, futures,
                TFC_ATTRS({attr_body_fn, tfcSymbolRef(run, plan->asyncBody)},
                          {attr_invariant_size, tfcMakeI32(run, plan->invariant.count)}));
  TfcInts places = tfcIntsInverse(run->arena, order);
  for (intptr_t i = 0; i < places.count; ++i)
    tfcAwaitInstead(run, tfcResult(loop, i), tfcResult(async, 1 + places.data[i]));
  tfcErase(run, loop);
}

static bool convertLoops(TfcRun *run, MlirOperation module) {
  TfcServingEffects serving = tfcServingEffects(run, module, tfcSideEffects(run, module));
  TfcMap plans = {0};
  TfcOps functions = {0};
  TFC_FOR_EACH (function, tfcFunctions(run, module))
    if (tfcHasOneBlock(function, 0)) TFC_PUSH(run->arena, functions, function);
  for (intptr_t i = 0; i < functions.count; ++i)
    TFC_FOR_EACH (loop, tfcBodyOps(run, tfcBody(functions.data[i], 0))) {
      if (!tfcIsOp(loop, tf_While) || !tfcMayOverlap(&serving, loop)) continue;
      Plan fresh = {tfcCallee(run, loop, attr_cond), tfcCallee(run, loop, attr_body)};
      TfcMapEntry *known = tfcMapAtPair(run->arena, &plans, fresh.body.ptr, fresh.condition.ptr);
      if (!known->value) {
        if (tfcCallNode(serving.graph, fresh.body)->isRecursive || !makePlan(run, &fresh)) continue;
        fresh.predicate = buildPredicate(run, &fresh);
        reorderBody(run, serving.effects, &fresh);
        fresh.asyncBody = buildBody(run, &fresh);
        TFC_PUSH(run->arena, functions, fresh.asyncBody);
        known->value = memcpy(TFC_NEW(run->arena, Plan, 1), &fresh, sizeof fresh);
      }
      replaceLoop(run, loop, known->value);
      ++run->counts[kLoopsCount];
    }
  return true;
}

const TfcPassDef tfcAsyncWhilePass = {
    .name = "tf-mlrt-async-while",
    .anchor = "builtin.module",
    .summary = "Let the iterations of a loop with a simple condition overlap",
    .description =
        "It concerns a `tf.While` whose body computes what the condition reads before its other "
        "results. The next iteration then starts early, and awaits each value where it needs it.",
    .differences = TFC_NAMES(
        "A loop stays if its functions have effects that overlapping would disturb, or if "
        "it swaps values.",
        "The body is reordered by its own effects."),
    .statistics = TFC_STATISTICS([kLoopsCount] = {"loops", "Loops converted"}),
    .dialects = TFC_NAMES(dialect_tf, dialect_tf_mlrt),
    .run = convertLoops,
};
