// RUN: tfc-opt %s -tf-shape-inference | FileCheck %s

!ints = tensor<*xi32>
!one = tensor<1xi32>

// reshape(x, concat([shape(x)[0]], [prod(shape(x)[1:])]))
// CHECK-LABEL: func @flatten
// CHECK-SAME: -> tensor<?x12xf32>
func.func @flatten(%x: tensor<?x3x4xf32>) -> tensor<*xf32> {
  %zero = arith.constant dense<0> : !one
  %one = arith.constant dense<1> : !one
  %axis = arith.constant dense<0> : tensor<i32>
  %shape = "tf.Shape"(%x) : (tensor<?x3x4xf32>) -> !ints
  %batch = "tf.StridedSlice"(%shape, %zero, %one, %one) {shrink_axis_mask = 1}
      : (!ints, !one, !one, !one) -> !ints
  %rest = "tf.StridedSlice"(%shape, %one, %zero, %one) {end_mask = 1}
      : (!ints, !one, !one, !one) -> !ints
  %first = "tf.Pack"(%batch) : (!ints) -> !ints
  %second = "tf.Prod"(%rest, %zero) {keep_dims = true} : (!ints, !one) -> !ints
  %sizes = "tf.ConcatV2"(%first, %second, %axis) : (!ints, !ints, tensor<i32>) -> !ints
  %0 = "tf.Reshape"(%x, %sizes) : (tensor<?x3x4xf32>, !ints) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}

// The gradient of a mean over the last axis rebuilds the kept shape like this.
// CHECK-LABEL: func @kept_shape
// CHECK-SAME: -> tensor<?x3x1xf32>
func.func @kept_shape(%x: tensor<?x3x4xf32>, %fill: tensor<f32>) -> tensor<*xf32> {
  %zero = arith.constant dense<0> : tensor<i32>
  %one = arith.constant dense<1> : tensor<i32>
  %last = arith.constant dense<-1> : tensor<i32>
  %shape = "tf.Shape"(%x) : (tensor<?x3x4xf32>) -> !ints
  %rank = "tf.Size"(%shape) : (!ints) -> !ints
  %axes = "tf.Range"(%zero, %rank, %one) : (tensor<i32>, !ints, tensor<i32>) -> !ints
  %axis = "tf.FloorMod"(%last, %rank) : (tensor<i32>, !ints) -> !ints
  %sizes = "tf.DynamicStitch"(%axes, %axis, %shape, %one)
      : (!ints, !ints, !ints, tensor<i32>) -> !ints
  %0 = "tf.BroadcastTo"(%fill, %sizes) : (tensor<f32>, !ints) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}

// CHECK-LABEL: func @no_value_from_overflow
// CHECK-SAME: -> (tensor<?xf32>, tensor<?xf32>)
func.func @no_value_from_overflow(%fill: tensor<f32>) -> (tensor<*xf32>, tensor<*xf32>) {
  %large = arith.constant dense<65537> : !one
  %zero = arith.constant dense<0> : !one
  %wraps = "tf.Mul"(%large, %large) : (!one, !one) -> !ints
  %fails = "tf.FloorDiv"(%large, %zero) : (!one, !one) -> !ints
  %0 = "tf.Fill"(%wraps, %fill) : (!ints, tensor<f32>) -> tensor<*xf32>
  %1 = "tf.Fill"(%fails, %fill) : (!ints, tensor<f32>) -> tensor<*xf32>
  return %0, %1 : tensor<*xf32>, tensor<*xf32>
}
