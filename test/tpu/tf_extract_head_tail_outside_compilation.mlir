// RUN: tfc-opt %s -tf-extract-head-tail-outside-compilation -split-input-file -verify-diagnostics | FileCheck %s

module attributes {tf.devices = ["/job:w/replica:0/task:0/device:CPU:0", "/job:w/replica:0/task:0/device:TPU_SYSTEM:0", "/job:w/replica:0/task:0/device:TPU:0"]} {
  // CHECK-LABEL: func @both_ends
  // CHECK-NEXT: %[[HEAD:.*]] = "tf_device.launch"() <{device = "/job:w/replica:0/task:0/device:CPU:0"}>
  // CHECK-NEXT:   "tf.Neg"(%arg0) :
  // CHECK:      %[[C:.*]]:2 = "tf_device.cluster"
  // CHECK-NEXT:   %[[A:.*]] = "tf.Abs"(%[[HEAD]])
  // CHECK-NEXT:   %[[MIDDLE:.*]] = "tf.Exp"(%[[A]]) {_xla_outside_compilation
  // CHECK-NEXT:   %[[B:.*]] = "tf.Log"(%[[MIDDLE]])
  // CHECK-NEXT:   tf_device.return %[[B]], %[[A]]
  // CHECK:      %[[TAIL:.*]] = "tf_device.launch"
  // CHECK-NEXT:   %[[SIN:.*]] = "tf.Sin"(%[[C]]#1) :
  // CHECK-NEXT:   "tf.Sub"(%[[SIN]], %[[C]]#0) :
  // CHECK:      return %[[TAIL]], %[[HEAD]], %arg0
  func.func @both_ends(%x: tensor<f32>) -> (tensor<f32>, tensor<f32>, tensor<f32>) {
    %r:3 = "tf_device.cluster"() ({
      %head = "tf.Neg"(%x) {_xla_outside_compilation = "0"} : (tensor<f32>) -> tensor<f32>
      %a = "tf.Abs"(%head) : (tensor<f32>) -> tensor<f32>
      %middle = "tf.Exp"(%a) {_xla_outside_compilation = "0"} : (tensor<f32>) -> tensor<f32>
      %b = "tf.Log"(%middle) : (tensor<f32>) -> tensor<f32>
      %sin = "tf.Sin"(%a) {_xla_outside_compilation = "0"} : (tensor<f32>) -> tensor<f32>
      %tail = "tf.Sub"(%sin, %b) {_xla_outside_compilation = "0"} : (tensor<f32>, tensor<f32>) -> tensor<f32>
      tf_device.return %tail, %head, %x : tensor<f32>, tensor<f32>, tensor<f32>
    }) {topology = "", device_assignment = []} : () -> (tensor<f32>, tensor<f32>, tensor<f32>)
    return %r#0, %r#1, %r#2 : tensor<f32>, tensor<f32>, tensor<f32>
  }

  // CHECK-LABEL: func @head_without_tail
  // CHECK-NEXT: %[[HEAD:.*]] = "tf_device.launch"
  // CHECK:      %[[C:.*]] = "tf_device.cluster"
  // CHECK-NEXT:   %[[A:.*]] = "tf.Abs"(%[[HEAD]])
  // CHECK-NEXT:   tf_device.return %[[A]] :
  // CHECK-NEXT: })
  // CHECK-NEXT: return %[[C]], %[[HEAD]]
  func.func @head_without_tail(%x: tensor<f32>) -> (tensor<f32>, tensor<f32>) {
    %r:2 = "tf_device.cluster"() ({
      %head = "tf.Neg"(%x) {_xla_outside_compilation = "0"} : (tensor<f32>) -> tensor<f32>
      %a = "tf.Abs"(%head) : (tensor<f32>) -> tensor<f32>
      tf_device.return %a, %head : tensor<f32>, tensor<f32>
    }) {topology = "", device_assignment = []} : () -> (tensor<f32>, tensor<f32>)
    return %r#0, %r#1 : tensor<f32>, tensor<f32>
  }

  // The nearest read on each side leaves, but the write also conflicts with those that stay.
  // CHECK-LABEL: func @every_conflict_counts
  // CHECK:      "tf_device.launch"() <{device = "TPU_REPLICATED_HOST_0"}>
  // CHECK-NEXT:   "tf.ReadVariableOp"
  // CHECK-NEXT:   tf_device.return
  // CHECK:      "tf_device.cluster"
  // CHECK-NEXT:   "tf.ReadVariableOp"
  // CHECK-NEXT:   "tf.AssignVariableOp"
  // CHECK-NEXT:   "tf.ReadVariableOp"
  // CHECK-NEXT:   tf_device.return
  // CHECK:      "tf_device.launch"
  // CHECK-NEXT:   "tf.ReadVariableOp"
  func.func @every_conflict_counts(%x: tensor<f32>, %v: tensor<!tf_type.resource<tensor<f32>>>) {
    tf_device.replicate {n = 2 : i32} {
      "tf_device.cluster"() ({
        %0 = "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
        %1 = "tf.ReadVariableOp"(%v) {_xla_outside_compilation = "0"} : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
        "tf.AssignVariableOp"(%v, %x) {_xla_outside_compilation = "0"} : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
        %2 = "tf.ReadVariableOp"(%v) {_xla_outside_compilation = "0"} : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
        %3 = "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
        tf_device.return
      }) : () -> ()
      tf_device.return
    }
    return
  }

  // CHECK-LABEL: func @conflict_behind_an_embedding_op
  // CHECK-NOT: tf_device.launch
  // CHECK: "tf.Second"() {_xla_outside_compilation
  // CHECK-NOT: tf_device.launch
  func.func @conflict_behind_an_embedding_op() {
    "tf_device.cluster"() ({
      "tf.First"() : () -> ()
      %0 = "tf.RecvTPUEmbeddingActivations"() {config = ""} : () -> tensor<f32>
      "tf.Second"() {_xla_outside_compilation = "0"} : () -> ()
      "tf.Third"() : () -> ()
      %1 = "tf.Neg"(%0) {_xla_map_outside_compilation = false, _xla_outside_compilation = "0"} : (tensor<f32>) -> tensor<f32>
      tf_device.return
    }) : () -> ()
    return
  }
}

// -----
// CHECK-LABEL: func @host_from_the_topology
// CHECK-NEXT: "tf_device.launch"() <{device = "/job:w/replica:0/task:1/device:CPU:0"}>
module attributes {tf.devices = ["/job:w/replica:0/task:1/device:TPU_SYSTEM:0", "/job:w/replica:0/task:1/device:TPU:0", "/job:w/replica:0/task:0/device:TPU_SYSTEM:0", "/job:w/replica:0/task:0/device:TPU:0"]} {
  func.func @host_from_the_topology() {
    "tf_device.cluster"() ({
      "tf.NoOp"() {_xla_outside_compilation = "0"} : () -> ()
      tf_device.return
    }) {topology = "\0A\04\02\01\01\01\10\02\18\01\22\08\00\00\00\00\01\00\00\00", device_assignment = [1, 0, 0, 0]} : () -> ()
    return
  }
}

// -----
// CHECK-LABEL: func @first_host
// CHECK-NEXT: "tf_device.launch"() <{device = "/job:w/replica:0/task:0/device:CPU:0"}>
module attributes {tf.devices = ["/job:w/replica:0/task:1/device:TPU_SYSTEM:0", "/job:w/replica:0/task:1/device:TPU:0", "/job:w/replica:0/task:0/device:TPU_SYSTEM:0", "/job:w/replica:0/task:0/device:TPU:0"]} {
  func.func @first_host() {
    "tf_device.cluster"() ({
      "tf.NoOp"() {_xla_outside_compilation = "0"} : () -> ()
      tf_device.return
    }) {topology = "", device_assignment = []} : () -> ()
    return
  }
}

// -----
// CHECK-LABEL: func @chief_without_tpus
// CHECK-NEXT: "tf_device.launch"() <{device = "/job:chief/device:CPU:0"}>
module attributes {tf.devices = ["/job:w/cpu:0", "/job:chief/cpu:0"]} {
  func.func @chief_without_tpus() {
    "tf_device.cluster"() ({
      "tf.NoOp"() {_xla_outside_compilation = "0"} : () -> ()
      tf_device.return
    }) {} : () -> ()
    return
  }
}

// -----
module attributes {tf.devices = []} {
  func.func @no_host() {
    // expected-error @+1 {{lists no CPU:0}}
    "tf_device.cluster"() ({
      "tf.NoOp"() {_xla_outside_compilation = "0"} : () -> ()
      tf_device.return
    }) {} : () -> ()
    return
  }
}

// -----
// expected-error @+1 {{unsupported 'tf.devices' attribute}}
module attributes {tf.devices = 1} {
  func.func @not_a_list() {
    "tf_device.cluster"() ({
      "tf.NoOp"() {_xla_outside_compilation = "0"} : () -> ()
      tf_device.return
    }) {} : () -> ()
    return
  }
}

// -----
// expected-error @+1 {{at index 1, not a string}}
module attributes {tf.devices = ["/cpu:0", 1]} {
  func.func @not_a_string() {
    "tf_device.cluster"() ({
      "tf.NoOp"() {_xla_outside_compilation = "0"} : () -> ()
      tf_device.return
    }) {} : () -> ()
    return
  }
}

// -----
// expected-error @+1 {{'cpu', not a valid device}}
module attributes {tf.devices = ["cpu"]} {
  func.func @not_a_device() {
    "tf_device.cluster"() ({
      "tf.NoOp"() {_xla_outside_compilation = "0"} : () -> ()
      tf_device.return
    }) {} : () -> ()
    return
  }
}

// -----
module attributes {tf.devices = ["/job:w/replica:0/task:0/device:CPU:0", "/job:w/replica:0/task:0/device:TPU_SYSTEM:0", "/job:w/replica:0/task:0/device:TPU:0"]} {
  func.func @no_topology() {
    // expected-error @+1 {{requires attribute 'topology'}}
    "tf_device.cluster"() ({
      "tf.NoOp"() {_xla_outside_compilation = "0"} : () -> ()
      tf_device.return
    }) {} : () -> ()
    return
  }
}

// -----
module attributes {tf.devices = ["/job:w/replica:0/task:0/device:CPU:0", "/job:w/replica:0/task:0/device:TPU_SYSTEM:0", "/job:w/replica:0/task:0/device:TPU:0"]} {
  func.func @no_assignment() {
    // expected-error @+1 {{requires attribute 'device_assignment'}}
    "tf_device.cluster"() ({
      "tf.NoOp"() {_xla_outside_compilation = "0"} : () -> ()
      tf_device.return
    }) {topology = ""} : () -> ()
    return
  }
}

// -----
module attributes {tf.devices = ["/job:w/replica:0/task:0/device:CPU:0", "/job:w/replica:0/task:0/device:TPU_SYSTEM:0", "/job:w/replica:0/task:0/device:TPU:0"]} {
  func.func @bad_assignment() {
    // expected-error @+1 {{at index 1, not an int}}
    "tf_device.cluster"() ({
      "tf.NoOp"() {_xla_outside_compilation = "0"} : () -> ()
      tf_device.return
    }) {topology = "", device_assignment = [0, ""]} : () -> ()
    return
  }
}

// -----
module attributes {tf.devices = ["/job:w/replica:0/task:0/device:CPU:0", "/job:w/replica:0/task:0/device:TPU_SYSTEM:0", "/job:w/replica:0/task:0/device:TPU:0"]} {
  func.func @assignment_without_topology() {
    // expected-error @+1 {{must not be set when}}
    "tf_device.cluster"() ({
      "tf.NoOp"() {_xla_outside_compilation = "0"} : () -> ()
      tf_device.return
    }) {topology = "", device_assignment = [0]} : () -> ()
    return
  }
}

// -----
module attributes {tf.devices = ["/job:w/replica:0/task:0/device:CPU:0", "/job:w/replica:0/task:0/device:TPU_SYSTEM:0", "/job:w/replica:0/task:0/device:TPU:0"]} {
  func.func @cores_without_topology() {
    // expected-error @+1 {{must be equal to 1, got 2}}
    "tf_device.cluster"() ({
      "tf.NoOp"() {_xla_outside_compilation = "0"} : () -> ()
      tf_device.return
    }) {topology = "", device_assignment = [], num_cores_per_replica = 2} : () -> ()
    return
  }
}

// -----
module attributes {tf.devices = ["/job:w/replica:0/task:0/device:CPU:0", "/job:w/replica:0/task:0/device:TPU_SYSTEM:0", "/job:w/replica:0/task:0/device:TPU:0"]} {
  func.func @truncated_topology() {
    // expected-error @+1 {{failed to parse 'topology'}}
    "tf_device.cluster"() ({
      "tf.NoOp"() {_xla_outside_compilation = "0"} : () -> ()
      tf_device.return
    }) {topology = "\0A\04\01", device_assignment = []} : () -> ()
    return
  }
}

// -----
module attributes {tf.devices = ["/job:w/replica:0/task:0/device:CPU:0", "/job:w/replica:0/task:0/device:TPU_SYSTEM:0", "/job:w/replica:0/task:0/device:TPU:0"]} {
  func.func @other_topology() {
    // expected-error @+1 {{must be 'num_tasks' in 'topology' (2), got 1}}
    "tf_device.cluster"() ({
      "tf.NoOp"() {_xla_outside_compilation = "0"} : () -> ()
      tf_device.return
    }) {topology = "\0A\04\02\01\01\01\10\02\18\01\22\08\00\00\00\00\01\00\00\00", device_assignment = []} : () -> ()
    return
  }
}

// -----
module attributes {tf.devices = ["/job:w/replica:0/task:1/device:TPU_SYSTEM:0", "/job:w/replica:0/task:1/device:TPU:0", "/job:w/replica:0/task:0/device:TPU_SYSTEM:0", "/job:w/replica:0/task:0/device:TPU:0"]} {
  func.func @short_assignment() {
    // expected-error @+1 {{length of 'device_assignment' must be}}
    "tf_device.cluster"() ({
      "tf.NoOp"() {_xla_outside_compilation = "0"} : () -> ()
      tf_device.return
    }) {topology = "\0A\04\02\01\01\01\10\02\18\01\22\08\00\00\00\00\01\00\00\00", device_assignment = [0]} : () -> ()
    return
  }
}

// -----
module attributes {tf.devices = ["/job:w/replica:0/task:1/device:TPU_SYSTEM:0", "/job:w/replica:0/task:1/device:TPU:0", "/job:w/replica:0/task:0/device:TPU_SYSTEM:0", "/job:w/replica:0/task:0/device:TPU:0"]} {
  func.func @no_such_core() {
    // expected-error @+1 {{(0, 1, 0, 0) in 'device_assignment' is outside of mesh shape}}
    "tf_device.cluster"() ({
      "tf.NoOp"() {_xla_outside_compilation = "0"} : () -> ()
      tf_device.return
    }) {topology = "\0A\04\02\01\01\01\10\02\18\01\22\08\00\00\00\00\01\00\00\00", device_assignment = [0, 1, 0, 0]} : () -> ()
    return
  }
}

// -----
module attributes {tf.devices = ["/job:w/replica:0/task:0/device:TPU_SYSTEM:0", "/job:x/device:TPU_SYSTEM:0", "/job:w/replica:0/task:0/device:TPU:0"]} {
  func.func @two_jobs() {
    // expected-error @+1 {{conflicting jobs 'w' and 'x'}}
    "tf_device.cluster"() ({
      "tf.NoOp"() {_xla_outside_compilation = "0"} : () -> ()
      tf_device.return
    }) {topology = "", device_assignment = []} : () -> ()
    return
  }
}

// -----
module attributes {tf.devices = ["/job:w/replica:0/task:0/device:TPU_SYSTEM:0", "/job:w/replica:0/task:1/device:TPU_SYSTEM:0", "/job:w/replica:0/task:0/device:TPU:0"]} {
  func.func @uneven_hosts() {
    // expected-error @+1 {{per host to be 1, got 0}}
    "tf_device.cluster"() ({
      "tf.NoOp"() {_xla_outside_compilation = "0"} : () -> ()
      tf_device.return
    }) {topology = "", device_assignment = []} : () -> ()
    return
  }
}

// -----

module attributes {tf.devices = ["/job:w/replica:0/task:0/device:CPU:0", "/job:w/replica:0/task:0/device:TPU_SYSTEM:0", "/job:w/replica:0/task:0/device:TPU:0"]} {
// CHECK-LABEL: func @result_of_a_vaguer_type
func.func @result_of_a_vaguer_type(%x: tensor<i32>) -> tensor<*xi32> {
  // CHECK-NEXT: %[[HEAD:.*]] = "tf_device.launch"
  // CHECK: %[[CAST:.*]] = "tf.Cast"(%[[HEAD]]) {{.*}} -> tensor<*xi32>
  // CHECK-NEXT: return %[[CAST]]
  %0 = "tf_device.cluster"() ({
    %1 = "tf.Neg"(%x) {_xla_outside_compilation = "host"} : (tensor<i32>) -> tensor<i32>
    tf_device.return %1 : tensor<i32>
  }) {device_assignment = [], num_cores_per_replica = 1, topology = ""} : () -> tensor<*xi32>
  return %0 : tensor<*xi32>
}
}
