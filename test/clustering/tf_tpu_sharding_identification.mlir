// RUN: tfc-opt %s --tf-tpu-sharding-identification --split-input-file --verify-diagnostics | FileCheck %s

!whole = tensor<4xf32>

// CHECK: input_sharding_configuration = ["{devices=[2]0,1}", ""]
// CHECK-SAME: output_sharding_configuration = ["{devices=[2]0,1}"]
func.func @searched(%x: !whole) {
  %0 = "tf_device.cluster_func"(%x, %x) {func = @step, num_cores_per_replica = 2, use_spmd_for_xla_partitioning = true} : (!whole, !whole) -> !whole
  return
}
func.func private @step(%x: !whole, %unused: !whole) -> !whole {
  %0 = "tf.Relu"(%x) : (!whole) -> !whole
  %1 = "tf.XlaSharding"(%0) {_XlaSharding = "{devices=[2]0,1}"} : (!whole) -> !whole
  %2 = "tf.Neg"(%1) : (!whole) -> !whole
  return %2 : !whole
}

// -----

!whole = tensor<4xf32>
!half = tensor<2xf32>

// Equal shardings from two ops agree.
// CHECK-LABEL: @aliased
// CHECK: output_sharding_configuration = ["{devices=[2]0,1}"]
func.func @aliased(%x: !half) {
  %0 = "tf.TPUPartitionedInputV2"(%x, %x) {_XlaSharding = "{devices=[2]0,1}", partition_dims = [2]} : (!half, !half) -> !whole
  %1 = "tf_device.cluster_func"(%0) {func = @step, num_cores_per_replica = 2, use_spmd_for_xla_partitioning = true} : (!whole) -> !whole
  %2:2 = "tf.TPUPartitionedOutputV2"(%1) {_XlaSharding = "{devices=[2]0,1}", partition_dims = [2]} : (!whole) -> (!half, !half)
  return
}
func.func private @step(%x: !whole {tf.aliasing_output = 0}) -> !whole { return %x : !whole }

// -----

!f = tensor<f32>

func.func @no_such_core(%x: !f) {
  "tf_device.cluster_func"(%x) {func = @step, num_cores_per_replica = 1} : (!f) -> ()
  return
}
func.func private @step(%x: !f) {
  // expected-error @+1 {{core}}
  "tf.A"(%x) {device = "/device:TPU_REPLICATED_CORE:3"} : (!f) -> ()
  return
}

// -----

func.func @no_cores() {
  // expected-error @+1 {{requires attribute 'num_cores_per_replica'}}
  "tf_device.cluster_func"() {func = @no_cores} : () -> ()
  return
}
