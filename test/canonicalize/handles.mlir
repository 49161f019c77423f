// RUN: tfc-opt %s -canonicalize | FileCheck %s

// CHECK-LABEL: func @read_through_cast(
func.func @read_through_cast(%v: tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32> {
  // CHECK-NEXT: %0 = "tf.ReadVariableOp"(%arg0) :
  // CHECK-NEXT: return %0
  %h = "tf.Cast"(%v) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<*x!tf_type.resource>
  %r = "tf.ReadVariableOp"(%h) : (tensor<*x!tf_type.resource>) -> tensor<f32>
  return %r : tensor<f32>
}

// CHECK-LABEL: func @cast_with_a_writer_stays(
func.func @cast_with_a_writer_stays(%v: tensor<!tf_type.resource<tensor<f32>>>, %x: tensor<f32>) -> tensor<f32> {
  // CHECK-NEXT: %0 = "tf.Cast"(%arg0) :
  // CHECK-NEXT: "tf.AssignVariableOp"(%0, %arg1) :
  // CHECK-NEXT: %1 = "tf.ReadVariableOp"(%0) :
  // CHECK-NEXT: return %1
  %h = "tf.Cast"(%v) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<*x!tf_type.resource>
  "tf.AssignVariableOp"(%h, %x) : (tensor<*x!tf_type.resource>, tensor<f32>) -> ()
  %r = "tf.ReadVariableOp"(%h) : (tensor<*x!tf_type.resource>) -> tensor<f32>
  return %r : tensor<f32>
}

// CHECK-LABEL: func @unused_initialization_test(
func.func @unused_initialization_test(%v: tensor<!tf_type.resource<tensor<f32>>>) {
  // CHECK-NEXT: return
  %r = "tf.VarIsInitializedOp"(%v) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<i1>
  return
}

// CHECK-LABEL: func @items_of_a_list(
func.func @items_of_a_list(%x: tensor<4x2xf32>) -> tensor<2xf32> {
  // CHECK-DAG: %[[C0:.*]] = "tf.Const"() <{value = dense<3> : tensor<i32>}>
  // CHECK-DAG: %[[C1:.*]] = "tf.Const"() <{value = dense<0> : tensor<i32>}>
  // CHECK: %0 = "tf.GatherV2"(%arg0, %[[C0]], %[[C1]]) <{batch_dims = 0 : i64}> :
  // CHECK-NEXT: return %0
  %shape = "tf.Const"() {value = dense<2> : tensor<1xi32>} : () -> tensor<1xi32>
  %i = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
  %l = "tf.TensorListFromTensor"(%x, %shape) : (tensor<4x2xf32>, tensor<1xi32>) -> tensor<!tf_type.variant<tensor<2xf32>>>
  %r = "tf.TensorListGetItem"(%l, %i, %shape) : (tensor<!tf_type.variant<tensor<2xf32>>>, tensor<i32>, tensor<1xi32>) -> tensor<2xf32>
  return %r : tensor<2xf32>
}

// CHECK-LABEL: func @list_with_another_user_stays(
func.func @list_with_another_user_stays(%x: tensor<4x2xf32>, %i: tensor<i32>) -> (tensor<2xf32>, tensor<!tf_type.variant<tensor<2xf32>>>) {
  // CHECK-DAG: %[[C0:.*]] = "tf.Const"() <{value = dense<2> : tensor<1xi32>}>
  // CHECK: %0 = "tf.TensorListFromTensor"(%arg0, %[[C0]]) :
  // CHECK-NEXT: %1 = "tf.TensorListGetItem"(%0, %arg1, %[[C0]]) :
  // CHECK-NEXT: return %1, %0
  %shape = "tf.Const"() {value = dense<2> : tensor<1xi32>} : () -> tensor<1xi32>
  %l = "tf.TensorListFromTensor"(%x, %shape) : (tensor<4x2xf32>, tensor<1xi32>) -> tensor<!tf_type.variant<tensor<2xf32>>>
  %r = "tf.TensorListGetItem"(%l, %i, %shape) : (tensor<!tf_type.variant<tensor<2xf32>>>, tensor<i32>, tensor<1xi32>) -> tensor<2xf32>
  return %r, %l : tensor<2xf32>, tensor<!tf_type.variant<tensor<2xf32>>>
}

// CHECK-LABEL: func @users_share_one_table(
func.func @users_share_one_table(%file: tensor<!tf_type.string>, %key: tensor<!tf_type.string>, %absent: tensor<i64>) -> (tensor<i64>, tensor<i64>) {
  // CHECK-NEXT: %0 = "tf.HashTableV2"() <{container = "", key_dtype = !tf_type.string, shared_name = "", use_node_name_sharing = false, value_dtype = i64}> :
  // CHECK-NEXT: "tf.InitializeTableFromTextFileV2"(%0, %arg0) <{delimiter = "\09", key_index = -2 : i64, offset = 0 : i64, value_index = -1 : i64, vocab_size = -1 : i64}> :
  // CHECK-NEXT: %1 = "tf.LookupTableSizeV2"(%0) :
  // CHECK-NEXT: %2 = "tf.LookupTableFindV2"(%0, %arg1, %arg2) :
  // CHECK-NEXT: return %1, %2
  %t = "tf.HashTable"() {key_dtype = !tf_type.string, value_dtype = i64} : () -> tensor<*x!tf_type.stringref>
  "tf.InitializeTableFromTextFile"(%t, %file) {key_index = -2, value_index = -1} : (tensor<*x!tf_type.stringref>, tensor<!tf_type.string>) -> ()
  %n = "tf.LookupTableSize"(%t) : (tensor<*x!tf_type.stringref>) -> tensor<i64>
  %v = "tf.LookupTableFind"(%t, %key, %absent) : (tensor<*x!tf_type.stringref>, tensor<!tf_type.string>, tensor<i64>) -> tensor<i64>
  return %n, %v : tensor<i64>, tensor<i64>
}

// CHECK-LABEL: func @table_with_another_user_stays(
func.func @table_with_another_user_stays() -> (tensor<i64>, tensor<*x!tf_type.stringref>) {
  // CHECK-NEXT: %0 = "tf.HashTable"() <{key_dtype = !tf_type.string, value_dtype = i64}> :
  // CHECK-NEXT: %1 = "tf.LookupTableSize"(%0) :
  // CHECK-NEXT: return %1, %0
  %t = "tf.HashTable"() {key_dtype = !tf_type.string, value_dtype = i64} : () -> tensor<*x!tf_type.stringref>
  %n = "tf.LookupTableSize"(%t) : (tensor<*x!tf_type.stringref>) -> tensor<i64>
  return %n, %t : tensor<i64>, tensor<*x!tf_type.stringref>
}
