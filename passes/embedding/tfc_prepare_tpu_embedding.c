// Takes an exported TPU embedding training loop to staged functions with XLA embedding ops.
#include "analysis/call_graph.h"
#include "loop_body.h"
#include "pass/forms.h"
#include "pass/hlo/call_module.h"

enum { kOpsRewritten, kPipelined, kSequenced };

static bool isExchanging(MlirOperation op) {
  return TFC_IS_ANY_OP(op, tf_RecvTPUEmbeddingActivations, tf_SendTPUEmbeddingGradients);
}

// The rewrite expects a cluster around its ops. Here attributes still say what runs on the TPU.
static void placeDeduplicationData(TfcRun *run, MlirOperation module) {
  TFC_FOR_EACH (op, tfcCollect(run, module, tf_XlaRecvTPUEmbeddingDeduplicationData)) {
    TfcUses uses = tfcUses(run, tfcResult(op, 0));
    if (!uses.count || tfcIsTpuOp(op)) continue;
    TFC_FOR_EACH (attr, tfcInPlaceOf(run, tfcUser(uses.data[0])).inherited)
      tfcSetAttr(run, op, attr.name, attr.value);
  }
}

static bool stageLoop(TfcRun *run, MlirOperation module) {
  if (!tfcRunPipeline(run, module, "tf-embedding-pipelining")) return false;
  if (tfcFind(module, tfcHasStageTag).ptr) {
    ++run->counts[kSequenced];
    return tfcRunPipeline(run, module, "tf-embedding-sequencing");
  }
  ++run->counts[kPipelined];
  // A graph has no place for the regions that guard the pipeline.
  return tfcRunPipeline(run, module, "tf-region-control-flow-to-functional");
}

// The ops are rewritten before the loop is staged. So the deduplication data of a step travels from
// its forward to its backward stage, instead of being shared with another step in the pipeline.
static bool prepare(TfcRun *run, MlirOperation module) {
  if (!tfcRunPipeline(run, module,
                      "func.func(tf-canonicalize-compile-and-replicate-attributes,"
                      "tf-tpu-update-embedding-enqueue-op-inputs,tf-rewrite-tpu-embedding-ops)"))
    return false;
  placeDeduplicationData(run, module);
  if (!tfcFind(module, tfcHasStageTag).ptr) return true;
  return tfcRunPipeline(run, module, "tf-shape-inference") && stageLoop(run, module);
}

static bool isEmbeddingOp(MlirOperation op) {
  return isExchanging(op) || tfcHasStageTag(op) ||
         tfcTextStartsWith(tfcOpName(op), "tf.EnqueueTPUEmbedding") ||
         tfcIsOp(op, tf_DynamicEnqueueTPUEmbeddingArbitraryTensorBatch);
}

static bool isMarkedForTpu(MlirOperation op) { return tfcHasAttr(op, mark_tpu_replicate); }

// The functions with embedding ops or old TPU marks, and those that hold a staged loop or its
// condition.
static TfcMap involvedFunctions(TfcRun *run, MlirOperation module) {
  TfcMap involved = {0};
  TFC_FOR_EACH (node, tfcCallGraph(run, module)->nodes) {
    if (tfcFind(node->function, isEmbeddingOp).ptr || tfcFind(node->function, isMarkedForTpu).ptr)
      tfcSetAdd(run->arena, &involved, node->function.ptr);
    if (!tfcFind(node->function, tfcHasStageTag).ptr) continue;
    TFC_FOR_EACH (loop, node->incoming) {
      if (loop.from) tfcSetAdd(run->arena, &involved, loop.from->function.ptr);
      TFC_FOR_EACH (symbol, tfcSymbolRefs(run, loop.user)) {
        MlirOperation callee = tfcResolve(run, loop.user, symbol);
        if (tfcIsFunction(callee)) tfcSetAdd(run->arena, &involved, callee.ptr);
      }
    }
  }
  return involved;
}

static bool prepareEmbedding(TfcRun *run, MlirOperation module) {
  intptr_t exchanging = tfcCollectIf(run, module, isExchanging).count;
  if (!exchanging && !tfcFind(module, tfcHasStageTag).ptr) {
    tfcRemark(module, "nothing to prepare: no op receives embedding activations, sends embedding "
                      "gradients or is tagged with a stage");
    run->unchanged = true;
    return true;
  }
  run->counts[kOpsRewritten] += exchanging;
  TfcMap involved = involvedFunctions(run, module);
  return tfcInFunctionalForm(run, module, &involved, prepare);
}

const TfcPassDef tfcPrepareTpuEmbeddingPass = {
    .name = "tfc-prepare-tpu-embedding",
    .anchor = "builtin.module",
    .summary =
        "Rewrite the embedding ops of a TPU training loop and pipeline or sequence its stages",
    .description =
        "Sets the mode of enqueue ops and rewrites the embedding receive and send ops to their XLA "
        "forms. If ops are tagged with `_embedding_pipelining`, it then infers shapes and "
        "pipelines their loop, or sequences it where `tf-embedding-pipelining` leaves it. "
        "Functions that were graphs become graphs again, and keep the control edges between ops "
        "that stay together. Functions without TPU ops stay as they are. Nothing of this has run "
        "on TPU "
        "hardware.",
    .differences = TFC_NAMES(
        "The deduplication data is part of the replicated computation, and each step's passes from "
        "its forward to its backward stage. TensorFlow's passes, with the rewrite after "
        "pipelining, "
        "give one step's data to the gradients of another."),
    .statistics =
        TFC_STATISTICS({"ops", "Receive and send ops rewritten"}, {"pipelined", "Loops pipelined"},
                       {"sequenced", "Loops sequenced"}),
    .dialects =
        TFC_NAMES(dialect_tf, dialect_tf_executor, dialect_tf_device, TFC_CALL_MODULE_DIALECTS),
    .run = prepareEmbedding,
    .job = {"Pipeline the embedding lookups of a TPU loop", isEmbeddingOp, isExchanging,
            "receive or send op"},
};
