// RUN: tfc-opt %s -tfrt-lower-tf-savedmodel -split-input-file -verify-diagnostics | FileCheck %s --implicit-check-not=tf_saved_model

// CHECK-LABEL: module {
// CHECK-NEXT: func.func @setup() attributes {tfrt.cost_threshold = 1 : i64}
// CHECK: func.func @serve(%arg0: tensor<f32>, %arg1: tensor<!tf_type.resource<tensor<f32>>> {tf.resource_name = "weight"}) -> tensor<f32> {
// CHECK-NEXT: call @helper(%arg0)
// CHECK: func.func @init(%arg0: tensor<f32>, %arg1: tensor<!tf_type.resource<tensor<f32>>> {tf.resource_name = "weight"}) -> tensor<f32> {
// CHECK-NEXT: call @helper(%arg0)
// CHECK: func.func private @helper(
// CHECK: func.func private @no_names() {
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = [@init]} : () -> ()
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "weight", type = tensor<f32>, value = dense<1.0> : tensor<f32>} : () -> ()
  "tf_saved_model.asset"() {filename = "words.txt", sym_name = "serve"} : () -> ()
  func.func @init() attributes {tf_saved_model.exported_names = ["setup"]} {
    return
  }
  func.func @f(%x: tensor<f32> {tf_saved_model.index_path = [0]}, %w: tensor<!tf_type.resource<tensor<f32>>> {tf_saved_model.bound_input = @weight}) -> (tensor<f32> {tf_saved_model.index_path = []}) attributes {tf_saved_model.exported_names = ["serve", "init"]} {
    %0 = func.call @helper(%x) : (tensor<f32>) -> tensor<f32>
    return %0 : tensor<f32>
  }
  func.func private @helper(%x: tensor<f32>) -> tensor<f32> {
    return %x : tensor<f32>
  }
  func.func private @no_names() attributes {tf_saved_model.exported_names = []} {
    return
  }
}

// -----

module attributes {tf_saved_model.semantics} {
  // expected-note @+1 {{the other one}}
  func.func private @serve() {
    return
  }
  // expected-error @+1 {{two symbols would be named @serve after exporting}}
  func.func @f() attributes {tf_saved_model.exported_names = ["serve"]} {
    return
  }
}
