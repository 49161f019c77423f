// Spells the marks of compilation and replication in the one way that later passes look for.
#include "pass/pass.h"
#include "support/device_name.h"

enum { kOpsCount };

static bool hasLegacyMark(MlirOperation op) {
  return tfcHasAttr(op, mark_XlaMustCompile) || tfcHasAttr(op, mark_tpu_replicate);
}

// Empty if the op is not placed on a type of device. False if XLA has no such type.
static bool readDeviceType(MlirOperation op, MlirStringRef *type) {
  TfcDeviceName name = {0};
  MlirStringRef device = tfcStringAttr(op, mark_device);
  if (device.length && !tfcParseFullOrLocalDeviceName(device, &name)) return false;
  *type = name.type.length ? name.type : tfcText("");
  return tfcTextIsAny(*type, TFC_NAMES("", "CPU", "GPU", "TPU"));
}

// The compile device type that the op is to have, which is null if it is not compiled.
static bool chooseDeviceType(TfcRun *run, MlirOperation op, MlirAttribute *chosen) {
  *chosen = tfcHasAttr(op, mark_tpu_replicate) ? tfcMakeString(run, "TPU")
                                               : tfcAttr(op, mark_xla_compile_device_type);
  MlirAttribute mustCompile = tfcAttr(op, mark_XlaMustCompile);
  if (!mustCompile.ptr) return true;
  if (!tfcIsBool(mustCompile))
    return tfcOpError(op, "'_XlaMustCompile' must be true or false, but is %s",
                      tfcAttrText(run, mustCompile));
  if (!tfcAsBool(mustCompile, false))
    return !chosen->ptr ||
           tfcOpError(op, "has both '_XlaMustCompile = false' and '_xla_compile_device_type' "
                          "attribute which contradicts each other");
  if (chosen->ptr) return true;
  MlirStringRef type;
  if (!readDeviceType(op, &type)) return tfcOpError(op, "'device' has invalid value");
  *chosen = tfcMakeText(run, type);
  return true;
}

static void respell(TfcRun *run, MlirOperation op, const void *unused) {
  (void)unused;
  MlirAttribute deviceType;
  chooseDeviceType(run, op, &deviceType);
  MlirAttribute replicate = tfcAttr(op, mark_tpu_replicate);
  if (replicate.ptr) tfcSetAttr(run, op, mark_replication_info, replicate);
  tfcRemoveAttr(run, op, mark_tpu_replicate);
  tfcRemoveAttr(run, op, mark_XlaMustCompile);
  tfcSetAttr(run, op, mark_xla_compile_device_type, deviceType);
}

static bool canonicalizeMarks(TfcRun *run, MlirOperation function) {
  TfcOps marked = tfcCollectIf(run, function, hasLegacyMark);
  if (hasLegacyMark(function)) TFC_PUSH(run->arena, marked, function);
  TFC_FOR_EACH (op, marked)
    if (!chooseDeviceType(run, op, &(MlirAttribute){0})) return false;
  tfcEditAttrs(run, marked, respell, NULL);
  run->counts[kOpsCount] += marked.count;
  run->unchanged = !marked.count;
  return true;
}

const TfcPassDef tfcCanonicalizeCompileAttributesPass = {
    .name = "tf-canonicalize-compile-and-replicate-attributes",
    .anchor = "func.func",
    .summary = "Turn _XlaMustCompile and _tpu_replicate into the marks that clustering reads",
    .description = "`_tpu_replicate` becomes `_replication_info`, with `_xla_compile_device_type = "
                   "\"TPU\"`. `_XlaMustCompile` is removed; where it was true, "
                   "`_xla_compile_device_type` names the type of the op's `device`: CPU, GPU, TPU, "
                   "or the empty string for an op that is not placed. Any other type is an error.",
    .differences = TFC_NAMES("An `_XlaMustCompile` that is not a boolean is an error, not a crash.",
                             "After an error the function is as it was."),
    .statistics = TFC_STATISTICS([kOpsCount] = {"ops", "Ops whose marks were rewritten"}),
    .dialects = TFC_NAMES(dialect_tf),
    .run = canonicalizeMarks,
};
