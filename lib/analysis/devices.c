#include "analysis/devices.h"

#include <inttypes.h>
#include <stdlib.h>

static bool addDevice(TfcRun *run, MlirOperation module, MlirStringRef text, TfcDevices *devices) {
  TfcDeviceName name;
  if (!tfcParseDeviceName(text, &name))
    return tfcOpError(module, "bad 'tf.devices' attribute, '%.*s', not a valid device",
                      TFC_FMT(text));
  TFC_PUSH(run->arena, *devices, name);
  return true;
}

bool tfcModuleDevices(TfcRun *run, MlirOperation module, TfcDevices *devices) {
  MlirAttribute attr = tfcAttr(module, mark_tf_devices);
  *devices = (TfcDevices){0};
  if (attr.ptr && !tfcIsArray(attr) && !mlirAttributeIsADictionary(attr))
    return tfcOpError(module, "unsupported 'tf.devices' attribute");
  TFC_FOR_EACH (entry, tfcAsDictionary(run, attr))
    if (!addDevice(run, module, tfcText(entry.name), devices)) return false;
  TFC_FOR_EACH (item, tfcAsArray(run, attr)) {
    if (!tfcAsString(item).data)
      return tfcOpError(module, "bad 'tf.devices' attribute at index %td, not a string",
                        devices->count);
    if (!addDevice(run, module, tfcAsString(item), devices)) return false;
  }
  return true;
}

TfcDeviceName tfcHostOf(TfcDeviceName device) {
  device.type = tfcText("CPU");
  device.id = 0;
  return device;
}

static int compareTaskAndId(const void *left, const void *right) {
  const TfcDeviceName *a = left, *b = right;
  if (a->task != b->task) return a->task < b->task ? -1 : 1;
  return (a->id > b->id) - (a->id < b->id);
}

// Sorts the devices of one job and replica, and drops repeats.
static void sortDevices(TfcDevices *devices) {
  if (!devices->count) return;
  qsort(devices->data, (size_t)devices->count, sizeof *devices->data, compareTaskAndId);
  TfcDevices all = *devices;
  devices->count = 0;
  TFC_FOR_EACH (device, all)
    if (!devices->count || compareTaskAndId(&TFC_LAST(*devices), &device))
      devices->data[devices->count++] = device;
}

const char *tfcFindTpuHosts(TfcRun *run, TfcDevices devices, TfcTpuSystem *system) {
  *system = (TfcTpuSystem){0};
  TFC_FOR_EACH (device, devices)
    if (tfcTextIs(device.type, "TPU_SYSTEM") && device.id == 0)
      TFC_PUSH(run->arena, system->hosts, device);
  if (!system->hosts.count) return "no TPU_SYSTEM devices found";
  TfcDeviceName first = system->hosts.data[0];
  TFC_FOR_EACH (host, system->hosts) {
    if (!tfcTextEqual(host.job, first.job))
      return tfcFormat(run->arena,
                       "found TPU_SYSTEM devices with conflicting jobs '%.*s' and '%.*s'",
                       TFC_FMT(first.job), TFC_FMT(host.job))
          .data;
    if (host.replica != first.replica)
      return tfcFormat(run->arena,
                       "found TPU_SYSTEM devices with conflicting replicas '%" PRId64
                       "' and '%" PRId64 "'",
                       first.replica, host.replica)
          .data;
  }
  sortDevices(&system->hosts);
  return NULL;
}

const char *tfcFindTpus(TfcRun *run, TfcDevices devices, TfcTpuSystem *system) {
  TfcDeviceName first = system->hosts.data[0];
  TfcDevices all = {0};
  TFC_FOR_EACH (device, devices)
    if (tfcTextIs(device.type, "TPU") && tfcTextEqual(device.job, first.job) &&
        device.replica == first.replica)
      TFC_PUSH(run->arena, all, device);
  sortDevices(&all);
  intptr_t next = 0, perHost = 0;
  TFC_FOR_EACH (host, system->hosts) {
    intptr_t before = system->tpus.count;
    for (; next < all.count && all.data[next].task <= host.task; ++next)
      if (all.data[next].task == host.task) TFC_PUSH(run->arena, system->tpus, all.data[next]);
    if (host.task == first.task) perHost = system->tpus.count;
    if (system->tpus.count - before != perHost)
      return tfcFormat(run->arena, "expected the number of TPU devices per host to be %td, got %td",
                       perHost, system->tpus.count - before)
          .data;
  }
  return perHost ? NULL : "no TPU devices found";
}

// The fields of TopologyProto, and protobuf's wire types.
enum { kMeshShape = 1, kTaskCount, kTpusPerTask, kCoordinates, kFieldLimit };
enum { kVarint = 0, kFixed64 = 1, kDelimited = 2, kFixed32 = 5 };
enum { kMeshRank = 4 };

static bool takeBytes(MlirStringRef *bytes, uint64_t count, MlirStringRef *taken) {
  if (count > bytes->length) return false;
  *taken = mlirStringRefCreate(bytes->data, count);
  *bytes = mlirStringRefCreate(bytes->data + count, bytes->length - count);
  return true;
}

static bool takeVarint(MlirStringRef *bytes, uint64_t *value) {
  MlirStringRef byte;
  *value = 0;
  for (unsigned shift = 0; shift < 64 && takeBytes(bytes, 1, &byte); shift += 7) {
    *value |= (uint64_t)(*byte.data & 0x7f) << shift;
    if (!(*byte.data & 0x80)) return true;
  }
  return false;
}

static bool takeInt32(TfcRun *run, MlirStringRef *bytes, TfcInts *values) {
  uint64_t value;
  if (!takeVarint(bytes, &value)) return false;
  TFC_PUSH(run->arena, *values, (int32_t)value);
  return true;
}

// Appends the integers of one field, packed or not, to `fields`. Unknown fields are skipped.
static bool takeField(TfcRun *run, MlirStringRef *bytes, TfcInts *fields) {
  uint64_t tag, length;
  MlirStringRef payload;
  if (!takeVarint(bytes, &tag) || !(tag >> 3)) return false;
  TfcInts skipped = {0}, *values = tag >> 3 < kFieldLimit ? &fields[tag >> 3] : &skipped;
  switch (tag & 7) {
  case kVarint: return takeInt32(run, bytes, values);
  case kFixed64: return takeBytes(bytes, 8, &payload);
  case kFixed32: return takeBytes(bytes, 4, &payload);
  case kDelimited:
    if (!takeVarint(bytes, &length) || !takeBytes(bytes, length, &payload)) return false;
    while (values != &skipped && payload.length)
      if (!takeInt32(run, &payload, values)) return false;
    return true;
  default: return false;
  }
}

static int64_t scalarField(TfcInts values) { return values.count ? TFC_LAST(values) : 0; }

static const char *checkTopology(TfcRun *run, const TfcTpuSystem *system, const TfcInts *fields) {
  TfcInts mesh = fields[kMeshShape], coordinates = fields[kCoordinates];
  int64_t tasks = scalarField(fields[kTaskCount]), perTask = scalarField(fields[kTpusPerTask]);
  if (mesh.count != kMeshRank) return "'mesh_shape' in 'topology' must have 4 sizes";
  if (tasks != system->hosts.count || tasks * perTask != system->tpus.count)
    return tfcFormat(run->arena,
                     "'topology' describes %" PRId64 " tasks of %" PRId64
                     " TPUs, but 'tf.devices' has %td of %td",
                     tasks, perTask, system->hosts.count, system->tpus.count / system->hosts.count)
        .data;
  if (coordinates.count != kMeshRank * system->tpus.count)
    return "'device_coordinates' in 'topology' must have 4 integers for each TPU";
  for (intptr_t i = 0; i < coordinates.count; ++i)
    if (coordinates.data[i] < 0 || coordinates.data[i] >= mesh.data[i % kMeshRank])
      return "'device_coordinates' in 'topology' lie outside its 'mesh_shape'";
  return NULL;
}

static const char *findTpuAt(TfcRun *run, const TfcTpuSystem *system, TfcInts coordinates,
                             TfcInts wanted, TfcDeviceName *tpu) {
  intptr_t matches = 0;
  for (intptr_t i = 0; i < system->tpus.count; ++i)
    if (tfcIntsEqual(TFC_SLICE(coordinates, i * kMeshRank, (i + 1) * kMeshRank), wanted)) {
      *tpu = system->tpus.data[i];
      ++matches;
    }
  if (matches == 1) return NULL;
  return tfcFormat(run->arena, "'topology' has %td TPUs at the 'device_assignment' coordinate (%s)",
                   matches, tfcJoinInts(run->arena, wanted, ", ").data)
      .data;
}

const char *tfcFirstTpuCore(TfcRun *run, const TfcTpuSystem *system, MlirStringRef topology,
                            TfcInts assignment, int64_t coresPerReplica, TfcDeviceName *core) {
  if (!topology.length) {
    if (assignment.count) return "'device_assignment' must not be set when 'topology' is not set";
    if (coresPerReplica != 1)
      return tfcFormat(run->arena, "'num_cores_per_replica' must be equal to 1, got %" PRId64,
                       coresPerReplica)
          .data;
    *core = system->tpus.data[0];
    return NULL;
  }
  TfcInts fields[kFieldLimit] = {0};
  while (topology.length)
    if (!takeField(run, &topology, fields))
      return "failed to parse 'topology' attribute to TopologyProto";
  const char *problem = checkTopology(run, system, fields);
  if (problem) return problem;
  if (coresPerReplica < 1 || assignment.count % kMeshRank ||
      assignment.count / kMeshRank < coresPerReplica)
    return "'device_assignment' must have 4 integers for each core";
  return findTpuAt(run, system, fields[kCoordinates], TFC_SLICE(assignment, 0, kMeshRank), core);
}
