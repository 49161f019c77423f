// RUN: tfc-opt %s --tf-tpu-validate-inputs --verify-diagnostics

!f = tensor<f32>
!status = tensor<!tf_type.string>

func.func @boundaries(%x: !f) {
  tf_executor.graph {
    %unnamed = tf_executor.island wraps "tf.TPUReplicateMetadata"() {num_replicas = 1} : () -> ()
    %m = tf_executor.island wraps "tf.TPUReplicateMetadata"() {num_replicas = 2, _tpu_replicate = "c"} : () -> ()
    // expected-error @+1 {{number of inputs inconsistent. num_replicas=2 no. of inputs=1}}
    %0:2 = tf_executor.island wraps "tf.TPUReplicatedInput"(%x) : (!f) -> !f
    %1:2 = tf_executor.island wraps "tf.AddV2"(%0#0, %0#0) {_tpu_replicate = "c"} : (!f, !f) -> !f
    %2:2 = tf_executor.island wraps "tf.A"() {_tpu_replicate = "c"} : () -> !f
    // expected-error @+1 {{mismatch clusters tpu_replicate attr}}
    %3 = tf_executor.island wraps "tf.B"(%2#0) {_tpu_replicate = "d"} : (!f) -> ()
    %4:2 = tf_executor.island wraps "tf.A"() : () -> !f
    // expected-error @+1 {{non-cluster op = tf.A has invalid successor op = tf.TPUReplicatedOutput}}
    %5:3 = tf_executor.island wraps "tf.TPUReplicatedOutput"(%4#0) : (!f) -> (!f, !f)
    // expected-error @+1 {{Can't be both xla and non-xla}}
    %6:2 = tf_executor.island wraps "tf.AsString"(%x) {_tpu_replicate = "c"} : (!f) -> !status
    %7:2 = tf_executor.island wraps "tf.AsString"(%x) {_tpu_replicate = "c", _xla_outside_compilation = "h"} : (!f) -> !status
    // expected-error @+1 {{invalid sharding device 1 for num_cores_per_replica = 1}}
    %8 = tf_executor.island wraps "tf.A"() {_tpu_replicate = "c", _XlaSharding = "\08\01\22\01\01"} : () -> ()
    // expected-error @+1 {{invalid no. of tuple shardings 1 for arity = 0}}
    %9 = tf_executor.island wraps "tf.A"() {_XlaSharding = "\08\02\2A\00"} : () -> ()
    // expected-error @+1 {{empty _tpu_replicate attr}}
    %10 = tf_executor.island wraps "tf.A"() {_tpu_replicate = ""} : () -> ()
    // expected-error @+1 {{found a single-core TPU graph}}
    %11 = tf_executor.island wraps "tf.A"() {_xla_compile_device_type = "TPU"} : () -> ()
    tf_executor.fetch
  }
  return
}
