// A replacement whose type no single tf.Cast can turn into the old one.
// RUN: tfc-opt %s -optimize-tf-for-tfrt -tf-launch-to-device-attribute | FileCheck %s

// CHECK-LABEL: func @contradictory
// CHECK: %[[VAGUE:.*]] = "tf.Cast"({{.*}} : (tensor<i32>) -> tensor<*xi32>
// CHECK-NEXT: "tf.Cast"(%[[VAGUE]]) {{.*}} -> tensor<3xi32>
func.func @contradictory() -> tensor<3xi32> {
  %0 = "tf.DeviceIndex"() {device_names = ["GPU", "CPU"], device = "/CPU:0"} : () -> tensor<3xi32>
  return %0 : tensor<3xi32>
}

// CHECK-LABEL: func @foreign
// CHECK-NEXT: unrealized_conversion_cast %arg0 : tensor<index> to tensor<*xindex>
func.func @foreign(%x: tensor<index>) -> tensor<*xindex> {
  %0 = "tf_device.launch"() ({
    tf_device.return %x : tensor<index>
  }) {device = "/CPU:0"} : () -> tensor<*xindex>
  return %0 : tensor<*xindex>
}
