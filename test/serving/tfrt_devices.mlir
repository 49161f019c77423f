// RUN: tfc-opt %s --tfrt-cross-device-transfer --tfrt-remove-device-attribute | FileCheck %s

// CHECK: %[[CHAIN:.*]] = tfrt.new.chain
// CHECK: tfrt.get_device %[[CHAIN]] {device_name = "/device:GPU:0"}
// CHECK: %[[MOVED:.*]] = corert.transfer
// CHECK-NEXT: "tf.A"(%[[MOVED]], %[[MOVED]]) : 1
// CHECK-NEXT: "tf.B"
func.func @no_chain(%x: !corert.tensorhandle, %handler: !corert.ophandler) {
  %0 = corert.executeop(%handler) "tf.A"(%x, %x) {device = "gpu"} : 1
  corert.executeop(%handler) "tf.B"(%0) {device = "/gpu:0"}
  tfrt.return
}
