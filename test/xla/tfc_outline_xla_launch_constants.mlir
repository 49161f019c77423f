// RUN: tfc-opt %s -tfc-outline-xla-launch -split-input-file -verify-diagnostics | FileCheck %s

!x = tensor<*xf32>
!i = tensor<*xi32>
!v = tensor<!tf_type.resource>

// CHECK-LABEL: func @three_segments
// CHECK-NEXT: "tf.XlaLaunch"(%arg2, %arg4, %arg1, %arg3, %arg0) <{function = @compiled, operandSegmentSizes = array<i32: 2, 2, 1>}> {_read_only_resource_inputs = [4]}
func.func @three_segments(%v: !v, %x: !x, %axis: !i, %y: !x, %half: !x) -> !x {
  %0 = "tf.StatefulPartitionedCall"(%v, %x, %axis, %y, %half) {f = @compiled, config = "", config_proto = "", executor_type = "", _XlaMustCompile = true, _read_only_resource_inputs = [0]} : (!v, !x, !i, !x, !x) -> !x
  return %0 : !x
}
// CHECK: func private @compiled(%arg0: tensor<*xi32>, %arg1: tensor<*xf32>, %arg2: tensor<*xf32>, %arg3: tensor<*xf32>, %arg4: tensor<!tf_type.resource>)
// CHECK: "tf.ConcatV2"(%arg2, %arg3, %{{.*}}, %arg0)
// CHECK: "tf.AddV2"(%arg1, %arg1)
func.func private @compiled(%v: !v, %x: !x, %axis: !i, %y: !x, %half: !x) -> !x {
  %w = "tf.ReadVariableOp"(%v) : (!v) -> !x
  %joined = "tf.ConcatV2"(%x, %y, %w, %axis) : (!x, !x, !x, !i) -> !x
  %whole = "tf.AddV2"(%half, %half) : (!x, !x) -> !x
  %times = "tf.Cast"(%whole) : (!x) -> !i
  %0 = "tf.Tile"(%joined, %times) : (!x, !i) -> !x
  return %0 : !x
}

// -----

!x = tensor<*xf32>
!i = tensor<*xi32>
!v = tensor<!tf_type.resource>

// CHECK-LABEL: func @shapes_are_known_anyway
// CHECK-NEXT: "tf.XlaLaunch"(%arg0, %arg1) <{function = @compiled, operandSegmentSizes = array<i32: 0, 1, 1>}>
func.func @shapes_are_known_anyway(%x: !x, %v: !v) -> !x {
  %0 = "tf.PartitionedCall"(%x, %v) {f = @compiled, _XlaMustCompile = true} : (!x, !v) -> !x
  return %0 : !x
}
func.func private @compiled(%x: !x, %v: !v) -> !x {
  %shape = "tf.VariableShape"(%v) : (!v) -> !i
  %size = "tf.Size"(%x) : (!x) -> !i
  %scaled = "tf.Mul"(%shape, %size) : (!i, !i) -> !i
  %0 = "tf.BroadcastTo"(%x, %scaled) : (!x, !i) -> !x
  return %0 : !x
}

// -----

!i = tensor<*xi32>

// One helper computes both the data and the shape, and passes on a value that is not needed.
// CHECK-LABEL: func @through_calls_and_islands
// CHECK-NEXT: "tf.XlaLaunch"(%arg2, %arg0, %arg1) <{function = @compiled, operandSegmentSizes = array<i32: 1, 2, 0>}>
func.func @through_calls_and_islands(%data: !i, %other: !i, %shape: !i) -> !i {
  %0 = "tf.PartitionedCall"(%data, %other, %shape) {f = @compiled, _XlaMustCompile = true} : (!i, !i, !i) -> !i
  return %0 : !i
}
func.func private @compiled(%data: !i, %other: !i, %shape: !i) -> !i {
  %result = tf_executor.graph {
    %d:2, %c0 = tf_executor.island wraps "tf.PartitionedCall"(%data, %other) {f = @helper} : (!i, !i) -> (!i, !i)
    %s:2, %c1 = tf_executor.island(%c0) wraps "tf.PartitionedCall"(%shape, %other) {f = @helper} : (!i, !i) -> (!i, !i)
    %n:2, %c2 = tf_executor.island wraps "tf.IdentityN"(%d#0, %s#0) : (!i, !i) -> (!i, !i)
    %r, %c3 = tf_executor.island wraps "tf.PartitionedCall"(%n#0, %n#1) {f = @reshape} : (!i, !i) -> !i
    tf_executor.fetch %r : !i
  }
  return %result : !i
}
func.func private @helper(%a: !i, %b: !i) -> (!i, !i) {
  %0 = "tf.Abs"(%a) : (!i) -> !i
  return %0, %b : !i, !i
}
func.func private @reshape(%a: !i, %shape: !i) -> !i {
  %0 = "tf.Reshape"(%a, %shape) : (!i, !i) -> !i
  %1 = func.call @reshape(%0, %shape) : (!i, !i) -> !i
  return %1 : !i
}

// -----

!i = tensor<*xi32>

// A predicate is needed only if it chooses a value that is.
// CHECK-LABEL: func @branches
// CHECK-NEXT: "tf.XlaLaunch"(%arg2, %arg0, %arg1) <{function = @used_within, operandSegmentSizes = array<i32: 1, 2, 0>}>
// CHECK-NEXT: "tf.XlaLaunch"(%arg1, %arg2, %arg0) <{function = @chosen, operandSegmentSizes = array<i32: 2, 1, 0>}>
// CHECK-NEXT: "tf.XlaLaunch"(%arg1, %arg2, %arg0) <{function = @chosen_by_region, operandSegmentSizes = array<i32: 2, 1, 0>}>
func.func @branches(%x: !i, %k: tensor<i32>, %s: !i) {
  %0 = "tf.PartitionedCall"(%x, %k, %s) {f = @used_within, _XlaMustCompile = true} : (!i, tensor<i32>, !i) -> !i
  %1 = "tf.PartitionedCall"(%x, %k, %s) {f = @chosen, _XlaMustCompile = true} : (!i, tensor<i32>, !i) -> !i
  %2 = "tf.PartitionedCall"(%x, %k, %s) {f = @chosen_by_region, _XlaMustCompile = true} : (!i, tensor<i32>, !i) -> !i
  return
}
func.func private @used_within(%x: !i, %k: tensor<i32>, %s: !i) -> !i {
  %0 = "tf.Case"(%k, %x, %s) {branches = [@second, @sum], is_stateless = true} : (tensor<i32>, !i, !i) -> !i
  return %0 : !i
}
func.func private @chosen(%x: !i, %k: tensor<i32>, %s: !i) -> !i {
  %0 = "tf.If"(%k, %x, %s) {then_branch = @second, else_branch = @second, is_stateless = true} : (tensor<i32>, !i, !i) -> !i
  %1 = "tf.Sum"(%x, %0) : (!i, !i) -> !i
  return %1 : !i
}
func.func private @chosen_by_region(%x: !i, %k: tensor<i32>, %s: !i) -> !i {
  %0:2 = "tf.CaseRegion"(%k) ({
    "tf.Yield"(%x, %s) : (!i, !i) -> ()
  }) {is_stateless = true} : (tensor<i32>) -> (!i, !i)
  %1 = "tf.Sum"(%0#0, %0#1) : (!i, !i) -> !i
  return %1 : !i
}
func.func private @second(%x: !i, %s: !i) -> !i {
  return %s : !i
}
func.func private @sum(%x: !i, %s: !i) -> !i {
  %0 = "tf.Sum"(%x, %s) : (!i, !i) -> !i
  return %0 : !i
}

// -----

!i = tensor<*xi32>

// The start of the slice changes with each iteration, and its size does not.
// CHECK-LABEL: func @loops
// CHECK-NEXT: "tf.XlaLaunch"(%arg2, %arg0, %arg1) <{function = @functional, operandSegmentSizes = array<i32: 1, 2, 0>}>
// CHECK-NEXT: "tf.XlaLaunch"(%arg2, %arg0, %arg1) <{function = @regions, operandSegmentSizes = array<i32: 1, 2, 0>}>
func.func @loops(%x: !i, %start: !i, %size: !i) {
  %0 = "tf.PartitionedCall"(%x, %start, %size) {f = @functional, _XlaMustCompile = true} : (!i, !i, !i) -> !i
  %1 = "tf.PartitionedCall"(%x, %start, %size) {f = @regions, _XlaMustCompile = true} : (!i, !i, !i) -> !i
  return
}
func.func private @functional(%x: !i, %start: !i, %size: !i) -> !i {
  %0:3 = "tf.While"(%x, %start, %size) {cond = @cond, body = @body, is_stateless = true} : (!i, !i, !i) -> (!i, !i, !i)
  return %0#0 : !i
}
func.func private @regions(%x: !i, %start: !i, %size: !i) -> !i {
  %0:3 = "tf.WhileRegion"(%x, %start, %size) ({
  ^bb0(%a: !i, %b: !i, %c: !i):
    %go = func.call @cond(%a, %b, %c) : (!i, !i, !i) -> tensor<i1>
    "tf.Yield"(%go) : (tensor<i1>) -> ()
  }, {
  ^bb0(%a: !i, %b: !i, %c: !i):
    %next:3 = func.call @body(%a, %b, %c) : (!i, !i, !i) -> (!i, !i, !i)
    "tf.Yield"(%next#0, %next#1, %next#2) : (!i, !i, !i) -> ()
  }) {is_stateless = true} : (!i, !i, !i) -> (!i, !i, !i)
  return %0#0 : !i
}
func.func private @cond(%x: !i, %start: !i, %size: !i) -> tensor<i1> {
  %0 = "tf.ToBool"(%start) : (!i) -> tensor<i1>
  return %0 : tensor<i1>
}
func.func private @body(%x: !i, %start: !i, %size: !i) -> (!i, !i, !i) {
  %part = "tf.Slice"(%x, %start, %size) : (!i, !i, !i) -> !i
  %sum = "tf.AddV2"(%x, %part) : (!i, !i) -> !i
  %next = "tf.Sub"(%start, %size) : (!i, !i) -> !i
  %same = "tf.Identity"(%size) : (!i) -> !i
  return %sum, %next, %same : !i, !i, !i
}

// -----

!i = tensor<*xi32>
!v = tensor<!tf_type.resource>

// CHECK-LABEL: func @shape_in_a_variable
// CHECK-NEXT: "tf.PartitionedCall"(%arg0, %arg1) <{f = @compiled}> {_XlaMustCompile = true}
func.func @shape_in_a_variable(%x: !i, %v: !v) -> !i {
  // expected-warning @+1 {{stays a compiled call: XLA needs the variable in operand 1 at compile time}}
  %0 = "tf.PartitionedCall"(%x, %v) {f = @compiled, _XlaMustCompile = true} : (!i, !v) -> !i
  return %0 : !i
}
func.func private @compiled(%x: !i, %v: !v) -> !i {
  %shape = "tf.ReadVariableOp"(%v) : (!v) -> !i
  %0 = "tf.Reshape"(%x, %shape) : (!i, !i) -> !i
  return %0 : !i
}

// -----

!i = tensor<*xi32>

// CHECK-LABEL: func @public_callee_of_a_model
// CHECK-NEXT: "tf.XlaLaunch"(%arg1, %arg0) <{function = @[[COPY:compiled_[0-9]+]], operandSegmentSizes = array<i32: 1, 1, 0>}>
// CHECK: func.func @compiled(
// CHECK-NEXT: "tf.Reshape"(%arg0, %arg1)
// CHECK: func.func private @[[COPY]](
// CHECK-NEXT: "tf.Reshape"(%arg1, %arg0)
module attributes {tfc.model} {
  func.func @public_callee_of_a_model(%x: !i, %shape: !i) -> !i {
    %0 = "tf.PartitionedCall"(%x, %shape) {f = @compiled, _XlaMustCompile = true} : (!i, !i) -> !i
    return %0 : !i
  }
  func.func @compiled(%x: !i, %shape: !i) -> !i {
    %0 = "tf.Reshape"(%x, %shape) : (!i, !i) -> !i
    return %0 : !i
  }
}

// -----

!i = tensor<*xi32>

func.func @mismatch(%x: !i, %v: tensor<!tf_type.resource>) -> !i {
  // expected-error @+1 {{needs the constant parameters of @compiled moved first, but its parameters do not match the operands}}
  %0 = "tf.PartitionedCall"(%v, %x, %x) {f = @compiled, _XlaMustCompile = true} : (tensor<!tf_type.resource>, !i, !i) -> !i
  return %0 : !i
}
func.func private @compiled(%x: !i, %y: !i, %shape: !i) -> !i {
  %0 = "tf.Reshape"(%x, %shape) : (!i, !i) -> !i
  return %0 : !i
}
