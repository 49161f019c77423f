// RUN: tfc-opt %s -tf-tpu-space-to-depth-pass -split-input-file -verify-diagnostics | FileCheck %s
// RUN: %python %S/Inputs/random_convolutions.py

// The images are the replicate's first argument, but the program's second.
// CHECK-LABEL: func @replicated
// CHECK-NEXT: %[[A:.*]] = "tf.IteratorGetNext"
// CHECK-NEXT: %[[FA:.*]] = "tf.SpaceToDepth"(%[[A]]) <{block_size = 2 : i64, data_format = "NHWC"}>
// CHECK-NEXT: %[[B:.*]] = "tf.IteratorGetNext"
// CHECK-NEXT: %[[FB:.*]] = "tf.SpaceToDepth"(%[[B]])
// CHECK-NEXT: tf_device.replicate([%[[FA]], %[[FB]]] as %[[X:.*]]: tensor<1x4x4x12xf32>)
// CHECK-NEXT: "tf_device.cluster_func"(%arg1, %[[X]])
// CHECK:      func private @step(%arg0: tensor<3x3x3x4xf32>, %arg1: tensor<1x4x4x12xf32>)
// CHECK:      %[[PADS:.*]] = "tf.Const"{{.*}}[0, 0], [1, 0], [1, 0], [0, 0]
// CHECK-NEXT: %[[IN:.*]] = "tf.Pad"(%arg1, %[[PADS]]) {{.*}} -> tensor<1x5x5x12xf32>
// CHECK:      %[[OUT:.*]] = "tf.Conv2D"(%[[IN]], {{.*}}strides = [1, 1, 1, 1]{{.*}} tensor<2x2x12x4xf32>)
// CHECK:      "tf.Conv2DBackpropFilter"(%[[IN]], %{{.*}}, %[[OUT]]){{.*}} -> tensor<2x2x12x4xf32>
// CHECK:      %[[BEGIN:.*]] = "tf.Const"() <{value = dense<[1, 1, 0, 0]> : tensor<4xi64>
// CHECK-NEXT: %[[GRADIENT:.*]] = "tf.Slice"(%{{.*}}, %[[BEGIN]],
// CHECK-NEXT: return %[[GRADIENT]]
!images = tensor<1x8x8x3xf32>
!padded = tensor<1x10x10x3xf32>
!filter = tensor<3x3x3x4xf32>
func.func @replicated(%it: tensor<!tf_type.resource>, %w: !filter) {
  %a = "tf.IteratorGetNext"(%it) {device = "/cpu:0"} : (tensor<!tf_type.resource>) -> !images
  %b = "tf.IteratorGetNext"(%it) {device = "/cpu:0"} : (tensor<!tf_type.resource>) -> !images
  tf_device.replicate([%a, %b] as %x: !images) {devices = {CORE = ["0", "1"]}, n = 2 : i32} {
    %0 = "tf_device.cluster_func"(%w, %x) {func = @step} : (!filter, !images) -> !filter
    tf_device.return
  }
  return
}
func.func private @step(%w: !filter, %x: !images) -> !filter {
  %pads = "tf.Const"() {value = dense<[[0, 0], [1, 1], [1, 1], [0, 0]]> : tensor<4x2xi32>} : () -> tensor<4x2xi32>
  %sizes = "tf.Const"() {value = dense<[3, 3, 3, 4]> : tensor<4xi32>} : () -> tensor<4xi32>
  %0 = "tf.Pad"(%x, %pads) : (!images, tensor<4x2xi32>) -> !padded
  %1 = "tf.Conv2D"(%0, %w) {padding = "VALID", strides = [1, 2, 2, 1]} : (!padded, !filter) -> tensor<1x4x4x4xf32>
  %2 = "tf.Conv2DBackpropFilter"(%0, %sizes, %1) {padding = "VALID", strides = [1, 2, 2, 1]} : (!padded, tensor<4xi32>, tensor<1x4x4x4xf32>) -> !filter
  return %2 : !filter
}

// -----
// The host side cannot change, so the device side does not.
// CHECK-LABEL: func @not_on_a_cpu
// CHECK-NOT: tf.SpaceToDepth
// CHECK: func private @step(%arg0: tensor<1x8x8x3xf32>
// CHECK: "tf.Conv2D"(%{{.*}}, %arg1)
func.func @not_on_a_cpu(%it: tensor<!tf_type.resource>, %w: tensor<2x2x3x4xf32>) {
  %0 = "tf.IteratorGetNext"(%it) {device = "/gpu:0"} : (tensor<!tf_type.resource>) -> tensor<1x8x8x3xf32>
  "tf_device.cluster_func"(%0, %w) {func = @step} : (tensor<1x8x8x3xf32>, tensor<2x2x3x4xf32>) -> ()
  return
}
func.func private @step(%x: tensor<1x8x8x3xf32>, %w: tensor<2x2x3x4xf32>) {
  %0 = "tf.Cast"(%x) : (tensor<1x8x8x3xf32>) -> tensor<1x8x8x3xf32>
  %1 = "tf.Conv2D"(%0, %w) {padding = "VALID", strides = [1, 2, 2, 1]} : (tensor<1x8x8x3xf32>, tensor<2x2x3x4xf32>) -> tensor<*xf32>
  return
}

// -----
// The stride does not divide the height.
// CHECK-LABEL: func @odd_height
// CHECK-NOT: tf.SpaceToDepth
// CHECK: func private @step(%arg0: tensor<1x9x8x3xf32>
// CHECK: "tf.Conv2D"(%{{.*}}, %arg1)
func.func @odd_height(%it: tensor<!tf_type.resource>, %w: tensor<2x2x3x4xf32>) {
  %0 = "tf.IteratorGetNext"(%it) {device = "/cpu:0"} : (tensor<!tf_type.resource>) -> tensor<1x9x8x3xf32>
  "tf_device.cluster_func"(%0, %w) {func = @step} : (tensor<1x9x8x3xf32>, tensor<2x2x3x4xf32>) -> ()
  return
}
func.func private @step(%x: tensor<1x9x8x3xf32>, %w: tensor<2x2x3x4xf32>) {
  %0 = "tf.Cast"(%x) : (tensor<1x9x8x3xf32>) -> tensor<1x9x8x3xf32>
  %1 = "tf.Conv2D"(%0, %w) {padding = "VALID", strides = [1, 2, 2, 1]} : (tensor<1x9x8x3xf32>, tensor<2x2x3x4xf32>) -> tensor<*xf32>
  return
}

// -----
// The convolution pads by itself.
// CHECK-LABEL: func @same_padding
// CHECK-NOT: tf.SpaceToDepth
// CHECK: func private @step(%arg0: tensor<1x8x8x3xf32>
// CHECK: "tf.Conv2D"(%{{.*}}, %arg1)
func.func @same_padding(%it: tensor<!tf_type.resource>, %w: tensor<2x2x3x4xf32>) {
  %0 = "tf.IteratorGetNext"(%it) {device = "/cpu:0"} : (tensor<!tf_type.resource>) -> tensor<1x8x8x3xf32>
  "tf_device.cluster_func"(%0, %w) {func = @step} : (tensor<1x8x8x3xf32>, tensor<2x2x3x4xf32>) -> ()
  return
}
func.func private @step(%x: tensor<1x8x8x3xf32>, %w: tensor<2x2x3x4xf32>) {
  %0 = "tf.Cast"(%x) : (tensor<1x8x8x3xf32>) -> tensor<1x8x8x3xf32>
  %1 = "tf.Conv2D"(%0, %w) {padding = "SAME", strides = [1, 2, 2, 1]} : (tensor<1x8x8x3xf32>, tensor<2x2x3x4xf32>) -> tensor<*xf32>
  return
}

// -----
// The taps are not adjacent.
// CHECK-LABEL: func @dilated
// CHECK-NOT: tf.SpaceToDepth
// CHECK: func private @step(%arg0: tensor<1x8x8x3xf32>
// CHECK: "tf.Conv2D"(%{{.*}}, %arg1)
func.func @dilated(%it: tensor<!tf_type.resource>, %w: tensor<2x2x3x4xf32>) {
  %0 = "tf.IteratorGetNext"(%it) {device = "/cpu:0"} : (tensor<!tf_type.resource>) -> tensor<1x8x8x3xf32>
  "tf_device.cluster_func"(%0, %w) {func = @step} : (tensor<1x8x8x3xf32>, tensor<2x2x3x4xf32>) -> ()
  return
}
func.func private @step(%x: tensor<1x8x8x3xf32>, %w: tensor<2x2x3x4xf32>) {
  %0 = "tf.Cast"(%x) : (tensor<1x8x8x3xf32>) -> tensor<1x8x8x3xf32>
  %1 = "tf.Conv2D"(%0, %w) {dilations = [1, 2, 2, 1], padding = "VALID", strides = [1, 2, 2, 1]} : (tensor<1x8x8x3xf32>, tensor<2x2x3x4xf32>) -> tensor<*xf32>
  return
}

// -----
// The last stride is not 1.
// CHECK-LABEL: func @channel_stride
// CHECK-NOT: tf.SpaceToDepth
// CHECK: func private @step(%arg0: tensor<1x8x8x3xf32>
// CHECK: "tf.Conv2D"(%{{.*}}, %arg1)
func.func @channel_stride(%it: tensor<!tf_type.resource>, %w: tensor<2x2x3x4xf32>) {
  %0 = "tf.IteratorGetNext"(%it) {device = "/cpu:0"} : (tensor<!tf_type.resource>) -> tensor<1x8x8x3xf32>
  "tf_device.cluster_func"(%0, %w) {func = @step} : (tensor<1x8x8x3xf32>, tensor<2x2x3x4xf32>) -> ()
  return
}
func.func private @step(%x: tensor<1x8x8x3xf32>, %w: tensor<2x2x3x4xf32>) {
  %0 = "tf.Cast"(%x) : (tensor<1x8x8x3xf32>) -> tensor<1x8x8x3xf32>
  %1 = "tf.Conv2D"(%0, %w) {padding = "VALID", strides = [1, 2, 2, 2]} : (tensor<1x8x8x3xf32>, tensor<2x2x3x4xf32>) -> tensor<*xf32>
  return
}

// -----
// Another op needs the old layout.
// CHECK-LABEL: func @another_reader
// CHECK-NOT: tf.SpaceToDepth
// CHECK: func private @step(%arg0: tensor<1x8x8x3xf32>
// CHECK: "tf.Conv2D"(%{{.*}}, %arg1)
func.func @another_reader(%it: tensor<!tf_type.resource>, %w: tensor<2x2x3x4xf32>) {
  %0 = "tf.IteratorGetNext"(%it) {device = "/cpu:0"} : (tensor<!tf_type.resource>) -> tensor<1x8x8x3xf32>
  "tf_device.cluster_func"(%0, %w) {func = @step} : (tensor<1x8x8x3xf32>, tensor<2x2x3x4xf32>) -> ()
  return
}
func.func private @step(%x: tensor<1x8x8x3xf32>, %w: tensor<2x2x3x4xf32>) {
  %0 = "tf.Cast"(%x) : (tensor<1x8x8x3xf32>) -> tensor<1x8x8x3xf32>
  %1 = "tf.Conv2D"(%0, %w) {padding = "VALID", strides = [1, 2, 2, 1]} : (tensor<1x8x8x3xf32>, tensor<2x2x3x4xf32>) -> tensor<*xf32>
  %2 = "tf.Neg"(%0) : (tensor<1x8x8x3xf32>) -> tensor<1x8x8x3xf32>
  return
}

// -----
// Another caller passes the old layout.
// CHECK-LABEL: func @another_caller
// CHECK-NOT: tf.SpaceToDepth
// CHECK: func private @step(%arg0: tensor<1x8x8x3xf32>
// CHECK: "tf.Conv2D"(%{{.*}}, %arg1)
func.func @another_caller(%it: tensor<!tf_type.resource>, %w: tensor<2x2x3x4xf32>) {
  %0 = "tf.IteratorGetNext"(%it) {device = "/cpu:0"} : (tensor<!tf_type.resource>) -> tensor<1x8x8x3xf32>
  "tf_device.cluster_func"(%0, %w) {func = @step} : (tensor<1x8x8x3xf32>, tensor<2x2x3x4xf32>) -> ()
  func.call @step(%0, %w) : (tensor<1x8x8x3xf32>, tensor<2x2x3x4xf32>) -> ()
  return
}
func.func private @step(%x: tensor<1x8x8x3xf32>, %w: tensor<2x2x3x4xf32>) {
  %0 = "tf.Cast"(%x) : (tensor<1x8x8x3xf32>) -> tensor<1x8x8x3xf32>
  %1 = "tf.Conv2D"(%0, %w) {padding = "VALID", strides = [1, 2, 2, 1]} : (tensor<1x8x8x3xf32>, tensor<2x2x3x4xf32>) -> tensor<*xf32>
  return
}

// -----

// The Pad claims another batch than it is given, which the new types would bring out.
// CHECK-LABEL: func @pad_changes_batch
// CHECK-NOT: tf.SpaceToDepth
// CHECK: "tf.Conv2D"{{.*}}strides = [1, 2, 2, 1]
func.func @pad_changes_batch(%iterator: tensor<!tf_type.resource>, %filter: tensor<3x3x3x4xf32>) {
  %images = "tf.IteratorGetNext"(%iterator) {device = "/cpu:0"} : (tensor<!tf_type.resource>) -> tensor<3x8x8x3xf32>
  %0 = "tf_device.cluster_func"(%filter, %images) {func = @step} : (tensor<3x3x3x4xf32>, tensor<3x8x8x3xf32>) -> tensor<1x4x4x4xf32>
  return
}
func.func private @step(%filter: tensor<3x3x3x4xf32>, %images: tensor<3x8x8x3xf32>) -> tensor<1x4x4x4xf32> {
  %paddings = "tf.Const"() {value = dense<[[0, 0], [1, 1], [1, 1], [0, 0]]> : tensor<4x2xi32>} : () -> tensor<4x2xi32>
  %0 = "tf.Pad"(%images, %paddings) : (tensor<3x8x8x3xf32>, tensor<4x2xi32>) -> tensor<1x10x10x3xf32>
  %1 = "tf.Conv2D"(%0, %filter) {padding = "VALID", strides = [1, 2, 2, 1]} : (tensor<1x10x10x3xf32>, tensor<3x3x3x4xf32>) -> tensor<1x4x4x4xf32>
  return %1 : tensor<1x4x4x4xf32>
}

// -----

// So does the convolution here, behind an unranked value.
// CHECK-LABEL: func @convolution_changes_batch
// CHECK-NOT: tf.SpaceToDepth
// CHECK: "tf.Conv2D"{{.*}}strides = [1, 2, 2, 1]
func.func @convolution_changes_batch(%iterator: tensor<!tf_type.resource>, %filter: tensor<3x3x3x4xf32>) {
  %images = "tf.IteratorGetNext"(%iterator) {device = "/cpu:0"} : (tensor<!tf_type.resource>) -> tensor<3x8x8x3xf32>
  %0 = "tf_device.cluster_func"(%filter, %images) {func = @step} : (tensor<3x3x3x4xf32>, tensor<3x8x8x3xf32>) -> tensor<1x4x4x4xf32>
  return
}
func.func private @step(%filter: tensor<3x3x3x4xf32>, %images: tensor<3x8x8x3xf32>) -> tensor<1x4x4x4xf32> {
  %paddings = "tf.Const"() {value = dense<[[0, 0], [1, 1], [1, 1], [0, 0]]> : tensor<4x2xi32>} : () -> tensor<4x2xi32>
  %0 = "tf.Pad"(%images, %paddings) : (tensor<3x8x8x3xf32>, tensor<4x2xi32>) -> tensor<*xf32>
  %1 = "tf.Conv2D"(%0, %filter) {padding = "VALID", strides = [1, 2, 2, 1]} : (tensor<*xf32>, tensor<3x3x3x4xf32>) -> tensor<1x4x4x4xf32>
  return %1 : tensor<1x4x4x4xf32>
}
