// RUN: tfc-opt %s -split-input-file -verify-diagnostics

func.func @f(%x: tensor<2xf32>, %p: tensor<i1>, %c: !tf_executor.control) {
  // expected-error @+1 {{returned value type tensor<2xf32> is incompatible with result type tensor<2xi32> at index 0}}
  %0 = "tf_device.launch"() ({tf_device.return %x : tensor<2xf32>}) {device = "d"} : () -> tensor<2xi32>
  return
}
// -----
func.func @f() {
  // expected-error @+1 {{returned values (size = 0) should have the same number of values as results (size = 1)}}
  %0 = "tf_device.cluster"() ({tf_device.return}) : () -> tensor<2xf32>
  return
}
// -----
func.func @f() {
  // expected-error @+1 {{expects regions to end with 'tf_device.return', found 'tf.Other'}}
  "tf_device.cluster"() ({"tf.Other"() : () -> ()}) : () -> ()
  return
}
// -----
func.func @f() {
  // expected-error @+1 {{requires attribute 'device'}}
  "tf_device.launch"() ({tf_device.return}) : () -> ()
  return
}
// -----
func.func @f() {
  // expected-error @+1 {{'func' attribute refers to an undefined function: g}}
  "tf_device.cluster_func"() {func = @g} : () -> ()
  return
}
// -----
func.func @f() {
  // expected-error @+1 {{expects 'n' to be at least 2, got 0}}
  tf_device.replicate {} {}
  return
}
// -----
func.func @f(%x: tensor<2xf32>, %p: tensor<i1>, %c: !tf_executor.control) {
  // expected-error @+1 {{expects 'n' to be at most 65536}}
  %0 = tf_device.replicate {n = 2000000000 : i32} {tf_device.return %x : tensor<2xf32>}
  return
}
// -----
func.func @f() {
  // expected-error @+1 {{expects number of devices (1) to be equal to 'n' (2)}}
  tf_device.replicate {devices = {A = ["d"]}, n = 2 : i32} {}
  return
}
// -----
func.func @f(%x: tensor<2xf32>, %p: tensor<i1>, %c: !tf_executor.control) {
  // expected-error @+1 {{must match the total number of outputs from all regions (1)}}
  "tf_device.parallel_execute"() ({tf_device.return %x : tensor<2xf32>}) : () -> ()
  return
}
