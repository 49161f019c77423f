// RUN: tfc-opt %s -tfl-optimize-op-order | FileCheck %s
!w = tensor<2x2xf32>
!v = tensor<2xf32>
!q = tensor<2x2x!quant.uniform<i8:f32, 2.0:1>>
!qv = tensor<2x!quant.uniform<i8:f32, 2.0>>
!rows = tensor<2x2x!quant.uniform<i8:f32:0, {1.0, 2.0}>>

// CHECK-LABEL: func @sinks_twice
// CHECK-NEXT: %[[ROW:.*]] = "tfl.gather"(%arg0, %arg1) {{.*}} -> tensor<2x!quant
// CHECK-NEXT: %[[ONE:.*]] = "tfl.gather_nd"(%[[ROW]], %arg1)
// CHECK-NEXT: %[[REAL:.*]] = "tfl.dequantize"(%[[ONE]]) {{.*}} -> tensor<f32>
// CHECK-NEXT: return %[[REAL]]
func.func @sinks_twice(%q: !q, %i: tensor<i32>) -> tensor<f32> {
  %0 = "tfl.dequantize"(%q) : (!q) -> !w
  %1 = "tfl.gather"(%0, %i) {axis = 0 : i32} : (!w, tensor<i32>) -> !v
  %2 = "tfl.gather_nd"(%1, %i) : (!v, tensor<i32>) -> tensor<f32>
  return %2 : tensor<f32>
}

// CHECK-LABEL: func @near_misses
// CHECK-NEXT: "tfl.dequantize"
// CHECK-NEXT: "tfl.gather"
// CHECK-NEXT: "tfl.dequantize"
// CHECK-NEXT: "tfl.padv2"
func.func @near_misses(%rows: !rows, %q: !q, %i: tensor<i32>, %x: tensor<f32>) {
  %0 = "tfl.dequantize"(%rows) : (!rows) -> !w
  %1 = "tfl.gather"(%0, %i) {axis = 0 : i32} : (!w, tensor<i32>) -> !v
  %2 = "tfl.dequantize"(%q) : (!q) -> !w
  %3 = "tfl.padv2"(%2, %i, %x) : (!w, tensor<i32>, tensor<f32>) -> !v
  return
}
