// RUN: tfc-opt %s -tf-strip-tf-attributes | FileCheck %s

// CHECK: module attributes {tfl.note = 1 : i64} {
// CHECK-NEXT: func @f(%arg0: tensor<f32> {my.name = "x"}) -> tensor<f32> attributes {tfx} {
// CHECK-NEXT: "tf.Neg"(%arg0) {tf.kept}
module attributes {tf.devices = ["/device:CPU:0"], tfl.note = 1} {
  func.func @f(%x: tensor<f32> {my.name = "x", my.shape = #tf_type.shape<>, tf.device = "a"}) -> (tensor<f32> {tf.device = "a"}) attributes {tf_mark, tfx} {
    %0 = "tf.Neg"(%x) {tf.kept} : (tensor<f32>) -> tensor<f32>
    return %0 : tensor<f32>
  }
}
