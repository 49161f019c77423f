// RUN: tfc-opt %s --prepare-tpu-computation-for-tf-export --split-input-file --verify-diagnostics | FileCheck %s

!f = tensor<f32>

// CHECK: @main(%arg0: tensor<f32>, %arg1: tensor<f32>)
// CHECK-NEXT: %[[SHARDED:.*]] = "tf.XlaSharding"(%arg0)
// CHECK-NEXT: "tf.XlaSendToHost"(%[[SHARDED]]) <{key = "k_dtoh_0"}> {_xla_original_oc_node_name = [[SEND:.*]], _xla_token_input_nodes = ["_xla_token_arg_node"]}
// CHECK-NEXT: "tf.XlaHostCompute"(%arg1) {{.*}}shape_inference_graph = @host_func{{.*}}_xla_token_input_nodes = [[[SEND]]]
// CHECK: @host_func
// CHECK: %[[IN:.*]] = "tf._XlaRecvAtHost"{{.*}}key = "s"
// CHECK: "tf._XlaSendFromHost"(%[[IN]], {{.*}}key = "r"
func.func @main(%x: !f {mhlo.sharding = "\08\01"}, %y: !f {mhlo.sharding = ""}) {
  "tf.XlaSendToHost"(%x) {key = "k"} : (!f) -> ()
  %0 = "tf._XlaHostComputeMlir"(%y) {send_key = "s", recv_key = "r", host_mlir_module = "func.func @host_func(%a: tensor<f32>) -> tensor<f32> { return %a : tensor<f32> }"} : (!f) -> !f
  return
}

// -----

!f = tensor<f32>

func.func @in_a_launch(%x: !f) {
  // expected-error @+1 {{does not support subcomputations with tf/xla communication ops}}
  "tf_device.launch"() ({ "tf.XlaSendToHost"(%x) {key = "k"} : (!f) -> () tf_device.return }) {device = "TPU"} : () -> ()
  return
}
