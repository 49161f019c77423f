!variable = tensor<!tf_type.resource<tensor<4xf32>>>
func.func @main(%v: !variable, %x: tensor<4xf32>) -> tensor<4xf32> attributes {tf.entry_function = {}} {
  %0 = "tf.StatefulPartitionedCall"(%v, %x) {_XlaMustCompile = true, config = "", config_proto = "", device = "/device:GPU:0", executor_type = "", f = @scale} : (!variable, tensor<4xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}
func.func private @scale(%v: !variable, %x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "tf.ReadVariableOp"(%v) : (!variable) -> tensor<4xf32>
  %1 = "tf.Mul"(%0, %x) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}
