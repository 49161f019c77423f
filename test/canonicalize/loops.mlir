// RUN: tfc-opt %s -canonicalize | FileCheck %s

!T = tensor<f32>

// CHECK-LABEL: func @invariant_value
func.func @invariant_value(%x: !T, %limit: !T) -> (!T, !T) {
  // CHECK-NEXT: %0 = "tf.WhileRegion"(%arg0)
  %0:2 = "tf.WhileRegion"(%x, %limit) ({
  ^bb0(%a: !T, %b: !T):
    // CHECK: "tf.Less"(%arg2, %arg1)
    %more = "tf.Less"(%a, %b) : (!T, !T) -> tensor<i1>
    "tf.Yield"(%more) : (tensor<i1>) -> ()
  }, {
  ^bb0(%a: !T, %b: !T):
    %next = "tf.Exp"(%a) : (!T) -> !T
    "tf.Yield"(%next, %b) : (!T, !T) -> ()
  }) {is_stateless = true} : (!T, !T) -> (!T, !T)
  // CHECK: return %0, %arg1
  return %0#0, %0#1 : !T, !T
}

// CHECK-LABEL: func @swapped_values
func.func @swapped_values(%x: tensor<*xf32>, %y: !T) -> !T {
  // CHECK-NEXT: %0 = "tf.Cast"(%arg0) {{.*}} -> tensor<f32>
  // CHECK-NEXT: %1:2 = "tf.WhileRegion"(%0, %arg1)
  %0:2 = "tf.WhileRegion"(%x, %y) ({
  ^bb0(%a: !T, %b: !T):
    %more = "tf.Less"(%a, %b) : (!T, !T) -> tensor<i1>
    "tf.Yield"(%more) : (tensor<i1>) -> ()
  }, {
  ^bb0(%a: !T, %b: !T):
    "tf.Yield"(%b, %a) : (!T, !T) -> ()
  }) {is_stateless = true} : (tensor<*xf32>, !T) -> (!T, !T)
  return %0#0 : !T
}
