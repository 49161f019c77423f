// RUN: tfc-opt %s --tf-tpu-dynamic-layout-pass | FileCheck %s

!f = tensor<f32>
!key = tensor<3x!tf_type.string>
!status = tensor<!tf_type.string>

// CHECK: metadata = "\0A\04\18\01H\01\0A\02\18\01"
// CHECK: %[[LAYOUT:.*]] = "tf.TPUGetLayoutOp"({{.*}}index = 0
// CHECK: %[[COPY:.*]] = "tf.TPUCopyWithLayout"(%{{.*}}, %[[LAYOUT]]) {device = "TPU"}
// CHECK-NOT: tf.TPUCopyWithLayout
// CHECK: "tf.TPUExecute"(%[[COPY]],
func.func @fed(%cpu: tensor<!tf_type.resource> {tf.device = "/CPU:0"}, %tpu: tensor<!tf_type.resource> {tf.device = "/device:TPU:0"}) {
  %program:2 = "tf_device.launch"() ({
    %0:2 = "tf._TPUCompileMlir"() {metadata = "\0A\02\18\01\0A\02\18\01", mlir_module = ""} : () -> (!status, !key)
    tf_device.return %0#0, %0#1 : !status, !key
  }) {device = "CPU"} : () -> (!status, !key)
  %x = "tf.IteratorGetNext"(%cpu) : (tensor<!tf_type.resource>) -> !f
  %y = "tf.IteratorGetNext"(%tpu) : (tensor<!tf_type.resource>) -> !f
  "tf_device.launch"() ({ "tf.TPUExecute"(%x, %y, %program#1) : (!f, !f, !key) -> () tf_device.return }) {device = "TPU"} : () -> ()
  return
}
