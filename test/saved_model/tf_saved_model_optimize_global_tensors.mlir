// RUN: tfc-opt %s -split-input-file -tf-saved-model-optimize-global-tensors | FileCheck %s

!var = tensor<!tf_type.resource<tensor<2xf32>>>
// CHECK-LABEL: module @mutability
// CHECK-NEXT: <{sym_name = "gathered",
// CHECK-NEXT: <{is_mutable, sym_name = "written_later",
// CHECK-NEXT: <{is_mutable, sym_name = "exported",
// CHECK-NEXT: <{is_mutable, sym_name = "no_value",
// CHECK-NEXT: "tf_saved_model.asset"
// CHECK-NEXT: func @serve(
// CHECK-SAME: bound_input = @no_value})
module @mutability attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "gathered", type = tensor<2xf32>, value = dense<1.0> : tensor<2xf32>} : () -> ()
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "written_later", type = tensor<2xf32>, value = dense<2.0> : tensor<2xf32>} : () -> ()
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "exported", type = tensor<2xf32>, value = dense<3.0> : tensor<2xf32>, tf_saved_model.exported_names = ["e"]} : () -> ()
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "no_value", type = tensor<2xf32>} : () -> ()
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "unused", type = tensor<2xf32>, value = dense<4.0> : tensor<2xf32>} : () -> ()
  "tf_saved_model.asset"() {sym_name = "words", filename = "words.txt"} : () -> ()
  func.func @serve(%i: tensor<i32> {tf_saved_model.index_path = [0]},
                   %a: !var {tf_saved_model.bound_input = @gathered}, %b: !var {tf_saved_model.bound_input = @written_later},
                   %c: !var {tf_saved_model.bound_input = @exported}, %d: !var {tf_saved_model.bound_input = @no_value},
                   %e: !var {tf_saved_model.bound_input = @unused}, %f: tensor<!tf_type.string> {tf_saved_model.bound_input = @words})
      attributes {tf_saved_model.exported_names = ["serve"]} {
    %same = "tf.Identity"(%a) : (!var) -> !var
    tf_executor.graph {
      %g:2 = tf_executor.island wraps "tf.ResourceGather"(%same, %i) : (!var, tensor<i32>) -> tensor<f32>
      tf_executor.fetch %g#1 : !tf_executor.control
    }
    "tf.Case"(%i, %a) {branches = [@read], is_stateless = false} : (tensor<i32>, !var) -> ()
    %back = func.call @hand_back(%b) : (!var) -> !var
    %0 = "tf.ReadVariableOp"(%c) : (!var) -> tensor<2xf32>
    %1 = "tf.ReadVariableOp"(%d) : (!var) -> tensor<2xf32>
    "tf.AssignVariableOp"(%back, %0) : (!var, tensor<2xf32>) -> ()
    return
  }
  func.func private @hand_back(%v: !var) -> !var { return %v : !var }
  func.func private @read(%v: !var) {
    %0 = "tf.ReadVariableOp"(%v) : (!var) -> tensor<2xf32>
    func.call @read(%v) : (!var) -> ()
    return
  }
}

// -----

!var = tensor<!tf_type.resource<tensor<?xf32>>>
// CHECK-LABEL: module @takes_the_type_of_its_value
// CHECK-NEXT: <{sym_name = "v", type = tensor<3xf32>,
// CHECK-NEXT: func @serve(%arg0: tensor<!tf_type.resource<tensor<3xf32>>>
module @takes_the_type_of_its_value attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "v", type = tensor<?xf32>, value = dense<1.0> : tensor<3xf32>} : () -> ()
  func.func @serve(%v: !var {tf_saved_model.bound_input = @v}) attributes {tf_saved_model.exported_names = ["serve"]} {
    %0 = "tf.ReadVariableOp"(%v) : (!var) -> tensor<?xf32>
    return
  }
}

// -----

// CHECK-LABEL: module @no_saved_model
// CHECK-NEXT: <{is_mutable, sym_name = "v",
module @no_saved_model {
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "v", type = tensor<f32>, value = dense<1.0> : tensor<f32>} : () -> ()
}
