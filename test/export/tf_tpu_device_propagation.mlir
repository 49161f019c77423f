// RUN: tfc-opt %s --tf-tpu-device-propagation | FileCheck %s

!f = tensor<f32>

// CHECK: -> (tensor<f32> {tf.device = "/device:TPU:0"}, tensor<f32>)
// CHECK: "tf.Identity"(%arg0) {device = "/device:TPU:0"}
// CHECK: "tf.Identity"(%arg1) :
// CHECK: "tf.Neg"(%arg0) :
func.func @passed_on(%tpu: !f {tf.device = "/device:TPU:0"}, %cpu: !f {tf.device = "/CPU:0"}) -> (!f, !f) {
  %r:2 = tf_executor.graph {
    %0:2 = tf_executor.island wraps "tf.Identity"(%tpu) : (!f) -> !f
    %1:2 = tf_executor.island wraps "tf.Identity"(%cpu) : (!f) -> !f
    %2:2 = tf_executor.island wraps "tf.Neg"(%tpu) : (!f) -> !f
    tf_executor.fetch %0#0, %2#0 : !f, !f
  }
  return %r#0, %r#1 : !f, !f
}
