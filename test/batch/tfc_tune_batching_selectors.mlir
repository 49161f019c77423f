// DEFINE: %{tune} = tfc-opt %s -tfc-tune-batching="tfrt-max-batch-size=16
// RUN: %{tune} signature=first" 2>&1 | FileCheck %s -DFIRST=16 -DSECOND=8 -DTHIRD=8 -DQUEUE=both_1 --check-prefixes=SPLIT,CHECK
// RUN: %{tune} shared-name=both" | FileCheck %s -DFIRST=16 -DSECOND=16 -DTHIRD=8 -DQUEUE=both
// RUN: %{tune} function=negate" | FileCheck %s -DFIRST=8 -DSECOND=8 -DTHIRD=16 -DQUEUE=both
// RUN: %{tune} function=two,one" | FileCheck %s -DFIRST=16 -DSECOND=16 -DTHIRD=16 -DQUEUE=both
// RUN: not %{tune} signature=third" 2>&1 | FileCheck %s --check-prefix=SIGNATURE
// RUN: not %{tune} signature=idle" 2>&1 | FileCheck %s --check-prefix=IDLE
// RUN: not %{tune} function=none" 2>&1 | FileCheck %s --check-prefix=FUNCTION
// RUN: not %{tune} shared-name=all" 2>&1 | FileCheck %s --check-prefix=QUEUE

// SPLIT: remark: the queue 'both' has other batch ops too, so the chosen ones move to 'both_1'
// CHECK-LABEL: func @one
// CHECK-NEXT: max_batch_size = [[FIRST]] {{.*}} shared_name = "[[QUEUE]]"
// CHECK-LABEL: func @two
// CHECK-NEXT: max_batch_size = [[SECOND]] {{.*}} shared_name = "both"
// CHECK-LABEL: func private @inner
// CHECK-NEXT: max_batch_size = [[THIRD]] {{.*}} shared_name = "own"
// SIGNATURE: error: no signature 'third'. There are: 'first', 'idle', 'second'
// IDLE: error: no queue in the signature 'idle'. There are: 'both', 'own'
// FUNCTION: error: no queue for the function 'none'. There are: 'both', 'own'
// QUEUE: error: no queue with the shared_name 'all'. There are: 'both', 'own'
!x = tensor<?xf32>
module attributes {tf_saved_model.semantics} {
  func.func @one(%x: !x {tf_saved_model.index_path = [0]}) attributes {tf_saved_model.exported_names = ["first"]} {
    %0 = "tf.BatchFunction"(%x) {f = @same, shared_name = "both", num_batch_threads = 1, max_batch_size = 8, batch_timeout_micros = 0, operandSegmentSizes = array<i32: 1, 0>} : (!x) -> !x
    return
  }
  func.func @two(%x: !x {tf_saved_model.index_path = [0]}) attributes {tf_saved_model.exported_names = ["second"]} {
    %0 = "tf.BatchFunction"(%x) {f = @same, shared_name = "both", num_batch_threads = 1, max_batch_size = 8, batch_timeout_micros = 0, operandSegmentSizes = array<i32: 1, 0>} : (!x) -> !x
    call @inner(%0) : (!x) -> ()
    return
  }
  func.func @none() attributes {tf_saved_model.exported_names = ["idle"]} { return }
  func.func private @inner(%x: !x) {
    %0 = "tf.BatchFunction"(%x) {f = @negate, shared_name = "own", num_batch_threads = 1, max_batch_size = 8, batch_timeout_micros = 0, operandSegmentSizes = array<i32: 1, 0>} : (!x) -> !x
    return
  }
  func.func private @same(%x: !x) -> !x { return %x : !x }
  func.func private @negate(%x: !x) -> !x {
    %0 = "tf.Neg"(%x) : (!x) -> !x
    return %0 : !x
  }
}
