// RUN: tfc-opt %s -canonicalize | FileCheck %s

// CHECK-LABEL: func @negated_equality(
func.func @negated_equality(%x: tensor<8xf32>, %y: tensor<8xf32>) -> (tensor<8xi1>, tensor<8xi1>) {
  // CHECK-NEXT: %0 = "tf.NotEqual"(%arg0, %arg1) <{incompatible_shape_error = true}> :
  // CHECK-NEXT: %1 = "tf.Equal"(%arg0, %arg1) <{incompatible_shape_error = true}> :
  // CHECK-NEXT: return %0, %1
  %e = "tf.Equal"(%x, %y) : (tensor<8xf32>, tensor<8xf32>) -> tensor<8xi1>
  %n = "tf.NotEqual"(%x, %y) : (tensor<8xf32>, tensor<8xf32>) -> tensor<8xi1>
  %a = "tf.LogicalNot"(%e) : (tensor<8xi1>) -> tensor<8xi1>
  %b = "tf.LogicalNot"(%n) : (tensor<8xi1>) -> tensor<8xi1>
  return %a, %b : tensor<8xi1>, tensor<8xi1>
}

// CHECK-LABEL: func @negated_order_of_integers(
func.func @negated_order_of_integers(%x: tensor<8xi32>, %y: tensor<8xi32>) -> (tensor<8xi1>, tensor<8xi1>, tensor<8xi1>, tensor<8xi1>) {
  // CHECK-NEXT: %0 = "tf.GreaterEqual"(%arg0, %arg1) :
  // CHECK-NEXT: %1 = "tf.Greater"(%arg0, %arg1) :
  // CHECK-NEXT: %2 = "tf.LessEqual"(%arg0, %arg1) :
  // CHECK-NEXT: %3 = "tf.Less"(%arg0, %arg1) :
  // CHECK-NEXT: return %0, %1, %2, %3
  %lt = "tf.Less"(%x, %y) : (tensor<8xi32>, tensor<8xi32>) -> tensor<8xi1>
  %le = "tf.LessEqual"(%x, %y) : (tensor<8xi32>, tensor<8xi32>) -> tensor<8xi1>
  %gt = "tf.Greater"(%x, %y) : (tensor<8xi32>, tensor<8xi32>) -> tensor<8xi1>
  %ge = "tf.GreaterEqual"(%x, %y) : (tensor<8xi32>, tensor<8xi32>) -> tensor<8xi1>
  %a = "tf.LogicalNot"(%lt) : (tensor<8xi1>) -> tensor<8xi1>
  %b = "tf.LogicalNot"(%le) : (tensor<8xi1>) -> tensor<8xi1>
  %d = "tf.LogicalNot"(%gt) : (tensor<8xi1>) -> tensor<8xi1>
  %e = "tf.LogicalNot"(%ge) : (tensor<8xi1>) -> tensor<8xi1>
  return %a, %b, %d, %e : tensor<8xi1>, tensor<8xi1>, tensor<8xi1>, tensor<8xi1>
}

// Less and GreaterEqual are both false for NaN.
// CHECK-LABEL: func @negated_order_of_floats_stays(
func.func @negated_order_of_floats_stays(%x: tensor<8xf32>, %y: tensor<8xf32>) -> tensor<8xi1> {
  // CHECK-NEXT: %0 = "tf.Less"(%arg0, %arg1) :
  // CHECK-NEXT: %1 = "tf.LogicalNot"(%0) :
  // CHECK-NEXT: return %1
  %lt = "tf.Less"(%x, %y) : (tensor<8xf32>, tensor<8xf32>) -> tensor<8xi1>
  %r = "tf.LogicalNot"(%lt) : (tensor<8xi1>) -> tensor<8xi1>
  return %r : tensor<8xi1>
}

// CHECK-LABEL: func @shapes_that_fit(
func.func @shapes_that_fit(%x: tensor<8xi32>, %s: tensor<i32>) -> (tensor<8xi1>, tensor<i1>) {
  // CHECK-NEXT: %0 = "tf.Equal"(%arg0, %arg1) <{incompatible_shape_error = true}> :
  // CHECK-NEXT: %1 = "tf.NotEqual"(%arg1, %arg1) <{incompatible_shape_error = true}> :
  // CHECK-NEXT: return %0, %1
  %a = "tf.Equal"(%x, %s) {incompatible_shape_error = false} : (tensor<8xi32>, tensor<i32>) -> tensor<8xi1>
  %b = "tf.NotEqual"(%s, %s) {incompatible_shape_error = false} : (tensor<i32>, tensor<i32>) -> tensor<i1>
  return %a, %b : tensor<8xi1>, tensor<i1>
}

// CHECK-LABEL: func @shapes_that_may_not_fit(
func.func @shapes_that_may_not_fit(%x: tensor<?xi32>, %y: tensor<?xi32>) -> tensor<*xi1> {
  // CHECK-NEXT: %0 = "tf.NotEqual"(%arg0, %arg1) <{incompatible_shape_error = false}> :
  // CHECK-NEXT: return %0
  %e = "tf.Equal"(%x, %y) {incompatible_shape_error = false} : (tensor<?xi32>, tensor<?xi32>) -> tensor<*xi1>
  %r = "tf.LogicalNot"(%e) : (tensor<*xi1>) -> tensor<*xi1>
  return %r : tensor<*xi1>
}

// CHECK-LABEL: func @truth_of_scalars(
func.func @truth_of_scalars(%p: tensor<i1>, %x: tensor<f32>, %s: tensor<!tf_type.string>) -> (tensor<i1>, tensor<i1>, tensor<i1>) {
  // CHECK-DAG: %[[C0:.*]] = "tf.Const"() <{value = dense<""> : tensor<!tf_type.string>}>
  // CHECK-DAG: %[[C1:.*]] = "tf.Const"() <{value = dense<0.000000e+00> : tensor<f32>}>
  // CHECK: %0 = "tf.NotEqual"(%arg1, %[[C1]]) <{incompatible_shape_error = true}> :
  // CHECK-NEXT: %1 = "tf.NotEqual"(%arg2, %[[C0]]) <{incompatible_shape_error = true}> :
  // CHECK-NEXT: return %arg0, %0, %1
  %a = "tf.ToBool"(%p) : (tensor<i1>) -> tensor<i1>
  %b = "tf.ToBool"(%x) : (tensor<f32>) -> tensor<i1>
  %d = "tf.ToBool"(%s) : (tensor<!tf_type.string>) -> tensor<i1>
  return %a, %b, %d : tensor<i1>, tensor<i1>, tensor<i1>
}

// CHECK-LABEL: func @truth_of_tensors(
func.func @truth_of_tensors(%full: tensor<2x3xf32>, %empty: tensor<?x0xf32>, %unknown: tensor<?x3xf32>) -> (tensor<i1>, tensor<i1>, tensor<i1>) {
  // CHECK-DAG: %[[C0:.*]] = "tf.Const"() <{value = dense<true> : tensor<i1>}>
  // CHECK-DAG: %[[C1:.*]] = "tf.Const"() <{value = dense<false> : tensor<i1>}>
  // CHECK: %0 = "tf.ToBool"(%arg2) :
  // CHECK-NEXT: return %[[C0]], %[[C1]], %0
  %a = "tf.ToBool"(%full) : (tensor<2x3xf32>) -> tensor<i1>
  %b = "tf.ToBool"(%empty) : (tensor<?x0xf32>) -> tensor<i1>
  %d = "tf.ToBool"(%unknown) : (tensor<?x3xf32>) -> tensor<i1>
  return %a, %b, %d : tensor<i1>, tensor<i1>, tensor<i1>
}

// CHECK-LABEL: func @only_true_assertions_go(
func.func @only_true_assertions_go(%x: tensor<f32>, %y: tensor<i32>) {
  // CHECK-DAG: %[[C0:.*]] = "tf.Const"() <{value = dense<false> : tensor<i1>}>
  // CHECK: "tf.Assert"(%[[C0]], %arg1) :
  // CHECK-NEXT: return
  %yes = "tf.Const"() {value = dense<true> : tensor<i1>} : () -> tensor<i1>
  %no = "tf.Const"() {value = dense<false> : tensor<i1>} : () -> tensor<i1>
  "tf.Assert"(%yes, %x) : (tensor<i1>, tensor<f32>) -> ()
  "tf.Assert"(%no, %y) : (tensor<i1>, tensor<i32>) -> ()
  return
}
