// RUN: tfc-opt %s -split-input-file -verify-diagnostics

func.func @f() {
  // expected-error @+1 {{'f' attribute refers to an undefined function: @g}}
  "tf.PartitionedCall"() {config = "", config_proto = "", executor_type = "", f = @g} : () -> ()
  return
}
// -----
func.func @f() {
  // expected-error @+1 {{argument count mismatch: 'args' has 0 arguments, but '@g' expects 1}}
  "tf.StatefulPartitionedCall"() {config = "", config_proto = "", executor_type = "", f = @g} : () -> ()
  return
}
func.func private @g(tensor<2xf32>) -> tensor<2xf32>
// -----
func.func @f() {
  // expected-error @+1 {{argument count mismatch: 'args' has 0 argument(s), but 'g' expects 1}}
  "tf.LegacyCall"() {f = @g} : () -> ()
  return
}
func.func private @g(tensor<2xf32>) -> tensor<2xf32>
// -----
func.func @f(%a0: tensor<2xf32>) {
  // expected-error @+1 {{'f' attribute refers to an undefined function: g}}
  %0 = "tf.BatchFunction"(%a0) {batch_timeout_micros = 1, f = @g, max_batch_size = 1, num_batch_threads = 1, operandSegmentSizes = array<i32: 1, 0>} : (tensor<2xf32>) -> tensor<2xf32>
  return
}
// -----
func.func @f(%a0: tensor<i1>, %a1: tensor<2xf32>) {
  // expected-error @+1 {{expects 'else_branch' (@h) to point to a defined function}}
  %0 = "tf.If"(%a0, %a1) {else_branch = @h, is_stateless = true, then_branch = @g} : (tensor<i1>, tensor<2xf32>) -> tensor<2xf32>
  return
}
func.func private @g(tensor<2xf32>) -> tensor<2xf32>
// -----
func.func @f(%a0: tensor<i1>, %a1: tensor<2xf32>) {
  // expected-error @+1 {{'then_branch' result type tensor<2xf32> is incompatible with result type tensor<2xi32> at index 0}}
  %0 = "tf.If"(%a0, %a1) {else_branch = @g, is_stateless = true, then_branch = @g} : (tensor<i1>, tensor<2xf32>) -> tensor<2xi32>
  return
}
func.func private @g(tensor<2xf32>) -> tensor<2xf32>
// -----
func.func @f(%a0: tensor<i32>, %a1: tensor<?xf32>) {
  // expected-error @+1 {{expects all branch input type(s) (tensor<2xf32>, tensor<3xf32>) at index 0 to be cast compatible}}
  %0 = "tf.Case"(%a0, %a1) {branches = [@g, @h], is_stateless = true} : (tensor<i32>, tensor<?xf32>) -> tensor<2xf32>
  return
}
func.func private @g(tensor<2xf32>) -> tensor<2xf32>
func.func private @h(tensor<3xf32>) -> tensor<2xf32>
// -----
func.func @f(%a0: tensor<2xi32>, %a1: tensor<2xf32>) {
  // expected-error @+1 {{expects 'branch_index' to be a scalar}}
  %0 = "tf.Case"(%a0, %a1) {branches = [@g], is_stateless = true} : (tensor<2xi32>, tensor<2xf32>) -> tensor<2xf32>
  return
}
func.func private @g(tensor<2xf32>) -> tensor<2xf32>
// -----
func.func @f(%a0: tensor<2xf32>) {
  // expected-error @+1 {{cond refers to an undefined function : h}}
  %0 = "tf.While"(%a0) {body = @g, cond = @h, is_stateless = true} : (tensor<2xf32>) -> tensor<2xf32>
  return
}
func.func private @g(tensor<2xf32>) -> tensor<2xf32>
// -----
func.func @f(%a0: tensor<2xf32>) {
  // expected-error @+1 {{input type tensor<2xf32> is incompatible with condition input type tensor<3xf32> at index 0}}
  %0 = "tf.While"(%a0) {body = @g, cond = @h, is_stateless = true} : (tensor<2xf32>) -> tensor<2xf32>
  return
}
func.func private @g(tensor<2xf32>) -> tensor<2xf32>
func.func private @h(tensor<3xf32>) -> tensor<2xf32>
// -----
func.func @f(%a0: tensor<i1>) {
  // expected-error @+1 {{from Region #0 to parent results: source has 0 operands, but target successor needs 1}}
  %0 = "tf.IfRegion"(%a0) ({"tf.Yield"() : () -> ()}, {"tf.Yield"() : () -> ()}) {is_stateless = true} : (tensor<i1>) -> tensor<f32>
  return
}
// -----
func.func @f(%a0: tensor<i32>) {
  // expected-error @+1 {{expects to have at least 1 region}}
  "tf.CaseRegion"(%a0) {is_stateless = true} : (tensor<i32>) -> ()
  return
}
// -----
func.func @f(%a0: tensor<f32>) {
  // expected-error @+1 {{condition should have a single tensor<i1> result}}
  %0 = "tf.WhileRegion"(%a0) ({^bb0(%x: tensor<f32>): "tf.Yield"(%x) : (tensor<f32>) -> ()}, {^bb0(%x: tensor<f32>): "tf.Yield"(%x) : (tensor<f32>) -> ()}) {is_stateless = true} : (tensor<f32>) -> tensor<f32>
  return
}
