// RUN: tfc-opt %s -tf-strip-tf-attributes -split-input-file -verify-diagnostics | FileCheck %s

// CHECK: module attributes {tfl.note = 1 : i64} {
// CHECK-NEXT: func @f(%arg0: tensor<f32> {my.name = "x"}) -> tensor<f32> attributes {tfx} {
// CHECK-NEXT: "tf.Neg"(%arg0) {tf.kept}
module attributes {tf.devices = ["/device:CPU:0"], tfl.note = 1} {
  func.func @f(%x: tensor<f32> {my.name = "x", my.shape = #tf_type.shape<>, tf.device = "a"}) -> (tensor<f32> {tf.device = "a"}) attributes {tf_mark, tfx} {
    %0 = "tf.Neg"(%x) {tf.kept} : (tensor<f32>) -> tensor<f32>
    return %0 : tensor<f32>
  }
}

// -----
module attributes {tf_saved_model.semantics} {
  // expected-error @+1 {{needs the attributes that export its functions}}
  "tf_saved_model.session_initializer"() {initializers = [@init]} : () -> ()
  func.func @init() attributes {tf_saved_model.exported_names = ["init"]} {
    return
  }
}

// -----
// CHECK: "tf_saved_model.global_tensor"() <{{.*}}> : () -> ()
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {sym_name = "v", tf_saved_model.exported_names = ["v"], type = tensor<f32>, value = dense<1.0> : tensor<f32>} : () -> ()
}
