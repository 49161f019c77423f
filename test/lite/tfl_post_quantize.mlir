// RUN: tfc-opt %s -tfl-post-quantize=enable-no-side-effect=A=true | FileCheck %s
// RUN: tfc-opt %s -tfl-post-quantize=emit-quant-adaptor-ops | FileCheck %s --check-prefix=KEPT
// RUN: not tfc-opt %s -tfl-post-quantize=enable-no-side-effect=A 2>&1 | FileCheck %s --check-prefix=BAD
// BAD: error: expected a setting for a custom op such as MyOp=true, not 'A'
!w = tensor<2x2xf32>
!v = tensor<2xf32>
!q = tensor<2x2x!quant.uniform<i8:f32, 2.0:1>>
!qv = tensor<2x!quant.uniform<i8:f32, 2.0>>

// CHECK: func @ends(%arg0: tensor<2x!quant{{.*}}) -> tensor<2x!quant
// CHECK-NEXT: return %arg0
// KEPT: func @ends(%arg0: tensor<2xf32>, {{.*}}) -> tensor<2xf32>
// KEPT-NEXT: "tfl.custom"
// KEPT-NEXT: "tfl.quantize"
func.func @ends(%x: !v, %w: !w, %state: !v) -> !v {
  %unused = "tfl.svdf"(%x, %w, %w, %x, %state) {fused_activation_function = "NONE", rank = 1 : i32} : (!v, !w, !w, !v, !v) -> !v
  "tfl.custom"() {custom_code = "A", custom_option = #tfl<const_bytes : "">} : () -> ()
  %0 = "tfl.quantize"(%x) {qtype = !qv} : (!v) -> !qv
  %1 = "tfl.dequantize"(%0) : (!qv) -> !v
  return %1 : !v
}

// CHECK: func private @callee({{.*}}) -> tensor<2xf32>
func.func private @callee(%q: !qv) -> !v {
  %0 = "tfl.dequantize"(%q) : (!qv) -> !v
  return %0 : !v
}
