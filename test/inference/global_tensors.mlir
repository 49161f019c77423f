// RUN: tfc-opt %s -tfc-optimize-for-inference -verify-diagnostics -o %t
// RUN: FileCheck %s -implicit-check-not=global_tensor < %t
// RUN: tfc-opt %t -tfc-optimize-for-inference | diff %t -
// RUN: tfc-opt %s -tfc-optimize-for-inference=freeze=false | FileCheck %s -check-prefix=THAWED
// THAWED-COUNT-3: tf_saved_model.global_tensor

!handle = tensor<!tf_type.resource<tensor<f32>>>
module attributes {tf_saved_model.semantics} {
  // CHECK: global_tensor{{.*}}"gain"{{.*}}exported_names = ["gain"]
  "tf_saved_model.global_tensor"() {sym_name = "gain", is_mutable, type = tensor<f32>, value = dense<2.0> : tensor<f32>, tf_saved_model.exported_names = ["gain"]} : () -> ()
  "tf_saved_model.global_tensor"() {sym_name = "mean", is_mutable, type = tensor<f32>, value = dense<3.0> : tensor<f32>} : () -> ()
  // CHECK: global_tensor{{.*}}is_mutable{{.*}}"total"
  // expected-remark @+1 {{variable 'total' is not frozen: function 'serve' may write it, in tf.AssignAddVariableOp}}
  "tf_saved_model.global_tensor"() {sym_name = "total", is_mutable, type = tensor<f32>, value = dense<0.0> : tensor<f32>} : () -> ()

  func.func private @train(%mean: !handle, %x: tensor<f32>) -> tensor<f32> {
    "tf.AssignVariableOp"(%mean, %x) : (!handle, tensor<f32>) -> ()
    return %x : tensor<f32>
  }
  func.func private @infer(%mean: !handle, %x: tensor<f32>) -> tensor<f32> {
    %0 = "tf.ReadVariableOp"(%mean) : (!handle) -> tensor<f32>
    return %0 : tensor<f32>
  }

  // The only write of `mean` is in a branch that never runs.
  // CHECK: func @serve(%arg0: {{[^%]*}}%arg1: {{[^%]*}}@total
  // CHECK-NEXT: %[[SIX:.*]] = "tf.Const"() <{value = dense<6.0
  // CHECK-NEXT: "tf.AssignAddVariableOp"(%arg1, %arg0)
  // CHECK-NEXT: return %[[SIX]]
  func.func @serve(%x: tensor<f32> {tf_saved_model.index_path = [0]}, %gain: !handle {tf_saved_model.bound_input = @gain}, %mean: !handle {tf_saved_model.bound_input = @mean}, %total: !handle {tf_saved_model.bound_input = @total}) -> (tensor<f32> {tf_saved_model.index_path = []}) attributes {tf_saved_model.exported_names = ["serve"]} {
    %no = "tf.Const"() {value = dense<false> : tensor<i1>} : () -> tensor<i1>
    %0 = "tf.If"(%no, %mean, %x) {then_branch = @train, else_branch = @infer, is_stateless = false} : (tensor<i1>, !handle, tensor<f32>) -> tensor<f32>
    %1 = "tf.ReadVariableOp"(%gain) : (!handle) -> tensor<f32>
    %2 = "tf.Mul"(%0, %1) : (tensor<f32>, tensor<f32>) -> tensor<f32>
    "tf.AssignAddVariableOp"(%total, %x) : (!handle, tensor<f32>) -> ()
    return %2 : tensor<f32>
  }
}
