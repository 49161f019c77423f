// RUN: tfc-opt %s --tf-executor-check-control-dependencies --split-input-file --verify-diagnostics

!f = tensor<f32>
!var = tensor<!tf_type.resource<tensor<f32>>>

func.func @edges(%v: !var, %w: !var, %x: !f) {
  tf_executor.graph {
    // expected-warning @+1 {{path 0, node 0 (source)}}
    %0 = tf_executor.island wraps "tf.AssignVariableOp"(%v, %x) : (!var, !f) -> ()
    // expected-warning @+1 {{path 0, node 1 (intermediate)}}
    %1 = tf_executor.island(%0) wraps "tf.NoOp"() : () -> ()
    // expected-warning @+1 {{path 0, node 2 (target)}}
    %2 = tf_executor.island(%1) wraps "tf.AssignVariableOp"(%w, %x) : (!var, !f) -> ()
    %3:2 = tf_executor.island(%1) wraps "tf.ReadVariableOp"(%v) : (!var) -> !f
    tf_executor.fetch
  }
  return
}

// -----

// expected-error @+1 {{not suitable for checking control dependencies}}
module {
  func.func @functional() {
    // expected-error @+1 {{first op in function is not a tf_executor.graph}}
    return
  }
}
