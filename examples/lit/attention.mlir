// RUN: tfc-opt %s --tf-einsum=complete | FileCheck %s

// CHECK-LABEL: func @scores
// CHECK: %[[KEYS:.*]] = "tf.Transpose"(%arg1,
// CHECK: %[[SCORES:.*]] = "tf.BatchMatMulV2"(%arg0, %[[KEYS]])
// CHECK: return %[[SCORES]]
func.func @scores(%queries: tensor<?x16x8xf32>, %keys: tensor<?x32x8xf32>) -> tensor<?x16x32xf32> {
  %0 = "tf.Einsum"(%queries, %keys) {equation = "bqd,bkd->bqk"} : (tensor<?x16x8xf32>, tensor<?x32x8xf32>) -> tensor<?x16x32xf32>
  return %0 : tensor<?x16x32xf32>
}
