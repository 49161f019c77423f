// RUN: tfc-opt %s -inline -split-input-file | FileCheck %s

// CHECK-LABEL: func @no_cast_joins_these_types
func.func @no_cast_joins_these_types(%x: tensor<2xi32>, %y: tensor<i32>) -> (tensor<i32>, tensor<i32>) {
  // CHECK-NEXT: %[[A:.*]] = "tf.PartitionedCall"(%arg0) {{.*}}@scalar
  // CHECK-NEXT: %[[B:.*]] = "tf.PartitionedCall"(%arg1) {{.*}}@wide
  // CHECK-NEXT: return %[[A]], %[[B]]
  %0 = "tf.PartitionedCall"(%x) {f = @scalar} : (tensor<2xi32>) -> tensor<i32>
  %1 = "tf.PartitionedCall"(%y) {f = @wide} : (tensor<i32>) -> tensor<i32>
  return %0, %1 : tensor<i32>, tensor<i32>
}
func.func private @scalar(%x: tensor<i32>) -> tensor<i32> {
  return %x : tensor<i32>
}
func.func private @wide(%x: tensor<i128>) -> tensor<i128> {
  return %x : tensor<i128>
}

// -----

// CHECK-LABEL: func @result_of_another_shape
func.func @result_of_another_shape(%x: tensor<2xi32>) -> tensor<4xi32> {
  // CHECK-NEXT: %[[Y:.*]] = "tf.PartitionedCall"(%arg0)
  // CHECK-NEXT: return %[[Y]]
  %0 = "tf.PartitionedCall"(%x) {f = @pair} : (tensor<2xi32>) -> tensor<4xi32>
  return %0 : tensor<4xi32>
}
func.func private @pair(%x: tensor<2xi32>) -> tensor<2xi32> {
  return %x : tensor<2xi32>
}

// -----

// CHECK-LABEL: func @device_id_without_a_type
func.func @device_id_without_a_type(%x: tensor<f32>) -> tensor<f32> {
  // CHECK-NEXT: "tf.Neg"(%arg0) {device = "/job:a/device:*:1"}
  %0 = "tf.PartitionedCall"(%x) {f = @negate, device = "/job:a"} : (tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}
func.func private @negate(%x: tensor<f32>) -> tensor<f32> {
  %0 = "tf.Neg"(%x) {device = "/device:*:1"} : (tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}
