// RUN: tfc-opt %s -tf-tensor-list-ops-decomposition -split-input-file -verify-diagnostics \
// RUN:   | FileCheck %s --implicit-check-not=tf.TensorList --implicit-check-not=tf_type.variant

!l = tensor<!tf_type.variant<tensor<2xf32>>>
!e = tensor<2xf32>
!i = tensor<i32>
// A map: row i of the result is the sine of row i of the argument.
// CHECK-LABEL: func @main(
// CHECK: %[[FIRST:.*]] = "tf.Const"() <{value = dense<0> : tensor<i32>
// CHECK: %[[IN:.*]] = "tf.Identity"(%arg0)
// CHECK: %[[ZEROS:.*]] = "tf.BroadcastTo"
// CHECK: %[[LOOP:.*]]:5 = "tf.While"(%[[IN]], %[[ZEROS]], %[[FIRST]],
// CHECK-NEXT: return %[[LOOP]]#1 : tensor<5x2xf32>
func.func @main(%x: tensor<5x2xf32>) -> tensor<5x2xf32> {
  %shape = "tf.Const"() {value = dense<2> : tensor<1xi32>} : () -> tensor<1xi32>
  %n = "tf.Const"() {value = dense<5> : !i} : () -> !i
  %first = "tf.Const"() {value = dense<0> : !i} : () -> !i
  %in = "tf.TensorListFromTensor"(%x, %shape) : (tensor<5x2xf32>, tensor<1xi32>) -> !l
  %out = "tf.TensorListReserve"(%shape, %n) : (tensor<1xi32>, !i) -> !l
  %0, %1, %2 = "tf.While"(%in, %out, %first) {body = @next, cond = @more, is_stateless = true} : (!l, !l, !i) -> (!l, !l, !i)
  %y = "tf.TensorListStack"(%1, %shape) : (!l, tensor<1xi32>) -> tensor<5x2xf32>
  return %y : tensor<5x2xf32>
}
// CHECK-LABEL: func private @more(%arg0: tensor<5x2xf32>, %arg1: tensor<5x2xf32>,
// CHECK-NEXT: %[[LENGTH:.*]] = "tf.Const"() <{value = dense<5>
// CHECK-NEXT: "tf.Less"(%arg2, %[[LENGTH]])
func.func private @more(%in: !l, %out: !l, %k: !i) -> tensor<i1> {
  %n = "tf.TensorListLength"(%in) : (!l) -> !i
  %0 = "tf.Less"(%k, %n) : (!i, !i) -> tensor<i1>
  return %0 : tensor<i1>
}
// CHECK-LABEL: func private @next(
// CHECK: %[[FROM:.*]] = "tf.Reshape"(%arg2,
// CHECK: %[[START:.*]] = "tf.ConcatV2"(%[[FROM]],
// CHECK-NEXT: %[[ROW:.*]] = "tf.Slice"(%arg0, %[[START]],
// CHECK: %[[ITEM:.*]] = "tf.Reshape"(%[[ROW]],
// CHECK-NEXT: %[[SINE:.*]] = "tf.Sin"(%[[ITEM]])
// CHECK: %[[TO:.*]] = "tf.Reshape"(%arg2,
// CHECK: %[[UPDATE:.*]] = "tf.Reshape"(%[[SINE]],
// CHECK: %[[PLACE:.*]] = "tf.ConcatV2"(%[[TO]],
// CHECK-NEXT: %[[OUT:.*]] = "tf.XlaDynamicUpdateSlice"(%arg1, %[[UPDATE]], %[[PLACE]])
// CHECK: return %arg0, %[[OUT]], %{{.*}}, %arg3, %arg4
func.func private @next(%in: !l, %out: !l, %k: !i) -> (!l, !l, !i) {
  %shape = "tf.Const"() {value = dense<2> : tensor<1xi32>} : () -> tensor<1xi32>
  %item = "tf.TensorListGetItem"(%in, %k, %shape) : (!l, !i, tensor<1xi32>) -> !e
  %sine = "tf.Sin"(%item) : (!e) -> !e
  %set = "tf.TensorListSetItem"(%out, %k, %sine) : (!l, !i, !e) -> !l
  %one = "tf.Const"() {value = dense<1> : !i} : () -> !i
  %later = "tf.AddV2"(%k, %one) : (!i, !i) -> !i
  return %in, %set, %later : !l, !l, !i
}

// -----

!l = tensor<!tf_type.variant<tensor<2xf32>>>
!e = tensor<2xf32>
!i = tensor<i32>
// A list that is not full stacks only its elements, and what was popped does not come back.
// CHECK-LABEL: func @main(
// CHECK: %[[PUSHED:.*]] = "tf.XlaDynamicUpdateSlice"
// CHECK: %[[ONE:.*]] = "tf.AddV2"
// CHECK: %[[SIZES:.*]] = "tf.ConcatV2"(%[[ONE]],
// CHECK-NEXT: %[[USED:.*]] = "tf.Slice"(%[[PUSHED]], %{{.*}}, %[[SIZES]])
// CHECK-NEXT: %[[POPPED:.*]] = "tf.Identity"(%[[PUSHED]])
// CHECK: %[[NONE:.*]] = "tf.Sub"(%[[ONE]],
// CHECK: %[[LIVE:.*]] = "tf.Less"(%{{.*}}, %[[NONE]])
// CHECK: %[[CLEARED:.*]] = "tf.SelectV2"(%[[LIVE]], %[[POPPED]],
// CHECK: "tf.TensorScatterUpdate"(%[[CLEARED]],
// CHECK: %[[GROWN:.*]] = "tf.Maximum"(%[[NONE]],
// CHECK: %[[LENGTH:.*]] = "tf.Reshape"(%[[GROWN]],
// CHECK-NEXT: return %[[USED]], %[[LENGTH]]
func.func @main(%x: !e, %row: tensor<1x2xf32>, %ids: tensor<1xi32>) -> (tensor<?x2xf32>, !i) {
  %shape = "tf.Const"() {value = dense<2> : tensor<1xi32>} : () -> tensor<1xi32>
  %n = "tf.Const"() {value = dense<5> : !i} : () -> !i
  %empty = "tf.EmptyTensorList"(%shape, %n) : (tensor<1xi32>, !i) -> !l
  %pushed = "tf.TensorListPushBack"(%empty, %x) : (!l, !e) -> !l
  %used = "tf.TensorListStack"(%pushed, %shape) : (!l, tensor<1xi32>) -> tensor<?x2xf32>
  %popped, %last = "tf.TensorListPopBack"(%pushed, %shape) : (!l, tensor<1xi32>) -> (!l, !e)
  %grown = "tf.TensorListScatterIntoExistingList"(%popped, %row, %ids) : (!l, tensor<1x2xf32>, tensor<1xi32>) -> !l
  %length = "tf.TensorListLength"(%grown) : (!l) -> !i
  return %used, %length : tensor<?x2xf32>, !i
}

// -----

!l = tensor<!tf_type.variant<tensor<2xf32>>>
!e = tensor<2xf32>
!i = tensor<i32>
// The element shape comes from what is put in.
// CHECK-LABEL: func @main(
// CHECK: %[[SET:.*]] = "tf.XlaDynamicUpdateSlice"{{.*}} -> tensor<5x2xf32>
// CHECK-NEXT: %[[ZEROS:.*]] = "tf.ZerosLike"(%[[SET]])
// CHECK-NEXT: %[[SUM:.*]] = "tf.AddN"(%[[SET]], %[[ZEROS]])
// CHECK: %[[ROWS:.*]] = "tf.GatherV2"(%[[SUM]], %arg2,
// CHECK-NEXT: %[[SHAPE:.*]] = "tf.Const"() <{value = dense<2> : tensor<1xi64>
// CHECK-NEXT: return %[[ROWS]], %[[SHAPE]]
func.func @main(%x: !e, %k: !i, %ids: tensor<4xi32>) -> (tensor<4x2xf32>, tensor<1xi64>) {
  %n = "tf.Const"() {value = dense<5> : !i} : () -> !i
  %open = "tf.TensorListReserve"(%k, %n) : (!i, !i) -> tensor<!tf_type.variant<tensor<*xf32>>>
  %set = "tf.TensorListSetItem"(%open, %k, %x) : (tensor<!tf_type.variant<tensor<*xf32>>>, !i, !e) -> !l
  %zeros = "tf.ZerosLike"(%set) : (!l) -> !l
  %sum = "tf.AddN"(%set, %zeros) : (!l, !l) -> !l
  %rows = "tf.TensorListGather"(%sum, %ids, %k) : (!l, tensor<4xi32>, !i) -> tensor<4x2xf32>
  %shape = "tf.TensorListElementShape"(%sum) : (!l) -> tensor<1xi64>
  return %rows, %shape : tensor<4x2xf32>, tensor<1xi64>
}

// -----

!l = tensor<!tf_type.variant<tensor<2xf32>>>
// A public callee stays for its other callers.
// CHECK-LABEL: func @main(
// CHECK: f = @same_tensorlist_decomposed
// CHECK: func @same(%arg0: tensor<!tf_type.variant<tensor<2xf32>>>) -> tensor<!tf_type.variant<tensor<2xf32>>> {
// CHECK-NEXT: return %arg0 : tensor<!tf_type.variant<tensor<2xf32>>>
// CHECK: func private @same_tensorlist_decomposed(%arg0: tensor<5x2xf32>, %arg1: tensor<1xi32>)
// CHECK-NEXT: return %arg0, %arg1
func.func @main(%x: tensor<5x2xf32>) {
  %shape = "tf.Const"() {value = dense<2> : tensor<1xi32>} : () -> tensor<1xi32>
  %in = "tf.TensorListFromTensor"(%x, %shape) : (tensor<5x2xf32>, tensor<1xi32>) -> !l
  %out = "tf.PartitionedCall"(%in) {f = @same, config = "", config_proto = "", executor_type = ""} : (!l) -> !l
  return
}
func.func @same(%list: !l) -> !l {
  return %list : !l
}
