// RUN: tfc-opt %s -tf-embedding-sequencing -split-input-file -verify-diagnostics \
// RUN:   | FileCheck %s --implicit-check-not=_embedding_pipelining

// Backward uses an argument, and one core value twice.
!t = tensor<i32>
func.func private @four_stages(%i: !t, %x: !t) -> (!t, !t) {
  "tf.TPUReplicateMetadata"() {_replication_info = "g", num_replicas = 2} : () -> ()
  %status = "tf.TPUCompilationResult"() {_tpu_compilation_status = "g"} : () -> tensor<!tf_type.string>
  %rows = "tf.Neg"(%x) {_embedding_pipelining = "forward", _replication_info = "g"} : (!t) -> !t
  %loss = "tf.Square"(%rows) {_replication_info = "g"} : (!t) -> !t
  %a = "tf.Mul"(%loss, %x) {_embedding_pipelining = "backward", _replication_info = "g"} : (!t, !t) -> !t
  %b = "tf.Sub"(%a, %loss) {_replication_info = "g"} : (!t, !t) -> !t
  %next = "tf.Abs"(%i) : (!t) -> !t
  return %next, %x : !t, !t
}
// CHECK-LABEL: func private @four_stages
// CHECK-NEXT: %[[NEXT:.*]] = "tf.StatefulPartitionedCall"(%arg0) {{.*}}@_func_non_tpu
// CHECK-NEXT: %[[ROWS:.*]]:2 = "tf.StatefulPartitionedCall"(%arg1) {{.*}}@_func_sc_forward
// CHECK-NEXT: %[[LOSS:.*]]:2 = "tf.StatefulPartitionedCall"(%[[ROWS]]#0, %[[ROWS]]#1) {{.*}}@_func_core_tpu
// CHECK-NEXT: "tf.StatefulPartitionedCall"(%arg1, %[[LOSS]]#0, %[[LOSS]]#1) {{.*}}@_func_sc_backward
// CHECK-NEXT: return %[[NEXT]], %arg1
// CHECK-LABEL: func private @_func_non_tpu
// CHECK-NEXT: "tf.Abs"(%arg0)
// CHECK-LABEL: func private @_func_sc_forward
// CHECK-NEXT: "tf.TPUReplicateMetadata"{{.*}}_replication_info = "g_func_sc_forward"
// CHECK-NEXT: "tf.TPUCompilationResult"() {_tpu_compilation_status = "g_func_sc_forward"}
// CHECK-NEXT: %[[NEG:.*]] = "tf.Neg"(%arg0) {_replication_info = "g_func_sc_forward"}
// CHECK-NEXT: %[[OUT:.*]]:2 = "tf.TPUReplicatedOutput"(%[[NEG]])
// CHECK-NEXT: return %[[OUT]]#0, %[[OUT]]#1
// CHECK-LABEL: func private @_func_sc_backward
// CHECK: %[[IN:.*]] = "tf.TPUReplicatedInput"(%arg1, %arg2)
// CHECK-NEXT: %[[MUL:.*]] = "tf.Mul"(%[[IN]], %arg0) {_replication_info = "g_func_sc_backward"}
// CHECK-NEXT: "tf.Sub"(%[[MUL]], %[[IN]])

// -----

// No host op, no compilation result, a returned forward value, and a name that is taken.
!t = tensor<i32>
func.func private @_func_non_tpu(%x: !t) -> (!t) {
  "tf.TPUReplicateMetadata"() {_replication_info = "g", num_replicas = 2} : () -> ()
  %rows = "tf.Neg"(%x) {_embedding_pipelining = "forward", _replication_info = "g"} : (!t) -> !t
  return %rows : !t
}
// CHECK-LABEL: func private @_func_non_tpu(%arg0
// CHECK-NEXT: "tf.StatefulPartitionedCall"() {{.*}}@_func_non_tpu_0
// CHECK-NEXT: %[[ROWS:.*]] = "tf.StatefulPartitionedCall"(%arg0) {{.*}}@_func_sc_forward
// CHECK: return %[[ROWS]]
// CHECK-LABEL: func private @_func_core_tpu
// CHECK-NEXT: return

// -----

!t = tensor<i32>
func.func private @captures(%x: !t) {
  "tf.TPUReplicateMetadata"() {_replication_info = "g", num_replicas = 1} : () -> ()
  %rows = "tf.Neg"(%x) {_embedding_pipelining = "forward", _replication_info = "g"} : (!t) -> !t
  %p = "tf.Const"() {_replication_info = "g", value = dense<true> : tensor<i1>} : () -> tensor<i1>
  %loss = "tf.IfRegion"(%p) ({
    "tf.Yield"(%rows) : (!t) -> ()
  }, {
    "tf.Yield"(%x) : (!t) -> ()
  }) {_replication_info = "g", is_stateless = true} : (tensor<i1>) -> !t
  return
}
// CHECK-LABEL: func private @captures
// CHECK: %[[ROWS:.*]] = "tf.StatefulPartitionedCall"(%arg0) {{.*}}@_func_sc_forward
// CHECK-NEXT: "tf.StatefulPartitionedCall"(%[[ROWS]], %arg0) {{.*}}@_func_core_tpu
// CHECK-LABEL: func private @_func_core_tpu
// CHECK: %[[IN:.*]] = "tf.TPUReplicatedInput"(%arg0)
// CHECK: "tf.Yield"(%[[IN]])
// CHECK: "tf.Yield"(%arg1)

// -----

// Each stage gets the table by itself, and a dynamic shape is marked again.
!t = tensor<i32>
!var = tensor<!tf_type.resource<tensor<i32>>>
func.func private @table(%v: !var, %x: !t) {
  "tf.TPUReplicateMetadata"() {_replication_info = "g", num_replicas = 2} : () -> ()
  %vt = "tf.TPUReplicatedInput"(%v) {is_packed = true} : (!var) -> !var
  %old = "tf.ReadVariableOp"(%vt) {_embedding_pipelining = "forward", _replication_info = "g"} : (!var) -> !t
  %dynamic = "tf.TPUAnnotateTensorsWithDynamicShape"(%x) {_embedding_pipelining = "forward", _replication_info = "g"} : (!t) -> !t
  %new = "tf.Sub"(%old, %dynamic) {_embedding_pipelining = "backward", _replication_info = "g"} : (!t, !t) -> !t
  "tf.AssignVariableOp"(%vt, %new) {_replication_info = "g"} : (!var, !t) -> ()
  return
}
// CHECK-LABEL: func private @table
// CHECK-LABEL: func private @_func_sc_forward
// CHECK: %[[TABLE:.*]] = "tf.TPUReplicatedInput"(%arg{{.}}) <{is_packed = true}>
// CHECK-NEXT: "tf.ReadVariableOp"(%[[TABLE]])
// CHECK-LABEL: func private @_func_sc_backward
// CHECK: %[[TABLE:.*]] = "tf.TPUReplicatedInput"(%arg{{.}}) <{is_packed = true}>
// CHECK-NEXT: %[[OLD:.*]] = "tf.TPUReplicatedInput"
// CHECK-NEXT: %[[IN:.*]] = "tf.TPUReplicatedInput"
// CHECK-NEXT: %[[DYNAMIC:.*]] = "tf.TPUAnnotateTensorsWithDynamicShape"(%[[IN]])
// CHECK-NEXT: %[[NEW:.*]] = "tf.Sub"(%[[OLD]], %[[DYNAMIC]])
// CHECK-NEXT: "tf.AssignVariableOp"(%[[TABLE]], %[[NEW]])

// -----

// The first read may run before the write of backward, but the second may not.
!t = tensor<i32>
!var = tensor<!tf_type.resource<tensor<i32>>>
func.func private @effects(%v: !var, %x: !t) {
  "tf.TPUReplicateMetadata"() {_replication_info = "g", num_replicas = 2} : () -> ()
  %before = "tf.ReadVariableOp"(%v) : (!var) -> !t
  %rows = "tf.Neg"(%x) {_embedding_pipelining = "forward", _replication_info = "g"} : (!t) -> !t
  "tf.AssignVariableOp"(%v, %rows) {_embedding_pipelining = "backward", _replication_info = "g"} : (!var, !t) -> ()
  %after = "tf.ReadVariableOp"(%v) : (!var) -> !t
  %sum = "tf.AddV2"(%before, %after) : (!t, !t) -> !t
  return
}
// CHECK-LABEL: func private @effects
// CHECK-LABEL: func private @_func_non_tpu
// CHECK-NEXT: %[[BEFORE:.*]] = "tf.ReadVariableOp"
// CHECK-NEXT: return %[[BEFORE]]
// CHECK-LABEL: func private @_func_sc_backward
// CHECK: "tf.AssignVariableOp"
// CHECK-NEXT: %[[AFTER:.*]] = "tf.ReadVariableOp"
// CHECK-NEXT: "tf.AddV2"(%arg{{.}}, %[[AFTER]])

// -----

!t = tensor<i32>
func.func private @status_used(%x: !t) {
  "tf.TPUReplicateMetadata"() {_replication_info = "g", num_replicas = 2} : () -> ()
  %status = "tf.TPUCompilationResult"() {_tpu_compilation_status = "g"} : () -> tensor<!tf_type.string>
  %rows = "tf.Neg"(%x) {_embedding_pipelining = "forward", _replication_info = "g"} : (!t) -> !t
  "tf.TPUCompileSucceededAssert"(%status) : (tensor<!tf_type.string>) -> ()
  return
}
// CHECK-LABEL: func private @status_used
// CHECK-LABEL: func private @_func_core_tpu
// CHECK: %[[STATUS:.*]] = "tf.TPUCompilationResult"
// CHECK-NEXT: "tf.TPUCompileSucceededAssert"(%[[STATUS]])

// -----

!t = tensor<i32>
func.func private @untagged(%x: !t) {
  "tf.TPUReplicateMetadata"() {_replication_info = "g", num_replicas = 2} : () -> ()
  %y = "tf.Neg"(%x) {_replication_info = "g"} : (!t) -> !t
  return
}
// CHECK-LABEL: func private @untagged
// CHECK-NEXT: "tf.TPUReplicateMetadata"
// CHECK-NEXT: "tf.Neg"(%arg0) {_replication_info = "g"}

// -----

// Forward and backward read their own copies of the status, so core does not return it for them.
// CHECK-LABEL: module @status_in_other_stages
// CHECK-LABEL: func private @_func_sc_forward() -> tensor<i32> {
// CHECK: %[[OWN:.*]] = "tf.TPUCompilationResult"
// CHECK-NEXT: "tf.StandIn"(%[[OWN]])
// CHECK-LABEL: func private @_func_core_tpu(%arg0: tensor<i32>) -> tensor<i32> {
// CHECK-LABEL: func private @_func_sc_backward(%arg0: tensor<i32>) {
// CHECK: %[[OWN:.*]] = "tf.TPUCompilationResult"
// CHECK: "tf.StandIn"(%{{.*}}, %[[OWN]])
!t = tensor<i32>
!text = tensor<!tf_type.string>
module @status_in_other_stages {
  func.func private @body() {
    "tf.TPUReplicateMetadata"() {_replication_info = "g", num_replicas = 1} : () -> ()
    %status = "tf.TPUCompilationResult"() {_tpu_compilation_status = "g"} : () -> !text
    %rows = "tf.StandIn"(%status) {_embedding_pipelining = "forward", _replication_info = "g"} : (!text) -> !t
    %loss = "tf.Abs"(%rows) {_replication_info = "g"} : (!t) -> !t
    "tf.StandIn"(%loss, %status) {_embedding_pipelining = "backward", _replication_info = "g"} : (!t, !text) -> ()
    return
  }
}
