// RUN: tfc-opt %s -split-input-file -verify-diagnostics

func.func @f(%x: tensor<2xf32>, %p: tensor<i1>, %c: !tf_executor.control) {
  tf_executor.graph {
    // expected-error @+1 {{unallowed inside a tf_executor.graph region}}
    "tf.NoOp"() : () -> ()
  }
  return
}
// -----
func.func @f() {
  // expected-error @+1 {{expects parent op 'tf_executor.graph'}}
  %0 = tf_executor.ControlTrigger
  return
}
// -----
func.func @f(%x: tensor<2xf32>, %p: tensor<i1>, %c: !tf_executor.control) {
  // expected-error @+1 {{operand #0 type mismatch graph results ('tensor<?xf32>' != 'tensor<2xf32>')}}
  %0 = "tf_executor.graph"() ({tf_executor.fetch %x : tensor<2xf32>}) : () -> tensor<?xf32>
  return
}
// -----
func.func @f(%x: tensor<2xf32>, %p: tensor<i1>, %c: !tf_executor.control) {
  tf_executor.graph {
    // expected-error @+2 {{found non-control operand #1 after control operand}}
    // expected-error @+1 {{all control inputs must appear after any non-control input}}
    tf_executor.fetch %c, %x : !tf_executor.control, tensor<2xf32>
  }
  return
}
// -----
func.func @f(%x: tensor<2xf32>, %p: tensor<i1>, %c: !tf_executor.control) {
  tf_executor.graph {
    // expected-error @+1 {{has 1 operand, but island returns 0}}
    %0 = "tf_executor.island"() ({tf_executor.yield %x : tensor<2xf32>}) : () -> !tf_executor.control
  }
  return
}
// -----
func.func @f(%x: tensor<2xf32>, %p: tensor<i1>, %c: !tf_executor.control) {
  tf_executor.graph {
    // expected-error @+1 {{data operand must be broadcastable to false result}}
    %0:3 = tf_executor.Switch %x, %p : (tensor<2xf32>, tensor<i1>) -> (tensor<2xf32>, tensor<3xf32>, !tf_executor.control)
  }
  return
}
// -----
func.func @f(%x: tensor<2xf32>, %p: tensor<i1>, %c: !tf_executor.control) {
  tf_executor.graph {
    // expected-error @+1 {{expects two data operands, or a function type}}
    %0:3 = tf_executor.Merge %x : tensor<2xf32>
  }
  return
}
// -----
func.func @f(%x: tensor<2xf32>, %p: tensor<i1>, %c: !tf_executor.control) {
  tf_executor.graph {
    // expected-error @+1 {{expects a positive number of outputs}}
    %0 = tf_executor._SwitchN %x, %p of 0 : tensor<2xf32>
  }
  return
}
// -----
func.func @f(%x: tensor<2xf32>, %p: tensor<i1>, %c: !tf_executor.control) {
  tf_executor.graph {
    // expected-error @+1 {{has too many outputs}}
    %0 = tf_executor._SwitchN %x, %p of 99999999999 : tensor<2xf32>
  }
  return
}
// -----
func.func @f(%x: tensor<2xf32>, %p: tensor<i1>, %c: !tf_executor.control) {
  tf_executor.graph {
    // expected-error @+1 {{expects a single user for produced token}}
    %0:3 = tf_executor.NextIteration.Source : tensor<2xf32>
  }
  return
}
// -----
func.func @f(%r: tensor<!tf_type.resource>) {
  tf_executor.graph {
    // expected-error @+1 {{data operand must be broadcastable to result}}
    %0:2 = tf_executor.Enter %r frame "f" : (tensor<!tf_type.resource>) -> (tensor<!tf_type.variant>, !tf_executor.control)
  }
  return
}
