!f = tensor<f32>

// RUN: tfc-opt %s --tf-replicate-to-island=legacy-graph-export=false --split-input-file --verify-diagnostics | FileCheck %s
// RUN: tfc-opt %s --tf-replicate-to-island --split-input-file --verify-diagnostics | FileCheck %s --check-prefix=LEGACY

// CHECK: "tf.Const"() <{value = dense<4> : tensor<i64>}> {_parallel_execution_ids = "r0:0"}
// CHECK: %[[A:[^ ]*]] = tf_executor.island wraps "tf.A"(%arg0,
// CHECK: tf_executor.island(%{{.*}}, %[[A]]) wraps "tf.NoOp"
// CHECK: "tf.Const"() <{value = dense<2> : tensor<i64>}> {_parallel_execution_ids = "r0:1"}
// CHECK: "tf.A"(%arg1,
// LEGACY-NOT: _parallel_execution_ids
// LEGACY: tf_executor.island(%{{.*}}, %{{.*}}) {
func.func @awaited(%a: !f, %b: !f) {
  tf_executor.graph {
    %done = tf_executor.island {
      tf_device.replicate([%a, %b] as %x: !f) {n = 2 : i32, devices = {TPU_REPLICATED_CORE_0 = ["/device:TPU:4", "/device:TPU:2"]}} {
        %0 = "tf._TPUDeviceOrdinalPlaceholder"() {logical_core = 0} : () -> tensor<i64>
        "tf.A"(%x, %0) : (!f, tensor<i64>) -> ()
      }
      tf_executor.yield
    }
    %next = tf_executor.island(%done) wraps "tf.B"() : () -> ()
    tf_executor.fetch
  }
  return
}

// -----

func.func @no_devices() {
  tf_executor.graph {
    %done = tf_executor.island {
      tf_device.replicate {n = 2 : i32} {
        // expected-error @+1 {{devices attribute is not present}}
        %0 = "tf._TPUDeviceOrdinalPlaceholder"() {logical_core = 0} : () -> tensor<i64>
      }
      tf_executor.yield
    }
    tf_executor.fetch
  }
  return
}

// -----

func.func @too_many() {
  tf_executor.graph {
    %done = tf_executor.island {
      // expected-error @+1 {{more than the limit}}
      tf_device.replicate {n = 2000000000 : i32} { "tf.A"() : () -> () }
      tf_executor.yield
    }
    tf_executor.fetch
  }
  return
}
