!f = tensor<f32>
!var = tensor<!tf_type.resource<tensor<f32>>>
!flag = tensor<i1>

// RUN: tfc-opt %s --tfrt-remove-tf-if-const-args | FileCheck %s --check-prefix=CONSTANTS
// RUN: tfc-opt %s --tfrt-deduplicate-if-result | FileCheck %s --check-prefix=RESULTS
// RUN: tfc-opt %s --tfrt-merge-tf-if-ops | FileCheck %s --check-prefix=MERGED

// RESULTS: @"twice/tfrt_dedup_results"
// RESULTS-NEXT: tf.StatefulPartitionedCall
// RESULTS: "tf.If"{{.*}} {device = "/CPU:0"} : {{.*}} -> tensor<f32>
// CONSTANTS: @twice_removed_const_args_0(%arg0: {{[^,]*}})
// CONSTANTS: @twice_removed_const_args_0_0(
// CONSTANTS: "tf.If"(%arg0, %arg1) {{.*}} {device = "/CPU:0"}
func.func private @twice(%v: !var, %unused: !f) -> (!f, !f) {
  %0 = "tf.ReadVariableOp"(%v) : (!var) -> !f
  return %0, %0 : !f, !f
}

// The third cannot pass the write.
// MERGED-LABEL: func.func @main(
// MERGED: "tf.If"{{.*}}main_merged_if_0_0_then
// MERGED-NEXT: tf.AssignVariableOp
// MERGED-NEXT: tf.If
func.func @main(%c: !flag, %v: !var) -> (!f, !f) {
  %one = "tf.Const"() {value = dense<1.0> : !f} : () -> !f
  %0:2 = "tf.If"(%c, %v, %one) {then_branch = @twice, else_branch = @twice, is_stateless = false, device = "/CPU:0"} : (!flag, !var, !f) -> (!f, !f)
  %1:2 = "tf.If"(%c, %v, %one) {then_branch = @twice, else_branch = @twice, is_stateless = false, device = "/CPU:0"} : (!flag, !var, !f) -> (!f, !f)
  "tf.AssignVariableOp"(%v, %0#1) : (!var, !f) -> ()
  %2:2 = "tf.If"(%c, %v, %one) {then_branch = @twice, else_branch = @twice, is_stateless = false, device = "/CPU:0"} : (!flag, !var, !f) -> (!f, !f)
  return %1#0, %2#1 : !f, !f
}

// MERGED-LABEL: func.func @recursive(
// MERGED-COUNT-2: "tf.If"{{.*}}then_branch = @recursive}
// MERGED-NEXT: return
func.func @recursive(%c: !flag) {
  "tf.If"(%c, %c) {then_branch = @recursive, else_branch = @recursive, is_stateless = false} : (!flag, !flag) -> ()
  "tf.If"(%c, %c) {then_branch = @recursive, else_branch = @recursive, is_stateless = false} : (!flag, !flag) -> ()
  return
}
