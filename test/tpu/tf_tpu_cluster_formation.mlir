// RUN: tfc-opt %s -tf-tpu-cluster-formation -split-input-file -verify-diagnostics | FileCheck %s
// RUN: %python %S/Inputs/random_groups.py

// CHECK-LABEL: func @one_replica
// CHECK-NEXT: %[[C:.*]] = "tf.Const"() <{value = dense<1.000000e+00> : tensor<f32>}> :
// CHECK-NEXT: %[[EARLY:.*]] = "tf.Abs"(%arg0)
// CHECK-NEXT: %[[R:.*]]:2 = "tf_device.cluster"
// CHECK-NEXT:   %[[A:.*]] = "tf.AddV2"(%arg0, %[[C]]) :
// CHECK-NEXT:   %[[B:.*]] = "tf.Mul"(%[[A]], %[[EARLY]]) {device = "/device:TPU_REPLICATED_CORE:0"} :
// CHECK-NEXT:   "tf_device.launch"() <{device = "host"}>
// CHECK:        tf_device.return %[[A]], %[[B]]
// CHECK-NEXT: }) {_replication_info = "a", topology = "t"}
// CHECK-NEXT: %[[LATE:.*]] = "tf.Neg"(%[[R]]#0)
// CHECK-NEXT: return %[[LATE]], %[[R]]#1
func.func @one_replica(%x: tensor<f32>) -> (tensor<f32>, tensor<f32>) {
  "tf.TPUReplicateMetadata"() {_replication_info = "a", num_replicas = 1, name = "n", topology = "t"} : () -> ()
  %in = "tf.TPUReplicatedInput"(%x) : (tensor<f32>) -> tensor<f32>
  %c = "tf.Const"() {_replication_info = "a", _xla_compile_device_type = "TPU", value = dense<1.0> : tensor<f32>} : () -> tensor<f32>
  %a = "tf.AddV2"(%in, %c) {_replication_info = "a", _xla_compile_device_type = "TPU", device = "/device:TPU:0"} : (tensor<f32>, tensor<f32>) -> tensor<f32>
  %late = "tf.Neg"(%a) : (tensor<f32>) -> tensor<f32>
  %early = "tf.Abs"(%x) : (tensor<f32>) -> tensor<f32>
  %b = "tf.Mul"(%a, %early) {_replication_info = "a", _xla_compile_device_type = "TPU", device = "/device:TPU_REPLICATED_CORE:0"} : (tensor<f32>, tensor<f32>) -> tensor<f32>
  "tf_device.launch"() ({
    tf_device.return
  }) {_replication_info = "a", _xla_compile_device_type = "TPU", device = "host"} : () -> ()
  %out = "tf.TPUReplicatedOutput"(%b) : (tensor<f32>) -> tensor<f32>
  return %late, %out : tensor<f32>, tensor<f32>
}

// CHECK-LABEL: func @without_metadata
// CHECK-NEXT: "tf.Neg"(%arg0) {_replication_info = "a"
func.func @without_metadata(%x: tensor<f32>) {
  %0 = "tf.Neg"(%x) {_replication_info = "a", _xla_compile_device_type = "TPU"} : (tensor<f32>) -> tensor<f32>
  return
}

// CHECK-LABEL: func @two_replicas
// CHECK-NEXT: %[[R:.*]]:2 = tf_device.replicate([%arg0, %arg1] as %[[X:.*]]: tensor<f32>, %arg2 as %[[V:.*]]: tensor<!tf_type.resource<tensor<f32>>>) {_mirrored_variable_indices = [1], n = 2 : i32}
// CHECK-NEXT:   %[[C:.*]] = "tf_device.cluster"
// CHECK-NEXT:     %[[READ:.*]] = "tf.ReadVariableOp"(%[[V]])
// CHECK-NEXT:     "tf.Mul"(%[[READ]], %[[X]])
// CHECK:        tf_device.return %[[C]]
// CHECK:      return %[[R]]#1, %[[R]]#0
func.func @two_replicas(%x: tensor<f32>, %y: tensor<f32>, %v: tensor<!tf_type.resource<tensor<f32>>>) -> (tensor<f32>, tensor<f32>) {
  "tf.TPUReplicateMetadata"() {_replication_info = "a", num_replicas = 2} : () -> ()
  %p = "tf.TPUReplicatedInput"(%v) {is_packed = true, is_mirrored_variable = true} : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<!tf_type.resource<tensor<f32>>>
  %in = "tf.TPUReplicatedInput"(%x, %y) : (tensor<f32>, tensor<f32>) -> tensor<*xf32>
  %read = "tf.ReadVariableOp"(%p) {_replication_info = "a", _xla_compile_device_type = "TPU"} : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
  %m = "tf.Mul"(%read, %in) {_replication_info = "a", _xla_compile_device_type = "TPU"} : (tensor<f32>, tensor<*xf32>) -> tensor<f32>
  %out:2 = "tf.TPUReplicatedOutput"(%m) : (tensor<f32>) -> (tensor<f32>, tensor<f32>)
  return %out#1, %m : tensor<f32>, tensor<f32>
}

// CHECK-LABEL: func @two_partitioned_results
// CHECK-NEXT: %[[R:.*]]:8 = tf_device.replicate([%arg0, %arg1] as %[[X:.*]]: tensor<f32>)
// CHECK-NEXT:   %[[IN:.*]] = "tf.TPUPartitionedInputV2"(%[[X]], %arg0)
// CHECK-NEXT:   %[[C:.*]]:2 = "tf_device.cluster"
// CHECK-NEXT:     "tf.Neg"(%[[IN]])
// CHECK:        %[[A:.*]]:2 = "tf.TPUPartitionedOutputV2"(%[[C]]#0) <{_XlaSharding = "s", partition_dims = []}>
// CHECK-NEXT:   %[[B:.*]]:2 = "tf.TPUPartitionedOutputV2"(%[[C]]#1)
// CHECK-NEXT:   tf_device.return %[[A]]#0, %[[A]]#1, %[[B]]#0, %[[B]]#1
// CHECK-NEXT: }
// CHECK-NEXT: return %[[R]]#2, %[[R]]#1, %[[R]]#4, %[[R]]#7
func.func @two_partitioned_results(%x: tensor<f32>, %y: tensor<f32>) -> (tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>) {
  "tf.TPUReplicateMetadata"() {_replication_info = "a", num_replicas = 2, num_cores_per_replica = 2} : () -> ()
  %in = "tf.TPUReplicatedInput"(%x, %y) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  %whole = "tf.TPUPartitionedInputV2"(%in, %x) {partition_dims = []} : (tensor<f32>, tensor<f32>) -> tensor<f32>
  %a = "tf.Neg"(%whole) {_replication_info = "a", _xla_compile_device_type = "TPU"} : (tensor<f32>) -> tensor<f32>
  %b = "tf.Abs"(%whole) {_replication_info = "a", _xla_compile_device_type = "TPU"} : (tensor<f32>) -> tensor<f32>
  %as:2 = "tf.TPUReplicatedOutput"(%a) : (tensor<f32>) -> (tensor<f32>, tensor<f32>)
  %same = "tf.Identity"(%as#0) : (tensor<f32>) -> tensor<f32>
  %a0:2 = "tf.TPUPartitionedOutputV2"(%same) {_XlaSharding = "s", partition_dims = []} : (tensor<f32>) -> (tensor<f32>, tensor<f32>)
  %a1:2 = "tf.TPUPartitionedOutputV2"(%as#1) {_XlaSharding = "s", partition_dims = []} : (tensor<f32>) -> (tensor<f32>, tensor<f32>)
  %bs:2 = "tf.TPUReplicatedOutput"(%b) : (tensor<f32>) -> (tensor<f32>, tensor<f32>)
  %b0:2 = "tf.TPUPartitionedOutputV2"(%bs#0) {partition_dims = []} : (tensor<f32>) -> (tensor<f32>, tensor<f32>)
  %b1:2 = "tf.TPUPartitionedOutputV2"(%bs#1) {partition_dims = []} : (tensor<f32>) -> (tensor<f32>, tensor<f32>)
  return %a0#1, %a1#0, %b0#0, %b1#1 : tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>
}

// Cluster a forms first, and then has to move behind b, whose write it reads.
// CHECK-LABEL: func @effects_of_a_formed_cluster
// CHECK-NEXT: "tf_device.cluster"
// CHECK-NEXT:   "tf.AssignVariableOp"
// CHECK:      "tf_device.cluster"
// CHECK-NEXT:   "tf.ReadVariableOp"
// CHECK:      "tf.AssignAddVariableOp"
func.func @effects_of_a_formed_cluster(%x: tensor<f32>, %v: tensor<!tf_type.resource<tensor<f32>>>) {
  "tf.TPUReplicateMetadata"() {_replication_info = "a", num_replicas = 1} : () -> ()
  "tf.AssignVariableOp"(%v, %x) {_replication_info = "b", _xla_compile_device_type = "TPU"} : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
  "tf.TPUReplicateMetadata"() {_replication_info = "b", num_replicas = 1} : () -> ()
  %0 = "tf.ReadVariableOp"(%v) {_replication_info = "a", _xla_compile_device_type = "TPU"} : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
  "tf.AssignAddVariableOp"(%v, %x) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
  %1 = "tf.Neg"(%x) {_replication_info = "b", _xla_compile_device_type = "TPU"} : (tensor<f32>) -> tensor<f32>
  return
}

// CHECK-LABEL: func @in_a_region
// CHECK-NEXT: "tf_device.launch"
// CHECK-NEXT: "tf_device.cluster"
// CHECK-NEXT: "tf.Neg"(%arg0) :
func.func @in_a_region(%x: tensor<f32>) {
  "tf_device.launch"() ({
    "tf.TPUReplicateMetadata"() {_replication_info = "a", num_replicas = 1} : () -> ()
    %0 = "tf.Neg"(%x) {_replication_info = "a", _xla_compile_device_type = "TPU"} : (tensor<f32>) -> tensor<f32>
    tf_device.return
  }) {device = ""} : () -> ()
  return
}

// CHECK-LABEL: func @cycle_of_effects
// CHECK-NEXT: %[[READ:.*]] = "tf.ReadVariableOp"
// CHECK-NEXT: "tf.Neg"(%[[READ]])
// CHECK-NEXT: "tf_device.cluster"
func.func @cycle_of_effects(%x: tensor<f32>, %v: tensor<!tf_type.resource<tensor<f32>>>) {
  "tf.TPUReplicateMetadata"() {_replication_info = "a", num_replicas = 1} : () -> ()
  "tf.AssignVariableOp"(%v, %x) {_replication_info = "a", _xla_compile_device_type = "TPU"} : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
  // expected-warning @+1 {{but itself depends (via control) on}}
  %0 = "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
  %1 = "tf.Neg"(%0) : (tensor<f32>) -> tensor<f32>
  "tf.AssignVariableOp"(%v, %x) {_replication_info = "a", _xla_compile_device_type = "TPU"} : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
  return
}

// CHECK-LABEL: func @missing_metadata
// CHECK-NEXT: "tf.NoOp"() {_replication_info = "b"
// expected-warning @+1 {{TPUReplicateMetadata for associated '_replication_info' attribute 'b' is missing}}
func.func @missing_metadata() {
  "tf.TPUReplicateMetadata"() {_replication_info = "a", num_replicas = 1} : () -> ()
  "tf.NoOp"() {_replication_info = "b", _xla_compile_device_type = "TPU"} : () -> ()
  return
}

// -----
func.func @cycle_of_data(%x: tensor<f32>) {
  "tf.TPUReplicateMetadata"() {_replication_info = "a", num_replicas = 1} : () -> ()
  %0 = "tf.Neg"(%x) {_replication_info = "a", _xla_compile_device_type = "TPU"} : (tensor<f32>) -> tensor<f32>
  // expected-warning @+2 {{Op has cyclic dependency with a compilation cluster}}
  // expected-error @+1 {{operand #1 does not dominate this use}}
  %1 = "tf.Sub"(%x, %0) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  // expected-note @+1 {{operand defined here (op in the same block)}}
  %2 = "tf.Abs"(%1) {_replication_info = "a", _xla_compile_device_type = "TPU"} : (tensor<f32>) -> tensor<f32>
  return
}

// -----
func.func @too_many_replicas(%x: tensor<f32>) {
  "tf.TPUReplicateMetadata"() {_replication_info = "a", num_replicas = 4294967297} : () -> ()
  // expected-error @+1 {{'num_replicas' is out of range}}
  "tf.NoOp"() {_replication_info = "a", _xla_compile_device_type = "TPU"} : () -> ()
  return
}

// -----
func.func @no_replicas(%x: tensor<f32>) {
  "tf.TPUReplicateMetadata"() {_replication_info = "a", num_replicas = 0} : () -> ()
  // expected-error @+1 {{to be at least 1}}
  "tf.NoOp"() {_replication_info = "a", _xla_compile_device_type = "TPU"} : () -> ()
  return
}

// -----
func.func @unnamed_metadata(%x: tensor<f32>) {
  // expected-error @+1 {{requires '_replication_info' string attribute}}
  "tf.TPUReplicateMetadata"() {num_replicas = 1} : () -> ()
  return
}

// -----
func.func @repeated_metadata(%x: tensor<f32>) {
  "tf.TPUReplicateMetadata"() {_replication_info = "a", num_replicas = 1} : () -> ()
  // expected-error @+1 {{with the same '_replication_info' attribute 'a' found}}
  "tf.TPUReplicateMetadata"() {_replication_info = "a", num_replicas = 1} : () -> ()
  return
}

// -----
// expected-error @+1 {{values (CPU,TPU) in same block}}
func.func @two_device_types(%x: tensor<f32>) {
  "tf.TPUReplicateMetadata"() {_replication_info = "a", num_replicas = 1} : () -> ()
  "tf.NoOp"() {_replication_info = "a", _xla_compile_device_type = "TPU"} : () -> ()
  "tf.NoOp"() {_xla_compile_device_type = "CPU"} : () -> ()
  return
}

// -----
func.func @one_mark(%x: tensor<f32>) {
  "tf.TPUReplicateMetadata"() {_replication_info = "a", num_replicas = 1} : () -> ()
  // expected-error @+1 {{either both or none}}
  "tf.NoOp"() {_replication_info = "a"} : () -> ()
  return
}

// -----
func.func @empty_group(%x: tensor<f32>) {
  "tf.TPUReplicateMetadata"() {_replication_info = "a", num_replicas = 1} : () -> ()
  // expected-error @+1 {{has an empty '_replication_info'}}
  "tf.NoOp"() {_replication_info = "", _xla_compile_device_type = "TPU"} : () -> ()
  return
}

// -----
func.func @unknown_device_type(%x: tensor<f32>) {
  "tf.TPUReplicateMetadata"() {_replication_info = "a", num_replicas = 1} : () -> ()
  // expected-error @+1 {{value 'DSP'}}
  "tf.NoOp"() {_replication_info = "a", _xla_compile_device_type = "DSP"} : () -> ()
  return
}

// -----
// expected-error @+1 {{Expecting a single block function}}
func.func @two_blocks(%x: tensor<f32>) {
  return
^unreachable:
  return
}

// -----
func.func @empty_region(%x: tensor<f32>) {
  // expected-error @+1 {{Expected single block region}}
  "tf.Custom"() ({}) : () -> ()
  return
}

// -----
func.func @input_count(%x: tensor<f32>) {
  "tf.TPUReplicateMetadata"() {_replication_info = "a", num_replicas = 3} : () -> ()
  // expected-error @+1 {{requires 3 operands}}
  %0 = "tf.TPUReplicatedInput"(%x, %x) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  %1 = "tf.Neg"(%0) {_replication_info = "a", _xla_compile_device_type = "TPU"} : (tensor<f32>) -> tensor<f32>
  return
}

// -----
func.func @shard_count(%x: tensor<f32>) {
  "tf.TPUReplicateMetadata"() {_replication_info = "a", num_replicas = 2} : () -> ()
  // expected-error @+1 {{requires 1 operands but found 2}}
  %0 = "tf.TPUPartitionedInputV2"(%x, %x) {partition_dims = []} : (tensor<f32>, tensor<f32>) -> tensor<f32>
  %1 = "tf.Neg"(%0) {_replication_info = "a", _xla_compile_device_type = "TPU"} : (tensor<f32>) -> tensor<f32>
  return
}

// -----
func.func @output_count(%x: tensor<f32>) {
  "tf.TPUReplicateMetadata"() {_replication_info = "a", num_replicas = 2} : () -> ()
  %0 = "tf.Neg"(%x) {_replication_info = "a", _xla_compile_device_type = "TPU"} : (tensor<f32>) -> tensor<f32>
  // expected-error @+1 {{requires 2 results}}
  %1 = "tf.TPUReplicatedOutput"(%0) : (tensor<f32>) -> tensor<f32>
  return
}

// -----
func.func @partly_partitioned(%x: tensor<f32>) {
  "tf.TPUReplicateMetadata"() {_replication_info = "a", num_replicas = 2} : () -> ()
  %0 = "tf.Neg"(%x) {_replication_info = "a", _xla_compile_device_type = "TPU"} : (tensor<f32>) -> tensor<f32>
  %1:2 = "tf.TPUReplicatedOutput"(%0) : (tensor<f32>) -> (tensor<f32>, tensor<f32>)
  // expected-error @+1 {{expected zero or 2 'TPUPartitionedOutput' op(s), instead got 1}}
  %2 = "tf.TPUPartitionedOutputV2"(%1#1) {partition_dims = []} : (tensor<f32>) -> tensor<f32>
  return
}

// -----
func.func @input_used_on_the_host(%x: tensor<f32>) {
  // expected-error @+1 {{is expected to have no uses, but it is operand#1 of}}
  %0 = "tf.TPUReplicatedInput"(%x, %x) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  %1 = "tf.Sub"(%x, %0) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @marker_of_another_shape(%x: tensor<2xf32>) -> tensor<3xf32> {
  // expected-error @+1 {{requires operands and results of compatible types}}
  %0 = "tf.TPUReplicatedInput"(%x) : (tensor<2xf32>) -> tensor<3xf32>
  return %0 : tensor<3xf32>
}

// -----

func.func @replicas_disagree_on_a_shard(%x: tensor<f32>) -> tensor<3xf32> {
  "tf.TPUReplicateMetadata"() {num_cores_per_replica = 2, num_replicas = 2, _replication_info = "a"} : () -> ()
  %0 = "tf.Neg"(%x) {_replication_info = "a", _xla_compile_device_type = "TPU"} : (tensor<f32>) -> tensor<f32>
  %1:2 = "tf.TPUReplicatedOutput"(%0) : (tensor<f32>) -> (tensor<f32>, tensor<f32>)
  %2:2 = "tf.TPUPartitionedOutputV2"(%1#0) {partition_dims = []} : (tensor<f32>) -> (tensor<f32>, tensor<f32>)
  // expected-error @+1 {{result #0 contradicts the type that other replicas give it}}
  %3:2 = "tf.TPUPartitionedOutputV2"(%1#1) {partition_dims = []} : (tensor<f32>) -> (tensor<3xf32>, tensor<f32>)
  return %3#0 : tensor<3xf32>
}
