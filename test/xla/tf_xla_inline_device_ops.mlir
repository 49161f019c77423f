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
