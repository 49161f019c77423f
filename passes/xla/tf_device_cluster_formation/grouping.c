// One sweep over the block. Each device has at most one open group, which has a slot, and every
// unit knows as a bit mask which open groups it depends on. An op cannot join a group if it would
// then depend on that group through some other unit.
#include "grouping.h"

#include "table/op_def.h"

enum { kSlotCount = 64 };

typedef struct {
  TfcUnit *group; // Null if the slot is free.
  intptr_t serial;
  bool hasDependents;
  // What it came to depend on after it had dependents, whose own masks therefore lack these.
  uint64_t gainedLate;
} Slot;

typedef struct {
  TfcRun *run;
  TfcUnits units;
  TfcMap unitOf; // In block order.
  Slot slots[kSlotCount];
  uint64_t open;
  intptr_t opened;
} Sweep;

static uint64_t bit(int slot) { return (uint64_t)1 << slot; }

// The first slot in `mask` that is not below `from`, or kSlotCount.
static int nextSlot(uint64_t mask, int from) {
  return from < kSlotCount && mask >> from ? from + __builtin_ctzll(mask >> from) : kSlotCount;
}

MlirAttribute tfcGroupingDevice(MlirOperation op) {
  MlirAttribute device = tfcAttr(op, mark_device);
  if (!tfcAsString(device).length) return TFC_NO_ATTR;
  // A launch cannot do without its device.
  const TfcOpDef *def = tfcOpDef(op);
  return def && tfcDeclaresAttr(def, mark_device) ? TFC_NO_ATTR : device;
}

// The open groups that the units other than `ignored` are or depend on.
static uint64_t openGroupsBehind(const Sweep *sweep, TfcUnits units, const TfcUnit *ignored) {
  uint64_t direct = 0;
  TFC_FOR_EACH (unit, units) {
    if (unit == ignored) continue;
    uint64_t claimed = unit->dependsOn & sweep->open;
    for (int slot = nextSlot(claimed, 0); slot < kSlotCount; slot = nextSlot(claimed, slot + 1))
      if (sweep->slots[slot].serial <= unit->asOf) direct |= bit(slot);
  }
  uint64_t all = direct;
  for (int slot = nextSlot(direct, 0); slot < kSlotCount; slot = nextSlot(direct, slot + 1))
    all |= sweep->slots[slot].group->dependsOn;
  return all;
}

// An open group is what tells its earlier dependents of what it gained late. So those groups close
// with it.
static void closeGroups(Sweep *sweep, uint64_t closing) {
  while (closing) {
    uint64_t next = 0;
    for (int slot = nextSlot(closing, 0); slot < kSlotCount; slot = nextSlot(closing, slot + 1))
      next |= sweep->slots[slot].gainedLate;
    sweep->open &= ~closing;
    closing = next & sweep->open;
  }
  for (int slot = nextSlot(sweep->open, 0); slot < kSlotCount;
       slot = nextSlot(sweep->open, slot + 1)) {
    sweep->slots[slot].group->dependsOn &= sweep->open;
    sweep->slots[slot].gainedLate &= sweep->open;
  }
}

static TfcUnit *addUnit(Sweep *sweep, MlirAttribute device) {
  TfcUnit *unit = TFC_NEW(sweep->run->arena, TfcUnit, 1);
  unit->device = device;
  TFC_PUSH(sweep->run->arena, sweep->units, unit);
  return unit;
}

static int openGroup(Sweep *sweep, MlirAttribute device) {
  if (!~sweep->open) {
    int idlest = 0;
    for (int slot = nextSlot(sweep->open, 0); slot < kSlotCount;
         slot = nextSlot(sweep->open, slot + 1))
      if (sweep->slots[slot].group->position < sweep->slots[idlest].group->position) idlest = slot;
    closeGroups(sweep, bit(idlest));
  }
  int slot = nextSlot(~sweep->open, 0);
  sweep->slots[slot] = (Slot){addUnit(sweep, device), ++sweep->opened};
  sweep->slots[slot].group->dependsOn = bit(slot);
  sweep->slots[slot].group->asOf = sweep->opened;
  sweep->open |= bit(slot);
  return slot;
}

// The slot of the group that the op joins. `lastEffect` is the position of the last op that it
// must follow because of side effects.
static int chooseGroup(Sweep *sweep, MlirAttribute device, TfcUnits predecessors,
                       intptr_t lastEffect) {
  for (int slot = nextSlot(sweep->open, 0); slot < kSlotCount;
       slot = nextSlot(sweep->open, slot + 1)) {
    const TfcUnit *group = sweep->slots[slot].group;
    if (group->device.ptr != device.ptr) continue;
    if (lastEffect <= group->position &&
        !(openGroupsBehind(sweep, predecessors, group) & bit(slot)))
      return slot;
    closeGroups(sweep, bit(slot));
    break;
  }
  return openGroup(sweep, device);
}

// The group in `joined`, and so every open group that depends on it, now depends on `gained`.
static void gainDependences(Sweep *sweep, int joined, uint64_t gained) {
  for (int index = nextSlot(sweep->open, 0); index < kSlotCount;
       index = nextSlot(sweep->open, index + 1)) {
    Slot *slot = &sweep->slots[index];
    if (!(slot->group->dependsOn & bit(joined))) continue;
    if (slot->hasDependents) slot->gainedLate |= gained & ~slot->group->dependsOn;
    slot->group->dependsOn |= gained;
    slot->group->asOf = sweep->opened;
  }
}

static TfcUnit *place(Sweep *sweep, MlirOperation op, TfcUnits predecessors, intptr_t lastEffect) {
  MlirAttribute device = tfcGroupingDevice(op);
  TfcUnit *unit;
  uint64_t behind;
  if (device.ptr) {
    int slot = chooseGroup(sweep, device, predecessors, lastEffect);
    unit = sweep->slots[slot].group;
    behind = openGroupsBehind(sweep, predecessors, unit);
    gainDependences(sweep, slot, behind);
  } else {
    unit = addUnit(sweep, device);
    behind = unit->dependsOn = openGroupsBehind(sweep, predecessors, NULL);
    unit->asOf = sweep->opened;
  }
  for (int slot = nextSlot(behind, 0); slot < kSlotCount; slot = nextSlot(behind, slot + 1))
    sweep->slots[slot].hasDependents = true;
  return unit;
}

static bool addOp(Sweep *sweep, const TfcSideEffects *effects, MlirOperation op) {
  TfcArena *arena = sweep->run->arena;
  TfcUnits predecessors = {0};
  TFC_FOR_EACH (input, tfcInputs(sweep->run, op)) {
    MlirOperation producer = tfcDefiningOp(input);
    if (!producer.ptr || mlirOperationGetBlock(producer).ptr != mlirOperationGetBlock(op).ptr)
      continue;
    if (!tfcMapHas(&sweep->unitOf, producer.ptr)) return false;
    TFC_PUSH(arena, predecessors, tfcMapGet(&sweep->unitOf, producer.ptr));
  }
  intptr_t lastEffect = -1;
  TFC_FOR_EACH (earlier, tfcPredecessors(effects, op)) {
    lastEffect = tfcMapIndex(&sweep->unitOf, earlier.ptr);
    TFC_PUSH(arena, predecessors, sweep->unitOf.entries.data[lastEffect].value);
  }

  TfcUnit *unit = place(sweep, op, predecessors, lastEffect);
  unit->position = sweep->unitOf.entries.count;
  TFC_PUSH(arena, unit->ops, op);
  tfcMapSet(arena, &sweep->unitOf, op.ptr, unit);
  TFC_FOR_EACH (predecessor, predecessors) {
    if (predecessor == unit) continue;
    TFC_PUSH(arena, predecessor->successors, unit);
    ++unit->predecessorCount;
  }
  return true;
}

TfcUnits tfcGroupByDevice(TfcRun *run, const TfcSideEffects *effects, MlirBlock block) {
  Sweep sweep = {run};
  TFC_FOR_EACH (op, tfcBodyOps(run, block))
    if (!addOp(&sweep, effects, op)) return (TfcUnits){0};
  return sweep.units;
}
