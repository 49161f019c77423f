// RUN: tfc-opt %s -tf-broadcast-fold | FileCheck %s

// CHECK-LABEL: func @elementwise(
func.func @elementwise(%x: tensor<3xf32>, %y: tensor<4x3xf32>) -> (tensor<4x3xf32>, tensor<4x3xi1>) {
  // CHECK-NEXT: %0 = "tf.Sub"(%arg1, %arg0) :
  // CHECK-NEXT: %1 = "tf.Equal"(%arg0, %arg1) :
  // CHECK-NEXT: return %0, %1
  %shape = "tf.Const"() {value = dense<[4, 3]> : tensor<2xi32>} : () -> tensor<2xi32>
  %b = "tf.BroadcastTo"(%x, %shape) : (tensor<3xf32>, tensor<2xi32>) -> tensor<4x3xf32>
  %d = "tf.Sub"(%y, %b) : (tensor<4x3xf32>, tensor<4x3xf32>) -> tensor<4x3xf32>
  %e = "tf.Equal"(%b, %y) : (tensor<4x3xf32>, tensor<4x3xf32>) -> tensor<4x3xi1>
  return %d, %e : tensor<4x3xf32>, tensor<4x3xi1>
}

// The result needs the second broadcast.
// CHECK-LABEL: func @both_operands(
func.func @both_operands(%x: tensor<3xf32>, %y: tensor<3xf32>) -> tensor<4x3xf32> {
  // CHECK-DAG: %[[C0:.*]] = "tf.Const"() <{value = dense<[4, 3]> : tensor<2xi32>}>
  // CHECK: %0 = "tf.BroadcastTo"(%arg1, %[[C0]]) :
  // CHECK-NEXT: %1 = "tf.Sub"(%arg0, %0) :
  // CHECK-NEXT: return %1
  %shape = "tf.Const"() {value = dense<[4, 3]> : tensor<2xi32>} : () -> tensor<2xi32>
  %a = "tf.BroadcastTo"(%x, %shape) : (tensor<3xf32>, tensor<2xi32>) -> tensor<4x3xf32>
  %b = "tf.BroadcastTo"(%y, %shape) : (tensor<3xf32>, tensor<2xi32>) -> tensor<4x3xf32>
  %r = "tf.Sub"(%a, %b) : (tensor<4x3xf32>, tensor<4x3xf32>) -> tensor<4x3xf32>
  return %r : tensor<4x3xf32>
}

// CHECK-LABEL: func @lenient_comparison_stays(
func.func @lenient_comparison_stays(%x: tensor<3xf32>, %y: tensor<4x3xf32>) -> tensor<4x3xi1> {
  // CHECK-DAG: %[[C0:.*]] = "tf.Const"() <{value = dense<[4, 3]> : tensor<2xi32>}>
  // CHECK: %0 = "tf.BroadcastTo"(%arg0, %[[C0]]) :
  // CHECK-NEXT: %1 = "tf.NotEqual"(%0, %arg1) <{incompatible_shape_error = false}> :
  // CHECK-NEXT: return %1
  %shape = "tf.Const"() {value = dense<[4, 3]> : tensor<2xi32>} : () -> tensor<2xi32>
  %b = "tf.BroadcastTo"(%x, %shape) : (tensor<3xf32>, tensor<2xi32>) -> tensor<4x3xf32>
  %r = "tf.NotEqual"(%b, %y) {incompatible_shape_error = false} : (tensor<4x3xf32>, tensor<4x3xf32>) -> tensor<4x3xi1>
  return %r : tensor<4x3xi1>
}

// CHECK-LABEL: func @only_batches_of_a_product(
func.func @only_batches_of_a_product(%matrix: tensor<3x3xf32>, %row: tensor<1x3xf32>, %y: tensor<2x3x3xf32>) -> (tensor<2x3x3xf32>, tensor<2x3x3xf32>) {
  // CHECK-DAG: %[[C0:.*]] = "tf.Const"() <{value = dense<[2, 3, 3]> : tensor<3xi32>}>
  // CHECK: %0 = "tf.BroadcastTo"(%arg1, %[[C0]]) :
  // CHECK-NEXT: %1 = "tf.BatchMatMulV2"(%arg0, %arg2) :
  // CHECK-NEXT: %2 = "tf.BatchMatMulV2"(%0, %arg2) :
  // CHECK-NEXT: return %1, %2
  %shape = "tf.Const"() {value = dense<[2, 3, 3]> : tensor<3xi32>} : () -> tensor<3xi32>
  %a = "tf.BroadcastTo"(%matrix, %shape) : (tensor<3x3xf32>, tensor<3xi32>) -> tensor<2x3x3xf32>
  %b = "tf.BroadcastTo"(%row, %shape) : (tensor<1x3xf32>, tensor<3xi32>) -> tensor<2x3x3xf32>
  %p = "tf.BatchMatMulV2"(%a, %y) : (tensor<2x3x3xf32>, tensor<2x3x3xf32>) -> tensor<2x3x3xf32>
  %q = "tf.BatchMatMulV2"(%b, %y) : (tensor<2x3x3xf32>, tensor<2x3x3xf32>) -> tensor<2x3x3xf32>
  return %p, %q : tensor<2x3x3xf32>, tensor<2x3x3xf32>
}

// CHECK-LABEL: func @six_alternating_dimensions_stay(
func.func @six_alternating_dimensions_stay(%x: tensor<1x2x1x2x1x2xf32>, %y: tensor<2x2x2x2x2x2xf32>) -> tensor<2x2x2x2x2x2xf32> {
  // CHECK-DAG: %[[C0:.*]] = "tf.Const"() <{value = dense<2> : tensor<6xi32>}>
  // CHECK: %0 = "tf.BroadcastTo"(%arg0, %[[C0]]) :
  // CHECK-NEXT: %1 = "tf.Sub"(%arg1, %0) :
  // CHECK-NEXT: return %1
  %shape = "tf.Const"() {value = dense<2> : tensor<6xi32>} : () -> tensor<6xi32>
  %b = "tf.BroadcastTo"(%x, %shape) : (tensor<1x2x1x2x1x2xf32>, tensor<6xi32>) -> tensor<2x2x2x2x2x2xf32>
  %r = "tf.Sub"(%y, %b) : (tensor<2x2x2x2x2x2xf32>, tensor<2x2x2x2x2x2xf32>) -> tensor<2x2x2x2x2x2xf32>
  return %r : tensor<2x2x2x2x2x2xf32>
}
