// RUN: tfc-opt %s -tf-standard-pipeline | FileCheck %s -implicit-check-not=@pure
// RUN: tfc-opt %s -tf-standard-pipeline=enable-inliner \
// RUN:   | FileCheck %s -check-prefix=INLINED -implicit-check-not='func private'
// RUN: tfc-opt %s -tf-standard-pipeline=form-clusters | FileCheck %s -check-prefix=CLUSTERS

// CHECK-LABEL: func @graph(%arg0: tensor<2xf32>) -> tensor<2xf32>
// CHECK-NEXT: %[[TANH:.*]] = "tf.Tanh"(%arg0) : (tensor<2xf32>) -> tensor<2xf32>
// CHECK-NEXT: %[[SUM:.*]] = "tf.AddV2"(%[[TANH]], %[[TANH]])
// CHECK-NEXT: return %[[SUM]]
func.func @graph(%x: tensor<2xf32>) -> tensor<*xf32> {
  %0 = tf_executor.graph {
    %a:2 = tf_executor.island wraps "tf.Tanh"(%x) : (tensor<2xf32>) -> tensor<*xf32>
    %b:2 = tf_executor.island wraps "tf.Tanh"(%x) : (tensor<2xf32>) -> tensor<*xf32>
    %unfetched = tf_executor.island wraps "tf.Mystery"() : () -> ()
    %sum:2 = tf_executor.island wraps "tf.AddV2"(%a#0, %b#0)
        : (tensor<*xf32>, tensor<*xf32>) -> tensor<*xf32>
    tf_executor.fetch %sum#0 : tensor<*xf32>
  }
  return %0 : tensor<*xf32>
}

// CHECK-LABEL: func @unused_calls
// CHECK-NEXT: "tf.PartitionedCall"(%arg0) <{f = @acts}> : (tensor<2xf32>) -> tensor<2xf32>
// CHECK-NEXT: return
// INLINED-LABEL: func @unused_calls
// INLINED-NEXT: "tf.Mystery"(%arg0) : (tensor<2xf32>) -> ()
// INLINED-NEXT: return
func.func @unused_calls(%x: tensor<2xf32>) {
  %0 = "tf.PartitionedCall"(%x) {f = @pure} : (tensor<2xf32>) -> tensor<*xf32>
  %1 = "tf.Exp"(%0) : (tensor<*xf32>) -> tensor<*xf32>
  %2 = "tf.StatefulPartitionedCall"(%1) {f = @pure, config = "", config_proto = "",
      executor_type = ""} : (tensor<*xf32>) -> tensor<*xf32>
  %3 = "tf.PartitionedCall"(%x) {f = @acts} : (tensor<2xf32>) -> tensor<*xf32>
  return
}
func.func private @pure(%x: tensor<*xf32>) -> tensor<*xf32> {
  %0 = "tf.Tanh"(%x) : (tensor<*xf32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}
func.func private @acts(%x: tensor<*xf32>) -> tensor<*xf32> {
  "tf.Mystery"(%x) : (tensor<*xf32>) -> ()
  return %x : tensor<*xf32>
}

// CLUSTERS-LABEL: func @placed
// CLUSTERS-NEXT: %[[LAUNCH:.*]] = "tf_device.launch"() <{device = "/GPU:0"}>
// CLUSTERS-NEXT: "tf.Tanh"(%arg0)
// CLUSTERS: return %[[LAUNCH]] : tensor<2xf32>
func.func @placed(%x: tensor<2xf32>) -> tensor<*xf32> {
  %0 = "tf.Tanh"(%x) {device = "/GPU:0"} : (tensor<2xf32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}
