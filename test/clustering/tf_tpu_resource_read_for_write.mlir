// RUN: tfc-opt %s --tf-tpu-resource-read-for-write | FileCheck %s

!f = tensor<f32>
!var = tensor<!tf_type.resource<tensor<f32>>>

// CHECK: %[[READ:.*]] = "tf.ReadVariableOp"(%arg0)
// CHECK-NEXT: %[[NEW:.*]] = "tf.ReadVariableOp"(%arg1)
// CHECK-NEXT: "tf_device.cluster_func"(%[[READ]], %[[NEW]])
// CHECK: @step(%arg0: tensor<f32>, %arg1: tensor<f32>)
func.func @only_written(%read: !var, %written: !var) {
  %x = "tf.ReadVariableOp"(%read) : (!var) -> !f
  %0:2 = "tf_device.cluster_func"(%x) {func = @step} : (!f) -> (!f, !f)
  "tf.AssignVariableOp"(%read, %0#0) : (!var, !f) -> ()
  "tf.AssignVariableOp"(%written, %0#1) : (!var, !f) -> ()
  return
}
func.func private @step(%x: !f) -> (!f, !f) { return %x, %x : !f, !f }
