// RUN: tfc-opt %s --tf-device-attribute-to-launch | FileCheck %s

!f = tensor<f32>

// CHECK: %[[LAUNCH:.*]] = "tf_device.launch"() <{device = "/CPU:0"}>
// CHECK-NEXT: "tf.A"() : ()
// CHECK-NOT: tf_device.launch
// CHECK: "tf.B"(%[[LAUNCH]]) {device = ""}
func.func @placed() {
  %0 = "tf.A"() {device = "/CPU:0"} : () -> !f
  "tf.B"(%0) {device = ""} : (!f) -> ()
  return
}
