// RUN: tfc-opt %s -tfrt-xla-rewrite -split-input-file -verify-diagnostics | FileCheck %s
// RUN: tfc-opt %s -tfrt-xla-rewrite -canonicalize -cse | FileCheck %s

// The launch has no results, and has to stay for its write.
// CHECK-LABEL: func @main
// CHECK-NEXT: %[[ONE:.*]] = "tf.Const"
// CHECK-NEXT: "tf.XlaLaunchV2"(%arg1, %arg0, %[[ONE]]) <{constants = [2], function = @writes, resources = [1]}> :
// CHECK-NEXT: "tf.StatefulPartitionedCall"{{.*}}device = "/job:CPUs/device:GPU:0"
// CHECK-NEXT: "tf.StatefulPartitionedCall"{{.*}}_XlaMustCompile = false
func.func @main(%v: tensor<!tf_type.resource>, %x: tensor<f32>) {
  %one = "tf.Const"() {value = dense<1.0> : tensor<f32>} : () -> tensor<f32>
  "tf.StatefulPartitionedCall"(%x, %v, %one) {config = "", config_proto = "", executor_type = "", f = @writes, _XlaMustCompile = true, device = "/job:a/device:CPU:0"} : (tensor<f32>, tensor<!tf_type.resource>, tensor<f32>) -> ()
  "tf.StatefulPartitionedCall"(%x, %v, %one) {config = "", config_proto = "", executor_type = "", f = @writes, _XlaMustCompile = true, device = "/job:CPUs/device:GPU:0"} : (tensor<f32>, tensor<!tf_type.resource>, tensor<f32>) -> ()
  "tf.StatefulPartitionedCall"(%x, %v, %one) {config = "", config_proto = "", executor_type = "", f = @writes, _XlaMustCompile = false, device = "/device:CPU:0"} : (tensor<f32>, tensor<!tf_type.resource>, tensor<f32>) -> ()
  return
}
func.func private @writes(%x: tensor<f32>, %v: tensor<!tf_type.resource>, %y: tensor<f32>) {
  "tf.AssignVariableOp"(%v, %x) : (tensor<!tf_type.resource>, tensor<f32>) -> ()
  return
}
