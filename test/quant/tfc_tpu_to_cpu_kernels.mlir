// RUN: tfc-opt %s -tfc-tpu-to-cpu -split-input-file -verify-diagnostics -o %t

func.func @call_modules(%x: tensor<f32>) {
  // expected-warning @+2 {{its module cannot move to the CPU: it has neither a module nor an entry function}}
  // expected-warning @+1 {{'tf.XlaCallModule' was made for ["TPU"] alone, and does not run on a CPU}}
  %0 = "tf.XlaCallModule"(%x) {Sout = [#tf_type.shape<>], module = "", platforms = ["TPU"], version = 9} : (tensor<f32>) -> tensor<f32>
  %1 = "tf.XlaCallModule"(%x) {Sout = [#tf_type.shape<>], module = "", platforms = ["TPU", "CPU"], version = 9} : (tensor<f32>) -> tensor<f32>
  %2 = "tf.XlaCallModule"(%x) {Sout = [#tf_type.shape<>], module = "", platforms = [], version = 9} : (tensor<f32>) -> tensor<f32>
  return
}

// -----

!n = tensor<i32>

func.func @kernels(%n: !n, %m: tensor<2x2xf32>) {
  // expected-warning @+1 {{'tf.XlaSetBound' has no CPU kernel, and is not in code that XLA compiles}}
  %0 = "tf.XlaSetBound"(%n, %n) : (!n, !n) -> !n
  %1 = "tf.XlaDot"(%m, %m) {dimension_numbers = "", precision_config = ""} : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  %2 = "tf.PartitionedCall"(%n) {f = @compiled, _XlaMustCompile = true} : (!n) -> !n
  %3 = "tf.PartitionedCall"(%n) {f = @also_on_the_host} : (!n) -> !n
  return
}
func.func private @compiled(%n: !n) -> !n {
  %0 = "tf.PartitionedCall"(%n) {f = @only_compiled} : (!n) -> !n
  %1 = "tf.PartitionedCall"(%0) {f = @also_on_the_host} : (!n) -> !n
  // expected-warning @+1 {{'tf.OutfeedEnqueue' still needs a TPU}}
  "tf.OutfeedEnqueue"(%1) : (!n) -> ()
  return %1 : !n
}
func.func private @only_compiled(%n: !n) -> !n {
  %0 = "tf.XlaSetBound"(%n, %n) : (!n, !n) -> !n
  return %0 : !n
}
func.func private @also_on_the_host(%n: !n) -> !n {
  // expected-warning @+1 {{'tf.XlaSetBound' has no CPU kernel}}
  %0 = "tf.XlaSetBound"(%n, %n) : (!n, !n) -> !n
  return %0 : !n
}
