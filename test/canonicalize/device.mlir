// RUN: tfc-opt %s -canonicalize | FileCheck %s

// CHECK-LABEL: func @empty_launch
// CHECK-NEXT: return %arg1, %arg0
func.func @empty_launch(%x: tensor<f32>, %y: tensor<f32>) -> (tensor<f32>, tensor<f32>) {
  %r:2 = "tf_device.launch"() ({
    tf_device.return %y, %x : tensor<f32>, tensor<f32>
  }) {device = "CPU:0"} : () -> (tensor<f32>, tensor<f32>)
  return %r#0, %r#1 : tensor<f32>, tensor<f32>
}

// CHECK-LABEL: func @unused_launch_with_an_effect
// CHECK-NEXT: "tf_device.launch"
// CHECK-NEXT: "tf.Effect"
func.func @unused_launch_with_an_effect() {
  "tf_device.launch"() ({
    "tf.Effect"() : () -> ()
    tf_device.return
  }) {device = "CPU:0"} : () -> ()
  return
}

// CHECK-LABEL: func @strings_bypass_a_cluster
// CHECK-NEXT: %[[R:.*]]:3 = "tf_device.cluster"
// CHECK-NEXT: %[[MADE:.*]] = "tf.MakeString"
// CHECK-NEXT: tf_device.return %[[MADE]], %arg1, %arg0 :
// CHECK-NEXT: }) {mark}
// CHECK-NEXT: "tf.AssignVariableOp"(%arg2, %[[R]]#2)
// CHECK-NEXT: return %arg0, %[[R]]#0, %[[R]]#1
func.func @strings_bypass_a_cluster(%s: tensor<!tf_type.string>, %x: tensor<f32>, %v: tensor<!tf_type.resource>) -> (tensor<!tf_type.string>, tensor<!tf_type.string>, tensor<f32>) {
  %r:4 = "tf_device.cluster"() ({
    %0 = "tf.MakeString"() : () -> tensor<!tf_type.string>
    tf_device.return %s, %0, %x, %s : tensor<!tf_type.string>, tensor<!tf_type.string>, tensor<f32>, tensor<!tf_type.string>
  }) {mark} : () -> (tensor<!tf_type.string>, tensor<!tf_type.string>, tensor<f32>, tensor<!tf_type.string>)
  "tf.AssignVariableOp"(%v, %r#3) : (tensor<!tf_type.resource>, tensor<!tf_type.string>) -> ()
  return %r#0, %r#1, %r#2 : tensor<!tf_type.string>, tensor<!tf_type.string>, tensor<f32>
}
