// RUN: tfc-opt %s -split-input-file -verify-diagnostics

func.func @sizes_differ(%x: tensor<2xf32>, %y: tensor<3xf32>) {
  // expected-error @+1 {{requires operands of the same shape}}
  %0 = stablehlo.add %x, %y : (tensor<2xf32>, tensor<3xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @no_permutation(%x: tensor<2x2xf32>) {
  // expected-error @+1 {{names a dimension twice}}
  %0 = stablehlo.transpose %x, dims = [0, 0] : (tensor<2x2xf32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @slice_past_the_end(%x: tensor<2xf32>) {
  // expected-error @+1 {{has a range that lies outside its operand}}
  %0 = stablehlo.slice %x [0:3] : (tensor<2xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @no_such_direction(%x: tensor<f32>) {
  // expected-error @+1 {{'LESS' is no comparison_direction}}
  %0 = stablehlo.compare LESS, %x, %x : (tensor<f32>, tensor<f32>) -> tensor<i1>
  return
}

// -----

func.func @loop_changes_a_type(%x: tensor<f32>, %p: tensor<i1>) {
  // expected-error @+1 {{region #1 takes or returns other types than the op needs}}
  %0 = stablehlo.while(%y = %x) : tensor<f32> cond {
    stablehlo.return %p : tensor<i1>
  } do {
    stablehlo.return %p : tensor<i1>
  }
  return
}
