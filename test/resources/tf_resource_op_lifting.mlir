// RUN: tfc-opt %s -tf-resource-op-lifting | FileCheck %s

!v = tensor<!tf_type.resource<tensor<i32>>>
!t = tensor<i32>

// CHECK-LABEL: func @keeps_the_last_value(
// CHECK-NEXT: %[[OLD:.*]] = "tf.ReadVariableOp"(%arg0)
// CHECK-NEXT: %[[OUT:.*]]:2 = "tf_device.cluster"
// CHECK-NEXT: %[[TRUE:.*]] = "tf.Const"() <{value = dense<true>
// CHECK-NEXT: %[[NEG:.*]] = "tf.Neg"(%[[OLD]])
// CHECK-NEXT: %[[ABS:.*]] = "tf.Abs"(%[[NEG]])
// CHECK-NEXT: tf_device.return %[[TRUE]], %[[ABS]]
// CHECK: "tf.AssignVariableOp"(%arg0, %[[OUT]]#1)
func.func @keeps_the_last_value(%v: !v) -> tensor<i1> {
  %r = "tf_device.cluster"() ({
    %ready = "tf.VarIsInitializedOp"(%v) : (!v) -> tensor<i1>
    %same = "tf.Identity"(%v) : (!v) -> !v
    %0 = "tf.ReadVariableOp"(%same) : (!v) -> !t
    %local = "tf.MlirLocalVarOp"() : () -> !v
    "tf.AssignVariableOp"(%local, %0) : (!v, !t) -> ()
    %1 = "tf.Neg"(%0) : (!t) -> !t
    "tf.AssignVariableOp"(%v, %1) : (!v, !t) -> ()
    %2 = "tf.ReadVariableOp"(%same) : (!v) -> !t
    %3 = "tf.Abs"(%2) : (!t) -> !t
    "tf.AssignVariableOp"(%same, %3) : (!v, !t) -> ()
    tf_device.return %ready : tensor<i1>
  }) : () -> tensor<i1>
  return %r : tensor<i1>
}

// CHECK-LABEL: func @update_in_between(
// CHECK-NEXT: "tf_device.cluster"
// CHECK-NEXT: "tf.AssignVariableOp"
// CHECK-NEXT: "tf.AssignAddVariableOp"
// CHECK-NEXT: %[[NEW:.*]] = "tf.ReadVariableOp"
// CHECK-NEXT: tf_device.return %[[NEW]]
func.func @update_in_between(%v: !v, %x: !t) -> !t {
  %r = "tf_device.cluster"() ({
    "tf.AssignVariableOp"(%v, %x) : (!v, !t) -> ()
    "tf.AssignAddVariableOp"(%v, %x) : (!v, !t) -> ()
    %0 = "tf.ReadVariableOp"(%v) : (!v) -> !t
    tf_device.return %0 : !t
  }) : () -> !t
  return %r : !t
}

// CHECK-LABEL: func @opened_twice(
// CHECK: tf_device.return %arg0, %arg0
func.func @opened_twice(%x: !t) -> !t {
  %a = "tf.VarHandleOp"() {container = "", shared_name = "w"} : () -> !v
  %b = "tf.VarHandleOp"() {container = "", shared_name = "w"} : () -> !v
  %r = "tf_device.cluster"() ({
    "tf.AssignVariableOp"(%a, %x) : (!v, !t) -> ()
    %0 = "tf.ReadVariableOp"(%b) : (!v) -> !t
    tf_device.return %0 : !t
  }) : () -> !t
  return %r : !t
}

// CHECK-LABEL: func @read_in_a_launch(
// CHECK-NEXT: "tf_device.cluster"
// CHECK-NEXT: "tf.AssignVariableOp"
// CHECK-NEXT: "tf_device.launch"
// CHECK-NEXT: "tf.ReadVariableOp"
func.func @read_in_a_launch(%v: !v, %x: !t) -> !t {
  %r = "tf_device.cluster"() ({
    "tf.AssignVariableOp"(%v, %x) : (!v, !t) -> ()
    %0 = "tf_device.launch"() ({
      %1 = "tf.ReadVariableOp"(%v) : (!v) -> !t
      tf_device.return %1 : !t
    }) {device = "CPU"} : () -> !t
    tf_device.return %0 : !t
  }) : () -> !t
  return %r : !t
}

// CHECK-LABEL: func @regions(
// CHECK-NEXT: %[[OLD:.*]] = "tf.ReadVariableOp"(%arg0)
// CHECK-NEXT: %[[OUT:.*]] = "tf_device.cluster"
// CHECK-NEXT: %[[LOOP:.*]] = "tf.WhileRegion"(%[[OLD]])
// CHECK: "tf.Yield"(%arg1)
// CHECK: ^bb0(%[[NOW:.*]]: tensor<i32>):
// CHECK-NEXT: %[[NEXT:.*]] = "tf.IfRegion"(%arg1)
// CHECK-NEXT: "tf.Yield"(%arg2)
// CHECK: "tf.Yield"(%[[NOW]])
// CHECK: "tf.Yield"(%[[NEXT]])
// CHECK: tf_device.return %[[LOOP]]
// CHECK: "tf.AssignVariableOp"(%arg0, %[[OUT]])
func.func @regions(%v: !v, %p: tensor<i1>, %x: !t) {
  "tf_device.cluster"() ({
    %0 = "tf.WhileRegion"(%v) ({
    ^bb0(%w: !v):
      "tf.Yield"(%p) : (tensor<i1>) -> ()
    }, {
    ^bb0(%w: !v):
      "tf.IfRegion"(%p) ({
        "tf.AssignVariableOp"(%w, %x) : (!v, !t) -> ()
        "tf.Yield"() : () -> ()
      }, {
        "tf.Yield"() : () -> ()
      }) {is_stateless = false} : (tensor<i1>) -> ()
      "tf.Yield"(%w) : (!v) -> ()
    }) {is_stateless = false} : (!v) -> !v
    tf_device.return
  }) : () -> ()
  return
}

// Each branch gets a function of its own, and the host keeps the original.
// CHECK-LABEL: func @one_branch_twice(
// CHECK-NEXT: %[[OLD:.*]] = "tf.ReadVariableOp"(%arg0)
// CHECK-NEXT: "tf_device.cluster"
// CHECK-NEXT: "tf.Case"(%arg1, %[[OLD]]) <{branches = [@peek_lifted, @peek_lifted_{{[0-9]+}}]
func.func @one_branch_twice(%v: !v, %i: !t) -> !t {
  %r = "tf_device.cluster"() ({
    %0 = "tf.Case"(%i, %v) {branches = [@peek, @peek], is_stateless = false} : (!t, !v) -> !t
    tf_device.return %0 : !t
  }) : () -> !t
  %1 = call @peek(%v) : (!v) -> !t
  return %r : !t
}

// CHECK: func private @peek(%arg0: tensor<!tf_type.resource
func.func private @peek(%v: !v) -> !t {
  %0 = "tf.ReadVariableOp"(%v) : (!v) -> !t
  return %0 : !t
}

// CHECK-LABEL: func @functions(
// CHECK-NEXT: %[[OLD:.*]] = "tf.ReadVariableOp"(%arg0)
// CHECK-NEXT: %[[OUT:.*]] = "tf_device.cluster"
// CHECK-NEXT: %[[LOOP:.*]] = "tf.While"(%[[OLD]]) <{body = @[[BODY:negate_lifted[_0-9]*]],
// CHECK-NEXT: %[[CALL:.*]] = "tf.StatefulPartitionedCall"(%[[LOOP]]) {{.*}}f = @negate_resource_lifted
// CHECK-NEXT: tf_device.return %[[CALL]]
// CHECK: "tf.AssignVariableOp"(%arg0, %[[OUT]])
// CHECK-NEXT: call @negate(%arg0)
func.func @functions(%v: !v) {
  "tf_device.cluster"() ({
    %0 = "tf.While"(%v) {body = @negate, cond = @value, is_stateless = false} : (!v) -> !v
    %1 = "tf.StatefulPartitionedCall"(%0) {f = @negate, config = "", config_proto = "", executor_type = ""} : (!v) -> !v
    tf_device.return
  }) : () -> ()
  %2 = call @negate(%v) : (!v) -> !v
  return
}

// CHECK: func private @value(%arg0: tensor<i32>)
// CHECK-NEXT: return %arg0
func.func private @value(%v: !v) -> !t {
  %0 = "tf.ReadVariableOp"(%v) : (!v) -> !t
  return %0 : !t
}

// CHECK: func private @negate(%arg0: tensor<!tf_type.resource
// CHECK-NEXT: "tf.ReadVariableOp"
// CHECK: func private @[[BODY]](%arg0: tensor<i32>) -> tensor<i32>
// CHECK-NEXT: %[[NEG:.*]] = "tf.Neg"(%arg0)
// CHECK-NEXT: return %[[NEG]]
func.func private @negate(%v: !v) -> !v {
  %0 = "tf.ReadVariableOp"(%v) : (!v) -> !t
  %1 = "tf.Neg"(%0) : (!t) -> !t
  "tf.AssignVariableOp"(%v, %1) : (!v, !t) -> ()
  return %v : !v
}
