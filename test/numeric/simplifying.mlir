// RUN: tfc-opt %s -tf-einsum | FileCheck %s
// RUN: tfc-opt %s -tf-batch-matmul-to-tf-einsum | FileCheck %s
// RUN: tfc-opt %s -tf-unroll-batch-matmul | FileCheck %s
// RUN: tfc-opt %s -quant-cast-bf16-ops-to-f32 | FileCheck %s
// RUN: tfc-opt %s -quant-convert-tpu-model-to-cpu | FileCheck %s

// A whole chain goes, also where it leads into a region. A call that writes stays.
// CHECK-LABEL: func @chain(
// CHECK-NEXT: "tf_device.cluster"
// CHECK-NEXT: "tf.PartitionedCall"(%arg1, %arg0)
// CHECK-NEXT: tf_device.return
func.func @chain(%arg0: tensor<f32>, %arg1: tensor<*x!tf_type.resource>) {
  %0 = "tf.Neg"(%arg0) : (tensor<f32>) -> tensor<f32>
  %1 = "tf.Exp"(%0) : (tensor<f32>) -> tensor<f32>
  "tf_device.cluster"() ({
    %2 = "tf.Tanh"(%1) : (tensor<f32>) -> tensor<f32>
    "tf.PartitionedCall"(%arg1, %arg0) {f = @write} : (tensor<*x!tf_type.resource>, tensor<f32>) -> ()
    tf_device.return
  }) : () -> ()
  return
}

func.func private @write(%arg0: tensor<*x!tf_type.resource>, %arg1: tensor<f32>) {
  "tf.AssignVariableOp"(%arg0, %arg1) : (tensor<*x!tf_type.resource>, tensor<f32>) -> ()
  return
}

// A graph keeps one op in each island.
// CHECK-LABEL: func @graph(
// CHECK: %[[DONE:.*]] = tf_executor.island wraps "tf.NoOp"
// CHECK-NEXT: tf_executor.fetch %[[DONE]]
func.func @graph() {
  tf_executor.graph {
    %done = tf_executor.island wraps "tf.NoOp"() : () -> ()
    tf_executor.fetch %done : !tf_executor.control
  }
  return
}

// The product with a vector of ones may broadcast, and the sum of constants is not evaluated.
// CHECK-LABEL: func @idle(
// CHECK-NEXT: %[[ONES:.*]] = "tf.Const"
// CHECK-NEXT: %[[PRODUCT:.*]] = "tf.Mul"(%arg0, %[[ONES]])
// CHECK-NEXT: %[[SUM:.*]] = "tf.AddV2"(%[[ONES]], %[[ONES]])
// CHECK-NEXT: return %[[PRODUCT]], %[[SUM]]
func.func @idle(%arg0: tensor<*xi32>) -> (tensor<*xi32>, tensor<2xi32>) {
  %one = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %ones = "tf.Const"() {value = dense<1> : tensor<2xi32>} : () -> tensor<2xi32>
  %0 = "tf.Mul"(%arg0, %one) : (tensor<*xi32>, tensor<i32>) -> tensor<*xi32>
  %1 = "tf.Mul"(%0, %ones) : (tensor<*xi32>, tensor<2xi32>) -> tensor<*xi32>
  %2 = "tf.AddV2"(%ones, %ones) : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  return %1, %2 : tensor<*xi32>, tensor<2xi32>
}
