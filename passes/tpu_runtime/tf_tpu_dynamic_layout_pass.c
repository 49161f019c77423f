// Copies what an iterator gives to the TPU in the layout that the program wants.
#include "analysis/resource_aliases.h"
#include "compiled.h"
#include "pass/pass.h"
#include "pass/tpu/sharding.h"

typedef struct {
  TfcRun *run;
  const TfcAliases *aliases;
  TfcMap offCpu; // Pairs of a function and a resource that starts on no CPU.
} Layouts;

static void noteStart(Layouts *l, MlirOperation function, MlirValue value) {
  if (!tfcIsResource(value) || tfcIsDeviceOfType(tfcDeviceOfValue(value), "CPU")) return;
  TFC_FOR_EACH (id, tfcIdentitiesOf(l->aliases, value).ids)
    tfcMapAtPair(l->run->arena, &l->offCpu, function.ptr, tfcNumberKey(id));
}

static void noteStarts(Layouts *l, MlirOperation function) {
  TFC_FOR_EACH (argument, tfcArguments(l->run, tfcBody(function, 0)))
    noteStart(l, function, argument);
  TFC_FOR_EACH (op, tfcCollectAll(l->run, function)) {
    if (!tfcOperandCount(op) && tfcResultCount(op) == 1) noteStart(l, function, tfcResult(op, 0));
    for (intptr_t i = 0; i < tfcRegionCount(op); ++i)
      TFC_FOR_EACH (argument, tfcArguments(l->run, tfcBody(op, i)))
        noteStart(l, function, argument);
  }
}

static bool isFed(const Layouts *l, MlirValue value) {
  MlirOperation next = tfcProducer(value, tf_IteratorGetNext);
  if (!next.ptr) return false;
  TfcIdentities iterator = tfcIdentitiesOf(l->aliases, tfcOperand(next, 0));
  TFC_FOR_EACH (id, iterator.ids)
    if (tfcMapFindPair(&l->offCpu, tfcEnclosing(next, func_func).ptr, tfcNumberKey(id)))
      return false;
  return !iterator.isUnknown;
}

static MlirValue buildLayout(TfcRun *run, MlirValue program, intptr_t index) {
  TfcBuilder builder = tfcAfter(run, tfcDefiningOp(program));
  return TFC_BUILD_VALUE(&builder, tfcTensorType(tfcI64(run), TFC_INTS(kTfcDynamic)),
                         tf_TPUGetLayoutOp, TFC_VALUES(program),
                         .attrs = TFC_ATTRS({attr_index, tfcMakeI64(run, index)},
                                            {attr_is_output, tfcMakeBool(run, false)}));
}

static void copyOperand(TfcBuilder *builder, MlirOperation user, intptr_t index, MlirValue layout,
                        MlirAttribute device) {
  MlirValue value = tfcOperand(user, index);
  tfcSetOperand(builder->run, user, index,
                TFC_BUILD_VALUE(builder, tfcTypeOf(value), tf_TPUCopyWithLayout,
                                TFC_VALUES(value, layout),
                                .attrs = TFC_ATTRS({mark_device, device})));
}

static bool copyForReplicas(Layouts *l, MlirOperation execute, intptr_t index, MlirValue program) {
  TfcRun *run = l->run;
  MlirValue argument = tfcOperand(execute, index);
  MlirOperation replicate = tfcReplicateOfArgument(argument), compiled = tfcDefiningOp(program);
  MlirStringRef alias = tfcStringAttr(tfcParent(execute), mark_device);
  if (!replicate.ptr || !tfcReplicaDevice(replicate, alias, 0).ptr ||
      tfcIsWithin(compiled, replicate))
    return false;
  TfcValues inputs = tfcReplicaInputs(run, replicate, tfcValueIndex(argument));
  TFC_FOR_EACH (input, inputs)
    if (!isFed(l, input)) return false;
  MlirValue layout = buildLayout(run, program, index);
  TfcBuilder builder = tfcBefore(run, replicate);
  for (intptr_t i = 0; i < inputs.count; ++i)
    copyOperand(&builder, replicate, tfcReplicaOperandIndex(replicate, tfcValueIndex(argument), i),
                layout, tfcReplicaDevice(replicate, alias, i));
  return true;
}

static bool copyInput(Layouts *l, MlirOperation execute, intptr_t index, MlirValue program) {
  MlirValue value = tfcOperand(execute, index);
  MlirOperation launch = tfcParent(execute), replicate = tfcEnclosing(execute, tf_device_replicate);
  if (!isFed(l, value)) return copyForReplicas(l, execute, index, program);
  if (replicate.ptr && tfcIsDefinedInside(value, replicate)) return false;
  MlirValue layout = buildLayout(l->run, program, index);
  TfcBuilder builder = tfcBefore(l->run, launch);
  copyOperand(&builder, execute, index, layout, tfcAttr(launch, mark_device));
  return true;
}

static bool goesToCore(TfcRun *run, const TfcSharding *sharding, intptr_t core) {
  return !sharding || TFC_SHARDING_IS(sharding, REPLICATED) ||
         tfcIntsFind(tfcShardingCores(run->arena, sharding), core) >= 0;
}

static void copyInputs(Layouts *l, MlirOperation compile) {
  TfcRun *run = l->run;
  TfcValues results = tfcResults(run, tfcParent(compile));
  TfcOps executes = {0};
  TFC_FOR_EACH (program, TFC_SLICE(results, 1, results.count)) {
    MlirOperation execute = tfcSoleUser(program);
    if (!execute.ptr || tfcLaunched(tfcParent(execute), tf_TPUExecute).ptr != execute.ptr) return;
    TFC_PUSH(run->arena, executes, execute);
  }
  Tfc__CompileMetadata *metadata = tfcMetadataOf(run, compile);
  bool isChanged = false;
  for (intptr_t core = 0; core < executes.count; ++core) {
    intptr_t index = 0;
    TFC_FOR_EACH_IN (argument, metadata, args)
      if ((executes.count == 1 || goesToCore(run, argument->sharding, core)) &&
          copyInput(l, executes.data[core], index++, results.data[core + 1]))
        argument->unrestricted_layout = isChanged = true;
  }
  if (isChanged) tfcSetMetadata(run, compile, metadata);
}

static bool chooseLayouts(TfcRun *run, MlirOperation module) {
  Layouts l = {run, tfcAliases(run, tfcCallGraph(run, module), kTfcAliasesAsReported)};
  TFC_FOR_EACH (function, tfcFunctions(run, module)) noteStarts(&l, function);
  TFC_FOR_EACH (compile, tfcCollect(run, module, tf__TPUCompileMlir))
    if (tfcLaunched(tfcParent(compile), tf__TPUCompileMlir).ptr) copyInputs(&l, compile);
  return true;
}

const TfcPassDef tfcDynamicLayoutPass = {
    .name = "tf-tpu-dynamic-layout-pass",
    .anchor = "builtin.module",
    .summary = "Copy inputs from iterators to the TPU in the layout that the program wants",
    .description = "An input of a `tf.TPUExecute` that comes straight from an iterator on a CPU "
                   "passes through `tf.TPUCopyWithLayout`, and the compiler may choose its layout.",
    .dialects = TFC_NAMES(dialect_tf),
    .run = chooseLayouts,
};
