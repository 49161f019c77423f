// RUN: tfc-opt %s -tf-executor-to-functional-conversion -split-input-file -verify-diagnostics | FileCheck %s

// CHECK-LABEL: func @keeps_order_and_data_flow
// CHECK-NEXT: %[[SUM:.*]] = "tf.AddV2"(%arg0, %arg0)
// CHECK-NEXT: "tf.AssignVariableOp"(%arg1, %[[SUM]])
// CHECK-NEXT: %[[READ:.*]] = "tf.ReadVariableOp"(%arg1)
// CHECK-NEXT: return %[[READ]], %arg0
func.func @keeps_order_and_data_flow(%x: tensor<f32>, %v: tensor<!tf_type.resource>) -> (tensor<f32>, tensor<f32>) {
  %r:2 = tf_executor.graph {
    %sum, %c0 = tf_executor.island wraps "tf.AddV2"(%x, %x) : (tensor<f32>, tensor<f32>) -> tensor<f32>
    %c1 = tf_executor.island wraps "tf.AssignVariableOp"(%v, %sum) : (tensor<!tf_type.resource>, tensor<f32>) -> ()
    %read, %same, %c2 = tf_executor.island(%c1) {
      %0 = "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource>) -> tensor<f32>
      tf_executor.yield %0, %x : tensor<f32>, tensor<f32>
    }
    tf_executor.fetch %read, %same, %c2 : tensor<f32>, tensor<f32>, !tf_executor.control
  }
  return %r#0, %r#1 : tensor<f32>, tensor<f32>
}

// CHECK-LABEL: func @graph_within_an_island
// CHECK-NEXT: %[[NEG:.*]] = "tf.Neg"(%arg0)
// CHECK-NEXT: return %[[NEG]]
func.func @graph_within_an_island(%x: tensor<f32>) -> tensor<f32> {
  %r = tf_executor.graph {
    %outer, %c0 = tf_executor.island {
      %inner = tf_executor.graph {
        %neg, %c1 = tf_executor.island wraps "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
        tf_executor.fetch %neg : tensor<f32>
      }
      tf_executor.yield %inner : tensor<f32>
    }
    tf_executor.fetch %outer : tensor<f32>
  }
  return %r : tensor<f32>
}

// CHECK-LABEL: func @already_functional
// CHECK-NEXT: return %arg0
func.func @already_functional(%x: tensor<f32>) -> tensor<f32> {
  return %x : tensor<f32>
}

// -----

func.func @v1_control_flow(%x: tensor<f32>, %p: tensor<i1>) {
  tf_executor.graph {
    // expected-error @+1 {{'tf_executor.Switch' op is not supported for lifting out of tf_executor.graph, expected tf_executor.island}}
    %no, %yes, %c = tf_executor.Switch %x, %p : tensor<f32>
    %both, %c1 = tf_executor.island wraps "tf.Sub"(%no, %yes) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  }
  return
}

// -----

func.func @control_as_data() {
  tf_executor.graph {
    %c0 = tf_executor.island wraps "tf.NoOp"() : () -> ()
    // expected-error @+1 {{uses the control of an island, so its graph cannot be dissolved}}
    %c1 = tf_executor.island wraps "tf.Wait"(%c0) : (!tf_executor.control) -> ()
  }
  return
}

// -----

// CHECK-LABEL: func @v1_conditional
// CHECK-NEXT: %[[IF:.*]] = "tf.IfRegion"(%arg1)
// CHECK-NEXT: %[[TANH:.*]] = "tf.Tanh"(%arg0)
// CHECK-NEXT: "tf.Yield"(%[[TANH]])
// CHECK-NEXT: }, {
// CHECK-NEXT: %[[NEG:.*]] = "tf.Neg"(%arg0)
// CHECK-NEXT: "tf.Yield"(%[[NEG]])
// CHECK-NEXT: })
// CHECK-NEXT: return %[[IF]]
func.func @v1_conditional(%x: tensor<4xf32>, %p: tensor<i1>) -> tensor<4xf32> {
  %0 = tf_executor.graph {
    %s:3 = tf_executor.Switch %x, %p : tensor<4xf32>
    %tanh:2 = tf_executor.island wraps "tf.Tanh"(%s#1) : (tensor<4xf32>) -> tensor<4xf32>
    %neg:2 = tf_executor.island wraps "tf.Neg"(%s#0) : (tensor<4xf32>) -> tensor<4xf32>
    %m:3 = tf_executor.Merge %neg#0, %tanh#0 : tensor<4xf32>
    tf_executor.fetch %m#0 : tensor<4xf32>
  }
  return %0 : tensor<4xf32>
}

// -----

// CHECK-LABEL: func @v1_loop
// CHECK-NEXT: %[[LOOP:.*]] = "tf.WhileRegion"(%arg0)
// CHECK-NEXT: ^bb0(%[[X:.*]]: tensor<f32>):
// CHECK-NEXT: "tf.IsFinite"(%[[X]])
// CHECK: ^bb0(%[[X:.*]]: tensor<f32>):
// CHECK-NEXT: %[[NEXT:.*]] = "tf.Exp"(%[[X]])
// CHECK-NEXT: "tf.Yield"(%[[NEXT]])
// CHECK: return %[[LOOP]]
func.func @v1_loop(%x: tensor<f32>) -> tensor<f32> {
  %0 = tf_executor.graph {
    %back:3 = tf_executor.NextIteration.Source : tensor<f32>
    %e:2 = tf_executor.Enter %x frame "l" : tensor<f32>
    %m:3 = tf_executor.Merge %e#0, %back#0 : tensor<f32>
    %test:2 = tf_executor.island wraps "tf.IsFinite"(%m#0) : (tensor<f32>) -> tensor<i1>
    %go:2 = tf_executor.LoopCond %test#0 : tensor<i1>
    %s:3 = tf_executor.Switch %m#0, %go#0 : tensor<f32>
    %exp:2 = tf_executor.island wraps "tf.Exp"(%s#1) : (tensor<f32>) -> tensor<f32>
    tf_executor.NextIteration.Sink[%back#1] %exp#0 : tensor<f32>
    %exit:2 = tf_executor.Exit %s#0 : tensor<f32>
    tf_executor.fetch %exit#0 : tensor<f32>
  }
  return %0 : tensor<f32>
}
