// RUN: tfc-opt %s -tfc-quantize-weights='min-elements=4 keep-float=named,absent' -o %t 2>%t.err
// RUN: FileCheck %s < %t && FileCheck %s --check-prefix=SAID < %t.err
// RUN: tfc-opt %t -tfc-quantize-weights='min-elements=4 keep-float=FULLY_CONNECTED' 2>%t.err | diff %t -
// RUN: FileCheck %s --check-prefix=AGAIN < %t.err
// RUN: tfc-opt %s -tfc-quantize-weights='min-elements=4 per-tensor' | FileCheck %s --check-prefix=ONE
// RUN: tfc-opt %s -tfc-quantize-weights=float16 2>%t.err | FileCheck %s --check-prefix=HALF
// RUN: FileCheck %s --check-prefix=HALF-SAID < %t.err
// RUN: echo | not tfc-opt -tfc-quantize-weights 2>&1 | FileCheck %s --check-prefix=OTHER

// SAID: warning: {{.*}}'masked' stays f32: it holds a NaN or an infinity
// SAID: warning: keep-float: 'absent' is no float constant
// SAID: remark: 3 tensors of weights as int8: 48 bytes before, 16 now
// SAID: remark: large constants that stay f32:
// SAID-NEXT: 'large', 4096 bytes: it is the value of a variable
// AGAIN: remark: nothing to do: the large f32 constants have to stay so
// HALF-SAID: warning: {{.*}}'wide' stays f32: it has a value beyond 65504
// OTHER: error: tfc-quantize-weights needs a TensorFlow Lite model
!w = tensor<2x2xf32>
!v = tensor<2xf32>

// 63.5 rounds away from zero. The table is looked up before it is dequantized.
// CHECK-LABEL: func @tied
// CHECK-NEXT: %[[ROWS:.*]] = "tfl.pseudo_qconst"{{.*}}:f32:0, {1.000000e+00,2.000000e+00}>>, value = dense<{{..}}127, -64], [1, 127]]>
// CHECK-NEXT: %[[TABLE:.*]] = "tfl.pseudo_qconst"{{.*}}:f32, 2.000000e+00>>, value = dense<{{..}}64, -32], [1, 127]]>
// CHECK-NEXT: %[[BIAS:.*]] = "tfl.pseudo_const"{{.*}} tensor<2xf32>
// CHECK-NEXT: "tfl.fully_connected"(%arg0, %[[ROWS]], %[[BIAS]]) <{asymmetric_quantize_inputs = true
// CHECK-NEXT: %[[ROW:.*]] = "tfl.gather"(%[[TABLE]], %arg1)
// CHECK-NEXT: %[[REAL:.*]] = "tfl.dequantize"(%[[ROW]])
// CHECK-NEXT: return %[[REAL]]
// ONE-LABEL: func @tied
// ONE-NEXT: "tfl.pseudo_qconst"{{.*}}:f32, 2.000000e+00>>
// ONE-NEXT: "tfl.pseudo_const"
// HALF-LABEL: func @tied
// HALF-NEXT: tensor<2x2xf16>
// HALF-NEXT: "tfl.dequantize"
// HALF-NEXT: tensor<2xf16>
func.func @tied(%x: !v, %i: tensor<i32>) -> !v {
  %w = "tfl.pseudo_const"() {value = dense<[[127.0, -63.5], [2.0, 254.0]]> : !w} : () -> !w loc("w")
  %b = "tfl.pseudo_const"() {value = dense<1.0> : !v} : () -> !v loc("b")
  %0 = "tfl.fully_connected"(%x, %w, %b) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (!v, !w, !v) -> !v
  %1 = "tfl.gather"(%w, %i) {axis = 0 : i32} : (!w, tensor<i32>) -> !v
  return %1 : !v
}

// CHECK-LABEL: func @recurrent
// CHECK-COUNT-2: "tfl.pseudo_qconst"
// CHECK-NEXT: dense<3.000000e+00> : tensor<2x2xf32>
// CHECK-NOT: qconst
// HALF-LABEL: func @recurrent
// HALF: dense<0.000000e+00> : tensor<2xf32>
func.func @recurrent(%x: !v, %given: !w) {
  %a = "tfl.pseudo_const"() {value = dense<1.0> : !w} : () -> !w loc("a")
  %b = "tfl.pseudo_const"() {value = dense<2.0> : !w} : () -> !w loc("b")
  %beside_a_variable_one = "tfl.pseudo_const"() {value = dense<3.0> : !w} : () -> !w loc("beside_a_variable_one")
  %state = "tfl.pseudo_const"() {value = dense<0.0> : !v} : () -> !v loc("state")
  %0 = "tfl.svdf"(%x, %a, %b, %x, %state) {fused_activation_function = "NONE", rank = 1 : i32} : (!v, !w, !w, !v, !v) -> !v
  %1 = "tfl.svdf"(%x, %beside_a_variable_one, %given, %x, %state) {fused_activation_function = "NONE", rank = 1 : i32} : (!v, !w, !w, !v, !v) -> !v
  return
}

// CHECK-LABEL: func @near_misses
// CHECK-NOT: qconst
// CHECK-NOT: asymmetric
// HALF-LABEL: func @near_misses
// HALF-NEXT: dense<4.000000e+00> : tensor<2x2xf32>
// HALF-NEXT: dense<0x7C00> : tensor<2x2xf16>
// HALF: dense<9.000000e+00> : tensor<2xf32>
func.func @near_misses(%x: !v, %half: tensor<2xf16>, %v: tensor<!tf_type.resource>) {
  %shared = "tfl.pseudo_const"() {value = dense<4.0> : !w} : () -> !w loc("shared")
  %masked = "tfl.pseudo_const"() {value = dense<0x7F800000> : !w} : () -> !w loc("masked")
  %named = "tfl.pseudo_const"() {value = dense<5.0> : !w} : () -> !w loc("named")
  %shuffled = "tfl.pseudo_const"() {value = dense<6.0> : !w} : () -> !w loc("shuffled")
  %for_half = "tfl.pseudo_const"() {value = dense<7.0> : !w} : () -> !w loc("for_half")
  %large = "tfl.pseudo_const"() {value = dense<8.0> : tensor<1024xf32>} : () -> tensor<1024xf32> loc("large")
  %bias_of_wide = "tfl.pseudo_const"() {value = dense<9.0> : !v} : () -> !v loc("bias_of_wide")
  %wide = "tfl.pseudo_const"() {value = dense<[[7.0e4, 0.0]]> : tensor<1x2xf32>} : () -> tensor<1x2xf32> loc("wide")
  %0 = "tfl.fully_connected"(%x, %shared, %x) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (!v, !w, !v) -> !v
  %1 = "tfl.fully_connected"(%x, %masked, %x) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (!v, !w, !v) -> !v
  %2 = "tfl.fully_connected"(%x, %named, %x) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (!v, !w, !v) -> !v
  %3 = "tfl.fully_connected"(%x, %shuffled, %x) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "SHUFFLED4x16INT8"} : (!v, !w, !v) -> !v
  %4 = "tfl.fully_connected"(%half, %for_half, %x) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (tensor<2xf16>, !w, !v) -> !v
  %5 = "tfl.fully_connected"(%x, %wide, %bias_of_wide) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (!v, tensor<1x2xf32>, !v) -> !v
  "tfl.assign_variable"(%v, %large) : (tensor<!tf_type.resource>, tensor<1024xf32>) -> ()
  return
}

// CHECK-LABEL: func @returns_the_shared_one
func.func @returns_the_shared_one() -> !w {
  %shared = "tfl.pseudo_const"() {value = dense<4.0> : !w} : () -> !w loc("shared")
  return %shared : !w
}
