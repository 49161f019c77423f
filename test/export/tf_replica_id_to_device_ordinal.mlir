// RUN: tfc-opt %s --tf-replica-id-to-device-ordinal | FileCheck %s

!key = tensor<3x!tf_type.string>
!status = tensor<!tf_type.string>

// Two hosts have two TPUs each. Replica 0 executes on TPU 1, and the last op has an ordinal.
// CHECK: device_ordinal = 1
// CHECK: device_ordinal = 0
// CHECK: device_ordinal = 7
!ids = tensor<1xi32>
module attributes {tf.devices = ["/task:0/device:TPU:0", "/task:0/device:TPU:1", "/task:1/device:TPU:0", "/task:1/device:TPU:1"]} {
  func.func @ordinals(%i: !ids, %w: tensor<1xf32>, %mode: !status, %key: !key) {
    "tf.EnqueueTPUEmbeddingArbitraryTensorBatch"(%i, %i, %w, %mode) {device_ordinal = -1, _xla_replica_id = 0, _parallel_execution_ids = "r0:0,p0:0"} : (!ids, !ids, tensor<1xf32>, !status) -> ()
    "tf.EnqueueTPUEmbeddingArbitraryTensorBatch"(%i, %i, %w, %mode) {device_ordinal = -1, _xla_replica_id = 2} : (!ids, !ids, tensor<1xf32>, !status) -> ()
    "tf.EnqueueTPUEmbeddingArbitraryTensorBatch"(%i, %i, %w, %mode) {device_ordinal = 7, _xla_replica_id = 3} : (!ids, !ids, tensor<1xf32>, !status) -> ()
    "tf.TPUExecute"(%key) {device = "/task:0/device:TPU:1", _parallel_execution_ids = "r0:0,p0:1"} : (!key) -> ()
    return
  }
}
