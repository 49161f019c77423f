// RUN: tfc-opt %s -tf-standard-pipeline=enable-inliner \
// RUN:   | FileCheck %s -implicit-check-not='func private'

!T = tensor<?x5xf32>

// CHECK-LABEL: func @on_flags
func.func @on_flags(%x: !T) -> !T {
  // CHECK-NEXT: %0 = "tf.Sin"(%arg0)
  // CHECK-NEXT: %1 = "tf.Cos"(%0)
  // CHECK-NEXT: %2 = "tf.Sin"(%1)
  // CHECK-NEXT: return %2
  %yes = "tf.Const"() {value = dense<true> : tensor<i1>} : () -> tensor<i1>
  %first = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %0 = "tf.If"(%yes, %x) {then_branch = @taken, else_branch = @doubled, is_stateless = true} : (tensor<i1>, !T) -> !T
  %1 = "tf.IfRegion"(%yes) ({
    %cos = "tf.Cos"(%0) : (!T) -> !T
    "tf.Yield"(%cos) : (!T) -> ()
  }, {
    "tf.Yield"(%0) : (!T) -> ()
  }) {is_stateless = true} : (tensor<i1>) -> !T
  %2 = "tf.Case"(%first, %1) {branches = [@taken, @doubled], is_stateless = true} : (tensor<i32>, !T) -> !T
  return %2 : !T
}

// The width is known although the shape is not. The result's type follows the branch.
// CHECK-LABEL: func @on_width(%arg0: tensor<?x5xf32>) -> tensor<?x5xf32>
func.func @on_width(%x: !T) -> tensor<*xf32> {
  // CHECK-NEXT: %0 = "tf.Sin"(%arg0)
  // CHECK-NEXT: return %0
  %one = "tf.Const"() {value = dense<1> : tensor<1xi32>} : () -> tensor<1xi32>
  %two = "tf.Const"() {value = dense<2> : tensor<1xi32>} : () -> tensor<1xi32>
  %five = "tf.Const"() {value = dense<5> : tensor<i32>} : () -> tensor<i32>
  %shape = "tf.Shape"(%x) : (!T) -> tensor<2xi32>
  %width = "tf.StridedSlice"(%shape, %one, %two, %one) {shrink_axis_mask = 1} : (tensor<2xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<i32>
  %fits = "tf.Equal"(%width, %five) : (tensor<i32>, tensor<i32>) -> tensor<i1>
  %0 = "tf.If"(%fits, %x) {then_branch = @taken, else_branch = @doubled, is_stateless = true} : (tensor<i1>, !T) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}

func.func private @taken(%x: !T) -> !T {
  %0 = "tf.Sin"(%x) : (!T) -> !T
  return %0 : !T
}

func.func private @doubled(%x: !T) -> tensor<*xf32> {
  %axis = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %0 = "tf.ConcatV2"(%x, %x, %axis) : (!T, !T, tensor<i32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}
