// RUN: tfc-opt %s -tf-stablehlo-replace-stablehlo-ops-in-main-function-with-xla-call-module-ops -split-input-file | FileCheck %s

// A loop's use of an outer value is an input, and the name that is taken stays so.
// CHECK: func.func private @[[FIRST:_stablehlo_main_[0-9_]+]](%arg0: tensor<i32>, %arg1: tensor<f32>) -> tensor<f32> attributes {_from_xla_call_module}
// CHECK-NEXT: stablehlo.abs %arg1
// CHECK: func.func private @[[SECOND:_stablehlo_main_[0-9_]+]](%arg0: tensor<i32>, %{{.*}}: tensor<{{.*}}>, %{{.*}}: tensor<{{.*}}>) -> tensor<f32>
// CHECK-NEXT: stablehlo.while
// CHECK-LABEL: func.func @main
// CHECK-NEXT: "tf.XlaCallModule"(%arg0){{.*}}platforms = ["CPU", "TPU"]
// CHECK-NEXT: "tf.Identity"
// CHECK-NEXT: "tf.XlaCallModule"
// CHECK: func.func private @_stablehlo_main_0()
func.func @main(%x: tensor<f32>, %p: tensor<i1>) -> tensor<f32> {
  %0 = stablehlo.abs %x : tensor<f32>
  %1 = "tf.Identity"(%0) : (tensor<f32>) -> tensor<f32>
  %2 = stablehlo.while(%y = %1) : tensor<f32> cond {
    stablehlo.return %p : tensor<i1>
  } do {
    stablehlo.return %y : tensor<f32>
  }
  return %2 : tensor<f32>
}
func.func private @_stablehlo_main_0()

// -----

// CHECK-LABEL: func.func @serving_default
// CHECK-NEXT: "tf.XlaCallModule"
// CHECK-NEXT: "tf.PartitionedCall"
func.func @serving_default(%x: tensor<f32>) -> tensor<f32> {
  %0 = stablehlo.abs %x : tensor<f32>
  %1 = "tf.PartitionedCall"(%0) {f = @serving_default} : (tensor<f32>) -> tensor<f32>
  return %1 : tensor<f32>
}

// -----

// CHECK-LABEL: func.func @no_entry
// CHECK-NEXT: stablehlo.abs
func.func @no_entry(%x: tensor<f32>) -> tensor<f32> {
  %0 = stablehlo.abs %x : tensor<f32>
  return %0 : tensor<f32>
}
