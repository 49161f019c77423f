// RUN: tfc-opt %s -split-input-file -verify-diagnostics -xla-legalize-tf -tf-promote-var-handles-to-args | FileCheck %s

// Its elements cannot be counted, so the op stays.
// CHECK: "tf.FusedBatchNormV3"
// CHECK: mhlo.abs
!huge = tensor<1x2x9223372036854775807x4xf32>
!row = tensor<4xf32>
func.func @f(%x: !huge, %p: !row) -> (!huge, !row) {
  %0:6 = "tf.FusedBatchNormV3"(%x, %p, %p, %p, %p) {is_training = true} : (!huge, !row, !row, !row, !row) -> (!huge, !row, !row, !row, !row, tensor<*xf32>)
  %1 = "tf.Abs"(%p) : (!row) -> !row
  return %0#0, %1 : !huge, !row
}

// -----

module attributes {tf_saved_model.semantics} {
  // expected-error@+1 {{an exported function can take variables by name only}}
  func.func private @no_names() -> () attributes {tf_saved_model.exported_names = []} {
    %0 = "tf.VarHandleOp"() {container = "", shared_name = "v"} : () -> tensor<!tf_type.resource<tensor<i32>>>
    "tf.Opaque"(%0) : (tensor<!tf_type.resource<tensor<i32>>>) -> ()
    return
  }
}
