// The rows and verifiers of tf_executor.
#include "dialect/tf_executor/executor.h"
#include "dialect/tf_executor/model_form.h"
#include "table/rows.h"

static bool verifyControlsComeLast(TfcRun *run, MlirOperation op) {
  (void)run;
  for (intptr_t i = tfcDataOperandCount(op); i < tfcOperandCount(op); ++i) {
    if (tfcIsControl(tfcOperand(op, i))) continue;
    tfcOpError(op, "found non-control operand #%td after control operand", i);
    return tfcOpError(
        op, "failed to verify that all control inputs must appear after any non-control input");
  }
  return true;
}

static bool verifyFetchedValues(TfcRun *run, MlirOperation graph, MlirOperation fetch) {
  intptr_t fetched = tfcDataOperandCount(fetch), results = tfcResultCount(graph);
  if (tfcOperandCount(fetch) < results)
    return tfcOpError(fetch, "does not have enough operands to cover the graph returned values");
  for (intptr_t i = 0; i < fetched && i < results; ++i)
    if (tfcOperandType(fetch, i).ptr != tfcResultType(graph, i).ptr)
      return tfcOpError(fetch, "operand #%td type mismatch graph results ('%s' != '%s')", i,
                        tfcTypeText(run, tfcResultType(graph, i)),
                        tfcTypeText(run, tfcOperandType(fetch, i)));
  if (fetched < results)
    return tfcOpError(fetch, "operand #%td is a control type, can't be bound to a graph result",
                      fetched);
  if (fetched > results)
    return tfcOpError(fetch, "operand #%td does not have a graph results to bind", results);
  return true;
}

static bool verifyGraph(TfcRun *run, MlirOperation graph) {
  if (tfcArgumentCount(tfcBody(graph, 0)))
    return tfcOpError(graph, "expects body without any arguments");
  TFC_FOR_EACH_OP (op, tfcBody(graph, 0)) {
    if (!tfcInDialect(op, dialect_tf_executor))
      return tfcOpError(op, "unallowed inside a tf_executor.graph region");
    if (tfcIsGraph(op))
      return tfcOpError(op, "unallowed directly inside another tf_executor.graph");
  }
  MlirOperation fetch = tfcTerminator(graph, 0);
  if (!tfcIsOp(fetch, tf_executor_fetch))
    return tfcOpError(fetch, "invalid tf_executor.graph terminator, fetch expected");
  return verifyFetchedValues(run, graph, fetch);
}

static bool verifyIsland(TfcRun *run, MlirOperation island) {
  (void)run;
  if (tfcArgumentCount(tfcBody(island, 0)))
    return tfcOpError(island, "expects body without any arguments");
  MlirOperation yield = tfcTerminator(island, 0);
  if (!tfcIsOp(yield, tf_executor_yield))
    return tfcOpError(yield, "invalid tf_executor.island terminator, yield expected");
  intptr_t count = tfcResultCount(island) - 1;
  if (tfcOperandCount(yield) != count)
    return tfcOpError(yield, "has %td operand, but island returns %td", tfcOperandCount(yield),
                      count);
  for (intptr_t i = 0; i < count; ++i) {
    if (tfcOperandType(yield, i).ptr != tfcResultType(island, i).ptr)
      return tfcOpError(yield, "operand #%td type mismatch island results", i);
    if (tfcIsControl(tfcOperand(yield, i)))
      return tfcOpError(yield, "unexpected control type for operand #%td", i);
  }
  return true;
}

static bool verifyForwards(TfcRun *run, MlirOperation op, intptr_t result, const char *name) {
  return tfcBroadcastCompatible(run, tfcOperandType(op, 0), tfcResultType(op, result)) ||
         tfcOpError(op, "failed to verify that data operand must be broadcastable to %s", name);
}

static bool verifyEnterOrExit(TfcRun *run, MlirOperation op) {
  return verifyForwards(run, op, 0, "result");
}

// Result 0 is the false output, but TensorFlow's tests require these words.
static bool verifySwitch(TfcRun *run, MlirOperation op) {
  return verifyForwards(run, op, 0, "true result") && verifyForwards(run, op, 1, "false result");
}

// Merge and _SwitchN ignore subtypes, and let a reference become a value but not the reverse.
static bool verifyRouted(TfcRun *run, MlirOperation op, MlirType input, MlirType output,
                         const char *rule) {
  if (tfcHasElements(output, kTfcReference) && !tfcHasElements(input, kTfcReference))
    return tfcOpError(op, "expects same operand and output element type but got '%s' vs '%s'",
                      tfcTypeText(run, input), tfcTypeText(run, output));
  MlirType from = tfcWithSubtypes(run, tfcDereference(input), (TfcTypes){0});
  MlirType to = tfcWithSubtypes(run, tfcDereference(output), (TfcTypes){0});
  return tfcBroadcastCompatible(run, from, to) ||
         tfcOpError(op, "expects %s but got '%s' vs '%s'", rule, tfcTypeText(run, input),
                    tfcTypeText(run, output));
}

static bool verifyIsTensor(TfcRun *run, MlirOperation op, MlirType type, const char *what) {
  return tfcIsTensor(type) || tfcOpError(op, "expects %s to have tensor type but got '%s'", what,
                                         tfcTypeText(run, type));
}

static bool verifySwitchN(TfcRun *run, MlirOperation op) {
  intptr_t count = tfcResultCount(op) - 1, wanted = tfcIntAttr(op, attr_num_outs);
  if (count != wanted)
    return tfcOpError(op, "expect `num_outs` (%td) results but got %td", wanted, count);
  MlirType input = tfcOperandType(op, 0);
  if (!verifyIsTensor(run, op, input, "data operand")) return false;
  for (intptr_t i = 0; i < count; ++i)
    if (!verifyIsTensor(run, op, tfcResultType(op, i), "outputs") ||
        !verifyRouted(run, op, input, tfcResultType(op, i),
                      "data operand to be broadcastable with all output types"))
      return false;
  return true;
}

static bool verifyMerge(TfcRun *run, MlirOperation op) {
  if (!verifyControlsComeLast(run, op)) return false;
  if (!tfcOperandCount(op)) return tfcOpError(op, "expects at least one operand");
  intptr_t count = tfcDataOperandCount(op);
  if (!count) return tfcOpError(op, "expects a non-control input");
  for (intptr_t i = 0; i < count; ++i)
    if (!verifyIsTensor(run, op, tfcOperandType(op, i), "data operands") ||
        !verifyRouted(run, op, tfcOperandType(op, i), tfcResultType(op, 0),
                      "all operands to be broadcastable with output type"))
      return false;
  return true;
}

static bool verifySource(TfcRun *run, MlirOperation op) {
  (void)run;
  MlirOperation user = tfcSoleUser(tfcResult(op, 1));
  if (!user.ptr) return tfcOpError(op, "expects a single user for produced token");
  return tfcIsOp(user, tf_executor_NextIteration_Sink) ||
         tfcOpError(op, "token should be consumed by a sink op");
}

static bool verifySink(TfcRun *run, MlirOperation op) {
  MlirOperation source = tfcDefiningOp(tfcOperand(op, 0));
  if (!tfcIsOp(source, tf_executor_NextIteration_Source))
    return tfcOpError(op, "expects a token %sproduced by a tf_executor.NextIteration.Source op: ",
                      source.ptr ? "" : "directly ");
  MlirType input = tfcOperandType(op, 1), output = tfcResultType(source, 0);
  return !output.ptr || input.ptr == output.ptr ||
         tfcOpError(
             op, "input type '%s' mismatch the tf_executor.NextIteration.Source output type: '%s'",
             tfcTypeText(run, input), tfcTypeText(run, output));
}

// Its location names it, and making `%outputs` unique would take a fifth of a large import.
static bool isNodeOfModel(MlirOperation island) {
  return tfcIsModelGraph(tfcParent(tfcParent(island)));
}

static const TfcTypeRule control = {"control", kTfcControl}, token = {"token", kTfcToken};
static const TfcOpKind inGraph[] = {tf_executor_graph, kTfcUnknownOp};
static const TfcFlowDef runsBody = {kTfcRunsBody, .keepsTypes = true},
                        routes = {kTfcRoutes, .keepsTypes = true};
static const TfcSyntax terminator = {"operands operand-types attr-dict"};

#define CONTROL_INPUTS {"controlInputs", &control, .isList = true}
#define CONTROL {"control", &control}

const TfcOpDef tfcExecutorOps[] = {
    {"tf_executor.graph", kTfcOpModelled, .results = TFC_ARGS(TFC_ANY_LIST("results")),
     .regions = TFC_NAMES("body"), .hooks = {.verify = verifyGraph, .flow = &runsBody}},
    {"tf_executor.fetch", kTfcOpModelled | kTfcOpTerminator, TFC_ARGS(TFC_ANY_LIST("fetches")),
     .parents = inGraph, .hooks = {.verify = verifyControlsComeLast, .syntax = &terminator}},
    {"tf_executor.island", kTfcOpModelled | kTfcOpHoldsConstants, TFC_ARGS(CONTROL_INPUTS),
     TFC_ARGS(TFC_ANY_LIST("outputs"), CONTROL), .regions = TFC_NAMES("body"), .parents = inGraph,
     .hooks = {.verify = verifyIsland, .numbersResults = isNodeOfModel, .flow = &runsBody}},
    {"tf_executor.yield", kTfcOpModelled | kTfcOpTerminator, TFC_ARGS(TFC_ANY_LIST("fetches")),
     .parents = TFC_OP_KINDS(tf_executor_island), .hooks.syntax = &terminator},
    {"tf_executor.Switch", kTfcOpModelled,
     TFC_ARGS({"data"}, {"predicate", &tfcBoolTensor}, CONTROL_INPUTS),
     TFC_ARGS({"falseOutput"}, {"trueOutput"}, CONTROL), .parents = inGraph,
     .hooks = {.verify = verifySwitch, .flow = &routes}},
    {"tf_executor._SwitchN", kTfcOpModelled,
     TFC_ARGS({"data"}, {"index", &tfcI32Tensor}, CONTROL_INPUTS),
     TFC_ARGS(TFC_ANY_LIST("outputs"), CONTROL),
     TFC_ATTR_DEFS({"num_outs", &tfcI64Rule, .required = true}), .parents = inGraph,
     .hooks = {.verify = verifySwitchN, .flow = &routes}},
    {"tf_executor.Merge", kTfcOpModelled, TFC_ARGS(TFC_ANY_LIST("inputs_and_control")),
     TFC_ARGS({"output", &tfcAnyTensor}, {"value_index", &tfcI32Tensor}, CONTROL),
     .parents = inGraph, .hooks = {.verify = verifyMerge, .flow = TFC_FLOW(kTfcMerges)}},
    {"tf_executor.Enter", kTfcOpModelled, TFC_ARGS({"data"}, CONTROL_INPUTS),
     TFC_ARGS({"output"}, CONTROL),
     TFC_ATTR_DEFS({"frame_name", &tfcStringRule, .required = true}, {"is_constant", &tfcBoolRule},
                   {"parallel_iterations", &tfcI64Rule}),
     .parents = inGraph, .hooks = {.verify = verifyEnterOrExit, .flow = &routes},
     .defaults = TFC_DEFAULTS({"parallel_iterations", "10"})},
    {"tf_executor.Exit", kTfcOpModelled, TFC_ARGS({"data"}, CONTROL_INPUTS),
     TFC_ARGS({"output"}, CONTROL), .parents = inGraph,
     .hooks = {.verify = verifyEnterOrExit, .flow = &routes}},
    {"tf_executor.LoopCond", kTfcOpModelled, TFC_ARGS({"input", &tfcBoolTensor}, CONTROL_INPUTS),
     TFC_ARGS({"output", &tfcBoolTensor}, CONTROL), .parents = inGraph, .hooks.flow = &routes},
    {"tf_executor.NextIteration.Source", kTfcOpModelled,
     .results = TFC_ARGS({"output"}, {"token", &token}, CONTROL), .parents = inGraph,
     .hooks.verify = verifySource},
    {"tf_executor.NextIteration.Sink", kTfcOpModelled,
     TFC_ARGS({"token", &token}, {"input"}, CONTROL_INPUTS), .parents = inGraph,
     .hooks = {.verify = verifySink, .flow = TFC_FLOW(kTfcFeedsBack, .keepsTypes = true)}},
    {"tf_executor.ControlTrigger", kTfcOpModelled, TFC_ARGS(CONTROL_INPUTS), TFC_ARGS(CONTROL),
     .parents = inGraph},
    {0}};
