// RUN: tfc-opt %s -tfc-tune-batching=tfrt-max-batch-size=16 2>&1 | FileCheck %s --check-prefix=SIZE --implicit-check-not=warning
// RUN: tfc-opt %s -tfc-tune-batching=tfrt-min-num-batch-threads=3 | FileCheck %s --check-prefix=BOUND
// RUN: tfc-opt %s -tfc-tune-batching="tfrt-batch-timeout-micros=0 tfrt-num-batch-threads=0" | FileCheck %s --check-prefix=ZERO
// RUN: tfc-opt %s -tfrt-reconfig-batch-op=tfrt-batch-timeout-micros=0 | FileCheck %s --check-prefix=UNSET
// RUN: tfc-opt %s -tfc-tune-batching=tfrt-max-batch-size=0 2>&1 | FileCheck %s --check-prefix=NOTHING
// RUN: not tfc-opt %s -tfc-tune-batching=tfrt-max-batch-size=-16 2>&1 | FileCheck %s --check-prefix=NEGATIVE -DOPTION=tfrt-max-batch-size
// RUN: not tfc-opt %s -tfc-tune-batching=tfrt-batch-timeout-micros=-1 2>&1 | FileCheck %s --check-prefix=NEGATIVE -DOPTION=tfrt-batch-timeout-micros
// RUN: not tfc-opt %s -tfc-tune-batching=tfrt-allowed-batch-sizes=-2,8 2>&1 | FileCheck %s --check-prefix=NEGATIVE -DOPTION=tfrt-allowed-batch-sizes
// RUN: tfc-opt %s -tfrt-reconfig-batch-op=tfrt-max-batch-size=-16 2>&1 | FileCheck %s --check-prefix=IGNORED
// RUN: not tfc-opt %s -tfc-tune-batching=tfrt-num-batch-threads=1,2 2>&1 | FileCheck %s --check-prefix=TWO
// RUN: tfc-opt %s -tfc-tune-batching=tfrt-num-batch-threads=9223372036854775807 2>&1 | FileCheck %s --check-prefix=HUGE
// RUN: tfc-opt %s -tfc-tune-batching=tfrt-min-num-batch-threads=100000 2>&1 | FileCheck %s --check-prefix=MANY

// SIZE: max_batch_size = 16 : i64, num_batch_threads = 0 : i64
// SIZE: max_batch_size = 16 : i64, num_batch_threads = -1 : i64
// SIZE: max_batch_size = 16 : i64, max_enqueued_batches = 0 : i64, num_batch_threads = 2 : i64
// BOUND-COUNT-3: num_batch_threads = 3 : i64
// ZERO-COUNT-3: batch_timeout_micros = 0 : i64, {{.*}} num_batch_threads = 0 : i64
// UNSET-COUNT-3: batch_timeout_micros = 500 : i64
// NOTHING: remark: nothing to do: no option sets a value
// NEGATIVE: error: [[OPTION]] cannot be negative
// IGNORED: warning: tfrt-max-batch-size cannot be negative, so -16 is ignored
// IGNORED-COUNT-3: max_batch_size = 8 : i64
// TWO: error: tfrt-num-batch-threads takes one value, but has 2
// HUGE: warning: tfrt-num-batch-threads is 9223372036854775807, but TensorFlow's kernel takes at most 2147483647
// MANY: warning: tfrt-min-num-batch-threads is 100000, and TensorFlow would try to start that many threads
func.func @main(%x: tensor<?xf32>) -> tensor<?xf32> {
  %0 = "tf.BatchFunction"(%x) {f = @work, num_batch_threads = 0, max_batch_size = 8, batch_timeout_micros = 500, operandSegmentSizes = array<i32: 1, 0>} : (tensor<?xf32>) -> tensor<?xf32>
  %1 = "tf.BatchFunction"(%0) {f = @work, num_batch_threads = -1, max_batch_size = 8, batch_timeout_micros = 500, operandSegmentSizes = array<i32: 1, 0>} : (tensor<?xf32>) -> tensor<?xf32>
  %2 = "tf.BatchFunction"(%1) {f = @work, num_batch_threads = 2, max_enqueued_batches = 0, max_batch_size = 8, batch_timeout_micros = 500, operandSegmentSizes = array<i32: 1, 0>} : (tensor<?xf32>) -> tensor<?xf32>
  return %2 : tensor<?xf32>
}
func.func private @work(tensor<?xf32>) -> tensor<?xf32>
