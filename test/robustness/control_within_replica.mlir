// An island cannot yield a control, so the island of each replica stays whole.
// RUN: tfc-opt %s -tf-replicate-to-island=legacy-graph-export=false | FileCheck %s

// CHECK-COUNT-2: "tf.Signal"
// CHECK-NOT: tf_device.replicate
func.func @f() {
  tf_executor.graph {
    %control = tf_executor.island {
      tf_device.replicate {n = 2 : i32} {
        "tf.Work"() : () -> ()
        %0 = "tf.Signal"() : () -> !tf_executor.control
        tf_device.return
      }
      tf_executor.yield
    }
    tf_executor.fetch %control : !tf_executor.control
  }
  return
}
