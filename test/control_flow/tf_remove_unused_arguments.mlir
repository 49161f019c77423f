// RUN: tfc-opt %s -tf-remove-unused-arguments | FileCheck %s

!T = tensor<2xf32>

// CHECK-LABEL: func private @callee(%arg0: tensor<2xf32> {tf.name = "used"}) -> tensor<2xf32> {
func.func private @callee(%unused: !T, %x: !T {tf.name = "used"}, %back: !T) -> (!T, !T) {
  %0 = "tf.Exp"(%x) : (!T) -> !T
  return %back, %0 : !T, !T
}

// CHECK-LABEL: func private @branch(%arg0: tensor<2xf32>) {
func.func private @branch(%unused: !T) {
  return
}

// CHECK-LABEL: func @caller(%arg0: tensor<2xf32>, %arg1: tensor<2xf32>, %arg2: tensor<i32>, %arg3: tensor<f32>)
func.func @caller(%x: !T, %y: !T, %i: tensor<i32>, %unused: tensor<f32>) -> (tensor<*xf32>, !T) {
  // CHECK-DAG: %[[BACK:.*]] = "tf.Cast"(%arg1) {{.*}} -> tensor<*xf32>
  // CHECK-DAG: %[[CALL:.*]] = "tf.PartitionedCall"(%arg0)
  %0:2 = "tf.PartitionedCall"(%y, %x, %y) {f = @callee, config = "", config_proto = "", executor_type = ""} : (!T, !T, !T) -> (tensor<*xf32>, !T)
  // CHECK: "tf.Case"(%arg2, %arg0)
  "tf.Case"(%i, %x) {branches = [@branch], is_stateless = false} : (tensor<i32>, !T) -> ()
  // CHECK: return %[[BACK]], %[[CALL]]
  return %0#0, %0#1 : tensor<*xf32>, !T
}
