// RUN: tfc-opt %s --tf-tpu-reorder-replicate-partitioned-inputs --split-input-file --verify-diagnostics | FileCheck %s

!var = tensor<!tf_type.resource<tensor<f32>>>

// CHECK: %[[FIRST:.*]] = "tf.TPUReplicatedInput"(%arg0, %arg2)
// CHECK: %[[SECOND:.*]] = "tf.TPUReplicatedInput"(%arg1, %arg3)
// CHECK: "tf.TPUPartitionedInputV2"(%[[FIRST]], %[[SECOND]])
func.func @inside_out(%a: !var, %b: !var, %c: !var, %d: !var) -> !var {
  %0 = "tf.TPUPartitionedInputV2"(%a, %b) {partition_dims = []} : (!var, !var) -> !var
  %1 = "tf.TPUPartitionedInputV2"(%c, %d) {partition_dims = []} : (!var, !var) -> !var
  %2 = "tf.TPUReplicatedInput"(%0, %1) : (!var, !var) -> !var
  return %2 : !var
}

// -----

!var = tensor<!tf_type.resource<tensor<f32>>>

func.func @mixed(%a: !var) {
  %0 = "tf.TPUPartitionedInputV2"(%a, %a) {partition_dims = []} : (!var, !var) -> !var
  // expected-error @+1 {{expects all inputs from 'tf.TPUPartitionedInputV2' ops}}
  %1 = "tf.TPUReplicatedInput"(%0, %a) : (!var, !var) -> !var
  return
}

// -----

!var = tensor<!tf_type.resource<tensor<f32>>>

func.func @counts_differ(%a: !var) {
  %0 = "tf.TPUPartitionedInputV2"(%a, %a) {partition_dims = []} : (!var, !var) -> !var
  // expected-error @+1 {{expects 2 operands but found 1}}
  %1 = "tf.TPUPartitionedInputV2"(%a) {partition_dims = []} : (!var) -> !var
  %2 = "tf.TPUReplicatedInput"(%0, %1) : (!var, !var) -> !var
  return
}

// -----

!var = tensor<!tf_type.resource<tensor<f32>>>

func.func @packed_without_metadata(%a: !var) {
  // expected-error @+1 {{num cores per replica unavailable}}
  %0 = "tf.TPUPartitionedInputV2"(%a) {partition_dims = [], is_packed = true} : (!var) -> !var
  %1 = "tf.TPUReplicatedInput"(%0, %0) : (!var, !var) -> !var
  return
}
