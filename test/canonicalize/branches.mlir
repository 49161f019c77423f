// RUN: tfc-opt %s -canonicalize | FileCheck %s

!T = tensor<2xf32>
func.func private @first(!T) -> !T
func.func private @second(!T) -> !T

// CHECK-LABEL: func @constant_condition
func.func @constant_condition(%x: !T) -> (!T, !T) {
  %no = "tf.Const"() {value = dense<false> : tensor<i1>} : () -> tensor<i1>
  // CHECK-NEXT: %0 = "tf.PartitionedCall"(%arg0) {{.*}}f = @second}> {device = "/CPU:0"}
  %0 = "tf.If"(%no, %x) {then_branch = @first, else_branch = @second, is_stateless = true, device = "/CPU:0"} : (tensor<i1>, !T) -> !T
  // As in the kernel, a list is true unless it is empty.
  %list = "tf.Const"() {value = dense<false> : tensor<1xi1>} : () -> tensor<1xi1>
  // CHECK-NEXT: %1 = "tf.StatefulPartitionedCall"(%arg0) {{.*}}f = @first}>
  %1 = "tf.If"(%list, %x) {then_branch = @first, else_branch = @second, is_stateless = false} : (tensor<1xi1>, !T) -> !T
  return %0, %1 : !T, !T
}

// CHECK-LABEL: func @index_out_of_range
func.func @index_out_of_range(%x: !T) -> !T {
  %index = "tf.Const"() {value = dense<-1> : tensor<i32>} : () -> tensor<i32>
  // CHECK-NEXT: "tf.StatefulPartitionedCall"(%arg0) {{.*}}f = @second}>
  %0 = "tf.Case"(%index, %x) {branches = [@first, @second], is_stateless = false} : (tensor<i32>, !T) -> !T
  return %0 : !T
}

// CHECK-LABEL: func @unknown_condition
func.func @unknown_condition(%p: tensor<i1>, %i: tensor<i32>, %x: !T) -> (!T, !T) {
  // CHECK-NEXT: "tf.If"(%arg0, %arg2) <{else_branch = @second, is_stateless = true, then_branch = @first}> :
  %0 = "tf.If"(%p, %x) {then_branch = @first, else_branch = @second, is_stateless = true, output_shapes = [#tf_type.shape<2>]} : (tensor<i1>, !T) -> !T
  // CHECK-NEXT: "tf.Case"(%arg1, %arg2) <{branches = [@first, @second], is_stateless = true}> :
  %1 = "tf.Case"(%i, %x) {branches = [@first, @second], is_stateless = true, output_shapes = [#tf_type.shape<2>]} : (tensor<i32>, !T) -> !T
  return %0, %1 : !T, !T
}

// CHECK-LABEL: func @taken_regions
func.func @taken_regions(%x: !T) -> tensor<*xf32> {
  %yes = "tf.Const"() {value = dense<true> : tensor<i1>} : () -> tensor<i1>
  %one = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  // CHECK-NEXT: %0 = "tf.Tanh"(%arg0)
  %0 = "tf.IfRegion"(%yes) ({
    %taken = "tf.Tanh"(%x) : (!T) -> !T
    "tf.Yield"(%taken) : (!T) -> ()
  }, {
    "tf.Yield"(%x) : (!T) -> ()
  }) {is_stateless = true} : (tensor<i1>) -> !T
  // CHECK-NEXT: %1 = "tf.Exp"(%0)
  // CHECK-NEXT: %2 = "tf.Cast"(%1) {{.*}} -> tensor<*xf32>
  %1 = "tf.CaseRegion"(%one) ({
    "tf.Yield"(%x) : (!T) -> ()
  }, {
    %taken = "tf.Exp"(%0) : (!T) -> !T
    "tf.Yield"(%taken) : (!T) -> ()
  }) {is_stateless = true} : (tensor<i32>) -> tensor<*xf32>
  // CHECK-NEXT: return %2
  return %1 : tensor<*xf32>
}

// CHECK-LABEL: func @common_results
func.func @common_results(%p: tensor<i1>, %i: tensor<i32>, %x: !T, %y: !T) -> (!T, !T, !T, !T) {
  // CHECK-NEXT: %0 = "tf.IfRegion"(%arg0)
  // CHECK-NEXT: "tf.Yield"(%arg2) :
  %0:2 = "tf.IfRegion"(%p) ({
    "tf.Yield"(%y, %x) : (!T, !T) -> ()
  }, {
    "tf.Yield"(%y, %y) : (!T, !T) -> ()
  }) {is_stateless = true} : (tensor<i1>) -> (!T, !T)
  // CHECK: %1 = "tf.CaseRegion"(%arg1)
  %1:2 = "tf.CaseRegion"(%i) ({
    "tf.Yield"(%x, %x) : (!T, !T) -> ()
  }, {
    "tf.Yield"(%y, %x) : (!T, !T) -> ()
  }) {is_stateless = true} : (tensor<i32>) -> (!T, !T)
  // CHECK: return %arg3, %0, %1, %arg2
  return %0#0, %0#1, %1#0, %1#1 : !T, !T, !T, !T
}
