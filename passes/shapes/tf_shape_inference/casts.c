#include "casts.h"

#include "dialect/tf/tensor_types.h"
#include "ir/verify_quietly.h"

enum { kMaxOperandsTried = 64 };

static bool isOfTensorFlow(MlirOperation op) {
  return tfcInDialect(op, dialect_tf) || tfcInDialect(op, dialect_tf_executor) ||
         tfcInDialect(op, dialect_tf_device);
}

bool tfcIsKeptCast(MlirOperation op) {
  if (!TFC_IS_ANY_OP(op, tf_Cast, tensor_cast)) return false;
  TFC_FOR_EACH_USE (use, tfcResult(op, 0))
    if (isOfTensorFlow(tfcUser(use))) return false;
  return true;
}

bool tfcIsForeignUser(MlirOperation op) {
  return tfcIsOp(op, tensor_cast) ? tfcIsKeptCast(op) : !isOfTensorFlow(op);
}

// A graph has no place for a cast, and a function that is a graph has to remain one.
bool tfcCanCastFor(MlirValue value, MlirOperation user) {
  MlirOperation owner = mlirBlockGetParentOperation(tfcDefiningBlock(value));
  MlirOperation island = tfcEnclosing(user, tf_executor_island);
  return tfcIsTfTensor(tfcTypeOf(value)) && !tfcIsOp(owner, tf_executor_graph) &&
         (!island.ptr || tfcIsWithin(owner, island));
}

bool tfcUsersAccept(TfcRun *run, MlirValue old, MlirValue replacement) {
  TFC_FOR_EACH (use, tfcUses(run, old)) {
    MlirOperation user = tfcUser(use);
    if (tfcOperandCount(user) > kMaxOperandsTried) return false;
    tfcSetUse(run, use, replacement);
    bool accepts = tfcVerifiesQuietly(run, user);
    tfcSetUse(run, use, old);
    if (!accepts) return false;
  }
  return true;
}

static void eraseUnused(TfcRun *run, const TfcMap *casts) {
  TFC_FOR_EACH (entry, casts->entries) {
    MlirOperation cast = {(void *)entry.key};
    if (!tfcAnyResultUsed(cast)) tfcErase(run, cast);
  }
}

bool tfcBypassReturnedTensorCasts(TfcRun *run, TfcOps returns) {
  TfcMap bypassed = {0};
  TFC_FOR_EACH (exit, returns) {
    TfcBuilder builder = tfcBefore(run, exit);
    for (intptr_t i = 0; i < tfcOperandCount(exit); ++i) {
      MlirOperation cast = tfcProducer(tfcOperand(exit, i), tensor_cast);
      MlirType type = tfcResultType(cast, 0);
      if (!cast.ptr || !tfcIsTfTensor(type) ||
          tfcRefine(run, type, tfcOperandType(cast, 0)).ptr == type.ptr)
        continue;
      // Inference gives it the refined type, together with the function and its callers.
      tfcSetOperand(run, exit, i, tfcCastTo(&builder, tfcOperand(cast, 0), type));
      tfcSetAdd(run->arena, &bypassed, cast.ptr);
    }
  }
  eraseUnused(run, &bypassed);
  return bypassed.entries.count;
}

static MlirValue castAnew(TfcRun *run, MlirOperation cast, MlirOperation user, MlirType type) {
  if (tfcOperandType(cast, 0).ptr == type.ptr) return tfcOperand(cast, 0);
  TfcBuilder builder = tfcBefore(run, user);
  MlirValue result = tfcResult(tfcClone(&builder, cast, NULL), 0);
  mlirValueSetType(result, type);
  return result;
}

static MlirValue castAtProducer(TfcRun *run, TfcMap *made, MlirValue value, MlirType type) {
  TfcMapEntry *entry = tfcMapAtPair(run->arena, made, value.ptr, type.ptr);
  if (!entry->value) {
    MlirOperation producer = tfcDefiningOp(value);
    TfcBuilder builder =
        producer.ptr ? tfcAfter(run, producer)
                     : tfcAtStart(run, tfcDefiningBlock(value), mlirValueGetLocation(value));
    entry->value = (void *)tfcCastTo(&builder, value, type).ptr;
  }
  return (MlirValue){entry->value};
}

bool tfcFillSlots(TfcNetwork *network) {
  TfcRun *run = network->run;
  TfcMap made = {0}, bypassed = {0};
  TFC_FOR_EACH (slot, network->slots) {
    MlirValue value = tfcOperand(slot.user, slot.index);
    MlirType type = slot.state->type;
    if (tfcTypeOf(value).ptr == type.ptr) continue;
    MlirOperation cast = tfcProducer(value, tf_Cast);
    bool bypasses = cast.ptr && tfcTypeOf(value).ptr == slot.state->original.ptr;
    if (bypasses) tfcSetAdd(run->arena, &bypassed, cast.ptr);
    tfcSetOperand(run, slot.user, slot.index,
                  bypasses ? castAnew(run, cast, slot.user, type)
                           : castAtProducer(run, &made, value, type));
  }
  eraseUnused(run, &bypassed);
  return made.entries.count || bypassed.entries.count;
}
