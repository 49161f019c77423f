// RUN: tfc-opt %s -tf-layout-assignment=force-data-format=NHWC -split-input-file -verify-diagnostics | FileCheck %s
// RUN: tfc-opt %s -tf-layout-assignment -split-input-file | FileCheck %s --check-prefix=BEST
// RUN: not tfc-opt %s -tf-layout-assignment=force-data-format=NDHWC -split-input-file 2>&1 | FileCheck %s --check-prefix=BAD
// BAD: error: force-data-format must be NHWC or NCHW, not 'NDHWC'

// CHECK-LABEL: func @lists_follow_the_format
// CHECK-NEXT: %[[THERE:.*]] = "tf.Const"() <{value = dense<[0, 2, 3, 1]> : tensor<4xi64>}>
// CHECK-NEXT: %[[X:.*]] = "tf.Transpose"(%arg0, %[[THERE]]) {_tpu_replicate = "c"} : {{.*}} -> tensor<2x9x6x3xf32>
// CHECK-NEXT: %[[Y:.*]] = "tf.Conv2D"(%[[X]], %arg1) <{data_format = "NHWC", dilations = [1, 1, 1, 1], explicit_paddings = [0, 0, 1, 0, 0, 2, 0, 0], padding = "EXPLICIT", strides = [1, 2, 1, 1]}> {_tpu_replicate = "c"} : {{.*}} -> tensor<?x5x8x4xf32>
// CHECK-NEXT: %[[BACK:.*]] = "tf.Const"() <{value = dense<[0, 3, 1, 2]> : tensor<4xi64>}>
// CHECK-NEXT: %[[RESULT:.*]] = "tf.Transpose"(%[[Y]], %[[BACK]]) {{.*}} -> tensor<?x4x5x8xf32>
// CHECK-NEXT: return %[[RESULT]]
// BEST-LABEL: func @lists_follow_the_format
// BEST-NEXT: "tf.Conv2D"(%arg0, %arg1) <{data_format = "NCHW"
func.func @lists_follow_the_format(%x: tensor<2x3x9x6xf32>, %w: tensor<1x1x3x4xf32>) -> tensor<?x4x5x8xf32> {
  %0 = "tf.Conv2D"(%x, %w) {_output_shapes = [#tf_type.shape<2x4x5x8>], _tpu_replicate = "c", data_format = "NCHW", explicit_paddings = [0, 0, 0, 0, 1, 0, 0, 2], padding = "EXPLICIT", strides = [1, 1, 2, 1]} : (tensor<2x3x9x6xf32>, tensor<1x1x3x4xf32>) -> tensor<?x4x5x8xf32>
  return %0 : tensor<?x4x5x8xf32>
}

// CHECK-LABEL: func @only_input_sizes_have_a_format
// CHECK-NEXT: %[[SIZES:.*]] = "tf.DataFormatVecPermute"(%arg0) <{dst_format = "NHWC", src_format = "NCHW"}>
// CHECK: "tf.Conv2DBackpropInput"(%[[SIZES]], %arg1, %{{[0-9]+}}) <{data_format = "NHWC"
// CHECK: %[[FILTER:.*]] = "tf.Conv2DBackpropFilter"(%{{[0-9]+}}, %arg0, %{{[0-9]+}}) <{data_format = "NHWC"
// CHECK-NEXT: return %[[FILTER]]
func.func @only_input_sizes_have_a_format(%sizes: tensor<4xi32>, %w: tensor<*xf32>, %dy: tensor<*xf32>) -> tensor<*xf32> {
  %0 = "tf.Conv2DBackpropInput"(%sizes, %w, %dy) {data_format = "NCHW", padding = "SAME", strides = [1, 1, 1, 1]} : (tensor<4xi32>, tensor<*xf32>, tensor<*xf32>) -> tensor<*xf32>
  %1 = "tf.Conv2DBackpropFilter"(%0, %sizes, %dy) {data_format = "NCHW", padding = "SAME", strides = [1, 1, 1, 1]} : (tensor<*xf32>, tensor<4xi32>, tensor<*xf32>) -> tensor<*xf32>
  return %1 : tensor<*xf32>
}

// CHECK-LABEL: func @depthwise_and_average
// CHECK: "tf.DepthwiseConv2dNative"({{.*}}) <{data_format = "NHWC", dilations = [1, 2, 3, 1]
// CHECK: "tf.AvgPool"({{.*}}) <{data_format = "NHWC", ksize = [1, 3, 2, 1], padding = "VALID", strides = [1, 1, 2, 1]}>
func.func @depthwise_and_average(%x: tensor<*xf32>, %w: tensor<*xf32>) -> tensor<*xf32> {
  %0 = "tf.DepthwiseConv2dNative"(%x, %w) {data_format = "NCHW", dilations = [1, 1, 2, 3], padding = "SAME", strides = [1, 1, 1, 1]} : (tensor<*xf32>, tensor<*xf32>) -> tensor<*xf32>
  %1 = "tf.AvgPool"(%0) {data_format = "NCHW", ksize = [1, 1, 3, 2], padding = "VALID", strides = [1, 1, 1, 2]} : (tensor<*xf32>) -> tensor<*xf32>
  return %1 : tensor<*xf32>
}

// CHECK-LABEL: func @bias_of_other_ranks
// CHECK-NEXT: "tf.BiasAdd"(%arg0, %arg2) <{data_format = "NCHW"}>
// CHECK-NEXT: "tf.BiasAdd"(%arg1, %arg2) <{data_format = "NCHW"}>
func.func @bias_of_other_ranks(%x: tensor<2x3x5xf32>, %y: tensor<*xf32>, %b: tensor<3xf32>) {
  %0 = "tf.BiasAdd"(%x, %b) {data_format = "NCHW"} : (tensor<2x3x5xf32>, tensor<3xf32>) -> tensor<2x3x5xf32>
  %1 = "tf.BiasAdd"(%y, %b) {data_format = "NCHW"} : (tensor<*xf32>, tensor<3xf32>) -> tensor<*xf32>
  return
}

// -----
// BEST-LABEL: func @by_device
// BEST: "tf.MaxPool"({{.*}}) <{data_format = "NCHW", {{.*}} {device = "/job:a"}
// BEST: "tf.MaxPool"(%arg0) <{ksize = {{.*}} {device = "/device:CPU:0"}
// BEST-NEXT: "tf.AvgPool"(%arg0) <{ksize
// BEST-LABEL: func @one_gpu_lacks_tensor_cores
// BEST: "tf.Conv2D"({{.*}}) <{data_format = "NCHW"
module attributes {tf.devices = {"/device:GPU:0" = #tf_type.gpu_device_metadata<cc_major = 8, cc_minor = 0>, "/device:GPU:1" = #tf_type.gpu_device_metadata<cc_major = 5, cc_minor = 2>}} {
  func.func @by_device(%x: tensor<*xf32>) {
    %0 = "tf.MaxPool"(%x) {device = "/job:a", ksize = [1, 2, 2, 1], padding = "SAME", strides = [1, 1, 1, 1]} : (tensor<*xf32>) -> tensor<*xf32>
    %1 = "tf.MaxPool"(%x) {device = "/device:CPU:0", ksize = [1, 2, 2, 1], padding = "SAME", strides = [1, 1, 1, 1]} : (tensor<*xf32>) -> tensor<*xf32>
    %2 = "tf.AvgPool"(%x) {ksize = [1, 2, 2, 1], padding = "SAME", strides = [1, 1, 1, 1]} : (tensor<*xf32>) -> tensor<*xf32>
    return
  }
  func.func @one_gpu_lacks_tensor_cores(%x: tensor<*xf16>, %w: tensor<2x2x3x4xf16>) {
    %0 = "tf.Conv2D"(%x, %w) {padding = "SAME", strides = [1, 1, 1, 1]} : (tensor<*xf16>, tensor<2x2x3x4xf16>) -> tensor<*xf16>
    return
  }
}

// -----
// BEST-LABEL: func @tensor_cores
// BEST: "tf.Conv2D"({{.*}}) <{data_format = "NHWC"
module attributes {tf.devices = {"/device:CPU:0", "/device:GPU:0" = #tf_type.gpu_device_metadata<cc_major = 8, cc_minor = 6>}} {
  func.func @tensor_cores(%x: tensor<*xf16>, %w: tensor<2x2x3x4xf16>) {
    %0 = "tf.Conv2D"(%x, %w) {data_format = "NCHW", padding = "SAME", strides = [1, 1, 1, 1]} : (tensor<*xf16>, tensor<2x2x3x4xf16>) -> tensor<*xf16>
    return
  }
}
