// RUN: tfc-opt %s --tf-launch-to-device-attribute --split-input-file --verify-diagnostics | FileCheck %s

// CHECK: "tf.A"() {_parallel_execution_ids = "r0:1", device = "CPU"}
// CHECK-NEXT: arith.constant true
func.func @dissolved() {
  "tf_device.launch"() ({
    "tf.A"() {device = ""} : () -> ()
    %0 = arith.constant true
    tf_device.return
  }) {device = "CPU", _parallel_execution_ids = "r0:1"} : () -> ()
  return
}

// -----

func.func @conflict() {
  // expected-error @+1 {{got 'GPU' but expected 'CPU'}}
  "tf_device.launch"() ({ "tf.A"() {device = "GPU"} : () -> () tf_device.return }) {device = "CPU"} : () -> ()
  return
}

// -----

func.func @no_string() {
  // expected-error @+1 {{bad 'device' attribute, got 1 : i64}}
  "tf_device.launch"() ({ "tf.A"() {device = 1} : () -> () tf_device.return }) {device = "CPU"} : () -> ()
  return
}
