// RUN: tfc-opt %s --tf-convert-to-legacy-compile-and-replicate-attributes --split-input-file --verify-diagnostics | FileCheck %s

// CHECK: "tf.A"() {_tpu_replicate = "c"}
// CHECK: "tf.B"() :
func.func @converted() {
  "tf.A"() {_replication_info = "c", _xla_compile_device_type = "TPU"} : () -> ()
  "tf.B"() : () -> ()
  return
}

// -----

func.func @only_one() {
  // expected-error @+1 {{either both or none}}
  "tf.A"() {_replication_info = "c"} : () -> ()
  return
}
