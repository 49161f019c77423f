// Finds the scope of each node: the join of its inputs'. A Switch adds a side, and a Merge removes
// one.
#include "dialect/tf_executor/model_form.h"
#include "pass/functionalize/conditionals.h"

typedef struct {
  TfcScopes *scopes;
  TfcDraft *draft;
  TfcRun *run;
  TfcMap scopeOfValues; // Absent for what is always live.
  TfcMap originals;     // The results of Identities, to what the first of their chain reads.
  TfcMap sources;       // The same through Switches too.
  TfcPlaces places;
} Placing;

static TfcScope *scopeOf(Placing *placing, MlirValue value) {
  TfcScope *scope = tfcMapGet(&placing->scopeOfValues, value.ptr);
  return scope ? scope : &placing->scopes->root;
}

static void setScope(Placing *placing, MlirValue value, TfcScope *scope) {
  if (scope->choice) tfcMapSet(placing->run->arena, &placing->scopeOfValues, value.ptr, scope);
}

static TfcPlace *addPlace(Placing *placing, MlirOperation node, TfcScope *scope) {
  TfcPlace *place = TFC_NEW(placing->run->arena, TfcPlace, 1);
  *place = (TfcPlace){node, scope};
  TFC_PUSH(placing->run->arena, placing->places, place);
  return place;
}

static TfcScope *scopeOfInputs(Placing *placing, MlirOperation node, TfcValues inputs) {
  TfcScope *scope = &placing->scopes->root;
  TFC_FOR_EACH (input, inputs)
    if (scope) scope = tfcJoinScopes(placing->scopes, node, scope, scopeOf(placing, input));
  return scope;
}

static void forward(Placing *placing, TfcMap *map, MlirValue result, MlirValue input) {
  if (input.ptr) tfcMapSet(placing->run->arena, map, result.ptr, tfcMapped(map, input).ptr);
}

static bool placeSwitch(Placing *placing, MlirOperation op, TfcScope *scope) {
  TfcDraft *draft = placing->draft;
  MlirValue predicate = tfcMapped(&placing->originals, tfcOperand(op, 1));
  intptr_t count = tfcResultCount(op) - 1;
  if (!count) return tfcDecline(draft, op, "has no outputs");
  if (!tfcCheckCrossing(draft, op, predicate) ||
      !tfcCheckCrossingAs(draft, op, predicate,
                          tfcScalarType(tfcElementType(tfcTypeOf(predicate)))))
    return false;
  for (intptr_t i = 0; i < count; ++i)
    if (!tfcCheckCrossing(draft, op, tfcResult(op, i)) ||
        !tfcCheckCrossingAs(draft, op, tfcOperand(op, 0), tfcResultType(op, i)))
      return false;
  TfcChoice *choice = tfcChoiceIn(placing->scopes, scope, predicate, count);
  for (intptr_t i = 0; i < count; ++i) {
    setScope(placing, tfcResult(op, i), &choice->sides[i]);
    forward(placing, &placing->sources, tfcResult(op, i), tfcOperand(op, 0));
  }
  setScope(placing, tfcControlOf(op), scope);
  addPlace(placing, op, scope);
  return true;
}

static bool placeMerge(Placing *placing, MlirOperation merge) {
  TfcArena *arena = placing->run->arena;
  intptr_t count = tfcDataOperandCount(merge);
  TfcInts sides = TFC_SIZED(arena, TfcInts, count);
  TfcScope **inputs = TFC_NEW(arena, TfcScope *, count);
  for (intptr_t i = 0; i < count; ++i) inputs[i] = scopeOf(placing, tfcOperand(merge, i));
  TfcChoice *choice = tfcMergedChoice(placing->scopes, merge, inputs, sides);
  if (!choice || !tfcCheckCrossing(placing->draft, merge, tfcResult(merge, 0))) return false;
  for (intptr_t i = 0; i < count; ++i)
    if (!tfcCheckCrossingAs(placing->draft, merge, tfcOperand(merge, i), tfcResultType(merge, 0)))
      return false;
  if (!tfcShapesCompatible(tfcResultType(merge, 1), tfcScalarType(tfcI32(placing->run))))
    return tfcDecline(placing->draft, merge, "has a value_index that is no scalar");
  addPlace(placing, merge, choice->sides)->sides = sides;
  TFC_FOR_EACH_RESULT (result, merge) setScope(placing, result, choice->outer);
  return true;
}

static bool anyInBranch(Placing *placing, TfcValues values) {
  TFC_FOR_EACH (value, values)
    if (scopeOf(placing, value)->choice) return true;
  return false;
}

// The side that a predicate is on wherever `scope` is live, or -1.
static intptr_t knownSide(Placing *placing, MlirValue predicate, const TfcScope *scope) {
  MlirValue source = tfcMapped(&placing->sources, predicate);
  const TfcMapEntry *known = tfcMapFind(&placing->draft->knownSides, source.ptr);
  if (known) return known->number;
  for (; scope->choice; scope = scope->choice->outer)
    if (tfcMapped(&placing->sources, scope->choice->predicate).ptr == source.ptr)
      return tfcSideOf(scope);
  return -1;
}

// The gradient of a loop in a branch switches on that branch's predicate again, and never merges.
static void tellLoop(Placing *placing, MlirOperation node, const TfcScope *scope) {
  MlirOperation loop = tfcIsIsland(node) ? tfcWrappedOp(node) : TFC_NO_OP;
  const TfcOps *functions = tfcMapGet(&placing->draft->parts, loop.ptr);
  if (!functions || !tfcIsOp(loop, tf_While)) return;
  MlirOperation body = TFC_LAST(*functions), fetch = tfcTerminator(tfcSoleGraph(body), 0);
  for (intptr_t i = 0; i < tfcOperandCount(loop); ++i) {
    MlirValue argument = tfcArgument(tfcBody(body, 0), i);
    if (!tfcHasElements(tfcTypeOf(argument), kTfcBool) || tfcOperand(fetch, i).ptr != argument.ptr)
      continue;
    intptr_t side = knownSide(placing, tfcOperand(loop, i), scope);
    if (side >= 0)
      tfcMapAt(placing->run->arena, &placing->draft->knownSides, argument.ptr)->number = side;
  }
}

static bool checkFetch(Placing *placing, MlirOperation fetch) {
  TFC_FOR_EACH_OPERAND (value, fetch) {
    if (tfcIsControl(value)) break;
    for (TfcScope *scope = scopeOf(placing, value); scope->choice; scope = scope->choice->outer)
      if (knownSide(placing, scope->choice->predicate, &placing->scopes->root) != tfcSideOf(scope))
        return tfcDecline(placing->draft, tfcDefiningOp(value),
                          "gives a value that leaves its branch without a Merge");
  }
  return true;
}

static bool place(Placing *placing, MlirOperation node) {
  TfcRun *run = placing->run;
  TfcValues inputs = tfcInputs(run, node);
  if (tfcIsOp(node, tf_executor_Merge)) return placeMerge(placing, node);
  if (tfcIsOp(node, tf_executor_fetch)) return checkFetch(placing, node);
  if (tfcIsPlainPin(node) && anyInBranch(placing, inputs)) return tfcDropPin(placing->draft, node);
  if (tfcIsOp(node, tf_executor_ControlTrigger)) {
    // It runs even if its inputs are dead, as an op after the If does.
    TfcBuilder builder = tfcBefore(run, node);
    MlirOperation noOp = tfcBuildNode(&builder, (TfcOpSpec){tf_NoOp}, inputs);
    addPlace(placing, noOp, &placing->scopes->root);
    tfcReplaceOp(run, node, tfcResults(run, noOp));
    return true;
  }
  TfcScope *scope = scopeOfInputs(placing, node, inputs);
  if (!scope) return false;
  if (tfcIsSwitch(node)) return placeSwitch(placing, node, scope);
  if (scope->choice && tfcPinIn(node).ptr)
    return tfcDecline(placing->draft, node, "names a node that is fed inside a branch");
  forward(placing, &placing->originals, tfcResult(node, 0), tfcIdentityInput(node));
  forward(placing, &placing->sources, tfcResult(node, 0), tfcIdentityInput(node));
  tellLoop(placing, node, scope);
  addPlace(placing, node, scope);
  TFC_FOR_EACH_RESULT (result, node) setScope(placing, result, scope);
  return true;
}

MlirValue tfcIdentityInput(MlirOperation node) {
  MlirOperation op = tfcIsIsland(node) ? tfcWrappedOp(node) : TFC_NO_OP;
  return tfcIsOp(op, tf_Identity) && !tfcReadsReference(op) ? tfcOperand(op, 0) : TFC_NO_VALUE;
}

bool tfcPlaceNodes(TfcScopes *scopes, MlirOperation graph, TfcPlaces *places) {
  Placing placing = {scopes, scopes->draft, scopes->draft->run};
  TFC_FOR_EACH_OP (node, tfcBody(graph, 0))
    if (!place(&placing, node)) return false;
  *places = placing.places;
  return true;
}
