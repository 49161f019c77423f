// RUN: tfc-opt %s -tf-test-side-effect-analysis -o /dev/null 2>&1 | %python %S/Inputs/edges.py | FileCheck %s --match-full-lines

!r = tensor<!tf_type.resource<tensor<f32>>>
!t = tensor<f32>

// CHECK: read1 <-
// CHECK-NEXT: read2 <-
// CHECK-NEXT: other <-
// CHECK-NEXT: pure <-
// CHECK-NEXT: write <- read1 read2
// CHECK-NEXT: unknown <- other write
// CHECK-NEXT: read3 <- unknown
func.func @variables(%a: !r, %b: !r) {
  %0 = "tf.ReadVariableOp"(%a) : (!r) -> !t loc("read1")
  %1 = "tf.ReadVariableOp"(%a) : (!r) -> !t loc("read2")
  "tf.AssignVariableOp"(%b, %0) : (!r, !t) -> () loc("other")
  %2 = "tf.Neg"(%1) : (!t) -> !t loc("pure")
  "tf.AssignVariableOp"(%a, %2) : (!r, !t) -> () loc("write")
  "tf.Mystery"() : () -> () loc("unknown")
  %3 = "tf.ReadVariableOp"(%b) : (!r) -> !t loc("read3")
  return
}

// CHECK-NEXT: enqueue0 <-
// CHECK-NEXT: enqueue1 <-
// CHECK-NEXT: enqueue0_again <- enqueue0
func.func @keyed_state(%mode: tensor<!tf_type.string>) {
  "tf.EnqueueTPUEmbeddingIntegerBatch"(%mode) {device_ordinal = 0} : (tensor<!tf_type.string>) -> () loc("enqueue0")
  "tf.EnqueueTPUEmbeddingIntegerBatch"(%mode) {device_ordinal = 1} : (tensor<!tf_type.string>) -> () loc("enqueue1")
  "tf.EnqueueTPUEmbeddingIntegerBatch"(%mode) {device_ordinal = 0} : (tensor<!tf_type.string>) -> () loc("enqueue0_again")
  return
}

// CHECK-NEXT: send1 <-
// CHECK-NEXT: between <-
// CHECK-NEXT: unknown_with_send <- send1 between
// CHECK-NEXT: send2 <- unknown_with_send
// CHECK-NEXT: fetch <- unknown_with_send send2
func.func @sends(%x: !t) {
  tf_executor.graph {
    %0 = tf_executor.island {"tf.XlaSendToHost"(%x) {key = "k"} : (!t) -> ()} loc("send1")
    %1 = tf_executor.island {"tf.Mystery"() : () -> () tf_executor.yield} loc("between")
    %2 = tf_executor.island {
      "tf.Mystery"() : () -> ()
      "tf.XlaSendToHost"(%x) {key = "k"} : (!t) -> ()
    } loc("unknown_with_send")
    %3 = tf_executor.island {"tf.XlaSendToHost"(%x) {key = "k"} : (!t) -> ()} loc("send2")
    tf_executor.fetch loc("fetch")
  }
  return
}

// CHECK-NEXT: reads_any_writes_one <-
// CHECK-NEXT: after_it <- reads_any_writes_one
func.func @not_its_own_predecessor(%a: !r, %any: tensor<!tf_type.variant>) {
  %u = "tf.Mystery"(%any) {is_stateless = true} : (tensor<!tf_type.variant>) -> !r
  "tf_device.cluster"() ({
    %0 = "tf.ReadVariableOp"(%u) : (!r) -> !t
    "tf.AssignVariableOp"(%a, %0) : (!r, !t) -> ()
    tf_device.return
  }) : () -> () loc("reads_any_writes_one")
  %1 = "tf.ReadVariableOp"(%a) : (!r) -> !t loc("after_it")
  return
}

// CHECK-NEXT: loop <-
// CHECK-NEXT: read_after_loop <- loop
func.func @region_arguments(%a: !r, %x: !t, %p: tensor<i1>) {
  %0 = "tf.WhileRegion"(%a) ({
  ^bb0(%v: !r):
    "tf.Yield"(%p) : (tensor<i1>) -> ()
  }, {
  ^bb0(%v: !r):
    "tf.AssignVariableOp"(%v, %x) : (!r, !t) -> ()
    "tf.Yield"(%v) : (!r) -> ()
  }) {is_stateless = false} : (!r) -> !r loc("loop")
  %1 = "tf.ReadVariableOp"(%a) : (!r) -> !t loc("read_after_loop")
  return
}

// CHECK-NEXT: by_name <-
// CHECK-NEXT: read_named <- by_name
// CHECK-NEXT: declared_pure <- by_name read_named
// CHECK-NEXT: really_pure <-
// CHECK-NEXT: in_condition <- declared_pure
// CHECK-NEXT: declaration <- in_condition
// CHECK-NEXT: recursive <- declaration
func.func @callees(%a: !r, %x: !t) {
  %v = "tf.VarHandleOp"() {shared_name = "v"} : () -> !r
  call @writes_v(%a, %x) : (!r, !t) -> () loc("by_name")
  %0 = "tf.ReadVariableOp"(%v) : (!r) -> !t loc("read_named")
  "tf.PartitionedCall"(%a, %x) {f = @writes_v} : (!r, !t) -> () loc("declared_pure")
  %1 = call @same(%x) : (!t) -> !t loc("really_pure")
  %2 = "tf.While"(%a) {body = @same_handle, cond = @peeks_v, is_stateless = false} : (!r) -> !r loc("in_condition")
  call @external() : () -> () loc("declaration")
  call @again() : () -> () loc("recursive")
  return
}
func.func private @writes_v(%a: !r, %x: !t) {
  %v = "tf.VarHandleOp"() {shared_name = "v"} : () -> !r
  "tf.AssignVariableOp"(%v, %x) : (!r, !t) -> ()
  %0 = "tf.ReadVariableOp"(%a) : (!r) -> !t
  return
}
func.func private @same(%x: !t) -> !t { return %x : !t }
func.func private @same_handle(%a: !r) -> !r { return %a : !r }
func.func private @peeks_v(%a: !r) -> !t {
  %v = "tf.VarHandleOp"() {shared_name = "v"} : () -> !r
  %0 = "tf.ReadVariableOp"(%v) : (!r) -> !t
  return %0 : !t
}
func.func private @external()
func.func private @again() {
  "tf.Mystery"() : () -> ()
  call @again() : () -> ()
  return
}

// CHECK-NEXT: first_parameter <-
// CHECK-NEXT: second_parameter <- first_parameter
func.func @passes_one_handle_twice(%a: !r, %x: !t) {
  call @two_parameters(%a, %a, %x) : (!r, !r, !t) -> ()
  return
}
func.func private @two_parameters(%a: !r, %b: !r, %x: !t) {
  "tf.AssignVariableOp"(%a, %x) : (!r, !t) -> () loc("first_parameter")
  %0 = "tf.ReadVariableOp"(%b) : (!r) -> !t loc("second_parameter")
  return
}
