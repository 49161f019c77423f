// RUN: tfc-opt %s --tf-device-mark-input-output-aliases | FileCheck %s

!f = tensor<f32>
!var = tensor<!tf_type.resource<tensor<f32>>>

// CHECK: @step(%arg0: tensor<f32> {tf.aliasing_output = 1 : i64}, %arg1: tensor<f32>)
func.func @updated(%v: !var, %w: !var) -> !f {
  %x = "tf.ReadVariableOp"(%v) : (!var) -> !f
  %y = "tf.ReadVariableOp"(%w) : (!var) -> !f
  %0:2 = "tf_device.cluster_func"(%x, %y) {func = @step} : (!f, !f) -> (!f, !f)
  "tf.AssignVariableOp"(%w, %0#0) : (!var, !f) -> ()
  "tf.AssignVariableOp"(%v, %0#1) : (!var, !f) -> ()
  return %y : !f
}
func.func private @step(%x: !f, %y: !f) -> (!f, !f) { return %x, %y : !f, !f }
