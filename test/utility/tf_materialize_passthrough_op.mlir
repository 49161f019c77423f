// RUN: tfc-opt %s -tf-materialize-passthrough-op -split-input-file -verify-diagnostics | FileCheck %s

// CHECK-LABEL: func @casts_and_places
// CHECK-NEXT: %[[X:.*]] = "tf.Cast"(%arg0) {{.*}} -> tensor<?xf32>
// CHECK-NEXT: %[[NEG:.*]] = "tf.Neg"(%[[X]]) {device = "a"}
// CHECK-NEXT: %[[Y:.*]] = "tf.Cast"(%[[NEG]]) {{.*}} -> tensor<*xf32>
// CHECK-NEXT: return %[[Y]]
func.func @casts_and_places(%x: tensor<2xf32>) -> tensor<*xf32> {
  %0 = "tf.MlirPassthroughOp"(%x) {device = "a", mlir_module = "func.func @main(%x: tensor<?xf32>) -> tensor<?xf32> { %0 = \"tf.Neg\"(%x) : (tensor<?xf32>) -> tensor<?xf32> return %0 : tensor<?xf32> }"} : (tensor<2xf32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}

// CHECK-LABEL: func @within_each_other
// CHECK-NEXT: return
func.func @within_each_other() {
  "tf.MlirPassthroughOp"() {mlir_module = "func.func @main() { \"tf.MlirPassthroughOp\"() {mlir_module = \"func.func @main() { return }\"} : () -> () return }"} : () -> ()
  return
}

// -----
func.func @errors(%x: tensor<f32>) {
  // expected-error @+1 {{could not parse attached MLIR module}}
  "tf.MlirPassthroughOp"() {mlir_module = "func.func @"} : () -> ()
  // expected-error @+1 {{MLIR Opaque Op expects a main() entry point}}
  "tf.MlirPassthroughOp"() {mlir_module = "func.func @other() { return }"} : () -> ()
  // expected-error @+1 {{mismatch between MLIR Opaque Op number of operands (1) and main() entry point in the module (0 args)}}
  "tf.MlirPassthroughOp"(%x) {mlir_module = "func.func @main() { return }"} : (tensor<f32>) -> ()
  // expected-error @+1 {{number of results (1) and main() entry point in the module (0 results)}}
  %0 = "tf.MlirPassthroughOp"() {mlir_module = "func.func @main() { return }"} : () -> tensor<f32>
  // expected-error @+1 {{has tensor<f32> among its operands where main() has tensor<i32>}}
  "tf.MlirPassthroughOp"(%x) {mlir_module = "func.func @main(%x: tensor<i32>) { return }"} : (tensor<f32>) -> ()
  // expected-error @+1 {{expects a main() entry point with a single block}}
  "tf.MlirPassthroughOp"() {mlir_module = "func.func private @main()"} : () -> ()
  // expected-error @+1 {{expects a main() that names no symbol, but it names @main}}
  "tf.MlirPassthroughOp"() {mlir_module = "func.func @main() { call @main() : () -> () return }"} : () -> ()
  return
}
