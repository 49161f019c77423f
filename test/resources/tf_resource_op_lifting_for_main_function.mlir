// RUN: tfc-opt %s -tf-resource-op-lifting-for-main-function -split-input-file -verify-diagnostics | FileCheck %s

!v = tensor<!tf_type.resource<tensor<i32>>>
!t = tensor<i32>

// CHECK-LABEL: func @main(
// CHECK-NEXT: %[[READY:.*]] = "tf.VarIsInitializedOp"(%arg0)
// CHECK-NEXT: %[[OLD:.*]] = "tf.ReadVariableOp"(%arg0)
// CHECK-NEXT: %[[NEW:.*]] = "tf.If"(%[[READY]], %[[OLD]], %arg1)
// CHECK-NEXT: "tf.AssignVariableOp"(%arg0, %[[NEW]])
// CHECK-NEXT: return %[[NEW]]
func.func @main(%v: !v, %x: !t) -> !t {
  %p = "tf.VarIsInitializedOp"(%v) : (!v) -> tensor<i1>
  "tf.If"(%p, %v, %x) {then_branch = @set, else_branch = @keep, is_stateless = false} : (tensor<i1>, !v, !t) -> ()
  %0 = "tf.ReadVariableOp"(%v) : (!v) -> !t
  return %0 : !t
}

// CHECK: func private @set(%arg0: tensor<i32>, %arg1: tensor<i32>)
// CHECK-NEXT: return %arg1
func.func private @set(%v: !v, %x: !t) {
  "tf.AssignVariableOp"(%v, %x) : (!v, !t) -> ()
  return
}

// CHECK: func private @keep(%arg0: tensor<i32>, %arg1: tensor<i32>)
// CHECK-NEXT: return %arg0
func.func private @keep(%v: !v, %x: !t) {
  return
}

// CHECK-LABEL: func @not_main(
// CHECK-NEXT: "tf.AssignVariableOp"
// CHECK-NEXT: "tf.ReadVariableOp"
func.func @not_main(%v: !v, %x: !t) -> !t {
  "tf.AssignVariableOp"(%v, %x) : (!v, !t) -> ()
  %0 = "tf.ReadVariableOp"(%v) : (!v) -> !t
  return %0 : !t
}

// -----

// expected-error @+1 {{cannot have its resources lifted, since it has several blocks}}
func.func @main() {
  return
^other:
  return
}
