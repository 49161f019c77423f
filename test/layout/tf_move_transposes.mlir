// RUN: tfc-opt %s -tf-move-transposes=direction=end | FileCheck %s
// RUN: tfc-opt %s -tf-move-transposes | FileCheck %s --check-prefix=BEGIN
// RUN: tfc-opt %s -tf-move-transposes='direction=end fold-transpose-in-ops=false' | FileCheck %s --check-prefix=PLAIN
// RUN: not tfc-opt %s -tf-move-transposes=direction=up 2>&1 | FileCheck %s --check-prefix=BAD
// BAD: error: direction must be begin or end, not 'up'

// CHECK-LABEL: func @inverses_meet
// CHECK: %[[A:.*]] = "tf.Sigmoid"(%arg0) : (tensor<2x3x5xf32>) -> tensor<2x3x5xf32>
// CHECK: %[[B:.*]] = "tf.Mul"(%[[A]], %arg0)
// CHECK: return %[[B]]
// BEGIN-LABEL: func @inverses_meet
// BEGIN: %[[A:.*]] = "tf.Sigmoid"(%arg0) : (tensor<2x3x5xf32>) -> tensor<2x3x5xf32>
// BEGIN: %[[B:.*]] = "tf.Mul"(%[[A]], %arg0)
// BEGIN-NEXT: return %[[B]]
func.func @inverses_meet(%x: tensor<2x3x5xf32>) -> tensor<2x3x5xf32> {
  %there = "tf.Const"() {value = dense<[2, 0, 1]> : tensor<3xi32>} : () -> tensor<3xi32>
  %0 = "tf.Transpose"(%x, %there) : (tensor<2x3x5xf32>, tensor<3xi32>) -> tensor<5x2x3xf32>
  %1 = "tf.Sigmoid"(%0) : (tensor<5x2x3xf32>) -> tensor<5x2x3xf32>
  %2 = "tf.Mul"(%1, %0) : (tensor<5x2x3xf32>, tensor<5x2x3xf32>) -> tensor<5x2x3xf32>
  %back = "tf.Const"() {value = dense<[1, 2, 0]> : tensor<3xi64>} : () -> tensor<3xi64>
  %3 = "tf.Transpose"(%2, %back) : (tensor<5x2x3xf32>, tensor<3xi64>) -> tensor<2x3x5xf32>
  return %3 : tensor<2x3x5xf32>
}

// CHECK-LABEL: func @means
// CHECK-NEXT: %[[ORDER:.*]] = "tf.Const"() <{value = dense<[2, 0, 1]>
// CHECK: %[[AXIS:.*]] = "tf.Const"() <{value = dense<1> : tensor<1xi32>}>
// CHECK-NEXT: %[[KEPT:.*]] = "tf.Mean"(%arg0, %[[AXIS]]) {{.*}} -> tensor<2x1x5xf32>
// CHECK-NEXT: %[[A:.*]] = "tf.Transpose"(%[[KEPT]], %[[ORDER]])
// CHECK-NEXT: %[[AXIS:.*]] = "tf.Const"() <{value = dense<1> : tensor<1xi32>}>
// CHECK-NEXT: %[[DROPPED:.*]] = "tf.Mean"(%arg0, %[[AXIS]]) {{.*}} -> tensor<2x5xf32>
// CHECK-NEXT: %[[SWAP:.*]] = "tf.Const"() <{value = dense<[1, 0]>
// CHECK-NEXT: %[[B:.*]] = "tf.Transpose"(%[[DROPPED]], %[[SWAP]])
// CHECK-NEXT: return %[[A]], %[[B]]
// PLAIN-LABEL: func @means
// PLAIN: %[[X:.*]] = "tf.Transpose"(%arg0
// PLAIN-COUNT-2: "tf.Mean"(%[[X]],
func.func @means(%x: tensor<2x3x5xf32>) -> (tensor<5x2x1xf32>, tensor<5x2xf32>) {
  %last = "tf.Const"() {value = dense<-1> : tensor<i64>} : () -> tensor<i64>
  %order = "tf.Const"() {value = dense<[2, 0, 1]> : tensor<3xi32>} : () -> tensor<3xi32>
  %0 = "tf.Transpose"(%x, %order) : (tensor<2x3x5xf32>, tensor<3xi32>) -> tensor<5x2x3xf32>
  %1 = "tf.Mean"(%0, %last) {keep_dims = true} : (tensor<5x2x3xf32>, tensor<i64>) -> tensor<5x2x1xf32>
  %2 = "tf.Mean"(%0, %last) : (tensor<5x2x3xf32>, tensor<i64>) -> tensor<5x2xf32>
  return %1, %2 : tensor<5x2x1xf32>, tensor<5x2xf32>
}

// CHECK-LABEL: func @paddings
// CHECK: %[[X:.*]] = "tf.Transpose"(%arg0
// CHECK-NEXT: %[[ROWS:.*]] = "tf.Const"() <{value = dense<{{\[}}[0, 0], [5, 6], [1, 2], [3, 4]]> : tensor<4x2xi32>}>
// CHECK-NEXT: %[[PADDED:.*]] = "tf.Pad"(%arg0, %[[ROWS]])
// CHECK-NEXT: "tf.MaxPool"(%[[PADDED]]) <{data_format = "NCHW", explicit_paddings = [0, 0, 0, 0, 1, 0, 0, 2], ksize = [1, 1, 2, 3]
// CHECK: "tf.MaxPool"(%[[X]]) <{ksize = [1, 2, 3, 1]
func.func @paddings(%x: tensor<*xf32>) -> (tensor<*xf32>, tensor<*xf32>) {
  %order = "tf.Const"() {value = dense<[0, 2, 3, 1]> : tensor<4xi32>} : () -> tensor<4xi32>
  %rows = "tf.Const"() {value = dense<[[0, 0], [1, 2], [3, 4], [5, 6]]> : tensor<4x2xi64>} : () -> tensor<4x2xi64>
  %0 = "tf.Transpose"(%x, %order) : (tensor<*xf32>, tensor<4xi32>) -> tensor<*xf32>
  %1 = "tf.Pad"(%0, %rows) : (tensor<*xf32>, tensor<4x2xi64>) -> tensor<*xf32>
  %2 = "tf.MaxPool"(%1) {explicit_paddings = [0, 0, 1, 0, 0, 2, 0, 0], ksize = [1, 2, 3, 1], padding = "EXPLICIT", strides = [1, 1, 1, 1]} : (tensor<*xf32>) -> tensor<*xf32>
  %3 = "tf.MaxPool"(%0) {device = "/device:CPU:0", ksize = [1, 2, 3, 1], padding = "SAME", strides = [1, 1, 1, 1]} : (tensor<*xf32>) -> tensor<*xf32>
  return %2, %3 : tensor<*xf32>, tensor<*xf32>
}

// CHECK-LABEL: func @near_misses
// CHECK: %[[X:.*]] = "tf.Transpose"(%arg0
// CHECK-NEXT: "tf.AddV2"(%[[X]], %arg1)
// CHECK: "tf.Relu"(%[[X]])
// BEGIN-LABEL: func @near_misses
// BEGIN: %[[SUM:.*]] = "tf.AddV2"(%{{.*}}, %arg1)
// BEGIN-NEXT: "tf.Transpose"(%[[SUM]]
func.func @near_misses(%x: tensor<3x3xf32>, %row: tensor<3xf32>) {
  %swap = "tf.Const"() {value = dense<[1, 0]> : tensor<2xi32>} : () -> tensor<2xi32>
  %0 = "tf.Transpose"(%x, %swap) : (tensor<3x3xf32>, tensor<2xi32>) -> tensor<3x3xf32>
  %1 = "tf.AddV2"(%0, %row) : (tensor<3x3xf32>, tensor<3xf32>) -> tensor<3x3xf32>
  %2 = "tf.Transpose"(%1, %swap) : (tensor<3x3xf32>, tensor<2xi32>) -> tensor<3x3xf32>
  "tf_device.cluster"() ({
    %3 = "tf.Relu"(%0) : (tensor<3x3xf32>) -> tensor<3x3xf32>
    tf_device.return
  }) : () -> ()
  return
}
