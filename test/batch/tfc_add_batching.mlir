// RUN: tfc-opt %s -split-input-file -verify-diagnostics -tfc-add-batching=function=f | FileCheck %s

!var = tensor<!tf_type.resource<tensor<f32>>>
// CHECK-LABEL: module @resources_come_last
// CHECK-NEXT: func @f(%arg0: tensor<!tf_type.resource<tensor<f32>>>, %arg1: tensor<?xf32>)
// CHECK-NEXT: %[[Y:.*]] = "tf.BatchFunction"(%arg1, %arg0) <{batch_timeout_micros = 1000 : i64, enable_large_batch_splitting = true, f = @f_batched,
// CHECK-SAME: max_batch_size = 256 : i64, max_enqueued_batches = 64 : i64, num_batch_threads = 2 : i64, operandSegmentSizes = array<i32: 1, 1>, shared_name = "f"}>
// CHECK-NEXT: return %[[Y]]
// CHECK: func private @f_batched(%arg0: tensor<?xf32>, %arg1: tensor<!tf_type.resource<tensor<f32>>>)
// CHECK-NEXT: %[[GAIN:.*]] = "tf.ReadVariableOp"(%arg1)
// CHECK-NEXT: "tf.Mul"(%arg0, %[[GAIN]])
module @resources_come_last {
  func.func @f(%v: !var, %x: tensor<?xf32>) -> tensor<?xf32> {
    %0 = "tf.ReadVariableOp"(%v) : (!var) -> tensor<f32>
    %1 = "tf.Mul"(%x, %0) : (tensor<?xf32>, tensor<f32>) -> tensor<?xf32>
    return %1 : tensor<?xf32>
  }
}

// -----

// An alias stands for each of its traces, and what the loader binds is captured.
// CHECK-LABEL: module @alias
// CHECK: func @trace_1(
// CHECK-NEXT: "tf.BatchFunction"(%arg0, %arg1) {{.*}} array<i32: 1, 1>, shared_name = "f"}
// CHECK: func @trace_2(
// CHECK-NEXT: "tf.BatchFunction"(%arg0) {{.*}} shared_name = "f_1"}
// CHECK: func private @trace_1_batched({{.*}}) -> tensor<?xf32> {
module @alias attributes {tfc.model = {}} {
  func.func @trace_1(%x: tensor<?xf32>, %c: tensor<f32>) -> tensor<?xf32> attributes {tfc.alias = "f", tfc.captures = 1} {
    %0 = "tf.Mul"(%x, %c) : (tensor<?xf32>, tensor<f32>) -> tensor<?xf32>
    return %0 : tensor<?xf32>
  }
  func.func @trace_2(%x: tensor<?xi32>) -> tensor<?xi32> attributes {tfc.alias = "f", tfc.captures = 0} { return %x : tensor<?xi32> }
}

// -----

// CHECK-LABEL: module @constant_of_all_callers
// CHECK: "tf.BatchFunction"(%arg0, %arg1) {{.*}} array<i32: 1, 1>
module @constant_of_all_callers {
  func.func @main(%x: tensor<?xf32>) {
    %c = "tf.Const"() {value = dense<2.0> : tensor<f32>} : () -> tensor<f32>
    %0 = call @f(%x, %c) : (tensor<?xf32>, tensor<f32>) -> tensor<?xf32>
    %1 = call @f(%0, %c) : (tensor<?xf32>, tensor<f32>) -> tensor<?xf32>
    return
  }
  func.func private @f(%x: tensor<?xf32>, %c: tensor<f32>) -> tensor<?xf32> { return %x : tensor<?xf32> }
}

// -----

!var = tensor<!tf_type.resource<tensor<f32>>>
func.func @main(%x: tensor<?xf32>, %a: !var, %b: !var) {
  %0 = call @f(%x, %a) : (tensor<?xf32>, !var) -> tensor<?xf32>
  %1 = call @f(%x, %b) : (tensor<?xf32>, !var) -> tensor<?xf32>
  return
}
// expected-error @+1 {{is a resource that may differ between calls}}
func.func private @f(%x: tensor<?xf32>, %v: !var) -> tensor<?xf32> { return %x : tensor<?xf32> }

// -----

// expected-error @+1 {{cannot batch function 'f': input 1, a tensor<4xf32>, has no dynamic leading dimension}}
func.func @f(%x: tensor<?xf32>, %y: tensor<4xf32>) -> tensor<?xf32> { return %x : tensor<?xf32> }

// -----

// expected-error @+1 {{input 1, a tensor<?xi128>, cannot be joined}}
func.func @f(%x: tensor<?xf32>, %y: tensor<?xi128>) -> tensor<?xf32> { return %x : tensor<?xf32> }

// -----

// expected-error @+1 {{input 1, a !tf_type.resource, cannot be joined}}
func.func @f(%x: tensor<?xf32>, %y: !tf_type.resource) -> tensor<?xf32> { return %x : tensor<?xf32> }

// -----

// expected-error @+1 {{it has no result to batch}}
func.func @f(%x: tensor<?xf32>) { return }

// -----

// expected-error @+1 {{XLA compiles it, and cannot compile a batch op}}
func.func @f(%x: tensor<?xf32>) -> tensor<?xf32> attributes {tf._XlaMustCompile = true} { return %x : tensor<?xf32> }

// -----

// expected-error @+1 {{it is recursive}}
func.func @f(%x: tensor<?xf32>) -> tensor<?xf32> {
  %0 = call @f(%x) : (tensor<?xf32>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}

// -----

func.func @f(%x: tensor<?xf32>) -> tensor<?xf32> {
  %0 = call @forever(%x) : (tensor<?xf32>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}
func.func private @forever(%x: tensor<?xf32>) -> tensor<?xf32> {
  // expected-error @+1 {{is recursive, or nested too deeply to check}}
  %0 = call @forever(%x) : (tensor<?xf32>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}

// -----

// expected-error @+1 {{it is not one block that returns}}
func.func @f(%x: tensor<?xf32>) -> tensor<?xf32> {
  cf.br ^end
^end:
  return %x : tensor<?xf32>
}

// -----

// expected-error @+1 {{no function or alias 'f'. There are: 'g', 'head'}}
module {
  func.func @g() attributes {tfc.alias = "head"} { return }
}
