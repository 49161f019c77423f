func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = "tf_device.cluster"() ({
    %1 = "tf.PartitionedCall"(%x) {config = "", config_proto = "", executor_type = "", f = @callee} : (tensor<2xf32>) -> tensor<2xf32> loc("say \22\\N&lt;")
    tf_device.return %1 : tensor<2xf32>
  }) : () -> tensor<2xf32>
  return %0 : tensor<2xf32>
}
func.func private @callee(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = "tf.Neg"(%x) {_xla_outside_compilation = "host"} : (tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}
