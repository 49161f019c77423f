// Makes an If or a Case of one branching.
#include "pass/functionalize/conditionals.h"

typedef struct {
  TfcBuilder builder;
  TfcValues results, awaited;
} Side;

typedef struct {
  TfcDraft *draft;
  TfcRun *run;
  TFC_VECTOR(Side) sides;
  TfcValues replaced; // What each result of the If stands for.
  TfcValues finished; // The controls that its own stands for.
  TfcValues controls; // What it waits for.
  TfcMap operands, sideOfBlocks;
} Conversion;

static Side *sideThatDefines(Conversion *conversion, MlirValue value) {
  const TfcMapEntry *entry = tfcMapFind(&conversion->sideOfBlocks, tfcDefiningBlock(value).ptr);
  return entry ? &conversion->sides.data[entry->number] : NULL;
}

static void addResult(Conversion *conversion, Side *side, MlirValue value, MlirType type) {
  TFC_PUSH(conversion->run->arena, side->results, tfcRetyped(&side->builder, value, type));
}

static void addConstant(Conversion *conversion, Side *side, TfcOpKind kind, MlirType type,
                        TfcAttr attr) {
  TfcOpSpec spec = {kind, .results = TFC_TYPES(type), .attrs = TFC_ATTRS(attr)};
  MlirOperation node = tfcBuildNode(&side->builder, spec, (TfcValues){0});
  TFC_PUSH(conversion->run->arena, side->results, tfcResult(node, 0));
}

static void addMerge(Conversion *conversion, const TfcPlace *place) {
  TfcRun *run = conversion->run;
  MlirOperation merge = place->node;
  MlirValue value = tfcResult(merge, 0), index = tfcResult(merge, 1);
  TFC_PUSH(run->arena, conversion->replaced, value);
  if (tfcIsUsed(index)) TFC_PUSH(run->arena, conversion->replaced, index);
  TFC_PUSH(run->arena, conversion->finished, tfcControlOf(merge));
  for (intptr_t i = 0; i < place->sides.count; ++i) {
    Side *side = &conversion->sides.data[place->sides.data[i]];
    addResult(conversion, side, tfcOperand(merge, i), tfcTypeOf(value));
    if (!tfcIsUsed(index)) continue;
    MlirAttribute number = tfcMakeDenseInts(run, tfcScalarType(tfcI32(run)), TFC_INTS(i));
    addConstant(conversion, side, tf_Const, tfcTypeOf(index), (TfcAttr){attr_value, number});
  }
  TfcValues operands = tfcOperands(run, merge);
  TFC_FOR_EACH (control, TFC_SLICE(operands, place->sides.count, operands.count)) {
    Side *side = sideThatDefines(conversion, control);
    if (side) TFC_PUSH(run->arena, side->awaited, control);
    else TFC_PUSH(run->arena, conversion->controls, control);
  }
  tfcSetOperands(run, merge, (TfcValues){0});
}

static bool isUsedOutside(MlirValue value) {
  TFC_FOR_EACH_USE (use, value)
    if (!tfcAncestorIn(tfcDefiningBlock(value), tfcUser(use)).ptr) return true;
  return false;
}

// A later If on the same predicate, such as a gradient's, uses these on the same side. So what the
// other sides return for them is never read.
static bool addOuterUses(Conversion *conversion, Side *side, MlirOperation node) {
  TfcRun *run = conversion->run;
  TFC_FOR_EACH_RESULT (result, node) {
    if (!isUsedOutside(result)) continue;
    if (tfcIsControl(result)) {
      TFC_PUSH(run->arena, side->awaited, result);
      TFC_PUSH(run->arena, conversion->finished, result);
      continue;
    }
    if (!tfcCheckCrossing(conversion->draft, node, result)) return false;
    TFC_PUSH(run->arena, conversion->replaced, result);
    MlirType type = tfcTypeOf(result);
    for (Side *each = conversion->sides.data; each <= &TFC_LAST(conversion->sides); ++each)
      if (each == side) addResult(conversion, side, result, type);
      else
        addConstant(conversion, each, tf_FakeParam, type,
                    (TfcAttr){attr_shape, tfcMakeShape(run, type)});
  }
  return true;
}

static bool addOperands(Conversion *conversion, MlirOperation node, const Side *side,
                        TfcValues values) {
  TFC_FOR_EACH (value, values)
    if (!tfcDefiningNode(side->builder.block, value).ptr &&
        tfcSetAdd(conversion->run->arena, &conversion->operands, value.ptr) &&
        !tfcCheckCrossing(conversion->draft, node, value))
      return false;
  return true;
}

static bool findBoundary(Conversion *conversion, const TfcBranching *branching) {
  TfcRun *run = conversion->run;
  TFC_FOR_EACH (merge, branching->merges) addMerge(conversion, merge);
  TFC_FOR_EACH (member, branching->members)
    if (member->node.ptr &&
        !addOuterUses(conversion, &conversion->sides.data[tfcSideOf(member->scope)], member->node))
      return false;
  TFC_FOR_EACH (side, conversion->sides) {
    tfcTakeOuterControls(run, side.builder.block, &conversion->controls);
    TFC_FOR_EACH_OP (node, side.builder.block)
      if (!addOperands(conversion, node, &side, tfcInputs(run, node))) return false;
    if (!addOperands(conversion, branching->predicate, &side, side.results)) return false;
  }
  return true;
}

static void redirectOuterUses(TfcRun *run, MlirValue value, MlirValue replacement) {
  bool isMerge = tfcIsOp(tfcDefiningOp(value), tf_executor_Merge);
  TFC_FOR_EACH (use, tfcUses(run, value))
    if (isMerge || !tfcAncestorIn(tfcDefiningBlock(value), tfcUser(use)).ptr)
      tfcSetUse(run, use, replacement);
}

static bool finishSide(Conversion *conversion, Side *side, TfcValues operands) {
  TfcRun *run = conversion->run;
  TfcBuilder *builder = &side->builder;
  TfcMap mapping = {0};
  TFC_FOR_EACH (operand, operands)
    tfcMapSet(run->arena, &mapping, operand.ptr,
              mlirBlockAddArgument(builder->block, tfcTypeOf(operand), builder->location).ptr);
  MlirOperation graph = tfcFinishPart(builder, side->results, side->awaited);
  tfcRemapInside(run, graph, &mapping);
  return tfcSortGraph(conversion->draft, graph);
}

// The node that the If and its functions are named after. Null if nothing is left of the branching.
static MlirOperation namesake(const TfcBranching *branching) {
  if (branching->merges.count) return branching->merges.data[0]->node;
  TFC_FOR_EACH (member, branching->members)
    if (member->node.ptr) return member->node;
  return TFC_NO_OP;
}

static bool convert(TfcDraft *draft, TfcBranching *branching, MlirOperation named) {
  TfcRun *run = draft->run;
  TfcBuilder builder = tfcBefore(run, named);
  Conversion conversion = {draft, run};
  for (intptr_t i = 0; i < branching->choice->sideCount; ++i) {
    TfcBuilder part = tfcStartPart(draft, builder.location);
    TFC_PUSH(run->arena, conversion.sides, (Side){part});
    tfcMapAt(run->arena, &conversion.sideOfBlocks, part.block.ptr)->number = i;
  }
  // It takes that node's place in the graph.
  tfcMove(&builder, branching->predicate);
  builder.before = branching->predicate;
  TFC_FOR_EACH (member, branching->members)
    if (member->node.ptr)
      tfcMove(&conversion.sides.data[tfcSideOf(member->scope)].builder, member->node);
  if (!findBoundary(&conversion, branching)) return false;

  TfcValues operands = {0};
  TFC_PUSH(run->arena, operands, tfcIdentityInput(branching->predicate));
  TFC_FOR_EACH (entry, conversion.operands.entries)
    TFC_PUSH(run->arena, operands, (MlirValue){entry.key});
  TfcOpKind kind = tfcHasElements(tfcTypeOf(*operands.data), kTfcI32) ? tf_Case : tf_If;
  MlirOperation island =
      tfcBuildNode(&builder, (TfcOpSpec){kind, operands, tfcTypesOf(run, conversion.replaced)},
                   tfcDistinctValues(run, conversion.controls));
  for (intptr_t i = 0; i < conversion.replaced.count; ++i)
    redirectOuterUses(run, conversion.replaced.data[i], tfcResult(island, i));
  TFC_FOR_EACH (control, conversion.finished) redirectOuterUses(run, control, tfcControlOf(island));
  TFC_FOR_EACH (merge, branching->merges) tfcErase(run, merge->node);

  TfcOps functions = {0};
  TFC_FOR_EACH (side, conversion.sides) {
    if (!finishSide(&conversion, &side, TFC_SLICE(operands, 1, operands.count))) return false;
    TFC_PUSH(run->arena, functions, tfcFunctionOfPart(&side.builder));
  }
  tfcSetParts(draft, island, functions);
  tfcAddMember(run, branching->outer, branching->choice->outer, island);
  return true;
}

bool tfcConvertBranching(TfcDraft *draft, TfcBranching *branching) {
  MlirOperation named = namesake(branching);
  if (named.ptr && !convert(draft, branching, named)) return false;
  tfcErase(draft->run, branching->predicate);
  return true;
}
