// RUN: tfc-opt %s --tf-tpu-merge-variables-with-execute --split-input-file --verify-diagnostics | FileCheck %s

!f = tensor<f32>
!var = tensor<!tf_type.resource<tensor<f32>>>
!key = tensor<3x!tf_type.string>

// The second variable is written within a launch, and the third is on another device.
// CHECK: %[[W:.*]] = "tf.ReadVariableOp"(%arg1)
// CHECK: %[[FAR:.*]] = "tf.ReadVariableOp"(%arg2)
// CHECK: "tf.TPUExecuteAndUpdateVariables"(%arg0, %[[W]], %[[FAR]], %arg4) <{device_var_reads_indices = [0], device_var_updates_indices = [1]}>
// CHECK-NOT: tf.AssignVariableOp
func.func @merged(%v: !var {tf.device = "TPU"}, %w: !var {tf.device = "TPU"}, %far: !var {tf.device = "CPU"}, %x: !f, %key: !key) -> !f {
  %0 = "tf.ReadVariableOp"(%v) : (!var) -> !f
  %1 = "tf.ReadVariableOp"(%w) : (!var) -> !f
  %2 = "tf.ReadVariableOp"(%far) : (!var) -> !f
  "tf_device.launch"() ({ "tf.AssignVariableOp"(%w, %x) : (!var, !f) -> () tf_device.return }) {device = "TPU"} : () -> ()
  %3:2 = "tf_device.launch"() ({
    %r:2 = "tf.TPUExecute"(%0, %1, %2, %key) : (!f, !f, !f, !key) -> (!f, !f)
    tf_device.return %r#0, %r#1 : !f, !f
  }) {device = "TPU"} : () -> (!f, !f)
  "tf.AssignVariableOp"(%v, %3#1) : (!var, !f) -> ()
  return %3#0 : !f
}

// CHECK-LABEL: @read_in_another_block
// CHECK: "tf.TPUExecute"
func.func @read_in_another_block(%v: !var {tf.device = "TPU"}, %key: !key) {
  %0 = "tf.ReadVariableOp"(%v) : (!var) -> !f
  "tf_device.cluster"() ({
    "tf_device.launch"() ({ "tf.TPUExecute"(%0, %key) : (!f, !key) -> () tf_device.return }) {device = "TPU"} : () -> ()
    tf_device.return
  }) : () -> ()
  return
}

// -----

!f = tensor<f32>
!var = tensor<!tf_type.resource<tensor<f32>>>
!key = tensor<3x!tf_type.string>

func.func @handle_left(%v: !var {tf.device = "TPU"}, %w: !var, %key: !key) {
  %0 = "tf.ReadVariableOp"(%v) : (!var) -> !f
  "tf_device.launch"() ({
    // expected-error @+1 {{operand #1 is a resource that was neither read nor written to}}
    "tf.TPUExecute"(%0, %w, %key) : (!f, !var, !key) -> ()
    tf_device.return
  }) {device = "TPU"} : () -> ()
  return
}
