// RUN: tfc-opt %s -canonicalize | FileCheck %s

// CHECK-LABEL: func @empty_graph
// CHECK-NEXT: return %arg0
func.func @empty_graph(%x: tensor<f32>) -> tensor<f32> {
  %r = tf_executor.graph { tf_executor.fetch %x : tensor<f32> }
  return %r : tensor<f32>
}

// CHECK-LABEL: func @one_island_keeps_its_effects_in_order
// CHECK-NEXT: "tf.Before"
// CHECK-NEXT: %[[OLD:.*]] = "tf.ReadVariableOp"(%arg0)
// CHECK-NEXT: "tf.AssignVariableOp"(%arg0, %arg1)
// CHECK-NEXT: "tf.After"
// CHECK-NEXT: return %[[OLD]]
func.func @one_island_keeps_its_effects_in_order(%v: tensor<!tf_type.resource>, %x: tensor<f32>) -> tensor<f32> {
  "tf.Before"() : () -> ()
  %r = tf_executor.graph {
    %old, %c = tf_executor.island {
      %0 = "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource>) -> tensor<f32>
      "tf.AssignVariableOp"(%v, %x) : (tensor<!tf_type.resource>, tensor<f32>) -> ()
      tf_executor.yield %0 : tensor<f32>
    }
    tf_executor.fetch %old, %c : tensor<f32>, !tf_executor.control
  }
  "tf.After"() : () -> ()
  return %r : tensor<f32>
}

// CHECK-LABEL: func @inner_graph_waits_for_an_outer_island
// CHECK: %[[A:.*]] = tf_executor.island wraps "tf.A"
// CHECK: tf_executor.graph
// CHECK-NEXT: tf_executor.island(%[[A]]) wraps "tf.B"
func.func @inner_graph_waits_for_an_outer_island() {
  tf_executor.graph {
    %a = tf_executor.island wraps "tf.A"() : () -> ()
    %outer = tf_executor.island {
      tf_executor.graph {
        %b = tf_executor.island(%a) wraps "tf.B"() : () -> ()
      }
    }
  }
  return
}

// CHECK-LABEL: func @empty_islands_and_triggers
// CHECK-NEXT: tf_executor.graph
// CHECK-NEXT: %[[A:.*]] = tf_executor.island wraps "tf.A"(%arg0)
// CHECK-NEXT: %[[B:.*]] = tf_executor.island(%[[A]]) wraps "tf.B"
// CHECK-NEXT: tf_executor.fetch %[[B]] :
func.func @empty_islands_and_triggers(%x: tensor<f32>) {
  tf_executor.graph {
    %nothing = tf_executor.island { tf_executor.yield }
    %trigger = tf_executor.ControlTrigger {}
    %same, %unused = tf_executor.island { tf_executor.yield %x : tensor<f32> }
    %a = tf_executor.island(%nothing, %trigger) wraps "tf.A"(%same) : (tensor<f32>) -> ()
    %relay = tf_executor.island(%a) { tf_executor.yield }
    %b = tf_executor.island(%relay, %nothing) wraps "tf.B"() : () -> ()
    tf_executor.fetch %trigger, %b : !tf_executor.control, !tf_executor.control
  }
  return
}

// CHECK-LABEL: func @empty_islands_that_order
// CHECK: %[[A:.*]] = tf_executor.island wraps "tf.A"
// CHECK-NEXT: %[[DELAYED:.*]], %[[DONE:.*]] = tf_executor.island(%[[A]]) {
// CHECK: %[[BOTH:.*]] = tf_executor.island(%[[A]], %[[DONE]]) {
// CHECK: tf_executor.fetch %[[DELAYED]], %[[BOTH]] :
func.func @empty_islands_that_order(%x: tensor<f32>) -> tensor<f32> {
  %r = tf_executor.graph {
    %a = tf_executor.island wraps "tf.A"() : () -> ()
    %delayed, %done = tf_executor.island(%a) { tf_executor.yield %x : tensor<f32> }
    %both = tf_executor.island(%a, %done) { tf_executor.yield }
    tf_executor.fetch %delayed, %both : tensor<f32>, !tf_executor.control
  }
  return %r : tensor<f32>
}

// CHECK-LABEL: func @control_as_data
// CHECK: %[[TRIGGER:.*]] = tf_executor.ControlTrigger
// CHECK-NEXT: "tf.Wait"(%[[TRIGGER]])
func.func @control_as_data() {
  tf_executor.graph {
    %trigger = tf_executor.ControlTrigger {}
    %c = tf_executor.island wraps "tf.Wait"(%trigger) : (!tf_executor.control) -> ()
  }
  return
}
