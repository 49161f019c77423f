// RUN: tfc-opt %s -tf-layout-optimization=force-data-format=NHWC -canonicalize | FileCheck %s --implicit-check-not=tf.Transpose --implicit-check-not=NCHW
// RUN: tfc-opt %s -pass-pipeline='builtin.module(func.func(tf-layout-optimization{force-data-format=NHWC}),canonicalize)' | FileCheck %s --implicit-check-not=tf.Transpose --implicit-check-not=NCHW
// RUN: tfc-opt %s -tf-layout-optimization='force-data-format=NHWC skip-fold-transpose-in-ops' -canonicalize | FileCheck %s --check-prefix=PLAIN

// CHECK-LABEL: func @channels_first(%arg0: tensor<1x3x8x8xf32>, {{.*}}) -> tensor<1x16x4x4xf32>
// CHECK: %[[X:.*]] = "tf.Transpose"(%arg0, {{.*}} -> tensor<1x8x8x3xf32>
// CHECK-NEXT: %[[CONV:.*]] = "tf.Conv2D"(%[[X]], %arg1)
// CHECK-NEXT: %[[SUM:.*]] = "tf.BiasAdd"(%[[CONV]], %arg2)
// CHECK-NEXT: %[[RELU:.*]] = "tf.Relu"(%[[SUM]])
// CHECK-NEXT: %[[POOL:.*]] = "tf.MaxPool"(%[[RELU]]) {{.*}} ksize = [1, 2, 2, 1]
// CHECK-NEXT: %[[Y:.*]] = "tf.Transpose"(%[[POOL]],
// CHECK-NEXT: return %[[Y]]
func.func @channels_first(%x: tensor<1x3x8x8xf32>, %filter: tensor<3x3x3x16xf32>, %bias: tensor<16xf32>) -> tensor<1x16x4x4xf32> {
  %0 = "tf.Conv2D"(%x, %filter) {data_format = "NCHW", padding = "SAME", strides = [1, 1, 1, 1]} : (tensor<1x3x8x8xf32>, tensor<3x3x3x16xf32>) -> tensor<1x16x8x8xf32>
  %1 = "tf.BiasAdd"(%0, %bias) {data_format = "NCHW"} : (tensor<1x16x8x8xf32>, tensor<16xf32>) -> tensor<1x16x8x8xf32>
  %2 = "tf.Relu"(%1) : (tensor<1x16x8x8xf32>) -> tensor<1x16x8x8xf32>
  %3 = "tf.MaxPool"(%2) {data_format = "NCHW", ksize = [1, 1, 2, 2], padding = "VALID", strides = [1, 1, 2, 2]} : (tensor<1x16x8x8xf32>) -> tensor<1x16x4x4xf32>
  return %3 : tensor<1x16x4x4xf32>
}

// The first Transpose is not folded back into the pooling, and the last one ends in the reduction.
// CHECK-LABEL: func @forced_format_holds
// CHECK-DAG: %[[SCALE:.*]] = "tf.Const"{{.*}} -> tensor<1x1x1x2xf32>
// CHECK-DAG: %[[CHANNELS:.*]] = "tf.Const"() <{value = dense<3> : tensor<i32>}>
// CHECK-DAG: %[[SPACE:.*]] = "tf.Const"() <{value = dense<[1, 2]> : tensor<2xi32>}>
// CHECK: %[[X:.*]] = "tf.Transpose"(%arg0,
// CHECK-NEXT: %[[POOL:.*]] = "tf.MaxPool"(%[[X]])
// CHECK-NEXT: %[[SCALED:.*]] = "tf.Mul"(%[[POOL]], %[[SCALE]])
// CHECK-NEXT: %[[SHIFTED:.*]] = "tf.Sub"(%arg1, %[[SCALED]])
// CHECK-NEXT: %[[JOINED:.*]] = "tf.ConcatV2"(%[[SHIFTED]], %[[POOL]], %[[CHANNELS]])
// CHECK-NEXT: %[[MOST:.*]] = "tf.Max"(%[[JOINED]], %[[SPACE]])
// CHECK-NEXT: return %[[MOST]]
// PLAIN-LABEL: func @forced_format_holds
// PLAIN: "tf.ConcatV2"({{.*}} -> tensor<?x4x5x7xf32>
func.func @forced_format_holds(%x: tensor<?x2x5x7xf32>, %shift: tensor<f32>) -> tensor<?x4xf32> {
  %scale = "tf.Const"() {value = dense<[[[2.0]], [[3.0]]]> : tensor<2x1x1xf32>} : () -> tensor<2x1x1xf32>
  %channels = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %space = "tf.Const"() {value = dense<[2, 3]> : tensor<2xi32>} : () -> tensor<2xi32>
  %0 = "tf.MaxPool"(%x) {data_format = "NCHW", ksize = [1, 1, 2, 2], padding = "SAME", strides = [1, 1, 1, 1]} : (tensor<?x2x5x7xf32>) -> tensor<?x2x5x7xf32>
  %1 = "tf.Mul"(%0, %scale) : (tensor<?x2x5x7xf32>, tensor<2x1x1xf32>) -> tensor<?x2x5x7xf32>
  %2 = "tf.Sub"(%shift, %1) : (tensor<f32>, tensor<?x2x5x7xf32>) -> tensor<?x2x5x7xf32>
  %3 = "tf.ConcatV2"(%2, %0, %channels) : (tensor<?x2x5x7xf32>, tensor<?x2x5x7xf32>, tensor<i32>) -> tensor<?x4x5x7xf32>
  %4 = "tf.Max"(%3, %space) : (tensor<?x4x5x7xf32>, tensor<2xi32>) -> tensor<?x4xf32>
  return %4 : tensor<?x4xf32>
}
