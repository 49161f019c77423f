// RUN: tfc-opt %s -tfc-functionalize-control-flow -split-input-file -verify-diagnostics
// RUN: tfc-opt %s -split-input-file > %t
// RUN: tfc-opt %s -tfc-functionalize-control-flow=keep-refused -split-input-file 2> %t.log | diff %t -
// RUN: FileCheck %s < %t.log
// CHECK: warning: 'both_sides' keeps its V1 control flow: 'tf.Sub' op has inputs

func.func @both_sides(%x: tensor<f32>, %p: tensor<i1>) {
  tf_executor.graph {
    %s:3 = tf_executor.Switch %x, %p : tensor<f32>
    // expected-error @+1 {{'tf.Sub' op has inputs from different sides of one predicate}}
    %d:2 = tf_executor.island wraps "tf.Sub"(%s#0, %s#1) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  }
  return
}

// -----

func.func @not_merged(%x: tensor<f32>, %p: tensor<i1>) -> tensor<f32> {
  %r = tf_executor.graph {
    // expected-error @+1 {{gives a value that leaves its branch without a Merge}}
    %s:3 = tf_executor.Switch %x, %p : tensor<f32>
    tf_executor.fetch %s#1 : tensor<f32>
  }
  return %r : tensor<f32>
}

// -----

func.func @two_predicates(%x: tensor<f32>, %p: tensor<i1>, %q: tensor<i1>) {
  tf_executor.graph {
    %s:3 = tf_executor.Switch %x, %p : tensor<f32>
    %t:3 = tf_executor.Switch %x, %q : tensor<f32>
    // expected-error @+1 {{must take one input from each side of one predicate}}
    %m:3 = tf_executor.Merge %s#0, %t#1 : tensor<f32>
  }
  return
}

// -----

func.func @reference(%v: tensor<!tf_type.f32ref>, %p: tensor<i1>) {
  tf_executor.graph {
    // expected-error @+1 {{takes the reference 'tensor<!tf_type.f32ref>' into or out of a branch}}
    %s:3 = tf_executor.Switch %v, %p : tensor<!tf_type.f32ref>
  }
  return
}

// -----

func.func @no_loop_cond(%x: tensor<f32>) {
  tf_executor.graph {
    // expected-error @+1 {{opens a frame that has no LoopCond}}
    %e:2 = tf_executor.Enter %x frame "l" : tensor<f32>
  }
  return
}

// -----

func.func @two_loop_conds(%p: tensor<i1>) {
  tf_executor.graph {
    %e:2 = tf_executor.Enter %p frame "l" constant : tensor<i1>
    %a:2 = tf_executor.LoopCond %e#0 : tensor<i1>
    // expected-error @+1 {{is the second LoopCond of its frame}}
    %b:2 = tf_executor.LoopCond %e#0 : tensor<i1>
  }
  return
}

// -----

func.func @cycle(%x: tensor<f32>) {
  tf_executor.graph {
    %back:3 = tf_executor.NextIteration.Source : tensor<f32>
    %m:3 = tf_executor.Merge %x, %back#0 : tensor<f32>
    // expected-error @+1 {{is part of a cycle outside a loop}}
    tf_executor.NextIteration.Sink[%back#1] %m#0 : tensor<f32>
  }
  return
}

// -----

func.func @no_enter(%p: tensor<i1>) {
  tf_executor.graph {
    %e:2 = tf_executor.Enter %p frame "l" constant : tensor<i1>
    // expected-error @+1 {{has inputs from different frames}}
    %a:2 = tf_executor.island wraps "tf.LogicalOr"(%e#0, %p) : (tensor<i1>, tensor<i1>) -> tensor<i1>
  }
  return
}

// -----

!v = tensor<!tf_type.resource<tensor<i1>>>
func.func @shared_effect(%v: !v, %p: tensor<i1>) {
  tf_executor.graph {
    %back:3 = tf_executor.NextIteration.Source : tensor<i1>
    %handle:2 = tf_executor.Enter %v frame "l" constant : !v
    %e:2 = tf_executor.Enter %p frame "l" : tensor<i1>
    %m:3 = tf_executor.Merge %e#0, %back#0 : tensor<i1>
    // expected-error @+1 {{has effects, and both the condition and the body of its loop need it}}
    %read:2 = tf_executor.island(%m#2) wraps "tf.ReadVariableOp"(%handle#0) : (!v) -> tensor<i1>
    %go:2 = tf_executor.LoopCond %read#0 : tensor<i1>
    tf_executor.NextIteration.Sink[%back#1] %read#0 : tensor<i1>
  }
  return
}

// -----

!b = tensor<i1>
module attributes {tfc.model = {signatures = [{name = "s", inputs = [["p", "p:0"]], outputs = [["y", "y:0"]]}]}} {
  func.func @main() attributes {tfc.graph} {
    tf_executor.graph {
      %back:3 = tf_executor.NextIteration.Source : !b
      %other:3 = tf_executor.NextIteration.Source : !b
      %p:2 = tf_executor.island wraps "tf.Const"() {value = dense<false> : !b} : () -> !b
      // expected-error @+1 {{'tf.Placeholder' op would run for a signature that does not need it}}
      %q:2 = tf_executor.island wraps "tf.Placeholder"() : () -> !b
      %e:2 = tf_executor.Enter %p#0 frame "l" : !b
      %f:2 = tf_executor.Enter %q#0 frame "l" : !b
      %m:3 = tf_executor.Merge %e#0, %back#0 : !b
      %n:3 = tf_executor.Merge %f#0, %other#0 : !b
      %go:2 = tf_executor.LoopCond %m#0 : !b
      %s:3 = tf_executor.Switch %m#0, %go#0 : !b
      %t:3 = tf_executor.Switch %n#0, %go#0 : !b
      tf_executor.NextIteration.Sink[%back#1] %s#1 : !b
      tf_executor.NextIteration.Sink[%other#1] %t#1 : !b
      %y:2 = tf_executor.Exit %s#0 : !b
      %z:2 = tf_executor.Exit %t#0 : !b
      %0 = tf_executor.island wraps "tf._TfcName"(%y#0) {node = "y"} : (!b) -> ()
      %1 = tf_executor.island wraps "tf._TfcName"(%z#0) {node = "z"} : (!b) -> ()
      tf_executor.fetch
    }
    return
  }
}

// -----

func.func @loop_on_a_vector(%x: tensor<f32>, %p: tensor<i1>) -> tensor<f32> {
  %r = tf_executor.graph {
    %next:3 = tf_executor.NextIteration.Source : tensor<f32>
    %in:2 = tf_executor.Enter %x frame "l" : tensor<f32>
    %merged:3 = tf_executor.Merge %in#0, %next#0 : tensor<f32>
    %finite:2 = tf_executor.island wraps "tf.IsFinite"(%merged#0) : (tensor<f32>) -> tensor<i1>
    // expected-error @+1 {{cannot pass 'tensor<2xi1>' on as 'tensor<i1>'}}
    %goes:2 = tf_executor.LoopCond %finite#0 : (tensor<i1>) -> (tensor<2xi1>, !tf_executor.control)
    %s:3 = tf_executor.Switch %merged#0, %goes#0 : (tensor<f32>, tensor<2xi1>) -> (tensor<f32>, tensor<f32>, !tf_executor.control)
    tf_executor.NextIteration.Sink[%next#1] %s#1 : tensor<f32>
    %out:2 = tf_executor.Exit %s#0 : tensor<f32>
    tf_executor.fetch %out#0 : tensor<f32>
  }
  return %r : tensor<f32>
}
