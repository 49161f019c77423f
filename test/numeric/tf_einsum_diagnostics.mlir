// RUN: tfc-opt %s -tf-einsum=complete -verify-diagnostics

// Without `complete`, all of these stay in silence.
// RUN: tfc-opt %s -o %t.before
// RUN: tfc-opt %s -tf-einsum 2>&1 | diff -B %t.before -
// RUN: tfc-opt %s -tf-einsum -mlir-pass-statistics -o %t.after 2>&1 | FileCheck %s
// CHECK-DAG: 16 left
// CHECK-DAG: 0 lowered

func.func @no_arrow(%arg0: tensor<2xf32>) -> tensor<2xf32> {
  // expected-error @+1 {{has invalid equation "a": it has no '->'}}
  %0 = "tf.Einsum"(%arg0) {equation = "a"} : (tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

func.func @two_arrows(%arg0: tensor<2xf32>) -> tensor<2xf32> {
  // expected-error @+1 {{has invalid equation "a->a->a": it has more than one output}}
  %0 = "tf.Einsum"(%arg0) {equation = "a->a->a"} : (tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

func.func @three_terms(%arg0: tensor<2xf32>) -> tensor<2xf32> {
  // expected-error @+1 {{has invalid equation "a,a,a->a": it has more than two inputs}}
  %0 = "tf.Einsum"(%arg0) {equation = "a,a,a->a"} : (tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

func.func @missing_operand(%arg0: tensor<2xf32>) -> tensor<2xf32> {
  // expected-error @+1 {{has invalid equation "a,a->a": it does not have one term for each operand}}
  %0 = "tf.Einsum"(%arg0) {equation = "a,a->a"} : (tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

func.func @stray_period(%arg0: tensor<2xf32>) -> tensor<2xf32> {
  // expected-error @+1 {{has invalid equation "..a->a": a period is not part of an ellipsis}}
  %0 = "tf.Einsum"(%arg0) {equation = "..a->a"} : (tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

func.func @two_ellipses(%arg0: tensor<2xf32>) -> tensor<2xf32> {
  // expected-error @+1 {{has invalid equation "...a...->a": a term has two ellipses}}
  %0 = "tf.Einsum"(%arg0) {equation = "...a...->a"} : (tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

func.func @unknown_label(%arg0: tensor<2xf32>) -> tensor<2xf32> {
  // expected-error @+1 {{has invalid equation "a->b": a label of the output is in no input}}
  %0 = "tf.Einsum"(%arg0) {equation = "a->b"} : (tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

func.func @rank_too_small(%arg0: tensor<3xf32>, %arg1: tensor<3x4xf32>) -> tensor<4xf32> {
  // expected-error @+1 {{has invalid equation "...pq,qr->...pr": a term does not fit the rank of its operand}}
  %0 = "tf.Einsum"(%arg0, %arg1) {equation = "...pq,qr->...pr"} : (tensor<3xf32>, tensor<3x4xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

func.func @dropped_ellipsis(%arg0: tensor<3x2xf32>) -> tensor<2xf32> {
  // expected-error @+1 {{has invalid equation "...a->a": an ellipsis covers axes, but the output has none}}
  %0 = "tf.Einsum"(%arg0) {equation = "...a->a"} : (tensor<3x2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

func.func @labels_do_not_broadcast(%arg0: tensor<1xf32>, %arg1: tensor<2xf32>) -> tensor<2xf32> {
  // expected-error @+1 {{has invalid equation "a,a->a": a label has two sizes}}
  %0 = "tf.Einsum"(%arg0, %arg1) {equation = "a,a->a"} : (tensor<1xf32>, tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

func.func @ellipses_conflict(%arg0: tensor<3xf32>, %arg1: tensor<2xf32>) -> tensor<?xf32> {
  // expected-error @+1 {{has invalid equation "...,...->...": the ellipses do not broadcast}}
  %0 = "tf.Einsum"(%arg0, %arg1) {equation = "...,...->..."} : (tensor<3xf32>, tensor<2xf32>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}

func.func @result_rank(%arg0: tensor<2xf32>) -> tensor<2xf32> {
  // expected-error @+1 {{has invalid equation "a->": the output does not fit the rank of the result}}
  %0 = "tf.Einsum"(%arg0) {equation = "a->"} : (tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

func.func @result_size(%arg0: tensor<3xf32>) -> tensor<2xf32> {
  // expected-error @+1 {{has invalid equation "a->a": the result has other sizes}}
  %0 = "tf.Einsum"(%arg0) {equation = "a->a"} : (tensor<3xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

func.func @unranked_ellipsis(%arg0: tensor<*xf32>) -> tensor<*xf32> {
  // expected-warning @+1 {{einsum "...a->..." is not lowered: an operand with an ellipsis has unknown rank}}
  %0 = "tf.Einsum"(%arg0) {equation = "...a->..."} : (tensor<*xf32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}

func.func @mixed_elements(%arg0: tensor<2xf32>) -> tensor<2xf64> {
  // expected-warning @+1 {{einsum "a->a" is not lowered: its operands and result differ in element type}}
  %0 = "tf.Einsum"(%arg0) {equation = "a->a"} : (tensor<2xf32>) -> tensor<2xf64>
  return %0 : tensor<2xf64>
}

func.func @booleans(%arg0: tensor<2xi1>, %arg1: tensor<2xi1>) -> tensor<2xi1> {
  // expected-warning @+1 {{einsum "a,a->a" is not lowered: there is no arithmetic on its element type}}
  %0 = "tf.Einsum"(%arg0, %arg1) {equation = "a,a->a"} : (tensor<2xi1>, tensor<2xi1>) -> tensor<2xi1>
  return %0 : tensor<2xi1>
}
