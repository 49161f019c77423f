// RUN: tfc-opt %s -tfc-tpu-to-cpu | FileCheck %s --check-prefix=KEPT
// RUN: tfc-opt %s -tfc-tpu-to-cpu=drop-round-trips | FileCheck %s --check-prefix=DROPPED

// KEPT: %[[NARROW:.*]] = "tf.Cast"(%arg0) {{.*}} -> tensor<4xbf16>
// KEPT-NEXT: %[[WIDE:.*]] = "tf.Cast"(%[[NARROW]])
// KEPT-NEXT: "tf.Exp"(%[[WIDE]])
// DROPPED-LABEL: func @main
// DROPPED-NEXT: "tf.Exp"(%arg0)
func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "tf.Cast"(%x) : (tensor<4xf32>) -> tensor<4xbf16>
  %1 = "tf.Cast"(%0) : (tensor<4xbf16>) -> tensor<4xf32>
  %2 = "tf.Exp"(%1) : (tensor<4xf32>) -> tensor<4xf32>
  return %2 : tensor<4xf32>
}
