// Hands an assigned value to the reads that follow in its block, and erases assignments that
// nothing can see.
#include "lifting.h"

typedef struct {
  const TfcLifter *lifter;
  // Keys of resources -> the Assign that gave them their value, until something else may have.
  TfcMap current;
  // The same, until something has so much as looked at them.
  TfcMap unseen;
} Forwarding;

// The Assign of this very handle that the map has for all of its resources, or null.
static MlirOperation assignOf(const Forwarding *forwarding, const TfcMap *map, MlirValue handle) {
  MlirOperation assign = {0};
  TFC_FOR_EACH (key, tfcResourceKeys(forwarding->lifter, handle)) {
    MlirOperation found = {tfcMapGet(map, tfcNumberKey(key))};
    if (tfcOperand(found, 0).ptr != handle.ptr || tfcIsPinned(forwarding->lifter, key))
      return TFC_NO_OP;
    assign = found;
  }
  return assign;
}

static void record(const Forwarding *forwarding, TfcMap *map, MlirValue handle,
                   MlirOperation assign) {
  TFC_FOR_EACH (key, tfcResourceKeys(forwarding->lifter, handle))
    tfcMapSet(forwarding->lifter->run->arena, map, tfcNumberKey(key), assign.ptr);
}

static bool forwardTo(const Forwarding *forwarding, MlirOperation read) {
  TfcRun *run = forwarding->lifter->run;
  MlirOperation assign = assignOf(forwarding, &forwarding->current, tfcOperand(read, 0));
  if (!assign.ptr || !tfcCastCompatible(run, tfcOperandType(assign, 1), tfcResultType(read, 0)))
    return false;
  TfcBuilder builder = tfcAfter(run, assign);
  tfcReplaceOp(run, read,
               TFC_VALUES(tfcCastTo(&builder, tfcOperand(assign, 1), tfcResultType(read, 0))));
  return true;
}

static void overwrite(Forwarding *forwarding, MlirOperation assign) {
  MlirValue handle = tfcOperand(assign, 0);
  MlirOperation hidden = assignOf(forwarding, &forwarding->unseen, handle);
  if (hidden.ptr) tfcErase(forwarding->lifter->run, hidden);
  record(forwarding, &forwarding->current, handle, assign);
  record(forwarding, &forwarding->unseen, handle, assign);
}

static void passBy(Forwarding *forwarding, TfcHandleUse use) {
  record(forwarding, &forwarding->unseen, use.handle, TFC_NO_OP);
  if (use.writes) record(forwarding, &forwarding->current, use.handle, TFC_NO_OP);
}

void tfcForwardAssignments(const TfcLifter *lifter, MlirBlock block) {
  Forwarding forwarding = {lifter};
  TFC_FOR_EACH_OP (op, block) {
    bool isPlain = tfcIsPlainAccess(op);
    if (isPlain && tfcIsOp(op, tf_AssignVariableOp)) overwrite(&forwarding, op);
    else if (!isPlain || !forwardTo(&forwarding, op))
      TFC_FOR_EACH (use, tfcHandleUses(lifter->run, op)) passBy(&forwarding, use);
  }
}
