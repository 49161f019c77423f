// RUN: tfc-opt %s -tf-group-by-dialect -allow-unregistered-dialect | FileCheck %s

// CHECK-LABEL: func @runs
// CHECK-NEXT: %[[A:.*]] = call @tf2(%arg1, %arg0)
// CHECK-NEXT: %[[B:.*]] = call @tf_device4(%[[A]])
// CHECK-NEXT: "glue.use"(%[[B]])
// CHECK-NEXT: "other.exit"
func.func @runs(%x: tensor<f32>, %y: tensor<f32>) {
  %0 = "tf.Sub"(%y, %x) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  %1 = "tf.Mul"(%0, %y) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  %2 = "tf_device.cluster"() ({
    %3 = arith.negf %1 : tensor<f32>
    tf_device.return %3 : tensor<f32>
  }) : () -> tensor<f32>
  "glue.use"(%2) : (tensor<f32>) -> ()
  "other.exit"() : () -> ()
}

// CHECK: func @reference
// CHECK-NEXT: "tf.Assign"
func.func @reference(%v: tensor<!tf_type.f32ref>, %x: tensor<f32>) {
  %0 = "tf.Assign"(%v, %x) : (tensor<!tf_type.f32ref>, tensor<f32>) -> tensor<!tf_type.f32ref>
  return
}

// CHECK: func @tf1() attributes {dialect = "tf"}
// CHECK-NEXT: "tf.NoOp"
func.func @tf1() attributes {dialect = "tf"} {
  "tf.NoOp"() : () -> ()
  return
}

// CHECK: func.func @tf2(%arg0: tensor<f32>, %arg1: tensor<f32>) -> tensor<f32> attributes {dialect = "tf"}
// CHECK-NEXT: %[[SUB:.*]] = "tf.Sub"(%arg0, %arg1)
// CHECK-NEXT: %[[MUL:.*]] = "tf.Mul"(%[[SUB]], %arg0)
// CHECK-NEXT: return %[[MUL]]
// CHECK: func.func @arith3(
// CHECK: func.func @tf_device4(
// CHECK-NEXT: "tf_device.cluster"
// CHECK-NEXT: %[[NEG:.*]] = func.call @arith3(%arg0)
// CHECK-NEXT: tf_device.return %[[NEG]]
