// RUN: tfc-opt %s -tf-tpu-annotate-dynamic-shape-inputs -split-input-file -verify-diagnostics | FileCheck %s
// RUN: tfc-opt %s -tf-tpu-annotate-dynamic-shape-inputs -split-input-file | tfc-opt -split-input-file | FileCheck %s

// CHECK-LABEL: func @shared_program
// CHECK-NEXT: "tf_device.cluster_func"(%arg0, %arg0, %arg1) <{func = @program}> {_dynamic_arg_index = [0 : i32, 2 : i32]
// CHECK-NEXT: "tf_device.cluster_func"(%arg0, %arg0, %arg1) <{func = @program}> {_dynamic_arg_index = [0 : i32]
// CHECK-NEXT: "tf_device.cluster_func"(%arg0, %arg0, %arg1) <{func = @program}> {_dynamic_arg_index = []
// CHECK-NEXT: "tf_device.cluster_func"(%arg0, %arg0, %arg1) <{func = @program}> :
// CHECK: func private @program(%arg0: tensor<?xi32, #mhlo.type_extensions<bounds = [8]>>, %arg1: tensor<8xi32>, %arg2: tensor<i32>) -> tensor<?xi32, #mhlo.type_extensions<bounds = [8]>>
func.func @shared_program(%x: tensor<8xi32>, %n: tensor<i32>) {
  %r:3 = "tf_device.launch"() ({
    %0:2 = "tf.TPUAnnotateTensorsWithDynamicShape"(%x, %n) : (tensor<8xi32>, tensor<i32>) -> (tensor<8xi32>, tensor<i32>)
    tf_device.return %0#0, %x, %0#1 : tensor<8xi32>, tensor<8xi32>, tensor<i32>
  }) {device = "cpu"} : () -> (tensor<8xi32>, tensor<8xi32>, tensor<i32>)
  %loose = "tf.TPUAnnotateTensorsWithDynamicShape"(%x) : (tensor<8xi32>) -> tensor<8xi32>
  %1 = "tf_device.cluster_func"(%r#0, %r#1, %r#2) {_replication_info = "a", func = @program} : (tensor<8xi32>, tensor<8xi32>, tensor<i32>) -> tensor<8xi32>
  %2 = "tf_device.cluster_func"(%r#0, %x, %n) {_replication_info = "b", func = @program} : (tensor<8xi32>, tensor<8xi32>, tensor<i32>) -> tensor<8xi32>
  %3 = "tf_device.cluster_func"(%loose, %x, %n) {_replication_info = "c", func = @program} : (tensor<8xi32>, tensor<8xi32>, tensor<i32>) -> tensor<8xi32>
  %4 = "tf_device.cluster_func"(%r#0, %x, %n) {func = @program} : (tensor<8xi32>, tensor<8xi32>, tensor<i32>) -> tensor<8xi32>
  return
}
func.func private @program(%a: tensor<8xi32>, %b: tensor<8xi32>, %n: tensor<i32>) -> tensor<8xi32> {
  return %a : tensor<8xi32>
}

// -----
// CHECK-LABEL: func @program_with_a_plain_caller
// CHECK-NEXT: %[[R:.*]] = "tf_device.launch"
// CHECK-NEXT:   %[[NEG:.*]] = "tf.Neg"
// CHECK-NEXT:   tf_device.return %[[NEG]]
// CHECK:      "tf_device.cluster_func"(%[[R]]) <{func = @[[COPY:.*]]}>
// CHECK-NEXT: call @program(%arg0)
// CHECK:      func private @program(%arg0: tensor<8xi32>)
// CHECK:      func private @[[COPY]](%arg0: tensor<?xi32, #mhlo.type_extensions<bounds = [8]>>)
// CHECK-NEXT:   %[[STATIC:.*]] = "tf.Cast"(%arg0)
// CHECK-NEXT:   call @external(%[[STATIC]])
func.func @program_with_a_plain_caller(%x: tensor<8xi32>) {
  %r = "tf_device.launch"() ({
    %0 = "tf.Neg"(%x) : (tensor<8xi32>) -> tensor<8xi32>
    %1 = "tf.TPUAnnotateTensorsWithDynamicShape"(%0) : (tensor<8xi32>) -> tensor<8xi32>
    tf_device.return %1 : tensor<8xi32>
  }) {device = "cpu"} : () -> tensor<8xi32>
  "tf_device.cluster_func"(%r) {_replication_info = "a", func = @program} : (tensor<8xi32>) -> ()
  func.call @program(%x) : (tensor<8xi32>) -> ()
  return
}
func.func private @program(%a: tensor<8xi32>) {
  func.call @external(%a) : (tensor<8xi32>) -> ()
  return
}
func.func private @external(tensor<8xi32>)

// -----

// CHECK-LABEL: func @annotation_of_another_shape_stays
func.func @annotation_of_another_shape_stays(%x: tensor<8xf32>) -> tensor<2xf32> {
  // CHECK-NEXT: %[[Y:.*]] = "tf.TPUAnnotateTensorsWithDynamicShape"(%arg0)
  // CHECK-NEXT: return %[[Y]]
  %0 = "tf.TPUAnnotateTensorsWithDynamicShape"(%x) : (tensor<8xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}
