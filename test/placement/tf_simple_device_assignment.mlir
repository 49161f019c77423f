// RUN: tfc-opt %s -tf-simple-device-assignment | FileCheck %s -DDEVICE=cpu
// RUN: tfc-opt %s -tf-simple-device-assignment=default-device=/device:GPU:1 | FileCheck %s -DDEVICE=/device:GPU:1

// CHECK-LABEL: func @fills_the_gaps
// CHECK-NEXT: arith.constant dense<1>
// CHECK-NEXT: "tf.Neg"({{.*}}) {device = "[[DEVICE]]"}
// CHECK-NEXT: "tf_device.launch"() <{device = "[[DEVICE]]"}>
// CHECK-NEXT: "tf.Abs"({{.*}}) {device = "mine"}
// CHECK-NEXT: tf_device.return{{$}}
func.func @fills_the_gaps() {
  %0 = arith.constant dense<1> : tensor<i32>
  %1 = "tf.Neg"(%0) : (tensor<i32>) -> tensor<i32>
  "tf_device.launch"() ({
    %2 = "tf.Abs"(%1) {device = "mine"} : (tensor<i32>) -> tensor<i32>
    tf_device.return
  }) {device = ""} : () -> ()
  return
}
