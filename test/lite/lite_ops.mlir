// RUN: tfc-opt %s -split-input-file -verify-diagnostics | FileCheck %s

// CHECK-LABEL: func @prints
// CHECK-NEXT: tfl.add %arg0, %arg0 {fused_activation_function = "NONE"} : tensor<2xf32>
// CHECK-NEXT: tfl.less(%arg0, %arg0) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xi1>
// CHECK-NEXT: "tfl.concatenation"(%arg0, %arg0) <{axis = 0 : i32, fused_activation_function = "NONE"}>
// CHECK-NEXT: "tfl.softmax"(%arg0) <{beta = 1.000000e+00 : f32}>
func.func @prints(%x: tensor<2xf32>) {
  %0 = "tfl.add"(%x, %x) {fused_activation_function = "NONE"} : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  %1 = "tfl.less"(%x, %x) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xi1>
  %2 = "tfl.concatenation"(%x, %x) {axis = 0 : i32, fused_activation_function = "NONE"} : (tensor<2xf32>, tensor<2xf32>) -> tensor<4xf32>
  %3 = "tfl.softmax"(%x) {beta = 1.0 : f32} : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @f(%p: tensor<i1>) {
  // expected-error @+1 {{number of operands does not match number of results (1 != 0)}}
  "tfl.while"(%p) ({
  ^bb0(%a: tensor<i1>):
    "tfl.yield"(%p) : (tensor<i1>) -> ()
  }, {
  ^bb0(%a: tensor<i1>):
    "tfl.yield"(%p) : (tensor<i1>) -> ()
  }) : (tensor<i1>) -> ()
  return
}

// -----

func.func @f(%p: tensor<i1>) {
  // expected-error @+1 {{does not match number of arguments in body function (1 != 2)}}
  %r = "tfl.while"(%p) ({
  ^bb0(%a: tensor<i1>):
    "tfl.yield"(%p) : (tensor<i1>) -> ()
  }, {
  ^bb0(%a: tensor<i1>, %b: tensor<i1>):
    "tfl.yield"(%p) : (tensor<i1>) -> ()
  }) : (tensor<i1>) -> tensor<i1>
  return
}

// -----

func.func @f(%p: tensor<i1>) {
  // expected-error @+1 {{does not match body function's argument type (tensor<i1> != tensor<2xi1>)}}
  %r = "tfl.while"(%p) ({
  ^bb0(%a: tensor<i1>):
    "tfl.yield"(%p) : (tensor<i1>) -> ()
  }, {
  ^bb0(%a: tensor<2xi1>):
    "tfl.yield"(%p) : (tensor<i1>) -> ()
  }) : (tensor<i1>) -> tensor<i1>
  return
}

// -----

// CHECK-LABEL: func @control_nodes
// CHECK-NEXT: %[[Y:.*]], %[[DONE:.*]] = tfl.control_node controls "tfl.neg"(%arg0)
// CHECK-NEXT: tfl.control_node(%[[DONE]]) {
// CHECK-NEXT: "tfl.yield"(%[[Y]])
// CHECK-NEXT: } {note}
// CHECK-NEXT: "tfl.var_handle"() <{container = "", shared_name = ""}>
// CHECK-NEXT: custom_option = #tfl<const_bytes : "0x6869">
func.func @control_nodes(%x: tensor<f32>) {
  %y, %done = tfl.control_node controls "tfl.neg"(%x) : (tensor<f32>) -> tensor<f32>
  %z, %later = tfl.control_node(%done) { "tfl.yield"(%y) : (tensor<f32>) -> () } {note}
  %v = "tfl.var_handle"() : () -> tensor<!tf_type.resource>
  "tfl.custom"() {custom_code = "A", custom_option = #tfl<const_bytes : "hi">} : () -> ()
  return
}

// -----

func.func @f(%x: tensor<f32>) {
  // expected-error @+1 {{must take no block arguments, and return what it yields}}
  %t = "tfl.control_node"() ({ "tfl.yield"(%x) : (tensor<f32>) -> () }) : () -> !tfl.control
  return
}

// -----

func.func @f(%x: tensor<f32>) {
  // expected-error @+1 {{attribute 'fused_activation_function' failed to satisfy constraint}}
  %0 = tfl.div %x, %x {fused_activation_function = "GELU"} : tensor<f32>
  return
}

// -----

func.func @f(%x: tensor<f32>) {
  // expected-error @+1 {{attribute 'mode' failed to satisfy constraint: #tfl<mirror_pad_attr}}
  %0 = "tfl.mirror_pad"(%x, %x) {mode = "REFLECT"} : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return
}

// -----

// expected-error @+1 {{expected REFLECT or SYMMETRIC}}
func.func private @f() attributes {mode = #tfl<mirror_pad_attr WRAP>}

// -----

func.func @f(%x: tensor<f32>) {
  // expected-error @+1 {{layerStats must be a dense tensor<2xf32>}}
  %0 = "quantfork.stats"(%x) {layerStats = dense<0.0> : tensor<3xf32>} : (tensor<f32>) -> tensor<f32>
  return
}
