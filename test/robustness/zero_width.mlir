// MLIR's own printer crashes on the scalars here.
// RUN: tfc-opt %s | tfc-opt | FileCheck %s

// CHECK: tf.a = dense<0> : tensor<i0>
// CHECK-SAME: tf.b = dense<(0,0)> : tensor<complex<ui0>>
// CHECK-SAME: tf.c = dense<0> : vector<si0>
// CHECK-SAME: tf.d = dense<[0, 0]> : tensor<2xi0>
// CHECK-SAME: tf.e = dense<> : tensor<0xi0>
module attributes {
  tf.a = dense<0> : tensor<i0>,
  tf.b = dense<(0, 0)> : tensor<complex<ui0>>,
  tf.c = dense<0> : vector<si0>,
  tf.d = dense<0> : tensor<2xi0>,
  tf.e = dense<> : tensor<0xi0>
} {}
