// Lowers functions of `tf` ops to MLRT: their signatures, their control flow and their futures.
#include "pass/pass.h"

#include "lowering.h"
#include "ops/flow/calls.h"

enum { kKernelsCount };

static bool isFuture(MlirValue value) {
  return tfcIsOwnType(tfcTypeOf(value), dialect_mlrt, "future");
}

static bool becomesFuture(const TfcMlrtModule *module, MlirValue old) {
  MlirOperation op = tfcDefiningOp(old);
  return tfcIsTensor(tfcTypeOf(old)) &&
         (tfcMapHas(&module->futureParameters, old.ptr) || tfcGivesFutures(op) ||
          (tfcIsOp(op, tf_mlrt_tf_tpu_compile_and_execute) && tfcValueIndex(old)));
}

// A thread that only one op starts can await its arguments itself.
static void findFutureParameters(TfcMlrtModule *module) {
  TFC_FOR_EACH_REVERSED (node, module->conversion.serving.graph->calleesFirst) {
    if (node->incoming.count != 1 || node->isRecursive ||
        !tfcIsOp(node->incoming.data->user, mlrt_async))
      continue;
    TFC_FOR_EACH (parameter, tfcArguments(module->conversion.run, tfcBody(node->function, 0)))
      if (tfcIsTensor(tfcTypeOf(parameter)) &&
          becomesFuture(module, tfcOperand(node->incoming.data->user, tfcValueIndex(parameter))))
        tfcSetAdd(module->conversion.run->arena, &module->futureParameters, parameter.ptr);
  }
}

// It awaits a tensor that has become a future, once.
static MlirValue readyValue(TfcMlrtFunction *f, MlirValue old) {
  MlirValue value = tfcMapped(&f->values, old);
  if (!isFuture(value) || isFuture(old)) return value;
  TfcMapEntry *known = tfcMapAt(f->run->arena, &f->tensors, value.ptr);
  if (!known->value)
    known->value = (void *)TFC_BUILD_VALUE(&f->builder, f->module->conversion.tensor, tf_mlrt_await,
                                           TFC_VALUES(value))
                       .ptr;
  return (MlirValue){known->value};
}

static TfcValues loweredOperands(TfcMlrtFunction *f, MlirOperation op) {
  MlirBlock thread =
      tfcIsOp(op, mlrt_async) ? tfcBody(tfcCallee(f->run, op, attr_callee), 0) : (MlirBlock){0};
  TfcValues values = tfcOperands(f->run, op);
  for (intptr_t i = 0; i < values.count; ++i) {
    MlirValue old = values.data[i];
    bool staysFuture = tfcIsOp(op, tf_mlrt_tf_promise)
                           ? becomesFuture(f->module, old)
                           : tfcMapHas(&f->module->futureParameters, tfcArgument(thread, i).ptr);
    values.data[i] = staysFuture ? tfcMapped(&f->values, old) : readyValue(f, old);
  }
  return values;
}

static void awaitControls(TfcMlrtFunction *f, TfcValues futures) {
  if (futures.count) TFC_BUILD(&f->builder, mlrt_await_all_control, futures);
}

static bool isAwaited(const TfcMlrtFunction *f, MlirValue future) {
  TFC_FOR_EACH_RESULT (result, tfcDefiningOp(future))
    if (tfcMapHas(&f->tensors, result.ptr)) return true;
  return false;
}

static void awaitEffects(TfcMlrtFunction *f) {
  TfcValues running = {0};
  TFC_FOR_EACH (future, f->busy)
    if (!isAwaited(f, future)) TFC_PUSH(f->run->arena, running, future);
  awaitControls(f, running);
  f->busy.count = 0;
}

static bool accessesAnything(const TfcMlrtFunction *f, MlirOperation op) {
  const TfcServingEffects *serving = &f->module->conversion.serving;
  unsigned classes =
      tfcMayHaveCallees(op) ? tfcClassesOfCallees(serving, op) : tfcEffectClasses(serving, op);
  return classes & ~(unsigned)kTfcObserves && !tfcIsOp(op, tf_VarHandleOp);
}

static MlirOperation buildCall(TfcBuilder *builder, MlirAttribute callee, TfcValues operands,
                               TfcTypes results) {
  return TFC_BUILD(builder, func_call, operands, results, TFC_ATTRS({attr_callee, callee}));
}

static MlirValue buildPredicate(TfcBuilder *builder, MlirValue tensor) {
  return TFC_BUILD_VALUE(builder, tfcI1(builder->run), tf_mlrt_predicate, TFC_VALUES(tensor));
}

static MlirOperation lowerWhile(TfcMlrtFunction *f, MlirOperation loop, TfcValues operands) {
  TfcRun *run = f->run;
  TfcConversion *c = &f->module->conversion;
  MlirAttribute condition = tfcAttr(loop, attr_cond), body = tfcAttr(loop, attr_body);
  TfcTypes flag = TFC_TYPES(tfcI1(run)), carried = tfcTypesOf(run, operands),
           results = TFC_SLICE(carried, 0, carried.count);
  TFC_PUSH(run->arena, results, tfcI1(run));
  MlirOperation predicate = tfcLoopHelper(c, loop, condition, "tf_mlrt_predicate", NULL, flag);
  MlirOperation step = tfcLoopHelper(c, loop, body, "tf_mlrt_body", predicate.ptr, results);
  TfcBuilder inside = tfcAtEnd(run, tfcBody(predicate, 0), tfcLocation(loop));
  if (!tfcFirstOp(inside.block).ptr) {
    MlirOperation call =
        buildCall(&inside, condition, tfcArguments(run, inside.block), TFC_TYPES(c->tensor));
    TFC_BUILD(&inside, func_return, TFC_VALUES(buildPredicate(&inside, tfcResult(call, 0))));
  }
  inside.block = tfcBody(step, 0);
  if (!tfcFirstOp(inside.block).ptr) {
    TfcValues next =
        tfcResults(run, buildCall(&inside, body, tfcArguments(run, inside.block), carried));
    TFC_PUSH(run->arena, next,
             tfcResult(buildCall(&inside, tfcSymbolRef(run, predicate), next, flag), 0));
    TFC_BUILD(&inside, func_return, next);
  }
  TfcValues all =
      tfcResults(run, buildCall(&f->builder, tfcSymbolRef(run, predicate), operands, flag));
  TFC_PUSH_ALL(run->arena, all, operands);
  return TFC_BUILD(&f->builder, mlrt_while, all, results,
                   TFC_ATTRS({attr_body_fn, tfcSymbolRef(run, step)}));
}

static MlirOperation lowerControlFlow(TfcMlrtFunction *f, MlirOperation op, TfcValues operands,
                                      TfcTypes types) {
  TfcRun *run = f->run;
  if (!tfcCheckCallees(run, op)) return TFC_NO_OP;
  if (tfcIsOp(op, tf_While)) return lowerWhile(f, op, operands);
  if (tfcIsPlainCall(op))
    return buildCall(&f->builder, tfcCallees(run, op).data->symbol, operands, types);
  if (tfcIsOp(op, tf_Case)) {
    operands.data[0] = TFC_BUILD_VALUE(&f->builder, tfcI32(run), tf_mlrt_tensor_to_int32,
                                       TFC_VALUES(operands.data[0]));
    return TFC_BUILD(&f->builder, mlrt_case, operands, types,
                     TFC_ATTRS({attr_branches, tfcAttr(op, attr_branches)}));
  }
  operands.data[0] = buildPredicate(&f->builder, operands.data[0]);
  return TFC_BUILD(&f->builder, mlrt_cond, operands, types,
                   TFC_ATTRS({attr_a_true_fn, tfcAttr(op, attr_then_branch)},
                             {attr_b_false_fn, tfcAttr(op, attr_else_branch)}));
}

// The op that takes the same operands and has the same inherent attributes, if there is one.
static TfcOpKind namesakeOf(MlirOperation op, TfcValues operands) {
  static const TfcOpKind pairs[][2] = {
      {tf__TfrtSetResource, tf_mlrt_set_resource},
      {tf__TfrtGetResource, tf_mlrt_get_resource},
      {tf_IfrtRestoreVariableOp, tf_mlrt_ifrt_restore_variable},
      {tf_mlrt_tf_await, tf_mlrt_await},
      {tf_mlrt_tf_promise, tf_mlrt_promise},
      {tf_mlrt_tf_map_fn, tf_mlrt_map_fn},
      {tf_mlrt_tf_async_while, tf_mlrt_async_while},
      {tf_mlrt_tf_ifrt_load_variable, tf_mlrt_ifrt_load_variable},
      {tf_mlrt_tf_tpu_compile_and_execute, tf_mlrt_tpu_compile_and_execute}};
  if (tfcIsOp(op, tf_mlrt_tf_promise) && isFuture(operands.data[1])) return tf_mlrt_promise_future;
  for (intptr_t i = 0; i < TFC_COUNT_OF(pairs); ++i)
    if (tfcIsOp(op, pairs[i][0])) return pairs[i][1];
  return kTfcUnknownOp;
}

static MlirOperation lowerOp(TfcMlrtFunction *f, MlirOperation op, TfcValues operands) {
  TfcRun *run = f->run;
  TfcTypes types = tfcConvertedTypes(&f->module->conversion, tfcResultTypes(run, op), false);
  TfcOpKind namesake = namesakeOf(op, operands);
  bool isLowered = tfcInDialect(op, dialect_mlrt) || tfcInDialect(op, dialect_tf_mlrt) ||
                   tfcInDialect(op, dialect_tf_mlrt_tpu);
  if (isLowered ? tfcRegionCount(op) != 0 : !tfcMayBeKernel(op)) {
    tfcRejectOp(op);
    return TFC_NO_OP;
  }
  if (namesake) {
    TfcAttrs attrs = {0};
    TFC_FOR_EACH (attr, tfcAttrs(run, op))
      if (tfcDeclaresAttr(tfcRowOf(namesake), attr.name)) TFC_PUSH(run->arena, attrs, attr);
    for (intptr_t i = 0; i < types.count; ++i)
      if (becomesFuture(f->module, tfcResult(op, i))) types.data[i] = tfcFutureType(run);
    return TFC_BUILD(&f->builder, namesake, operands, types, attrs);
  }
  if (isLowered)
    return TFC_BUILD(&f->builder, kTfcUnknownOp, operands, types, tfcAttrs(run, op),
                     .name = tfcOpName(op).data);
  if (tfcIsPlainCall(op) || TFC_IS_ANY_OP(op, tf_If, tf_Case, tf_While))
    return lowerControlFlow(f, op, operands, types);
  if (!TFC_IS_ANY_OP(op, tf_Const, arith_constant)) return tfcLowerToKernel(f, op, operands);
  MlirAttribute bytes = tfcSerializedTensor(&f->module->conversion, op);
  return bytes.ptr ? TFC_BUILD(&f->builder, tf_mlrt_constop, .results = types,
                               .attrs = TFC_ATTRS({attr_tensor_proto, bytes}))
                   : TFC_NO_OP;
}

static void lowerReturn(TfcMlrtFunction *f, TfcValues operands) {
  TfcValues unused = {0};
  TFC_FOR_EACH (argument, tfcArguments(f->run, f->builder.block))
    if (isFuture(argument) && !tfcIsUsed(argument)) TFC_PUSH(f->run->arena, unused, argument);
  TFC_FOR_EACH_OP (op, f->builder.block)
    TFC_FOR_EACH_RESULT (result, op)
      if (isFuture(result) && !tfcIsUsed(result)) TFC_PUSH(f->run->arena, unused, result);
  TFC_FOR_EACH (future, f->busy)
    if (tfcIsUsed(future) && !isAwaited(f, future)) TFC_PUSH(f->run->arena, unused, future);
  awaitControls(f, unused);
  TFC_BUILD(&f->builder, func_return, operands);
}

static bool lowerBody(TfcMlrtFunction *f, MlirBlock old) {
  TFC_FOR_EACH_OP (op, old) {
    f->builder.location = tfcLocation(op);
    // It then comes just before its first user.
    if (TFC_IS_ANY_OP(op, tf_mlrt_tf_await, tf_mlrt_await) && tfcAnyResultUsed(op)) {
      tfcMapSet(f->run->arena, &f->values, tfcResult(op, 0).ptr,
                tfcMapped(&f->values, tfcOperand(op, 0)).ptr);
      continue;
    }
    TfcValues operands = loweredOperands(f, op);
    if (tfcIsOp(op, func_return)) {
      lowerReturn(f, operands);
      continue;
    }
    bool accesses = (f->busy.count || tfcGivesFutures(op)) && accessesAnything(f, op);
    if (accesses || TFC_IS_ANY_OP(op, mlrt_async, mlrt_promise_control)) awaitEffects(f);
    MlirOperation lowered = lowerOp(f, op, operands);
    if (!lowered.ptr) return false;
    for (intptr_t i = 0; i < tfcResultCount(op); ++i)
      tfcMapSet(f->run->arena, &f->values, tfcResult(op, i).ptr, tfcResult(lowered, i).ptr);
    if (accesses && tfcGivesFutures(op)) TFC_PUSH(f->run->arena, f->busy, tfcResult(lowered, 0));
  }
  return true;
}

static bool lowerFunction(TfcMlrtModule *module, MlirOperation function) {
  TfcRun *run = module->conversion.run;
  MlirOperation lowered = tfcConvertSignature(&module->conversion, function);
  if (!lowered.ptr || tfcIsDeclaration(function)) return lowered.ptr;
  TfcMlrtFunction f = {module, run, tfcAtEnd(run, tfcBody(lowered, 0), tfcLocation(function))};
  TFC_FOR_EACH (old, tfcArguments(run, tfcBody(function, 0))) {
    MlirValue argument = tfcArgument(f.builder.block, tfcValueIndex(old));
    if (becomesFuture(module, old)) mlirValueSetType(argument, tfcFutureType(run));
    tfcMapSet(run->arena, &f.values, old.ptr, argument.ptr);
  }
  if (!lowerBody(&f, tfcBody(function, 0))) return false;
  tfcSyncSignature(run, lowered);
  return true;
}

static bool lowerModule(TfcRun *run, MlirOperation op) {
  TfcMlrtModule module = {{run, op, .tensor = tfcOwnType(run, dialect_tf_mlrt, "tensor")}};
  if (!tfcStartConversion(&module.conversion, tfcUnorderedSideEffects(run, op))) return false;
  findFutureParameters(&module);
  TFC_FOR_EACH (function, tfcFunctions(run, op))
    if (!lowerFunction(&module, function)) return tfcFinishConversion(&module.conversion, false);
  tfcCreateKernels(&module);
  run->counts[kKernelsCount] += module.kernels.entries.count;
  return tfcFinishConversion(&module.conversion, true);
}

const TfcPassDef tfcToMlrtPass = {
    .name = "tf-to-mlrt",
    .anchor = "builtin.module",
    .summary = "Lower functions of tf ops to the dialects of MLRT",
    .description =
        "Each op becomes one that runs its kernel, which `@_tfrt_fallback_init` creates from a "
        "NodeDef. "
        "It needs the key that `tf-mlrt-assign-op-key` gives. Asynchronous kernels give futures, "
        "which are awaited where they are needed.",
    .differences = TFC_NAMES(
        "Later accesses wait for the effects of an op that gives futures.",
        "A splat of -0.0 keeps its sign.",
        "A function that several ops start gets tensors, and never a future in their place.",
        "`arith.constant`, `func.call`, declarations and calls that ask for XLA are lowered, and "
        "loops with one "
        "body and different conditions get different functions.",
        "The asynchronous kernels are a fixed list, since there is no registry of kernels to ask."),
    .options = TFC_OPTIONS(TFC_HOST_ALLOCATOR_OPTION),
    .statistics = TFC_STATISTICS([kKernelsCount] = {"kernels", "Kernels created"}),
    .dialects = TFC_NAMES(TFC_MLRT_DIALECTS),
    .run = lowerModule,
};
