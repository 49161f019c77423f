// Copies the programs, and the functions that they reach, into a module of their own. There every
// pass may treat a signature as a function, and spends no time on the saver.
#include "analysis/function_equivalence.h"
#include "dialect/tf_executor/islands.h"
#include "ops/flow/calls.h"
#include "pass/model_graph.h"
#include "programs.h"

static MlirOperation copyFunction(TfcRun *run, MlirOperation function) {
  // The runtime may swap it for another with the same signature, so it stays where and as it is.
  if (tfcHasAttr(function, mark_tf_api_implements)) {
    MlirOperation declaration =
        tfcCreateFunction(run, tfcSymbolName(function), tfcLocation(function),
                          tfcParameterTypes(run, function), tfcReturnTypes(run, function));
    MlirBlock body = tfcBody(declaration, 0);
    mlirBlockDetach(body);
    mlirBlockDestroy(body);
    return declaration;
  }
  MlirOperation copy = mlirOperationClone(function);
  tfcSetPrivate(run, copy);
  for (const char *const *name = TFC_NAMES(mark_tf_gradient, mark_tf_forward_function_name,
                                           mark_tf_backward_function_name, TFC_CONTROL_NAMES_ATTR);
       *name; ++name)
    tfcRemoveAttr(run, copy, *name);
  tfcForgetNames(run, copy);
  return copy;
}

static void copyCallees(TfcModelJob *job) {
  TfcRun *run = job->run;
  TfcOps users = {0};
  TFC_FOR_EACH (program, job->programs)
    TFC_FOR_EACH (node, program->nodes) TFC_PUSH_ALL(run->arena, users, tfcCollectAll(run, node));
  TfcMap copied = {0};
  for (intptr_t next = 0; next < users.count; ++next)
    TFC_FOR_EACH (symbol, tfcSymbolRefs(run, users.data[next])) {
      MlirOperation function = tfcResolve(run, job->graph, symbol);
      if (!tfcIsFunction(function) || !tfcSetAdd(run->arena, &copied, function.ptr)) continue;
      MlirOperation copy = copyFunction(run, function);
      tfcInsertSymbol(run, job->workshop, TFC_NO_OP, copy);
      TFC_PUSH_ALL(run->arena, users, tfcCollectAll(run, copy));
    }
}

static TfcValues resultsOf(TfcRun *run, const TfcProgram *program) {
  if (program->call.ptr) return tfcOutputAt(run, program->call).values;
  TfcValues results = {0};
  TFC_FOR_EACH (output, program->outputs) TFC_PUSH_ALL(run->arena, results, output.values);
  return results;
}

static void copyProgram(TfcModelJob *job, TfcProgram *program) {
  TfcRun *run = job->run;
  MlirLocation location = mlirLocationUnknownGet(run->context);
  TfcValues results = resultsOf(run, program);
  TfcTypes parameters = {0}, resultTypes = tfcTypesOf(run, results);
  TFC_FOR_EACH (input, program->inputs)
    TFC_PUSH(run->arena, parameters, tfcDereference(tfcTypeOf(input)));
  MlirOperation function =
      tfcCreateFunction(run, tfcText(TFC_OPTIMIZED_PREFIX), location, parameters, resultTypes);
  tfcRemoveAttr(run, function, attr_sym_visibility);
  tfcInsertSymbol(run, job->workshop, TFC_NO_OP, function);
  TfcMap mapping = {0};
  for (intptr_t i = 0; i < parameters.count; ++i)
    tfcMapSet(run->arena, &mapping, program->inputs.data[i].ptr,
              tfcArgument(tfcBody(function, 0), i).ptr);

  TfcBuilder outside = tfcAtEnd(run, tfcBody(function, 0), location);
  MlirOperation graph =
      TFC_BUILD(&outside, tf_executor_graph, .results = resultTypes, .regions = 1);
  TFC_BUILD(&outside, func_return, tfcResults(run, graph));
  TfcBuilder inside = tfcAtEnd(run, tfcAddBlock(graph, 0, (TfcTypes){0}), location);
  TFC_FOR_EACH (node, program->nodes) tfcCopyNode(&inside, node, &mapping);
  TfcValues fetched = {0};
  TFC_FOR_EACH (result, results) TFC_PUSH(run->arena, fetched, tfcMapped(&mapping, result));
  if (program->call.ptr)
    TFC_PUSH(run->arena, fetched, tfcMapped(&mapping, tfcControlOf(program->call)));
  TFC_BUILD(&inside, tf_executor_fetch, fetched);
  tfcForgetNames(run, function);
  program->function = function;
}

// Export adds an Identity that gives an output its name, or that waits for effects.
static bool isDetour(TfcRun *run, MlirOperation op) {
  if (tfcIsCall(op)) return !tfcIsOptimizedFunction(tfcCalledFunction(run, op));
  MlirOperation island = tfcParent(op);
  if (!tfcIsIsland(island)) return !tfcIsOp(tfcSoleUser(tfcResult(op, 0)), func_return);
  return !tfcOperandCount(island) && tfcResultCount(op) &&
         !tfcIsOp(tfcSoleUser(tfcResult(island, 0)), tf_executor_fetch);
}

static bool isFormOnly(MlirOperation op) {
  return !tfcInDialect(op, dialect_tf) || tfcIsConstantOp(op) || tfcIsOp(op, tf_NoOp);
}

static bool onlyPassesOn(MlirOperation op) {
  return tfcIsCall(op) || TFC_IS_ANY_OP(op, tf_Identity, tf_IdentityN) ||
         (tfcIsOp(op, tf_Cast) &&
          tfcElementKind(tfcOperandType(op, 0)) == tfcElementKind(tfcResultType(op, 0)));
}

typedef struct {
  uint64_t ops; // A hash of the kinds of the ops that compute, in any order.
  intptr_t detours;
} Work;

static Work measure(TfcRun *run, const TfcCallGraph *graph, MlirOperation function) {
  Work work = {0};
  TfcCallNode *root = tfcCallNode(graph, function);
  TFC_FOR_EACH (node, tfcReachable(run, (TfcCallNodes){&root, 1}, NULL))
    TFC_FOR_EACH (op, tfcCollectAll(run, node->function)) {
      uint64_t kind = (uintptr_t)tfcOpName(op).data;
      if (onlyPassesOn(op)) work.detours += isDetour(run, op);
      else if (!isFormOnly(op)) work.ops += kind * (kind >> 7 | 1);
    }
  return work;
}

// A call reads a reference that it is given at once, and would miss what its callees then assign.
static void checkReferences(TfcRun *run, const TfcCallGraph *graph, TfcProgram *program) {
  bool takesReference = false;
  TFC_FOR_EACH (input, program->inputs)
    takesReference |= tfcHasElements(tfcTypeOf(input), kTfcReference);
  if (!takesReference) return;
  TfcCallNode *root = tfcCallNode(graph, program->function);
  TFC_FOR_EACH (node, tfcReachable(run, (TfcCallNodes){&root, 1}, NULL))
    if (tfcFind(node->function, tfcIsReferenceVariable).ptr)
      tfcLeaveAlone(program, "a function that it calls may change a reference variable");
}

void tfcOpenWorkshop(TfcModelJob *job) {
  TfcRun *run = job->run;
  TfcBuilder builder = tfcAtEnd(run, tfcBody(job->module, 0), tfcLocation(job->module));
  job->workshop =
      TFC_BUILD(&builder, builtin_module, .regions = 1,
                .attrs = TFC_ATTRS({mark_tf_versions, tfcAttr(job->module, mark_tf_versions)}));
  tfcAddBlock(job->workshop, 0, (TfcTypes){0});
  copyCallees(job);
  TFC_FOR_EACH (program, job->programs) copyProgram(job, program);
  const TfcCallGraph *graph = tfcCallGraph(run, job->workshop);
  TFC_FOR_EACH (program, job->programs) {
    Work work = measure(run, graph, program->function);
    program->oldOps = work.ops;
    program->oldDetours = work.detours;
    checkReferences(run, graph, program);
  }
}

bool tfcHasGained(TfcModelJob *job) {
  const TfcCallGraph *graph = tfcCallGraph(job->run, job->workshop);
  TFC_FOR_EACH (program, job->programs) {
    Work work = program->stays ? (Work){0} : measure(job->run, graph, program->function);
    if (!program->stays && (work.ops != program->oldOps || work.detours < program->oldDetours))
      return true;
  }
  return false;
}

void tfcDropStayingPrograms(TfcModelJob *job) {
  TFC_FOR_EACH (program, job->programs) {
    if (!program->stays || !program->function.ptr) continue;
    if (program->obstacle)
      tfcRemark(job->module, "%s is not optimized: %s", program->title, program->obstacle);
    tfcEraseSymbol(job->run, program->function);
    program->function = TFC_NO_OP;
  }
}

static bool haveSameState(const TfcProgram *a, const TfcProgram *b) {
  for (intptr_t i = 0; i < a->inputs.count; ++i)
    if (a->inputs.data[i].ptr != b->inputs.data[i].ptr &&
        !(tfcPinIn(tfcDefiningOp(a->inputs.data[i])).ptr &&
          tfcPinIn(tfcDefiningOp(b->inputs.data[i])).ptr))
      return false;
  return true;
}

// Keras exports each model under two signatures.
void tfcMergeEqualPrograms(TfcModelJob *job) {
  TfcRun *run = job->run;
  const TfcCallGraph *graph = tfcCallGraph(run, job->workshop);
  TfcEquivalence *equivalence = tfcEquivalence(run, graph, graph->nodes);
  TfcMap firstByHash = {0};
  TfcOps repeated = {0};
  TFC_FOR_EACH (program, job->programs) {
    if (program->stays) continue;
    const TfcCallNode *node = tfcCallNode(graph, program->function);
    TfcMapEntry *entry = tfcMapAt(run->arena, &firstByHash,
                                  tfcNumberKey((intptr_t)tfcFunctionHash(equivalence, node)));
    const TfcProgram *first = entry->value;
    if (!first) {
      entry->value = program;
    } else if (tfcAreEquivalent(equivalence, node, tfcCallNode(graph, first->function)) &&
               haveSameState(first, program)) {
      TFC_PUSH(run->arena, repeated, program->function);
      program->function = first->function;
    }
  }
  TFC_FOR_EACH (function, repeated) tfcEraseSymbol(run, function);
}
