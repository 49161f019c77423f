// RUN: tfc-opt %s -tf-einsum -verify-diagnostics | FileCheck %s --check-prefixes=CHECK,PLAIN
// RUN: tfc-opt %s -tf-einsum=complete -verify-diagnostics | FileCheck %s --check-prefixes=CHECK,COMPLETE
// against_numpy.test checks the values; this file pins the ops.

// CHECK-LABEL: func @matmul_with_any_labels(
// CHECK-NEXT: %0 = "tf.BatchMatMulV2"(%arg0, %arg1) <{adj_x = false, adj_y = false}>
// CHECK-NEXT: return %0
func.func @matmul_with_any_labels(%arg0: tensor<2x3xbf16>, %arg1: tensor<3x4xbf16>) -> tensor<2x4xbf16> {
  %0 = "tf.Einsum"(%arg0, %arg1) {equation = "01,12->02"} : (tensor<2x3xbf16>, tensor<3x4xbf16>) -> tensor<2x4xbf16>
  return %0 : tensor<2x4xbf16>
}

// CHECK-LABEL: func @batches_of_different_ranks(
// CHECK-NEXT: %0 = "tf.BatchMatMulV2"(%arg0, %arg1)
// CHECK-NEXT: return %0
func.func @batches_of_different_ranks(%arg0: tensor<?x2x3xf32>, %arg1: tensor<5x?x3x4xf32>) -> tensor<5x?x2x4xf32> {
  %0 = "tf.Einsum"(%arg0, %arg1) {equation = "...mk,...kn->...mn"} : (tensor<?x2x3xf32>, tensor<5x?x3x4xf32>) -> tensor<5x?x2x4xf32>
  return %0 : tensor<5x?x2x4xf32>
}

// CHECK-LABEL: func @identity(
// CHECK-NEXT: return %arg0
func.func @identity(%arg0: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %0 = "tf.Einsum"(%arg0) {equation = "ab->ab"} : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return %0 : tensor<2x3xf32>
}

// CHECK-LABEL: func @identity_of_other_type(
// CHECK-NEXT: %0 = "tf.Identity"(%arg0)
// CHECK-NEXT: return %0
func.func @identity_of_other_type(%arg0: tensor<2x3xf32>) -> tensor<*xf32> {
  %0 = "tf.Einsum"(%arg0) {equation = "ab->ab"} : (tensor<2x3xf32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}

// CHECK-LABEL: func @keeps_result_type(
// CHECK-DAG: %[[P:.*]] = arith.constant dense<[1, 0]>
// CHECK-NEXT: %0 = "tf.Transpose"(%arg0, %[[P]]) {{.*}} -> tensor<?x?x!tf_type.string>
// CHECK-NEXT: return %0
func.func @keeps_result_type(%arg0: tensor<2x3x!tf_type.string>) -> tensor<?x?x!tf_type.string> {
  %0 = "tf.Einsum"(%arg0) {equation = "pq->qp"} : (tensor<2x3x!tf_type.string>) -> tensor<?x?x!tf_type.string>
  return %0 : tensor<?x?x!tf_type.string>
}

// CHECK-LABEL: func @sum_then_transpose(
// CHECK-DAG: %[[S:.*]] = arith.constant dense<0>
// CHECK-DAG: %[[P:.*]] = arith.constant dense<[1, 0]>
// CHECK-NEXT: %0 = "tf.Sum"(%arg0, %[[S]])
// CHECK-NEXT: %1 = "tf.Transpose"(%0, %[[P]])
// CHECK-NEXT: return %1
func.func @sum_then_transpose(%arg0: tensor<2x3x3xf32>) -> tensor<3x3xf32> {
  %0 = "tf.Einsum"(%arg0) {equation = "spq->qp"} : (tensor<2x3x3xf32>) -> tensor<3x3xf32>
  return %0 : tensor<3x3xf32>
}

// CHECK-LABEL: func @sum_alone(
// CHECK-DAG: %[[S:.*]] = arith.constant dense<1>
// CHECK-NEXT: %0 = "tf.Sum"(%arg0, %[[S]])
// CHECK-NEXT: return %0
func.func @sum_alone(%arg0: tensor<2x3x4x5xf32>) -> tensor<2x4x5xf32> {
  %0 = "tf.Einsum"(%arg0) {equation = "nhwc->nwc"} : (tensor<2x3x4x5xf32>) -> tensor<2x4x5xf32>
  return %0 : tensor<2x4x5xf32>
}

// CHECK-LABEL: func @diagonal(
// CHECK-NEXT: %0 = "tf.MatrixDiagPart"(%arg0)
// CHECK-NEXT: return %0
func.func @diagonal(%arg0: tensor<2x3x3xf32>) -> tensor<2x3xf32> {
  %0 = "tf.Einsum"(%arg0) {equation = "npp->np"} : (tensor<2x3x3xf32>) -> tensor<2x3xf32>
  return %0 : tensor<2x3xf32>
}

// CHECK-LABEL: func @trace(
// CHECK-DAG: %[[S:.*]] = arith.constant dense<0>
// CHECK-NEXT: %0 = "tf.MatrixDiagPart"(%arg0)
// CHECK-NEXT: %1 = "tf.Sum"(%0, %[[S]])
// CHECK-NEXT: return %1
func.func @trace(%arg0: tensor<3x3xf32>) -> tensor<f32> {
  %0 = "tf.Einsum"(%arg0) {equation = "pp->"} : (tensor<3x3xf32>) -> tensor<f32>
  return %0 : tensor<f32>
}

// CHECK-LABEL: func @output_diagonal(
// CHECK-NEXT: %0 = "tf.MatrixDiag"(%arg0)
// CHECK-NEXT: return %0
func.func @output_diagonal(%arg0: tensor<3xf32>) -> tensor<3x3xf32> {
  %0 = "tf.Einsum"(%arg0) {equation = "p->pp"} : (tensor<3xf32>) -> tensor<3x3xf32>
  return %0 : tensor<3x3xf32>
}

// CHECK-LABEL: func @elementwise(
// CHECK-NEXT: %0 = "tf.Mul"(%arg0, %arg1)
// CHECK-NEXT: return %0
func.func @elementwise(%arg0: tensor<?x?xf32>, %arg1: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %0 = "tf.Einsum"(%arg0, %arg1) {equation = "pq,pq->pq"} : (tensor<?x?xf32>, tensor<?x?xf32>) -> tensor<?x?xf32>
  return %0 : tensor<?x?xf32>
}

// CHECK-LABEL: func @scalar_operand(
// CHECK-NEXT: %0 = "tf.Mul"(%arg0, %arg1)
// CHECK-NEXT: return %0
func.func @scalar_operand(%arg0: tensor<f32>, %arg1: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %0 = "tf.Einsum"(%arg0, %arg1) {equation = "...,...->..."} : (tensor<f32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  return %0 : tensor<2x3xf32>
}

// CHECK-LABEL: func @transposes_once(
// CHECK-DAG: %[[P:.*]] = arith.constant dense<[1, 0]>
// CHECK-NEXT: %0 = "tf.Mul"(%arg0, %arg1)
// CHECK-NEXT: %1 = "tf.Transpose"(%0, %[[P]])
// CHECK-NEXT: return %1
func.func @transposes_once(%arg0: tensor<2x3xf32>, %arg1: tensor<2x3xf32>) -> tensor<3x2xf32> {
  %0 = "tf.Einsum"(%arg0, %arg1) {equation = "pq,pq->qp"} : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<3x2xf32>
  return %0 : tensor<3x2xf32>
}

// CHECK-LABEL: func @outer_product(
// CHECK-DAG: %[[S:.*]] = arith.constant dense<[2, 3, 1, 1]>
// CHECK-NEXT: %0 = "tf.Reshape"(%arg0, %[[S]])
// CHECK-NEXT: %1 = "tf.Mul"(%0, %arg1)
// CHECK-NEXT: return %1
func.func @outer_product(%arg0: tensor<2x3xf32>, %arg1: tensor<4x5xf32>) -> tensor<2x3x4x5xf32> {
  %0 = "tf.Einsum"(%arg0, %arg1) {equation = "pq,rs->pqrs"} : (tensor<2x3xf32>, tensor<4x5xf32>) -> tensor<2x3x4x5xf32>
  return %0 : tensor<2x3x4x5xf32>
}

// Mul's kernel could not broadcast these in the order of the output.
// CHECK-LABEL: func @interleaved_outer_product(
// CHECK-DAG: %[[S:.*]] = arith.constant dense<[2, 2, 2, 1, 1, 1]>
// CHECK-DAG: %[[P:.*]] = arith.constant dense<[0, 3, 1, 4, 2, 5]>
// CHECK-NEXT: %0 = "tf.Reshape"(%arg0, %[[S]])
// CHECK-NEXT: %1 = "tf.Mul"(%0, %arg1)
// CHECK-NEXT: %2 = "tf.Transpose"(%1, %[[P]])
func.func @interleaved_outer_product(%arg0: tensor<2x2x2xf32>, %arg1: tensor<3x3x3xf32>) -> tensor<2x3x2x3x2x3xf32> {
  %0 = "tf.Einsum"(%arg0, %arg1) {equation = "ace,bdf->abcdef"} : (tensor<2x2x2xf32>, tensor<3x3x3xf32>) -> tensor<2x3x2x3x2x3xf32>
  return %0 : tensor<2x3x2x3x2x3xf32>
}

// CHECK-LABEL: func @six_axes_that_may_broadcast(
// CHECK: "tf.BatchMatMulV2"
func.func @six_axes_that_may_broadcast(%arg0: tensor<?x?x?x?x?x?xf32>, %arg1: tensor<?x?x?x?x?x?xf32>) -> tensor<*xf32> {
  %0 = "tf.Einsum"(%arg0, %arg1) {equation = "...,...->..."} : (tensor<?x?x?x?x?x?xf32>, tensor<?x?x?x?x?x?xf32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}

// CHECK-LABEL: func @dot(
// CHECK-DAG: %[[ROW:.*]] = arith.constant dense<[1, 3]>
// CHECK-DAG: %[[COLUMN:.*]] = arith.constant dense<[3, 1]>
// CHECK-DAG: %[[SCALAR:.*]] = arith.constant dense<>
// CHECK-NEXT: %0 = "tf.Reshape"(%arg0, %[[ROW]])
// CHECK-NEXT: %1 = "tf.Reshape"(%arg1, %[[COLUMN]])
// CHECK-NEXT: %2 = "tf.BatchMatMulV2"(%0, %1)
// CHECK-NEXT: %3 = "tf.Reshape"(%2, %[[SCALAR]])
// CHECK-NEXT: return %3
func.func @dot(%arg0: tensor<3xf32>, %arg1: tensor<3xf32>) -> tensor<f32> {
  %0 = "tf.Einsum"(%arg0, %arg1) {equation = "p,p->"} : (tensor<3xf32>, tensor<3xf32>) -> tensor<f32>
  return %0 : tensor<f32>
}

// CHECK-LABEL: func @same_rank_other_shape(
// CHECK-DAG: %[[X:.*]] = arith.constant dense<[3, 20]>
// CHECK-DAG: %[[Y:.*]] = arith.constant dense<[20, 1]>
// CHECK: %0 = "tf.Reshape"(%arg0, %[[X]])
// CHECK-NEXT: %1 = "tf.Reshape"(%arg1, %[[Y]])
// CHECK-NEXT: %2 = "tf.BatchMatMulV2"(%0, %1)
func.func @same_rank_other_shape(%arg0: tensor<3x4x5xf32>, %arg1: tensor<4x5xf32>) -> tensor<3xf32> {
  %0 = "tf.Einsum"(%arg0, %arg1) {equation = "npq,pq->n"} : (tensor<3x4x5xf32>, tensor<4x5xf32>) -> tensor<3xf32>
  return %0 : tensor<3xf32>
}

// CHECK-LABEL: func @transposed_result(
// CHECK-DAG: %[[P:.*]] = arith.constant dense<[1, 0]>
// CHECK: %3 = "tf.BatchMatMulV2"(%1, %2) {{.*}} -> tensor<4x5xf32>
// CHECK-NEXT: %4 = "tf.Transpose"(%3, %[[P]])
// CHECK-NEXT: return %4
func.func @transposed_result(%arg0: tensor<2x3x4xf32>, %arg1: tensor<2x3x5xf32>) -> tensor<5x4xf32> {
  %0 = "tf.Einsum"(%arg0, %arg1) {equation = "btp,btq->qp"} : (tensor<2x3x4xf32>, tensor<2x3x5xf32>) -> tensor<5x4xf32>
  return %0 : tensor<5x4xf32>
}

// CHECK-LABEL: func @dynamic_projection(
// CHECK-DAG: %[[BT:.*]] = arith.constant dense<[0, 1]>
// CHECK-DAG: %[[HK:.*]] = "tf.Const"() <{value = dense<[2, 4]>
// CHECK: %1 = "tf.BatchMatMulV2"(%arg0, %0)
// CHECK-NEXT: %2 = "tf.Shape"(%arg0)
// CHECK-NEXT: %3 = "tf.Gather"(%2, %[[BT]])
// CHECK-NEXT: %4 = "tf.Concat"(%{{.*}}, %3, %[[HK]])
// CHECK-NEXT: %5 = "tf.Reshape"(%1, %4)
func.func @dynamic_projection(%arg0: tensor<?x?x8xf32>, %arg1: tensor<8x2x4xf32>) -> tensor<?x?x2x4xf32> {
  %0 = "tf.Einsum"(%arg0, %arg1) {equation = "btd,dhk->bthk"} : (tensor<?x?x8xf32>, tensor<8x2x4xf32>) -> tensor<?x?x2x4xf32>
  return %0 : tensor<?x?x2x4xf32>
}

// CHECK-LABEL: func @dynamic_matrix_times_vector(
// CHECK: %0 = "tf.ExpandDims"(%arg1, 
// CHECK-NEXT: %1 = "tf.BatchMatMulV2"(%arg0, %0)
// CHECK-NEXT: %2 = "tf.Squeeze"(%1) <{squeeze_dims = [2]}>
// CHECK-NEXT: return %2
func.func @dynamic_matrix_times_vector(%arg0: tensor<?x?x?xf32>, %arg1: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %0 = "tf.Einsum"(%arg0, %arg1) {equation = "bmk,bk->bm"} : (tensor<?x?x?xf32>, tensor<?x?xf32>) -> tensor<?x?xf32>
  return %0 : tensor<?x?xf32>
}

// The batch size comes from the product.
// CHECK-LABEL: func @left_may_broadcast(
// CHECK: %1 = "tf.BatchMatMulV2"(%0, %arg1)
// CHECK-NEXT: %2 = "tf.Shape"(%1)
// CHECK-NEXT: %3 = "tf.Shape"(%arg1)
// CHECK-NEXT: %4 = "tf.Gather"(%2, 
// CHECK-NEXT: %5 = "tf.Gather"(%3, 
func.func @left_may_broadcast(%arg0: tensor<?x3xf32>, %arg1: tensor<?x3x?xf32>) -> tensor<?x?xf32> {
  %0 = "tf.Einsum"(%arg0, %arg1) {equation = "...k,...kn->...n"} : (tensor<?x3xf32>, tensor<?x3x?xf32>) -> tensor<?x?xf32>
  return %0 : tensor<?x?xf32>
}

// The shape [-1, 0] would be ambiguous.
// CHECK-LABEL: func @dynamic_beside_zero(
// CHECK: %0 = "tf.Shape"(%arg0)
// CHECK-NEXT: %1 = "tf.UnsortedSegmentProd"(%0, 
// CHECK-NEXT: %2 = "tf.Reshape"(%arg0, %1) {{.*}} -> tensor<?x0xf32>
func.func @dynamic_beside_zero(%arg0: tensor<?x0x2xf32>, %arg1: tensor<0x2x3xf32>) -> tensor<?x3xf32> {
  %0 = "tf.Einsum"(%arg0, %arg1) {equation = "mab,abn->mn"} : (tensor<?x0x2xf32>, tensor<0x2x3xf32>) -> tensor<?x3xf32>
  return %0 : tensor<?x3xf32>
}

// CHECK-LABEL: func @sizes_beyond_i32(
// CHECK: "tf.Shape"(%arg0) {{.*}} -> tensor<4xi64>
func.func @sizes_beyond_i32(%arg0: tensor<?x?x65536x65536xf32>, %arg1: tensor<?x?x3xf32>) -> tensor<?x?x3xf32> {
  %0 = "tf.Einsum"(%arg0, %arg1) {equation = "lmab,abn->lmn"} : (tensor<?x?x65536x65536xf32>, tensor<?x?x3xf32>) -> tensor<?x?x3xf32>
  return %0 : tensor<?x?x3xf32>
}

// CHECK-LABEL: func @unranked(
// CHECK-NEXT: %0 = "tf.BatchMatMulV2"(%arg0, %arg1)
// CHECK-NEXT: return %0
func.func @unranked(%arg0: tensor<*xf32>, %arg1: tensor<*xf32>) -> tensor<*xf32> {
  %0 = "tf.Einsum"(%arg0, %arg1) {equation = "mk,kn->mn"} : (tensor<*xf32>, tensor<*xf32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}

// CHECK-LABEL: func @unranked_outer_product(
// CHECK: %0 = "tf.Reshape"(%arg0, 
// CHECK-NEXT: %1 = "tf.Cast"(%arg1) {{.*}} -> tensor<2xf32>
// CHECK-NEXT: %2 = "tf.Mul"(%0, %1)
func.func @unranked_outer_product(%arg0: tensor<3xf32>, %arg1: tensor<*xf32>) -> tensor<3x2xf32> {
  %0 = "tf.Einsum"(%arg0, %arg1) {equation = "p,q->pq"} : (tensor<3xf32>, tensor<*xf32>) -> tensor<3x2xf32>
  return %0 : tensor<3x2xf32>
}

// CHECK-LABEL: func @bytes(
// CHECK-NEXT: %0 = "tf.Cast"(%arg0) {{.*}} -> tensor<2x3xi32>
// CHECK-NEXT: %1 = "tf.Cast"(%arg1)
// CHECK-NEXT: %2 = "tf.BatchMatMulV2"(%0, %1)
// CHECK-NEXT: %3 = "tf.Cast"(%2)
// CHECK-NEXT: return %3
func.func @bytes(%arg0: tensor<2x3xi8>, %arg1: tensor<3x4xi8>) -> tensor<2x4xi8> {
  %0 = "tf.Einsum"(%arg0, %arg1) {equation = "mk,kn->mn"} : (tensor<2x3xi8>, tensor<3x4xi8>) -> tensor<2x4xi8>
  return %0 : tensor<2x4xi8>
}

// CHECK-LABEL: func @one_sided_sum(
// PLAIN-NEXT: "tf.Einsum"(%arg0, %arg1)
// COMPLETE: %0 = "tf.Sum"(%arg1, 
// COMPLETE-NEXT: %1 = "tf.Reshape"(%0, 
// COMPLETE-NEXT: %2 = "tf.BatchMatMulV2"(%arg0, %1)
func.func @one_sided_sum(%arg0: tensor<2x3xf32>, %arg1: tensor<3x4xf32>) -> tensor<2xf32> {
  %0 = "tf.Einsum"(%arg0, %arg1) {equation = "pq,qr->p"} : (tensor<2x3xf32>, tensor<3x4xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// CHECK-LABEL: func @scaled_columns(
// CHECK: %0 = "tf.Reshape"(%arg1, 
// PLAIN-NEXT: %1 = "tf.BatchMatMulV2"(%arg0, %0)
// COMPLETE-NEXT: %1 = "tf.Mul"(%arg0, %0)
// CHECK-NEXT: return %1
func.func @scaled_columns(%arg0: tensor<4x?x?xf32>, %arg1: tensor<4xf32>) -> tensor<4x?x1xf32> {
  %0 = "tf.Einsum"(%arg0, %arg1) {equation = "nrc,n->nrc"} : (tensor<4x?x?xf32>, tensor<4xf32>) -> tensor<4x?x1xf32>
  return %0 : tensor<4x?x1xf32>
}

// CHECK-LABEL: func @in_an_island(
// CHECK: tf_executor.island {
// CHECK-NEXT: %[[P:.*]] = arith.constant dense<[1, 0]>
// CHECK-NEXT: %[[Y:.*]] = "tf.Transpose"(%arg0, %[[P]]) {device = "/GPU:0"}
// CHECK-NEXT: %[[Z:.*]] = "tf.BatchMatMulV2"(%arg0, %[[Y]]) {{.*}} {device = "/GPU:0"}
// CHECK-NEXT: tf_executor.yield %[[Z]]
func.func @in_an_island(%arg0: tensor<2x3xf32>) -> tensor<2x2xf32> {
  %0 = tf_executor.graph {
    %1, %control = tf_executor.island wraps "tf.Einsum"(%arg0, %arg0) {device = "/GPU:0", equation = "mk,nk->mn"} : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x2xf32>
    tf_executor.fetch %1 : tensor<2x2xf32>
  }
  return %0 : tensor<2x2xf32>
}

// CHECK-LABEL: func @in_regions(
// CHECK-NEXT: %[[P:.*]] = arith.constant dense<[1, 0]>
// CHECK-NEXT: "tf.IfRegion"
// CHECK-NEXT: "tf.Transpose"(%arg1, %[[P]])
// CHECK: "tf.Transpose"(%arg2, %[[P]])
func.func @in_regions(%arg0: tensor<i1>, %arg1: tensor<2x3xf32>, %arg2: tensor<2x3xf32>) -> tensor<3x2xf32> {
  %0 = "tf.IfRegion"(%arg0) ({
    %1 = "tf.Einsum"(%arg1) {equation = "pq->qp"} : (tensor<2x3xf32>) -> tensor<3x2xf32>
    "tf.Yield"(%1) : (tensor<3x2xf32>) -> ()
  }, {
    %1 = "tf.Einsum"(%arg2) {equation = "pq->qp"} : (tensor<2x3xf32>) -> tensor<3x2xf32>
    "tf.Yield"(%1) : (tensor<3x2xf32>) -> ()
  }) {is_stateless = true} : (tensor<i1>) -> tensor<3x2xf32>
  return %0 : tensor<3x2xf32>
}
