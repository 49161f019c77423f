// RUN: tfc-opt %s -tfrt-sink-in-invariant-ops -split-input-file | FileCheck %s

func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %v = "tf.VarHandleOp"() {shared_name = "v"} : () -> tensor<!tf_type.resource<tensor<f32>>>
  %c = "tf.Const"() {value = dense<2.0> : tensor<f32>} : () -> tensor<f32>
  %0 = "tf.PartitionedCall"(%x, %v, %c) {f = @wrapper, config = "", config_proto = "", executor_type = ""} : (tensor<f32>, tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}
// CHECK-LABEL: func private @wrapper
// CHECK-NEXT: "tf.BatchFunction"(%arg0, %arg1, %arg2)
func.func private @wrapper(%x: tensor<f32>, %v: tensor<!tf_type.resource<tensor<f32>>>, %c: tensor<f32>) -> tensor<f32> {
  %0 = "tf.BatchFunction"(%x, %v, %c) {f = @batched, num_batch_threads = 2, max_batch_size = 8, batch_timeout_micros = 500, operandSegmentSizes = array<i32: 1, 2>} : (tensor<f32>, tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}
// CHECK-LABEL: func private @batched
// CHECK-NEXT: %[[V:.*]] = "tf.VarHandleOp"() <{container = "", shared_name = "v"}>
// CHECK-NEXT: %[[C:.*]] = "tf.Const"() <{value = dense<2.0
// CHECK-NEXT: "tf.AddV2"(%[[C]], %[[C]])
// CHECK-NEXT: "tf_device.cluster"
// CHECK-NEXT: "tf.ReadVariableOp"(%[[V]])
// CHECK: "tf.If"(%arg0, %[[V]])
func.func private @batched(%x: tensor<f32>, %v: tensor<!tf_type.resource<tensor<f32>>>, %c: tensor<f32>) -> tensor<f32> {
  %0 = "tf.AddV2"(%c, %c) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  "tf_device.cluster"() ({
    %1 = "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
    tf_device.return
  }) : () -> ()
  %2 = "tf.If"(%x, %v) {then_branch = @branch, else_branch = @branch, is_stateless = false} : (tensor<f32>, tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
  return %2 : tensor<f32>
}
// CHECK-LABEL: func private @branch
// CHECK-NEXT: %[[V:.*]] = "tf.VarHandleOp"
// CHECK-NEXT: "tf.ReadVariableOp"(%[[V]])
func.func private @branch(%v: tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32> {
  %0 = "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
  return %0 : tensor<f32>
}

// -----

func.func @main() {
  %c = "tf.Const"() {value = dense<2.0> : tensor<f32>} : () -> tensor<f32>
  %anonymous = "tf.VarHandleOp"() {shared_name = "cd2c89b7-88b7-44c8-ad83-06c2a9158347"} : () -> tensor<!tf_type.resource<tensor<f32>>>
  %table = "tf.HashTableV2"() {key_dtype = i32, value_dtype = i32} : () -> tensor<!tf_type.resource<tensor<f32>>>
  %0 = "tf.BatchFunction"(%c, %anonymous, %table) {f = @not_invariant, num_batch_threads = 2, max_batch_size = 8, batch_timeout_micros = 500, operandSegmentSizes = array<i32: 1, 2>} : (tensor<f32>, tensor<!tf_type.resource<tensor<f32>>>, tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
  %1 = "tf.StatefulPartitionedCall"(%c) {f = @public, config = "", config_proto = "", executor_type = ""} : (tensor<f32>) -> tensor<f32>
  %2 = "tf.StatefulPartitionedCall"(%c) {f = @twice, config = "", config_proto = "", executor_type = ""} : (tensor<f32>) -> tensor<f32>
  %3 = "tf.StatefulPartitionedCall"(%c) {f = @twice, config = "", config_proto = "", executor_type = ""} : (tensor<f32>) -> tensor<f32>
  %4 = "tf.StatefulPartitionedCall"(%c) {f = @compiled, _XlaMustCompile = true, config = "", config_proto = "", executor_type = ""} : (tensor<f32>) -> tensor<f32>
  %5 = "tf.StatefulPartitionedCall"(%c) {f = @unranked, config = "", config_proto = "", executor_type = ""} : (tensor<f32>) -> tensor<*xf32>
  return
}
// CHECK-LABEL: func private @not_invariant
// CHECK-NEXT: "tf.AssignVariableOp"(%arg1, %arg0)
// CHECK-NEXT: "tf.LookupTableSizeV2"(%arg2)
func.func private @not_invariant(%batch: tensor<f32>, %anonymous: tensor<!tf_type.resource<tensor<f32>>>, %table: tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32> {
  "tf.AssignVariableOp"(%anonymous, %batch) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
  %0 = "tf.LookupTableSizeV2"(%table) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<i64>
  return %batch : tensor<f32>
}
// CHECK-LABEL: func @public
// CHECK-NEXT: "tf.Neg"(%arg0)
func.func @public(%x: tensor<f32>) -> tensor<f32> {
  %r = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
  return %r : tensor<f32>
}
// CHECK-LABEL: func private @twice
// CHECK-NEXT: "tf.Neg"(%arg0)
func.func private @twice(%x: tensor<f32>) -> tensor<f32> {
  %r = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
  return %r : tensor<f32>
}
// CHECK-LABEL: func private @compiled
// CHECK-NEXT: "tf.Neg"(%arg0)
func.func private @compiled(%x: tensor<f32>) -> tensor<f32> {
  %r = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
  return %r : tensor<f32>
}
// CHECK-LABEL: func private @unranked
// CHECK-NEXT: %[[C:.*]] = "tf.Const"
// CHECK-NEXT: "tf.Neg"(%[[C]]) : (tensor<f32>) -> tensor<*xf32>
// CHECK-NEXT: return %arg0
func.func private @unranked(%x: tensor<*xf32>) -> tensor<*xf32> {
  %0 = "tf.Neg"(%x) : (tensor<*xf32>) -> tensor<*xf32>
  return %x : tensor<*xf32>
}

// -----

func.func @main() {
  tf_executor.graph {
    %v, %c0 = tf_executor.island wraps "tf.VarHandleOp"() {shared_name = "v"} : () -> tensor<!tf_type.resource<tensor<f32>>>
    %c1 = tf_executor.island wraps "tf.StatefulPartitionedCall"(%v) {f = @graph, config = "", config_proto = "", executor_type = ""} : (tensor<!tf_type.resource<tensor<f32>>>) -> ()
    tf_executor.fetch %c1 : !tf_executor.control
  }
  return
}
// CHECK-LABEL: func private @graph
// CHECK-NEXT: tf_executor.graph
// CHECK-NEXT: %[[V:.*]], %{{.*}} = tf_executor.island wraps "tf.VarHandleOp"
// CHECK-NEXT: tf_executor.island wraps "tf.ReadVariableOp"(%[[V]])
func.func private @graph(%v: tensor<!tf_type.resource<tensor<f32>>>) {
  tf_executor.graph {
    %0, %c = tf_executor.island wraps "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
    tf_executor.fetch %c : !tf_executor.control
  }
  return
}
