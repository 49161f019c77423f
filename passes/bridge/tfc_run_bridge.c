// Picks the pipelines of the bridge that a model needs, and runs all three stages.
#include "dialect/tf_executor/executor.h"
#include "dialect/tf_executor/model_form.h"
#include "ops/flow/calls.h"
#include "outlined.h"
#include "pass/pass.h"
#include "pass/tpu/clusters.h"
#include "pipelines.h"
#include "support/text_map.h"

typedef struct {
  TfcTexts devices;
} Options;

enum { kProgramsCount, kLaunchesCount };

static bool isTpuCluster(MlirOperation op) { return tfcIsOp(op, tf_TPUReplicateMetadata); }

static bool isCompiledCall(MlirOperation op) { return tfcIsCall(op) && tfcIsMarkedForXla(op); }

static bool isForBridge(MlirOperation op) { return isTpuCluster(op) || isCompiledCall(op); }

// Each TPU brings the CPU and the TPU system of its host.
static bool addDevice(TfcRun *run, MlirOperation module, MlirStringRef text, TfcTextMap *names) {
  TfcDeviceName name;
  if (!tfcParseFullOrLocalDeviceName(text, &name) || !name.type.length || name.id < 0)
    return tfcError(module,
                    "'%.*s' in the option devices is no device, such as TPU:0 or "
                    "/job:worker/task:1/device:TPU:0",
                    TFC_FMT(text));
  name = tfcCompleteDeviceName(name, (TfcDeviceName){.job = tfcText("localhost")});
  TfcDeviceName system = tfcHostOf(name);
  system.type = tfcText("TPU_SYSTEM");
  tfcTextSetAdd(run->arena, names, tfcDeviceNameText(run->arena, tfcHostOf(name)));
  if (tfcTextIs(name.type, "TPU"))
    tfcTextSetAdd(run->arena, names, tfcDeviceNameText(run->arena, system));
  tfcTextSetAdd(run->arena, names, tfcDeviceNameText(run->arena, name));
  return true;
}

static bool setDevices(TfcRun *run, MlirOperation module, TfcTexts given) {
  TfcTextMap names = {0};
  TFC_FOR_EACH (text, given)
    if (!addDevice(run, module, text, &names)) return false;
  TfcTexts all = {0};
  for (intptr_t i = 0; i < tfcTextMapCount(&names); ++i)
    TFC_PUSH(run->arena, all, tfcTextMapEntry(&names, i)->key);
  if (all.count) tfcSetAttr(run, module, mark_tf_devices, tfcMakeTextArray(run, all));
  return true;
}

// A graph from which a session picks what to run. A function runs as a whole.
static bool isSessionGraph(TfcRun *run, MlirOperation module) {
  MlirOperation main = tfcLookup(run, module, tfcText("main"));
  return tfcIsModel(module) ||
         (tfcIsFunction(main) && tfcSoleGraph(main).ptr && !tfcIsEntryFunction(main) &&
          !tfcArgumentCount(tfcBody(main, 0)) && !tfcReturnTypes(run, main).count);
}

// A file may leave out what has its default value, but the passes insist on it.
static void spellOutDefaults(TfcRun *run, MlirOperation metadata) {
  MlirAttribute blank = tfcMakeString(run, "");
  TfcAttrs defaults =
      TFC_ATTRS({attr_num_cores_per_replica, tfcMakeI64(run, 1)}, {attr_topology, blank},
                {attr_device_assignment, tfcMakeArray(run, (TfcAttrValues){0})},
                {attr_step_marker_location, blank},
                {attr_use_spmd_for_xla_partitioning, tfcMakeBool(run, false)});
  TFC_FOR_EACH (attr, defaults)
    if (!tfcHasAttr(metadata, attr.name)) tfcSetAttr(run, metadata, attr.name, attr.value);
}

// No session can fetch a node within a cluster, and keeping its name would make it an output.
static void unpinClusters(TfcRun *run, MlirOperation module) {
  TFC_FOR_EACH (pin, tfcCollect(run, module, tf__TfcName)) {
    MlirOperation island = tfcParent(pin);
    MlirValue named = tfcOperand(tfcOperandCount(pin) ? pin : island, 0);
    MlirOperation node = tfcDefiningOp(named);
    if (tfcIsIsland(node) && tfcHasAttr(tfcWrappedOp(node), mark_tpu_replicate) &&
        tfcPinIn(island).ptr && !tfcAnyResultUsed(island))
      tfcErase(run, island);
  }
}

static bool bridgeForTpus(TfcRun *run, MlirOperation module) {
  TfcTpuSite site = {run, module};
  if (!tfcReadSite(&site)) return false;
  if (!site.hasTpus)
    return tfcErrorAt(
        tfcLocation(tfcFind(module, isTpuCluster)),
        "the model does not say which TPUs there are: name them with the option devices, "
        "as in --tfc-run-bridge=devices=TPU:0,TPU:1");
  TFC_FOR_EACH (metadata, tfcCollectIf(run, module, isTpuCluster)) spellOutDefaults(run, metadata);
  if (!isSessionGraph(run, module))
    return tfcRunPipeline(
        run, module,
        "tf-replicated-clustering-bridge-v2,tfrt-lower-cluster-to-runtime-ops-tpu,"
        "tf-dialect-to-executor-v2");
  unpinClusters(run, module);
  if (!tfcRunPipeline(run, module, "tf-replicated-clustering-bridge-v1") ||
      !tfcRunPipeline(run, tfcLookup(run, module, tfcText(TFC_OUTLINED_MODULE)),
                      TFC_TPU_CLUSTERING "," TFC_TPU_LOWERING) ||
      !tfcRunPipeline(run, module, "tf-dialect-to-executor-v1"))
    return false;
  TFC_FOR_EACH (left, tfcCollectIf(run, module, isTpuCluster))
    tfcWarningAt(tfcLocation(left), "this TPU computation stays as it is: a tf.TPUPartitionedCall "
                                    "runs it, and picks its TPU at run time");
  return true;
}

static bool bridgeForJit(TfcRun *run, MlirOperation module) {
  bool hasEntry = false;
  TFC_FOR_EACH (function, tfcFunctions(run, module)) hasEntry |= tfcIsEntryFunction(function);
  if (!hasEntry || isSessionGraph(run, module))
    return tfcRunPipeline(run, module, "tfc-outline-xla-launch");
  return tfcRunPipeline(
      run, module,
      "tf-nonreplicated-clustering-bridge,tfrt-lower-cluster-to-runtime-ops-non-tpu,"
      "tf-dialect-to-executor-v2");
}

static bool runBridge(TfcRun *run, MlirOperation module) {
  const Options *options = run->options;
  if (!tfcFind(module, isForBridge).ptr) {
    tfcRemark(module, "nothing to bridge: there is no TPU computation and no jit_compile call");
    run->unchanged = true;
    return true;
  }
  if (!setDevices(run, module, options->devices) ||
      !(tfcFind(module, isTpuCluster).ptr ? bridgeForTpus : bridgeForJit)(run, module))
    return false;
  run->counts[kProgramsCount] += tfcCollect(run, module, tf__TPUCompileMlir).count;
  run->counts[kLaunchesCount] += tfcCollect(run, module, tf_XlaLaunch).count;
  return true;
}

const TfcPassDef tfcRunBridgePass = {
    .name = "tfc-run-bridge",
    .anchor = "builtin.module",
    .summary =
        "Cluster, lower and export a TPU or jit_compile model, as TensorFlow's runtime would",
    .description =
        "It picks the pipelines for a function or a session's graph, for TPUs or for "
        "`jit_compile`. No TPU has run its output. See [the job's page](jobs/bridge.md).",
    .options =
        TFC_OPTIONS(TFC_OPTION(Options, devices, "devices", 0,
                               "The TPUs that there are, in place of the model's tf.devices")),
    .statistics =
        TFC_STATISTICS([kProgramsCount] = {"programs", "TPU programs"}, [kLaunchesCount] =
                                                                            {"launches",
                                                                             "XlaLaunch ops"}),
    .dialects = TFC_BRIDGE_DIALECTS,
    .run = runBridge,
    .job = {"Lower TPU and jit_compile code to runtime ops", isForBridge, isTpuCluster,
            "TPU computation", kTfcIfConcerned},
};
