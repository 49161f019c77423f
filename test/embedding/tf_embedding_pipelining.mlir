// execution.mlir runs pipelined loops. This file pins their form, and what is refused.
// RUN: tfc-opt %s -tf-embedding-pipelining -split-input-file -verify-diagnostics | FileCheck %s

!t = tensor<i32>
module @form {
  func.func @main(%n: !t) -> (!t, !t) {
    %i = "tf.Const"() {value = dense<0> : !t} : () -> !t
    %r:2 = "tf.While"(%i, %n) {body = @body, cond = @cond, is_stateless = false, parallel_iterations = 3} : (!t, !t) -> (!t, !t)
    return %r#0, %r#1 : !t, !t
  }
  func.func private @cond(%i: !t, %n: !t) -> tensor<i1> {
    %go = "tf.Less"(%i, %n) : (!t, !t) -> tensor<i1>
    return %go : tensor<i1>
  }
  func.func private @body(%i: !t, %n: !t) -> (!t, !t) {
    "tf.TPUReplicateMetadata"() {_replication_info = "g", num_replicas = 2} : () -> ()
    %status = "tf.TPUCompilationResult"() {_tpu_compilation_status = "g"} : () -> tensor<!tf_type.string>
    %one = "tf.Const"() {value = dense<1> : !t} : () -> !t
    %next = "tf.AddV2"(%i, %one) : (!t, !t) -> !t
    %rows = "tf.Neg"(%i) {_embedding_pipelining = "forward", _replication_info = "g"} : (!t) -> !t
    %loss = "tf.Square"(%rows) {_replication_info = "g"} : (!t) -> !t
    %grad = "tf.Abs"(%loss) {_embedding_pipelining = "backward", _replication_info = "g"} : (!t) -> !t
    return %next, %n : !t, !t
  }
}
// CHECK-LABEL: module @form
// CHECK: %[[C0:.*]] = "tf.StatefulPartitionedCall"(%[[I0:.*]], %arg0) {{.*}}@cond
// CHECK-NEXT: "tf.IfRegion"(%[[C0]])
// CHECK-NEXT: %[[I1:.*]] = "tf.StatefulPartitionedCall"(%[[I0]]) {{.*}}@non_tpu
// CHECK-NEXT: %[[T0:.*]]:2 = "tf.StatefulPartitionedCall"(%[[I0]]) {{.*}}@start_step_0
// CHECK-NEXT: %[[C1:.*]] = "tf.StatefulPartitionedCall"(%[[I1]], %arg0) {{.*}}@cond
// CHECK-NEXT: "tf.IfRegion"(%[[C1]])
// CHECK-NEXT: %[[I2:.*]] = "tf.StatefulPartitionedCall"(%[[I1]]) {{.*}}@non_tpu
// CHECK-NEXT: %[[F1:.*]]:2 = "tf.StatefulPartitionedCall"(%[[I1]]) {{.*}}@start_step_1
// CHECK-NEXT: %[[C2:.*]] = "tf.StatefulPartitionedCall"(%[[I2]], %arg0) {{.*}}@cond
// CHECK-NEXT: %[[W:.*]]:7 = "tf.While"(%[[I2]], %arg0, %[[F1]]#0, %[[F1]]#1, %[[T0]]#0, %[[T0]]#1, %[[C2]]) {{.*}}parallel_iterations = 3
// CHECK-NEXT: (%[[W]]#4, %[[W]]#5) {{.*}}@finish_step_nm2
// CHECK-NEXT: (%[[W]]#2, %[[W]]#3) {{.*}}@finish_step_nm1
// CHECK-NEXT: "tf.Yield"(%[[W]]#0, %[[W]]#1)
// CHECK-NEXT: }, {
// CHECK-NEXT: (%[[T0]]#0, %[[T0]]#1) {{.*}}@finish_step_nm2
// CHECK-NEXT: "tf.Yield"(%[[I1]], %arg0)
// CHECK: "tf.Yield"(%[[I0]], %arg0)
// CHECK-NOT: @body
// CHECK-LABEL: func private @start_step_0
// CHECK-NEXT: "tf.TPUReplicateMetadata"{{.*}}"start_step_0_repl_info"
// CHECK-NEXT: "tf.TPUCompilationResult"{{.*}}"start_step_0_repl_info"
// CHECK-NEXT: %[[ROWS:.*]] = "tf.Neg"(%arg0) {_replication_info = "start_step_0_repl_info"}
// CHECK-NEXT: "tf.Square"(%[[ROWS]])

// -----

// Forward and backward share a table, which enters the new body once.
!t = tensor<i32>
!var = tensor<!tf_type.resource<tensor<i32>>>
module @table {
  func.func @main(%n: !t) -> (!t, !t, !var) {
    %i = "tf.Const"() {value = dense<0> : !t} : () -> !t
    %v = "tf.VarHandleOp"() {container = "", shared_name = "v"} : () -> !var
    %r:3 = "tf.While"(%i, %n, %v) {body = @body, cond = @cond, is_stateless = false} : (!t, !t, !var) -> (!t, !t, !var)
    return %r#0, %r#1, %r#2 : !t, !t, !var
  }
  func.func private @cond(%i: !t, %n: !t, %v: !var) -> tensor<i1> {
    %go = "tf.Less"(%i, %n) : (!t, !t) -> tensor<i1>
    return %go : tensor<i1>
  }
  func.func private @body(%i: !t, %n: !t, %v: !var) -> (!t, !t, !var) {
    "tf.TPUReplicateMetadata"() {_replication_info = "g", num_replicas = 2} : () -> ()
    %one = "tf.Const"() {value = dense<1> : !t} : () -> !t
    %next = "tf.AddV2"(%i, %one) : (!t, !t) -> !t
    %vt = "tf.TPUReplicatedInput"(%v) {is_packed = true} : (!var) -> !var
    %rows = "tf.ReadVariableOp"(%vt) {_embedding_pipelining = "forward", _replication_info = "g"} : (!var) -> !t
    "tf.AssignVariableOp"(%vt, %rows) {_embedding_pipelining = "backward", _replication_info = "g"} : (!var, !t) -> ()
    return %next, %n, %v : !t, !t, !var
  }
}
// CHECK-LABEL: module @table
// CHECK-LABEL: func private @new_while_body
// CHECK: %[[TABLE:.*]] = "tf.TPUReplicatedInput"(%arg2) <{is_packed = true}>
// CHECK: "tf.AssignVariableOp"(%[[TABLE]],
// CHECK: "tf.ReadVariableOp"(%[[TABLE]])

// -----

// Both ids get the offset of their step, though one is core's.
!t = tensor<i32>
module @iteration_ids {
  func.func @main(%n: !t) -> (!t, !t) {
    %i = "tf.Const"() {value = dense<0> : !t} : () -> !t
    %r:2 = "tf.While"(%i, %n) {body = @body, cond = @cond, is_stateless = false} : (!t, !t) -> (!t, !t)
    return %r#0, %r#1 : !t, !t
  }
  func.func private @cond(%i: !t, %n: !t) -> tensor<i1> {
    %go = "tf.Less"(%i, %n) : (!t, !t) -> tensor<i1>
    return %go : tensor<i1>
  }
  func.func private @body(%i: !t, %n: !t) -> (!t, !t) {
    "tf.TPUReplicateMetadata"() {_replication_info = "g", num_replicas = 2} : () -> ()
    %one = "tf.Const"() {value = dense<1> : !t} : () -> !t
    %next = "tf.AddV2"(%i, %one) : (!t, !t) -> !t
    %id = "tf.GlobalIterId"() {_embedding_pipelining = "forward", _replication_info = "g"} : () -> tensor<i64>
    %late = "tf.GlobalIterId"() {_replication_info = "g"} : () -> tensor<i64>
    %sum = "tf.Sub"(%id, %late) {_replication_info = "g"} : (tensor<i64>, tensor<i64>) -> tensor<i64>
    return %next, %n : !t, !t
  }
}
// CHECK-LABEL: module @iteration_ids
// CHECK-LABEL: func private @start_step_0
// CHECK: %[[ID:.*]] = "tf.GlobalIterId"
// CHECK-NEXT: %[[SHIFT:.*]] = "tf.Const"() <{value = dense<-2> : tensor<i64>}> {_replication_info = "start_step_0_repl_info"}
// CHECK-NEXT: "tf.AddV2"(%[[ID]], %[[SHIFT]])
// CHECK: "tf.GlobalIterId"
// CHECK-NEXT: dense<-2>
// CHECK-LABEL: func private @start_step_1
// CHECK: %[[ID:.*]] = "tf.GlobalIterId"
// CHECK-NEXT: %[[SHIFT:.*]] = "tf.Const"() <{value = dense<-1> : tensor<i64>}> {_replication_info = "start_step_1_repl_info"}
// CHECK-NEXT: "tf.AddV2"(%[[ID]], %[[SHIFT]])
// CHECK: "tf.GlobalIterId"
// CHECK-NEXT: dense<-1>
// CHECK-LABEL: func private @new_while_body
// CHECK: %[[ID:.*]] = "tf.GlobalIterId"
// CHECK-NEXT: %[[SHIFT:.*]] = "tf.Const"() <{value = dense<0> : tensor<i64>}> {_replication_info = "new_while_body_repl_info"}
// CHECK-NEXT: "tf.AddV2"(%[[ID]], %[[SHIFT]])
// CHECK: "tf.GlobalIterId"
// CHECK-NEXT: dense<0>

// -----

// Core takes the handle itself, and so does not pull the call out of the host stage.
!t = tensor<i32>
!var = tensor<!tf_type.resource<tensor<i32>>>
module @returned_handle {
  func.func @main(%n: !t) -> (!t, !t, !var) {
    %i = "tf.Const"() {value = dense<0> : !t} : () -> !t
    %v = "tf.VarHandleOp"() {container = "", shared_name = "v"} : () -> !var
    %r:3 = "tf.While"(%i, %n, %v) {body = @body, cond = @cond, is_stateless = false} : (!t, !t, !var) -> (!t, !t, !var)
    return %r#0, %r#1, %r#2 : !t, !t, !var
  }
  func.func private @cond(%i: !t, %n: !t, %v: !var) -> tensor<i1> {
    %go = "tf.Less"(%i, %n) : (!t, !t) -> tensor<i1>
    return %go : tensor<i1>
  }
  func.func private @body(%i: !t, %n: !t, %v: !var) -> (!t, !t, !var) {
    "tf.TPUReplicateMetadata"() {_replication_info = "g", num_replicas = 2} : () -> ()
    %one = "tf.Const"() {value = dense<1> : !t} : () -> !t
    %next = "tf.AddV2"(%i, %one) : (!t, !t) -> !t
    %rows = "tf.Neg"(%i) {_embedding_pipelining = "forward", _replication_info = "g"} : (!t) -> !t
    %vsame = "tf.StatefulPartitionedCall"(%v) {config = "", config_proto = "", executor_type = "", f = @same} : (!var) -> !var
    %w = "tf.ReadVariableOp"(%vsame) {_replication_info = "g"} : (!var) -> !t
    return %next, %n, %v : !t, !t, !var
  }
  func.func private @same(%v: !var) -> !var {
    return %v : !var
  }
}
// CHECK-LABEL: module @returned_handle
// CHECK-LABEL: func private @non_tpu
// CHECK: f = @same
// CHECK-LABEL: func private @start_step_0
// CHECK: "tf.ReadVariableOp"(%arg1)

// -----

!t = tensor<i32>
module @sequential {
  func.func @main(%n: !t) -> (!t, !t) {
    %i = "tf.Const"() {value = dense<0> : !t} : () -> !t
    %r:2 = "tf.While"(%i, %n) {body = @body, cond = @cond, is_stateless = false} : (!t, !t) -> (!t, !t)
    return %r#0, %r#1 : !t, !t
  }
  func.func private @cond(%i: !t, %n: !t) -> tensor<i1> {
    %go = "tf.Less"(%i, %n) : (!t, !t) -> tensor<i1>
    return %go : tensor<i1>
  }
  func.func private @body(%i: !t, %n: !t) -> (!t, !t) {
    "tf.TPUReplicateMetadata"() {_replication_info = "g", num_replicas = 2} : () -> ()
    %one = "tf.Const"() {value = dense<1> : !t} : () -> !t
    %next = "tf.AddV2"(%i, %one) : (!t, !t) -> !t
    %rows = "tf.Neg"(%i) {_embedding_pipelining = "forward", _replication_info = "g"} : (!t) -> !t
    %grad = "tf.Abs"(%rows) {_embedding_pipelining = "backward_sequential", _replication_info = "g"} : (!t) -> !t
    return %next, %n : !t, !t
  }
}
// CHECK-LABEL: module @sequential
// CHECK: "tf.While"{{.*}}body = @body
// CHECK: "tf.Neg"(%arg0) {_embedding_pipelining = "forward"

// -----

!t = tensor<i32>
!var = tensor<!tf_type.resource<tensor<i32>>>
module @summary {
  func.func @main(%n: !t) -> (!t, !t, !var) {
    %i = "tf.Const"() {value = dense<0> : !t} : () -> !t
    %v = "tf.VarHandleOp"() {container = "", shared_name = "v"} : () -> !var
    %r:3 = "tf.While"(%i, %n, %v) {body = @body, cond = @cond, is_stateless = false} : (!t, !t, !var) -> (!t, !t, !var)
    return %r#0, %r#1, %r#2 : !t, !t, !var
  }
  func.func private @cond(%i: !t, %n: !t, %v: !var) -> tensor<i1> {
    %go = "tf.Less"(%i, %n) : (!t, !t) -> tensor<i1>
    return %go : tensor<i1>
  }
  func.func private @body(%i: !t, %n: !t, %v: !var) -> (!t, !t, !var) {
    "tf.TPUReplicateMetadata"() {_replication_info = "g", num_replicas = 2} : () -> ()
    %one = "tf.Const"() {value = dense<1> : !t} : () -> !t
    %next = "tf.AddV2"(%i, %one) : (!t, !t) -> !t
    %rows = "tf.Neg"(%i) {_embedding_pipelining = "forward", _replication_info = "g"} : (!t) -> !t
    %step = "tf.Const"() {value = dense<0> : tensor<i64>} : () -> tensor<i64>
    %tag = "tf.Const"() {value = dense<"t"> : tensor<!tf_type.string>} : () -> tensor<!tf_type.string>
    "tf.WriteSummary"(%v, %step, %i, %tag, %tag) : (!var, tensor<i64>, !t, tensor<!tf_type.string>, tensor<!tf_type.string>) -> ()
    return %next, %n, %v : !t, !t, !var
  }
}
// CHECK-LABEL: module @summary
// CHECK: "tf.While"{{.*}}body = @body
// CHECK: "tf.Neg"(%arg0) {_embedding_pipelining = "forward"

// -----

!t = tensor<i32>
module @late_condition {
  func.func @main(%n: !t) -> (!t, !t) {
    %i = "tf.Const"() {value = dense<0> : !t} : () -> !t
    // expected-warning @+1 {{not pipelined, because its condition depends on the dense or the backward stage}}
    %r:2 = "tf.While"(%i, %n) {body = @body, cond = @cond, is_stateless = false} : (!t, !t) -> (!t, !t)
    return %r#0, %r#1 : !t, !t
  }
  func.func private @cond(%i: !t, %n: !t) -> tensor<i1> {
    %go = "tf.Less"(%i, %n) : (!t, !t) -> tensor<i1>
    return %go : tensor<i1>
  }
  func.func private @body(%i: !t, %n: !t) -> (!t, !t) {
    "tf.TPUReplicateMetadata"() {_replication_info = "g", num_replicas = 2} : () -> ()
    %rows = "tf.Neg"(%i) {_embedding_pipelining = "forward", _replication_info = "g"} : (!t) -> !t
    %next = "tf.Abs"(%rows) {_replication_info = "g"} : (!t) -> !t
    return %next, %n : !t, !t
  }
}
// CHECK-LABEL: module @late_condition
// CHECK: "tf.While"{{.*}}body = @body
// CHECK: "tf.Neg"(%arg0) {_embedding_pipelining = "forward"

// -----

!t = tensor<i32>
!var = tensor<!tf_type.resource<tensor<i32>>>
module @shared_resource {
  func.func @main(%n: !t) -> (!t, !t, !var) {
    %i = "tf.Const"() {value = dense<0> : !t} : () -> !t
    %v = "tf.VarHandleOp"() {container = "", shared_name = "v"} : () -> !var
    // expected-warning @+1 {{not pipelined, because the host stage and the backward stage use one resource}}
    %r:3 = "tf.While"(%i, %n, %v) {body = @body, cond = @cond, is_stateless = false} : (!t, !t, !var) -> (!t, !t, !var)
    return %r#0, %r#1, %r#2 : !t, !t, !var
  }
  func.func private @cond(%i: !t, %n: !t, %v: !var) -> tensor<i1> {
    %go = "tf.Less"(%i, %n) : (!t, !t) -> tensor<i1>
    return %go : tensor<i1>
  }
  func.func private @body(%i: !t, %n: !t, %v: !var) -> (!t, !t, !var) {
    "tf.TPUReplicateMetadata"() {_replication_info = "g", num_replicas = 2} : () -> ()
    %one = "tf.Const"() {value = dense<1> : !t} : () -> !t
    %next = "tf.AddV2"(%i, %one) : (!t, !t) -> !t
    %rows = "tf.Neg"(%i) {_embedding_pipelining = "forward", _replication_info = "g"} : (!t) -> !t
    %old = "tf.ReadVariableOp"(%v) : (!var) -> !t
    "tf.AssignVariableOp"(%v, %rows) {_embedding_pipelining = "backward", _replication_info = "g"} : (!var, !t) -> ()
    return %next, %n, %v : !t, !t, !var
  }
}

// -----

!t = tensor<i32>
module @late_id {
  func.func @main(%n: !t) -> (!t, !t) {
    %i = "tf.Const"() {value = dense<0> : !t} : () -> !t
    // expected-warning @+1 {{not pipelined, because a tf.GlobalIterId cannot move to the forward stage}}
    %r:2 = "tf.While"(%i, %n) {body = @body, cond = @cond, is_stateless = false} : (!t, !t) -> (!t, !t)
    return %r#0, %r#1 : !t, !t
  }
  func.func private @cond(%i: !t, %n: !t) -> tensor<i1> {
    %go = "tf.Less"(%i, %n) : (!t, !t) -> tensor<i1>
    return %go : tensor<i1>
  }
  func.func private @body(%i: !t, %n: !t) -> (!t, !t) {
    "tf.TPUReplicateMetadata"() {_replication_info = "g", num_replicas = 2} : () -> ()
    %one = "tf.Const"() {value = dense<1> : !t} : () -> !t
    %next = "tf.AddV2"(%i, %one) : (!t, !t) -> !t
    %rows = "tf.Neg"(%i) {_embedding_pipelining = "forward", _replication_info = "g"} : (!t) -> !t
    %id = "tf.GlobalIterId"() : () -> tensor<i64>
    %late = "tf.Neg"(%id) {_replication_info = "g"} : (tensor<i64>) -> tensor<i64>
    return %next, %n : !t, !t
  }
}

// -----

!t = tensor<i32>
module @carries_forward {
  func.func @main(%n: !t) -> (!t, !t) {
    %i = "tf.Const"() {value = dense<0> : !t} : () -> !t
    %r:2 = "tf.While"(%i, %n) {body = @body, cond = @cond, is_stateless = false} : (!t, !t) -> (!t, !t)
    return %r#0, %r#1 : !t, !t
  }
  func.func private @cond(%i: !t, %n: !t) -> tensor<i1> {
    %go = "tf.Less"(%i, %n) : (!t, !t) -> tensor<i1>
    return %go : tensor<i1>
  }
  // expected-error @+1 {{Unexpected loop carried variable dependency on sc_forward}}
  func.func private @body(%i: !t, %n: !t) -> (!t, !t) {
    "tf.TPUReplicateMetadata"() {_replication_info = "g", num_replicas = 2} : () -> ()
    %rows = "tf.Neg"(%i) {_embedding_pipelining = "forward", _replication_info = "g"} : (!t) -> !t
    return %rows, %n : !t, !t
  }
}

// -----

!t = tensor<i32>
module @carries_backward {
  func.func @main(%n: !t) -> (!t, !t) {
    %i = "tf.Const"() {value = dense<0> : !t} : () -> !t
    %r:2 = "tf.While"(%i, %n) {body = @body, cond = @cond, is_stateless = false} : (!t, !t) -> (!t, !t)
    return %r#0, %r#1 : !t, !t
  }
  func.func private @cond(%i: !t, %n: !t) -> tensor<i1> {
    %go = "tf.Less"(%i, %n) : (!t, !t) -> tensor<i1>
    return %go : tensor<i1>
  }
  // expected-error @+1 {{Unexpected loop carried variable dependency on sc_backward}}
  func.func private @body(%i: !t, %n: !t) -> (!t, !t) {
    "tf.TPUReplicateMetadata"() {_replication_info = "g", num_replicas = 2} : () -> ()
    %rows = "tf.Neg"(%i) {_embedding_pipelining = "forward", _replication_info = "g"} : (!t) -> !t
    %grad = "tf.Abs"(%rows) {_embedding_pipelining = "backward", _replication_info = "g"} : (!t) -> !t
    return %grad, %n : !t, !t
  }
}

// -----

!t = tensor<i32>
module @host_feeds_backward {
  func.func @main(%n: !t) -> (!t, !t) {
    %i = "tf.Const"() {value = dense<0> : !t} : () -> !t
    %r:2 = "tf.While"(%i, %n) {body = @body, cond = @cond, is_stateless = false} : (!t, !t) -> (!t, !t)
    return %r#0, %r#1 : !t, !t
  }
  func.func private @cond(%i: !t, %n: !t) -> tensor<i1> {
    %go = "tf.Less"(%i, %n) : (!t, !t) -> tensor<i1>
    return %go : tensor<i1>
  }
  // expected-error @+1 {{Unknown op source for operand}}
  func.func private @body(%i: !t, %n: !t) -> (!t, !t) {
    "tf.TPUReplicateMetadata"() {_replication_info = "g", num_replicas = 2} : () -> ()
    %one = "tf.Const"() {value = dense<1> : !t} : () -> !t
    %next = "tf.AddV2"(%i, %one) : (!t, !t) -> !t
    %rows = "tf.Neg"(%i) {_embedding_pipelining = "forward", _replication_info = "g"} : (!t) -> !t
    %grad = "tf.Sub"(%rows, %next) {_embedding_pipelining = "backward", _replication_info = "g"} : (!t, !t) -> !t
    return %next, %n : !t, !t
  }
}

// -----

!t = tensor<i32>
module @two_loops {
  func.func @main(%n: !t) -> (!t, !t) {
    %i = "tf.Const"() {value = dense<0> : !t} : () -> !t
    %r:2 = "tf.While"(%i, %n) {body = @body, cond = @cond, is_stateless = false} : (!t, !t) -> (!t, !t)
    // expected-error @+1 {{multiple users of function.}}
    %s:2 = "tf.While"(%i, %n) {body = @body, cond = @cond, is_stateless = false} : (!t, !t) -> (!t, !t)
    return %r#0, %r#1 : !t, !t
  }
  func.func private @cond(%i: !t, %n: !t) -> tensor<i1> {
    %go = "tf.Less"(%i, %n) : (!t, !t) -> tensor<i1>
    return %go : tensor<i1>
  }
  func.func private @body(%i: !t, %n: !t) -> (!t, !t) {
    "tf.TPUReplicateMetadata"() {_replication_info = "g", num_replicas = 2} : () -> ()
    %one = "tf.Const"() {value = dense<1> : !t} : () -> !t
    %next = "tf.AddV2"(%i, %one) : (!t, !t) -> !t
    %rows = "tf.Neg"(%i) {_embedding_pipelining = "forward", _replication_info = "g"} : (!t) -> !t
    return %next, %n : !t, !t
  }
}

// -----

!t = tensor<i32>
// expected-error @+1 {{unable to find while body user.}}
func.func private @body(%x: !t) {
  "tf.TPUReplicateMetadata"() {_replication_info = "g", num_replicas = 2} : () -> ()
  %rows = "tf.Neg"(%x) {_embedding_pipelining = "forward", _replication_info = "g"} : (!t) -> !t
  return
}

// -----

!t = tensor<i32>
func.func private @cond(%x: !t) -> !t {
  return %x : !t
}
func.func private @body(%x: !t) -> !t {
  "tf.TPUReplicateMetadata"() {_replication_info = "g", num_replicas = 1} : () -> ()
  %rows = "tf.Neg"(%x) {_embedding_pipelining = "forward", _replication_info = "g"} : (!t) -> !t
  // expected-error @+1 {{is within its own body}}
  %y = "tf.While"(%x) {body = @body, cond = @cond, is_stateless = false} : (!t) -> !t
  return %y : !t
}

// -----

!t = tensor<i32>
// expected-error @+1 {{@body has no tf.TPUReplicateMetadata}}
func.func private @body(%x: !t) {
  %rows = "tf.Neg"(%x) {_embedding_pipelining = "forward", _replication_info = "g"} : (!t) -> !t
  return
}

// -----

// The host stage has no op.
// CHECK-LABEL: module @without_host
// CHECK: "tf.While"({{.*}}body = @new_while_body
!t = tensor<i32>
module @without_host {
  func.func @main(%x: !t) -> !t {
    %y = "tf.While"(%x) {body = @body, cond = @cond, is_stateless = false} : (!t) -> !t
    return %y : !t
  }
  func.func private @cond(%x: !t) -> !t {
    return %x : !t
  }
  func.func private @body(%x: !t) -> !t {
    "tf.TPUReplicateMetadata"() {_replication_info = "g", num_replicas = 1} : () -> ()
    %rows = "tf.Neg"(%x) {_embedding_pipelining = "forward", _replication_info = "g"} : (!t) -> !t
    %loss = "tf.Abs"(%rows) {_replication_info = "g"} : (!t) -> !t
    "tf.StandIn"(%loss, %x) {_embedding_pipelining = "backward", _replication_info = "g"} : (!t, !t) -> ()
    return %x : !t
  }
}

// -----

// A public body keeps its ops, and the last step gets copies.
// CHECK-LABEL: module @public_body
// CHECK-LABEL: func @body(
// CHECK: %[[LOSS:.*]] = "tf.Abs"
// CHECK-NEXT: "tf.TPUReplicatedOutput"(%[[LOSS]])
// CHECK: "tf.StandIn"
// CHECK-LABEL: func private @finish_step_nm1(
// CHECK: %[[COPY:.*]] = "tf.Abs"
// CHECK-NEXT: "tf.StandIn"(%[[COPY]])
!t = tensor<i32>
module @public_body {
  func.func @main(%x: !t) -> !t {
    %y = "tf.While"(%x) {body = @body, cond = @cond, is_stateless = false} : (!t) -> !t
    return %y : !t
  }
  func.func private @cond(%x: !t) -> !t {
    return %x : !t
  }
  func.func @body(%x: !t) -> !t {
    "tf.TPUReplicateMetadata"() {_replication_info = "g", num_replicas = 1} : () -> ()
    %rows = "tf.Neg"(%x) {_embedding_pipelining = "forward", _replication_info = "g"} : (!t) -> !t
    %loss = "tf.Abs"(%rows) {_replication_info = "g"} : (!t) -> !t
    "tf.StandIn"(%loss) {_embedding_pipelining = "backward", _replication_info = "g"} : (!t) -> ()
    return %x : !t
  }
}
