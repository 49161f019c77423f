// What only a later TensorFlow knows is printed again, also after a trip through bytecode.
// RUN: tfc-opt %s -canonicalize -cse --emit-bytecode | tfc-opt | FileCheck %s

// CHECK-LABEL: func @unknown_property
// CHECK-NEXT: "tf.Softmax"(%arg0)
// CHECK-NEXT: "tf.LeakyRelu"(%0) <{alpha = 5.000000e-01 : f32, slope_mode = "soft"}>
// CHECK-NEXT: "tf.LeakyRelu"(%0) <{alpha = 5.000000e-01 : f32}>
func.func @unknown_property(%x: tensor<3xf32>) -> (tensor<3xf32>, tensor<3xf32>) {
  %0 = "tf.Softmax"(%x) : (tensor<3xf32>) -> tensor<3xf32>
  %1 = "tf.LeakyRelu"(%0) <{alpha = 0.5 : f32, slope_mode = "soft"}> : (tensor<3xf32>) -> tensor<3xf32>
  %2 = "tf.LeakyRelu"(%0) <{alpha = 0.5 : f32}> : (tensor<3xf32>) -> tensor<3xf32>
  return %1, %2 : tensor<3xf32>, tensor<3xf32>
}

// CHECK-LABEL: func @newer_element_type
// CHECK-NEXT: "tf.Range"{{.*}} -> tensor<?xui64>
func.func @newer_element_type(%n: tensor<ui64>) -> tensor<?xui64> {
  %0 = "tf.Range"(%n, %n, %n) : (tensor<ui64>, tensor<ui64>, tensor<ui64>) -> tensor<?xui64>
  return %0 : tensor<?xui64>
}
