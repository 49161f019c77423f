// CHECK-LABEL: during
// CHECK: func @was_graph
// CHECK-NEXT: "tf.AssignVariableOp"
// CHECK-NEXT: "tf.TPUReplicateMetadata"
// CHECK-NEXT: "tf.ReadVariableOp"
// CHECK-NEXT: return
// CHECK: func @has_a_switch
// CHECK-NEXT: tf_executor.graph
// CHECK: func @main
// CHECK-NEXT: tf_executor.graph
// CHECK: func @cast_beside_the_graph
// CHECK-NEXT: "tf.Cast"
// CHECK-NEXT: "tf.Neg"

// CHECK-LABEL: after
// CHECK: func @was_graph
// CHECK-NEXT: tf_executor.graph
// CHECK-NEXT: %[[WRITE:.*]] = tf_executor.island wraps "tf.AssignVariableOp"
// CHECK-NEXT: %[[METADATA:.*]] = tf_executor.island(%[[WRITE]]) wraps "tf.TPUReplicateMetadata"
// CHECK-NEXT: %[[READ:.*]], %[[DONE:.*]] = tf_executor.island(%[[METADATA]], %[[WRITE]]) wraps "tf.ReadVariableOp"
// CHECK-NEXT: tf_executor.fetch %[[READ]], %[[DONE]] :
func.func @was_graph(%v: tensor<!tf_type.resource>, %x: tensor<f32>) -> tensor<f32> {
  %r = tf_executor.graph {
    %c0 = tf_executor.island wraps "tf.AssignVariableOp"(%v, %x) : (tensor<!tf_type.resource>, tensor<f32>) -> ()
    %never = tf_executor.island wraps "tf.AssignAddVariableOp"(%v, %x) : (tensor<!tf_type.resource>, tensor<f32>) -> ()
    %c1 = tf_executor.island wraps "tf.TPUReplicateMetadata"() {num_replicas = 1} : () -> ()
    %read, %c2 = tf_executor.island(%c0) wraps "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource>) -> tensor<f32>
    tf_executor.fetch %read : tensor<f32>
  }
  return %r : tensor<f32>
}

// CHECK: func @has_a_switch
// CHECK-NEXT: tf_executor.graph
// CHECK-NEXT: tf_executor.Switch
func.func @has_a_switch(%x: tensor<f32>, %p: tensor<i1>) {
  tf_executor.graph {
    %no, %yes, %c = tf_executor.Switch %x, %p : tensor<f32>
  }
  return
}

// CHECK: func @main
// CHECK: tf_executor.island wraps "tf.MayBeFetchedLater"
// CHECK-NEXT: tf_executor.fetch{{$}}
func.func @main() {
  tf_executor.graph {
    %c = tf_executor.island wraps "tf.MayBeFetchedLater"() : () -> ()
  }
  return
}

// CHECK: func @cast_beside_the_graph
// CHECK-NEXT: tf_executor.graph
// CHECK-NEXT: %[[CAST:.*]], %{{.*}} = tf_executor.island wraps "tf.Cast"(%arg0)
// CHECK-NEXT: tf_executor.island wraps "tf.Neg"(%[[CAST]])
func.func @cast_beside_the_graph(%x: tensor<f32>) -> tensor<*xf32> {
  %0 = "tf.Cast"(%x) : (tensor<f32>) -> tensor<*xf32>
  %r = tf_executor.graph {
    %neg, %c = tf_executor.island wraps "tf.Neg"(%0) : (tensor<*xf32>) -> tensor<*xf32>
    tf_executor.fetch %neg : tensor<*xf32>
  }
  return %r : tensor<*xf32>
}

// The added copy.
// CHECK: func private @was_graph
// CHECK-NEXT: tf_executor.graph
