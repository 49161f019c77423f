// A model may record the shape of a node and not that of its input. That is no cause for a warning.
// RUN: tfc-opt %s -split-input-file -verify-diagnostics

module attributes {tfc.model = {}} {
  func.func private @in_model(%x: tensor<*xf32>) -> tensor<2xi32> {
    %0 = "tf.Shape"(%x) : (tensor<*xf32>) -> tensor<2xi32>
    return %0 : tensor<2xi32>
  }
}

// -----

func.func @elsewhere(%x: tensor<*xf32>) -> tensor<2xi32> {
  // expected-warning @+1 {{has static shape result for unranked operand}}
  %0 = "tf.Shape"(%x) : (tensor<*xf32>) -> tensor<2xi32>
  return %0 : tensor<2xi32>
}
