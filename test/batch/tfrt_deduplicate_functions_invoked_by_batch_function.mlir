// RUN: tfc-opt %s -tfrt-deduplicate-functions-invoked-by-batch-function -split-input-file -verify-diagnostics | FileCheck %s

// The callees are copies of each other, and recurse in cycles of different lengths.
// CHECK-LABEL: func @main
// CHECK-COUNT-2: f = @a,
// CHECK: func private @a(
// CHECK-NOT: @b(
// CHECK: func private @loop(
func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %0 = "tf.BatchFunction"(%x) {f = @a, shared_name = "q", num_batch_threads = 2, max_batch_size = 8, batch_timeout_micros = 500, operandSegmentSizes = array<i32: 1, 0>} : (tensor<f32>) -> tensor<f32>
  %1 = "tf.BatchFunction"(%0) {f = @b, shared_name = "q", num_batch_threads = 2, max_batch_size = 8, batch_timeout_micros = 500, operandSegmentSizes = array<i32: 1, 0>} : (tensor<f32>) -> tensor<f32>
  return %1 : tensor<f32>
}
func.func private @a(%x: tensor<f32>) -> tensor<f32> {
  %r = "tf.If"(%x, %x) {then_branch = @loop, else_branch = @loop, is_stateless = true} : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return %r : tensor<f32>
}
func.func private @b(%x: tensor<f32>) -> tensor<f32> {
  %r = "tf.If"(%x, %x) {then_branch = @ping, else_branch = @pong, is_stateless = true} : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return %r : tensor<f32>
}
func.func private @loop(%x: tensor<f32>) -> tensor<f32> {
  %r = func.call @loop(%x) : (tensor<f32>) -> tensor<f32>
  return %r : tensor<f32>
}
func.func private @ping(%x: tensor<f32>) -> tensor<f32> {
  %r = func.call @pong(%x) : (tensor<f32>) -> tensor<f32>
  return %r : tensor<f32>
}
func.func private @pong(%x: tensor<f32>) -> tensor<f32> {
  %r = func.call @ping(%x) : (tensor<f32>) -> tensor<f32>
  return %r : tensor<f32>
}

// -----

// CHECK-LABEL: func @main
// CHECK-COUNT-2: f = @a,
// CHECK: func @public_copy(
func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %0 = "tf.BatchFunction"(%x) {f = @a, shared_name = "q", num_batch_threads = 2, max_batch_size = 8, batch_timeout_micros = 500, operandSegmentSizes = array<i32: 1, 0>} : (tensor<f32>) -> tensor<f32>
  %1 = "tf.BatchFunction"(%0) {f = @public_copy, shared_name = "q", num_batch_threads = 2, max_batch_size = 8, batch_timeout_micros = 500, operandSegmentSizes = array<i32: 1, 0>} : (tensor<f32>) -> tensor<f32>
  return %1 : tensor<f32>
}
func.func private @a(%x: tensor<f32>) -> tensor<f32> {
  %r = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
  return %r : tensor<f32>
}
func.func @public_copy(%x: tensor<f32>) -> tensor<f32> {
  %r = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
  return %r : tensor<f32>
}

// -----

// An empty shared_name stands for the name of the node.
// CHECK-LABEL: func @named_nodes
// CHECK-COUNT-3: f = @a,
// CHECK-NEXT: f = @d,
func.func @named_nodes(%x: tensor<f32>) {
  %0 = "tf.BatchFunction"(%x) {f = @a, shared_name = "", num_batch_threads = 2, max_batch_size = 8, batch_timeout_micros = 500, operandSegmentSizes = array<i32: 1, 0>} : (tensor<f32>) -> tensor<f32> loc(fused["BatchFunction:", "batch@first"])
  %1 = "tf.BatchFunction"(%x) {f = @b, shared_name = "", num_batch_threads = 2, max_batch_size = 8, batch_timeout_micros = 500, operandSegmentSizes = array<i32: 1, 0>} : (tensor<f32>) -> tensor<f32> loc("batch@second")
  %2 = "tf.BatchFunction"(%x) {f = @c, shared_name = "batch", num_batch_threads = 2, max_batch_size = 8, batch_timeout_micros = 500, operandSegmentSizes = array<i32: 1, 0>} : (tensor<f32>) -> tensor<f32>
  %3 = "tf.BatchFunction"(%x) {f = @d, shared_name = "", num_batch_threads = 2, max_batch_size = 8, batch_timeout_micros = 500, operandSegmentSizes = array<i32: 1, 0>} : (tensor<f32>) -> tensor<f32> loc("batch_1@first")
  return
}
func.func private @a(%x: tensor<f32>) -> tensor<f32> {
  return %x : tensor<f32>
}
func.func private @b(%x: tensor<f32>) -> tensor<f32> {
  return %x : tensor<f32>
}
func.func private @c(%x: tensor<f32>) -> tensor<f32> {
  return %x : tensor<f32>
}
func.func private @d(%x: tensor<f32>) -> tensor<f32> {
  return %x : tensor<f32>
}

// -----

// Without a name for the node either, the queue is unknown.
// CHECK-LABEL: func @main
// CHECK: f = @a,
// CHECK: f = @b,
func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %0 = "tf.BatchFunction"(%x) {f = @a, shared_name = "", num_batch_threads = 2, max_batch_size = 8, batch_timeout_micros = 500, operandSegmentSizes = array<i32: 1, 0>} : (tensor<f32>) -> tensor<f32>
  %1 = "tf.BatchFunction"(%0) {f = @b, shared_name = "", num_batch_threads = 2, max_batch_size = 8, batch_timeout_micros = 500, operandSegmentSizes = array<i32: 1, 0>} : (tensor<f32>) -> tensor<f32>
  return %1 : tensor<f32>
}
func.func private @a(%x: tensor<f32>) -> tensor<f32> {
  %r = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
  return %r : tensor<f32>
}
func.func private @b(%x: tensor<f32>) -> tensor<f32> {
  %r = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
  return %r : tensor<f32>
}

// -----

// CHECK-LABEL: func @main
// CHECK: f = @a,
// CHECK: container = "other", f = @b,
func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %0 = "tf.BatchFunction"(%x) {f = @a, shared_name = "q", num_batch_threads = 2, max_batch_size = 8, batch_timeout_micros = 500, operandSegmentSizes = array<i32: 1, 0>} : (tensor<f32>) -> tensor<f32>
  %1 = "tf.BatchFunction"(%0) {f = @b, shared_name = "q", container = "other", num_batch_threads = 2, max_batch_size = 8, batch_timeout_micros = 500, operandSegmentSizes = array<i32: 1, 0>} : (tensor<f32>) -> tensor<f32>
  return %1 : tensor<f32>
}
func.func private @a(%x: tensor<f32>) -> tensor<f32> {
  %r = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
  return %r : tensor<f32>
}
func.func private @b(%x: tensor<f32>) -> tensor<f32> {
  %r = "tf.AddV2"(%x, %x) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return %r : tensor<f32>
}

// -----

// CHECK-LABEL: func @main
// CHECK: f = @a,
// CHECK: f = @also_called,
func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %0 = "tf.BatchFunction"(%x) {f = @a, shared_name = "q", num_batch_threads = 2, max_batch_size = 8, batch_timeout_micros = 500, operandSegmentSizes = array<i32: 1, 0>} : (tensor<f32>) -> tensor<f32>
  %1 = "tf.BatchFunction"(%0) {f = @also_called, shared_name = "q", num_batch_threads = 2, max_batch_size = 8, batch_timeout_micros = 500, operandSegmentSizes = array<i32: 1, 0>} : (tensor<f32>) -> tensor<f32>
  return %1 : tensor<f32>
}
func.func private @a(%x: tensor<f32>) -> tensor<f32> {
  %r = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
  return %r : tensor<f32>
}
func.func private @also_called(%x: tensor<f32>) -> tensor<f32> {
  %r = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
  return %r : tensor<f32>
}
func.func private @caller(%x: tensor<f32>) -> tensor<f32> {
  %r = func.call @also_called(%x) : (tensor<f32>) -> tensor<f32>
  return %r : tensor<f32>
}

// -----

// Constants differ.
func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %0 = "tf.BatchFunction"(%x) {f = @a, shared_name = "q", num_batch_threads = 2, max_batch_size = 8, batch_timeout_micros = 500, operandSegmentSizes = array<i32: 1, 0>} : (tensor<f32>) -> tensor<f32>
  %1 = "tf.BatchFunction"(%0) {f = @b, shared_name = "q", num_batch_threads = 2, max_batch_size = 8, batch_timeout_micros = 500, operandSegmentSizes = array<i32: 1, 0>} : (tensor<f32>) -> tensor<f32>
  return %1 : tensor<f32>
}
// expected-note @+1 {{the first function of that name}}
func.func private @a(%x: tensor<f32>) -> tensor<f32> {
  %r = "tf.Const"() {value = dense<1.0> : tensor<f32>} : () -> tensor<f32>
  return %r : tensor<f32>
}
// expected-error @+1 {{func_ops for BatchFunctionOp with the same shared name are different}}
func.func private @b(%x: tensor<f32>) -> tensor<f32> {
  %r = "tf.Const"() {value = dense<2.0> : tensor<f32>} : () -> tensor<f32>
  return %r : tensor<f32>
}

// -----

// The data flow differs.
func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %0 = "tf.BatchFunction"(%x) {f = @a, shared_name = "q", num_batch_threads = 2, max_batch_size = 8, batch_timeout_micros = 500, operandSegmentSizes = array<i32: 1, 0>} : (tensor<f32>) -> tensor<f32>
  %1 = "tf.BatchFunction"(%0) {f = @b, shared_name = "q", num_batch_threads = 2, max_batch_size = 8, batch_timeout_micros = 500, operandSegmentSizes = array<i32: 1, 0>} : (tensor<f32>) -> tensor<f32>
  return %1 : tensor<f32>
}
// expected-note @+1 {{the first function of that name}}
func.func private @a(%x: tensor<f32>) -> tensor<f32> {
  %n = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
  %r = "tf.AddV2"(%x, %n) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return %r : tensor<f32>
}
// expected-error @+1 {{func_ops for BatchFunctionOp with the same shared name are different}}
func.func private @b(%x: tensor<f32>) -> tensor<f32> {
  %n = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
  %r = "tf.AddV2"(%n, %n) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return %r : tensor<f32>
}

// -----

// Regions differ.
func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %0 = "tf.BatchFunction"(%x) {f = @a, shared_name = "q", num_batch_threads = 2, max_batch_size = 8, batch_timeout_micros = 500, operandSegmentSizes = array<i32: 1, 0>} : (tensor<f32>) -> tensor<f32>
  %1 = "tf.BatchFunction"(%0) {f = @b, shared_name = "q", num_batch_threads = 2, max_batch_size = 8, batch_timeout_micros = 500, operandSegmentSizes = array<i32: 1, 0>} : (tensor<f32>) -> tensor<f32>
  return %1 : tensor<f32>
}
// expected-note @+1 {{the first function of that name}}
func.func private @a(%x: tensor<f32>) -> tensor<f32> {
  %r = "tf_device.cluster"() ({
    %0 = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
    tf_device.return %0 : tensor<f32>
  }) : () -> tensor<f32>
  return %r : tensor<f32>
}
// expected-error @+1 {{func_ops for BatchFunctionOp with the same shared name are different}}
func.func private @b(%x: tensor<f32>) -> tensor<f32> {
  %r = "tf_device.cluster"() ({
    %0 = "tf.Abs"(%x) : (tensor<f32>) -> tensor<f32>
    tf_device.return %0 : tensor<f32>
  }) : () -> tensor<f32>
  return %r : tensor<f32>
}

// -----

// The difference lies deep in a cycle.
func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %0 = "tf.BatchFunction"(%x) {f = @a, shared_name = "q", num_batch_threads = 2, max_batch_size = 8, batch_timeout_micros = 500, operandSegmentSizes = array<i32: 1, 0>} : (tensor<f32>) -> tensor<f32>
  %1 = "tf.BatchFunction"(%0) {f = @b, shared_name = "q", num_batch_threads = 2, max_batch_size = 8, batch_timeout_micros = 500, operandSegmentSizes = array<i32: 1, 0>} : (tensor<f32>) -> tensor<f32>
  return %1 : tensor<f32>
}
// expected-note @+1 {{the first function of that name}}
func.func private @a(%x: tensor<f32>) -> tensor<f32> {
  %r = func.call @loop(%x) : (tensor<f32>) -> tensor<f32>
  return %r : tensor<f32>
}
// expected-error @+1 {{func_ops for BatchFunctionOp with the same shared name are different}}
func.func private @b(%x: tensor<f32>) -> tensor<f32> {
  %r = func.call @ping(%x) : (tensor<f32>) -> tensor<f32>
  return %r : tensor<f32>
}
func.func private @loop(%x: tensor<f32>) -> tensor<f32> {
  %r = func.call @loop(%x) : (tensor<f32>) -> tensor<f32>
  return %r : tensor<f32>
}
func.func private @ping(%x: tensor<f32>) -> tensor<f32> {
  %r = func.call @pong(%x) : (tensor<f32>) -> tensor<f32>
  return %r : tensor<f32>
}
func.func private @pong(%x: tensor<f32>) -> tensor<f32> {
  %0 = func.call @ping(%x) : (tensor<f32>) -> tensor<f32>
  %r = "tf.Neg"(%0) : (tensor<f32>) -> tensor<f32>
  return %r : tensor<f32>
}
