// RUN: tfc-opt %s -tf-executor-update-control-dependencies -split-input-file -verify-diagnostics | FileCheck %s

// CHECK-LABEL: func @replaces_edges
// CHECK: %[[WRITE:.*]] = tf_executor.island wraps "tf.AssignVariableOp"
// CHECK-NEXT: %[[NEG:.*]], %{{.*}} = tf_executor.island wraps "tf.Neg"
// CHECK-NEXT: %{{.*}}, %[[READ:.*]] = tf_executor.island(%[[WRITE]]) wraps "tf.ReadVariableOp"
// CHECK-NEXT: tf_executor.fetch %[[NEG]], %[[READ]] :
func.func @replaces_edges(%v: tensor<!tf_type.resource>, %x: tensor<f32>) -> tensor<f32> {
  %r = tf_executor.graph {
    %c0 = tf_executor.island wraps "tf.AssignVariableOp"(%v, %x) : (tensor<!tf_type.resource>, tensor<f32>) -> ()
    %neg, %c1 = tf_executor.island(%c0) wraps "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
    %read, %c2 = tf_executor.island wraps "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource>) -> tensor<f32>
    tf_executor.fetch %neg, %c1 : tensor<f32>, !tf_executor.control
  }
  return %r : tensor<f32>
}

func.func private @declaration_beside_a_body()

// CHECK-LABEL: func @parallel_branches
// CHECK: %[[A:.*]] = tf_executor.island wraps "tf.A"
// CHECK-NEXT: %[[B:.*]] = tf_executor.island(%[[A]]) wraps "tf.B"
// CHECK-NEXT: %[[C:.*]] = tf_executor.island(%[[A]]) wraps "tf.C"
// CHECK-NEXT: tf_executor.fetch %[[B]], %[[C]] :
func.func @parallel_branches() {
  tf_executor.graph {
    %a = tf_executor.island wraps "tf.A"() : () -> ()
    %b = tf_executor.island wraps "tf.B"() {_parallel_execution_ids = "p:0"} : () -> ()
    %c = tf_executor.island wraps "tf.C"() {_parallel_execution_ids = ", ,p:1,"} : () -> ()
  }
  return
}

// CHECK-LABEL: func @orders_across_a_switch
// CHECK: %[[WRITE:.*]] = tf_executor.island wraps "tf.AssignVariableOp"
// CHECK-NEXT: tf_executor.Switch %arg1, %arg2 :
// CHECK-NEXT: %{{.*}}, %[[READ:.*]] = tf_executor.island(%[[WRITE]]) wraps "tf.ReadVariableOp"
// CHECK-NEXT: tf_executor.fetch %[[READ]] :
func.func @orders_across_a_switch(%v: tensor<!tf_type.resource>, %x: tensor<f32>, %p: tensor<i1>) {
  tf_executor.graph {
    %c0 = tf_executor.island wraps "tf.AssignVariableOp"(%v, %x) : (tensor<!tf_type.resource>, tensor<f32>) -> ()
    %no, %yes, %c1 = tf_executor.Switch %x, %p : tensor<f32>
    %read, %c2 = tf_executor.island wraps "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource>) -> tensor<f32>
  }
  return
}

// The first write stays in its branch, and takes neither the other branch nor the read with it.
// CHECK-LABEL: func @keeps_branches_apart
// CHECK: %{{.*}}, %[[PIVOT:.*]] = tf_executor.island wraps "tf.Identity"
// CHECK-NEXT: %[[THEN:.*]] = tf_executor.island(%[[PIVOT]]) wraps "tf.AssignVariableOp"
// CHECK-NEXT: %[[AFTER_THEN:.*]] = tf_executor.ControlTrigger %[[THEN]]
// CHECK-NEXT: %[[ELSE:.*]] = tf_executor.island(%[[AFTER_THEN]]) wraps "tf.AssignVariableOp"
// CHECK-NEXT: %[[AFTER_ELSE:.*]] = tf_executor.ControlTrigger %[[ELSE]]
// CHECK-NEXT: tf_executor.Merge
// CHECK-NEXT: tf_executor.island(%[[AFTER_ELSE]]) wraps "tf.ReadVariableOp"
func.func @keeps_branches_apart(%v: tensor<!tf_type.resource>, %x: tensor<f32>, %p: tensor<i1>) {
  tf_executor.graph {
    %no, %yes, %c0 = tf_executor.Switch %x, %p : tensor<f32>
    %same, %pivot = tf_executor.island wraps "tf.Identity"(%yes) : (tensor<f32>) -> tensor<f32>
    %c1 = tf_executor.island(%pivot) wraps "tf.AssignVariableOp"(%v, %x) : (tensor<!tf_type.resource>, tensor<f32>) -> ()
    %c2 = tf_executor.island wraps "tf.AssignVariableOp"(%v, %no) : (tensor<!tf_type.resource>, tensor<f32>) -> ()
    %y, %which, %c3 = tf_executor.Merge %no, %same : tensor<f32>
    %read, %c4 = tf_executor.island wraps "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource>) -> tensor<f32>
  }
  return
}

// CHECK-LABEL: func @v1_loop
// CHECK: tf_executor.island wraps "tf.Outside"
// CHECK-NEXT: %{{.*}}, %[[FRAME:.*]] = tf_executor.Enter
// CHECK-NEXT: tf_executor.island(%[[FRAME]]) wraps "tf.Inside"
func.func @v1_loop(%x: tensor<f32>) {
  // expected-remark @+1 {{keeping the control edges of this graph, which has a V1 loop}}
  tf_executor.graph {
    %c0 = tf_executor.island wraps "tf.Outside"() : () -> ()
    %in, %c1 = tf_executor.Enter %x frame "loop" : tensor<f32>
    %c2 = tf_executor.island(%c1) wraps "tf.Inside"() : () -> ()
  }
  return
}

// -----

func.func @unknown_group() {
  tf_executor.graph {
    // expected-error @+1 {{Malformed _parallel_execution_ids attribute}}
    %c = tf_executor.island wraps "tf.A"() {_parallel_execution_ids = "q0:1"} : () -> ()
  }
  return
}

// -----

func.func @no_branch() {
  tf_executor.graph {
    // expected-error @+1 {{Malformed _parallel_execution_ids attribute}}
    %c = tf_executor.island wraps "tf.A"() {_parallel_execution_ids = "p0:1,r1"} : () -> ()
  }
  return
}

// -----

func.func @two_branches() {
  tf_executor.graph {
    // expected-error @+1 {{Malformed _parallel_execution_ids attribute}}
    %c = tf_executor.island wraps "tf.A"() {_parallel_execution_ids = "p0:1:2"} : () -> ()
  }
  return
}

// -----

func.func @not_exportable() {
  // expected-error @+1 {{first op in function is not a tf_executor.graph}}
  return
}

// -----

// expected-error @+1 {{only single block functions are supported}}
func.func private @only_a_declaration()
