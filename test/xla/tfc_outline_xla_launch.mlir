// RUN: tfc-opt %s -tfc-outline-xla-launch -split-input-file -verify-diagnostics | FileCheck %s

// CHECK-LABEL: func @keeps_islands_and_control_edges
// CHECK: %[[WRITE:.*]] = tf_executor.island wraps "tf.AssignVariableOp"
// CHECK-NEXT: %[[Y:.*]], %{{.*}} = tf_executor.island(%[[WRITE]]) wraps "tf.XlaLaunch"(%arg1, %arg0) <{function = @outer, operandSegmentSizes = array<i32: 0, 1, 1>}> {device = ""} :
// CHECK-NEXT: tf_executor.fetch %[[Y]]
func.func @keeps_islands_and_control_edges(%v: tensor<!tf_type.resource>, %x: tensor<f32>) -> tensor<f32> {
  %r = tf_executor.graph {
    %c0 = tf_executor.island wraps "tf.AssignVariableOp"(%v, %x) : (tensor<!tf_type.resource>, tensor<f32>) -> ()
    %y, %c1 = tf_executor.island(%c0) wraps "tf.StatefulPartitionedCall"(%v, %x) {config = "", config_proto = "", executor_type = "", f = @outer, _XlaMustCompile = true, device = ""} : (tensor<!tf_type.resource>, tensor<f32>) -> tensor<f32>
    tf_executor.fetch %y : tensor<f32>
  }
  return %r : tensor<f32>
}
// CHECK: func private @outer(%arg0: tensor<f32>, %arg1: tensor<!tf_type.resource>)
// CHECK-NEXT: "tf.PartitionedCall"(%arg0) <{f = @inner}> {_XlaMustCompile = true}
func.func private @outer(%v: tensor<!tf_type.resource>, %x: tensor<f32>) -> tensor<f32> {
  %y = "tf.PartitionedCall"(%x) {f = @inner, _XlaMustCompile = true} : (tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}
func.func private @inner(tensor<f32>) -> tensor<f32>

// -----

// CHECK-LABEL: func @reached_both_ways
// CHECK-NEXT: call @both()
// CHECK-NEXT: "tf.XlaLaunch"() <{function = @compiled,
// CHECK-NEXT: "tf.XlaLaunch"() <{function = @both_0,
// CHECK: func private @compiled()
// CHECK-NEXT: call @both_0()
// CHECK: func private @both()
// CHECK-NEXT: call @launching()
// CHECK: func private @launching()
// CHECK-NEXT: "tf.XlaLaunch"() <{function = @leaf,
// CHECK: func private @both_0()
// CHECK-NEXT: call @launching_1()
// CHECK-NEXT: call @leaf()
// CHECK: func private @launching_1()
// CHECK-NEXT: "tf.PartitionedCall"() <{f = @leaf}> {_XlaMustCompile = true}
func.func @reached_both_ways() {
  func.call @both() : () -> ()
  "tf.PartitionedCall"() {f = @compiled, _XlaMustCompile = true} : () -> ()
  "tf.LegacyCall"() {f = @both, _xla_compile_device_type = "CPU"} : () -> ()
  return
}
func.func private @compiled() {
  func.call @both() : () -> ()
  return
}
func.func private @both() {
  func.call @launching() : () -> ()
  func.call @leaf() : () -> ()
  return
}
func.func private @launching() {
  "tf.PartitionedCall"() {f = @leaf, _XlaMustCompile = true} : () -> ()
  return
}
func.func private @leaf() {
  return
}

// -----

// CHECK-LABEL: func @nothing_to_do
// CHECK-NOT: tf.XlaLaunch
// expected-remark @+1 {{nothing to outline}}
module {
  func.func @nothing_to_do() {
    "tf.PartitionedCall"() {f = @leaf, _XlaMustCompile = false} : () -> ()
    "tf.PartitionedCall"() {f = @compiled, _XlaMustCompile = true, _tpu_replicate = "c"} : () -> ()
    func.call @compiled_entry() : () -> ()
    return
  }
  func.func @compiled_entry() attributes {tf._XlaMustCompile = true} {
    func.call @compiled() : () -> ()
    return
  }
  func.func private @compiled() {
    "tf.PartitionedCall"() {f = @leaf, _XlaMustCompile = true} : () -> ()
    return
  }
  func.func private @leaf()
}
