// RUN: tfc-opt %s -split-input-file -verify-diagnostics

func.func @f(%a0: tensor<2xf32>) {
  // expected-error @+1 {{requires scalar output}}
  %0 = "tf.Size"(%a0) : (tensor<2xf32>) -> tensor<1xi32>
  return
}
// -----
func.func @f(%a0: tensor<2x!tf_type.resource>) {
  // expected-error @+1 {{requires input to have one resource}}
  %0 = "tf.VariableShape"(%a0) : (tensor<2x!tf_type.resource>) -> tensor<?xi32>
  return
}
// -----
func.func @f() {
  %c0 = "tf.Const"() {value = dense<[2, 3]> : tensor<2xi32>} : () -> tensor<2xi32>
  %c1 = "tf.Const"() {value = dense<[4]> : tensor<1xi32>} : () -> tensor<1xi32>
  // expected-error @+1 {{requires broadcast compatible shape tensors}}
  %0:2 = "tf.BroadcastGradientArgs"(%c0, %c1) : (tensor<2xi32>, tensor<1xi32>) -> (tensor<?xi32>, tensor<?xi32>)
  return
}
// -----
func.func @f() {
  %c0 = "tf.Const"() {value = dense<[2, 3]> : tensor<2xi32>} : () -> tensor<2xi32>
  %c1 = "tf.Const"() {value = dense<[3]> : tensor<1xi32>} : () -> tensor<1xi32>
  // expected-error @+1 {{requires dimension 0 size of 'r1' to be 1 but got 2}}
  %0:2 = "tf.BroadcastGradientArgs"(%c0, %c1) : (tensor<2xi32>, tensor<1xi32>) -> (tensor<0xi32>, tensor<2xi32>)
  return
}
// -----
func.func @f(%a0: tensor<1xi32>, %a1: tensor<2xi32>, %a2: tensor<2xi32>) {
  // expected-error @+1 {{requires concat_dim to be a scalar}}
  %0:2 = "tf.ConcatOffset"(%a0, %a1, %a2) : (tensor<1xi32>, tensor<2xi32>, tensor<2xi32>) -> (tensor<2xi32>, tensor<2xi32>)
  return
}
// -----
func.func @f(%a0: tensor<i32>, %a1: tensor<2xi32>, %a2: tensor<3xi32>) {
  // expected-error @+1 {{operand 1 to be of length 2, got tensor (rank 1) of length 3}}
  %0:2 = "tf.ConcatOffset"(%a0, %a1, %a2) : (tensor<i32>, tensor<2xi32>, tensor<3xi32>) -> (tensor<2xi32>, tensor<3xi32>)
  return
}
// -----
func.func @f(%a0: tensor<3xi32>) {
  // expected-error @+1 {{requires 1D input of size 4 or size 2}}
  %0 = "tf.DataFormatVecPermute"(%a0) : (tensor<3xi32>) -> tensor<3xi32>
  return
}
// -----
func.func @f(%a0: tensor<4x3xi32>) {
  // expected-error @+1 {{requires second dimensions of 2D input to be of size 2}}
  %0 = "tf.DataFormatVecPermute"(%a0) : (tensor<4x3xi32>) -> tensor<4x3xi32>
  return
}
// -----
func.func @f(%a0: tensor<?x?xf32>, %a1: tensor<3xi32>) {
  // expected-error @+1 {{static shape must have num_elements == rank of input tensor}}
  %0 = "tf.SetStaticDimensionBounds"(%a0, %a1) : (tensor<?x?xf32>, tensor<3xi32>) -> tensor<?x?xf32>
  return
}
// -----
func.func @f(%a0: tensor<3xf32>) {
  // expected-error @+1 {{requires ranked input tensor to be of rank 2 or more}}
  %0:2 = "tf.Qr"(%a0) : (tensor<3xf32>) -> (tensor<*xf32>, tensor<*xf32>)
  return
}
// -----
func.func @f(%a0: tensor<1x2xi32>) {
  // expected-error @+1 {{shape must be 1D tensor}}
  %0 = "tf.RandomUniform"(%a0) : (tensor<1x2xi32>) -> tensor<*xf32>
  return
}
// -----
func.func @f(%a0: tensor<1xi32>, %a1: tensor<1xi32>) {
  // expected-error @+1 {{requires num_elements operand to be 0D tensor}}
  %0 = "tf.TensorListReserve"(%a0, %a1) : (tensor<1xi32>, tensor<1xi32>) -> tensor<!tf_type.variant<tensor<*xf32>>>
  return
}
