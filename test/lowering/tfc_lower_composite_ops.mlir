// RUN: tfc-opt %s -tfc-lower-composite-ops -verify-diagnostics -o %t
// RUN: FileCheck %s < %t
// RUN: tfc-opt %t -tfc-lower-composite-ops | diff - %t
// RUN: tfc-opt %s -tfc-lower-composite-ops=ops=TanhGrad,tf.AddN | FileCheck %s --check-prefix=CHOSEN
// RUN: not tfc-opt %s -tfc-lower-composite-ops=ops=AddN,Tanhgrad 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// RUN: not tfc-opt %s -tfc-lower-composite-ops=ops=Expm1 2>&1 | FileCheck %s --check-prefix=UNSAFE

// UNKNOWN: error: option 'ops' names 'Tanhgrad', which has no decomposition
// UNSAFE: error: option 'ops' names 'Expm1', whose decomposition would change results

// CHECK-LABEL: func @keeps_placement
// CHOSEN-LABEL: func @keeps_placement
func.func @keeps_placement(%y: tensor<2xf32>, %g: tensor<2xf32>) -> tensor<*xf32> {
  // CHECK-NEXT: %[[ONE:.*]] = "tf.Const"() <{value = dense<1.000000e+00> : tensor<f32>}> :
  // CHECK-NEXT: %0 = "tf.Mul"(%arg0, %arg0) {_tpu_replicate = "c", device = "/CPU:1"}
  // CHECK-NEXT: %1 = "tf.Sub"(%[[ONE]], %0) {_tpu_replicate = "c", device = "/CPU:1"}
  // CHECK-NEXT: %2 = "tf.Mul"(%arg1, %1) {_tpu_replicate = "c", device = "/CPU:1"} : {{.*}} -> tensor<*xf32>
  // CHOSEN: %0 = "tf.Square"(%arg0)
  // CHOSEN-NEXT: %1 = "tf.Sub"(%{{.*}}, %0)
  %0 = "tf.TanhGrad"(%y, %g) {_tpu_replicate = "c", device = "/CPU:1"} : (tensor<2xf32>, tensor<2xf32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}

// CHECK-LABEL: func @in_an_island
func.func @in_an_island(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = tf_executor.graph {
    // CHECK: tf_executor.island {
    // CHECK-NEXT: %[[ONE:.*]] = "tf.Const"
    // CHECK-NEXT: %[[INVERSE:.*]] = "tf.Div"(%[[ONE]], %arg0)
    // CHECK-NEXT: tf_executor.yield %[[INVERSE]]
    %1:2 = tf_executor.island wraps "tf.Inv"(%x) : (tensor<2xf32>) -> tensor<2xf32>
    tf_executor.fetch %1#0 : tensor<2xf32>
  }
  return %0 : tensor<2xf32>
}

// As a constant, the zeros would also be live when their branch is not.
// CHECK-LABEL: func @v1_control_flow
func.func @v1_control_flow(%x: tensor<2xf32>, %p: tensor<i1>) -> tensor<2xf32> {
  // expected-remark @+1 {{has V1 control flow, so the composite ops of its function stay}}
  %0 = tf_executor.graph {
    %1:3 = tf_executor.Switch %x, %p : tensor<2xf32>
    // CHECK: wraps "tf.ZerosLike"
    %2:2 = tf_executor.island wraps "tf.ZerosLike"(%1#0) : (tensor<2xf32>) -> tensor<2xf32>
    %3:3 = tf_executor.Merge %2#0, %1#1 : tensor<2xf32>
    tf_executor.fetch %3#0 : tensor<2xf32>
  }
  return %0 : tensor<2xf32>
}

// CHECK-LABEL: func @unsafe_ops_stay
func.func @unsafe_ops_stay(%x: tensor<2xf32>, %p: tensor<2xi32>) -> (tensor<2xf32>, tensor<2xi32>) {
  // CHECK: %[[CURVE:.*]] = "tf.Expm1"(%arg0)
  // CHECK-NEXT: "tf.Mul"(%[[CURVE]],
  // CHECK: "tf.Lgamma"
  // CHECK: %[[INDICES:.*]] = "tf.Reshape"(%arg1,
  // CHECK-NEXT: "tf.TensorScatterUpdate"(%arg1, %[[INDICES]],
  %0 = "tf.Selu"(%x) : (tensor<2xf32>) -> tensor<2xf32>
  %1 = "tf.Lgamma"(%0) : (tensor<2xf32>) -> tensor<2xf32>
  %2 = "tf.InvertPermutation"(%p) : (tensor<2xi32>) -> tensor<2xi32>
  return %1, %2 : tensor<2xf32>, tensor<2xi32>
}

// CHECK-LABEL: func @round_keeps_negative_zero
// CHOSEN-LABEL: func @round_keeps_negative_zero
func.func @round_keeps_negative_zero(%x: tensor<?xf32>) -> tensor<?xf32> {
  // CHECK: %[[ZERO:.*]] = "tf.Const"() <{value = dense<0.000000e+00>
  // CHECK: %[[ROUNDED:.*]] = "tf.SelectV2"
  // CHECK-NEXT: %[[IS_ZERO:.*]] = "tf.Equal"(%[[ROUNDED]], %[[ZERO]])
  // CHECK-NEXT: %[[SIGNED:.*]] = "tf.Mul"(%arg0, %[[ZERO]])
  // CHECK-NEXT: "tf.SelectV2"(%[[IS_ZERO]], %[[SIGNED]], %[[ROUNDED]])
  // CHOSEN-NEXT: "tf.Rint"
  %0 = "tf.Rint"(%x) : (tensor<?xf32>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}

// CHECK-LABEL: func @selu_is_linear_at_zero
func.func @selu_is_linear_at_zero() -> tensor<f32> {
  // CHECK-NEXT: "tf.Const"() <{value = dense<1.05070102> : tensor<f32>}>
  // CHECK-NEXT: return
  %g = "tf.Const"() {value = dense<1.0> : tensor<f32>} : () -> tensor<f32>
  %y = "tf.Const"() {value = dense<0.0> : tensor<f32>} : () -> tensor<f32>
  %0 = "tf.SeluGrad"(%g, %y) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}

// CHECK-LABEL: func @zero_gradient_of_a_root
func.func @zero_gradient_of_a_root() -> (tensor<2xf32>, tensor<2xf32>) {
  // CHECK-DAG: %[[SQRT:.*]] = "tf.Const"() <{value = dense<[0.000000e+00, 7.500000e-01]>
  // CHECK-DAG: %[[RSQRT:.*]] = "tf.Const"() <{value = dense<[0.000000e+00, -1.200000e+01]>
  // CHECK: return %[[SQRT]], %[[RSQRT]]
  %y = "tf.Const"() {value = dense<[0x7FC00000, 2.0]> : tensor<2xf32>} : () -> tensor<2xf32>
  %g = "tf.Const"() {value = dense<[0.0, 3.0]> : tensor<2xf32>} : () -> tensor<2xf32>
  %0 = "tf.SqrtGrad"(%y, %g) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  %1 = "tf.RsqrtGrad"(%y, %g) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return %0, %1 : tensor<2xf32>, tensor<2xf32>
}

// CHECK-LABEL: func @complex_root
func.func @complex_root(%y: tensor<complex<f32>>, %g: tensor<complex<f32>>) -> tensor<complex<f32>> {
  // CHECK: %[[ROOT:.*]] = "tf.Conj"(%arg0)
  // CHECK: "tf.Div"(%{{.*}}, %[[ROOT]])
  %0 = "tf.SqrtGrad"(%y, %g) : (tensor<complex<f32>>, tensor<complex<f32>>) -> tensor<complex<f32>>
  return %0 : tensor<complex<f32>>
}

// CHECK-LABEL: func @sums_halves_in_f32
func.func @sums_halves_in_f32(%x: tensor<?x3x5xf16>) -> tensor<3xf16> {
  // CHECK-NEXT: %[[AXES:.*]] = "tf.Const"() <{value = dense<[0, 2]>
  // CHECK-NEXT: %0 = "tf.Cast"(%arg0) {{.*}} -> tensor<?x3x5xf32>
  // CHECK-NEXT: %1 = "tf.Sum"(%0, %[[AXES]])
  // CHECK-NEXT: %2 = "tf.Cast"(%1) {{.*}} -> tensor<3xf16>
  %0 = "tf.BiasAddGrad"(%x) {data_format = "NCHW"} : (tensor<?x3x5xf16>) -> tensor<3xf16>
  return %0 : tensor<3xf16>
}

// CHECK-LABEL: func @one_logit_for_all_classes
func.func @one_logit_for_all_classes(%x: tensor<2x1xf32>, %l: tensor<2x3xf32>) -> tensor<2xf32> {
  // CHECK: %[[LOGITS:.*]] = "tf.AddV2"(%arg0, %{{.*}}) {{.*}} -> tensor<2x3xf32>
  // CHECK-NEXT: "tf.Max"(%[[LOGITS]],
  // CHECK: %[[LOSS:.*]] = "tf.Sum"{{.*}} -> tensor<2xf32>
  // CHECK-NEXT: return %[[LOSS]]
  %0:2 = "tf.SoftmaxCrossEntropyWithLogits"(%x, %l) : (tensor<2x1xf32>, tensor<2x3xf32>) -> (tensor<2xf32>, tensor<2x3xf32>)
  return %0#0 : tensor<2xf32>
}

// CHECK-LABEL: func @pack_of_one
func.func @pack_of_one(%x: tensor<2xf32>) -> tensor<1x2xf32> {
  // CHECK: %0 = "tf.ExpandDims"(%arg0,
  // CHECK-NEXT: return %0
  %0 = "tf.Pack"(%x) : (tensor<2xf32>) -> tensor<1x2xf32>
  return %0 : tensor<1x2xf32>
}

// CHECK-LABEL: func @references_stay
func.func @references_stay(%x: tensor<2x!tf_type.f32ref>) -> tensor<2xf32> {
  // CHECK-NEXT: "tf.Square"(%arg0)
  %0 = "tf.Square"(%x) : (tensor<2x!tf_type.f32ref>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// tf.AddV2 could not declare this result, so the output would not verify.
// CHECK-LABEL: func @contradictory_result
func.func @contradictory_result(%x: tensor<*xf32>, %y: tensor<3xf32>) -> tensor<4xf32> {
  // CHECK-NEXT: %0 = "tf.AddV2"(%arg0, %arg1) {{.*}} -> tensor<*xf32>
  // CHECK-NEXT: %1 = "tf.Identity"(%0) {{.*}} -> tensor<4xf32>
  %0 = "tf.AddN"(%x, %y) : (tensor<*xf32>, tensor<3xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// CHECK-LABEL: func @one_step_each
// CHECK-DAG: %[[ZEROS:.*]] = "tf.Const"() <{value = dense<0.000000e+00> : tensor<4xf32>}>
// CHECK-DAG: %[[SUM:.*]] = "tf.AddV2"(%arg0, %arg0)
// CHECK-DAG: %[[FILLED:.*]] = "tf.BroadcastTo"(%arg1, %arg2)
// CHECK-DAG: %[[SCATTERED:.*]] = "tf.TensorScatterAdd"(%[[ZEROS]], %arg3, %arg0)
// CHECK-DAG: %[[SHAPE:.*]] = "tf.Shape"(%arg4)
// CHECK-DAG: %[[SIZE:.*]] = "tf.Prod"(%[[SHAPE]],
// CHECK-DAG: %[[LOG:.*]] = "tf.Log"(%arg1)
// CHECK-DAG: %[[PRODUCT:.*]] = "tf.Mul"(%arg0, %[[LOG]])
// CHECK-DAG: %[[XLOGY:.*]] = "tf.SelectV2"(%{{.*}}, %arg0, %[[PRODUCT]])
// CHECK: return %[[SUM]], %[[FILLED]], %[[SCATTERED]], %[[SIZE]], %[[XLOGY]]
func.func @one_step_each(%x: tensor<2xf32>, %s: tensor<f32>, %dims: tensor<1xi32>, %at: tensor<2x1xi32>, %any: tensor<?x?xf32>)
    -> (tensor<2xf32>, tensor<?xf32>, tensor<4xf32>, tensor<i32>, tensor<2xf32>) {
  %four = "tf.Const"() <{value = dense<4> : tensor<1xi32>}> : () -> tensor<1xi32>
  %0 = "tf.Add"(%x, %x) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  %1 = "tf.Fill"(%dims, %s) : (tensor<1xi32>, tensor<f32>) -> tensor<?xf32>
  %2 = "tf.ScatterNd"(%at, %x, %four) : (tensor<2x1xi32>, tensor<2xf32>, tensor<1xi32>) -> tensor<4xf32>
  %3 = "tf.Size"(%any) : (tensor<?x?xf32>) -> tensor<i32>
  %4 = "tf.Xlogy"(%x, %s) : (tensor<2xf32>, tensor<f32>) -> tensor<2xf32>
  return %0, %1, %2, %3, %4 : tensor<2xf32>, tensor<?xf32>, tensor<4xf32>, tensor<i32>, tensor<2xf32>
}

// CHECK-LABEL: func @sparse_cross_entropy
// CHECK: "tf.OneHot"(%arg1,
// CHECK: "tf.Exp"
// CHECK-NOT: CrossEntropy
func.func @sparse_cross_entropy(%logits: tensor<2x3xf32>, %labels: tensor<2xi32>) -> (tensor<2xf32>, tensor<2x3xf32>) {
  %0:2 = "tf.SparseSoftmaxCrossEntropyWithLogits"(%logits, %labels) : (tensor<2x3xf32>, tensor<2xi32>) -> (tensor<2xf32>, tensor<2x3xf32>)
  return %0#0, %0#1 : tensor<2xf32>, tensor<2x3xf32>
}
