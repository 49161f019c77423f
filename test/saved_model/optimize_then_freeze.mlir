// RUN: tfc-opt %s -tf-saved-model-optimize-global-tensors -tf-saved-model-freeze-global-tensors \
// RUN:   | FileCheck %s --implicit-check-not=global_tensor --implicit-check-not=bound_input

!var = tensor<!tf_type.resource<tensor<2xf32>>>
// CHECK: func @serve(%arg0: tensor<2xf32> {tf_saved_model.index_path = [0]}) ->
// CHECK-NEXT: %[[W:.*]] = "tf.Const"() <{value = dense<[2.000000e+00, 3.000000e+00]> : tensor<2xf32>}>
// CHECK-NEXT: %[[Y:.*]] = "tf.Mul"(%arg0, %[[W]])
// CHECK-NEXT: return %[[Y]]
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "weights", type = tensor<2xf32>, value = dense<[2.0, 3.0]> : tensor<2xf32>} : () -> ()
  func.func @serve(%x: tensor<2xf32> {tf_saved_model.index_path = [0]}, %weights: !var {tf_saved_model.bound_input = @weights})
      -> (tensor<2xf32> {tf_saved_model.index_path = []}) attributes {tf_saved_model.exported_names = ["serve"]} {
    %w = "tf.ReadVariableOp"(%weights) : (!var) -> tensor<2xf32>
    %0 = "tf.Mul"(%x, %w) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
    return %0 : tensor<2xf32>
  }
}
