#include "variables.h"

#include "analysis/variables.h"
#include "format/graphdef/origin.h"
#include "format/proto/binary.h"
#include "pass/freeze.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct {
  MlirValue value; // A parameter of a program, or the result of a tf.VarHandleOp.
  MlirValue input; // For a parameter, what the graph passes.
  const char *program;
} Handle;

typedef struct {
  MlirStringRef name;
  intptr_t index;
  MlirAttribute container, device;
  MlirType held; // Null if its handle does not say.
  TFC_VECTOR(Handle) handles;
  bool isOpenedAsReference;           // By a function.
  const char *lastingReason, *reason; // Why it stays: for good, and as the workshop is now.
  int64_t bytes;
  MlirAttribute value; // Once it is frozen.
} Variable;
typedef TFC_VECTOR(Variable *) Variables;

static const char kOpenedAsReference[] = "a function opens it as a reference";

static Variable *variableAt(const TfcModelVariables *variables, intptr_t index) {
  return tfcTextMapEntry(&variables->byName, index)->value;
}

static MlirAttribute unlessEmpty(MlirOperation op, const char *name) {
  return tfcStringAttr(op, name).length ? tfcAttr(op, name) : TFC_NO_ATTR;
}

static MlirType heldBy(TfcRun *run, MlirValue handle) {
  if (!tfcIsResource(handle)) return tfcDereference(tfcTypeOf(handle));
  TfcTypes subtypes = tfcSubtypes(run, tfcTypeOf(handle));
  return subtypes.count == 1 ? *subtypes.data : (MlirType){0};
}

// Null unless the op opens a variable by its name.
static Variable *variableOf(TfcModelVariables *variables, MlirOperation op) {
  TfcRun *run = variables->job->run;
  if (tfcIsOp(op, tf_VarHandleOp) ? !tfcHasSharedName(op) : !tfcIsReferenceVariable(op))
    return NULL;
  MlirStringRef name = tfcStringAttr(op, attr_shared_name);
  if (!name.length) name = tfcOriginOf(run, tfcLocation(op)).node;
  MlirAttribute container = unlessEmpty(op, attr_container), device = unlessEmpty(op, mark_device);
  TfcTextEntry *entry = tfcTextMapAt(run->arena, &variables->byName, name);
  if (!entry->value) {
    entry->value = TFC_NEW(run->arena, Variable, 1);
    *(Variable *)entry->value = (Variable){name, tfcTextMapCount(&variables->byName), container,
                                           device, heldBy(run, tfcResult(op, 0))};
  }
  Variable *variable = entry->value;
  if (variable->container.ptr != container.ptr || variable->device.ptr != device.ptr)
    variable->lastingReason = "another container or device has a variable of that name";
  return variable;
}

static Variable *variableBehind(TfcModelVariables *variables, MlirValue input) {
  MlirOperation node = tfcDefiningOp(input);
  return tfcIsStateNode(node) && !tfcIsControl(input) ? variableOf(variables, tfcWrappedOp(node))
                                                      : NULL;
}

TfcModelVariables tfcStartFreezing(TfcModelJob *job) {
  TfcModelSource *source = tfcModelSource(job->module);
  TfcModelVariables variables = {job, source && source->saved ? source : NULL};
  if (!variables.source) return variables;
  TFC_FOR_EACH_OP (node, tfcBody(job->graph, 0)) {
    MlirOperation op = tfcIsIsland(node) ? tfcWrappedOp(node) : TFC_NO_OP;
    if (tfcIsStateNode(node)) variableOf(&variables, op);
    int64_t earlier =
        tfcHasAttr(op, mark_tfc_frozen_bytes) ? tfcIntAttr(op, mark_tfc_frozen_bytes) : 0;
    if (earlier > job->frozenBytes && earlier <= kTfcMaxMessageBytes) job->frozenBytes = earlier;
  }
  tfcCollectWeights(job->run, job->module, &variables.oldWeights);
  // Each meta graph gets constants of its own.
  int64_t spare = kTfcMaxMessageBytes - kTfcBytesForNewNodes - source->fileSize;
  variables.room = spare / (int64_t)source->saved->n_meta_graphs;
  return variables;
}

static void addHandle(TfcModelVariables *variables, Variable *variable, Handle handle) {
  if (variable && tfcIsUsed(handle.value))
    TFC_PUSH(variables->job->run->arena, variable->handles, handle);
}

// Those of the programs that stay, or those of the others.
static void findHandles(TfcModelVariables *variables, const TfcCallGraph *graph, bool ofStaying) {
  TfcRun *run = variables->job->run;
  for (intptr_t i = 0; i < tfcTextMapCount(&variables->byName); ++i) {
    variableAt(variables, i)->handles.count = 0;
    variableAt(variables, i)->isOpenedAsReference = false;
  }
  TfcCallNodes roots = {0};
  TfcMap seen = {0};
  TFC_FOR_EACH (program, variables->job->programs) {
    if (program->stays != ofStaying || !tfcSetAdd(run->arena, &seen, program->function.ptr))
      continue;
    TFC_PUSH(run->arena, roots, tfcCallNode(graph, program->function));
    for (intptr_t i = 0; i < program->inputs.count; ++i)
      addHandle(variables, variableBehind(variables, program->inputs.data[i]),
                (Handle){tfcArgument(tfcBody(program->function, 0), i), program->inputs.data[i],
                         program->title});
  }
  TFC_FOR_EACH (node, tfcReachable(run, roots, NULL)) {
    TFC_FOR_EACH (op, tfcCollectIf(run, node->function, tfcIsReferenceVariable))
      variableOf(variables, op)->isOpenedAsReference = true;
    TFC_FOR_EACH (op, tfcCollect(run, node->function, tf_VarHandleOp))
      addHandle(variables, variableOf(variables, op),
                (Handle){tfcResult(op, 0), .program = "a function"});
  }
}

static void noteWritersOfReferences(TfcModelVariables *variables, const TfcProgram *program) {
  TfcRun *run = variables->job->run;
  TFC_FOR_EACH (node, program->nodes)
    TFC_FOR_EACH (input, tfcInputs(run, node)) {
      Variable *variable = tfcIsResource(input) ? NULL : variableBehind(variables, input);
      if (!variable || tfcOnlyReadsReference(node)) continue;
      MlirOperation op = tfcIsIsland(node) ? tfcWrappedOp(node) : TFC_NO_OP;
      variable->lastingReason = tfcDescribeObstacle(run, program->title, op.ptr ? op : node, true);
    }
}

void tfcNoteLastingWriters(TfcModelVariables *variables) {
  TfcModelJob *job = variables->job;
  bool anyStays = false;
  TFC_FOR_EACH (program, job->programs) {
    anyStays |= program->stays;
    if (program->stays) noteWritersOfReferences(variables, program);
  }
  if (!anyStays) return;
  const TfcCallGraph *graph = tfcCallGraph(job->run, job->workshop);
  const TfcHandleFlow *flow = tfcHandleFlow(job->run, graph);
  findHandles(variables, graph, true);
  for (intptr_t i = 0; i < tfcTextMapCount(&variables->byName); ++i) {
    Variable *variable = variableAt(variables, i);
    TFC_FOR_EACH (handle, variable->handles) {
      MlirOperation writer = tfcFateOfHandle(flow, handle.value).writer;
      if (writer.ptr)
        variable->lastingReason = tfcDescribeObstacle(job->run, handle.program, writer, true);
    }
    if (variable->isOpenedAsReference) variable->lastingReason = kOpenedAsReference;
    variable->handles.count = 0;
  }
}

static const char *whyItStays(TfcRun *run, const TfcHandleFlow *flow, const Variable *variable) {
  if (variable->lastingReason) return variable->lastingReason;
  if (variable->isOpenedAsReference) return kOpenedAsReference;
  TFC_FOR_EACH (handle, variable->handles) {
    TfcHandleFate fate = tfcFateOfHandle(flow, handle.value);
    if (fate.obstacle.ptr)
      return tfcDescribeObstacle(run, handle.program, fate.obstacle, fate.writer.ptr);
  }
  return NULL;
}

static int bySize(const void *left, const void *right) {
  const Variable *a = *(Variable *const *)left, *b = *(Variable *const *)right;
  if (a->bytes != b->bytes) return a->bytes < b->bytes ? -1 : 1;
  return a->index < b->index ? -1 : a->index > b->index;
}

// The small ones come first: they are the statistics and shapes that let other ops fold.
static bool findCandidates(TfcModelVariables *variables, const TfcHandleFlow *flow,
                           Variables *candidates) {
  TfcRun *run = variables->job->run;
  for (intptr_t i = 0; i < tfcTextMapCount(&variables->byName); ++i) {
    Variable *variable = variableAt(variables, i);
    variable->reason = variable->handles.count ? whyItStays(run, flow, variable) : NULL;
    if (variable->reason || !variable->handles.count) continue;
    variable->bytes = -1;
    if (variables->source &&
        !tfcCheckpointBytes(variables->source, variable->name, &variable->bytes))
      return false;
    if (variable->bytes < 0) variable->reason = "the model has no value for it";
    else TFC_PUSH(run->arena, *candidates, variable);
  }
  if (candidates->count)
    qsort((void *)candidates->data, (size_t)candidates->count, sizeof(Variable *), bySize);
  return true;
}

static const char *whyTooLarge(const TfcModelVariables *variables, int64_t bytes) {
  TfcRun *run = variables->job->run;
  int64_t limit = ((const TfcInferenceOptions *)run->options)->maxFrozenMib;
  if (variables->newBytes + bytes > variables->room)
    return tfcFormat(run->arena, "its %" PRId64 " bytes would take the model past protobuf's 2 GiB",
                     bytes)
        .data;
  if ((variables->job->frozenBytes + bytes + (1 << 20) - 1) >> 20 > limit)
    return tfcFormat(run->arena, "its %" PRId64 " bytes do not fit into max-frozen-mib=%" PRId64,
                     bytes, limit)
        .data;
  return NULL;
}

// Gives the variable a value or a reason. False after an error.
static bool readIfItFits(TfcModelVariables *variables, Variable *variable) {
  variable->reason = whyTooLarge(variables, variable->bytes);
  if (variable->reason) return true;
  TfcValueSource source = tfcCheckpointValues(variables->source);
  MlirAttribute value = {0};
  if (mlirLogicalResultIsFailure(source.get(variable->name, &value, source.userData))) return false;
  if (variable->held.ptr &&
      !tfcCastCompatible(variables->job->run, mlirAttributeGetType(value), variable->held)) {
    variable->reason = variable->lastingReason = "its value in the checkpoint has another type";
    return true;
  }
  variable->value = value;
  variables->newBytes += variable->bytes;
  variables->job->frozenBytes += variable->bytes;
  ++variables->frozenCount;
  return true;
}

// A parameter stays, without uses, so that it goes on matching the program's inputs.
static void replaceHandle(TfcModelJob *job, Handle handle, MlirAttribute value,
                          TfcFrozenHandles *frozen) {
  MlirValue own = handle.value;
  if (handle.input.ptr) {
    MlirOperation op = tfcWrappedOp(tfcDefiningOp(handle.input));
    TfcBuilder builder = tfcAtStart(job->run, tfcDefiningBlock(handle.value), tfcLocation(op));
    own = tfcIsResource(own) ? tfcResult(tfcClone(&builder, op, NULL), 0)
                             : tfcCastTo(&builder, tfcBuildConst(&builder, value), tfcTypeOf(own));
    tfcReplaceUses(job->run, handle.value, own);
    tfcSetAdd(job->run->arena, &job->frozenInputs, handle.input.ptr);
  }
  if (tfcIsResource(own)) TFC_PUSH(job->run->arena, *frozen, (TfcFrozenHandle){own, value});
}

static bool hasHandles(const TfcModelVariables *variables) {
  for (intptr_t i = 0; i < tfcTextMapCount(&variables->byName); ++i)
    if (variableAt(variables, i)->handles.count) return true;
  return false;
}

bool tfcFreezeUnwritten(TfcModelVariables *variables) {
  TfcModelJob *job = variables->job;
  TfcRun *run = job->run;
  const TfcCallGraph *graph = tfcCallGraph(run, job->workshop);
  findHandles(variables, graph, false);
  if (!hasHandles(variables)) return true;
  Variables candidates = {0};
  if (!findCandidates(variables, tfcHandleFlow(run, graph), &candidates)) return false;
  TfcFrozenHandles frozen = {0};
  TFC_FOR_EACH (variable, candidates) {
    if (!readIfItFits(variables, variable)) return false;
    if (!variable->reason)
      TFC_FOR_EACH (handle, variable->handles) replaceHandle(job, handle, variable->value, &frozen);
  }
  return !frozen.count || tfcFreezeHandles(run, graph, tfcHandleFlow(run, graph), frozen);
}

bool tfcFrozenWeightsFit(const TfcModelVariables *variables) {
  if (!variables->frozenCount) return true;
  TfcMap weights = {0};
  tfcCollectWeights(variables->job->run, variables->job->workshop, &weights);
  int64_t bytes = 0;
  TFC_FOR_EACH (weight, weights.entries)
    if (!tfcMapHas(&variables->oldWeights, weight.key))
      bytes += tfcStoredBytesOf((MlirAttribute){weight.key});
  if (bytes > variables->room)
    tfcRemark(variables->job->module,
              "the model is not optimized: its folded weights would take it past protobuf's 2 GiB. "
              "Lower max-frozen-mib");
  return bytes <= variables->room;
}

void tfcReportVariables(const TfcModelVariables *variables) {
  TfcModelJob *job = variables->job;
  job->run->counts[kTfcFrozenCount] += variables->frozenCount;
  intptr_t handlesOnly = 0;
  for (intptr_t i = 0; i < tfcTextMapCount(&variables->byName); ++i) {
    const Variable *variable = variableAt(variables, i);
    if (!variable->handles.count || !variable->reason) continue;
    if (variables->source) tfcRemarkKept(job->run, job->module, variable->name, variable->reason);
    else ++handlesOnly;
  }
  job->run->counts[kTfcKeptCount] += handlesOnly;
  if (handlesOnly)
    tfcRemark(job->module, "no variable is frozen: only a SavedModel has their values");
}
