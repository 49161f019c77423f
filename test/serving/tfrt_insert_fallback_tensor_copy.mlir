// RUN: tfc-opt %s --tfrt-insert-fallback-tensor-copy | FileCheck %s

// Each op is a stream of its own. The first 16 uses read the copy, and %y has too few.
// CHECK: %[[COPY:.*]] = tfrt_fallback_async.copy_if_small %arg0 : (!tfrt_fallback.tf_tensor) -> (!tfrt_fallback.tf_tensor)
// CHECK-NEXT: "tf.A"(%[[COPY]],
// CHECK-NEXT: "tf.B"(%arg0, %arg1)
func.func @spread(%x: !tfrt_fallback.tf_tensor, %y: !tfrt_fallback.tf_tensor) {
  tfrt_fallback_async.executeop key(0) cost(9) device("d") "tf.A"(%x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x)
  tfrt_fallback_async.executeop key(1) cost(9) device("d") "tf.B"(%x, %y)
  tfrt.return
}
