// RUN: tfc-opt %s --tf-to-tfrt --split-input-file --verify-diagnostics | FileCheck %s

!f = tensor<f32>
!var = tensor<!tf_type.resource<tensor<f32>>>
!int = tensor<i32>

// CHECK: @_tfrt_fallback_init
// CHECK-NEXT: createop(%arg0) key(0) device("/CPU:0") "tf.ReadVariableOp"() {dtype = f32, marked = true} num_args(1)
func.func private @read(%x: !f, %v: !var) -> !f {
  %0 = "tf.ReadVariableOp"(%v) {device = "/CPU:0", marked} : (!var) -> !f
  return %0 : !f
}

// CHECK-LABEL: @order_is_kept
// CHECK: %[[CASE:.*]]:2 = tfrt.case
// CHECK: %[[WRITE:.*]] = tfrt_fallback_async.executeop.seq(%[[CASE]]#0) {{.*}}"tf.AssignVariableOp"
// CHECK: %[[GATE:.*]], %[[LATE:.*]] = tfrt_fallback_async.executeop.seq(%[[WRITE]]) {{.*}}"tf.Identity"
// CHECK: %[[BATCH:.*]] = tfrt_fallback_async.batch_function device("/CPU:0") @read (%[[LATE]],
// CHECK: %[[DONE:.*]] = tfrt.merge.chains %[[BATCH]]
// CHECK: executeop.seq(%{{.*}}) {{.*}}"tf.AssignVariableOp"
func.func @order_is_kept(%i: !int, %x: !f, %v: !var) {
  %0 = "tf.Case"(%i, %x, %v) {branches = [@read], is_stateless = false} : (!int, !f, !var) -> !f
  "tf.AssignVariableOp"(%v, %x) {device = "/CPU:0"} : (!var, !f) -> ()
  %1 = "tf.BatchFunction"(%x, %v) {f = @read, device = "/CPU:0", batch_timeout_micros = 1, max_batch_size = 1, num_batch_threads = 1, operandSegmentSizes = array<i32: 1, 1>} : (!f, !var) -> !f
  "tf.AssignVariableOp"(%v, %x) {device = "/CPU:0"} : (!var, !f) -> ()
  return
}

// CHECK-LABEL: @closed_after_reading
// CHECK: %[[READ:.*]] = tfrt_fallback_async.executeop key{{.*}}"tf.TensorArrayReadV3"
// CHECK: %[[CHAIN:.*]] = tfrt.merge.chains %arg0, %[[READ]]
// CHECK: executeop.seq(%[[CHAIN]]) {{.*}}"tf.TensorArrayCloseV3"
func.func @closed_after_reading(%array: tensor<!tf_type.resource>, %i: !int, %flow: !f) -> !f {
  %0 = "tf.TensorArrayReadV3"(%array, %i, %flow) {device = "/CPU:0"} : (tensor<!tf_type.resource>, !int, !f) -> !f
  "tf.TensorArrayCloseV3"(%array) {device = "/CPU:0"} : (tensor<!tf_type.resource>) -> ()
  return %0 : !f
}

// CHECK-LABEL: @two_conditions
// CHECK: tfrt.while %{{.*}} @"same/tfrt_body_1"
// CHECK: tfrt.while %{{.*}} @"same/tfrt_body_1_1"
func.func @two_conditions(%x: !f) {
  %0 = "tf.While"(%x) {cond = @same, body = @same, is_stateless = true} : (!f) -> !f
  %1 = "tf.While"(%x) {cond = @declared, body = @same, is_stateless = false} : (!f) -> !f
  return
}
func.func private @same(%x: !f) -> !f { return %x : !f }
// CHECK: @declared(!tfrt.chain, !tfrt_fallback.tf_tensor)
func.func private @declared(!f) -> !f

// CHECK-LABEL: @other_ops
// CHECK: const_dense_tensor
// CHECK: tfrt.call @same
// CHECK: "tf.PartitionedCall"{{.*}} {f = "same"}
// CHECK: corert.executeop({{.*}}) "tf.Neg"
func.func @other_ops() {
  %0 = arith.constant dense<1.0> : !f
  %1 = func.call @same(%0) : (!f) -> !f
  %2 = "tf.PartitionedCall"(%1) {f = @same, _XlaMustCompile = true, device = "/CPU:0"} : (!f) -> !f
  %3 = "tf.Neg"(%2) {device = "/GPU:0"} : (!f) -> !f
  return
}

// -----

func.func @no_device() {
  // expected-warning @+2 {{failed to find a non-empty 'device' attribute}}
  // expected-error @+1 {{failed to legalize operation 'tf.A'}}
  "tf.A"() : () -> ()
  return
}

// -----

func.func @odd_attribute() {
  // expected-warning @+2 {{failed to lower attributes.}}
  // expected-error @+1 {{failed to legalize operation 'tf.A'}}
  "tf.A"() {device = "/CPU:0", odd = {}} : () -> ()
  return
}

// -----

func.func @region() {
  // expected-error @+1 {{failed to legalize operation 'tf_device.cluster'}}
  "tf_device.cluster"() ({ tf_device.return }) : () -> ()
  return
}

// -----

// expected-error @+1 {{lowered already}}
func.func @_tfrt_fallback_init() { return }
