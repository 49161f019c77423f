// How shapes flow between functions and regions. A second run changes nothing.
// RUN: tfc-opt %s -tf-shape-inference -split-input-file -allow-unregistered-dialect -o %t
// RUN: FileCheck %s < %t
// RUN: tfc-opt %t -tf-shape-inference -split-input-file -allow-unregistered-dialect | diff -B %t -

// CHECK-LABEL: func @unknown_op_keeps_its_types
// CHECK-SAME: -> (tensor<2xf32>, tensor<*xf32>)
func.func @unknown_op_keeps_its_types(%x: tensor<2xf32>) -> (tensor<*xf32>, tensor<*xf32>) {
  %0 = "tf.Tanh"(%x) : (tensor<2xf32>) -> tensor<*xf32>
  // CHECK: "tf.Mystery"(%0) : (tensor<2xf32>) -> tensor<*xf32>
  %1 = "tf.Mystery"(%0) : (tensor<*xf32>) -> tensor<*xf32>
  return %0, %1 : tensor<*xf32>, tensor<*xf32>
}

// CHECK-LABEL: func @declared_sizes_stay
// CHECK-SAME: -> tensor<2x3xf32>
func.func @declared_sizes_stay(%x: tensor<2x?xf32>) -> tensor<?x3xf32> {
  %0 = "tf.Tanh"(%x) : (tensor<2x?xf32>) -> tensor<?x3xf32>
  return %0 : tensor<?x3xf32>
}

// CHECK-LABEL: func @foreign_user
// CHECK-SAME: -> tensor<2xf32>
func.func @foreign_user(%x: tensor<2xf32>) -> tensor<*xf32> {
  // CHECK-NEXT: %[[NEW:.*]] = "tf.Tanh"(%arg0) : (tensor<2xf32>) -> tensor<2xf32>
  // CHECK-NEXT: %[[OLD:.*]] = "tf.Cast"(%[[NEW]]) <{Truncate = false}> {{.*}} -> tensor<*xf32>
  // CHECK-NEXT: "other.use"(%[[OLD]], %[[OLD]])
  %0 = "tf.Tanh"(%x) : (tensor<2xf32>) -> tensor<*xf32>
  "other.use"(%0, %0) : (tensor<*xf32>, tensor<*xf32>) -> ()
  // CHECK: "tf.Exp"(%[[NEW]]) : (tensor<2xf32>) -> tensor<2xf32>
  %1 = "tf.Exp"(%0) : (tensor<*xf32>) -> tensor<*xf32>
  return %1 : tensor<*xf32>
}

// CHECK-LABEL: func @reference
// CHECK-SAME: -> tensor<*x!tf_type.f32ref>
func.func @reference(%x: tensor<2x!tf_type.f32ref>) -> tensor<*x!tf_type.f32ref> {
  %0 = "tf.Identity"(%x) : (tensor<2x!tf_type.f32ref>) -> tensor<*x!tf_type.f32ref>
  return %0 : tensor<*x!tf_type.f32ref>
}

// -----

// CHECK-LABEL: func @callers
// CHECK-SAME: -> (tensor<?x3xf32>, tensor<*xf32>, tensor<*xf32>, tensor<2x3xf32>)
func.func @callers(%a: tensor<2x3xf32>, %b: tensor<4x3xf32>)
    -> (tensor<*xf32>, tensor<*xf32>, tensor<*xf32>, tensor<*xf32>) {
  %0 = "tf.PartitionedCall"(%a) {f = @shared} : (tensor<2x3xf32>) -> tensor<*xf32>
  %1 = "tf.LegacyCall"(%b) {f = @shared} : (tensor<4x3xf32>) -> tensor<*xf32>
  %2 = "tf.PartitionedCall"(%a) {f = @main} : (tensor<2x3xf32>) -> tensor<*xf32>
  %3 = "tf.PartitionedCall"(%a) {f = @escapes} : (tensor<2x3xf32>) -> tensor<*xf32>
  "tf.Mystery"() {callback = @escapes} : () -> ()
  %4 = "tf.Exp"(%a) : (tensor<2x3xf32>) -> tensor<*xf32>
  // CHECK: call @exact(%{{.*}}) : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %5 = func.call @exact(%4) : (tensor<*xf32>) -> tensor<*xf32>
  // CHECK: call @external(%{{.*}}) : (tensor<*xf32>) -> ()
  %6 = "tf.Tanh"(%a) : (tensor<2x3xf32>) -> tensor<*xf32>
  func.call @external(%6) : (tensor<*xf32>) -> ()
  return %0, %2, %3, %5 : tensor<*xf32>, tensor<*xf32>, tensor<*xf32>, tensor<*xf32>
}
// CHECK: @shared(%arg0: tensor<?x3xf32>) -> tensor<?x3xf32>
func.func private @shared(%x: tensor<*xf32>) -> tensor<*xf32> { return %x : tensor<*xf32> }
// CHECK: @main(%arg0: tensor<*xf32>) -> tensor<*xf32>
func.func @main(%x: tensor<*xf32>) -> tensor<*xf32> { return %x : tensor<*xf32> }
// CHECK: @escapes(%arg0: tensor<*xf32>) -> tensor<*xf32>
func.func private @escapes(%x: tensor<*xf32>) -> tensor<*xf32> { return %x : tensor<*xf32> }
// CHECK: @exact(%arg0: tensor<2x3xf32>) -> tensor<2x3xf32>
func.func private @exact(%x: tensor<*xf32>) -> tensor<*xf32> { return %x : tensor<*xf32> }
// CHECK: @external(tensor<*xf32>)
func.func private @external(tensor<*xf32>)

// -----

// CHECK-LABEL: func @constant_and_variable_into_callee
// CHECK-SAME: -> tensor<3x2xf32>
func.func @constant_and_variable_into_callee() -> tensor<*xf32> {
  %sizes = "tf.Const"() {value = dense<[3, -1]> : tensor<2xi32>} : () -> tensor<*xi32>
  %v = "tf.VarHandleOp"() {shared_name = "v"} : () -> tensor<!tf_type.resource<tensor<6xf32>>>
  %0 = "tf.PartitionedCall"(%v, %sizes) {f = @read}
      : (tensor<!tf_type.resource<tensor<6xf32>>>, tensor<*xi32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}
// CHECK: @read(%arg0: tensor<!tf_type.resource<tensor<6xf32>>>, %arg1: tensor<2xi32>)
func.func private @read(%v: tensor<*x!tf_type.resource>, %sizes: tensor<*xi32>) -> tensor<*xf32> {
  %0 = "tf.ReadVariableOp"(%v) : (tensor<*x!tf_type.resource>) -> tensor<*xf32>
  %1 = "tf.Reshape"(%0, %sizes) : (tensor<*xf32>, tensor<*xi32>) -> tensor<*xf32>
  return %1 : tensor<*xf32>
}

// CHECK-LABEL: func @accesses_disagree
// CHECK-SAME: -> tensor<*xf32>
func.func @accesses_disagree(%x: tensor<2xf32>) -> tensor<*xf32> {
  %v = "tf.VarHandleOp"() {shared_name = "w"} : () -> tensor<!tf_type.resource<tensor<*xf32>>>
  %0 = "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource<tensor<*xf32>>>) -> tensor<*xf32>
  "tf.AssignVariableOp"(%v, %x) : (tensor<!tf_type.resource<tensor<*xf32>>>, tensor<2xf32>) -> ()
  return %0 : tensor<*xf32>
}

// -----

// CHECK-LABEL: func @branches
// CHECK-SAME: -> (tensor<?x3xf32>, tensor<2x3xf32>, tensor<?x3xf32>, tensor<*xf32>)
func.func @branches(%c: tensor<i1>, %i: tensor<i32>, %a: tensor<2x3xf32>, %b: tensor<4x3xf32>,
                    %s: tensor<f32>) -> (tensor<*xf32>, tensor<*xf32>, tensor<*xf32>, tensor<*xf32>) {
  %0 = "tf.If"(%c, %a, %b) {then_branch = @first, else_branch = @second, is_stateless = true}
      : (tensor<i1>, tensor<2x3xf32>, tensor<4x3xf32>) -> tensor<*xf32>
  %1 = "tf.Case"(%i, %a, %b) {branches = [@first, @first], is_stateless = true}
      : (tensor<i32>, tensor<2x3xf32>, tensor<4x3xf32>) -> tensor<*xf32>
  %2 = "tf.IfRegion"(%c) ({
    "tf.Yield"(%a) : (tensor<2x3xf32>) -> ()
  }, {
    "tf.Yield"(%b) : (tensor<4x3xf32>) -> ()
  }) {is_stateless = true} : (tensor<i1>) -> tensor<*xf32>
  %3 = "tf.CaseRegion"(%i) ({
    "tf.Yield"(%a) : (tensor<2x3xf32>) -> ()
  }, {
    "tf.Yield"(%s) : (tensor<f32>) -> ()
  }) {is_stateless = true} : (tensor<i32>) -> tensor<*xf32>
  return %0, %1, %2, %3 : tensor<*xf32>, tensor<*xf32>, tensor<*xf32>, tensor<*xf32>
}
// CHECK: @first(%arg0: tensor<2x3xf32>, %arg1: tensor<4x3xf32>) -> tensor<2x3xf32>
func.func private @first(%a: tensor<*xf32>, %b: tensor<*xf32>) -> tensor<*xf32> {
  return %a : tensor<*xf32>
}
// CHECK: @second(%arg0: tensor<2x3xf32>, %arg1: tensor<4x3xf32>) -> tensor<4x3xf32>
func.func private @second(%a: tensor<*xf32>, %b: tensor<*xf32>) -> tensor<*xf32> {
  return %b : tensor<*xf32>
}

// -----

// The branches could not run on these operands, and their ops would not verify with the types.
// CHECK-LABEL: func @branches_not_taken
func.func @branches_not_taken(%c: tensor<i1>, %a: tensor<2xf32>, %b: tensor<3xf32>) {
  "tf.If"(%c, %a, %b) {then_branch = @adds, else_branch = @wants_a_scalar, is_stateless = false}
      : (tensor<i1>, tensor<2xf32>, tensor<3xf32>) -> ()
  return
}
// CHECK: @adds(%arg0: tensor<*xf32>, %arg1: tensor<*xf32>)
func.func private @adds(%a: tensor<*xf32>, %b: tensor<*xf32>) {
  %0 = "tf.AddV2"(%a, %b) : (tensor<*xf32>, tensor<*xf32>) -> tensor<*xf32>
  return
}
// CHECK: @wants_a_scalar(%arg0: tensor<2xf32>, %arg1: tensor<3xf32>)
func.func private @wants_a_scalar(%a: tensor<*xf32>, %b: tensor<*xf32>) {
  // CHECK: "tf.Cast"(%arg0) : (tensor<2xf32>) -> tensor<*xi32>
  %0 = "tf.Cast"(%a) : (tensor<*xf32>) -> tensor<*xi32>
  "tf.CaseRegion"(%0) ({
    "tf.Yield"() : () -> ()
  }) {is_stateless = true} : (tensor<*xi32>) -> ()
  return
}

// -----

// One value grows, one is kept, and a counter must not pass for its first value.
// CHECK-LABEL: func @loop
// CHECK-SAME: -> (tensor<?x3xf32>, tensor<2x3xf32>, tensor<?xi32>)
func.func @loop(%x: tensor<2x3xf32>) -> (tensor<*xf32>, tensor<*xf32>, tensor<*xi32>) {
  %one = "tf.Const"() {value = dense<1> : tensor<1xi32>} : () -> tensor<1xi32>
  %zero = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %0:3 = "tf.While"(%x, %x, %one) {cond = @cond, body = @body, is_stateless = false}
      : (tensor<2x3xf32>, tensor<2x3xf32>, tensor<1xi32>)
      -> (tensor<*xf32>, tensor<*xf32>, tensor<*xi32>)
  %1 = "tf.Fill"(%0#2, %zero) : (tensor<*xi32>, tensor<i32>) -> tensor<*xi32>
  return %0#0, %0#1, %1 : tensor<*xf32>, tensor<*xf32>, tensor<*xi32>
}
// CHECK: @cond(%arg0: tensor<?x3xf32>, %arg1: tensor<2x3xf32>, %arg2: tensor<1xi32>)
func.func private @cond(%a: tensor<*xf32>, %b: tensor<*xf32>, %n: tensor<*xi32>) -> tensor<i1> {
  %0 = "tf.Mystery"() : () -> tensor<i1>
  return %0 : tensor<i1>
}
// CHECK: @body(%arg0: tensor<?x3xf32>, %arg1: tensor<2x3xf32>, %arg2: tensor<1xi32>)
func.func private @body(%a: tensor<*xf32>, %b: tensor<*xf32>, %n: tensor<*xi32>)
    -> (tensor<*xf32>, tensor<*xf32>, tensor<*xi32>) {
  %axis = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %0 = "tf.ConcatV2"(%a, %b, %axis) : (tensor<*xf32>, tensor<*xf32>, tensor<i32>) -> tensor<*xf32>
  %1 = "tf.Tanh"(%b) : (tensor<*xf32>) -> tensor<*xf32>
  %2 = "tf.AddV2"(%n, %n) : (tensor<*xi32>, tensor<*xi32>) -> tensor<*xi32>
  return %0, %1, %2 : tensor<*xf32>, tensor<*xf32>, tensor<*xi32>
}

// The third size reaches the first value only in the second iteration.
// CHECK-LABEL: func @rotating_loop
// CHECK-SAME: -> tensor<?xf32>
func.func @rotating_loop(%c: tensor<i1>, %x: tensor<2xf32>, %y: tensor<3xf32>) -> tensor<*xf32> {
  %0:3 = "tf.WhileRegion"(%x, %x, %y) ({
  // CHECK: ^bb0(%{{.*}}: tensor<?xf32>, %{{.*}}: tensor<?xf32>, %{{.*}}: tensor<3xf32>)
  ^bb0(%a: tensor<*xf32>, %b: tensor<*xf32>, %d: tensor<*xf32>):
    "tf.Yield"(%c) : (tensor<i1>) -> ()
  }, {
  ^bb0(%a: tensor<*xf32>, %b: tensor<*xf32>, %d: tensor<*xf32>):
    "tf.Yield"(%b, %d, %d) : (tensor<*xf32>, tensor<*xf32>, tensor<*xf32>) -> ()
  }) {is_stateless = true}
      : (tensor<2xf32>, tensor<2xf32>, tensor<3xf32>) -> (tensor<*xf32>, tensor<*xf32>, tensor<*xf32>)
  return %0#0 : tensor<*xf32>
}

// -----

// CHECK-LABEL: func @starts_recursion
func.func @starts_recursion(%x: tensor<2xf32>) {
  %0 = "tf.PartitionedCall"(%x) {f = @endless} : (tensor<2xf32>) -> tensor<*xf32>
  return
}
// CHECK: @endless(%arg0: tensor<*xf32>) -> tensor<*xf32>
func.func private @endless(%x: tensor<*xf32>) -> tensor<*xf32> {
  %0 = "tf.Pack"(%x) : (tensor<*xf32>) -> tensor<*xf32>
  %1 = "tf.PartitionedCall"(%0) {f = @endless} : (tensor<*xf32>) -> tensor<*xf32>
  return %1 : tensor<*xf32>
}

// -----

// CHECK-LABEL: func @batches
// CHECK-SAME: -> tensor<?x4xf32>
func.func @batches(%x: tensor<1x8xf32>, %w: tensor<8x4xf32>) -> tensor<*xf32> {
  %0 = "tf.BatchFunction"(%x, %w) {f = @batched, batch_timeout_micros = 1, max_batch_size = 8,
      num_batch_threads = 1, operandSegmentSizes = array<i32: 1, 1>}
      : (tensor<1x8xf32>, tensor<8x4xf32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}
// CHECK: @batched(%arg0: tensor<?x8xf32>, %arg1: tensor<8x4xf32>) -> tensor<?x4xf32>
func.func private @batched(%x: tensor<*xf32>, %w: tensor<*xf32>) -> tensor<*xf32> {
  %0 = "tf.Einsum"(%x, %w) {equation = "...i,ij->...j"}
      : (tensor<*xf32>, tensor<*xf32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}

// -----

// CHECK-LABEL: func @device_regions
// CHECK-SAME: -> tensor<?xf32>
func.func @device_regions(%x: tensor<?xf32>, %y: tensor<?xf32>) -> tensor<*xf32> {
  %0:2 = tf_device.replicate([%x, %y] as %r: tensor<?xf32>) {n = 2 : i32} {
    %1 = "tf_device.cluster"() ({
      %2 = "tf_device.parallel_execute"() ({
        %3 = "tf_device.launch"() ({
          %4 = "tf.Tanh"(%r) : (tensor<?xf32>) -> tensor<*xf32>
          tf_device.return %4 : tensor<*xf32>
        }) {device = "/CPU:0"} : () -> tensor<*xf32>
        tf_device.return %3 : tensor<*xf32>
      }) : () -> tensor<*xf32>
      tf_device.return %2 : tensor<*xf32>
    }) : () -> tensor<*xf32>
    tf_device.return %1 : tensor<*xf32>
  }
  return %0#1 : tensor<*xf32>
}

// CHECK-LABEL: func @v1_loop
// CHECK-SAME: -> tensor<2xf32>
func.func @v1_loop(%x: tensor<2xf32>, %c: tensor<i1>) -> tensor<*xf32> {
  %0 = tf_executor.graph {
    // CHECK: NextIteration.Source : tensor<2xf32>
    %next:3 = tf_executor.NextIteration.Source : tensor<*xf32>
    %first:2 = tf_executor.Enter %x frame "f" : (tensor<2xf32>) -> (tensor<*xf32>, !tf_executor.control)
    %value:3 = tf_executor.Merge %first#0, %next#0 : tensor<*xf32>
    %way:3 = tf_executor.Switch %value#0, %c : tensor<*xf32>
    // CHECK: wraps "tf.Tanh"(%trueOutput) : (tensor<2xf32>) -> tensor<2xf32>
    %step:2 = tf_executor.island wraps "tf.Tanh"(%way#1) : (tensor<*xf32>) -> tensor<*xf32>
    tf_executor.NextIteration.Sink[%next#1] %step#0 : tensor<*xf32>
    %last:2 = tf_executor.Exit %way#0 : tensor<*xf32>
    tf_executor.fetch %last#0 : tensor<*xf32>
  }
  return %0 : tensor<*xf32>
}
