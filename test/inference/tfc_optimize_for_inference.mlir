// RUN: tfc-opt %s -tfc-optimize-for-inference -o %t
// RUN: FileCheck %s < %t
// RUN: tfc-opt %t -tfc-optimize-for-inference | diff %t -
// RUN: tfc-opt %s -tfc-optimize-for-inference=keep-checks=false | FileCheck %s -check-prefix=UNCHECKED
// RUN: tfc-opt %s -tfc-optimize-for-inference=layout=NHWC | FileCheck %s -check-prefix=NHWC
// RUN: tfc-opt %s -tfc-optimize-for-inference=fuse | FileCheck %s -check-prefix=FUSED
// RUN: not tfc-opt %s -tfc-optimize-for-inference=layout=NCHW 2>&1 | FileCheck %s -check-prefix=LAYOUT
// RUN: not tfc-opt %s -tfc-optimize-for-inference=max-frozen-mib=-1 2>&1 | FileCheck %s -check-prefix=LIMIT
// LAYOUT: error: option 'layout' expects NHWC, not 'NCHW'
// LIMIT: error: option 'max-frozen-mib' must not be negative

// CHECK-NOT: @double
func.func private @double(%x: tensor<*xf32>) -> tensor<*xf32> {
  %0 = "tf.AddV2"(%x, %x) : (tensor<*xf32>, tensor<*xf32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}
func.func private @negate(%x: tensor<*xf32>) -> tensor<*xf32> {
  %0 = "tf.Neg"(%x) : (tensor<*xf32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}

// CHECK-LABEL: func @constant_branch(%arg0: tensor<2xf32>) -> tensor<2xf32>
// CHECK-NEXT: %[[SUM:.*]] = "tf.AddV2"(%arg0, %arg0)
// CHECK-NEXT: return %[[SUM]]
func.func @constant_branch(%x: tensor<2xf32>) -> tensor<*xf32> {
  %no = "tf.Const"() {value = dense<false> : tensor<i1>} : () -> tensor<i1>
  %training = "tf.PlaceholderWithDefault"(%no) : (tensor<i1>) -> tensor<i1>
  %kept = "tf.StopGradient"(%x) : (tensor<2xf32>) -> tensor<2xf32>
  %0 = "tf.If"(%training, %kept) {then_branch = @negate, else_branch = @double, is_stateless = true} : (tensor<i1>, tensor<2xf32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}

// CHECK-LABEL: func private @compiled(%arg0: tensor<2xf32>) -> tensor<2xf32>
// CHECK-NEXT: %[[TANH:.*]] = "tf.Tanh"(%arg0)
// CHECK-NEXT: return %[[TANH]]
func.func private @compiled(%x: tensor<2xf32>, %unused: tensor<2xf32>) -> tensor<2xf32> {
  %0 = "tf.Identity"(%x) : (tensor<2xf32>) -> tensor<2xf32>
  %1 = "tf.Tanh"(%0) : (tensor<2xf32>) -> tensor<2xf32>
  return %1 : tensor<2xf32>
}

// CHECK-LABEL: func @what_places_ops_stays
// CHECK-NEXT: %[[CALL:.*]] = "tf.PartitionedCall"(%arg0) {{.*}}@compiled
// CHECK-NEXT: %[[MOVED:.*]] = "tf.Identity"(%[[CALL]]) {device = "/CPU:1"}
// CHECK-NEXT: return %[[MOVED]]
func.func @what_places_ops_stays(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = "tf.PartitionedCall"(%x, %x) {f = @compiled, _XlaMustCompile = true} : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  %1 = "tf.Identity"(%0) {device = "/CPU:1"} : (tensor<2xf32>) -> tensor<2xf32>
  return %1 : tensor<2xf32>
}

func.func private @is_positive(%i: tensor<i32>, %x: tensor<2xf32>) -> tensor<i1> {
  %zero = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %0 = "tf.Greater"(%i, %zero) : (tensor<i32>, tensor<i32>) -> tensor<i1>
  return %0 : tensor<i1>
}
func.func private @step(%i: tensor<i32>, %x: tensor<2xf32>) -> (tensor<i32>, tensor<2xf32>) {
  %0 = "tf.Neg"(%i) : (tensor<i32>) -> tensor<i32>
  %1 = "tf.Tanh"(%x) : (tensor<2xf32>) -> tensor<2xf32>
  return %0, %1 : tensor<i32>, tensor<2xf32>
}

// CHECK-LABEL: func @idle_loop
// CHECK-NEXT: %[[ONE:.*]] = "tf.Const"() <{value = dense<1>
// CHECK-NEXT: %[[BUSY:.*]]:2 = "tf.While"(%[[ONE]], %arg0)
// CHECK-NEXT: return %[[BUSY]]#1
func.func @idle_loop(%x: tensor<2xf32>) -> tensor<2xf32> {
  %zero = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %one = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %idle:2 = "tf.While"(%zero, %x) {cond = @is_positive, body = @step, is_stateless = true} : (tensor<i32>, tensor<2xf32>) -> (tensor<i32>, tensor<2xf32>)
  %busy:2 = "tf.While"(%one, %idle#1) {cond = @is_positive, body = @step, is_stateless = true} : (tensor<i32>, tensor<2xf32>) -> (tensor<i32>, tensor<2xf32>)
  return %busy#1 : tensor<2xf32>
}

// CHECK-LABEL: func @checks
// CHECK-NEXT: "tf.Assert"(%arg1, %arg0)
// CHECK-NEXT: "tf.CheckNumerics"(%arg0)
// UNCHECKED-LABEL: func @checks
// UNCHECKED-NEXT: return %arg0
func.func @checks(%x: tensor<2xf32>, %ok: tensor<i1>) -> tensor<2xf32> {
  "tf.Assert"(%ok, %x) : (tensor<i1>, tensor<2xf32>) -> ()
  %0 = "tf.CheckNumerics"(%x) {message = "x"} : (tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// CHECK-LABEL: func @channels_first
// CHECK: "tf.BiasAdd"({{.*}}data_format = "NCHW"
// NHWC-LABEL: func @channels_first(%arg0: tensor<1x2x4x4xf32>) -> tensor<1x2x4x4xf32>
// NHWC: %[[IN:.*]] = "tf.Transpose"(%arg0,
// NHWC-NEXT: %[[CONV:.*]] = "tf.Conv2D"(%[[IN]], {{.*}}data_format = "NHWC"
// NHWC-NEXT: %[[SUM:.*]] = "tf.BiasAdd"(%[[CONV]], {{.*}}data_format = "NHWC"
// NHWC-NEXT: %[[RELU:.*]] = "tf.Relu"(%[[SUM]])
// NHWC-NEXT: %[[OUT:.*]] = "tf.Transpose"(%[[RELU]],
// NHWC-NEXT: return %[[OUT]]
func.func @channels_first(%x: tensor<1x2x4x4xf32>) -> tensor<1x2x4x4xf32> {
  %w = "tf.Const"() {value = dense<[[[[1.0, 2.0], [3.0, 4.0]]]]> : tensor<1x1x2x2xf32>} : () -> tensor<1x1x2x2xf32>
  %s = "tf.Const"() {value = dense<[[[2.0]], [[3.0]]]> : tensor<2x1x1xf32>} : () -> tensor<2x1x1xf32>
  %0 = "tf.Conv2D"(%x, %w) {data_format = "NCHW", padding = "SAME", strides = [1, 1, 1, 1]} : (tensor<1x2x4x4xf32>, tensor<1x1x2x2xf32>) -> tensor<1x2x4x4xf32>
  %1 = "tf.Mul"(%0, %s) : (tensor<1x2x4x4xf32>, tensor<2x1x1xf32>) -> tensor<1x2x4x4xf32>
  %2 = "tf.AddV2"(%1, %s) : (tensor<1x2x4x4xf32>, tensor<2x1x1xf32>) -> tensor<1x2x4x4xf32>
  %3 = "tf.Relu"(%2) : (tensor<1x2x4x4xf32>) -> tensor<1x2x4x4xf32>
  return %3 : tensor<1x2x4x4xf32>
}

// CHECK-LABEL: func @dense
// CHECK-NEXT: "tf.MatMul"
// FUSED-LABEL: func @dense
// FUSED-NEXT: %[[ALL:.*]] = "tf._FusedMatMul"(%arg0, %arg1, %arg2) {{.*}}fused_ops = ["BiasAdd", "Relu"]
// FUSED-NEXT: return %[[ALL]]
func.func @dense(%x: tensor<1x2xf32>, %w: tensor<2x2xf32>, %b: tensor<2xf32>) -> tensor<1x2xf32> {
  %0 = "tf.MatMul"(%x, %w) : (tensor<1x2xf32>, tensor<2x2xf32>) -> tensor<1x2xf32>
  %1 = "tf.BiasAdd"(%0, %b) : (tensor<1x2xf32>, tensor<2xf32>) -> tensor<1x2xf32>
  %2 = "tf.Relu"(%1) : (tensor<1x2xf32>) -> tensor<1x2xf32>
  return %2 : tensor<1x2xf32>
}
