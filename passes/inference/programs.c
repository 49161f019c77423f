// Finds the part of a model's graph that each signature runs.
#include "programs.h"

#include "ops/flow/calls.h"
#include "pass/model_graph.h"
#include "pass/model_source.h"

static bool isFedPin(MlirOperation node) { return tfcResultCount(tfcPinIn(node)); }

static MlirOperation opIn(MlirOperation node) {
  return tfcIsIsland(node) ? tfcWrappedOp(node) : TFC_NO_OP;
}

static bool gives(MlirOperation node, TfcElements kinds) {
  TFC_FOR_EACH_RESULT (result, node)
    if (tfcHasElements(tfcTypeOf(result), kinds)) return true;
  return false;
}

bool tfcIsStateNode(MlirOperation node) {
  MlirOperation op = opIn(node);
  if (!op.ptr || tfcOperandCount(node) || tfcOperandCount(op)) return false;
  return gives(op, kTfcResource | kTfcReference) ||
         TFC_IS_ANY_OP(op, tf_Placeholder, tf_PlaceholderV2);
}

bool tfcOnlyReadsReference(MlirOperation node) {
  MlirOperation op = opIn(node);
  return op.ptr && (tfcHasTrait(op, kTfcOpPure) || tfcMayHaveCallees(op)) &&
         !gives(op, kTfcReference);
}

bool tfcIsOnlyForColocation(const TfcModelJob *job, MlirOperation node) {
  const TfcModelSource *source = tfcModelSource(job->module);
  MlirOperation pin = tfcPinIn(node);
  if (!pin.ptr || isFedPin(node) || !source || !source->knowsNames ||
      tfcTextMapFind(&source->named, tfcNameOfNode(job->run, node)))
    return false;
  if (!job->isGraphDef) return true;
  // A GraphDef also has a pin on each node that nothing uses.
  MlirValue pinned = tfcOperandCount(pin) ? tfcOperand(pin, 0) : tfcOperand(node, 0);
  TFC_FOR_EACH_RESULT (result, tfcDefiningOp(pinned))
    TFC_FOR_EACH_USE (use, result)
      if (tfcUser(use).ptr != pin.ptr && tfcUser(use).ptr != node.ptr) return true;
  return false;
}

// It has to stay a node, and a copy would store it twice.
static bool isNamedWeight(const TfcModelJob *job, MlirOperation node) {
  if (tfcOperandCount(node) || !tfcIsOp(opIn(node), tf_Const) ||
      tfcStoredBytesOf(tfcValueOfConstant(opIn(node))) <= kTfcMaxRepeatedConstantBytes)
    return false;
  TFC_FOR_EACH_USE (use, tfcResult(node, 0))
    if (tfcIsOp(tfcUser(use), tf__TfcName) && !tfcIsOnlyForColocation(job, tfcParent(tfcUser(use))))
      return true;
  return false;
}

TfcOutput tfcOutputAt(TfcRun *run, MlirOperation node) {
  TfcValues values = tfcPinIn(node).ptr && !isFedPin(node)
                         ? tfcOperands(run, tfcPinIn(node))
                         : TFC_SLICE(tfcResults(run, node), 0, tfcResultCount(node) - 1);
  if (values.count && tfcIsControl(*values.data)) values = (TfcValues){0};
  return (TfcOutput){tfcNameOfNode(run, node), node, values};
}

static bool isBoundary(const TfcModelJob *job, const TfcMap *feeds, MlirOperation node) {
  return tfcMapHas(feeds, node.ptr) || tfcIsStateNode(node) || isNamedWeight(job, node);
}

void tfcLeaveAlone(TfcProgram *program, const char *obstacle) {
  if (!program->stays) program->obstacle = obstacle;
  program->stays = true;
}

static void findInputs(TfcModelJob *job, TfcProgram *program, const TfcMap *nodes) {
  TfcRun *run = job->run;
  TfcValues inputs = {0};
  TFC_FOR_EACH (node, program->nodes) {
    program->skipsFeeds |= isFedPin(node);
    if (tfcIsIsland(node) && !opIn(node).ptr)
      tfcLeaveAlone(program, "an island of it has several ops");
    if (gives(node, kTfcReference)) tfcLeaveAlone(program, "it changes a reference variable");
    TFC_FOR_EACH (value, tfcInputs(run, node)) {
      if (tfcHasElements(tfcTypeOf(value), kTfcReference) && !tfcOnlyReadsReference(node))
        tfcLeaveAlone(program, "it may change a reference variable");
      if (!tfcIsControl(value) && !tfcMapHas(nodes, tfcDefiningOp(value).ptr))
        TFC_PUSH(run->arena, inputs, value);
    }
  }
  TFC_FOR_EACH (output, program->outputs)
    TFC_FOR_EACH (value, output.values) {
      if (tfcHasElements(tfcTypeOf(value), kTfcReference))
        tfcLeaveAlone(program, "it returns a reference");
      if (!tfcMapHas(nodes, tfcDefiningOp(value).ptr)) TFC_PUSH(run->arena, inputs, value);
    }
  program->inputs = tfcDistinctValues(run, inputs);
}

// What computes a fed value when nobody feeds it stays in the graph, so a copy would run it again.
static void checkSharedEffects(TfcModelJob *job, TfcProgram *program, const TfcMap *nodes,
                               TfcMap *optionalFeeds) {
  tfcAddNeededNodes(job->run, optionalFeeds);
  TFC_FOR_EACH (entry, optionalFeeds->entries) {
    MlirOperation op = opIn((MlirOperation){(void *)entry.key});
    if (tfcMapHas(nodes, entry.key) && op.ptr && !tfcHasTrait(op, kTfcOpPure))
      tfcLeaveAlone(program, "it shares an op that has effects with the default of a fed node");
  }
}

void tfcTraceProgram(TfcModelJob *job, TfcProgram *program, const TfcMap *feeds) {
  TfcRun *run = job->run;
  TfcMap nodes = {0}, optionalFeeds = {0};
  TfcOps pending = {0};
  TFC_FOR_EACH (output, program->outputs)
    if (output.values.count) TFC_PUSH(run->arena, pending, tfcDefiningOp(*output.values.data));
    else TFC_PUSH_ALL(run->arena, pending, tfcProducersOfNode(run, output.node));
  while (pending.count) {
    MlirOperation node = pending.data[--pending.count];
    const TfcMapEntry *feed = tfcMapFind(feeds, node.ptr);
    if (feed && feed->number) tfcSetAdd(run->arena, &optionalFeeds, node.ptr);
    if (!isBoundary(job, feeds, node) && tfcSetAdd(run->arena, &nodes, node.ptr))
      TFC_PUSH_ALL(run->arena, pending, tfcProducersOfNode(run, node));
  }
  TfcInts places = {0};
  TFC_FOR_EACH (entry, nodes.entries)
    TFC_PUSH(run->arena, places, tfcMapIndex(&job->order, entry.key));
  tfcIntsSortUnique(&places);
  TFC_FOR_EACH (place, places)
    TFC_PUSH(run->arena, program->nodes,
             (MlirOperation){(void *)job->order.entries.data[place].key});
  findInputs(job, program, &nodes);
  checkSharedEffects(job, program, &nodes, &optionalFeeds);
}

static bool onlyPassesOn(MlirOperation node, bool takesReads) {
  MlirOperation op = opIn(node);
  return TFC_IS_ANY_OP(op, tf_Identity, tf_IdentityN, tf_NoOp, tf_Const) ||
         (takesReads && tfcIsOp(op, tf_ReadVariableOp));
}

static MlirOperation soleCall(TfcRun *run, const TfcProgram *program) {
  MlirOperation call = TFC_NO_OP;
  TFC_FOR_EACH (node, program->nodes)
    if (tfcIsPartitionedCall(opIn(node)) || tfcIsOp(opIn(node), tf_LegacyCall)) call = node;
  MlirOperation callee = call.ptr ? tfcCalledFunction(run, opIn(call)) : TFC_NO_OP;
  if (!callee.ptr || tfcOperandCount(call)) return TFC_NO_OP;
  TFC_FOR_EACH (input, program->inputs)
    if (tfcHasElements(tfcTypeOf(input), kTfcReference)) return TFC_NO_OP;
  // Python passes the path of an asset by itself, and the graph reads it from a variable.
  TFC_FOR_EACH (node, program->nodes)
    if (node.ptr != call.ptr && !onlyPassesOn(node, tfcIsPublic(callee))) return TFC_NO_OP;
  return call;
}

static void narrowToCall(TfcModelJob *job, TfcProgram *program, MlirOperation call) {
  TfcRun *run = job->run;
  program->call = call;
  program->nodes = (TfcOps){0};
  program->inputs = (TfcValues){0};
  TFC_FOR_EACH (operand, tfcDistinctValues(run, tfcOperands(run, opIn(call)))) {
    MlirOperation node = tfcDefiningOp(operand);
    if (tfcIsOp(opIn(node), tf_Const) && !tfcOperandCount(node) && !isNamedWeight(job, node))
      TFC_PUSH(run->arena, program->nodes, node);
    else TFC_PUSH(run->arena, program->inputs, operand);
  }
  TFC_PUSH(run->arena, program->nodes, call);
}

// The fed nodes that belong to no signature. Callers may feed them or not, which the number says.
static TfcOps findOptionalFeeds(TfcModelJob *job, TfcModelSignatures signatures) {
  TfcMap inputs = {0};
  TFC_FOR_EACH (signature, signatures)
    TFC_FOR_EACH (name, signature.inputs)
      tfcSetAdd(job->run->arena, &inputs, tfcTextMapGet(&job->byName, name));
  const TfcModelSource *source = tfcModelSource(job->module);
  TfcOps feeds = {0};
  TFC_FOR_EACH_OP (node, tfcBody(job->graph, 0))
    if (isFedPin(node) &&
        (!tfcMapHas(&inputs, node.ptr) ||
         (source && tfcTextMapFind(&source->namedByUser, tfcNameOfNode(job->run, node)))))
      TFC_PUSH(job->run->arena, feeds, node);
  return feeds;
}

static TfcProgram *addProgram(TfcModelJob *job, TfcModelSignature signature, TfcOps optionalFeeds) {
  TfcRun *run = job->run;
  TfcProgram *program = TFC_NEW(run->arena, TfcProgram, 1);
  TfcMap feeds = {0}, seen = {0};
  TFC_FOR_EACH (node, optionalFeeds) tfcMapAt(run->arena, &feeds, node.ptr)->number = true;
  TFC_FOR_EACH (name, signature.inputs) {
    MlirOperation node = {tfcTextMapGet(&job->byName, name)};
    if (isFedPin(node)) tfcMapAt(run->arena, &feeds, node.ptr)->number = false;
    else tfcLeaveAlone(program, "it feeds a node of V1 control flow, or one that is missing");
  }
  TFC_FOR_EACH (name, signature.outputs) {
    MlirOperation node = {tfcTextMapGet(&job->byName, name)};
    if (!node.ptr || tfcMapHas(&feeds, node.ptr) || !tfcSetAdd(run->arena, &seen, node.ptr))
      continue;
    TFC_PUSH(run->arena, program->outputs, tfcOutputAt(run, node));
    if (!TFC_LAST(program->outputs).values.count)
      tfcLeaveAlone(program, "one of its outputs has no value");
  }
  tfcTraceProgram(job, program, &feeds);
  if (program->nodes.count) TFC_PUSH(run->arena, job->programs, program);
  return program;
}

static void findProgramsOfSavedModel(TfcModelJob *job) {
  TfcRun *run = job->run;
  TfcModelSignatures signatures = tfcModelSignatures(run, job->module);
  TfcOps optionalFeeds = findOptionalFeeds(job, signatures);
  TfcMap calls = {0};
  TFC_FOR_EACH (signature, signatures) {
    TfcProgram *program = addProgram(job, signature, optionalFeeds);
    program->signature = tfcMakeText(run, signature.name);
    program->title = tfcFormat(run->arena, "signature '%.*s'", TFC_FMT(signature.name)).data;
    MlirOperation call = program->stays ? TFC_NO_OP : soleCall(run, program);
    if (!call.ptr) continue;
    narrowToCall(job, program, call);
    // Another signature has the same call, whose replacement serves both.
    program->stays = !tfcSetAdd(run->arena, &calls, call.ptr);
  }
  MlirStringRef name = tfcAsString(tfcEntry(tfcAttr(job->module, TFC_MODEL_ATTR), "initializer"));
  TfcProgram *initializer =
      addProgram(job, (TfcModelSignature){.outputs = {&name, name.length > 0}}, optionalFeeds);
  initializer->title = "the initializer";
  initializer->stays = true;
  initializer->obstacle = NULL;
}

void tfcFindPrograms(TfcModelJob *job) {
  TfcRun *run = job->run;
  TFC_FOR_EACH (node, tfcBodyOps(run, tfcBody(job->graph, 0))) {
    tfcSetAdd(run->arena, &job->order, node.ptr);
    MlirStringRef name = tfcNameOfNode(run, node);
    if (name.length) tfcTextMapAt(run->arena, &job->byName, name)->value = node.ptr;
  }
  if (job->isGraphDef) tfcFindProgramsOfGraphDef(job);
  else findProgramsOfSavedModel(job);
}
