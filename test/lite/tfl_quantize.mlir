// RUN: tfc-opt %s -tfl-quantize='enable-dynamic-range-quantization enable-custom-op-weight-only=A=false' | FileCheck %s
// RUN: tfc-opt %s -tfl-quantize='enable-dynamic-range-quantization ops-blocklist=tfl.fully_connected' | FileCheck %s --check-prefix=BLOCKED
// RUN: not tfc-opt %s -tfl-quantize 2>&1 | FileCheck %s --check-prefix=FULL
// FULL: error: tfl-quantize does no full-integer quantization here
!w = tensor<2x2xf32>
!v = tensor<2xf32>
!q = tensor<2x2x!quant.uniform<i8:f32, 2.0:1>>
!qv = tensor<2x!quant.uniform<i8:f32, 2.0>>

// CHECK-LABEL: func @weights
// CHECK-NEXT: %[[W:.*]] = "tfl.pseudo_qconst"{{.*}} value = dense<{{..}}2, -1], [127, -128]]>
// CHECK-NEXT: "tfl.fully_connected"(%arg0, %[[W]], %arg0)
// CHECK-NEXT: "tfl.custom"(%[[W]])
// CHECK-NEXT: return
// BLOCKED: %[[REAL:.*]] = "tfl.dequantize"
// BLOCKED-NEXT: "tfl.fully_connected"(%arg0, %[[REAL]], %arg0)
// BLOCKED-NEXT: "tfl.custom"(%[[REAL]])
func.func @weights(%x: !v) -> !v {
  %w = arith.constant dense<[[1.0, -3.0], [1.0e9, -1.0e9]]> : !w
  %q = "tfl.quantize"(%w) {qtype = !q} : (!w) -> !q
  %real = "tfl.dequantize"(%q) : (!q) -> !w
  %0 = "tfl.fully_connected"(%x, %real, %x) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (!v, !w, !v) -> !v
  "tfl.custom"(%real) {custom_code = "A", custom_option = #tfl<const_bytes : "">} : (!w) -> ()
  return %0 : !v
}

// CHECK-LABEL: func @activation_and_float16
// CHECK: "tfl.fully_connected"(%0, %1, %0)
func.func @activation_and_float16(%q: !qv, %half: tensor<2x2xf16>) -> !v {
  %x = "tfl.dequantize"(%q) : (!qv) -> !v
  %w = "tfl.dequantize"(%half) : (tensor<2x2xf16>) -> !w
  %0 = "tfl.fully_connected"(%x, %w, %x) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (!v, !w, !v) -> !v
  return %0 : !v
}
