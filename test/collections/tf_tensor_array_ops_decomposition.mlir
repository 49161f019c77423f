// RUN: tfc-opt %s -tf-tensor-array-ops-decomposition -split-input-file -verify-diagnostics \
// RUN:   | FileCheck %s --implicit-check-not=tf.TensorArray

!a = tensor<2x!tf_type.resource>
!i = tensor<i32>
!f = tensor<f32>
// The first split finds zeros, and may add. What follows it has to overwrite.
// CHECK-LABEL: func @main(
// CHECK: %[[ARRAY:.*]] = "tf.MlirLocalVarOp"() : () -> tensor<!tf_type.resource<tensor<3x2xf32>>>
// CHECK: %[[PARTS:.*]] = "tf.Reshape"(%arg0,
// CHECK-NEXT: %[[ZEROS:.*]] = "tf.ReadVariableOp"(%[[ARRAY]])
// CHECK-NEXT: %[[SUM:.*]] = "tf.AddV2"(%[[ZEROS]], %[[PARTS]])
// CHECK-NEXT: "tf.AssignVariableOp"(%[[ARRAY]], %[[SUM]])
// CHECK: %[[AGAIN:.*]] = "tf.Reshape"(%arg0,
// CHECK-NEXT: "tf.AssignVariableOp"(%[[ARRAY]], %[[AGAIN]])
// CHECK: %[[SET:.*]] = "tf.TensorScatterUpdate"({{.*}}, %arg2)
// CHECK-NEXT: "tf.AssignVariableOp"(%[[ARRAY]], %[[SET]])
// CHECK-NEXT: %[[ALL:.*]] = "tf.ReadVariableOp"(%[[ARRAY]])
// CHECK: %[[ROWS:.*]] = "tf.GatherV2"(%[[ALL]], %arg1,
// CHECK-NEXT: %[[LOOSE:.*]] = tensor.cast %[[ROWS]]
// CHECK: %[[JOINED:.*]] = "tf.Reshape"{{.*}} -> tensor<6xf32>
// CHECK-NEXT: %[[LENGTHS:.*]] = "tf.Const"() <{value = dense<2> : tensor<3xi64>
// CHECK-NEXT: %[[SIZE:.*]] = "tf.Const"() <{value = dense<3> : tensor<i32>
// CHECK-NEXT: return %[[LOOSE]], %[[JOINED]], %[[LENGTHS]], %[[SIZE]]
func.func @main(%flat: tensor<6xf32>, %ids: tensor<1xi32>, %row: tensor<1x2xf32>) -> (tensor<*xf32>, tensor<6xf32>, tensor<3xi64>, !i) {
  %n = "tf.Const"() {value = dense<3> : !i} : () -> !i
  %twos = "tf.Const"() {value = dense<2> : tensor<3xi64>} : () -> tensor<3xi64>
  %a, %flow = "tf.TensorArrayV3"(%n) {dtype = f32, element_shape = #tf_type.shape<2>} : (!i) -> (!a, !f)
  %f1 = "tf.TensorArraySplitV3"(%a, %flat, %twos, %flow) : (!a, tensor<6xf32>, tensor<3xi64>, !f) -> !f
  %f2 = "tf.TensorArraySplitV3"(%a, %flat, %twos, %f1) : (!a, tensor<6xf32>, tensor<3xi64>, !f) -> !f
  %f3 = "tf.TensorArrayScatterV3"(%a, %ids, %row, %f2) : (!a, tensor<1xi32>, tensor<1x2xf32>, !f) -> !f
  %rows = "tf.TensorArrayGatherV3"(%a, %ids, %f3) : (!a, tensor<1xi32>, !f) -> tensor<*xf32>
  %joined, %lengths = "tf.TensorArrayConcatV3"(%a, %f3) : (!a, !f) -> (tensor<6xf32>, tensor<3xi64>)
  %size = "tf.TensorArraySizeV3"(%a, %f3) : (!a, !f) -> !i
  "tf.TensorArrayCloseV3"(%a) : (!a) -> ()
  return %rows, %joined, %lengths, %size : tensor<*xf32>, tensor<6xf32>, tensor<3xi64>, !i
}

// -----

!a = tensor<2x!tf_type.resource>
!e = tensor<2xf32>
!i = tensor<i32>
!f = tensor<f32>
// CHECK-LABEL: func @main(
// CHECK: %[[ARRAY:.*]] = "tf.MlirLocalVarOp"
// CHECK: %[[GRADIENT:.*]] = "tf.MlirLocalVarOp"
// CHECK: "tf.Case"(%arg1, %[[ARRAY]], %arg1, %arg0, %{{.*}}, %[[GRADIENT]])
// CHECK-NEXT: %[[ALL:.*]] = "tf.ReadVariableOp"(%[[GRADIENT]])
// CHECK: "tf.Slice"(%[[ALL]],
func.func @main(%x: !e, %k: !i) -> !e {
  %n = "tf.Const"() {value = dense<3> : !i} : () -> !i
  %a, %flow = "tf.TensorArrayV3"(%n) {dtype = f32, element_shape = #tf_type.shape<2>} : (!i) -> (!a, !f)
  %f1 = "tf.Case"(%k, %a, %k, %x, %flow) {branches = [@accumulate], is_stateless = false} : (!i, !a, !i, !e, !f) -> !f
  %g, %f2 = "tf.TensorArrayGradV3"(%a, %f1) {source = "loss"} : (!a, !f) -> (!a, !f)
  %sum = "tf.TensorArrayReadV3"(%g, %k, %f2) : (!a, !i, !f) -> !e
  return %sum : !e
}
// CHECK-LABEL: func private @accumulate(
// CHECK-NEXT: %[[ALL:.*]] = "tf.ReadVariableOp"(%arg4)
// CHECK: %[[OLD:.*]] = "tf.Slice"(%[[ALL]],
// CHECK: %[[SUM:.*]] = "tf.AddV2"(%{{.*}}, %[[OLD]])
// CHECK: %[[NEW:.*]] = "tf.XlaDynamicUpdateSlice"(%[[ALL]], %[[SUM]],
// CHECK-NEXT: "tf.AssignVariableOp"(%arg4, %[[NEW]])
func.func private @accumulate(%a: !a, %k: !i, %x: !e, %flow: !f) -> !f {
  %g, %f1 = "tf.TensorArrayGradV3"(%a, %flow) {source = "loss"} : (!a, !f) -> (!a, !f)
  %f2 = "tf.TensorArrayWriteV3"(%g, %k, %x, %f1) : (!a, !i, !e, !f) -> !f
  return %f2 : !f
}

// -----

// Without an array, the callee keeps its name and becomes private.
// CHECK-LABEL: func @main(
// CHECK-NEXT: f = @plain
// CHECK: func private @plain(
func.func @main() {
  "tf.PartitionedCall"() {f = @plain, config = "", config_proto = "", executor_type = ""} : () -> ()
  return
}
func.func @plain() {
  return
}
