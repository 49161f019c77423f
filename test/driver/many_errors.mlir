// Only the first ten errors of a run print their op, which costs as much as its function.
// RUN: not tfc-opt %s -tf-tpu-validate-inputs 2>&1 | grep -o -e 'error: .*graph' -e 'see current' | FileCheck %s

// CHECK-COUNT-10: see current
// CHECK-COUNT-2: error: 'tf.Op' op {{.*}} single-core TPU graph
// CHECK-NOT: see current
func.func @f() {
  %0 = "tf.Op"() {_xla_compile_device_type = "TPU"} : () -> tensor<f32>
  %1 = "tf.Op"() {_xla_compile_device_type = "TPU"} : () -> tensor<f32>
  %2 = "tf.Op"() {_xla_compile_device_type = "TPU"} : () -> tensor<f32>
  %3 = "tf.Op"() {_xla_compile_device_type = "TPU"} : () -> tensor<f32>
  %4 = "tf.Op"() {_xla_compile_device_type = "TPU"} : () -> tensor<f32>
  %5 = "tf.Op"() {_xla_compile_device_type = "TPU"} : () -> tensor<f32>
  %6 = "tf.Op"() {_xla_compile_device_type = "TPU"} : () -> tensor<f32>
  %7 = "tf.Op"() {_xla_compile_device_type = "TPU"} : () -> tensor<f32>
  %8 = "tf.Op"() {_xla_compile_device_type = "TPU"} : () -> tensor<f32>
  %9 = "tf.Op"() {_xla_compile_device_type = "TPU"} : () -> tensor<f32>
  %10 = "tf.Op"() {_xla_compile_device_type = "TPU"} : () -> tensor<f32>
  %11 = "tf.Op"() {_xla_compile_device_type = "TPU"} : () -> tensor<f32>
  return
}
