!f = tensor<f32>

// RUN: tfc-opt %s --tf-executor-tpu-v1-island-outlining > %t && FileCheck %s < %t
// RUN: tfc-opt %t --tf-executor-tpu-v1-island-inlining | FileCheck %s --check-prefix=BACK --implicit-check-not=outlined
// RUN: not tfc-opt %t --tf-executor-tpu-v1-island-outlining 2>&1 | FileCheck %s --check-prefix=TWICE
// RUN: sed 's/"tf.PartitionedCall"/"tf.Unknown"/' %t | not tfc-opt --tf-executor-tpu-v1-island-inlining 2>&1 | FileCheck %s --check-prefix=NO-CALL

// CHECK: "tf.PartitionedCall"(%arg0) {{.*}}f = @_tpu_v1_compat_outlined::@_tpu_v1_compat_outlined_func0
// CHECK: "tf.Host"() {f = @shared}
// CHECK-NOT: @inner
// CHECK: func.func private @shared()
// CHECK: module @_tpu_v1_compat_outlined
// CHECK: "tf.A"(%arg0) {f = @inner, g = @shared_tpu}
// BACK: "tf.A"(%arg0) {f = @inner, g = @shared_tpu}
// BACK: func.func private @shared_tpu()
// TWICE: unexpected already present outlined module
// NO-CALL: Failed to inline
func.func @main(%x: !f) {
  tf_executor.graph {
    %0 = tf_executor.island {
      "tf.TPUReplicateMetadata"() {num_replicas = 1} : () -> ()
      "tf.A"(%x) {f = @inner, g = @shared} : (!f) -> ()
      tf_executor.yield
    }
    %1 = tf_executor.island wraps "tf.Host"() {f = @shared} : () -> ()
    tf_executor.fetch
  }
  return
}
func.func private @inner() { return }
func.func private @shared() { return }
