// Faults that only the verifier's own walk finds, as opposed to the hooks of an op.
// RUN: tfc-opt %s -split-input-file -verify-diagnostics

func.func @use_before_definition() {
  // expected-error@+1 {{operand #0 does not dominate this use}}
  %0 = "tf.Neg"(%1) : (tensor<f32>) -> tensor<f32>
  // expected-note@+1 {{operand defined here (op in the same block)}}
  %1 = "tf.Opaque"() : () -> tensor<f32>
  return
}

// -----

func.func @use_within_definition() {
  // expected-note@+1 {{operand defined here (op in a parent region)}}
  %0 = "tf_device.cluster"() ({
    // expected-error@+1 {{operand #0 does not dominate this use}}
    tf_device.return %0 : tensor<f32>
  }) : () -> tensor<f32>
  return
}

// -----

%outer = "tf.Opaque"() : () -> tensor<f32>
// expected-note@+1 {{required by region isolation constraints}}
"func.func"() <{function_type = () -> tensor<f32>, sym_name = "not_isolated"}> ({
  // expected-error@+1 {{using value defined outside the region}}
  func.return %outer : tensor<f32>
}) : () -> ()

// -----

func.func @no_terminator() {
  // expected-error@+1 {{block with no terminator}}
  "tf.NoOp"() : () -> ()
}

// -----

func.func @unknown_callee() {
  // expected-error@+1 {{'absent' does not reference a valid function}}
  func.call @absent() : () -> ()
  return
}

// -----

// expected-error@+1 {{unknown tf_saved_model dialect attribute 'tf_saved_model.made_up'}}
func.func private @dialect_attribute() attributes {tf_saved_model.made_up}

// -----

// expected-note@+1 {{see existing symbol definition here}}
func.func private @twice()
// expected-error@+1 {{redefinition of symbol named 'twice'}}
func.func private @twice()

// -----

// Valid, though not in one walk.
func.func @blocks(%x: tensor<f32>) -> tensor<f32> {
  cf.br ^second
^third:
  return %0 : tensor<f32>
^second:
  %0 = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
  cf.br ^third
}
