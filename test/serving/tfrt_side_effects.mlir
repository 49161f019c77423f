// RUN: tfc-opt %s --tfrt-reorder-tf-assert --tfrt-optimize-tf-control-flow-side-effect --split-input-file | FileCheck %s

!f = tensor<f32>
!var = tensor<!tf_type.resource<tensor<f32>>>
!flag = tensor<i1>

// CHECK-LABEL: @read_only
// CHECK-NEXT: is_stateless = true
// CHECK-NEXT: tf.Assert
func.func @read_only(%c: !flag, %v: !var) -> !f {
  "tf.Assert"(%c, %c) : (!flag, !flag) -> ()
  %0 = "tf.If"(%c, %v) {then_branch = @read, else_branch = @read, is_stateless = false} : (!flag, !var) -> !f
  return %0 : !f
}
func.func private @read(%v: !var) -> !f {
  %0 = "tf.ReadVariableOp"(%v) : (!var) -> !f
  return %0 : !f
}

// -----

!f = tensor<f32>
!var = tensor<!tf_type.resource<tensor<f32>>>
!flag = tensor<i1>

// CHECK-LABEL: @written_in_a_branch
// CHECK-NEXT: is_stateless = false
// CHECK-NEXT: tf.Assert
// CHECK-NEXT: then_branch = @write
func.func @written_in_a_branch(%c: !flag, %v: !var) -> !f {
  "tf.Assert"(%c, %c) : (!flag, !flag) -> ()
  %0 = "tf.If"(%c, %v) {then_branch = @read, else_branch = @read, is_stateless = false} : (!flag, !var) -> !f
  "tf.If"(%c, %v, %0) {then_branch = @write, else_branch = @write, is_stateless = false} : (!flag, !var, !f) -> ()
  return %0 : !f
}
func.func private @read(%v: !var) -> !f {
  %0 = "tf.ReadVariableOp"(%v) : (!var) -> !f
  return %0 : !f
}
func.func private @write(%v: !var, %x: !f) {
  "tf.AssignVariableOp"(%v, %x) : (!var, !f) -> ()
  return
}
