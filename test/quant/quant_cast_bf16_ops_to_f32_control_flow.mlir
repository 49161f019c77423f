// RUN: tfc-opt %s -quant-cast-bf16-ops-to-f32 -o %t.once
// RUN: FileCheck %s < %t.once
// RUN: tfc-opt %t.once -quant-cast-bf16-ops-to-f32 | diff %t.once -

!f = tensor<f32>
!b = tensor<bf16>
!p = tensor<i1>

// CHECK-LABEL: func @calls
// CHECK-NEXT: %[[A:.*]] = call @root(%arg0) : (tensor<f32>) -> tensor<f32>
// CHECK-NEXT: %[[B:.*]] = "tf.If"(%arg1, %[[A]]) {{.*}} {Tin = [f32], Tout = [f32]}
// CHECK-NEXT: %[[C:.*]] = "tf.Case"(%arg2, %[[B]])
// CHECK-NEXT: %[[D:.*]] = "tf.While"(%[[C]]) {{.*}} {T = [f32]}
// CHECK-NEXT: %[[E:.*]] = "tf.BatchFunction"(%[[D]])
// CHECK-NEXT: return %[[E]] : tensor<f32>
func.func @calls(%x: !f, %p: !p, %i: tensor<i32>) -> !f {
  %0 = "tf.Cast"(%x) : (!f) -> !b
  %1 = func.call @root(%0) : (!b) -> !b
  %2 = "tf.If"(%p, %1) {Tin = [bf16], Tout = [bf16], then_branch = @root, else_branch = @same, is_stateless = true} : (!p, !b) -> !b
  %3 = "tf.Case"(%i, %2) {branches = [@same, @root], is_stateless = true} : (tensor<i32>, !b) -> !b
  %4 = "tf.While"(%3) {T = [bf16], cond = @finite, body = @root, is_stateless = true} : (!b) -> !b
  %5 = "tf.BatchFunction"(%4) {f = @root, num_batch_threads = 1, max_batch_size = 8, batch_timeout_micros = 5, operandSegmentSizes = array<i32: 1, 0>} : (!b) -> !b
  %6 = "tf.Cast"(%5) : (!b) -> !f
  return %6 : !f
}
// CHECK-LABEL: func private @root(%arg0: tensor<f32>) -> tensor<f32>
// CHECK-NEXT: "tf.Sqrt"(%arg0)
func.func private @root(%x: !b) -> !b {
  %0 = "tf.Sqrt"(%x) : (!b) -> !b
  return %0 : !b
}
// CHECK-LABEL: func private @same(%arg0: tensor<f32>) -> tensor<f32>
func.func private @same(%x: !b) -> !b {
  return %x : !b
}
// CHECK-LABEL: func private @finite(%arg0: tensor<f32>) -> tensor<i1>
func.func private @finite(%x: !b) -> !p {
  %0 = "tf.IsFinite"(%x) : (!b) -> !p
  return %0 : !p
}

// A branch has to match its public sibling, a declaration cannot follow, and a reducer is not called.
// CHECK-LABEL: func @fixed_signatures
// CHECK-NEXT: %[[X:.*]] = "tf.Cast"(%arg0)
// CHECK-NEXT: %[[Y:.*]] = "tf.Neg"(%[[X]]) : (tensor<f32>)
// CHECK-NEXT: %[[NARROW:.*]] = "tf.Cast"(%[[Y]])
// CHECK-NEXT: "tf.If"(%arg1, %[[NARROW]]) {{.*}} {Tin = [bf16]} : (tensor<i1>, tensor<bf16>) -> tensor<bf16>
// CHECK-NEXT: call @declared(%[[NARROW]]) : (tensor<bf16>) -> tensor<bf16>
// CHECK-NEXT: "tf.XlaReduce"(%[[NARROW]], %[[NARROW]])
func.func @fixed_signatures(%x: !b, %p: !p) {
  %0 = "tf.Neg"(%x) : (!b) -> !b
  %1 = "tf.If"(%p, %0) {Tin = [bf16], then_branch = @sibling, else_branch = @exported, is_stateless = true} : (!p, !b) -> !b
  %2 = func.call @declared(%0) : (!b) -> !b
  %3 = "tf.XlaReduce"(%0, %0) {dimensions_to_reduce = [], reducer = @reducer} : (!b, !b) -> !b
  return
}
func.func private @declared(!b) -> !b
func.func @exported(%x: !b) -> !b {
  return %x : !b
}
// CHECK-LABEL: func private @sibling(%arg0: tensor<bf16>) -> tensor<bf16>
// CHECK: "tf.Tanh"(%{{.*}}) : (tensor<f32>)
func.func private @sibling(%x: !b) -> !b {
  %0 = "tf.Tanh"(%x) : (!b) -> !b
  return %0 : !b
}
// CHECK-LABEL: func private @reducer(%arg0: tensor<bf16>, %arg1: tensor<bf16>) -> tensor<bf16>
// CHECK: "tf.AddV2"(%{{.*}}) : (tensor<f32>, tensor<f32>)
func.func private @reducer(%x: !b, %y: !b) -> !b {
  %0 = "tf.AddV2"(%x, %y) : (!b, !b) -> !b
  return %0 : !b
}

// CHECK-LABEL: func @regions
// CHECK-NEXT: %[[LIMIT:.*]] = "tf.Const"() <{value = dense<6.400000e+01> : tensor<f32>}>
// CHECK-NEXT: %[[LOOP:.*]] = "tf.WhileRegion"(%arg0)
// CHECK-NEXT: ^bb0(%[[V:.*]]: tensor<f32>):
// CHECK-NEXT: "tf.Less"(%[[V]], %[[LIMIT]])
// CHECK: ^bb0(%[[V:.*]]: tensor<f32>):
// CHECK-NEXT: "tf_device.cluster"
// CHECK-NEXT: "tf.AddV2"(%[[V]], %[[V]])
// CHECK: %[[IF:.*]] = "tf.IfRegion"
// CHECK-NEXT: "tf.Yield"(%[[LOOP]]) : (tensor<f32>)
// CHECK: "tf.Yield"(%[[LIMIT]]) : (tensor<f32>)
// CHECK: return %[[IF]]
func.func @regions(%x: !f, %p: !p) -> !f {
  %limit = "tf.Const"() {value = dense<64.0> : !b} : () -> !b
  %0 = "tf.Cast"(%x) : (!f) -> !b
  %1 = "tf.WhileRegion"(%0) ({
  ^bb0(%v: !b):
    %more = "tf.Less"(%v, %limit) : (!b, !b) -> !p
    "tf.Yield"(%more, %v) : (!p, !b) -> ()
  }, {
  ^bb0(%v: !b):
    %next = "tf_device.cluster"() ({
      %sum = "tf.AddV2"(%v, %v) : (!b, !b) -> !b
      tf_device.return %sum : !b
    }) : () -> !b
    "tf.Yield"(%next) : (!b) -> ()
  }) {is_stateless = true} : (!b) -> !b
  %2 = "tf.IfRegion"(%p) ({
    "tf.Yield"(%1) : (!b) -> ()
  }, {
    "tf.Yield"(%limit) : (!b) -> ()
  }) {is_stateless = true} : (!p) -> !b
  %3 = "tf.Cast"(%2) : (!b) -> !f
  return %3 : !f
}

// CHECK-LABEL: func @replicas
// CHECK-NEXT: %[[R:.*]]:2 = tf_device.replicate([%arg0, %arg0] as %[[X:.*]]: tensor<f32>)
// CHECK-NEXT: %[[P:.*]]:2 = "tf_device.parallel_execute"
// CHECK: }) : () -> (tensor<i1>, tensor<f32>)
// CHECK-NEXT: tf_device.return %[[P]]#1
// CHECK: return %[[R]]#1
func.func @replicas(%x: !f, %p: !p) -> !f {
  %0 = "tf.Cast"(%x) : (!f) -> !b
  %1:2 = tf_device.replicate([%0, %0] as %v: !b) {n = 2 : i32} {
    %both:2 = "tf_device.parallel_execute"() ({
      tf_device.return %p : !p
    }, {
      %y = "tf.Tanh"(%v) : (!b) -> !b
      tf_device.return %y : !b
    }) : () -> (!p, !b)
    tf_device.return %both#1 : !b
  }
  %2 = "tf.Cast"(%1#1) : (!b) -> !f
  return %2 : !f
}

// The function stays one graph, with one op an island.
// CHECK-LABEL: func @graph(%arg0: tensor<bf16>) -> tensor<bf16>
// CHECK-NEXT: %[[G:.*]] = tf_executor.graph
// CHECK-NEXT: %[[X:[^,]*]], %{{.*}} wraps "tf.Cast"(%arg0) {{.*}} -> tensor<f32>
// CHECK-NEXT: %[[Y:[^,]*]], %{{.*}} wraps "tf.Tanh"(%[[X]])
// CHECK-NEXT: %[[R:[^,]*]], %{{.*}} wraps "tf.Cast"(%[[Y]]) {{.*}} -> tensor<bf16>
// CHECK-NEXT: tf_executor.fetch %[[R]]
// CHECK-NEXT: }
// CHECK-NEXT: return %[[G]]
func.func @graph(%x: !b) -> !b {
  %r = tf_executor.graph {
    %0, %c0 = tf_executor.island wraps "tf.Tanh"(%x) : (!b) -> !b
    tf_executor.fetch %0 : !b
  }
  return %r : !b
}

// CHECK-LABEL: func @casts_in_a_graph
// CHECK: %[[FIRST:.*]] = tf_executor.island wraps "tf.NoOp"
// CHECK-NEXT: %[[X:[^,]*]], %{{.*}} = tf_executor.island(%[[FIRST]]) wraps "tf.Identity"(%arg0)
// CHECK-NEXT: %[[Y:[^,]*]], %{{.*}} wraps "tf.Tanh"(%[[X]])
// CHECK-NEXT: %[[DOWN:[^,]*]], %{{.*}} wraps "tf.Cast"(%[[Y]]) : (tensor<f32>) -> tensor<bf16>
// CHECK-NEXT: %[[UP:[^,]*]], %{{.*}} wraps "tf.Cast"(%[[DOWN]])
// CHECK-NEXT: tf_executor.fetch %[[UP]]
func.func @casts_in_a_graph(%x: !f) -> !f {
  %r = tf_executor.graph {
    %first = tf_executor.island wraps "tf.NoOp"() : () -> ()
    %0, %c0 = tf_executor.island(%first) wraps "tf.Cast"(%x) : (!f) -> !b
    %1, %c1 = tf_executor.island wraps "tf.Tanh"(%0) : (!b) -> !b
    %2, %c2 = tf_executor.island wraps "tf.Cast"(%1) : (!b) -> !f
    %3, %c3 = tf_executor.island wraps "tf.Cast"(%2) : (!f) -> !b
    %4, %c4 = tf_executor.island wraps "tf.Cast"(%3) : (!b) -> !f
    tf_executor.fetch %4 : !f
  }
  return %r : !f
}

// CHECK-LABEL: func @v1_loop
// CHECK: %[[X:[^,]*]], %{{.*}} wraps "tf.Cast"(%arg0)
// CHECK-NEXT: %[[NEXT:[^,]*]], %{{.*}} = tf_executor.NextIteration.Source : tensor<f32> {T = f32}
// CHECK-NEXT: %[[IN:[^,]*]], %{{.*}} = tf_executor.Enter %[[X]]
// CHECK-NEXT: %[[V:[^,]*]], %{{.*}} = tf_executor.Merge %[[IN]], %[[NEXT]] : tensor<f32>
// CHECK: %[[DONE:[^,]*]], %[[MORE:[^,]*]], %{{.*}} = tf_executor.Switch %[[V]], %{{.*}} : tensor<f32>
// CHECK-NEXT: %[[SUM:[^,]*]], %{{.*}} wraps "tf.AddV2"(%[[MORE]], %[[MORE]])
// CHECK-NEXT: tf_executor.NextIteration.Sink[%{{.*}}] %[[SUM]] : tensor<f32> {T = f32}
// CHECK-NEXT: %[[OUT:[^,]*]], %{{.*}} = tf_executor.Exit %[[DONE]] : tensor<f32>
// CHECK-NEXT: %[[R:[^,]*]], %{{.*}} wraps "tf.Cast"(%[[OUT]])
// CHECK-NEXT: tf_executor.fetch %[[R]] : tensor<bf16>
func.func @v1_loop(%x: !b) -> !b {
  %r = tf_executor.graph {
    %next, %token, %c0 = tf_executor.NextIteration.Source : !b {T = bf16}
    %in, %c1 = tf_executor.Enter %x frame "loop" : !b
    %v, %index, %c2 = tf_executor.Merge %in, %next : !b
    %p, %c3 = tf_executor.island wraps "tf.IsFinite"(%v) : (!b) -> !p
    %cond, %c4 = tf_executor.LoopCond %p : !p
    %done, %more, %c5 = tf_executor.Switch %v, %cond : !b
    %sum, %c6 = tf_executor.island wraps "tf.AddV2"(%more, %more) : (!b, !b) -> !b
    tf_executor.NextIteration.Sink [%token] %sum : !b {T = bf16}
    %out, %c7 = tf_executor.Exit %done : !b
    tf_executor.fetch %out : !b
  }
  return %r : !b
}
