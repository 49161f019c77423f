// RUN: tfc-opt %s -tf-saved-model-remove-vars-in-session-initializer -split-input-file -verify-diagnostics | FileCheck %s
// RUN: not tfc-opt %s -tf-saved-model-remove-vars-in-session-initializer -split-input-file \
// RUN:   -mlir-print-ir-after-failure 2>&1 >/dev/null | FileCheck %s --check-prefix=FAILED

!var = tensor<!tf_type.resource<tensor<i64>>>
!table = tensor<!tf_type.resource>
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = [@restore, @fill]} : () -> ()

  // CHECK-LABEL: func @restore
  // CHECK-NEXT: "tf.Unrelated"
  // CHECK-NEXT: return
  func.func @restore() attributes {tf_saved_model.exported_names = ["restore"], tf_saved_model.initializer_type = "restore_op"} {
    %v = "tf.VarHandleOp"() {shared_name = "v"} : () -> !var
    %unused = "tf.Unrelated"() : () -> tensor<i64>
    %loaded = "tf.Load"() : () -> tensor<i64>
    %negated = "tf.Neg"(%loaded) : (tensor<i64>) -> tensor<i64>
    "tf_device.launch"() ({
      "tf.AssignVariableOp"(%v, %negated) : (!var, tensor<i64>) -> ()
      tf_device.return
    }) {device = "/CPU:0"} : () -> ()
    return
  }

  // Only the table that is filled from the variable goes.
  // CHECK-LABEL: func @fill
  // CHECK-NEXT: %[[ONE:.*]] = "tf.Const"
  // CHECK-NEXT: %[[TABLE:.*]] = "tf.HashTableV2"{{.*}}"shares_a_constant"
  // CHECK-NEXT: "tf.LookupTableImportV2"(%[[TABLE]], %[[ONE]], %[[ONE]])
  // CHECK-NEXT: return
  func.func @fill() attributes {tf_saved_model.exported_names = ["fill"], tf_saved_model.initializer_type = "init_op"} {
    %one = "tf.Const"() {value = dense<1> : tensor<i64>} : () -> tensor<i64>
    %v = "tf.VarHandleOp"() {shared_name = "v"} : () -> !var
    "tf.AssignVariableOp"(%v, %one) : (!var, tensor<i64>) -> ()
    %a = "tf.HashTableV2"() {shared_name = "shares_a_constant", key_dtype = i64, value_dtype = i64} : () -> !table
    "tf.LookupTableImportV2"(%a, %one, %one) : (!table, tensor<i64>, tensor<i64>) -> ()
    %read = "tf.ReadVariableOp"(%v) : (!var) -> tensor<i64>
    %b = "tf.HashTableV2"() {shared_name = "from_the_variable", key_dtype = i64, value_dtype = i64} : () -> !table
    "tf.LookupTableImportV2"(%b, %one, %read) : (!table, tensor<i64>, tensor<i64>) -> ()
    return
  }

  // CHECK-LABEL: func @no_initializer
  // CHECK-NEXT: "tf.VarHandleOp"
  func.func @no_initializer() attributes {tf_saved_model.exported_names = ["serve"]} {
    %v = "tf.VarHandleOp"() {shared_name = "v"} : () -> !var
    return
  }
}

// -----

module attributes {tf_saved_model.semantics, tfc.model = {}} {
  "tf_saved_model.session_initializer"() {initializers = [@model_graph]} : () -> ()
  // CHECK-LABEL: func @model_graph
  // CHECK-NEXT: "tf.VarHandleOp"
  func.func @model_graph() attributes {tf_saved_model.exported_names = ["main"], tfc.graph} {
    %v = "tf.VarHandleOp"() {shared_name = "v"} : () -> tensor<!tf_type.resource<tensor<f32>>>
    return
  }
}

// -----

module attributes {tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = [@before_the_error, @two_blocks]} : () -> ()
  // FAILED: IR Dump After
  // FAILED: func @before_the_error
  // FAILED-NEXT: "tf.VarHandleOp"
  func.func @before_the_error() attributes {tf_saved_model.exported_names = ["a"]} {
    %v = "tf.VarHandleOp"() {shared_name = "v"} : () -> tensor<!tf_type.resource<tensor<f32>>>
    return
  }
  // expected-error @+1 {{expects exactly one block in the MLIR function}}
  func.func @two_blocks() attributes {tf_saved_model.exported_names = ["b"]} {
    cf.br ^next
  ^next:
    return
  }
}

// -----

module attributes {tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = [@ends_in_a_user]} : () -> ()
  func.func @ends_in_a_user() attributes {tf_saved_model.exported_names = ["a"]} {
    %v = "tf.VarHandleOp"() {shared_name = "v"} : () -> tensor<!tf_type.resource<tensor<f32>>>
    // expected-error @+1 {{depends on a variable, but ends the initializer}}
    "tf.Unknown"(%v) : (tensor<!tf_type.resource<tensor<f32>>>) -> ()
  }
}
