// What the passes on TPU clusters share: their marks, their variables, and where they run.
#pragma once
#include "analysis/devices.h"
#include "dialect/tf_device/device.h"
#include "ops/verify/structure.h"
#include "table/rows.h"

// That an op has `_replication_info` and `_xla_compile_device_type` both or neither, and valid.
bool tfcCheckClusterMarks(MlirOperation op);

static inline bool tfcIsMarkedForHost(MlirOperation op) {
  return tfcHasAttr(op, mark_xla_outside_compilation);
}
// It or an op around it is.
bool tfcIsHostBound(MlirOperation op);
// The enqueue ops whose `device_ordinal` depends on their replica.
bool tfcIsBatchEnqueue(MlirOperation op);

// Whether TensorFlow's ops can take it. Those of tf_device take anything.
static inline bool tfcIsTfValue(MlirValue value) {
  return tfcSatisfiesTypeRule(&tfcTfTensor, tfcTypeOf(value));
}

// The tf.AssignVariableOp that stores the value, if that is its only use.
MlirOperation tfcSoleAssignOf(MlirValue value);
// The handle that the value was read from, or null.
static inline MlirValue tfcHandleReadBy(MlirValue value) {
  return tfcOperand(tfcProducer(value, tf_ReadVariableOp), 0);
}
// The `device` of its producer, or the `tf.device` of a function's argument.
MlirStringRef tfcDeviceOfValue(MlirValue value);
bool tfcIsDeviceOfType(MlirStringRef device, const char *type);
// One that stands for a device of each replica.
static inline bool tfcIsCompositeDevice(MlirStringRef device) {
  return tfcTextHolds(device, "COMPOSITE");
}
// The type of a compiled program.
static inline MlirType tfcProgramKeyType(TfcRun *run) {
  return tfcTensorType(tfcTypeOfKind(run, kTfcString), TFC_INTS(3));
}

// The devices of a module, read when they are first needed. Set `run` and `module`.
typedef struct {
  TfcRun *run;
  MlirOperation module;
  bool isRead, hasTpus;
  TfcDevices devices;
  TfcTpuSystem system;
} TfcTpuSite;

// These report at the cluster, or at the module.
bool tfcReadSite(TfcTpuSite *site);
// Where each core of so many replicas runs, by the cluster's `topology` and `device_assignment`.
// With 0 replicas, as many as those describe.
bool tfcPlaceCluster(TfcTpuSite *site, MlirOperation cluster, int64_t replicas,
                     TfcTpuPlacement *placement);
// For each core, the device of its code for the host. None after an error.
TfcAttrValues tfcHostsOfCluster(TfcTpuSite *site, MlirOperation cluster);
MlirAttribute tfcDeviceAttr(TfcRun *run, TfcDeviceName device);
MlirStringRef tfcCoreAlias(TfcRun *run, int64_t core);
MlirStringRef tfcHostAlias(TfcRun *run, int64_t core);
