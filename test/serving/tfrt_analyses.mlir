// RUN: tfc-opt %s --tfrt-test-cost-analysis --tfrt-test-tensor-array-effect --verify-diagnostics

// expected-remark @+1 {{HasAtMostTensorArrayEffect: 0}}
func.func @costs(%x: tensor<3x?xf32>, %huge: tensor<4611686018427387904x4xf32>) {
  // expected-remark @+1 {{Cost: 7}}
  "tf.A"(%x, %x) : (tensor<3x?xf32>, tensor<3x?xf32>) -> ()
  // expected-remark @+1 {{Cost: 9223372036854775807}}
  "tf.A"(%huge) : (tensor<4611686018427387904x4xf32>) -> ()
  // expected-remark @+1 {{Cost: 9223372036854775807}}
  return
}
