// RUN: tfc-opt %s -tf-verify-for-export -split-input-file -verify-diagnostics | FileCheck %s

// CHECK: func @exportable
func.func @exportable(%x: tensor<f32>, %p: tensor<i1>) {
  tf_executor.graph {
    %no, %yes, %c0 = tf_executor.Switch %x, %p : tensor<f32>
    %neg, %c1 = tf_executor.island wraps "tf.Neg"(%yes) : (tensor<f32>) -> tensor<f32>
  }
  return
}

// -----

module {
  module @nested {
    // expected-error @+1 {{functions must be of a single Graph with single op Islands: only single block functions are supported}}
    func.func private @declaration()
  }
}

// -----

func.func @functional() {
  // expected-error @+1 {{first op in function is not a tf_executor.graph}}
  "tf.NoOp"() : () -> ()
  return
}

// -----

// expected-error @+1 {{function does not only contain a single tf_executor.graph}}
func.func @more_than_a_graph() {
  tf_executor.graph {}
  "tf.NoOp"() : () -> ()
  return
}

// -----

func.func @island_drops_a_result(%x: tensor<f32>) {
  tf_executor.graph {
    // expected-error @+1 {{tf_executor.island must perfectly wrap a single op}}
    %c = tf_executor.island {
      %0 = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
    }
  }
  return
}
