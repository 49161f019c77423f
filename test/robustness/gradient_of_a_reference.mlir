// A gradient that is declared as a reference cannot be rebuilt, so the convolution stays.
// RUN: tfc-opt %s -tf-tpu-space-to-depth-pass | FileCheck %s --implicit-check-not=SpaceToDepth
// CHECK: "tf.Conv2D"{{.*}}strides = [1, 2, 2, 1]
// CHECK: "tf.Conv2DBackpropFilter"{{.*}}strides = [1, 2, 2, 1]

module {
  func.func @replicated(%arg0: tensor<!tf_type.resource>, %arg1: tensor<3x3x3x4x!tf_type.f32ref>) {
    %0 = "tf.IteratorGetNext"(%arg0) {device = "/cpu:0"} : (tensor<!tf_type.resource>) -> tensor<1x8x8x3x!tf_type.f32ref>
    %1 = "tf.IteratorGetNext"(%arg0) {callee = @several_blocks, device = "/cpu:0"} : (tensor<!tf_type.resource>) -> tensor<1x8x8x3x!tf_type.f32ref>
    tf_device.replicate([%0, %1] as %arg2: tensor<1x8x8x3x!tf_type.f32ref>) {devices = {CORE = ["0", "1"]}, n = 2 : i32} {
      %2 = "tf_device.cluster_func"(%arg1, %arg2) <{func = @step}> : (tensor<3x3x3x4x!tf_type.f32ref>, tensor<1x8x8x3x!tf_type.f32ref>) -> tensor<3x3x3x4x!tf_type.f32ref>
      tf_device.return
    }
    return
  }
  func.func private @step(%arg0: tensor<3x3x3x4x!tf_type.f32ref>, %arg1: tensor<1x8x8x3x!tf_type.f32ref>) {
    %cst = "tf.Const"() <{value = dense<[[0, 0], [1, 1], [1, 1], [0, 0]]> : tensor<4x2xi32>}> : () -> tensor<4x2xi32>
    %cst_0 = "tf.Const"() <{value = dense<[3, 3, 3, 4]> : tensor<4xi32>}> : () -> tensor<4xi32>
    %0 = "tf.Pad"(%arg1, %cst) : (tensor<1x8x8x3x!tf_type.f32ref>, tensor<4x2xi32>) -> tensor<1x10x10x3x!tf_type.f32ref>
    %1 = "tf.Conv2D"(%0, %arg0) <{padding = "VALID", strides = [1, 2, 2, 1]}> : (tensor<1x10x10x3x!tf_type.f32ref>, tensor<3x3x3x4x!tf_type.f32ref>) -> tensor<1x4x4x4x!tf_type.f32ref>
    %2 = "tf.Conv2DBackpropFilter"(%0, %cst_0, %1) <{padding = "VALID", strides = [1, 2, 2, 1]}> : (tensor<1x10x10x3x!tf_type.f32ref>, tensor<4xi32>, tensor<1x4x4x4x!tf_type.f32ref>) -> tensor<3x3x3x4x!tf_type.f32ref>
    return
  }
}
