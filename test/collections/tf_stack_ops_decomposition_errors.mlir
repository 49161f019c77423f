// RUN: tfc-opt %s -tf-stack-ops-decomposition -split-input-file -verify-diagnostics

!h = tensor<!tf_type.resource>
!i = tensor<i32>
func.func @main() {
  %n = "tf.Const"() {value = dense<3> : !i} : () -> !i
  // expected-error @+1 {{cannot infer element shape of stack}}
  %empty = "tf.StackV2"(%n) {elem_type = f32} : (!i) -> !h
  return
}

// -----

!h = tensor<!tf_type.resource>
!e = tensor<2xf32>
func.func @main(%other: !h) {
  // expected-error @+1 {{unknown stack}}
  %0 = "tf.StackPopV2"(%other) : (!h) -> !e
  return
}

// -----

!h = tensor<!tf_type.resource>
!e = tensor<2xf32>
!i = tensor<i32>
func.func @main(%x: !e, %k: !i) {
  %n = "tf.Const"() {value = dense<3> : !i} : () -> !i
  %s = "tf.StackV2"(%n) {elem_type = f32} : (!i) -> !h
  %0 = "tf.StackPushV2"(%s, %x) : (!h, !e) -> !e
  // expected-error @+1 {{has a value of type 'tensor<i32>' where the stack needs 'tensor<2xf32>'}}
  %1 = "tf.StackPushV2"(%s, %k) : (!h, !i) -> !i
  return
}

// -----

!h = tensor<!tf_type.resource>
!e = tensor<2xf32>
!i = tensor<i32>
func.func @main(%x: !e) {
  %n = "tf.Const"() {value = dense<3> : !i} : () -> !i
  %s = "tf.StackV2"(%n) {elem_type = f32} : (!i) -> !h
  %0 = "tf.StackPushV2"(%s, %x) : (!h, !e) -> !e
  // expected-error @+1 {{uses a stack in a way that cannot be decomposed}}
  "tf.Opaque"(%s) : (!h) -> ()
  return
}

// -----

!h = tensor<!tf_type.resource>
!e = tensor<2xf32>
!i = tensor<i32>
func.func @main(%x: !e) {
  %n = "tf.Const"() {value = dense<3> : !i} : () -> !i
  %s = "tf.StackV2"(%n) {elem_type = f32} : (!i) -> !h
  %0 = "tf.StackPushV2"(%s, %x) : (!h, !e) -> !e
  // expected-error @+1 {{output stack does not alias input in a while loop}}
  %1 = "tf.While"(%s) {cond = @test, body = @replace, is_stateless = false} : (!h) -> !h
  return
}
func.func private @test(%s: !h) -> !i {
  %0 = "tf.Opaque"() : () -> !i
  return %0 : !i
}
func.func private @replace(%s: !h) -> !h {
  %0 = "tf.Opaque"() : () -> !h
  return %0 : !h
}

// -----

!h = tensor<!tf_type.resource>
!e = tensor<2xf32>
!i = tensor<i32>
func.func @main(%x: !e, %k: !i) {
  // expected-error @+1 {{unknown max element count}}
  %s = "tf.StackV2"(%k) {elem_type = f32} : (!i) -> !h
  %0 = "tf.StackPushV2"(%s, %x) : (!h, !e) -> !e
  return
}

// -----

!h = tensor<!tf_type.resource>
!e = tensor<2xf32>
!i = tensor<i32>
func.func @main(%x: !e) {
  %n = "tf.Const"() {value = dense<3> : !i} : () -> !i
  %s = "tf.StackV2"(%n) {elem_type = f32} : (!i) -> !h
  %0 = "tf.StackPushV2"(%s, %x) : (!h, !e) -> !e
  "tf.StatefulPartitionedCall"(%s) {f = @again, config = "", config_proto = "", executor_type = ""} : (!h) -> ()
  return
}
func.func private @again(%s: !h) {
  // expected-error @+1 {{cannot carry a stack through recursion}}
  "tf.StatefulPartitionedCall"(%s) {f = @again, config = "", config_proto = "", executor_type = ""} : (!h) -> ()
  return
}

// -----

!h = tensor<!tf_type.resource>
// expected-error @+1 {{must have exactly one block to decompose a stack}}
func.func @main(%s: !h) {
  return
^other:
  "tf.StackCloseV2"(%s) : (!h) -> ()
  return
}

// -----

!h = tensor<!tf_type.resource>
func.func @main(%s: !h, %p: tensor<i1>) {
  // expected-error @+1 {{of result #0, resource type results are expected to have been canonicalized away for region based control flow ops}}
  %0 = "tf.IfRegion"(%p) ({
    "tf.Yield"(%s) : (!h) -> ()
  }, {
    "tf.Yield"(%s) : (!h) -> ()
  }) {is_stateless = false} : (tensor<i1>) -> !h
  return
}
