// RUN: tfc-opt %s -tf-executor-break-up-islands -split-input-file -verify-diagnostics > %t
// RUN: FileCheck %s < %t
// RUN: tfc-opt %t -tf-executor-break-up-islands -tf-verify-for-export -split-input-file | FileCheck %s

// CHECK-LABEL: func @orders_each_variable
// CHECK: %[[OLD:.*]], %[[READ:.*]] = tf_executor.island wraps "tf.ReadVariableOp"(%arg0)
// CHECK-NEXT: %[[SAME:.*]] = tf_executor.island(%[[READ]]) wraps "tf.AssignVariableOp"(%arg0, %arg2)
// CHECK-NEXT: %[[OTHER:.*]] = tf_executor.island wraps "tf.AssignVariableOp"(%arg1, %arg2)
// CHECK-NEXT: %[[EXIT:.*]] = tf_executor.island(%[[SAME]], %[[OTHER]]) wraps "tf.NoOp"
// CHECK-NEXT: tf_executor.fetch %[[OLD]], %[[EXIT]] :
func.func @orders_each_variable(%v: tensor<!tf_type.resource>, %w: tensor<!tf_type.resource>, %x: tensor<f32>) -> tensor<f32> {
  %r = tf_executor.graph {
    %old, %c = tf_executor.island {
      %0 = "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource>) -> tensor<f32>
      "tf.AssignVariableOp"(%v, %x) : (tensor<!tf_type.resource>, tensor<f32>) -> ()
      "tf.AssignVariableOp"(%w, %x) : (tensor<!tf_type.resource>, tensor<f32>) -> ()
      tf_executor.yield %0 : tensor<f32>
    }
    tf_executor.fetch %old : tensor<f32>
  }
  return %r : tensor<f32>
}

// CHECK-LABEL: func @sinks_embedding_loads
// CHECK: %[[FIRST:.*]] = tf_executor.island wraps "tf.Configure"
// CHECK-NEXT: %[[A:.*]] = tf_executor.island(%[[FIRST]]) wraps "tf.LoadTPUEmbedding
// CHECK-NEXT: %[[B:.*]] = tf_executor.island(%[[FIRST]]) wraps "tf.LoadTPUEmbedding
// CHECK-NEXT: %[[EXIT:.*]] = tf_executor.island(%[[A]], %[[B]]) wraps "tf.NoOp"
// CHECK-NEXT: tf_executor.fetch %[[EXIT]] :
func.func @sinks_embedding_loads(%x: tensor<f32>) {
  tf_executor.graph {
    %c = tf_executor.island {
      "tf.Configure"() : () -> ()
      "tf.LoadTPUEmbeddingStochasticGradientDescentParameters"(%x) {num_shards = 2, shard_id = 0} : (tensor<f32>) -> ()
      "tf.LoadTPUEmbeddingStochasticGradientDescentParameters"(%x) {num_shards = 2, shard_id = 1} : (tensor<f32>) -> ()
    }
    tf_executor.fetch %c : !tf_executor.control
  }
  return
}

// CHECK-LABEL: func @joins_incoming_controls
// CHECK: %[[A:.*]] = tf_executor.island wraps "tf.A"
// CHECK-NEXT: %[[B:.*]] = tf_executor.island wraps "tf.B"
// CHECK-NEXT: %[[ENTRY:.*]] = tf_executor.island(%[[A]], %[[B]]) wraps "tf.NoOp"
// CHECK-NEXT: %[[NEG:.*]], %{{.*}} = tf_executor.island(%[[ENTRY]]) wraps "tf.Neg"(%arg0)
// CHECK-NEXT: %[[USE:.*]] = tf_executor.island wraps "tf.Use"(%[[NEG]])
// CHECK-NEXT: tf_executor.island(%[[USE]]) wraps "tf.Later"(%[[NEG]])
func.func @joins_incoming_controls(%x: tensor<f32>) {
  tf_executor.graph {
    %a = tf_executor.island wraps "tf.A"() : () -> ()
    %b = tf_executor.island wraps "tf.B"() : () -> ()
    %neg, %c = tf_executor.island(%a, %b) {
      %0 = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
      "tf.Use"(%0) : (tensor<f32>) -> ()
      tf_executor.yield %0 : tensor<f32>
    }
    %d = tf_executor.island wraps "tf.Later"(%neg) : (tensor<f32>) -> ()
  }
  return
}

// CHECK-LABEL: func @fills_empty_islands
// CHECK: "tf.NoOp"
// CHECK: %[[ONE:.*]] = "tf.Identity"(%arg0)
// CHECK-NEXT: tf_executor.yield %[[ONE]]
// CHECK: %[[TWO:.*]]:2 = "tf.IdentityN"(%arg0, %arg0)
// CHECK-NEXT: tf_executor.yield %[[TWO]]#0, %[[TWO]]#1
// CHECK: %[[NOT_A_TENSOR:.*]] = tf_executor.island wraps "tf.NoOp"
// CHECK-NEXT: tf_executor.fetch %arg1, %[[NOT_A_TENSOR]] :
func.func @fills_empty_islands(%x: tensor<f32>, %i: index) -> index {
  %r = tf_executor.graph {
    %c0 = tf_executor.island { tf_executor.yield }
    %one, %c1 = tf_executor.island { tf_executor.yield %x : tensor<f32> }
    %two:2, %c2 = tf_executor.island { tf_executor.yield %x, %x : tensor<f32>, tensor<f32> }
    %same, %c3 = tf_executor.island { tf_executor.yield %i : index }
    tf_executor.fetch %same : index
  }
  return %r : index
}

// CHECK-LABEL: func @forwards_a_switch_result
// CHECK: %[[NO:.*]], %[[YES:.*]], %{{.*}} = tf_executor.Switch
// CHECK-NEXT: %{{.*}}, %[[PIVOT:.*]] = tf_executor.island wraps "tf.Identity"(%[[YES]])
// CHECK-NEXT: %[[EFFECT:.*]] = tf_executor.island(%[[PIVOT]]) wraps "tf.Effect"
// CHECK-NEXT: tf_executor.Merge %[[NO]], %[[YES]], %[[EFFECT]] :
func.func @forwards_a_switch_result(%x: tensor<f32>, %p: tensor<i1>) {
  tf_executor.graph {
    %no, %yes, %c0 = tf_executor.Switch %x, %p : tensor<f32>
    %same, %c1 = tf_executor.island {
      "tf.Effect"() : () -> ()
      tf_executor.yield %yes : tensor<f32>
    }
    %y, %which, %c2 = tf_executor.Merge %no, %same : tensor<f32>
  }
  return
}

// CHECK-LABEL: func @stays_in_its_branch
// CHECK: %{{.*}}, %[[YES:.*]], %{{.*}} = tf_executor.Switch
// CHECK-NEXT: %{{.*}}, %[[PIVOT:.*]] = tf_executor.island wraps "tf.Identity"(%[[YES]])
// CHECK-NEXT: tf_executor.island(%[[PIVOT]]) wraps "tf.Neg"
// CHECK-NEXT: tf_executor.island(%[[PIVOT]]) wraps "tf.Effect"
func.func @stays_in_its_branch(%x: tensor<f32>, %p: tensor<i1>) {
  tf_executor.graph {
    %no, %yes, %c0 = tf_executor.Switch %x, %p : tensor<f32>
    %c1 = tf_executor.island {
      %0 = "tf.Neg"(%yes) : (tensor<f32>) -> tensor<f32>
      "tf.Effect"() : () -> ()
    }
  }
  return
}

// CHECK-LABEL: func @capture_is_an_operand
// CHECK: tf_executor.island wraps "tf.Neg"
// CHECK-NEXT: %[[OUT:.*]], %{{.*}} = tf_executor.island wraps "tf_device.launch"
// CHECK-NEXT: tf_device.return
// CHECK-NEXT: })
// CHECK-NEXT: tf_executor.fetch %[[OUT]] :
func.func @capture_is_an_operand(%x: tensor<f32>) -> tensor<f32> {
  %r = tf_executor.graph {
    %out, %c = tf_executor.island {
      %0 = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
      %1 = "tf_device.launch"() ({
        tf_device.return %0 : tensor<f32>
      }) {device = "CPU:0"} : () -> tensor<f32>
      tf_executor.yield %1 : tensor<f32>
    }
    tf_executor.fetch %out : tensor<f32>
  }
  return %r : tensor<f32>
}

// CHECK-LABEL: func @fetches_stateful_control_flow
// CHECK: %[[STATEFUL:.*]] = tf_executor.island wraps "tf.If"{{.*}}is_stateless = false
// CHECK: tf_executor.fetch %[[STATEFUL]] :
func.func @fetches_stateful_control_flow(%p: tensor<i1>) {
  tf_executor.graph {
    %c0 = tf_executor.island wraps "tf.If"(%p) {then_branch = @branch, else_branch = @branch, is_stateless = false} : (tensor<i1>) -> ()
    %c1 = tf_executor.island wraps "tf.If"(%p) {then_branch = @branch, else_branch = @branch, is_stateless = true} : (tensor<i1>) -> ()
  }
  return
}

func.func @branch() {
  tf_executor.graph {}
  return
}

// -----

func.func private @declarations_are_skipped()

// expected-error @+1 {{expected function to contain only a graph_op}}
func.func @functional() {
  return
}

// -----

// If a check fails, what stood before it has happened and what stands after it has not.
// CHECK-LABEL: func @checks_keep_their_place
// CHECK: %[[WRITE:.*]] = tf_executor.island wraps "tf.AssignVariableOp"(%arg0
// CHECK-NEXT: %[[CHECK:control[_0-9]*]] = tf_executor.island(%[[WRITE]]) wraps "tf.CheckNumerics"
// CHECK-NEXT: %[[CALL:control[_0-9]*]] = tf_executor.island({{.*}}%[[CHECK]]) wraps "tf.StatefulPartitionedCall"
// CHECK-NEXT: tf_executor.island(%[[CALL]]) wraps "tf.AssignVariableOp"(%arg1
!v = tensor<!tf_type.resource<tensor<f32>>>
func.func @checks_keep_their_place(%a: !v, %b: !v, %x: tensor<f32>) {
  tf_executor.graph {
    %done = tf_executor.island {
      "tf.AssignVariableOp"(%a, %x) : (!v, tensor<f32>) -> ()
      %0 = "tf.CheckNumerics"(%x) {message = "first"} : (tensor<f32>) -> tensor<f32>
      "tf.StatefulPartitionedCall"(%a, %x) {f = @checked_write, config = "", config_proto = "", executor_type = ""} : (!v, tensor<f32>) -> ()
      "tf.AssignVariableOp"(%b, %x) : (!v, tensor<f32>) -> ()
    }
    tf_executor.fetch %done : !tf_executor.control
  }
  return
}
func.func private @checked_write(%v: !v, %x: tensor<f32>) {
  tf_executor.graph {
    %0, %c0 = tf_executor.island wraps "tf.CheckNumerics"(%x) {message = "second"} : (tensor<f32>) -> tensor<f32>
    %c1 = tf_executor.island wraps "tf.AssignVariableOp"(%v, %0) : (!v, tensor<f32>) -> ()
    tf_executor.fetch %c1 : !tf_executor.control
  }
  return
}
