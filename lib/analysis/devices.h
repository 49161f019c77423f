// The devices that a module lists in tf.devices, and which of them serve a TPU computation.
#pragma once
#include "ir/ir.h"
#include "support/device_name.h"

// What replicated code calls the first core of a replica and the host of that core.
#define TFC_REPLICATED_CORE "TPU_REPLICATED_CORE_0"
#define TFC_REPLICATED_HOST "TPU_REPLICATED_HOST_0"

typedef TFC_VECTOR(TfcDeviceName) TfcDevices;

// In the order of the attribute; none if it is absent. Fails with an error on the module.
bool tfcModuleDevices(TfcRun *run, MlirOperation module, TfcDevices *devices);

// The CPU of the task that owns the device.
TfcDeviceName tfcHostOf(TfcDeviceName device);

// The rest return null on success, and otherwise a phrase that says what is wrong.

typedef struct {
  TfcDevices hosts; // The TPU_SYSTEM:0 devices, by task.
  TfcDevices tpus;  // By host and then by id. Every host has the same number, at least one.
} TfcTpuSystem;

// The two steps that fill in a TfcTpuSystem.
const char *tfcFindTpuHosts(TfcRun *run, TfcDevices devices, TfcTpuSystem *system);
const char *tfcFindTpus(TfcRun *run, TfcDevices devices, TfcTpuSystem *system);

typedef struct {
  int64_t replicas, cores; // The caller's. With 0 replicas, as many as the assignment has.
  TfcDevices tpus;         // Of each core, replica by replica.
  TfcInts ids;             // The same by their places in the mesh. None without a topology.
} TfcTpuPlacement;
// `topology` is a serialized TopologyProto, or empty; `assignment` has four coordinates for each
// core.
const char *tfcPlaceOnTpus(TfcRun *run, const TfcTpuSystem *system, MlirStringRef topology,
                           TfcInts assignment, TfcTpuPlacement *placement);
