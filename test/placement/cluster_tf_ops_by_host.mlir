// RUN: tfc-opt %s -cluster-tf-ops-by-host -split-input-file -verify-diagnostics | FileCheck %s

// CHECK-LABEL: func @f(
// CHECK-NEXT: "tf.NoOp"() {device = "/device:CPU:0"}
// CHECK-NEXT: tf_device.remote_run "/job:b" @f__job_b() : () -> ()
// CHECK-NEXT: %[[Y:.*]] = tf_device.remote_run "/job:a/task:1" @f__job_a_task_1(%arg0)
// CHECK-NEXT: return %[[Y]], %[[Y]]
// CHECK: func.func @f__job_a_task_1(%arg0: tensor<f32> {tf.device = "/job:a/task:1/device:CPU:0"}) -> (tensor<f32> {tf.device = "/job:a/task:1/device:GPU:0"}) attributes {host = "/job:a/task:1"}
// CHECK-NEXT: %[[NEG:.*]] = "tf.Neg"(%arg0)
// CHECK-NEXT: %[[SUM:.*]] = "tf_device.launch"
// CHECK-NEXT: "tf.AddV2"(%[[NEG]], %arg0)
// CHECK: return %[[SUM]]
// CHECK: func.func @f__job_b() attributes {host = "/job:b"}
// CHECK-NEXT: "tf.NoOp"
func.func @f(%x: tensor<f32> {tf.device = "/job:a/task:1/device:CPU:0"}) -> (tensor<f32>, tensor<f32>) {
  %0 = "tf.Neg"(%x) {device = "/job:a/task:1/device:CPU:0"} : (tensor<f32>) -> tensor<f32>
  "tf.NoOp"() {device = "/device:CPU:0"} : () -> ()
  "tf.NoOp"() {device = "/job:b"} : () -> ()
  %1 = "tf_device.launch"() ({
    %2 = "tf.AddV2"(%0, %x) : (tensor<f32>, tensor<f32>) -> tensor<f32>
    tf_device.return %2 : tensor<f32>
  }) {device = "/job:a/task:1/device:GPU:0"} : () -> tensor<f32>
  return %1, %1 : tensor<f32>, tensor<f32>
}

// -----
func.func @local_parameter(%x: tensor<f32>) {
  // expected-error @+1 {{'tf.Neg' op The operation that uses the operand is on a different host}}
  %0 = "tf.Neg"(%x) {device = "/job:a"} : (tensor<f32>) -> tensor<f32>
  return
}

// -----
func.func @remote_value(%x: tensor<f32> {tf.device = "/job:a"}) {
  %0 = "tf.Neg"(%x) {device = "/job:a"} : (tensor<f32>) -> tensor<f32>
  // expected-error @+1 {{does not support cross-host data transfer yet}}
  %1 = "tf.Abs"(%0) : (tensor<f32>) -> tensor<f32>
  return
}

// -----
func.func @several_blocks() {
  // expected-error @+1 {{is on a remote host, in a function of several blocks}}
  "tf.NoOp"() {device = "/job:a"} : () -> ()
  cf.br ^end
^end:
  return
}

// -----
// CHECK-LABEL: func @already_remote
// CHECK-NEXT: "tf.NoOp"
func.func @already_remote() attributes {host = "/job:a"} {
  "tf.NoOp"() {device = "/job:a"} : () -> ()
  return
}
