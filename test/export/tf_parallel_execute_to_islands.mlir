// RUN: tfc-opt %s --tf-parallel-execute-to-islands=legacy-graph-export=false --tf-executor-update-control-dependencies --split-input-file --verify-diagnostics | FileCheck %s

!f = tensor<f32>
!var = tensor<!tf_type.resource<tensor<f32>>>

// The read waits for the write in the other branch of the earlier op.
// CHECK: "p0:0"
// CHECK: %[[WRITE:[^ ]*]] = tf_executor.island
// CHECK-NEXT: "tf.AssignVariableOp"{{.*}}"p0:1"
// CHECK: tf_executor.island(%[[WRITE]]) wraps "tf.ReadVariableOp"{{.*}}"p1:0"
func.func @two_in_a_row(%v: !var, %x: !f) {
  tf_executor.graph {
    %0 = tf_executor.island {
      "tf_device.parallel_execute"() ({ "tf.NoOp"() : () -> () tf_device.return },
                                      { "tf.AssignVariableOp"(%v, %x) : (!var, !f) -> () tf_device.return }) : () -> ()
      tf_executor.yield
    }
    %1 = tf_executor.island {
      "tf_device.parallel_execute"() ({ %y = "tf.ReadVariableOp"(%v) : (!var) -> !f tf_device.return },
                                      { "tf.NoOp"() : () -> () tf_device.return }) : () -> ()
      tf_executor.yield
    }
    tf_executor.fetch
  }
  return
}

// -----

func.func @two_ops() {
  tf_executor.graph {
    // expected-error @+1 {{must perfectly wrap a single op}}
    %0 = tf_executor.island { "tf.A"() : () -> () "tf.B"() : () -> () tf_executor.yield }
    tf_executor.fetch
  }
  return
}
