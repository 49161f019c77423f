// RUN: tfc-opt %s -tf-print -mlir-print-debuginfo -o %t 2>&1 | FileCheck %s --implicit-check-not='loc('
// RUN: FileCheck %s --check-prefix=OUTPUT < %t

// CHECK: func @constants
// CHECK-NEXT: dense<[1, 2]>
// CHECK-NEXT: dense_resource<__elided__> : tensor<17xi32>
// OUTPUT: dense<[0, 1, 2, 3,
func.func @constants() {
  %0 = "tf.Const"() {value = dense<[1, 2]> : tensor<2xi32>} : () -> tensor<2xi32>
  %1 = "tf.Const"() {value = dense<[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16]> : tensor<17xi32>} : () -> tensor<17xi32>
  return
}
