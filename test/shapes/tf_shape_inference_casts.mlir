// Casts, and the values whose types come from their users. A second run changes nothing.
// RUN: tfc-opt %s -tf-shape-inference -allow-unregistered-dialect -o %t
// RUN: FileCheck %s < %t
// RUN: tfc-opt %t -tf-shape-inference -allow-unregistered-dialect | diff %t -

!any = tensor<*xf32>
!variable = tensor<!tf_type.resource<!any>>

// CHECK-LABEL: func @returned
// CHECK-SAME: -> (tensor<7xf32>, tensor<7xbf16>, tensor<7xf32>)
func.func @returned(%x: tensor<7xf32>) -> (!any, tensor<*xbf16>, tensor<?xf32>) {
  %0 = "tf.Cast"(%x) : (tensor<7xf32>) -> !any
  // CHECK-NEXT: %[[KEPT:.*]] = "tf.Cast"(%arg0) <{Truncate = true}> {{.*}} -> tensor<*xbf16>
  // CHECK-NEXT: "other.use"(%[[KEPT]])
  %1 = "tf.Cast"(%x) {Truncate = true} : (tensor<7xf32>) -> tensor<*xbf16>
  "other.use"(%1) : (tensor<*xbf16>) -> ()
  %2 = tensor.cast %x : tensor<7xf32> to tensor<?xf32>
  // CHECK-NEXT: %[[NEW:.*]] = "tf.Cast"(%arg0) <{Truncate = true}> {{.*}} -> tensor<7xbf16>
  // CHECK-NEXT: return %arg0, %[[NEW]], %arg0
  return %0, %1, %2 : !any, tensor<*xbf16>, tensor<?xf32>
}

// CHECK-LABEL: func @through_tensor_cast
// CHECK-SAME: -> tensor<7xf32>
func.func @through_tensor_cast(%x: tensor<7xf32>) -> !any {
  // CHECK-NEXT: tensor.cast %arg0 : tensor<7xf32> to tensor<7xf32>
  %0 = tensor.cast %x : tensor<7xf32> to !any
  %1 = "tf.Exp"(%0) : (!any) -> !any
  return %1 : !any
}

// A graph has no place for a cast.
// CHECK-LABEL: func @foreign_user_in_an_island
func.func @foreign_user_in_an_island(%x: tensor<7xf32>) {
  tf_executor.graph {
    // CHECK-NOT: tf.Cast
    // CHECK: "other.use"(%{{.*}}) : (tensor<*xf32>)
    %0:2 = tf_executor.island wraps "tf.Exp"(%x) : (tensor<7xf32>) -> !any
    %1 = tf_executor.island wraps "other.use"(%0#0) : (!any) -> ()
    tf_executor.fetch %1 : !tf_executor.control
  }
  return
}

// CHECK-LABEL: func @zeros_like
// CHECK-SAME: -> tensor<?xf32>
func.func @zeros_like(%x: tensor<?xf32>) -> tensor<7xf32> {
  // CHECK: "tf.ZerosLike"(%arg0) : (tensor<?xf32>) -> tensor<7xf32>
  %0 = "tf.ZerosLike"(%x) : (tensor<?xf32>) -> tensor<7xf32>
  "other.use"(%0) : (tensor<7xf32>) -> ()
  %1 = "tf.ZerosLike"(%x) : (tensor<?xf32>) -> tensor<7xf32>
  return %1 : tensor<7xf32>
}

// CHECK-LABEL: func @accesses_agree
func.func @accesses_agree(%x: tensor<?x7xf32>) {
  // CHECK-NEXT: "tf.VarHandleOp"{{.*}} -> tensor<!tf_type.resource<tensor<?x7xf32>>>
  %v = "tf.VarHandleOp"() {shared_name = "v"} : () -> !variable
  "tf.AssignVariableOp"(%v, %x) : (!variable, tensor<?x7xf32>) -> ()
  %0 = "tf.ReadVariableOp"(%v) : (!variable) -> tensor<?x7xf32>
  return
}

// CHECK-LABEL: func @restored
func.func @restored(%path: tensor<!tf_type.string>, %v: tensor<!tf_type.resource<tensor<7xf64>>>) {
  // CHECK-NEXT: "tf.Restore"{{.*}} -> tensor<7xf32>
  %0 = "tf.Restore"(%path, %path) : (tensor<!tf_type.string>, tensor<!tf_type.string>) -> !any
  %1 = "tf.Cast"(%0) : (!any) -> tensor<*xf64>
  "tf.AssignVariableOp"(%v, %1) : (tensor<!tf_type.resource<tensor<7xf64>>>, tensor<*xf64>) -> ()
  return
}
