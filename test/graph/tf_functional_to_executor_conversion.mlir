// RUN: tfc-opt %s -tf-functional-to-executor-conversion | FileCheck %s

// CHECK-LABEL: func @fetches_results
// CHECK-NEXT: %[[GRAPH:.*]]:2 = tf_executor.graph {
// CHECK-NEXT: %[[ISLAND:.*]]:2, %{{.*}} = tf_executor.island {
// CHECK-NEXT: %[[NEG:.*]] = "tf.Neg"(%arg0)
// CHECK-NEXT: tf_executor.yield %[[NEG]], %arg0
// CHECK-NEXT: }
// CHECK-NEXT: tf_executor.fetch %[[ISLAND]]#0, %[[ISLAND]]#1 :
// CHECK-NEXT: }
// CHECK-NEXT: return %[[GRAPH]]#0, %[[GRAPH]]#1
func.func @fetches_results(%x: tensor<f32>) -> (tensor<f32>, tensor<f32>) {
  %0 = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
  return %0, %x : tensor<f32>, tensor<f32>
}

// CHECK-LABEL: func @fetches_control
// CHECK: %[[ISLAND:.*]] = tf_executor.island {
// CHECK-NEXT: "tf.Effect"
// CHECK: tf_executor.fetch %[[ISLAND]] : !tf_executor.control
func.func @fetches_control() {
  "tf.Effect"() : () -> ()
  return
}

// CHECK-LABEL: func @already_a_graph
// CHECK-NEXT: tf_executor.graph {
// CHECK-NEXT: tf_executor.fetch
func.func @already_a_graph() {
  tf_executor.graph {}
  return
}

// CHECK-LABEL: func @two_blocks
// CHECK-NEXT: return
func.func @two_blocks() {
  return
^unreached:
  return
}

// CHECK-LABEL: func @returns_a_control
// CHECK-NEXT: return %arg0
func.func @returns_a_control(%c: !tf_executor.control) -> !tf_executor.control {
  return %c : !tf_executor.control
}

// CHECK: func private @declaration(){{$}}
func.func private @declaration()
