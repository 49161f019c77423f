// RUN: tfc-opt %s -tf-extract-tpu-copy-with-dynamic-shape-op -split-input-file -verify-diagnostics | FileCheck %s

module attributes {tf.devices = ["/job:w/replica:0/task:0/device:CPU:0", "/job:w/replica:0/task:0/device:TPU_SYSTEM:0", "/job:w/replica:0/task:0/device:TPU:0"]} {
  // CHECK-LABEL: func @returns_an_outer_value
  // CHECK-NEXT: "tf.Abs"(%arg0)
  // CHECK-NEXT: %[[HOST:.*]]:2 = "tf_device.launch"() <{device = "/job:w/replica:0/task:0/device:CPU:0"}>
  // CHECK-NEXT:   %[[NEG:.*]] = "tf.Neg"(%arg0)
  // CHECK-NEXT:   tf_device.return %arg0, %[[NEG]]
  // CHECK-NEXT: }) :
  // CHECK-NEXT: %[[TPU:.*]] = "tf_device.launch"() <{device = "/job:w/replica:0/task:0/device:TPU:0"}>
  // CHECK-NEXT:   %[[COPY:.*]] = "tf.TPUCopyWithDynamicShape"(%[[HOST]]#1, %arg1)
  // CHECK-NEXT:   tf_device.return %[[COPY]]
  // CHECK:      return %[[TPU]], %[[HOST]]#0, %[[HOST]]#0, %arg0
  func.func @returns_an_outer_value(%x: tensor<8xi32>, %n: tensor<i32>) -> (tensor<8xi32>, tensor<8xi32>, tensor<8xi32>, tensor<8xi32>) {
    %early = "tf.Abs"(%x) : (tensor<8xi32>) -> tensor<8xi32>
    %r:3 = "tf_device.launch"() ({
      %0 = "tf.Neg"(%x) : (tensor<8xi32>) -> tensor<8xi32>
      %1 = "tf.TPUCopyWithDynamicShape"(%0, %n) {operandSegmentSizes = array<i32: 1, 1>} : (tensor<8xi32>, tensor<i32>) -> tensor<8xi32>
      tf_device.return %1, %x, %x : tensor<8xi32>, tensor<8xi32>, tensor<8xi32>
    }) {device = "/job:w/replica:0/task:0/device:CPU:0", note} : () -> (tensor<8xi32>, tensor<8xi32>, tensor<8xi32>)
    return %r#0, %r#1, %r#2, %x : tensor<8xi32>, tensor<8xi32>, tensor<8xi32>, tensor<8xi32>
  }

  // CHECK-LABEL: func @only_the_last_of_a_chain
  // CHECK-NEXT: %[[HOST:.*]] = "tf_device.launch"() <{device = "TPU_REPLICATED_HOST_0"}>
  // CHECK-NEXT:   "tf.TPUCopyWithDynamicShape"(%arg0, %arg1)
  // CHECK:      "tf_device.launch"() <{device = "TPU_REPLICATED_CORE_0"}>
  // CHECK-NEXT:   "tf.TPUCopyWithDynamicShape"(%[[HOST]], %arg1)
  func.func @only_the_last_of_a_chain(%x: tensor<8xi32>, %n: tensor<i32>) -> tensor<8xi32> {
    %r = "tf_device.launch"() ({
      %0 = "tf.TPUCopyWithDynamicShape"(%x, %n) {operandSegmentSizes = array<i32: 1, 1>} : (tensor<8xi32>, tensor<i32>) -> tensor<8xi32>
      %1 = "tf.TPUCopyWithDynamicShape"(%0, %n) {operandSegmentSizes = array<i32: 1, 1>} : (tensor<8xi32>, tensor<i32>) -> tensor<8xi32>
      tf_device.return %1 : tensor<8xi32>
    }) {device = "TPU_REPLICATED_HOST_0"} : () -> tensor<8xi32>
    return %r : tensor<8xi32>
  }
}

// -----
func.func @outside_a_launch(%x: tensor<8xi32>, %n: tensor<i32>) {
  // expected-error @+1 {{TPUCopyWithDynamicShapeOp is not in a launch}}
  %0 = "tf.TPUCopyWithDynamicShape"(%x, %n) {operandSegmentSizes = array<i32: 1, 1>} : (tensor<8xi32>, tensor<i32>) -> tensor<8xi32>
  return
}

// -----
module attributes {tf.devices = ["/job:w/replica:0/task:1/device:TPU_SYSTEM:0", "/job:w/replica:0/task:1/device:TPU:0", "/job:w/replica:0/task:0/device:TPU_SYSTEM:0", "/job:w/replica:0/task:0/device:TPU:0"]} {
  func.func @other_host(%x: tensor<8xi32>, %n: tensor<i32>) {
    "tf_device.launch"() ({
      // expected-error @+1 {{is not a recognized host 0: /job:w/replica:0/task:1/device:CPU:0}}
      %0 = "tf.TPUCopyWithDynamicShape"(%x, %n) {operandSegmentSizes = array<i32: 1, 1>} : (tensor<8xi32>, tensor<i32>) -> tensor<8xi32>
      tf_device.return
    }) {device = "/job:w/replica:0/task:1/device:CPU:0"} : () -> ()
    return
  }
}

// -----
// expected-error @+1 {{error in fetching TPU_SYSTEM devices: no TPU_SYSTEM devices found}}
module attributes {tf.devices = []} {
  func.func @no_tpu_system(%x: tensor<8xi32>, %n: tensor<i32>) {
    "tf_device.launch"() ({
      %0 = "tf.TPUCopyWithDynamicShape"(%x, %n) {operandSegmentSizes = array<i32: 1, 1>} : (tensor<8xi32>, tensor<i32>) -> tensor<8xi32>
      tf_device.return
    }) {device = "TPU_REPLICATED_HOST_0"} : () -> ()
    return
  }
}

// -----
// expected-error @+1 {{error in fetching TPU devices: no TPU devices found}}
module attributes {tf.devices = ["/job:w/replica:0/task:0/device:TPU_SYSTEM:0"]} {
  func.func @no_tpu(%x: tensor<8xi32>, %n: tensor<i32>) {
    "tf_device.launch"() ({
      %0 = "tf.TPUCopyWithDynamicShape"(%x, %n) {operandSegmentSizes = array<i32: 1, 1>} : (tensor<8xi32>, tensor<i32>) -> tensor<8xi32>
      tf_device.return
    }) {device = "TPU_REPLICATED_HOST_0"} : () -> ()
    return
  }
}

// -----

module attributes {tf.devices = ["/job:w/replica:0/task:0/device:CPU:0", "/job:w/replica:0/task:0/device:TPU_SYSTEM:0", "/job:w/replica:0/task:0/device:TPU:0"]} {
// CHECK-LABEL: func @result_of_a_vaguer_type
func.func @result_of_a_vaguer_type(%x: tensor<8xi32>, %size: tensor<i32>) -> tensor<?xi32> {
  // CHECK: %[[COPY:.*]] = "tf_device.launch"() <{device = "TPU_REPLICATED_CORE_0"}>
  // CHECK: %[[CAST:.*]] = "tf.Cast"(%[[COPY]]) {{.*}} -> tensor<?xi32>
  // CHECK-NEXT: return %[[CAST]]
  %0 = "tf_device.launch"() ({
    %1 = "tf.TPUCopyWithDynamicShape"(%x, %size) {operandSegmentSizes = array<i32: 1, 1>} : (tensor<8xi32>, tensor<i32>) -> tensor<8xi32>
    tf_device.return %1 : tensor<8xi32>
  }) {device = "TPU_REPLICATED_HOST_0"} : () -> tensor<?xi32>
  return %0 : tensor<?xi32>
}
}
