// RUN: tfc-opt %s -tfc-from-stablehlo | FileCheck %s --implicit-check-not=stablehlo.
// tools/differential/compare_hlo.py compares the values of these functions.

// CHECK-LABEL: func @sum_from_zero
// CHECK: %[[SUM:.*]] = "tf.Sum"
// CHECK-NEXT: return %[[SUM]]
func.func @sum_from_zero(%x: tensor<2x3xf32>) -> tensor<2xf32> {
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %0 = stablehlo.reduce(%x init: %zero) applies stablehlo.add across dimensions = [1] : (tensor<2x3xf32>, tensor<f32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// CHECK-LABEL: func @maximum_from_elsewhere
// CHECK: "tf.Max"
// CHECK: "tf.Maximum"
func.func @maximum_from_elsewhere(%x: tensor<2x3xi32>, %start: tensor<i32>) -> tensor<3xi32> {
  %0 = stablehlo.reduce(%x init: %start) applies stablehlo.maximum across dimensions = [0] : (tensor<2x3xi32>, tensor<i32>) -> tensor<3xi32>
  return %0 : tensor<3xi32>
}

// Seven elements take three rounds, and then the start.
// CHECK-LABEL: func @no_such_kernel
// CHECK-COUNT-4: "tf.BitwiseXor"
// CHECK-NOT: "tf.BitwiseXor"
func.func @no_such_kernel(%x: tensor<7x2xi32>) -> tensor<2xi32> {
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %0 = stablehlo.reduce(%x init: %zero) applies stablehlo.xor across dimensions = [0] : (tensor<7x2xi32>, tensor<i32>) -> tensor<2xi32>
  return %0 : tensor<2xi32>
}

// CHECK-LABEL: func @running_sum
// CHECK: "tf.Cumsum"{{.*}}reverse = true
func.func @running_sum(%x: tensor<4xf32>) -> tensor<4xf32> {
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %0 = "stablehlo.reduce_window"(%x, %zero) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %c = stablehlo.add %a, %b : tensor<f32>
    stablehlo.return %c : tensor<f32>
  }) {padding = dense<[[0, 3]]> : tensor<1x2xi64>, window_dimensions = array<i64: 4>} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// CHECK-LABEL: func @max_pool
// CHECK: "tf.MaxPool"{{.*}}padding = "SAME"
// CHECK: "tf.MaxPoolGrad"
func.func @max_pool(%x: tensor<1x3x3x2xf32>) -> (tensor<1x2x2x2xf32>, tensor<1x3x3x2xf32>) {
  %least = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %0 = "stablehlo.reduce_window"(%x, %least) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %c = stablehlo.maximum %a, %b : tensor<f32>
    stablehlo.return %c : tensor<f32>
  }) {padding = dense<[[0, 0], [0, 1], [0, 1], [0, 0]]> : tensor<4x2xi64>, window_dimensions = array<i64: 1, 2, 2, 1>, window_strides = array<i64: 1, 2, 2, 1>}
    : (tensor<1x3x3x2xf32>, tensor<f32>) -> tensor<1x2x2x2xf32>
  %1 = "stablehlo.select_and_scatter"(%x, %0, %zero) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %c = stablehlo.compare GE, %a, %b : (tensor<f32>, tensor<f32>) -> tensor<i1>
    stablehlo.return %c : tensor<i1>
  }, {
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %c = stablehlo.add %a, %b : tensor<f32>
    stablehlo.return %c : tensor<f32>
  }) {padding = dense<[[0, 0], [0, 1], [0, 1], [0, 0]]> : tensor<4x2xi64>, window_dimensions = array<i64: 1, 2, 2, 1>, window_strides = array<i64: 1, 2, 2, 1>}
    : (tensor<1x3x3x2xf32>, tensor<1x2x2x2xf32>, tensor<f32>) -> tensor<1x3x3x2xf32>
  return %0, %1 : tensor<1x2x2x2xf32>, tensor<1x3x3x2xf32>
}

// CHECK-LABEL: func @other_windows
// CHECK: "tf.GatherV2"
// CHECK: "tf.Min"
// CHECK: "tf.UnsortedSegmentSum"
func.func @other_windows(%x: tensor<5x4xf32>, %source: tensor<3x3xf32>) -> (tensor<4x2xf32>, tensor<5x4xf32>) {
  %most = stablehlo.constant dense<0x7F800000> : tensor<f32>
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %0 = "stablehlo.reduce_window"(%x, %most) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %c = stablehlo.minimum %a, %b : tensor<f32>
    stablehlo.return %c : tensor<f32>
  }) {base_dilations = array<i64: 2, 1>, window_dilations = array<i64: 1, 2>, window_dimensions = array<i64: 3, 2>, window_strides = array<i64: 2, 1>}
    : (tensor<5x4xf32>, tensor<f32>) -> tensor<4x2xf32>
  %1 = "stablehlo.select_and_scatter"(%x, %source, %zero) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %c = stablehlo.compare LE, %a, %b : (tensor<f32>, tensor<f32>) -> tensor<i1>
    stablehlo.return %c : tensor<i1>
  }, {
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %c = stablehlo.add %a, %b : tensor<f32>
    stablehlo.return %c : tensor<f32>
  }) {padding = dense<[[1, 1], [0, 0]]> : tensor<2x2xi64>, window_dimensions = array<i64: 3, 2>, window_strides = array<i64: 2, 1>}
    : (tensor<5x4xf32>, tensor<3x3xf32>, tensor<f32>) -> tensor<5x4xf32>
  return %0, %1 : tensor<4x2xf32>, tensor<5x4xf32>
}

// CHECK-LABEL: func @scatters
// CHECK: "tf.TensorScatterAdd"
// CHECK: "tf.Atan2"
// CHECK: "tf.TensorScatterUpdate"
func.func @scatters(%x: tensor<4x5xf32>, %at: tensor<6x1xi32>, %updates: tensor<6x3x2xf32>, %row: tensor<1xi32>, %new: tensor<5xf32>) -> tensor<4x5xf32> {
  %0 = "stablehlo.scatter"(%x, %at, %updates) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %c = stablehlo.add %b, %a : tensor<f32>
    stablehlo.return %c : tensor<f32>
  }) {scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1, 2], scatter_dims_to_operand_dims = [1], index_vector_dim = 1>}
    : (tensor<4x5xf32>, tensor<6x1xi32>, tensor<6x3x2xf32>) -> tensor<4x5xf32>
  %1 = "stablehlo.scatter"(%0, %row, %new) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %c = stablehlo.atan2 %a, %b : tensor<f32>
    stablehlo.return %c : tensor<f32>
  }) {scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [0], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0]>}
    : (tensor<4x5xf32>, tensor<1xi32>, tensor<5xf32>) -> tensor<4x5xf32>
  return %1 : tensor<4x5xf32>
}

// CHECK-LABEL: func @sort_by_one_key
// CHECK: "tf.Abs"
// CHECK-NOT: "tf.Sum"
// CHECK: "tf.TopKV2"
func.func @sort_by_one_key(%x: tensor<9x2xi32>) -> tensor<9x2xi32> {
  %0 = "stablehlo.sort"(%x) ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>):
    %c = stablehlo.abs %a : tensor<i32>
    %d = stablehlo.abs %b : tensor<i32>
    %e = stablehlo.compare LT, %c, %d : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %e : tensor<i1>
  }) {dimension = 0 : i64, is_stable = true} : (tensor<9x2xi32>) -> tensor<9x2xi32>
  return %0 : tensor<9x2xi32>
}

// CHECK-LABEL: func @sort_by_two_keys
// CHECK: "tf.Sum"
// CHECK: "tf.TopKV2"
func.func @sort_by_two_keys(%x: tensor<2x20xi32>, %y: tensor<2x20xf32>) -> (tensor<2x20xi32>, tensor<2x20xf32>) {
  %0:2 = "stablehlo.sort"(%x, %y) ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>, %c: tensor<f32>, %d: tensor<f32>):
    %same = stablehlo.compare EQ, %a, %b : (tensor<i32>, tensor<i32>) -> tensor<i1>
    %first = stablehlo.compare LT, %a, %b : (tensor<i32>, tensor<i32>) -> tensor<i1>
    %second = stablehlo.compare GT, %c, %d : (tensor<f32>, tensor<f32>) -> tensor<i1>
    %less = stablehlo.select %same, %second, %first : tensor<i1>, tensor<i1>
    stablehlo.return %less : tensor<i1>
  }) {dimension = 1 : i64} : (tensor<2x20xi32>, tensor<2x20xf32>) -> (tensor<2x20xi32>, tensor<2x20xf32>)
  return %0#0, %0#1 : tensor<2x20xi32>, tensor<2x20xf32>
}

// CHECK-LABEL: func @map_and_tuple
// CHECK-NEXT: %[[PRODUCT:.*]] = "tf.Mul"
// CHECK-NEXT: return %[[PRODUCT]]
func.func @map_and_tuple(%x: tensor<3xf32>) -> tensor<3xf32> {
  %0 = "stablehlo.map"(%x, %x) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %c = stablehlo.multiply %a, %b : tensor<f32>
    stablehlo.return %c : tensor<f32>
  }) {dimensions = array<i64: 0>} : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
  %1 = stablehlo.tuple %x, %0 : tuple<tensor<3xf32>, tensor<3xf32>>
  %2 = stablehlo.get_tuple_element %1[1] : (tuple<tensor<3xf32>, tensor<3xf32>>) -> tensor<3xf32>
  return %2 : tensor<3xf32>
}

// CHECK-LABEL: func @control_flow
// CHECK: "tf.WhileRegion"{{.*}}is_stateless = true
// CHECK: "tf.CaseRegion"
// CHECK: "tf.IfRegion"
func.func @control_flow(%x: tensor<i32>, %p: tensor<i1>) -> tensor<i32> {
  %nine = stablehlo.constant dense<9> : tensor<i32>
  %two = stablehlo.constant dense<2> : tensor<i32>
  %0 = stablehlo.while(%i = %x) : tensor<i32> cond {
    %1 = stablehlo.compare LT, %i, %nine : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %1 : tensor<i1>
  } do {
    %1 = stablehlo.add %i, %two : tensor<i32>
    stablehlo.return %1 : tensor<i32>
  }
  %2 = "stablehlo.case"(%x) ({ stablehlo.return %two : tensor<i32> }, { stablehlo.return %0 : tensor<i32> }) : (tensor<i32>) -> tensor<i32>
  %3 = "stablehlo.if"(%p) ({ stablehlo.return %2 : tensor<i32> }, { stablehlo.return %0 : tensor<i32> }) : (tensor<i1>) -> tensor<i32>
  return %3 : tensor<i32>
}
