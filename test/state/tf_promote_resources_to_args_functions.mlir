// RUN: tfc-opt %s -tf-promote-resources-to-args=functions=first,absent,second | FileCheck %s

!var = tensor<!tf_type.resource<tensor<f32>>>
// CHECK-LABEL: func @main(%arg0: tensor<!tf_type.resource<tensor<f32>>>)
// CHECK-NEXT: "tf.StatefulPartitionedCall"(%arg0) {{.*}}f = @negate}
func.func @main(%v: !var) {
  "tf.StatefulPartitionedCall"(%v) {f = @negate, config = "", config_proto = "", executor_type = ""} : (!var) -> ()
  return
}
// CHECK-LABEL: func @first(%arg0: tensor<f32> {tf.aliasing_output = 0 : i64}) -> tensor<f32>
// CHECK-NEXT: %[[NEW:.*]] = "tf.StatefulPartitionedCall"(%arg0) {{.*}} : (tensor<f32>) -> tensor<f32>
// CHECK-NEXT: return %[[NEW]]
func.func @first(%v: !var) {
  "tf.StatefulPartitionedCall"(%v) {f = @negate, config = "", config_proto = "", executor_type = ""} : (!var) -> ()
  return
}
// CHECK-LABEL: func @second(%arg0: tensor<f32>) {
func.func @second(%v: !var) { return }
// CHECK-LABEL: func private @negate(%arg0: tensor<!tf_type.resource<tensor<f32>>>) {
func.func private @negate(%v: !var) {
  %0 = "tf.ReadVariableOp"(%v) : (!var) -> tensor<f32>
  %1 = "tf.Neg"(%0) : (tensor<f32>) -> tensor<f32>
  "tf.AssignVariableOp"(%v, %1) : (!var, tensor<f32>) -> ()
  return
}
