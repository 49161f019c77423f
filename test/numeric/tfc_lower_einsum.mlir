// RUN: tfc-opt %s -tfc-lower-einsum -split-input-file -verify-diagnostics | FileCheck %s

// A second run changes nothing.
// RUN: tfc-opt %root/examples/transformer.mlir -tfc-lower-einsum -o %t.once
// RUN: tfc-opt %t.once -tfc-lower-einsum -o %t.twice
// RUN: diff %t.once %t.twice

// Only inference tells what the ellipsis covers. The two transposes of %arg1 become one.
// CHECK-LABEL: func @graph(
// CHECK-NEXT: tf_executor.graph
// CHECK-DAG: %[[P:[^,]*]], %{{.*}} = tf_executor.island wraps "tf.Const"() <{value = dense<[1, 0]>
// CHECK-DAG: %[[X:[^,]*]], %{{.*}} = tf_executor.island wraps "tf.Neg"(%arg0)
// CHECK: %[[Y:[^,]*]], %{{.*}} = tf_executor.island wraps "tf.Transpose"(%arg1, %[[P]])
// CHECK-NEXT: %[[A:[^,]*]], %{{.*}} = tf_executor.island wraps "tf.BatchMatMulV2"(%[[X]], %[[Y]])
// CHECK-NEXT: %[[B:[^,]*]], %{{.*}} = tf_executor.island wraps "tf.BatchMatMulV2"(%[[A]], %[[Y]])
// CHECK-NEXT: tf_executor.fetch %[[B]]
module attributes {tf.versions = {producer = 2129 : i32}} {
  func.func @graph(%arg0: tensor<5x2x3xf32>, %arg1: tensor<3x3xf32>) -> tensor<*xf32> {
    %0 = tf_executor.graph {
      %x, %c0 = tf_executor.island wraps "tf.Neg"(%arg0) : (tensor<5x2x3xf32>) -> tensor<*xf32>
      %a, %c1 = tf_executor.island wraps "tf.Einsum"(%x, %arg1) {equation = "...k,nk->...n"} : (tensor<*xf32>, tensor<3x3xf32>) -> tensor<*xf32>
      %b, %c2 = tf_executor.island wraps "tf.Einsum"(%a, %arg1) {equation = "...k,nk->...n"} : (tensor<*xf32>, tensor<3x3xf32>) -> tensor<*xf32>
      tf_executor.fetch %b : tensor<*xf32>
    }
    return %0 : tensor<*xf32>
  }
}

// -----

// CHECK-LABEL: func @functional(
// CHECK-NEXT: %[[AXIS:.*]] = "tf.Const"() <{value = dense<0>
// CHECK-NEXT: %[[SUM:.*]] = "tf.Sum"(%arg0, %[[AXIS]])
// CHECK-NEXT: %[[PRODUCT:.*]] = "tf.Mul"(%[[SUM]], %arg0)
// CHECK-NEXT: %[[LEFT:.*]] = "tf.Einsum"(%arg1)
// CHECK-NEXT: return %[[PRODUCT]], %[[LEFT]]
func.func @functional(%arg0: tensor<3xf32>, %arg1: tensor<*xf32>) -> (tensor<3xf32>, tensor<*xf32>) {
  %0 = "tf.Einsum"(%arg0, %arg0) {equation = "p,q->q"} : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
  // expected-warning @+1 {{is not lowered: an operand with an ellipsis has unknown rank}}
  %1 = "tf.Einsum"(%arg1) {equation = "...p->..."} : (tensor<*xf32>) -> tensor<*xf32>
  return %0, %1 : tensor<3xf32>, tensor<*xf32>
}

// -----

func.func @invalid(%arg0: tensor<3xf32>) -> tensor<3xf32> {
  // expected-error @+1 {{has invalid equation "p->q"}}
  %0 = "tf.Einsum"(%arg0) {equation = "p->q"} : (tensor<3xf32>) -> tensor<3xf32>
  return %0 : tensor<3xf32>
}

// -----

// CHECK-LABEL: func @no_einsum(
// CHECK-NEXT: "tf.Neg"(%arg0) : (tensor<3xf32>) -> tensor<*xf32>
// expected-remark @+1 {{nothing to lower: the module has no tf.Einsum}}
module {
  func.func @no_einsum(%arg0: tensor<3xf32>) -> tensor<*xf32> {
    %0 = "tf.Neg"(%arg0) : (tensor<3xf32>) -> tensor<*xf32>
    return %0 : tensor<*xf32>
  }
}

// -----

// The first einsum fixes the rank of the weights for the second, whose result the third needs. The
// branch may not run, so it tells nothing about %arg2.
// CHECK-LABEL: func @shared_rank(
// CHECK-NOT: tf.Einsum
// CHECK: %[[W:.*]] = "tf.Cast"(%arg1) {{.*}} -> tensor<?x?xf32>
// CHECK-NEXT: "tf.Transpose"(%[[W]],
// CHECK-NOT: tf.Einsum
// CHECK: "tf.IfRegion"
// CHECK: "tf.Einsum"(%arg2) <{equation = "...d->..."}>
module attributes {tf.versions = {producer = 2129 : i32}} {
  func.func @shared_rank(%arg0: tensor<5x2x3xf32>, %arg1: tensor<*xf32>, %arg2: tensor<*xf32>, %arg3: tensor<i1>) -> (tensor<*xf32>, tensor<*xf32>, tensor<*xf32>) {
    %0 = "tf.Einsum"(%arg0, %arg1) {equation = "...d,dn->...n"} : (tensor<5x2x3xf32>, tensor<*xf32>) -> tensor<5x2x4xf32>
    %1 = "tf.Einsum"(%0, %arg1) {equation = "...n,dn...->...d"} : (tensor<5x2x4xf32>, tensor<*xf32>) -> tensor<*xf32>
    %2 = "tf.Einsum"(%1) {equation = "...d->..."} : (tensor<*xf32>) -> tensor<*xf32>
    %3 = "tf.IfRegion"(%arg3) ({
      %5 = "tf.Einsum"(%arg2) {equation = "pq->qp"} : (tensor<*xf32>) -> tensor<*xf32>
      "tf.Yield"(%5) : (tensor<*xf32>) -> ()
    }, {
      "tf.Yield"(%arg2) : (tensor<*xf32>) -> ()
    }) {is_stateless = true} : (tensor<i1>) -> tensor<*xf32>
    // expected-warning @+1 {{is not lowered}}
    %4 = "tf.Einsum"(%arg2) {equation = "...d->..."} : (tensor<*xf32>) -> tensor<*xf32>
    return %2, %3, %4 : tensor<*xf32>, tensor<*xf32>, tensor<*xf32>
  }
}

// -----

// XLA evaluates a shape when it compiles, which it can for Prod but not for UnsortedSegmentProd.
// CHECK-LABEL: func @merges_dynamic_sizes(
// CHECK-DAG: %[[AXES:.*]] = "tf.Const"() <{value = dense<[1, 2]>
// CHECK-DAG: %[[SHAPE:.*]] = "tf.Shape"(%arg0)
// CHECK: %[[SIZES:.*]] = "tf.Gather"(%[[SHAPE]], %[[AXES]])
// CHECK-NEXT: %[[MERGED:.*]] = "tf.Prod"(%[[SIZES]], %{{.*}}) <{keep_dims = true}>
// CHECK-NEXT: %[[NEW:.*]] = "tf.Concat"(%{{.*}}, %{{.*}}, %[[MERGED]])
// CHECK-NEXT: "tf.Reshape"(%arg0, %[[NEW]])
func.func @merges_dynamic_sizes(%x: tensor<?x?x?xf32>, %y: tensor<?x?x4xf32>) -> tensor<?x4xf32> {
  %0 = "tf.Einsum"(%x, %y) {equation = "abc,bcd->ad"} : (tensor<?x?x?xf32>, tensor<?x?x4xf32>) -> tensor<?x4xf32>
  return %0 : tensor<?x4xf32>
}
