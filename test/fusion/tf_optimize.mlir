// RUN: tfc-opt %s -tf-optimize | FileCheck %s

// CHECK-LABEL: func @scale_of_each_channel(
func.func @scale_of_each_channel(%x: tensor<1x2x4x1xf32>) -> tensor<1x2x4x2xf32> {
  // CHECK-DAG: %[[C0:.*]] = "tf.Const"() <{value = dense<{{.}}[{{.}}[3.000000e+00, 1.000000e+00]]]]> : tensor<1x1x1x2xf32>}>
  // CHECK: %0 = "tf.Conv2D"(%arg0, %[[C0]]) <{data_format = "NHWC", dilations = [1, 1, 1, 1], explicit_paddings = [], padding = "SAME", strides = [1, 1, 1, 1], use_cudnn_on_gpu = true}> {device = "/CPU:0"} :
  // CHECK-NEXT: return %0
  %w = "tf.Const"() {value = dense<[[[[1.0, 2.0]]]]> : tensor<1x1x1x2xf32>} : () -> tensor<1x1x1x2xf32>
  %m = "tf.Const"() {value = dense<[3.0, 0.5]> : tensor<2xf32>} : () -> tensor<2xf32>
  %y = "tf.Conv2D"(%x, %w) {device = "/CPU:0", padding = "SAME", strides = [1, 1, 1, 1]} : (tensor<1x2x4x1xf32>, tensor<1x1x1x2xf32>) -> tensor<1x2x4x2xf32>
  %r = "tf.Mul"(%y, %m) : (tensor<1x2x4x2xf32>, tensor<2xf32>) -> tensor<1x2x4x2xf32>
  return %r : tensor<1x2x4x2xf32>
}

// CHECK-LABEL: func @scale_across_bias(
func.func @scale_across_bias(%x: tensor<1x2x4x1xf32>) -> (tensor<1x2x4x2xf32>, tensor<1x2x4x2xf32>) {
  // CHECK-DAG: %[[C0:.*]] = "tf.Const"() <{value = dense<{{.}}[{{.}}[5.000000e+00, 1.400000e+01]]]]> : tensor<1x1x1x2xf32>}>
  // CHECK-DAG: %[[C1:.*]] = "tf.Const"() <{value = dense<[2.500000e+01, 4.900000e+01]> : tensor<2xf32>}>
  // CHECK-DAG: %[[C2:.*]] = "tf.Const"() <{value = dense<[1.000000e+01, 1.400000e+01]> : tensor<2xf32>}>
  // CHECK-DAG: %[[C3:.*]] = "tf.Const"() <{value = dense<{{.}}[{{.}}[2.000000e+00, 4.000000e+00]]]]> : tensor<1x1x1x2xf32>}>
  // CHECK: %0 = "tf.Conv2D"(%arg0, %[[C3]]) <{data_format = "NHWC", dilations = [1, 1, 1, 1], explicit_paddings = [], padding = "SAME", strides = [1, 1, 1, 1], use_cudnn_on_gpu = true}> :
  // CHECK-NEXT: %1 = "tf.AddV2"(%0, %[[C2]]) :
  // CHECK-NEXT: %2 = "tf.Conv2D"(%arg0, %[[C0]]) <{data_format = "NHWC", dilations = [1, 1, 1, 1], explicit_paddings = [], padding = "VALID", strides = [1, 1, 1, 1], use_cudnn_on_gpu = true}> :
  // CHECK-NEXT: %3 = "tf.AddV2"(%2, %[[C1]]) :
  // CHECK-NEXT: return %1, %3
  %w = "tf.Const"() {value = dense<[[[[1.0, 2.0]]]]> : tensor<1x1x1x2xf32>} : () -> tensor<1x1x1x2xf32>
  %b = "tf.Const"() {value = dense<[5.0, 7.0]> : tensor<2xf32>} : () -> tensor<2xf32>
  %m = "tf.Const"() {value = dense<2.0> : tensor<f32>} : () -> tensor<f32>
  %y = "tf.Conv2D"(%x, %w) {padding = "SAME", strides = [1, 1, 1, 1]} : (tensor<1x2x4x1xf32>, tensor<1x1x1x2xf32>) -> tensor<1x2x4x2xf32>
  %s = "tf.BiasAdd"(%y, %b) : (tensor<1x2x4x2xf32>, tensor<2xf32>) -> tensor<1x2x4x2xf32>
  %p = "tf.Mul"(%s, %m) : (tensor<1x2x4x2xf32>, tensor<f32>) -> tensor<1x2x4x2xf32>
  %z = "tf.Conv2D"(%x, %w) {padding = "VALID", strides = [1, 1, 1, 1]} : (tensor<1x2x4x1xf32>, tensor<1x1x1x2xf32>) -> tensor<1x2x4x2xf32>
  %t = "tf.AddV2"(%z, %b) : (tensor<1x2x4x2xf32>, tensor<2xf32>) -> tensor<1x2x4x2xf32>
  %q = "tf.Mul"(%t, %b) : (tensor<1x2x4x2xf32>, tensor<2xf32>) -> tensor<1x2x4x2xf32>
  return %p, %q : tensor<1x2x4x2xf32>, tensor<1x2x4x2xf32>
}

// CHECK-LABEL: func @infinite_scale_stays(
func.func @infinite_scale_stays(%x: tensor<1x2x4x1xf32>) -> tensor<1x2x4x1xf32> {
  // CHECK-DAG: %[[C0:.*]] = "tf.Const"() <{value = dense<2.000000e+00> : tensor<1x1x1x1xf32>}>
  // CHECK-DAG: %[[C1:.*]] = "tf.Const"() <{value = dense<0x7F800000> : tensor<f32>}>
  // CHECK: %0 = "tf.Conv2D"(%arg0, %[[C0]]) <{padding = "SAME", strides = [1, 1, 1, 1]}> :
  // CHECK-NEXT: %1 = "tf.Mul"(%0, %[[C1]]) :
  // CHECK-NEXT: return %1
  %w = "tf.Const"() {value = dense<2.0> : tensor<1x1x1x1xf32>} : () -> tensor<1x1x1x1xf32>
  %m = "tf.Const"() {value = dense<0x7F800000> : tensor<f32>} : () -> tensor<f32>
  %y = "tf.Conv2D"(%x, %w) {padding = "SAME", strides = [1, 1, 1, 1]} : (tensor<1x2x4x1xf32>, tensor<1x1x1x1xf32>) -> tensor<1x2x4x1xf32>
  %r = "tf.Mul"(%y, %m) : (tensor<1x2x4x1xf32>, tensor<f32>) -> tensor<1x2x4x1xf32>
  return %r : tensor<1x2x4x1xf32>
}

// CHECK-LABEL: func @enlarging_scale_stays(
func.func @enlarging_scale_stays(%x: tensor<1x2x4x1xf32>) -> tensor<1x2x4x2xf32> {
  // CHECK-DAG: %[[C0:.*]] = "tf.Const"() <{value = dense<2.000000e+00> : tensor<1x1x1x1xf32>}>
  // CHECK-DAG: %[[C1:.*]] = "tf.Const"() <{value = dense<[3.000000e+00, 5.000000e-01]> : tensor<2xf32>}>
  // CHECK: %0 = "tf.Conv2D"(%arg0, %[[C0]]) <{padding = "SAME", strides = [1, 1, 1, 1]}> :
  // CHECK-NEXT: %1 = "tf.Mul"(%0, %[[C1]]) :
  // CHECK-NEXT: return %1
  %w = "tf.Const"() {value = dense<2.0> : tensor<1x1x1x1xf32>} : () -> tensor<1x1x1x1xf32>
  %m = "tf.Const"() {value = dense<[3.0, 0.5]> : tensor<2xf32>} : () -> tensor<2xf32>
  %y = "tf.Conv2D"(%x, %w) {padding = "SAME", strides = [1, 1, 1, 1]} : (tensor<1x2x4x1xf32>, tensor<1x1x1x1xf32>) -> tensor<1x2x4x1xf32>
  %r = "tf.Mul"(%y, %m) : (tensor<1x2x4x1xf32>, tensor<2xf32>) -> tensor<1x2x4x2xf32>
  return %r : tensor<1x2x4x2xf32>
}

// CHECK-LABEL: func @shared_convolution_stays(
func.func @shared_convolution_stays(%x: tensor<1x2x4x1xf32>) -> (tensor<1x2x4x1xf32>, tensor<1x2x4x1xf32>) {
  // CHECK-DAG: %[[C0:.*]] = "tf.Const"() <{value = dense<2.000000e+00> : tensor<1x1x1x1xf32>}>
  // CHECK-DAG: %[[C1:.*]] = "tf.Const"() <{value = dense<3.000000e+00> : tensor<f32>}>
  // CHECK: %0 = "tf.Conv2D"(%arg0, %[[C0]]) <{padding = "SAME", strides = [1, 1, 1, 1]}> :
  // CHECK-NEXT: %1 = "tf.Mul"(%0, %[[C1]]) :
  // CHECK-NEXT: return %1, %0
  %w = "tf.Const"() {value = dense<2.0> : tensor<1x1x1x1xf32>} : () -> tensor<1x1x1x1xf32>
  %m = "tf.Const"() {value = dense<3.0> : tensor<f32>} : () -> tensor<f32>
  %y = "tf.Conv2D"(%x, %w) {padding = "SAME", strides = [1, 1, 1, 1]} : (tensor<1x2x4x1xf32>, tensor<1x1x1x1xf32>) -> tensor<1x2x4x1xf32>
  %r = "tf.Mul"(%y, %m) : (tensor<1x2x4x1xf32>, tensor<f32>) -> tensor<1x2x4x1xf32>
  return %r, %y : tensor<1x2x4x1xf32>, tensor<1x2x4x1xf32>
}

// CHECK-LABEL: func @reshape_before_broadcast(
func.func @reshape_before_broadcast(%x: tensor<1x1x3xf32>) -> tensor<4x3xf32> {
  // CHECK-DAG: %[[C0:.*]] = "tf.Const"() <{value = dense<[4, 3]> : tensor<2xi64>}>
  // CHECK-DAG: %[[C1:.*]] = "tf.Const"() <{value = dense<[1, 3]> : tensor<2xi64>}>
  // CHECK: %0 = "tf.Reshape"(%arg0, %[[C1]]) :
  // CHECK-NEXT: %1 = "tf.BroadcastTo"(%0, %[[C0]]) :
  // CHECK-NEXT: return %1
  %wide = "tf.Const"() {value = dense<[4, 1, 3]> : tensor<3xi32>} : () -> tensor<3xi32>
  %flat = "tf.Const"() {value = dense<[4, 3]> : tensor<2xi32>} : () -> tensor<2xi32>
  %b = "tf.BroadcastTo"(%x, %wide) : (tensor<1x1x3xf32>, tensor<3xi32>) -> tensor<4x1x3xf32>
  %r = "tf.Reshape"(%b, %flat) : (tensor<4x1x3xf32>, tensor<2xi32>) -> tensor<4x3xf32>
  return %r : tensor<4x3xf32>
}

// CHECK-LABEL: func @reshape_that_regroups_stays(
func.func @reshape_that_regroups_stays(%x: tensor<1x1x3xf32>) -> tensor<3x4xf32> {
  // CHECK-DAG: %[[C0:.*]] = "tf.Const"() <{value = dense<[4, 1, 3]> : tensor<3xi32>}>
  // CHECK-DAG: %[[C1:.*]] = "tf.Const"() <{value = dense<[3, 4]> : tensor<2xi32>}>
  // CHECK: %0 = "tf.BroadcastTo"(%arg0, %[[C0]]) :
  // CHECK-NEXT: %1 = "tf.Reshape"(%0, %[[C1]]) :
  // CHECK-NEXT: return %1
  %wide = "tf.Const"() {value = dense<[4, 1, 3]> : tensor<3xi32>} : () -> tensor<3xi32>
  %flat = "tf.Const"() {value = dense<[3, 4]> : tensor<2xi32>} : () -> tensor<2xi32>
  %b = "tf.BroadcastTo"(%x, %wide) : (tensor<1x1x3xf32>, tensor<3xi32>) -> tensor<4x1x3xf32>
  %r = "tf.Reshape"(%b, %flat) : (tensor<4x1x3xf32>, tensor<2xi32>) -> tensor<3x4xf32>
  return %r : tensor<3x4xf32>
}

// RFFT would give five values.
// CHECK-LABEL: func @transform_of_real_numbers_stays(
func.func @transform_of_real_numbers_stays(%x: tensor<8xf32>) -> tensor<8xcomplex<f32>> {
  // CHECK-NEXT: %0 = "tf.Cast"(%arg0) :
  // CHECK-NEXT: %1 = "tf.FFT"(%0) :
  // CHECK-NEXT: return %1
  %z = "tf.Cast"(%x) : (tensor<8xf32>) -> tensor<8xcomplex<f32>>
  %r = "tf.FFT"(%z) : (tensor<8xcomplex<f32>>) -> tensor<8xcomplex<f32>>
  return %r : tensor<8xcomplex<f32>>
}
