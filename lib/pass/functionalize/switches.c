// Removes Switches and pivots, and keeps the order that they imposed.
#include "pass/functionalize/conditionals.h"

typedef struct {
  TfcRun *run;
  MlirBlock block;
  TfcMap originals; // The results of Identities, to what the first of their chain reads.
  TfcMap guarded;   // Those among them with a control edge somewhere in that chain.
  TfcMap pivots;
} Removal;

// The control that is ready when the Switch is. Null if its data and its If see to that.
static MlirValue controlFor(Removal *removal, const TfcPlace *place) {
  TfcRun *run = removal->run;
  TfcValues operands = tfcOperands(run, place->node);
  TfcValues controls = TFC_SLICE(operands, 2, operands.count);
  bool isAwaited = tfcIsUsed(tfcControlOf(place->node));
  for (intptr_t i = 0; i < 2; ++i) {
    MlirOperation producer = tfcDefiningNode(removal->block, operands.data[i]);
    bool isBypassed = i == 1 && tfcMapHas(&removal->guarded, operands.data[i].ptr);
    if (producer.ptr && (isAwaited || isBypassed))
      TFC_PUSH(run->arena, controls, tfcControlOf(producer));
  }
  if (controls.count == 1) return *controls.data;
  if (!controls.count && !isAwaited) return TFC_NO_VALUE;
  TfcBuilder builder = tfcBefore(run, place->node);
  MlirOperation noOp = tfcBuildNode(&builder, (TfcOpSpec){tf_NoOp}, controls);
  tfcAddMember(run, place->branching, place->scope, noOp);
  return tfcControlOf(noOp);
}

static bool switchesPredicate(const Removal *removal, MlirOperation op) {
  return !tfcMapHas(&removal->guarded, tfcOperand(op, 0).ptr) &&
         tfcMapped(&removal->originals, tfcOperand(op, 0)).ptr ==
             tfcMapped(&removal->originals, tfcOperand(op, 1)).ptr;
}

static void removeSwitch(Removal *removal, TfcPlace *place) {
  TfcRun *run = removal->run;
  MlirOperation op = place->node;
  TfcBuilder builder = tfcBefore(run, op);
  MlirValue control = controlFor(removal, place), data = tfcOperand(op, 0), typed = data;
  TfcMap users = {0};
  for (intptr_t i = 0; i + 1 < tfcResultCount(op); ++i) {
    MlirValue result = tfcResult(op, i);
    if (!tfcIsUsed(result)) continue;
    TFC_FOR_EACH_USE (use, result)
      tfcSetAdd(run->arena, &users, tfcAncestorIn(removal->block, tfcUser(use)).ptr);
    if (tfcTypeOf(typed).ptr != tfcTypeOf(result).ptr) {
      typed = tfcRetyped(&builder, data, tfcTypeOf(result));
      if (typed.ptr != data.ptr)
        tfcAddMember(run, place->branching, place->scope, tfcDefiningOp(typed));
    }
    tfcReplaceUses(run, result, typed);
  }
  TFC_FOR_EACH (entry, users.entries) {
    MlirOperation user = {(void *)entry.key};
    if (control.ptr) tfcShimAppendOperand(user, control);
    else if (switchesPredicate(removal, op)) tfcSetAdd(run->arena, &removal->pivots, user.ptr);
  }
  tfcReplaceUses(run, tfcControlOf(op), control.ptr ? control : tfcControlOf(op));
}

// It only put the nodes that wait for it into their branch.
static bool isSpentPivot(const Removal *removal, MlirOperation node) {
  return tfcMapHas(&removal->pivots, node.ptr) && tfcIdentityInput(node).ptr &&
         !tfcOperandCount(node) && !tfcIsUsed(tfcResult(node, 0));
}

static void noteIdentity(Removal *removal, MlirOperation node) {
  TfcArena *arena = removal->run->arena;
  MlirValue input = tfcIdentityInput(node), result = tfcResult(node, 0);
  if (!input.ptr) return;
  tfcMapSet(arena, &removal->originals, result.ptr, tfcMapped(&removal->originals, input).ptr);
  if (tfcOperandCount(node) || tfcMapHas(&removal->guarded, input.ptr))
    tfcSetAdd(arena, &removal->guarded, result.ptr);
}

static void dropControls(TfcRun *run, MlirOperation node, const TfcMap *spent) {
  TfcValues kept = {0};
  TFC_FOR_EACH_OPERAND (operand, node)
    if (!tfcMapHas(spent, tfcDefiningOp(operand).ptr)) TFC_PUSH(run->arena, kept, operand);
  if (kept.count < tfcOperandCount(node)) tfcSetOperands(run, node, kept);
}

void tfcRemoveSwitches(TfcRun *run, MlirBlock block, TfcPlaces places) {
  Removal removal = {run, block};
  TfcMap spent = {0};
  TFC_FOR_EACH (place, places) {
    MlirOperation node = place->node;
    if (!node.ptr) continue;
    dropControls(run, node, &spent);
    if (tfcIsSwitch(node)) removeSwitch(&removal, place);
    if (tfcIsSwitch(node) || isSpentPivot(&removal, node)) {
      tfcSetAdd(run->arena, &spent, node.ptr);
      place->node = TFC_NO_OP;
    } else {
      noteIdentity(&removal, node);
    }
  }
  dropControls(run, tfcLastOp(block), &spent);
  TFC_FOR_EACH_REVERSED (entry, spent.entries) tfcErase(run, (MlirOperation){(void *)entry.key});
}
