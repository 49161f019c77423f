// RUN: tfc-opt %s -canonicalize | FileCheck %s

// CHECK-LABEL: func @negated_terms(
func.func @negated_terms(%x: tensor<8xf32>, %y: tensor<8xf32>) -> (tensor<8xf32>, tensor<8xf32>, tensor<8xf32>, tensor<8xf32>) {
  // CHECK-NEXT: %0 = "tf.Neg"(%arg0) :
  // CHECK-NEXT: %1 = "tf.Sub"(%arg1, %arg0) {_kept, device = "/CPU:0"} :
  // CHECK-NEXT: %2 = "tf.Sub"(%arg1, %arg0) :
  // CHECK-NEXT: %3 = "tf.AddV2"(%arg1, %arg0) :
  // CHECK-NEXT: %4 = "tf.Sub"(%0, %arg1) :
  // CHECK-NEXT: return %1, %2, %3, %4
  %n = "tf.Neg"(%x) : (tensor<8xf32>) -> tensor<8xf32>
  %a = "tf.AddV2"(%n, %y) {device = "/CPU:0", _kept, dropped} : (tensor<8xf32>, tensor<8xf32>) -> tensor<8xf32>
  %b = "tf.AddV2"(%y, %n) : (tensor<8xf32>, tensor<8xf32>) -> tensor<8xf32>
  %d = "tf.Sub"(%y, %n) : (tensor<8xf32>, tensor<8xf32>) -> tensor<8xf32>
  %e = "tf.Sub"(%n, %y) : (tensor<8xf32>, tensor<8xf32>) -> tensor<8xf32>
  return %a, %b, %d, %e : tensor<8xf32>, tensor<8xf32>, tensor<8xf32>, tensor<8xf32>
}

// CHECK-LABEL: func @square_of_difference(
func.func @square_of_difference(%x: tensor<8xf32>, %y: tensor<8xf32>) -> tensor<8xf32> {
  // CHECK-NEXT: %0 = "tf.SquaredDifference"(%arg0, %arg1) :
  // CHECK-NEXT: return %0
  %d = "tf.Sub"(%x, %y) : (tensor<8xf32>, tensor<8xf32>) -> tensor<8xf32>
  %r = "tf.Square"(%d) : (tensor<8xf32>) -> tensor<8xf32>
  return %r : tensor<8xf32>
}

// SquaredDifference would conjugate.
// CHECK-LABEL: func @square_of_complex_difference_stays(
func.func @square_of_complex_difference_stays(%x: tensor<8xcomplex<f32>>, %y: tensor<8xcomplex<f32>>) -> tensor<8xcomplex<f32>> {
  // CHECK-NEXT: %0 = "tf.Sub"(%arg0, %arg1) :
  // CHECK-NEXT: %1 = "tf.Square"(%0) :
  // CHECK-NEXT: return %1
  %d = "tf.Sub"(%x, %y) : (tensor<8xcomplex<f32>>, tensor<8xcomplex<f32>>) -> tensor<8xcomplex<f32>>
  %r = "tf.Square"(%d) : (tensor<8xcomplex<f32>>) -> tensor<8xcomplex<f32>>
  return %r : tensor<8xcomplex<f32>>
}

// CHECK-LABEL: func @log_of_softmax(
func.func @log_of_softmax(%x: tensor<4x2xf32>) -> tensor<4x2xf32> {
  // CHECK-NEXT: %0 = "tf.LogSoftmax"(%arg0) :
  // CHECK-NEXT: return %0
  %s = "tf.Softmax"(%x) : (tensor<4x2xf32>) -> tensor<4x2xf32>
  %r = "tf.Log"(%s) : (tensor<4x2xf32>) -> tensor<4x2xf32>
  return %r : tensor<4x2xf32>
}

// CHECK-LABEL: func @log_of_increment(
func.func @log_of_increment(%x: tensor<8xf32>) -> (tensor<8xf32>, tensor<8xf32>) {
  // CHECK-DAG: %[[C0:.*]] = "tf.Const"() <{value = dense<2.000000e+00> : tensor<f32>}>
  // CHECK: %0 = "tf.Log1p"(%arg0) :
  // CHECK-NEXT: %1 = "tf.AddV2"(%arg0, %[[C0]]) :
  // CHECK-NEXT: %2 = "tf.Log"(%1) :
  // CHECK-NEXT: return %0, %2
  %one = "tf.Const"() {value = dense<1.0> : tensor<f32>} : () -> tensor<f32>
  %two = "tf.Const"() {value = dense<2.0> : tensor<f32>} : () -> tensor<f32>
  %s = "tf.AddV2"(%x, %one) : (tensor<8xf32>, tensor<f32>) -> tensor<8xf32>
  %a = "tf.Log"(%s) : (tensor<8xf32>) -> tensor<8xf32>
  %t = "tf.AddV2"(%x, %two) : (tensor<8xf32>, tensor<f32>) -> tensor<8xf32>
  %b = "tf.Log"(%t) : (tensor<8xf32>) -> tensor<8xf32>
  return %a, %b : tensor<8xf32>, tensor<8xf32>
}

// CHECK-LABEL: func @division_by_root(
func.func @division_by_root(%x: tensor<8xf32>, %y: tensor<8xf32>) -> (tensor<8xf32>, tensor<8xf32>, tensor<8xf32>) {
  // CHECK-NEXT: %0 = "tf.Rsqrt"(%arg1) {device = "/CPU:0"} :
  // CHECK-NEXT: %1 = "tf.Mul"(%arg0, %0) {device = "/CPU:0"} :
  // CHECK-NEXT: %2 = "tf.Rsqrt"(%arg1) :
  // CHECK-NEXT: %3 = "tf.Mul"(%arg0, %2) :
  // CHECK-NEXT: %4 = "tf.Rsqrt"(%arg1) :
  // CHECK-NEXT: %5 = "tf.MulNoNan"(%4, %arg0) :
  // CHECK-NEXT: return %1, %3, %5
  %s = "tf.Sqrt"(%y) : (tensor<8xf32>) -> tensor<8xf32>
  %a = "tf.Div"(%x, %s) {device = "/CPU:0"} : (tensor<8xf32>, tensor<8xf32>) -> tensor<8xf32>
  %b = "tf.RealDiv"(%x, %s) : (tensor<8xf32>, tensor<8xf32>) -> tensor<8xf32>
  %d = "tf.Xdivy"(%x, %s) : (tensor<8xf32>, tensor<8xf32>) -> tensor<8xf32>
  return %a, %b, %d : tensor<8xf32>, tensor<8xf32>, tensor<8xf32>
}

// CHECK-LABEL: func @truncating_division_by_root_stays(
func.func @truncating_division_by_root_stays(%x: tensor<8xf32>, %y: tensor<8xf32>) -> tensor<8xf32> {
  // CHECK-NEXT: %0 = "tf.Sqrt"(%arg1) :
  // CHECK-NEXT: %1 = "tf.TruncateDiv"(%arg0, %0) :
  // CHECK-NEXT: return %1
  %s = "tf.Sqrt"(%y) : (tensor<8xf32>) -> tensor<8xf32>
  %r = "tf.TruncateDiv"(%x, %s) : (tensor<8xf32>, tensor<8xf32>) -> tensor<8xf32>
  return %r : tensor<8xf32>
}

// CHECK-LABEL: func @division_by_powers_of_two(
func.func @division_by_powers_of_two(%x: tensor<4x2xf32>) -> tensor<4x2xf32> {
  // CHECK-DAG: %[[C0:.*]] = "tf.Const"() <{value = dense<[4.000000e+00, -1.250000e-01]> : tensor<2xf32>}>
  // CHECK: %0 = "tf.Mul"(%arg0, %[[C0]]) :
  // CHECK-NEXT: return %0
  %k = "tf.Const"() {value = dense<[0.25, -8.0]> : tensor<2xf32>} : () -> tensor<2xf32>
  %r = "tf.RealDiv"(%x, %k) : (tensor<4x2xf32>, tensor<2xf32>) -> tensor<4x2xf32>
  return %r : tensor<4x2xf32>
}

// The reciprocals are inexact, infinite and subnormal.
// CHECK-LABEL: func @other_divisors_stay(
func.func @other_divisors_stay(%x: tensor<4x2xf32>) -> (tensor<4x2xf32>, tensor<4x2xf32>, tensor<4x2xf32>) {
  // CHECK-DAG: %[[C0:.*]] = "tf.Const"() <{value = dense<[2.000000e+00, 3.000000e+00]> : tensor<2xf32>}>
  // CHECK-DAG: %[[C1:.*]] = "tf.Const"() <{value = dense<1.401300e-45> : tensor<f32>}>
  // CHECK-DAG: %[[C2:.*]] = "tf.Const"() <{value = dense<1.70141183E+38> : tensor<f32>}>
  // CHECK: %0 = "tf.RealDiv"(%arg0, %[[C0]]) :
  // CHECK-NEXT: %1 = "tf.RealDiv"(%arg0, %[[C1]]) :
  // CHECK-NEXT: %2 = "tf.RealDiv"(%arg0, %[[C2]]) :
  // CHECK-NEXT: return %0, %1, %2
  %k = "tf.Const"() {value = dense<[2.0, 3.0]> : tensor<2xf32>} : () -> tensor<2xf32>
  %tiny = "tf.Const"() {value = dense<0x00000001> : tensor<f32>} : () -> tensor<f32>
  %huge = "tf.Const"() {value = dense<0x7F000000> : tensor<f32>} : () -> tensor<f32>
  %a = "tf.RealDiv"(%x, %k) : (tensor<4x2xf32>, tensor<2xf32>) -> tensor<4x2xf32>
  %b = "tf.RealDiv"(%x, %tiny) : (tensor<4x2xf32>, tensor<f32>) -> tensor<4x2xf32>
  %d = "tf.RealDiv"(%x, %huge) : (tensor<4x2xf32>, tensor<f32>) -> tensor<4x2xf32>
  return %a, %b, %d : tensor<4x2xf32>, tensor<4x2xf32>, tensor<4x2xf32>
}

// CHECK-LABEL: func @guard_against_no_zero(
func.func @guard_against_no_zero(%x: tensor<4x2xf32>) -> (tensor<4x2xf32>, tensor<4x2xf32>) {
  // CHECK-DAG: %[[C0:.*]] = "tf.Const"() <{value = dense<[3.000000e+00, -5.000000e+00]> : tensor<2xf32>}>
  // CHECK: %0 = "tf.Div"(%arg0, %[[C0]]) :
  // CHECK-NEXT: %1 = "tf.Mul"(%arg0, %[[C0]]) :
  // CHECK-NEXT: return %0, %1
  %k = "tf.Const"() {value = dense<[3.0, -5.0]> : tensor<2xf32>} : () -> tensor<2xf32>
  %a = "tf.DivNoNan"(%x, %k) : (tensor<4x2xf32>, tensor<2xf32>) -> tensor<4x2xf32>
  %b = "tf.MulNoNan"(%x, %k) : (tensor<4x2xf32>, tensor<2xf32>) -> tensor<4x2xf32>
  return %a, %b : tensor<4x2xf32>, tensor<4x2xf32>
}

// The result has its own shape and sign, not those of the constant.
// CHECK-LABEL: func @guard_against_only_zeros(
func.func @guard_against_only_zeros(%x: tensor<4x2xf32>) -> (tensor<4x2xf32>, tensor<4x2xf32>) {
  // CHECK-DAG: %[[C0:.*]] = "tf.Const"() <{value = dense<0.000000e+00> : tensor<4x2xf32>}>
  // CHECK: return %[[C0]], %[[C0]]
  %k = "tf.Const"() {value = dense<-0.0> : tensor<f32>} : () -> tensor<f32>
  %a = "tf.DivNoNan"(%x, %k) : (tensor<4x2xf32>, tensor<f32>) -> tensor<4x2xf32>
  %b = "tf.MulNoNan"(%x, %k) : (tensor<4x2xf32>, tensor<f32>) -> tensor<4x2xf32>
  return %a, %b : tensor<4x2xf32>, tensor<4x2xf32>
}

// CHECK-LABEL: func @guard_stays(
func.func @guard_stays(%x: tensor<4x2xf32>, %y: tensor<?xf32>) -> (tensor<4x2xf32>, tensor<?xf32>) {
  // CHECK-DAG: %[[C0:.*]] = "tf.Const"() <{value = dense<[0.000000e+00, 5.000000e+00]> : tensor<2xf32>}>
  // CHECK-DAG: %[[C1:.*]] = "tf.Const"() <{value = dense<0.000000e+00> : tensor<f32>}>
  // CHECK: %0 = "tf.DivNoNan"(%arg0, %[[C0]]) :
  // CHECK-NEXT: %1 = "tf.MulNoNan"(%arg1, %[[C1]]) :
  // CHECK-NEXT: return %0, %1
  %some = "tf.Const"() {value = dense<[0.0, 5.0]> : tensor<2xf32>} : () -> tensor<2xf32>
  %zero = "tf.Const"() {value = dense<0.0> : tensor<f32>} : () -> tensor<f32>
  %a = "tf.DivNoNan"(%x, %some) : (tensor<4x2xf32>, tensor<2xf32>) -> tensor<4x2xf32>
  %b = "tf.MulNoNan"(%y, %zero) : (tensor<?xf32>, tensor<f32>) -> tensor<?xf32>
  return %a, %b : tensor<4x2xf32>, tensor<?xf32>
}

// CHECK-LABEL: func @rectifiers(
func.func @rectifiers(%x: tensor<8xf32>) -> (tensor<8xf32>, tensor<8xf32>) {
  // CHECK-NEXT: %0 = "tf.Relu"(%arg0) :
  // CHECK-NEXT: %1 = "tf.Relu6"(%arg0) :
  // CHECK-NEXT: return %0, %1
  %zero = "tf.Const"() {value = dense<0.0> : tensor<f32>} : () -> tensor<f32>
  %six = "tf.Const"() {value = dense<6.0> : tensor<f32>} : () -> tensor<f32>
  %a = "tf.Maximum"(%x, %zero) : (tensor<8xf32>, tensor<f32>) -> tensor<8xf32>
  %m = "tf.Minimum"(%x, %six) : (tensor<8xf32>, tensor<f32>) -> tensor<8xf32>
  %b = "tf.Relu"(%m) : (tensor<8xf32>) -> tensor<8xf32>
  return %a, %b : tensor<8xf32>, tensor<8xf32>
}

// CHECK-LABEL: func @rectifiers_that_broadcast_stay(
func.func @rectifiers_that_broadcast_stay(%x: tensor<1xf32>) -> (tensor<3xf32>, tensor<3xf32>) {
  // CHECK-DAG: %[[C0:.*]] = "tf.Const"() <{value = dense<0.000000e+00> : tensor<3xf32>}>
  // CHECK-DAG: %[[C1:.*]] = "tf.Const"() <{value = dense<6.000000e+00> : tensor<3xf32>}>
  // CHECK: %0 = "tf.Maximum"(%arg0, %[[C0]]) :
  // CHECK-NEXT: %1 = "tf.Minimum"(%arg0, %[[C1]]) :
  // CHECK-NEXT: %2 = "tf.Relu"(%1) :
  // CHECK-NEXT: return %0, %2
  %zero = "tf.Const"() {value = dense<0.0> : tensor<3xf32>} : () -> tensor<3xf32>
  %six = "tf.Const"() {value = dense<6.0> : tensor<3xf32>} : () -> tensor<3xf32>
  %a = "tf.Maximum"(%x, %zero) : (tensor<1xf32>, tensor<3xf32>) -> tensor<3xf32>
  %m = "tf.Minimum"(%x, %six) : (tensor<1xf32>, tensor<3xf32>) -> tensor<3xf32>
  %b = "tf.Relu"(%m) : (tensor<3xf32>) -> tensor<3xf32>
  return %a, %b : tensor<3xf32>, tensor<3xf32>
}

// CHECK-LABEL: func @integer_rectifier_except_on_gpu(
func.func @integer_rectifier_except_on_gpu(%x: tensor<8xi32>) -> (tensor<8xi32>, tensor<8xi32>) {
  // CHECK-DAG: %[[C0:.*]] = "tf.Const"() <{value = dense<0> : tensor<i32>}>
  // CHECK: %0 = "tf.Relu"(%arg0) {device = "/device:CPU:0"} :
  // CHECK-NEXT: %1 = "tf.Maximum"(%arg0, %[[C0]]) {device = "/device:GPU:0"} :
  // CHECK-NEXT: return %0, %1
  %zero = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %a = "tf.Maximum"(%x, %zero) {device = "/device:CPU:0"} : (tensor<8xi32>, tensor<i32>) -> tensor<8xi32>
  %b = "tf.Maximum"(%x, %zero) {device = "/device:GPU:0"} : (tensor<8xi32>, tensor<i32>) -> tensor<8xi32>
  return %a, %b : tensor<8xi32>, tensor<8xi32>
}
