// RUN: tfc-opt %s -split-input-file -verify-diagnostics -tf-strip-saved-module-metadata | FileCheck %s

// CHECK: module attributes {tf.kept} {
// CHECK-NEXT: "tf_saved_model.global_tensor"() <{{.*}}> : () -> ()
// CHECK-NEXT: func @serve(%arg0: tensor<f32> {tf.kept}) -> tensor<f32> {
module attributes {tf.kept, tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {sym_name = "v", type = tensor<f32>, value = dense<1.0> : tensor<f32>, tf_saved_model.exported_names = ["v"]} : () -> ()
  func.func @serve(%x: tensor<f32> {tf.kept, tf_saved_model.index_path = [0]}) -> (tensor<f32> {tf_saved_model.index_path = []})
      attributes {tf_saved_model.exported_names = ["serve"]} {
    return %x : tensor<f32>
  }
}

// -----

module attributes {tf_saved_model.semantics} {
  // expected-error @+1 {{needs its initializers to stay exported}}
  "tf_saved_model.session_initializer"() {initializers = [@init]} : () -> ()
  func.func @init() attributes {tf_saved_model.exported_names = ["init"]} { return }
}
