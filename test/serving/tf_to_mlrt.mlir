// RUN: tfc-opt %s --tf-mlrt-assign-op-key --tf-to-mlrt --split-input-file --verify-diagnostics | FileCheck %s

!f = tensor<f32>
!var = tensor<!tf_type.resource<tensor<f32>>>

// CHECK: tf_mlrt.createop {node_def = "name: \22ReadVariableOp_0\22\0Aop: \22ReadVariableOp\22\0Ainput: \22\22\0A
func.func private @read(%x: !f, %v: !var) -> !f {
  %0 = "tf.ReadVariableOp"(%v) : (!var) -> !f
  return %0 : !f
}

// CHECK-LABEL: @write_waits
// CHECK: constop {tensor_proto = "\08\01\12\00*\04\00\00\00\80"}
// CHECK: %[[FUTURE:.*]] = tf_mlrt.batch_function
// CHECK-NEXT: mlrt.await_all_control %[[FUTURE]]
// CHECK-NEXT: AssignVariableOp
// CHECK-NEXT: %[[READY:.*]] = tf_mlrt.await %[[FUTURE]]
// CHECK-NEXT: mlrt.async(%[[READY]])
func.func @write_waits(%v: !var) {
  %zero = arith.constant dense<-0.0> : !f
  %0 = "tf.BatchFunction"(%zero, %v) {f = @read, batch_timeout_micros = 1, max_batch_size = 1, num_batch_threads = 1, operandSegmentSizes = array<i32: 1, 1>} : (!f, !var) -> !f
  "tf.AssignVariableOp"(%v, %zero) : (!var, !f) -> ()
  %1 = mlrt.async(%0) {callee = @started_twice} : (!f) -> !mlrt.async_handle
  %2 = mlrt.async(%zero) {callee = @started_twice} : (!f) -> !mlrt.async_handle
  return
}
func.func private @started_twice(%x: !f) { return }

// -----

func.func @custom_device() {
  // expected-warning @+2 {{Failed to create custom device.}}
  // expected-error @+1 {{failed to legalize operation 'tf.A'}}
  "tf.A"() {tf_mlrt.custom_device = "other"} : () -> ()
  return
}
