// The result has to be valid IR, which the driver checks.
// RUN: tfc-opt %s -tf-tpu-rewrite | FileCheck %s

// Five numbers do not divide among two cores, and only a value can be cut back to size.
// CHECK-LABEL: func @tiled_reference
// CHECK: "tf.Slice"{{.*}} : (tensor<6xf32>, {{.*}}) -> tensor<5xf32>
!row = tensor<5x!tf_type.f32ref>
module attributes {tf.devices = ["/job:a/replica:0/task:0/device:TPU_SYSTEM:0", "/job:a/replica:0/task:0/device:TPU:0", "/job:a/replica:0/task:0/device:TPU:1"], tf.versions = {producer = 1 : i32}} {
  func.func @tiled_reference(%x: !row) -> !row {
    %0 = "tf_device.cluster_func"(%x) {
      func = @same, _replication_info = "c", _xla_compile_device_type = "TPU",
      device_assignment = [0, 0, 0, 0, 0, 0, 0, 1], num_cores_per_replica = 2,
      input_sharding_configuration = ["{devices=[2]1,0}"], output_sharding_configuration = ["{devices=[2]1,0}"],
      step_marker_location = "", use_spmd_for_xla_partitioning = false,
      topology = "\0A\04\01\01\01\02\10\01\18\02\22\08\00\00\00\00\00\00\00\01"} : (!row) -> !row
    return %0 : !row
  }
  func.func private @same(%x: !row) -> !row {
    return %x : !row
  }
}
