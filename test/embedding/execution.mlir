// Executes each loop before and after its stages are split, for 0, 1, 2, 3 and 7 steps. The lines
// below give the order of the host, forward, core and backward stages in a loop of three steps.
// RUN: %python %S/Inputs/run_loops.py %s -tf-embedding-pipelining | FileCheck %s --check-prefix=PIPELINED
// RUN: %python %S/Inputs/run_loops.py %s -tfc-prepare-tpu-embedding | FileCheck %s --check-prefix=PIPELINED
// RUN: %python %S/Inputs/run_loops.py %s -tf-embedding-sequencing | FileCheck %s --check-prefix=SEQUENCED

// Two replicas. Every TPU stage uses the replicated input, and backward uses forward's result.
// PIPELINED: replicated: H0 F0 C0 H1 F1 B0 C1 H2 F2 B1 C2 B2
// SEQUENCED: replicated: H0 F0 C0 B0 H1 F1 C1 B1 H2 F2 C2 B2
!t = tensor<i32>
module @replicated {
  func.func @main(%n: !t) -> (!t, !t, !t) {
    %i = "tf.Const"() {value = dense<0> : !t} : () -> !t
    %state = "tf.Const"() {value = dense<10> : !t} : () -> !t
    %r:3 = "tf.While"(%i, %n, %state) {body = @body, cond = @cond, is_stateless = false} : (!t, !t, !t) -> (!t, !t, !t)
    return %r#0, %r#1, %r#2 : !t, !t, !t
  }
  func.func private @cond(%i: !t, %n: !t, %state: !t) -> tensor<i1> {
    %go = "tf.Less"(%i, %n) : (!t, !t) -> tensor<i1>
    return %go : tensor<i1>
  }
  func.func private @body(%i: !t, %n: !t, %state: !t) -> (!t, !t, !t) {
    "tf.TPUReplicateMetadata"() {_replication_info = "g", num_replicas = 2} : () -> ()
    %status = "tf.TPUCompilationResult"() {_tpu_compilation_status = "g"} : () -> tensor<!tf_type.string>
    %one = "tf.Const"() {value = dense<1> : !t} : () -> !t
    %next = "tf.AddV2"(%i, %one) : (!t, !t) -> !t
    %ids = "tf.StandIn"(%i) {name = "host"} : (!t) -> !t
    %in = "tf.TPUReplicatedInput"(%ids, %i) : (!t, !t) -> !t
    %rows = "tf.StandIn"(%in, %state) {_embedding_pipelining = "forward", _replication_info = "g", name = "forward"} : (!t, !t) -> !t
    %loss = "tf.StandIn"(%rows, %in, %state) {_replication_info = "g", name = "core"} : (!t, !t, !t) -> !t
    %out:2 = "tf.TPUReplicatedOutput"(%loss) : (!t) -> (!t, !t)
    "tf.StandIn"(%loss, %rows, %in, %i, %n, %state) {_embedding_pipelining = "backward", _replication_info = "g", name = "backward"} : (!t, !t, !t, !t, !t, !t) -> ()
    return %next, %n, %out#1 : !t, !t, !t
  }
}

// -----

// Arguments move to other positions, and one of them is filled by core.
// PIPELINED: rotating: H0 F0 C0 H1 F1 B0 C1 H2 F2 B1 C2 B2
// SEQUENCED: rotating: H0 F0 C0 B0 H1 F1 C1 B1 H2 F2 C2 B2
!t = tensor<i32>
module @rotating {
  func.func @main(%n: !t) -> (!t, !t, !t, !t, !t, !t, !t) {
    %i = "tf.Const"() {value = dense<0> : !t} : () -> !t
    %a = "tf.Const"() {value = dense<10> : !t} : () -> !t
    %b = "tf.Const"() {value = dense<20> : !t} : () -> !t
    %c = "tf.Const"() {value = dense<30> : !t} : () -> !t
    %d = "tf.Const"() {value = dense<40> : !t} : () -> !t
    %e = "tf.Const"() {value = dense<50> : !t} : () -> !t
    %r:7 = "tf.While"(%i, %n, %a, %b, %c, %d, %e) {body = @body, cond = @cond, is_stateless = false} : (!t, !t, !t, !t, !t, !t, !t) -> (!t, !t, !t, !t, !t, !t, !t)
    return %r#0, %r#1, %r#2, %r#3, %r#4, %r#5, %r#6 : !t, !t, !t, !t, !t, !t, !t
  }
  func.func private @cond(%i: !t, %n: !t, %a: !t, %b: !t, %c: !t, %d: !t, %e: !t) -> tensor<i1> {
    %go = "tf.Less"(%i, %n) : (!t, !t) -> tensor<i1>
    return %go : tensor<i1>
  }
  func.func private @body(%i: !t, %n: !t, %a: !t, %b: !t, %c: !t, %d: !t, %e: !t) -> (!t, !t, !t, !t, !t, !t, !t) {
    "tf.TPUReplicateMetadata"() {_replication_info = "g", num_replicas = 1} : () -> ()
    %status = "tf.TPUCompilationResult"() {_tpu_compilation_status = "g"} : () -> tensor<!tf_type.string>
    %one = "tf.Const"() {value = dense<1> : !t} : () -> !t
    %next = "tf.AddV2"(%i, %one) : (!t, !t) -> !t
    "tf.StandIn"(%i) {name = "host"} : (!t) -> ()
    %rows = "tf.StandIn"(%i, %a, %d) {_embedding_pipelining = "forward", _replication_info = "g", name = "forward"} : (!t, !t, !t) -> !t
    %loss = "tf.StandIn"(%rows, %b, %e) {_replication_info = "g", name = "core"} : (!t, !t, !t) -> !t
    %out = "tf.TPUReplicatedOutput"(%loss) : (!t) -> !t
    "tf.StandIn"(%loss, %c, %d) {_embedding_pipelining = "backward", _replication_info = "g", name = "backward"} : (!t, !t, !t) -> ()
    return %next, %n, %b, %c, %out, %e, %d : !t, !t, !t, !t, !t, !t, !t
  }
}

// -----

// Core updates a variable, and the host reads it afterwards.
// PIPELINED: variable: H0 F0 C0 H1 F1 B0 C1 H2 F2 B1 C2 B2
// SEQUENCED: variable: H0 F0 C0 B0 H1 F1 C1 B1 H2 F2 C2 B2
!t = tensor<i32>
!var = tensor<!tf_type.resource<tensor<i32>>>
module @variable {
  func.func @main(%n: !t) -> (!t, !t, !var, !t) {
    %i = "tf.Const"() {value = dense<0> : !t} : () -> !t
    %v = "tf.VarHandleOp"() {container = "", shared_name = "v"} : () -> !var
    %seen = "tf.Const"() {value = dense<20> : !t} : () -> !t
    %r:4 = "tf.While"(%i, %n, %v, %seen) {body = @body, cond = @cond, is_stateless = false} : (!t, !t, !var, !t) -> (!t, !t, !var, !t)
    return %r#0, %r#1, %r#2, %r#3 : !t, !t, !var, !t
  }
  func.func private @cond(%i: !t, %n: !t, %v: !var, %seen: !t) -> tensor<i1> {
    %go = "tf.Less"(%i, %n) : (!t, !t) -> tensor<i1>
    return %go : tensor<i1>
  }
  func.func private @body(%i: !t, %n: !t, %v: !var, %seen: !t) -> (!t, !t, !var, !t) {
    "tf.TPUReplicateMetadata"() {_replication_info = "g", num_replicas = 1} : () -> ()
    %one = "tf.Const"() {value = dense<1> : !t} : () -> !t
    %next = "tf.AddV2"(%i, %one) : (!t, !t) -> !t
    "tf.StandIn"(%i) {name = "host"} : (!t) -> ()
    %rows = "tf.StandIn"(%i) {_embedding_pipelining = "forward", _replication_info = "g", name = "forward"} : (!t) -> !t
    %old = "tf.ReadVariableOp"(%v) {_replication_info = "g"} : (!var) -> !t
    %loss = "tf.StandIn"(%rows, %old) {_replication_info = "g", name = "core"} : (!t, !t) -> !t
    "tf.AssignVariableOp"(%v, %loss) {_replication_info = "g"} : (!var, !t) -> ()
    %new = "tf.ReadVariableOp"(%v) : (!var) -> !t
    "tf.StandIn"(%loss) {_embedding_pipelining = "backward", _replication_info = "g", name = "backward"} : (!t) -> ()
    return %next, %n, %v, %new : !t, !t, !var, !t
  }
}

// -----

// The loop carries a replicated output of forward.
// PIPELINED: forward_output: H0 F0 C0 H1 F1 B0 C1 H2 F2 B1 C2 B2
// SEQUENCED: forward_output: H0 F0 C0 B0 H1 F1 C1 B1 H2 F2 C2 B2
!t = tensor<i32>
module @forward_output {
  func.func @main(%n: !t) -> (!t, !t, !t) {
    %i = "tf.Const"() {value = dense<0> : !t} : () -> !t
    %last = "tf.Const"() {value = dense<10> : !t} : () -> !t
    %r:3 = "tf.While"(%i, %n, %last) {body = @body, cond = @cond, is_stateless = false} : (!t, !t, !t) -> (!t, !t, !t)
    return %r#0, %r#1, %r#2 : !t, !t, !t
  }
  func.func private @cond(%i: !t, %n: !t, %last: !t) -> tensor<i1> {
    %go = "tf.Less"(%i, %n) : (!t, !t) -> tensor<i1>
    return %go : tensor<i1>
  }
  func.func private @body(%i: !t, %n: !t, %last: !t) -> (!t, !t, !t) {
    "tf.TPUReplicateMetadata"() {_replication_info = "g", num_replicas = 2} : () -> ()
    %status = "tf.TPUCompilationResult"() {_tpu_compilation_status = "g"} : () -> tensor<!tf_type.string>
    %one = "tf.Const"() {value = dense<1> : !t} : () -> !t
    %next = "tf.AddV2"(%i, %one) : (!t, !t) -> !t
    "tf.StandIn"(%i) {name = "host"} : (!t) -> ()
    %rows = "tf.StandIn"(%i) {_embedding_pipelining = "forward", _replication_info = "g", name = "forward"} : (!t) -> !t
    %out:2 = "tf.TPUReplicatedOutput"(%rows) : (!t) -> (!t, !t)
    %loss = "tf.StandIn"(%rows, %last) {_replication_info = "g", name = "core"} : (!t, !t) -> !t
    "tf.StandIn"(%loss) {_embedding_pipelining = "backward", _replication_info = "g", name = "backward"} : (!t) -> ()
    return %next, %n, %out#1 : !t, !t, !t
  }
}

// -----

// The condition needs core's result, so the steps cannot overlap.
// PIPELINED: core_counts: H0 F0 C0 B0 H1 F1 C1 B1 H2 F2 C2 B2
// SEQUENCED: core_counts: H0 F0 C0 B0 H1 F1 C1 B1 H2 F2 C2 B2
!t = tensor<i32>
module @core_counts {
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
    "tf.TPUReplicateMetadata"() {_replication_info = "g", num_replicas = 1} : () -> ()
    %status = "tf.TPUCompilationResult"() {_tpu_compilation_status = "g"} : () -> tensor<!tf_type.string>
    %ids = "tf.StandIn"(%n) {name = "host"} : (!t) -> !t
    %rows = "tf.StandIn"(%ids) {_embedding_pipelining = "forward", _replication_info = "g", name = "forward"} : (!t) -> !t
    %loss = "tf.StandIn"(%rows, %i) {_replication_info = "g", name = "core"} : (!t, !t) -> !t
    %one = "tf.Const"() {_replication_info = "g", value = dense<1> : !t} : () -> !t
    %sum = "tf.AddV2"(%i, %one) {_replication_info = "g"} : (!t, !t) -> !t
    %next = "tf.TPUReplicatedOutput"(%sum) : (!t) -> !t
    "tf.StandIn"(%loss) {_embedding_pipelining = "backward", _replication_info = "g", name = "backward"} : (!t) -> ()
    return %next, %n : !t, !t
  }
}

// -----

// The same through a variable.
// PIPELINED: core_counts_in_variable: H0 F0 C0 B0 H1 F1 C1 B1 H2 F2 C2 B2
// SEQUENCED: core_counts_in_variable: H0 F0 C0 B0 H1 F1 C1 B1 H2 F2 C2 B2
!t = tensor<i32>
!var = tensor<!tf_type.resource<tensor<i32>>>
module @core_counts_in_variable {
  func.func @main(%n: !t) -> (!t, !t, !var) {
    %i = "tf.Const"() {value = dense<0> : !t} : () -> !t
    %v = "tf.VarHandleOp"() {container = "", shared_name = "v"} : () -> !var
    %r:3 = "tf.While"(%i, %n, %v) {body = @body, cond = @cond, is_stateless = false} : (!t, !t, !var) -> (!t, !t, !var)
    return %r#0, %r#1, %r#2 : !t, !t, !var
  }
  func.func private @cond(%i: !t, %n: !t, %v: !var) -> tensor<i1> {
    %done = "tf.ReadVariableOp"(%v) : (!var) -> !t
    %go = "tf.Less"(%done, %n) : (!t, !t) -> tensor<i1>
    return %go : tensor<i1>
  }
  func.func private @body(%i: !t, %n: !t, %v: !var) -> (!t, !t, !var) {
    "tf.TPUReplicateMetadata"() {_replication_info = "g", num_replicas = 1} : () -> ()
    %status = "tf.TPUCompilationResult"() {_tpu_compilation_status = "g"} : () -> tensor<!tf_type.string>
    %one = "tf.Const"() {value = dense<1> : !t} : () -> !t
    %next = "tf.AddV2"(%i, %one) : (!t, !t) -> !t
    "tf.StandIn"(%i) {name = "host"} : (!t) -> ()
    %rows = "tf.StandIn"(%i) {_embedding_pipelining = "forward", _replication_info = "g", name = "forward"} : (!t) -> !t
    %loss = "tf.StandIn"(%rows) {_replication_info = "g", name = "core"} : (!t) -> !t
    %step = "tf.Const"() {_replication_info = "g", value = dense<1> : !t} : () -> !t
    %done = "tf.AddV2"(%i, %step) {_replication_info = "g"} : (!t, !t) -> !t
    "tf.AssignVariableOp"(%v, %done) {_replication_info = "g"} : (!var, !t) -> ()
    "tf.StandIn"(%loss) {_embedding_pipelining = "backward", _replication_info = "g", name = "backward"} : (!t) -> ()
    return %next, %n, %v : !t, !t, !var
  }
}

// -----

// The host reads what backward of the step before wrote.
// PIPELINED: host_reads_update: H0 F0 C0 B0 H1 F1 C1 B1 H2 F2 C2 B2
// SEQUENCED: host_reads_update: H0 F0 C0 B0 H1 F1 C1 B1 H2 F2 C2 B2
!t = tensor<i32>
!var = tensor<!tf_type.resource<tensor<i32>>>
module @host_reads_update {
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
    "tf.TPUReplicateMetadata"() {_replication_info = "g", num_replicas = 1} : () -> ()
    %status = "tf.TPUCompilationResult"() {_tpu_compilation_status = "g"} : () -> tensor<!tf_type.string>
    %one = "tf.Const"() {value = dense<1> : !t} : () -> !t
    %next = "tf.AddV2"(%i, %one) : (!t, !t) -> !t
    %old = "tf.ReadVariableOp"(%v) : (!var) -> !t
    "tf.StandIn"(%i, %old) {name = "host"} : (!t, !t) -> ()
    %rows = "tf.StandIn"(%i) {_embedding_pipelining = "forward", _replication_info = "g", name = "forward"} : (!t) -> !t
    %loss = "tf.StandIn"(%rows) {_replication_info = "g", name = "core"} : (!t) -> !t
    %new = "tf.StandIn"(%loss) {_embedding_pipelining = "backward", _replication_info = "g", name = "backward"} : (!t) -> !t
    "tf.AssignVariableOp"(%v, %new) {_replication_info = "g"} : (!var, !t) -> ()
    return %next, %n, %v : !t, !t, !var
  }
}

// -----

// The predicate and a carried value are unranked, as they are before shape inference.
// PIPELINED: unranked: H0 F0 C0 H1 F1 B0 C1 H2 F2 B1 C2 B2
// SEQUENCED: unranked: H0 F0 C0 B0 H1 F1 C1 B1 H2 F2 C2 B2
!t = tensor<i32>
module @unranked {
  func.func @main(%n: !t) -> (!t, !t, !t) {
    %i = "tf.Const"() {value = dense<0> : !t} : () -> !t
    %state = "tf.Const"() {value = dense<10> : !t} : () -> !t
    %r:3 = "tf.While"(%i, %n, %state) {body = @body, cond = @cond, is_stateless = false} : (!t, !t, !t) -> (!t, !t, !t)
    return %r#0, %r#1, %r#2 : !t, !t, !t
  }
  func.func private @cond(%i: !t, %n: !t, %state: !t) -> tensor<*xi1> {
    %go = "tf.Less"(%i, %n) : (!t, !t) -> tensor<*xi1>
    return %go : tensor<*xi1>
  }
  func.func private @body(%i: !t, %n: !t, %state: !t) -> (!t, !t, tensor<*xi32>) {
    "tf.TPUReplicateMetadata"() {_replication_info = "g", num_replicas = 1} : () -> ()
    %status = "tf.TPUCompilationResult"() {_tpu_compilation_status = "g"} : () -> tensor<!tf_type.string>
    %one = "tf.Const"() {value = dense<1> : !t} : () -> !t
    %next = "tf.AddV2"(%i, %one) : (!t, !t) -> !t
    "tf.StandIn"(%i) {name = "host"} : (!t) -> ()
    %rows = "tf.StandIn"(%i, %state) {_embedding_pipelining = "forward", _replication_info = "g", name = "forward"} : (!t, !t) -> !t
    %loss = "tf.StandIn"(%rows) {_replication_info = "g", name = "core"} : (!t) -> !t
    %out = "tf.TPUReplicatedOutput"(%loss) : (!t) -> tensor<*xi32>
    "tf.StandIn"(%loss, %state) {_embedding_pipelining = "backward", _replication_info = "g", name = "backward"} : (!t, !t) -> ()
    return %next, %n, %out : !t, !t, tensor<*xi32>
  }
}
