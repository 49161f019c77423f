// RUN: tfc-opt %s --pre-parallel-tf-to-mlrt=use-tpu-host-allocator-for-inputs --tf-mlrt-ifrt-set-tpu-host-allocator --tf-mlrt-rewrite-ifrt-load-variable | FileCheck %s

!f = tensor<f32>
!var = tensor<!tf_type.resource<tensor<f32>>>
!key = tensor<3x!tf_type.string>
!status = tensor<!tf_type.string>

// CHECK: "tf.ReadVariableOp"(%arg0) :
// CHECK: "tf.A"() {tf_mlrt.custom_device = "tpu_host_device"}
// CHECK: tf_mlrt.tf_tpu_compile_and_execute{{.*}}constant_operand_indices = array<i32: 1>
// CHECK: %[[KEY:.*]], %[[FUTURE:.*]] = "tf_mlrt.tf_ifrt_load_variable"(%arg0)
// CHECK: "tf.B"() {tf_mlrt.custom_device = "tpu_host_device"}
// CHECK-NEXT: "tf.C"() :
// CHECK-NEXT: tf.IfrtCall
// CHECK-NEXT: "tf_mlrt.tf_await"(%[[FUTURE]])
func.func @inputs(%v: !var) -> !f {
  %0 = "tf.ReadVariableOp"(%v) : (!var) -> !f
  %1 = "tf.A"() : () -> !f
  %2 = "tf.TPUCompileMlirAndExecute"(%1, %0) {metadata = "", producer_name = "", operandSegmentSizes = array<i32: 2, 0>} : (!f, !f) -> !key
  %key, %value = "tf.IfrtLoadVariable"(%v) : (!var) -> (!status, !f)
  %3 = "tf.B"() : () -> !f
  %4 = "tf.C"() : () -> !status
  "tf.IfrtCall"(%4, %3, %key) {program_id = 1, variable_arg_indices = [0 : i32, 2 : i32]} : (!status, !f, !status) -> ()
  return %value : !f
}
