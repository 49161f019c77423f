// RUN: tfc-opt %s -split-input-file -verify-diagnostics

func.func @f(%a0: tensor<2x3x4xf32>, %a1: tensor<3x3xf32>) {
  %c2 = "tf.Const"() {value = dense<[1, 1]> : tensor<2xi32>} : () -> tensor<2xi32>
  // expected-error @+2 {{failed to infer returned types}}
  // expected-error @+1 {{broadcast_dims has duplicates}}
  %0:2 = "tf.XlaBroadcastHelper"(%a0, %a1, %c2) : (tensor<2x3x4xf32>, tensor<3x3xf32>, tensor<2xi32>) -> (tensor<*xf32>, tensor<*xf32>)
  return
}
// -----
func.func @f(%a0: tensor<2x3xf32>, %a1: tensor<3xf32>) {
  %c2 = "tf.Const"() {value = dense<[1]> : tensor<1xi32>} : () -> tensor<1xi32>
  // expected-error @+2 {{failed to infer returned types}}
  // expected-error @+1 {{'tensor<1x3xf32>' are incompatible}}
  %0:2 = "tf.XlaBroadcastHelper"(%a0, %a1, %c2) : (tensor<2x3xf32>, tensor<3xf32>, tensor<1xi32>) -> (tensor<2x3xf32>, tensor<3x1xf32>)
  return
}
// -----
func.func @f(%a0: tensor<2x3xf32>, %a2: tensor<i32>) {
  %c1 = "tf.Const"() {value = dense<2> : tensor<i32>} : () -> tensor<i32>
  // expected-error @+2 {{failed to infer returned types}}
  // expected-error @+1 {{dim_index (2) is out of range [0, 2)}}
  %0 = "tf.XlaSetDynamicDimensionSize"(%a0, %c1, %a2) : (tensor<2x3xf32>, tensor<i32>, tensor<i32>) -> tensor<*xf32>
  return
}
// -----
func.func @f(%a0: tensor<4xf32>, %a1: tensor<f32>) {
  %c2 = "tf.Const"() {value = dense<2> : tensor<1xi32>} : () -> tensor<1xi32>
  %c3 = "tf.Const"() {value = dense<1> : tensor<1xi32>} : () -> tensor<1xi32>
  %c4 = "tf.Const"() {value = dense<1> : tensor<1xi32>} : () -> tensor<1xi32>
  %c5 = "tf.Const"() {value = dense<1> : tensor<1xi32>} : () -> tensor<1xi32>
  %c6 = "tf.Const"() {value = dense<0> : tensor<1x3xi32>} : () -> tensor<1x3xi32>
  // expected-error @+1 {{expects padding to be a matrix with minor dimension 2, got 1, 3}}
  %0 = "tf.XlaReduceWindow"(%a0, %a1, %c2, %c3, %c4, %c5, %c6) {computation = @g} : (tensor<4xf32>, tensor<f32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1x3xi32>) -> tensor<*xf32>
  return
}
func.func private @g(tensor<f32>, tensor<f32>) -> tensor<f32>
// -----
func.func @f(%a0: tensor<4xf32>, %a1: tensor<f32>) {
  %c2 = "tf.Const"() {value = dense<2> : tensor<1xi32>} : () -> tensor<1xi32>
  %c3 = "tf.Const"() {value = dense<1> : tensor<1xi32>} : () -> tensor<1xi32>
  %c4 = "tf.Const"() {value = dense<1> : tensor<1xi32>} : () -> tensor<1xi32>
  %c5 = "tf.Const"() {value = dense<1> : tensor<1xi32>} : () -> tensor<1xi32>
  %c6 = "tf.Const"() {value = dense<0> : tensor<1x2xi32>} : () -> tensor<1x2xi32>
  // expected-error @+1 {{expects reduction function to take 2 parameters, but has 1}}
  %0 = "tf.XlaReduceWindow"(%a0, %a1, %c2, %c3, %c4, %c5, %c6) {computation = @g} : (tensor<4xf32>, tensor<f32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1x2xi32>) -> tensor<*xf32>
  return
}
func.func private @g(tensor<f32>) -> tensor<f32>
// -----
func.func @f(%a0: tensor<4xf32>, %a4: tensor<2xf32>, %a5: tensor<f32>) {
  %c1 = "tf.Const"() {value = dense<2> : tensor<1xi32>} : () -> tensor<1xi32>
  %c2 = "tf.Const"() {value = dense<2> : tensor<1xi32>} : () -> tensor<1xi32>
  %c3 = "tf.Const"() {value = dense<0> : tensor<1x2xi32>} : () -> tensor<1x2xi32>
  // expected-error @+1 {{expects select function to return a single boolean result}}
  %0 = "tf.XlaSelectAndScatter"(%a0, %c1, %c2, %c3, %a4, %a5) {select = @g, scatter = @g} : (tensor<4xf32>, tensor<1xi32>, tensor<1xi32>, tensor<1x2xi32>, tensor<2xf32>, tensor<f32>) -> tensor<4xf32>
  return
}
func.func private @g(tensor<f32>, tensor<f32>) -> tensor<f32>
// -----
func.func @f(%a0: tensor<4xf32>, %a1: tensor<2xf32>) {
  // expected-error @+1 {{init_values[0] must be a scalar but got [2]}}
  %0 = "tf.XlaVariadicReduceV2"(%a0, %a1) {dimensions_to_reduce = [0], reducer = @g, operandSegmentSizes = array<i32: 1, 1>} : (tensor<4xf32>, tensor<2xf32>) -> tensor<f32>
  return
}
func.func private @g(tensor<f32>, tensor<f32>) -> tensor<f32>
// -----
func.func @f(%a0: tensor<4xf32>, %a1: tensor<3xf32>) {
  %c2 = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  // expected-error @+1 {{input[1] has shape [3] different than the shape of input[0]: 4}}
  %0:2 = "tf.XlaVariadicSort"(%a0, %a1, %c2) {comparator = @g, is_stable = true} : (tensor<4xf32>, tensor<3xf32>, tensor<i32>) -> (tensor<4xf32>, tensor<3xf32>)
  return
}
func.func private @g(tensor<f32>, tensor<f32>) -> tensor<f32>
// -----
func.func @f(%a0: tensor<f32>) {
  // expected-error @+1 {{can not be deserialized}}
  "tf._XlaHostComputeMlir"(%a0) {host_mlir_module = "nonsense", recv_key = "r", send_key = "s"} : (tensor<f32>) -> ()
  return
}
// -----
func.func @f(%a0: tensor<f32>) {
  // expected-error @+1 {{'host_func' has 0 inputs and '_XlaHostComputeMlir' has 1 operands}}
  "tf._XlaHostComputeMlir"(%a0) {host_mlir_module = "func.func @host_func() { return }", recv_key = "r", send_key = "s"} : (tensor<f32>) -> ()
  return
}
// -----
func.func @f(%a0: tensor<f32>, %a1: tensor<f32>) {
  // expected-error @+1 {{variable_arg_indices must be sorted in ascending order}}
  "tf.IfrtCall"(%a0, %a1) {program_id = 1, variable_arg_indices = [1 : i32, 0 : i32]} : (tensor<f32>, tensor<f32>) -> ()
  return
}
// -----
func.func @f(%a0: tensor<!tf_type.resource>) {
  // expected-error @+1 {{does not support passing '!tf.resource' values}}
  "tf.IfrtCall"(%a0) {program_id = 1, variable_arg_indices = []} : (tensor<!tf_type.resource>) -> ()
  return
}
// -----
func.func @f(%a0: tensor<f32>) {
  // expected-error @+1 {{between the number of arguments and their names (1 vs. 2)}}
  "tf.PwStreamResults"(%a0) {names = ["a", "b"]} : (tensor<f32>) -> ()
  return
}
// -----
func.func @f() {
  // expected-error @+1 {{indices = 1, shared_name = 0, container = 1}}
  %0 = "tf._TfrtGetResource"() {indices = [0], shared_name = [], container = [""]} : () -> tensor<f32>
  return
}
