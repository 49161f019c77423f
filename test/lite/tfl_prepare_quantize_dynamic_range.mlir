// RUN: tfc-opt %s -verify-diagnostics -tfl-prepare-quantize-dynamic-range='min-elements-for-weights=4 enable-custom-op-quantization=A=0-2' \
// RUN:   | FileCheck %s
// RUN: tfc-opt %s -tfl-prepare-quantize-dynamic-range=enable-float16-quantization | FileCheck %s --check-prefix=HALF
// RUN: not tfc-opt %s -tfl-prepare-quantize-dynamic-range=enable-custom-op-quantization=A=x 2>&1 | FileCheck %s --check-prefix=BAD
// BAD: error: expected a setting for a custom op such as MyOp=1-3, not 'A=x'
!w = tensor<2x2xf32>
!v = tensor<2xf32>

// CHECK-LABEL: func @merges_and_marks
// CHECK-NEXT: %[[W:.*]] = arith.constant dense<1.270000e+02>
// CHECK-NEXT: "tfl.quantize"(%[[W]]) {{.*}}:f32, 1.000000e+00>>
// CHECK-NEXT: %[[WHOLE:.*]] = "tfl.dequantize"
// CHECK-NEXT: %[[Q:.*]] = "tfl.quantize"(%[[W]]) {{.*}}:f32:0, {1.000000e+00,1.000000e+00}>>
// CHECK-NEXT: %[[ROWS:.*]] = "tfl.dequantize"(%[[Q]])
// CHECK-NEXT: "tfl.fully_connected"(%arg0, %[[ROWS]], %arg0) <{asymmetric_quantize_inputs = true
// CHECK-NEXT: "tfl.custom"(%[[WHOLE]], %[[W]], %[[WHOLE]])
func.func @merges_and_marks(%x: !v) -> !v {
  %w = "tfl.pseudo_const"() {value = dense<127.0> : !w} : () -> !w
  %seen = "quantfork.stats"(%x) {layerStats = dense<0.0> : !v} : (!v) -> !v
  %dead = "tfl.neg"(%x) : (!v) -> !v
  %0 = "tfl.fully_connected"(%seen, %w, %x) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (!v, !w, !v) -> !v
  %same = "tfl.pseudo_const"() {value = dense<127.0> : !w} : () -> !w
  "tfl.custom"(%same, %w, %w) {custom_code = "A", custom_option = #tfl<const_bytes : "">} : (!w, !w, !w) -> ()
  return %0 : !v
}

// CHECK-LABEL: func @near_misses
// CHECK-NOT: quantize
// HALF-LABEL: func @near_misses
// HALF-NEXT: arith.constant dense<6.550400e+04> : tensor<2x2xf16>
// HALF-NEXT: arith.constant dense<0xFC00> : tensor<2x2xf16>
// HALF-NEXT: arith.constant dense<1.000000e+00> : tensor<2xf16>
// HALF-NEXT: %[[SMALL:.*]] = arith.constant dense<1.000000e+00> : tensor<2xf32>
// HALF: "tfl.pseudo_const"{{.*}} {tfl.is_variable} : () -> tensor<2xf32>
// HALF: return {{.*}}, %[[SMALL]]
func.func @near_misses(%x: !v, %given: !w) -> (!v, !v) {
  %w = "tfl.pseudo_const"() {value = dense<1.0e9> : !w} : () -> !w
  // expected-warning @+1 {{they hold a NaN or an infinity}}
  %mask = "tfl.pseudo_const"() {value = dense<0xFF800000> : !w} : () -> !w
  %small = "tfl.pseudo_const"() {value = dense<1.0> : !v} : () -> !v
  %state = "tfl.pseudo_const"() {value = dense<1.0> : !v, tfl.is_variable} : () -> !v loc("state")
  // expected-warning @+1 {{none of its weights is quantized}}
  %0 = "tfl.svdf"(%x, %w, %given, %x, %state) {fused_activation_function = "NONE", rank = 1 : i32} : (!v, !w, !w, !v, !v) -> !v
  %1 = "tfl.fully_connected"(%0, %mask, %x) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (!v, !w, !v) -> !v
  %2 = "tfl.fully_connected"(%1, %small, %x) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (!v, !v, !v) -> !v
  return %2, %small : !v, !v
}
