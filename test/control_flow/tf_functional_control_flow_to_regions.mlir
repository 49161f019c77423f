// RUN: tfc-opt %s -tf-functional-control-flow-to-regions -split-input-file | FileCheck %s --check-prefixes=CHECK,PLAIN
// RUN: tfc-opt %s -tf-functional-control-flow-to-regions=allow-passthrough-args -split-input-file -verify-diagnostics | FileCheck %s --check-prefixes=CHECK,PASS

func.func private @exact(tensor<f32>) -> tensor<f32>
func.func private @loose(tensor<*xf32>) -> tensor<*xf32>

// CHECK-LABEL: func @if
// CHECK-NEXT: %[[P:.*]] = "tf.ToBool"(%arg0) {_else_func_name = "given", device = "d"}
// CHECK-NEXT: %[[IF:.*]] = "tf.IfRegion"(%[[P]]) <{_else_func_name = "given", _then_func_name = "exact", is_stateless = true}>
// CHECK-NEXT: %[[THEN:.*]] = func.call @exact(%arg1)
// CHECK-NEXT: "tf.Yield"(%[[THEN]])
// CHECK: %[[CAST:.*]] = "tf.Cast"(%arg1) <{Truncate = false}>
// CHECK-NEXT: %[[ELSE:.*]] = func.call @loose(%[[CAST]])
// CHECK-NEXT: "tf.Yield"(%[[ELSE]])
// CHECK-NEXT: }) {device = "d"} :
// CHECK-NEXT: return %[[IF]]
func.func @if(%i: tensor<i32>, %x: tensor<f32>) -> tensor<f32> {
  %y = "tf.If"(%i, %x) {then_branch = @exact, else_branch = @loose, is_stateless = true, _else_func_name = "given", device = "d", lost} : (tensor<i32>, tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}

// CHECK-LABEL: func @case
// CHECK-NEXT: "tf.CaseRegion"(%arg0) <{is_stateless = false}>
// CHECK: func.call @loose
// CHECK: func.call @exact(%arg1)
func.func @case(%i: tensor<i32>, %x: tensor<f32>) -> tensor<f32> {
  %y = "tf.Case"(%i, %x) {branches = [@loose, @exact], is_stateless = false} : (tensor<i32>, tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}

// CHECK-LABEL: func @while
// CHECK-NEXT: "tf.WhileRegion"(%arg0) <{is_stateless = false, parallel_iterations = 10 : i64, shape_invariant}>
// CHECK-NEXT: ^bb0(%[[A:.*]]: tensor<*xf32>)
// CHECK-NEXT: %[[TEST:.*]] = func.call @loose(%[[A]])
// CHECK-NEXT: %[[P:.*]] = "tf.ToBool"(%[[TEST]]) :
// PLAIN-NEXT: "tf.Yield"(%[[P]])
// PASS-NEXT: "tf.Yield"(%[[P]], %[[A]])
// CHECK: ^bb0(%[[B:.*]]: tensor<f32>)
// CHECK-NEXT: %[[NEXT:.*]] = func.call @exact(%[[B]])
// CHECK-NEXT: "tf.Yield"(%[[NEXT]])
func.func @while(%x: tensor<f32>) -> tensor<f32> {
  %y = "tf.While"(%x) {cond = @loose, body = @exact, is_stateless = false, shape_invariant} : (tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}

// CHECK-LABEL: func @generator
// PLAIN-NEXT: "tf.GeneratorDataset"(%arg0)
// PASS-NEXT: "tf.GeneratorDatasetRegion"(%arg0) <{metadata = "", operandSegmentSizes = array<i32: 1, 0, 0>,
// PASS: func.call @exact
// PASS: func.call @loose
// PASS: func.call @exact
func.func @generator(%x: tensor<f32>) {
  %0 = "tf.GeneratorDataset"(%x) {init_func = @exact, next_func = @loose, finalize_func = @exact, operandSegmentSizes = array<i32: 1, 0, 0>, output_shapes = [#tf_type.shape<>], output_types = [f32]} : (tensor<f32>) -> tensor<!tf_type.variant>
  return
}

// -----

func.func @missing_function() {
  // expected-error @+1 {{failed to convert to region form}}
  %0 = "tf.GeneratorDataset"() {init_func = @gone, next_func = @gone, finalize_func = @gone, operandSegmentSizes = array<i32: 0, 0, 0>, output_shapes = [#tf_type.shape<>], output_types = [f32]} : () -> tensor<!tf_type.variant>
  return
}
