// RUN: tfc-opt %s --tf-move-tpu-compile-to-front | FileCheck %s

!key = tensor<3x!tf_type.string>
!status = tensor<!tf_type.string>

// CHECK: mlir_module = "free"
// CHECK-NEXT: tf.A
// CHECK-NEXT: mlir_module = "shaped"
// CHECK-NEXT: tf.B
func.func @sorted() {
  %shape = "tf.A"() : () -> tensor<1xi64>
  "tf.B"() : () -> ()
  %0:2 = "tf._TPUCompileMlir"(%shape) {metadata = "", mlir_module = "shaped"} : (tensor<1xi64>) -> (!status, !key)
  %1:2 = "tf._TPUCompileMlir"() {metadata = "", mlir_module = "free"} : () -> (!status, !key)
  return
}
