// The reshape in @reshape is bound to fail. That in @main is sound.
func.func @main(%x: tensor<6xf32>) -> (tensor<2x3xf32>, tensor<*xf32>) {
  %shape = "tf.Const"() {value = dense<[2, 3]> : tensor<2xi32>} : () -> tensor<2xi32>
  %y = "tf.Reshape"(%x, %shape) : (tensor<6xf32>, tensor<2xi32>) -> tensor<2x3xf32>
  %negative = "tf.Const"() {value = dense<-2> : tensor<1xi32>} : () -> tensor<1xi32>
  %z = func.call @reshape(%x, %negative) : (tensor<6xf32>, tensor<1xi32>) -> tensor<*xf32>
  return %y, %z : tensor<2x3xf32>, tensor<*xf32>
}
func.func private @reshape(%x: tensor<6xf32>, %shape: tensor<1xi32>) -> tensor<*xf32> {
  %y = "tf.Reshape"(%x, %shape) : (tensor<6xf32>, tensor<1xi32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}
