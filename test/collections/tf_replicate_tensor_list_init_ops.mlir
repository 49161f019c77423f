// RUN: tfc-opt %s -tf-replicate-tensor-list-init-ops | FileCheck %s

!l = tensor<!tf_type.variant<tensor<*xf32>>>

// CHECK-LABEL: func @one_copy_for_each_use(
// CHECK-NEXT: %[[LAST:.*]] = "tf.TensorListReserve"(%arg0, %arg0)
// CHECK-NEXT: %[[FIRST:.*]] = "tf.TensorListReserve"(%arg0, %arg0)
// CHECK-NEXT: "tf.TensorListReserve"
// CHECK-NEXT: %[[SOLE:.*]] = "tf.EmptyTensorList"(%arg0, %arg0)
// CHECK-NEXT: "tf.EmptyTensorList"
// CHECK-NEXT: %[[SHARED:.*]] = "tf.TensorListFromTensor"
// CHECK-NEXT: return %[[FIRST]], %[[LAST]], %[[SOLE]], %[[SHARED]], %[[SHARED]]
func.func @one_copy_for_each_use(%n: tensor<i32>, %x: tensor<*xf32>) -> (!l, !l, !l, !l, !l) {
  %0 = "tf.TensorListReserve"(%n, %n) : (tensor<i32>, tensor<i32>) -> !l
  %1 = "tf.EmptyTensorList"(%n, %n) : (tensor<i32>, tensor<i32>) -> !l
  %2 = "tf.TensorListFromTensor"(%x, %n) : (tensor<*xf32>, tensor<i32>) -> !l
  return %0, %0, %1, %2, %2 : !l, !l, !l, !l, !l
}
