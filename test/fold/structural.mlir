// RUN: tfc-opt %s -canonicalize | FileCheck %s

// CHECK-LABEL: func @transposes
func.func @transposes(%x: tensor<2x2x2xf32>) -> (tensor<2x2x2xf32>, tensor<2x2x2xf32>, tensor<2x2x2xf32>) {
  %same = arith.constant dense<[0, 1, 2]> : tensor<3xi32>
  %left = arith.constant dense<[1, 2, 0]> : tensor<3xi32>
  %right = arith.constant dense<[2, 0, 1]> : tensor<3xi64>
  // CHECK: %[[ONCE:.*]] = "tf.Transpose"(%arg0,
  // CHECK-NEXT: %[[TWICE:.*]] = "tf.Transpose"(%[[ONCE]],
  // CHECK-NEXT: return %arg0, %arg0, %[[TWICE]]
  %0 = "tf.Transpose"(%x, %same) : (tensor<2x2x2xf32>, tensor<3xi32>) -> tensor<2x2x2xf32>
  %1 = "tf.Transpose"(%x, %left) : (tensor<2x2x2xf32>, tensor<3xi32>) -> tensor<2x2x2xf32>
  %2 = "tf.Transpose"(%1, %right) : (tensor<2x2x2xf32>, tensor<3xi64>) -> tensor<2x2x2xf32>
  %3 = "tf.Transpose"(%1, %left) : (tensor<2x2x2xf32>, tensor<3xi32>) -> tensor<2x2x2xf32>
  return %0, %2, %3 : tensor<2x2x2xf32>, tensor<2x2x2xf32>, tensor<2x2x2xf32>
}

// CHECK-LABEL: func @same_static_type
func.func @same_static_type(%x: tensor<2x3xf32>, %s: tensor<2xi32>) -> tensor<2x3xf32> {
  %ones = arith.constant dense<1> : tensor<2xi32>
  %0 = "tf.Reshape"(%x, %s) : (tensor<2x3xf32>, tensor<2xi32>) -> tensor<2x3xf32>
  %1 = "tf.BroadcastTo"(%0, %s) : (tensor<2x3xf32>, tensor<2xi32>) -> tensor<2x3xf32>
  %2 = "tf.Cast"(%1) : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %3 = "tf.Tile"(%2, %ones) : (tensor<2x3xf32>, tensor<2xi32>) -> tensor<2x3xf32>
  %4 = "tf.EnsureShape"(%3) {shape = #tf_type.shape<?x3>} : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %5 = "tf.AddN"(%4) : (tensor<2x3xf32>) -> tensor<2x3xf32>
  // CHECK-NEXT: return %arg0
  return %5 : tensor<2x3xf32>
}

// CHECK-LABEL: func @same_dynamic_type
func.func @same_dynamic_type(%x: tensor<?x?xf32>, %s: tensor<2xi32>, %t: tensor<2xi32>) -> tensor<?x?xf32> {
  // The first reshape decides what a second shape of [0, -1] means.
  // CHECK-NEXT: %0 = "tf.Reshape"(%arg0, %arg1)
  // CHECK-NEXT: %1 = "tf.Reshape"(%0, %arg2)
  // CHECK-NEXT: %2 = "tf.BroadcastTo"(%1, %arg1)
  // CHECK-NEXT: %3 = "tf.EnsureShape"(%2)
  %0 = "tf.Reshape"(%x, %s) : (tensor<?x?xf32>, tensor<2xi32>) -> tensor<?x?xf32>
  %1 = "tf.Reshape"(%0, %t) : (tensor<?x?xf32>, tensor<2xi32>) -> tensor<?x?xf32>
  %2 = "tf.BroadcastTo"(%1, %s) : (tensor<?x?xf32>, tensor<2xi32>) -> tensor<?x?xf32>
  %3 = "tf.EnsureShape"(%2) {shape = #tf_type.shape<?x3>} : (tensor<?x?xf32>) -> tensor<?x?xf32>
  return %3 : tensor<?x?xf32>
}

// CHECK-LABEL: func @round_trips_stay
func.func @round_trips_stay(%x: tensor<f32>) -> tensor<f32> {
  // CHECK-COUNT-2: "tf.Cast"
  // CHECK-COUNT-2: "tf.Reciprocal"
  %0 = "tf.Cast"(%x) : (tensor<f32>) -> tensor<bf16>
  %1 = "tf.Cast"(%0) : (tensor<bf16>) -> tensor<f32>
  %2 = "tf.Reciprocal"(%1) : (tensor<f32>) -> tensor<f32>
  %3 = "tf.Reciprocal"(%2) : (tensor<f32>) -> tensor<f32>
  return %3 : tensor<f32>
}

// CHECK-LABEL: func @reductions
func.func @reductions(%x: tensor<*xf32>, %y: tensor<?xf32>, %axes: tensor<?xi32>) -> (tensor<*xf32>, tensor<?xf32>, tensor<?xf32>) {
  %none = arith.constant dense<> : tensor<0xi32>
  %0 = "tf.Sum"(%x, %none) : (tensor<*xf32>, tensor<0xi32>) -> tensor<*xf32>
  %1 = "tf.Sum"(%y, %axes) : (tensor<?xf32>, tensor<?xi32>) -> tensor<?xf32>
  // CHECK-NEXT: %0 = "tf.Sum"(%arg1, %arg2) <{keep_dims = true}>
  // CHECK-NEXT: return %arg0, %arg1, %0
  %2 = "tf.Sum"(%y, %axes) {keep_dims = true} : (tensor<?xf32>, tensor<?xi32>) -> tensor<?xf32>
  return %0, %1, %2 : tensor<*xf32>, tensor<?xf32>, tensor<?xf32>
}

// CHECK-LABEL: func @neutral_operands
func.func @neutral_operands(%x: tensor<?x2xf32>) -> tensor<?x2xf32> {
  %zero = arith.constant dense<0.0> : tensor<2xf32>
  %one = arith.constant dense<1.0> : tensor<f32>
  %minus_zero = arith.constant dense<-0.0> : tensor<2xf32>
  %0 = "tf.AddV2"(%minus_zero, %x) : (tensor<2xf32>, tensor<?x2xf32>) -> tensor<?x2xf32>
  %1 = "tf.Sub"(%0, %zero) : (tensor<?x2xf32>, tensor<2xf32>) -> tensor<?x2xf32>
  %2 = "tf.Mul"(%one, %1) : (tensor<f32>, tensor<?x2xf32>) -> tensor<?x2xf32>
  %3 = "tf.RealDiv"(%2, %one) : (tensor<?x2xf32>, tensor<f32>) -> tensor<?x2xf32>
  // CHECK-NEXT: return %arg0
  return %3 : tensor<?x2xf32>
}

// Both turn -0 into +0. An integer has one zero only.
// CHECK-LABEL: func @zero_of_the_other_sign
func.func @zero_of_the_other_sign(%x: tensor<3xf16>, %n: tensor<3xi32>) -> (tensor<3xf16>, tensor<3xf16>, tensor<3xi32>) {
  %plus = arith.constant dense<0.0> : tensor<f16>
  %minus = arith.constant dense<-0.0> : tensor<f16>
  %zero = arith.constant dense<0> : tensor<i32>
  // CHECK: %0 = "tf.AddV2"(%arg0,
  // CHECK-NEXT: %1 = "tf.Sub"(%arg0,
  // CHECK-NEXT: return %0, %1, %arg1
  %0 = "tf.Add"(%x, %plus) : (tensor<3xf16>, tensor<f16>) -> tensor<3xf16>
  %1 = "tf.Sub"(%x, %minus) : (tensor<3xf16>, tensor<f16>) -> tensor<3xf16>
  %2 = "tf.Add"(%n, %zero) : (tensor<3xi32>, tensor<i32>) -> tensor<3xi32>
  return %0, %1, %2 : tensor<3xf16>, tensor<3xf16>, tensor<3xi32>
}

// CHECK-LABEL: func @reshapes_of_what_may_be_empty
func.func @reshapes_of_what_may_be_empty(%x: tensor<?x4xf32>, %s: tensor<2xi32>) -> (tensor<?x?xf32>, tensor<?x2xf32>) {
  %open = arith.constant dense<[-1, 0]> : tensor<2xi32>
  %pairs = arith.constant dense<[-1, 2]> : tensor<2xi32>
  // CHECK: %0 = "tf.Reshape"(%arg0, %arg1)
  // CHECK-NEXT: %1 = "tf.Reshape"(%0,
  // CHECK-NEXT: %2 = "tf.Reshape"(%arg0,
  %0 = "tf.Reshape"(%x, %s) : (tensor<?x4xf32>, tensor<2xi32>) -> tensor<?x?xf32>
  %1 = "tf.Reshape"(%0, %open) : (tensor<?x?xf32>, tensor<2xi32>) -> tensor<?x?xf32>
  %2 = "tf.Reshape"(%0, %pairs) : (tensor<?x?xf32>, tensor<2xi32>) -> tensor<?x2xf32>
  return %1, %2 : tensor<?x?xf32>, tensor<?x2xf32>
}

// CHECK-LABEL: func @not_neutral
func.func @not_neutral(%x: tensor<?xf32>) -> tensor<?xf32> {
  // CHECK-DAG: %[[ZEROS:.*]] = arith.constant dense<0.000000e+00> : tensor<2xf32>
  // CHECK-DAG: %[[ZERO:.*]] = arith.constant dense<0.000000e+00> : tensor<f32>
  %zeros = arith.constant dense<0.0> : tensor<2xf32>
  %zero = arith.constant dense<0.0> : tensor<f32>
  // The sum may broadcast %x, and its constant moves to the right.
  // CHECK: %0 = "tf.AddV2"(%arg0, %[[ZEROS]])
  // CHECK-NEXT: %1 = "tf.Sub"(%[[ZERO]], %0)
  %0 = "tf.AddV2"(%zeros, %x) : (tensor<2xf32>, tensor<?xf32>) -> tensor<?xf32>
  %1 = "tf.Sub"(%zero, %0) : (tensor<f32>, tensor<?xf32>) -> tensor<?xf32>
  return %1 : tensor<?xf32>
}

// CHECK-LABEL: func @logic
func.func @logic(%x: tensor<i1>, %y: tensor<?xi1>) -> (tensor<i1>, tensor<i1>, tensor<?xi1>, tensor<i1>, tensor<i1>) {
  // CHECK-DAG: %[[TRUE:.*]] = arith.constant dense<true>
  // CHECK-DAG: %[[YES:.*]] = "tf.Const"() <{value = dense<true>
  // CHECK-DAG: %[[NO:.*]] = "tf.Const"() <{value = dense<false>
  // CHECK: %0 = "tf.LogicalAnd"(%arg0, %[[TRUE]])
  // CHECK-NEXT: %1 = "tf.LogicalOr"(%arg1, %[[TRUE]])
  // CHECK-NEXT: return %0, %[[YES]], %1, %[[NO]], %arg0
  %true = arith.constant dense<true> : tensor<i1>
  %false = arith.constant dense<false> : tensor<i1>
  %0 = "tf.LogicalAnd"(%true, %x) : (tensor<i1>, tensor<i1>) -> tensor<i1>
  %1 = "tf.LogicalOr"(%x, %true) : (tensor<i1>, tensor<i1>) -> tensor<i1>
  %2 = "tf.LogicalOr"(%y, %true) : (tensor<?xi1>, tensor<i1>) -> tensor<?xi1>
  %3 = "tf.LogicalAnd"(%false, %x) : (tensor<i1>, tensor<i1>) -> tensor<i1>
  %4 = "tf.LogicalOr"(%false, %x) : (tensor<i1>, tensor<i1>) -> tensor<i1>
  return %0, %1, %2, %3, %4 : tensor<i1>, tensor<i1>, tensor<?xi1>, tensor<i1>, tensor<i1>
}

// CHECK-LABEL: func @repetitions
func.func @repetitions(%x: tensor<?xf32>) -> tensor<?xf32> {
  // CHECK-NEXT: %0 = "tf.Relu"(%arg0)
  // CHECK-NEXT: return %0
  %0 = "tf.Neg"(%x) : (tensor<?xf32>) -> tensor<?xf32>
  %1 = "tf.Neg"(%0) : (tensor<?xf32>) -> tensor<?xf32>
  %2 = "tf.Relu"(%1) : (tensor<?xf32>) -> tensor<?xf32>
  %3 = "tf.Relu"(%2) : (tensor<?xf32>) -> tensor<?xf32>
  %4 = "tf.Maximum"(%3, %3) : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  return %4 : tensor<?xf32>
}

// CHECK-LABEL: func @shapes
func.func @shapes(%x: tensor<65536x65536xf32>) -> (tensor<?xi32>, tensor<i32>, tensor<i64>, tensor<i32>) {
  // CHECK-DAG: %[[SHAPE:.*]] = "tf.Const"() <{value = dense<65536> : tensor<2xi32>}> : () -> tensor<?xi32>
  // CHECK-DAG: %[[RANK:.*]] = "tf.Const"() <{value = dense<2> : tensor<i32>}>
  // CHECK-DAG: %[[SIZE:.*]] = "tf.Const"() <{value = dense<4294967296> : tensor<i64>}>
  // CHECK: %[[TOO_LARGE:.*]] = "tf.Size"(%arg0)
  // CHECK-NEXT: return %[[SHAPE]], %[[RANK]], %[[SIZE]], %[[TOO_LARGE]]
  %0 = "tf.Shape"(%x) : (tensor<65536x65536xf32>) -> tensor<?xi32>
  %1 = "tf.Rank"(%x) : (tensor<65536x65536xf32>) -> tensor<i32>
  %2 = "tf.Size"(%x) : (tensor<65536x65536xf32>) -> tensor<i64>
  %3 = "tf.Size"(%x) : (tensor<65536x65536xf32>) -> tensor<i32>
  return %0, %1, %2, %3 : tensor<?xi32>, tensor<i32>, tensor<i64>, tensor<i32>
}

// CHECK-LABEL: func @partly_known_shape
func.func @partly_known_shape(%x: tensor<?x7xf32>) -> (tensor<i32>, tensor<i32>) {
  %zero = arith.constant dense<0> : tensor<1xi32>
  %one = arith.constant dense<1> : tensor<1xi32>
  // CHECK: %[[SEVEN:.*]] = "tf.Const"() <{value = dense<7> : tensor<i32>}>
  // CHECK: %[[BATCH:.*]] = "tf.StridedSlice"
  // CHECK-NEXT: return %[[BATCH]], %[[SEVEN]]
  %shape = "tf.Shape"(%x) : (tensor<?x7xf32>) -> tensor<2xi32>
  %0 = "tf.StridedSlice"(%shape, %zero, %one, %one) {shrink_axis_mask = 1} : (tensor<2xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<i32>
  %1 = "tf.StridedSlice"(%shape, %one, %zero, %one) {shrink_axis_mask = 1} : (tensor<2xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<i32>
  return %0, %1 : tensor<i32>, tensor<i32>
}

// CHECK-LABEL: func @sums_of_zeros
func.func @sums_of_zeros(%x: tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) {
  // CHECK-DAG: %[[PLUS:.*]] = arith.constant dense<0.0
  // CHECK-DAG: %[[MINUS:.*]] = arith.constant dense<-0.0
  %plus = arith.constant dense<0.0> : tensor<2xf32>
  %minus = arith.constant dense<-0.0> : tensor<2xf32>
  // CHECK: %0 = "tf.AddN"(%arg0, %[[PLUS]])
  // CHECK-NEXT: %1 = "tf.AddN"(%arg0, %[[MINUS]], %arg0)
  // CHECK-NEXT: return %arg0, %0, %1
  %0 = "tf.AddN"(%minus, %x, %minus) : (tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  %1 = "tf.AddN"(%x, %plus) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  %2 = "tf.AddN"(%x, %minus, %x) : (tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return %0, %1, %2 : tensor<2xf32>, tensor<2xf32>, tensor<2xf32>
}

// CHECK-LABEL: func @trivial_powers_and_slopes
func.func @trivial_powers_and_slopes(%x: tensor<2xf32>, %y: tensor<?xf32>) -> (tensor<2xf32>, tensor<2xf32>, tensor<?xf32>) {
  %zero = arith.constant dense<0.0> : tensor<f32>
  %one = arith.constant dense<1.0> : tensor<f32>
  // CHECK: %[[ONES:.*]] = "tf.Const"() <{value = dense<1.000000e+00> : tensor<2xf32>}>
  // CHECK: %0 = "tf.Pow"(%arg1,
  // CHECK-NEXT: return %arg0, %[[ONES]], %0
  %0 = "tf.Pow"(%x, %one) : (tensor<2xf32>, tensor<f32>) -> tensor<2xf32>
  %1 = "tf.LeakyRelu"(%0) {alpha = 1.0 : f32} : (tensor<2xf32>) -> tensor<2xf32>
  %2 = "tf.Pow"(%x, %zero) : (tensor<2xf32>, tensor<f32>) -> tensor<2xf32>
  %3 = "tf.Pow"(%y, %zero) : (tensor<?xf32>, tensor<f32>) -> tensor<?xf32>
  return %1, %2, %3 : tensor<2xf32>, tensor<2xf32>, tensor<?xf32>
}

// CHECK-LABEL: func @shape_put_together_again
func.func @shape_put_together_again(%x: tensor<?x7xf32>) -> (tensor<2xi32>, tensor<2xi32>) {
  %zero = arith.constant dense<0> : tensor<1xi32>
  %one = arith.constant dense<1> : tensor<1xi32>
  %seven = arith.constant dense<7> : tensor<i32>
  %eight = arith.constant dense<8> : tensor<i32>
  // CHECK: %[[SHAPE:.*]] = "tf.Shape"
  // CHECK: %[[OTHER:.*]] = "tf.Pack"
  // CHECK-NEXT: return %[[SHAPE]], %[[OTHER]]
  %shape = "tf.Shape"(%x) : (tensor<?x7xf32>) -> tensor<2xi32>
  %batch = "tf.StridedSlice"(%shape, %zero, %one, %one) {shrink_axis_mask = 1} : (tensor<2xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<i32>
  %0 = "tf.Pack"(%batch, %seven) : (tensor<i32>, tensor<i32>) -> tensor<2xi32>
  %1 = "tf.Pack"(%batch, %eight) : (tensor<i32>, tensor<i32>) -> tensor<2xi32>
  return %0, %1 : tensor<2xi32>, tensor<2xi32>
}

// CHECK-LABEL: func @results_without_elements
func.func @results_without_elements(%x: tensor<0x2xf32>) -> (tensor<0x2xf32>, tensor<0x2xf32>) {
  // CHECK-NEXT: %[[EMPTY:.*]] = "tf.Const"() <{value = dense<> : tensor<0x2xf32>}>
  // CHECK-NEXT: %0 = "tf.Identity"(%arg0)
  // CHECK-NEXT: return %[[EMPTY]], %0
  %0 = "tf.Lgamma"(%x) : (tensor<0x2xf32>) -> tensor<0x2xf32>
  %1 = "tf.Identity"(%x) : (tensor<0x2xf32>) -> tensor<0x2xf32>
  return %0, %1 : tensor<0x2xf32>, tensor<0x2xf32>
}

// CHECK-LABEL: func @difference_of_narrow_zeros
func.func @difference_of_narrow_zeros() -> tensor<?xbf16> {
  // CHECK: "tf.ListDiff"
  %x = arith.constant dense<[-0.0, 1.0]> : tensor<2xbf16>
  %y = arith.constant dense<0.0> : tensor<1xbf16>
  %0:2 = "tf.ListDiff"(%x, %y) : (tensor<2xbf16>, tensor<1xbf16>) -> (tensor<?xbf16>, tensor<?xi32>)
  return %0#0 : tensor<?xbf16>
}

// The Reshape would fail if it ran, but with a constant shape it would not even verify.
// CHECK-LABEL: func @sizes_that_their_user_rejects
// CHECK: %[[SIZES:.*]] = "tf.Neg"
// CHECK: "tf.Reshape"(%arg0, %[[SIZES]])
func.func @sizes_that_their_user_rejects(%x: tensor<6xf32>) -> tensor<*xf32> {
  %sizes = "tf.Const"() {value = dense<[2, 3]> : tensor<2xi32>} : () -> tensor<2xi32>
  %0 = "tf.Neg"(%sizes) : (tensor<2xi32>) -> tensor<2xi32>
  %1 = "tf.Reshape"(%x, %0) : (tensor<6xf32>, tensor<2xi32>) -> tensor<*xf32>
  return %1 : tensor<*xf32>
}

// CHECK-LABEL: func @sizes_that_are_rejected_beyond_a_launch
// CHECK: %[[SIZES:.*]] = "tf_device.launch"
// CHECK-NEXT: "tf.Neg"
// CHECK: "tf.Reshape"(%arg0, %[[SIZES]])
func.func @sizes_that_are_rejected_beyond_a_launch(%x: tensor<6xf32>) -> tensor<*xf32> {
  %sizes = "tf.Const"() {value = dense<[2, 3]> : tensor<2xi32>} : () -> tensor<2xi32>
  %0 = "tf_device.launch"() ({
    %negated = "tf.Neg"(%sizes) : (tensor<2xi32>) -> tensor<2xi32>
    tf_device.return %negated : tensor<2xi32>
  }) {device = "/device:CPU:0"} : () -> tensor<2xi32>
  %1 = "tf.Reshape"(%x, %0) : (tensor<6xf32>, tensor<2xi32>) -> tensor<*xf32>
  return %1 : tensor<*xf32>
}

// With no index from the first list, nothing would fill place 0.
// CHECK-LABEL: func @empty_indices_that_their_user_rejects
// CHECK: %[[NONE:.*]] = "tf.Abs"
// CHECK: "tf.DynamicStitch"(%[[NONE]],
func.func @empty_indices_that_their_user_rejects(%none: tensor<0xi32>, %x: tensor<*xf32>) -> tensor<*xf32> {
  %one = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %0 = "tf.Abs"(%none) : (tensor<0xi32>) -> tensor<0xi32>
  %1 = "tf.DynamicStitch"(%0, %one, %x, %x) : (tensor<0xi32>, tensor<i32>, tensor<*xf32>, tensor<*xf32>) -> tensor<*xf32>
  return %1 : tensor<*xf32>
}
