// RUN: tfc-opt %s -tf-device-cluster-formation -split-input-file -verify-diagnostics | FileCheck %s
// RUN: tfc-opt %s -tf-device-cluster-formation -tf-device-cluster-formation -split-input-file -verify-diagnostics | FileCheck %s

// CHECK-LABEL: func @read_stays_behind_the_write
// CHECK-NEXT: %[[LAUNCH:.*]] = "tf_device.launch"() <{device = "a"}>
// CHECK-NEXT: "tf.AssignVariableOp"(%arg0, %arg1) :
// CHECK-NEXT: %[[TANH:.*]] = "tf.Tanh"(%arg1) :
// CHECK-NEXT: tf_device.return %[[TANH]]
// CHECK-NEXT: })
// CHECK-NEXT: %[[READ:.*]] = "tf.ReadVariableOp"
// CHECK-NEXT: return %[[READ]], %[[LAUNCH]]
func.func @read_stays_behind_the_write(%v: tensor<!tf_type.resource>, %x: tensor<f32>) -> (tensor<f32>, tensor<f32>) {
  "tf.AssignVariableOp"(%v, %x) {device = "a"} : (tensor<!tf_type.resource>, tensor<f32>) -> ()
  %new = "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource>) -> tensor<f32>
  %y = "tf.Tanh"(%x) {device = "a"} : (tensor<f32>) -> tensor<f32>
  return %new, %y : tensor<f32>, tensor<f32>
}

// CHECK-LABEL: func @capture_splits_the_group
// CHECK-NEXT: %[[FIRST:.*]] = "tf_device.launch"
// CHECK: %[[HOST:.*]] = "tf.Exp"(%[[FIRST]])
// CHECK-NEXT: "tf_device.launch"
// CHECK-NEXT: "tf.IfRegion"
// CHECK-NEXT: "tf.Yield"(%[[HOST]])
func.func @capture_splits_the_group(%p: tensor<i1>, %x: tensor<f32>) -> tensor<f32> {
  %a = "tf.Neg"(%x) {device = "a"} : (tensor<f32>) -> tensor<f32>
  %host = "tf.Exp"(%a) {device = ""} : (tensor<f32>) -> tensor<f32>
  %b = "tf.IfRegion"(%p) ({
    "tf.Yield"(%host) : (tensor<f32>) -> ()
  }, {
    "tf.Yield"(%x) : (tensor<f32>) -> ()
  }) {device = "a", is_stateless = true} : (tensor<i1>) -> tensor<f32>
  return %b : tensor<f32>
}

// tf.Exp does not use tf.Neg, but its group-mate does.
// CHECK-LABEL: func @depends_through_a_group_mate
// CHECK-NEXT: %[[A:.*]] = "tf_device.launch"() <{device = "a"}>
// CHECK: %[[B:.*]] = "tf_device.launch"() <{device = "b"}>
// CHECK-NEXT: "tf.Exp"
// CHECK-NEXT: "tf.Log"(%[[A]])
// CHECK: "tf_device.launch"() <{device = "a"}>
// CHECK-NEXT: "tf.Abs"(%[[B]])
func.func @depends_through_a_group_mate(%x: tensor<f32>) -> tensor<f32> {
  %0 = "tf.Neg"(%x) {device = "a"} : (tensor<f32>) -> tensor<f32>
  %1 = "tf.Exp"(%x) {device = "b"} : (tensor<f32>) -> tensor<f32>
  %2 = "tf.Log"(%0) {device = "b"} : (tensor<f32>) -> tensor<f32>
  %3 = "tf.Abs"(%1) {device = "a"} : (tensor<f32>) -> tensor<f32>
  return %3 : tensor<f32>
}

// CHECK-LABEL: func @existing_launch
// CHECK-NEXT: "tf_device.launch"() <{device = "a"}>
// CHECK-NEXT: "tf.Tanh"(%arg0) {device = "b"}
// CHECK: })
// CHECK-NEXT: "tf_device.launch_func"
func.func @existing_launch(%x: tensor<f32>) {
  "tf_device.launch"() ({
    %t = "tf.Tanh"(%x) {device = "b"} : (tensor<f32>) -> tensor<f32>
    tf_device.return
  }) {device = "a"} : () -> ()
  "tf_device.launch_func"() {device = "a", func = @again} : () -> ()
  return
}

// CHECK-LABEL: func @again
// CHECK-NEXT: "tf_device.launch"() <{device = "a"}>
// CHECK-NEXT: "tf.StatefulPartitionedCall"
func.func @again() {
  "tf.StatefulPartitionedCall"() {config = "", config_proto = "", executor_type = "", device = "a", f = @again} : () -> ()
  return
}
