// RUN: tfc-opt %s -tf-promote-var-handles-to-args -split-input-file -verify-diagnostics | FileCheck %s
// RUN: not tfc-opt %s -tf-promote-var-handles-to-args -split-input-file \
// RUN:   -mlir-print-ir-after-failure 2>&1 >/dev/null | FileCheck %s --check-prefix=FAILED

!var = tensor<!tf_type.resource<tensor<f32>>>
!vague = tensor<!tf_type.resource<tensor<*xf32>>>

// CHECK-LABEL: func @in_order_of_appearance
// CHECK-SAME: (%arg0: tensor<2xf32> {tf.note}, %arg1: {{[^%]*}} {tf.resource_name = "b"}, %arg2: {{[^%]*}} {tf.resource_name = "a"})
// CHECK-SAME: tf._input_shapes = [#tf_type.shape<2>, #tf_type.shape<*>, #tf_type.shape<*>]
func.func @in_order_of_appearance(%x: tensor<2xf32> {tf.note}) attributes {tf._input_shapes = [#tf_type.shape<2>]} {
  // CHECK-NEXT: "tf.Use"(%arg1, %arg2, %arg1)
  %b = "tf.VarHandleOp"() {shared_name = "b", _is_initialized = true} : () -> !var
  %a = "tf.VarHandleOp"() {shared_name = "a"} : () -> !var
  %again = "tf.VarHandleOp"() {shared_name = "b", device = ""} : () -> !var
  "tf.Use"(%b, %a, %again) : (!var, !var, !var) -> ()
  return
}

// CHECK-LABEL: func @two_types
func.func @two_types() -> (!var, !vague) {
  // CHECK-NEXT: %[[CAST:.*]] = "tf.Cast"(%arg0)
  // CHECK-NEXT: return %arg0, %[[CAST]]
  %0 = "tf.VarHandleOp"() {shared_name = "a"} : () -> !var
  %1 = "tf.VarHandleOp"() {shared_name = "a"} : () -> !vague
  return %0, %1 : !var, !vague
}

// CHECK-LABEL: func @handles_that_stay()
// CHECK-COUNT-4: "tf.VarHandleOp"
func.func @handles_that_stay() {
  %0 = "tf.VarHandleOp"() {shared_name = "c", _is_initialized = false} : () -> !var
  %1 = "tf.VarHandleOp"() {shared_name = ""} : () -> !var
  %2 = "tf.VarHandleOp"() {shared_name = "cd2c89b7-88b7-44c8-ad83-06c2a9158347"} : () -> !var
  "tf_device.cluster"() ({
    %3 = "tf.VarHandleOp"() {shared_name = "d"} : () -> !var
    tf_device.return
  }) : () -> ()
  return
}

// CHECK-LABEL: func @caller(%arg0: tensor<i1>)
func.func @caller(%p: tensor<i1>) {
  func.call @called() : () -> ()
  "tf.If"(%p) {then_branch = @branch, else_branch = @branch, is_stateless = false} : (tensor<i1>) -> ()
  return
}
// CHECK-LABEL: func @called()
// CHECK-NEXT: "tf.VarHandleOp"
func.func @called() {
  %0 = "tf.VarHandleOp"() {shared_name = "a"} : () -> !var
  return
}
// CHECK-LABEL: func private @branch()
// CHECK-NEXT: "tf.VarHandleOp"
func.func private @branch() {
  %0 = "tf.VarHandleOp"() {shared_name = "a"} : () -> !var
  return
}
// CHECK-LABEL: func private @declared()
func.func private @declared()

// -----

!var = tensor<!tf_type.resource<tensor<f32>>>
module attributes {tfc.model = {}} {
  // CHECK-LABEL: func @public_in_a_model()
  // CHECK-NEXT: "tf.VarHandleOp"
  func.func @public_in_a_model() {
    %0 = "tf.VarHandleOp"() {shared_name = "a"} : () -> !var
    return
  }
  // CHECK-LABEL: func private @model_graph()
  // CHECK-NEXT: "tf.VarHandleOp"
  func.func private @model_graph() attributes {tfc.graph} {
    %0 = "tf.VarHandleOp"() {shared_name = "a"} : () -> !var
    return
  }
  // CHECK-LABEL: func private @private_in_a_model(%arg0: {{.*}} {tf.resource_name = "a"}
  func.func private @private_in_a_model() {
    %0 = "tf.VarHandleOp"() {shared_name = "a"} : () -> !var
    return
  }
}

// -----

module attributes {tf_saved_model.semantics, tf_saved_model.under_construction} {
  "tf_saved_model.session_initializer"() {initializers = [@initializer]} : () -> ()
  // CHECK-LABEL: func @initializer(%arg0: {{.*}} {tf.resource_name = "a"})
  func.func @initializer() attributes {tf_saved_model.exported_names = ["init"]} {
    %0 = "tf.VarHandleOp"() {shared_name = "a"} : () -> tensor<!tf_type.resource<tensor<f32>>>
    return
  }
}

// -----

// FAILED: IR Dump After
// FAILED: func @one_container()
// FAILED-NEXT: "tf.VarHandleOp"
func.func @one_container() {
  // expected-note @+1 {{the other variable is here}}
  %0 = "tf.VarHandleOp"() {container = "one", shared_name = "a"} : () -> tensor<!tf_type.resource<tensor<f32>>>
  return
}
func.func @another_container() {
  // expected-error @+1 {{two variables are named 'a': they differ in their container}}
  %0 = "tf.VarHandleOp"() {container = "another", shared_name = "a"} : () -> tensor<!tf_type.resource<tensor<f32>>>
  return
}

// -----

func.func @two_devices() {
  // expected-note @+1 {{the other variable is here}}
  %0 = "tf.VarHandleOp"() {shared_name = "a", device = "/CPU:0"} : () -> tensor<!tf_type.resource<tensor<f32>>>
  // expected-error @+1 {{two variables are named 'a': they differ in their device}}
  %1 = "tf.VarHandleOp"() {shared_name = "a", device = "/GPU:0"} : () -> tensor<!tf_type.resource<tensor<f32>>>
  return
}

// -----

func.func @incompatible_types() {
  // expected-note @+1 {{the other handle is here}}
  %0 = "tf.VarHandleOp"() {shared_name = "a"} : () -> tensor<!tf_type.resource<tensor<f32>>>
  // expected-error @+1 {{the handles of variable 'a' have incompatible types}}
  %1 = "tf.VarHandleOp"() {shared_name = "a"} : () -> tensor<!tf_type.resource<tensor<i32>>>
  return
}

// -----

// expected-error @+1 {{expects function 'two_blocks' to have 1 block, got 2}}
func.func @two_blocks() {
  cf.br ^next
^next:
  return
}

// -----

module attributes {tf_saved_model.semantics} {
  // expected-error @+1 {{an exported function can take variables by name only in a module with 'tf_saved_model.under_construction'}}
  func.func @finished() attributes {tf_saved_model.exported_names = ["f"]} {
    %0 = "tf.VarHandleOp"() {shared_name = "a"} : () -> tensor<!tf_type.resource<tensor<f32>>>
    return
  }
}
