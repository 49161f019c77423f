// RUN: tfc-opt %s -tfc-to-stablehlo -split-input-file -verify-diagnostics | FileCheck %s --implicit-check-not='"tf.'

// CHECK-LABEL: func.func @main(%arg0: tensor<2xf32> {tfc.name = "x"}, %arg1: tensor<f32> {tf.aliasing_output = 1 : i64, tf.resource_name = "calls"})
// CHECK-DAG: stablehlo.constant dense<[2.000000e+00, 3.000000e+00]>
// CHECK-DAG: %[[PRODUCT:.*]] = stablehlo.multiply %arg0
// CHECK-DAG: %[[COUNT:.*]] = stablehlo.add %arg1
// CHECK: return %[[PRODUCT]], %[[COUNT]]
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "scale", type = tensor<2xf32>, value = dense<[2.0, 3.0]> : tensor<2xf32>} : () -> ()
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "calls", type = tensor<f32>, value = dense<0.0> : tensor<f32>} : () -> ()
  func.func @serve(%x: tensor<2xf32> {tf_saved_model.index_path = ["x"]},
                   %scale: tensor<!tf_type.resource<tensor<2xf32>>> {tf_saved_model.bound_input = @scale},
                   %calls: tensor<!tf_type.resource<tensor<f32>>> {tf_saved_model.bound_input = @calls})
      -> (tensor<2xf32> {tf_saved_model.index_path = []}) attributes {tf_saved_model.exported_names = ["serving_default"]} {
    %one = "tf.Const"() {value = dense<1.0> : tensor<f32>} : () -> tensor<f32>
    %0 = "tf.ReadVariableOp"(%scale) : (tensor<!tf_type.resource<tensor<2xf32>>>) -> tensor<2xf32>
    %1 = "tf.Mul"(%x, %0) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
    "tf.AssignAddVariableOp"(%calls, %one) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
    return %1 : tensor<2xf32>
  }
  func.func @other() attributes {tf_saved_model.exported_names = ["other"]} {
    return
  }
}

// -----

// A variable that a branch writes is carried through it.
// CHECK-LABEL: func.func @main(%arg0: tensor<4xf32> {tf.aliasing_output = 0 : i64},
// CHECK: %[[NEW:.*]] = "stablehlo.case"
// CHECK: "stablehlo.scatter"(%arg0
// CHECK: stablehlo.subtract
// CHECK: stablehlo.return %arg0
// CHECK: return %[[NEW]]
!handle = tensor<!tf_type.resource<tensor<4xf32>>>
func.func @update(%v: !handle, %which: tensor<i32>, %at: tensor<2xi32>, %by: tensor<f32>) {
  "tf.Case"(%which, %v, %at, %by) {branches = [@subtract, @leave], is_stateless = false} : (tensor<i32>, !handle, tensor<2xi32>, tensor<f32>) -> ()
  return
}
func.func private @subtract(%v: !handle, %at: tensor<2xi32>, %by: tensor<f32>) attributes {tf._noinline = true} {
  "tf.ResourceScatterSub"(%v, %at, %by) : (!handle, tensor<2xi32>, tensor<f32>) -> ()
  return
}
func.func private @leave(%v: !handle, %at: tensor<2xi32>, %by: tensor<f32>) {
  return
}

// -----

// The list gets its sizes from what the loop puts in, and a count beside it.
// CHECK: module attributes {jax.uses_shape_polymorphism = true}
// CHECK-LABEL: func.func @main(%arg0: tensor<?xf32>) -> tensor<3x?xf32>
// CHECK: stablehlo.get_dimension_size %arg0
// CHECK: stablehlo.while({{.*}}) : tensor<i32>, tensor<?xf32>, tensor<3x?xf32>, tensor<i32>
!list = tensor<!tf_type.variant<tensor<*xf32>>>
func.func @collect(%x: tensor<?xf32>) -> tensor<*xf32> {
  %any = "tf.Const"() {value = dense<-1> : tensor<i32>} : () -> tensor<i32>
  %zero = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %three = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
  %empty = "tf.EmptyTensorList"(%any, %three) : (tensor<i32>, tensor<i32>) -> !list
  %0:3 = "tf.WhileRegion"(%zero, %x, %empty) ({
  ^bb0(%i: tensor<i32>, %y: tensor<?xf32>, %list: !list):
    %more = "tf.Less"(%i, %three) : (tensor<i32>, tensor<i32>) -> tensor<i1>
    "tf.Yield"(%more) : (tensor<i1>) -> ()
  }, {
  ^bb0(%i: tensor<i32>, %y: tensor<?xf32>, %list: !list):
    %next = "tf.Sub"(%i, %any) : (tensor<i32>, tensor<i32>) -> tensor<i32>
    %z = "tf.Tanh"(%y) : (tensor<?xf32>) -> tensor<?xf32>
    %longer = "tf.TensorListPushBack"(%list, %z) : (!list, tensor<?xf32>) -> !list
    "tf.Yield"(%next, %z, %longer) : (tensor<i32>, tensor<?xf32>, !list) -> ()
  }) {is_stateless = true} : (tensor<i32>, tensor<?xf32>, !list) -> (tensor<i32>, tensor<?xf32>, !list)
  %1 = "tf.TensorListStack"(%0#2, %any) {num_elements = 3 : i64} : (!list, tensor<i32>) -> tensor<*xf32>
  return %1 : tensor<*xf32>
}

// -----

// CHECK-LABEL: func.func @main
// CHECK: "stablehlo.if"(%arg1)
// expected-remark @+1 {{dropped 2 checks of tf.Assert or tf.CheckNumerics}}
module {
  func.func @checked(%x: tensor<?xf32>, %p: tensor<i1>) -> tensor<*xf32> {
    %why = "tf.Const"() {value = dense<"no"> : tensor<!tf_type.string>} : () -> tensor<!tf_type.string>
    "tf.Assert"(%p, %why) : (tensor<i1>, tensor<!tf_type.string>) -> ()
    %0 = "tf.CheckNumerics"(%x) {message = ""} : (tensor<?xf32>) -> tensor<?xf32>
    %one = arith.constant dense<1.0> : tensor<f32>
    %1 = "tf.IfRegion"(%p) ({
      "tf.Yield"(%0) : (tensor<?xf32>) -> ()
    }, {
      %2 = "tf.Sub"(%0, %one) : (tensor<?xf32>, tensor<f32>) -> tensor<?xf32>
      "tf.Yield"(%2) : (tensor<?xf32>) -> ()
    }) {is_stateless = true} : (tensor<i1>) -> tensor<?xf32>
    %3 = tensor.cast %1 : tensor<?xf32> to tensor<2xf32>
    %4 = "tf.Identity"(%3) : (tensor<2xf32>) -> tensor<*xf32>
    return %4 : tensor<*xf32>
  }
}

// -----

// CHECK-LABEL: func.func @main
// CHECK: %[[ZEROS:.*]] = stablehlo.constant dense<0.000000e+00> : tensor<2x3x4xf32>
// CHECK: "stablehlo.if"
// CHECK-NEXT: stablehlo.return %arg0
// CHECK: stablehlo.return %[[ZEROS]]
// CHECK: stablehlo.reshape {{.*}} -> tensor<6x4xf32>
!any = tensor<!tf_type.variant>
func.func @optional_rows(%x: tensor<2x3x4xf32>, %p: tensor<i1>) -> tensor<*xf32> {
  %0 = "tf.IfRegion"(%p) ({
    %1 = "tf.OptionalFromValue"(%x) : (tensor<2x3x4xf32>) -> !any
    "tf.Yield"(%1) : (!any) -> ()
  }, {
    %1 = "tf.OptionalNone"() : () -> !any
    "tf.Yield"(%1) : (!any) -> ()
  }) {is_stateless = true} : (tensor<i1>) -> !any
  %2 = "tf.IfRegion"(%p) ({
    %1 = "tf.OptionalGetValue"(%0) : (!any) -> tensor<*xf32>
    "tf.Yield"(%1) : (tensor<*xf32>) -> ()
  }, {
    %1 = "tf.FakeParam"() {shape = #tf_type.shape<2x3x4>} : () -> tensor<2x3x4xf32>
    "tf.Yield"(%1) : (tensor<2x3x4xf32>) -> ()
  }) {is_stateless = true} : (tensor<i1>) -> tensor<*xf32>
  %shape = "tf.Const"() {value = dense<[3, 4]> : tensor<2xi32>} : () -> tensor<2xi32>
  %none = "tf.Const"() {value = dense<> : tensor<0xi64>} : () -> tensor<0xi64>
  %3 = "tf.TensorListFromTensor"(%2, %shape) : (tensor<*xf32>, tensor<2xi32>) -> !any
  %4:2 = "tf.TensorListConcatV2"(%3, %shape, %none) : (!any, tensor<2xi32>, tensor<0xi64>) -> (tensor<*xf32>, tensor<?xi64>)
  return %4#0 : tensor<*xf32>
}

// -----

func.func @every_failure_is_named(%x: tensor<4xf32>, %axis: tensor<i32>, %any: tensor<*xf32>)
    -> (tensor<*xi64>, tensor<*xf32>, tensor<*xf32>, tensor<*xf32>, tensor<*xf32>, tensor<*xf32>) {
  // expected-error @+1 {{cannot lower tf.Where to StableHLO: the size of its result depends on data}}
  %0 = "tf.Where"(%x) : (tensor<4xf32>) -> tensor<*xi64>
  // expected-error @+1 {{cannot lower tf.Sum to StableHLO: operand 1 must be a constant}}
  %1 = "tf.Sum"(%x, %axis) : (tensor<4xf32>, tensor<i32>) -> tensor<*xf32>
  // expected-error @+1 {{cannot lower tf.Tanh to StableHLO: its rank is unknown; give input-arg-shapes}}
  %2 = "tf.Tanh"(%any) : (tensor<*xf32>) -> tensor<*xf32>
  // expected-error @+1 {{cannot lower tf.BesselI0 to StableHLO: no rule for it}}
  %3 = "tf.BesselI0"(%x) : (tensor<4xf32>) -> tensor<*xf32>
  // expected-error @+1 {{cannot lower tf.AsString to StableHLO: StableHLO has no !tf_type.string}}
  %text = "tf.AsString"(%x) : (tensor<4xf32>) -> tensor<4x!tf_type.string>
  %4 = "tf.StringToNumber"(%text) : (tensor<4x!tf_type.string>) -> tensor<*xf32>
  // expected-error @+1 {{cannot lower tf.PartitionedCall to StableHLO: it calls itself}}
  %5 = "tf.PartitionedCall"(%x) {f = @again} : (tensor<4xf32>) -> tensor<*xf32>
  return %0, %1, %2, %3, %4, %5 : tensor<*xi64>, tensor<*xf32>, tensor<*xf32>, tensor<*xf32>, tensor<*xf32>, tensor<*xf32>
}
func.func private @again(%x: tensor<4xf32>) -> tensor<*xf32> {
  %0 = "tf.PartitionedCall"(%x) {f = @again} : (tensor<4xf32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}

// -----

!list = tensor<!tf_type.variant<tensor<f32>>>
func.func @unbounded(%x: tensor<f32>) -> tensor<i32> {
  %any = "tf.Const"() {value = dense<-1> : tensor<i32>} : () -> tensor<i32>
  // expected-error @+1 {{cannot lower tf.EmptyTensorList to StableHLO: the list has no fixed length}}
  %0 = "tf.EmptyTensorList"(%any, %any) : (tensor<i32>, tensor<i32>) -> !list
  %1 = "tf.TensorListPushBack"(%0, %x) : (!list, tensor<f32>) -> !list
  %2 = "tf.TensorListLength"(%1) : (!list) -> tensor<i32>
  return %2 : tensor<i32>
}

// -----

func.func @lone_switch(%x: tensor<f32>, %p: tensor<i1>) -> tensor<f32> {
  %0 = tf_executor.graph {
    // expected-error @+1 {{cannot lower tf_executor.Switch to StableHLO: V1 control flow}}
    %false, %true, %control = tf_executor.Switch %x, %p : tensor<f32>
    tf_executor.fetch %true : tensor<f32>
  }
  return %0 : tensor<f32>
}

// -----

// expected-error @+1 {{choose what to lower with the option 'entry'; the candidates are one, another}}
module {
  func.func @one() { return }
  func.func @another() { return }
}
