// RUN: tfc-opt %s --tf-executor-tpu-v1-island-coarsening --split-input-file --verify-diagnostics | FileCheck %s

!f = tensor<f32>

// CHECK: %[[LATE:.*]] = tf_executor.island wraps "tf.Late"
// CHECK-NEXT: %[[MERGED:[^,]*]], %{{.*}} = tf_executor.island(%[[LATE]]) {
// CHECK-NEXT: tf.TPUReplicatedInput
// CHECK-NEXT: tf.A
// CHECK-NEXT: tf.B
// CHECK: wraps "tf.Outside"(%[[MERGED]])
func.func @all_controls_stay(%x: !f) {
  tf_executor.graph {
    %0:2 = tf_executor.island wraps "tf.TPUReplicatedInput"(%x) : (!f) -> !f
    %1:2 = tf_executor.island wraps "tf.A"(%0#0) {_replication_info = "c", _xla_compile_device_type = "TPU"} : (!f) -> !f
    %2 = tf_executor.island wraps "tf.Outside"(%1#0) : (!f) -> ()
    %3 = tf_executor.island wraps "tf.Late"() : () -> ()
    %4 = tf_executor.island(%3) wraps "tf.B"(%1#0) {_replication_info = "c", _xla_compile_device_type = "TPU"} : (!f) -> ()
    tf_executor.fetch
  }
  return
}

// -----

func.func @cycle() {
  // expected-error @+1 {{Merging island failed}}
  tf_executor.graph {
    %0 = tf_executor.island wraps "tf.A"() {_replication_info = "c", _xla_compile_device_type = "TPU"} : () -> ()
    %1 = tf_executor.island(%0) wraps "tf.Outside"() : () -> ()
    %2 = tf_executor.island(%1) wraps "tf.B"() {_replication_info = "c", _xla_compile_device_type = "TPU"} : () -> ()
    tf_executor.fetch
  }
  return
}

// -----

!f = tensor<f32>

func.func @input_of_two(%x: !f) {
  // expected-error @+1 {{inconsistent cluster info}}
  tf_executor.graph {
    %0:2 = tf_executor.island wraps "tf.TPUReplicatedInput"(%x) : (!f) -> !f
    %1 = tf_executor.island wraps "tf.A"(%0#0) {_replication_info = "c", _xla_compile_device_type = "TPU"} : (!f) -> ()
    %2 = tf_executor.island wraps "tf.A"(%0#0) {_replication_info = "d", _xla_compile_device_type = "TPU"} : (!f) -> ()
    tf_executor.fetch
  }
  return
}
