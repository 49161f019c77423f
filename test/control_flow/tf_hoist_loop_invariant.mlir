// RUN: tfc-opt %s -tf-hoist-loop-invariant | FileCheck %s --check-prefixes=CHECK,READS
// RUN: tfc-opt %s -loop-invariant-code-motion | FileCheck %s

!T = tensor<i32>
!V = tensor<!tf_type.resource<!T>>
func.func private @callee()

// CHECK-LABEL: func @pure_ops
func.func @pure_ops(%x: !T, %y: !T) -> !T {
  // CHECK-NEXT: "tf.Mul"(%arg0, %arg1)
  // CHECK-NEXT: "tf.Neg"(%0)
  // CHECK-NEXT: "tf.WhileRegion"
  %0 = "tf.WhileRegion"(%x) ({
  ^bb0(%a: !T):
    %more = "tf.Less"(%a, %y) : (!T, !T) -> tensor<i1>
    "tf.Yield"(%more) : (tensor<i1>) -> ()
  }, {
  ^bb0(%a: !T):
    %product = "tf.Mul"(%x, %y) : (!T, !T) -> !T
    %step = "tf.Neg"(%product) : (!T) -> !T
    // It fails for a zero, and the loop may not run.
    // CHECK: "tf.FloorDiv"(%1, %arg1)
    %quotient = "tf.FloorDiv"(%step, %y) : (!T, !T) -> !T
    %next = "tf.AddV2"(%a, %quotient) : (!T, !T) -> !T
    "tf.Yield"(%next) : (!T) -> ()
  }) {is_stateless = true} : (!T) -> !T
  return %0 : !T
}

// CHECK-LABEL: func @reads
func.func @reads(%p: tensor<i1>) {
  %fixed = "tf.VarHandleOp"() {shared_name = "fixed"} : () -> !V
  %sum = "tf.VarHandleOp"() {shared_name = "sum"} : () -> !V
  %same = "tf.VarHandleOp"() {shared_name = "sum"} : () -> !V
  // READS: "tf.ReadVariableOp"(%0)
  // CHECK: "tf.WhileRegion"
  // CHECK: "tf.ReadVariableOp"(%2)
  "tf.WhileRegion"() ({
    "tf.Yield"(%p) : (tensor<i1>) -> ()
  }, {
    %a = "tf.ReadVariableOp"(%fixed) : (!V) -> !T
    %b = "tf.ReadVariableOp"(%same) : (!V) -> !T
    %c = "tf.AddV2"(%a, %b) : (!T, !T) -> !T
    "tf.AssignVariableOp"(%sum, %c) : (!V, !T) -> ()
    "tf.Yield"() : () -> ()
  }) {is_stateless = false} : () -> ()
  return
}

// CHECK-LABEL: func @callee_may_write
func.func @callee_may_write(%p: tensor<i1>) {
  %v = "tf.VarHandleOp"() {shared_name = "v"} : () -> !V
  // CHECK: "tf.WhileRegion"
  // CHECK: "tf.ReadVariableOp"
  "tf.WhileRegion"() ({
    "tf.Yield"(%p) : (tensor<i1>) -> ()
  }, {
    %a = "tf.ReadVariableOp"(%v) : (!V) -> !T
    func.call @callee() : () -> ()
    "tf.Yield"() : () -> ()
  }) {is_stateless = false} : () -> ()
  return
}
