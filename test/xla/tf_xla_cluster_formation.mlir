// RUN: tfc-opt %s -tf-xla-cluster-formation -split-input-file -verify-diagnostics | FileCheck %s
// RUN: tfc-opt %s -tf-xla-cluster-formation -tf-xla-cluster-formation -split-input-file -verify-diagnostics | FileCheck %s

func.func @main(%x: tensor<f32>) -> tensor<f32> attributes {tf.entry_function = {}} {
  %y = "tf.PartitionedCall"(%x) {f = @layer} : (tensor<f32>) -> tensor<f32>
  %z = "tf.PartitionedCall"(%y) {f = @layer} : (tensor<f32>) -> tensor<f32>
  return %z : tensor<f32>
}
// CHECK-LABEL: func private @layer
// CHECK-SAME: tf._noinline = true
// CHECK-NEXT: %[[CLUSTER:.*]] = "tf_device.cluster"
// CHECK-NEXT: %[[CALL:.*]] = "tf.PartitionedCall"(%arg0) <{f = @kernel}> {_xla_compile_device_type = "", device = "d", other}
// CHECK-NEXT: tf_device.return %[[CALL]]
// CHECK-NEXT: {_cluster_outlined_function_name = "kernel", _xla_compile_device_type = "", allow_soft_placement = true, device = "d"}
// CHECK-NEXT: return %[[CLUSTER]]
func.func private @layer(%x: tensor<f32>) -> tensor<f32> {
  %y = "tf.PartitionedCall"(%x) {_xla_compile_device_type = "", device = "d", other, f = @kernel} : (tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}
// CHECK: func private @kernel(%arg0: tensor<f32>) -> tensor<f32> {
// CHECK-NEXT: "tf.PartitionedCall"
func.func private @kernel(%x: tensor<f32>) -> tensor<f32> {
  %y = "tf.PartitionedCall"(%x) {_xla_compile_device_type = "", f = @inner} : (tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}
func.func private @inner(tensor<f32>) -> tensor<f32>
// CHECK-LABEL: func @unreached
// CHECK-NEXT: "tf.PartitionedCall"
func.func @unreached(%x: tensor<f32>) -> tensor<f32> {
  %y = "tf.PartitionedCall"(%x) {_xla_compile_device_type = "", f = @inner} : (tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}

// -----

func.func @main(%i: tensor<i32>) attributes {tf.entry_function = {}} {
  "tf.Case"(%i) {branches = [@branch], is_stateless = false} : (tensor<i32>) -> ()
  return
}
// CHECK: func private @branch() {
// CHECK-NEXT: "tf_device.cluster"
// CHECK-NEXT: f = @kernel
func.func private @branch() {
  "tf.PartitionedCall"() {_xla_compile_device_type = "CPU", f = @kernel} : () -> ()
  "tf.PartitionedCall"() {f = @again} : () -> ()
  return
}
// CHECK: func private @again() attributes {tf._noinline = true}
// CHECK-NEXT: "tf.PartitionedCall"
func.func private @again() {
  "tf.PartitionedCall"() {_XlaMustCompile = true, f = @again} : () -> ()
  return
}
func.func private @kernel()

// -----

func.func @main() attributes {tf.entry_function = {}} {
  // expected-error @+1 {{Cannot find function "gone"}}
  "tf.PartitionedCall"() {f = @main, _other = @gone} : () -> ()
  return
}
