// RUN: tfc-opt %s -split-input-file -verify-diagnostics

func.func @f() {
  // expected-error @+2 {{failed to infer returned types}}
  // expected-error @+1 {{inferred type(s) 'tensor<2xf32>' are incompatible with return type(s) of operation 'tensor<3xf32>'}}
  %0 = "tf.Const"() {value = dense<1.0> : tensor<2xf32>} : () -> tensor<3xf32>
  return
}
// -----
func.func @f(%a0: tensor<2x2xf32>) {
  // expected-error @+1 {{requires dimension size of result to match rank of operand}}
  %0 = "tf.Shape"(%a0) : (tensor<2x2xf32>) -> tensor<3xi32>
  return
}
// -----
func.func @f(%a0: tensor<6xf32>) {
  %c1 = "tf.Const"() {value = dense<[4, -1]> : tensor<2xi32>} : () -> tensor<2xi32>
  // expected-error @+1 {{requires 'tensor' number of elements be a multiple of 4, but got 6}}
  %0 = "tf.Reshape"(%a0, %c1) : (tensor<6xf32>, tensor<2xi32>) -> tensor<*xf32>
  return
}
// -----
func.func @f(%a0: tensor<6xf32>) {
  %c1 = "tf.Const"() {value = dense<[2, -1]> : tensor<2xi32>} : () -> tensor<2xi32>
  // expected-error @+1 {{requires 'output' type 'tensor<?x2xf32>' to be cast compatible with expected type 'tensor<2x3xf32>'}}
  %0 = "tf.Reshape"(%a0, %c1) : (tensor<6xf32>, tensor<2xi32>) -> tensor<?x2xf32>
  return
}
// -----
func.func @f(%a0: tensor<2x3xf32>) {
  %c1 = "tf.Const"() {value = dense<[1, 0]> : tensor<2xi32>} : () -> tensor<2xi32>
  // expected-error @+1 {{requires y.shape[0] (2) to be equal to x.shape[perm[1]] (3)}}
  %0 = "tf.Transpose"(%a0, %c1) : (tensor<2x3xf32>, tensor<2xi32>) -> tensor<2x3xf32>
  return
}
// -----
func.func @f(%a0: tensor<2xf32>) {
  %c1 = "tf.Const"() {value = dense<[7]> : tensor<1xi32>} : () -> tensor<1xi32>
  // expected-error @+1 {{perm[0]=7 must be in range [-1, 1)}}
  %0 = "tf.Transpose"(%a0, %c1) : (tensor<2xf32>, tensor<1xi32>) -> tensor<2xf32>
  return
}
// -----
func.func @f(%a0: tensor<2x1xf32>, %a1: tensor<3x2xf32>) {
  %c2 = "tf.Const"() {value = dense<-1> : tensor<i32>} : () -> tensor<i32>
  // expected-error @+1 {{expected dimension at index 1: 1}}
  %0 = "tf.ConcatV2"(%a0, %a1, %c2) : (tensor<2x1xf32>, tensor<3x2xf32>, tensor<i32>) -> tensor<*xf32>
  return
}
// -----
func.func @f(%a0: tensor<2xf32>) {
  // expected-error @+1 {{attribute 'axis' should be within range [-2, 2); actual value: 2}}
  %0 = "tf.Pack"(%a0) {axis = 2} : (tensor<2xf32>) -> tensor<*xf32>
  return
}
// -----
func.func @f(%a0: tensor<2xf32>) {
  %c1 = "tf.Const"() {value = dense<3> : tensor<1xi32>} : () -> tensor<1xi32>
  // expected-error @+1 {{requires input.shape[0] (2) * 3 to be equal to output.shape[0] (5)}}
  %0 = "tf.Tile"(%a0, %c1) : (tensor<2xf32>, tensor<1xi32>) -> tensor<5xf32>
  return
}
// -----
func.func @f(%a0: tensor<4xf32>) {
  // expected-error @+1 {{rank of output tensor is expected to be 2, instead of 1}}
  %0 = "tf.Bitcast"(%a0) : (tensor<4xf32>) -> tensor<4xi16>
  return
}
// -----
func.func @f(%a0: tensor<4xf32>) {
  %c1 = "tf.Const"() {value = dense<3> : tensor<1xi32>} : () -> tensor<1xi32>
  %c2 = "tf.Const"() {value = dense<2> : tensor<1xi32>} : () -> tensor<1xi32>
  // expected-error @+1 {{requires 0 <= begin[i] <= begin[i] + size[i] <= Di}}
  %0 = "tf.Slice"(%a0, %c1, %c2) : (tensor<4xf32>, tensor<1xi32>, tensor<1xi32>) -> tensor<2xf32>
  return
}
// -----
func.func @f(%a0: tensor<4xf32>, %a1: tensor<1xi32>, %a2: tensor<1xi32>) {
  %c3 = "tf.Const"() {value = dense<0> : tensor<1xi32>} : () -> tensor<1xi32>
  // expected-error @+1 {{requires non-zero strides}}
  %0 = "tf.StridedSlice"(%a0, %a1, %a2, %c3) : (tensor<4xf32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<*xf32>
  return
}
// -----
func.func @f(%a1: tensor<3xf32>) {
  %c0 = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  // expected-error @+1 {{dimension #0 not divisible by the number of result tensors}}
  %0:2 = "tf.Split"(%c0, %a1) : (tensor<i32>, tensor<3xf32>) -> (tensor<*xf32>, tensor<*xf32>)
  return
}
// -----
func.func @f(%a0: tensor<3xf32>) {
  %c1 = "tf.Const"() {value = dense<2> : tensor<2xi32>} : () -> tensor<2xi32>
  %c2 = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  // expected-error @+1 {{split sizes must sum up to the dimension size along split dimension, found 4 vs 3}}
  %0:2 = "tf.SplitV"(%a0, %c1, %c2) : (tensor<3xf32>, tensor<2xi32>, tensor<i32>) -> (tensor<*xf32>, tensor<*xf32>)
  return
}
// -----
func.func @f(%a0: tensor<3xf32>) {
  // expected-error @+1 {{result count must be equal to 3}}
  %0:2 = "tf.Unpack"(%a0) : (tensor<3xf32>) -> (tensor<f32>, tensor<f32>)
  return
}
// -----
func.func @f(%a0: tensor<3xf32>, %a1: tensor<i32>) {
  %c2 = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  // expected-error @+1 {{axis (1) must be in range [-1, 1)}}
  %0 = "tf.GatherV2"(%a0, %a1, %c2) : (tensor<3xf32>, tensor<i32>, tensor<i32>) -> tensor<*xf32>
  return
}
// -----
func.func @f(%a0: tensor<2xi32>, %a2: tensor<f32>, %a3: tensor<f32>) {
  %c1 = "tf.Const"() {value = dense<-1> : tensor<i32>} : () -> tensor<i32>
  // expected-error @+1 {{depth must be non-negative}}
  %0 = "tf.OneHot"(%a0, %c1, %a2, %a3) : (tensor<2xi32>, tensor<i32>, tensor<f32>, tensor<f32>) -> tensor<*xf32>
  return
}
// -----
func.func @f(%a1: tensor<1xf32>) {
  %c0 = "tf.Const"() {value = dense<-3> : tensor<1xi32>} : () -> tensor<1xi32>
  // expected-error @+1 {{requires non-negative index values; found -3}}
  %0 = "tf.DynamicStitch"(%c0, %a1) : (tensor<1xi32>, tensor<1xf32>) -> tensor<*xf32>
  return
}
// -----
func.func @f() {
  // expected-error @+1 {{must have exactly one subtype in the result resource type}}
  %0 = "tf.VarHandleOp"() : () -> tensor<!tf_type.resource>
  return
}
// -----
func.func @f(%a0: tensor<2xf32>) {
  // expected-error @+1 {{expected 2 inputs, got 1}}
  %0 = "tf.TPUPartitionedInputV2"(%a0) {partition_dims = [2]} : (tensor<2xf32>) -> tensor<4xf32>
  return
}
