// RUN: tfc-opt %s -tf-xla-rewrite -split-input-file -verify-diagnostics | FileCheck %s

// CHECK-LABEL: func @reorders_in_place
// CHECK-NEXT: %[[FIRST:.*]] = "tf.XlaLaunch"(%arg1, %arg0) <{function = @scale, operandSegmentSizes = array<i32: 0, 1, 1>}> {_read_only_resource_inputs = [1], device = "d"} :
// CHECK-NEXT: "tf.XlaLaunch"(%[[FIRST]], %arg0) <{function = @scale,
func.func @reorders_in_place(%v: tensor<!tf_type.resource>, %x: tensor<f32>) -> tensor<f32> {
  %y = "tf_device.cluster_func"(%v, %x) {func = @scale, _read_only_resource_inputs = [0], allow_soft_placement = true, device = "d"} : (tensor<!tf_type.resource>, tensor<f32>) -> tensor<f32>
  %z = "tf_device.cluster_func"(%v, %y) {func = @scale} : (tensor<!tf_type.resource>, tensor<f32>) -> tensor<f32>
  return %z : tensor<f32>
}
// CHECK: func private @scale(%arg0: tensor<f32> {tf.name = "x"}, %arg1: tensor<!tf_type.resource> {tf.name = "v"})
// CHECK-SAME: tf._input_shapes = [#tf_type.shape<>, #tf_type.shape<*>]
// CHECK-NEXT: %[[W:.*]] = "tf.ReadVariableOp"(%arg1)
// CHECK-NEXT: "tf.Mul"(%[[W]], %arg0)
func.func private @scale(%v: tensor<!tf_type.resource> {tf.name = "v"}, %x: tensor<f32> {tf.name = "x"}) -> tensor<f32> attributes {tf._input_shapes = [#tf_type.shape<*>, #tf_type.shape<>]} {
  %w = "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource>) -> tensor<f32>
  %y = "tf.Mul"(%w, %x) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}

// -----

// CHECK-LABEL: func @plain_caller
// CHECK-NEXT: "tf.XlaLaunch"(%arg1, %arg0) <{function = @again_0,
// CHECK-NEXT: call @again(%arg0, %arg1)
// CHECK: func private @again(%arg0: tensor<!tf_type.resource>, %arg1: tensor<f32>)
// CHECK-NEXT: "tf.XlaLaunch"(%arg1, %arg0) <{function = @again_0,
// CHECK: func private @again_0(%arg0: tensor<f32>, %arg1: tensor<!tf_type.resource>)
// CHECK-NEXT: "tf.XlaLaunch"(%arg0, %arg1) <{function = @again_0,
func.func @plain_caller(%v: tensor<!tf_type.resource>, %x: tensor<f32>) {
  "tf_device.cluster_func"(%v, %x) {func = @again} : (tensor<!tf_type.resource>, tensor<f32>) -> ()
  func.call @again(%v, %x) : (tensor<!tf_type.resource>, tensor<f32>) -> ()
  return
}
func.func private @again(%v: tensor<!tf_type.resource>, %x: tensor<f32>) {
  "tf_device.cluster_func"(%v, %x) {func = @again} : (tensor<!tf_type.resource>, tensor<f32>) -> ()
  return
}

// -----

// CHECK-LABEL: func @declaration_in_order
// CHECK-NEXT: "tf.XlaLaunch"(%arg1, %arg0) <{function = @external,
func.func @declaration_in_order(%v: tensor<!tf_type.resource>, %x: tensor<f32>) {
  "tf_device.cluster_func"(%x, %v) {func = @external} : (tensor<f32>, tensor<!tf_type.resource>) -> ()
  return
}
func.func private @external(tensor<f32>, tensor<!tf_type.resource>)

// -----

func.func @declaration_out_of_order(%v: tensor<!tf_type.resource>, %x: tensor<f32>) {
  // expected-error @+1 {{needs the resource parameters of @external moved last, but it has no body}}
  "tf_device.cluster_func"(%v, %x) {func = @external} : (tensor<!tf_type.resource>, tensor<f32>) -> ()
  return
}
func.func private @external(tensor<!tf_type.resource>, tensor<f32>)

// -----

func.func @mismatch(%v: tensor<!tf_type.resource>, %x: tensor<f32>) {
  // expected-error @+1 {{its parameters do not match the operands}}
  "tf_device.cluster_func"(%v, %x, %x) {func = @mismatch} : (tensor<!tf_type.resource>, tensor<f32>, tensor<f32>) -> ()
  return
}

// -----

func.func @scalar(%x: i32) {
  // expected-error @+1 {{cannot become tf.XlaLaunch: 'i32' is not a tensor of tf.dtype values}}
  "tf_device.cluster_func"(%x) {func = @scalar} : (i32) -> ()
  return
}
