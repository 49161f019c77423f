// RUN: tfc-opt %s -tf-executor-split-into-island-per-op -split-input-file -verify-diagnostics | FileCheck %s

// CHECK-LABEL: func @adds_no_edges
// CHECK: %[[READ:.*]], %{{.*}} = tf_executor.island wraps "tf.ReadVariableOp"(%arg0)
// CHECK-NEXT: tf_executor.island wraps "tf.AssignVariableOp"(%arg0, %arg1)
// CHECK-NEXT: tf_executor.fetch %[[READ]], %arg1 :
func.func @adds_no_edges(%v: tensor<!tf_type.resource>, %x: tensor<f32>) -> (tensor<f32>, tensor<f32>) {
  %r:2 = tf_executor.graph {
    %out:2, %c = tf_executor.island {
      %0 = "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource>) -> tensor<f32>
      "tf.AssignVariableOp"(%v, %x) : (tensor<!tf_type.resource>, tensor<f32>) -> ()
      tf_executor.yield %0, %x : tensor<f32>, tensor<f32>
    }
    tf_executor.fetch %out#0, %out#1, %c : tensor<f32>, tensor<f32>, !tf_executor.control
  }
  return %r#0, %r#1 : tensor<f32>, tensor<f32>
}

// CHECK-LABEL: func @fills_an_empty_island
// CHECK: "tf.NoOp"
// CHECK: tf_executor.fetch{{$}}
func.func @fills_an_empty_island() {
  tf_executor.graph {
    %c = tf_executor.island { tf_executor.yield }
    tf_executor.fetch %c : !tf_executor.control
  }
  return
}

func.func private @declaration()

// -----

// expected-error @+1 {{expected function to contain only a graph_op}}
func.func @functional() {
  return
}

// -----

func.func @no_island() {
  // expected-error @+1 {{expected graph op to contain only a single island_op and a single fetch_op}}
  tf_executor.graph {}
  return
}

// -----

func.func @two_islands() {
  // expected-error @+1 {{expected graph op to contain only a single island_op and a single fetch_op}}
  tf_executor.graph {
    %a = tf_executor.island wraps "tf.A"() : () -> ()
    %b = tf_executor.island wraps "tf.B"() : () -> ()
  }
  return
}
