// RUN: tfc-opt %s -tf-shape-inference -o %t
// RUN: FileCheck %s < %t
// RUN: tfc-opt %t -tf-shape-inference | diff %t -

!list = tensor<!tf_type.variant<tensor<*xf32>>>
!any = tensor<*xf32>

// CHECK-LABEL: func @element_shape
// CHECK-SAME: -> (tensor<!tf_type.variant<tensor<?x4xf32>>>, tensor<5x?x4xf32>)
func.func @element_shape(%n: tensor<i32>) -> (!list, !any) {
  %shape = arith.constant dense<[-1, 4]> : tensor<2xi32>
  %open = arith.constant dense<-1> : tensor<i32>
  %0 = "tf.TensorListReserve"(%shape, %n) : (tensor<2xi32>, tensor<i32>) -> !list
  %1 = "tf.TensorListStack"(%0, %open) {num_elements = 5} : (!list, tensor<i32>) -> !any
  return %0, %1 : !list, !any
}

// CHECK-LABEL: func @filled_in_a_loop
// CHECK-SAME: -> tensor<?x2x4xf32>
func.func @filled_in_a_loop(%c: tensor<i1>, %x: tensor<2x4xf32>) -> !any {
  %open = arith.constant dense<-1> : tensor<i32>
  %0 = "tf.EmptyTensorList"(%open, %open) : (tensor<i32>, tensor<i32>) -> !list
  %1 = "tf.WhileRegion"(%0) ({
  ^bb0(%list: !list):
    "tf.Yield"(%c) : (tensor<i1>) -> ()
  }, {
  ^bb0(%list: !list):
    %longer = "tf.TensorListPushBack"(%list, %x) : (!list, tensor<2x4xf32>) -> !list
    "tf.Yield"(%longer) : (!list) -> ()
  }) {is_stateless = true} : (!list) -> !list
  %2 = "tf.TensorListStack"(%1, %open) : (!list, tensor<i32>) -> !any
  return %2 : !any
}

// CHECK-LABEL: func @items_vary
// CHECK-SAME: -> (tensor<?x4xf32>, tensor<*xf32>, tensor<*xf32>)
func.func @items_vary(%i: tensor<i32>, %x: tensor<2x4xf32>, %y: tensor<3x4xf32>,
                      %asked: tensor<?xi32>) -> (!any, !any, !any) {
  %open = arith.constant dense<-1> : tensor<i32>
  %0 = "tf.TensorListReserve"(%open, %i) : (tensor<i32>, tensor<i32>) -> !list
  %1 = "tf.TensorListSetItem"(%0, %i, %x) : (!list, tensor<i32>, tensor<2x4xf32>) -> !list
  %2 = "tf.TensorListSetItem"(%1, %i, %y) : (!list, tensor<i32>, tensor<3x4xf32>) -> !list
  %either = "tf.TensorListGetItem"(%2, %i, %open) : (!list, tensor<i32>, tensor<i32>) -> !any
  // An item that is not set reads as zeros of the shape that is asked for.
  %zeros = "tf.TensorListGetItem"(%1, %i, %asked) : (!list, tensor<i32>, tensor<?xi32>) -> !any
  %3 = "tf.Mystery"(%1) : (!list) -> !list
  %other = "tf.TensorListGetItem"(%3, %i, %open) : (!list, tensor<i32>, tensor<i32>) -> !any
  return %either, %zeros, %other : !any, !any, !any
}

// CHECK-LABEL: func @one_item_type
// CHECK-SAME: -> (tensor<2x3xf32>, tensor<i64>)
func.func @one_item_type(%i: tensor<i32>, %x: tensor<2x3xf32>) -> (!any, tensor<*xi64>) {
  // CHECK-NEXT: %[[OPEN:.*]] = arith.constant
  %open = arith.constant dense<-1> : tensor<i32>
  %item = "tf.Tanh"(%x) : (tensor<2x3xf32>) -> !any
  // CHECK: "tf.TensorListReserve"{{.*}} -> tensor<!tf_type.variant<tensor<2x3xf32>>>
  %0 = "tf.TensorListReserve"(%open, %i) : (tensor<i32>, tensor<i32>) -> !list
  // CHECK: "tf.TensorListSetItem"{{.*}} -> tensor<!tf_type.variant<tensor<2x3xf32>>>
  %1 = "tf.TensorListSetItem"(%0, %i, %item) : (!list, tensor<i32>, !any) -> !list
  %2 = "tf.TensorListGetItem"(%1, %i, %open) : (!list, tensor<i32>, tensor<i32>) -> !any
  // CHECK: %[[SHAPE:.*]] = "tf.Cast"(%[[OPEN]]) <{Truncate = false}> : (tensor<i32>) -> tensor<i64>
  // CHECK: return %{{.*}}, %[[SHAPE]]
  %3 = "tf.TensorListElementShape"(%1) : (!list) -> tensor<*xi64>
  return %2, %3 : !any, tensor<*xi64>
}

// CHECK-LABEL: func @reader_asks_for_another_shape
func.func @reader_asks_for_another_shape(%i: tensor<i32>, %x: tensor<2x3xf32>) {
  %open = arith.constant dense<-1> : tensor<i32>
  %other = arith.constant dense<[5, -1]> : tensor<2xi32>
  // CHECK: "tf.TensorListReserve"{{.*}} -> tensor<!tf_type.variant<tensor<*xf32>>>
  %0 = "tf.TensorListReserve"(%open, %i) : (tensor<i32>, tensor<i32>) -> !list
  %1 = "tf.TensorListSetItem"(%0, %i, %x) : (!list, tensor<i32>, tensor<2x3xf32>) -> !list
  %2 = "tf.TensorListGetItem"(%0, %i, %other) : (!list, tensor<i32>, tensor<2xi32>) -> !any
  // CHECK: "tf.TensorListElementShape"
  %3 = "tf.TensorListElementShape"(%1) : (!list) -> tensor<*xi32>
  return
}

// CHECK-LABEL: func @shape_of_either_list
func.func @shape_of_either_list(%c: tensor<i1>, %given: !list, %x: tensor<4x2xf32>) {
  %open = arith.constant dense<-1> : tensor<i32>
  // CHECK: "tf.TensorListFromTensor"{{.*}} -> tensor<!tf_type.variant<tensor<*xf32>>>
  %0 = "tf.TensorListFromTensor"(%x, %open) : (tensor<4x2xf32>, tensor<i32>) -> !list
  %1 = "tf.IfRegion"(%c) ({
    "tf.Yield"(%0) : (!list) -> ()
  }, {
    "tf.Yield"(%given) : (!list) -> ()
  }) {is_stateless = true} : (tensor<i1>) -> !list
  // CHECK: "tf.TensorListElementShape"
  %2 = "tf.TensorListElementShape"(%1) : (!list) -> tensor<*xi32>
  return
}

// CHECK-LABEL: func @tensor_array
// CHECK-SAME: -> (tensor<2x3xf32>, tensor<?x3xf32>)
func.func @tensor_array(%i: tensor<i32>) -> (!any, !any) {
  %array, %flow = "tf.TensorArrayV3"(%i) {dtype = f32, element_shape = #tf_type.shape<2x3>}
      : (tensor<i32>) -> (tensor<*x!tf_type.resource>, !any)
  %0 = "tf.TensorArrayReadV3"(%array, %i, %flow)
      : (tensor<*x!tf_type.resource>, tensor<i32>, !any) -> !any
  %1:2 = "tf.TensorArrayConcatV3"(%array, %flow)
      : (tensor<*x!tf_type.resource>, !any) -> (!any, tensor<*xi64>)
  return %0, %1#0 : !any, !any
}
