// RUN: tfc-opt %s -split-input-file -verify-diagnostics

func.func @f(%a0: tensor<2xf32>) {
  // expected-error @+1 {{range is invalid}}
  %0 = "tf.FakeQuantWithMinMaxArgs"(%a0) {min = 2.0 : f32, max = 1.0 : f32} : (tensor<2xf32>) -> tensor<2xf32>
  return
}
// -----
func.func @f(%a0: tensor<2xf32>) {
  // expected-error @+1 {{requires num_bits to be between 2 and 16}}
  %0 = "tf.FakeQuantWithMinMaxArgs"(%a0) {num_bits = 17} : (tensor<2xf32>) -> tensor<2xf32>
  return
}
// -----
func.func @f(%a0: tensor<2x3xf32>, %a1: tensor<2xf32>, %a2: tensor<2xf32>) {
  // expected-error @+1 {{requires min and max to have same size as last dimension of inputs}}
  %0 = "tf.FakeQuantWithMinMaxVarsPerChannel"(%a0, %a1, %a2) : (tensor<2x3xf32>, tensor<2xf32>, tensor<2xf32>) -> tensor<2x3xf32>
  return
}
// -----
func.func @f(%a0: tensor<4xf32>, %a1: tensor<4xf32>, %a2: tensor<i32>) {
  // expected-error @+1 {{quantization_axis is -1, scales must have 0 rank}}
  %0 = "tf.UniformQuantize"(%a0, %a1, %a2) {quantization_min_val = -128, quantization_max_val = 127} : (tensor<4xf32>, tensor<4xf32>, tensor<i32>) -> tensor<4x!tf_type.qint8>
  return
}
// -----
func.func @f(%a0: tensor<4x!tf_type.qint8>, %a1: tensor<4xf32>, %a2: tensor<3xi32>) {
  // expected-error @+1 {{scales and zero points must have same number of elements}}
  %0 = "tf.UniformDequantize"(%a0, %a1, %a2) {quantization_axis = 0, quantization_min_val = -128, quantization_max_val = 127} : (tensor<4x!tf_type.qint8>, tensor<4xf32>, tensor<3xi32>) -> tensor<4xf32>
  return
}
