#include "pass/functionalize/scopes.h"

typedef TFC_VECTOR(TfcScope *) Path;

static TfcScope *parentOf(const TfcScope *scope) { return scope->choice->outer; }

TfcScope *tfcScopeAtDepth(TfcScope *scope, intptr_t depth) {
  while (scope->depth > depth) scope = scope->jump->depth >= depth ? scope->jump : parentOf(scope);
  return scope;
}

static TfcScope *commonAncestor(TfcScope *a, TfcScope *b) {
  a = tfcScopeAtDepth(a, b->depth);
  b = tfcScopeAtDepth(b, a->depth);
  while (a != b) {
    bool canJump = a->jump != b->jump;
    a = canJump ? a->jump : parentOf(a);
    b = canJump ? b->jump : parentOf(b);
  }
  return a;
}

TfcChoice *tfcChoiceIn(TfcScopes *scopes, TfcScope *outer, MlirValue predicate,
                       intptr_t sideCount) {
  TfcArena *arena = scopes->draft->run->arena;
  const void *key = tfcPairKey(arena, &scopes->choices, predicate.ptr, tfcNumberKey(sideCount));
  TfcMapEntry *entry = tfcMapAtPair(arena, &scopes->choices, outer, key);
  if (entry->value) return entry->value;
  TfcChoice *choice = entry->value = TFC_NEW(arena, TfcChoice, 1);
  *choice = (TfcChoice){outer, predicate, sideCount, TFC_NEW(arena, TfcScope, sideCount)};
  // Skew-binary jumps: two of one length make one of twice that.
  TfcScope *far = outer->jump ? outer->jump->jump : NULL;
  bool doubles = far && outer->depth - outer->jump->depth == outer->jump->depth - far->depth;
  for (intptr_t i = 0; i < sideCount; ++i)
    choice->sides[i] = (TfcScope){choice, outer->depth + 1, doubles ? far : outer};
  return choice;
}

// Innermost first, without `ancestor`.
static Path pathUpTo(TfcScopes *scopes, TfcScope *scope, const TfcScope *ancestor) {
  Path path = {0};
  for (; scope != ancestor; scope = parentOf(scope))
    TFC_PUSH(scopes->draft->run->arena, path, scope);
  return path;
}

// The same side of the same predicate, within another scope.
static TfcScope *graft(TfcScopes *scopes, TfcScope *outer, const TfcScope *step) {
  const TfcChoice *choice = step->choice;
  return &tfcChoiceIn(scopes, outer, choice->predicate, choice->sideCount)->sides[tfcSideOf(step)];
}

static TfcMapEntry *entryOfStep(TfcScopes *scopes, TfcMap *steps, const TfcScope *step) {
  return tfcMapAtPair(scopes->draft->run->arena, steps, step->choice->predicate.ptr,
                      tfcNumberKey(step->choice->sideCount));
}

TfcScope *tfcJoinScopes(TfcScopes *scopes, MlirOperation node, TfcScope *a, TfcScope *b) {
  if (tfcScopeAtDepth(a, b->depth) == b) return a;
  if (tfcScopeAtDepth(b, a->depth) == a) return b;
  const TfcMapEntry *known = tfcMapFindPair(&scopes->joins, a, b);
  if (known) return known->value;
  TfcScope *common = commonAncestor(a, b), *join = a->depth >= b->depth ? a : b;
  Path missing = pathUpTo(scopes, join == a ? b : a, common);
  TfcMap steps = {0};
  TFC_FOR_EACH (step, pathUpTo(scopes, join, common))
    entryOfStep(scopes, &steps, step)->value = step;
  TFC_FOR_EACH_REVERSED (step, missing) {
    const TfcScope *present = entryOfStep(scopes, &steps, step)->value;
    if (!present) {
      join = graft(scopes, join, step);
    } else if (tfcSideOf(present) != tfcSideOf(step)) {
      tfcDecline(scopes->draft, node, "has inputs from different sides of one predicate");
      scopes->draft->obstacle->predicate = mlirValueGetLocation(step->choice->predicate);
      return NULL;
    }
  }
  tfcMapAtPair(scopes->draft->run->arena, &scopes->joins, a, b)->value = join;
  return join;
}

// The step of `path` whose predicate `other` has on another side.
static const TfcScope *differingStep(TfcScopes *scopes, Path path, Path other) {
  TfcMap steps = {0};
  TFC_FOR_EACH (step, other) entryOfStep(scopes, &steps, step)->value = step;
  TFC_FOR_EACH (step, path) {
    const TfcScope *same = entryOfStep(scopes, &steps, step)->value;
    if (same && tfcSideOf(same) != tfcSideOf(step)) return step;
  }
  return NULL;
}

// For inputs whose Switches were applied in different orders: takes the predicate of `merged` out
// of the path, and gives its side if the rest is just `others`. Otherwise -1.
static intptr_t sideBesides(TfcScopes *scopes, Path path, const TfcScope *merged, Path others) {
  TfcMap steps = {0};
  TFC_FOR_EACH (step, path) entryOfStep(scopes, &steps, step)->value = step;
  TFC_FOR_EACH (step, others) {
    const TfcScope *same = entryOfStep(scopes, &steps, step)->value;
    if (!same || (step != merged && tfcSideOf(same) != tfcSideOf(step))) return -1;
  }
  if (path.count != others.count || path.count != steps.entries.count) return -1;
  return tfcSideOf(entryOfStep(scopes, &steps, merged)->value);
}

static TfcChoice *mergedChoiceOfSets(TfcScopes *scopes, TfcScope *const *inputs, TfcInts sides) {
  TfcScope *outer = inputs[0];
  for (intptr_t i = 1; i < sides.count; ++i) outer = commonAncestor(outer, inputs[i]);
  Path first = pathUpTo(scopes, inputs[0], outer);
  const TfcScope *merged = differingStep(scopes, first, pathUpTo(scopes, inputs[1], outer));
  if (!merged) return NULL;
  for (intptr_t i = 0; i < sides.count; ++i)
    sides.data[i] = sideBesides(scopes, pathUpTo(scopes, inputs[i], outer), merged, first);
  TFC_FOR_EACH_REVERSED (step, first)
    if (step != merged) outer = graft(scopes, outer, step);
  return tfcChoiceIn(scopes, outer, merged->choice->predicate, merged->choice->sideCount);
}

TfcChoice *tfcMergedChoice(TfcScopes *scopes, MlirOperation merge, TfcScope *const *inputs,
                           TfcInts sides) {
  TfcChoice *choice = inputs[0]->choice;
  for (intptr_t i = 0; choice && i < sides.count; ++i)
    if (inputs[i]->choice == choice) sides.data[i] = tfcSideOf(inputs[i]);
    else choice = NULL;
  if (!choice && sides.count > 1) choice = mergedChoiceOfSets(scopes, inputs, sides);
  TfcInts distinct = tfcIntsCopy(scopes->draft->run->arena, sides);
  tfcIntsSortUnique(&distinct);
  if (choice && sides.count == choice->sideCount && distinct.count == sides.count &&
      *distinct.data == 0)
    return choice;
  tfcDecline(scopes->draft, merge, "must take one input from each side of one predicate");
  return NULL;
}
