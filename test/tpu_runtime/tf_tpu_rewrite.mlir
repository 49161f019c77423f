// RUN: tfc-opt %s --tf-tpu-rewrite=tpu-compile-metadata-debug | FileCheck %s

// The host lists no CPU:0.
!f = tensor<f32>
!odd = tensor<5xf32>
!status = tensor<!tf_type.string>
module attributes {tf.versions = {producer = 1 : i32}, tf.devices = ["/job:a/replica:0/task:0/device:TPU_SYSTEM:0", "/job:a/replica:0/task:0/device:TPU:0", "/job:a/replica:0/task:0/device:TPU:1"]} {
  // CHECK-LABEL: @split_and_joined
  // CHECK: "tf_device.launch"() <{device = "/job:a/replica:0/task:0/device:CPU:0"}>
  // CHECK: metadata = "args {\0A dtype: DT_FLOAT{{.*}}num_cores_per_replica: 2
  // CHECK: "tf.Pad"(%arg0, {{.*}} -> tensor<6xf32>
  // CHECK: %[[TILES:.*]]:2 = "tf.Split"
  // CHECK: %[[CORES:.*]]:3 = "tf_device.parallel_execute"
  // CHECK: "tf.TPUExecute"(%[[TILES]]#1, %{{[^,]*}}#1)
  // CHECK: "tf.TPUExecute"(%[[TILES]]#0, %arg1, %{{.*}}#2)
  // CHECK: "tf.Concat"(%{{.*}}, %[[CORES]]#1, %[[CORES]]#0)
  // CHECK: %[[WHOLE:.*]] = "tf.Slice"
  // CHECK: return %[[WHOLE]], %[[CORES]]#2
  func.func @split_and_joined(%x: !odd, %y: !f) -> (!odd, !f) {
    %0:2 = "tf_device.cluster_func"(%x, %y) {func = @both, _replication_info = "c", _xla_compile_device_type = "TPU", step_marker_location = "", use_spmd_for_xla_partitioning = true, num_cores_per_replica = 2, topology = "\0A\04\01\01\01\02\10\01\18\02\22\08\00\00\00\00\00\00\00\01", device_assignment = [0, 0, 0, 0, 0, 0, 0, 1],
        input_sharding_configuration = ["{devices=[2]1,0}", "{maximal device=1}"],
        output_sharding_configuration = ["{devices=[2]1,0}", "{maximal device=1}"]} : (!odd, !f) -> (!odd, !f)
    return %0#0, %0#1 : !odd, !f
  }
  func.func private @both(%x: !odd, %y: !f) -> (!odd, !f) { return %x, %y : !odd, !f }

  // CHECK-LABEL: @partitioned
  // CHECK-NOT: tf.TPUPartitioned
  // CHECK: %[[CORES:.*]]:3 = "tf_device.parallel_execute"
  // CHECK: "tf.TPUExecute"(%arg0, %arg1,
  // CHECK: "tf.TPUExecute"(%arg0, %arg1,
  // CHECK: return %[[CORES]]#1, %[[CORES]]#2
  func.func @partitioned(%x: !odd, %y: !f) -> (!f, !f) {
    %packed = "tf.TPUPartitionedInputV2"(%y) {is_packed = true, partition_dims = []} : (!f) -> !f
    %0:2 = "tf_device.cluster_func"(%x, %packed) {func = @both, _replication_info = "c", _xla_compile_device_type = "TPU", step_marker_location = "", use_spmd_for_xla_partitioning = true, num_cores_per_replica = 2, topology = "\0A\04\01\01\01\02\10\01\18\02\22\08\00\00\00\00\00\00\00\01", device_assignment = [0, 0, 0, 0, 0, 0, 0, 1],
        input_sharding_configuration = ["", ""],
        output_sharding_configuration = ["{maximal device=0}", ""]} : (!odd, !f) -> (!odd, !f)
    %1:2 = "tf.TPUPartitionedOutputV2"(%0#1) {partition_dims = []} : (!f) -> (!f, !f)
    return %1#0, %1#1 : !f, !f
  }

  // CHECK-LABEL: @beside_the_host
  // CHECK: %[[ALL:.*]]:8 = tf_device.replicate{{.*}}TPU_REPLICATED_CORE_0 = ["/job:a/replica:0/task:0/device:TPU:0", "/job:a/replica:0/task:0/device:TPU:1"]
  // CHECK: %[[COMPILED:.*]]:2 = "tf_device.launch"
  // CHECK-NEXT: func.func @main(%arg0{{.*}}call @main_1(){{.*}}func.func private @main_1(){{.*}}f = @main}
  // CHECK: %[[BOTH:.*]]:3 = "tf_device.parallel_execute"
  // CHECK: "tf.Host"(%[[COMPILED]]#1)
  // CHECK: tf_device.return %[[BOTH]]#0, %[[BOTH]]#1, %[[BOTH]]#2, %[[COMPILED]]#0
  // CHECK: return %[[ALL]]#6
  func.func @beside_the_host(%x: !f) -> !status {
    %status = "tf.TPUCompilationResult"() {_tpu_compilation_status = "d"} : () -> !status
    %r:6 = tf_device.replicate {n = 2 : i32} {
      %0:3 = "tf_device.parallel_execute"() ({
        tf_device.return %x : !f
      }, {
        %y = "tf_device.cluster_func"(%x) {func = @calls_main, _replication_info = "d", _xla_compile_device_type = "TPU", step_marker_location = "", use_spmd_for_xla_partitioning = true, num_cores_per_replica = 1, topology = "", device_assignment = [],
            input_sharding_configuration = ["{devices=[1]0}"], output_sharding_configuration = [""]} : (!f) -> !f
        tf_device.return %y : !f
      }, {
        %key = "tf._XlaCompileMlirPlaceholderProgramKey"() : () -> tensor<3x!tf_type.string>
        %y = "tf.Host"(%key) : (tensor<3x!tf_type.string>) -> !f
        tf_device.return %y : !f
      }) : () -> (!f, !f, !f)
      tf_device.return %0#0, %0#1, %0#2 : !f, !f, !f
    }
    return %status : !status
  }
  func.func private @calls_main(%x: !f) -> !f {
    func.call @main() : () -> ()
    return %x : !f
  }
  func.func @main() {
    "tf.A"() {f = @calls_main} : () -> ()
    return
  }

  // CHECK-LABEL: @not_replicated
  // CHECK-NEXT: tf_device.cluster_func
  func.func @not_replicated() {
    "tf_device.cluster_func"() {func = @main} : () -> ()
    return
  }
}
