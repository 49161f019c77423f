// RUN: tfc-opt %s -tf-tensor-list-ops-decomposition -split-input-file -verify-diagnostics

!i = tensor<i32>
func.func @main(%k: !i) {
  %n = "tf.Const"() {value = dense<3> : !i} : () -> !i
  // expected-error @+1 {{unknown tensor list element shape}}
  %0 = "tf.TensorListReserve"(%k, %n) : (!i, !i) -> tensor<!tf_type.variant<tensor<*xf32>>>
  return
}

// -----

!l = tensor<!tf_type.variant<tensor<2xf32>>>
func.func @main(%rows: tensor<?x2xf32>) {
  %shape = "tf.Const"() {value = dense<2> : tensor<1xi32>} : () -> tensor<1xi32>
  // expected-error @+1 {{TensorListFromTensorOp input has unknown shape.}}
  %0 = "tf.TensorListFromTensor"(%rows, %shape) : (tensor<?x2xf32>, tensor<1xi32>) -> !l
  return
}

// -----

!l = tensor<!tf_type.variant<tensor<2xf32>>>
!e = tensor<2xf32>
!i = tensor<i32>
func.func @main(%x: !e) {
  %shape = "tf.Const"() {value = dense<2> : tensor<1xi32>} : () -> tensor<1xi32>
  %n = "tf.Const"() {value = dense<3> : !i} : () -> !i
  %fixed = "tf.TensorListReserve"(%shape, %n) : (tensor<1xi32>, !i) -> !l
  // expected-error @+1 {{cannot push on a fixed-size tensor list}}
  %0 = "tf.TensorListPushBack"(%fixed, %x) : (!l, !e) -> !l
  return
}

// -----

!l = tensor<!tf_type.variant<tensor<2xf32>>>
!e = tensor<2xf32>
!i = tensor<i32>
func.func @main() {
  %shape = "tf.Const"() {value = dense<2> : tensor<1xi32>} : () -> tensor<1xi32>
  %n = "tf.Const"() {value = dense<3> : !i} : () -> !i
  %fixed = "tf.TensorListReserve"(%shape, %n) : (tensor<1xi32>, !i) -> !l
  // expected-error @+1 {{cannot pop on a fixed-size tensor list}}
  %0, %1 = "tf.TensorListPopBack"(%fixed, %shape) : (!l, tensor<1xi32>) -> (!l, !e)
  return
}

// -----

!l = tensor<!tf_type.variant<tensor<2xf32>>>
!e = tensor<2xf32>
!i = tensor<i32>
func.func @main(%k: !i, %x: !e) {
  %shape = "tf.Const"() {value = dense<2> : tensor<1xi32>} : () -> tensor<1xi32>
  %n = "tf.Const"() {value = dense<3> : !i} : () -> !i
  %fixed = "tf.TensorListReserve"(%shape, %n) : (tensor<1xi32>, !i) -> !l
  // expected-error @+1 {{cannot resize a fixed-size tensor list}}
  %0 = "tf.TensorListSetItem"(%fixed, %k, %x) {resize_if_index_out_of_bounds = true} : (!l, !i, !e) -> !l
  return
}

// -----

!l = tensor<!tf_type.variant<tensor<2xf32>>>
!i = tensor<i32>
func.func @main(%rows: tensor<?x2xf32>) {
  %shape = "tf.Const"() {value = dense<2> : tensor<1xi32>} : () -> tensor<1xi32>
  %n = "tf.Const"() {value = dense<3> : !i} : () -> !i
  %fixed = "tf.TensorListReserve"(%shape, %n) : (tensor<1xi32>, !i) -> !l
  %beyond = "tf.Const"() {value = dense<[0, 3]> : tensor<2xi32>} : () -> tensor<2xi32>
  // expected-error @+1 {{cannot resize a fixed-size tensor list}}
  %0 = "tf.TensorListScatterIntoExistingList"(%fixed, %rows, %beyond) : (!l, tensor<?x2xf32>, tensor<2xi32>) -> !l
  return
}

// -----

!l = tensor<!tf_type.variant<tensor<2xf32>>>
!e = tensor<2xf32>
func.func @main(%x: !e, %other: !l) {
  // expected-error @+1 {{found tf.TensorListPushBack on unknown TensorList.}}
  %0 = "tf.TensorListPushBack"(%other, %x) : (!l, !e) -> !l
  return
}

// -----

!l = tensor<!tf_type.variant<tensor<2xf32>>>
!e = tensor<2xf32>
func.func @main(%other: !l) {
  %shape = "tf.Const"() {value = dense<2> : tensor<1xi32>} : () -> tensor<1xi32>
  // expected-error @+1 {{found tf.TensorListPopBack on unknown TensorList.}}
  %0, %1 = "tf.TensorListPopBack"(%other, %shape) : (!l, tensor<1xi32>) -> (!l, !e)
  return
}

// -----

!l = tensor<!tf_type.variant<tensor<2xf32>>>
!i = tensor<i32>
func.func @main(%other: !l) {
  // expected-error @+1 {{found tf.TensorListLength on unknown TensorList.}}
  %0 = "tf.TensorListLength"(%other) : (!l) -> !i
  return
}

// -----

!l = tensor<!tf_type.variant<tensor<2xf32>>>
!e = tensor<2xf32>
!i = tensor<i32>
func.func @main(%k: !i, %other: !l) {
  %shape = "tf.Const"() {value = dense<2> : tensor<1xi32>} : () -> tensor<1xi32>
  // expected-error @+1 {{found tf.TensorListGetItemOp on unknown TensorList.}}
  %0 = "tf.TensorListGetItem"(%other, %k, %shape) : (!l, !i, tensor<1xi32>) -> !e
  return
}

// -----

!l = tensor<!tf_type.variant<tensor<2xf32>>>
!e = tensor<2xf32>
!i = tensor<i32>
func.func @main(%k: !i, %x: !e, %other: !l) {
  // expected-error @+1 {{found tf.TensorListSetItemOp on unknown TensorList.}}
  %0 = "tf.TensorListSetItem"(%other, %k, %x) : (!l, !i, !e) -> !l
  return
}

// -----

!l = tensor<!tf_type.variant<tensor<2xf32>>>
func.func @main(%other: !l) {
  %shape = "tf.Const"() {value = dense<2> : tensor<1xi32>} : () -> tensor<1xi32>
  // expected-error @+1 {{unknown tensor list}}
  %0 = "tf.TensorListStack"(%other, %shape) : (!l, tensor<1xi32>) -> tensor<*xf32>
  return
}

// -----

!l = tensor<!tf_type.variant<tensor<2xf32>>>
!i = tensor<i32>
func.func @main(%other: !l) {
  %shape = "tf.Const"() {value = dense<2> : tensor<1xi32>} : () -> tensor<1xi32>
  %n = "tf.Const"() {value = dense<3> : !i} : () -> !i
  %fixed = "tf.TensorListReserve"(%shape, %n) : (tensor<1xi32>, !i) -> !l
  // expected-error @+1 {{needs tensor lists of one shape}}
  %0 = "tf.AddN"(%fixed, %other) : (!l, !l) -> !l
  return
}

// -----

!l = tensor<!tf_type.variant<tensor<2xf32>>>
!e = tensor<2xf32>
!i = tensor<i32>
func.func @main(%k: !i) {
  %shape = "tf.Const"() {value = dense<2> : tensor<1xi32>} : () -> tensor<1xi32>
  %none = "tf.Const"() {value = dense<0> : !i} : () -> !i
  %0 = "tf.TensorListReserve"(%shape, %none) : (tensor<1xi32>, !i) -> !l
  // expected-error @+1 {{cannot be decomposed: }}
  %1 = "tf.TensorListGetItem"(%0, %k, %shape) : (!l, !i, tensor<1xi32>) -> !e
  return
}

// -----

!l = tensor<!tf_type.variant<tensor<2xf32>>>
!i = tensor<i32>
func.func @main(%k: !i, %other: !l) {
  %shape = "tf.Const"() {value = dense<2> : tensor<1xi32>} : () -> tensor<1xi32>
  %n = "tf.Const"() {value = dense<3> : !i} : () -> !i
  %fixed = "tf.TensorListReserve"(%shape, %n) : (tensor<1xi32>, !i) -> !l
  // expected-error @+1 {{branches do not give tensor lists of one shape as result #0}}
  %0 = "tf.If"(%k, %fixed, %other) {then_branch = @first, else_branch = @second, is_stateless = true} : (!i, !l, !l) -> !l
  return
}
func.func private @first(%a: !l, %b: !l) -> !l {
  return %a : !l
}
func.func private @second(%a: !l, %b: !l) -> !l {
  return %b : !l
}

// -----

!l = tensor<!tf_type.variant<tensor<2xf32>>>
!i = tensor<i32>
func.func @main() {
  %shape = "tf.Const"() {value = dense<2> : tensor<1xi32>} : () -> tensor<1xi32>
  %n = "tf.Const"() {value = dense<3> : !i} : () -> !i
  %fixed = "tf.TensorListReserve"(%shape, %n) : (tensor<1xi32>, !i) -> !l
  // expected-error @+1 {{does not carry one sort of tensor list in loop variable #0}}
  %0 = "tf.While"(%fixed) {cond = @test, body = @replace, is_stateless = false} : (!l) -> !l
  return
}
func.func private @test(%a: !l) -> !i {
  %0 = "tf.Opaque"() : () -> !i
  return %0 : !i
}
func.func private @replace(%a: !l) -> !l {
  %0 = "tf.Opaque"() : () -> !l
  return %0 : !l
}
