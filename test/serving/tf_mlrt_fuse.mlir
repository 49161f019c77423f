// RUN: tfc-opt %s --tf-mlrt-fuse | FileCheck %s

!t = !tf_mlrt.tensor
// CHECK: get_resource {indices = [2, 0]}
// CHECK-NEXT: tf_mlrt.await_all %arg0, %arg0
// CHECK-NEXT: set_resource
// CHECK-NEXT: get_resource {indices = [1]}
// CHECK-NEXT: tf_mlrt.promise_return
func.func @fused(%future: !mlrt.future, %promise: !mlrt.promise) {
  %0 = tf_mlrt.get_resource {indices = [2]} : !t
  %1 = tf_mlrt.await %future
  %2 = tf_mlrt.await %future
  %3 = tf_mlrt.get_resource {indices = [0]} : !t
  tf_mlrt.set_resource %1 {index = 1}
  %4 = tf_mlrt.get_resource {indices = [1]} : !t
  tf_mlrt.promise %promise, %4
  return
}
