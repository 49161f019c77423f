// RUN: tfc-opt %s -tf-device-assignment-by-func-attr | FileCheck %s

// CHECK-LABEL: func @placed
// CHECK-NEXT: "tf.NoOp"() {device = "/device:GPU:2"}
// CHECK-NEXT: "tf.NoOp"() {device = "mine"}
func.func @placed() attributes {tf.device = "/device:GPU:2"} {
  "tf.NoOp"() : () -> ()
  "tf.NoOp"() {device = "mine"} : () -> ()
  return
}

// CHECK-LABEL: func @empty_device
// CHECK-NEXT: "tf.NoOp"() : ()
func.func @empty_device() attributes {tf.device = ""} {
  "tf.NoOp"() : () -> ()
  return
}
