!flag = tensor<i1>
!int = tensor<i32>

// RUN: tfc-opt %s --tf-mlrt-while-to-map-fn | FileCheck %s --check-prefix=MAP
// RUN: tfc-opt %s --tf-mlrt-async-while | FileCheck %s --check-prefix=ASYNC
// An effect in the body, a bound that is not the size, and swapped values each keep the loop.
// RUN: sed 's/tf.NoOp/tf.A/' %s | tfc-opt --tf-mlrt-while-to-map-fn --tf-mlrt-async-while | FileCheck %s
// RUN: sed 's/Less"(%%i, %%n)/Less"(%%i, %%other)/' %s | tfc-opt --tf-mlrt-while-to-map-fn | FileCheck %s
// RUN: sed 's/%%new, %%n, %%other/%%new, %%other, %%n/' %s | tfc-opt --tf-mlrt-async-while | FileCheck %s

// CHECK: tf.While
// MAP: @"body/MapFnBody"(%arg0: !mlrt.future, %arg1: !mlrt.promise,
// MAP: %[[LIST:.*]] = "tf_mlrt.tf_await"(%arg0)
// MAP-NEXT: "tf.TensorListSetItem"(%[[LIST]], %arg3,
// MAP: tf_mlrt.tf_map_fn(%arg0, %{{.*}}, %arg0, %arg1)
// ASYNC: @"body/TfMlrtAsyncWhileBody"
// ASYNC: f = @"cond/TfMlrtAsyncWhilePredicate"
// ASYNC: tf.TensorListSetItem
// ASYNC: tf_mlrt.tf_async_while {{.*}}invariant_size = 2
!list = tensor<!tf_type.variant<tensor<i32>>>
func.func private @cond(%count: !int, %i: !int, %list: !list, %n: !int, %other: !int) -> !flag {
  %0 = "tf.Less"(%count, %n) : (!int, !int) -> !flag
  %1 = "tf.Less"(%i, %n) : (!int, !int) -> !flag
  %2 = "tf.LogicalAnd"(%0, %1) : (!flag, !flag) -> !flag
  return %2 : !flag
}
func.func private @body(%count: !int, %i: !int, %list: !list, %n: !int, %other: !int) -> (!int, !int, !list, !int, !int) {
  %one = "tf.Const"() {value = dense<1> : !int} : () -> !int
  %0 = "tf.AddV2"(%count, %one) : (!int, !int) -> !int
  %1 = "tf.AddV2"(%i, %one) : (!int, !int) -> !int
  "tf.NoOp"() : () -> ()
  %new = "tf.TensorListSetItem"(%list, %i, %other) : (!list, !int, !int) -> !list
  return %0, %1, %new, %n, %other : !int, !int, !list, !int, !int
}
func.func @main(%size: !int, %item: !int, %shape: tensor<0xi32>) -> tensor<?xi32> {
  %zero = "tf.Const"() {value = dense<0> : !int} : () -> !int
  %list = "tf.TensorListReserve"(%shape, %size) : (tensor<0xi32>, !int) -> !list
  %0:5 = "tf.While"(%zero, %zero, %list, %size, %item) {cond = @cond, body = @body, is_stateless = false} : (!int, !int, !list, !int, !int) -> (!int, !int, !list, !int, !int)
  %1 = "tf.TensorListStack"(%0#2, %shape) : (!list, tensor<0xi32>) -> tensor<?xi32>
  return %1 : tensor<?xi32>
}
