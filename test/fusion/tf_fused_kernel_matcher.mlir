// RUN: tfc-opt %s -tf-fused-kernel-matcher | FileCheck %s

// CHECK-LABEL: func @convolution(
func.func @convolution(%x: tensor<1x2x2x2xf32>, %w: tensor<1x1x2x2xf32>, %b: tensor<2xf32>) -> tensor<1x2x2x2xf32> {
  // CHECK-NEXT: %0 = "tf._FusedConv2D"(%arg0, %arg1, %arg2) <{epsilon = 0.000000e+00 : f32, fused_ops = ["BiasAdd", "Relu6"], num_args = 1 : i64, operandSegmentSizes = array<i32: 1, 1, 1, 0>, padding = "SAME", strides = [1, 1, 1, 1]}> {TArgs = [f32]} :
  // CHECK-NEXT: return %0
  %y = "tf.Conv2D"(%x, %w) {padding = "SAME", strides = [1, 1, 1, 1]} : (tensor<1x2x2x2xf32>, tensor<1x1x2x2xf32>) -> tensor<1x2x2x2xf32>
  %s = "tf.BiasAdd"(%y, %b) : (tensor<1x2x2x2xf32>, tensor<2xf32>) -> tensor<1x2x2x2xf32>
  %r = "tf.Relu6"(%s) : (tensor<1x2x2x2xf32>) -> tensor<1x2x2x2xf32>
  return %r : tensor<1x2x2x2xf32>
}

// CHECK-LABEL: func @product(
func.func @product(%x: tensor<4x2xf32>, %w: tensor<2x2xf32>, %b: tensor<2xf32>) -> tensor<4x2xf32> {
  // CHECK-NEXT: %0 = "tf._FusedMatMul"(%arg0, %arg1, %arg2) <{epsilon = 0.000000e+00 : f32, fused_ops = ["BiasAdd", "Elu"], transpose_b = true}> :
  // CHECK-NEXT: return %0
  %y = "tf.MatMul"(%x, %w) {transpose_b = true} : (tensor<4x2xf32>, tensor<2x2xf32>) -> tensor<4x2xf32>
  %s = "tf.BiasAdd"(%y, %b) : (tensor<4x2xf32>, tensor<2xf32>) -> tensor<4x2xf32>
  %r = "tf.Elu"(%s) : (tensor<4x2xf32>) -> tensor<4x2xf32>
  return %r : tensor<4x2xf32>
}

// CHECK-LABEL: func @shared_sum_keeps_its_activation(
func.func @shared_sum_keeps_its_activation(%x: tensor<4x2xf32>, %w: tensor<2x2xf32>, %b: tensor<2xf32>) -> (tensor<4x2xf32>, tensor<4x2xf32>) {
  // CHECK-NEXT: %0 = "tf._FusedMatMul"(%arg0, %arg1, %arg2) <{epsilon = 0.000000e+00 : f32, fused_ops = ["BiasAdd"]}> :
  // CHECK-NEXT: %1 = "tf.Relu"(%0) :
  // CHECK-NEXT: return %1, %0
  %y = "tf.MatMul"(%x, %w) : (tensor<4x2xf32>, tensor<2x2xf32>) -> tensor<4x2xf32>
  %s = "tf.BiasAdd"(%y, %b) : (tensor<4x2xf32>, tensor<2xf32>) -> tensor<4x2xf32>
  %r = "tf.Relu"(%s) : (tensor<4x2xf32>) -> tensor<4x2xf32>
  return %r, %s : tensor<4x2xf32>, tensor<4x2xf32>
}

// CHECK-LABEL: func @shared_product_stays(
func.func @shared_product_stays(%x: tensor<4x2xf32>, %w: tensor<2x2xf32>, %b: tensor<2xf32>) -> (tensor<4x2xf32>, tensor<4x2xf32>) {
  // CHECK-NEXT: %0 = "tf.MatMul"(%arg0, %arg1) :
  // CHECK-NEXT: %1 = "tf.BiasAdd"(%0, %arg2) :
  // CHECK-NEXT: return %1, %0
  %y = "tf.MatMul"(%x, %w) : (tensor<4x2xf32>, tensor<2x2xf32>) -> tensor<4x2xf32>
  %s = "tf.BiasAdd"(%y, %b) : (tensor<4x2xf32>, tensor<2xf32>) -> tensor<4x2xf32>
  return %s, %y : tensor<4x2xf32>, tensor<4x2xf32>
}

// CHECK-LABEL: func @gradient_stays(
func.func @gradient_stays(%x: tensor<4x2xf32>, %w: tensor<2x2xf32>, %b: tensor<2xf32>) -> tensor<4x2xf32> {
  // CHECK-NEXT: %0 = "tf.MatMul"(%arg0, %arg1) <{grad_a = true}> :
  // CHECK-NEXT: %1 = "tf.BiasAdd"(%0, %arg2) :
  // CHECK-NEXT: return %1
  %y = "tf.MatMul"(%x, %w) {grad_a = true} : (tensor<4x2xf32>, tensor<2x2xf32>) -> tensor<4x2xf32>
  %s = "tf.BiasAdd"(%y, %b) : (tensor<4x2xf32>, tensor<2xf32>) -> tensor<4x2xf32>
  return %s : tensor<4x2xf32>
}

// CHECK-LABEL: func @different_devices_stay(
func.func @different_devices_stay(%x: tensor<4x2xf32>, %w: tensor<2x2xf32>, %b: tensor<2xf32>) -> tensor<4x2xf32> {
  // CHECK-NEXT: %0 = "tf.MatMul"(%arg0, %arg1) {device = "/device:CPU:0"} :
  // CHECK-NEXT: %1 = "tf.BiasAdd"(%0, %arg2) {device = "/device:CPU:1"} :
  // CHECK-NEXT: return %1
  %y = "tf.MatMul"(%x, %w) {device = "/device:CPU:0"} : (tensor<4x2xf32>, tensor<2x2xf32>) -> tensor<4x2xf32>
  %s = "tf.BiasAdd"(%y, %b) {device = "/device:CPU:1"} : (tensor<4x2xf32>, tensor<2xf32>) -> tensor<4x2xf32>
  return %s : tensor<4x2xf32>
}

// CHECK-LABEL: func @different_layouts_stay(
func.func @different_layouts_stay(%x: tensor<1x2x2x2xf32>, %w: tensor<1x1x2x2xf32>, %b: tensor<2xf32>) -> tensor<1x2x2x2xf32> {
  // CHECK-NEXT: %0 = "tf.Conv2D"(%arg0, %arg1) <{padding = "SAME", strides = [1, 1, 1, 1]}> :
  // CHECK-NEXT: %1 = "tf.BiasAdd"(%0, %arg2) <{data_format = "NCHW"}> :
  // CHECK-NEXT: return %1
  %y = "tf.Conv2D"(%x, %w) {padding = "SAME", strides = [1, 1, 1, 1]} : (tensor<1x2x2x2xf32>, tensor<1x1x2x2xf32>) -> tensor<1x2x2x2xf32>
  %s = "tf.BiasAdd"(%y, %b) {data_format = "NCHW"} : (tensor<1x2x2x2xf32>, tensor<2xf32>) -> tensor<1x2x2x2xf32>
  return %s : tensor<1x2x2x2xf32>
}

// CHECK-LABEL: func @gpu_needs_relu(
func.func @gpu_needs_relu(%x: tensor<1x2x2x2xf32>, %w: tensor<1x1x2x2xf32>, %b: tensor<2xf32>) -> tensor<1x2x2x2xf32> {
  // CHECK-NEXT: %0 = "tf._FusedConv2D"(%arg0, %arg1, %arg2) <{epsilon = 0.000000e+00 : f32, fused_ops = ["BiasAdd", "Relu"], num_args = 1 : i64, operandSegmentSizes = array<i32: 1, 1, 1, 0>, padding = "SAME", strides = [1, 1, 1, 1]}> {TArgs = [f32], device = "/device:GPU:0"} :
  // CHECK-NEXT: %1 = "tf.Conv2D"(%0, %arg1) <{padding = "SAME", strides = [1, 1, 1, 1]}> {device = "/device:GPU:0"} :
  // CHECK-NEXT: %2 = "tf.BiasAdd"(%1, %arg2) {device = "/device:GPU:0"} :
  // CHECK-NEXT: return %2
  %y = "tf.Conv2D"(%x, %w) {device = "/device:GPU:0", padding = "SAME", strides = [1, 1, 1, 1]} : (tensor<1x2x2x2xf32>, tensor<1x1x2x2xf32>) -> tensor<1x2x2x2xf32>
  %s = "tf.BiasAdd"(%y, %b) {device = "/device:GPU:0"} : (tensor<1x2x2x2xf32>, tensor<2xf32>) -> tensor<1x2x2x2xf32>
  %r = "tf.Relu"(%s) {device = "/device:GPU:0"} : (tensor<1x2x2x2xf32>) -> tensor<1x2x2x2xf32>
  %z = "tf.Conv2D"(%r, %w) {device = "/device:GPU:0", padding = "SAME", strides = [1, 1, 1, 1]} : (tensor<1x2x2x2xf32>, tensor<1x1x2x2xf32>) -> tensor<1x2x2x2xf32>
  %t = "tf.BiasAdd"(%z, %b) {device = "/device:GPU:0"} : (tensor<1x2x2x2xf32>, tensor<2xf32>) -> tensor<1x2x2x2xf32>
  return %t : tensor<1x2x2x2xf32>
}
