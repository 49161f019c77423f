!f = tensor<f32>
!var = tensor<!tf_type.resource<tensor<f32>>>
!flag = tensor<i1>
!key = tensor<3x!tf_type.string>
!status = tensor<!tf_type.string>

// RUN: tfc-opt %s --tf-tpu-variable-runtime-reformatting > %t && FileCheck %s < %t
// RUN: tfc-opt %s --tf-tpu-variable-runtime-reformatting | diff - %t
// RUN: sed 's/devices = {[^}]*}/other/' %s | tfc-opt --tf-tpu-variable-runtime-reformatting | FileCheck %s --check-prefix=UNPLACED

// CHECK-COUNT-2: shared_name = "VariablesFormatState_
// CHECK: metadata = "\0A\04\18\020\02\0A\02\18\02"
// CHECK: tf_device.replicate({{.*}}] as %[[STATE:[^:]*]]: tensor<!tf_type.resource<tensor<2x!tf_type.string>>>)
// CHECK: "tf.TPUReshardVariables"(%{{[^,]*}}, %{{[^,]*}}#1, %[[STATE]])
// CHECK: tf.TPUExecuteAndUpdateVariables
// CHECK: tf_device.replicate([%arg0, %arg1] as
// CHECK: tf.TPUReshardVariables
// UNPLACED: metadata = "\0A\02\18\02\0A\02\18\02"
func.func @loop(%a: !var, %b: !var, %read_too: !var, %d: !var, %go: !flag) {
  "tf.WhileRegion"() ({ "tf.Yield"(%go) : (!flag) -> () }, {
    %x = "tf.ReadVariableOp"(%read_too) : (!var) -> !f
    %program:2 = "tf_device.launch"() ({
      %0:2 = "tf._TPUCompileMlir"() {metadata = "\0A\02\18\02\0A\02\18\02", mlir_module = ""} : () -> (!status, !key)
      tf_device.return %0#0, %0#1 : !status, !key
    }) {device = "CPU"} : () -> (!status, !key)
    tf_device.replicate([%a, %b] as %v: !var, [%read_too, %d] as %w: !var) {n = 2 : i32, _mirrored_variable_indices = [0, 1], devices = {TPU_REPLICATED_CORE_0 = ["a", "b"]}} {
      "tf_device.launch"() ({
        "tf.TPUExecuteAndUpdateVariables"(%v, %w, %program#1) {device_var_reads_indices = [0, 1], device_var_updates_indices = [0, 1]} : (!var, !var, !key) -> ()
        tf_device.return
      }) {device = "TPU_REPLICATED_CORE_0"} : () -> ()
    }
    "tf.Yield"() : () -> ()
  }) {is_stateless = false} : () -> ()
  return
}
