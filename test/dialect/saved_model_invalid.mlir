// RUN: tfc-opt %s -split-input-file -verify-diagnostics

module attributes {tf_saved_model.semantics} {
  // expected-error @+1 {{non-exported function @f should be private}}
  func.func @f() { return }
}
// -----
module attributes {tf_saved_model.semantics} {
  // expected-error @+1 {{exported function @f should be public}}
  func.func private @f() attributes {tf_saved_model.exported_names = ["e"]} { return }
}
// -----
module attributes {tf_saved_model.semantics} {
  // expected-note @+1 {{previously seen here}}
  func.func @f() attributes {tf_saved_model.exported_names = ["e"]} { return }
  // expected-error @+1 {{duplicate exported name 'e'}}
  func.func @g() attributes {tf_saved_model.exported_names = ["e"]} { return }
}
// -----
module attributes {tf_saved_model.semantics} {
  // expected-note @+1 {{references this exported function}}
  func.func @f() attributes {tf_saved_model.exported_names = ["e"]} { return }
  // expected-error @+1 {{exported function cannot be internally referenced}}
  func.func private @g() { call @f() : () -> () return }
}
// -----
module attributes {tf_saved_model.semantics} {
  // expected-error @+1 {{all arguments should have}}
  func.func @f(%x: tensor<f32>) attributes {tf_saved_model.exported_names = ["e"]} { return }
}
// -----
module attributes {tf_saved_model.semantics} {
  // expected-error @+1 {{can only apply 'tf_saved_model' argument attributes to exported functions}}
  func.func private @f(%x: tensor<f32> {tf_saved_model.index_path = [0]}) { return }
}
// -----
module attributes {tf_saved_model.semantics} {
  // expected-error @+1 {{elements should be strings or 64-bit integers}}
  func.func @f(%x: tensor<f32> {tf_saved_model.index_path = [1.0]}) attributes {tf_saved_model.exported_names = ["e"]} { return }
}
// -----
module attributes {tf_saved_model.semantics} {
  // expected-error @+1 {{got invalid symbol 'v'}}
  func.func @f(%x: tensor<!tf_type.resource<tensor<f32>>> {tf_saved_model.bound_input = @v}) attributes {tf_saved_model.exported_names = ["e"]} { return }
}
// -----
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "v", type = tensor<f32>} : () -> ()
  // expected-error @+1 {{bound input with type 'tensor<f32>' expected to have type 'tensor<!tf_type.resource<tensor<f32>>>'}}
  func.func @f(%x: tensor<f32> {tf_saved_model.bound_input = @v}) attributes {tf_saved_model.exported_names = ["e"]} { return }
}
// -----
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "v", type = tensor<f32>} : () -> ()
  // expected-error @+1 {{duplicate 'tf_saved_model.bound_input' binding}}
  func.func @f(%x: tensor<!tf_type.resource<tensor<f32>>> {tf_saved_model.bound_input = @v}, %y: tensor<!tf_type.resource<tensor<f32>>> {tf_saved_model.bound_input = @v}) attributes {tf_saved_model.exported_names = ["e"]} { return }
}
// -----
module attributes {tf_saved_model.semantics} {
  // expected-error @+1 {{should have a static shape}}
  "tf_saved_model.global_tensor"() {sym_name = "v", type = tensor<?xf32>} : () -> ()
}
// -----
module attributes {tf_saved_model.semantics} {
  // expected-error @+1 {{the initializer function does not exist}}
  "tf_saved_model.session_initializer"() {initializers = [@f]} : () -> ()
}
// -----
module attributes {tf_saved_model.semantics} {
  // expected-error @+1 {{should be one of 'restore_op' or 'init_op'. Got: start}}
  func.func private @f() attributes {tf_saved_model.initializer_type = "start"} { return }
}
// -----
module attributes {tf_saved_model.semantics} {
  // expected-error @+1 {{unknown tf_saved_model dialect attribute 'tf_saved_model.other'}}
  func.func private @f() attributes {tf_saved_model.other} { return }
}
