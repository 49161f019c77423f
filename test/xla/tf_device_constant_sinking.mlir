// RUN: tfc-opt %s -tf-device-constant-sinking -split-input-file -verify-diagnostics | FileCheck %s

// CHECK-LABEL: func @sinks
// CHECK-NEXT: %[[OUTER:.*]] = "tf.Const"() <{value = dense<2>
// CHECK-NEXT: %[[ARITH:.*]] = arith.constant
// CHECK-NEXT: "tf_device.cluster"
// CHECK-NEXT: %[[TWO:.*]] = "tf.Const"() <{value = dense<2>
// CHECK-NEXT: %[[ONE:.*]] = "tf.Const"() <{value = dense<1>
// CHECK-NEXT: "tf.A"(%[[ONE]], %[[ARITH]], %[[ONE]])
// CHECK-NEXT: tf_device.return %[[TWO]]
// CHECK: "tf_device.launch"
// CHECK-NEXT: tf_device.return %[[OUTER]]
func.func @sinks() {
  %one = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %two = "tf.Const"() {value = dense<2> : tensor<i32>} : () -> tensor<i32>
  %three = arith.constant dense<3> : tensor<i32>
  %0 = "tf_device.cluster"() ({
    "tf.A"(%one, %three, %one) : (tensor<i32>, tensor<i32>, tensor<i32>) -> ()
    tf_device.return %two : tensor<i32>
  }) : () -> tensor<i32>
  %1 = "tf_device.launch"() ({
    tf_device.return %two : tensor<i32>
  }) {device = "d"} : () -> tensor<i32>
  return
}
