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
  if (devices->count)
    qsort(devices->data, (size_t)devices->count, sizeof *devices->data, compareTaskAndId);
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
