// RUN: tfc-opt %s --tf-replicate-invariant-op-hoisting | FileCheck %s

!f = tensor<f32>
!var = tensor<!tf_type.resource<tensor<f32>>>
!whole = tensor<4xf32>

// CHECK-LABEL: @shapes
// CHECK-NEXT: "tf.Shape"(%arg0)
// CHECK-NEXT: "tf.VariableShape"(%arg2)
// CHECK-NEXT: tf_device.replicate
// CHECK-NEXT: tf.ReadVariableOp
// CHECK-NEXT: "tf.A"() {device = "CORE"}
func.func @shapes(%a: !whole, %b: !whole, %v: !var, %w: !var) {
  tf_device.replicate([%a, %b] as %x: !whole, [%v, %w] as %h: !var) {n = 2 : i32, devices = {CORE = ["a", "b"]}} {
    %0 = "tf.Shape"(%x) : (!whole) -> tensor<1xi32>
    %1 = "tf.ReadVariableOp"(%h) : (!var) -> !f
    %2 = "tf.Shape"(%1) : (!f) -> tensor<0xi32>
    "tf.A"() {device = "CORE"} : () -> ()
  }
  return
}

// CHECK-LABEL: @effects
// CHECK-NEXT: "tf.ReadVariableOp"(%arg1)
// CHECK-NEXT: tf_device.replicate
// CHECK-NEXT: tf.RandomUniform
// CHECK-NEXT: tf.AssignVariableOp
// CHECK-NEXT: "tf.ReadVariableOp"(%arg0)
// CHECK-NEXT: tf.AssignAddVariableOp
func.func @effects(%v: !var, %w: !var, %shape: tensor<0xi32>) {
  tf_device.replicate {n = 2 : i32} {
    %0 = "tf.RandomUniform"(%shape) : (tensor<0xi32>) -> !f
    "tf.AssignVariableOp"(%v, %0) : (!var, !f) -> ()
    %1 = "tf.ReadVariableOp"(%v) : (!var) -> !f
    %2 = "tf.ReadVariableOp"(%w) : (!var) -> !f
    "tf.AssignAddVariableOp"(%v, %2) : (!var, !f) -> ()
  }
  return
}

// CHECK-LABEL: @uneven_shards
// CHECK-NEXT: replicate
func.func @uneven_shards(%a: !whole, %b: tensor<2xf32>) {
  "tf_device.replicate"(%a, %b) ({
  ^bb0(%x: tensor<?xf32>):
    %0 = "tf.Shape"(%x) : (tensor<?xf32>) -> tensor<1xi32>
    tf_device.return
  }) {n = 2 : i32, operandSegmentSizes = array<i32: 2, 0>} : (!whole, tensor<2xf32>) -> ()
  return
}
