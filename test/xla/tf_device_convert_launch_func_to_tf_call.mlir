// RUN: tfc-opt %s -tf-device-convert-launch-func-to-tf-call -split-input-file -verify-diagnostics -mlir-print-debuginfo -mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func @main
// CHECK-NEXT: %[[Y:.*]] = "tf.PartitionedCall"(%arg1) <{config = "", config_proto = "", executor_type = "", f = @pure}> {device = "a"} : {{.*}} loc("here")
// CHECK-NEXT: "tf.StatefulPartitionedCall"(%arg0, %[[Y]]) <{{.*}}f = @writes}> {device = "b"}
// CHECK-NEXT: "tf.StatefulPartitionedCall"() <{{.*}}f = @external}> {device = "c"}
func.func @main(%v: tensor<!tf_type.resource>, %x: tensor<f32>) {
  %y = "tf_device.launch_func"(%x) {device = "a", func = @pure, _dropped} : (tensor<f32>) -> tensor<f32> loc("here")
  "tf_device.launch_func"(%v, %y) {device = "b", func = @writes} : (tensor<!tf_type.resource>, tensor<f32>) -> ()
  "tf_device.launch_func"() {device = "c", func = @external} : () -> ()
  return
}
func.func private @pure(%x: tensor<f32>) -> tensor<f32> {
  return %x : tensor<f32>
}
func.func private @writes(%v: tensor<!tf_type.resource>, %x: tensor<f32>) {
  "tf.AssignVariableOp"(%v, %x) : (tensor<!tf_type.resource>, tensor<f32>) -> ()
  return
}
func.func private @external()

// -----

func.func @missing() {
  // expected-error @+1 {{refers to an undefined function: @gone}}
  "tf_device.launch_func"() {device = "a", func = @gone} : () -> ()
  return
}

// -----

func.func @mismatch(%x: tensor<f32>) {
  // expected-error @+1 {{operands (size = 0) should have the same number of values as callee parameters (size = 1)}}
  "tf_device.launch_func"() {device = "a", func = @mismatch} : () -> ()
  return
}
