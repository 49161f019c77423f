// The job that makes a bf16 TPU serving model an f32 CPU model. Each step works on graphs as well
// as on functional IR, so the model keeps its form without being converted.
#include "pass/pass.h"

#include "analysis/cpu_support.h"
#include "bypass.h"
#include "format/artifact/artifact.h"
#include "pass/hlo/call_module.h"
#include "quant_cast_bf16_ops_to_f32/widen.h"
#include "support/device_name.h"
#include "tpu_ops.h"

typedef struct {
  bool dropRoundTrips;
} Options;

enum { kTpuOpsRemoved, kAttrsRemoved, kBf16Ops, kTpuOpsLeft };

// TPU, TPU_SYSTEM or TPU_REPLICATED_CORE.
static bool isTpuDevice(MlirStringRef text) {
  TfcDeviceName name;
  return tfcTextStartsWith(text, "TPU") ||
         (tfcParseFullOrLocalDeviceName(text, &name) && tfcTextStartsWith(name.type, "TPU"));
}

static bool isTpuAttr(TfcAttr attr) {
  MlirStringRef name = tfcText(attr.name);
  if (tfcTextIsAny(name, TFC_NAMES(mark_device, mark_tf_device, mark_xla_compile_device_type)))
    return isTpuDevice(tfcAsString(attr.value));
  tfcTextConsume(&name, "tf.");
  return tfcTextStartsWith(name, "_tpu_") ||
         tfcTextIsAny(name, TFC_NAMES(mark_replication_info, mark_pivot_for_cluster, "_XlaSharding",
                                      "_XlaShardingV2", mark_xla_outside_compilation,
                                      mark_embedding_pipelining, "mhlo.sharding"));
}

static TfcAttrs withoutTpuAttrs(TfcRun *run, TfcAttrs attrs) {
  TfcAttrs kept = {0};
  TFC_FOR_EACH (attr, attrs)
    if (!isTpuAttr(attr)) TFC_PUSH(run->arena, kept, attr);
  return kept;
}

static bool hasTpuAttr(TfcRun *run, MlirOperation op) {
  TFC_FOR_EACH (attr, tfcAttrs(run, op))
    if (isTpuAttr(attr)) return true;
  return false;
}

// Sharding hints, and the start and end of a TPU system whose topology nothing reads.
static bool isTpuSetup(MlirOperation op) {
  if (tfcIsOp(op, tf_XlaSharding)) return true;
  return TFC_IS_ANY_OP(op, tf_ConfigureDistributedTPU, tf_ShutdownDistributedTPU) &&
         !tfcRegionCount(op) && !(tfcResultCount(op) && tfcIsUsed(tfcResult(tfcHolderOf(op), 0)));
}

static bool mentionsTpu(TfcRun *run, MlirOperation module) {
  TFC_FOR_EACH (op, tfcCollectAll(run, module))
    if (tfcNeedsTpu(op) || isTpuSetup(op) || hasTpuAttr(run, op)) return true;
  return false;
}

static bool removeTpuSetup(TfcRun *run, MlirOperation op) {
  return tfcIsOp(op, tf_XlaSharding) ? tfcForwardOperand(run, op) : tfcDropOp(run, op);
}

static int64_t stripSignature(TfcRun *run, MlirOperation function, const char *name) {
  int64_t count = 0;
  TfcAttrValues dictionaries = tfcAsArray(run, tfcAttr(function, name));
  for (intptr_t i = 0; i < dictionaries.count; ++i) {
    TfcAttrs attrs = tfcAsDictionary(run, dictionaries.data[i]);
    TfcAttrs kept = withoutTpuAttrs(run, attrs);
    dictionaries.data[i] = tfcMakeDictionary(run, kept);
    count += attrs.count - kept.count;
  }
  if (count) tfcSetAttr(run, function, name, tfcMakeArray(run, dictionaries));
  return count;
}

static int64_t stripTpuAttrs(TfcRun *run, MlirOperation op) {
  int64_t count = 0;
  TFC_FOR_EACH (attr, tfcAttrs(run, op)) {
    if (!isTpuAttr(attr)) continue;
    // A launch cannot do without a device.
    bool isRequired = !strcmp(attr.name, mark_device) && tfcDeclaresAttr(tfcOpDef(op), mark_device);
    tfcSetAttr(run, op, attr.name, isRequired ? tfcMakeString(run, "/device:CPU:0") : TFC_NO_ATTR);
    ++count;
  }
  if (!tfcIsFunction(op)) return count;
  return count + stripSignature(run, op, attr_arg_attrs) + stripSignature(run, op, attr_res_attrs);
}

// The devices of a module are a list of names, or the keys of a dictionary.
static int64_t stripDeviceList(TfcRun *run, MlirOperation module) {
  MlirAttribute before = tfcAttr(module, mark_tf_devices);
  TfcAttrValues names = {0};
  TfcAttrs entries = {0};
  TFC_FOR_EACH (name, tfcAsArray(run, before))
    if (!isTpuDevice(tfcAsString(name))) TFC_PUSH(run->arena, names, name);
  TFC_FOR_EACH (entry, tfcAsDictionary(run, before))
    if (!isTpuDevice(tfcText(entry.name))) TFC_PUSH(run->arena, entries, entry);
  int64_t count = tfcAsArray(run, before).count + tfcAsDictionary(run, before).count - names.count -
                  entries.count;
  if (count)
    tfcSetAttr(run, module, mark_tf_devices,
               tfcIsArray(before) ? tfcMakeArray(run, names) : tfcMakeDictionary(run, entries));
  return count;
}

static bool leaveTpu(TfcRun *run, MlirOperation module, bool *changed) {
  TfcUnwrapped done = {0};
  if (!tfcCheckTpuOps(run, module)) return false;
  TFC_FOR_EACH (op, tfcCollectIf(run, module, isTpuSetup)) done.tpuOps += removeTpuSetup(run, op);
  tfcUnwrapTpuOps(run, module, kTfcKeepPadding, &done);
  TFC_FOR_EACH (op, tfcCollectAll(run, module)) done.marks += stripTpuAttrs(run, op);
  done.marks += stripTpuAttrs(run, module) + stripDeviceList(run, module);
  run->counts[kTpuOpsRemoved] += done.calls + done.tpuOps;
  run->counts[kAttrsRemoved] += done.marks;
  *changed = done.calls || done.tpuOps || done.identities || done.marks;
  return true;
}

static bool isNativeCall(MlirOperation op) {
  MlirStringRef target = tfcStringAttr(op, attr_call_target_name);
  if (!tfcIsOp(op, stablehlo_custom_call)) return tfcIsHloOp(op) && !tfcOpDef(op);
  return !tfcTextStartsWith(target, "mhlo.") &&
         !tfcTextIsAny(target, TFC_NAMES("shape_assertion", "Sharding", "tf.call_tf_function"));
}

// StableHLO means the same everywhere, unless it calls into the platform.
static bool retargetModule(TfcRun *run, MlirOperation op) {
  TfcAttrValues platforms = tfcAsArray(run, tfcAttr(op, attr_platforms));
  MlirAttribute *tpu = NULL;
  for (MlirAttribute *name = platforms.data; name != platforms.data + platforms.count; ++name)
    if (tfcTextIs(tfcAsString(*name), "CPU")) return false;
    else if (tfcTextIs(tfcAsString(*name), "TPU")) tpu = name;
  if (!tpu) return false;
  TfcCalledModule called = tfcLoadCalledModule(run, op);
  MlirOperation native =
      called.problem ? TFC_NO_OP
                     : tfcFind(called.module.ptr ? called.module : tfcModuleOf(op), isNativeCall);
  if (native.ptr)
    called.problem = tfcFormat(run->arena, "it has the op %.*s %.*s", TFC_FMT(tfcOpName(native)),
                               TFC_FMT(tfcStringAttr(native, attr_call_target_name)))
                         .data;
  if (!called.problem && called.module.ptr &&
      !tfcArtifactVersion(tfcStringAttr(op, attr_module)).data)
    called.problem = "it is no portable artifact";
  if (called.problem) {
    tfcWarning(op, "its module cannot move to the CPU: %s", called.problem);
    return false;
  }
  *tpu = tfcMakeString(run, "CPU");
  tfcSetAttr(run, op, attr_platforms, tfcMakeArray(run, platforms));
  return true;
}

static bool convertToCpu(TfcRun *run, MlirOperation module) {
  const Options *options = run->options;
  bool changed = false;
  if (mentionsTpu(run, module) && !leaveTpu(run, module, &changed)) return false;
  TFC_FOR_EACH (call, tfcCollectIf(run, module, tfcIsCallModule))
    changed |= retargetModule(run, call);
  TfcWidened widened = tfcWidenBf16(run, module, options->dropRoundTrips);
  run->counts[kBf16Ops] += widened.ops;
  int64_t left = tfcWarnOfNonCpuOps(run, module);
  run->counts[kTpuOpsLeft] += left;
  run->unchanged = !changed && !widened.changed;
  if (run->unchanged && !left)
    tfcRemark(module, "nothing to do: the model has no TPU op and no bf16 arithmetic");
  return true;
}

static bool isForTpu(MlirOperation op) {
  return tfcNeedsTpu(op) || (tfcInDialect(op, dialect_tf) && !tfcIsOp(op, tf__TfcName) &&
                             tfcHasElements(tfcResultType(op, 0), kTfcBF16));
}

const TfcPassDef tfcTpuToCpuPass = {
    .name = "tfc-tpu-to-cpu",
    .anchor = "builtin.module",
    .summary = "Make a bf16 TPU serving model an f32 CPU model",
    .description =
        "Does the work of `quant-convert-tpu-model-to-cpu` if the model mentions a TPU, removes "
        "the remaining TPU attributes, TPU devices, sharding hints and unused TPU set-up ops, and "
        "then does the work of `quant-cast-bf16-ops-to-f32`. The model keeps its form, its "
        "signatures and the types of its variables. A model without TPU ops keeps its "
        "`tf.BatchFunction` ops. Any model keeps one that pads its rows for a callee whose types "
        "admit one size only. A `tf.XlaCallModule` for the TPU becomes one for the CPU, unless it "
        "has a "
        "collective or a custom call of the platform's. Its bf16 stays.\n\n"
        "A warning names each op that a CPU cannot run: one that needs a TPU, a `tf.XlaCallModule` "
        "made for other platforms, and one without a CPU kernel, unless XLA compiles it.",
    .options = TFC_OPTIONS(TFC_OPTION(Options, dropRoundTrips, "drop-round-trips", false,
                                      "Also remove casts from f32 to bf16 and straight back")),
    .statistics = TFC_STATISTICS({"tpu-ops-removed", "TPU and batch ops removed or made plain"},
                                 {"attributes", "TPU attributes and devices removed"},
                                 {"bf16-ops", "Ops converted from bf16 to f32"},
                                 {"tpu-ops-left", "Ops that a CPU cannot run"}),
    .dialects = TFC_NAMES(dialect_tf, TFC_CALL_MODULE_DIALECTS),
    .run = convertToCpu,
    .job = {"Make a bf16 TPU model an f32 CPU model", .isLeft = isForTpu,
            .leftName = "TPU op and no bfloat16 result"},
};
