// RUN: tfc-opt %s -tfc-tune-batching=tfrt-num-batch-threads=4 -o %t
// RUN: FileCheck %s < %t
// RUN: tfc-opt %t -tfc-tune-batching=tfrt-num-batch-threads=4 2> %t.remark | diff %t -
// RUN: FileCheck %s --check-prefix=AGAIN < %t.remark
// RUN: echo | tfc-opt -tfc-tune-batching 2>&1 | FileCheck %s --check-prefix=NONE

// AGAIN: remark: nothing to do: every tf.BatchFunction is tuned already
// NONE: remark: nothing to do: the module has no tf.BatchFunction

// CHECK-LABEL: func @main
// CHECK: f = @add, {{.*}} num_batch_threads = 4
// CHECK-NEXT: f = @multiply, {{.*}} num_batch_threads = 4
// CHECK-NEXT: f = @add, {{.*}} num_batch_threads = 4
// CHECK-NEXT: f = @multiply, {{.*}} num_batch_threads = 4
// CHECK-NEXT: f = @unnamed, {{.*}} num_batch_threads = 4
func.func @main(%x: tensor<f32>) {
  %v = "tf.VarHandleOp"() {shared_name = "v"} : () -> tensor<!tf_type.resource<tensor<f32>>>
  %v_again = "tf.VarHandleOp"() {shared_name = "v"} : () -> tensor<!tf_type.resource<tensor<f32>>>
  %w = "tf.VarHandleOp"() {shared_name = "w"} : () -> tensor<!tf_type.resource<tensor<f32>>>
  %0 = "tf.BatchFunction"(%x, %v) {f = @add, shared_name = "batch/", num_batch_threads = 2, max_batch_size = 8, batch_timeout_micros = 500, operandSegmentSizes = array<i32: 1, 1>} : (tensor<f32>, tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
  %1 = "tf.BatchFunction"(%x, %v) {f = @multiply, shared_name = "batch/", num_batch_threads = 2, max_batch_size = 8, batch_timeout_micros = 500, operandSegmentSizes = array<i32: 1, 1>} : (tensor<f32>, tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
  %2 = "tf.BatchFunction"(%x, %v_again) {f = @add_copy, shared_name = "batch/", num_batch_threads = 2, max_batch_size = 8, batch_timeout_micros = 500, operandSegmentSizes = array<i32: 1, 1>} : (tensor<f32>, tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
  %3 = "tf.BatchFunction"(%x, %w) {f = @multiply_copy, shared_name = "batch/", num_batch_threads = 2, max_batch_size = 8, batch_timeout_micros = 500, operandSegmentSizes = array<i32: 1, 1>} : (tensor<f32>, tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
  %4 = "tf.BatchFunction"(%x, %w) {f = @unnamed, num_batch_threads = 2, max_batch_size = 8, batch_timeout_micros = 500, operandSegmentSizes = array<i32: 1, 1>} : (tensor<f32>, tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
  %5 = "tf.StatefulPartitionedCall"(%x, %w) {f = @unbatched, config = "", config_proto = "", executor_type = ""} : (tensor<f32>, tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
  return
}
// CHECK-LABEL: func private @add(
// CHECK-NEXT: %[[V:.*]] = "tf.VarHandleOp"() <{container = "", shared_name = "v"}>
// CHECK-NEXT: "tf.ReadVariableOp"(%[[V]])
func.func private @add(%x: tensor<f32>, %v: tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32> {
  %0 = "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
  %1 = "tf.AddV2"(%x, %0) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return %1 : tensor<f32>
}
// Its users pass different variables.
// CHECK-LABEL: func private @multiply(
// CHECK-NEXT: "tf.ReadVariableOp"(%arg1)
// CHECK-NOT: _copy
func.func private @multiply(%x: tensor<f32>, %v: tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32> {
  %0 = "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
  %1 = "tf.Mul"(%x, %0) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return %1 : tensor<f32>
}
func.func private @add_copy(%x: tensor<f32>, %v: tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32> {
  %0 = "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
  %1 = "tf.AddV2"(%x, %0) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return %1 : tensor<f32>
}
func.func private @multiply_copy(%x: tensor<f32>, %v: tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32> {
  %0 = "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
  %1 = "tf.Mul"(%x, %0) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return %1 : tensor<f32>
}
// CHECK-LABEL: func private @unnamed(
// CHECK-NEXT: shared_name = "w"
func.func private @unnamed(%x: tensor<f32>, %v: tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32> {
  %0 = "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
  %1 = "tf.AddV2"(%x, %0) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return %1 : tensor<f32>
}
// CHECK-LABEL: func private @unbatched(
// CHECK-NEXT: "tf.ReadVariableOp"(%arg1)
func.func private @unbatched(%x: tensor<f32>, %v: tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32> {
  %0 = "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
  %1 = "tf.AddV2"(%x, %0) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return %1 : tensor<f32>
}
