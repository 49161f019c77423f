// RUN: tfc-opt %s --tf-tpu-partitioned-op-conversion --split-input-file --verify-diagnostics | FileCheck %s

!whole = tensor<4xf32>
!half = tensor<2xf32>

// CHECK: "tf.TPUPartitionedInputV2"(%arg0, %arg0) <{{.*}}is_packed = false, partition_dims = [2]}>
// CHECK: "tf.TPUPartitionedOutputV2"({{.*}} partition_dims = []}>
func.func @converted(%x: !half) {
  "tf.TPUReplicateMetadata"() {num_replicas = 1, num_cores_per_replica = 2} : () -> ()
  %0 = "tf.TPUPartitionedInput"(%x, %x) {_XlaSharding = "", partition_dim = 0} : (!half, !half) -> !whole
  %1:2 = "tf.TPUPartitionedOutput"(%0) {_XlaSharding = "", partition_dim = -1} : (!whole) -> (!whole, !whole)
  return
}

// -----

!whole = tensor<4xf32>
!half = tensor<2xf32>

func.func @no_metadata(%x: !half) {
  // expected-error @+1 {{tf.TPUReplicateMetadata}}
  %0 = "tf.TPUPartitionedInput"(%x, %x) {partition_dim = 0} : (!half, !half) -> !whole
  return
}

// -----

func.func @no_subtype(%v: tensor<!tf_type.resource>) {
  "tf.TPUReplicateMetadata"() {num_replicas = 1, num_cores_per_replica = 1} : () -> ()
  // expected-error @+1 {{cannot convert op with unranked or non-tensor input type}}
  %0 = "tf.TPUPartitionedInput"(%v) {partition_dim = 0} : (tensor<!tf_type.resource>) -> tensor<!tf_type.resource>
  return
}

// -----

!whole = tensor<4xf32>
!half = tensor<2xf32>

func.func @no_such_dimension(%x: !half) {
  "tf.TPUReplicateMetadata"() {num_replicas = 1, num_cores_per_replica = 2} : () -> ()
  // expected-error @+1 {{(rank = 1) along dimension 1}}
  %0 = "tf.TPUPartitionedInput"(%x, %x) {partition_dim = 1} : (!half, !half) -> !whole
  return
}
