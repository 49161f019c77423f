// RUN: tfc-opt %s -canonicalize | FileCheck %s

func.func private @add(%x: tensor<f32>, %y: tensor<f32>) -> tensor<f32> {
  %0 = "tf.AddV2"(%x, %y) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}

// CHECK-LABEL: func @sums(
func.func @sums(%x: tensor<8xf32>, %y: tensor<8xf32>, %s: tensor<!tf_type.string>) -> (tensor<8xf32>, tensor<!tf_type.string>) {
  // CHECK-NEXT: %0 = "tf.AddV2"(%arg0, %arg1) :
  // CHECK-NEXT: %1 = "tf.Add"(%arg2, %arg2) :
  // CHECK-NEXT: return %0, %1
  %a = "tf.Add"(%x, %y) : (tensor<8xf32>, tensor<8xf32>) -> tensor<8xf32>
  %b = "tf.Add"(%s, %s) : (tensor<!tf_type.string>, tensor<!tf_type.string>) -> tensor<!tf_type.string>
  return %a, %b : tensor<8xf32>, tensor<!tf_type.string>
}

// CHECK-LABEL: func @bias(
func.func @bias(%x: tensor<4x2xf32>, %y: tensor<2xf32>) -> tensor<4x2xf32> {
  // CHECK-NEXT: %0 = "tf.BiasAdd"(%arg0, %arg1) <{data_format = "NHWC"}> :
  // CHECK-NEXT: return %0
  %r = "tf.BiasAddV1"(%x, %y) : (tensor<4x2xf32>, tensor<2xf32>) -> tensor<4x2xf32>
  return %r : tensor<4x2xf32>
}

// CHECK-LABEL: func @batched_products(
func.func @batched_products(%x: tensor<2x3x3xf32>, %y: tensor<?x3x3xf32>) -> (tensor<2x3x3xf32>, tensor<2x3x3xf32>) {
  // CHECK-NEXT: %0 = "tf.BatchMatMulV2"(%arg0, %arg0) <{adj_x = false, adj_y = true, grad_x = false, grad_y = false}> :
  // CHECK-NEXT: %1 = "tf.BatchMatMul"(%arg0, %arg1) :
  // CHECK-NEXT: return %0, %1
  %a = "tf.BatchMatMul"(%x, %x) {adj_y = true} : (tensor<2x3x3xf32>, tensor<2x3x3xf32>) -> tensor<2x3x3xf32>
  %b = "tf.BatchMatMul"(%x, %y) : (tensor<2x3x3xf32>, tensor<?x3x3xf32>) -> tensor<2x3x3xf32>
  return %a, %b : tensor<2x3x3xf32>, tensor<2x3x3xf32>
}

// CHECK-LABEL: func @product_of_matrices(
func.func @product_of_matrices(%x: tensor<3x2xf32>, %y: tensor<3x4xf32>) -> tensor<2x4xf32> {
  // CHECK-NEXT: %0 = "tf.MatMul"(%arg0, %arg1) <{grad_a = false, grad_b = true, transpose_a = true, transpose_b = false}> :
  // CHECK-NEXT: return %0
  %r = "tf.BatchMatMulV2"(%x, %y) {adj_x = true, grad_y = true} : (tensor<3x2xf32>, tensor<3x4xf32>) -> tensor<2x4xf32>
  return %r : tensor<2x4xf32>
}

// MatMul transposes without conjugating.
// CHECK-LABEL: func @complex_adjoint_stays(
func.func @complex_adjoint_stays(%x: tensor<2x2xcomplex<f32>>) -> (tensor<2x2xcomplex<f32>>, tensor<2x2xcomplex<f32>>) {
  // CHECK-NEXT: %0 = "tf.BatchMatMulV2"(%arg0, %arg0) <{adj_x = true}> :
  // CHECK-NEXT: %1 = "tf.MatMul"(%arg0, %arg0) <{grad_a = false, grad_b = false, transpose_a = false, transpose_b = false}> :
  // CHECK-NEXT: return %0, %1
  %a = "tf.BatchMatMulV2"(%x, %x) {adj_x = true} : (tensor<2x2xcomplex<f32>>, tensor<2x2xcomplex<f32>>) -> tensor<2x2xcomplex<f32>>
  %b = "tf.BatchMatMulV2"(%x, %x) : (tensor<2x2xcomplex<f32>>, tensor<2x2xcomplex<f32>>) -> tensor<2x2xcomplex<f32>>
  return %a, %b : tensor<2x2xcomplex<f32>>, tensor<2x2xcomplex<f32>>
}

// CHECK-LABEL: func @batch_to_space(
func.func @batch_to_space(%x: tensor<4x1x1x2xf32>) -> tensor<1x1x2x2xf32> {
  // CHECK-DAG: %[[C0:.*]] = "tf.Const"() <{value = dense<{{.}}[0, 1], [0, 0]]> : tensor<2x2xi32>}>
  // CHECK-DAG: %[[C1:.*]] = "tf.Const"() <{value = dense<2> : tensor<2xi64>}>
  // CHECK: %0 = "tf.BatchToSpaceND"(%arg0, %[[C1]], %[[C0]]) :
  // CHECK-NEXT: return %0
  %crops = "tf.Const"() {value = dense<[[0, 1], [0, 0]]> : tensor<2x2xi32>} : () -> tensor<2x2xi32>
  %r = "tf.BatchToSpace"(%x, %crops) {block_size = 2} : (tensor<4x1x1x2xf32>, tensor<2x2xi32>) -> tensor<1x1x2x2xf32>
  return %r : tensor<1x1x2x2xf32>
}

// CHECK-LABEL: func @concat_and_gather(
func.func @concat_and_gather(%x: tensor<4x2xf32>) -> (tensor<4x4xf32>, tensor<2x2xf32>) {
  // CHECK-DAG: %[[C0:.*]] = "tf.Const"() <{value = dense<0> : tensor<i32>}>
  // CHECK-DAG: %[[C1:.*]] = "tf.Const"() <{value = dense<1> : tensor<i32>}>
  // CHECK-DAG: %[[C2:.*]] = "tf.Const"() <{value = dense<[3, 0]> : tensor<2xi32>}>
  // CHECK: %0 = "tf.ConcatV2"(%arg0, %arg0, %[[C1]]) :
  // CHECK-NEXT: %1 = "tf.GatherV2"(%arg0, %[[C2]], %[[C0]]) <{batch_dims = 0 : i64}> :
  // CHECK-NEXT: return %0, %1
  %axis = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %rows = "tf.Const"() {value = dense<[3, 0]> : tensor<2xi32>} : () -> tensor<2xi32>
  %a = "tf.Concat"(%axis, %x, %x) : (tensor<i32>, tensor<4x2xf32>, tensor<4x2xf32>) -> tensor<4x4xf32>
  %b = "tf.Gather"(%x, %rows) : (tensor<4x2xf32>, tensor<2xi32>) -> tensor<2x2xf32>
  return %a, %b : tensor<4x4xf32>, tensor<2x2xf32>
}

// CHECK-LABEL: func @batch_norm(
func.func @batch_norm(%x: tensor<1x2x2x2xf32>, %k: tensor<2xf32>) -> (tensor<1x2x2x2xf32>, tensor<2xf32>) {
  // CHECK-NEXT: %y, %batch_mean, %batch_variance, %reserve_space_1, %reserve_space_2, %reserve_space_3 = "tf.FusedBatchNormV3"(%arg0, %arg1, %arg1, %arg1, %arg1) <{epsilon = 5.000000e-01 : f32, is_training = false}> :
  // CHECK-NEXT: return %y, %batch_mean
  %y, %m, %v, %p, %q = "tf.FusedBatchNorm"(%x, %k, %k, %k, %k) {epsilon = 0.5 : f32, is_training = false} : (tensor<1x2x2x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) -> (tensor<1x2x2x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>)
  return %y, %m : tensor<1x2x2x2xf32>, tensor<2xf32>
}

// CHECK-LABEL: func @diagonals(
func.func @diagonals(%m: tensor<3x3xf32>, %d: tensor<3xf32>, %band: tensor<2x3xf32>) -> (tensor<3x3xf32>, tensor<3x3xf32>, tensor<3x3xf32>) {
  // CHECK-DAG: %[[C0:.*]] = "tf.Const"() <{value = dense<[0, 1]> : tensor<2xi32>}>
  // CHECK-DAG: %[[C1:.*]] = "tf.Const"() <{value = dense<0> : tensor<i32>}>
  // CHECK-DAG: %[[C2:.*]] = "tf.Const"() <{value = dense<-1> : tensor<i32>}>
  // CHECK-DAG: %[[C3:.*]] = "tf.Const"() <{value = dense<0.000000e+00> : tensor<f32>}>
  // CHECK: %0 = "tf.MatrixDiagV3"(%arg1, %[[C1]], %[[C2]], %[[C2]], %[[C3]]) <{align = "RIGHT_LEFT"}> :
  // CHECK-NEXT: %1 = "tf.MatrixSetDiagV3"(%arg0, %arg1, %[[C1]]) <{align = "RIGHT_LEFT"}> :
  // CHECK-NEXT: %2 = "tf.MatrixSetDiagV3"(%arg0, %arg2, %[[C0]]) <{align = "LEFT_LEFT"}> :
  // CHECK-NEXT: return %0, %1, %2
  %k = "tf.Const"() {value = dense<[0, 1]> : tensor<2xi32>} : () -> tensor<2xi32>
  %a = "tf.MatrixDiag"(%d) : (tensor<3xf32>) -> tensor<3x3xf32>
  %b = "tf.MatrixSetDiag"(%m, %d) : (tensor<3x3xf32>, tensor<3xf32>) -> tensor<3x3xf32>
  %e = "tf.MatrixSetDiagV2"(%m, %band, %k) : (tensor<3x3xf32>, tensor<2x3xf32>, tensor<2xi32>) -> tensor<3x3xf32>
  return %a, %b, %e : tensor<3x3xf32>, tensor<3x3xf32>, tensor<3x3xf32>
}

// CHECK-LABEL: func @suppression(
func.func @suppression(%boxes: tensor<5x4xf32>, %scores: tensor<5xf32>) -> tensor<?xi32> {
  // CHECK-DAG: %[[C0:.*]] = "tf.Const"() <{value = dense<3> : tensor<i32>}>
  // CHECK-DAG: %[[C1:.*]] = "tf.Const"() <{value = dense<5.000000e-01> : tensor<f32>}>
  // CHECK: %selected_indices, %valid_outputs = "tf.NonMaxSuppressionV4"(%arg0, %arg1, %[[C0]], %[[C1]], %[[C1]]) <{pad_to_max_output_size = false}> :
  // CHECK-NEXT: return %selected_indices
  %most = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
  %limit = "tf.Const"() {value = dense<0.5> : tensor<f32>} : () -> tensor<f32>
  %r = "tf.NonMaxSuppressionV3"(%boxes, %scores, %most, %limit, %limit) : (tensor<5x4xf32>, tensor<5xf32>, tensor<i32>, tensor<f32>, tensor<f32>) -> tensor<?xi32>
  return %r : tensor<?xi32>
}

// CHECK-LABEL: func @quantization(
func.func @quantization(%x: tensor<8xf32>) -> tensor<8xf32> {
  // CHECK-DAG: %[[C0:.*]] = "tf.Const"() <{value = dense<-1.000000e+00> : tensor<f32>}>
  // CHECK-DAG: %[[C1:.*]] = "tf.Const"() <{value = dense<2.000000e+00> : tensor<f32>}>
  // CHECK: %0 = "tf.QuantizeAndDequantizeV4"(%arg0, %[[C0]], %[[C1]]) <{axis = -1 : i64, narrow_range = false, num_bits = 4 : i64, range_given = true, round_mode = "HALF_TO_EVEN", signed_input = true}> :
  // CHECK-NEXT: return %0
  %low = "tf.Const"() {value = dense<-1.0> : tensor<f32>} : () -> tensor<f32>
  %high = "tf.Const"() {value = dense<2.0> : tensor<f32>} : () -> tensor<f32>
  %r = "tf.QuantizeAndDequantizeV2"(%x, %low, %high) {num_bits = 4, range_given = true} : (tensor<8xf32>, tensor<f32>, tensor<f32>) -> tensor<8xf32>
  return %r : tensor<8xf32>
}

// To the older op, an empty shape may be an unknown one.
// CHECK-LABEL: func @variables(
func.func @variables() -> (tensor<2x!tf_type.f32ref>, tensor<*x!tf_type.f32ref>) {
  // CHECK-NEXT: %0 = "tf.VariableV2"() <{container = "", shape = #tf_type.shape<2>, shared_name = "a"}> :
  // CHECK-NEXT: %1 = "tf.Variable"() <{shape = #tf_type.shape<>, shared_name = "b"}> :
  // CHECK-NEXT: return %0, %1
  %a = "tf.Variable"() {shape = #tf_type.shape<2>, shared_name = "a"} : () -> tensor<2x!tf_type.f32ref>
  %b = "tf.Variable"() {shape = #tf_type.shape<>, shared_name = "b"} : () -> tensor<*x!tf_type.f32ref>
  return %a, %b : tensor<2x!tf_type.f32ref>, tensor<*x!tf_type.f32ref>
}

// CHECK-LABEL: func @xla_convolution(
func.func @xla_convolution(%x: tensor<*xf32>, %w: tensor<*xf32>, %ones: tensor<1xi32>, %pads: tensor<1x2xi32>, %groups: tensor<i32>) -> tensor<*xf32> {
  // CHECK-NEXT: %0 = "tf.XlaConvV2"(%arg0, %arg1, %arg2, %arg3, %arg2, %arg2, %arg4) <{batch_group_count = 1 : i64, dimension_numbers = "", precision_config = ""}> :
  // CHECK-NEXT: return %0
  %r = "tf.XlaConv"(%x, %w, %ones, %pads, %ones, %ones, %groups) {dimension_numbers = "", precision_config = ""} : (tensor<*xf32>, tensor<*xf32>, tensor<1xi32>, tensor<1x2xi32>, tensor<1xi32>, tensor<1xi32>, tensor<i32>) -> tensor<*xf32>
  return %r : tensor<*xf32>
}

// CHECK-LABEL: func @xla_reductions(
func.func @xla_reductions(%x: tensor<8xf32>, %start: tensor<f32>) -> (tensor<f32>, tensor<f32>) {
  // CHECK-NEXT: %0 = "tf.XlaVariadicReduceV2"(%arg0, %arg1) <{dimensions_to_reduce = [0], operandSegmentSizes = array<i32: 1, 1>, reducer = @add}> :
  // CHECK-NEXT: %1 = "tf.XlaVariadicReduceV2"(%arg0, %arg1) <{dimensions_to_reduce = [0], operandSegmentSizes = array<i32: 1, 1>, reducer = @add}> :
  // CHECK-NEXT: return %0, %1
  %a = "tf.XlaReduce"(%x, %start) {dimensions_to_reduce = [0], reducer = @add} : (tensor<8xf32>, tensor<f32>) -> tensor<f32>
  %b = "tf.XlaVariadicReduce"(%x, %start) {dimensions_to_reduce = [0], reducer = @add} : (tensor<8xf32>, tensor<f32>) -> tensor<f32>
  return %a, %b : tensor<f32>, tensor<f32>
}

// The newer op would not verify.
// CHECK-LABEL: func @reduction_of_a_scalar_stays(
func.func @reduction_of_a_scalar_stays(%x: tensor<f32>) -> tensor<f32> {
  // CHECK-NEXT: "tf.XlaReduce"
  %r = "tf.XlaReduce"(%x, %x) {dimensions_to_reduce = [0], reducer = @add} : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return %r : tensor<f32>
}

// CHECK-LABEL: func @missing_reducer
// CHECK: "tf.XlaReduce"
func.func @missing_reducer(%x: tensor<8xf32>, %start: tensor<f32>) -> tensor<f32> {
  %0 = "tf.XlaReduce"(%x, %start) {dimensions_to_reduce = [0], reducer = @missing}
      : (tensor<8xf32>, tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}
