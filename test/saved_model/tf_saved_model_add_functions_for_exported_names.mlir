// RUN: tfc-opt %s -split-input-file -verify-diagnostics -tf-saved-model-add-functions-for-exported-names | FileCheck %s

// CHECK: func @setup() attributes {tf_saved_model.exported_names = ["setup"]}
// CHECK-NEXT: call @init_internal()
// CHECK: func @predict(%arg0: tensor<f32> {tf_saved_model.index_path = ["x"]}) -> (tensor<f32> {tf_saved_model.index_path = ["y"]})
// CHECK-SAME: exported_names = ["predict"]
// CHECK-NEXT: %[[Y:.*]] = call @model_internal_1(%arg0)
// CHECK-NEXT: return %[[Y]]
// CHECK: func @score({{.*}}exported_names = ["score"]
// CHECK-NEXT: call @model_internal_1(%arg0)
// CHECK: initializers = [@setup]
// CHECK-NEXT: func @stays() attributes {tf_saved_model.exported_names = ["stays"]}
// CHECK: func private @model_internal_1(%arg0: tensor<f32>) -> tensor<f32> {
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = [@init]} : () -> ()
  func.func @stays() attributes {tf_saved_model.exported_names = ["stays"]} { return }
  func.func private @model_internal() { return }
  func.func @model(%x: tensor<f32> {tf_saved_model.index_path = ["x"]}) -> (tensor<f32> {tf_saved_model.index_path = ["y"]})
      attributes {tf_saved_model.exported_names = ["predict", "score"]} {
    return %x : tensor<f32>
  }
  func.func @init() attributes {tf_saved_model.exported_names = ["setup"]} { return }
}

// -----

module attributes {tf_saved_model.semantics} {
  func.func private @predict() { return }
  // expected-error @+1 {{cannot add a function for the exported name 'predict', which another symbol has}}
  func.func @model() attributes {tf_saved_model.exported_names = ["predict"]} { return }
}

// -----

module attributes {tf_saved_model.semantics} {
  // expected-error @+1 {{cannot add a function for the exported name 'predict', which an op refers to}}
  func.func @model() attributes {tf_saved_model.exported_names = ["predict"]} {
    "tf.Opaque"() {f = @predict} : () -> ()
    return
  }
}
