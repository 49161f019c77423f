// RUN: tfc-opt %s -tf-name-anonymous-iterators | FileCheck %s

!handle = tensor<!tf_type.resource>
// CHECK-LABEL: func @names_by_version
// CHECK-NEXT: %[[V3:.*]] = "tf.Iterator"() {{.*}}shared_name = "_iterator4"
// CHECK-NEXT: %[[V2:.*]] = "tf.Iterator"() {{.*}}shared_name = "_iterator3"
// CHECK-NEXT: %{{.*}}, %[[DELETER:.*]] = "tf.AnonymousIteratorV2"
// CHECK-NEXT: %[[V1:.*]] = "tf.Iterator"() {{.*}}output_types = [i32], shared_name = "_iterator2"}> {device = "/CPU:0"}
// CHECK-NEXT: shared_name = "_iterator1"
// CHECK-NEXT: "tf.Use"(%[[V3]], %[[V2]], %[[DELETER]], %[[V1]])
func.func @names_by_version() {
  %0 = "tf.AnonymousIteratorV3"() {output_types = [f32], output_shapes = [#tf_type.shape<>]} : () -> !handle
  %1:2 = "tf.AnonymousIteratorV2"() {output_types = [f32], output_shapes = [#tf_type.shape<>]} : () -> (!handle, tensor<!tf_type.variant>)
  %2 = "tf.AnonymousIterator"() {output_types = [i32], output_shapes = [#tf_type.shape<2>], device = "/CPU:0"} : () -> !handle
  %3 = "tf.Iterator"() {container = "", shared_name = "_iterator1", output_types = [f32], output_shapes = [#tf_type.shape<>]} : () -> !handle
  "tf.Use"(%0, %1#0, %1#1, %2) : (!handle, !handle, tensor<!tf_type.variant>, !handle) -> ()
  return
}
