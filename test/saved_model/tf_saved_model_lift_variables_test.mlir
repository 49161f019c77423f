// RUN: tfc-opt %s -split-input-file -verify-diagnostics -tf-saved-model-lift-variables-test | FileCheck %s
// RUN: tfc-opt %s -split-input-file -verify-diagnostics -tf-saved-model-lift-variables-test=import-variables-as-dense-resources=true \
// RUN:   | FileCheck %s --check-prefix=BLOB
// RUN: not tfc-opt %s -split-input-file -tf-saved-model-lift-variables-invalid-session-test 2>&1 | FileCheck %s --check-prefix=NONE

// BLOB: sym_name = "gain", {{.*}} dense_resource<dense_elements_f32>
// BLOB-NEXT: sym_name = "dense/bias", {{.*}} dense_resource<dense_elements_f32_1>
// NONE: error: 'builtin.module' op no session provided
!any = tensor<!tf_type.resource<tensor<*xf32>>>
// CHECK: module
// CHECK-NEXT: <{is_mutable, sym_name = "gain", type = tensor<f32>, value = dense<1.000000e+00>
// CHECK-NEXT: <{is_mutable, sym_name = "dense/bias", type = tensor<50xf32>, value = dense<0.000000e+00>
// CHECK-NEXT: func @first(%arg0: tensor<!tf_type.resource<tensor<f32>>> {tf_saved_model.bound_input = @gain},
// CHECK-SAME: %arg1: tensor<!tf_type.resource<tensor<50xf32>>> {tf_saved_model.bound_input = @"dense/bias"})
// CHECK: func @second(%arg0: {{.*}}bound_input = @gain})
// CHECK-NEXT: "tf.VarHandleOp"
// CHECK: func private @not_exported(%arg0: {{.*}}tf.resource_name = "other"})
module attributes {tf_saved_model.semantics, tf_saved_model.under_construction} {
  func.func @first(%a: !any {tf.resource_name = "gain"}, %b: !any {tf.resource_name = "dense/bias"}) attributes {tf_saved_model.exported_names = ["first"]} { return }
  func.func @second(%a: !any {tf.resource_name = "gain"}) attributes {tf_saved_model.exported_names = ["second"]} {
    %0 = "tf.VarHandleOp"() {container = "", shared_name = "local"} : () -> !any
    return
  }
  func.func private @not_exported(%a: !any {tf.resource_name = "other"}) { return }
}

// -----

// expected-error @+1 {{Can't find variable var9 in session}}
module {
  func.func @f(%a: tensor<!tf_type.resource> {tf.resource_name = "var9"}) { return }
}

// -----

// expected-error @+1 {{cannot lift the uninitialized variable 'var3'}}
func.func @f(%a: tensor<!tf_type.resource> {tf.resource_name = "var3"}) { return }

// -----

!var = tensor<!tf_type.resource<tensor<i32>>>
// expected-error @+1 {{takes the variable 'gain' as tensor<!tf_type.resource<tensor<i32>>>, but it holds tensor<f32>}}
func.func @f(%a: !var {tf.resource_name = "gain"}) {
  %0 = "tf.ReadVariableOp"(%a) : (!var) -> tensor<i32>
  return
}

// -----

module attributes {tf_saved_model.semantics, tf_saved_model.under_construction} {
  // expected-error @+1 {{expects the parameters with an index path to precede variables}}
  func.func @f(%a: tensor<!tf_type.resource> {tf.resource_name = "gain"}, %x: tensor<f32> {tf_saved_model.index_path = [0]})
      attributes {tf_saved_model.exported_names = ["f"]} { return }
}
