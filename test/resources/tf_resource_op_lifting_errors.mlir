// RUN: tfc-opt %s -tf-resource-op-lifting -split-input-file -verify-diagnostics

!v = tensor<!tf_type.resource>
func.func @new_handle(%a: !v, %b: !v, %p: tensor<i1>) {
  "tf_device.cluster"() ({
    // expected-error @+1 {{result #0 not tied to function argument for branch @other}}
    %0 = "tf.If"(%p, %a, %b) {then_branch = @first, else_branch = @other, is_stateless = false} : (tensor<i1>, !v, !v) -> !v
    tf_device.return
  }) : () -> ()
  return
}
func.func private @first(%a: !v, %b: !v) -> !v {
  return %a : !v
}
func.func private @other(%a: !v, %b: !v) -> !v {
  %c = "tf.Opaque"() : () -> !v
  return %c : !v
}

// -----

!v = tensor<!tf_type.resource>
func.func @either_handle(%a: !v, %b: !v, %p: tensor<i1>) {
  "tf_device.cluster"() ({
    // expected-error @+1 {{result #0 is not tied to the same argument across all branches}}
    %0 = "tf.If"(%p, %a, %b) {then_branch = @first, else_branch = @other, is_stateless = false} : (tensor<i1>, !v, !v) -> !v
    tf_device.return
  }) : () -> ()
  return
}
func.func private @first(%a: !v, %b: !v) -> !v {
  return %a : !v
}
func.func private @other(%a: !v, %b: !v) -> !v {
  return %b : !v
}

// -----

!v = tensor<!tf_type.resource>
func.func @swapped(%a: !v, %b: !v, %p: tensor<i1>) {
  "tf_device.cluster"() ({
    // expected-error @+1 {{Result #0 is tied to argument #1}}
    %0:2 = "tf.While"(%a, %b) {body = @swap, cond = @test, is_stateless = false} : (!v, !v) -> (!v, !v)
    tf_device.return
  }) : () -> ()
  return
}
func.func private @swap(%a: !v, %b: !v) -> (!v, !v) {
  return %b, %a : !v, !v
}
func.func private @test(%a: !v, %b: !v) -> tensor<i1> {
  %p = "tf.Opaque"() : () -> tensor<i1>
  return %p : tensor<i1>
}

// -----

!v = tensor<!tf_type.resource>
func.func @either_capture(%a: !v, %b: !v, %p: tensor<i1>) {
  "tf_device.cluster"() ({
    // expected-error @+1 {{Result #0 not tied to the same capture across all regions}}
    %0 = "tf.IfRegion"(%p) ({
      "tf.Yield"(%a) : (!v) -> ()
    }, {
      "tf.Yield"(%b) : (!v) -> ()
    }) {is_stateless = false} : (tensor<i1>) -> !v
    tf_device.return
  }) : () -> ()
  return
}

// -----

!v = tensor<!tf_type.resource>
func.func @replaced_in_loop(%a: !v, %b: !v, %p: tensor<i1>) {
  "tf_device.cluster"() ({
    // expected-error @+1 {{Result #0 is not tied to arg #0 of the body}}
    %0 = "tf.WhileRegion"(%a) ({
    ^bb0(%c: !v):
      "tf.Yield"(%p) : (tensor<i1>) -> ()
    }, {
    ^bb0(%c: !v):
      "tf.Yield"(%b) : (!v) -> ()
    }) {is_stateless = false} : (!v) -> !v
    tf_device.return
  }) : () -> ()
  return
}

// -----

!v = tensor<!tf_type.resource>
func.func @writing_condition(%a: !v, %b: !v, %p: tensor<i1>) {
  "tf_device.cluster"() ({
    // expected-error @+1 {{found resource write in loop condition.}}
    %0 = "tf.WhileRegion"(%a) ({
    ^bb0(%c: !v):
      "tf.AssignVariableOp"(%c, %p) : (!v, tensor<i1>) -> ()
      "tf.Yield"(%p) : (tensor<i1>) -> ()
    }, {
    ^bb0(%c: !v):
      "tf.Yield"(%c) : (!v) -> ()
    }) {is_stateless = false} : (!v) -> !v
    tf_device.return
  }) : () -> ()
  return
}

// -----

!v = tensor<!tf_type.resource>
func.func @callee_makes_handle(%a: !v, %b: !v, %p: tensor<i1>) {
  "tf_device.cluster"() ({
    %0 = "tf.PartitionedCall"(%a, %b) {f = @make, config = "", config_proto = "", executor_type = ""} : (!v, !v) -> !v
    tf_device.return
  }) : () -> ()
  return
}
// expected-error @+1 {{unsupported function call: resource return value does not alias an input.}}
func.func private @make(%a: !v, %b: !v) -> !v {
  %c = "tf.Opaque"() : () -> !v
  return %c : !v
}

// -----

!v = tensor<!tf_type.resource>
func.func @nested_symbol(%a: !v, %b: !v, %p: tensor<i1>) {
  "tf_device.cluster"() ({
    // expected-error @+1 {{resource lifting does not support call with nested references.}}
    %0 = "tf.PartitionedCall"(%a, %b) {f = @inner::@first, config = "", config_proto = "", executor_type = ""} : (!v, !v) -> !v
    tf_device.return
  }) : () -> ()
  return
}
module @inner {
func.func @first(%a: !v, %b: !v) -> !v {
  return %a : !v
}
}

// -----

!v = tensor<!tf_type.resource>
func.func @several_blocks(%a: !v, %b: !v, %p: tensor<i1>) {
  "tf_device.cluster"() ({
    // expected-error @+1 {{cannot lift resources out of @first, which is not one block that returns}}
    %0 = "tf.PartitionedCall"(%a, %b) {f = @first, config = "", config_proto = "", executor_type = ""} : (!v, !v) -> !v
    tf_device.return
  }) : () -> ()
  return
}
func.func private @first(%a: !v, %b: !v) -> !v {
  return %b : !v
^other:
  return %a : !v
}

// -----

!v = tensor<!tf_type.resource>
func.func @handle_as_value(%a: !v, %b: !v, %p: tensor<i1>) {
  "tf_device.cluster"() ({
    // expected-error @+1 {{does not agree with its function on which values are resources}}
    %0 = "tf.PartitionedCall"(%a, %b) {f = @first, config = "", config_proto = "", executor_type = ""} : (!v, !v) -> tensor<f32>
    tf_device.return
  }) : () -> ()
  return
}
func.func private @first(%a: !v, %b: !v) -> !v {
  return %a : !v
}

// -----

func.func @contradiction(%a: tensor<!tf_type.resource>) -> tensor<?x!tf_type.resource> {
  // expected-error @+1 {{gives a handle of type 'tensor<!tf_type.resource>' as result #0 of type 'tensor<?x!tf_type.resource>'}}
  %0 = "tf_device.cluster"() ({
    %1 = "tf.Cast"(%a) : (tensor<!tf_type.resource>) -> tensor<*x!tf_type.resource>
    tf_device.return %1 : tensor<*x!tf_type.resource>
  }) : () -> tensor<?x!tf_type.resource>
  return %0 : tensor<?x!tf_type.resource>
}
