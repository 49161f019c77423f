// RUN: tfc-opt %s --tf-hoist-replicate-invariant-resource-writes | FileCheck %s

!f = tensor<f32>
!var = tensor<!tf_type.resource<tensor<f32>>>

// CHECK: %[[ALL:.*]]:2 = tf_device.replicate
// CHECK-NEXT: "tf.AssignVariableOp"(%arg1,
// CHECK: tf_device.return %arg2
// CHECK: "tf.AssignVariableOp"(%arg0, %[[ALL]]#0)
func.func @read_later_in_a_region(%v: !var, %w: !var, %x: !f) {
  tf_device.replicate {n = 2 : i32} {
    "tf.AssignVariableOp"(%v, %x) : (!var, !f) -> ()
    "tf.AssignVariableOp"(%w, %x) : (!var, !f) -> ()
    "tf_device.launch"() ({
      %same = "tf.Identity"(%w) : (!var) -> !var
      %0 = "tf.ReadVariableOp"(%same) : (!var) -> !f
      tf_device.return
    }) {device = "CPU"} : () -> ()
  }
  return
}
