// RUN: tfc-opt %s --tf-tpu-host-computation-expansion | FileCheck %s

!f = tensor<f32>

// CHECK: "tf.Identity"(%arg0) {_xla_outside_compilation = ""}
// CHECK: "tf.Identity"(%arg0) :
func.func @only_for_the_host(%x: !f) {
  "tf_device.cluster"() ({
    %0 = "tf.Identity"(%x) : (!f) -> !f
    %shared = "tf.Identity"(%x) : (!f) -> !f
    "tf.A"(%0, %shared) {_xla_outside_compilation = "h"} : (!f, !f) -> ()
    "tf.B"(%shared) : (!f) -> ()
    tf_device.return
  }) : () -> ()
  return
}
