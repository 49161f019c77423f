// RUN: tfc-opt %s -constant-op-device-assignment | FileCheck %s

// CHECK-LABEL: func @one_copy_a_device
// CHECK-NEXT: %[[A:.*]] = "tf.Const"{{.*}} {device = "a"}
// CHECK-NEXT: %[[B:.*]] = "tf.Const"{{.*}} {device = "b"}
// CHECK-NEXT: "tf.Neg"(%[[A]])
// CHECK-NEXT: "tf.Abs"(%[[B]])
// CHECK-NEXT: "tf.Sign"(%[[A]])
func.func @one_copy_a_device() {
  %0 = "tf.Const"() {value = dense<7> : tensor<i32>} : () -> tensor<i32>
  %1 = "tf.Neg"(%0) {device = "a"} : (tensor<i32>) -> tensor<i32>
  %2 = "tf.Abs"(%0) {device = "b"} : (tensor<i32>) -> tensor<i32>
  %3 = "tf.Sign"(%0) {device = "a"} : (tensor<i32>) -> tensor<i32>
  return
}

// CHECK-LABEL: func @originals_that_stay
// CHECK-NEXT: %[[COPY:.*]] = "tf.Const"{{.*}}dense<7>{{.*}} {device = "a"}
// CHECK-NEXT: %[[RETURNED:.*]] = "tf.Const"() <{value = dense<7> : tensor<i32>}> :
// CHECK-NEXT: %[[PLACED:.*]] = "tf.Const"{{.*}} {device = "b"}
// CHECK-NEXT: "tf.Sub"(%[[COPY]], %[[PLACED]])
// CHECK-NEXT: return %[[RETURNED]]
func.func @originals_that_stay() -> tensor<i32> {
  %0 = "tf.Const"() {value = dense<7> : tensor<i32>} : () -> tensor<i32>
  %1 = "tf.Const"() {device = "b", value = dense<8> : tensor<i32>} : () -> tensor<i32>
  %2 = "tf.Sub"(%0, %1) {device = "a"} : (tensor<i32>, tensor<i32>) -> tensor<i32>
  return %0 : tensor<i32>
}
