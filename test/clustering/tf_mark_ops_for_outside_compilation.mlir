// RUN: tfc-opt %s --tf-mark-ops-for-outside-compilation --split-input-file --verify-diagnostics | FileCheck %s

!f = tensor<f32>
!status = tensor<!tf_type.string>

// CHECK: "tf.Neg"(%arg0) :
// CHECK: "tf.AsString"{{.*}}_xla_outside_compilation = "auto0"
func.func @soft(%x: !f) {
  "tf_device.cluster"() ({
    %0 = "tf.Neg"(%x) : (!f) -> !f
    %1 = "tf.AsString"(%0) : (!f) -> !status
    tf_device.return
  }) {allow_soft_placement = true} : () -> ()
  return
}

// A mark does not spread out of the cluster.
// CHECK-LABEL: @variant
// CHECK: "tf.OptionalNone"() :
// CHECK: "tf.OptionalNone"() {_xla_outside_compilation = "auto{{.*}}"}
func.func @variant() {
  %0 = "tf.OptionalNone"() : () -> tensor<!tf_type.variant>
  "tf_device.cluster"() ({
    %1 = "tf.OptionalNone"() : () -> tensor<!tf_type.variant>
    "tf.A"(%0, %1) : (tensor<!tf_type.variant>, tensor<!tf_type.variant>) -> ()
    tf_device.return
  }) {allow_soft_placement = true} : () -> ()
  return
}

// -----

!f = tensor<f32>
!var = tensor<!tf_type.resource<tensor<f32>>>

func.func @update_on_the_host(%v: !var, %x: !f) {
  "tf_device.cluster"() ({
    // expected-warning @+1 {{host}}
    "tf.AssignVariableOp"(%v, %x) : (!var, !f) -> ()
    tf_device.return
  }) {allow_soft_placement = true} : () -> ()
  return
}

// -----

!f = tensor<f32>
!status = tensor<!tf_type.string>

func.func @strict(%x: !f) {
  "tf_device.cluster"() ({
    // expected-error @+1 {{isn't compilable for TPU device}}
    %1 = "tf.AsString"(%x) : (!f) -> !status
    tf_device.return
  }) : () -> ()
  return
}
