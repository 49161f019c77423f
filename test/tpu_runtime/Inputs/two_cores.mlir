module attributes {tf.versions = {producer = 1 : i32}, tf.devices = ["/job:a/replica:0/task:0/device:TPU_SYSTEM:0", "/job:a/replica:0/task:0/device:TPU:0", "/job:a/replica:0/task:0/device:TPU:1"]} {
  func.func @main(%x: tensor<?x3xf32>) -> tensor<?x3xf32> {
    %0 = "tf_device.cluster_func"(%x) {func = @step, _replication_info = "c", _xla_compile_device_type = "TPU", step_marker_location = "", use_spmd_for_xla_partitioning = true, num_cores_per_replica = 2, topology = "\0A\04\01\01\01\02\10\01\18\02\22\08\00\00\00\00\00\00\00\01", device_assignment = [0, 0, 0, 0, 0, 0, 0, 1], input_sharding_configuration = [""], output_sharding_configuration = [""]} : (tensor<?x3xf32>) -> tensor<?x3xf32>
    return %0 : tensor<?x3xf32>
  }
  func.func private @step(%x: tensor<?x3xf32>) -> tensor<?x3xf32> { return %x : tensor<?x3xf32> }
}
