// RUN: tfc-opt %s -tf-device-launch-outlining -split-input-file -verify-diagnostics | FileCheck %s
// RUN: tfc-opt %s -tf-device-launch-outlining=globally-unique-func-names=false | FileCheck %s

// CHECK-LABEL: func @launch
// CHECK-NEXT: %[[CALL:.*]] = "tf_device.launch_func"(%arg1, %arg0) <{device = "d", func = @_func}> {kept}
// CHECK-NEXT: "tf_device.cluster"
// CHECK: return %[[CALL]]
// CHECK: func private @_func
// CHECK-NEXT: %[[SUB:.*]] = "tf.Sub"(%arg0, %arg1)
// CHECK-NEXT: return %[[SUB]]
func.func @launch(%x: tensor<f32>, %y: tensor<f32>) -> tensor<f32> {
  %0 = "tf_device.launch"() ({
    %1 = "tf.Sub"(%y, %x) : (tensor<f32>, tensor<f32>) -> tensor<f32>
    tf_device.return %1 : tensor<f32>
  }) {device = "d", kept} : () -> tensor<f32>
  "tf_device.cluster"() ({ tf_device.return }) : () -> ()
  return %0 : tensor<f32>
}
