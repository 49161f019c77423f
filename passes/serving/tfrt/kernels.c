// The ops that run one of TensorFlow's kernels, and constants.
#include "lowering.h"
#include "support/device_name.h"

bool tfcCheckDevice(MlirOperation op) {
  MlirStringRef device = tfcStringAttr(op, mark_device);
  TfcDeviceName name;
  if (device.length && tfcParseDeviceName(device, &name) && name.type.length) return true;
  tfcWarning(op, device.length ? "failed to parse the device name"
                               : "failed to find a non-empty 'device' attribute");
  return tfcRejectOp(op);
}

static bool isOn(MlirOperation op, const char *type) {
  TfcDeviceName name;
  return tfcParseDeviceName(tfcStringAttr(op, mark_device), &name) && tfcTextIs(name.type, type);
}

static bool goesToCoreRt(const TfcTfrtFunction *f, MlirOperation op) {
  return (isOn(op, "GPU") && !tfcIsOp(op, tf_XlaLaunch)) || tfcHasAttr(op, mark_tpu_replicate) ||
         TFC_IS_ANY_OP(op, tf_TPUReplicatedInput, tf_TPUReplicatedOutput) ||
         (!f->module->options->lowersTpuToFallback && isOn(op, "TPU"));
}

typedef struct {
  MlirAttribute device, name, attrs, functions;
  int64_t cost;
} Kernel;

static TfcTypes resultTypes(TfcTfrtFunction *f, MlirValue chain, MlirType type, intptr_t count) {
  TfcTypes types = {0};
  if (chain.ptr) TFC_PUSH(f->run->arena, types, tfcTypeOf(chain));
  for (; count > 0; --count) TFC_PUSH(f->run->arena, types, type);
  return types;
}

// `chain` may be null.
static MlirOperation buildFallback(TfcTfrtFunction *f, Kernel kernel, MlirValue chain,
                                   TfcValues tensors, intptr_t resultCount) {
  TfcRun *run = f->run;
  TfcTfrtModule *module = f->module;
  TfcAttrs shared =
      TFC_ATTRS({attr_device, kernel.device}, {attr_op_attrs, kernel.attrs},
                {attr_op_func_attrs, kernel.functions},
                {attr_op_key, tfcMakeI64(run, module->keyCount++)}, {attr_op_name, kernel.name});
  TfcBuilder init = tfcAtEnd(run, tfcBody(module->conversion.init, 0), f->builder.location);
  module->lastCreated =
      TFC_BUILD_VALUE(&init, module->conversion.chain, tfrt_fallback_async_createop,
                      TFC_VALUES(module->lastCreated),
                      .attrs = tfcWithAttrs(
                          run, shared, TFC_ATTRS({attr_num_args, tfcMakeI64(run, tensors.count)})));
  TfcValues operands = {0};
  if (chain.ptr) TFC_PUSH(run->arena, operands, chain);
  TFC_PUSH_ALL(run->arena, operands, tensors);
  return TFC_BUILD(
      &f->builder, chain.ptr ? tfrt_fallback_async_executeop_seq : tfrt_fallback_async_executeop,
      operands, resultTypes(f, chain, module->conversion.tensor, resultCount),
      tfcWithAttrs(run, shared, TFC_ATTRS({attr__tfrt_cost, tfcMakeI64(run, kernel.cost)})));
}

static MlirOperation buildForCoreRt(TfcTfrtFunction *f, MlirOperation op, Kernel kernel,
                                    bool isChained) {
  TfcRun *run = f->run;
  TfcMapEntry *handler = tfcMapAt(run->arena, &f->handlers, kernel.device.ptr);
  TfcBuilder start = tfcAtStart(run, f->builder.block, f->builder.location);
  if (!handler->value)
    handler->value =
        (void *)TFC_BUILD_VALUE(&start, tfcOwnType(run, dialect_corert, "ophandler"),
                                corert_get_op_handler, TFC_VALUES(tfcArgument(start.block, 0)),
                                .attrs = TFC_ATTRS({attr_op_handler_name, kernel.device}))
            .ptr;
  TfcValues operands = TFC_VALUES({handler->value}), handles = {0};
  TFC_FOR_EACH_OPERAND (value, op) TFC_PUSH(run->arena, handles, tfcAsTensorHandle(f, value));
  MlirValue chain = isChained ? tfcChainBefore(f, op) : TFC_NO_VALUE;
  if (isChained) TFC_PUSH(run->arena, operands, chain);
  TFC_PUSH_ALL(run->arena, operands, handles);
  return TFC_BUILD(&f->builder, isChained ? corert_executeop_seq : corert_executeop, operands,
                   resultTypes(f, chain, f->module->handle, tfcResultCount(op)),
                   TFC_ATTRS({attr_op_attrs, kernel.attrs}, {attr_op_func_attrs, kernel.functions},
                             {attr_op_name, kernel.name}));
}

static bool lowerToGpuProgram(TfcTfrtFunction *f, MlirOperation op) {
  TfcRun *run = f->run;
  if (tfcOperandSpan(tfcOpDef(op), op, 1).count != tfcOperandCount(op))
    return tfcOpError(op,
                      "has constants or resources, which gpurt.compile_and_execute cannot take");
  TfcInts variables = {0}, used = {0};
  for (intptr_t i = 0; i < tfcOperandCount(op); ++i)
    if (tfcIsVariableValue(tfcOperand(op, i))) TFC_PUSH(run->arena, variables, i);
  for (intptr_t i = 0; i < tfcResultCount(op); ++i)
    if (tfcIsUsed(tfcResult(op, i))) TFC_PUSH(run->arena, used, i);
  MlirOperation lowered = TFC_BUILD(
      &f->builder, gpurt_compile_and_execute, tfcTensorOperands(f, op, 0, (TfcValues){0}),
      resultTypes(f, TFC_NO_VALUE, f->module->conversion.tensor, tfcResultCount(op)),
      TFC_ATTRS({attr_func_name, tfcMakeText(run, tfcReferencedName(tfcAttr(op, attr_function)))},
                {attr_resource_indices, tfcMakeI64Array(run, variables)},
                {attr_used_output_indices, tfcMakeI64Array(run, used)}));
  tfcMapResults(f, op, lowered);
  tfcSetUnchained(f, op, lowered);
  return true;
}

static MlirValue transfer(TfcTfrtFunction *f, TfcOpKind kind, MlirValue value) {
  return TFC_BUILD_VALUE(&f->builder, tfcTypeOf(value), kind, TFC_VALUES(value));
}

static void lowerGpuLaunch(TfcTfrtFunction *f, MlirOperation op, Kernel kernel) {
  TfcValues operands = tfcTensorOperands(f, op, 0, (TfcValues){0});
  for (intptr_t i = 0; i < operands.count; ++i)
    operands.data[i] =
        transfer(f,
                 tfcIsVariableValue(tfcOperand(op, i)) ? gpurt_maybe_transfer_variable
                                                       : gpurt_transfer_to_device,
                 operands.data[i]);
  tfcMapResults(f, op,
                buildFallback(f, kernel, tfcChainBefore(f, op), operands, tfcResultCount(op)));
  TFC_FOR_EACH_RESULT (result, op)
    if (tfcIsUsed(result))
      tfcMapSet(f->run->arena, &f->values, result.ptr,
                transfer(f, gpurt_transfer_from_device, tfcMapped(&f->values, result)).ptr);
}

bool tfcLowerKernel(TfcTfrtFunction *f, MlirOperation op, int64_t cost) {
  TfcRun *run = f->run;
  const TfcServingOptions *options = f->module->options;
  bool isGpuLaunch = tfcIsOp(op, tf_XlaLaunch) && options->targetsGpu;
  if (options->targetsTpu &&
      TFC_IS_ANY_OP(op, tf__TPUCompileMlir, tf_TPUCompileSucceededAssert, tf_TPUExecute))
    return tfcRejectOp(op);
  if (isGpuLaunch && options->usesGpuCompileOp) {
    MlirStringRef type = tfcStringAttr(op, mark_xla_compile_device_type);
    if (tfcTextIs(type, "GPU")) return lowerToGpuProgram(f, op);
    if (!type.length) tfcWarning(op, "failed to find the XLA compile device type");
  }
  TfcExportedNode node;
  Kernel kernel = {tfcAttr(op, mark_device), .cost = cost};
  if (!tfcCheckDevice(op) || !tfcDescribeKernel(&f->module->conversion.exporter, op, &node) ||
      !tfcLowerAttrs(f->module, &node, &kernel.attrs, &kernel.functions))
    return false;
  kernel.name = tfcMakeText(run, tfcTextConcat(run->arena, tfcText("tf."), node.kind));
  if (isGpuLaunch && isOn(op, "GPU")) {
    lowerGpuLaunch(f, op, kernel);
    return true;
  }
  bool isChained = tfcHasEffects(f->module->conversion.serving.effects, op) && !tfcIsArrayOp(op);
  MlirOperation lowered;
  if (goesToCoreRt(f, op)) {
    lowered = buildForCoreRt(f, op, kernel, isChained);
  } else {
    TfcValues operands = tfcTensorOperands(f, op, 0, (TfcValues){0});
    lowered = buildFallback(f, kernel, isChained ? tfcChainBefore(f, op) : TFC_NO_VALUE, operands,
                            tfcResultCount(op));
  }
  tfcMapResults(f, op, lowered);
  if (tfcIsArrayOp(op)) tfcSetUnchained(f, op, lowered);
  return true;
}

// The op takes no chain, so its first operand waits for one.
static MlirValue afterChain(TfcTfrtFunction *f, MlirOperation op, MlirValue value) {
  TfcRun *run = f->run;
  MlirAttribute type = tfcLoweredAttr(run, mlirTypeAttrGet(tfcElementType(tfcOperandType(op, 0))));
  MlirAttribute pair = tfcMakeArray(run, TFC_ATTR_VALUES(tfcMakeString(run, attr_T), type));
  Kernel identity = {tfcAttr(op, mark_device), tfcMakeString(run, tfcNameOf(tf_Identity)),
                     tfcMakeArray(run, TFC_ATTR_VALUES(pair)),
                     tfcMakeArray(run, (TfcAttrValues){0}), 1};
  return tfcResult(buildFallback(f, identity, tfcChainBefore(f, op), TFC_VALUES(value), 1), 1);
}

bool tfcLowerBatchFunction(TfcTfrtFunction *f, MlirOperation op) {
  TfcConversion *conversion = &f->module->conversion;
  const TfcServingEffects *serving = &conversion->serving;
  TfcExportedNode node;
  MlirAttribute attrs;
  if (!tfcCheckDevice(op) || !tfcDescribeKernel(&conversion->exporter, op, &node) ||
      !tfcLowerAttrs(f->module, &node, &attrs, NULL))
    return false;
  TfcValues operands = tfcTensorOperands(f, op, 0, (TfcValues){0});
  bool hasEffects = tfcIsOrdered(serving->effects, op);
  if (!mlirAttributeIsAFlatSymbolRef(tfcAttr(op, attr_f)) ||
      (hasEffects && (!operands.count || !tfcResultCount(op))))
    return tfcRejectOp(op);
  if (hasEffects && (!serving->isReadOnly || tfcPredecessors(serving->effects, op).count))
    operands.data[0] = afterChain(f, op, operands.data[0]);
  MlirOperation lowered =
      TFC_BUILD(&f->builder, tfrt_fallback_async_batch_function, operands,
                resultTypes(f, TFC_NO_VALUE, conversion->tensor, tfcResultCount(op)),
                TFC_ATTRS({attr_device, tfcAttr(op, mark_device)}, {attr_f, tfcAttr(op, attr_f)},
                          {attr_op_attrs, attrs}));
  tfcMapResults(f, op, lowered);
  tfcSetUnchained(f, op, lowered);
  return true;
}

static TfcAttrValues stringsOf(TfcRun *run, MlirAttribute dense) {
  int64_t count = tfcElementCount(mlirAttributeGetType(dense));
  TfcAttrValues strings = {0};
  for (intptr_t i = 0; i < (count && mlirDenseElementsAttrIsSplat(dense) ? 1 : count); ++i)
    TFC_PUSH(run->arena, strings, tfcMakeText(run, mlirDenseElementsAttrGetStringValue(dense, i)));
  return strings;
}

bool tfcLowerConstant(TfcTfrtFunction *f, MlirOperation op, int64_t cost) {
  TfcRun *run = f->run;
  MlirAttribute value = tfcAttr(op, attr_value);
  MlirType type = mlirAttributeGetType(value);
  TfcTypes tensor = TFC_TYPES(f->module->conversion.tensor);
  MlirOperation lowered;
  if (tfcIsDense(value)) {
    if (tfcIsOp(op, tf_Const) && tfcStringAttr(op, mark_device).length && !isOn(op, "CPU"))
      return tfcLowerKernel(f, op, cost);
    lowered = TFC_BUILD(&f->builder, tfrt_fallback_async_const_dense_tensor, .results = tensor,
                        .attrs = TFC_ATTRS({attr_value, value}));
  } else if (mlirAttributeIsADenseElements(value) && tfcHasElements(type, kTfcString)) {
    lowered = TFC_BUILD(&f->builder, tfrt_fallback_async_const_string_tensor, .results = tensor,
                        .attrs = TFC_ATTRS({attr_shape, tfcMakeI64Array(run, tfcShape(run, type))},
                                           {attr_value, tfcMakeArray(run, stringsOf(run, value))}));
  } else {
    MlirAttribute bytes = tfcSerializedTensor(&f->module->conversion, op);
    if (!bytes.ptr) return false;
    lowered = TFC_BUILD(&f->builder, tfrt_fallback_async_const_tensor_proto, .results = tensor,
                        .attrs = TFC_ATTRS({attr_serialized_tensor_proto, bytes}));
  }
  tfcMapResults(f, op, lowered);
  return true;
}
