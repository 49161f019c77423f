// RUN: tfc-opt %s -tf-xla-inline-device-ops -split-input-file -verify-diagnostics | FileCheck %s

// CHECK-LABEL: func @nested
// CHECK-NEXT: %[[NEG:.*]] = "tf.Neg"(%arg0) :
// CHECK-NEXT: "tf_device.launch"
// CHECK: %[[CAST:.*]] = "tf.Cast"(%[[NEG]])
// CHECK-NEXT: return %[[CAST]] : tensor<*xf32>
func.func @nested(%x: tensor<f32>) -> tensor<*xf32> {
  %0 = "tf_device.cluster"() ({
    %1 = "tf_device.cluster"() ({
      %2 = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
      tf_device.return %2 : tensor<f32>
    }) {device = "d"} : () -> tensor<f32>
    "tf_device.launch"() ({ tf_device.return }) {device = "d"} : () -> ()
    tf_device.return %1 : tensor<f32>
  }) : () -> tensor<*xf32>
  return %0 : tensor<*xf32>
}

// -----

func.func @uncastable(%x: tensor<index>) -> tensor<*xindex> {
  // expected-error @+1 {{returns 'tensor<index>', which tf.Cast cannot turn into result #0}}
  %0 = "tf_device.cluster"() ({
    tf_device.return %x : tensor<index>
  }) : () -> tensor<*xindex>
  return %0 : tensor<*xindex>
}

// -----

// A wrong axis fails only when it runs. Whichever of the two comes last stays hidden.
// CHECK-LABEL: func @axis_then_rank
// CHECK-NEXT: %[[AXIS:.*]] = "tf.Const"
// CHECK-NEXT: %[[DATA:.*]] = "tf.Cast"(%arg0)
// CHECK-NEXT: "tf.Cumsum"(%[[DATA]], %[[AXIS]])
func.func @axis_then_rank(%x: tensor<2xf32>) -> tensor<*xf32> {
  %0:2 = "tf_device.cluster"() ({
    %axis = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
    tf_device.return %axis, %x : tensor<i32>, tensor<2xf32>
  }) : () -> (tensor<i32>, tensor<*xf32>)
  %1 = "tf.Cumsum"(%0#1, %0#0) : (tensor<*xf32>, tensor<i32>) -> tensor<*xf32>
  return %1 : tensor<*xf32>
}

// CHECK-LABEL: func @rank_then_axis
// CHECK-NEXT: %[[AXIS:.*]] = "tf.Const"
// CHECK-NEXT: %[[HIDDEN:.*]] = "tf.Identity"(%[[AXIS]])
// CHECK-NEXT: "tf.Cumsum"(%arg0, %[[HIDDEN]])
func.func @rank_then_axis(%x: tensor<2xf32>) -> tensor<*xf32> {
  %0:2 = "tf_device.cluster"() ({
    %axis = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
    tf_device.return %x, %axis : tensor<2xf32>, tensor<i32>
  }) : () -> (tensor<*xf32>, tensor<i32>)
  %1 = "tf.Cumsum"(%0#0, %0#1) : (tensor<*xf32>, tensor<i32>) -> tensor<*xf32>
  return %1 : tensor<*xf32>
}

// CHECK-LABEL: func @good_axis
// CHECK-NEXT: %[[AXIS:.*]] = "tf.Const"
// CHECK-NEXT: "tf.Cumsum"(%arg0, %[[AXIS]])
func.func @good_axis(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = "tf_device.cluster"() ({
    %axis = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
    tf_device.return %axis : tensor<i32>
  }) : () -> tensor<i32>
  %1 = "tf.Cumsum"(%x, %0) : (tensor<2xf32>, tensor<i32>) -> tensor<2xf32>
  return %1 : tensor<2xf32>
}
