// Changing the IR. Under MLIR's greedy driver every change has to go through these.
#pragma once
#include "ir/builder.h"

// For a change made to `op` with the C API itself.
void tfcNotifyChanged(TfcRun *run, MlirOperation op);

void tfcSetOperand(TfcRun *run, MlirOperation op, intptr_t index, MlirValue value);
void tfcSetOperands(TfcRun *run, MlirOperation op, TfcValues values);
void tfcSetUse(TfcRun *run, MlirOpOperand use, MlirValue value);
void tfcReplaceUses(TfcRun *run, MlirValue old, MlirValue replacement);
// Redirects the operands of `op` by `mapping` (value to value).
void tfcRemapOperands(TfcRun *run, MlirOperation op, const TfcMap *mapping);
// The same for the ops within `root`. It costs as much as `root`,
// however many uses the values have elsewhere.
void tfcRemapInside(TfcRun *run, MlirOperation root, const TfcMap *mapping);

// No result may have a use left. An island goes on waiting for what the op used (dependence.h).
void tfcErase(TfcRun *run, MlirOperation op);
// Erases the op if it is unused and has no effects, and then the producers that this leaves so.
void tfcEraseIfDead(TfcRun *run, MlirOperation op);
// One value for each result, or null for an unused one. Erases the op.
void tfcReplaceOp(TfcRun *run, MlirOperation op, TfcValues values);
// The same for values whose types are only compatible with the results'. Users that insist on the
// old type get a tf.Cast.
void tfcReplaceOpCasting(TfcRun *run, MlirOperation op, TfcValues values);
// Whether the user is of a kind that lets an operand's type become more or less precise.
bool tfcAcceptsOtherShape(MlirOpOperand use);

void tfcMove(TfcBuilder *destination, MlirOperation op);
// Moves all ops of a block but the terminator, whose operands it returns.
TfcValues tfcMoveBody(TfcBuilder *destination, MlirBlock block);
// Replaces an op by the contents of its one block, and its results by what that block yields. A
// constant that a user would reject goes through a tf.Identity: it only fails if that user runs.
void tfcDissolve(TfcRun *run, MlirOperation op);
// Moves the blocks of a region into an empty region.
void tfcTakeRegion(TfcRun *run, MlirOperation to, intptr_t toRegion, MlirOperation from,
                   intptr_t fromRegion);
// A new op before `op` with its name, location, attributes and regions. The caller replaces `op`.
MlirOperation tfcRebuild(TfcRun *run, MlirOperation op, TfcValues operands, TfcTypes results);
