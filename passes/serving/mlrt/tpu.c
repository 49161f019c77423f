// The three passes that ready TPU programs and their inputs for MLRT.
#include "../options.h"
#include "futures.h"

static void allocateOnTpuHost(TfcRun *run, MlirOperation op) {
  if (tfcInDialect(op, dialect_tf))
    tfcSetAttr(run, op, mark_tf_mlrt_custom_device, tfcMakeString(run, "tpu_host_device"));
}

static bool feedsProgram(MlirValue value) {
  TFC_FOR_EACH_USE (use, value)
    if (tfcIsOp(tfcUser(use), tf_TPUCompileMlirAndExecute) &&
        tfcUseIndex(use) < tfcOperandSpan(tfcOpDef(tfcUser(use)), tfcUser(use), 0).count)
      return true;
  return false;
}

static void markBatchOps(TfcRun *run, MlirOperation module) {
  TFC_FOR_EACH (op, tfcCollect(run, module, tf_BatchFunction)) {
    MlirBlock callee = tfcBody(tfcCallee(run, op, attr_f), 0);
    intptr_t batched = tfcOperandSpan(tfcOpDef(op), op, 0).count, fed = 0;
    while (fed < batched && fed < tfcArgumentCount(callee) &&
           feedsProgram(tfcArgument(callee, fed)))
      ++fed;
    if (fed && fed == batched) allocateOnTpuHost(run, op);
  }
}

static void convertProgram(TfcRun *run, MlirOperation op, bool marksInputs) {
  intptr_t count = tfcOperandSpan(tfcOpDef(op), op, 0).count;
  TfcInts variables = {0};
  for (intptr_t i = 0; i < count; ++i)
    if (tfcIsVariableValue(tfcOperand(op, i))) TFC_PUSH(run->arena, variables, i);
    else if (marksInputs) allocateOnTpuHost(run, tfcDefiningOp(tfcOperand(op, i)));
  TfcAttrs attrs = TFC_ATTRS(
      {attr_constant_operand_indices, tfcMakeSegments(run, variables)},
      {attr_num_operands, mlirIntegerAttrGet(mlirIntegerTypeUnsignedGet(run->context, 32), count)},
      {attr_operands_with_static_shape,
       tfcMakeSegments(run, tfcIntsAttr(run, op, attr_operands_with_static_shape))});
  for (const char *const *name = TFC_NAMES(attr_metadata, attr_mlir_module, attr_producer_name);
       *name; ++name)
    TFC_PUSH(run->arena, attrs, (TfcAttr){*name, tfcMakeText(run, tfcStringAttr(op, *name))});
  TfcBuilder builder = tfcBefore(run, op);
  tfcReplaceOp(run, op,
               tfcResults(run, TFC_BUILD(&builder, tf_mlrt_tf_tpu_compile_and_execute,
                                         tfcOperands(run, op), tfcResultTypes(run, op), attrs)));
}

static bool convertPrograms(TfcRun *run, MlirOperation module) {
  const TfcServingOptions *options = run->options;
  TfcOps programs = tfcCollect(run, module, tf_TPUCompileMlirAndExecute);
  run->unchanged = !programs.count;
  if (options->usesHostAllocator) markBatchOps(run, module);
  TFC_FOR_EACH (op, programs) convertProgram(run, op, options->usesHostAllocator);
  return true;
}

static bool markIfrtInputs(TfcRun *run, MlirOperation function) {
  TFC_FOR_EACH (call, tfcCollect(run, function, tf_IfrtCall))
    TFC_FOR_EACH (index, tfcIntsWithout(run->arena, tfcOperandCount(call),
                                        tfcIntsAttr(run, call, attr_variable_arg_indices)))
      allocateOnTpuHost(run, tfcDefiningOp(tfcOperand(call, index)));
  return true;
}

static bool rewriteLoads(TfcRun *run, MlirOperation module) {
  run->unchanged = true;
  TFC_FOR_EACH (op, tfcCollect(run, module, tf_IfrtLoadVariable)) {
    if (!tfcHasOneBlock(tfcParent(op), 0)) continue;
    TfcBuilder builder = tfcBefore(run, op);
    MlirOperation load =
        TFC_BUILD(&builder, tf_mlrt_tf_ifrt_load_variable, tfcOperands(run, op),
                  TFC_TYPES(tfcResultType(op, 0), tfcFutureType(run)), tfcAttrs(run, op));
    tfcAwaitInstead(run, tfcResult(op, 1), tfcResult(load, 1));
    tfcReplaceOp(run, op, TFC_VALUES(tfcResult(load, 0), TFC_NO_VALUE));
    run->unchanged = false;
  }
  return true;
}

const TfcPassDef tfcPreParallelToMlrtPass = {
    .name = "pre-parallel-tf-to-mlrt",
    .anchor = "builtin.module",
    .summary = "Turn each tf.TPUCompileMlirAndExecute into its op of tf_mlrt",
    .description = "The new op lists which of its operands are variables.",
    .options = TFC_OPTIONS(TFC_HOST_ALLOCATOR_OPTION),
    .dialects = TFC_NAMES(dialect_tf_mlrt),
    .run = convertPrograms,
};

const TfcPassDef tfcIfrtHostAllocatorPass = {
    .name = "tf-mlrt-ifrt-set-tpu-host-allocator",
    .anchor = "func.func",
    .summary = "Allocate the inputs of each tf.IfrtCall where the TPU can read them",
    .description =
        "The producers of the operands that are no variables get `tf_mlrt.custom_device`.",
    .run = markIfrtInputs,
};

const TfcPassDef tfcRewriteIfrtLoadVariablePass = {
    .name = "tf-mlrt-rewrite-ifrt-load-variable",
    .anchor = "builtin.module",
    .summary = "Let each tf.IfrtLoadVariable give a future of its tensor",
    .description = "That is awaited just before its first user.",
    .dialects = TFC_NAMES(dialect_tf_mlrt),
    .run = rewriteLoads,
};
