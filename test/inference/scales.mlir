// RUN: tfc-opt %s -tfc-optimize-for-inference -o %t
// RUN: FileCheck %s < %t
// RUN: tfc-opt %t -tfc-optimize-for-inference | diff %t -

// (10 - (y + [1, 2]) * [2, 4]) / 2 is y * [-1, -2] + [4, 1].
// CHECK-LABEL: func @arithmetic
// CHECK-DAG: %[[W:.*]] = "tf.Const"{{.*}}[-1.000000e+00, -4.000000e+00], [-3.000000e+00, -8.000000e+00]
// CHECK-DAG: %[[T:.*]] = "tf.Const"{{.*}}<[4.000000e+00, 1.000000e+00]>
// CHECK-NEXT: %[[Y:.*]] = "tf.MatMul"(%arg0, %[[W]])
// CHECK-NEXT: %[[SUM:.*]] = "tf.BiasAdd"(%[[Y]], %[[T]])
// CHECK-NEXT: return %[[SUM]]
func.func @arithmetic(%x: tensor<?x2xf32>) -> tensor<?x2xf32> {
  %w = "tf.Const"() {value = dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>} : () -> tensor<2x2xf32>
  %b = "tf.Const"() {value = dense<[1.0, 2.0]> : tensor<2xf32>} : () -> tensor<2xf32>
  %s = "tf.Const"() {value = dense<[[2.0, 4.0]]> : tensor<1x2xf32>} : () -> tensor<1x2xf32>
  %ten = "tf.Const"() {value = dense<10.0> : tensor<f32>} : () -> tensor<f32>
  %two = "tf.Const"() {value = dense<2.0> : tensor<f32>} : () -> tensor<f32>
  %0 = "tf.MatMul"(%x, %w) : (tensor<?x2xf32>, tensor<2x2xf32>) -> tensor<?x2xf32>
  %1 = "tf.BiasAdd"(%0, %b) : (tensor<?x2xf32>, tensor<2xf32>) -> tensor<?x2xf32>
  %2 = "tf.Mul"(%s, %1) : (tensor<1x2xf32>, tensor<?x2xf32>) -> tensor<?x2xf32>
  %3 = "tf.Sub"(%ten, %2) : (tensor<f32>, tensor<?x2xf32>) -> tensor<?x2xf32>
  %4 = "tf.RealDiv"(%3, %two) : (tensor<?x2xf32>, tensor<f32>) -> tensor<?x2xf32>
  return %4 : tensor<?x2xf32>
}

// CHECK-LABEL: func @transposed_without_shift
// CHECK-NEXT: %[[W:.*]] = "tf.Const"{{.*}}[2.000000e+00, 4.000000e+00], [1.200000e+01, 1.600000e+01]
// CHECK-NEXT: %[[Y:.*]] = "tf.BatchMatMulV2"(%arg0, %[[W]])
// CHECK-NEXT: return %[[Y]]
func.func @transposed_without_shift(%x: tensor<?x3x2xf64>) -> tensor<?x3x2xf64> {
  %w = "tf.Const"() {value = dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf64>} : () -> tensor<2x2xf64>
  %s = "tf.Const"() {value = dense<[2.0, 4.0]> : tensor<2xf64>} : () -> tensor<2xf64>
  %0 = "tf.BatchMatMulV2"(%x, %w) {adj_y = true} : (tensor<?x3x2xf64>, tensor<2x2xf64>) -> tensor<?x3x2xf64>
  %1 = "tf.Mul"(%0, %s) : (tensor<?x3x2xf64>, tensor<2xf64>) -> tensor<?x3x2xf64>
  return %1 : tensor<?x3x2xf64>
}

// With every statistic 3 but the scale, s is scale / 2 and the shift 3 - 3 * s.
// CHECK-LABEL: func @depthwise_batch_norm
// CHECK-DAG: %[[W:.*]] = "tf.Const"{{.*}}[1.000000e+00, 4.000000e+00], [9.000000e+00, 1.600000e+01]
// CHECK-DAG: %[[T:.*]] = "tf.Const"{{.*}}<[0.000000e+00, -3.000000e+00, -6.000000e+00, -9.000000e+00]>
// CHECK-NEXT: %[[Y:.*]] = "tf.DepthwiseConv2dNative"(%arg0, %[[W]])
// CHECK-NEXT: %[[SUM:.*]] = "tf.BiasAdd"(%[[Y]], %[[T]])
// CHECK-NEXT: %[[TRAINS:[a-z_0-9]*]], {{.*}} = "tf.FusedBatchNormV3"(%[[SUM]]
// CHECK-NEXT: return %[[TRAINS]]
!image = tensor<1x2x2x4xf32>
!vector = tensor<4xf32>
func.func @depthwise_batch_norm(%x: tensor<1x2x2x2xf32>, %v: !vector) -> !image {
  %w = "tf.Const"() {value = dense<[[[[1.0, 2.0], [3.0, 4.0]]]]> : tensor<1x1x2x2xf32>} : () -> tensor<1x1x2x2xf32>
  %scale = "tf.Const"() {value = dense<[2.0, 4.0, 6.0, 8.0]> : !vector} : () -> !vector
  %three = "tf.Const"() {value = dense<3.0> : !vector} : () -> !vector
  %0 = "tf.DepthwiseConv2dNative"(%x, %w) {padding = "SAME", strides = [1, 1, 1, 1]} : (tensor<1x2x2x2xf32>, tensor<1x1x2x2xf32>) -> !image
  %1:6 = "tf.FusedBatchNormV3"(%0, %scale, %three, %three, %three) {epsilon = 1.0 : f32, is_training = false} : (!image, !vector, !vector, !vector, !vector) -> (!image, !vector, !vector, !vector, !vector, tensor<*xf32>)
  %2:6 = "tf.FusedBatchNormV3"(%1#0, %v, %v, %v, %v) {is_training = true} : (!image, !vector, !vector, !vector, !vector) -> (!image, !vector, !vector, !vector, !vector, tensor<*xf32>)
  return %2#0 : !image
}

// CHECK-LABEL: func @near_misses
// CHECK: %[[ROWS:.*]] = "tf.MatMul"(%arg0, %[[W:[a-z_0-9]*]])
// CHECK-NEXT: "tf.Mul"(%[[ROWS]],
// CHECK-NEXT: %[[DIVISOR:.*]] = "tf.MatMul"(%arg1, %[[W]])
// CHECK-NEXT: "tf.RealDiv"(%{{.*}}, %[[DIVISOR]])
// CHECK-NEXT: %[[OVERFLOWS:.*]] = "tf.MatMul"(%arg2, %[[W]])
// CHECK-NEXT: "tf.Mul"(%[[OVERFLOWS]],
// CHECK-NEXT: %[[SHARED:.*]] = "tf.MatMul"(%arg3, %[[W]])
// CHECK-NEXT: "tf.Mul"(%[[SHARED]],
!m = tensor<2x2xf32>
func.func @near_misses(%a: !m, %b: !m, %c: !m, %d: !m) -> (!m, !m, !m, !m, !m) {
  %w = "tf.Const"() {value = dense<[[1.0, 2.0], [3.0, 4.0]]> : !m} : () -> !m
  %rows = "tf.Const"() {value = dense<[[2.0], [4.0]]> : tensor<2x1xf32>} : () -> tensor<2x1xf32>
  %three = "tf.Const"() {value = dense<3.0> : tensor<f32>} : () -> tensor<f32>
  %huge = "tf.Const"() {value = dense<3.0e38> : tensor<f32>} : () -> tensor<f32>
  %0 = "tf.MatMul"(%a, %w) : (!m, !m) -> !m
  %1 = "tf.Mul"(%0, %rows) : (!m, tensor<2x1xf32>) -> !m
  %2 = "tf.MatMul"(%b, %w) : (!m, !m) -> !m
  %3 = "tf.RealDiv"(%three, %2) : (tensor<f32>, !m) -> !m
  %4 = "tf.MatMul"(%c, %w) : (!m, !m) -> !m
  %5 = "tf.Mul"(%4, %huge) : (!m, tensor<f32>) -> !m
  %6 = "tf.MatMul"(%d, %w) : (!m, !m) -> !m
  %7 = "tf.Mul"(%6, %three) : (!m, tensor<f32>) -> !m
  return %1, %3, %5, %6, %7 : !m, !m, !m, !m, !m
}
