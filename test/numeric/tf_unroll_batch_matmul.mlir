// RUN: tfc-opt %s -tf-unroll-batch-matmul -verify-diagnostics | FileCheck %s

// CHECK-LABEL: func @broadcasts(
// CHECK: %0:2 = "tf.Split"(%{{.*}}, %arg0)
// CHECK-NEXT: %1 = "tf.Reshape"(%0#0, {{.*}} -> tensor<3x4xf32>
// CHECK-NEXT: %2 = "tf.Reshape"(%0#1, 
// CHECK-NEXT: %3 = "tf.MatMul"(%1, %arg1) <{grad_a = false, grad_b = false, transpose_a = false, transpose_b = true}>
// CHECK-NEXT: %4 = "tf.MatMul"(%2, %arg1)
// CHECK-NEXT: %5 = "tf.Pack"(%3, %4) <{axis = 0 : i64}>
// CHECK-NEXT: return %5 : tensor<?x3x5xf32>
func.func @broadcasts(%arg0: tensor<2x3x4xf32>, %arg1: tensor<5x4xf32>) -> tensor<?x3x5xf32> {
  %0 = "tf.BatchMatMulV2"(%arg0, %arg1) {adj_y = true} : (tensor<2x3x4xf32>, tensor<5x4xf32>) -> tensor<?x3x5xf32>
  return %0 : tensor<?x3x5xf32>
}

// CHECK-LABEL: func @dynamic_matrices(
// CHECK-NEXT: %0 = "tf.MatMul"(%arg0, %arg1) {{.*}} {device = "/GPU:0"}
// CHECK-NEXT: return %0
func.func @dynamic_matrices(%arg0: tensor<?x?xf32>, %arg1: tensor<?x4xf32>) -> tensor<?x4xf32> {
  %0 = "tf.BatchMatMul"(%arg0, %arg1) {device = "/GPU:0"} : (tensor<?x?xf32>, tensor<?x4xf32>) -> tensor<?x4xf32>
  return %0 : tensor<?x4xf32>
}

// CHECK-LABEL: func @complex_adjoint(
// CHECK-NEXT: %0 = "tf.Conj"(%arg0)
// CHECK-NEXT: %1 = "tf.MatMul"(%0, %arg1) {{.*}}transpose_a = true
// CHECK-NEXT: return %1
func.func @complex_adjoint(%arg0: tensor<3x2xcomplex<f32>>, %arg1: tensor<3x4xcomplex<f32>>) -> tensor<2x4xcomplex<f32>> {
  %0 = "tf.BatchMatMulV2"(%arg0, %arg1) {adj_x = true} : (tensor<3x2xcomplex<f32>>, tensor<3x4xcomplex<f32>>) -> tensor<2x4xcomplex<f32>>
  return %0 : tensor<2x4xcomplex<f32>>
}

// CHECK-LABEL: func @wider_result(
// CHECK-NEXT: %0 = "tf.Cast"(%arg0) {{.*}} -> tensor<2x3xf32>
// CHECK-NEXT: %1 = "tf.Cast"(%arg1)
// CHECK-NEXT: %2 = "tf.MatMul"(%0, %1)
// CHECK-NEXT: return %2
func.func @wider_result(%arg0: tensor<2x3xbf16>, %arg1: tensor<3x4xbf16>) -> tensor<2x4xf32> {
  %0 = "tf.BatchMatMulV3"(%arg0, %arg1) : (tensor<2x3xbf16>, tensor<3x4xbf16>) -> tensor<2x4xf32>
  return %0 : tensor<2x4xf32>
}

// CHECK-LABEL: func @empty_batch(
// CHECK-NEXT: %[[EMPTY:.*]] = "tf.Const"() {{.*}} -> tensor<0x2x4xf32>
// CHECK-NEXT: return %[[EMPTY]]
func.func @empty_batch(%arg0: tensor<0x2x3xf32>, %arg1: tensor<3x4xf32>) -> tensor<0x2x4xf32> {
  %0 = "tf.BatchMatMulV2"(%arg0, %arg1) : (tensor<0x2x3xf32>, tensor<3x4xf32>) -> tensor<0x2x4xf32>
  return %0 : tensor<0x2x4xf32>
}

// CHECK-LABEL: func @large_batch(
// CHECK-NEXT: "tf.BatchMatMulV2"(%arg0, %arg1)
func.func @large_batch(%arg0: tensor<4097x2x3xf32>, %arg1: tensor<3x4xf32>) -> tensor<4097x2x4xf32> {
  // expected-warning @+1 {{is not unrolled: its batch has more than 4096 matrices}}
  %0 = "tf.BatchMatMulV2"(%arg0, %arg1) : (tensor<4097x2x3xf32>, tensor<3x4xf32>) -> tensor<4097x2x4xf32>
  return %0 : tensor<4097x2x4xf32>
}

// CHECK-LABEL: func @dynamic_batch(
// CHECK-NEXT: "tf.BatchMatMulV2"(%arg0, %arg1)
func.func @dynamic_batch(%arg0: tensor<?x2x3xf32>, %arg1: tensor<3x4xf32>) -> tensor<?x2x4xf32> {
  %0 = "tf.BatchMatMulV2"(%arg0, %arg1) : (tensor<?x2x3xf32>, tensor<3x4xf32>) -> tensor<?x2x4xf32>
  return %0 : tensor<?x2x4xf32>
}

// CHECK-LABEL: func @bytes(
// CHECK-NEXT: "tf.BatchMatMulV3"(%arg0, %arg1)
func.func @bytes(%arg0: tensor<2x3xi8>, %arg1: tensor<3x4xi8>) -> tensor<2x4xi32> {
  %0 = "tf.BatchMatMulV3"(%arg0, %arg1) : (tensor<2x3xi8>, tensor<3x4xi8>) -> tensor<2x4xi32>
  return %0 : tensor<2x4xi32>
}
