// RUN: tfc-opt %root/examples/embedding_loop.mlir -tfc-prepare-tpu-embedding -o %t
// RUN: FileCheck %s --check-prefix=PIPELINED --implicit-check-not='"tf.IfRegion"' < %t
// RUN: tfc-opt %t -tf-verify-for-export -tfc-prepare-tpu-embedding 2>/dev/null | diff %t -

// RUN: sed 's/= "forward"/= "forward_sequential"/' %root/examples/embedding_loop.mlir \
// RUN:   | tfc-opt -tfc-prepare-tpu-embedding | FileCheck %s --check-prefix=SEQUENCED

// RUN: tfc-opt %s -tfc-prepare-tpu-embedding -split-input-file -verify-diagnostics | FileCheck %s

// The gradients of the older step go out with that step's deduplication data, which the loop
// carries, and the newer step receives its own.
// PIPELINED-LABEL: func private @new_while_body
// PIPELINED: %[[OLD:outputs[_0-9]*]], {{.*}} "tf.TPUReplicatedInput"(%arg{{[0-9]+}}) {{.*}} -> tensor<!tf_type.variant>
// PIPELINED: "tf.XlaSendTPUEmbeddingGradients"({{.*}}, %[[OLD]])
// PIPELINED: %[[NEW:outputs[_0-9]*]], {{.*}} "tf.XlaRecvTPUEmbeddingDeduplicationData"{{.*}}"new_while_body_repl_info"
// PIPELINED: "tf.XlaRecvTPUEmbeddingActivations"(%[[NEW]])

// SEQUENCED: %[[HOST:control[_0-9]*]] = tf_executor.island wraps {{.*}}@_func_non_tpu
// SEQUENCED-NEXT: %[[FORWARD:control[_0-9]*]] = tf_executor.island(%[[HOST]]) wraps {{.*}}@_func_sc_forward
// SEQUENCED-NEXT: %[[CORE:control[_0-9]*]] = tf_executor.island(%[[FORWARD]]) wraps {{.*}}@_func_core_tpu
// SEQUENCED-NEXT: %[[BACKWARD:control[_0-9]*]] = tf_executor.island(%[[CORE]]) wraps {{.*}}@_func_sc_backward
// SEQUENCED-NEXT: tf_executor.fetch {{.*}}%[[BACKWARD]]

// CHECK-LABEL: func @islands_share_data
func.func @islands_share_data() {
  tf_executor.graph {
    // CHECK: %[[DATA:outputs[_0-9]*]], {{.*}} "tf.XlaRecvTPUEmbeddingDeduplicationData"{{.*}}_replication_info = "step"
    // CHECK-NEXT: %[[ROWS:outputs[_0-9]*]], {{.*}} "tf.XlaRecvTPUEmbeddingActivations"(%[[DATA]])
    %rows, %received = tf_executor.island wraps "tf.RecvTPUEmbeddingActivations"() {_tpu_replicate = "step", config = "c"} : () -> tensor<4xf32>
    // CHECK-NEXT: %[[SENT:control[_0-9]*]] = {{.*}} "tf.XlaSendTPUEmbeddingGradients"(%[[ROWS]], %[[DATA]])
    %sent = tf_executor.island wraps "tf.SendTPUEmbeddingGradients"(%rows) {_tpu_replicate = "step", config = "c", operandSegmentSizes = array<i32: 1, 0>} : (tensor<4xf32>) -> ()
    // CHECK: tf_executor.fetch {{.*}}%[[SENT]]
    tf_executor.fetch %sent : !tf_executor.control
  }
  return
}

// -----

// expected-remark @+1 {{nothing to prepare}}
module {
  // CHECK-LABEL: func @no_embedding
  // CHECK-NEXT: return
  func.func @no_embedding() {
    return
  }
}
