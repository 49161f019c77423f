// RUN: tfc-opt %s -tfc-from-stablehlo -split-input-file -verify-diagnostics | FileCheck %s --implicit-check-not=hlo.
// RUN: tfc-opt %s -tf-legalize-hlo -split-input-file | FileCheck %s --check-prefix=RULES

// CHECK-LABEL: func @user_broadcasts_itself
// CHECK-NEXT: "tf.AddV2"(%arg0, %arg1) : (tensor<2x3xf32>, tensor<3xf32>)
func.func @user_broadcasts_itself(%x: tensor<2x3xf32>, %y: tensor<3xf32>) -> tensor<2x3xf32> {
  %0 = "mhlo.broadcast_in_dim"(%y) {broadcast_dimensions = dense<1> : tensor<1xi64>} : (tensor<3xf32>) -> tensor<2x3xf32>
  %1 = mhlo.add %x, %0 : tensor<2x3xf32>
  return %1 : tensor<2x3xf32>
}

// -----

// CHECK-LABEL: func @calls
// CHECK-NOT: _XlaMustCompile
// CHECK: call @twice
// CHECK: "tf.StatefulPartitionedCall"{{.*}}f = @twice
// expected-remark @+1 {{dropped 1 assertion on the sizes of inputs}}
module {
  func.func @calls(%x: tensor<f32>, %p: tensor<i1>) -> tensor<f32> attributes {tf._XlaMustCompile = true} {
    stablehlo.custom_call @shape_assertion(%p) {error_message = "", has_side_effect = true} : (tensor<i1>) -> ()
    %0 = stablehlo.composite "my.twice" %x {decomposition = @twice} : (tensor<f32>) -> tensor<f32>
    %1 = stablehlo.custom_call @tf.call_tf_function(%0) {tf.backend_config = {called_func = @twice}} : (tensor<f32>) -> tensor<f32>
    return %1 : tensor<f32>
  }
  func.func private @twice(%x: tensor<f32>) -> tensor<f32> {
    %0 = stablehlo.add %x, %x : tensor<f32>
    return %0 : tensor<f32>
  }
}

// -----

// CHECK-LABEL: func @approximate
// CHECK: "tf.TopKV2"
func.func @approximate(%x: tensor<9xf32>, %places: tensor<9xi32>, %a: tensor<f32>, %b: tensor<i32>) -> (tensor<2xf32>, tensor<2xi32>) {
  %0:2 = stablehlo.custom_call @ApproxTopK(%x, %places, %a, %b) {called_computations = [@greater], mhlo.backend_config = {reduction_dim = 0 : i64}}
    : (tensor<9xf32>, tensor<9xi32>, tensor<f32>, tensor<i32>) -> (tensor<2xf32>, tensor<2xi32>)
  return %0#0, %0#1 : tensor<2xf32>, tensor<2xi32>
}
func.func private @greater(%a: tensor<f32>, %b: tensor<f32>, %i: tensor<i32>, %j: tensor<i32>) -> tensor<i1> {
  %0 = stablehlo.compare GT, %a, %b : (tensor<f32>, tensor<f32>) -> tensor<i1>
  return %0 : tensor<i1>
}

// -----

// RULES-LABEL: func @every_failure_is_named
// RULES-NEXT: stablehlo.custom_call @lapack_sgetrf
// RULES-NEXT: "tf.Neg"
// RULES-NEXT: "stablehlo.all_reduce"
func.func @every_failure_is_named(%x: tensor<2xf32>, %small: tensor<2xf8E5M2>, %at: tensor<2x1xi32>) -> (tensor<2xf32>, tensor<2xf8E5M2>) {
  // expected-error @+1 {{cannot convert stablehlo.custom_call to TensorFlow: it calls 'lapack_sgetrf', which only XLA has}}
  %0 = stablehlo.custom_call @lapack_sgetrf(%x) : (tensor<2xf32>) -> tensor<2xf32>
  %1 = stablehlo.negate %0 : tensor<2xf32>
  // expected-error @+1 {{cannot convert stablehlo.all_reduce to TensorFlow: no rule for it}}
  %2 = "stablehlo.all_reduce"(%1) : (tensor<2xf32>) -> tensor<2xf32>
  // expected-error @+1 {{TensorFlow's kernels have no f8E5M2}}
  %3 = stablehlo.negate %small : tensor<2xf8E5M2>
  // expected-error @+1 {{no kernel combines updates as its region does, and its indices may repeat}}
  %4 = "stablehlo.scatter"(%2, %at, %x) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %c = stablehlo.atan2 %a, %b : tensor<f32>
    stablehlo.return %c : tensor<f32>
  }) {scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}
    : (tensor<2xf32>, tensor<2x1xi32>, tensor<2xf32>) -> tensor<2xf32>
  return %4, %3 : tensor<2xf32>, tensor<2xf8E5M2>
}
