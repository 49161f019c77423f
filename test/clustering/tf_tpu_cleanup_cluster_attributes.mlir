// RUN: tfc-opt %s --tf-tpu-cleanup-cluster-attributes --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-LABEL: @marks
// CHECK: "tf.A"() {_replication_info = "c"}
// CHECK: "tf.B"() {other}
// CHECK: "tf.C"() {device = "/device:TPU_REPLICATED_CORE:0"}
// CHECK: }) {_replication_info = "c"}
// CHECK: "tf.D"() :
func.func @marks() {
  "tf.A"() {_replication_info = "c"} : () -> ()
  "tf_device.cluster"() ({
    "tf.B"() {_replication_info = "c", _class = ["loc:@a"], device = "/CPU:0", other} : () -> ()
    "tf.C"() {device = "/device:TPU_REPLICATED_CORE:0"} : () -> ()
    func.call @callee() : () -> ()
    tf_device.return
  }) {_replication_info = "c"} : () -> ()
  return
}
func.func @callee() {
  "tf.D"() {_xla_compile_device_type = "TPU"} : () -> ()
  return
}

// -----

func.func @twice() {
  "tf_device.cluster"() ({ func.call @shared() : () -> () tf_device.return }) : () -> ()
  "tf_device.cluster"() ({ func.call @shared() : () -> () tf_device.return }) : () -> ()
  return
}
// expected-error @+1 {{reachable from multiple TPU Clusters}}
func.func @shared() { return }
