// RUN: tfc-opt %s --tf-tpu-identity-pruning | FileCheck %s

!f = tensor<f32>

// CHECK: %[[OUTSIDE:.*]] = "tf.Identity"(%arg0)
// CHECK-NEXT: tf_device.cluster
// CHECK-NEXT: tf_device.return %[[OUTSIDE]]
func.func @only_inside(%x: !f) -> !f {
  %0 = "tf.Identity"(%x) : (!f) -> !f
  %1 = "tf_device.cluster"() ({
    %2 = "tf.Identity"(%0) : (!f) -> !f
    %3:2 = "tf.IdentityN"(%x, %2) : (!f, !f) -> (!f, !f)
    tf_device.return %3#1 : !f
  }) : () -> !f
  return %1 : !f
}
