// RUN: tfc-opt %s -split-input-file -verify-diagnostics | FileCheck %s

// CHECK-LABEL: func @prints
// CHECK-NEXT: tfl.add %arg0, %arg0 {fused_activation_function = "NONE"} : tensor<2xf32>
// CHECK-NEXT: tfl.less(%arg0, %arg0) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xi1>
// CHECK-NEXT: "tfl.concatenation"(%arg0, %arg0) <{axis = 0 : i32, fused_activation_function = "NONE"}>
// CHECK-NEXT: "tfl.softmax"(%arg0) {beta = 1.000000e+00 : f32}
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
