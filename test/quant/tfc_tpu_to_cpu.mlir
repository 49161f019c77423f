// RUN: tfc-opt %s -tfc-tpu-to-cpu -split-input-file -verify-diagnostics | FileCheck %s
// RUN: tfc-opt %root/examples/tpu_serving.mlir -tfc-tpu-to-cpu -o %t.once
// RUN: FileCheck %s --check-prefix=MODEL --implicit-check-not=TPU --implicit-check-not=bf16 \
// RUN:   --implicit-check-not='{{[ {]_tpu_}}' --implicit-check-not=BatchFunction < %t.once
// RUN: tfc-opt %t.once -tfc-tpu-to-cpu | diff %t.once -

// MODEL: %[[W:.*]] = "tf.ReadVariableOp"
// MODEL-NEXT: %[[Y:.*]] = "tf.MatMul"(%arg0, %[[W]])
// MODEL-NEXT: "tf.Relu"(%[[Y]])

// CHECK: module attributes {tf.devices = ["/job:w/replica:0/task:0/device:CPU:0"]}
// CHECK-NEXT: func @marks_and_set_up(%arg0: tensor<f32> {tf._user_specified_name = "x"})
// CHECK-NEXT: %[[Y:.*]] = "tf_device.launch"() <{device = "/device:CPU:0"}>
// CHECK-NEXT: "tf.Tanh"(%arg0) : (tensor<f32>)
// CHECK: %[[Z:.*]] = "tf.Neg"(%[[Y]]) {_xla_compile_device_type = "CPU", device = "/job:TPU/device:CPU:1"} : (tensor<f32>)
// CHECK-NEXT: return %[[Z]]
module attributes {tf.devices = ["/job:w/replica:0/task:0/device:CPU:0", "/job:w/replica:0/task:0/device:TPU:0"]} {
  func.func @marks_and_set_up(%x: tensor<f32> {tf._user_specified_name = "x", tf.device = "/device:TPU:0"}) -> tensor<f32> {
    %topology = "tf.ConfigureDistributedTPU"() : () -> tensor<!tf_type.string>
    %0 = "tf.Cast"(%x) : (tensor<f32>) -> tensor<bf16>
    %1 = "tf.XlaSharding"(%0) {_XlaSharding = ""} : (tensor<bf16>) -> tensor<bf16>
    %2 = "tf_device.launch"() ({
      %y = "tf.Tanh"(%1) {_replication_info = "c", _xla_compile_device_type = "TPU", device = "/device:TPU_REPLICATED_CORE:0"} : (tensor<bf16>) -> tensor<bf16>
      tf_device.return %y : tensor<bf16>
    }) {device = "TPU_REPLICATED_CORE_0"} : () -> tensor<bf16>
    %3 = "tf.Neg"(%2) {_xla_compile_device_type = "CPU", device = "/job:TPU/device:CPU:1"} : (tensor<bf16>) -> tensor<bf16>
    %4 = "tf.Cast"(%3) : (tensor<bf16>) -> tensor<f32>
    "tf.ShutdownDistributedTPU"() : () -> ()
    return %4 : tensor<f32>
  }
}

// -----

// CHECK-LABEL: func @topology_in_use
// CHECK-NEXT: "tf.ConfigureDistributedTPU"
func.func @topology_in_use() -> tensor<!tf_type.string> {
  // expected-warning @+1 {{'tf.ConfigureDistributedTPU' still needs a TPU}}
  %topology = "tf.ConfigureDistributedTPU"() : () -> tensor<!tf_type.string>
  return %topology : tensor<!tf_type.string>
}

// -----

// CHECK-LABEL: func @cpu_model
// CHECK-NEXT: %[[X:.*]] = "tf.Identity"(%arg0)
// CHECK-NEXT: "tf.BatchFunction"(%[[X]])
// expected-remark @+1 {{nothing to do}}
module {
  func.func @cpu_model(%x: tensor<?xf32>) {
    %0 = "tf.Identity"(%x) : (tensor<?xf32>) -> tensor<?xf32>
    "tf.BatchFunction"(%0) {f = @cpu_model, num_batch_threads = 1, max_batch_size = 8, batch_timeout_micros = 500, operandSegmentSizes = array<i32: 1, 0>} : (tensor<?xf32>) -> ()
    return
  }
}
