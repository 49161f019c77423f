// RUN: tfc-opt %s -tfc-from-stablehlo -verify-diagnostics

func.func @main(%x: tensor<4xf32>) -> tensor<*xf32> {
  // expected-error@+1 {{its operands do not fit its module, where then 'tf.Tanh' op requires compatible types}}
  %0 = "tf.XlaCallModule"(%x) {Sout = [#tf_type.shape<*>], module = "", platforms = ["CPU"], version = 9 : i64, _entry_function = @entry} : (tensor<4xf32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}

func.func private @entry(%x: tensor<?xf32>) -> tensor<?xf32> attributes {_from_xla_call_module} {
  %0 = "tf.Tanh"(%x) : (tensor<?xf32>) -> tensor<8xf32>
  return %x : tensor<?xf32>
}
