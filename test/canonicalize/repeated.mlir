// A function at its fixed point is skipped, but not once another pass has changed it, nor for other options.
// RUN: tfc-opt %s -canonicalize -canonicalize | FileCheck %s --check-prefix=APART
// RUN: tfc-opt %s -pass-pipeline='builtin.module(func.func(canonicalize,cse,canonicalize))' | FileCheck %s
// RUN: tfc-opt %s -canonicalize=max-num-rewrites=0 -canonicalize -cse -canonicalize | FileCheck %s

// APART-LABEL: func.func @same_branches
// APART: arith.select
// CHECK-LABEL: func.func @same_branches
// CHECK-NOT: arith.select
// CHECK: return
func.func @same_branches(%c: i1, %x: tensor<f32>) -> tensor<f32> {
  %0 = "tf.Tanh"(%x) : (tensor<f32>) -> tensor<f32>
  %1 = "tf.Tanh"(%x) : (tensor<f32>) -> tensor<f32>
  %2 = arith.select %c, %0, %1 : tensor<f32>
  return %2 : tensor<f32>
}
