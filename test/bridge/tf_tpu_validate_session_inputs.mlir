// RUN: tfc-opt %s --tf-tpu-validate-session-inputs --verify-diagnostics

!f = tensor<f32>
!flag = tensor<i1>

func.func @main(%x: !f, %c: !flag) {
  tf_executor.graph {
    // expected-warning @+1 {{TPU_REPLICATED_CORE:0 device is not supported}}
    %0:2 = tf_executor.island wraps "tf.InfeedDequeueTuple"() {device = "/device:TPU_REPLICATED_CORE:0"} : () -> !f
    // expected-warning @+1 {{is v1 control flow op}}
    %1:3 = tf_executor.Switch %x, %c : !f
    %2:3 = tf_executor.Switch %x, %c : !f
    tf_executor.fetch
  }
  return
}
