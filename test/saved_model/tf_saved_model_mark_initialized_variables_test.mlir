// RUN: tfc-opt %s -split-input-file -verify-diagnostics -tf-saved-model-mark-initialized-variables-test | FileCheck %s
// RUN: tfc-opt %s -split-input-file -tf-saved-model-mark-initialized-variables-invalid-session-test | FileCheck %s --check-prefix=NONE

// NONE: shared_name = "gain"}> :
!var = tensor<!tf_type.resource<tensor<f32>>>
func.func @marks() {
  // CHECK: shared_name = "gain"}> {_is_initialized = true}
  %0 = "tf.VarHandleOp"() {container = "", shared_name = "gain"} : () -> !var
  // CHECK: shared_name = "var3"}> {_is_initialized = false}
  %1 = "tf.VarHandleOp"() {container = "", shared_name = "var3"} : () -> !var
  // CHECK: shared_name = "named_by_location"}> {_is_initialized = false}
  %2 = "tf.VarHandleOp"() {container = "", shared_name = "named_by_location"} : () -> !var loc("invalid_var")
  "tf_device.cluster"() ({
    // CHECK: shared_name = "nested"}> :
    %3 = "tf.VarHandleOp"() {container = "", shared_name = "nested"} : () -> !var
    tf_device.return
  }) : () -> ()
  return
}

// -----

// expected-error @+1 {{Can't find variable var9 in session}}
module {
  func.func @unknown() {
    %0 = "tf.VarHandleOp"() {container = "", shared_name = "var9"} : () -> tensor<!tf_type.resource<tensor<f32>>>
    return
  }
}
