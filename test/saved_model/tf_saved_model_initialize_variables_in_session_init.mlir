// RUN: tfc-opt %s -split-input-file -verify-diagnostics -tf-saved-model-initialize-variables-in-session-init | FileCheck %s

!var = tensor<!tf_type.resource<tensor<f32>>>
// CHECK-LABEL: module @adds_an_initializer
// CHECK-NEXT: func @SessionInitializerFunction() {{.*}}initializer_type = "restore_op"
// CHECK-NEXT: %[[HANDLE:.*]] = "tf.VarHandleOp"() <{container = "", shared_name = "gain"}>
// CHECK-NEXT: %[[VALUE:.*]] = arith.constant dense<1.000000e+00>
// CHECK-NEXT: "tf.AssignVariableOp"(%[[HANDLE]], %[[VALUE]])
// CHECK-NEXT: return
// CHECK: initializers = [@SessionInitializerFunction]
module @adds_an_initializer attributes {tf_saved_model.semantics} {
  func.func @serve() attributes {tf_saved_model.exported_names = ["serve"]} {
    %0 = "tf.VarHandleOp"() {container = "", shared_name = "gain"} : () -> !var
    %1 = "tf.VarHandleOp"() {container = "", shared_name = "gain"} : () -> !var
    %uninitialized = "tf.VarHandleOp"() {container = "", shared_name = "var3"} : () -> !var
    %unnamed = "tf.VarHandleOp"() {container = "", shared_name = ""} : () -> !var
    return
  }
}

// -----

!var = tensor<!tf_type.resource<tensor<f32>>>
// CHECK-LABEL: module @prefers_the_restore_op
// CHECK: func @tables()
// CHECK-NEXT: container = "a"
// CHECK-NEXT: container = "b"
// CHECK-NEXT: return
// CHECK: func @restore()
// CHECK-COUNT-2: "tf.AssignVariableOp"
module @prefers_the_restore_op attributes {tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = [@tables, @restore]} : () -> ()
  func.func @tables() attributes {tf_saved_model.exported_names = ["tables"], tf_saved_model.initializer_type = "init_op"} {
    %0 = "tf.VarHandleOp"() {container = "a", shared_name = "gain"} : () -> !var
    %1 = "tf.VarHandleOp"() {container = "b", shared_name = "gain"} : () -> !var
    return
  }
  func.func @restore() attributes {tf_saved_model.exported_names = ["restore"], tf_saved_model.initializer_type = "restore_op"} { return }
}

// -----

// expected-error @+1 {{only a module with 'tf_saved_model.semantics' can have a session initializer}}
module {
  func.func @f() {
    %0 = "tf.VarHandleOp"() {container = "", shared_name = "gain"} : () -> tensor<!tf_type.resource<tensor<f32>>>
    return
  }
}
