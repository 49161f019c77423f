// RUN: tfc-opt %s -tf-device-index-selector | FileCheck %s

func.func private @branch(tensor<i32>)

// CHECK-LABEL: func @only_indices
// CHECK-NEXT: %[[DEFAULT:.*]] = arith.constant dense<1> : tensor<i32>
// CHECK-NEXT: %[[DATA:.*]] = "tf.DeviceIndex"
// CHECK-NEXT: "tf.Case"(%[[DEFAULT]], %[[DATA]])
func.func @only_indices() {
  %index = "tf.DeviceIndex"() {device_names = ["TPU"]} : () -> tensor<*xi32>
  %data = "tf.DeviceIndex"() {device_names = ["TPU"]} : () -> tensor<i32>
  "tf.Case"(%index, %data) {branches = [@branch, @branch], is_stateless = false} : (tensor<*xi32>, tensor<i32>) -> ()
  return
}
