// RUN: tfc-opt %s -split-input-file -verify-diagnostics

func.func @f(%a0: tensor<1x8x8x3xf32>, %a1: tensor<3x3x3x16xf32>) {
  // expected-error @+2 {{failed to infer returned types}}
  // expected-error @+1 {{inferred type(s) 'tensor<1x6x6x16xf32>' are incompatible}}
  %0 = "tf.Conv2D"(%a0, %a1) {padding = "VALID", strides = [1, 1, 1, 1]} : (tensor<1x8x8x3xf32>, tensor<3x3x3x16xf32>) -> tensor<1x8x8x16xf32>
  return
}
// -----
func.func @f(%a0: tensor<1x3x9x9xf32>, %a1: tensor<3x3x3x4xf32>) {
  // expected-error @+2 {{failed to infer returned types}}
  // expected-error @+1 {{inferred type(s) 'tensor<1x4x5x5xf32>' are incompatible}}
  %0 = "tf.Conv2D"(%a0, %a1) {data_format = "NCHW", padding = "SAME", strides = [1, 1, 2, 2]} : (tensor<1x3x9x9xf32>, tensor<3x3x3x4xf32>) -> tensor<1x4x4x5xf32>
  return
}
// -----
func.func @f(%a0: tensor<1x5x5x5x1xf32>, %a1: tensor<2x2x2x1x1xf32>) {
  // expected-error @+2 {{failed to infer returned types}}
  // expected-error @+1 {{inferred type(s) 'tensor<1x3x4x4x1xf32>' are incompatible}}
  %0 = "tf.Conv3D"(%a0, %a1) {dilations = [1, 2, 1, 1, 1], padding = "VALID", strides = [1, 1, 1, 1, 1]} : (tensor<1x5x5x5x1xf32>, tensor<2x2x2x1x1xf32>) -> tensor<1x4x4x4x1xf32>
  return
}
// -----
func.func @f(%a0: tensor<4xi32>, %a1: tensor<3x3x1xf32>, %a2: tensor<1x2x2x1xf32>) {
  // expected-error @+1 {{requires operands to be 4D tensor}}
  %0 = "tf.Conv2DBackpropInput"(%a0, %a1, %a2) {padding = "VALID", strides = [1, 1, 1, 1]} : (tensor<4xi32>, tensor<3x3x1xf32>, tensor<1x2x2x1xf32>) -> tensor<*xf32>
  return
}
// -----
func.func @f(%a0: tensor<6x2x2x1xf32>, %a1: tensor<2x2xi32>) {
  // expected-error @+1 {{got input batch 6 and block_size 2}}
  %0 = "tf.BatchToSpace"(%a0, %a1) {block_size = 2} : (tensor<6x2x2x1xf32>, tensor<2x2xi32>) -> tensor<*xf32>
  return
}
// -----
func.func @f(%a0: tensor<4x2x2x1xf32>) {
  %c1 = "tf.Const"() {value = dense<[[0, -1], [0, 0]]> : tensor<2x2xi32>} : () -> tensor<2x2xi32>
  // expected-error @+1 {{requires all crop values to be nonnegative}}
  %0 = "tf.BatchToSpace"(%a0, %c1) {block_size = 2} : (tensor<4x2x2x1xf32>, tensor<2x2xi32>) -> tensor<*xf32>
  return
}
// -----
func.func @f(%a0: tensor<4x2x2x1xf32>) {
  %c1 = "tf.Const"() {value = dense<[[0, 0], [1, 0]]> : tensor<2x2xi32>} : () -> tensor<2x2xi32>
  // expected-error @+1 {{got output width 4, input width 2, crop_left 1, crop_right 0}}
  %0 = "tf.BatchToSpace"(%a0, %c1) {block_size = 2} : (tensor<4x2x2x1xf32>, tensor<2x2xi32>) -> tensor<1x4x4x1xf32>
  return
}
// -----
func.func @f(%a0: tensor<4x2x2x1xf32>, %a1: tensor<2x2xi32>) {
  // expected-error @+1 {{got output height 5, input height 2, and block_size 2}}
  %0 = "tf.BatchToSpace"(%a0, %a1) {block_size = 2} : (tensor<4x2x2x1xf32>, tensor<2x2xi32>) -> tensor<1x5x4x1xf32>
  return
}
// -----
func.func @f(%a0: tensor<4x2x2xf32>, %a1: tensor<2xi32>, %a2: tensor<1x2xi32>) {
  // expected-error @+1 {{crops should have shape [2, 2] instead of 1, 2}}
  %0 = "tf.BatchToSpaceND"(%a0, %a1, %a2) : (tensor<4x2x2xf32>, tensor<2xi32>, tensor<1x2xi32>) -> tensor<*xf32>
  return
}
// -----
func.func @f(%a1: tensor<2xf32>) {
  %c0 = "tf.Const"() {value = dense<[0, 2]> : tensor<2xi32>} : () -> tensor<2xi32>
  // expected-error @+1 {{missing index 1}}
  %0 = "tf.DynamicStitch"(%c0, %a1) : (tensor<2xi32>, tensor<2xf32>) -> tensor<3xf32>
  return
}
// -----
func.func @f(%a1: tensor<2x3xf32>) {
  %c0 = "tf.Const"() {value = dense<[1, 0]> : tensor<2xi32>} : () -> tensor<2xi32>
  // expected-error @+1 {{should be compatible with inferred type 'tensor<2x3xf32>'}}
  %0 = "tf.DynamicStitch"(%c0, %a1) : (tensor<2xi32>, tensor<2x3xf32>) -> tensor<2x4xf32>
  return
}
// -----
func.func @f(%a0: tensor<1xi32>, %a1: tensor<1xi32>, %a2: tensor<1x2xf32>, %a3: tensor<1x3xf32>) {
  // expected-error @+1 {{inferred item shapes [2] and [3] don't match}}
  %0 = "tf.DynamicStitch"(%a0, %a1, %a2, %a3) : (tensor<1xi32>, tensor<1xi32>, tensor<1x2xf32>, tensor<1x3xf32>) -> tensor<*xf32>
  return
}
