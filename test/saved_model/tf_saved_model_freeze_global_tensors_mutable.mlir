// RUN: tfc-opt %s -tf-saved-model-freeze-global-tensors=allow-mutable-tensors=true | FileCheck %s

!var = tensor<!tf_type.resource<tensor<f32>>>
// CHECK: module
// CHECK-NEXT: sym_name = "total"
// CHECK-NEXT: func @add(%arg0: {{[^,]*}}bound_input = @total})
// CHECK-NEXT: %[[STEP:.*]] = "tf.Const"() <{value = dense<5.000000e-01>
// CHECK-NEXT: "tf.AssignAddVariableOp"(%arg0, %[[STEP]])
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {sym_name = "step", type = tensor<f32>, value = dense<0.5> : tensor<f32>} : () -> ()
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "total", type = tensor<f32>, value = dense<0.0> : tensor<f32>} : () -> ()
  func.func @add(%step: !var {tf_saved_model.bound_input = @step}, %total: !var {tf_saved_model.bound_input = @total})
      attributes {tf_saved_model.exported_names = ["add"]} {
    %0 = "tf.ReadVariableOp"(%step) : (!var) -> tensor<f32>
    "tf.AssignAddVariableOp"(%total, %0) : (!var, tensor<f32>) -> ()
    return
  }
}
