// RUN: tfc-opt %s | tfc-opt | FileCheck %s
// RUN: echo 'func.func private @f(!mlrt.other)' | not tfc-opt 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// What was stored while these dialects were unregistered still opens.
// RUN: echo '"mlrt.other"() : () -> !mlrt.other' | tfc-opt --allow-unregistered-dialect | grep -c 'mlrt.other.*mlrt.other'

// UNKNOWN: unknown type: other
// CHECK: tf_mlrt.executeop.device(%arg1) (%arg0) {node_def = "", op_key = 0 : i32} : (!tf_mlrt.tensor) -> !tf_mlrt.tensor
// CHECK: tf_mlrt.map_fn(%arg0, %arg0) {body_fn = @all,
!t = !tf_mlrt.tensor
func.func @all(%x: !t, %device: !tf_mlrt.device) {
  %0 = tf_mlrt.executeop.device(%device) (%x) {node_def = "", op_key = 0 : i32} : (!t) -> !t
  %1 = tf_mlrt.map_fn(%x, %x, ) {body_fn = @all, num_tensor_list_or_flow_in = 1 : i32} : (!t, !t) -> !t
  return
}
