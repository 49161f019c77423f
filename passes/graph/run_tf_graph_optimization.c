// Stands in for the passes that TensorFlow runs on a GraphDef. There is one: it functionalizes what
// XLA is to compile.
#include "pass/functionalize/functionalize.h"
#include "pass/pass.h"

#define FOR_XLA "FunctionalizeControlFlowForXlaPass"

typedef struct {
  TfcTexts passes;
} Options;

static const char *calleeAttrOf(MlirOperation op) {
  if (tfcTextIs(tfcOpName(op), "tf._TPUReplicate")) return "computation";
  return tfcIsOp(op, tf_XlaLaunch) ? attr_function : NULL;
}

static bool compilesFunction(MlirOperation op) { return calleeAttrOf(op); }

// That of a node ends with its name.
static MlirStringRef nameIn(TfcRun *run, MlirLocation location) {
  while (mlirLocationIsAFused(location) && mlirLocationFusedGetNumLocations(location)) {
    unsigned count = mlirLocationFusedGetNumLocations(location);
    MlirLocation *parts = TFC_NEW(run->arena, MlirLocation, count);
    mlirLocationFusedGetLocations(location, parts);
    location = parts[count - 1];
  }
  if (!mlirLocationIsAName(location)) return tfcText(tfcLocationText(run, location));
  MlirStringRef name = mlirIdentifierStr(mlirLocationNameGetName(location));
  return tfcTextSplit(&name, '@');
}

static bool report(TfcRun *run, MlirOperation module, const TfcV1Obstacle *obstacle) {
  if (!obstacle->predicate.ptr)
    return tfcErrorAt(obstacle->location, FOR_XLA ": %.*s", TFC_FMT(obstacle->message));
  MlirStringRef predicate = nameIn(run, obstacle->predicate),
                node = nameIn(run, obstacle->location);
  return tfcErrorAt(tfcLocation(module),
                    FOR_XLA
                    ": Graph contains node with inputs predicated on incompatible "
                    "predicates: {s(%.*s:0,then)} and {s(%.*s:0,else)}\n\tfor node {{node %.*s}}",
                    TFC_FMT(predicate), TFC_FMT(predicate), TFC_FMT(node));
}

static bool functionalizeForXla(TfcRun *run, MlirOperation module) {
  TfcMap usedNames = {0}, copies = {0};
  TfcOps users = tfcCollectIf(run, module, compilesFunction);
  TFC_FOR_EACH (op, users) {
    MlirOperation callee = tfcCallee(run, op, calleeAttrOf(op));
    if (!callee.ptr) return tfcOpError(op, "must name a function in '%s'", calleeAttrOf(op));
    if (tfcIsDeclaration(callee) || tfcMapHas(&copies, callee.ptr)) continue;
    MlirOperation copy = tfcCloneFunctionAs(
        run, callee, tfcTextConcat(run->arena, tfcSymbolName(callee), tfcText("_f15n_0")));
    TfcV1Obstacle obstacle;
    if (tfcHasV1BranchesOrLoops(copy) && !tfcFunctionalize(run, copy, &usedNames, &obstacle)) {
      tfcEraseSymbol(run, copy);
      return report(run, module, &obstacle);
    }
    tfcMapSet(run->arena, &copies, callee.ptr, copy.ptr);
  }
  TFC_FOR_EACH (op, users) {
    MlirOperation copy = {tfcMapGet(&copies, tfcCallee(run, op, calleeAttrOf(op)).ptr)};
    if (copy.ptr) tfcSetAttr(run, op, calleeAttrOf(op), tfcSymbolRef(run, copy));
  }
  return true;
}

static bool runGraphPasses(TfcRun *run, MlirOperation module) {
  const Options *options = run->options;
  TFC_FOR_EACH (name, options->passes)
    if (!tfcTextIs(name, FOR_XLA))
      return tfcErrorAt(tfcLocation(module), "unknown graph pass '%.*s'; the only one is " FOR_XLA,
                        TFC_FMT(name));
  return !options->passes.count || functionalizeForXla(run, module);
}

const TfcPassDef tfcRunGraphOptimizationPass = {
    .name = "run-tf-graph-optimization",
    .anchor = "builtin.module",
    .summary = "Functionalize the V1 control flow of the functions that XLA compiles",
    .description =
        "Of TensorFlow's graph passes it has only `" FOR_XLA "`. Each function that a "
        "`tf._TPUReplicate` or a `tf.XlaLaunch` names gets a private copy `<name>_f15n_0`, which "
        "the op then names, and which is converted as by `tfc-functionalize-control-flow`. The "
        "functions that it calls are not.",
    .differences =
        TFC_NAMES("The module does not pass through a GraphDef, so all else stays as it is."),
    .options = TFC_OPTIONS(TFC_OPTION(Options, passes, "graph-passes", 0, "The passes to run")),
    .dialects = TFC_NAMES(dialect_tf, dialect_tf_executor),
    .run = runGraphPasses,
};
