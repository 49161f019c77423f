// RUN: tfc-opt %s --tf-annotate-parameter-replication | FileCheck %s

!f = tensor<f32>
!var = tensor<!tf_type.resource<tensor<f32>>>

// CHECK: @step(%arg0: tensor<f32>, %arg1: tensor<f32> {mhlo.is_same_data_across_replicas = true}, %arg2: tensor<f32> {mhlo.is_same_data_across_replicas = true})
func.func @same(%a: !f, %b: !f, %v: !var, %w: !var) {
  tf_device.replicate([%a, %b] as %own: !f, [%v, %w] as %mirror: !var) {n = 2 : i32, _mirrored_variable_indices = [1]} {
    %x = "tf.ReadVariableOp"(%mirror) : (!var) -> !f
    "tf_device.cluster_func"(%own, %x, %a) {func = @step} : (!f, !f, !f) -> ()
  }
  return
}
func.func private @step(%own: !f, %mirrored: !f, %shared: !f) { return }
