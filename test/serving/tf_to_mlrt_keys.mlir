// RUN: tfc-opt %s --tf-to-mlrt --split-input-file --verify-diagnostics

func.func @no_key() {
  // expected-error @+1 {{does not have op_key defined}}
  "tf.A"() : () -> ()
  return
}

// -----

func.func @one_key() {
  "tf.A"() {__op_key = 3} : () -> ()
  // expected-error @+1 {{Key 3 already registered.}}
  "tf.B"() {__op_key = 3} : () -> ()
  return
}
