module {
  func.func @main(%arg0: tensor<1x2xf32>) -> tensor<1x2xf32> {
    %0 = "tfl.softmax"(%arg0) {beta = 1.000000e+00 : f32} : (tensor<1x2xf32>) -> tensor<1x2xf32>
    %1 = "tfl.leaky_relu"(%0) <{alpha = 5.000000e-01 : f32}> : (tensor<1x2xf32>) -> tensor<1x2xf32>
    %2 = "tfl.div"(%1, %arg0) <{fused_activation_function = "RELU"}> : (tensor<1x2xf32>, tensor<1x2xf32>) -> tensor<1x2xf32>
    %3 = "tfl.neg"(%2) : (tensor<1x2xf32>) -> tensor<1x2xf32>
    %4 = "tfl.custom_tf"(%3) ({
    ^bb0(%arg1: tensor<1x2xf32>):
      %6 = "tf.Erf"(%arg1) : (tensor<1x2xf32>) -> tensor<1x2xf32>
      "tfl.yield"(%6) : (tensor<1x2xf32>) -> ()
    }) : (tensor<1x2xf32>) -> tensor<1x2xf32>
    %5 = tfl.add %4, %arg0 {fused_activation_function = "NONE"} : tensor<1x2xf32>
    return %5 : tensor<1x2xf32>
  }
}

