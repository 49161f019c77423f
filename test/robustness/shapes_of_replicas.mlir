// Each tf.Shape stays, since what would take its place does not verify.
// RUN: tfc-opt %s -tf-replicate-invariant-op-hoisting | FileCheck %s
// RUN: tfc-opt %s -tf-functional-to-executor-conversion -tf-executor-break-up-islands -tf-replicate-to-island | FileCheck %s --check-prefix=ISLANDS

// ISLANDS: %[[VAGUE:.*]] = "tf.Cast"(%arg0) {{.*}} -> tensor<*xf32>
// ISLANDS-NEXT: "tf.Shape"(%[[VAGUE]])

!many = tensor<3x!tf_type.resource<tensor<f32>>>
// CHECK: tf_device.replicate
// CHECK: "tf.Shape"(%arg2)
// CHECK-NEXT: %[[READ:.*]] = "tf.ReadVariableOp"(%arg3)
// CHECK-NEXT: "tf.Shape"(%[[READ]])
func.func @f(%x: tensor<f32>, %v: !many) {
  "tf_device.replicate"(%x, %x, %v, %v) <{n = 2 : i32, operandSegmentSizes = array<i32: 4, 0>}> ({
  ^bb0(%vague: tensor<*xf32>, %handles: !many):
    %0 = "tf.Shape"(%vague) : (tensor<*xf32>) -> tensor<2xi32>
    %1 = "tf.ReadVariableOp"(%handles) : (!many) -> tensor<f32>
    %2 = "tf.Shape"(%1) : (tensor<f32>) -> tensor<0xi32>
    tf_device.return
  }) : (tensor<f32>, tensor<f32>, !many, !many) -> ()
  return
}
