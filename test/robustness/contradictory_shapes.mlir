// These programs verify only because a vague type hides a contradiction. It has to stay hidden.
// RUN: tfc-opt %s -quant-cast-bf16-ops-to-f32 | FileCheck %s --check-prefix=BF16
// RUN: tfc-opt %s -quant-convert-tpu-model-to-cpu | FileCheck %s --check-prefix=CPU
// RUN: tfc-opt %s -tf-xla-inline-device-ops | FileCheck %s --check-prefix=INLINE

// BF16-LABEL: func @behind_a_cast
// BF16-NEXT: %[[VAGUE:.*]] = "tf.Identity"(%arg0) : (tensor<4xf32>) -> tensor<*xf32>
// BF16-NEXT: "tf.Neg"(%[[VAGUE]]) : (tensor<*xf32>) -> tensor<f32>
func.func @behind_a_cast(%x: tensor<4xf32>) -> tensor<f32> {
  %0 = "tf.Cast"(%x) : (tensor<4xf32>) -> tensor<*xbf16>
  %1 = "tf.Neg"(%0) : (tensor<*xbf16>) -> tensor<bf16>
  %2 = "tf.Cast"(%1) : (tensor<bf16>) -> tensor<f32>
  return %2 : tensor<f32>
}

// CPU-LABEL: func @behind_an_identity
// CPU-NEXT: %[[VAGUE:.*]] = "tf.Identity"(%arg0)
// CPU-NEXT: "tf.Tanh"(%[[VAGUE]])
func.func @behind_an_identity(%x: tensor<2xf32>) -> tensor<8xf32> {
  %0 = "tf.Identity"(%x) : (tensor<2xf32>) -> tensor<?xf32>
  %1 = "tf.Tanh"(%0) : (tensor<?xf32>) -> tensor<8xf32>
  return %1 : tensor<8xf32>
}

// INLINE-LABEL: func @behind_two_clusters
// INLINE-NEXT: %[[VAGUE:.*]] = "tf.Cast"(%arg0) {{.*}} -> tensor<*xf32>
// INLINE-NEXT: "tf.Cast"(%[[VAGUE]]) {{.*}} -> tensor<?xf32>
func.func @behind_two_clusters(%x: tensor<f32>) -> tensor<?xf32> {
  %0 = "tf_device.cluster"() ({
    %1 = "tf_device.cluster"() ({
      tf_device.return %x : tensor<f32>
    }) : () -> tensor<*xf32>
    tf_device.return %1 : tensor<*xf32>
  }) : () -> tensor<?xf32>
  return %0 : tensor<?xf32>
}
