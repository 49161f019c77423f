// RUN: tfc-opt %s -tf-shape-inference | FileCheck %s

// CHECK-LABEL: func @main
// CHECK: call @callee(%{{.*}}) {note = @other} : (tensor<*xf32>) -> tensor<*xf32>
func.func @main(%x: tensor<f32>) {
  %0 = "tf.Identity"(%x) : (tensor<f32>) -> tensor<*xf32>
  %1 = call @callee(%0) {note = @other} : (tensor<*xf32>) -> tensor<*xf32>
  return
}

// CHECK: func private @callee(%arg0: tensor<*xf32>) -> tensor<*xf32>
func.func private @callee(%x: tensor<*xf32>) -> tensor<*xf32> {
  %0 = "tf.Const"() <{value = dense<1.0> : tensor<f32>}> : () -> tensor<*xf32>
  return %0 : tensor<*xf32>
}

func.func private @other()
