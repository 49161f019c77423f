// The ops that run one of TensorFlow's kernels, which a NodeDef describes.
#include "format/proto/text_format.h"
#include "lowering.h"

// A kernel that is missing here only blocks its thread.
bool tfcGivesFutures(MlirOperation op) {
  return tfcResultCount(op) &&
         (TFC_IS_ANY_OP(op, tf_BatchFunction, tf_XlaLaunch, tf_XlaLaunchV2, tf_Recv, tf__Recv,
                        tf__HostRecv, tf_RemoteCall, tf_TPUPartitionedCall, tf_Batch, tf_Unbatch,
                        tf_UnbatchGrad, tf_MutexLock, tf_IteratorGetNext,
                        tf_IteratorGetNextAsOptional, tf_ReduceDataset, tf_MapDefun) ||
          // TensorFlow's driver registers this one for the tests of those who use it.
          tfcTextIs(tfcOpName(op), "tf.TestAsyncIdentity"));
}

static MlirStringRef nameInGraph(void *data, MlirStringRef symbol) {
  const TfcConversion *conversion = data;
  MlirStringRef name = tfcNameInGraph(conversion->run, conversion->module, symbol);
  return name.data ? name : symbol;
}

static void appendNames(MlirLocation location, TfcTextBuffer *name, bool isOutermost) {
  if (mlirLocationIsAName(location))
    tfcTextAppend(mlirIdentifierStr(mlirLocationNameGetName(location)), name);
  if (!isOutermost || !mlirLocationIsAFused(location)) return;
  unsigned count = mlirLocationFusedGetNumLocations(location);
  MlirLocation *parts = TFC_NEW(name->arena, MlirLocation, count);
  mlirLocationFusedGetLocations(location, parts);
  for (unsigned i = 0; i < count; ++i) appendNames(parts[i], name, false);
}

static MlirStringRef nodeName(TfcArena *arena, MlirOperation op, MlirAttribute key) {
  TfcTextBuffer name = {arena};
  MlirStringRef kind = tfcOpName(op);
  tfcTextConsume(&kind, "tf.");
  appendNames(tfcLocation(op), &name, true);
  if (!name.bytes.count) tfcTextAppend(kind, &name);
  for (intptr_t i = 0; i < name.bytes.count; ++i)
    if (name.bytes.data[i] == ':') name.bytes.data[i] = '/';
  if (key.ptr) tfcTextAppend(tfcFormat(arena, "_%lld", (long long)tfcAsInt(key, 0)), &name);
  return tfcTextFinish(&name);
}

static void keepDeclaredAttrs(TfcArena *arena, Tfc__NodeDef *node, const Tfc__OpDef *def) {
  TfcAttrEntries kept = {0};
  TFC_FOR_EACH_IN (entry, node, attr)
    if (tfcFindAttrDef(def, tfcTextOf(entry->key))) TFC_PUSH(arena, kept, entry);
  TFC_SET_REPEATED(node, attr, kept);
}

// A batch op has no key. Null after an error.
static MlirAttribute nodeText(TfcConversion *conversion, MlirOperation op, MlirAttribute key) {
  TfcRun *run = conversion->run;
  TfcExporter *exporter = &conversion->exporter, forBatch = {{run}, .registry = {run->arena}};
  exporter->codec.renameFunction = nameInGraph;
  exporter->codec.data = conversion;
  TfcExportedNode described;
  Tfc__NodeDef *node = tfcDescribeKernel(exporter, op, &described)
                           ? tfcExportKernel(key.ptr ? exporter : &forBatch, &described)
                           : NULL;
  if (!node) {
    tfcWarning(op, "failed to export NodeDef.");
    return TFC_NO_ATTR;
  }
  if (!key.ptr) keepDeclaredAttrs(run->arena, node, described.def);
  TfcArena scratch = {0};
  TfcTextBuffer text = {&scratch};
  node->name = tfcBytesOf(nodeName(&scratch, op, key));
  tfcWriteText(node, tfcTextAppend, &text);
  MlirAttribute attr = tfcMakeText(run, tfcTextFinish(&text));
  tfcArenaFree(&scratch);
  return attr;
}

static bool registerKernel(TfcMlrtModule *module, MlirOperation op, TfcKernel kernel) {
  TfcArena *arena = module->conversion.run->arena;
  TfcMapEntry *known = tfcMapAt(arena, &module->kernels, tfcNumberKey(kernel.key + 1));
  if (!known->value) known->value = memcpy(TFC_NEW(arena, TfcKernel, 1), &kernel, sizeof kernel);
  return ((TfcKernel *)known->value)->node.ptr == kernel.node.ptr ||
         tfcError(op, "Key %lld already registered.", (long long)kernel.key);
}

MlirOperation tfcLowerToKernel(TfcMlrtFunction *f, MlirOperation op, TfcValues operands) {
  static const TfcOpKind kinds[][2] = {{tf_mlrt_executeop, tf_mlrt_executeop_device},
                                       {tf_mlrt_async_executeop, tf_mlrt_async_executeop_device},
                                       {tf_mlrt_batch_function, tf_mlrt_batch_function_device}};
  TfcRun *run = f->run;
  bool isBatch = tfcIsOp(op, tf_BatchFunction), givesFutures = tfcGivesFutures(op);
  MlirAttribute key = isBatch ? TFC_NO_ATTR : tfcAttr(op, mark_op_key);
  TfcKernel kernel = {tfcAsInt(key, -1), .location = tfcLocation(op)};
  if (isBatch ? !givesFutures || !mlirAttributeIsAFlatSymbolRef(tfcAttr(op, attr_f))
              : kernel.key < 0 || kernel.key > INT32_MAX) {
    if (isBatch) tfcRejectOp(op);
    else tfcOpError(op, "does not have op_key defined");
    return TFC_NO_OP;
  }
  kernel.node = nodeText(&f->module->conversion, op, key);
  if (!kernel.node.ptr || (!isBatch && !registerKernel(f->module, op, kernel))) return TFC_NO_OP;

  MlirStringRef custom = tfcStringAttr(op, mark_tf_mlrt_custom_device);
  if (custom.data && !tfcTextIs(custom, "tpu_host_device")) {
    tfcWarning(op, "Failed to create custom device.");
    tfcRejectOp(op);
    return TFC_NO_OP;
  }
  TfcValues all = {0};
  if (custom.data)
    TFC_PUSH(run->arena, all,
             TFC_BUILD_VALUE(&f->builder, tfcOwnType(run, dialect_tf_mlrt, "device"),
                             tf_mlrt_tpu_get_tpu_host_device));
  TFC_PUSH_ALL(run->arena, all, operands);
  TfcTypes types = {0};
  while (types.count < tfcResultCount(op))
    TFC_PUSH(run->arena, types, givesFutures ? tfcFutureType(run) : f->module->conversion.tensor);
  TfcAttrs attrs =
      isBatch ? TFC_ATTRS({attr_device, tfcMakeText(run, tfcStringAttr(op, mark_device))},
                          {attr_f, tfcAttr(op, attr_f)}, {attr_node_def, kernel.node})
              : TFC_ATTRS({attr_node_def, kernel.node}, {attr_op_key, tfcMakeI32(run, kernel.key)});
  return TFC_BUILD(&f->builder, kinds[givesFutures + isBatch][custom.data != NULL], all, types,
                   attrs);
}

void tfcCreateKernels(TfcMlrtModule *module) {
  TfcRun *run = module->conversion.run;
  TfcInts keys = {0};
  TFC_FOR_EACH (entry, module->kernels.entries)
    TFC_PUSH(run->arena, keys, ((TfcKernel *)entry.value)->key);
  tfcIntsSortUnique(&keys);
  TfcBuilder builder =
      tfcAtEnd(run, tfcBody(module->conversion.init, 0), tfcLocation(module->conversion.module));
  builder = tfcBefore(run, TFC_BUILD(&builder, func_return));
  TFC_FOR_EACH (key, keys) {
    const TfcKernel *kernel = tfcMapGet(&module->kernels, tfcNumberKey(key + 1));
    builder.location = kernel->location;
    TFC_BUILD(&builder, tf_mlrt_createop,
              .attrs =
                  TFC_ATTRS({attr_node_def, kernel->node}, {attr_op_key, tfcMakeI32(run, key)}));
  }
}
