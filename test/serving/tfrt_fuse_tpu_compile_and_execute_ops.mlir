// RUN: tfc-opt %s --tfrt-fuse-tpu-compile-and-execute-ops --split-input-file --verify-diagnostics | FileCheck %s

!f = tensor<f32>
!var = tensor<!tf_type.resource<tensor<f32>>>
!int = tensor<i32>
!key = tensor<3x!tf_type.string>
!status = tensor<!tf_type.string>
!whole = tensor<4xf32>
!half = tensor<2xf32>

// CHECK: tf.ReadVariableOp
// CHECK-NEXT: %[[PARTS:.*]]:2 = "tf.Split"
// CHECK-NEXT: "tf.TPUCompileMlirAndExecute"(%{{.*}}, %[[PARTS]]#0)
// CHECK-NEXT: return
func.func @fused(%v: !var, %axis: !int, %x: !whole) {
  %status, %key = "tf._TPUCompileMlir"() {metadata = "", mlir_module = ""} : () -> (!status, !key)
  "tf.TPUCompileSucceededAssert"(%status) : (!status) -> ()
  %0 = "tf.ReadVariableOp"(%v) : (!var) -> !f
  %1:2 = "tf.Split"(%axis, %x) : (!int, !whole) -> (!half, !half)
  "tf.TPUExecute"(%0, %1#0, %key) : (!f, !half, !key) -> ()
  return
}
func.func @past_a_write(%v: !var, %x: !f) {
  // expected-warning @+1 {{this program is not fused}}
  %status, %key = "tf._TPUCompileMlir"() {metadata = "", mlir_module = ""} : () -> (!status, !key)
  "tf.AssignVariableOp"(%v, %x) : (!var, !f) -> ()
  %0 = "tf.ReadVariableOp"(%v) : (!var) -> !f
  "tf.TPUExecute"(%0, %key) : (!f, !key) -> ()
  return
}

// -----

!key = tensor<3x!tf_type.string>

func.func @program_is_an_argument(%key: !key) {
  // expected-error @+1 {{could not get the _TPUCompileMlirOp}}
  "tf.TPUExecute"(%key) : (!key) -> ()
  return
}
