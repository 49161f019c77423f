// RUN: not tfc-opt %s 2>&1 | grep 'old release' | FileCheck %s --implicit-check-not=error
// RUN: not tfc-translate -mlir-to-graphdef %s 2>&1 | grep 'old release' | FileCheck %s --implicit-check-not=error

// Neither a comment, such as func @f with !tf.string, nor a string counts.
func.func private @today() attributes {note = "func @f, \" #tf.shape<>"}

// CHECK: :[[@LINE+2]]:1: error: 'func' is the syntax of an old release; today it is 'func.func'
// CHECK: :[[@LINE+1]]:22: error: '!tf.' {{.*}} today it is '!tf_type.'
func @old(%s: tensor<!tf.string>, %t: tensor<!tf.string>) {
  // CHECK: :[[@LINE+1]]:8: error: 'constant' {{.*}} 'arith.constant'
  %0 = constant dense<1> : tensor<i32>
  // CHECK: :[[@LINE+1]]:30: error: 'opaque<...>' {{.*}} 'dense_resource<__elided__>'
  %1 = "tf.Const"() {value = opaque<"elided_large_const", "0xDEADBEEF"> : tensor<9xf32>} : () -> tensor<9xf32>
  // CHECK: :[[@LINE+1]]:{{.*}}: error: {{.*}} 'operandSegmentSizes = array<i32: 1, 0>'
  "tf.Some"(%0) {operand_segment_sizes = dense<[1, 0]> : vector<2xi32>} : (tensor<i32>) -> ()
  // CHECK: :[[@LINE+1]]:3: error: 'br' {{.*}} 'cf.br'
  br ^end
^end:
  return
}
