// RUN: tfc-opt %s -tfc-functionalize-control-flow -split-input-file | FileCheck %s

!f = tensor<f32>
// Two Merges share an If, whichever way round their inputs stand. The pivot goes.
// CHECK-LABEL: func @two_results
// CHECK: %[[IF:.*]]:3, %{{.*}} = tf_executor.island wraps "tf.If"(%arg1, %arg0) <{else_branch = @pick_else, is_stateless = true, then_branch = @pick_then}>
// CHECK-NEXT: tf_executor.fetch %[[IF]]#0, %[[IF]]#1, %[[IF]]#2
// CHECK: func private @pick_else(%arg0: tensor<f32>)
// CHECK-NEXT: tf_executor.graph
// CHECK-NEXT: %[[NEG:[^,]*]], {{.*}} "tf.Neg"(%arg0)
// CHECK-NEXT: %[[INDEX:[^,]*]], {{.*}} dense<1> : tensor<i32>
// CHECK-NEXT: tf_executor.fetch %[[NEG]], %arg0, %[[INDEX]] :
// CHECK: func private @pick_then(%arg0: tensor<f32>)
// CHECK-NEXT: tf_executor.graph
// CHECK-NEXT: %[[SEVEN:[^,]*]], {{.*}} = tf_executor.island wraps "tf.Const"() <{value = dense<7.0
// CHECK-NEXT: %[[INDEX:[^,]*]], {{.*}} dense<0> : tensor<i32>
// CHECK-NEXT: tf_executor.fetch %arg0, %[[SEVEN]], %[[INDEX]] :
func.func @two_results(%x: !f, %p: tensor<i1>) -> (!f, !f, tensor<i32>) {
  %r:3 = tf_executor.graph {
    %q:2 = tf_executor.island wraps "tf.Identity"(%p) : (tensor<i1>) -> tensor<i1>
    %pp:3 = tf_executor.Switch %p, %p : tensor<i1>
    %pivot:2 = tf_executor.island wraps "tf.Identity"(%pp#1) : (tensor<i1>) -> tensor<i1>
    %s:3 = tf_executor.Switch %x, %q#0 : !f
    %neg:2 = tf_executor.island wraps "tf.Neg"(%s#0) : (!f) -> !f
    %seven:2 = tf_executor.island(%pivot#1) wraps "tf.Const"() {value = dense<7.0> : !f} : () -> !f
    %a:3 = tf_executor.Merge %neg#0, %s#1 : !f loc("pick")
    %b:3 = tf_executor.Merge %seven#0, %s#0 : !f
    tf_executor.fetch %a#0, %b#0, %b#1 : !f, !f, tensor<i32>
  }
  return %r#0, %r#1, %r#2 : !f, !f, tensor<i32>
}

// -----

!f = tensor<f32>
// The first Merge feeds the second If, which also reads a value from within the first.
// CHECK-LABEL: func @gradient
// CHECK: %[[FORWARD:.*]]:2, %{{.*}} = tf_executor.island wraps "tf.If"(%arg1, %arg0)
// CHECK-NEXT: "tf.If"(%arg1, %[[FORWARD]]#0, %[[FORWARD]]#1)
// CHECK: func private @forward_else
// CHECK: %[[FAKE:[^, ]*]], {{.*}} "tf.FakeParam"
// CHECK-NEXT: tf_executor.fetch %arg0, %[[FAKE]] :
// CHECK: func private @backward_then
// CHECK: "tf.Div"(%arg0, %arg1)
func.func @gradient(%x: !f, %p: tensor<i1>) -> !f {
  %r = tf_executor.graph {
    %s:3 = tf_executor.Switch %x, %p : !f
    %exp:2 = tf_executor.island wraps "tf.Exp"(%s#1) : (!f) -> !f
    %y:3 = tf_executor.Merge %s#0, %exp#0 : !f loc("forward")
    %t:3 = tf_executor.Switch %y#0, %p : !f
    %div:2 = tf_executor.island wraps "tf.Div"(%t#1, %exp#0) : (!f, !f) -> !f
    %z:3 = tf_executor.Merge %t#0, %div#0 : !f loc("backward")
    tf_executor.fetch %z#0 : !f
  }
  return %r : !f
}

// -----

!f = tensor<f32>
!v = tensor<!tf_type.resource<tensor<f32>>>
// CHECK-LABEL: func @effects
// CHECK: %[[BEFORE:.*]] = tf_executor.island wraps "tf.AssignVariableOp"
// CHECK-NEXT: %[[IF:.*]] = tf_executor.island(%[[BEFORE]]) wraps "tf.If"(%arg2, %arg0, %arg1) {{.*}}is_stateless = false
// CHECK-NEXT: %[[AFTER:.*]] = tf_executor.island(%[[IF]]) wraps "tf.NoOp"
// CHECK-NEXT: tf_executor.fetch %[[AFTER]]
// CHECK: func private @add_then
// CHECK: %[[ADD:.*]] = tf_executor.island wraps "tf.AssignAddVariableOp"(%arg0, %arg1) :
// CHECK-NEXT: tf_executor.fetch %[[ADD]]
func.func @effects(%v: !v, %x: !f, %p: tensor<i1>) {
  tf_executor.graph {
    %before = tf_executor.island wraps "tf.AssignVariableOp"(%v, %x) : (!v, !f) -> ()
    %s:3 = "tf_executor.Switch"(%v, %p, %before) : (!v, tensor<i1>, !tf_executor.control) -> (!v, !v, !tf_executor.control)
    %add = tf_executor.island wraps "tf.AssignAddVariableOp"(%s#1, %x) {_class = ["loc:@v"]} : (!v, !f) -> () loc("add")
    %after = tf_executor.ControlTrigger %add
    tf_executor.fetch %after : !tf_executor.control
  }
  return
}

// -----

!f = tensor<f32>
// The predicate that is merged first becomes the inner one, though it was switched on first.
// CHECK-LABEL: func @crossed
// CHECK: "tf.If"(%arg2, {{.*}} then_branch = @outer_then
// CHECK: func private @outer_then
// CHECK: "tf.If"({{.*}} then_branch = @inner_then
func.func @crossed(%x: !f, %p: tensor<i1>, %q: tensor<i1>) -> !f {
  %r = tf_executor.graph {
    %s:3 = tf_executor.Switch %x, %p : !f
    %a:3 = tf_executor.Switch %s#0, %q : !f
    %b:3 = tf_executor.Switch %s#1, %q : !f
    %m:3 = tf_executor.Merge %a#1, %b#1 : !f loc("inner")
    %t:3 = tf_executor.Switch %x, %q : !f
    %n:3 = tf_executor.Merge %t#0, %m#0 : !f loc("outer")
    tf_executor.fetch %n#0 : !f
  }
  return %r : !f
}

// -----

!f = tensor<f32>
// CHECK-LABEL: func @three_ways
// CHECK: "tf.Case"(%arg1, %arg0) <{branches = [@way_branch0, @way_branch1, @way_branch2]
// CHECK: func private @way_branch2
// CHECK: "tf.Neg"(%arg0)
func.func @three_ways(%x: !f, %i: tensor<i32>) -> !f {
  %r = tf_executor.graph {
    %s:4 = tf_executor._SwitchN %x, %i of 3 : !f
    %neg:2 = tf_executor.island wraps "tf.Neg"(%s#2) : (!f) -> !f
    %m:3 = tf_executor.Merge %neg#0, %s#0, %s#1 : (!f, !f, !f) -> (!f, tensor<i32>, !tf_executor.control) loc("way")
    tf_executor.fetch %m#0 : !f
  }
  return %r : !f
}

// -----

!i = tensor<i32>
// Both parts need the Abs. The invariant comes last, and the body holds a conditional.
// CHECK-LABEL: func @loop
// CHECK: %[[W:.*]]:3, %{{.*}} = tf_executor.island wraps "tf.While"(%arg0, %arg1, %arg2) <{body = @count_body, cond = @count_cond, is_stateless = true, parallel_iterations = 3 : i64}>
// CHECK-NEXT: tf_executor.fetch %[[W]]#0
// CHECK: func private @count_cond
// CHECK: %[[ABS:[^, ]*]], {{.*}} "tf.Abs"(%arg1)
// CHECK-NEXT: "tf.Less"(%arg0, %[[ABS]])
// CHECK: func private @count_body
// CHECK: %[[ABS:[^, ]*]], {{.*}} "tf.Abs"(%arg1)
// CHECK-NEXT: %[[NEXT:[^, ]*]], {{.*}} "tf.If"(%arg2, %arg0, %[[ABS]])
// CHECK-NEXT: tf_executor.fetch %[[NEXT]], %arg1, %arg2 :
func.func @loop(%start: !i, %limit: !i, %p: tensor<i1>) -> !i {
  %r = tf_executor.graph {
    %back:3 = tf_executor.NextIteration.Source : !i
    %n:2 = tf_executor.Enter %limit frame "l" parallel_iterations 3 constant : !i
    %e:2 = tf_executor.Enter %start frame "l" parallel_iterations 3 : !i
    %q:2 = tf_executor.Enter %p frame "l" parallel_iterations 3 constant : tensor<i1>
    %m:3 = tf_executor.Merge %back#0, %e#0 : !i
    %abs:2 = tf_executor.island wraps "tf.Abs"(%n#0) : (!i) -> !i
    %less:2 = tf_executor.island wraps "tf.Less"(%m#0, %abs#0) : (!i, !i) -> tensor<i1>
    %go:2 = tf_executor.LoopCond %less#0 : tensor<i1> loc("count")
    %s:3 = tf_executor.Switch %m#0, %go#0 : !i
    %t:3 = tf_executor.Switch %s#1, %q#0 : !i
    %add:2 = tf_executor.island wraps "tf.AddV2"(%t#1, %abs#0) : (!i, !i) -> !i
    %square:2 = tf_executor.island wraps "tf.Square"(%t#0) : (!i) -> !i
    %next:3 = tf_executor.Merge %square#0, %add#0 : !i
    tf_executor.NextIteration.Sink[%back#1] %next#0 : !i
    %exit:2 = tf_executor.Exit %s#0 : !i
    tf_executor.fetch %exit#0 : !i
  }
  return %r : !i
}

// -----

!u = tensor<*xf32>
// Within a branch on p, a loop may switch on p and never merge. Its variable may change shape.
// CHECK-LABEL: func @loop_in_branch
// CHECK: "tf.If"(%arg1
// CHECK: func private @whole_then
// CHECK: "tf.While"({{.*}} shape_invariant
func.func @loop_in_branch(%x: !u, %p: tensor<i1>) -> !u {
  %r = tf_executor.graph {
    %back:3 = tf_executor.NextIteration.Source : !u
    %side:3 = tf_executor.Switch %x, %p : !u
    %e:2 = tf_executor.Enter %side#1 frame "l" : !u
    %q:2 = tf_executor.Enter %p frame "l" constant : tensor<i1>
    %m:3 = tf_executor.Merge %e#0, %back#0 : !u
    %test:2 = tf_executor.island wraps "tf.IsFinite"(%m#0) : (!u) -> tensor<*xi1>
    %go:2 = tf_executor.LoopCond %test#0 : (tensor<*xi1>) -> (tensor<i1>, !tf_executor.control)
    %s:3 = tf_executor.Switch %m#0, %go#0 : !u
    %t:3 = tf_executor.Switch %s#1, %q#0 : !u
    %exp:2 = tf_executor.island wraps "tf.Exp"(%t#1) : (!u) -> !u
    tf_executor.NextIteration.Sink[%back#1] %exp#0 : !u
    %exit:2 = tf_executor.Exit %s#0 : !u
    %y:3 = tf_executor.Merge %side#0, %exit#0 : !u loc("whole")
    tf_executor.fetch %y#0 : !u
  }
  return %r : !u
}

// -----

!f = tensor<f32>
// In a model, what different fetches need stays apart, and what none needs goes.
// CHECK-LABEL: func @main
// CHECK: %[[A:[^:]*]]:2 = tf_executor.island wraps "tf.If"({{.*}}@a_then
// CHECK: %[[B:[^:]*]]:2 = tf_executor.island wraps "tf.If"({{.*}}@b_then
// CHECK: "tf._TfcName"(%[[A]]#0) {node = "a"}
// CHECK: "tf._TfcName"(%[[B]]#0) {node = "b"}
// CHECK-NOT: tf.PrintV2
func.func @main() attributes {tfc.graph} {
  tf_executor.graph {
    %x:2 = tf_executor.island wraps "tf.Placeholder"() : () -> !f
    %label:2 = tf_executor.island wraps "tf.Placeholder"() : () -> !f
    %text:2 = tf_executor.island wraps "tf.Placeholder"() : () -> tensor<!tf_type.string>
    %p:2 = tf_executor.island wraps "tf.Placeholder"() : () -> tensor<i1>
    %s:3 = tf_executor.Switch %x#0, %p#0 : !f
    %sub:2 = tf_executor.island wraps "tf.Sub"(%s#1, %label#0) : (!f, !f) -> !f
    %print = tf_executor.island(%sub#1) wraps "tf.PrintV2"(%text#0) : (tensor<!tf_type.string>) -> ()
    %a:3 = tf_executor.Merge %s#0, %s#1 : !f loc("a")
    %b:3 = tf_executor.Merge %s#0, %sub#0 : !f loc("b")
    %0 = tf_executor.island wraps "tf._TfcName"(%a#0) {node = "a"} : (!f) -> ()
    %1 = tf_executor.island wraps "tf._TfcName"(%b#0) {node = "b"} : (!f) -> ()
    tf_executor.fetch
  }
  return
}
