// RUN: tfc-opt %s -run-tf-graph-optimization=graph-passes=FunctionalizeControlFlowForXlaPass | FileCheck %s
// RUN: not tfc-opt %s -run-tf-graph-optimization=graph-passes=Other 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// RUN: sed 's/"tf.Mul"(%%s#1, %%s#1)/"tf.Mul"(%%s#0, %%s#1)/' %s \
// RUN:   | not tfc-opt -run-tf-graph-optimization=graph-passes=FunctionalizeControlFlowForXlaPass 2>&1 \
// RUN:   | FileCheck %s --check-prefix=BOTH
// UNKNOWN: error: unknown graph pass 'Other'
// BOTH: incompatible predicates: {s(flag:0,then)} and {s(flag:0,else)}
// BOTH-NEXT: node product

// Two launches share one copy, and the original stays.
// CHECK-LABEL: func @launches
// CHECK-COUNT-2: function = @kernel_f15n_0
// CHECK: func @kernel(
// CHECK: tf_executor.Switch
// CHECK: func private @kernel_f15n_0(
// CHECK: "tf.If"(%arg1, %arg0)
func.func @launches(%x: tensor<f32>, %p: tensor<i1>) {
  %0 = "tf.XlaLaunch"(%x, %p) {function = @kernel, operandSegmentSizes = array<i32: 0, 2, 0>} : (tensor<f32>, tensor<i1>) -> tensor<f32>
  %1 = "tf.XlaLaunch"(%0, %p) {function = @kernel, operandSegmentSizes = array<i32: 0, 2, 0>} : (tensor<f32>, tensor<i1>) -> tensor<f32>
  return
}

func.func @kernel(%x: tensor<f32>, %p: tensor<i1> loc("flag")) -> tensor<f32> {
  %r = tf_executor.graph {
    %s:3 = tf_executor.Switch %x, %p : tensor<f32>
    %y:2 = tf_executor.island wraps "tf.Mul"(%s#1, %s#1) : (tensor<f32>, tensor<f32>) -> tensor<f32> loc("product")
    %m:3 = tf_executor.Merge %s#0, %y#0 : tensor<f32>
    tf_executor.fetch %m#0 : tensor<f32>
  }
  return %r : tensor<f32>
}
