#include "ir/rewrite.h"

#include "ir/attr.h"
#include "ir/constant.h"
#include "ir/dependence.h"
#include "ir/effects.h"
#include "ir/op.h"
#include "ir/verify_quietly.h"
#include "ir/walk.h"

void tfcNotifyChanged(TfcRun *run, MlirOperation op) {
  if (!run->rewriter.ptr) return;
  mlirRewriterBaseStartOpModification(run->rewriter, op);
  mlirRewriterBaseFinalizeOpModification(run->rewriter, op);
}

void tfcSetOperand(TfcRun *run, MlirOperation op, intptr_t index, MlirValue value) {
  mlirOperationSetOperand(op, index, value);
  tfcNotifyChanged(run, op);
}

void tfcSetOperands(TfcRun *run, MlirOperation op, TfcValues values) {
  mlirOperationSetOperands(op, values.count, values.data);
  tfcNotifyChanged(run, op);
}

void tfcSetUse(TfcRun *run, MlirOpOperand use, MlirValue value) {
  tfcSetOperand(run, tfcUser(use), tfcUseIndex(use), value);
}

void tfcReplaceUses(TfcRun *run, MlirValue old, MlirValue replacement) {
  if (old.ptr == replacement.ptr) return;
  if (run->rewriter.ptr) mlirRewriterBaseReplaceAllUsesWith(run->rewriter, old, replacement);
  else mlirValueReplaceAllUsesOfWith(old, replacement);
}

void tfcRemapOperands(TfcRun *run, MlirOperation op, const TfcMap *mapping) {
  for (intptr_t i = 0, count = tfcOperandCount(op); i < count; ++i) {
    MlirValue old = mlirOperationGetOperand(op, i), replacement = tfcMapped(mapping, old);
    if (replacement.ptr != old.ptr) tfcSetOperand(run, op, i, replacement);
  }
}

typedef struct {
  TfcRun *run;
  const TfcMap *mapping;
} Remapping;

static void remapVisited(MlirOperation op, void *data) {
  const Remapping *remapping = data;
  tfcRemapOperands(remapping->run, op, remapping->mapping);
}

void tfcRemapInside(TfcRun *run, MlirOperation root, const TfcMap *mapping) {
  if (mapping->entries.count) tfcVisit(root, remapVisited, &(Remapping){run, mapping});
}

// Shared constants are remembered by block, which holds only while constants and blocks stay put.
static void forgetConstantsOf(TfcRun *run, MlirOperation op) {
  if (run->constants.entries.count && (tfcRegionCount(op) || tfcIsConstantOp(op)))
    run->constants = (TfcMap){0};
}

static void unwatch(MlirOperation op, void *watched) {
  TfcMapEntry *entry = tfcMapFind(watched, op.ptr);
  if (entry) entry->number = 0;
}

void tfcErase(TfcRun *run, MlirOperation op) {
  if (run->watched.entries.count) {
    unwatch(op, &run->watched);
    tfcVisit(op, unwatch, &run->watched);
  }
  tfcKeepDependences(run, op);
  forgetConstantsOf(run, op);
  if (run->rewriter.ptr) mlirRewriterBaseEraseOp(run->rewriter, op);
  else mlirOperationDestroy(op);
}

void tfcEraseIfDead(TfcRun *run, MlirOperation op) {
  if (!op.ptr || !tfcIsDead(op)) return;
  TfcOps dead = TFC_OPS(op);
  TfcMap queued = {0};
  for (intptr_t i = 0; i < dead.count; ++i) {
    TfcOps producers = {0};
    TFC_FOR_EACH (input, tfcInputs(run, dead.data[i]))
      TFC_PUSH(run->arena, producers, tfcDefiningOp(input));
    tfcErase(run, dead.data[i]);
    TFC_FOR_EACH (producer, producers)
      if (producer.ptr && !tfcMapHas(&queued, producer.ptr) && tfcIsDead(producer)) {
        tfcSetAdd(run->arena, &queued, producer.ptr);
        TFC_PUSH(run->arena, dead, producer);
      }
  }
}

void tfcReplaceOp(TfcRun *run, MlirOperation op, TfcValues values) {
  for (intptr_t i = 0; i < values.count; ++i)
    if (values.data[i].ptr) tfcReplaceUses(run, tfcResult(op, i), values.data[i]);
  tfcErase(run, op);
}

bool tfcAcceptsOtherShape(MlirOpOperand use) {
  MlirOperation user = tfcUser(use);
  return tfcInDialect(user, dialect_tf) && !(tfcIsOp(user, tf_IfRegion) || tfcIsOp(user, tf_Yield));
}

// One result at a time, so that a user of two is asked about the second with the first in place.
static void replaceResultCasting(TfcBuilder *builder, MlirValue result, MlirValue value) {
  TfcRun *run = builder->run;
  MlirValue cast = {0};
  if (tfcTypeOf(value).ptr != tfcTypeOf(result).ptr)
    TFC_FOR_EACH (use, tfcUses(run, result)) {
      if (tfcAcceptsType(run, use, tfcTypeOf(value))) continue;
      if (!cast.ptr) cast = tfcCastTo(builder, value, tfcTypeOf(result));
      tfcSetUse(run, use, cast);
    }
  tfcReplaceUses(run, result, value);
}

void tfcReplaceOpCasting(TfcRun *run, MlirOperation op, TfcValues values) {
  TfcBuilder builder = tfcInPlaceOf(run, op);
  for (intptr_t i = 0; i < values.count; ++i)
    if (values.data[i].ptr) replaceResultCasting(&builder, tfcResult(op, i), values.data[i]);
  tfcErase(run, op);
}

void tfcMove(TfcBuilder *destination, MlirOperation op) {
  if (op.ptr == destination->before.ptr) {
    destination->before = tfcNextOp(op);
    return;
  }
  forgetConstantsOf(destination->run, op);
  mlirOperationRemoveFromParent(op);
  tfcInsert(destination, op);
}

TfcValues tfcMoveBody(TfcBuilder *destination, MlirBlock block) {
  MlirOperation terminator = tfcLastOp(block);
  TFC_FOR_EACH_OP (op, block)
    if (op.ptr != terminator.ptr) tfcMove(destination, op);
  return tfcOperands(destination->run, terminator);
}

void tfcDissolve(TfcRun *run, MlirOperation op) {
  TfcBuilder before = tfcBefore(run, op), builder = tfcInPlaceOf(run, op);
  TfcValues yielded = tfcMoveBody(&before, tfcBody(op, 0));
  for (intptr_t i = 0; i < yielded.count && i < tfcResultCount(op); ++i) {
    MlirValue result = tfcResult(op, i), value = yielded.data[i];
    if (tfcUsersRejectConstant(run, result, tfcConstantValue(value)))
      value = TFC_BUILD_VALUE(&builder, tfcTypeOf(value), tf_Identity, TFC_VALUES(value));
    replaceResultCasting(&builder, result, value);
  }
  tfcErase(run, op);
}

void tfcTakeRegion(TfcRun *run, MlirOperation to, intptr_t toRegion, MlirOperation from,
                   intptr_t fromRegion) {
  forgetConstantsOf(run, from);
  mlirRegionTakeBody(mlirOperationGetRegion(to, toRegion),
                     mlirOperationGetRegion(from, fromRegion));
  tfcNotifyChanged(run, to);
}

MlirOperation tfcRebuild(TfcRun *run, MlirOperation op, TfcValues operands, TfcTypes results) {
  TfcBuilder builder = tfcBefore(run, op);
  MlirOperation rebuilt = TFC_BUILD(&builder, kTfcUnknownOp, operands, results, tfcAttrs(run, op),
                                    tfcRegionCount(op), tfcOpName(op).data);
  for (intptr_t i = 0; i < tfcRegionCount(op); ++i) tfcTakeRegion(run, rebuilt, i, op, i);
  return rebuilt;
}
