// RUN: tfc-opt %s --tf-tpu-resource-partition --split-input-file --verify-diagnostics | FileCheck %s

!f = tensor<f32>
!var = tensor<!tf_type.resource<tensor<f32>>>

// The new reads stay behind an earlier assignment.
// CHECK: "tf.AssignVariableOp"(%arg0, %arg2)
// CHECK: %[[A:.*]] = "tf.ReadVariableOp"(%arg0)
// CHECK: %[[B:.*]] = "tf.ReadVariableOp"(%arg1)
// CHECK: "tf.TPUPartitionedInputV2"(%[[A]], %[[B]])
// CHECK: %[[PARTS:.*]]:2 = "tf.TPUPartitionedOutputV2"
// CHECK: "tf.AssignVariableOp"(%arg1, %[[PARTS]]#1)
func.func @variable(%a: !var, %b: !var, %x: !f) {
  %v = "tf.TPUPartitionedInputV2"(%a, %b) {_XlaSharding = "", partition_dims = []} : (!var, !var) -> !var
  "tf.AssignVariableOp"(%a, %x) : (!var, !f) -> ()
  %0 = "tf.ReadVariableOp"(%v) : (!var) -> !f
  %1 = "tf_device.cluster_func"(%0) {func = @step, use_spmd_for_xla_partitioning = true} : (!f) -> !f
  "tf.AssignVariableOp"(%v, %1) : (!var, !f) -> ()
  return
}

// CHECK-LABEL: @without_spmd
// CHECK-NEXT: "tf.TPUPartitionedInputV2"(%arg0, %arg0)
func.func @without_spmd(%a: !var) {
  %v = "tf.TPUPartitionedInputV2"(%a, %a) {partition_dims = []} : (!var, !var) -> !var
  %0 = "tf.ReadVariableOp"(%v) : (!var) -> !f
  %1 = "tf_device.cluster_func"(%0) {func = @step} : (!f) -> !f
  return
}
func.func private @step(%x: !f) -> !f { return %x : !f }

// -----

!f = tensor<f32>
!var = tensor<!tf_type.resource<tensor<f32>>>

func.func @packed_and_read_on_the_host(%a: !var) -> !f {
  // expected-error @+1 {{only supported with UNPACKED ops}}
  %v = "tf.TPUPartitionedInputV2"(%a) {_XlaSharding = "", partition_dims = [], is_packed = true} : (!var) -> !var
  %0 = "tf.ReadVariableOp"(%v) : (!var) -> !f
  "tf_device.cluster_func"(%0) {func = @step, use_spmd_for_xla_partitioning = true, num_cores_per_replica = 2} : (!f) -> ()
  return %0 : !f
}
func.func private @step(%x: !f) { return }
