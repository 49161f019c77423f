// RUN: tfc-opt %s --tf-extract-outside-compilation --split-input-file --verify-diagnostics | FileCheck %s

!f = tensor<f32>
!int = tensor<i32>

module attributes {tf.devices = ["/job:a/replica:0/task:0/device:CPU:0"]} {
  // CHECK-LABEL: @two_clusters
  // CHECK: %[[IN:.*]] = "tf._XlaRecvAtHost"{{.*}}host_compute_channel_0_args
  // CHECK-NEXT: %[[OUT:.*]] = "tf.B"(%[[IN]]) :
  // CHECK-NEXT: "tf._XlaSendFromHost"(%[[OUT]],
  // CHECK: %[[BACK:.*]] = "tf._XlaHostComputeMlir"
  // CHECK-NEXT: "tf.C"(%[[BACK]])
  // CHECK: "tf._XlaRecvAtHost"{{.*}}host_compute_channel_1_args
  func.func @two_clusters() {
    "tf_device.cluster"() ({
      %0 = "tf.A"() : () -> !f
      %1 = "tf.B"(%0) {_xla_outside_compilation = "h"} : (!f) -> !f
      "tf.C"(%1) : (!f) -> ()
      tf_device.return
    }) : () -> ()
    "tf_device.cluster"() ({
      %0 = "tf.A"() : () -> !f
      "tf.B"(%0) {_xla_outside_compilation = "h"} : (!f) -> ()
      tf_device.return
    }) : () -> ()
    return
  }

  // CHECK-LABEL: @in_a_case
  // CHECK: tf_device.launch
  // CHECK: tf.CaseRegion
  // CHECK: "tf.B"()
  // CHECK: tf_device.cluster
  // CHECK-NOT: tf.B
  func.func @in_a_case() {
    "tf_device.cluster"() ({
      %0 = "tf.A"() : () -> !int
      "tf.CaseRegion"(%0) ({
        "tf.B"() {_xla_outside_compilation = "h"} : () -> ()
        "tf.Yield"() : () -> ()
      }) {is_stateless = false} : (!int) -> ()
      tf_device.return
    }) : () -> ()
    return
  }

  // CHECK-LABEL: @open_group_at_the_end
  // CHECK: tf_device.launch
  // CHECK: "tf.B"()
  // CHECK: tf_device.cluster
  func.func @open_group_at_the_end() -> tensor<?xf32> {
    %r = "tf_device.cluster"() ({
      %0 = "tf.B"() {_xla_outside_compilation = "h"} : () -> tensor<?xf32>
      tf_device.return %0 : tensor<?xf32>
    }) : () -> tensor<?xf32>
    return %r : tensor<?xf32>
  }

  // CHECK-LABEL: @unmarked
  // CHECK-NEXT: tf_device.cluster
  func.func @unmarked() {
    "tf_device.cluster"() ({ "tf.A"() : () -> () tf_device.return }) : () -> ()
    return
  }
}

// -----

!whole = tensor<4xf32>

func.func @mapped_without_sharding(%x: !whole) {
  tf_device.replicate {n = 2 : i32} {
    "tf_device.cluster"() ({
      %shard = "tf.Neg"(%x) : (!whole) -> !whole
      // expected-error @+1 {{should have an explicit sharding}}
      "tf.B"(%shard) {_xla_outside_compilation = "h", _xla_map_outside_compilation} : (!whole) -> ()
      tf_device.return
    }) {num_cores_per_replica = 2} : () -> ()
  }
  return
}

// -----

!status = tensor<!tf_type.string>

func.func @string_result() {
  // expected-error @+1 {{a result with a non-XLA type}}
  %r = "tf_device.cluster"() ({ %0 = "tf.A"() : () -> !status tf_device.return %0 : !status }) : () -> !status
  return
}

// -----

func.func @marked_twice() {
  "tf_device.launch"() ({
    // expected-error @+1 {{has an ancestor marked for outside compilation}}
    "tf.A"() {_xla_outside_compilation = "h"} : () -> ()
    tf_device.return
  }) {device = "CPU", _xla_outside_compilation = "h"} : () -> ()
  return
}
