// RUN: tfc-opt %s -tf-canonicalize-compile-and-replicate-attributes -split-input-file -verify-diagnostics | FileCheck %s

// CHECK-LABEL: func @marks
// CHECK-SAME: attributes {_xla_compile_device_type = ""}
func.func @marks() attributes {_XlaMustCompile = true} {
  // CHECK-NEXT: "tf.A"() {_replication_info = "c", _xla_compile_device_type = "TPU"} :
  "tf.A"() {_tpu_replicate = "c", _replication_info = "old", _xla_compile_device_type = "CPU"} : () -> ()
  // CHECK-NEXT: "tf.A"() {_xla_compile_device_type = "GPU", device = "/gpu:0"} :
  "tf.A"() {_XlaMustCompile = true, device = "/gpu:0"} : () -> ()
  // CHECK-NEXT: "tf.A"() {_xla_compile_device_type = "CPU", device = "CPU:1"} :
  "tf.A"() {_XlaMustCompile = true, device = "CPU:1"} : () -> ()
  // CHECK-NEXT: "tf.A"() {_xla_compile_device_type = "", device = "/job:a"} :
  "tf.A"() {_XlaMustCompile = true, device = "/job:a"} : () -> ()
  // CHECK-NEXT: "tf.A"() {_xla_compile_device_type = "TPU", device = "garbage"} :
  "tf.A"() {_XlaMustCompile = true, _xla_compile_device_type = "TPU", device = "garbage"} : () -> ()
  // CHECK-NEXT: "tf.A"() :
  "tf.A"() {_XlaMustCompile = false} : () -> ()
  // CHECK-NEXT: "tf.A"() {tf._XlaMustCompile = true} :
  "tf.A"() {tf._XlaMustCompile = true} : () -> ()
  return
}

// -----

func.func @contradiction() {
  // expected-error @+1 {{'tf.A' op has both '_XlaMustCompile = false' and '_xla_compile_device_type'}}
  "tf.A"() {_XlaMustCompile = false, _tpu_replicate = "c"} : () -> ()
  return
}

// -----

func.func @unsupported_device() {
  // expected-error @+1 {{'device' has invalid value}}
  "tf.A"() {_XlaMustCompile = true, device = "/device:XLA_GPU:0"} : () -> ()
  return
}

// -----

func.func @not_a_boolean() {
  // expected-error @+1 {{'_XlaMustCompile' must be true or false, but is "yes"}}
  "tf.A"() {_XlaMustCompile = "yes"} : () -> ()
  return
}
