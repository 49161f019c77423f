// RUN: tfc-opt %s -tf-rewrite-tpu-embedding-ops -split-input-file -verify-diagnostics | FileCheck %s

// CHECK-LABEL: func @receive_and_send_share_data
func.func @receive_and_send_share_data(%rate: tensor<f32>) {
  // CHECK-NEXT: %[[DATA:.*]] = "tf.XlaRecvTPUEmbeddingDeduplicationData"() <{config = "c"}> : () -> tensor<!tf_type.variant>
  // CHECK-NEXT: %[[RATE:.*]] = "tf.Neg"(%arg0)
  %0 = "tf.Neg"(%rate) : (tensor<f32>) -> tensor<f32>
  // CHECK-NEXT: %[[ROWS:.*]]:2 = "tf.XlaRecvTPUEmbeddingActivations"(%[[DATA]]) <{config = "c"}> {_replication_info = "step"}
  %1:2 = "tf.RecvTPUEmbeddingActivations"() {_replication_info = "step", config = "c"} : () -> (tensor<4xf32>, tensor<8xf32>)
  // CHECK-NEXT: "tf.XlaSendTPUEmbeddingGradients"(%[[ROWS]]#0, %[[ROWS]]#1, %[[RATE]], %[[DATA]]) <{config = "c", operandSegmentSizes = array<i32: 2, 1, 1>}> {device = "/TPU:0"}
  "tf.SendTPUEmbeddingGradients"(%1#0, %1#1, %0) {config = "c", device = "/TPU:0", operandSegmentSizes = array<i32: 2, 1>} : (tensor<4xf32>, tensor<8xf32>, tensor<f32>) -> ()
  // CHECK-NEXT: return
  return
}

// CHECK-LABEL: func @each_island_is_a_region
func.func @each_island_is_a_region() {
  tf_executor.graph {
    // CHECK:      %[[ROWS:.*]], %[[RECEIVED:.*]] = tf_executor.island {
    // CHECK-NEXT:   %[[DATA:.*]] = "tf.XlaRecvTPUEmbeddingDeduplicationData"
    // CHECK-NEXT:   %[[INNER:.*]] = "tf.XlaRecvTPUEmbeddingActivations"(%[[DATA]])
    // CHECK-NEXT:   tf_executor.yield %[[INNER]]
    %rows, %received = tf_executor.island wraps "tf.RecvTPUEmbeddingActivations"() {config = "c"} : () -> tensor<4xf32>
    // CHECK:      tf_executor.island(%[[RECEIVED]]) {
    // CHECK-NEXT:   %[[DATA:.*]] = "tf.XlaRecvTPUEmbeddingDeduplicationData"
    // CHECK-NEXT:   "tf.XlaSendTPUEmbeddingGradients"(%[[ROWS]], %[[DATA]])
    %sent = tf_executor.island(%received) wraps "tf.SendTPUEmbeddingGradients"(%rows) {config = "c", operandSegmentSizes = array<i32: 1, 0>} : (tensor<4xf32>) -> ()
    tf_executor.fetch %sent : !tf_executor.control
  }
  return
}

// CHECK-LABEL: func @data_dominates_every_block
func.func @data_dominates_every_block(%x: tensor<4xf32>) {
  // CHECK-NEXT: %[[DATA:.*]] = "tf.XlaRecvTPUEmbeddingDeduplicationData"() <{config = "send"}>
  // CHECK-NEXT: "tf.Jump"
  "tf.Jump"()[^next] : () -> ()
^next:
  // CHECK: "tf.XlaSendTPUEmbeddingGradients"(%arg0, %[[DATA]])
  "tf.SendTPUEmbeddingGradients"(%x) {config = "send", operandSegmentSizes = array<i32: 1, 0>} : (tensor<4xf32>) -> ()
  return
}

// CHECK-LABEL: func @nothing_to_rewrite
// CHECK-NEXT: return
func.func @nothing_to_rewrite() {
  return
}

// -----

func.func @two_receives() {
  %0 = "tf.RecvTPUEmbeddingActivations"() {config = "c"} : () -> tensor<4xf32>
  // expected-error @+1 {{should be unique within a function}}
  %1 = "tf.RecvTPUEmbeddingActivations"() {config = "c"} : () -> tensor<4xf32>
  return
}

// -----

func.func @configs_differ() {
  // expected-note @+1 {{the activations are received here}}
  %0 = "tf.RecvTPUEmbeddingActivations"() {config = "a"} : () -> tensor<4xf32>
  // expected-error @+1 {{gradients are sent with another 'config'}}
  "tf.SendTPUEmbeddingGradients"(%0) {config = "b", operandSegmentSizes = array<i32: 1, 0>} : (tensor<4xf32>) -> ()
  return
}
