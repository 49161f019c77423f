// RUN: tfc-opt %s -tf-remove-unused-while-results | FileCheck %s

!T = tensor<f32>

// The second value only feeds itself, and the update of the third has effects.
// CHECK-LABEL: func @idle_variable
func.func @idle_variable(%x: !T, %y: !T, %z: !T) -> !T {
  // CHECK-NEXT: %0:2 = "tf.WhileRegion"(%arg0, %arg2)
  %0:3 = "tf.WhileRegion"(%x, %y, %z) ({
  ^bb0(%a: !T, %b: !T, %c: !T):
    %more = "tf.ToBool"(%a) : (!T) -> tensor<i1>
    "tf.Yield"(%more) : (tensor<i1>) -> ()
  }, {
  ^bb0(%a: !T, %b: !T, %c: !T):
    // CHECK: %1 = "tf.Sin"(%arg3)
    // CHECK-NEXT: %2 = "tf.Unheard"(%arg4)
    // CHECK-NEXT: "tf.Yield"(%1, %2)
    %sine = "tf.Sin"(%a) : (!T) -> !T
    %idle = "tf.Exp"(%b) : (!T) -> !T
    %effect = "tf.Unheard"(%c) : (!T) -> !T
    "tf.Yield"(%sine, %idle, %effect) : (!T, !T, !T) -> ()
  }) {is_stateless = false} : (!T, !T, !T) -> (!T, !T, !T)
  return %0#0 : !T
}

// CHECK-LABEL: func @updated_outside
func.func @updated_outside(%p: tensor<i1>, %x: !T) -> !T {
  // CHECK-NEXT: %0 = "tf.Exp"(%arg1)
  %outer = "tf.Exp"(%x) : (!T) -> !T
  %0 = "tf.WhileRegion"(%x) ({
  ^bb0(%a: !T):
    "tf.Yield"(%p) : (tensor<i1>) -> ()
  }, {
  ^bb0(%a: !T):
    "tf.Yield"(%outer) : (!T) -> ()
  }) {is_stateless = false} : (!T) -> !T
  // CHECK: return %0
  return %outer : !T
}
