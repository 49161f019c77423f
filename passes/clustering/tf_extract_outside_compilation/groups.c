// Which marked ops move together, and which values have to cross for them.
#include "extraction.h"

bool tfcIsDynamicValue(TfcRun *run, MlirValue value) {
  MlirType type = tfcTypeOf(value);
  if (!tfcIsTensor(type)) return false;
  if (!tfcIsStatic(type)) return true;
  if (!tfcHasElements(type, kTfcResource | kTfcVariant)) return false;
  TfcTypes held = tfcSubtypes(run, type);
  TFC_FOR_EACH (subtype, held)
    if (!tfcIsStatic(subtype)) return true;
  return !held.count;
}

bool tfcAnyDynamic(TfcRun *run, TfcValues values) {
  TFC_FOR_EACH (value, values)
    if (tfcIsDynamicValue(run, value)) return true;
  return false;
}

bool tfcIsOnHost(const TfcExtraction *extraction, MlirOperation op) {
  return tfcIsHostBound(op) || tfcIsWithin(op, extraction->hosts.data[0].launch);
}

static bool isClusterEnd(const TfcExtraction *extraction, MlirOperation op) {
  return op.ptr == tfcTerminator(extraction->cluster, 0).ptr;
}

// Inner ops first.
static TfcOps withInnerOps(TfcRun *run, MlirOperation op) {
  TfcOps ops = tfcCollectAll(run, op);
  TFC_PUSH(run->arena, ops, op);
  return ops;
}

static bool isDynamicGroup(TfcRun *run, const TfcHostGroup *group) {
  TFC_FOR_EACH (op, group->ops)
    TFC_FOR_EACH_RESULT (result, op)
      if (tfcIsDynamicValue(run, result))
        TFC_FOR_EACH_USE (use, result)
          if (!tfcMapHas(&group->members, tfcUser(use).ptr)) return true;
  return false;
}

static void findOutputs(TfcExtraction *extraction, TfcHostGroup *group, bool isDynamic) {
  TfcRun *run = extraction->run;
  TfcMap sent = {0}, seenUsers = {0};
  TfcValues returned = {0};
  TFC_FOR_EACH (op, group->ops)
    TFC_FOR_EACH_RESULT (result, op)
      TFC_FOR_EACH_USE (use, result) {
        MlirOperation user = tfcUser(use);
        if (isClusterEnd(extraction, user)) TFC_PUSH(run->arena, returned, result);
        if (isClusterEnd(extraction, user) || tfcMapHas(&group->members, user.ptr) ||
            !(isDynamic || !tfcIsHostBound(user) || tfcAnyDynamic(run, tfcResults(run, user))) ||
            tfcMapAtPair(run->arena, &seenUsers, user.ptr, op.ptr)->number++)
          continue;
        // A user may be wide, and most ops have one result.
        TfcValues own = TFC_VALUES(result);
        TFC_FOR_EACH (value, tfcResultCount(op) == 1 ? own : tfcOperands(run, user))
          if (tfcDefiningOp(value).ptr == op.ptr && tfcIsSendable(value) &&
              tfcSetAdd(run->arena, &sent, value.ptr))
            TFC_PUSH(run->arena, group->outputs, value);
      }
  TFC_FOR_EACH (value, returned)
    if (!tfcMapHas(&sent, value.ptr)) tfcSetAdd(run->arena, &extraction->hostResults, value.ptr);
}

static bool hasToBeSent(const TfcExtraction *extraction, MlirOperation op, MlirValue value,
                        bool isDynamic) {
  MlirOperation producer = tfcDefiningOp(value);
  if (!tfcIsSendable(value) || tfcIsDefinedInside(value, op) ||
      tfcIsOnHost(extraction,
                  producer.ptr ? producer : mlirBlockGetParentOperation(tfcDefiningBlock(value))))
    return false;
  if (isDynamic) return true;
  return producer.ptr ? tfcIsDefinedInside(value, extraction->cluster)
                      : tfcDefiningBlock(value).ptr == mlirOperationGetBlock(op).ptr;
}

static void findInputs(const TfcExtraction *extraction, TfcHostGroup *group, bool isDynamic) {
  TfcRun *run = extraction->run;
  TfcValues inputs = {0};
  TFC_FOR_EACH (op, group->ops)
    TFC_FOR_EACH (inner, withInnerOps(run, op))
      TFC_FOR_EACH_OPERAND (value, inner)
        if (hasToBeSent(extraction, op, value, isDynamic)) TFC_PUSH(run->arena, inputs, value);
  group->inputs = tfcDistinctValues(run, inputs);
}

typedef struct {
  TfcExtraction *extraction;
  MlirOperation end;
  MlirAttribute sharding;
  TfcHostGroup group;
  intptr_t waitingUses; // Of its dynamic outputs, by host ops that may yet join it.
} Mover;

static bool moveGroup(Mover *mover) {
  TfcHostGroup group = mover->group;
  mover->group = (TfcHostGroup){0};
  mover->waitingUses = 0;
  if (!group.ops.count) return true;
  bool isDynamic = isDynamicGroup(mover->extraction->run, &group);
  findInputs(mover->extraction, &group, isDynamic);
  findOutputs(mover->extraction, &group, isDynamic);
  return tfcMoveGroup(mover->extraction, &group, mover->end, &mover->sharding);
}

// XLA has to know the shape of what it receives, so dynamic values stay on the host if they can.
// Returns whether the group can wait for their users.
static bool join(Mover *mover, MlirOperation op) {
  TfcRun *run = mover->extraction->run;
  TFC_FOR_EACH_OPERAND (value, op)
    mover->waitingUses -= tfcMapHas(&mover->group.members, tfcDefiningOp(value).ptr) &&
                          tfcIsSendable(value) && tfcIsDynamicValue(run, value);
  tfcSetAdd(run->arena, &mover->group.members, op.ptr);
  TFC_PUSH(run->arena, mover->group.ops, op);
  TFC_FOR_EACH_RESULT (result, op)
    if (tfcIsSendable(result) && tfcIsDynamicValue(run, result))
      TFC_FOR_EACH_USE (use, result) {
        if (isClusterEnd(mover->extraction, tfcUser(use))) continue;
        if (!tfcIsHostBound(tfcUser(use))) return false;
        ++mover->waitingUses;
      }
  return mover->waitingUses > 0;
}

static bool hasDynamicOperand(TfcRun *run, MlirOperation op) {
  TFC_FOR_EACH (inner, withInnerOps(run, op))
    TFC_FOR_EACH_OPERAND (value, inner)
      if (tfcIsDynamicValue(run, value)) return true;
  return false;
}

static bool checkMapping(TfcExtraction *extraction, MlirOperation op) {
  bool isMapped = tfcHasAttr(op, mark_xla_map_outside_compilation);
  if (extraction->isMapped == !isMapped)
    return tfcOpError(op, "Cannot mix map_outside_compilation with ordinary outside_compilation in "
                          "the same graph.");
  extraction->isMapped = isMapped;
  return !isMapped || tfcParent(op).ptr == extraction->cluster.ptr ||
         tfcOpError(op, "map_outside_compilation inside control flow is not implemented.");
}

// A group's outputs appear at its last op, so it ends before the device needs one of them.
static bool usesGroup(TfcRun *run, const TfcHostGroup *group, MlirOperation op) {
  TFC_FOR_EACH (input, group->ops.count ? tfcInputs(run, op) : (TfcValues){0})
    if (tfcMapHas(&group->members, tfcDefiningOp(input).ptr)) return true;
  return false;
}

bool tfcMoveMarkedOps(TfcExtraction *extraction, MlirBlock block, MlirOperation end) {
  TfcRun *run = extraction->run;
  Mover mover = {extraction, end};
  TFC_FOR_EACH (op, tfcBodyOps(run, block)) {
    if (!tfcIsMarkedForHost(op)) {
      if (usesGroup(run, &mover.group, op) && !moveGroup(&mover)) return false;
    } else if (!checkMapping(extraction, op) ||
               (!hasDynamicOperand(run, op) && !moveGroup(&mover)) ||
               (!join(&mover, op) && !moveGroup(&mover))) {
      return false;
    }
  }
  return moveGroup(&mover);
}
