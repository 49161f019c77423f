// RUN: tfc-opt %s -tf-order-by-dialect | FileCheck %s

// CHECK-LABEL: func @values_and_captures
// CHECK-NEXT: arith.constant dense<1.0
// CHECK-NEXT: arith.constant dense<2.0
// CHECK-NEXT: "tf.Neg"
// CHECK-NEXT: "tf.Abs"
// CHECK-NEXT: arith.addf
// CHECK-NEXT: "tf.IfRegion"
func.func @values_and_captures(%x: tensor<f32>, %p: tensor<i1>) -> tensor<f32> {
  %0 = arith.constant dense<1.0> : tensor<f32>
  %1 = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
  %2 = arith.addf %0, %1 : tensor<f32>
  %3 = "tf.IfRegion"(%p) ({
    "tf.Yield"(%2) : (tensor<f32>) -> ()
  }, {
    "tf.Yield"(%x) : (tensor<f32>) -> ()
  }) {is_stateless = true} : (tensor<i1>) -> tensor<f32>
  %4 = arith.constant dense<2.0> : tensor<f32>
  %5 = "tf.Abs"(%4) : (tensor<f32>) -> tensor<f32>
  return %3 : tensor<f32>
}

!variable = tensor<!tf_type.resource<tensor<f32>>>

// CHECK-LABEL: func @effects
// CHECK-NEXT: "tf.Neg"
// CHECK-NEXT: arith.negf
// CHECK-NEXT: "tf.AssignAddVariableOp"
// CHECK-NEXT: "tf.ReadVariableOp"
func.func @effects(%x: tensor<f32>, %v: !variable) {
  %0 = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
  %1 = arith.negf %x : tensor<f32>
  "tf.AssignAddVariableOp"(%v, %1) : (!variable, tensor<f32>) -> ()
  %2 = "tf.ReadVariableOp"(%v) : (!variable) -> tensor<f32>
  return
}
