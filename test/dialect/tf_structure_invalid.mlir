// RUN: tfc-opt %s -split-input-file -verify-diagnostics

func.func @f(%a0: tensor<f32>) {
  // expected-error @+1 {{expected 2 operands, but found 1}}
  %0 = "tf.AddV2"(%a0) : (tensor<f32>) -> tensor<f32>
  return
}
// -----
func.func @f() {
  // expected-error @+1 {{requires a single operand}}
  %0 = "tf.Neg"() : () -> tensor<f32>
  return
}
// -----
func.func @f(%a0: tensor<f32>) {
  // expected-error @+1 {{requires one result}}
  "tf.Neg"(%a0) : (tensor<f32>) -> ()
  return
}
// -----
func.func @f() {
  // expected-error @+1 {{expected 1 or more operands, but found 0}}
  %0 = "tf.ConcatV2"() : () -> tensor<f32>
  return
}
// -----
func.func @f() {
  // expected-error @+1 {{requires zero regions}}
  "tf.NoOp"() ({}) : () -> ()
  return
}
// -----
func.func @f(%a0: tensor<f32>) {
  // expected-error @+1 {{requires attribute 'equation'}}
  %0 = "tf.Einsum"(%a0) : (tensor<f32>) -> tensor<f32>
  return
}
// -----
func.func @f(%a0: tensor<f32>) {
  // expected-error @+1 {{attribute 'equation' failed to satisfy constraint: string attribute}}
  %0 = "tf.Einsum"(%a0) {equation = 1} : (tensor<f32>) -> tensor<f32>
  return
}
// -----
func.func @f(%a0: tensor<*xf32>, %a1: tensor<*xf32>) {
  // expected-error @+1 {{attribute 'padding' failed to satisfy constraint: string attribute whose value is SAME, or VALID}}
  %0 = "tf.Conv2D"(%a0, %a1) {padding = "WIDE", strides = [1, 1, 1, 1]} : (tensor<*xf32>, tensor<*xf32>) -> tensor<*xf32>
  return
}
// -----
func.func @f(%a0: tensor<*xf32>, %a1: tensor<*xf32>) {
  // expected-error @+1 {{attribute 'strides' failed to satisfy constraint: 64-bit integer array attribute}}
  %0 = "tf.Conv2D"(%a0, %a1) {padding = "SAME", strides = ["1"]} : (tensor<*xf32>, tensor<*xf32>) -> tensor<*xf32>
  return
}
// -----
func.func @f(%a0: tensor<f32>, %a1: tensor<1xf32>) {
  // expected-error @+1 {{operand #1 must be tensor of 32/64-bit signed integer values, but got 'tensor<1xf32>'}}
  %0 = "tf.Reshape"(%a0, %a1) : (tensor<f32>, tensor<1xf32>) -> tensor<1xf32>
  return
}
// -----
func.func @f(%a0: tensor<f32>, %a1: tensor<f32>) {
  // expected-error @+1 {{result #0 must be tensor of bool values, but got 'tensor<f32>'}}
  %0 = "tf.Less"(%a0, %a1) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return
}
// -----
func.func @f(%a0: tensor<f32>) {
  // expected-error @+1 {{operand count (1) does not match with the total size (2)}}
  "tf.XlaLaunch"(%a0) {function = @f, operandSegmentSizes = array<i32: 0, 2, 0>} : (tensor<f32>) -> ()
  return
}
// -----
func.func @f(%a0: tensor<f32>) {
  // expected-error @+1 {{must have 3 elements, but got 1}}
  "tf.XlaLaunch"(%a0) {function = @f, operandSegmentSizes = array<i32: 1>} : (tensor<f32>) -> ()
  return
}
// -----
func.func @f(%a0: tensor<f32>) {
  // expected-error @+1 {{cannot have negative elements}}
  "tf.XlaLaunch"(%a0) {function = @f, operandSegmentSizes = array<i32: -1, 2, 0>} : (tensor<f32>) -> ()
  return
}
// -----
func.func @f(%a0: tensor<f32>) {
  // expected-error @+1 {{this operation does not support properties}}
  %0 = "tf.Neg"(%a0) <{}> : (tensor<f32>) -> tensor<f32>
  return
}
