#include "analysis/deadness.h"

#include "dialect/tf_executor/islands.h"

// The conjunction of two conditions, one arm of a predicate, or else opaque.
typedef struct TfcConditionNode {
  TfcCondition left, right;
  MlirValue predicate;
  intptr_t armCount;
} Node;

struct TfcDeadness {
  TfcRun *run;
  TfcMap ofValue;
  // Keyed by two conditions, by a predicate and an arm, and by a frame's name and constancy.
  TfcMap conjunctions, arms, frames;
};

TfcCondition tfcConditionOf(const TfcDeadness *deadness, MlirValue value) {
  return tfcMapGet(&deadness->ofValue, value.ptr);
}

static TfcCondition opaque(TfcDeadness *deadness) { return TFC_NEW(deadness->run->arena, Node, 1); }

static TfcCondition intern(TfcDeadness *deadness, TfcMap *map, const void *key,
                           const void *secondKey, Node node) {
  TfcMapEntry *entry = tfcMapAtPair(deadness->run->arena, map, key, secondKey);
  if (!entry->value) {
    entry->value = TFC_NEW(deadness->run->arena, Node, 1);
    *(Node *)entry->value = node;
  }
  return entry->value;
}

static bool plainlyImplies(TfcCondition a, TfcCondition b) {
  return b == TFC_ALWAYS || a == b || (a && (a->left == b || a->right == b));
}

static TfcCondition both(TfcDeadness *deadness, TfcCondition a, TfcCondition b) {
  if (plainlyImplies(a, b)) return a;
  if (plainlyImplies(b, a)) return b;
  const TfcMapEntry *swapped = tfcMapFindPair(&deadness->conjunctions, b, a);
  return swapped ? swapped->value : intern(deadness, &deadness->conjunctions, a, b, (Node){a, b});
}

static TfcCondition ofAllInputs(TfcDeadness *deadness, MlirOperation op) {
  TfcCondition all = TFC_ALWAYS;
  TFC_FOR_EACH (input, tfcInputs(deadness->run, op))
    all = both(deadness, all, tfcConditionOf(deadness, input));
  return all;
}

// A Merge of all the arms of one predicate is live whenever its Switch is. Dead controls do not
// count.
static TfcCondition ofMerge(TfcDeadness *deadness, MlirOperation merge) {
  TfcMap arms = {0};
  TfcCondition firstArm = NULL, firstOuter = NULL;
  for (intptr_t i = 0, count = tfcDataOperandCount(merge); i < count; ++i) {
    TfcCondition input = tfcConditionOf(deadness, tfcOperand(merge, i));
    TfcCondition arm = input && input->right ? input->right : input;
    if (!arm || !arm->predicate.ptr) return opaque(deadness);
    if (!i) {
      firstArm = arm;
      firstOuter = input->left;
    }
    if (arm->predicate.ptr != firstArm->predicate.ptr || arm->armCount != firstArm->armCount ||
        input->left != firstOuter)
      return opaque(deadness);
    tfcSetAdd(deadness->run->arena, &arms, arm);
  }
  return firstArm && arms.entries.count == firstArm->armCount ? firstOuter : opaque(deadness);
}

// The condition of the op's control result.
static TfcCondition ofOp(TfcDeadness *deadness, MlirOperation op) {
  if (tfcIsOp(op, tf_executor_Merge)) return ofMerge(deadness, op);
  if (TFC_IS_ANY_OP(op, tf_executor_Exit, tf_executor_NextIteration_Source))
    return opaque(deadness);
  TfcCondition inputs = ofAllInputs(deadness, op);
  // It fires on dead inputs too, but within a loop it does so once an iteration.
  if (tfcIsOp(op, tf_executor_ControlTrigger)) return inputs ? opaque(deadness) : TFC_ALWAYS;
  if (!tfcIsOp(op, tf_executor_Enter)) return inputs;
  TfcCondition frame = intern(deadness, &deadness->frames, tfcAttr(op, attr_frame_name).ptr,
                              tfcNumberKey(tfcBoolAttr(op, attr_is_constant)), (Node){0});
  return both(deadness, inputs, frame);
}

static void visit(TfcDeadness *deadness, MlirOperation op) {
  TfcCondition own = ofOp(deadness, op);
  bool switches = TFC_IS_ANY_OP(op, tf_executor_Switch, tf_executor__SwitchN);
  intptr_t armCount = switches ? tfcResultCount(op) - 1 : 0;
  for (intptr_t i = 0; i < tfcResultCount(op); ++i) {
    TfcCondition condition = own;
    if (i < armCount) {
      // An index out of range selects the last arm, which therefore depends on their number.
      MlirValue predicate = tfcOperand(op, 1);
      const void *arm = tfcNumberKey(i + 1 < armCount ? i : -armCount);
      Node node = {.predicate = predicate, .armCount = armCount};
      condition = both(deadness, own, intern(deadness, &deadness->arms, predicate.ptr, arm, node));
    }
    if (condition)
      tfcMapSet(deadness->run->arena, &deadness->ofValue, tfcResult(op, i).ptr, condition);
  }
}

TfcDeadness *tfcDeadness(TfcRun *run, MlirOperation graph) {
  TfcDeadness *deadness = TFC_NEW(run->arena, TfcDeadness, 1);
  deadness->run = run;
  if (tfcHasV1ControlFlow(graph))
    TFC_FOR_EACH_OP (op, tfcBody(graph, 0)) visit(deadness, op);
  return deadness;
}
