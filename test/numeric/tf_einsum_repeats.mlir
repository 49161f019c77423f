// RUN: tfc-opt %s -tf-einsum -mlir-print-debuginfo -mlir-print-local-scope | FileCheck %s
// An einsum that is like an earlier one gets copies of that one's ops.

// CHECK-LABEL: func @own_operands_and_location(
// CHECK-NEXT: %[[ORDER:.*]] = arith.constant dense<[1, 0]>
// CHECK-NEXT: %0 = "tf.Transpose"(%arg1, %[[ORDER]]) {{.*}} loc("first")
// CHECK-NEXT: %1 = "tf.BatchMatMulV2"(%arg0, %0) {{.*}} loc("first")
// CHECK-NEXT: %2 = "tf.Transpose"(%arg0, %[[ORDER]]) {{.*}} loc("swapped")
// CHECK-NEXT: %3 = "tf.BatchMatMulV2"(%1, %2) {{.*}} loc("swapped")
// CHECK-NEXT: %4 = "tf.Transpose"(%3, %[[ORDER]]) {{.*}} loc("square")
// CHECK-NEXT: %5 = "tf.BatchMatMulV2"(%3, %4) {{.*}} loc("square")
// CHECK-NEXT: return %5
!m = tensor<2x2xf32>
func.func @own_operands_and_location(%a: !m, %b: !m) -> !m {
  %0 = "tf.Einsum"(%a, %b) {equation = "ik,jk->ij"} : (!m, !m) -> !m loc("first")
  %1 = "tf.Einsum"(%0, %a) {equation = "ik,jk->ij"} : (!m, !m) -> !m loc("swapped")
  %2 = "tf.Einsum"(%1, %1) {equation = "ik,jk->ij"} : (!m, !m) -> !m loc("square")
  return %2 : !m
}

// CHECK-LABEL: func @after_a_square(
// CHECK-NEXT: %0 = "tf.BatchMatMulV2"(%arg0, %arg0)
// CHECK-NEXT: %1 = "tf.BatchMatMulV2"(%0, %arg1)
func.func @after_a_square(%a: !m, %b: !m) -> !m {
  %0 = "tf.Einsum"(%a, %a) {equation = "ik,kj->ij"} : (!m, !m) -> !m
  %1 = "tf.Einsum"(%0, %b) {equation = "ik,kj->ij"} : (!m, !m) -> !m
  return %1 : !m
}

// CHECK-LABEL: func @nothing_to_copy(
// CHECK-NEXT: return %arg0, %arg1
func.func @nothing_to_copy(%a: !m, %b: !m) -> (!m, !m) {
  %0 = "tf.Einsum"(%a) {equation = "ij->ij"} : (!m) -> !m
  %1 = "tf.Einsum"(%b) {equation = "ij->ij"} : (!m) -> !m
  return %0, %1 : !m, !m
}

// CHECK-LABEL: func @other_device_or_type(
// CHECK-NEXT: %0 = "tf.BatchMatMulV2"(%arg0, %arg1) {{.*}} {device = "/CPU:0"} {{.*}} -> tensor<2x2xf32>
// CHECK-NEXT: %1 = "tf.BatchMatMulV2"(%0, %arg1) {{.*}} {device = "/GPU:0"} {{.*}} -> tensor<2x2xf32>
// CHECK-NEXT: %2 = "tf.BatchMatMulV2"(%1, %arg1) {{.*}} {device = "/GPU:0"} {{.*}} -> tensor<?x2xf32>
func.func @other_device_or_type(%a: !m, %b: !m) -> tensor<?x2xf32> {
  %0 = "tf.Einsum"(%a, %b) {device = "/CPU:0", equation = "ik,kj->ij"} : (!m, !m) -> !m
  %1 = "tf.Einsum"(%0, %b) {device = "/GPU:0", equation = "ik,kj->ij"} : (!m, !m) -> !m
  %2 = "tf.Einsum"(%1, %b) {device = "/GPU:0", equation = "ik,kj->ij"} : (!m, !m) -> tensor<?x2xf32>
  return %2 : tensor<?x2xf32>
}

// CHECK-LABEL: func @other_island(
// CHECK: tf_executor.island {
// CHECK-NEXT: %[[FIRST:.*]] = arith.constant
// CHECK-NEXT: "tf.Transpose"(%arg0, %[[FIRST]])
// CHECK: tf_executor.island {
// CHECK-NEXT: %[[SECOND:.*]] = arith.constant
// CHECK-NEXT: "tf.Transpose"(%outputs, %[[SECOND]])
func.func @other_island(%a: !m) -> !m {
  %graph = tf_executor.graph {
    %0:2 = tf_executor.island wraps "tf.Einsum"(%a) {equation = "ij->ji"} : (!m) -> !m
    %1:2 = tf_executor.island wraps "tf.Einsum"(%0#0) {equation = "ij->ji"} : (!m) -> !m
    tf_executor.fetch %1#0 : !m
  }
  return %graph : !m
}
