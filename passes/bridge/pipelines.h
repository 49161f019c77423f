// The passes of each stage of the bridge.
#pragma once
#include "pass/hlo/call_module.h"

#define TFC_BRIDGE_DIALECTS                                                                        \
  TFC_NAMES(dialect_tf, dialect_tf_executor, dialect_tf_device, TFC_CALL_MODULE_DIALECTS)

// What follows the validation of the input, on the whole module or on a session's nested one.
#define TFC_TPU_CLUSTERING                                                                         \
  "tf-executor-graph-pruning{ops-to-preserve=tf.TPUReplicateMetadata,tf.TPUCompilationResult,"     \
  "tf.TPUReplicatedOutput},tf-executor-to-functional-conversion,tf-guarantee-all-funcs-one-use,"   \
  "tf-shape-inference,"                                                                            \
  "func.func(tf-tpu-partitioned-op-conversion,tf-tpu-reorder-replicate-partitioned-inputs),"       \
  "tf-decompose-reduce-dataset,tf-embedding-pipelining,tf-embedding-sequencing,"                   \
  "tf-tpu-cluster-formation,tf-guarantee-all-funcs-one-use,tf-tpu-cleanup-cluster-attributes,"     \
  "func.func(tf-device-attribute-to-launch,canonicalize),"                                         \
  "tf-device-decompose-resource-ops-in-cluster,tf-tpu-host-computation-expansion,"                 \
  "tf-tpu-update-embedding-enqueue-op-inputs,tf-launch-to-device-attribute,"                       \
  "tf-functional-control-flow-to-regions,inline{default-pipeline=},func.func(canonicalize),"       \
  "tf-drop-while-shape-invariant-in-device-cluster,"                                               \
  "tf-shape-inference,func.func(canonicalize),tf-tpu-cleanup-cluster-attributes,"                  \
  "tf-resource-op-lifting,func.func(canonicalize,cse),tf-merge-control-flow,"                      \
  "tf-mark-ops-for-outside-compilation,tf-extract-head-tail-outside-compilation,"                  \
  "tf-extract-outside-compilation,verify-no-outside-compilation-markers,"                          \
  "tf-device-constant-sinking,tf-resource-device-inference,tf-hoist-broadcast-read,"               \
  "tf-xla-broadcast,tf-device-cluster-outlining,"                                                  \
  "tf-tpu-resource-read-for-write,tf-device-mark-input-output-aliases,"                            \
  "tf-tpu-sharding-identification,tf-tpu-resource-partition,tf-annotate-parameter-replication,"    \
  "tf-rewrite-tpu-embedding-ops,tf-tpu-annotate-dynamic-shape-inputs,"                             \
  "tf-hoist-replicate-invariant-resource-writes,verify-clustering-pass"

#define TFC_TPU_LOWERING                                                                           \
  "tf-tpu-rewrite,symbol-dce,tf-replicate-invariant-op-hoisting,tf-embedding-program-key,"         \
  "tf-tpu-merge-variables-with-execute,tf-extract-tpu-copy-with-dynamic-shape-op,"                 \
  "tf-tpu-colocate-composite-resource-ops,tf-tpu-variable-runtime-reformatting"
