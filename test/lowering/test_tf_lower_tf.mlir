// RUN: tfc-opt %s -test-tf-lower-tf -verify-diagnostics | FileCheck %s
// RUN: tfc-opt %s -test-tf-lower-tf=default-patterns=false -verify-diagnostics | FileCheck %s --check-prefix=PRE-HLO
// RUN: tfc-opt %s -test-tf-lower-tf=pre-hlo-patterns=false -verify-diagnostics | FileCheck %s --check-prefix=DEFAULT

// CHECK-LABEL: func @sets
func.func @sets(%x: tensor<?x3xf32>) -> tensor<?x3xf32> {
  // CHECK: %0 = "tf.Exp"(%arg0) :
  // CHECK-NEXT: %1 = "tf.Sub"(%0, %{{.*}})
  // CHECK-NEXT: %2 = "tf.Max"(%1, %[[AXIS:.*]]) <{keep_dims = true}> {{.*}} -> tensor<?x1xf32>
  // CHECK-NEXT: %3 = "tf.Sub"(%1, %2)
  // CHECK-NEXT: %4 = "tf.Exp"(%3)
  // CHECK-NEXT: %5 = "tf.Sum"(%4, %[[AXIS]])
  // CHECK-NEXT: %6 = "tf.Div"(%4, %5)
  // PRE-HLO: %0 = "tf.Expm1"(%arg0)
  // PRE-HLO-NEXT: "tf.Max"(%0,
  // DEFAULT: %1 = "tf.Sub"
  // DEFAULT-NEXT: "tf.Softmax"(%1)
  %0 = "tf.Expm1"(%x) {device = "/CPU:0"} : (tensor<?x3xf32>) -> tensor<?x3xf32>
  %1 = "tf.Softmax"(%0) : (tensor<?x3xf32>) -> tensor<?x3xf32>
  return %1 : tensor<?x3xf32>
}

// CHECK-LABEL: func @sum_of_pairs
func.func @sum_of_pairs(%a: tensor<i32>, %b: tensor<i32>) -> tensor<i32> {
  // CHECK-NEXT: %0 = "tf.AddV2"(%arg0, %arg1)
  // CHECK-NEXT: %1 = "tf.AddV2"(%arg1, %arg1)
  // CHECK-NEXT: %2 = "tf.AddV2"(%0, %1)
  // CHECK-NEXT: %3 = "tf.AddV2"(%2, %arg0)
  %0 = "tf.AddN"(%a, %b, %b, %b, %a) : (tensor<i32>, tensor<i32>, tensor<i32>, tensor<i32>, tensor<i32>) -> tensor<i32>
  return %0 : tensor<i32>
}

// CHECK-LABEL: func @guarded_logarithm
func.func @guarded_logarithm(%x: tensor<2xf32>, %y: tensor<?x1xf32>) -> tensor<?x2xf32> {
  // CHECK: %0 = "tf.Equal"(%arg0, %cst) <{incompatible_shape_error = true}>
  // CHECK-NEXT: %1 = "tf.Log1p"(%arg1)
  // CHECK-NEXT: %2 = "tf.Mul"(%arg0, %1) {{.*}} -> tensor<?x2xf32>
  // CHECK-NEXT: %3 = "tf.SelectV2"(%0, %arg0, %2)
  %0 = "tf.Xlog1py"(%x, %y) : (tensor<2xf32>, tensor<?x1xf32>) -> tensor<?x2xf32>
  return %0 : tensor<?x2xf32>
}

// CHECK-LABEL: func @lgamma_of_any_shape
func.func @lgamma_of_any_shape(%x: tensor<*xf16>) -> tensor<*xf16> {
  // CHECK: %0 = "tf.Cast"(%arg0) {{.*}} -> tensor<*xf32>
  // CHECK: "tf.Sin"
  // CHECK: %[[RESULT:.*]] = "tf.Cast"{{.*}} -> tensor<*xf16>
  // CHECK-NEXT: return %[[RESULT]]
  %0 = "tf.Lgamma"(%x) : (tensor<*xf16>) -> tensor<*xf16>
  return %0 : tensor<*xf16>
}

// CHECK-LABEL: func @dequantize
func.func @dequantize(%x: tensor<2x!tf_type.quint8>, %min: tensor<f32>, %max: tensor<f32>) -> (tensor<2xf32>, tensor<2xf32>) {
  // CHECK-NEXT: %[[STEPS:.*]] = "tf.Const"() <{value = dense<2.550000e+02>
  // CHECK-NEXT: %0 = "tf.Cast"(%arg0)
  // CHECK-NEXT: %1 = "tf.Sub"(%arg2, %arg1)
  // CHECK-NEXT: %2 = "tf.Div"(%1, %[[STEPS]])
  // CHECK-NEXT: %3 = "tf.Mul"(%0, %2)
  // CHECK-NEXT: %4 = "tf.AddV2"(%3, %arg1)
  // CHECK-NEXT: %5 = "tf.Dequantize"
  %0 = "tf.Dequantize"(%x, %min, %max) : (tensor<2x!tf_type.quint8>, tensor<f32>, tensor<f32>) -> tensor<2xf32>
  %1 = "tf.Dequantize"(%x, %min, %max) {mode = "SCALED"} : (tensor<2x!tf_type.quint8>, tensor<f32>, tensor<f32>) -> tensor<2xf32>
  return %0, %1 : tensor<2xf32>, tensor<2xf32>
}

// CHECK-LABEL: func @scatter_update
func.func @scatter_update(%x: tensor<4xf32>, %i: tensor<2x1xi32>, %u: tensor<2xf32>) -> tensor<4xf32> {
  // CHECK: %0 = "tf.TensorScatterAdd"(%[[ZEROS:.*]], %arg1, %{{.*}}) <{bad_indices_policy = "IGNORE"}>
  // CHECK-NEXT: %1 = "tf.Sub"(%{{.*}}, %0)
  // CHECK-NEXT: %2 = "tf.Mul"(%1, %arg0)
  // CHECK-NEXT: %3 = "tf.TensorScatterAdd"(%[[ZEROS]], %arg1, %arg2)
  // CHECK-NEXT: %4 = "tf.AddV2"(%2, %3)
  %0 = "tf.TensorScatterUpdate"(%x, %i, %u) {bad_indices_policy = "IGNORE"} : (tensor<4xf32>, tensor<2x1xi32>, tensor<2xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// CHECK-LABEL: func @roll_of_nothing
func.func @roll_of_nothing(%x: tensor<0xcomplex<f32>>) -> tensor<0xcomplex<f32>> {
  // CHECK-NEXT: return %arg0
  %two = arith.constant dense<2> : tensor<i64>
  %axis = arith.constant dense<0> : tensor<i64>
  // The shift is a constant only once this is folded.
  %shift = "tf.Neg"(%two) : (tensor<i64>) -> tensor<i64>
  %0 = "tf.Roll"(%x, %shift, %axis) : (tensor<0xcomplex<f32>>, tensor<i64>, tensor<i64>) -> tensor<0xcomplex<f32>>
  return %0 : tensor<0xcomplex<f32>>
}

// CHECK-LABEL: func @stitch_by_unknown_indices
func.func @stitch_by_unknown_indices(%x: tensor<2xf32>, %i: tensor<2xi32>) -> tensor<3xf32> {
  // CHECK-NEXT: "tf.DynamicStitch"
  %0 = "tf.DynamicStitch"(%i, %x) : (tensor<2xi32>, tensor<2xf32>) -> tensor<3xf32>
  return %0 : tensor<3xf32>
}

// CHECK-LABEL: func @space_to_batch
func.func @space_to_batch(%x: tensor<1x3xf32>) -> tensor<2x2xf32> {
  %block = arith.constant dense<2> : tensor<1xi32>
  %paddings = arith.constant dense<[[1, 0]]> : tensor<1x2xi32>
  // CHECK-DAG: %[[PADDINGS:.*]] = "tf.Const"() <{value = dense<{{.}}[0, 0], [1, 0]]>
  // CHECK-DAG: %[[ORDER:.*]] = "tf.Const"() <{value = dense<[2, 0, 1]>
  // CHECK: %0 = "tf.PadV2"(%arg0, %[[PADDINGS]], {{.*}} -> tensor<1x4xf32>
  // CHECK-NEXT: %1 = "tf.Reshape"(%0, {{.*}} -> tensor<1x2x2xf32>
  // CHECK-NEXT: %2 = "tf.Transpose"(%1, %[[ORDER]])
  // CHECK-NEXT: %3 = "tf.Reshape"(%2, {{.*}} -> tensor<2x2xf32>
  %0 = "tf.SpaceToBatchND"(%x, %block, %paddings) : (tensor<1x3xf32>, tensor<1xi32>, tensor<1x2xi32>) -> tensor<2x2xf32>
  return %0 : tensor<2x2xf32>
}

// CHECK-LABEL: func @fake_quant
func.func @fake_quant() -> tensor<3xf32> {
  // CHECK-NEXT: dense<[-1.000000e+00, 1.000000e+00, 2.000000e+00]>
  %x = arith.constant dense<[-4.0, 0.75, 9.0]> : tensor<3xf32>
  %0 = "tf.FakeQuantWithMinMaxArgs"(%x) {min = -1.25 : f32, max = 1.75 : f32, num_bits = 2} : (tensor<3xf32>) -> tensor<3xf32>
  return %0 : tensor<3xf32>
}

// CHECK-LABEL: func @crops_too_much
func.func @crops_too_much(%x: tensor<2x2xf32>) -> tensor<*xf32> {
  %block = arith.constant dense<2> : tensor<1xi32>
  %crops = arith.constant dense<[[3, 2]]> : tensor<1x2xi32>
  // CHECK: "tf.BatchToSpaceND"(%arg0,
  // expected-error @+1 {{Cropped size must be non-negative: start: 3 end: 2 size 4}}
  %0 = "tf.BatchToSpaceND"(%x, %block, %crops) : (tensor<2x2xf32>, tensor<1xi32>, tensor<1x2xi32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}

func.func @bad_blocks_and_crops(%x: tensor<2x2xf32>) -> (tensor<*xf32>, tensor<*xf32>) {
  %two = arith.constant dense<2> : tensor<1xi32>
  %ones = arith.constant dense<1> : tensor<1x2xi32>
  %block = "tf.Neg"(%two) : (tensor<1xi32>) -> tensor<1xi32>
  %crops = "tf.Neg"(%ones) : (tensor<1x2xi32>) -> tensor<1x2xi32>
  // expected-error @+1 {{Crops must be non-negative}}
  %0 = "tf.BatchToSpaceND"(%x, %two, %crops) : (tensor<2x2xf32>, tensor<1xi32>, tensor<1x2xi32>) -> tensor<*xf32>
  // expected-error @+1 {{The product of the block dimensions must be positive}}
  %1 = "tf.BatchToSpaceND"(%x, %block, %ones) : (tensor<2x2xf32>, tensor<1xi32>, tensor<1x2xi32>) -> tensor<*xf32>
  return %0, %1 : tensor<*xf32>, tensor<*xf32>
}

// CHECK-LABEL: func @only_for_tests
// CHECK: %[[WIDE:.*]] = "tf.Cast"(%arg0) {{.*}} -> tensor<2x2xf32>
// CHECK: %[[PRODUCT:.*]] = "tf.MatMul"(%[[WIDE]], %arg1) {{.*}}transpose_b = true
// CHECK: "tf.ClipByValue"(%[[PRODUCT]],
// CHECK-NOT: FakeQuant
func.func @only_for_tests(%a: tensor<2x2xbf16>, %b: tensor<2x2xf32>, %min: tensor<f32>, %max: tensor<f32>) -> tensor<2x2xf32> {
  %0 = "tf.SparseMatMul"(%a, %b) <{transpose_b = true}> : (tensor<2x2xbf16>, tensor<2x2xf32>) -> tensor<2x2xf32>
  %1 = "tf.FakeQuantWithMinMaxVars"(%0, %min, %max) : (tensor<2x2xf32>, tensor<f32>, tensor<f32>) -> tensor<2x2xf32>
  return %1 : tensor<2x2xf32>
}
