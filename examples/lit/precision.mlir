// RUN: tf-opt %s -quant-cast-bf16-ops-to-f32 | FileCheck %s

// CHECK-LABEL: func @activation
// CHECK-NEXT: %[[TANH:.*]] = "tf.Tanh"(%arg0) : (tensor<4xf32>) -> tensor<4xf32>
// CHECK-NEXT: return %[[TANH]]
func.func @activation(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "tf.Cast"(%x) : (tensor<4xf32>) -> tensor<4xbf16>
  %1 = "tf.Tanh"(%0) : (tensor<4xbf16>) -> tensor<4xbf16>
  %2 = "tf.Cast"(%1) : (tensor<4xbf16>) -> tensor<4xf32>
  return %2 : tensor<4xf32>
}
