// RUN: tfc-opt %s -xla-legalize-tf | FileCheck %s

// CHECK: %[[X:.*]], %{{.*}} = tf_executor.island wraps "tf.Opaque"
// CHECK-NEXT: tf_executor.island {
// CHECK: get_dimension_size{{.*}}%[[X]]
// CHECK: tf_executor.island {
// CHECK: get_dimension_size{{.*}}%[[X]]
!rows = tensor<?x8xf32>
func.func @f() -> (!rows, !rows) {
  %0:2 = tf_executor.graph {
    %x, %c0 = tf_executor.island wraps "tf.Opaque"() : () -> !rows
    %a, %c1 = tf_executor.island wraps "tf.Relu"(%x) : (!rows) -> !rows
    %b, %c2 = tf_executor.island wraps "tf.Relu6"(%x) : (!rows) -> !rows
    tf_executor.fetch %a, %b : !rows, !rows
  }
  return %0#0, %0#1 : !rows, !rows
}
