// Moves one group to the host, with the ops on both sides that carry its values.
#include "extraction.h"

static MlirOperation buildTransfer(const TfcExtraction *extraction, TfcBuilder *builder,
                                   intptr_t index, MlirAttribute key, TfcOpSpec spec) {
  TfcRun *run = extraction->run;
  const TfcHost *host = &extraction->hosts.data[index];
  spec.operands = TFC_SLICE(spec.operands, 0, spec.operands.count);
  TFC_PUSH(run->arena, spec.operands, host->key);
  if (host->ordinal.ptr) TFC_PUSH(run->arena, spec.operands, host->ordinal);
  MlirAttribute type = tfcAttr(extraction->cluster, mark_xla_compile_device_type);
  spec.attrs =
      TFC_ATTRS({attr_key, key}, {mark_xla_has_host_transfer, tfcMakeBool(run, true)},
                {attr_device_type, tfcAsString(type).data ? type : TFC_NO_ATTR},
                {attr_device_ordinal, host->ordinal.ptr ? TFC_NO_ATTR : tfcMakeI64(run, index)});
  return tfcBuild(builder, spec);
}

MlirOperation tfcBuildReceive(const TfcExtraction *extraction, TfcBuilder *builder, intptr_t host,
                              MlirAttribute key, TfcTypes types) {
  TfcOpKind kind =
      extraction->hosts.data[host].ordinal.ptr ? tf__XlaRecvAtHostV2 : tf__XlaRecvAtHost;
  return buildTransfer(extraction, builder, host, key, (TfcOpSpec){kind, .results = types});
}

typedef struct {
  TfcExtraction *extraction;
  const TfcHostGroup *group;
  MlirOperation last;
  MlirAttribute sendKey, receiveKey;
} Move;

// Host 0 gets the ops themselves, and the others copies. Returns what it receives for each input.
static TfcMap buildHostSide(const Move *move, intptr_t host, MlirOperation end) {
  TfcRun *run = move->extraction->run;
  const TfcHostGroup *group = move->group;
  TfcBuilder builder = tfcBefore(run, end);
  builder.location = tfcLocation(move->last);
  TfcMap mapping = {0};
  MlirOperation receive = group->inputs.count
                              ? tfcBuildReceive(move->extraction, &builder, host, move->sendKey,
                                                tfcTypesOf(run, group->inputs))
                              : TFC_NO_OP;
  TfcMap *known = host ? &move->extraction->hosts.data[host].copies : &mapping;
  for (intptr_t i = 0; i < group->inputs.count; ++i)
    tfcMapSet(run->arena, known, group->inputs.data[i].ptr, tfcResult(receive, i).ptr);
  TFC_FOR_EACH (op, group->ops) {
    if (host) {
      tfcClone(&builder, op, known);
      continue;
    }
    tfcMove(&builder, op);
    tfcRemapOperands(run, op, &mapping);
    tfcRemapInside(run, op, &mapping);
  }
  TfcValues sent = {0};
  TFC_FOR_EACH (output, group->outputs) TFC_PUSH(run->arena, sent, tfcMapped(known, output));
  if (sent.count)
    buildTransfer(move->extraction, &builder, host, move->receiveKey,
                  (TfcOpSpec){move->extraction->hosts.data[host].ordinal.ptr ? tf__XlaSendFromHostV2
                                                                             : tf__XlaSendFromHost,
                              sent});
  return mapping;
}

// What XLA infers the shapes of the outputs from. A value that is not sent is a placeholder there.
static MlirStringRef hostModuleText(TfcRun *run, const TfcHostGroup *group) {
  MlirLocation location = tfcLocation(TFC_LAST(group->ops));
  MlirOperation function =
      tfcCreateFunction(run, tfcText("host_func"), location, tfcTypesOf(run, group->inputs),
                        tfcTypesOf(run, group->outputs));
  tfcRemoveAttr(run, function, attr_sym_visibility);
  TfcBuilder builder = tfcAtEnd(run, tfcBody(function, 0), location);
  TfcMap mapping = {0};
  for (intptr_t i = 0; i < group->inputs.count; ++i)
    tfcMapSet(run->arena, &mapping, group->inputs.data[i].ptr, tfcArgument(builder.block, i).ptr);
  TFC_FOR_EACH (op, group->ops) {
    TFC_FOR_EACH (input, tfcInputs(run, op))
      if (!tfcMapHas(&mapping, input.ptr))
        tfcMapSet(run->arena, &mapping, input.ptr,
                  TFC_BUILD_VALUE(&builder, tfcTypeOf(input), tf_Placeholder).ptr);
    tfcClone(&builder, op, &mapping);
  }
  TfcValues results = {0};
  TFC_FOR_EACH (output, group->outputs) TFC_PUSH(run->arena, results, tfcMapped(&mapping, output));
  TFC_BUILD(&builder, func_return, results);
  MlirModule module = mlirModuleCreateEmpty(mlirLocationUnknownGet(run->context));
  mlirBlockAppendOwnedOperation(mlirModuleGetBody(module), function);
  MlirStringRef text = tfcModuleAsText(run, module);
  mlirModuleDestroy(module);
  return text;
}

static bool findShardTypes(const Move *move, TfcValues values, TfcTypes *types) {
  static const char start[] = "A map_outside_compilation op's input and output ";
  TfcRun *run = move->extraction->run;
  int64_t cores = tfcIntAttr(move->extraction->cluster, attr_num_cores_per_replica);
  TFC_FOR_EACH (type, tfcTypesOf(run, values)) {
    TfcInts shape = tfcShape(run, type);
    if (!tfcIsRanked(type)) return tfcOpError(move->last, "%stypes must be ranked tensors.", start);
    if (!shape.count || shape.data[0] < 0)
      return tfcOpError(
          move->last, "%sshapes must have rank at least one and the first dimension must be known.",
          start);
    if (cores < 1 || shape.data[0] % cores)
      return tfcOpError(move->last, "%sshapes must be divisible by num_cores_per_replica=%lld",
                        start, (long long)cores);
    shape.data[0] /= cores;
    TFC_PUSH(run->arena, *types, tfcTensorType(tfcElementType(type), shape));
  }
  return true;
}

static bool findCommonSharding(const Move *move, MlirAttribute *common) {
  TFC_FOR_EACH (input, move->group->inputs) {
    MlirAttribute own = tfcAttr(tfcDefiningOp(input), attr__XlaSharding);
    if (!tfcAsString(own).data)
      return tfcOpError(move->last,
                        "A map_outside_compilation op's input should have an explicit "
                        "sharding. There is no _XlaSharding attribute on the input op.");
    if (common->ptr && common->ptr != own.ptr)
      return tfcOpError(move->last, "All inputs and outputs of map_outside_compilation should have "
                                    "the same sharding.");
    *common = own;
  }
  return true;
}

static TfcValues reshard(TfcBuilder *builder, TfcOpKind kind, TfcValues values, TfcTypes types,
                         MlirAttribute sharding) {
  TfcRun *run = builder->run;
  TfcValues results = {0};
  for (intptr_t i = 0; i < values.count; ++i) {
    TfcAttrs attrs = TFC_ATTRS(
        {attr_dim, tfcMakeI64(run, -1)},
        {attr_unspecified_dims, tfcMakeI64Array(run, (TfcInts){0})},
        {attr_manual_sharding, sharding.ptr ? sharding : tfcMakeString(run, "")},
        {attr_full_shape,
         kind == tf_XlaSpmdShardToFullShape ? tfcMakeShape(run, types.data[i]) : TFC_NO_ATTR});
    TFC_PUSH(
        run->arena, results,
        TFC_BUILD_VALUE(builder, types.data[i], kind, TFC_VALUES(values.data[i]), .attrs = attrs));
  }
  return results;
}

// Sets `results` to what the device has for each output.
static bool buildDeviceSide(const Move *move, MlirAttribute *sharding, TfcValues *results) {
  TfcRun *run = move->extraction->run;
  const TfcHostGroup *group = move->group;
  bool isMapped = move->extraction->isMapped;
  TfcBuilder builder = tfcBefore(run, move->last);
  TfcValues inputs = group->inputs;
  TfcTypes whole = tfcTypesOf(run, group->outputs), inputShards = {0}, outputShards = {0};
  if (isMapped) {
    if (!findShardTypes(move, group->outputs, &outputShards) ||
        !findShardTypes(move, inputs, &inputShards) || !findCommonSharding(move, sharding))
      return false;
    inputs = reshard(&builder, tf_XlaSpmdFullToShardShape, inputs, inputShards, *sharding);
  }
  MlirStringRef module =
      tfcAnyDynamic(run, group->outputs) ? hostModuleText(run, group) : tfcText("");
  TfcAttrs attrs =
      TFC_ATTRS({attr_send_key, move->sendKey}, {attr_recv_key, move->receiveKey},
                {attr_host_mlir_module, tfcMakeText(run, module)},
                {attr_manual_sharding, isMapped ? tfcMakeBool(run, true) : TFC_NO_ATTR});
  *results = tfcResults(run, TFC_BUILD(&builder, tf__XlaHostComputeMlir, inputs,
                                       isMapped ? outputShards : whole, attrs));
  if (isMapped)
    *results = reshard(&builder, tf_XlaSpmdShardToFullShape, *results, whole, *sharding);
  return true;
}

// Later host ops of the block need not have a static input sent again.
static void shareInputs(const Move *move, MlirBlock block, const TfcMap *received) {
  TfcRun *run = move->extraction->run;
  TFC_FOR_EACH (input, move->group->inputs) {
    if (tfcIsDynamicValue(run, input)) continue;
    MlirValue value = tfcMapped(received, input);
    TFC_FOR_EACH (use, tfcUses(run, input))
      if (mlirOperationGetBlock(tfcUser(use)).ptr == block.ptr &&
          tfcIsMarkedForHost(tfcUser(use)) && !tfcAnyDynamic(run, tfcResults(run, tfcUser(use))))
        tfcSetUse(run, use, value);
    for (intptr_t host = 1; host < move->extraction->hosts.count; ++host) {
      TfcMap *copies = &move->extraction->hosts.data[host].copies;
      tfcMapSet(run->arena, copies, value.ptr, tfcMapped(copies, input).ptr);
    }
  }
}

static void redirectOutputs(const Move *move, MlirOperation end, TfcValues results) {
  TfcRun *run = move->extraction->run;
  bool isDynamic = tfcAnyDynamic(run, move->group->outputs);
  for (intptr_t i = 0; i < results.count; ++i)
    TFC_FOR_EACH (use, tfcUses(run, move->group->outputs.data[i])) {
      MlirOperation user = tfcUser(use);
      if (!tfcAncestorIn(mlirOperationGetBlock(end), user).ptr &&
          (isDynamic || !tfcIsHostBound(user) || tfcAnyDynamic(run, tfcResults(run, user))))
        tfcSetUse(run, use, results.data[i]);
    }
}

static MlirAttribute channelKey(const TfcExtraction *extraction, const char *start,
                                const char *end) {
  TfcRun *run = extraction->run;
  return tfcMakeText(
      run, tfcFormat(run->arena, "%s_channel_%lld%s", start, (long long)extraction->channel, end));
}

bool tfcMoveGroup(TfcExtraction *extraction, const TfcHostGroup *group, MlirOperation end,
                  MlirAttribute *sharding) {
  MlirOperation last = TFC_LAST(group->ops);
  MlirBlock block = mlirOperationGetBlock(last);
  bool sendsPredicate =
      group->ops.count == 1 && tfcIsOp(last, tf_IfRegion) && group->inputs.count == 1;
  Move move = {extraction, group, last,
               sendsPredicate ? channelKey(extraction, "if_predicate", "")
                              : channelKey(extraction, "host_compute", "_args"),
               channelKey(extraction, "host_compute", "_retvals")};
  TfcValues results = {0};
  if (group->inputs.count || group->outputs.count) {
    if (!buildDeviceSide(&move, sharding, &results)) return false;
    ++extraction->channel;
  }
  TFC_FOR_EACH (op, group->ops)
    if (!tfcIsOp(op, tf_device_launch)) tfcRemoveAttr(extraction->run, op, mark_device);
  for (intptr_t host = 1; extraction->isMapped && host < extraction->hosts.count; ++host)
    buildHostSide(&move, host, tfcTerminator(extraction->hosts.data[host].launch, 0));
  TfcMap received = buildHostSide(&move, 0, end);
  shareInputs(&move, block, &received);
  redirectOutputs(&move, end, results);
  return true;
}
