// Python's loader runs the object graph's function of a signature, not the nodes.
#include "analysis/handle_flow.h"
#include "ops/flow/calls.h"
#include "pass/model_graph.h"
#include "pass/model_source.h"
#include "programs.h"

typedef struct {
  const TfcProgram *program;
  MlirOperation function;
  const Tfc__SavedConcreteFunction *trace;
  TfcValues parameters; // For each operand of the program's call.
} Entry;

typedef struct {
  TfcModelJob *job;
  const Tfc__SavedObjectGraph *objects;
  const TfcCallGraph *graph;
  TFC_VECTOR(Entry) entries;
  TfcMap writers; // By the number of an object, a function that may write it.
} Forwarder;

static void addEntry(Forwarder *forwarder, const TfcProgram *program, MlirOperation function,
                     TfcValues parameters) {
  const Tfc__SavedConcreteFunctionEntry *trace =
      TFC_FIND_ENTRY(forwarder->objects, concrete_functions, tfcSymbolName(function));
  MlirOperation call = tfcWrappedOp(program->call);
  TfcRun *run = forwarder->job->run;
  if (trace && tfcHasOneBlock(function, 0) && !tfcHasAttr(function, mark_tf_api_implements) &&
      parameters.count == tfcOperandCount(call) &&
      tfcReturnTypes(run, function).count == tfcResultCount(call))
    TFC_PUSH(run->arena, forwarder->entries, (Entry){program, function, trace->value, parameters});
}

// Whether it is as an earlier run left it.
static bool onlyForwards(TfcRun *run, MlirOperation function, MlirOperation call) {
  TFC_FOR_EACH (op, tfcCollectAll(run, function))
    if (op.ptr != call.ptr && tfcInDialect(op, dialect_tf) &&
        !TFC_IS_ANY_OP(op, tf_Identity, tf_IdentityN, tf_NoOp))
      return false;
  TFC_FOR_EACH_OPERAND (operand, call)
    if (tfcDefiningBlock(operand).ptr != tfcBody(function, 0).ptr || tfcDefiningOp(operand).ptr)
      return false;
  return tfcIsPartitionedCall(call);
}

static void findEntries(Forwarder *forwarder) {
  TfcRun *run = forwarder->job->run;
  TfcMap seen = {0};
  TFC_FOR_EACH (program, forwarder->job->programs) {
    if (program->stays || !program->call.ptr) continue;
    MlirOperation function = tfcCalledFunction(run, tfcWrappedOp(program->call));
    const TfcCallNode *callee = tfcCallNode(forwarder->graph, function);
    if (!callee || !tfcSetAdd(run->arena, &seen, callee)) continue;
    if (tfcIsOptimizedFunction(function)) {
      TFC_FOR_EACH (edge, callee->incoming)
        if (edge.from && !tfcIsModelGraph(edge.from->function) &&
            onlyForwards(run, edge.from->function, edge.user))
          addEntry(forwarder, program, edge.from->function, tfcOperands(run, edge.user));
    } else if (callee->incoming.count == 1) { // Another caller might pass other variables.
      addEntry(forwarder, program, function, tfcArguments(run, tfcBody(function, 0)));
    }
  }
}

// The number of the object that Python passes for a parameter, or -1.
static intptr_t boundObject(const Tfc__SavedConcreteFunction *trace, MlirValue parameter) {
  intptr_t index = tfcValueIndex(parameter) - tfcArgumentCount(tfcDefiningBlock(parameter)) +
                   (intptr_t)trace->n_bound_inputs;
  return index < 0 ? -1 : trace->bound_inputs[index];
}

static TfcTextMap findRestorers(TfcArena *arena, const Tfc__SavedObjectGraph *objects) {
  TfcTextMap names = {0};
  TFC_FOR_EACH_IN (object, objects, nodes)
    TFC_FOR_EACH_IN (saveable, object, saveable_objects) {
      size_t index = (size_t)saveable->value->restore_function;
      if (index < objects->n_nodes &&
          objects->nodes[index]->kind_case == TFC__SAVED_OBJECT__KIND_FUNCTION)
        TFC_FOR_EACH_IN (name, objects->nodes[index]->function, concrete_functions)
          tfcTextSetAdd(arena, &names, tfcTextOf(name));
    }
  return names;
}

static void findWriters(Forwarder *forwarder) {
  TfcRun *run = forwarder->job->run;
  const TfcHandleFlow *flow = tfcHandleFlow(run, forwarder->graph);
  TfcTextMap restorers = findRestorers(run->arena, forwarder->objects);
  TFC_FOR_EACH_IN (trace, forwarder->objects, concrete_functions) {
    MlirOperation function = tfcLookup(run, forwarder->job->module, tfcTextOf(trace->key));
    if (!tfcIsFunction(function) || tfcTextMapFind(&restorers, tfcTextOf(trace->key))) continue;
    TFC_FOR_EACH (parameter, tfcArguments(run, tfcBody(function, 0))) {
      intptr_t object = boundObject(trace->value, parameter);
      if (object >= 0 && tfcFateOfHandle(flow, parameter).writer.ptr)
        tfcMapSet(run->arena, &forwarder->writers, tfcNumberKey(object), function.ptr);
    }
  }
}

static bool mayForward(const Forwarder *forwarder, const Entry *entry) {
  MlirOperation call = tfcWrappedOp(entry->program->call);
  for (intptr_t i = 0; i < entry->parameters.count; ++i) {
    if (!tfcMapHas(&forwarder->job->frozenInputs, tfcOperand(call, i).ptr)) continue;
    intptr_t object = boundObject(entry->trace, entry->parameters.data[i]);
    if (object < 0) return false;
    MlirOperation writer = {tfcMapGet(&forwarder->writers, tfcNumberKey(object))};
    if (!writer.ptr) continue;
    tfcRemark(forwarder->job->module,
              "%s is not optimized for Python, where the function '%.*s' may write a variable that "
              "it reads",
              entry->program->title, TFC_FMT(tfcSymbolName(writer)));
    return false;
  }
  return true;
}

static void forward(TfcRun *run, const Entry *entry) {
  MlirOperation function = entry->function, old = tfcWrappedOp(entry->program->call);
  TfcMap parameters = {0};
  for (intptr_t i = 0; i < entry->parameters.count; ++i)
    tfcMapSet(run->arena, &parameters, tfcOperand(old, i).ptr, entry->parameters.data[i].ptr);
  TfcValues operands = {0};
  TFC_FOR_EACH (input, entry->program->inputs)
    TFC_PUSH(run->arena, operands, tfcMapped(&parameters, input));
  MlirBlock body = tfcBody(function, 0);
  tfcErase(run, tfcLastOp(body));
  while (tfcLastOp(body).ptr) tfcErase(run, tfcLastOp(body));
  tfcRemoveAttr(run, function, TFC_CONTROL_NAMES_ATTR);
  TfcBuilder builder = tfcAtEnd(run, body, mlirLocationUnknownGet(run->context));
  MlirOperation call =
      tfcCallProgram(&builder, entry->program, operands, tfcReturnTypes(run, function));
  TFC_BUILD(&builder, func_return, tfcResults(run, call));
}

void tfcForwardCallees(TfcModelJob *job) {
  const TfcModelSource *source = tfcModelSource(job->module);
  if (!source || !source->meta || !source->meta->object_graph_def) return;
  Forwarder forwarder = {job, source->meta->object_graph_def, tfcCallGraph(job->run, job->module)};
  findEntries(&forwarder);
  if (forwarder.entries.count && job->frozenInputs.entries.count) findWriters(&forwarder);
  TFC_FOR_EACH (entry, forwarder.entries)
    if (mayForward(&forwarder, &entry)) forward(job->run, &entry);
}
