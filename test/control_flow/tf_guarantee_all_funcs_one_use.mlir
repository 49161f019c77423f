// RUN: tfc-opt %s -tf-guarantee-all-funcs-one-use -split-input-file -verify-diagnostics | FileCheck %s
// RUN: tfc-opt %s -tf-guarantee-all-funcs-one-use -tf-guarantee-all-funcs-one-use -split-input-file -verify-diagnostics | FileCheck %s

// CHECK-LABEL: func @f()
// CHECK-NEXT: call @g()
// CHECK-NEXT: call @g_0()
// CHECK: func @g() attributes {tf.entry_function = {}}
// CHECK-NEXT: call @h()
// CHECK-NEXT: call @h_1()
// CHECK: func private @g_0() {
// CHECK-NEXT: call @h_2()
// CHECK-NEXT: call @h_3()
func.func @f() {
  func.call @g() : () -> ()
  func.call @g() : () -> ()
  return
}
func.func @g() attributes {tf.entry_function = {}} {
  func.call @h() : () -> ()
  func.call @h() : () -> ()
  return
}
func.func @h() {
  return
}

// -----

// CHECK-LABEL: func @one_op_is_one_user
// CHECK-NEXT: else_branch = @a, is_stateless = true, then_branch = @a}
// CHECK-NEXT: branches = [@a_0, @external, @a_0]
// CHECK-NEXT: call @external()
func.func @one_op_is_one_user(%p: tensor<i1>, %i: tensor<i32>) {
  "tf.If"(%p) {then_branch = @a, else_branch = @a, is_stateless = true} : (tensor<i1>) -> ()
  "tf.Case"(%i) {branches = [@a, @external, @a], is_stateless = true} : (tensor<i32>) -> ()
  func.call @external() : () -> ()
  return
}
func.func private @a() {
  return
}
func.func private @external()

// CHECK-LABEL: func @cycle_without_sharing
// CHECK-NEXT: then_branch = @cycle_without_sharing}
func.func @cycle_without_sharing(%p: tensor<i1>) {
  "tf.If"(%p, %p) {then_branch = @cycle_without_sharing, else_branch = @cycle_without_sharing, is_stateless = true} : (tensor<i1>, tensor<i1>) -> ()
  return
}

// -----

// expected-error @+1 {{Functions in the recursive cycle are: loc("f"), loc("g")}}
module {
  func.func @f() {
    func.call @g() : () -> ()
    return
  } loc("f")
  func.func @g() {
    func.call @f() : () -> ()
    return
  } loc("g")
}

// -----

// expected-error @+1 {{A recursive call graph cannot be transformed}}
module {
  func.func @main(%p: tensor<i1>) {
    func.call @again(%p) : (tensor<i1>) -> ()
    return
  }
  func.func private @again(%p: tensor<i1>) {
    "tf.If"(%p, %p) {then_branch = @again, else_branch = @again, is_stateless = true} : (tensor<i1>, tensor<i1>) -> ()
    return
  }
}

// -----

// A name in the attributes of a parameter or a result is a use too, however deep it lies.
// CHECK-LABEL: func @hinted
// CHECK-SAME: {tf.hint = [{f = @first}]}
// CHECK-SAME: {tf.hint = @second}
// CHECK-NEXT: call @first_0
// CHECK-NEXT: call @second_{{[0-9]}}
func.func @hinted(%x: tensor<f32> {tf.hint = [{f = @first}]}) -> (tensor<f32> {tf.hint = @second}) {
  func.call @first() : () -> ()
  func.call @second() : () -> ()
  return %x : tensor<f32>
}
func.func private @first() { return }
func.func private @second() { return }
