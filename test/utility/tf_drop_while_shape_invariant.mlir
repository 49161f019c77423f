// RUN: tfc-opt %s -tf-drop-while-shape-invariant -verify-diagnostics | FileCheck %s --check-prefixes=CHECK,ALL
// RUN: tfc-opt %s -tf-drop-while-shape-invariant-in-device-cluster | FileCheck %s --check-prefixes=CHECK,CLUSTER

func.func private @more(tensor<?xf32>) -> tensor<i1>
func.func private @step(tensor<?xf32>) -> tensor<?xf32>

// CHECK-LABEL: func @loops
// ALL-NEXT: "tf.While"(%arg0) <{{.*}}is_stateless = true}>
// CLUSTER-NEXT: "tf.While"(%arg0) <{{.*}}shape_invariant}>
// CHECK-NEXT: "tf.While"(%arg0) <{{.*}}shape_invariant}>
// CHECK-NEXT: tf_device.cluster
// CHECK-NEXT: "tf.While"(%arg0) <{{.*}}is_stateless = true}>
func.func @loops(%x: tensor<2xf32>) {
  %0 = "tf.While"(%x) {body = @step, cond = @more, is_stateless = true, shape_invariant} : (tensor<2xf32>) -> tensor<?xf32>
  // expected-warning @+1 {{keeps shape_invariant, since its types say that a shape changes}}
  %1 = "tf.While"(%x) {body = @step, cond = @more, is_stateless = true, shape_invariant} : (tensor<2xf32>) -> tensor<9xf32>
  "tf_device.cluster"() ({
    %2 = "tf.While"(%x) {body = @step, cond = @more, is_stateless = true, shape_invariant} : (tensor<2xf32>) -> tensor<?xf32>
    tf_device.return
  }) : () -> ()
  return
}
