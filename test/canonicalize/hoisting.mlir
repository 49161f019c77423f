// RUN: tfc-opt %s -canonicalize | FileCheck %s

// CHECK-LABEL: func @concat_of_negations(
func.func @concat_of_negations(%x: tensor<8xf32>, %y: tensor<3xf32>) -> tensor<11xf32> {
  // CHECK-DAG: %[[C0:.*]] = "tf.Const"() <{value = dense<0> : tensor<i32>}>
  // CHECK: %0 = "tf.ConcatV2"(%arg0, %arg1, %[[C0]]) {device = "/CPU:0"} :
  // CHECK-NEXT: %1 = "tf.Neg"(%0) {device = "/CPU:0"} :
  // CHECK-NEXT: return %1
  %axis = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %a = "tf.Neg"(%x) : (tensor<8xf32>) -> tensor<8xf32>
  %b = "tf.Neg"(%y) : (tensor<3xf32>) -> tensor<3xf32>
  %r = "tf.ConcatV2"(%a, %b, %axis) {device = "/CPU:0"} : (tensor<8xf32>, tensor<3xf32>, tensor<i32>) -> tensor<11xf32>
  return %r : tensor<11xf32>
}

// CHECK-LABEL: func @concat_of_different_ops_stays(
func.func @concat_of_different_ops_stays(%x: tensor<8xf32>, %y: tensor<3xf32>) -> tensor<11xf32> {
  // CHECK-DAG: %[[C0:.*]] = "tf.Const"() <{value = dense<0> : tensor<i32>}>
  // CHECK: %0 = "tf.Neg"(%arg0) :
  // CHECK-NEXT: %1 = "tf.Log1p"(%arg1) :
  // CHECK-NEXT: %2 = "tf.ConcatV2"(%0, %1, %[[C0]]) :
  // CHECK-NEXT: return %2
  %axis = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %a = "tf.Neg"(%x) : (tensor<8xf32>) -> tensor<8xf32>
  %b = "tf.Log1p"(%y) : (tensor<3xf32>) -> tensor<3xf32>
  %r = "tf.ConcatV2"(%a, %b, %axis) : (tensor<8xf32>, tensor<3xf32>, tensor<i32>) -> tensor<11xf32>
  return %r : tensor<11xf32>
}

// CHECK-LABEL: func @unpacked_logarithms(
func.func @unpacked_logarithms(%x: tensor<2x4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  // CHECK-NEXT: %0 = "tf.Log1p"(%arg0) :
  // CHECK-NEXT: %1:2 = "tf.Unpack"(%0) <{axis = 0 : i64}> :
  // CHECK-NEXT: return %1#1, %1#0
  %p, %q = "tf.Unpack"(%x) : (tensor<2x4xf32>) -> (tensor<4xf32>, tensor<4xf32>)
  %a = "tf.Log1p"(%q) : (tensor<4xf32>) -> tensor<4xf32>
  %b = "tf.Log1p"(%p) : (tensor<4xf32>) -> tensor<4xf32>
  return %a, %b : tensor<4xf32>, tensor<4xf32>
}

// CHECK-LABEL: func @unpacked_with_another_user_stays(
func.func @unpacked_with_another_user_stays(%x: tensor<2x4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  // CHECK-NEXT: %0:2 = "tf.Unpack"(%arg0) :
  // CHECK-NEXT: %1 = "tf.Neg"(%0#0) :
  // CHECK-NEXT: return %1, %0#1
  %p, %q = "tf.Unpack"(%x) : (tensor<2x4xf32>) -> (tensor<4xf32>, tensor<4xf32>)
  %a = "tf.Neg"(%p) : (tensor<4xf32>) -> tensor<4xf32>
  return %a, %q : tensor<4xf32>, tensor<4xf32>
}

// CHECK-LABEL: func @scalars_on_the_left(
func.func @scalars_on_the_left(%x: tensor<8x1xf32>, %y: tensor<8x1xf32>, %s: tensor<f32>, %t: tensor<f32>) -> tensor<8x2xf32> {
  // CHECK-DAG: %[[C0:.*]] = "tf.Const"() <{value = dense<1> : tensor<i64>}>
  // CHECK: %0 = "tf.Pack"(%arg2, %arg3) <{axis = 0 : i64}> :
  // CHECK-NEXT: %1 = "tf.ConcatV2"(%arg0, %arg1, %[[C0]]) :
  // CHECK-NEXT: %2 = "tf.RealDiv"(%0, %1) :
  // CHECK-NEXT: return %2
  %axis = "tf.Const"() {value = dense<1> : tensor<i64>} : () -> tensor<i64>
  %a = "tf.RealDiv"(%s, %x) : (tensor<f32>, tensor<8x1xf32>) -> tensor<8x1xf32>
  %b = "tf.RealDiv"(%t, %y) : (tensor<f32>, tensor<8x1xf32>) -> tensor<8x1xf32>
  %r = "tf.ConcatV2"(%a, %b, %axis) : (tensor<8x1xf32>, tensor<8x1xf32>, tensor<i64>) -> tensor<8x2xf32>
  return %r : tensor<8x2xf32>
}

// CHECK-LABEL: func @plain_column_gets_the_identity(
func.func @plain_column_gets_the_identity(%x: tensor<8x1xf32>, %y: tensor<8x1xf32>, %z: tensor<8x1xf32>, %s: tensor<f32>, %t: tensor<f32>) -> tensor<8x3xf32> {
  // CHECK-DAG: %[[C0:.*]] = "tf.Const"() <{value = dense<0.000000e+00> : tensor<f32>}>
  // CHECK-DAG: %[[C1:.*]] = "tf.Const"() <{value = dense<1> : tensor<i32>}>
  // CHECK: %0 = "tf.ConcatV2"(%arg0, %arg2, %arg1, %[[C1]]) :
  // CHECK-NEXT: %1 = "tf.Pack"(%arg3, %[[C0]], %arg4) <{axis = 0 : i64}> :
  // CHECK-NEXT: %2 = "tf.Sub"(%0, %1) :
  // CHECK-NEXT: return %2
  %axis = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %a = "tf.Sub"(%x, %s) : (tensor<8x1xf32>, tensor<f32>) -> tensor<8x1xf32>
  %b = "tf.Sub"(%y, %t) : (tensor<8x1xf32>, tensor<f32>) -> tensor<8x1xf32>
  %r = "tf.ConcatV2"(%a, %z, %b, %axis) : (tensor<8x1xf32>, tensor<8x1xf32>, tensor<8x1xf32>, tensor<i32>) -> tensor<8x3xf32>
  return %r : tensor<8x3xf32>
}

// No scalar s makes s - z equal to z.
// CHECK-LABEL: func @plain_column_beside_left_scalars_stays(
func.func @plain_column_beside_left_scalars_stays(%x: tensor<8x1xf32>, %y: tensor<8x1xf32>, %z: tensor<8x1xf32>, %s: tensor<f32>) -> tensor<8x3xf32> {
  // CHECK-DAG: %[[C0:.*]] = "tf.Const"() <{value = dense<1> : tensor<i32>}>
  // CHECK: %0 = "tf.Sub"(%arg3, %arg0) :
  // CHECK-NEXT: %1 = "tf.Sub"(%arg3, %arg1) :
  // CHECK-NEXT: %2 = "tf.ConcatV2"(%0, %arg2, %1, %[[C0]]) :
  // CHECK-NEXT: return %2
  %axis = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %a = "tf.Sub"(%s, %x) : (tensor<f32>, tensor<8x1xf32>) -> tensor<8x1xf32>
  %b = "tf.Sub"(%s, %y) : (tensor<f32>, tensor<8x1xf32>) -> tensor<8x1xf32>
  %r = "tf.ConcatV2"(%a, %z, %b, %axis) : (tensor<8x1xf32>, tensor<8x1xf32>, tensor<8x1xf32>, tensor<i32>) -> tensor<8x3xf32>
  return %r : tensor<8x3xf32>
}

// CHECK-LABEL: func @wide_columns_stay(
func.func @wide_columns_stay(%x: tensor<4x2xf32>, %y: tensor<4x2xf32>, %s: tensor<f32>) -> tensor<4x4xf32> {
  // CHECK-DAG: %[[C0:.*]] = "tf.Const"() <{value = dense<1> : tensor<i32>}>
  // CHECK: %0 = "tf.Mul"(%arg0, %arg2) :
  // CHECK-NEXT: %1 = "tf.Mul"(%arg1, %arg2) :
  // CHECK-NEXT: %2 = "tf.ConcatV2"(%0, %1, %[[C0]]) :
  // CHECK-NEXT: return %2
  %axis = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %a = "tf.Mul"(%x, %s) : (tensor<4x2xf32>, tensor<f32>) -> tensor<4x2xf32>
  %b = "tf.Mul"(%y, %s) : (tensor<4x2xf32>, tensor<f32>) -> tensor<4x2xf32>
  %r = "tf.ConcatV2"(%a, %b, %axis) : (tensor<4x2xf32>, tensor<4x2xf32>, tensor<i32>) -> tensor<4x4xf32>
  return %r : tensor<4x4xf32>
}
