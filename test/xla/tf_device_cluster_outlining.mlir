// RUN: tfc-opt %s -tf-device-cluster-outlining -split-input-file -verify-diagnostics | FileCheck %s

// CHECK-LABEL: func @nested_captures
// CHECK-NEXT: %[[OUTER:.*]] = "tf.Exp"(%arg0)
// CHECK-NEXT: %[[CALL:.*]] = "tf_device.cluster_func"(%[[OUTER]], %arg0, %arg1) <{func = @nested_captures_0}> {kept} :
// CHECK-NEXT: "tf.AddV2"(%[[CALL]], %[[OUTER]])
// CHECK: func private @nested_captures_0(%arg0: tensor<f32>, %arg1: tensor<f32>, %arg2: tensor<i1>)
// CHECK-NEXT: "tf.IfRegion"(%arg2)
// CHECK-NEXT: "tf.Mul"(%arg0, %arg1)
// CHECK: "tf.Yield"(%arg0)
func.func @nested_captures(%x: tensor<f32>, %p: tensor<i1>) -> tensor<f32> {
  %outer = "tf.Exp"(%x) : (tensor<f32>) -> tensor<f32>
  %0 = "tf_device.cluster"() ({
    %1 = "tf.IfRegion"(%p) ({
      %2 = "tf.Mul"(%outer, %x) : (tensor<f32>, tensor<f32>) -> tensor<f32>
      "tf.Yield"(%2) : (tensor<f32>) -> ()
    }, {
      "tf.Yield"(%outer) : (tensor<f32>) -> ()
    }) {is_stateless = true} : (tensor<i1>) -> tensor<f32>
    tf_device.return %1 : tensor<f32>
  }) {_cluster_outlined_function_name = "nested_captures", kept} : () -> tensor<f32>
  %3 = "tf.AddV2"(%0, %outer) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return %3 : tensor<f32>
}

// -----

// CHECK-LABEL: module @inner
// CHECK: "tf_device.cluster_func"(%arg0) <{func = @_func}> : (tensor<f32>) -> tensor<*xf32>
// CHECK: {{^}}    func.func private @_func(%arg0: tensor<f32>) -> tensor<*xf32>
// CHECK-NEXT: %[[CAST:.*]] = "tf.Cast"(%arg0)
// CHECK-NEXT: return %[[CAST]]
module {
  module @inner {
    func.func @refined_result(%x: tensor<f32>) -> tensor<*xf32> {
      %y = "tf_device.cluster"() ({
        tf_device.return %x : tensor<f32>
      }) : () -> tensor<*xf32>
      return %y : tensor<*xf32>
    }
  }
}

// -----

// CHECK-LABEL: func @inner_first
// CHECK-NEXT: "tf_device.cluster_func"() <{func = @_func_0}>
// CHECK-NEXT: "tf_device.launch"
// CHECK: func private @_func_0()
// CHECK-NEXT: "tf_device.cluster_func"() <{func = @_func}>
func.func @inner_first() {
  "tf_device.cluster"() ({
    "tf_device.cluster"() ({ tf_device.return }) : () -> ()
    tf_device.return
  }) : () -> ()
  "tf_device.launch"() ({ tf_device.return }) {device = "d"} : () -> ()
  return
}
