// RUN: tfc-opt %s | tfc-opt | FileCheck %s
// RUN: tfc-opt %s --emit-bytecode | tfc-opt | FileCheck %s

// CHECK-LABEL: @properties
func.func @properties(%m: tensor<2x2xf32>, %k: tensor<i32>, %r: tensor<2x!tf_type.float8e5m2ref>) {
  // Inherent attributes move into <{...}>, where they win. Derived ones stay behind.
  // CHECK-NEXT: "tf.MatMul"(%arg0, %arg0) <{transpose_a = true, transpose_b = true}> {T = f32, device = ""}
  %0 = "tf.MatMul"(%m, %m) <{transpose_a = true}> {T = f32, device = "", transpose_a = false, transpose_b = true} : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  // CHECK-NEXT: "tf.VarHandleOp"() <{container = "", shared_name = "v"}>
  %1 = "tf.VarHandleOp"() <{shared_name = "v"}> : () -> tensor<!tf_type.resource<tensor<f32>>>
  // CHECK-NEXT: %values, %indices = "tf.TopKV2"(%arg0, %arg1) :
  %2:2 = "tf.TopKV2"(%m, %k) : (tensor<2x2xf32>, tensor<i32>) -> (tensor<*xf32>, tensor<*xi32>)
  // CHECK-NEXT: %2:2 = "tf.IdentityN"
  %3:2 = "tf.IdentityN"(%m, %k) : (tensor<2x2xf32>, tensor<i32>) -> (tensor<2x2xf32>, tensor<i32>)
  // CHECK-NEXT: "tf.XlaLaunch"(%arg0) <{function = @properties, operandSegmentSizes = array<i32: 0, 1, 0>}> :
  "tf.XlaLaunch"(%m) {function = @properties, operand_segment_sizes = array<i32: 0, 1, 0>} : (tensor<2x2xf32>) -> ()
  // CHECK-NEXT: "tf.NobodyKnows"(%arg0) {axis = 1 : i64}
  "tf.NobodyKnows"(%m) {axis = 1} : (tensor<2x2xf32>) -> ()
  // CHECK-NEXT: "tf.Identity"(%arg2) : (tensor<2x!tf_type.float8e5m2ref>) -> tensor<2xf8E5M2>
  %4 = "tf.Identity"(%r) : (tensor<2x!tf_type.float8e5m2ref>) -> tensor<2xf8E5M2>
  return
}
