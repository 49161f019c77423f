// RUN: tfc-opt %s --tf-tpu-colocate-composite-resource-ops | FileCheck %s

!f = tensor<f32>
!var = tensor<!tf_type.resource<tensor<f32>>>
!key = tensor<3x!tf_type.string>

// CHECK: tf_device.replicate
// CHECK-NEXT: tf.ReadVariableOp
// CHECK-NEXT: "tf_device.launch"() <{device = "TPU_REPLICATED_CORE_0"}>
// CHECK-NEXT: tf.ReadVariableOp
func.func @wrapped_once(%v: !var, %w: !var, %key: !key) {
  tf_device.replicate([%v, %w] as %own: !var, %v as %packed: !var) {n = 2 : i32, devices = {TPU_REPLICATED_CORE_0 = ["a", "b"]}} {
    %0 = "tf.ReadVariableOp"(%own) : (!var) -> !f
    %1 = "tf.ReadVariableOp"(%packed) : (!var) -> !f
    "tf_device.launch"() ({ "tf.TPUExecute"(%key) : (!key) -> () tf_device.return }) {device = "a"} : () -> ()
    "tf_device.launch"() ({ "tf.TPUExecute"(%key) : (!key) -> () tf_device.return }) {device = "a"} : () -> ()
  }
  return
}
