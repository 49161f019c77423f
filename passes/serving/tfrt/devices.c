// The two passes on the devices of corert's ops.
#include "../conversion.h"
#include "pass/pass.h"
#include "support/device_name.h"

static bool isDevicePair(MlirAttribute pair) {
  return tfcTextIs(tfcAsString(mlirArrayAttrGetElement(pair, 0)), mark_device);
}

static bool removeDevices(TfcRun *run, MlirOperation module) {
  run->unchanged = true;
  TFC_FOR_EACH (op, tfcCollect(run, module, corert_executeop)) {
    TfcAttrValues kept = {0};
    TFC_FOR_EACH (pair, tfcAsArray(run, tfcAttr(op, attr_op_attrs)))
      if (!isDevicePair(pair)) TFC_PUSH(run->arena, kept, pair);
    tfcSetAttr(run, op, attr_op_attrs, tfcMakeArray(run, kept));
    run->unchanged = false;
  }
  return true;
}

// Only its type and its number.
static MlirAttribute normalized(TfcRun *run, MlirStringRef device) {
  TfcDeviceName name;
  if (tfcTextIsAny(device, TFC_NAMES("cpu", "gpu")))
    device = tfcFormat(run->arena, "/%.*s:0", TFC_FMT(device));
  if (!tfcParseFullOrLocalDeviceName(device.length ? device : tfcText(TFC_DEFAULT_CPU), &name))
    return tfcMakeText(run, device);
  name = (TfcDeviceName){
      .type = name.type, .replica = -1, .task = -1, .id = name.id < 0 ? 0 : name.id};
  return tfcMakeText(run, tfcDeviceNameText(run->arena, name));
}

static MlirAttribute deviceOfOp(TfcRun *run, MlirOperation op) {
  MlirAttribute device = tfcAttr(op, mark_device);
  if (!device.ptr && tfcIsOp(op, corert_executeop))
    TFC_FOR_EACH (pair, tfcAsArray(run, tfcAttr(op, attr_op_attrs)))
      if (isDevicePair(pair)) device = mlirArrayAttrGetElement(pair, 1);
  return normalized(run, tfcAsString(device));
}

static MlirValue buildTransfer(TfcBuilder *builder, MlirValue first, MlirValue handle,
                               MlirAttribute name) {
  TfcRun *run = builder->run;
  MlirType chainType = tfcOwnType(run, dialect_tfrt, "chain");
  MlirValue chain = tfcTypeOf(first).ptr == chainType.ptr
                        ? first
                        : TFC_BUILD_VALUE(builder, chainType, tfrt_new_chain);
  MlirValue device =
      TFC_BUILD_VALUE(builder, tfcOwnType(run, dialect_tfrt, "device"), tfrt_get_device,
                      TFC_VALUES(chain), .attrs = TFC_ATTRS({attr_device_name, name}));
  MlirValue type = TFC_BUILD_VALUE(builder, tfcOwnType(run, dialect_tfrt, "tensor_type"),
                                   corert_get_dst_tensor_type, TFC_VALUES(handle, device));
  return TFC_BUILD_VALUE(builder, tfcTypeOf(handle), corert_transfer,
                         TFC_VALUES(handle, device, type));
}

static bool addTransfers(TfcRun *run, MlirOperation function) {
  MlirBlock body = tfcBody(function, 0);
  TfcMap transferred = {0};
  TFC_FOR_EACH_OP (op, body) {
    if (tfcShimIsTerminator(op) || TFC_IS_ANY_OP(op, corert_transfer, corert_get_dst_tensor_type))
      continue;
    TfcBuilder builder = tfcBefore(run, op);
    for (intptr_t i = 0; i < tfcOperandCount(op); ++i) {
      MlirValue value = tfcOperand(op, i);
      MlirOperation producer = tfcDefiningOp(value);
      if (!tfcIsOwnType(tfcTypeOf(value), dialect_corert, "tensorhandle") ||
          tfcIsOp(producer, corert_transfer))
        continue;
      MlirAttribute to = deviceOfOp(run, op),
                    from = producer.ptr
                               ? deviceOfOp(run, producer)
                               : normalized(run,
                                            tfcAsString(tfcParameterAttr(
                                                function, tfcValueIndex(value), mark_tfrt_device)));
      if (from.ptr == to.ptr) continue;
      TfcMapEntry *known = tfcMapAtPair(run->arena, &transferred, value.ptr, to.ptr);
      if (!known->value)
        known->value = (void *)buildTransfer(&builder, tfcArgument(body, 0), value, to).ptr;
      tfcSetOperand(run, op, i, (MlirValue){known->value});
    }
  }
  return true;
}

const TfcPassDef tfcRemoveDeviceAttributePass = {
    .name = "tfrt-remove-device-attribute",
    .anchor = "builtin.module",
    .summary = "Drop `device` from the attributes of each corert.executeop",
    .description = "Its handler says where it runs.",
    .run = removeDevices,
};

const TfcPassDef tfcCrossDeviceTransferPass = {
    .name = "tfrt-cross-device-transfer",
    .anchor = "func.func",
    .summary = "Transfer each tensor handle that an op takes from another device",
    .description = "There is one transfer for each value and destination.",
    .differences = TFC_NAMES("A function whose first argument is no chain gets a new one."),
    .dialects = TFC_NAMES(dialect_corert),
    .run = addTransfers,
};
