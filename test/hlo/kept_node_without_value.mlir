// A kept node that has no value is run, and is no result.
// RUN: tfc-opt %s --tfc-to-stablehlo | FileCheck %s

// CHECK: func.func @main({{.*}}) -> (tensor<2xf32> {tfc.name = "y"}) {
module attributes {tfc.model = {}} {
  func.func @main() attributes {tfc.graph} {
    tf_executor.graph {
      %0:2 = tf_executor.island wraps "tf.Placeholder"() : () -> tensor<2xf32>
      %1:2 = tf_executor.island wraps "tf._TfcName"(%0#0) {node = "x"} : (tensor<2xf32>) -> tensor<2xf32>
      %2 = tf_executor.island wraps "tf.NoOp"() : () -> ()
      %3 = tf_executor.island wraps "tf._TfcName"(%2) {node = "done"} : (!tf_executor.control) -> ()
      %4:2 = tf_executor.island wraps "tf.Neg"(%1#0) : (tensor<2xf32>) -> tensor<2xf32>
      %5 = tf_executor.island wraps "tf._TfcName"(%4#0) {node = "y"} : (tensor<2xf32>) -> ()
      tf_executor.fetch
    }
    return
  }
}
