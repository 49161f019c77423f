// RUN: tfc-opt %s --tf-tpu-colocate-splits | FileCheck %s

!int = tensor<i32>
!whole = tensor<4xf32>
!half = tensor<2xf32>

// CHECK: "tf.Split"{{.*}}_class = ["loc:@a"]
// CHECK: "tf.Split"({{.*}}) {device = "CPU"}
func.func @splits(%x: !int) {
  tf_executor.graph {
    %axis:2 = tf_executor.island { tf_executor.yield %x : !int }
    %0:2 = tf_executor.island wraps "tf.A"() {_class = ["loc:@a"]} : () -> !whole
    %1:3 = tf_executor.island wraps "tf.Split"(%axis#0, %0#0) : (!int, !whole) -> (!half, !half)
    %2:3 = tf_executor.island wraps "tf.Split"(%axis#0, %0#0) {device = "CPU"} : (!int, !whole) -> (!half, !half)
    tf_executor.fetch
  }
  return
}
