// RUN: tfc-opt %s -tf-device-decompose-resource-ops-in-cluster | FileCheck %s

!v = tensor<!tf_type.resource<tensor<2xf32>>>
!t = tensor<2xf32>

// CHECK-LABEL: func @host(
// CHECK-NEXT: "tf.AssignAddVariableOp"
// CHECK-NEXT: "tf_device.cluster"
// CHECK-NEXT: %[[AXIS:.*]] = "tf.Const"
// CHECK-NEXT: %[[ALL:.*]] = "tf.ReadVariableOp"(%arg0)
// CHECK-NEXT: "tf.GatherV2"(%[[ALL]], %arg2, %[[AXIS]])
func.func @host(%v: !v, %x: !t, %ids: tensor<2xi32>) {
  "tf.AssignAddVariableOp"(%v, %x) : (!v, !t) -> ()
  "tf_device.cluster"() ({
    %rows = "tf.ResourceGather"(%v, %ids) : (!v, tensor<2xi32>) -> !t
    func.call @near(%v, %rows) : (!v, !t) -> ()
    tf_device.return
  }) : () -> ()
  call @on_host(%v, %x) : (!v, !t) -> ()
  return
}

func.func private @near(%v: !v, %x: !t) {
  call @far(%v, %x) : (!v, !t) -> ()
  return
}

// CHECK-LABEL: func private @far(
// CHECK-NEXT: %[[OLD:.*]] = "tf.ReadVariableOp"(%arg0)
// CHECK-NEXT: "tf.Sub"(%[[OLD]], %arg1)
func.func private @far(%v: !v, %x: !t) {
  "tf.AssignSubVariableOp"(%v, %x) : (!v, !t) -> ()
  return
}

// CHECK-LABEL: func private @on_host(
// CHECK-NEXT: "tf.AssignSubVariableOp"
func.func private @on_host(%v: !v, %x: !t) {
  "tf.AssignSubVariableOp"(%v, %x) : (!v, !t) -> ()
  return
}
