// Lowers functions of `tf` ops to TFRT: their signatures, their control flow and their returns.
#include "../streams.h"
#include "lowering.h"
#include "ops/flow/calls.h"

enum { kKernelsCount };

static TfcTypes chainedResults(TfcTfrtFunction *f, MlirOperation op) {
  return tfcConvertedTypes(&f->module->conversion, tfcResultTypes(f->run, op), true);
}

static MlirOperation buildCall(TfcBuilder *builder, MlirAttribute callee, TfcValues operands,
                               TfcTypes results) {
  return TFC_BUILD(builder, tfrt_call, operands, results, TFC_ATTRS({attr_callee, callee}));
}

static MlirValue buildPredicate(TfcBuilder *builder, MlirValue tensor) {
  return TFC_BUILD_VALUE(builder, tfcI1(builder->run), tfrt_fallback_async_predicate,
                         TFC_VALUES(tensor));
}

static MlirOperation predicateOf(TfcConversion *c, MlirOperation loop) {
  TfcRun *run = c->run;
  MlirAttribute condition = tfcAttr(loop, attr_cond);
  MlirOperation helper =
      tfcLoopHelper(c, loop, condition, "tfrt_predicate", NULL, TFC_TYPES(c->chain, tfcI1(run)));
  TfcBuilder builder = tfcAtEnd(run, tfcBody(helper, 0), tfcLocation(loop));
  if (tfcFirstOp(builder.block).ptr) return helper;
  MlirOperation call = buildCall(&builder, condition, tfcArguments(run, builder.block),
                                 TFC_TYPES(c->chain, c->tensor));
  MlirValue flag = buildPredicate(&builder, tfcResult(call, 1));
  TFC_BUILD(&builder, tfrt_return, TFC_VALUES(tfcResult(call, 0), flag));
  return helper;
}

static MlirOperation stepOf(TfcConversion *c, MlirOperation loop, MlirOperation predicate,
                            int64_t overlap) {
  TfcRun *run = c->run;
  TfcTypes carried = tfcParameterTypes(run, predicate),
           results = TFC_SLICE(carried, 0, carried.count);
  TFC_PUSH(run->arena, results, tfcI1(run));
  MlirOperation helper = tfcLoopHelper(
      c, loop, tfcAttr(loop, attr_body),
      tfcFormat(run->arena, "tfrt_body_%lld", (long long)overlap).data, predicate.ptr, results);
  TfcBuilder builder = tfcAtEnd(run, tfcBody(helper, 0), tfcLocation(loop));
  if (tfcFirstOp(builder.block).ptr) return helper;
  if (overlap > 1) tfcSetAttr(run, helper, mark_tfrt_cost_threshold, tfcMakeI64(run, 1));
  TfcValues next = tfcResults(run, buildCall(&builder, tfcAttr(loop, attr_body),
                                             tfcArguments(run, builder.block), carried));
  MlirOperation test =
      buildCall(&builder, tfcSymbolRef(run, predicate), next, tfcReturnTypes(run, predicate));
  next.data[0] = tfcResult(test, 0);
  TFC_PUSH(run->arena, next, tfcResult(test, 1));
  TFC_BUILD(&builder, tfrt_return, next);
  return helper;
}

static void lowerWhile(TfcTfrtFunction *f, MlirOperation loop) {
  TfcRun *run = f->run;
  TfcConversion *c = &f->module->conversion;
  int64_t overlap =
      f->module->options->overlapsIterations ? tfcIntAttr(loop, attr_parallel_iterations) : 1;
  MlirOperation predicate = predicateOf(c, loop), step = stepOf(c, loop, predicate, overlap);
  unsigned classes = tfcClassesOfCallees(&c->serving, loop);
  bool isChained = classes & ~(unsigned)kTfcUsesArrays;
  TfcValues operands = tfcTensorOperands(f, loop, 0, TFC_VALUES(TFC_NO_VALUE, TFC_NO_VALUE));
  operands.data[1] = isChained ? tfcChainBefore(f, loop) : tfcArgument(f->builder.block, 0);
  MlirOperation first =
      buildCall(&f->builder, tfcSymbolRef(run, predicate), TFC_SLICE(operands, 1, operands.count),
                tfcReturnTypes(run, predicate));
  operands.data[0] = tfcResult(first, 1);
  operands.data[1] = tfcResult(first, 0);
  MlirOperation lowered =
      TFC_BUILD(&f->builder, tfrt_while, operands, chainedResults(f, loop),
                TFC_ATTRS({attr_body_fn, tfcSymbolRef(run, step)},
                          {attr_parallel_iterations, tfcMakeI64(run, overlap)}));
  tfcMapResults(f, loop, lowered);
  if (!isChained) tfcSetUnchained(f, loop, classes ? lowered : TFC_NO_OP);
}

static void lowerBranches(TfcTfrtFunction *f, MlirOperation op) {
  TfcRun *run = f->run;
  bool isIf = tfcIsOp(op, tf_If);
  MlirValue choice = tfcAsFallbackTensor(f, tfcOperand(op, 0), tfcText(""));
  if (isIf) {
    choice = buildPredicate(&f->builder, choice);
  } else {
    choice = TFC_BUILD_VALUE(
        &f->builder, f->module->handle, tfrt_fallback_async_fallback_tensor_to_corert_tensorhandle,
        TFC_VALUES(choice), .attrs = TFC_ATTRS({mark_device, tfcMakeString(run, TFC_DEFAULT_CPU)}));
    choice =
        TFC_BUILD_VALUE(&f->builder, tfcI32(run), corert_tensorhandle_to_int32, TFC_VALUES(choice));
  }
  TfcValues operands = tfcTensorOperands(f, op, 1, TFC_VALUES(choice, tfcChainBefore(f, op)));
  TfcAttrs functions = isIf ? TFC_ATTRS({attr_a_true_fn, tfcAttr(op, attr_then_branch)},
                                        {attr_b_false_fn, tfcAttr(op, attr_else_branch)})
                            : TFC_ATTRS({attr_branches, tfcAttr(op, attr_branches)});
  tfcMapResults(f, op,
                TFC_BUILD(&f->builder, isIf ? tfrt_cond : tfrt_case, operands,
                          chainedResults(f, op), functions));
}

static bool lowerResourceOp(TfcTfrtFunction *f, MlirOperation op) {
  if (!tfcCheckDevice(op)) return false;
  bool sets = tfcIsOp(op, tf__TfrtSetResource);
  const char *which = sets ? attr_index : attr_indices;
  MlirValue chain = sets
                        ? tfcChainBefore(f, op)
                        : TFC_BUILD_VALUE(&f->builder, f->module->conversion.chain, tfrt_new_chain);
  TfcValues operands = tfcTensorOperands(f, op, 0, TFC_VALUES(chain));
  tfcMapResults(
      f, op,
      TFC_BUILD(&f->builder,
                sets ? tfrt_fallback_async_set_resource : tfrt_fallback_async_get_resource,
                operands, chainedResults(f, op),
                TFC_ATTRS({attr_device, tfcAttr(op, mark_device)}, {which, tfcAttr(op, which)})));
  return true;
}

static bool lowerOp(TfcTfrtFunction *f, MlirOperation op, int64_t cost) {
  if (!tfcMayBeKernel(op)) return tfcRejectOp(op);
  if (TFC_IS_ANY_OP(op, tf_Const, arith_constant)) return tfcLowerConstant(f, op, cost);
  if (tfcIsOp(op, tf_BatchFunction)) return tfcLowerBatchFunction(f, op);
  if (TFC_IS_ANY_OP(op, tf__TfrtSetResource, tf__TfrtGetResource)) return lowerResourceOp(f, op);
  if (!tfcIsPlainCall(op) && !TFC_IS_ANY_OP(op, tf_If, tf_Case, tf_While))
    return tfcLowerKernel(f, op, cost);
  if (!tfcCheckCallees(f->run, op)) return false;
  if (tfcIsOp(op, tf_While)) {
    lowerWhile(f, op);
  } else if (tfcIsPlainCall(op)) {
    TfcValues operands = tfcTensorOperands(f, op, 0, TFC_VALUES(tfcChainBefore(f, op)));
    tfcMapResults(f, op,
                  buildCall(&f->builder, tfcCallees(f->run, op).data->symbol, operands,
                            chainedResults(f, op)));
  } else {
    lowerBranches(f, op);
  }
  return true;
}

// The returned chain also waits for every value that nothing else does.
static void lowerReturn(TfcTfrtFunction *f, MlirOperation function) {
  TfcRun *run = f->run;
  MlirValue chain =
      tfcIncomingChain(f, tfcSinks(run, f->module->conversion.serving.effects, function));
  MlirOperation end =
      TFC_BUILD(&f->builder, tfrt_return,
                tfcTensorOperands(f, tfcTerminator(function, 0), 0, TFC_VALUES(chain)));
  TfcValues unused = {0};
  TFC_FOR_EACH (argument, tfcArguments(run, f->builder.block))
    if (!tfcIsUsed(argument)) TFC_PUSH(run->arena, unused, argument);
  TFC_FOR_EACH_OP (op, f->builder.block)
    TFC_FOR_EACH_RESULT (result, op)
      if (!tfcIsUsed(result)) TFC_PUSH(run->arena, unused, result);
  if (!unused.count) return;
  TFC_PUSH(run->arena, unused, chain);
  TfcBuilder builder = tfcBefore(run, end);
  tfcSetOperand(run, end, 0,
                TFC_BUILD_VALUE(&builder, tfcTypeOf(chain), tfrt_merge_chains, unused));
}

static bool lowerFunction(TfcTfrtModule *module, MlirOperation function) {
  TfcRun *run = module->conversion.run;
  MlirOperation lowered = tfcConvertSignature(&module->conversion, function);
  if (!lowered.ptr || tfcIsDeclaration(function)) return lowered.ptr;
  TfcTfrtFunction f = {module, run, tfcAtEnd(run, tfcBody(lowered, 0), tfcLocation(function))};
  TFC_FOR_EACH (argument, tfcArguments(run, tfcBody(function, 0)))
    tfcMapSet(run->arena, &f.values, argument.ptr,
              tfcArgument(f.builder.block, tfcValueIndex(argument) + 1).ptr);
  const int64_t *cost = tfcCostsOf(run, function, 0).data;
  TFC_FOR_EACH_OP (op, tfcBody(function, 0)) {
    f.builder.location = tfcLocation(op);
    if (tfcIsOp(op, func_return)) lowerReturn(&f, function);
    else if (!lowerOp(&f, op, *cost++)) return false;
  }
  return true;
}

static bool lowerModule(TfcRun *run, MlirOperation op) {
  TfcTfrtModule module = {{run, op, .tensor = tfcOwnType(run, dialect_tfrt_fallback, "tf_tensor"),
                           .chain = tfcOwnType(run, dialect_tfrt, "chain")},
                          run->options,
                          tfcOwnType(run, dialect_corert, "tensorhandle")};
  if (!tfcStartConversion(&module.conversion, tfcSideEffects(run, op))) return false;
  TfcBuilder init = tfcAtEnd(run, tfcBody(module.conversion.init, 0), tfcLocation(op));
  module.lastCreated = tfcArgument(init.block, 0);
  TFC_FOR_EACH (function, tfcFunctions(run, op))
    if (!lowerFunction(&module, function)) return tfcFinishConversion(&module.conversion, false);
  TFC_BUILD(&init, tfrt_return, TFC_VALUES(module.lastCreated));
  tfcStoreStreamOptions(run, op);
  run->counts[kKernelsCount] += module.keyCount;
  return tfcFinishConversion(&module.conversion, true);
}

const TfcPassDef tfcToTfrtPass = {
    .name = "tf-to-tfrt",
    .anchor = "builtin.module",
    .summary = "Lower functions of tf ops to the dialects of TFRT",
    .description =
        "Each op becomes one that runs its kernel, which `@_tfrt_fallback_init` creates. Each "
        "function takes and returns a chain, and chains carry the order of effects. Every op "
        "but constants, calls and control flow needs a device.",
    .differences = TFC_NAMES(
        "No order is lost: not that of a `tf.Case`, of a batched function with effects, or of an "
        "op that "
        "follows the ops of a tensor array.",
        "Loops with one body and different conditions get different functions, and no name is "
        "reused.",
        "`arith.constant`, `func.call`, declarations, unit attributes and calls that ask for XLA "
        "are lowered.",
        "A function's name loses its last character only if that is the 0 of an import.",
        "A launch whose constants or resources `gpurt.compile_and_execute` would lose is refused.",
        "A cast that only changes a shape or a subtype runs as `tf.Identity`."),
    .options = TFC_OPTIONS(TFC_TFRT_OPTIONS),
    .statistics = TFC_STATISTICS([kKernelsCount] = {"kernels", "Kernels created"}),
    .dialects = TFC_NAMES(TFC_TFRT_DIALECTS),
    .run = lowerModule,
};
