// RUN: tfc-opt %s -tf-standard-pipeline | FileCheck %s
// RUN: tfc-opt %s -tfc-optimize-for-inference | FileCheck %s

// CHECK-LABEL: func @one_dynamic_size(%arg0: tensor<?x32xf32>) -> tensor<?x4x8xf32>
// CHECK-NEXT: %[[SIZES:.*]] = "tf.Const"() <{value = dense<[-1, 4, 8]>
// CHECK-NEXT: %[[HEADS:.*]] = "tf.Reshape"(%arg0, %[[SIZES]])
// CHECK-NEXT: return %[[HEADS]]
func.func @one_dynamic_size(%x: tensor<?x32xf32>) -> tensor<*xf32> {
  %zero = "tf.Const"() {value = dense<0> : tensor<1xi32>} : () -> tensor<1xi32>
  %one = "tf.Const"() {value = dense<1> : tensor<1xi32>} : () -> tensor<1xi32>
  %heads = "tf.Const"() {value = dense<4> : tensor<i32>} : () -> tensor<i32>
  %depth = "tf.Const"() {value = dense<8> : tensor<i32>} : () -> tensor<i32>
  %shape = "tf.Shape"(%x) : (tensor<?x32xf32>) -> tensor<2xi32>
  %batch = "tf.StridedSlice"(%shape, %zero, %one, %one) {shrink_axis_mask = 1 : i64} : (tensor<2xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<i32>
  %sizes = "tf.Pack"(%batch, %heads, %depth) : (tensor<i32>, tensor<i32>, tensor<i32>) -> tensor<3xi32>
  %0 = "tf.Reshape"(%x, %sizes) : (tensor<?x32xf32>, tensor<3xi32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}

// CHECK-LABEL: func @ambiguous
// CHECK-NEXT: "tf.Reshape"(%arg0, %arg1)
// CHECK-NEXT: "tf.Reshape"(%arg0, %arg2)
func.func @ambiguous(%x: tensor<?xf32>, %a: tensor<2xi32>, %b: tensor<2xi32>) -> (tensor<?x?xf32>, tensor<?x0xf32>) {
  %0 = "tf.Reshape"(%x, %a) : (tensor<?xf32>, tensor<2xi32>) -> tensor<?x?xf32>
  %1 = "tf.Reshape"(%x, %b) : (tensor<?xf32>, tensor<2xi32>) -> tensor<?x0xf32>
  return %0, %1 : tensor<?x?xf32>, tensor<?x0xf32>
}
