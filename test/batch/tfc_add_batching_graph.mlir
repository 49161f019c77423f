// RUN: tfc-opt %s -verify-diagnostics -tfc-add-batching | FileCheck %s

// `plain` still needs the node that `scaled` has copied.
// CHECK: %[[X:[0-9]+]]:2 = {{.*}} {node = "x"}
// CHECK: %[[READY:[0-9]+]] = tf_executor.island wraps "tf.NoOp"
// CHECK: "tf.Neg"(%[[X]]#0)
// CHECK-NOT: "tf.Mul"
// CHECK: %[[GAIN:[0-9]+]]:2 = tf_executor.island wraps "tf.Identity"({{.*}}f32ref>) -> tensor<f32>
// CHECK-NEXT: %[[Y:[0-9]+]]:2 = tf_executor.island(%[[READY]]) wraps "tf.BatchFunction"(%[[X]]#0, %[[GAIN]]#0)
// CHECK-NEXT: "tf._TfcName"(%[[Y]]#0) {node = "scaled"}
// CHECK: func private @batched_signature
// CHECK: %[[NEGATED:[a-z0-9_]+]], {{.*}} = tf_executor.island wraps "tf.Neg"(%arg0)
// CHECK-NEXT: tf_executor.island wraps "tf.Mul"(%[[NEGATED]], %arg1) :
!x = tensor<?xf32>
// expected-warning @+3 {{cannot batch signature 'both': result 'a' is also that of a signature with other inputs}}
// expected-warning @+2 {{cannot batch signature 'unfed': it needs 'x', which is fed but is none of its inputs}}
// expected-warning @+1 {{cannot batch signature 'absent': it names something that is no tensor}}
module attributes {tfc.model = {signatures = [
    {name = "scaled", inputs = [["x", "x:0"]], outputs = [["y", "scaled:0"]]},
    {name = "both", inputs = [["x", "x:0"], ["z", "z:0"]], outputs = [["a", "plain:0"], ["b", "other:0"]]},
    {name = "unfed", inputs = [], outputs = [["y", "plain:0"]]},
    {name = "absent", inputs = [], outputs = [["y", "plain:1"]]}]}} {
  func.func @main() attributes {tfc.graph} {
    tf_executor.graph {
      %0:2 = tf_executor.island wraps "tf.Placeholder"() : () -> !x
      %x:2 = tf_executor.island wraps "tf._TfcName"(%0#0) {node = "x"} : (!x) -> !x
      %z:2 = tf_executor.island wraps "tf._TfcName"(%0#0) {node = "z"} : (!x) -> !x
      %ready = tf_executor.island wraps "tf.NoOp"() : () -> ()
      %gain:2 = tf_executor.island wraps "tf.VariableV2"() {shape = #tf_type.shape<>, container = "", shared_name = ""} : () -> tensor<!tf_type.f32ref>
      %1:2 = tf_executor.island wraps "tf.Neg"(%x#0) : (!x) -> !x
      %2 = tf_executor.island wraps "tf._TfcName"(%1#0) {node = "plain"} : (!x) -> ()
      %3:2 = tf_executor.island(%ready) wraps "tf.Mul"(%1#0, %gain#0) {_class = ["loc:@gain"]} : (!x, tensor<!tf_type.f32ref>) -> !x
      %4 = tf_executor.island wraps "tf._TfcName"(%3#0) {node = "scaled"} : (!x) -> ()
      %5:2 = tf_executor.island wraps "tf.Abs"(%z#0) : (!x) -> !x
      %6 = tf_executor.island wraps "tf._TfcName"(%5#0) {node = "other"} : (!x) -> ()
      tf_executor.fetch
    }
    return
  }
}
