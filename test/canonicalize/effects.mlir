// MLIR's cse, canonicalize and symbol-dce neither drop nor merge an effect.
// RUN: tfc-opt %s -cse -canonicalize -cse -symbol-dce | FileCheck %s --implicit-check-not=@unreferenced

// CHECK-LABEL: func @pure_ops_merge_and_vanish
// CHECK-NEXT: %[[SUM:.*]] = "tf.AddV2"(%arg0, %arg0)
// CHECK-NEXT: return %[[SUM]], %[[SUM]]
func.func @pure_ops_merge_and_vanish(%x: tensor<f32>) -> (tensor<f32>, tensor<f32>) {
  %0 = "tf.AddV2"(%x, %x) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  %1 = "tf.AddV2"(%x, %x) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  %2 = "tf.Tanh"(%x) : (tensor<f32>) -> tensor<f32>
  return %0, %1 : tensor<f32>, tensor<f32>
}

// CHECK-LABEL: func @reads_merge_up_to_a_call_that_writes
// CHECK-NEXT: %[[OLD:.*]] = "tf.ReadVariableOp"
// CHECK-NEXT: "tf.LegacyCall"
// CHECK-NEXT: %[[NEW:.*]] = "tf.ReadVariableOp"
// CHECK-NEXT: return %[[OLD]], %[[OLD]], %[[NEW]]
func.func @reads_merge_up_to_a_call_that_writes(%v: tensor<!tf_type.resource>, %x: tensor<f32>) -> (tensor<f32>, tensor<f32>, tensor<f32>) {
  %0 = "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource>) -> tensor<f32>
  %1 = "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource>) -> tensor<f32>
  %2 = "tf.LegacyCall"(%x) {f = @count} : (tensor<f32>) -> tensor<f32>
  %3 = "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource>) -> tensor<f32>
  return %0, %1, %3 : tensor<f32>, tensor<f32>, tensor<f32>
}

// CHECK-LABEL: func @unused_partitioned_call_twice
// CHECK-COUNT-2: "tf.PartitionedCall"
func.func @unused_partitioned_call_twice(%x: tensor<f32>) {
  %0 = "tf.PartitionedCall"(%x) {f = @count, config = "", config_proto = "", executor_type = ""} : (tensor<f32>) -> tensor<f32>
  %1 = "tf.PartitionedCall"(%x) {f = @count, config = "", config_proto = "", executor_type = ""} : (tensor<f32>) -> tensor<f32>
  return
}

// CHECK-LABEL: func @unused_stateful_call_twice
// CHECK-COUNT-2: "tf.StatefulPartitionedCall"
func.func @unused_stateful_call_twice(%x: tensor<f32>) {
  %0 = "tf.StatefulPartitionedCall"(%x) {f = @count, config = "", config_proto = "", executor_type = ""} : (tensor<f32>) -> tensor<f32>
  %1 = "tf.StatefulPartitionedCall"(%x) {f = @count, config = "", config_proto = "", executor_type = ""} : (tensor<f32>) -> tensor<f32>
  return
}

// CHECK-LABEL: func @unused_legacy_call_twice
// CHECK-COUNT-2: "tf.LegacyCall"
func.func @unused_legacy_call_twice(%x: tensor<f32>) {
  %0 = "tf.LegacyCall"(%x) {f = @count} : (tensor<f32>) -> tensor<f32>
  %1 = "tf.LegacyCall"(%x) {f = @count} : (tensor<f32>) -> tensor<f32>
  return
}

// CHECK-LABEL: func @unused_plain_call_twice
// CHECK-COUNT-2: call @count
func.func @unused_plain_call_twice(%x: tensor<f32>) {
  %0 = "func.call"(%x) {callee = @count} : (tensor<f32>) -> tensor<f32>
  %1 = "func.call"(%x) {callee = @count} : (tensor<f32>) -> tensor<f32>
  return
}

// CHECK-LABEL: func @unused_cluster_func_twice
// CHECK-COUNT-2: "tf_device.cluster_func"
func.func @unused_cluster_func_twice(%x: tensor<f32>) {
  %0 = "tf_device.cluster_func"(%x) {func = @count} : (tensor<f32>) -> tensor<f32>
  %1 = "tf_device.cluster_func"(%x) {func = @count} : (tensor<f32>) -> tensor<f32>
  return
}

// CHECK-LABEL: func @unused_batch_function_twice
// CHECK-COUNT-2: "tf.BatchFunction"
func.func @unused_batch_function_twice(%x: tensor<f32>) {
  %0 = "tf.BatchFunction"(%x) {f = @count, num_batch_threads = 1, max_batch_size = 1, batch_timeout_micros = 1, operandSegmentSizes = array<i32: 1, 0>} : (tensor<f32>) -> tensor<f32>
  %1 = "tf.BatchFunction"(%x) {f = @count, num_batch_threads = 1, max_batch_size = 1, batch_timeout_micros = 1, operandSegmentSizes = array<i32: 1, 0>} : (tensor<f32>) -> tensor<f32>
  return
}

// CHECK-LABEL: func @unknown_and_random_ops
// CHECK-COUNT-2: "tf.Unknown"
// CHECK: %[[A:.*]] = "tf.RandomUniform"
// CHECK-NEXT: %[[B:.*]] = "tf.RandomUniform"
// CHECK-NEXT: return %[[A]], %[[B]]
func.func @unknown_and_random_ops(%shape: tensor<0xi32>) -> (tensor<f32>, tensor<f32>) {
  "tf.Unknown"() {function = #tf_type.func<@named_in_an_attribute, {}>} : () -> ()
  "tf.Unknown"() {function = #tf_type.func<@named_in_an_attribute, {}>} : () -> ()
  %0 = "tf.RandomUniform"(%shape) : (tensor<0xi32>) -> tensor<f32>
  %1 = "tf.RandomUniform"(%shape) : (tensor<0xi32>) -> tensor<f32>
  return %0, %1 : tensor<f32>, tensor<f32>
}

// CHECK-LABEL: func private @count
// CHECK: "tf.AssignAddVariableOp"
func.func private @count(%x: tensor<f32>) -> tensor<f32> {
  %v = "tf.VarHandleOp"() {shared_name = "count"} : () -> tensor<!tf_type.resource<tensor<f32>>>
  "tf.AssignAddVariableOp"(%v, %x) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
  return %x : tensor<f32>
}

// CHECK: func private @named_in_an_attribute
func.func private @named_in_an_attribute() {
  return
}

func.func private @unreferenced() {
  return
}
