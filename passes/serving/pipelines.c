// The two pipelines that take a model to a runtime for serving.
#include "options.h"
#include "pass/hlo/call_module.h"
#include "signatures.h"
#include "support/device_name.h"

// MLIR's options have no escapes, so the text takes a quote that it does not hold.
static const char *quoted(TfcRun *run, MlirStringRef text) {
  char quote = tfcTextContains(text, '"') ? '\'' : '"';
  return tfcFormat(run->arena, "%c%.*s%c", quote, TFC_FMT(text), quote).data;
}

// The pass with our value of each of its options that we have too.
static const char *withOptions(TfcRun *run, const char *name) {
  extern const TfcPassDef tfcLowerToMlrtPass;
  TfcTexts given = {0};
  for (const TfcOptionDef *its = tfcPassDefNamed(tfcText(name))->options; its->name; ++its)
    for (const TfcOptionDef *own = tfcLowerToMlrtPass.options; own->name; ++own) {
      const void *field = (const char *)run->options + own->offset;
      if (strcmp(own->name, its->name) != 0) continue;
      const char *value = own->kind == kTfcBoolOption ? *(const bool *)field ? "true" : "false"
                          : own->kind == kTfcIntOption
                              ? tfcJoinInts(run->arena, TFC_INTS(*(const int64_t *)field), "").data
                          : own->kind == kTfcIntListOption
                              ? tfcJoinInts(run->arena, *(const TfcInts *)field, ",").data
                          : ((const MlirStringRef *)field)->length
                              ? quoted(run, *(const MlirStringRef *)field)
                              : "";
      if (*value) TFC_PUSH(run->arena, given, tfcFormat(run->arena, "%s=%s", own->name, value));
    }
  return tfcFormat(run->arena, "%s{%s}", name, tfcJoinTexts(run->arena, given, " ").data).data;
}

#define RUN(...) tfcRunPipeline(run, module, tfcFormat(run->arena, __VA_ARGS__).data)

static bool checkOptions(const TfcServingOptions *options, MlirOperation module,
                         TfcDeviceName *device) {
  if (options->targetsTpu && options->targetsGpu)
    return tfcErrorAt(tfcLocation(module),
                      "Invalid pipeline options. Targeting both TPU and GPU is not supported.");
  return (tfcParseDeviceName(options->defaultDevice, device) && device->type.length) ||
         tfcErrorAt(tfcLocation(module), "default-device '%.*s' is no device",
                    TFC_FMT(options->defaultDevice));
}

// The ops that an update becomes keep its device, and TensorFlow's get the default one.
static void spellOutDefaultDevice(TfcRun *run, MlirOperation module, TfcDeviceName standard) {
  MlirStringRef full = tfcDeviceNameText(run->arena, standard);
  TFC_FOR_EACH (op, tfcCollectAll(run, module)) {
    TfcDeviceName name;
    if (tfcIsResource(tfcOperand(op, 0)) &&
        !TFC_IS_ANY_OP(op, tf_ReadVariableOp, tf_AssignVariableOp) && tfcHasAttr(op, mark_device) &&
        tfcParseDeviceName(tfcStringAttr(op, mark_device), &name) &&
        tfcTextEqual(tfcDeviceNameText(run->arena, tfcCompleteDeviceName(name, standard)), full))
      tfcSetAttr(run, op, mark_device, tfcMakeText(run, full));
  }
}

// All that happens within the tf dialect, before anything is hoisted.
static bool optimize(TfcRun *run, MlirOperation module) {
  const TfcServingOptions *options = run->options;
  TfcDeviceName device;
  if (!checkOptions(options, module, &device) || !tfcModelToSignatures(run, module)) return false;
  TFC_FOR_EACH (loop, tfcCollect(run, module, tf_While))
    if (!tfcHasAttr(loop, mark_tpu_replicate))
      tfcSetAttr(run, loop, attr_shape_invariant, mlirUnitAttrGet(run->context));
  const char *devices =
      tfcFormat(run->arena, "constant-op-device-assignment,tf-device-assignment-by-func-attr,%s",
                withOptions(run, "tf-simple-device-assignment"))
          .data;
  if (!RUN("tf-executor-graph-pruning,tf-executor-island-coarsening,%s,tfrt-xla-rewrite,optimize-"
           "tf-for-tfrt,"
           "func.func(canonicalize),tf-guarantee-all-funcs-one-use,tf-shape-inference,inline,"
           "symbol-dce,tf-optimize,"
           "func.func(cse),%s,tfrt-convert-ref-variables,tfrt-reorder-tf-assert,"
           "tfrt-optimize-tf-control-flow-side-effect,tfrt-remove-tf-if-const-args,tfrt-merge-tf-"
           "if-ops,%s,"
           "tfrt-deduplicate-functions-invoked-by-batch-function,tf-functional-control-flow-to-"
           "regions,inline,"
           "tf-remove-unused-while-results,tf-region-control-flow-to-functional,inline,func.func("
           "cse),"
           "tf-shape-inference,tf-launch-to-device-attribute,%s,"
           "tf-move-transposes{direction=begin fold-transpose-in-ops=false},"
           "tf-move-transposes{direction=end fold-transpose-in-ops=false},func.func(canonicalize)",
           devices, devices, withOptions(run, "tfrt-reconfig-batch-op"),
           withOptions(run, "tf-layout-assignment")))
    return false;
  if (options->decomposes) spellOutDefaultDevice(run, module, device);
  return RUN("%s%s,tf-tensor-device-copy,%s%s%s",
             options->decomposes ? "tf-device-decompose-resource-ops," : "", devices,
             tfcTextIs(device.type, "CPU")   ? "tf-fused-kernel-matcher,"
             : tfcTextIs(device.type, "GPU") ? "tf-gpu-op-fusion,"
                                             : "",
             options->fusesTpuOps ? "tfrt-fuse-tpu-compile-and-execute-ops,func.func(canonicalize),"
                                  : "",
             devices);
}

static bool hoist(TfcRun *run, MlirOperation module) {
  const TfcServingOptions *options = run->options;
  return (!options->sinks || RUN("tfrt-sink-in-invariant-ops")) &&
         (!options->savedModelFolder.length ||
          RUN("%s", withOptions(run, "tf-saved-model-asset-sinking"))) &&
         RUN("tfrt-lower-tf-savedmodel{hoist-invariant-ops=%d fuse-get-resource-ops=%d}",
             options->hoists, options->fusesGetResource);
}

static bool lowerToTfrt(TfcRun *run, MlirOperation module) {
  const TfcServingOptions *options = run->options;
  return optimize(run, module) && hoist(run, module) &&
         RUN("%s,tfrt-remove-device-attribute%s", withOptions(run, "tf-to-tfrt"),
             options->optimizes
                 ? ",func.func(canonicalize),inline,func.func(cse),tfrt-insert-fallback-tensor-copy"
                 : "");
}

static bool lowerToMlrt(TfcRun *run, MlirOperation module) {
  const TfcServingOptions *options = run->options;
  return optimize(run, module) && RUN("tf-mlrt-while-to-map-fn,symbol-dce") && hoist(run, module) &&
         RUN("func.func(canonicalize),tf-mlrt-assign-op-key,%s,%stf-mlrt-rewrite-ifrt-load-"
             "variable,%s%s,tf-to-mlrt,"
             "func.func(tf-mlrt-fuse,canonicalize),inline,func.func(cse)",
             withOptions(run, "pre-parallel-tf-to-mlrt"),
             options->usesHostAllocator ? "tf-mlrt-ifrt-set-tpu-host-allocator," : "",
             options->overlapsIterations ? "tf-mlrt-async-while," : "",
             withOptions(run, "tf-mlrt-parallelization"));
}

static const TfcOptionDef pipelineOptions[] = {
    TFC_TFRT_OPTIONS,
    TFC_RECONFIG_OPTIONS(TfcServingOptions, batch),
    TFC_SERVING_OPTION(defaultDevice, "default-device", TFC_DEFAULT_CPU,
                       "For the ops that have none"),
    TFC_SERVING_OPTION(dataFormat, "force-data-format", 0,
                       "The layout for convolutions: NHWC or NCHW"),
    TFC_SERVING_OPTION(savedModelFolder, "saved-model-dir", 0,
                       "Make the paths of assets constants within this folder"),
    TFC_SERVING_OPTION(optimizes, "enable-optimizer", false,
                       "In TFRT, inline and simplify after the lowering"),
    TFC_SERVING_OPTION(decomposes, "decompose-resource-ops", false,
                       "Turn updates into reads, arithmetic and assignments"),
    TFC_SERVING_OPTION(fusesTpuOps, "tpu-fuse-ops", false,
                       "Fuse the compilation and execution of TPU programs"),
    TFC_SERVING_OPTION(hoists, "hoist-invariant-ops", false,
                       "Compute what no request changes once, at the start"),
    TFC_SERVING_OPTION(fusesGetResource, "fuse-get-resource-ops-in-hoisting", true,
                       "Read all of that with one op"),
    TFC_SERVING_OPTION(sinks, "sink-in-invariant-ops", false,
                       "Copy constants and handles into callees"),
    TFC_IDLE_OPTION("skip-fold-transpose-in-ops", false),
    {0}};

#define DIALECTS                                                                                   \
  dialect_tf_executor, dialect_tf_device, dialect_tf_saved_model, TFC_CALL_MODULE_DIALECTS

const TfcPassDef tfcLowerToMlrtPass = {
    .name = "tfc-lower-to-mlrt",
    .anchor = "builtin.module",
    .summary = "Optimize a model and lower it to MLRT, as MLIR text",
    .description = "TensorFlow has this pipeline, but no flag for it. It takes a SavedModel or "
                   "MLIR, and writes no "
                   "MLRT bytecode. See [the job's page](jobs/serving-runtimes.md).",
    .options = pipelineOptions,
    .dialects = TFC_NAMES(DIALECTS, TFC_MLRT_DIALECTS),
    .run = lowerToMlrt,
    .job = {"Lower a model for the MLRT serving runtime", .suggestion = kTfcNeverSuggested},
};

const TfcPassDef tfcExecutorToTfrtPass = {
    .name = "tf-executor-to-tfrt-pipeline",
    .anchor = "builtin.module",
    .summary = "Optimize a model and lower it to TFRT, as MLIR text",
    .description = "It takes a SavedModel or MLIR, and writes no BEF. [The page on serving "
                   "runtimes](jobs/serving-runtimes.md) has its steps.",
    .differences = TFC_NAMES(
        "A `default-device` that is none is an error, and so is `target-tpurt` with `target-gpu`."),
    .options = pipelineOptions,
    .dialects = TFC_NAMES(DIALECTS, dialect_tf, TFC_TFRT_DIALECTS),
    .run = lowerToTfrt,
};
