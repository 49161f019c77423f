// RUN: tfc-opt %s -split-input-file -verify-diagnostics -tf-freeze-variables-test-pass | FileCheck %s

!var = tensor<!tf_type.resource<tensor<f32>>>
// CHECK-LABEL: func @through_a_loop
// CHECK-NEXT: "tf.While"(%arg0) {{.*}} : (tensor<f32>) -> tensor<f32>
// CHECK: func private @goes_on(%arg0: tensor<f32>) -> tensor<f32>
// CHECK: func private @step(%arg0: tensor<f32>) -> tensor<f32>
// CHECK-NEXT: %[[GAIN:.*]] = "tf.Const"() <{value = dense<1.000000e+00>
// CHECK-NEXT: "tf.Sub"(%arg0, %[[GAIN]])
func.func @through_a_loop(%x: tensor<f32>) -> tensor<f32> {
  %v = "tf.VarHandleOp"() {container = "", shared_name = "gain"} : () -> !var
  %0:2 = "tf.While"(%v, %x) {cond = @goes_on, body = @step, is_stateless = false} : (!var, tensor<f32>) -> (!var, tensor<f32>)
  return %0#1 : tensor<f32>
}
func.func private @goes_on(%v: !var, %x: tensor<f32>) -> tensor<f32> { return %x : tensor<f32> }
func.func private @step(%v: !var, %x: tensor<f32>) -> (!var, tensor<f32>) {
  %0 = "tf.ReadVariableOp"(%v) : (!var) -> tensor<f32>
  %1 = "tf.Sub"(%x, %0) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return %v, %1 : !var, tensor<f32>
}

// -----

!var = tensor<!tf_type.resource<tensor<f32>>>
// CHECK-LABEL: func @these_stay
// CHECK-NEXT: shared_name = "var3"
// CHECK-NEXT: shared_name = "written"
// CHECK-NEXT: shared_name = "returned"
// CHECK-NEXT: "tf.ReadVariableOp"
// CHECK-NEXT: "tf.ReadVariableOp"
func.func @these_stay() -> !var {
  %uninitialized = "tf.VarHandleOp"() {container = "", shared_name = "var3"} : () -> !var
  %written = "tf.VarHandleOp"() {container = "", shared_name = "written", device = "/CPU:0"} : () -> !var
  %returned = "tf.VarHandleOp"() {container = "", shared_name = "returned"} : () -> !var
  %0 = "tf.ReadVariableOp"(%uninitialized) : (!var) -> tensor<f32>
  %1 = "tf.ReadVariableOp"(%written) : (!var) -> tensor<f32>
  return %returned : !var
}
// CHECK-LABEL: func @writes_without_a_device
// CHECK-NEXT: container = ""
// CHECK-NEXT: "tf.AssignVariableOp"
// CHECK-NEXT: "tf.Const"
// CHECK-NEXT: return
func.func @writes_without_a_device(%x: tensor<f32>) {
  %v = "tf.VarHandleOp"() {container = "", shared_name = "written"} : () -> !var
  "tf.AssignVariableOp"(%v, %x) : (!var, tensor<f32>) -> ()
  %other = "tf.VarHandleOp"() {container = "other", shared_name = "written"} : () -> !var
  %0 = "tf.ReadVariableOp"(%other) : (!var) -> tensor<f32>
  return
}

// -----

!var = tensor<!tf_type.resource<tensor<f32>>>
// CHECK-LABEL: func @init
// CHECK-NEXT: "tf.Start"
// CHECK-NEXT: %[[GAIN:.*]] = "tf.Const"() <{value = dense<1.000000e+00>
// CHECK-NEXT: "tf.Use"(%[[GAIN]])
// CHECK-NEXT: return
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = [@init]} : () -> ()
  func.func @init() attributes {tf_saved_model.exported_names = ["init"]} {
    %start = "tf.Start"() : () -> tensor<f32>
    %v = "tf.VarHandleOp"() {container = "", shared_name = "gain"} : () -> !var
    "tf.AssignVariableOp"(%v, %start) : (!var, tensor<f32>) -> ()
    %0 = "tf.ReadVariableOp"(%v) : (!var) -> tensor<f32>
    "tf.Use"(%0) : (tensor<f32>) -> ()
    return
  }
}

// -----

!var = tensor<!tf_type.resource<tensor<f32>>>
// CHECK-LABEL: func @restores_two_at_once
// CHECK: "tf.RestoreBoth"(%0, %1)
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = [@restores_two_at_once]} : () -> ()
  func.func @restores_two_at_once() attributes {tf_saved_model.exported_names = ["init"]} {
    %0 = "tf.VarHandleOp"() {container = "", shared_name = "gain"} : () -> !var
    %1 = "tf.VarHandleOp"() {container = "", shared_name = "var3"} : () -> !var
    "tf.RestoreBoth"(%0, %1) : (!var, !var) -> ()
    return
  }
}

// -----

// expected-error @+1 {{Num args: 1, tf._input_shapes size: 0}}
func.func @too_few_shapes(%x: tensor<f32>) attributes {tf._input_shapes = []} { return }

// -----

!var = tensor<!tf_type.resource<tensor<i32>>>
func.func @other_elements() {
  %v = "tf.VarHandleOp"() {container = "", shared_name = "gain"} : () -> !var
  // expected-error @+1 {{cannot give tensor<i32> from a variable that holds tensor<f32>}}
  %0 = "tf.ReadVariableOp"(%v) : (!var) -> tensor<i32>
  return
}
