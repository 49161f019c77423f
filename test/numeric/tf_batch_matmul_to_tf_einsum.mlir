// RUN: tfc-opt %s -tf-batch-matmul-to-tf-einsum | FileCheck %s

// CHECK-LABEL: func @plain(
// CHECK-NEXT: %0 = "tf.Einsum"(%arg0, %arg1) <{equation = "...mk,...kn->...mn"}> {device = "/GPU:0"}
// CHECK-NEXT: return %0
func.func @plain(%arg0: tensor<?x2x3xf32>, %arg1: tensor<?x3x4xf32>) -> tensor<?x2x4xf32> {
  %0 = "tf.BatchMatMul"(%arg0, %arg1) {device = "/GPU:0"} : (tensor<?x2x3xf32>, tensor<?x3x4xf32>) -> tensor<?x2x4xf32>
  return %0 : tensor<?x2x4xf32>
}

// CHECK-LABEL: func @real_adjoints(
// CHECK-NEXT: %0 = "tf.Einsum"(%arg0, %arg1) <{equation = "...km,...nk->...mn"}>
func.func @real_adjoints(%arg0: tensor<5x3x2xf32>, %arg1: tensor<4x3xf32>) -> tensor<5x2x4xf32> {
  %0 = "tf.BatchMatMulV2"(%arg0, %arg1) {adj_x = true, adj_y = true} : (tensor<5x3x2xf32>, tensor<4x3xf32>) -> tensor<5x2x4xf32>
  return %0 : tensor<5x2x4xf32>
}

// CHECK-LABEL: func @complex_adjoint(
// CHECK-NEXT: %0 = "tf.Conj"(%arg1)
// CHECK-NEXT: %1 = "tf.Einsum"(%arg0, %0) <{equation = "...mk,...nk->...mn"}>
// CHECK-NEXT: return %1
func.func @complex_adjoint(%arg0: tensor<2x3xcomplex<f32>>, %arg1: tensor<4x3xcomplex<f32>>) -> tensor<2x4xcomplex<f32>> {
  %0 = "tf.BatchMatMulV2"(%arg0, %arg1) {adj_y = true} : (tensor<2x3xcomplex<f32>>, tensor<4x3xcomplex<f32>>) -> tensor<2x4xcomplex<f32>>
  return %0 : tensor<2x4xcomplex<f32>>
}

// CHECK-LABEL: func @unranked(
// CHECK-NEXT: "tf.BatchMatMulV2"(%arg0, %arg1)
func.func @unranked(%arg0: tensor<*xf32>, %arg1: tensor<3x4xf32>) -> tensor<*xf32> {
  %0 = "tf.BatchMatMulV2"(%arg0, %arg1) : (tensor<*xf32>, tensor<3x4xf32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}

// CHECK-LABEL: func @version_3(
// CHECK-NEXT: "tf.BatchMatMulV3"(%arg0, %arg1)
func.func @version_3(%arg0: tensor<2x3xi8>, %arg1: tensor<3x4xi8>) -> tensor<2x4xi32> {
  %0 = "tf.BatchMatMulV3"(%arg0, %arg1) : (tensor<2x3xi8>, tensor<3x4xi8>) -> tensor<2x4xi32>
  return %0 : tensor<2x4xi32>
}

// CHECK-LABEL: func @elements_without_an_einsum_kernel(
// CHECK-NEXT: "tf.BatchMatMulV2"(%arg0, %arg0)
// CHECK-NEXT: "tf.BatchMatMulV2"(%arg1, %arg1)
// CHECK-NEXT: "tf.Einsum"(%arg2, %arg2)
func.func @elements_without_an_einsum_kernel(%arg0: tensor<2x2xi16>, %arg1: tensor<2x2xui32>, %arg2: tensor<2x2xi64>) -> (tensor<2x2xi16>, tensor<2x2xui32>, tensor<2x2xi64>) {
  %0 = "tf.BatchMatMulV2"(%arg0, %arg0) : (tensor<2x2xi16>, tensor<2x2xi16>) -> tensor<2x2xi16>
  %1 = "tf.BatchMatMulV2"(%arg1, %arg1) : (tensor<2x2xui32>, tensor<2x2xui32>) -> tensor<2x2xui32>
  %2 = "tf.BatchMatMulV2"(%arg2, %arg2) : (tensor<2x2xi64>, tensor<2x2xi64>) -> tensor<2x2xi64>
  return %0, %1, %2 : tensor<2x2xi16>, tensor<2x2xui32>, tensor<2x2xi64>
}
