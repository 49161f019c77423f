// RUN: tfc-opt %s --tf-hoist-broadcast-read --split-input-file --verify-diagnostics | FileCheck %s

!f = tensor<f32>
!var = tensor<!tf_type.resource<tensor<f32>>>

// CHECK: "tf.ReadVariableOp"(%arg0)
// CHECK-NEXT: tf_device.replicate
// CHECK-NEXT: "tf.ReadVariableOp"(%arg1)
// CHECK-NEXT: tf.AssignVariableOp
// CHECK-NEXT: "tf.ReadVariableOp"(%arg0)
func.func @reads(%cpu: !var {tf.device = "/CPU:0"}, %tpu: !var {tf.device = "/device:TPU:0"}) {
  tf_device.replicate {n = 2 : i32} {
    %0 = "tf.ReadVariableOp"(%cpu) : (!var) -> !f
    %1 = "tf.ReadVariableOp"(%tpu) : (!var) -> !f
    "tf.AssignVariableOp"(%cpu, %1) : (!var, !f) -> ()
    %2 = "tf.ReadVariableOp"(%cpu) : (!var) -> !f
  }
  return
}

// -----

!f = tensor<f32>
!var = tensor<!tf_type.resource<tensor<f32>>>

func.func @bad_device(%v: !var {tf.device = "nonsense"}) {
  tf_device.replicate {n = 2 : i32} {
    // expected-error @+1 {{invalid device 'nonsense'}}
    %0 = "tf.ReadVariableOp"(%v) : (!var) -> !f
  }
  return
}
