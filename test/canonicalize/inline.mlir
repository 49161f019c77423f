// MLIR's inliner on our dialects.
// RUN: tfc-opt %s -inline -split-input-file | FileCheck %s

// CHECK-LABEL: func @each_call_keeps_its_effect
// CHECK-NEXT: "tf.AssignAddVariableOp"(%arg0, %arg1)
// CHECK-NEXT: "tf.AssignAddVariableOp"(%arg0, %arg1)
// CHECK-NEXT: "tf.AssignAddVariableOp"(%arg0, %arg1)
// CHECK-NEXT: return
// CHECK-NOT: @add
func.func @each_call_keeps_its_effect(%v: tensor<!tf_type.resource>, %x: tensor<f32>) {
  "tf.PartitionedCall"(%v, %x) {f = @add, config = "", config_proto = "", executor_type = ""} : (tensor<!tf_type.resource>, tensor<f32>) -> ()
  "tf.StatefulPartitionedCall"(%v, %x) {f = @add, config = "", config_proto = "", executor_type = ""} : (tensor<!tf_type.resource>, tensor<f32>) -> ()
  "tf.LegacyCall"(%v, %x) {f = @add} : (tensor<!tf_type.resource>, tensor<f32>) -> ()
  return
}

func.func private @add(%v: tensor<!tf_type.resource>, %x: tensor<f32>) {
  "tf.AssignAddVariableOp"(%v, %x) : (tensor<!tf_type.resource>, tensor<f32>) -> ()
  return
}

// -----

// CHECK-LABEL: func @casts_and_inherits_the_device
// CHECK-NEXT: %[[IN:.*]] = "tf.Cast"(%arg0) <{Truncate = false}> : (tensor<f32>) -> tensor<*xf32>
// CHECK-NEXT: %[[A:.*]] = "tf.Tanh"(%[[IN]]) {device = "/job:worker/device:CPU:0"}
// CHECK-NEXT: %[[B:.*]] = "tf.Exp"(%[[A]]) {device = "/job:worker/device:GPU:1"}
// CHECK-NEXT: %[[OUT:.*]] = "tf.Cast"(%[[B]])
// CHECK-NEXT: return %[[OUT]]
func.func @casts_and_inherits_the_device(%x: tensor<f32>) -> tensor<f32> {
  %0 = "tf.PartitionedCall"(%x) {f = @unranked, device = "/job:worker/device:CPU:0", config = "", config_proto = "", executor_type = ""} : (tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}

func.func private @unranked(%x: tensor<*xf32>) -> tensor<*xf32> {
  %0 = "tf.Tanh"(%x) : (tensor<*xf32>) -> tensor<*xf32>
  %1 = "tf.Exp"(%0) {device = "/device:GPU:1"} : (tensor<*xf32>) -> tensor<*xf32>
  return %1 : tensor<*xf32>
}

// -----

// CHECK-LABEL: func @into_islands_and_regions
// CHECK: tf_executor.island
// CHECK-NEXT: "tf.Print"(%arg0)
// CHECK: "tf.IfRegion"
// CHECK-NEXT: "tf.Print"(%arg0)
// CHECK: "tf_device.cluster"
// CHECK-NEXT: "tf.Print"(%arg0)
func.func @into_islands_and_regions(%x: tensor<f32>, %p: tensor<i1>) {
  tf_executor.graph {
    %c0 = tf_executor.island {
      func.call @print(%x) : (tensor<f32>) -> ()
    }
    %c1 = tf_executor.island(%c0) wraps "tf.IfRegion"(%p) ({
      func.call @print(%x) : (tensor<f32>) -> ()
      "tf.Yield"() : () -> ()
    }, {
      "tf_device.cluster"() ({
        func.call @print(%x) : (tensor<f32>) -> ()
        tf_device.return
      }) : () -> ()
      "tf.Yield"() : () -> ()
    }) {is_stateless = false} : (tensor<i1>) -> ()
    tf_executor.fetch %c1 : !tf_executor.control
  }
  return
}

func.func private @print(%x: tensor<f32>) {
  %0 = "tf.Print"(%x) : (tensor<f32>) -> tensor<f32>
  return
}

// -----

// CHECK-LABEL: func @calls_that_stay
// CHECK-NEXT: "tf.LegacyCall"() <{f = @marked}>
// CHECK-NEXT: "tf.LegacyCall"() <{f = @graph}>
// CHECK-NEXT: "tf_device.cluster_func"() <{func = @on_device}>
// CHECK-NEXT: "tf.LegacyCall"(%arg0) <{f = @random}>
// CHECK-NEXT: "tf.LegacyCall"(%arg0) <{f = @random}>
// CHECK-NEXT: "tf.MovedNotCopied"
// CHECK-NEXT: return
func.func @calls_that_stay(%shape: tensor<0xi32>) {
  "tf.LegacyCall"() {f = @marked} : () -> ()
  "tf.LegacyCall"() {f = @graph} : () -> ()
  "tf_device.cluster_func"() {func = @on_device} : () -> ()
  %0 = "tf.LegacyCall"(%shape) {f = @random} : (tensor<0xi32>) -> tensor<f32>
  %1 = "tf.LegacyCall"(%shape) {f = @random} : (tensor<0xi32>) -> tensor<f32>
  "tf.LegacyCall"() {f = @called_once} : () -> ()
  return
}

func.func private @marked() attributes {tf._noinline = true} {
  return
}

func.func private @graph() {
  tf_executor.graph {
    %a = tf_executor.island wraps "tf.A"() : () -> ()
    %b = tf_executor.island wraps "tf.B"() : () -> ()
    tf_executor.fetch %a, %b : !tf_executor.control, !tf_executor.control
  }
  return
}

func.func private @on_device() {
  return
}

func.func private @random(%shape: tensor<0xi32>) -> tensor<f32> {
  %0 = "tf.RandomUniform"(%shape) : (tensor<0xi32>) -> tensor<f32>
  return %0 : tensor<f32>
}

func.func private @called_once() {
  "tf.MovedNotCopied"() : () -> ()
  return
}
