// RUN: tfc-opt %s -tf-executor-graph-pruning | FileCheck %s --implicit-check-not=tf.Unfetched --implicit-check-not=tf.Listed
// RUN: tfc-opt %s -tf-executor-graph-pruning=ops-to-preserve=tf.Other,tf.Listed | FileCheck %s --check-prefix=LISTED

// CHECK-LABEL: func @follows_data_controls_and_captures
// CHECK: "tf.Captured"
// CHECK: "tf.Awaited"
// CHECK: "tf.Fetched"
func.func @follows_data_controls_and_captures() -> tensor<f32> {
  %r = tf_executor.graph {
    %a, %c0 = tf_executor.island wraps "tf.Captured"() : () -> tensor<f32>
    %c1 = tf_executor.island wraps "tf.Awaited"() : () -> ()
    %b, %c2 = tf_executor.island wraps "tf.Unfetched"(%a) : (tensor<f32>) -> tensor<f32>
    %c3 = tf_executor.island(%c2) wraps "tf.Unfetched"(%b) : (tensor<f32>) -> ()
    %out, %c4 = tf_executor.island(%c1) wraps "tf_device.cluster"() ({
      %0 = "tf.Fetched"(%a) : (tensor<f32>) -> tensor<f32>
      tf_device.return %0 : tensor<f32>
    }) : () -> tensor<f32>
    tf_executor.fetch %out : tensor<f32>
  }
  return %r : tensor<f32>
}

// CHECK-LABEL: func @must_execute
// CHECK: %[[INPUT:.*]], %{{.*}} = tf_executor.island wraps "tf.Input"
// CHECK: "tf.CheckNumerics"(%[[INPUT]])
// LISTED-LABEL: func @must_execute
// LISTED: "tf.Listed"
func.func @must_execute() {
  tf_executor.graph {
    %x, %c0 = tf_executor.island wraps "tf.Input"() : () -> tensor<f32>
    %y, %c1 = tf_executor.island wraps "tf.CheckNumerics"(%x) {message = "x"} : (tensor<f32>) -> tensor<f32>
    %c2 = tf_executor.island wraps "tf.Listed"() : () -> ()
  }
  return
}

// CHECK-LABEL: func @sink_follows_its_source
// CHECK-NEXT: tf_executor.graph
// CHECK-NEXT: %[[VALUE:.*]], %[[TOKEN:.*]], %{{.*}} = tf_executor.NextIteration.Source
// CHECK-NEXT: %[[NEXT:.*]], %{{.*}} = tf_executor.island wraps "tf.Step"(%[[VALUE]])
// CHECK-NEXT: tf_executor.NextIteration.Sink[%[[TOKEN]]] %[[NEXT]]
// CHECK-NEXT: tf_executor.fetch %[[VALUE]]
func.func @sink_follows_its_source() -> tensor<f32> {
  %r = tf_executor.graph {
    %a, %token, %c0 = tf_executor.NextIteration.Source : tensor<f32>
    %b, %unusedToken, %c1 = tf_executor.NextIteration.Source : tensor<f32>
    %next, %c2 = tf_executor.island wraps "tf.Step"(%a) : (tensor<f32>) -> tensor<f32>
    tf_executor.NextIteration.Sink[%token] %next : tensor<f32>
    tf_executor.NextIteration.Sink[%unusedToken] %b : tensor<f32>
    tf_executor.fetch %a : tensor<f32>
  }
  return %r : tensor<f32>
}

// CHECK-LABEL: func @main
// CHECK: "tf.MayBeFetchedLater"
func.func @main() {
  tf_executor.graph {
    %c = tf_executor.island wraps "tf.MayBeFetchedLater"() : () -> ()
  }
  return
}
