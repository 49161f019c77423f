// RUN: tfc-opt %s -tfc-optimize-for-inference -verify-diagnostics

module attributes {tfc.model = {}} {
  func.func @main() attributes {tfc.graph} {
    tf_executor.graph {
      %0:2 = tf_executor.island wraps "tf.Placeholder"() : () -> tensor<2xf32>
      // expected-error@+1 {{takes a control, which belongs on its island}}
      %1 = tf_executor.island wraps "tf._TfcName"(%0#0, %0#1) {node = "y"} : (tensor<2xf32>, !tf_executor.control) -> ()
      tf_executor.fetch
    }
    return
  }
}
