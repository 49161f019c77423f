// RUN: tfc-opt %s -tfrt-lower-tf-savedmodel=hoist-invariant-ops=true -split-input-file -verify-diagnostics | FileCheck %s
// RUN: tfc-opt %s -tfrt-lower-tf-savedmodel="hoist-invariant-ops=true fuse-get-resource-ops=false" -split-input-file -verify-diagnostics | FileCheck %s --check-prefix=UNFUSED

// CHECK-LABEL: func @_tfrt_resource_init()
// CHECK-NEXT: %[[V:.*]] = "tf.VarHandleOp"
// CHECK-NEXT: %[[C:.*]] = "tf.Const"
// CHECK-NEXT: "tf._TfrtSetResource"(%[[C]]) <{index = 1 : i64}> {device = "/job:localhost/replica:0/task:0/device:CPU:0"}
// CHECK-NEXT: %[[READ:.*]] = "tf.ReadVariableOp"(%[[V]])
// CHECK-NEXT: %[[NEG:.*]] = "tf.Neg"(%[[READ]])
// CHECK-NEXT: "tf._TfrtSetResource"(%[[NEG]]) <{index = 0 : i64}>
// CHECK-NEXT: return
// CHECK-LABEL: func @hoists
// CHECK-NEXT: %[[GOT:.*]]:2 = "tf._TfrtGetResource"() <{container = ["", ""], indices = [0, 1], shared_name = ["", ""]}>
// CHECK-NEXT: %[[SUM:.*]] = "tf.AddV2"(%arg0, %[[GOT]]#0)
// CHECK-NEXT: "tf_device.cluster"
// CHECK-NEXT: "tf.AddV2"(%[[SUM]], %[[GOT]]#1)
// UNFUSED-LABEL: func @hoists
// UNFUSED-NEXT: indices = [0]
// UNFUSED-NEXT: indices = [1]
func.func @hoists(%x: tensor<f32>) -> tensor<f32> {
  %v = "tf.VarHandleOp"() {shared_name = "v"} : () -> tensor<!tf_type.resource<tensor<f32>>>
  %0 = "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
  %1 = "tf.Neg"(%0) : (tensor<f32>) -> tensor<f32>
  %2 = "tf.AddV2"(%x, %1) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  %3 = "tf_device.cluster"() ({
    %c = "tf.Const"() {value = dense<2.0> : tensor<f32>} : () -> tensor<f32>
    %4 = "tf.AddV2"(%2, %c) : (tensor<f32>, tensor<f32>) -> tensor<f32>
    tf_device.return %4 : tensor<f32>
  }) : () -> tensor<f32>
  return %3 : tensor<f32>
}

// -----

func.func @writes(%x: tensor<f32>) {
  %a = "tf.VarHandleOp"() {shared_name = "identity"} : () -> tensor<!tf_type.resource<tensor<f32>>>
  %same = "tf.Identity"(%a) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<!tf_type.resource<tensor<f32>>>
  "tf.AssignVariableOp"(%same, %x) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
  %b = "tf.VarHandleOp"() {shared_name = "call"} : () -> tensor<!tf_type.resource<tensor<f32>>>
  "tf.PartitionedCall"(%x, %b) {f = @assign, config = "", config_proto = "", executor_type = ""} : (tensor<f32>, tensor<!tf_type.resource<tensor<f32>>>) -> ()
  %c = "tf.VarHandleOp"() {shared_name = "batch"} : () -> tensor<!tf_type.resource<tensor<f32>>>
  "tf.BatchFunction"(%x, %c) {f = @assign, num_batch_threads = 2, max_batch_size = 8, batch_timeout_micros = 500, operandSegmentSizes = array<i32: 1, 1>} : (tensor<f32>, tensor<!tf_type.resource<tensor<f32>>>) -> ()
  %d = "tf.VarHandleOp"() {shared_name = "spelling", device = "/cpu:0"} : () -> tensor<!tf_type.resource<tensor<f32>>>
  "tf.AssignVariableOp"(%d, %x) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
  %e = "tf.VarHandleOp"() {shared_name = "only_read"} : () -> tensor<!tf_type.resource<tensor<f32>>>
  "tf.BatchFunction"(%x, %e) {f = @read, num_batch_threads = 2, max_batch_size = 8, batch_timeout_micros = 500, operandSegmentSizes = array<i32: 1, 1>} : (tensor<f32>, tensor<!tf_type.resource<tensor<f32>>>) -> ()
  return
}
func.func private @assign(%x: tensor<f32>, %v: tensor<!tf_type.resource<tensor<f32>>>) {
  "tf.AssignVariableOp"(%v, %x) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
  return
}
func.func private @read(%x: tensor<f32>, %v: tensor<!tf_type.resource<tensor<f32>>>) {
  %0 = "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
  return
}
// CHECK-LABEL: func @written_through_identity
// CHECK-NEXT: %[[GOT:.*]] = "tf._TfrtGetResource"
// CHECK-NEXT: "tf.ReadVariableOp"(%[[GOT]])
func.func @written_through_identity() -> tensor<f32> {
  %v = "tf.VarHandleOp"() {shared_name = "identity"} : () -> tensor<!tf_type.resource<tensor<f32>>>
  %0 = "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
  return %0 : tensor<f32>
}
// CHECK-LABEL: func @written_through_call
// CHECK-NEXT: %[[GOT:.*]] = "tf._TfrtGetResource"
// CHECK-NEXT: "tf.ReadVariableOp"(%[[GOT]])
func.func @written_through_call() -> tensor<f32> {
  %v = "tf.VarHandleOp"() {shared_name = "call"} : () -> tensor<!tf_type.resource<tensor<f32>>>
  %0 = "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
  return %0 : tensor<f32>
}
// CHECK-LABEL: func @written_through_batch_op
// CHECK-NEXT: %[[GOT:.*]] = "tf._TfrtGetResource"
// CHECK-NEXT: "tf.ReadVariableOp"(%[[GOT]])
func.func @written_through_batch_op() -> tensor<f32> {
  %v = "tf.VarHandleOp"() {shared_name = "batch"} : () -> tensor<!tf_type.resource<tensor<f32>>>
  %0 = "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
  return %0 : tensor<f32>
}
// CHECK-LABEL: func @written_under_another_spelling
// CHECK-NEXT: %[[GOT:.*]] = "tf._TfrtGetResource"
// CHECK-NEXT: "tf.ReadVariableOp"(%[[GOT]])
func.func @written_under_another_spelling() -> tensor<f32> {
  %v = "tf.VarHandleOp"() {shared_name = "spelling", device = "/job:localhost/replica:0/task:0/device:CPU:0"} : () -> tensor<!tf_type.resource<tensor<f32>>>
  %0 = "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
  return %0 : tensor<f32>
}
// CHECK-LABEL: func @written_on_another_device
// CHECK-NEXT: %[[GOT:.*]] = "tf._TfrtGetResource"
// CHECK-NEXT: return %[[GOT]]
func.func @written_on_another_device() -> tensor<f32> {
  %v = "tf.VarHandleOp"() {shared_name = "spelling", device = "/device:GPU:0"} : () -> tensor<!tf_type.resource<tensor<f32>>>
  %0 = "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
  return %0 : tensor<f32>
}
// CHECK-LABEL: func @read_through_batch_op
// CHECK-NEXT: %[[GOT:.*]] = "tf._TfrtGetResource"
// CHECK-NEXT: return %[[GOT]]
func.func @read_through_batch_op() -> tensor<f32> {
  %v = "tf.VarHandleOp"() {shared_name = "only_read"} : () -> tensor<!tf_type.resource<tensor<f32>>>
  %0 = "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
  return %0 : tensor<f32>
}

// -----

// CHECK-LABEL: func @stays
// CHECK-NEXT: %[[C:.*]] = "tf._TfrtGetResource"
// CHECK-NEXT: "tf.VarHandleOp"
// CHECK-NEXT: "tf.PartitionedCall"(%[[C]])
// CHECK-NEXT: "tf.XlaLaunchV2"
// CHECK-NEXT: "tf.If"
// CHECK-NEXT: "tf.IfRegion"
// CHECK-NEXT: "tf.Neg"(%[[C]])
func.func @stays(%p: tensor<i1>) {
  %c = "tf.Const"() {value = dense<2.0> : tensor<f32>} : () -> tensor<f32>
  %anonymous = "tf.VarHandleOp"() {shared_name = "cd2c89b7-88b7-44c8-ad83-06c2a9158347"} : () -> tensor<!tf_type.resource<tensor<f32>>>
  %0 = "tf.PartitionedCall"(%c) {f = @callee, config = "", config_proto = "", executor_type = ""} : (tensor<f32>) -> tensor<f32>
  %1 = "tf.XlaLaunchV2"() {function = @compiled, constants = [], resources = []} : () -> tensor<f32>
  %2 = "tf.If"(%p) {then_branch = @branch, else_branch = @branch, is_stateless = true} : (tensor<i1>) -> tensor<f32>
  %3 = "tf.IfRegion"(%p) ({
    %4 = "tf.Neg"(%c) : (tensor<f32>) -> tensor<f32>
    "tf.Yield"(%4) : (tensor<f32>) -> ()
  }, {
    "tf.Yield"(%c) : (tensor<f32>) -> ()
  }) {is_stateless = true} : (tensor<i1>) -> tensor<f32>
  return
}
func.func private @callee(%x: tensor<f32>) -> tensor<f32> {
  return %x : tensor<f32>
}
// CHECK-LABEL: func private @compiled
// CHECK-NEXT: "tf.Const"
func.func private @compiled() -> tensor<f32> {
  %c = "tf.Const"() {value = dense<3.0> : tensor<f32>} : () -> tensor<f32>
  return %c : tensor<f32>
}
// CHECK-LABEL: func private @branch
// CHECK-NEXT: %[[C:.*]] = "tf._TfrtGetResource"
// CHECK-NEXT: "tf.Neg"(%[[C]])
func.func private @branch() -> tensor<f32> {
  %c = "tf.Const"() {value = dense<4.0> : tensor<f32>} : () -> tensor<f32>
  %0 = "tf.Neg"(%c) : (tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}
// CHECK-LABEL: func @launched
// CHECK-NEXT: "tf_device.launch"
// CHECK-NEXT: "tf.VarHandleOp"
func.func @launched() {
  "tf_device.launch"() <{device = "/GPU:0"}> ({
    %v = "tf.VarHandleOp"() {shared_name = "v"} : () -> tensor<!tf_type.resource<tensor<f32>>>
    tf_device.return
  }) : () -> ()
  return
}
// CHECK-LABEL: func @on_tpu
// CHECK-NEXT: "tf.Const"
func.func @on_tpu() -> tensor<f32> {
  %c = "tf.Const"() {value = dense<5.0> : tensor<f32>} : () -> tensor<f32>
  %0 = "tf.Neg"(%c) {_tpu_replicate = "cluster"} : (tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}

// -----

// CHECK-LABEL: func @setup
// CHECK-NEXT: "tf.VarHandleOp"
// CHECK-LABEL: func private @case_of_initializer
// CHECK-NEXT: "tf.Const"
// CHECK-LABEL: func @serve
// CHECK-NEXT: %[[GOT:.*]] = "tf._TfrtGetResource"
// CHECK-NEXT: return %[[GOT]]
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = [@init]} : () -> ()
  func.func @init() attributes {tf_saved_model.exported_names = ["setup"]} {
    %v = "tf.VarHandleOp"() {shared_name = "v"} : () -> tensor<!tf_type.resource<tensor<f32>>>
    %i = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
    %0 = "tf.Case"(%i) {branches = [@case_of_initializer], is_stateless = true} : (tensor<i32>) -> tensor<f32>
    "tf.AssignVariableOp"(%v, %0) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
    return
  }
  func.func private @case_of_initializer() -> tensor<f32> {
    %c = "tf.Const"() {value = dense<1.0> : tensor<f32>} : () -> tensor<f32>
    return %c : tensor<f32>
  }
  func.func @f() -> (tensor<f32> {tf_saved_model.index_path = []}) attributes {tf_saved_model.exported_names = ["serve"]} {
    %v = "tf.VarHandleOp"() {shared_name = "v"} : () -> tensor<!tf_type.resource<tensor<f32>>>
    %0 = "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
    return %0 : tensor<f32>
  }
}

// -----

// expected-error @+1 {{hoisting needs the name @_tfrt_resource_init}}
func.func private @_tfrt_resource_init()
