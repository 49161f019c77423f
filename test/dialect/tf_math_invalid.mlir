// RUN: tfc-opt %s -split-input-file -verify-diagnostics

func.func @f(%a0: tensor<2xf32>) {
  // expected-error @+1 {{requires compatible types for all operands and results}}
  %0 = "tf.Tanh"(%a0) : (tensor<2xf32>) -> tensor<3xf32>
  return
}
// -----
func.func @f(%a0: tensor<2xf32>) {
  // expected-error @+1 {{requires the same shape for all operands and results}}
  %0 = "tf.Cast"(%a0) : (tensor<2xf32>) -> tensor<3xi32>
  return
}
// -----
func.func @f(%a0: tensor<f32>, %a1: tensor<bf16>) {
  // expected-error @+1 {{requires compatible element types for all operands and results}}
  %0 = "tf.AddV2"(%a0, %a1) : (tensor<f32>, tensor<bf16>) -> tensor<f32>
  return
}
// -----
func.func @f(%a0: tensor<2xf32>, %a1: tensor<3xf32>) {
  // expected-error @+1 {{operands don't have broadcast-compatible shapes}}
  %0 = "tf.Mul"(%a0, %a1) : (tensor<2xf32>, tensor<3xf32>) -> tensor<*xf32>
  return
}
// -----
func.func @f(%a0: tensor<1xf32>, %a1: tensor<3xf32>) {
  // expected-error @+1 {{result type '4' not broadcast compatible with broadcasted operands's shapes '3'}}
  %0 = "tf.Less"(%a0, %a1) : (tensor<1xf32>, tensor<3xf32>) -> tensor<4xi1>
  return
}
// -----
func.func @f(%a0: tensor<2xi1>, %a1: tensor<f32>, %a2: tensor<f32>) {
  // expected-error @+1 {{requires that t and e are nonscalar when pred is a vector}}
  %0 = "tf.Select"(%a0, %a1, %a2) : (tensor<2xi1>, tensor<f32>, tensor<f32>) -> tensor<f32>
  return
}
// -----
func.func @f(%a0: tensor<2xi1>, %a1: tensor<f32>, %a2: tensor<3xf32>) {
  // expected-error @+1 {{operands don't have broadcast-compatible shapes}}
  %0 = "tf.SelectV2"(%a0, %a1, %a2) : (tensor<2xi1>, tensor<f32>, tensor<3xf32>) -> tensor<*xf32>
  return
}
// -----
func.func @f(%a0: tensor<2xi1>) {
  %c1 = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  // expected-error @+1 {{0-th dimension should be in the range of [-1, 1)}}
  %0 = "tf.All"(%a0, %c1) : (tensor<2xi1>, tensor<i32>) -> tensor<i1>
  return
}
// -----
func.func @f(%a0: tensor<2xi32>, %a1: tensor<2xi32>) {
  %c2 = "tf.Const"() {value = dense<-2> : tensor<i32>} : () -> tensor<i32>
  // expected-error @+1 {{num of segments cannot be negative}}
  %0 = "tf.UnsortedSegmentProd"(%a0, %a1, %c2) : (tensor<2xi32>, tensor<2xi32>, tensor<i32>) -> tensor<*xi32>
  return
}
// -----
func.func @f(%a0: tensor<2x2xf32>, %a1: tensor<2xf32>) {
  // expected-error @+1 {{requires rhs operand to have rank at least two}}
  %0 = "tf.BatchMatMulV2"(%a0, %a1) : (tensor<2x2xf32>, tensor<2xf32>) -> tensor<*xf32>
  return
}
// -----
func.func @f(%a0: tensor<2x1x1xf32>, %a1: tensor<3x1x1xf32>) {
  // expected-error @+1 {{found incompatible broadcast batch dimensions}}
  %0 = "tf.BatchMatMulV2"(%a0, %a1) : (tensor<2x1x1xf32>, tensor<3x1x1xf32>) -> tensor<*xf32>
  return
}
// -----
func.func @f(%a0: tensor<3x4xf32>, %a1: tensor<3x5xf32>) {
  // expected-error @+1 {{found invalid output dimension on row, expected 4 but got 3}}
  %0 = "tf.BatchMatMulV2"(%a0, %a1) {adj_x = true} : (tensor<3x4xf32>, tensor<3x5xf32>) -> tensor<3x5xf32>
  return
}
// -----
func.func @f() {
  // expected-error @+1 {{must have 1 or 2 operands}}
  %0 = "tf.Einsum"() {equation = "->"} : () -> tensor<f32>
  return
}
// -----
func.func @f(%a0: tensor<2xf32>, %a1: tensor<i32>, %a2: tensor<i32>) {
  // expected-error @+1 {{requires `input` to have rank of at least 2}}
  %0 = "tf.MatrixBandPart"(%a0, %a1, %a2) : (tensor<2xf32>, tensor<i32>, tensor<i32>) -> tensor<2xf32>
  return
}
// -----
func.func @f(%a0: tensor<1x2x3xf32>, %a1: tensor<3xf32>) {
  // expected-error @+1 {{requires channel dimension and feature dimension to match; found 2 and 3}}
  %0 = "tf.BiasAdd"(%a0, %a1) {data_format = "NCHW"} : (tensor<1x2x3xf32>, tensor<3xf32>) -> tensor<*xf32>
  return
}
// -----
func.func @f(%a0: tensor<*xf32>, %a1: tensor<*xf32>) {
  // expected-error @+1 {{requires positive strides}}
  %0 = "tf.Conv2D"(%a0, %a1) {padding = "SAME", strides = [1, 0, 1, 1]} : (tensor<*xf32>, tensor<*xf32>) -> tensor<*xf32>
  return
}
// -----
func.func @f(%a0: tensor<f32>) {
  // expected-error @+1 {{requires operand to have rank at least 1}}
  %0 = "tf.Softmax"(%a0) : (tensor<f32>) -> tensor<f32>
  return
}
// -----
func.func @f(%a0: tensor<2x5xf32>, %a1: tensor<3xi32>) {
  // expected-error @+1 {{requires features and labels with matching first dimension}}
  %0:2 = "tf.SparseSoftmaxCrossEntropyWithLogits"(%a0, %a1) : (tensor<2x5xf32>, tensor<3xi32>) -> (tensor<*xf32>, tensor<*xf32>)
  return
}
// -----
func.func @f(%a0: tensor<f32>) {
  // expected-error @+1 {{requires num_bits to be between 2 and 16}}
  %0 = "tf.FakeQuantWithMinMaxArgs"(%a0) {num_bits = 17} : (tensor<f32>) -> tensor<f32>
  return
}
// -----
func.func @f(%a0: tensor<1x5xf32>) {
  %c1 = "tf.Const"() {value = dense<2> : tensor<1xi32>} : () -> tensor<1xi32>
  %c2 = "tf.Const"() {value = dense<0> : tensor<1x2xi32>} : () -> tensor<1x2xi32>
  // expected-error @+1 {{requires block_shape[i] divides}}
  %0 = "tf.SpaceToBatchND"(%a0, %c1, %c2) : (tensor<1x5xf32>, tensor<1xi32>, tensor<1x2xi32>) -> tensor<*xf32>
  return
}
