// A tf.XlaConvV2 that cannot run gets an error and keeps its type, but the pass succeeds.
// RUN: tfc-opt %s -tf-shape-inference -verify-diagnostics | FileCheck %s
// RUN: tfc-opt %s -tf-shape-inference -o /dev/null

#layout = "\18\01\20\02\30\00\40\02\50\02\58\01\60\01"
!one = tensor<1xi32>
!pads = tensor<1x2xi32>

func.func @convolutions() {
  %one = arith.constant dense<1> : !one
  %two = arith.constant dense<2> : !one
  %pads = arith.constant dense<1> : !pads

  %in0:2 = "tf.Mystery"() : () -> (tensor<2x9x4xf32>, tensor<3x4x6xf32>)
  %groups0 = arith.constant dense<1> : tensor<i32>
  // CHECK: "tf.XlaConvV2"{{.*}} -> tensor<2x5x6xf32>
  %0 = "tf.XlaConvV2"(%in0#0, %in0#1, %two, %pads, %one, %one, %groups0)
      {dimension_numbers = #layout, precision_config = ""}
      : (tensor<2x9x4xf32>, tensor<3x4x6xf32>, !one, !pads, !one, !one, tensor<i32>) -> tensor<*xf32>

  %in1:2 = "tf.Mystery"() : () -> (tensor<2x9xf32>, tensor<3x4x6xf32>)
  %groups1 = arith.constant dense<1> : tensor<i32>
  // CHECK: "tf.XlaConvV2"{{.*}} -> tensor<*xf32>
  // expected-error @+1 {{input tensor argument is 2 which is invalid}}
  %1 = "tf.XlaConvV2"(%in1#0, %in1#1, %two, %pads, %one, %one, %groups1)
      {dimension_numbers = #layout, precision_config = ""}
      : (tensor<2x9xf32>, tensor<3x4x6xf32>, !one, !pads, !one, !one, tensor<i32>) -> tensor<*xf32>

  %in2:2 = "tf.Mystery"() : () -> (tensor<2x9x4xf32>, tensor<3xf32>)
  %groups2 = arith.constant dense<1> : tensor<i32>
  // CHECK: "tf.XlaConvV2"{{.*}} -> tensor<*xf32>
  // expected-error @+1 {{kernel tensor argument is 1 which is invalid}}
  %2 = "tf.XlaConvV2"(%in2#0, %in2#1, %two, %pads, %one, %one, %groups2)
      {dimension_numbers = #layout, precision_config = ""}
      : (tensor<2x9x4xf32>, tensor<3xf32>, !one, !pads, !one, !one, tensor<i32>) -> tensor<*xf32>

  %in3:2 = "tf.Mystery"() : () -> (tensor<2x9x4xf32>, tensor<3x3x4x6xf32>)
  %groups3 = arith.constant dense<1> : tensor<i32>
  // CHECK: "tf.XlaConvV2"{{.*}} -> tensor<*xf32>
  // expected-error @+1 {{must have same number of dimensions.}}
  %3 = "tf.XlaConvV2"(%in3#0, %in3#1, %two, %pads, %one, %one, %groups3)
      {dimension_numbers = #layout, precision_config = ""}
      : (tensor<2x9x4xf32>, tensor<3x3x4x6xf32>, !one, !pads, !one, !one, tensor<i32>) -> tensor<*xf32>

  %in4:2 = "tf.Mystery"() : () -> (tensor<2x9x4xf32>, tensor<3x4x6xf32>)
  %groups4 = arith.constant dense<0> : tensor<i32>
  // CHECK: "tf.XlaConvV2"{{.*}} -> tensor<*xf32>
  // expected-error @+1 {{feature_group_count must be a positive number, got 0}}
  %4 = "tf.XlaConvV2"(%in4#0, %in4#1, %two, %pads, %one, %one, %groups4)
      {dimension_numbers = #layout, precision_config = ""}
      : (tensor<2x9x4xf32>, tensor<3x4x6xf32>, !one, !pads, !one, !one, tensor<i32>) -> tensor<*xf32>

  %in5:2 = "tf.Mystery"() : () -> (tensor<2x9x4xf32>, tensor<3x3x6xf32>)
  %groups5 = arith.constant dense<1> : tensor<i32>
  // CHECK: "tf.XlaConvV2"{{.*}} -> tensor<*xf32>
  // expected-error @+1 {{kernel_input_features (value 3) in rhs times feature_group_count (value 1)}}
  %5 = "tf.XlaConvV2"(%in5#0, %in5#1, %two, %pads, %one, %one, %groups5)
      {dimension_numbers = #layout, precision_config = ""}
      : (tensor<2x9x4xf32>, tensor<3x3x6xf32>, !one, !pads, !one, !one, tensor<i32>) -> tensor<*xf32>

  %in6:2 = "tf.Mystery"() : () -> (tensor<2x9x4xf32>, tensor<3x1x6xf32>)
  %groups6 = arith.constant dense<4> : tensor<i32>
  // CHECK: "tf.XlaConvV2"{{.*}} -> tensor<*xf32>
  // expected-error @+1 {{(value 6) to be divisible by feature_group_count (value 4).}}
  %6 = "tf.XlaConvV2"(%in6#0, %in6#1, %two, %pads, %one, %one, %groups6)
      {dimension_numbers = #layout, precision_config = ""}
      : (tensor<2x9x4xf32>, tensor<3x1x6xf32>, !one, !pads, !one, !one, tensor<i32>) -> tensor<*xf32>
  return
}
