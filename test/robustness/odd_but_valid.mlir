// Each of these passes has to leave valid IR, which the driver checks.
// RUN: tfc-opt %s -tf-device-attribute-to-launch -tf-tpu-cleanup-cluster-attributes -xla-legalize-tf | FileCheck %s

// CHECK-LABEL: func @placed_branch
// CHECK-NEXT: "tf_device.launch"
// CHECK-NEXT: "tf.Work"
// CHECK: }) : () -> ()
// CHECK-NEXT: "tf.Jump"()[^bb1] {device = "/CPU:0"}
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: "tf.Stop"() {device = "/CPU:0"}
func.func @placed_branch() {
  "tf.Work"() {device = "/CPU:0"} : () -> ()
  "tf.Jump"()[^bb1] {device = "/CPU:0"} : () -> ()
^bb1:
  "tf.Stop"() {device = "/CPU:0"} : () -> ()
}

// CHECK-LABEL: func @required_device
// CHECK: batch_function{{.*}}device{{.*}}"d"
func.func @required_device(%x: !tfrt_fallback.tf_tensor) {
  "tf_device.cluster"() ({
    %0 = "tfrt_fallback_async.batch_function"(%x) <{device = "d", f = @placed_branch, op_attrs = []}> {_class = []} : (!tfrt_fallback.tf_tensor) -> !tfrt_fallback.tf_tensor
    tf_device.return
  }) : () -> ()
  return
}

// CHECK-LABEL: func @branch_of_another_rank
// CHECK: "tf.IfRegion"(%arg0)
// CHECK: "tf.Yield"({{.*}}) : (tensor<*xf32>)
func.func @branch_of_another_rank(%c: tensor<i1>, %x: tensor<2xf32>, %y: tensor<3x3xf16>) -> tensor<2xf32> {
  %vague = "tf.Cast"(%y) : (tensor<3x3xf16>) -> tensor<*xf32>
  %0 = "tf.IfRegion"(%c) <{is_stateless = true}> ({
    "tf.Yield"(%x) : (tensor<2xf32>) -> ()
  }, {
    "tf.Yield"(%vague) : (tensor<*xf32>) -> ()
  }) : (tensor<i1>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// CHECK-LABEL: func @constant_of_other_elements
// CHECK: mhlo.divide
func.func @constant_of_other_elements(%x: tensor<8xf32>) -> tensor<8xf32> {
  %0 = "tfl.pseudo_const"() <{value = dense<1> : tensor<i8>}> : () -> tensor<f32>
  %1 = "tf.RealDiv"(%0, %x) : (tensor<f32>, tensor<8xf32>) -> tensor<8xf32>
  return %1 : tensor<8xf32>
}
