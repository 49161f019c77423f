// RUN: tfc-opt %s -tf-executor-break-up-islands | FileCheck %s
// RUN: not tfc-opt %s -tf-executor-split-into-island-per-op 2>&1 | FileCheck %s --check-prefix=SPLIT
// SPLIT: error: 'tf_executor.island' op holds an op that gives a control

// CHECK-LABEL: func @island_stays_whole
func.func @island_stays_whole() {
  tf_executor.graph {
    // CHECK: tf_executor.island {
    // CHECK-NEXT: %[[CONTROL:.*]] = "tf.Signal"
    // CHECK-NEXT: "tf.Wait"(%[[CONTROL]])
    %done = tf_executor.island {
      %0 = "tf.Signal"() : () -> !tf_executor.control
      "tf.Wait"(%0) : (!tf_executor.control) -> ()
      tf_executor.yield
    }
    tf_executor.fetch %done : !tf_executor.control
  }
  return
}
