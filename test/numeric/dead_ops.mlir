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
