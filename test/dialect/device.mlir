// RUN: tfc-opt %s | tfc-opt | FileCheck %s

// CHECK-LABEL: @replicas
func.func @replicas(%a: tensor<f32>, %b: tensor<f32>, %shared: tensor<i32>) {
  // CHECK-NEXT: %0:2 = tf_device.replicate([%arg0, %arg1] as %arg3: tensor<f32>, %arg2 as %arg4: tensor<i32>) {devices = {CORE = ["d0", "d1"]}, n = 2 : i32} {
  // CHECK-NEXT:   tf_device.return %arg3 : tensor<f32>
  %0:2 = tf_device.replicate(%shared as %s: tensor<i32>, [%a, %b] as %own: tensor<f32>) {devices = {CORE = ["d0", "d1"]}, n = 2 : i32} {
    tf_device.return %own : tensor<f32>
  }
  // The custom form has no room for an operand whose type is not its argument's.
  // CHECK: "tf_device.replicate"(%arg0, %arg1)
  "tf_device.replicate"(%a, %b) ({
  ^bb0(%own: tensor<*xf32>):
    tf_device.return
  }) {n = 2 : i32, operandSegmentSizes = array<i32: 2, 0>} : (tensor<f32>, tensor<f32>) -> ()
  return
}

// CHECK-LABEL: @hosts
func.func @hosts(%x: tensor<f32>) {
  // CHECK-NEXT: tf_device.send %arg0 "k" "there" {a} : tensor<f32>
  tf_device.send %x "k" "there" {a} : tensor<f32>
  // CHECK-NEXT: %0 = tf_device.receive "k" "here" : tensor<f32>
  %0 = tf_device.receive "k" "here" : tensor<f32>
  // CHECK-NEXT: tf_device.remote_run "there" @hosts(%0) : (tensor<f32>) -> ()
  tf_device.remote_run "there" @hosts(%0) : (tensor<f32>) -> ()
  // CHECK-NEXT: "tf_device.launch"() <{device = "d"}>
  "tf_device.launch"() ({tf_device.return}) {device = "d"} : () -> ()
  // CHECK: "tf_device.cluster"() ({
  // CHECK: }) {device = "d"}
  "tf_device.cluster"() ({tf_device.return}) {device = "d"} : () -> ()
  return
}
