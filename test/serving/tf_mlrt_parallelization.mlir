!f = tensor<f32>
!var = tensor<!tf_type.resource<tensor<f32>>>
!flag = tensor<i1>

// RUN: tfc-opt %s --tf-mlrt-parallelization | FileCheck %s
// RUN: tfc-opt %s --tf-mlrt-parallelization=tfrt-cost-threshold=100 | FileCheck %s --check-prefix=CHEAP

// The write waits for the assertion, which runs on another thread.
// CHECK-DAG: mlrt.await_control
// CHECK-DAG: mlrt.promise_control
// CHECK: func.func @main
// CHECK: mlrt.allocate_control_futures
// CHECK: mlrt.await_handle
// CHEAP-NOT: mlrt.async
func.func private @declared()
func.func @main(%c: !flag, %v: !var, %x: !f) {
  "tf.Assert"(%c, %c) : (!flag, !flag) -> ()
  "tf.AssignVariableOp"(%v, %x) : (!var, !f) -> ()
  return
}
