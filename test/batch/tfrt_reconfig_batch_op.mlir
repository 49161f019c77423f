// RUN: tfc-opt %s -tfrt-reconfig-batch-op=tfrt-num-batch-threads=4 | FileCheck %s --check-prefix=THREADS
// RUN: tfc-opt %s -tfrt-reconfig-batch-op="tfrt-min-num-batch-threads=3 tfrt-min-max-enqueued-batches=5" | FileCheck %s --check-prefix=BOUNDS
// RUN: tfc-opt %s -tfrt-reconfig-batch-op="tfrt-min-num-batch-threads=9 tfrt-num-batch-threads=1 tfrt-max-batch-size=6 tfrt-allowed-batch-sizes=3,6 tfrt-batch-timeout-micros=7 tfrt-min-max-enqueued-batches=9 tfrt-max-enqueued-batches=2 tfrt-batch-padding-policy=BATCH_DOWN" 2>&1 | FileCheck %s --check-prefix=ALL --implicit-check-not=warning
// RUN: tfc-opt %s -tfrt-reconfig-batch-op="tfrt-min-num-batch-threads=0 tfrt-min-max-enqueued-batches=0" | FileCheck %s --check-prefix=NOTHING
// RUN: tfc-opt %s -tfrt-reconfig-batch-op="tfrt-min-num-batch-threads=0 tfrt-min-max-enqueued-batches=0 tfrt-batch-queue-global-prioritization-num-threads=5" | FileCheck %s --check-prefix=PRIORITY
// RUN: not tfc-opt %s -tfrt-reconfig-batch-op=tfrt-batch-padding-policy=%%s 2>&1 | FileCheck %s --check-prefix=POLICY
// RUN: tfc-opt %s -tfrt-reconfig-batch-op=tfrt-max-batch-size=16 2>&1 | FileCheck %s --check-prefix=LIMIT --implicit-check-not=warning
// RUN: tfc-opt %s -tfrt-reconfig-batch-op=tfrt-allowed-batch-sizes=8,4 2>&1 | FileCheck %s --check-prefix=ORDER

// THREADS: <{allowed_batch_sizes = [4, 8], batch_timeout_micros = 500 : i64, f = @work, max_batch_size = 8 : i64, max_enqueued_batches = 10 : i64, num_batch_threads = 4 : i64,
// BOUNDS: max_enqueued_batches = 10 : i64, num_batch_threads = 3 : i64
// BOUNDS: max_enqueued_batches = 5 : i64, num_batch_threads = 3 : i64
// ALL-COUNT-2: <{allowed_batch_sizes = [3, 6], batch_padding_policy = "BATCH_DOWN", batch_timeout_micros = 7 : i64, {{.*}} max_batch_size = 6 : i64, max_enqueued_batches = 2 : i64, num_batch_threads = 1 : i64
// NOTHING: f = @work, max_batch_size = 8 : i64, num_batch_threads = 2 : i64
// PRIORITY: low_priority_allowed_batch_sizes = [4, 8], low_priority_batch_timeout_micros = 500 : i64, low_priority_max_batch_size = 8 : i64, low_priority_max_enqueued_batches = 10 : i64, {{.*}} mixed_priority_policy = "priority_merge", num_batch_threads = 5 : i64
// PRIORITY: low_priority_max_batch_size = 32 : i64, low_priority_max_enqueued_batches = 1 : i64
// POLICY: error: tfrt-batch-padding-policy must be PAD_UP, BATCH_DOWN or MINIMIZE_TPU_COST_PER_REQUEST, but is '%s'
// LIMIT: warning: the last of allowed_batch_sizes (8) must equal max_batch_size (16)
// ORDER: warning: allowed_batch_sizes must be positive and increasing, but is [8, 4]
func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %0 = "tf.BatchFunction"(%x) {f = @work, allowed_batch_sizes = [4, 8], num_batch_threads = 2, max_batch_size = 8, batch_timeout_micros = 500, operandSegmentSizes = array<i32: 1, 0>} : (tensor<f32>) -> tensor<f32>
  %1 = "tf.BatchFunction"(%0) {f = @work, allowed_batch_sizes = [8], enable_large_batch_splitting = true, low_priority_max_batch_size = 32, max_enqueued_batches = 1, num_batch_threads = 2, max_batch_size = 8, batch_timeout_micros = 500, operandSegmentSizes = array<i32: 1, 0>} : (tensor<f32>) -> tensor<f32>
  return %1 : tensor<f32>
}
func.func private @work(tensor<f32>) -> tensor<f32>
