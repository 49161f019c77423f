!handle = tensor<!tf_type.resource<tensor<f32>>>
module attributes {tfc.model = {index = 0, signatures = [{name = "swap", outputs = [["y", "y:0"]]}]}} {
  func.func @main() attributes {tfc.graph} {
    tf_executor.graph {
      %x:2 = tf_executor.island wraps "tf.Placeholder"() : () -> tensor<f32> loc("x")
      %v:2 = tf_executor.island wraps "tf.VarHandleOp"() {shared_name = "v"} : () -> !handle loc("v")
      %y:2 = tf_executor.island wraps "tf.StatefulPartitionedCall"(%v#0, %x#0) {f = @swap, config = "", config_proto = "", executor_type = ""} : (!handle, tensor<f32>) -> tensor<f32> loc("y")
      %pin = tf_executor.island wraps "tf._TfcName"(%y#0) {node = "y"} : (tensor<f32>) -> ()
      tf_executor.fetch
    }
    return
  }
  func.func private @swap(%v: !handle, %x: tensor<f32>) -> tensor<f32> {
    "tf.AssignVariableOp"(%v, %x) : (!handle, tensor<f32>) -> () loc("write")
    %same = "tf.VarHandleOp"() {shared_name = "v"} : () -> !handle loc("same")
    %0 = "tf.ReadVariableOp"(%same) : (!handle) -> tensor<f32> loc("read")
    return %0 : tensor<f32>
  }
}
