// RUN: tfc-opt %s -tfc-tune-batching=tfrt-allowed-batch-sizes=4,8 -verify-diagnostics -o %t
// RUN: tfc-opt %s -tfc-tune-batching=tfrt-allowed-batch-sizes=8 2>&1 | FileCheck %s --check-prefix=FITS --implicit-check-not=warning
// RUN: tfc-opt %s -tfc-tune-batching=tfrt-max-batch-size=8 2>&1 | FileCheck %s --check-prefix=UNPADDED --implicit-check-not=warning:

// FITS-COUNT-3: allowed_batch_sizes = [8]
// UNPADDED: warning: @static_result takes only 8 rows, but would get batches of 1
func.func @main(%x: tensor<?xf32>, %w: tensor<5xf32>) {
  // expected-warning @+1 {{@static_parameter takes only 8 rows, but would get batches of 4}}
  %0 = "tf.BatchFunction"(%x, %x) {f = @static_parameter, allowed_batch_sizes = [8], num_batch_threads = 1, max_batch_size = 8, batch_timeout_micros = 5, operandSegmentSizes = array<i32: 2, 0>} : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  // expected-warning @+1 {{@static_result takes only 8 rows, but would get batches of 4}}
  %1 = "tf.BatchFunction"(%x) {f = @static_result, num_batch_threads = 1, max_batch_size = 8, batch_timeout_micros = 5, operandSegmentSizes = array<i32: 1, 0>} : (tensor<?xf32>) -> tensor<?xf32>
  %2 = "tf.BatchFunction"(%x, %w) {f = @static_capture, num_batch_threads = 1, max_batch_size = 8, batch_timeout_micros = 5, operandSegmentSizes = array<i32: 1, 1>} : (tensor<?xf32>, tensor<5xf32>) -> tensor<?xf32>
  return
}
func.func private @static_parameter(tensor<?xf32>, tensor<8xf32>) -> tensor<?xf32>
func.func private @static_result(tensor<?xf32>) -> tensor<8xf32>
func.func private @static_capture(tensor<?xf32>, tensor<5xf32>) -> tensor<?xf32>
