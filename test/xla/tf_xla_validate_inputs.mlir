// RUN: tfc-opt %s -tf-xla-validate-inputs -split-input-file -verify-diagnostics | FileCheck %s

// CHECK-LABEL: func @accepts_recursion
// CHECK-NEXT: call @again
func.func @accepts_recursion() attributes {tf.entry_function = {}} {
  func.call @again() : () -> ()
  return
}
func.func private @again() attributes {_xla_compile_device_type = "CPU"} {
  func.call @again() : () -> ()
  return
}
func.func @no_entry_may_call_an_entry() {
  func.call @accepts_recursion() : () -> ()
  return
}

// -----

func.func @callee() attributes {tf.entry_function = {}} {
  return
}
func.func private @branch() {
  func.call @callee() : () -> ()
  return
}
// expected-error @+1 {{expects no nested calls of entry functions}}
func.func @caller(%i: tensor<i32>) attributes {tf.entry_function = {}} {
  "tf.Case"(%i) {branches = [@branch], is_stateless = false} : (tensor<i32>) -> ()
  return
}

// -----

// expected-error @+1 {{does not support top-level compilation marker}}
func.func @marked() attributes {_xla_compile_device_type = "", tf.entry_function = {}} {
  return
}
