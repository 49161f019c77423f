// Removes the einsums from a model in any form: infers shapes, lowers, and simplifies.
#include "analysis/unfetched.h"
#include "dialect/tf_executor/islands.h"
#include "dialect/tf_executor/model_form.h"
#include "pass/break_up.h"
#include "pass/hlo/call_module.h"
#include "pass/merge_islands.h"
#include "pass/simplify.h"
#include "pass/untouched.h"
#include "support/einsum_equation.h"
#include "tf_einsum/tf_einsum.h"

static bool isEinsum(MlirOperation op) { return tfcIsOp(op, tf_Einsum); }

typedef struct {
  MlirOperation einsum;
  intptr_t index;
  intptr_t rank; // That its term demands, or -1.
} UnrankedOperand;
typedef TFC_VECTOR(UnrankedOperand) UnrankedOperands;

static UnrankedOperands findUnrankedOperands(TfcRun *run, MlirOperation module) {
  UnrankedOperands found = {0};
  TFC_FOR_EACH (op, tfcCollectIf(run, module, isEinsum)) {
    TfcEinsumEquation equation;
    if (tfcParseEinsum(run->arena, tfcStringAttr(op, attr_equation), &equation) ||
        equation.inputCount != tfcOperandCount(op))
      continue;
    for (intptr_t i = 0; i < equation.inputCount; ++i)
      if (!tfcIsRanked(tfcOperandType(op, i)))
        TFC_PUSH(run->arena, found,
                 (UnrankedOperand){op, i, tfcEinsumTermRank(equation.inputs[i])});
  }
  return found;
}

typedef struct {
  TfcMap known;  // One more than the rank, by value and by what runs together.
  TfcMap alone;  // The islands that may not run when the others of their graph do.
  TfcMap graphs; // Those that `alone` covers.
} Ranks;

static const void *whatRunsTogether(TfcRun *run, Ranks *ranks, MlirOperation op) {
  MlirOperation island = tfcParent(op), graph = tfcParent(island);
  if (!tfcIsIsland(island)) return mlirOperationGetBlock(op).ptr;
  if (tfcSetAdd(run->arena, &ranks->graphs, graph.ptr))
    TFC_FOR_EACH (node, tfcHasV1ControlFlow(graph) || tfcIsModelGraph(tfcParent(graph))
                            ? tfcBlockOps(run, tfcBody(graph, 0))
                            : tfcUnfetchedOps(run, graph, (TfcTexts){0}))
      tfcSetAdd(run->arena, &ranks->alone, node.ptr);
  return tfcMapHas(&ranks->alone, island.ptr) ? island.ptr : graph.ptr;
}

static TfcMapEntry *rankEntry(TfcRun *run, Ranks *ranks, UnrankedOperand operand) {
  return tfcMapAtPair(run->arena, &ranks->known, tfcOperand(operand.einsum, operand.index).ptr,
                      whatRunsTogether(run, ranks, operand.einsum));
}

// The gradient of "...d,dn->...n" reads the weights as "dn...", which leaves their rank open. The
// einsum that does fix it runs whenever that one does, so a cast can state it. Returns whether any
// did.
static bool shareRanks(TfcRun *run, MlirOperation module) {
  UnrankedOperands operands = findUnrankedOperands(run, module);
  Ranks ranks = {0};
  TFC_FOR_EACH (operand, operands)
    if (operand.rank >= 0) rankEntry(run, &ranks, operand)->number = operand.rank + 1;
  bool shared = false;
  TFC_FOR_EACH (operand, operands) {
    intptr_t rank = rankEntry(run, &ranks, operand)->number - 1;
    if (operand.rank >= 0 || rank < 0) continue;
    MlirValue value = tfcOperand(operand.einsum, operand.index);
    TfcInts shape = {0};
    while (rank--) TFC_PUSH(run->arena, shape, kTfcDynamic);
    TfcBuilder builder = tfcInPlaceOf(run, operand.einsum);
    MlirType type = tfcTensorType(tfcElementType(tfcTypeOf(value)), shape);
    tfcSetOperand(run, operand.einsum, operand.index, tfcCastTo(&builder, value, type));
    shared = true;
  }
  return shared;
}

static bool inferShapes(TfcRun *run, MlirOperation module) {
  return tfcRunPipeline(run, module, "tf-shape-inference");
}

static bool inferAndLower(TfcRun *run, MlirOperation module) {
  if (!inferShapes(run, module)) return false;
  // An einsum that never runs says nothing about its operands.
  tfcSimplify(run, module);
  if (shareRanks(run, module) && !inferShapes(run, module)) return false;
  if (!tfcLowerEinsums(run, module, (TfcEinsumOptions){.complete = true, .onlyTfConstants = true}))
    return false;
  // What is left makes a second run infer again, which must then find nothing new.
  if (tfcFind(module, isEinsum).ptr && !inferShapes(run, module)) return false;
  tfcSimplify(run, module);
  return tfcRunPipeline(run, module, "cse");
}

// The ops that replace an einsum stand in its island, and so have inherited its edges.
static void splitIslands(TfcRun *run, MlirOperation module, TfcOps functions,
                         const TfcMap *einsumLocations) {
  TfcOps graphs = {0};
  TFC_FOR_EACH (function, functions)
    TFC_PUSH_ALL(run->arena, graphs, tfcCollect(run, function, tf_executor_graph));
  if (!graphs.count) return;
  const TfcSideEffects *effects = tfcSideEffects(run, module);
  TFC_FOR_EACH (graph, graphs) tfcBreakUpIslands(run, effects, graph, kTfcForRuntime);
  TFC_FOR_EACH (graph, graphs) tfcMergeEqualIslands(run, graph, einsumLocations);
}

static bool lowerModel(TfcRun *run, MlirOperation module) {
  TfcMap involved = {0}, locations = {0};
  TfcOps functions = {0}, einsums = tfcCollectIf(run, module, isEinsum);
  if (!einsums.count) {
    tfcRemark(module, "nothing to lower: the module has no tf.Einsum");
    run->unchanged = true;
    return true;
  }
  TFC_FOR_EACH (einsum, einsums) {
    MlirOperation function = tfcAncestorIn(tfcBody(module, 0), einsum);
    if (tfcSetAdd(run->arena, &involved, function.ptr) && tfcRegionCount(function))
      TFC_PUSH(run->arena, functions, function);
    tfcSetAdd(run->arena, &locations, tfcLocation(einsum).ptr);
  }
  TfcUntouched untouched = tfcSetAside(run, module, &involved);
  bool lowered = inferAndLower(run, module);
  tfcPutBack(run, module, untouched);
  if (lowered) splitIslands(run, module, functions, &locations);
  return lowered;
}

const TfcPassDef tfcLowerEinsumPass = {
    .name = "tfc-lower-einsum",
    .anchor = "builtin.module",
    .summary = "Replace every tf.Einsum of a model by matrix products and simple ops",
    .description =
        "Infers shapes, lowers as `tf-einsum` does with `complete`, merges repeated ops and "
        "removes unused ones. An unranked operand with an ellipsis takes its rank from another "
        "einsum that runs with it and reads it without one. It takes executor graphs or functional "
        "IR, "
        "and returns the form it was given. A graph keeps its control edges, and a function "
        "without an einsum stays as it is. All new "
        "constants are `tf.Const`. An einsum that remains gets a warning, an invalid one is an "
        "error, and a module without any gets a remark and stays as it is.",
    .statistics = TFC_EINSUM_STATISTICS,
    .patterns = TFC_PATTERN_TABLES(tfcEinsumPatterns),
    .dialects = TFC_NAMES(dialect_tf, dialect_tf_executor, TFC_CALL_MODULE_DIALECTS),
    .run = lowerModel,
    .job = {"Replace einsums by matrix products", isEinsum, isEinsum, "einsum"},
};
