#include "pass/break_up.h"

#include "analysis/deadness.h"
#include "dialect/tf_executor/islands.h"
#include "dialect/tf_executor/model_form.h"
#include "ir/dependence.h"
#include "ops/flow/calls.h"

typedef struct {
  TfcRun *run;
  const TfcSideEffects *effects;
  MlirBlock graphBody;
  TfcEdgePolicy policy;
  const TfcDeadness *deadness; // Null if nothing in the graph can be dead.
  // For each graph-level op that used data of a split island, a TfcValues * of the controls that
  // it now has to wait for, from the last island to the first.
  TfcMap awaited;
} BreakUp;

// An op of the island that is being split.
typedef struct {
  MlirOperation op;
  bool isSource, isSink, hasEffects;
  TfcOps earlier;    // What it follows in the island, apart from its inputs.
  MlirValue control; // Of its new island.
} Member;

typedef struct {
  TFC_VECTOR(Member) list;
  TfcMap positions;
} Members;

static bool isStatefulControlFlow(MlirOperation op) {
  return TFC_IS_ANY_OP(op, tf_If, tf_Case, tf_While) &&
         !tfcAsBool(tfcAttr(op, attr_is_stateless), true);
}

static bool willBeSplit(MlirOperation island) {
  return !tfcWrappedOp(island).ptr && !tfcIsEmptyBody(island) && !tfcHoldsControlResult(island);
}

static Member *findMember(const Members *members, MlirOperation op) {
  intptr_t position = op.ptr ? tfcMapIndex(&members->positions, op.ptr) : -1;
  return position < 0 ? NULL : &members->list.data[position];
}

static bool hasEffects(const TfcSideEffects *effects, MlirOperation op) {
  return tfcHasEffects(effects, op) && !tfcIsOp(op, tf__TfcName);
}

// An op that can stop the program, though the analysis does not order it for that. If it fails, the
// effects before it must have happened, and those after it must not.
static bool isCheck(const TfcSideEffects *effects, MlirOperation op) {
  return tfcChecksNumerics(effects, op) ||
         (tfcMayHaveCallees(op) && tfcHasEffects(effects, op) && !tfcIsOrdered(effects, op));
}

// Whether parts of it may run before its operands are there, or after its results are.
static bool runsInParts(const BreakUp *breakUp, const Member *member) {
  return isStatefulControlFlow(member->op) ||
         (breakUp->policy == kTfcForRuntime && member->hasEffects && tfcMayHaveCallees(member->op));
}

typedef struct {
  MlirOperation latest;
  TfcOps since;    // The ordered effects after it.
  TfcMap followed; // Those of them that another follows.
} Checks;

static TfcOps effectsBefore(const BreakUp *breakUp, const Members *members, Checks *checks,
                            const Member *member) {
  TfcArena *arena = breakUp->run->arena;
  TfcOps earlier = {0};
  TFC_FOR_EACH (predecessor, tfcPredecessors(breakUp->effects, member->op)) {
    if (!findMember(members, predecessor)) continue;
    TFC_PUSH(arena, earlier, predecessor);
    tfcSetAdd(arena, &checks->followed, predecessor.ptr);
  }
  if (!member->hasEffects) return earlier;
  bool followsCheck = false;
  TFC_FOR_EACH (op, earlier) followsCheck |= op.ptr == checks->latest.ptr;
  if (checks->latest.ptr && !followsCheck) TFC_PUSH(arena, earlier, checks->latest);
  if (isCheck(breakUp->effects, member->op)) {
    TFC_FOR_EACH (op, checks->since)
      if (!tfcMapHas(&checks->followed, op.ptr)) TFC_PUSH(arena, earlier, op);
    *checks = (Checks){member->op};
  } else if (tfcIsOrdered(breakUp->effects, member->op)) {
    TFC_PUSH(arena, checks->since, member->op);
  }
  return earlier;
}

// A source waits for nothing in the island, and nothing there waits for a sink.
static Members findSourcesAndSinks(const BreakUp *breakUp, MlirOperation island) {
  TfcRun *run = breakUp->run;
  Members members = {0};
  Checks checks = {0};
  TFC_FOR_EACH (op, tfcBodyOps(run, tfcBody(island, 0))) {
    Member member = {op, true, true, hasEffects(breakUp->effects, op)};
    member.earlier = effectsBefore(breakUp, &members, &checks, &member);
    TFC_FOR_EACH (earlier, member.earlier)
      member.isSource = findMember(&members, earlier)->isSink = false;
    TFC_FOR_EACH (input, tfcInputs(run, op)) {
      Member *producer = findMember(&members, tfcDefiningOp(input));
      if (!producer) continue;
      if (!runsInParts(breakUp, &member)) member.isSource = false;
      if (breakUp->policy == kTfcForRuntime ? !producer->hasEffects
                                            : !runsInParts(breakUp, producer))
        producer->isSink = false;
    }
    tfcSetAdd(run->arena, &members.positions, op.ptr);
    TFC_PUSH_OWNED(run->arena, members.list, member);
  }
  return members;
}

// One control that stands for all of these; none for none.
static TfcValues joinControls(TfcBuilder *builder, TfcValues controls) {
  if (controls.count < 2) return controls;
  MlirOperation noOp = TFC_BUILD(builder, tf_NoOp);
  return tfcResults(builder->run, tfcWrapInIsland(builder, noOp, controls));
}

// The island's own controls, and those of the ops whose results it hands on.
static TfcValues incomingControls(TfcBuilder *builder, MlirOperation island) {
  TfcRun *run = builder->run;
  TfcValues controls = tfcOperands(run, island);
  TFC_FOR_EACH (value, tfcOperands(run, tfcTerminator(island, 0)))
    if (tfcDefiningBlock(value).ptr == builder->block.ptr)
      TFC_PUSH(run->arena, controls, tfcControlFollowing(builder, value));
  return controls;
}

// For each condition, how many sources have an input of it. TFC_ALWAYS counts them all.
static TfcMap countGuardedSources(const BreakUp *breakUp, Members members) {
  TfcRun *run = breakUp->run;
  TfcMap counts = {0}, seen = {0};
  TFC_FOR_EACH (member, members.list) {
    if (!member.isSource) continue;
    ++tfcMapAt(run->arena, &counts, TFC_ALWAYS)->number;
    TFC_FOR_EACH (input, tfcInputs(run, member.op)) {
      TfcCondition condition = tfcConditionOf(breakUp->deadness, input);
      if (condition && !tfcMapAtPair(run->arena, &seen, member.op.ptr, condition)->number++)
        ++tfcMapAt(run->arena, &counts, condition)->number;
    }
  }
  return counts;
}

// One dead input kills a whole island. Its sources have to wait for each captured value that may
// be dead, unless they all do so already.
static void addGuards(const BreakUp *breakUp, TfcBuilder *builder, MlirOperation island,
                      Members members, TfcValues *controls, TfcMap *followed) {
  TfcRun *run = breakUp->run;
  TfcMap guarded = countGuardedSources(breakUp, members);
  intptr_t all = tfcMapAt(run->arena, &guarded, TFC_ALWAYS)->number;
  TfcValues awaited = tfcOperands(run, island);
  TFC_PUSH_ALL(run->arena, awaited, tfcOperands(run, tfcTerminator(island, 0)));
  TFC_FOR_EACH (value, awaited)
    tfcMapAt(run->arena, &guarded, tfcConditionOf(breakUp->deadness, value))->number = all;
  TFC_FOR_EACH (value, tfcCaptures(run, island)) {
    TfcMapEntry *sources = tfcMapAt(run->arena, &guarded, tfcConditionOf(breakUp->deadness, value));
    if (sources->number == all) continue;
    sources->number = all;
    tfcSetAdd(run->arena, followed, value.ptr);
    TFC_PUSH(run->arena, *controls, tfcControlFollowing(builder, value));
  }
}

// The values without which `op` cannot start, as far as its island tells.
static void addNeededValues(TfcRun *run, MlirOperation op, TfcMap *values) {
  TfcMap needed = {0};
  tfcSetAdd(run->arena, &needed, op.ptr);
  for (intptr_t i = 0; i < needed.entries.count; ++i) {
    MlirOperation user = {(void *)needed.entries.data[i].key};
    if (tfcMayHaveCallees(user)) continue;
    TFC_FOR_EACH_OPERAND (value, user) {
      tfcSetAdd(run->arena, values, value.ptr);
      if (tfcDefiningOp(value).ptr && tfcDefiningBlock(value).ptr == mlirOperationGetBlock(op).ptr)
        tfcSetAdd(run->arena, &needed, tfcDefiningOp(value).ptr);
    }
  }
}

// What an island captures may stand for an effect, which its own effects have to follow. The values
// of islands that are yet to be split bring their controls by themselves.
static void awaitCaptures(TfcBuilder *builder, MlirOperation island, Members members,
                          TfcValues *controls, TfcMap awaited) {
  TfcRun *run = builder->run;
  const Member *first = NULL;
  intptr_t effects = 0;
  for (intptr_t i = members.list.count - 1; i >= 0; --i)
    if (members.list.data[i].hasEffects) {
      first = &members.list.data[i];
      effects += !first->earlier.count;
    }
  if (!first) return;
  TFC_FOR_EACH (control, *controls) tfcSetAdd(run->arena, &awaited, control.ptr);
  TFC_FOR_EACH (value, tfcOperands(run, tfcTerminator(island, 0)))
    tfcSetAdd(run->arena, &awaited, value.ptr);
  if (effects == 1) addNeededValues(run, first->op, &awaited);
  TFC_FOR_EACH (value, tfcCaptures(run, island)) {
    MlirOperation producer = tfcDefiningOp(value);
    if (tfcMapHas(&awaited, value.ptr) || !tfcIslandDependsOn(first->op, value) ||
        (tfcIsIsland(producer) &&
         (!tfcSetAdd(run->arena, &awaited, producer.ptr) || willBeSplit(producer))))
      continue;
    MlirValue control = tfcControlFollowing(builder, value);
    if (tfcSetAdd(run->arena, &awaited, control.ptr)) TFC_PUSH(run->arena, *controls, control);
  }
}

// Returns the controls of the sinks.
static TfcValues wrapMembers(const BreakUp *breakUp, TfcBuilder *builder, Members members,
                             TfcValues incoming) {
  TfcArena *arena = breakUp->run->arena;
  TfcValues sinks = {0};
  for (intptr_t i = 0; i < members.list.count; ++i) {
    Member *member = &members.list.data[i];
    TfcValues controls = member->isSource ? incoming : (TfcValues){0};
    TFC_FOR_EACH (earlier, member->earlier)
      TFC_PUSH(arena, controls, findMember(&members, earlier)->control);
    member->control = tfcControlOf(tfcWrapInIsland(builder, member->op, controls));
    if (member->isSink) TFC_PUSH(arena, sinks, member->control);
  }
  return sinks;
}

static void noteDataUsers(BreakUp *breakUp, MlirOperation island, MlirValue control) {
  TfcArena *arena = breakUp->run->arena;
  for (intptr_t i = 0; i + 1 < tfcResultCount(island); ++i)
    TFC_FOR_EACH_USE (use, tfcResult(island, i)) {
      MlirOperation user = tfcAncestorIn(breakUp->graphBody, tfcUser(use));
      TfcMapEntry *entry = tfcMapAt(arena, &breakUp->awaited, user.ptr);
      if (!entry->value) entry->value = TFC_NEW(arena, TfcValues, 1);
      TfcValues *controls = entry->value;
      if (!controls->count || TFC_LAST(*controls).ptr != control.ptr)
        TFC_PUSH(arena, *controls, control);
    }
}

static void splitIsland(BreakUp *breakUp, MlirOperation island) {
  TfcRun *run = breakUp->run;
  Members members = findSourcesAndSinks(breakUp, island);
  TfcBuilder builder = tfcBefore(run, island);
  TfcValues incoming = incomingControls(&builder, island);
  TfcMap followed = {0};
  if (breakUp->deadness) addGuards(breakUp, &builder, island, members, &incoming, &followed);
  awaitCaptures(&builder, island, members, &incoming, followed);
  TfcValues sinks = wrapMembers(breakUp, &builder, members, joinControls(&builder, incoming));
  MlirValue done = joinControls(&builder, sinks).data[0];
  noteDataUsers(breakUp, island, done);
  TfcValues replacements = tfcOperands(run, tfcTerminator(island, 0));
  TFC_PUSH(run->arena, replacements, done);
  tfcReplaceOp(run, island, replacements);
}

static bool wrapsEffects(const TfcSideEffects *effects, MlirOperation island) {
  return tfcIsIsland(island) && hasEffects(effects, tfcWrappedOp(island));
}

// Skips each control that an operand implies.
static void addAwaitedControls(const BreakUp *breakUp, MlirOperation user, TfcValues controls) {
  TfcRun *run = breakUp->run;
  TfcValues operands = tfcOperands(run, user);
  TfcMap producers = {0}, seen = {0};
  // A call may start, and end, without an argument.
  bool needsCaptures = breakUp->policy == kTfcForRuntime && tfcIsIsland(user) &&
                       !tfcMayHaveCallees(tfcWrappedOp(user));
  TFC_FOR_EACH (operand, needsCaptures ? tfcInputs(run, user) : operands) {
    MlirOperation producer = tfcDefiningOp(operand);
    if (producer.ptr &&
        (breakUp->policy == kTfcLikeTensorFlow || tfcIsControl(operand) ||
         (tfcSetAdd(run->arena, &seen, producer.ptr) && !wrapsEffects(breakUp->effects, producer))))
      tfcSetAdd(run->arena, &producers, producer.ptr);
  }
  TFC_FOR_EACH_REVERSED (control, controls)
    if (!tfcMapHas(&producers, tfcDefiningOp(control).ptr)) TFC_PUSH(run->arena, operands, control);
  tfcSetOperands(run, user, operands);
}

bool tfcHoldsControlResult(MlirOperation island) {
  TFC_FOR_EACH_OP (op, tfcBody(island, 0))
    TFC_FOR_EACH_RESULT (result, op)
      if (tfcIsControl(result)) return true;
  return false;
}

intptr_t tfcBreakUpIslands(TfcRun *run, const TfcSideEffects *effects, MlirOperation graph,
                           TfcEdgePolicy policy) {
  BreakUp breakUp = {run, effects, tfcBody(graph, 0), policy};
  if (tfcHasV1ControlFlow(graph)) breakUp.deadness = tfcDeadness(run, graph);
  intptr_t changed = 0;
  // From last to first, so that the users of an island already stand in their final islands.
  TFC_FOR_EACH_REVERSED (op, tfcBodyOps(run, breakUp.graphBody)) {
    if (!tfcIsIsland(op) || tfcWrappedOp(op).ptr || tfcHoldsControlResult(op)) continue;
    ++changed;
    if (tfcIsEmptyBody(op)) tfcFillIsland(run, op);
    if (!tfcWrappedOp(op).ptr) splitIsland(&breakUp, op);
  }
  TFC_FOR_EACH (entry, breakUp.awaited.entries)
    addAwaitedControls(&breakUp, (MlirOperation){(void *)entry.key}, *(TfcValues *)entry.value);
  return changed;
}

void tfcFetchStatefulControlFlow(TfcRun *run, MlirOperation graph) {
  MlirOperation fetch = tfcTerminator(graph, 0);
  TfcValues operands = tfcOperands(run, fetch);
  TfcMap fetched = {0};
  TFC_FOR_EACH (operand, operands) tfcSetAdd(run->arena, &fetched, operand.ptr);
  TFC_FOR_EACH_OP (op, tfcBody(graph, 0))
    if (tfcIsIsland(op) && isStatefulControlFlow(tfcWrappedOp(op)) &&
        !tfcMapHas(&fetched, tfcControlOf(op).ptr))
      TFC_PUSH(run->arena, operands, tfcControlOf(op));
  tfcSetOperands(run, fetch, operands);
}

void tfcFetchEffects(TfcRun *run, const TfcSideEffects *effects, MlirOperation graph) {
  MlirOperation fetch = tfcTerminator(graph, 0);
  TfcValues operands = tfcOperands(run, fetch);
  TFC_FOR_EACH_OP (op, tfcBody(graph, 0))
    if (wrapsEffects(effects, op) && !tfcIsUsed(tfcControlOf(op)))
      TFC_PUSH(run->arena, operands, tfcControlOf(op));
  tfcSetOperands(run, fetch, operands);
}
