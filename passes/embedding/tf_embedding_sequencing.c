// Splits the body of a training loop into four functions, which it calls one after the other.
#include "pass/pass.h"
#include "stage_function.h"

enum { kBodiesCount };

static const char *const kFunctionNames[kTfcStageCount] = {"_func_non_tpu", "_func_sc_forward",
                                                           "_func_core_tpu", "_func_sc_backward"};

static void replaceByCalls(const TfcPartition *partition) {
  TfcRun *run = partition->run;
  MlirOperation terminator = partition->terminator;
  MlirStringRef group = tfcStringAttr(partition->body.metadata, mark_replication_info);
  TfcBuilder builder = tfcBefore(run, terminator);
  builder.location = tfcLocation(tfcParent(partition->body.function));
  TfcMap values = {0};
  for (TfcStage stage = 0; stage < kTfcStageCount; ++stage) {
    TfcStageFunction outlined =
        tfcMoveStagesOut(partition, tfcStageBit(stage), kFunctionNames[stage], builder.location);
    tfcSetReplicationGroup(run, outlined.function,
                           tfcTextConcat(run->arena, group, tfcSymbolName(outlined.function)));
    tfcCallStages(&builder, &outlined, &values);
  }
  tfcRemapOperands(run, terminator, &values);
  TFC_FOR_EACH_REVERSED (op, tfcTpuPreamble(partition)) tfcErase(run, op);
}

static bool sequenceStages(TfcRun *run, MlirOperation module) {
  TfcPartition partition = {run, tfcSurveyModule(run, module)};
  if (!tfcFindTaggedOps(run, &partition.body)) return false;
  run->unchanged = !partition.body.forward.count;
  if (run->unchanged) return true;
  if (!tfcFindLoopBody(run, &partition.body)) return false;

  const TfcSideEffects *effects = tfcUnorderedSideEffects(run, tfcParent(partition.body.function));
  // Other users are reported, but the body keeps its meaning for them too.
  tfcFindLoop(run, tfcCallGraphOf(effects), &partition.body, &(MlirOperation){0});
  if (!tfcPartition(&partition, effects, "varible")) return false;
  tfcSeparateStages(&partition);
  replaceByCalls(&partition);
  ++run->counts[kBodiesCount];
  return true;
}

const TfcPassDef tfcEmbeddingSequencingPass = {
    .name = "tf-embedding-sequencing",
    .anchor = "builtin.module",
    .summary = "Split a training step into host, embedding forward, dense and backward functions",
    .description =
        "Finds the function whose ops are tagged with `_embedding_pipelining` and divides it into "
        "stages. *Forward* is the forward-tagged ops with all that they need, *backward* the "
        "backward-tagged ops with all that needs them, *core* the other TPU ops with whatever is "
        "connected to them, and the *host* stage is the rest. The function then calls "
        "`_func_non_tpu`, `_func_sc_forward`, `_func_core_tpu` and `_func_sc_backward`. Each TPU "
        "stage is a replicated computation of its own.\n\n"
        "It needs functional form and `_replication_info` attributes, and handles one such "
        "function "
        "in a module. It does not read `TF_XLA_FLAGS`.",
    .differences = TFC_NAMES(
        "A body without a compilation result or without host ops, and a backward op that uses an "
        "argument, are handled. Missing metadata and a tag that is no string are errors. "
        "TensorFlow "
        "crashes on all of these.",
        "Values that regions capture count as operands, and every use across a boundary is "
        "redirected.",
        "An op that would overtake a conflicting side effect moves to a later stage. If the "
        "forward "
        "stage needs that op, it is an error.",
        "Every stage has its own copy of each `tf.TPUReplicatedInput` that it uses, and a "
        "`tf.TPUReplicatedOutput` of a forward value stays with it, so no replica's value is lost.",
        "A forward value may be returned, and the new functions are renamed if their names are "
        "taken.",
        "Parameters and results that pass between TPU stages may come in another order.",
        "After an error the module is as it was."),
    .statistics = TFC_STATISTICS([kBodiesCount] = {"bodies", "Loop bodies split into stages"}),
    .dialects = TFC_NAMES(dialect_tf),
    .run = sequenceStages,
};
