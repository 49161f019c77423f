// Makes a While of one frame. Its condition and body may still hold Switches and Merges.
#include "pass/functionalize/frames.h"

enum { kCondition, kBody };

// A loop variable, or else an invariant, which has only an Enter.
typedef struct {
  MlirOperation enter, merge, sink;
} Carried;

typedef struct {
  TfcDraft *draft;
  TfcRun *run;
  TfcFrame *frame;
  MlirBlock block;
  TFC_VECTOR(Carried) carried;
  TfcTypes types;
  TfcMap positions;   // The values that stand for something carried, to its position.
  TfcMap members;     // The nodes that do the loop's work, to the mask of the parts that need them.
  TfcOps routers;     // Its Merges, and then its Switches.
  TfcValues controls; // What those Switches and the Sinks wait for.
} Loop;

static bool isConstantEnter(MlirOperation op) { return tfcBoolAttr(op, attr_is_constant); }

static void carry(Loop *loop, Carried carried, MlirValue value) {
  TfcArena *arena = loop->run->arena;
  tfcMapAt(arena, &loop->positions, value.ptr)->number = loop->carried.count;
  TFC_PUSH(arena, loop->carried, carried);
  TFC_PUSH(arena, loop->types, tfcTypeOf(value));
}

static bool addVariable(Loop *loop, MlirOperation enter, MlirOperation merge, TfcMap *sinks) {
  TfcDraft *draft = loop->draft;
  bool enterIsFirst = tfcOperand(merge, 0).ptr == tfcResult(enter, 0).ptr;
  MlirOperation source =
      tfcProducer(tfcOperand(merge, enterIsFirst), tf_executor_NextIteration_Source);
  MlirOperation sink = source.ptr ? tfcSoleUser(tfcResult(source, 1)) : TFC_NO_OP;
  if (tfcOperandCount(merge) != 2 || !tfcMapHas(sinks, sink.ptr))
    return tfcDecline(draft, merge, "must take just one Enter and one NextIteration of its frame");
  MlirValue value = tfcResult(merge, 0);
  if (tfcIsUsed(tfcResult(merge, 1)))
    return tfcDecline(draft, merge, "belongs to a loop, so its value_index cannot be used");
  if (!tfcCheckCrossing(draft, merge, value) ||
      !tfcCheckCrossingAs(draft, enter, tfcOperand(enter, 0), tfcTypeOf(value)) ||
      !tfcCheckCrossingAs(draft, sink, tfcOperand(sink, 1), tfcTypeOf(value)))
    return false;
  carry(loop, (Carried){enter, merge, sink}, value);
  TFC_PUSH(loop->run->arena, loop->routers, merge);
  return true;
}

static bool findCarried(Loop *loop) {
  TfcDraft *draft = loop->draft;
  TfcMap sinks = {0};
  TFC_FOR_EACH (sink, loop->frame->sinks) tfcSetAdd(loop->run->arena, &sinks, sink.ptr);
  TFC_FOR_EACH (enter, loop->frame->enters) {
    if (isConstantEnter(enter)) continue;
    if (tfcIsUsed(tfcControlOf(enter)))
      return tfcDecline(draft, enter, "is not constant, so only a Merge may use it");
    TFC_FOR_EACH_USE (use, tfcResult(enter, 0)) {
      if (!tfcIsOp(tfcUser(use), tf_executor_Merge))
        return tfcDecline(draft, enter, "is not constant, so only a Merge may use it");
      if (!addVariable(loop, enter, tfcUser(use), &sinks)) return false;
    }
  }
  TFC_FOR_EACH (sink, loop->frame->sinks)
    TFC_FOR_EACH_USE (use, tfcResult(tfcDefiningOp(tfcOperand(sink, 0)), 0))
      if (!tfcMapHas(&loop->positions, tfcResult(tfcUser(use), 0).ptr))
        return tfcDecline(draft, tfcUser(use),
                          "must take just one Enter and one NextIteration of its frame");
  TFC_FOR_EACH (enter, loop->frame->enters) {
    MlirValue value = tfcResult(enter, 0);
    if (!isConstantEnter(enter)) continue;
    if (!tfcCheckCrossing(draft, enter, value) ||
        !tfcCheckCrossingAs(draft, enter, tfcOperand(enter, 0), tfcTypeOf(value)))
      return false;
    carry(loop, (Carried){enter}, value);
  }
  return true;
}

static bool isLoopSwitch(const Loop *loop, MlirOperation op) {
  return tfcIsOp(op, tf_executor_Switch) &&
         tfcOperand(op, 1).ptr == tfcResult(loop->frame->loopCond, 0).ptr;
}

static TfcValues controlsOf(TfcRun *run, MlirOperation node) {
  TfcValues operands = tfcOperands(run, node);
  return TFC_SLICE(operands, tfcDataOperandCount(node), operands.count);
}

static bool addSwitch(Loop *loop, MlirOperation op) {
  TfcDraft *draft = loop->draft;
  TfcArena *arena = loop->run->arena;
  const TfcMapEntry *entry = tfcMapFind(&loop->positions, tfcOperand(op, 0).ptr);
  if (!entry || tfcProducer(tfcOperand(op, 0), tf_executor_Switch).ptr)
    return tfcDecline(draft, op, "switches on a LoopCond, so it must take a value of the loop");
  intptr_t position = entry->number;
  TFC_FOR_EACH_USE (use, tfcResult(op, 0))
    if (!tfcIsOp(tfcUser(use), tf_executor_Exit))
      return tfcDecline(draft, tfcUser(use), "uses the end of a loop, as only an Exit may");
  if (!tfcCheckCrossingAs(draft, op, tfcOperand(op, 0), tfcResultType(op, 1))) return false;
  tfcMapAt(arena, &loop->positions, tfcResult(op, 1).ptr)->number = position;
  TFC_PUSH(arena, loop->routers, op);
  TFC_PUSH_ALL(arena, loop->controls, controlsOf(loop->run, op));
  return true;
}

static bool findMembers(Loop *loop) {
  TFC_FOR_EACH (node, loop->frame->nodes)
    if (isLoopSwitch(loop, node)) {
      if (!addSwitch(loop, node)) return false;
    } else if (!tfcMapHas(&loop->positions, tfcResult(node, 0).ptr)) {
      tfcSetAdd(loop->run->arena, &loop->members, node.ptr);
    }
  TFC_FOR_EACH (exit, loop->frame->exits) {
    MlirValue value = tfcOperand(exit, 0);
    if (!isLoopSwitch(loop, tfcDefiningOp(value)) || tfcValueIndex(value) ||
        tfcOperandCount(exit) > 1)
      return tfcDecline(loop->draft, exit, "must take just the false side of its loop's Switch");
    if (!tfcCheckCrossingAs(loop->draft, exit, tfcOperand(tfcDefiningOp(value), 0),
                            tfcResultType(exit, 0)))
      return false;
  }
  TFC_FOR_EACH (sink, loop->frame->sinks)
    TFC_PUSH_ALL(loop->run->arena, loop->controls, controlsOf(loop->run, sink));
  MlirOperation test = loop->frame->loopCond;
  MlirType truth = tfcScalarType(tfcI1(loop->run));
  return tfcCheckCrossingAs(loop->draft, test, tfcOperand(test, 0), truth) &&
         tfcCheckCrossingAs(loop->draft, test, tfcResult(test, 0), truth);
}

static void mark(Loop *loop, MlirOperation node, int part, TfcOps *marked) {
  TfcMapEntry *entry = tfcMapFind(&loop->members, node.ptr);
  if (!entry || entry->number & 1 << part) return;
  entry->number |= 1 << part;
  TFC_PUSH(loop->run->arena, *marked, node);
}

static void markInputs(Loop *loop, TfcOps *marked, int part) {
  for (intptr_t i = 0; i < marked->count; ++i)
    TFC_FOR_EACH (input, tfcInputs(loop->run, marked->data[i]))
      mark(loop, tfcDefiningOp(input), part, marked);
}

static void markUsers(Loop *loop, MlirValue value, TfcOps *marked) {
  TFC_FOR_EACH_USE (use, value) mark(loop, tfcAncestorIn(loop->block, tfcUser(use)), kBody, marked);
}

static bool holdsLoop(const Loop *loop, MlirOperation node) {
  return tfcIsIsland(node) && tfcMapGet(&loop->draft->parts, tfcWrappedOp(node).ptr);
}

static bool divide(Loop *loop) {
  TfcOps body = {0}, condition = {0};
  TFC_FOR_EACH (router, loop->routers)
    if (isLoopSwitch(loop, router)) markUsers(loop, tfcResult(router, 1), &body);
  for (intptr_t i = 0; i < body.count; ++i)
    TFC_FOR_EACH (result, tfcResults(loop->run, body.data[i])) markUsers(loop, result, &body);
  if (tfcMapFind(&loop->members, loop->frame->loopCond.ptr)->number)
    return tfcDecline(loop->draft, loop->frame->loopCond, "depends on the body of its loop");
  TFC_FOR_EACH (sink, loop->frame->sinks)
    mark(loop, tfcDefiningOp(tfcOperand(sink, 1)), kBody, &body);
  TFC_FOR_EACH (control, loop->controls) mark(loop, tfcDefiningOp(control), kBody, &body);
  markInputs(loop, &body, kBody);

  // What neither part needs runs as often as the condition does.
  mark(loop, loop->frame->loopCond, kCondition, &condition);
  TFC_FOR_EACH (entry, loop->members.entries)
    if (!entry.number) mark(loop, (MlirOperation){(void *)entry.key}, kCondition, &condition);
  markInputs(loop, &condition, kCondition);
  TFC_FOR_EACH (node, condition) {
    if (!(tfcMapFind(&loop->members, node.ptr)->number & 1 << kBody)) continue;
    if (tfcNodeHasEffects(loop->run, node) || holdsLoop(loop, node))
      return tfcDecline(loop->draft, node,
                        "%s, and both the condition and the body of its loop need it",
                        holdsLoop(loop, node) ? "is a loop" : "has effects");
  }
  return true;
}

static MlirOperation asIdentity(TfcBuilder *part, MlirOperation loopCond) {
  TfcBuilder builder = {part->run, part->block, .location = tfcLocation(loopCond)};
  TfcOpSpec identity = {tf_Identity, TFC_VALUES(tfcOperand(loopCond, 0)),
                        TFC_TYPES(tfcResultType(loopCond, 0))};
  return tfcBuildNode(&builder, identity, controlsOf(part->run, loopCond));
}

// Fills the part, and returns what the frame's values have become in it.
static TfcMap fillPart(Loop *loop, TfcBuilder *part, int which) {
  TfcRun *run = loop->run;
  TfcMap mapping = {0};
  TFC_FOR_EACH (type, loop->types) mlirBlockAddArgument(part->block, type, part->location);
  TFC_FOR_EACH (entry, loop->positions.entries) {
    MlirValue value = {entry.key};
    if (which == kCondition && isLoopSwitch(loop, tfcDefiningOp(value))) continue;
    tfcMapSet(run->arena, &mapping, value.ptr,
              tfcRetyped(part, tfcArgument(part->block, entry.number), tfcTypeOf(value)).ptr);
  }
  TFC_FOR_EACH (entry, loop->members.entries) {
    MlirOperation node = {(void *)entry.key}, copy = node;
    if (!(entry.number & 1 << which)) continue;
    if (node.ptr == loop->frame->loopCond.ptr) copy = asIdentity(part, node);
    else if (which == kCondition && entry.number & 1 << kBody) copy = tfcClone(part, node, NULL);
    else tfcMove(part, node);
    for (intptr_t i = 0; copy.ptr != node.ptr && i < tfcResultCount(node); ++i)
      tfcMapSet(run->arena, &mapping, tfcResult(node, i).ptr, tfcResult(copy, i).ptr);
  }
  tfcRemapInside(run, tfcFunctionOfPart(part), &mapping);
  // Those of Enters, Merges and Switches, which are ready when the function is called.
  tfcTakeOuterControls(run, part->block, &(TfcValues){0});
  return mapping;
}

static MlirOperation buildPart(Loop *loop, int which) {
  TfcRun *run = loop->run;
  TfcBuilder part = tfcStartPart(loop->draft, tfcLocation(loop->frame->loopCond));
  TfcMap mapping = fillPart(loop, &part, which);
  TfcValues results = {0}, controls = {0};
  if (which == kCondition) {
    TFC_PUSH(run->arena, results, tfcMapped(&mapping, tfcResult(loop->frame->loopCond, 0)));
  } else {
    for (intptr_t i = 0; i < loop->carried.count; ++i) {
      MlirOperation sink = loop->carried.data[i].sink;
      MlirValue next =
          sink.ptr ? tfcMapped(&mapping, tfcOperand(sink, 1)) : tfcArgument(part.block, i);
      TFC_PUSH(run->arena, results, tfcRetyped(&part, next, loop->types.data[i]));
    }
    TFC_FOR_EACH (control, loop->controls)
      if (tfcDefiningNode(part.block, control).ptr) TFC_PUSH(run->arena, controls, control);
  }
  TFC_PUSH(run->arena, loop->draft->loopGraphs, tfcFinishPart(&part, results, controls));
  return tfcFunctionOfPart(&part);
}

// A V1 variable may change its shape within its type, whatever shape it enters with.
static bool mayChangeShape(const Carried *carried) {
  MlirType type = tfcResultType(carried->merge, 0);
  return type.ptr && (!tfcIsStatic(type) || type.ptr != tfcResultType(carried->enter, 0).ptr);
}

static void joinOuterFrame(Loop *loop, MlirOperation node) {
  TFC_PUSH(loop->run->arena, loop->frame->parent->nodes, node);
}

static MlirValue retypedOutside(Loop *loop, TfcBuilder *builder, MlirValue value, MlirType type) {
  MlirValue retyped = tfcRetyped(builder, value, type);
  if (retyped.ptr != value.ptr) joinOuterFrame(loop, tfcDefiningOp(retyped));
  return retyped;
}

static void buildWhile(Loop *loop) {
  TfcRun *run = loop->run;
  TfcBuilder builder = tfcBefore(run, loop->frame->loopCond);
  TfcValues operands = {0}, controls = {0};
  bool changesShapes = false;
  TFC_FOR_EACH (carried, loop->carried) {
    MlirValue initial = tfcOperand(carried.enter, 0);
    TFC_PUSH(run->arena, operands,
             retypedOutside(loop, &builder, initial, tfcDereference(tfcTypeOf(initial))));
    TFC_PUSH_ALL(run->arena, controls, controlsOf(run, carried.enter));
    changesShapes |= mayChangeShape(&carried);
  }
  int64_t parallel = tfcIntAttr(*loop->frame->enters.data, attr_parallel_iterations);
  TfcAttrs attrs = TFC_ATTRS(
      {attr_parallel_iterations, tfcMakeI64(run, parallel < 1 ? 1 : parallel)},
      {attr_shape_invariant, changesShapes ? mlirUnitAttrGet(run->context) : TFC_NO_ATTR});
  MlirOperation condition = buildPart(loop, kCondition);
  MlirOperation body = buildPart(loop, kBody);
  MlirOperation island = tfcBuildNode(&builder, (TfcOpSpec){tf_While, operands, loop->types, attrs},
                                      tfcDistinctValues(run, controls));
  tfcSetParts(loop->draft, island, TFC_OPS(condition, body));
  joinOuterFrame(loop, island);
  TFC_FOR_EACH (exit, loop->frame->exits) {
    MlirValue value = tfcOperand(tfcDefiningOp(tfcOperand(exit, 0)), 0);
    MlirValue result = tfcResult(island, tfcMapFind(&loop->positions, value.ptr)->number);
    result = retypedOutside(loop, &builder, result, tfcResultType(exit, 0));
    tfcReplaceOp(run, exit, TFC_VALUES(result, tfcControlOf(island)));
  }
}

// They may wait for each other in any order, so all let go of their operands first.
static void eraseRouting(Loop *loop) {
  TfcRun *run = loop->run;
  TfcOps nodes = loop->routers;
  TFC_PUSH(run->arena, nodes, loop->frame->loopCond);
  TFC_PUSH_ALL(run->arena, nodes, loop->frame->enters);
  TFC_FOR_EACH (sink, loop->frame->sinks) {
    TFC_PUSH(run->arena, nodes, sink);
    TFC_PUSH(run->arena, nodes, tfcDefiningOp(tfcOperand(sink, 0)));
  }
  TFC_FOR_EACH (node, nodes) tfcSetOperands(run, node, (TfcValues){0});
  tfcEraseNodes(loop->draft, nodes);
}

bool tfcConvertLoop(TfcDraft *draft, TfcFrame *frame) {
  Loop loop = {draft, draft->run, frame, mlirOperationGetBlock(frame->loopCond)};
  if (!findCarried(&loop) || !findMembers(&loop) || !divide(&loop)) return false;
  buildWhile(&loop);
  eraseRouting(&loop);
  return true;
}
