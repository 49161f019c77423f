// RUN: tfc-opt %s -tf-tensor-device-copy | FileCheck %s

// CHECK-LABEL: func @by_parameter
// CHECK-NEXT: %[[COPY:.*]] = "tf.Identity"(%arg0) {device = "b"}
// CHECK-NEXT: %[[BOTH:.*]]:2 = "tf.IdentityN"(%arg1, %arg0) :
// CHECK-NEXT: return %arg0, %[[COPY]], %arg0, %[[BOTH]]#0
func.func @by_parameter(%a: tensor<f32> {tf.device = "a"}, %anywhere: tensor<f32>) -> (tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>) {
  %0 = "tf.Identity"(%a) {device = "a"} : (tensor<f32>) -> tensor<f32>
  %1 = "tf.Identity"(%a) {device = "b"} : (tensor<f32>) -> tensor<f32>
  %2 = "tf.Identity"(%a) {device = "/device:TPU:0"} : (tensor<f32>) -> tensor<f32>
  %3:2 = "tf.IdentityN"(%anywhere, %a) : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
  return %0, %1, %2, %3#0 : tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>
}

// CHECK-LABEL: func @other_type
// CHECK-NEXT: "tf.Identity"(%arg0)
func.func @other_type(%x: tensor<2xf32>) -> tensor<?xf32> {
  %0 = "tf.Identity"(%x) : (tensor<2xf32>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}

// CHECK-LABEL: func @between_islands
// CHECK: "tf.Identity"({{.*}}) {device = "b"}
func.func @between_islands(%x: tensor<f32>) -> tensor<f32> {
  %result = tf_executor.graph {
    %0:2 = tf_executor.island wraps "tf.Neg"(%x) {device = "a"} : (tensor<f32>) -> tensor<f32>
    %1:2 = tf_executor.island wraps "tf.Identity"(%0#0) {device = "b"} : (tensor<f32>) -> tensor<f32>
    tf_executor.fetch %1#0 : tensor<f32>
  }
  return %result : tensor<f32>
}
