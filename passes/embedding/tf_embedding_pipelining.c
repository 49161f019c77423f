// Overlaps the embedding stages of a training loop with the dense stage of the neighbouring steps.
// This file decides whether a loop allows that; schedule.c builds the pipeline.
#include "crossings.h"
#include "dialect/tf/tensor_types.h"
#include "pass/pass.h"
#include "schedule.h"

enum { kPipelined, kDeclined };

static TfcOps iterationIds(TfcRun *run, const TfcLoopBody *body) {
  return tfcLandmarks(run, body, body->function, tf_GlobalIterId);
}

// A handle that a call only hands back would tie the stage of the call to the stages that use it.
static void bypassReturnedHandles(TfcRun *run, const TfcAliases *aliases, const TfcLoopBody *body) {
  TFC_FOR_EACH (call, tfcLandmarks(run, body, body->function, tf_StatefulPartitionedCall)) {
    TfcMap handles = {0};
    TFC_FOR_EACH (operand, tfcOperands(run, call))
      if (tfcIsResource(operand))
        tfcMapSet(run->arena, &handles, tfcOrigin(aliases, operand).ptr, operand.ptr);
    TFC_FOR_EACH (result, tfcResults(run, call)) {
      if (!tfcIsResource(result)) continue;
      MlirValue operand = {tfcMapGet(&handles, tfcOrigin(aliases, result).ptr)};
      if (tfcTypeOf(operand).ptr == tfcTypeOf(result).ptr) tfcReplaceUses(run, result, operand);
    }
  }
}

// Read once, in forward, the id reaches the later stages of its step as a value.
static void readIterationIdsInForward(TfcRun *run, TfcLoopBody *body) {
  TFC_FOR_EACH (op, iterationIds(run, body))
    if (tfcParent(op).ptr == body->function.ptr && tfcIsTpuOp(op))
      TFC_PUSH(run->arena, body->forward, op);
}

static bool checkLoop(TfcRun *run, const TfcLoopBody *body, MlirOperation loop) {
  if (!loop.ptr) return tfcOpError(body->function, "unable to find while body user.");
  if (tfcIsWithin(loop, body->function)) return tfcOpError(loop, "is within its own body");
  TfcTypes types = tfcReturnTypes(run, tfcCallee(run, loop, attr_cond));
  TFC_PUSH_ALL(run->arena, types, tfcParameterTypes(run, body->function));
  TFC_PUSH_ALL(run->arena, types, tfcReturnTypes(run, body->function));
  return tfcCheckTfTensors(run, loop, types, "a pipeline");
}

static const char *valueText(TfcRun *run, MlirValue value) {
  TfcTextBuffer text = {run->arena};
  mlirValuePrint(value, tfcTextAppend, &text);
  return tfcTextFinish(&text).data;
}

static bool checkDataFlow(const TfcPartition *partition) {
  MlirOperation function = partition->body.function;
  TFC_FOR_EACH (value, tfcOperands(partition->run, partition->terminator)) {
    TfcStage stage = tfcStageOf(partition, tfcDefiningOp(value));
    if (stage == kTfcForwardStage && !tfcProducer(value, tf_TPUReplicatedOutput).ptr)
      return tfcOpError(function, "Unexpected loop carried variable dependency on sc_forward");
    if (stage == kTfcBackwardStage)
      return tfcOpError(function, "Unexpected loop carried variable dependency on sc_backward");
  }
  TFC_FOR_EACH (value, tfcStageInputs(partition, tfcStageBit(kTfcBackwardStage)))
    if (tfcStageOf(partition, tfcDefiningOp(value)) == kTfcHostStage)
      return tfcOpError(function, "Unknown op source for operand %s: %.*s",
                        valueText(partition->run, value), TFC_FMT(tfcOpName(tfcDefiningOp(value))));
  return true;
}

// Whether a step goes ahead is decided before core and backward of the step before have run.
static bool conditionCanRunEarly(const TfcPartition *partition, MlirOperation condition) {
  TfcValues next = tfcOperands(partition->run, partition->terminator);
  for (intptr_t i = 0; i < next.count; ++i)
    if (tfcStageOf(partition, tfcDefiningOp(next.data[i])) == kTfcCoreStage &&
        (tfcIsDeclaration(condition) || tfcIsUsed(tfcArgument(tfcBody(condition, 0), i))))
      return false;
  TfcConflicts conflicts = tfcConflictsOfCall(partition->effects, condition, next);
  return !((conflicts.throughResources | conflicts.throughWorld) &
           (tfcStageBit(kTfcCoreStage) | tfcStageBit(kTfcBackwardStage)));
}

// Why overlapping the steps would change what the loop computes, or null.
static const char *findHazard(const TfcPartition *partition, MlirOperation loop) {
  if (!conditionCanRunEarly(partition, tfcCallee(partition->run, loop, attr_cond)))
    return "its condition depends on the dense or the backward stage";
  TFC_FOR_EACH (op, partition->ops[kTfcBackwardStage])
    if (tfcConflictsOf(partition->effects, op).throughResources & tfcStageBit(kTfcHostStage))
      return "the host stage and the backward stage use one resource";
  TFC_FOR_EACH (op, iterationIds(partition->run, &partition->body)) {
    TfcStage stage = tfcStageOf(partition, tfcAncestorIn(partition->block, op));
    if (stage == kTfcCoreStage || stage == kTfcBackwardStage)
      return "a tf.GlobalIterId cannot move to the forward stage";
  }
  return NULL;
}

static bool pipelineLoop(TfcRun *run, MlirOperation module) {
  TfcPartition partition = {run, tfcSurveyModule(run, module)};
  TfcLoopBody *body = &partition.body;
  run->unchanged = true;
  if (tfcLandmarks(run, body, module, tf_WriteSummary).count) return true;
  if (!tfcFindTaggedOps(run, body)) return false;
  if (!body->forward.count || body->wantsSequencing) return true;
  if (!tfcFindLoopBody(run, body)) return false;

  const TfcSideEffects *effects = tfcUnorderedSideEffects(run, tfcParent(body->function));
  MlirOperation loop = TFC_NO_OP;
  if (!tfcFindLoop(run, tfcCallGraphOf(effects), body, &loop) || !checkLoop(run, body, loop))
    return false;
  run->unchanged = false;
  bypassReturnedHandles(run, tfcAliasesOf(effects), body);
  readIterationIdsInForward(run, body);
  if (!tfcPartition(&partition, effects, "variable") || !checkDataFlow(&partition)) return false;
  const char *hazard = findHazard(&partition, loop);
  if (hazard) {
    tfcWarning(loop, "the loop is not pipelined, because %s", hazard);
    ++run->counts[kDeclined];
    return true;
  }

  tfcSeparateStages(&partition);
  tfcBuildPipeline(&partition, loop);
  if (!tfcIsPublic(body->function)) tfcEraseSymbol(run, body->function);
  ++run->counts[kPipelined];
  return true;
}

const TfcPassDef tfcEmbeddingPipeliningPass = {
    .name = "tf-embedding-pipelining",
    .anchor = "builtin.module",
    .summary = "Overlap the embedding stages of a training loop with its dense stage",
    .description =
        "Divides the body of a `tf.While` as `tf-embedding-sequencing` does, and replaces the loop "
        "by a software pipeline. Its iteration i runs backward for step i-2, core for step i-1, "
        "and "
        "the host and forward stages for step i. So a lookup reads tables that lack the update of "
        "the step just before it, and the effects of a backward stage come after those of the next "
        "step's host stage. Only the host and core stages may compute loop-carried values.\n\n"
        "It leaves the tags for sequencing if the module has a `tf.WriteSummary` or a tag ends in "
        "`_sequential`. It does not read `TF_XLA_FLAGS`.",
    .differences = TFC_NAMES(
        "Loops of no step or of one step work: two `tf.IfRegion`s guard the start of the pipeline, "
        "where TensorFlow asserts that there are two steps.",
        "A loop whose condition needs a result or an effect of core or backward stays as it is, "
        "with a warning. TensorFlow evaluates the condition on stale values. The same goes for a "
        "loop whose host and backward stages conflict on a resource.",
        "An argument that is returned at another position moves there.",
        "All stages of a step see one `tf.GlobalIterId`, whose offset does not depend on how many "
        "such ops the process has seen.",
        "A `_sequential` tag leaves all other tags in place.",
        "The new loop and functions take only the values that they need, and a public body is "
        "kept.",
        "A stage may take one replicated output several times, and the error about values carried "
        "from backward names `sc_backward` in full.",
        "The stages are formed with the differences of `tf-embedding-sequencing`."),
    .statistics = TFC_STATISTICS({"pipelined", "Loops pipelined"},
                                 {"declined", "Loops left because their steps cannot overlap"}),
    .dialects = TFC_NAMES(dialect_tf),
    .run = pipelineLoop,
};
