// Ops that look pure or equal, and are neither.
// RUN: tfc-opt %s -canonicalize -cse | FileCheck %s
// RUN: tfc-opt %s -tf-standard-pipeline | FileCheck %s

!ref = tensor<2x!tf_type.int32ref>

// CHECK-LABEL: func @references
// CHECK-NEXT: %[[BEFORE:.*]] = "tf.Neg"(%arg0)
// CHECK-COUNT-2: "tf.AssignSub"(%arg0, %arg1)
// CHECK-NEXT: %[[AFTER:.*]] = "tf.Neg"(%arg0)
// CHECK-NEXT: return %[[BEFORE]], %[[AFTER]]
func.func @references(%v: !ref, %x: tensor<2xi32>) -> (tensor<2xi32>, tensor<2xi32>) {
  %before = "tf.Neg"(%v) : (!ref) -> tensor<2xi32>
  %0 = "tf.AssignSub"(%v, %x) : (!ref, tensor<2xi32>) -> !ref
  %1 = "tf.AssignSub"(%v, %x) : (!ref, tensor<2xi32>) -> !ref
  %after = "tf.Neg"(%v) : (!ref) -> tensor<2xi32>
  return %before, %after : tensor<2xi32>, tensor<2xi32>
}

// CHECK-LABEL: func @placeholders
// CHECK: "tf.Sub"(%0, %1)
func.func @placeholders() -> tensor<i32> {
  %0 = "tf.Placeholder"() : () -> tensor<i32>
  %1 = "tf.Placeholder"() : () -> tensor<i32>
  %2 = "tf.Sub"(%0, %1) : (tensor<i32>, tensor<i32>) -> tensor<i32>
  return %2 : tensor<i32>
}

// One element stands for all that the result's type has.
// CHECK-LABEL: func @constant_that_broadcasts
// CHECK-NEXT: "tf.Const"() <{value = dense<12> : tensor<i32>}>
func.func @constant_that_broadcasts() -> tensor<i32> {
  %threes = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<4xi32>
  %axis = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %0 = "tf.Sum"(%threes, %axis) : (tensor<4xi32>, tensor<i32>) -> tensor<i32>
  return %0 : tensor<i32>
}
