// RUN: tfc-opt %s -tf-colocate-tpu-copy-with-dynamic-shape -split-input-file -verify-diagnostics | FileCheck %s

// CHECK-LABEL: func @second_result_with_another_user
// CHECK-NEXT: "tf.TPUCopyWithDynamicShape"{{.*}} {device = "tpu0"}
func.func @second_result_with_another_user(%x: tensor<8xi32>, %n: tensor<i32>, %key: tensor<3x!tf_type.string>) {
  %0:2 = "tf.TPUCopyWithDynamicShape"(%x, %x, %n, %n) {device = "cpu", operandSegmentSizes = array<i32: 2, 2>} : (tensor<8xi32>, tensor<8xi32>, tensor<i32>, tensor<i32>) -> (tensor<8xi32>, tensor<8xi32>)
  "tf.Consume"(%0#1) : (tensor<8xi32>) -> ()
  "tf.TPUExecute"(%0#1, %key) {device = "tpu0"} : (tensor<8xi32>, tensor<3x!tf_type.string>) -> ()
  return
}

// CHECK-LABEL: func @first_program_wins
// CHECK-NEXT: "tf.TPUCopyWithDynamicShape"{{.*}} {device = "tpu1"}
func.func @first_program_wins(%x: tensor<8xi32>, %n: tensor<i32>, %key: tensor<3x!tf_type.string>) {
  %0 = "tf.TPUCopyWithDynamicShape"(%x, %n) {operandSegmentSizes = array<i32: 1, 1>} : (tensor<8xi32>, tensor<i32>) -> tensor<8xi32>
  "tf.TPUExecute"(%0, %key) {device = "tpu1"} : (tensor<8xi32>, tensor<3x!tf_type.string>) -> ()
  "tf.TPUExecute"(%0, %key) {device = "tpu0"} : (tensor<8xi32>, tensor<3x!tf_type.string>) -> ()
  return
}

func.func private @second(%a: tensor<8xi32>, %b: tensor<8xi32>) -> tensor<8xi32> {
  return %b : tensor<8xi32>
}

// CHECK-LABEL: func @through_a_call_and_regions
// CHECK-NEXT: "tf.TPUCopyWithDynamicShape"{{.*}}>}> :
// CHECK-NEXT: "tf.TPUCopyWithDynamicShape"{{.*}} {device = "tpu0"}
func.func @through_a_call_and_regions(%x: tensor<8xi32>, %n: tensor<i32>, %key: tensor<3x!tf_type.string>, %p: tensor<i1>) {
  %dropped = "tf.TPUCopyWithDynamicShape"(%x, %n) {operandSegmentSizes = array<i32: 1, 1>} : (tensor<8xi32>, tensor<i32>) -> tensor<8xi32>
  %0 = "tf.TPUCopyWithDynamicShape"(%x, %n) {operandSegmentSizes = array<i32: 1, 1>} : (tensor<8xi32>, tensor<i32>) -> tensor<8xi32>
  %1 = func.call @second(%dropped, %0) : (tensor<8xi32>, tensor<8xi32>) -> tensor<8xi32>
  %2 = "tf.IfRegion"(%p) ({
    "tf.Yield"(%x) : (tensor<8xi32>) -> ()
  }, {
    "tf.Yield"(%1) : (tensor<8xi32>) -> ()
  }) {is_stateless = true} : (tensor<i1>) -> tensor<8xi32>
  %3 = "tf.WhileRegion"(%2) ({
  ^condition(%a: tensor<8xi32>):
    "tf.Yield"(%p) : (tensor<i1>) -> ()
  }, {
  ^body(%a: tensor<8xi32>):
    "tf.TPUExecute"(%a, %key) {device = "tpu0"} : (tensor<8xi32>, tensor<3x!tf_type.string>) -> ()
    "tf.Yield"(%a) : (tensor<8xi32>) -> ()
  }) {is_stateless = false} : (tensor<8xi32>) -> tensor<8xi32>
  return
}

// CHECK-LABEL: func @not_out_of_a_launch
// CHECK: "tf.TPUCopyWithDynamicShape"{{.*}}>}> :
func.func @not_out_of_a_launch(%x: tensor<8xi32>, %n: tensor<i32>, %key: tensor<3x!tf_type.string>) {
  %r = "tf_device.launch"() ({
    %0 = "tf.TPUCopyWithDynamicShape"(%x, %n) {operandSegmentSizes = array<i32: 1, 1>} : (tensor<8xi32>, tensor<i32>) -> tensor<8xi32>
    tf_device.return %0 : tensor<8xi32>
  }) {device = "cpu"} : () -> tensor<8xi32>
  "tf.TPUExecute"(%r, %key) {device = "tpu0"} : (tensor<8xi32>, tensor<3x!tf_type.string>) -> ()
  return
}
