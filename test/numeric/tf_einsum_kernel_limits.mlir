// RUN: tfc-opt %s -tf-einsum | FileCheck %s

// CHECK-LABEL: func @rank_12(
// CHECK-NEXT: %[[P:.*]] = "tf.BatchMatMulV2"(%arg0, %arg1)
// CHECK-NEXT: return %[[P]]
func.func @rank_12(%x: tensor<2x2x2x2x2x2x2x2x2x2x2x3xf32>, %w: tensor<3x5xf32>) -> tensor<*xf32> {
  %0 = "tf.Einsum"(%x, %w) {equation = "...k,kn->...n"} : (tensor<2x2x2x2x2x2x2x2x2x2x2x3xf32>, tensor<3x5xf32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}

// CHECK-LABEL: func @rank_13(
// CHECK: %[[X:.*]] = "tf.Reshape"(%arg0, {{.*}} -> tensor<4096x3xf32>
// CHECK-NEXT: %[[P:.*]] = "tf.BatchMatMulV2"(%[[X]], %arg1)
// CHECK-NEXT: "tf.Reshape"(%[[P]],
func.func @rank_13(%x: tensor<2x2x2x2x2x2x2x2x2x2x2x2x3xf32>, %w: tensor<3x5xf32>) -> tensor<*xf32> {
  %0 = "tf.Einsum"(%x, %w) {equation = "...k,kn->...n"} : (tensor<2x2x2x2x2x2x2x2x2x2x2x2x3xf32>, tensor<3x5xf32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}

// CHECK-LABEL: func @unsigned(
// CHECK-NEXT: %[[X:.*]] = "tf.Cast"(%arg0) {{.*}} -> tensor<2x3xi64>
// CHECK-NEXT: %[[W:.*]] = "tf.Cast"(%arg1) {{.*}} -> tensor<3x5xi64>
// CHECK-NEXT: %[[P:.*]] = "tf.BatchMatMulV2"(%[[X]], %[[W]])
// CHECK-NEXT: "tf.Cast"(%[[P]]) {{.*}} -> tensor<2x5xui64>
func.func @unsigned(%x: tensor<2x3xui64>, %w: tensor<3x5xui64>) -> tensor<2x5xui64> {
  %0 = "tf.Einsum"(%x, %w) {equation = "mk,kn->mn"} : (tensor<2x3xui64>, tensor<3x5xui64>) -> tensor<2x5xui64>
  return %0 : tensor<2x5xui64>
}
