// RUN: tfc-opt %s -tfc-from-stablehlo -canonicalize | FileCheck %s
// Where the kernel of an op's name would give something else, or fail.

// CHECK-LABEL: func @shifts_past_the_width
// CHECK-DAG: dense<[-16, 0, 0]> : tensor<3xi8>
// CHECK-DAG: dense<[124, 0, 0]> : tensor<3xi8>
// CHECK-DAG: dense<[-4, -1, -1]> : tensor<3xi8>
func.func @shifts_past_the_width() -> (tensor<3xi8>, tensor<3xi8>, tensor<3xi8>) {
  %x = stablehlo.constant dense<-8> : tensor<3xi8>
  %n = stablehlo.constant dense<[1, 8, -1]> : tensor<3xi8>
  %0 = stablehlo.shift_left %x, %n : tensor<3xi8>
  %1 = stablehlo.shift_right_logical %x, %n : tensor<3xi8>
  %2 = stablehlo.shift_right_arithmetic %x, %n : tensor<3xi8>
  return %0, %1, %2 : tensor<3xi8>, tensor<3xi8>, tensor<3xi8>
}

// CHECK-LABEL: func @no_errors_on_integers
// CHECK-DAG: dense<[-1, -3, -1]> : tensor<3xi32>
// CHECK-DAG: dense<[7, -1, 0]> : tensor<3xi32>
// CHECK-DAG: dense<[1, 49, 1]> : tensor<3xi32>
func.func @no_errors_on_integers() -> (tensor<3xi32>, tensor<3xi32>, tensor<3xi32>) {
  %x = stablehlo.constant dense<[7, -7, 1]> : tensor<3xi32>
  %y = stablehlo.constant dense<[0, 2, -1]> : tensor<3xi32>
  %0 = stablehlo.divide %x, %y : tensor<3xi32>
  %1 = stablehlo.remainder %x, %y : tensor<3xi32>
  %2 = stablehlo.power %x, %y : tensor<3xi32>
  return %0, %1, %2 : tensor<3xi32>, tensor<3xi32>, tensor<3xi32>
}

// CHECK-LABEL: func @halves_go_outwards
// CHECK: dense<[1.000000e+00, -3.000000e+00, -0.000000e+00]>
func.func @halves_go_outwards() -> tensor<3xf32> {
  %x = stablehlo.constant dense<[0.5, -2.5, -0.25]> : tensor<3xf32>
  %0 = stablehlo.round_nearest_afz %x : tensor<3xf32>
  return %0 : tensor<3xf32>
}

// CHECK-LABEL: func @starts_are_clamped
// CHECK-DAG: dense<[3, 4]> : tensor<2xi32>
// CHECK-DAG: dense<{{\[\[}}3, 4], [1, 2]]> : tensor<2x2xi32>
// CHECK-DAG: dense<[1, 2, 9, -9]> : tensor<4xi32>
func.func @starts_are_clamped() -> (tensor<2xi32>, tensor<2x2xi32>, tensor<4xi32>) {
  %x = stablehlo.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %far = stablehlo.constant dense<9> : tensor<i32>
  %both = stablehlo.constant dense<[9, -9]> : tensor<2xi32>
  %0 = stablehlo.dynamic_slice %x, %far, sizes = [2] : (tensor<4xi32>, tensor<i32>) -> tensor<2xi32>
  %1 = "stablehlo.gather"(%x, %both) {dimension_numbers = #stablehlo.gather<offset_dims = [1], start_index_map = [0], index_vector_dim = 1>, slice_sizes = array<i64: 2>}
    : (tensor<4xi32>, tensor<2xi32>) -> tensor<2x2xi32>
  %2 = stablehlo.dynamic_update_slice %x, %both, %far : (tensor<4xi32>, tensor<2xi32>, tensor<i32>) -> tensor<4xi32>
  return %0, %1, %2 : tensor<2xi32>, tensor<2x2xi32>, tensor<4xi32>
}

// CHECK-LABEL: func @padding_between_comes_first
// CHECK: dense<[0, 2, 0, 3, 0]>
func.func @padding_between_comes_first() -> tensor<5xi32> {
  %x = stablehlo.constant dense<[1, 2, 3]> : tensor<3xi32>
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %0 = stablehlo.pad %x, %zero, low = [-1], high = [1], interior = [1] : (tensor<3xi32>, tensor<i32>) -> tensor<5xi32>
  return %0 : tensor<5xi32>
}
