// RUN: tfc-opt %s -canonicalize | FileCheck %s

// CHECK-LABEL: func @normalized_and_masked
func.func @normalized_and_masked(%x: tensor<?x2xf32>) -> tensor<?x2xf32> {
  // CHECK-NEXT: %[[WEIGHTS:.*]] = "tf.Const"() <{value = dense<{{\[}}[1.000000e+00, 0.000000e+00], [5.000000e-01, 2.000000e+00]]>
  // CHECK-NEXT: %0 = "tf.MatMul"(%arg0, %[[WEIGHTS]])
  // CHECK-NEXT: return %0
  %kernel = "tf.Const"() {value = dense_resource<kernel> : tensor<2x2xf32>} : () -> tensor<2x2xf32>
  %variance = arith.constant dense<4.0> : tensor<2xf32>
  %band = arith.constant dense<[1, 0]> : tensor<2xi32>
  %below, %above = "tf.Unpack"(%band) : (tensor<2xi32>) -> (tensor<i32>, tensor<i32>)
  %scale = "tf.Rsqrt"(%variance) : (tensor<2xf32>) -> tensor<2xf32>
  %scaled = "tf.Mul"(%kernel, %scale) : (tensor<2x2xf32>, tensor<2xf32>) -> tensor<2x2xf32>
  %masked = "tf.MatrixBandPart"(%scaled, %below, %above) : (tensor<2x2xf32>, tensor<i32>, tensor<i32>) -> tensor<2x2xf32>
  %0 = "tf.MatMul"(%x, %masked) : (tensor<?x2xf32>, tensor<2x2xf32>) -> tensor<?x2xf32>
  return %0 : tensor<?x2xf32>
}

// CHECK-LABEL: func @unreadable
func.func @unreadable() -> (tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) {
  // CHECK-COUNT-3: "tf.Sqrt"
  %elided = "tf.Const"() {value = dense_resource<__elided__> : tensor<2xf32>} : () -> tensor<2xf32>
  %too_long = "tf.Const"() {value = dense_resource<kernel> : tensor<2xf32>} : () -> tensor<2xf32>
  %opaque = "tf.Const"() {value = #tf_type<tensor_proto : "0x00"> : tensor<2xf32>} : () -> tensor<2xf32>
  %0 = "tf.Sqrt"(%elided) : (tensor<2xf32>) -> tensor<2xf32>
  %1 = "tf.Sqrt"(%too_long) : (tensor<2xf32>) -> tensor<2xf32>
  %2 = "tf.Sqrt"(%opaque) : (tensor<2xf32>) -> tensor<2xf32>
  return %0, %1, %2 : tensor<2xf32>, tensor<2xf32>, tensor<2xf32>
}

// The alignment, and then 2, 3, 1 and 4.
{-# dialect_resources: {builtin: {kernel: "0x0400000000000040000040400000803F00008040"}} #-}
