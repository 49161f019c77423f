// RUN: tfc-opt %s -tf-resource-device-inference -split-input-file -verify-diagnostics | FileCheck %s

!v = tensor<!tf_type.resource>

// CHECK-LABEL: func @entry(
// CHECK: "tf.Identity"(%arg0) {device = "/GPU:1"}
// CHECK-NEXT: "tf.Identity"(%arg0) {device = "/GPU:2"}
// CHECK-NEXT: "tf.Identity"(%arg1) :
func.func @entry(%placed: !v {tf.device = "/GPU:1"}, %free: !v, %i: tensor<i32>) {
  %opened = "tf.VarHandleOp"() {container = "", shared_name = "w", device = "/CPU:0"} : () -> tensor<!tf_type.resource<tensor<f32>>>
  %0 = "tf.Identity"(%placed) : (!v) -> !v
  %1 = "tf.Identity"(%placed) {device = "/GPU:2"} : (!v) -> !v
  %2 = "tf.Identity"(%free) : (!v) -> !v
  "tf.Case"(%i, %0, %2, %opened) {branches = [@branch], is_stateless = false} : (tensor<i32>, !v, !v, tensor<!tf_type.resource<tensor<f32>>>) -> ()
  return
}

// CHECK: func private @branch(%arg0: {{[^ ]*}} {tf.device = "/GPU:1"}, %arg1: {{[^ ]*}}, %arg2: {{[^ ]*}} {tf.device = "/CPU:0"})
func.func private @branch(%a: !v, %b: !v, %c: !v) {
  call @leaf(%c) : (!v) -> ()
  return
}

// CHECK: func private @leaf(%arg0: {{[^ ]*}} {tf.device = "/CPU:0"})
func.func private @leaf(%a: !v) {
  return
}

// CHECK-LABEL: func @loop(
// CHECK: "tf.Identity"(%arg2) {device = "/GPU:1"}
func.func @loop(%v: !v {tf.device = "/GPU:1"}, %p: tensor<i1>) {
  %0 = "tf.WhileRegion"(%v) ({
  ^bb0(%w: !v):
    "tf.Yield"(%p) : (tensor<i1>) -> ()
  }, {
  ^bb0(%w: !v):
    %1 = "tf.Identity"(%w) : (!v) -> !v
    "tf.Yield"(%1) : (!v) -> ()
  }) {is_stateless = false} : (!v) -> !v
  return
}

// -----

!v = tensor<!tf_type.resource>
func.func @two_devices(%a: !v {tf.device = "/GPU:0"}, %b: !v {tf.device = "/GPU:1"}) {
  call @leaf(%a) : (!v) -> ()
  // expected-error @+1 {{Conflicting device assignment for resource}}
  call @leaf(%b) : (!v) -> ()
  return
}
func.func private @leaf(%a: !v) {
  return
}

// -----

!v = tensor<!tf_type.resource>
func.func @indirect(%free: !v, %placed: !v {tf.device = "/GPU:0"}, %f: (!v) -> ()) {
  func.call_indirect %f(%free) : (!v) -> ()
  // expected-error @+1 {{Cannot propagate device attribute to callee: Unable to resolve call}}
  func.call_indirect %f(%placed) : (!v) -> ()
  return
}
