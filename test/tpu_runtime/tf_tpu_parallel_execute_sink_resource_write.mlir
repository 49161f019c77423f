// RUN: tfc-opt %s --tf-tpu-parallel-execute-sink-resource-write | FileCheck %s

!f = tensor<f32>
!var = tensor<!tf_type.resource<tensor<f32>>>

// CHECK: %[[LEFT:.*]] = "tf_device.parallel_execute"
// CHECK-NEXT: "tf.AssignVariableOp"(%arg0, %arg2)
// CHECK: "tf.ReadVariableOp"(%arg1)
// CHECK-NEXT: "tf.AssignVariableOp"(%arg1, %[[LEFT]])
func.func @not_past_a_read(%v: !var, %w: !var, %x: !f) {
  %0:2 = "tf_device.parallel_execute"() ({ tf_device.return %x : !f }, { tf_device.return %x : !f }) : () -> (!f, !f)
  %old = "tf.ReadVariableOp"(%w) : (!var) -> !f
  "tf.AssignVariableOp"(%v, %0#0) : (!var, !f) -> ()
  "tf.AssignVariableOp"(%w, %0#1) : (!var, !f) -> ()
  return
}
