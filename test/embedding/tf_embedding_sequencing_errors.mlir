// RUN: tfc-opt %s -tf-embedding-sequencing -split-input-file -verify-diagnostics -o /dev/null

!t = tensor<i32>
func.func private @body(%x: !t) {
  // expected-error @+1 {{attribute _embedding_pipelining must be a string}}
  %y = "tf.Neg"(%x) {_embedding_pipelining = 1 : i32} : (!t) -> !t
  return
}

// -----

!t = tensor<i32>
func.func private @body(%x: !t) {
  // expected-error @+1 {{unknown _embedding_pipelining attribute value sideways.}}
  %y = "tf.Neg"(%x) {_embedding_pipelining = "sideways"} : (!t) -> !t
  return
}

// -----

!t = tensor<i32>
func.func private @body(%x: !t) {
  // expected-error @+1 {{embedding backwards pass op with no forwards pass ops.}}
  %y = "tf.Neg"(%x) {_embedding_pipelining = "backward", _replication_info = "g"} : (!t) -> !t
  return
}

// -----

!t = tensor<i32>
func.func private @body(%x: !t) {
  %rows = "tf.Neg"(%x) {_embedding_pipelining = "forward", _replication_info = "g"} : (!t) -> !t
  return
}
func.func private @other(%x: !t) {
  // expected-error @+1 {{embedding ops in two different regions}}
  %rows = "tf.Neg"(%x) {_embedding_pipelining = "forward", _replication_info = "g"} : (!t) -> !t
  return
}

// -----

!t = tensor<i32>
func.func private @body(%x: !t) {
  %rows = "tf.Neg"(%x) {_embedding_pipelining = "forward", _replication_info = "g"} : (!t) -> !t
  // expected-error @+1 {{embedding ops with different replication info "g" vs "h"}}
  %y = "tf.Neg"(%x) {_embedding_pipelining = "backward", _replication_info = "h"} : (!t) -> !t
  return
}

// -----

!t = tensor<i32>
func.func private @body(%x: !t) {
  "tf_device.cluster"() ({
    // expected-error @+1 {{must stand directly in a function of one block}}
    %rows = "tf.Neg"(%x) {_embedding_pipelining = "forward", _replication_info = "g"} : (!t) -> !t
    tf_device.return
  }) : () -> ()
  return
}

// -----

!t = tensor<i32>
func.func private @body(%x: !t) {
  // expected-error @+1 {{cannot belong to an embedding stage}}
  "tf.TPUReplicateMetadata"() {_embedding_pipelining = "forward", _replication_info = "g", num_replicas = 1} : () -> ()
  return
}

// -----

!t = tensor<i32>
// expected-error @+1 {{@body has no tf.TPUReplicateMetadata}}
func.func private @body(%x: !t) {
  %rows = "tf.Neg"(%x) {_embedding_pipelining = "forward", _replication_info = "g"} : (!t) -> !t
  return
}

// -----

!t = tensor<i32>
// expected-error @+1 {{number of tf.TPUCompilationResult in loop body is not 1}}
func.func private @body(%x: !t) {
  "tf.TPUReplicateMetadata"() {_replication_info = "g", num_replicas = 2} : () -> ()
  %status = "tf.TPUCompilationResult"() {_tpu_compilation_status = "g"} : () -> tensor<!tf_type.string>
  %again = "tf.TPUCompilationResult"() {_tpu_compilation_status = "g"} : () -> tensor<!tf_type.string>
  %rows = "tf.Neg"(%x) {_embedding_pipelining = "forward", _replication_info = "g"} : (!t) -> !t
  return
}

// -----

!t = tensor<i32>
func.func private @body(%x: !t) {
  // expected-error @+1 {{is not part of the replication region "g" vs "h"}}
  "tf.TPUReplicateMetadata"() {_replication_info = "h", num_replicas = 2} : () -> ()
  %rows = "tf.Neg"(%x) {_embedding_pipelining = "forward", _replication_info = "g"} : (!t) -> !t
  return
}

// -----

!t = tensor<i32>
func.func private @body(%x: !t) {
  // expected-error @+1 {{requires 'num_replicas' to be between 1 and 65536}}
  "tf.TPUReplicateMetadata"() {_replication_info = "g", num_replicas = 0} : () -> ()
  %rows = "tf.Neg"(%x) {_embedding_pipelining = "forward", _replication_info = "g"} : (!t) -> !t
  return
}

// -----

!t = tensor<i32>
func.func private @body(%x: !t) {
  "tf.TPUReplicateMetadata"() {_replication_info = "g", num_replicas = 2} : () -> ()
  %rows = "tf.Neg"(%x) {_embedding_pipelining = "forward", _replication_info = "g"} : (!t) -> !t
  return
}
func.func private @caller(%x: !t) {
  // expected-error @+1 {{non while use of function.}}
  "tf.StatefulPartitionedCall"(%x) {config = "", config_proto = "", executor_type = "", f = @body} : (!t) -> ()
  return
}

// -----

!t = tensor<i32>
!var = tensor<!tf_type.resource<tensor<i32>>>
func.func private @body(%v: !var, %x: !t) {
  "tf.TPUReplicateMetadata"() {_replication_info = "g", num_replicas = 2} : () -> ()
  %rows = "tf.Neg"(%x) {_embedding_pipelining = "forward", _replication_info = "g"} : (!t) -> !t
  // expected-error @+1 {{unexpected variable input, not packed}}
  %vt = "tf.TPUReplicatedInput"(%v) : (!var) -> !var
  return
}

// -----

!t = tensor<i32>
!var = tensor<!tf_type.resource<tensor<i32>>>
func.func private @body(%v: !var, %x: !t) {
  "tf.TPUReplicateMetadata"() {_replication_info = "g", num_replicas = 2} : () -> ()
  %rows = "tf.Neg"(%x) {_embedding_pipelining = "forward", _replication_info = "g"} : (!t) -> !t
  // expected-error @+1 {{unexpected multiple TPUReplicatedInputOp for single argument}}
  %vt = "tf.TPUReplicatedInput"(%v) {is_packed = true} : (!var) -> !var
  %vu = "tf.TPUReplicatedInput"(%v) {is_packed = true} : (!var) -> !var
  return
}

// -----

!t = tensor<i32>
!var = tensor<!tf_type.resource<tensor<i32>>>
// expected-error @+1 {{resource input 0 is used both in the forwards and not forward passes dataset}}
func.func private @body(%v: !var) {
  "tf.TPUReplicateMetadata"() {_replication_info = "g", num_replicas = 2} : () -> ()
  %a = "tf.ReadVariableOp"(%v) {_embedding_pipelining = "forward", _replication_info = "g"} : (!var) -> !t
  %b = "tf.ReadVariableOp"(%v) : (!var) -> !t
  return
}

// -----

!t = tensor<i32>
!var = tensor<!tf_type.resource<tensor<i32>>>
// expected-error @+1 {{resource input 0 is used both as a varible and not a variable}}
func.func private @body(%v: !var, %x: !t) {
  "tf.TPUReplicateMetadata"() {_replication_info = "g", num_replicas = 2} : () -> ()
  %rows = "tf.Neg"(%x) {_embedding_pipelining = "forward", _replication_info = "g"} : (!t) -> !t
  %vt = "tf.TPUReplicatedInput"(%v) {is_packed = true} : (!var) -> !var
  %b = "tf.ReadVariableOp"(%v) : (!var) -> !t
  return
}

// -----

!t = tensor<i32>
!var = tensor<!tf_type.resource<tensor<i32>>>
func.func private @body(%v: !var, %x: !t) {
  "tf.TPUReplicateMetadata"() {_replication_info = "g", num_replicas = 2} : () -> ()
  %vt = "tf.TPUReplicatedInput"(%v) {is_packed = true} : (!var) -> !var
  // expected-error @+1 {{unexpected user of output of TPUReplicatedInputOp}}
  "tf.AssignAddVariableOp"(%vt, %x) {_embedding_pipelining = "forward", _replication_info = "g"} : (!var, !t) -> ()
  return
}

// -----

!t = tensor<i32>
func.func private @body(%x: !t) {
  "tf.TPUReplicateMetadata"() {_replication_info = "g", num_replicas = 2} : () -> ()
  %dynamic = "tf.TPUAnnotateTensorsWithDynamicShape"(%x) {_embedding_pipelining = "forward", _replication_info = "g"} : (!t) -> !t
  // expected-error @+1 {{expect all dynamic inputs consumed by backwards pass.}}
  %y = "tf.Neg"(%dynamic) {_replication_info = "g"} : (!t) -> !t
  return
}

// -----

!t = tensor<i32>
func.func private @body(%x: !t) -> (!t) {
  "tf.TPUReplicateMetadata"() {_replication_info = "g", num_replicas = 2} : () -> ()
  %rows = "tf.Neg"(%x) {_embedding_pipelining = "forward", _replication_info = "g"} : (!t) -> !t
  %y = "tf.Abs"(%x) : (!t) -> !t
  // expected-error @+1 {{non TPU ops do not divide state into two pieces.}}
  return %rows : !t
}

// -----

!t = tensor<i32>
!var = tensor<!tf_type.resource<tensor<i32>>>
func.func private @body(%v: !var, %x: !t) {
  "tf.TPUReplicateMetadata"() {_replication_info = "g", num_replicas = 2} : () -> ()
  %vt = "tf.TPUReplicatedInput"(%v) {is_packed = true} : (!var) -> !var
  "tf.AssignVariableOp"(%vt, %x) {_replication_info = "g"} : (!var, !t) -> ()
  // expected-error @+1 {{is needed by the forward pass, but has to follow a side effect of a later stage}}
  %old = "tf.ReadVariableOp"(%vt) {_embedding_pipelining = "forward", _replication_info = "g"} : (!var) -> !t
  return
}

// -----

!t = tensor<i32>
// expected-error @+1 {{cannot become calls of embedding stages}}
func.func private @body(%x: !t) {
  "tf.TPUReplicateMetadata"() {_replication_info = "g", num_replicas = 2} : () -> ()
  %y = "tf.Opaque"(%x) {_embedding_pipelining = "forward", _replication_info = "g"} : (!t) -> i32
  "tf.Opaque"(%y) : (i32) -> ()
  return
}

// -----

!t = tensor<i32>
func.func private @body() {
  // expected-error @+1 {{has too many replicas to pass 31 values between stages}}
  "tf.TPUReplicateMetadata"() {_replication_info = "g", num_replicas = 65536} : () -> ()
  %rows:31 = "tf.Lookup"() {_embedding_pipelining = "forward", _replication_info = "g"} : () -> (!t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t)
  "tf.Dense"(%rows#0, %rows#1, %rows#2, %rows#3, %rows#4, %rows#5, %rows#6, %rows#7, %rows#8, %rows#9, %rows#10, %rows#11, %rows#12, %rows#13, %rows#14, %rows#15, %rows#16, %rows#17, %rows#18, %rows#19, %rows#20, %rows#21, %rows#22, %rows#23, %rows#24, %rows#25, %rows#26, %rows#27, %rows#28, %rows#29, %rows#30) {_replication_info = "g"} : (!t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t) -> ()
  return
}
