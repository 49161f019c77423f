!f = tensor<f32>

// RUN: tfc-opt %s --tf-to-tfrt=target-gpu | FileCheck %s
// RUN: not tfc-opt %s --tf-to-tfrt='target-gpu use-gpu-compile-and-execute-op' 2>&1 | FileCheck %s --check-prefix=LOST
// RUN: sed 's/1, 0, 0/0, 1, 0/' %s | tfc-opt --tf-to-tfrt='target-gpu use-gpu-compile-and-execute-op' | FileCheck %s --check-prefix=PROGRAM

// CHECK: gpurt.transfer_to_device
// CHECK: {function = "f0"}
// CHECK: gpurt.transfer_from_device
// LOST: has constants or resources
// PROGRAM: "gpurt.compile_and_execute"(%arg1) <{func_name = "f0", resource_indices = [], used_output_indices = [0]}>
func.func @main(%x: !f) -> !f {
  %0 = "tf.XlaLaunch"(%x) {function = @f0, device = "/GPU:0", _xla_compile_device_type = "GPU", operandSegmentSizes = array<i32: 1, 0, 0>} : (!f) -> !f
  return %0 : !f
}
func.func private @f0(%x: !f) -> !f { return %x : !f }
