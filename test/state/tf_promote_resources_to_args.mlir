// RUN: tfc-opt %s -split-input-file -verify-diagnostics -tf-device-decompose-resource-ops -tf-promote-resources-to-args | FileCheck %s

!var = tensor<!tf_type.resource<tensor<4xf32>>>
// CHECK-LABEL: func @main(%arg0: tensor<4xf32>, %arg1: tensor<4xf32> {tf.aliasing_output = 1 : i64}) -> (tensor<4xf32>, tensor<4xf32>)
// CHECK-NEXT: %[[TOTAL:.*]] = "tf.AddV2"(%arg1, %arg0)
// CHECK-NEXT: %[[Y:.*]] = "tf.Tanh"(%[[TOTAL]])
// CHECK-NEXT: return %[[Y]], %[[TOTAL]]
func.func @main(%x: tensor<4xf32>, %total: !var) -> tensor<4xf32> {
  "tf.AssignAddVariableOp"(%total, %x) : (!var, tensor<4xf32>) -> ()
  %sum = "tf.ReadVariableOp"(%total) : (!var) -> tensor<4xf32>
  %0 = "tf.Tanh"(%sum) : (tensor<4xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

!var = tensor<!tf_type.resource<tensor<f32>>>
// A branch that does not write gives the old value.
// CHECK-LABEL: func @main(%arg0: tensor<i1>, %arg1: tensor<f32>, %arg2: tensor<f32> {tf.aliasing_output = 0 : i64, tf.resource_name = "best"}) -> tensor<f32>
// CHECK-NEXT: %[[BEST:.*]] = "tf.IfRegion"(%arg0)
// CHECK-NEXT: "tf.Yield"(%arg1)
// CHECK: "tf.Yield"(%arg2)
// CHECK: return %[[BEST]]
func.func @main(%better: tensor<i1>, %x: tensor<f32>) {
  %v = "tf.VarHandleOp"() {container = "", shared_name = "best"} : () -> !var
  "tf.IfRegion"(%better) ({
    "tf.AssignVariableOp"(%v, %x) : (!var, tensor<f32>) -> ()
    "tf.Yield"() : () -> ()
  }, { "tf.Yield"() : () -> () }) {is_stateless = false} : (tensor<i1>) -> ()
  return
}

// -----

!var = tensor<!tf_type.resource<tensor<?xf32>>>
// A variable that is only written, a value of another type, and a handle that stays.
// CHECK-LABEL: func @main(%arg0: tensor<2xf32>) -> (tensor<?xf32>, tensor<2xf32> {tf.resource_name = "last"})
// CHECK-NEXT: %[[LATE:.*]] = "tf.VarHandleOp"() <{container = "", shared_name = "late"}>
// CHECK-NEXT: %[[CAST:.*]] = "tf.Cast"(%arg0)
// CHECK-NEXT: "tf.AssignVariableOp"(%[[LATE]], %arg0)
// CHECK-NEXT: return %[[CAST]], %arg0
func.func @main(%x: tensor<2xf32>) -> tensor<?xf32> {
  %last = "tf.VarHandleOp"() {container = "", shared_name = "last"} : () -> !var
  %late = "tf.VarHandleOp"() {container = "", shared_name = "late", _is_initialized = false} : () -> !var
  "tf.AssignVariableOp"(%last, %x) : (!var, tensor<2xf32>) -> ()
  %0 = "tf.ReadVariableOp"(%last) : (!var) -> tensor<?xf32>
  "tf.AssignVariableOp"(%late, %x) : (!var, tensor<2xf32>) -> ()
  return %0 : tensor<?xf32>
}

// -----

// CHECK-LABEL: func @not_chosen(%arg0: tensor<!tf_type.resource<tensor<f32>>>)
func.func @not_chosen(%v: tensor<!tf_type.resource<tensor<f32>>>) { return }

// -----

// expected-error @+1 {{expects function 'main' to have 1 block, got 2}}
func.func @main() {
  cf.br ^again
^again:
  "tf.Work"() : () -> ()
  cf.br ^again
}

// -----

!var = tensor<!tf_type.resource<tensor<f32>>>
func.func @main() -> tensor<i1> {
  // expected-error @+1 {{expects users to be 'tf.ReadVariableOp' or 'tf.AssignVariableOp', got [tf.Peek, tf.VarIsInitializedOp]}}
  %v = "tf.VarHandleOp"() {container = "", shared_name = "v"} : () -> !var
  %0 = "tf.VarIsInitializedOp"(%v) : (!var) -> tensor<i1>
  "tf.Peek"(%v, %v) : (!var, !var) -> ()
  return %0 : tensor<i1>
}

// -----

// expected-error @+1 {{expects resource type of argument 0 to have one subtype, got '!tf_type.resource'}}
func.func @main(%v: tensor<!tf_type.resource>) { return }

// -----

!var = tensor<!tf_type.resource<tensor<f32>>>
// expected-error @+1 {{expects users of resource argument 0 to be 'tf.ReadVariableOp' or 'tf.AssignVariableOp', got [func.return]}}
func.func @main(%v: !var) -> !var { return %v : !var }

// -----

!var = tensor<!tf_type.resource<tensor<f32>>>
// expected-error @+1 {{expects resource argument 1 not to alias an earlier one}}
func.func @main(%a: !var {tf._resource_arg_unique_id = 0}, %b: !var {tf._resource_arg_unique_id = 0}) { return }

// -----

!var = tensor<!tf_type.resource<tensor<f32>>>
func.func @main(%v: !var) -> tensor<f32> {
  %other = "tf.Open"() : () -> !var
  // expected-error @+1 {{expects resource to be a VarHandleOp or function argument}}
  %0 = "tf.ReadVariableOp"(%other) : (!var) -> tensor<f32>
  return %0 : tensor<f32>
}

// -----

!var = tensor<!tf_type.resource<tensor<f32>>>
func.func @main(%v: !var, %x: tensor<f32>) {
  "tf.Repeat"() ({
    // expected-error @+1 {{cannot be lifted out of its region}}
    "tf.AssignVariableOp"(%v, %x) : (!var, tensor<f32>) -> ()
    "tf.Done"() : () -> ()
  }) : () -> ()
  return
}

// -----

!var = tensor<!tf_type.resource<tensor<f32>>>
func.func @main(%x: tensor<f32>) {
  %v = "tf.VarHandleOp"() {container = "", shared_name = "v"} : () -> !var
  "tf.AssignVariableOp"(%v, %x) : (!var, tensor<f32>) -> ()
  %0 = func.call @opens() : () -> tensor<f32>
  return
}
func.func private @opens() -> tensor<f32> {
  // expected-error @+1 {{opens a variable that function 'main' is to take by value}}
  %v = "tf.VarHandleOp"() {container = "", shared_name = "v"} : () -> !var
  %0 = "tf.ReadVariableOp"(%v) : (!var) -> tensor<f32>
  return %0 : tensor<f32>
}

// -----

!var = tensor<!tf_type.resource<tensor<f32>>>
// expected-error @+1 {{cannot change the signature of 'main', which has users}}
func.func @main(%v: !var) { return }
func.func @caller(%v: !var) {
  // expected-note @+1 {{it is used here}}
  func.call @main(%v) : (!var) -> ()
  return
}

// -----

module attributes {tfc.model = {}} {
  // expected-error @+1 {{cannot change the signature of 'main', which the model exports}}
  func.func @main(%v: tensor<!tf_type.resource<tensor<f32>>>) { return }
}
