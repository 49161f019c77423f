// The three stages of the bridge: clustering, lowering to runtime ops, and export.
#include "pipelines.h"

#include "pass/pass.h"

#define PIPELINE(symbol, flag, oneLine, text, passes)                                              \
  static bool symbol##Run(TfcRun *run, MlirOperation module) {                                     \
    return tfcRunPipelineLast(run, module, passes);                                                \
  }                                                                                                \
  const TfcPassDef symbol = {.name = (flag),                                                       \
                             .anchor = "builtin.module",                                           \
                             .summary = (oneLine),                                                 \
                             .description = text "\n\nIt runs `" passes "`.",                      \
                             .dialects = TFC_BRIDGE_DIALECTS,                                      \
                             .run = symbol##Run}

PIPELINE(
    tfcReplicatedClusteringPass, "tf-replicated-clustering-bridge-v2",
    "The bridge's first stage for TPUs: make clusters of an imported function",
    "Each cluster becomes a function of values, with its variables read before it and "
    "assigned after it, and with its work for the host beside it.",
    "tf-tpu-validate-inputs,tf-canonicalize-compile-and-replicate-attributes," TFC_TPU_CLUSTERING);

PIPELINE(
    tfcSessionClusteringPass, "tf-replicated-clustering-bridge-v1",
    "Move the TPU clusters of a session's graph into a nested module",
    "As in TensorFlow, this flag leaves the nested module as it is. `tfc-run-bridge` goes on to "
    "cluster and lower it.",
    "tf-tpu-validate-session-inputs,tf-canonicalize-compile-and-replicate-attributes,"
    "tf-guarantee-all-funcs-one-use,tf-shape-inference,tf-executor-tpu-v1-island-coarsening,"
    "tf-executor-tpu-v1-island-outlining");

PIPELINE(tfcNonreplicatedClusteringPass, "tf-nonreplicated-clustering-bridge",
         "The bridge's first stage for jit_compile on a CPU or GPU",
         "TensorFlow has these steps, but no flag for them.",
         "tf-xla-validate-inputs,tf-canonicalize-compile-and-replicate-attributes,"
         "tf-executor-graph-pruning,tf-executor-to-functional-conversion,"
         "tf-guarantee-all-funcs-one-use,tf-shape-inference,tf-xla-cluster-formation,"
         "func.func(canonicalize),tf-device-decompose-resource-ops-in-cluster,tf-shape-inference,"
         "func.func(canonicalize),inline{default-pipeline=},tf-resource-op-lifting,"
         "tf-device-cluster-outlining,verify-clustering-pass");

PIPELINE(tfcLowerTpuClustersPass, "tfrt-lower-cluster-to-runtime-ops-tpu",
         "The bridge's second stage for TPUs: compile and execute each cluster",
         "The module needs `tf.devices`.", TFC_TPU_LOWERING);

PIPELINE(tfcLowerOtherClustersPass, "tfrt-lower-cluster-to-runtime-ops-non-tpu",
         "The bridge's second stage for a CPU or GPU: launch each cluster",
         "Each becomes a `tf.XlaLaunch`.", "tf-xla-rewrite,func.func(canonicalize,cse),symbol-dce");

PIPELINE(
    tfcDialectToExecutorPass, "tf-dialect-to-executor-v2",
    "The bridge's last stage: turn each function into a graph",
    "Replicas and parallel regions become islands, with the control edges that effects need.",
    "tf-region-control-flow-to-functional,tf-functional-to-executor-conversion,"
    "tf-executor-split-into-island-per-op,tf-replicate-to-island{legacy-graph-export=false},"
    "tf-replica-id-to-device-ordinal,tf-parallel-execute-to-islands{legacy-graph-export=false},"
    "tf-launch-to-device-attribute{legacy-graph-export=false},"
    "tf-executor-update-control-dependencies,tf-tpu-device-propagation,tf-tpu-colocate-splits,"
    "symbol-dce,tf-executor-graph-pruning,tf-verify-for-export");

#define BREAK_UP ",tf-executor-break-up-islands,"
PIPELINE(tfcSessionToExecutorPass, "tf-dialect-to-executor-v1",
         "The bridge's last stage for a session's graph", "It brings the nested module back first.",
         "tf-executor-tpu-v1-island-inlining,tf-convert-to-legacy-compile-and-replicate-attributes,"
         "tf-region-control-flow-to-functional,tf-functional-to-executor-conversion" BREAK_UP
         "tf-replicate-to-island" BREAK_UP "tf-replica-id-to-device-ordinal" BREAK_UP
         "tf-parallel-execute-to-islands" BREAK_UP "tf-launch-to-device-attribute" BREAK_UP
         "tf-tpu-device-propagation,tf-tpu-colocate-splits,symbol-dce,tf-verify-for-export");
