// RUN: tfc-opt %s -quant-convert-tpu-model-to-cpu -split-input-file -verify-diagnostics | FileCheck %s

!t = tensor<?x4xf32>
// CHECK-LABEL: func @served
// CHECK-NEXT: %[[Y:.*]] = "tf.PartitionedCall"(%arg0) <{arg_attrs = [], config = "", config_proto = "", executor_type = "", f = @batch, res_attrs = []}> :
// CHECK-NEXT: return %[[Y]]
func.func @served(%x: !t) -> !t {
  %0 = "tf.BatchFunction"(%x) {device = "/CPU:0", f = @batch, num_batch_threads = 1, max_batch_size = 8, batch_timeout_micros = 500, operandSegmentSizes = array<i32: 1, 0>} : (!t) -> !t
  return %0 : !t
}
// CHECK-LABEL: func private @batch
// CHECK-NEXT: %[[Y:.*]] = "tf.PartitionedCall"(%arg0) <{{.*}} f = @on_tpu}> : (tensor<?x4xf32>) -> tensor<8x4xf32>
// CHECK-NEXT: %[[R:.*]] = "tf.Cast"(%[[Y]])
// CHECK-NEXT: return %[[R]]
func.func private @batch(%x: !t) -> !t {
  %core = "tf.TPUOrdinalSelector"() : () -> tensor<?xi32>
  %0 = "tf.TPUPartitionedCall"(%x, %core) {f = @on_tpu} : (!t, tensor<?xi32>) -> !t
  return %0 : !t
}
// CHECK-LABEL: func private @on_tpu
// CHECK-NEXT: %[[Y:.*]] = "tf.Tanh"(%arg0) {_xla_outside_compilation = "0"} :
// CHECK-NEXT: %[[R:.*]] = "tf.Identity"(%[[Y]]) :
// CHECK-NEXT: return %[[R]]
func.func private @on_tpu(%x: !t) -> tensor<8x4xf32> {
  "tf.TPUReplicateMetadata"() {_tpu_replicate = "c", num_replicas = 1} : () -> ()
  %status = "tf.TPUCompilationResult"() {_tpu_compilation_status = "c"} : () -> tensor<!tf_type.string>
  %in = "tf.TPUReplicatedInput"(%x) : (!t) -> !t
  %0 = "tf.Identity"(%in) {_tpu_replicate = "c"} : (!t) -> !t
  %1 = "tf.Tanh"(%0) {_tpu_replicate = "c", _xla_outside_compilation = "0"} : (!t) -> tensor<8x4xf32>
  %2 = "tf.Identity"(%1) {_tpu_replicate = "c"} : (tensor<8x4xf32>) -> tensor<8x4xf32>
  %out = "tf.TPUReplicatedOutput"(%2) : (tensor<8x4xf32>) -> tensor<8x4xf32>
  return %out : tensor<8x4xf32>
}

// -----

!v = tensor<!tf_type.resource>
// CHECK-LABEL: func @writes_two_calls_down
// CHECK-NEXT: "tf.StatefulPartitionedCall"(%arg0, %arg1) {{.*}} f = @batch
// CHECK: "tf.StatefulPartitionedCall"(%arg0, %arg1) {{.*}} f = @store
func.func @writes_two_calls_down(%v: !v, %x: tensor<f32>, %core: tensor<?xi32>) {
  "tf.TPUPartitionedCall"(%v, %x, %core) {f = @batch} : (!v, tensor<f32>, tensor<?xi32>) -> ()
  return
}
func.func private @batch(%v: !v, %x: tensor<f32>) {
  "tf.BatchFunction"(%v, %x) {f = @store, num_batch_threads = 1, max_batch_size = 8, batch_timeout_micros = 500, operandSegmentSizes = array<i32: 1, 1>} : (!v, tensor<f32>) -> ()
  return
}
func.func private @store(%v: !v, %x: tensor<f32>) {
  "tf.AssignVariableOp"(%v, %x) : (!v, tensor<f32>) -> ()
  return
}

// -----

// CHECK-LABEL: func @status_and_ordinal_in_use
// CHECK-NEXT: %[[STATUS:.*]] = "tf.Const"() <{value = dense<""> : tensor<!tf_type.string>}>
// CHECK-NEXT: %[[CORE:.*]] = "tf.Const"() <{value = dense<0> : tensor<1xi32>}>
// CHECK-NEXT: return %[[STATUS]], %[[CORE]]
func.func @status_and_ordinal_in_use() -> (tensor<!tf_type.string>, tensor<?xi32>) {
  %status = "tf.TPUCompilationResult"() : () -> tensor<!tf_type.string>
  %core = "tf.TPUOrdinalSelector"() : () -> tensor<?xi32>
  return %status, %core : tensor<!tf_type.string>, tensor<?xi32>
}

// CHECK-LABEL: func @identity_reads_a_reference
// CHECK-NEXT: %[[X:.*]] = "tf.Identity"(%arg0)
// CHECK-NEXT: "tf.Neg"(%[[X]])
func.func @identity_reads_a_reference(%ref: tensor<!tf_type.f32ref>) -> tensor<f32> {
  %0 = "tf.Identity"(%ref) : (tensor<!tf_type.f32ref>) -> tensor<f32>
  %1 = "tf.Neg"(%0) : (tensor<f32>) -> tensor<f32>
  return %1 : tensor<f32>
}

// CHECK-LABEL: func @keeps_control_edges
// CHECK-NEXT: tf_executor.graph
// CHECK-NEXT: %[[PIVOT:.*]] = tf_executor.island wraps "tf.NoOp"
// CHECK-NEXT: %[[START:.*]] = tf_executor.island(%[[PIVOT]]) wraps "tf.NoOp"
// CHECK-NEXT: %[[Y:[^,]*]], %{{.*}} = tf_executor.island(%[[START]]) wraps "tf.Neg"(%arg0) :
// CHECK-NEXT: %[[R:[^,]*]], %[[END:.*]] = tf_executor.island wraps "tf.Identity"(%[[Y]])
// CHECK-NEXT: tf_executor.fetch %[[R]], %[[END]]
func.func @keeps_control_edges(%x: tensor<f32>) -> tensor<f32> {
  %r = tf_executor.graph {
    %pivot = tf_executor.island wraps "tf.NoOp"() : () -> ()
    %start = tf_executor.island(%pivot) wraps "tf.TPUReplicateMetadata"() {_tpu_replicate = "c", num_replicas = 1} : () -> ()
    %status, %c0 = tf_executor.island(%start) wraps "tf.TPUCompilationResult"() : () -> tensor<!tf_type.string>
    %in, %c1 = tf_executor.island wraps "tf.TPUReplicatedInput"(%x) : (tensor<f32>) -> tensor<f32>
    %y, %c2 = tf_executor.island(%start) wraps "tf.Neg"(%in) {_tpu_replicate = "c"} : (tensor<f32>) -> tensor<f32>
    %out, %end = tf_executor.island wraps "tf.TPUReplicatedOutput"(%y) : (tensor<f32>) -> tensor<f32>
    tf_executor.fetch %out, %end : tensor<f32>, !tf_executor.control
  }
  return %r : tensor<f32>
}

// CHECK-LABEL: func @input_of_another_type
// CHECK-NEXT: "tf.TPUReplicatedInput"(%arg0)
func.func @input_of_another_type(%x: tensor<2xf32>) -> tensor<3xi32> {
  // expected-warning @+1 {{'tf.TPUReplicatedInput' still needs a TPU}}
  %0 = "tf.TPUReplicatedInput"(%x) : (tensor<2xf32>) -> tensor<3xi32>
  return %0 : tensor<3xi32>
}

// CHECK-LABEL: func @embeddings_stay
// CHECK-NEXT: %[[X:.*]] = "tf.RecvTPUEmbeddingActivations"
// CHECK-NEXT: "tf.OutfeedEnqueue"(%[[X]])
func.func @embeddings_stay() {
  // expected-warning @+1 {{'tf.RecvTPUEmbeddingActivations' still needs a TPU}}
  %0 = "tf.RecvTPUEmbeddingActivations"() {config = "tables"} : () -> tensor<8x4xf32>
  // expected-warning @+1 {{'tf.OutfeedEnqueue' still needs a TPU}}
  "tf.OutfeedEnqueue"(%0) : (tensor<8x4xf32>) -> ()
  return
}

// -----

func.func @two_replicas() {
  // expected-error @+1 {{is for 2 replicas, but the conversion to CPU handles one replica only}}
  "tf.TPUReplicateMetadata"() {num_replicas = 2} : () -> ()
  return
}

// -----

func.func @two_inputs(%x: tensor<f32>) {
  // expected-error @+1 {{is for 2 replicas}}
  %0 = "tf.TPUReplicatedInput"(%x, %x) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @three_outputs(%x: tensor<f32>) {
  // expected-error @+1 {{is for 3 replicas}}
  %0:3 = "tf.TPUReplicatedOutput"(%x) : (tensor<f32>) -> (tensor<f32>, tensor<f32>, tensor<f32>)
  return
}

// -----

func.func private @takes_nothing()
func.func @mismatched_callee(%x: tensor<f32>) {
  // expected-error @+1 {{cannot become a plain call: @takes_nothing is not a function of 1 arguments}}
  "tf.BatchFunction"(%x) {f = @takes_nothing, num_batch_threads = 1, max_batch_size = 8, batch_timeout_micros = 500, operandSegmentSizes = array<i32: 1, 0>} : (tensor<f32>) -> ()
  return
}
