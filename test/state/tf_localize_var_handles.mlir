// RUN: tfc-opt %s -split-input-file -tf-localize-var-handles | FileCheck %s

!var = tensor<!tf_type.resource<tensor<f32>>>
func.func @caller(%unknown: !var) {
  %v = "tf.VarHandleOp"() {container = "c", shared_name = "v", device = "/CPU:1"} : () -> !var
  %w = "tf.VarHandleOp"() {container = "c", shared_name = "w"} : () -> !var
  %unnamed = "tf.VarHandleOp"() {container = "", shared_name = ""} : () -> !var
  %it = "tf.Iterator"() {container = "", shared_name = "it", output_types = [f32], output_shapes = [#tf_type.shape<>]} : () -> tensor<!tf_type.resource>
  func.call @callee(%v, %v, %v, %unnamed, %it) : (!var, !var, !var, !var, tensor<!tf_type.resource>) -> ()
  func.call @callee(%v, %w, %unknown, %unnamed, %it) : (!var, !var, !var, !var, tensor<!tf_type.resource>) -> ()
  return
}
// CHECK-LABEL: func private @callee
// CHECK-NEXT: %[[V:.*]] = "tf.VarHandleOp"() <{container = "c", shared_name = "v"}> {device = "/CPU:1"}
// CHECK-NEXT: "tf.ReadVariableOp"(%[[V]])
// CHECK-NEXT: "tf.ReadVariableOp"(%arg1)
// CHECK-NEXT: "tf.ReadVariableOp"(%arg2)
// CHECK-NEXT: "tf.ReadVariableOp"(%arg3)
// CHECK-NEXT: %[[IT:.*]] = "tf.Iterator"() {{.*}}shared_name = "it"
// CHECK-NEXT: "tf.IteratorGetNext"(%[[IT]])
func.func private @callee(%one: !var, %either: !var, %perhaps: !var, %unnamed: !var, %it: tensor<!tf_type.resource>) {
  %0 = "tf.ReadVariableOp"(%one) : (!var) -> tensor<f32>
  %1 = "tf.ReadVariableOp"(%either) : (!var) -> tensor<f32>
  %2 = "tf.ReadVariableOp"(%perhaps) : (!var) -> tensor<f32>
  %3 = "tf.ReadVariableOp"(%unnamed) : (!var) -> tensor<f32>
  %4 = "tf.IteratorGetNext"(%it) : (tensor<!tf_type.resource>) -> tensor<f32>
  return
}

// -----

!var = tensor<!tf_type.resource<tensor<f32>>>
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "total", type = tensor<f32>, value = dense<0.0> : tensor<f32>} : () -> ()
  // CHECK-LABEL: func @set
  // CHECK-NEXT: %[[V:.*]] = "tf.VarHandleOp"() <{container = "", shared_name = "total"}>
  // CHECK-NEXT: "tf.AssignVariableOp"(%[[V]], %arg0)
  func.func @set(%x: tensor<f32> {tf_saved_model.index_path = [0]}, %v: !var {tf_saved_model.bound_input = @total})
      attributes {tf_saved_model.exported_names = ["set"]} {
    "tf.AssignVariableOp"(%v, %x) : (!var, tensor<f32>) -> ()
    return
  }
}
