// RUN: tfc-opt %s --emit=tflite | tfc-opt | FileCheck %s
// RUN: tfc-translate -mlir-to-tflite-flatbuffer -emit-select-tf-ops -emit-custom-ops -use-buffer-offset %s \
// RUN:   | tfc-opt -symbol-dce | FileCheck %s

// CHECK: tfl.metadata = {min_runtime_version = "2.5.0\00{{.*}}", note = "\00\FF"}
module attributes {tf_saved_model.semantics, tfl.metadata = {note = "\00\FF"}} {
  // CHECK-LABEL: func.func @main(%arg0: tensor<2xf32> {tf_saved_model.index_path = ["x"]}
  // CHECK-SAME: tf.entry_function = {inputs = "in", outputs = "out"}
  func.func @main(%x: tensor<2xf32> {tf_saved_model.index_path = ["x"]}) -> (tensor<2xf32> {tf_saved_model.index_path = ["y"]})
      attributes {tf.entry_function = {inputs = "in", outputs = "out"}, tf_saved_model.exported_names = ["run"]} {
    // CHECK-NEXT: "tfl.call_once"() <{session_init_function = "constants"}> {tfl.init = @constants}
    "tfl.call_once"() {session_init_function = "constants", tfl.init = @constants} : () -> ()
    // CHECK-NEXT: %[[SUM:.*]], %[[DONE:.*]] = tfl.control_node controls "tfl.add"(%arg0, %arg0)
    %sum, %done = tfl.control_node controls "tfl.add"(%x, %x) {fused_activation_function = "RELU6"} : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32> loc("sum")
    // CHECK-NEXT: "tfl.neg"(%[[SUM]])
    %negated = "tfl.neg"(%sum) : (tensor<2xf32>) -> tensor<2xf32> loc("negated")
    // CHECK-NEXT: "quantfork.stats"({{.*}}) <{axis = 0 : i64, axisStats = dense<{{..}}-1.000000e+00, 1.000000e+00], [0
    %seen = "quantfork.stats"(%negated) {layerStats = dense<0.0> : tensor<2xf32>, axisStats = dense<[[-1.0, 1.0], [0.0, 2.0]]> : tensor<2x2xf32>, axis = 0} : (tensor<2xf32>) -> tensor<2xf32>
    // CHECK-NEXT: tfl.control_node(%[[DONE]]) controls "tfl.custom"({{.*}}) <{custom_code = "FlexErf"
    %erf, %later = tfl.control_node(%done) controls "tf.Erf"(%seen) : (tensor<2xf32>) -> tensor<2xf32>
    // The map {n: 2}.
    // CHECK-NEXT: custom_code = "Mine", custom_option = #tfl<const_bytes : "0x6E0001030101010204022401">
    %mine = "tf.Mine"(%erf) {n = 2, device = ""} : (tensor<2xf32>) -> tensor<2xf32>
    // CHECK-NEXT: "tfl.while"
    // CHECK: func.call @more(%arg1)
    // CHECK: func.call @step(%arg1)
    %looped = "tfl.while"(%mine) ({
    ^bb0(%a: tensor<2xf32>):
      %go = func.call @more(%a) : (tensor<2xf32>) -> tensor<i1>
      "tfl.yield"(%go) : (tensor<i1>) -> ()
    }, {
    ^bb0(%a: tensor<2xf32>):
      %b = func.call @step(%a) : (tensor<2xf32>) -> tensor<2xf32>
      "tfl.yield"(%b) : (tensor<2xf32>) -> ()
    }) : (tensor<2xf32>) -> tensor<2xf32>
    // CHECK: "tf.If"({{.*}}) <{else_branch = @states, is_stateless = false, then_branch = @step}>
    %true = arith.constant dense<true> : tensor<i1>
    %chosen = "tfl.if"(%true) ({
      %b = func.call @step(%looped) : (tensor<2xf32>) -> tensor<2xf32>
      "tfl.yield"(%b) : (tensor<2xf32>) -> ()
    }, {
      %b = func.call @states(%looped) : (tensor<2xf32>) -> tensor<2xf32>
      "tfl.yield"(%b) : (tensor<2xf32>) -> ()
    }) : (tensor<i1>) -> tensor<2xf32>
    return %chosen : tensor<2xf32>
  }

  func.func private @more(%x: tensor<2xf32>) -> tensor<i1> {
    %false = "tf.Const"() {value = dense<false> : tensor<i1>} : () -> tensor<i1>
    return %false : tensor<i1>
  }

  // One constant is read with two ranges.
  // CHECK-LABEL: func.func private @step
  // CHECK-NEXT: %[[NARROW:.*]] = "tfl.pseudo_qconst"() <{qtype = tensor<2x!quant.uniform<i8<-127:127>:f32, 5.0
  // CHECK-NEXT: %[[WIDE:.*]] = "tfl.pseudo_qconst"() <{qtype = tensor<2x!quant.uniform<i8:f32, 5.0
  // CHECK-NEXT: "tfl.prelu"(%[[WIDE]], %[[NARROW]])
  // CHECK-NEXT: "tfl.squeeze"({{.*}}) <{squeeze_dims = [0, -1]}>
  func.func private @step(%x: tensor<2xf32>) -> tensor<2xf32> {
    %w = "tfl.pseudo_qconst"() {qtype = tensor<2x!quant.uniform<i8:f32, 0.5>>, value = dense<[1, -2]> : tensor<2xi8>} : () -> tensor<2x!quant.uniform<i8:f32, 0.5>>
    %0 = "tfl.prelu"(%w, %w) : (tensor<2x!quant.uniform<i8:f32, 0.5>>, tensor<2x!quant.uniform<i8:f32, 0.5>>) -> tensor<2xf32>
    %1 = "tfl.squeeze"(%0) {squeeze_dims = [0, -1]} : (tensor<2xf32>) -> tensor<2xf32>
    return %1 : tensor<2xf32>
  }

  // Each state gets a tensor of its own, apart from the ordinary use.
  // CHECK-LABEL: func.func private @states
  // CHECK-NEXT: %[[BIAS:.*]] = "tfl.pseudo_const"() <{value = dense<0.000000e+00> : tensor<2xf32>}> :
  // CHECK-NEXT: %[[ONE:.*]] = "tfl.pseudo_const"{{.*}} {tfl.is_variable}
  // CHECK-NEXT: "tfl.svdf"(%arg0, %arg0, %arg0, %[[BIAS]], %[[ONE]])
  // CHECK-NEXT: %[[NONE:.*]] = "tfl.no_value"
  // CHECK-NEXT: %[[OTHER:.*]] = "tfl.pseudo_const"{{.*}} {tfl.is_variable}
  // CHECK-NEXT: "tfl.svdf"({{.*}}, %[[NONE]], %[[OTHER]])
  func.func private @states(%x: tensor<2xf32>) -> tensor<2xf32> {
    %zero = arith.constant dense<0.0> : tensor<2xf32>
    %none = "tfl.no_value"() {value} : () -> none
    %0 = "tfl.svdf"(%x, %x, %x, %zero, %zero) {fused_activation_function = "NONE", rank = 1 : i32} : (tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
    %1 = "tfl.svdf"(%0, %x, %x, %none, %zero) {fused_activation_function = "NONE", rank = 1 : i32} : (tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, none, tensor<2xf32>) -> tensor<2xf32>
    return %1 : tensor<2xf32>
  }

  // CHECK-LABEL: func.func private @constants
  // CHECK-NEXT: dense<[-8, 7, 1]> : tensor<3xi4>
  // CHECK-NEXT: dense<-3> : tensor<5xi4>
  // CHECK-NEXT: dense<["", "ab"]> : tensor<2x!tf_type.string>
  // CHECK-NEXT: #tf_type<tensor_proto : "0x{{.*}}"> : tensor<complex<f32>>
  // CHECK-NEXT: dense<[1, 2]> : tensor<2xi16>
  // CHECK-NEXT: dense<> : tensor<0x3xui8>
  // CHECK-NEXT: compressed_data = dense<[1.000000e+00, 2.000000e+00]>{{.*}} dim_metadata = <format = DENSE, dense_size = 1, segments = [], indices = []>, <format = SPARSE_CSR, dense_size = 0, segments = [0, 2], indices = [3, 300]>>
  func.func private @constants() {
    %0 = arith.constant dense<[-8, 7, 1]> : tensor<3xi4>
    %1 = arith.constant dense<-3> : tensor<5xi4>
    %2 = "tfl.pseudo_const"() {value = dense<["", "ab"]> : tensor<2x!tf_type.string>} : () -> tensor<2x!tf_type.string>
    %3 = "tfl.pseudo_const"() {value = dense<(1.0, 2.0)> : tensor<complex<f32>>} : () -> tensor<complex<f32>>
    %4 = arith.constant dense_resource<blob> : tensor<2xi16>
    %5 = "tfl.pseudo_const"() {value = dense<> : tensor<0x3xui8>} : () -> tensor<0x3xui8>
    %6 = "tfl.pseudo_sparse_const"() {compressed_data = dense<[1.0, 2.0]> : tensor<2xf32>, value = dense<0.0> : tensor<1x400xf32>,
      s_param = #tfl.sparsity_parameter<traversal_order = [0, 1], block_map = [], dim_metadata = #tfl.dimension_metadata<format = DENSE, dense_size = 1, segments = [], indices = []>, <format = SPARSE_CSR, dense_size = 0, segments = [0, 2], indices = [3, 300]>>} : () -> tensor<1x400xf32>
    "tfl.custom"(%0, %1, %2, %3, %4, %5, %6) {custom_code = "Keep", custom_option = #tfl<const_bytes : "0x01">} : (tensor<3xi4>, tensor<5xi4>, tensor<2x!tf_type.string>, tensor<complex<f32>>, tensor<2xi16>, tensor<0x3xui8>, tensor<1x400xf32>) -> ()
    return
  }
}
{-# dialect_resources: {builtin: {blob: "0x0200000001000200"}} #-}
