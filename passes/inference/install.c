// Puts the optimized programs into the model.
#include "analysis/side_effects.h"
#include "dialect/tf_executor/islands.h"
#include "ir/signature.h"
#include "pass/break_up.h"
#include "pass/model_graph.h"
#include "pass/model_source.h"
#include "programs.h"

static void dropUnusedInputs(TfcModelJob *job) {
  TfcRun *run = job->run;
  TfcMap usedByFunction = {0};
  TFC_FOR_EACH (program, job->programs) {
    if (program->stays) continue;
    TfcInts *used = tfcMapGet(&usedByFunction, program->function.ptr);
    if (!used) {
      used = TFC_NEW(run->arena, TfcInts, 1);
      for (intptr_t i = 0; i < program->inputs.count; ++i)
        if (tfcIsUsed(tfcArgument(tfcBody(program->function, 0), i)))
          TFC_PUSH(run->arena, *used, i);
      tfcPermuteParameters(run, program->function, *used);
      tfcMapSet(run->arena, &usedByFunction, program->function.ptr, used);
    }
    TfcValues inputs = {0};
    TFC_FOR_EACH (index, *used) TFC_PUSH(run->arena, inputs, program->inputs.data[index]);
    program->inputs = inputs;
  }
}

// A file has no other place for the shapes of parameters.
static void declareShapes(TfcRun *run, MlirOperation function) {
  TfcAttrValues dictionaries = {0};
  TFC_FOR_EACH (type, tfcParameterTypes(run, function)) {
    MlirAttribute shapes = tfcMakeArray(run, TFC_ATTR_VALUES(tfcMakeShape(run, type)));
    TFC_PUSH(run->arena, dictionaries,
             tfcMakeDictionary(run, TFC_ATTRS({mark_tf_output_shapes, shapes})));
  }
  tfcSetSignatureAttrs(run, function, attr_arg_attrs, dictionaries);
}

static void finishFunctions(TfcModelJob *job) {
  TfcRun *run = job->run;
  const TfcSideEffects *effects = tfcUnorderedSideEffects(run, job->workshop);
  TFC_FOR_EACH (function, tfcFunctions(run, job->workshop)) {
    if (!tfcIsPublic(function)) continue;
    if (!tfcIsPureFunction(effects, function))
      tfcSetAttr(run, function, mark_tf_signature_is_stateful, mlirUnitAttrGet(run->context));
    declareShapes(run, function);
    tfcSetPrivate(run, function);
  }
}

// A declaration stands for the model's own function of that name.
static void moveFunctions(TfcModelJob *job) {
  TfcRun *run = job->run;
  TfcMap renamed = {0};
  TfcOps moved = {0};
  TFC_FOR_EACH (function, tfcFunctions(run, job->workshop)) {
    if (tfcIsDeclaration(function)) continue;
    MlirAttribute old = tfcSymbolRef(run, function);
    mlirOperationRemoveFromParent(function);
    tfcInsertSymbol(run, job->module, TFC_NO_OP, function);
    tfcMapSet(run->arena, &renamed, old.ptr, tfcSymbolRef(run, function).ptr);
    TFC_PUSH(run->arena, moved, function);
  }
  tfcErase(run, job->workshop);
  job->workshop = TFC_NO_OP;
  run->symbols = NULL;
  TFC_FOR_EACH (function, moved)
    TFC_FOR_EACH (op, tfcCollectAll(run, function))
      if (tfcSymbolRefs(run, op).count) tfcRemapSymbolRefs(run, op, &renamed);
}

MlirOperation tfcCallProgram(TfcBuilder *builder, const TfcProgram *program, TfcValues operands,
                             TfcTypes results) {
  return tfcBuildPartitionedCall(builder,
                                 tfcHasAttr(program->function, mark_tf_signature_is_stateful),
                                 tfcSymbolRef(builder->run, program->function), operands, results);
}

static MlirOperation wrapCall(const TfcModelJob *job, TfcBuilder *builder, MlirOperation call) {
  if (job->frozenBytes)
    tfcSetAttr(job->run, call, mark_tfc_frozen_bytes, tfcMakeI64(job->run, job->frozenBytes));
  return tfcWrapInIsland(builder, call, (TfcValues){0});
}

static void replaceCall(const TfcModelJob *job, const TfcProgram *program) {
  TfcRun *run = job->run;
  MlirOperation old = tfcWrappedOp(program->call);
  TfcBuilder builder = tfcBefore(run, program->call);
  MlirOperation call = tfcCallProgram(&builder, program, program->inputs, tfcResultTypes(run, old));
  MlirOperation node = wrapCall(job, &builder, call);
  tfcReplaceOp(run, program->call, tfcResults(run, node));
}

typedef struct {
  TfcModelJob *job;
  TfcMap taken;    // The outputs whose names belong to some program.
  TfcMap replaced; // Those of them that a new pin stands for.
  TfcMap calls;    // The new nodes.
  TfcAttrValues redirects;
} Installer;

// Signatures that shared a node now compute its value apart, so only one can keep the name. In a
// SavedModel, the contexts of V1 control flow go on naming its ops.
static MlirStringRef nameOutput(Installer *installer, const TfcProgram *program, TfcOutput output) {
  TfcModelJob *job = installer->job;
  TfcRun *run = job->run;
  MlirOperation pin = tfcPinIn(output.node);
  if ((job->isGraphDef || (pin.ptr && !tfcResultCount(pin))) &&
      tfcSetAdd(run->arena, &installer->taken, output.node.ptr)) {
    tfcSetAdd(run->arena, &installer->replaced, output.node.ptr);
    return output.name;
  }
  MlirStringRef wanted = tfcTextConcat(run->arena, output.name, tfcText("/optimized")),
                name = wanted;
  for (int n = 1; !tfcTextSetAdd(run->arena, &job->byName, name); ++n)
    name = tfcFormat(run->arena, "%s_%d", wanted.data, n);
  TFC_PUSH(run->arena, installer->redirects,
           tfcMakeArray(run, TFC_ATTR_VALUES(program->signature, tfcMakeText(run, output.name),
                                             tfcMakeText(run, name))));
  return name;
}

static void addCall(Installer *installer, const TfcProgram *program) {
  TfcRun *run = installer->job->run;
  TfcBuilder builder = tfcBefore(run, tfcTerminator(installer->job->graph, 0));
  MlirOperation call =
      tfcCallProgram(&builder, program, program->inputs, tfcReturnTypes(run, program->function));
  MlirOperation node = wrapCall(installer->job, &builder, call);
  tfcSetAdd(run->arena, &installer->calls, node.ptr);
  TfcValues results = tfcResults(run, node);
  intptr_t next = 0;
  TFC_FOR_EACH (output, program->outputs) {
    TfcValues values = TFC_SLICE(results, next, next + output.values.count);
    next += values.count;
    // The runtime drops the effects of a call unless something waits for its control.
    if (tfcIsOp(call, tf_StatefulPartitionedCall)) {
      MlirOperation after = TFC_BUILD(&builder, values.count == 1 ? tf_Identity : tf_IdentityN,
                                      values, tfcTypesOf(run, values));
      after = tfcWrapInIsland(&builder, after, TFC_VALUES(tfcControlOf(node)));
      values = tfcOutputAt(run, after).values;
    }
    tfcBuildPin(&builder, nameOutput(installer, program, output), values, TFC_NO_VALUE, false);
  }
}

static bool isNamedFromOutside(const Installer *installer, MlirOperation node) {
  const TfcModelJob *job = installer->job;
  if (tfcMapHas(&installer->replaced, node.ptr)) return false;
  // The pins that are new have no place in the old order.
  if (tfcIsIsland(node))
    return tfcPinIn(node).ptr &&
           !(tfcMapHas(&job->order, node.ptr) && tfcIsOnlyForColocation(job, node));
  const TfcModelSource *source = tfcModelSource(job->module);
  if (job->isGraphDef && tfcResultCount(node) && !tfcAnyResultUsed(node)) return true;
  return source && source->knowsNames
             ? tfcTextMapFind(&source->named, tfcNameOfNode(job->run, node)) != NULL
             : !job->isGraphDef;
}

static void prune(const Installer *installer) {
  TfcModelJob *job = installer->job;
  TfcRun *run = job->run;
  TfcMap needed = {0};
  TfcOps nodes = tfcBodyOps(run, tfcBody(job->graph, 0));
  TFC_FOR_EACH (node, nodes)
    if (isNamedFromOutside(installer, node)) tfcSetAdd(run->arena, &needed, node.ptr);
  // A node that stays goes on being placed with those that it names.
  for (intptr_t next = 0; next < needed.entries.count; ++next) {
    MlirOperation node = {(void *)needed.entries.data[next].key};
    TFC_FOR_EACH (producer, tfcProducersOfNode(run, node))
      tfcSetAdd(run->arena, &needed, producer.ptr);
    MlirOperation op = tfcIsIsland(node) ? tfcWrappedOp(node) : node;
    TFC_FOR_EACH (member, tfcAsArray(run, tfcAttr(op, mark_class))) {
      MlirStringRef name = tfcAsString(member);
      void *target = tfcTextConsume(&name, "loc:@") ? tfcTextMapGet(&job->byName, name) : NULL;
      if (target && !tfcMapHas(&installer->replaced, target))
        tfcSetAdd(run->arena, &needed, target);
    }
  }
  tfcPruneNodes(run, job->graph, &needed);
}

static void addCalls(Installer *installer) {
  TfcModelJob *job = installer->job;
  TFC_FOR_EACH (program, job->programs)
    if (program->stays || program->call.ptr)
      TFC_FOR_EACH (output, program->outputs)
        tfcSetAdd(job->run->arena, &installer->taken, output.node.ptr);
  // A name goes first to a signature that stops at every fed node, as whoever fetches it expects.
  for (int skipsFeeds = false; skipsFeeds <= true; ++skipsFeeds)
    TFC_FOR_EACH (program, job->programs)
      if (!program->stays && !program->call.ptr && program->skipsFeeds == skipsFeeds)
        addCall(installer, program);
  TFC_FOR_EACH (program, job->programs)
    if (!program->stays && program->call.ptr) replaceCall(job, program);
}

// Only with its caller in place is it known which parameters of a function are the same variable.
static void splicePrograms(const Installer *installer) {
  TfcModelJob *job = installer->job;
  TfcRun *run = job->run;
  TfcOps graphs = {0};
  TFC_FOR_EACH (program, job->programs)
    if (!program->stays && tfcWrapInGraph(run, program->function))
      TFC_PUSH(run->arena, graphs, tfcSoleGraph(program->function));
  const TfcSideEffects *effects = tfcSideEffects(run, job->module);
  TFC_FOR_EACH (graph, graphs) {
    tfcBreakUpIslands(run, effects, graph, kTfcForRuntime);
    tfcFetchEffects(run, effects, graph);
  }
  tfcSpliceCalls(run, job->graph, &installer->calls);
}

void tfcInstallPrograms(TfcModelJob *job) {
  TfcRun *run = job->run;
  TfcMap weights = {0};
  tfcCollectWeights(run, job->workshop, &weights);
  dropUnusedInputs(job);
  finishFunctions(job);
  moveFunctions(job);
  tfcForwardCallees(job);

  Installer installer = {job,
                         .redirects = tfcAsArray(run, tfcAttr(job->module, TFC_REDIRECTS_ATTR))};
  addCalls(&installer);
  if (installer.redirects.count)
    tfcSetAttr(run, job->module, TFC_REDIRECTS_ATTR, tfcMakeArray(run, installer.redirects));
  prune(&installer);
  // Those who take a GraphDef often know no functions.
  if (job->isGraphDef) splicePrograms(&installer);
  tfcEraseUnreachedFunctions(run, job->module);
  tfcStoreWeightsOnce(run, job->module, &weights);
}
