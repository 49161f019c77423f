// Which TPU stands where in the mesh, and so runs which core of which replica.
#include "analysis/devices.h"
#include "support/varint.h"

// The fields of TopologyProto, and protobuf's wire types.
enum { kMeshShape = 1, kTaskCount, kTpusPerTask, kCoordinates, kFieldLimit };
enum { kVarint = 0, kFixed64 = 1, kDelimited = 2, kFixed32 = 5 };
enum { kMeshRank = 4 };

#define PROBLEM(...) (tfcFormat(run->arena, __VA_ARGS__).data)

static bool takeBytes(MlirStringRef *bytes, uint64_t count, MlirStringRef *taken) {
  if (count > bytes->length) return false;
  *taken = mlirStringRefCreate(bytes->data, count);
  tfcTextDropFront(bytes, count);
  return true;
}

static bool takeInt32(TfcRun *run, MlirStringRef *bytes, TfcInts *values) {
  uint64_t value;
  if (!tfcTakeVarint(bytes, &value)) return false;
  TFC_PUSH(run->arena, *values, (int32_t)value);
  return true;
}

// Appends the integers of one field, packed or not, to `fields`. Unknown fields are skipped.
static bool takeField(TfcRun *run, MlirStringRef *bytes, TfcInts *fields) {
  uint64_t tag, length;
  MlirStringRef payload;
  if (!tfcTakeVarint(bytes, &tag) || !(tag >> 3)) return false;
  TfcInts skipped = {0}, *values = tag >> 3 < kFieldLimit ? &fields[tag >> 3] : &skipped;
  switch (tag & 7) {
  case kVarint: return takeInt32(run, bytes, values);
  case kFixed64: return takeBytes(bytes, 8, &payload);
  case kFixed32: return takeBytes(bytes, 4, &payload);
  case kDelimited:
    if (!tfcTakeVarint(bytes, &length) || !takeBytes(bytes, length, &payload)) return false;
    while (values != &skipped && payload.length)
      if (!takeInt32(run, &payload, values)) return false;
    return true;
  default: return false;
  }
}

static long long scalarField(TfcInts values) { return values.count ? TFC_LAST(values) : 0; }

static const char *checkTopology(TfcRun *run, const TfcTpuSystem *system, const TfcInts *fields) {
  TfcInts mesh = fields[kMeshShape];
  long long tasks = scalarField(fields[kTaskCount]), perTask = scalarField(fields[kTpusPerTask]);
  if (mesh.count != kMeshRank)
    return PROBLEM("'topology' 'mesh_shape' must be rank 4, got rank %td", mesh.count);
  for (intptr_t i = 0; i < kMeshRank; ++i)
    if (mesh.data[i] <= 0)
      return PROBLEM("'topology' 'mesh_shape' dimension %td must be positive, got %lld", i,
                     (long long)mesh.data[i]);
  if (tfcProduct(mesh) < 0) return "'topology' 'mesh_shape' has more cores than can be counted";
  if (tasks != system->hosts.count)
    return PROBLEM("number of tasks from available TPU devices must be 'num_tasks' in 'topology' "
                   "(%lld), got %td",
                   tasks, system->hosts.count);
  if (tasks * perTask != system->tpus.count)
    return PROBLEM("number of TPU devices available per task must be 'num_tpu_devices_per_task' in "
                   "'topology' (%lld), got %td",
                   perTask, system->tpus.count / system->hosts.count);
  if (fields[kCoordinates].count != kMeshRank * system->tpus.count)
    return PROBLEM("length of 'device_coordinates' in 'topology' must be 'num_tasks' * "
                   "'num_tpus_per_task' * 4 (%lld * %lld * 4), got %td",
                   tasks, perTask, fields[kCoordinates].count);
  return NULL;
}

static const char *placeText(TfcRun *run, TfcInts coordinates, intptr_t index) {
  return tfcJoinInts(run->arena, TFC_SLICE(coordinates, index * kMeshRank, (index + 1) * kMeshRank),
                     ", ")
      .data;
}

// Adds each place, by one more than its id, to a set.
static const char *numberPlaces(TfcRun *run, TfcInts mesh, TfcInts coordinates, const char *source,
                                TfcMap *places) {
  for (intptr_t i = 0; i < coordinates.count / kMeshRank; ++i) {
    const int64_t *at = coordinates.data + i * kMeshRank;
    for (int axis = 0; axis < kMeshRank; ++axis)
      if (at[axis] < 0 || at[axis] >= mesh.data[axis])
        return PROBLEM("device coordinate (%s) in '%s' is outside of mesh shape (%s)",
                       placeText(run, coordinates, i), source, placeText(run, mesh, 0));
    int64_t id = (at[0] + mesh.data[0] * (at[1] + mesh.data[1] * at[2])) * mesh.data[3] + at[3];
    if (!tfcSetAdd(run->arena, places, tfcNumberKey(id + 1)))
      return PROBLEM("'%s' has duplicate device coordinate (%s)", source,
                     placeText(run, coordinates, i));
  }
  return NULL;
}

static const char *placeInOrder(TfcRun *run, const TfcTpuSystem *system, TfcInts assignment,
                                TfcTpuPlacement *placement) {
  if (assignment.count) return "'device_assignment' must not be set when 'topology' is not set";
  if (!placement->replicas) placement->replicas = 1;
  if (placement->replicas != 1 && placement->replicas != system->tpus.count)
    return PROBLEM("'num_replicas' must be equal to 1 or %td, got %lld", system->tpus.count,
                   (long long)placement->replicas);
  if (placement->cores != 1)
    return PROBLEM("'num_cores_per_replica' must be equal to 1, got %lld",
                   (long long)placement->cores);
  placement->tpus = TFC_SLICE(system->tpus, 0, placement->replicas);
  return NULL;
}

const char *tfcPlaceOnTpus(TfcRun *run, const TfcTpuSystem *system, MlirStringRef topology,
                           TfcInts assignment, TfcTpuPlacement *placement) {
  if (!topology.length) return placeInOrder(run, system, assignment, placement);
  TfcInts fields[kFieldLimit] = {0};
  while (topology.length)
    if (!takeField(run, &topology, fields))
      return "failed to parse 'topology' attribute to TopologyProto";
  const char *problem = checkTopology(run, system, fields);
  if (problem) return problem;
  long long cores = placement->cores, count = assignment.count / kMeshRank;
  bool fits = cores > 0 && cores <= count;
  if (!placement->replicas) placement->replicas = fits ? count / cores : 1;
  if (!fits || placement->replicas * cores * kMeshRank != assignment.count)
    return PROBLEM("length of 'device_assignment' must be 'num_replicas' * 'num_cores_per_replica' "
                   "* 4 (%lld * %lld * 4), got %td",
                   (long long)placement->replicas, cores, assignment.count);
  TfcMap present = {0}, wanted = {0};
  problem = numberPlaces(run, fields[kMeshShape], fields[kCoordinates], "topology", &present);
  if (!problem)
    problem = numberPlaces(run, fields[kMeshShape], assignment, "device_assignment", &wanted);
  for (intptr_t i = 0; !problem && i < count; ++i) {
    intptr_t tpu = tfcMapIndex(&present, wanted.entries.data[i].key);
    if (tpu < 0)
      return PROBLEM("no TPU device found for 'device_assignment' device coordinate (%s)",
                     placeText(run, assignment, i));
    TFC_PUSH(run->arena, placement->tpus, system->tpus.data[tpu]);
    TFC_PUSH(run->arena, placement->ids, (intptr_t)wanted.entries.data[i].key - 1);
  }
  return problem;
}
