!f = tensor<f32>
!var = tensor<!tf_type.resource<tensor<f32>>>
!control = !tf_executor.control

// RUN: tfc-opt %s --tfc-run-bridge > %t && FileCheck %s < %t
// RUN: tfc-opt %s --tf-nonreplicated-clustering-bridge --tfrt-lower-cluster-to-runtime-ops-non-tpu --tf-dialect-to-executor-v2 | diff - %t

// CHECK: %[[OLD:[^ ]*]], %{{.*}} = tf_executor.island wraps "tf.ReadVariableOp"(%arg0)
// CHECK: %[[NEW:[^ ]*]], %{{.*}} = tf_executor.island{{.*}} wraps "tf.XlaLaunch"(%[[OLD]], %arg1)
// CHECK: wraps "tf.AssignVariableOp"(%arg0, %[[NEW]])
// CHECK: "tf.AddV2"
func.func @main(%v: !var, %x: !f) attributes {tf.entry_function = {}} {
  tf_executor.graph {
    %0 = tf_executor.island wraps "tf.StatefulPartitionedCall"(%v, %x) {f = @add, _XlaMustCompile = true, config = "", config_proto = "", executor_type = ""} : (!var, !f) -> ()
    tf_executor.fetch %0 : !control
  }
  return
}
func.func private @add(%v: !var, %x: !f) {
  tf_executor.graph {
    %0 = tf_executor.island wraps "tf.AssignAddVariableOp"(%v, %x) : (!var, !f) -> ()
    tf_executor.fetch %0 : !control
  }
  return
}
