// RUN: tfc-opt %s -tf-gpu-op-fusion | FileCheck %s

// CHECK-LABEL: func @activation(
func.func @activation(%x: tensor<1x2x2x4xf32>, %k: tensor<4xf32>) -> (tensor<1x2x2x4xf32>, tensor<4xf32>) {
  // CHECK-NEXT: %y, %batch_mean, %batch_variance, %reserve_space_1, %reserve_space_2, %reserve_space_3 = "tf._FusedBatchNormEx"(%arg0, %arg1, %arg1, %arg1, %arg1) <{activation_mode = "Relu", is_training = false}> :
  // CHECK-NEXT: %0 = "tf.Exp"(%batch_mean) :
  // CHECK-NEXT: return %y, %0
  %y, %m, %v, %p, %q, %u = "tf.FusedBatchNormV3"(%x, %k, %k, %k, %k) {is_training = false} : (tensor<1x2x2x4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>) -> (tensor<1x2x2x4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<*xf32>)
  %e = "tf.Exp"(%m) : (tensor<4xf32>) -> tensor<4xf32>
  %r = "tf.Relu"(%y) : (tensor<1x2x2x4xf32>) -> tensor<1x2x2x4xf32>
  return %r, %e : tensor<1x2x2x4xf32>, tensor<4xf32>
}

// CHECK-LABEL: func @later_side_input(
func.func @later_side_input(%x: tensor<1x2x2x4xf32>, %k: tensor<4xf32>) -> tensor<1x2x2x4xf32> {
  // CHECK-NEXT: %0 = "tf.Tanh"(%arg0) :
  // CHECK-NEXT: %y, %batch_mean, %batch_variance, %reserve_space_1, %reserve_space_2, %reserve_space_3 = "tf._FusedBatchNormEx"(%arg0, %arg1, %arg1, %arg1, %arg1, %0) <{activation_mode = "Relu", is_training = false}> :
  // CHECK-NEXT: return %y
  %y, %m, %v, %p, %q, %u = "tf.FusedBatchNormV3"(%x, %k, %k, %k, %k) {is_training = false} : (tensor<1x2x2x4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>) -> (tensor<1x2x2x4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<*xf32>)
  %side = "tf.Tanh"(%x) : (tensor<1x2x2x4xf32>) -> tensor<1x2x2x4xf32>
  %s = "tf.AddV2"(%side, %y) : (tensor<1x2x2x4xf32>, tensor<1x2x2x4xf32>) -> tensor<1x2x2x4xf32>
  %r = "tf.Relu"(%s) : (tensor<1x2x2x4xf32>) -> tensor<1x2x2x4xf32>
  return %r : tensor<1x2x2x4xf32>
}

// CHECK-LABEL: func @shared_sum_keeps_its_activation(
func.func @shared_sum_keeps_its_activation(%x: tensor<1x2x2x4xf32>, %k: tensor<4xf32>) -> (tensor<1x2x2x4xf32>, tensor<1x2x2x4xf32>) {
  // CHECK-NEXT: %y, %batch_mean, %batch_variance, %reserve_space_1, %reserve_space_2, %reserve_space_3 = "tf._FusedBatchNormEx"(%arg0, %arg1, %arg1, %arg1, %arg1, %arg0) <{is_training = false}> :
  // CHECK-NEXT: %0 = "tf.Exp"(%y) :
  // CHECK-NEXT: %1 = "tf.Relu"(%y) :
  // CHECK-NEXT: return %1, %0
  %y, %m, %v, %p, %q, %u = "tf.FusedBatchNormV3"(%x, %k, %k, %k, %k) {is_training = false} : (tensor<1x2x2x4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>) -> (tensor<1x2x2x4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<*xf32>)
  %s = "tf.AddV2"(%y, %x) : (tensor<1x2x2x4xf32>, tensor<1x2x2x4xf32>) -> tensor<1x2x2x4xf32>
  %e = "tf.Exp"(%s) : (tensor<1x2x2x4xf32>) -> tensor<1x2x2x4xf32>
  %r = "tf.Relu"(%s) : (tensor<1x2x2x4xf32>) -> tensor<1x2x2x4xf32>
  return %r, %e : tensor<1x2x2x4xf32>, tensor<1x2x2x4xf32>
}

// CHECK-LABEL: func @side_input_from_the_mean_stays(
func.func @side_input_from_the_mean_stays(%x: tensor<1x2x2x4xf32>, %k: tensor<4xf32>) -> tensor<1x2x2x4xf32> {
  // CHECK-NEXT: %y, %batch_mean, %batch_variance, %reserve_space_1, %reserve_space_2, %reserve_space_3 = "tf.FusedBatchNormV3"(%arg0, %arg1, %arg1, %arg1, %arg1) <{is_training = false}> :
  // CHECK-NEXT: %0 = "tf.Sub"(%arg0, %batch_mean) :
  // CHECK-NEXT: %1 = "tf.AddV2"(%y, %0) :
  // CHECK-NEXT: %2 = "tf.Relu"(%1) :
  // CHECK-NEXT: return %2
  %y, %m, %v, %p, %q, %u = "tf.FusedBatchNormV3"(%x, %k, %k, %k, %k) {is_training = false} : (tensor<1x2x2x4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>) -> (tensor<1x2x2x4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<*xf32>)
  %side = "tf.Sub"(%x, %m) : (tensor<1x2x2x4xf32>, tensor<4xf32>) -> tensor<1x2x2x4xf32>
  %s = "tf.AddV2"(%y, %side) : (tensor<1x2x2x4xf32>, tensor<1x2x2x4xf32>) -> tensor<1x2x2x4xf32>
  %r = "tf.Relu"(%s) : (tensor<1x2x2x4xf32>) -> tensor<1x2x2x4xf32>
  return %r : tensor<1x2x2x4xf32>
}

// CHECK-LABEL: func @broadcast_side_input_stays(
func.func @broadcast_side_input_stays(%x: tensor<1x2x2x4xf32>, %k: tensor<4xf32>) -> tensor<1x2x2x4xf32> {
  // CHECK-NEXT: %y, %batch_mean, %batch_variance, %reserve_space_1, %reserve_space_2, %reserve_space_3 = "tf.FusedBatchNormV3"(%arg0, %arg1, %arg1, %arg1, %arg1) <{is_training = false}> :
  // CHECK-NEXT: %0 = "tf.AddV2"(%y, %arg1) :
  // CHECK-NEXT: %1 = "tf.Relu"(%0) :
  // CHECK-NEXT: return %1
  %y, %m, %v, %p, %q, %u = "tf.FusedBatchNormV3"(%x, %k, %k, %k, %k) {is_training = false} : (tensor<1x2x2x4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>) -> (tensor<1x2x2x4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<*xf32>)
  %s = "tf.AddV2"(%y, %k) : (tensor<1x2x2x4xf32>, tensor<4xf32>) -> tensor<1x2x2x4xf32>
  %r = "tf.Relu"(%s) : (tensor<1x2x2x4xf32>) -> tensor<1x2x2x4xf32>
  return %r : tensor<1x2x2x4xf32>
}

// CHECK-LABEL: func @training_stays(
func.func @training_stays(%x: tensor<1x2x2x4xf32>, %k: tensor<4xf32>) -> tensor<1x2x2x4xf32> {
  // CHECK-NEXT: %y, %batch_mean, %batch_variance, %reserve_space_1, %reserve_space_2, %reserve_space_3 = "tf.FusedBatchNormV3"(%arg0, %arg1, %arg1, %arg1, %arg1) :
  // CHECK-NEXT: %0 = "tf.Relu"(%y) :
  // CHECK-NEXT: return %0
  %y, %m, %v, %p, %q, %u = "tf.FusedBatchNormV3"(%x, %k, %k, %k, %k) : (tensor<1x2x2x4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>) -> (tensor<1x2x2x4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<*xf32>)
  %r = "tf.Relu"(%y) : (tensor<1x2x2x4xf32>) -> tensor<1x2x2x4xf32>
  return %r : tensor<1x2x2x4xf32>
}

// CHECK-LABEL: func @two_channels_stay(
func.func @two_channels_stay(%x: tensor<1x2x2x2xf32>, %k: tensor<2xf32>) -> tensor<1x2x2x2xf32> {
  // CHECK-NEXT: %y, %batch_mean, %batch_variance, %reserve_space_1, %reserve_space_2, %reserve_space_3 = "tf.FusedBatchNormV3"(%arg0, %arg1, %arg1, %arg1, %arg1) <{is_training = false}> :
  // CHECK-NEXT: %0 = "tf.Relu"(%y) :
  // CHECK-NEXT: return %0
  %y, %m, %v, %p, %q, %u = "tf.FusedBatchNormV3"(%x, %k, %k, %k, %k) {is_training = false} : (tensor<1x2x2x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) -> (tensor<1x2x2x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<*xf32>)
  %r = "tf.Relu"(%y) : (tensor<1x2x2x2xf32>) -> tensor<1x2x2x2xf32>
  return %r : tensor<1x2x2x2xf32>
}
