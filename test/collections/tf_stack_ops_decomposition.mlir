// RUN: tfc-opt %s -tf-stack-ops-decomposition -split-input-file -verify-diagnostics \
// RUN:   | FileCheck %s --implicit-check-not=tf.Stack

!h = tensor<!tf_type.resource>
!e = tensor<2xf32>
!i = tensor<i32>
// CHECK-LABEL: func @main(
// CHECK: %[[ZEROS:.*]] = "tf.BroadcastTo"{{.*}} -> tensor<3x2xf32>
// CHECK-NEXT: %[[BUFFER:.*]] = "tf.MlirLocalVarOp"
// CHECK-NEXT: %[[SIZE:.*]] = "tf.MlirLocalVarOp"
// CHECK: "tf.AssignVariableOp"(%[[BUFFER]], %[[ZEROS]])
// CHECK: "tf.Case"(%arg1, %[[BUFFER]], %arg0, %[[SIZE]])
// CHECK-NEXT: %[[ROWS:.*]] = "tf.ReadVariableOp"(%[[BUFFER]])
// CHECK-NEXT: %[[COUNT:.*]] = "tf.ReadVariableOp"(%[[SIZE]])
// CHECK: %[[TOP:.*]] = "tf.Sub"(%[[COUNT]],
// CHECK: %[[START:.*]] = "tf.ConcatV2"(%[[TOP]],
// CHECK-NEXT: %[[ROW:.*]] = "tf.Slice"(%[[ROWS]], %[[START]],
// CHECK: %[[POPPED:.*]] = "tf.Reshape"(%[[ROW]],
// CHECK-NEXT: "tf.AssignVariableOp"(%[[SIZE]], %[[TOP]])
// CHECK-NEXT: return %[[POPPED]]
func.func @main(%x: !e, %k: !i) -> !e {
  %n = "tf.Const"() {value = dense<3> : !i} : () -> !i
  %s = "tf.StackV2"(%n) {elem_type = f32} : (!i) -> !h
  "tf.Case"(%k, %s, %x) {branches = [@push, @push], is_stateless = false} : (!i, !h, !e) -> ()
  %top = "tf.StackPopV2"(%s) : (!h) -> !e
  "tf.StackCloseV2"(%s) : (!h) -> ()
  return %top : !e
}
// Both branches share it, and it is rewritten once.
// CHECK-LABEL: func private @push(
// CHECK-NEXT: %[[ROWS:.*]] = "tf.ReadVariableOp"(%arg0)
// CHECK-NEXT: %[[COUNT:.*]] = "tf.ReadVariableOp"(%arg2)
// CHECK: %[[START:.*]] = "tf.ConcatV2"(%[[COUNT]],
// CHECK-NEXT: %[[NEW:.*]] = "tf.XlaDynamicUpdateSlice"(%[[ROWS]], %{{.*}}, %[[START]])
// CHECK-NEXT: "tf.AssignVariableOp"(%arg0, %[[NEW]])
// CHECK: %[[MORE:.*]] = "tf.AddV2"(%[[COUNT]],
// CHECK-NEXT: "tf.AssignVariableOp"(%arg2, %[[MORE]])
func.func private @push(%s: !h, %x: !e) {
  %same = "tf.StackPushV2"(%s, %x) : (!h, !e) -> !e
  return
}

// -----

!h = tensor<!tf_type.resource>
!e = tensor<2xf32>
// CHECK-LABEL: func @not_main(
// CHECK-NEXT: "tf.StackPopV2"
func.func @not_main(%s: !h) -> !e {
  %top = "tf.StackPopV2"(%s) : (!h) -> !e
  return %top : !e
}
