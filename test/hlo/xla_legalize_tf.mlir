// RUN: tfc-opt %s -tf-to-hlo-pipeline | FileCheck %s
// RUN: tfc-opt %s -xla-legalize-tf='device-type=XLA_CPU_JIT prefer-tf2xla' | FileCheck %s --check-prefix=ALONE

// CHECK-LABEL: func @main
// CHECK-NEXT: mhlo.negate %arg0 : tensor<2xf32>
// CHECK-NEXT: "tf.Where"
// ALONE-LABEL: func @main(%arg0: tensor<2xf32>) -> tensor<*xi64>
// ALONE: "tf.PartitionedCall"
// ALONE: "tf.Neg"
func.func @main(%x: tensor<2xf32>) -> tensor<*xi64> {
  %0 = "tf.PartitionedCall"(%x) {f = @negate} : (tensor<2xf32>) -> tensor<*xf32>
  %1 = "tf.Where"(%0) : (tensor<*xf32>) -> tensor<*xi64>
  return %1 : tensor<*xi64>
}

func.func private @negate(%x: tensor<*xf32>) -> tensor<*xf32> {
  %0 = "tf.Neg"(%x) : (tensor<*xf32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}
