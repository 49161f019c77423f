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

// CHECK-LABEL: func @wraps_or_fails
// CHECK-SAME: -> (tensor<131073xf32>, tensor<?xf32>)
func.func @wraps_or_fails(%fill: tensor<f32>) -> (tensor<*xf32>, tensor<*xf32>) {
  %large = arith.constant dense<65537> : !one
  %zero = arith.constant dense<0> : !one
  %wraps = "tf.Mul"(%large, %large) : (!one, !one) -> !ints
  %fails = "tf.FloorDiv"(%large, %zero) : (!one, !one) -> !ints
  %0 = "tf.Fill"(%wraps, %fill) : (!ints, tensor<f32>) -> tensor<*xf32>
  %1 = "tf.Fill"(%fails, %fill) : (!ints, tensor<f32>) -> tensor<*xf32>
  return %0, %1 : tensor<*xf32>, tensor<*xf32>
}

// CHECK-LABEL: func @evaluated
// CHECK-SAME: -> (tensor<1x2x3x1xf32>, tensor<3x2xf32>, tensor<2x3xf32>, tensor<2x3xf32>)
func.func @evaluated(%x: tensor<6xf32>)
    -> (tensor<*xf32>, tensor<*xf32>, tensor<*xf32>, tensor<*xf32>) {
  %sizes = arith.constant dense<[2, 3]> : tensor<2xi32>
  %padding = arith.constant dense<1> : tensor<1x2xi32>
  %one = arith.constant dense<1> : tensor<i32>
  %padded = "tf.PadV2"(%sizes, %padding, %one)
      : (tensor<2xi32>, tensor<1x2xi32>, tensor<i32>) -> !ints
  %0 = "tf.Reshape"(%x, %padded) : (tensor<6xf32>, !ints) -> tensor<*xf32>

  %places = arith.constant dense<[[1], [0]]> : tensor<2x1xi32>
  %swapped = "tf.TensorScatterUpdate"(%sizes, %places, %sizes)
      : (tensor<2xi32>, tensor<2x1xi32>, tensor<2xi32>) -> !ints
  %1 = "tf.Reshape"(%x, %swapped) : (tensor<6xf32>, !ints) -> tensor<*xf32>

  %mask = arith.constant dense<[false, false, true, true]> : tensor<4xi1>
  %found = "tf.Where"(%mask) : (tensor<4xi1>) -> tensor<*xi64>
  %flat = "tf.Squeeze"(%found) {squeeze_dims = [1]} : (tensor<*xi64>) -> tensor<*xi64>
  %2 = "tf.Reshape"(%x, %flat) : (tensor<6xf32>, tensor<*xi64>) -> tensor<*xf32>

  %squares = arith.constant dense<[4.0, 9.0]> : tensor<2xf32>
  %roots = "tf.Sqrt"(%squares) : (tensor<2xf32>) -> tensor<*xf32>
  %sides = "tf.Cast"(%roots) : (tensor<*xf32>) -> !ints
  %3 = "tf.Reshape"(%x, %sides) : (tensor<6xf32>, !ints) -> tensor<*xf32>
  return %0, %1, %2, %3 : tensor<*xf32>, tensor<*xf32>, tensor<*xf32>, tensor<*xf32>
}

// CHECK-LABEL: func @float_changes_in_a_loop
// CHECK-SAME: -> tensor<?xf32>
func.func @float_changes_in_a_loop(%c: tensor<i1>, %fill: tensor<f32>) -> tensor<*xf32> {
  %start = arith.constant dense<16.0> : tensor<1xf32>
  %0 = "tf.WhileRegion"(%start) ({
  ^bb0(%a: tensor<1xf32>):
    "tf.Yield"(%c) : (tensor<i1>) -> ()
  }, {
  ^bb0(%a: tensor<1xf32>):
    %root = "tf.Sqrt"(%a) : (tensor<1xf32>) -> tensor<1xf32>
    "tf.Yield"(%root) : (tensor<1xf32>) -> ()
  }) {is_stateless = true} : (tensor<1xf32>) -> tensor<1xf32>
  %size = "tf.Cast"(%0) : (tensor<1xf32>) -> !ints
  %1 = "tf.Fill"(%size, %fill) : (!ints, tensor<f32>) -> tensor<*xf32>
  return %1 : tensor<*xf32>
}
