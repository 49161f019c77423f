// Readies a compiled function for TensorFlow's old compiler, which reads graphs.
#include "analysis/call_graph.h"
#include "dialect/tf/host_module.h"
#include "ir/signature.h"
#include "pass/pass.h"
#include "pass/tpu/clusters.h"

static void shardArguments(TfcRun *run, MlirOperation function) {
  MlirBlock body = tfcBody(function, 0);
  if (!body.ptr) return;
  TfcBuilder builder = tfcAtStart(run, body, tfcLocation(function));
  TfcAttrs removals = {0};
  TFC_FOR_EACH (argument, tfcArguments(run, body)) {
    TFC_PUSH(run->arena, removals, (TfcAttr){mark_mhlo_sharding});
    MlirAttribute sharding =
        tfcParameterAttr(function, tfcValueIndex(argument), mark_mhlo_sharding);
    if (!tfcAsString(sharding).length || !tfcIsTfValue(argument)) continue;
    TfcUses uses = tfcUses(run, argument);
    MlirValue sharded = TFC_BUILD_VALUE(
        &builder, tfcTypeOf(argument), tf_XlaSharding, TFC_VALUES(argument),
        .attrs = TFC_ATTRS({attr_sharding, sharding}, {attr__XlaSharding, sharding}));
    TFC_FOR_EACH (use, uses) tfcSetUse(run, use, sharded);
  }
  tfcAnnotateSignature(run, function, attr_arg_attrs, removals);
}

static void addTransfers(TfcRun *run, MlirOperation function, MlirOperation compute) {
  MlirBlock body = tfcBody(function, 0);
  TfcBuilder builder = tfcAtStart(run, body, tfcLocation(compute));
  MlirValue key =
      TFC_BUILD_VALUE(&builder, tfcProgramKeyType(run), tf__XlaCompileMlirPlaceholderProgramKey);
  builder.inherited = TFC_ATTRS({attr_device_ordinal, tfcMakeI64(run, 0)},
                                {attr_device_type, tfcMakeString(run, "TPU")});
  MlirOperation receive =
      TFC_BUILD(&builder, tf__XlaRecvAtHost, TFC_VALUES(key), tfcParameterTypes(run, function),
                TFC_ATTRS({attr_key, tfcAttr(compute, attr_send_key)}));
  for (intptr_t i = 0; i < tfcResultCount(receive); ++i)
    tfcReplaceUses(run, tfcArgument(body, i), tfcResult(receive, i));
  TFC_FOR_EACH (end, tfcReturns(run, function)) {
    TfcValues sent = tfcOperands(run, end);
    TFC_PUSH(run->arena, sent, key);
    builder.block = mlirOperationGetBlock(end);
    builder.before = end;
    TFC_BUILD(&builder, tf__XlaSendFromHost, sent,
              .attrs = TFC_ATTRS({attr_key, tfcAttr(compute, attr_recv_key)}));
  }
}

static MlirAttribute copyHostFunction(TfcRun *run, MlirOperation compute) {
  MlirOperation owner = tfcEnclosing(compute, func_func);
  MlirStringRef reason;
  MlirModule module = tfcStringAttr(compute, attr_host_mlir_module).length && owner.ptr
                          ? tfcParseHostModule(run, compute, &reason)
                          : (MlirModule){0};
  if (!module.ptr) return TFC_NO_ATTR;
  MlirOperation copy = mlirOperationClone(tfcHostFunction(module));
  mlirModuleDestroy(module);
  tfcInsertSymbol(run, tfcParent(owner), tfcNextOp(owner), copy);
  if (tfcHasAttr(tfcParent(owner), mark_tf_saved_model_semantics)) tfcSetPrivate(run, copy);
  if (!tfcIsDeclaration(copy)) addTransfers(run, copy, compute);
  return tfcSymbolRef(run, copy);
}

static void replaceHostCompute(TfcRun *run, MlirOperation compute) {
  enum { kCostInNanoseconds = 1000000 };
  TfcAttrValues shapes = {0};
  TFC_FOR_EACH_RESULT (result, compute)
    TFC_PUSH(run->arena, shapes, tfcMakeShape(run, tfcTypeOf(result)));
  TfcAttrs attrs = TFC_ATTRS({attr_ancestors, tfcMakeArray(run, (TfcAttrValues){0})},
                             {attr_shapes, tfcMakeArray(run, shapes)},
                             {attr_shape_inference_graph, copyHostFunction(run, compute)},
                             {attr_key, tfcMakeString(run, "")},
                             {attr_send_key, tfcAttr(compute, attr_send_key)},
                             {attr_recv_key, tfcAttr(compute, attr_recv_key)},
                             {attr_cost_estimate_ns, tfcMakeI64(run, kCostInNanoseconds)},
                             {attr_tpu_core, tfcMakeI64(run, 0)});
  TfcBuilder builder = tfcBefore(run, compute);
  tfcReplaceOp(run, compute,
               tfcResults(run, TFC_BUILD(&builder, tf_XlaHostCompute, tfcOperands(run, compute),
                                         tfcResultTypes(run, compute), attrs)));
}

static bool isTransfer(MlirOperation op) {
  return TFC_IS_ANY_OP(op, tf_XlaSendToHost, tf_XlaRecvFromHost, tf_XlaHostCompute);
}

// The transfers, and what holds or names a function with one.
static TfcMap communicatingOps(TfcRun *run, MlirOperation module) {
  const TfcCallGraph *graph = tfcCallGraph(run, module);
  TfcMap found = {0};
  TFC_FOR_EACH (op, tfcCollectIf(run, module, isTransfer)) tfcSetAdd(run->arena, &found, op.ptr);
  for (intptr_t i = 0; i < found.entries.count; ++i) {
    MlirOperation op = {(void *)found.entries.data[i].key};
    const TfcCallNode *node = tfcCallNode(graph, op);
    if (node)
      TFC_FOR_EACH (edge, node->incoming) tfcSetAdd(run->arena, &found, edge.user.ptr);
    else if (op.ptr != module.ptr) tfcSetAdd(run->arena, &found, tfcParent(op).ptr);
  }
  return found;
}

static bool chainTokens(TfcRun *run, MlirOperation module) {
  TfcMap communicating = communicatingOps(run, module), names = {0}, lastOfRegion = {0};
  TFC_FOR_EACH (op, tfcCollectAll(run, module)) {
    if (!tfcMapHas(&communicating, op.ptr) || TFC_IS_ANY_OP(op, func_func, builtin_module))
      continue;
    if (!isTransfer(op) &&
        !TFC_IS_ANY_OP(op, tf_IfRegion, tf_CaseRegion, tf_WhileRegion, tf_XlaCallModule,
                       tf_PartitionedCall, tf_StatefulPartitionedCall, tf_LegacyCall))
      return tfcOpError(op, "does not support subcomputations with tf/xla communication ops");
    MlirAttribute name = tfcMakeText(run, tfcOutlinedName(run, &names, op));
    TfcMapEntry *last = tfcMapAt(run->arena, &lastOfRegion,
                                 mlirBlockGetParentRegion(mlirOperationGetBlock(op)).ptr);
    MlirAttribute previous =
        last->value ? (MlirAttribute){last->value} : tfcMakeString(run, "_xla_token_arg_node");
    last->value = (void *)name.ptr;
    tfcSetAttr(run, op, mark_xla_original_oc_node_name, name);
    tfcSetAttr(run, op, mark_xla_token_input_nodes,
               tfcMakeArray(run, (TfcAttrValues){&previous, 1}));
  }
  return true;
}

static bool prepare(TfcRun *run, MlirOperation module) {
  TFC_FOR_EACH (function, tfcFunctions(run, module)) shardArguments(run, function);
  TFC_FOR_EACH (op, tfcCollectAll(run, module)) {
    if (TFC_IS_ANY_OP(op, tf_XlaSendToHost, tf_XlaRecvFromHost)) {
      MlirStringRef suffix = tfcText(tfcIsOp(op, tf_XlaSendToHost) ? "_dtoh_0" : "_htod_0");
      tfcSetAttr(run, op, attr_key,
                 tfcMakeText(run, tfcTextConcat(run->arena, tfcStringAttr(op, attr_key), suffix)));
    } else if (tfcIsOp(op, tf__XlaHostComputeMlir) && !tfcBoolAttr(op, attr_manual_sharding)) {
      replaceHostCompute(run, op);
    }
  }
  return chainTokens(run, module);
}

const TfcPassDef tfcPrepareTpuComputationPass = {
    .name = "prepare-tpu-computation-for-tf-export",
    .anchor = "builtin.module",
    .summary = "Ready a compiled function for TensorFlow's old XLA compiler",
    .description =
        "The shardings of arguments become `tf.XlaSharding` ops, and "
        "`tf._XlaHostComputeMlir` becomes `tf.XlaHostCompute`. Ops that talk to the host "
        "get that compiler's keys, and attributes that keep them in order.",
    .differences = TFC_NAMES("Nothing is folded."),
    .dialects = TFC_NAMES(dialect_tf),
    .run = prepare,
};
