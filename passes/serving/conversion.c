#include "conversion.h"

#include "format/proto/binary.h"
#include "ir/signature.h"
#include "ops/flow/calls.h"

static MlirOperation createPublic(TfcRun *run, MlirStringRef name, MlirLocation location,
                                  TfcTypes parameters, TfcTypes results) {
  MlirOperation function = tfcCreateFunction(run, name, location, parameters, results);
  tfcRemoveAttr(run, function, attr_sym_visibility);
  return function;
}

bool tfcStartConversion(TfcConversion *c, const TfcSideEffects *effects) {
  TfcRun *run = c->run;
  MlirOperation present = tfcLookup(run, c->module, tfcText(TFC_KERNEL_INIT));
  if (present.ptr) return tfcError(present, "the module has been lowered already");
  if (tfcHasAttr(c->module, mark_tf_saved_model_semantics))
    return tfcError(c->module, "a module of tf_saved_model needs --tfrt-lower-tf-savedmodel first");
  c->serving = tfcServingEffects(run, c->module, effects);
  c->exporter = (TfcExporter){{run}, .module = c->module, .registry = {run->arena}};
  TfcTypes chain = tfcConvertedTypes(c, (TfcTypes){0}, true);
  c->init = createPublic(run, tfcText(TFC_KERNEL_INIT), tfcLocation(c->module), chain, chain);
  TFC_FOR_EACH_OP (op, tfcBody(c->module, 0))
    tfcTextSetAdd(run->arena, &c->names, tfcSymbolName(op));
  return true;
}

bool tfcFinishConversion(TfcConversion *c, bool succeeded) {
  TfcRun *run = c->run;
  if (!succeeded) {
    mlirOperationDestroy(c->init);
    TFC_FOR_EACH (function, c->replacements) mlirOperationDestroy(function);
    TFC_FOR_EACH (function, c->helpers) mlirOperationDestroy(function);
    return false;
  }
  for (intptr_t i = 0; i < c->helpers.count; ++i)
    tfcInsertSymbol(run, c->module, tfcNextOp(c->holders.data[i]), c->helpers.data[i]);
  for (intptr_t i = 0; i < c->old.count; ++i) {
    MlirOperation next = tfcNextOp(c->old.data[i]);
    tfcEraseSymbol(run, c->old.data[i]);
    tfcInsertSymbol(run, c->module, next, c->replacements.data[i]);
  }
  tfcInsertSymbol(run, c->module, tfcFirstOp(tfcBody(c->module, 0)), c->init);
  return true;
}

bool tfcRejectOp(MlirOperation op) {
  return tfcError(op, "failed to legalize operation '%.*s' that was explicitly marked illegal",
                  TFC_FMT(tfcOpName(op)));
}

static bool isPlainTensor(MlirType type) {
  return tfcIsTensor(type) && !tfcHasElements(type, kTfcReference);
}

bool tfcMayBeKernel(MlirOperation op) {
  TFC_FOR_EACH_OPERAND (value, op)
    if (!isPlainTensor(tfcTypeOf(value))) return false;
  TFC_FOR_EACH_RESULT (value, op)
    if (!isPlainTensor(tfcTypeOf(value))) return false;
  return (tfcInDialect(op, dialect_tf) || tfcIsOp(op, arith_constant) || tfcIsOp(op, func_call)) &&
         !tfcRegionCount(op) &&
         !TFC_IS_ANY_OP(op, tf__TfcName, tf__TfcOpaque, tf_TPUCompileMlirAndExecute);
}

TfcTypes tfcConvertedTypes(const TfcConversion *c, TfcTypes types, bool withChain) {
  TfcTypes converted = {0};
  if (withChain && c->chain.ptr) TFC_PUSH(c->run->arena, converted, c->chain);
  TFC_FOR_EACH (type, types)
    TFC_PUSH(c->run->arena, converted, tfcIsTensor(type) ? c->tensor : type);
  return converted;
}

// After a chain, and with TFRT's name for the device.
static void shiftSignatureAttrs(TfcRun *run, MlirOperation function, const char *list) {
  TfcAttrValues shifted = TFC_ATTR_VALUES(tfcMakeDictionary(run, (TfcAttrs){0}));
  TFC_FOR_EACH (dictionary, tfcAsArray(run, tfcAttr(function, list))) {
    MlirAttribute device = tfcEntry(dictionary, mark_tf_device);
    TfcAttrs renamed = TFC_ATTRS({mark_tf_device}, {mark_tfrt_device, device});
    TFC_PUSH(run->arena, shifted,
             device.ptr ? tfcMakeDictionary(
                              run, tfcWithAttrs(run, tfcAsDictionary(run, dictionary), renamed))
                        : dictionary);
  }
  tfcSetSignatureAttrs(run, function, list, shifted);
}

MlirOperation tfcConvertSignature(TfcConversion *c, MlirOperation function) {
  TfcRun *run = c->run;
  TfcTypes parameters = tfcParameterTypes(run, function), results = tfcReturnTypes(run, function);
  bool fits = tfcIsDeclaration(function) ||
              (tfcHasOneBlock(function, 0) && tfcIsOp(tfcTerminator(function, 0), func_return));
  TFC_FOR_EACH (type, parameters) fits &= !tfcHasElements(type, kTfcReference);
  TFC_FOR_EACH (type, results) fits &= !tfcHasElements(type, kTfcReference);
  if (!fits) {
    tfcRejectOp(function);
    return TFC_NO_OP;
  }
  parameters = tfcConvertedTypes(c, parameters, true);
  results = tfcConvertedTypes(c, results, true);
  MlirOperation lowered;
  if (tfcIsDeclaration(function)) {
    lowered = mlirOperationClone(function);
  } else {
    lowered =
        createPublic(run, tfcSymbolName(function), tfcLocation(function), parameters, results);
    TFC_FOR_EACH (attr, tfcAttrs(run, function)) tfcSetAttr(run, lowered, attr.name, attr.value);
  }
  tfcSetSignature(run, lowered, parameters, results);
  if (c->chain.ptr) shiftSignatureAttrs(run, lowered, attr_arg_attrs);
  if (c->chain.ptr) shiftSignatureAttrs(run, lowered, attr_res_attrs);
  TFC_PUSH(run->arena, c->old, function);
  TFC_PUSH(run->arena, c->replacements, lowered);
  return lowered;
}

static bool areTensors(TfcTypes types, intptr_t count) {
  TFC_FOR_EACH (type, types)
    if (!tfcIsTensor(type)) return false;
  return types.count == count;
}

bool tfcCheckCallees(TfcRun *run, MlirOperation op) {
  TFC_FOR_EACH (callee, tfcCallees(run, op)) {
    MlirOperation function = tfcResolve(run, op, callee.symbol);
    if (!tfcIsFunction(function) || tfcParent(function).ptr != tfcModuleOf(op).ptr ||
        !areTensors(tfcParameterTypes(run, function), callee.arguments.count) ||
        !areTensors(tfcReturnTypes(run, function),
                    callee.role == kTfcLoopCondition ? 1 : tfcResultCount(op)))
      return tfcOpError(op, "cannot be lowered: %s is no function of this module that fits it",
                        tfcAttrText(run, callee.symbol));
  }
  return !tfcIsOp(op, tf_While) || tfcOperandCount(op) == tfcResultCount(op) || tfcRejectOp(op);
}

bool tfcIsPlainCall(MlirOperation op) {
  return tfcIsOp(op, func_call) || tfcIsOp(op, tf_LegacyCall) ||
         (tfcIsPartitionedCall(op) && !tfcBoolAttr(op, mark_XlaMustCompile));
}

MlirOperation tfcLoopHelper(TfcConversion *c, MlirOperation loop, MlirAttribute base,
                            const char *suffix, const void *otherKey, TfcTypes results) {
  TfcRun *run = c->run;
  MlirStringRef name = tfcFormat(run->arena, "%.*s/%s", TFC_FMT(tfcReferencedName(base)), suffix);
  TfcMapEntry *known =
      tfcMapAtPair(run->arena, &c->helperKeys, tfcMakeText(run, name).ptr, otherKey);
  if (known->value) return (MlirOperation){known->value};
  MlirOperation helper =
      createPublic(run, tfcTextSetAddUnique(run->arena, &c->names, name, "_"), tfcLocation(loop),
                   tfcConvertedTypes(c, tfcOperandTypes(run, loop), true), results);
  known->value = helper.ptr;
  TFC_PUSH(run->arena, c->helpers, helper);
  TFC_PUSH(run->arena, c->holders, tfcParent(loop));
  return helper;
}

MlirStringRef tfcNameInGraph(TfcRun *run, MlirOperation module, MlirStringRef symbol) {
  MlirOperation function = tfcLookup(run, module, symbol);
  MlirStringRef original = tfcStringAttr(function, mark_tf_original_func_name);
  if (!function.ptr || original.data) return original;
  // The importers append a 0.
  symbol.length -= tfcTextEndsWith(symbol, "0");
  return symbol;
}

MlirAttribute tfcSerializedTensor(TfcConversion *c, MlirOperation constant) {
  TfcCodec *codec = &c->exporter.codec;
  const Tfc__TensorProto *tensor = tfcExportTensor(codec, tfcAttr(constant, attr_value));
  if (!tensor) tfcOpError(constant, "cannot be lowered: %s", codec->problem);
  return tensor ? tfcMakeText(c->run, tfcSerialize(c->run->arena, tensor)) : TFC_NO_ATTR;
}

bool tfcIsVariableValue(MlirValue value) {
  MlirOperation op = tfcDefiningOp(value),
                owner = mlirBlockGetParentOperation(tfcDefiningBlock(value));
  return op.ptr ? TFC_IS_ANY_OP(op, tf_ReadVariableOp, tf__TfrtGetResource)
                : tfcIsFunction(owner) && tfcBody(owner, 0).ptr == tfcDefiningBlock(value).ptr &&
                      tfcParameterAttr(owner, tfcValueIndex(value), mark_tf_resource_name).ptr;
}
