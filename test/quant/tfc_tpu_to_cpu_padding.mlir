// RUN: tfc-opt %s -tfc-tpu-to-cpu 2>&1 | FileCheck %s --implicit-check-not=warning
// RUN: tfc-opt %s -quant-convert-tpu-model-to-cpu -verify-diagnostics | FileCheck %s --check-prefix=PLAIN --implicit-check-not=BatchFunction

!any = tensor<?xf32>
!four = tensor<4xf32>

// CHECK-LABEL: func @main
// CHECK-NEXT: "tf.BatchFunction"(%arg0) {{.*}} f = @fixed
// CHECK-NEXT: "tf.BatchFunction"(%0) {{.*}} f = @fixed_further_in,
// CHECK-NEXT: "tf.PartitionedCall"(%1) {{.*}} f = @flexible{{[,}]}}
// CHECK-NEXT: "tf.PartitionedCall"(%arg1) {{.*}} f = @fixed{{[,}]}}
// PLAIN-LABEL: func @main
// PLAIN-COUNT-4: "tf.PartitionedCall"
func.func @main(%x: !any, %full: !four) -> (!any, !four) {
  // expected-warning @+1 {{becomes a plain call, which does not pad: it now takes only 4 rows}}
  %0 = "tf.BatchFunction"(%x) {f = @fixed, allowed_batch_sizes = [4], num_batch_threads = 1, max_batch_size = 4, batch_timeout_micros = 5, operandSegmentSizes = array<i32: 1, 0>} : (!any) -> !any
  // expected-warning @+1 {{it now takes only 4 rows}}
  %1 = "tf.BatchFunction"(%0) {f = @fixed_further_in, allowed_batch_sizes = [4], num_batch_threads = 1, max_batch_size = 4, batch_timeout_micros = 5, operandSegmentSizes = array<i32: 1, 0>} : (!any) -> !any
  %2 = "tf.BatchFunction"(%1) {f = @flexible, allowed_batch_sizes = [4], num_batch_threads = 1, max_batch_size = 4, batch_timeout_micros = 5, operandSegmentSizes = array<i32: 1, 0>} : (!any) -> !any
  %3 = "tf.BatchFunction"(%full) {f = @fixed, allowed_batch_sizes = [4], num_batch_threads = 1, max_batch_size = 4, batch_timeout_micros = 5, operandSegmentSizes = array<i32: 1, 0>} : (!four) -> !four
  return %2, %3 : !any, !four
}
func.func private @fixed(%x: !four) -> !four {
  %0 = "tf.Tanh"(%x) {_tpu_replicate = "c"} : (!four) -> !four
  return %0 : !four
}
func.func private @fixed_further_in(%x: !any) -> !any {
  %result = tf_executor.graph {
    %copy, %c0 = tf_executor.island wraps "tf.Identity"(%x) : (!any) -> !any
    %y, %c1 = tf_executor.island wraps "tf.PartitionedCall"(%copy) {f = @fixed} : (!any) -> !any
    tf_executor.fetch %y : !any
  }
  return %result : !any
}
func.func private @flexible(%x: !any) -> !any {
  return %x : !any
}
