// A comment.
func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %r = tf_executor.graph {
    %y, %c = tf_executor.island wraps "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
    tf_executor.fetch %y : tensor<f32>
  }
  return %r : tensor<f32>
}
