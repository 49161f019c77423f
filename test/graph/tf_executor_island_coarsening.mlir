// RUN: tfc-opt %s -tf-executor-island-coarsening | FileCheck %s
// RUN: tfc-opt %s -tf-executor-island-coarsening -tf-executor-island-coarsening | FileCheck %s

// CHECK-LABEL: func @merges_what_is_connected
// CHECK: tf_executor.island wraps "tf.Apart"
// CHECK-NEXT: %[[OUT:.*]], %[[DONE:.*]] = tf_executor.island {
// CHECK-NEXT: %[[A:.*]] = "tf.A"
// CHECK-NEXT: %[[B:.*]] = "tf.B"(%[[A]])
// CHECK-NEXT: "tf.C"
// CHECK-NEXT: tf_executor.yield %[[B]] :
// CHECK-NEXT: }
// CHECK-NEXT: tf_executor.fetch %[[OUT]], %[[DONE]] :
func.func @merges_what_is_connected() -> tensor<f32> {
  %r = tf_executor.graph {
    %a, %c0 = tf_executor.island wraps "tf.A"() : () -> tensor<f32>
    %c1 = tf_executor.island wraps "tf.Apart"() : () -> ()
    %b, %c2 = tf_executor.island wraps "tf.B"(%a) : (tensor<f32>) -> tensor<f32>
    %c3 = tf_executor.island(%c2) wraps "tf.C"() : () -> ()
    tf_executor.fetch %b, %c3 : tensor<f32>, !tf_executor.control
  }
  return %r : tensor<f32>
}

// The one empty island stands for the fetch.
// CHECK-LABEL: func @stops_at_other_ops
// CHECK: %[[A:.*]] = tf_executor.island wraps "tf.A"
// CHECK-NEXT: %[[TRIGGER:.*]] = tf_executor.ControlTrigger %[[A]]
// CHECK-NEXT: tf_executor.island(%[[A]], %[[TRIGGER]]) wraps "tf.B"
// CHECK-NEXT: tf_executor.island {
// CHECK-NEXT: tf_executor.yield
// CHECK-NEXT: }
// CHECK-NEXT: tf_executor.fetch
func.func @stops_at_other_ops() {
  tf_executor.graph {
    %a = tf_executor.island wraps "tf.A"() : () -> ()
    %trigger = tf_executor.ControlTrigger %a
    %b = tf_executor.island(%a, %trigger) wraps "tf.B"() : () -> ()
  }
  return
}

// CHECK-LABEL: func @keeps_switch_branches_apart
// CHECK: %[[NO:.*]], %[[YES:.*]], %{{.*}} = tf_executor.Switch
// CHECK-NEXT: %[[SCALE:.*]], %{{.*}} = tf_executor.island wraps "tf.Tanh"
// CHECK-NEXT: %[[A:.*]], %{{.*}} = tf_executor.island wraps "tf.Mul"(%[[NO]], %[[SCALE]])
// CHECK-NEXT: %[[B:.*]], %{{.*}} = tf_executor.island wraps "tf.AddV2"(%[[YES]], %[[SCALE]])
// CHECK-NEXT: tf_executor.Merge %[[A]], %[[B]]
func.func @keeps_switch_branches_apart(%x: tensor<f32>, %p: tensor<i1>) -> tensor<f32> {
  %r = tf_executor.graph {
    %no, %yes, %c0 = tf_executor.Switch %x, %p : tensor<f32>
    %scale, %c1 = tf_executor.island wraps "tf.Tanh"(%x) : (tensor<f32>) -> tensor<f32>
    %a, %c2 = tf_executor.island wraps "tf.Mul"(%no, %scale) : (tensor<f32>, tensor<f32>) -> tensor<f32>
    %b, %c3 = tf_executor.island wraps "tf.AddV2"(%yes, %scale) : (tensor<f32>, tensor<f32>) -> tensor<f32>
    %y, %which, %c4 = tf_executor.Merge %a, %b : tensor<f32>
    tf_executor.fetch %y : tensor<f32>
  }
  return %r : tensor<f32>
}

// Two Switches on one predicate make one branch, and their Merge is as live as what came before.
// CHECK-LABEL: func @merges_within_and_after_a_branch
// CHECK: tf_executor.island {
// CHECK-NEXT: "tf.Neg"
// CHECK-NEXT: "tf.Mul"
// CHECK: tf_executor.Merge
// CHECK-NEXT: tf_executor.island {
// CHECK-NEXT: "tf.Before"
// CHECK-NEXT: "tf.AddV2"
func.func @merges_within_and_after_a_branch(%x: tensor<f32>, %z: tensor<f32>, %p: tensor<i1>) -> tensor<f32> {
  %r = tf_executor.graph {
    %before, %c0 = tf_executor.island wraps "tf.Before"() : () -> tensor<f32>
    %xNo, %xYes, %c1 = tf_executor.Switch %x, %p : tensor<f32>
    %zNo, %zYes, %c2 = tf_executor.Switch %z, %p : tensor<f32>
    %a, %c3 = tf_executor.island wraps "tf.Neg"(%xYes) : (tensor<f32>) -> tensor<f32>
    %b, %c4 = tf_executor.island wraps "tf.Mul"(%a, %zYes) : (tensor<f32>, tensor<f32>) -> tensor<f32>
    %y, %which, %c5 = tf_executor.Merge %xNo, %b : tensor<f32>
    %sum, %c6 = tf_executor.island wraps "tf.AddV2"(%y, %before) : (tensor<f32>, tensor<f32>) -> tensor<f32>
    tf_executor.fetch %sum : tensor<f32>
  }
  return %r : tensor<f32>
}

// CHECK-LABEL: func @fetched_branch_does_not_kill_the_result
// CHECK: tf_executor._SwitchN
// CHECK-NEXT: %[[EFFECT:.*]] = tf_executor.island wraps "tf.Effect"
// CHECK-NEXT: %[[OUT:.*]], %{{.*}} = tf_executor.island {
// CHECK-NEXT: "tf.Neg"
// CHECK: tf_executor.fetch %[[OUT]], %[[EFFECT]] :
func.func @fetched_branch_does_not_kill_the_result(%x: tensor<f32>, %i: tensor<i32>) -> tensor<f32> {
  %r = tf_executor.graph {
    %arms:3, %c0 = tf_executor._SwitchN %x, %i of 3 : tensor<f32>
    %c1 = tf_executor.island wraps "tf.Effect"(%arms#1) : (tensor<f32>) -> ()
    %neg, %c2 = tf_executor.island wraps "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
    tf_executor.fetch %neg, %c1 : tensor<f32>, !tf_executor.control
  }
  return %r : tensor<f32>
}

// Merged, the loop would wait for its own result.
// CHECK-LABEL: func @makes_no_cycle_through_a_loop
// CHECK: tf_executor.island wraps "tf.Step"
// CHECK-NEXT: tf_executor.island wraps "tf.AfterLoop"
func.func @makes_no_cycle_through_a_loop(%x: tensor<f32>, %p: tensor<i1>) {
  tf_executor.graph {
    %first, %c0 = tf_executor.Enter %x frame "loop" : tensor<f32>
    %again, %c1 = tf_executor.Enter %p frame "loop" constant : tensor<i1>
    %later, %token, %c2 = tf_executor.NextIteration.Source : tensor<f32>
    %value, %which, %c3 = tf_executor.Merge %first, %later : tensor<f32>
    %done, %goesOn, %c4 = tf_executor.Switch %value, %again : tensor<f32>
    %last, %c5 = tf_executor.Exit %done : tensor<f32>
    %step, %c6 = tf_executor.island wraps "tf.Step"() : () -> tensor<f32>
    %c7 = tf_executor.island wraps "tf.AfterLoop"(%last, %step) : (tensor<f32>, tensor<f32>) -> ()
    %stepInLoop, %c8 = tf_executor.Enter %step frame "loop" constant : tensor<f32>
    %next, %c9 = tf_executor.island wraps "tf.Sub"(%goesOn, %stepInLoop) : (tensor<f32>, tensor<f32>) -> tensor<f32>
    tf_executor.NextIteration.Sink[%token] %next : tensor<f32>
  }
  return
}

// CHECK-LABEL: func @control_as_data
// CHECK: %[[A:.*]] = tf_executor.island wraps "tf.A"
// CHECK-NEXT: tf_executor.island wraps "tf.Wait"(%[[A]])
func.func @control_as_data() {
  tf_executor.graph {
    %a = tf_executor.island wraps "tf.A"() : () -> ()
    %b = tf_executor.island wraps "tf.Wait"(%a) : (!tf_executor.control) -> ()
  }
  return
}
