// RUN: tfc-opt %s -tf-lower-quantized | FileCheck %s

// CHECK-LABEL: func @only_dequantize
// CHECK: %[[STEPS:.*]] = "tf.Cast"(%arg0)
// CHECK-NEXT: %[[RANGE:.*]] = "tf.Sub"(%arg2, %arg1)
// CHECK-NEXT: %[[STEP:.*]] = "tf.Div"(%[[RANGE]],
// CHECK-NEXT: %[[SCALED:.*]] = "tf.Mul"(%[[STEPS]], %[[STEP]])
// CHECK-NEXT: %[[REAL:.*]] = "tf.AddV2"(%[[SCALED]], %arg1) {device = "a"}
// CHECK-NEXT: "tf.FakeQuantWithMinMaxVars"(%[[REAL]],
// CHECK-NEXT: "tf.Dequantize"{{.*}}SCALED
func.func @only_dequantize(%x: tensor<4x!tf_type.quint8>, %low: tensor<f32>, %high: tensor<f32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %0 = "tf.Dequantize"(%x, %low, %high) {device = "a"} : (tensor<4x!tf_type.quint8>, tensor<f32>, tensor<f32>) -> tensor<4xf32>
  %1 = "tf.FakeQuantWithMinMaxVars"(%0, %low, %high) : (tensor<4xf32>, tensor<f32>, tensor<f32>) -> tensor<4xf32>
  %2 = "tf.Dequantize"(%x, %low, %high) {mode = "SCALED"} : (tensor<4x!tf_type.quint8>, tensor<f32>, tensor<f32>) -> tensor<4xf32>
  return %1, %2 : tensor<4xf32>, tensor<4xf32>
}
