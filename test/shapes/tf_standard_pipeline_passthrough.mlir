// RUN: tfc-opt %s -tf-standard-pipeline | FileCheck %s

// The ops of the text are simplified with the rest, and an op that is pruned is never parsed.
// CHECK-LABEL: func @f
// CHECK-NEXT: return %arg0
func.func @f(%x: tensor<f32>) -> tensor<f32> {
  %result = tf_executor.graph {
    %0:2 = tf_executor.island wraps "tf.MlirPassthroughOp"(%x) {mlir_module = "func.func @main(%x: tensor<f32>) -> tensor<f32> { %0 = \"tf.Neg\"(%x) : (tensor<f32>) -> tensor<f32> return %0 : tensor<f32> }"} : (tensor<f32>) -> tensor<f32>
    %1:2 = tf_executor.island wraps "tf.Neg"(%0#0) : (tensor<f32>) -> tensor<f32>
    %2:2 = tf_executor.island wraps "tf.MlirPassthroughOp"() {mlir_module = "?"} : () -> tensor<f32>
    tf_executor.fetch %1#0 : tensor<f32>
  }
  return %result : tensor<f32>
}
