// RUN: tfc-opt %s --tf-xla-broadcast --split-input-file --verify-diagnostics | FileCheck %s

!f = tensor<f32>
!var = tensor<!tf_type.resource<tensor<f32>>>

// CHECK: %[[DUMMY:.*]] = "tf.TPUDummyInput"()
// CHECK-NEXT: tf_device.replicate([%arg0, %[[DUMMY]]] as %{{.*}}, %arg2 as {{.*}}_mirrored_variable_indices = [1]
// CHECK: %[[SUM:.*]] = "tf.XlaAllReduce"
// CHECK-NEXT: "tf.A"(%[[SUM]], %arg1,
module attributes {tf.devices = ["/job:a/replica:0/task:0/device:CPU:0", "/job:a/replica:0/task:0/device:TPU_SYSTEM:0", "/job:a/replica:0/task:0/device:TPU:0", "/job:a/replica:0/task:0/device:TPU:1"]} {
  func.func @shared(%x: !f, %half: tensor<f16>, %v: !var) {
    tf_device.replicate(%v as %packed: !var) {n = 2 : i32, _mirrored_variable_indices = [0]} {
      "tf_device.cluster"() ({
        "tf.A"(%x, %half, %packed) : (!f, tensor<f16>, !var) -> ()
        tf_device.return
      }) {num_cores_per_replica = 1, topology = "", device_assignment = []} : () -> ()
    }
    return
  }
}

// -----

func.func @no_cores() {
  tf_device.replicate {n = 2 : i32} {
    // expected-error @+1 {{requires attribute 'num_cores_per_replica'}}
    "tf_device.cluster"() ({ tf_device.return }) : () -> ()
  }
  return
}
