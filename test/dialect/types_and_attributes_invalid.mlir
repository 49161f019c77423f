// RUN: tfc-opt %s -split-input-file -verify-diagnostics

// expected-error @+1 {{unknown type in TF graph dialect: strung}}
func.func private @f(!tf_type.strung)
// -----
// expected-error @+1 {{tf dialect has no types, potentially meant !tf_type.string}}
func.func private @f(!tf.string)
// -----
// expected-error @+1 {{unknown tf_executor type: signal}}
func.func private @f(!tf_executor.signal)
// -----
// expected-error @+2 {{invalid subtype: 'f32'}}
// expected-error @+1 {{invalid resource type}}
func.func private @f(!tf_type.resource<f32>)
// -----
// expected-error @+1 {{tf dialect has no attributes, potentially meant #tf_type.shape}}
module attributes {tf.a = #tf.shape<2>} {}
// -----
// expected-error @+1 {{expected an integer or `?` when parsing a tf.shape attribute}}
module attributes {tf.a = #tf_type.shape<2xN>} {}
// -----
// expected-error @+1 {{expected `>` after `*` when parsing a tf.shape attribute}}
module attributes {tf.a = #tf_type.shape<*x2>} {}
// -----
// expected-error @+1 {{expected Dictionary attribute while parsing tf.func attribute}}
module attributes {tf.a = #tf_type.func<@f, 1>} {}
// -----
// expected-error @+1 {{expected string while parsing tf.placeholder attribute}}
module attributes {tf.a = #tf_type.placeholder<1>} {}
// -----
// expected-error @+1 {{unknown full type: matrix}}
module attributes {tf.a = #tf_type.full_type<matrix>} {}
// -----
// expected-error @+1 {{Hex string doesn't start with `0x`}}
module attributes {tf.a = #tf_type<tensor_proto : "AB"> : tensor<!tf_type.variant>} {}
