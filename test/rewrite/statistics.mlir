// RUN: tfc-opt %s -tfc-lower-composite-ops -canonicalize -mlir-pass-statistics 2>&1 >/dev/null \
// RUN:   | FileCheck %s --implicit-check-not=Pattern

// A pattern also counts where it applies to what another has emitted.
// CHECK: tfc-lower-composite-ops
// CHECK-NEXT: (S) 2 decomposed
// CHECK-NEXT: (S) 0 kept
// CHECK-NEXT: (S) 2 lowerSquare - Pattern of tf.Square
// CHECK-NEXT: (S) 1 lowerSquaredDifference - Pattern of tf.SquaredDifference
// CHECK-NEXT: canonicalize
// CHECK-NEXT: (S) 1 dissolveEmptyLaunch - Pattern of tf_device.launch
func.func @f(%x: tensor<2xf32>, %y: tensor<2xf32>) -> tensor<2xf32> {
  %0 = "tf.SquaredDifference"(%x, %y) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  %1 = "tf.Square"(%0) : (tensor<2xf32>) -> tensor<2xf32>
  %2 = "tf_device.launch"() <{device = "d"}> ({
    tf_device.return %1 : tensor<2xf32>
  }) : () -> tensor<2xf32>
  return %2 : tensor<2xf32>
}
