// RUN: tfc-opt %s --optimize-tf-for-tfrt | FileCheck %s

!int = tensor<i32>

// CHECK: dense<1>
// CHECK: tf.DeviceIndex
// CHECK-COUNT-2: tf.Multinomial
func.func @indices(%logits: tensor<1x2xf32>) {
  %0 = "tf.DeviceIndex"() {device = "/CPU:0", device_names = ["GPU", "CPU"]} : () -> !int
  %1 = "tf.DeviceIndex"() {device_names = ["GPU", "CPU"]} : () -> !int
  %2 = "tf.Multinomial"(%logits, %0) : (tensor<1x2xf32>, !int) -> tensor<1x1xi64>
  %3 = "tf.Multinomial"(%logits, %0) : (tensor<1x2xf32>, !int) -> tensor<1x1xi64>
  return
}
