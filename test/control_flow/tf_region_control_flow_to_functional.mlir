// RUN: tfc-opt %s -tf-region-control-flow-to-functional -split-input-file -verify-diagnostics | FileCheck %s

// CHECK: func private @choice_else(%arg0: tensor<f32>, %arg1: tensor<f32>)
// CHECK-NEXT: return %arg1
// CHECK: func private @given(%arg0: tensor<f32>, %arg1: tensor<f32>)
// CHECK-NEXT: %[[ONE:.*]] = "tf.Const"
// CHECK-NEXT: "tf.Sub"(%arg0, %[[ONE]])
// CHECK: func @outlines_branches
// CHECK-NEXT: "tf.Const"
// CHECK-NEXT: %[[IF:.*]] = "tf.If"(%arg0, %arg2, %arg1) <{else_branch = @choice_else, is_stateless = true, then_branch = @given}> {_then_func_name = "given", _xla_propagate_compile_time_consts = true} :
// CHECK-NEXT: return %[[IF]]
func.func @outlines_branches(%i: tensor<i32>, %x: tensor<f32>, %y: tensor<f32>) -> tensor<f32> {
  %one = "tf.Const"() {value = dense<1.0> : tensor<f32>} : () -> tensor<f32>
  %p = "tf.ToBool"(%i) : (tensor<i32>) -> tensor<i1>
  %0 = "tf.IfRegion"(%p) ({
    %1 = "tf.Sub"(%y, %one) : (tensor<f32>, tensor<f32>) -> tensor<f32>
    "tf.Yield"(%1) : (tensor<f32>) -> ()
  }, {
    "tf.Yield"(%x) : (tensor<f32>) -> ()
  }) {is_stateless = true, _then_func_name = "given", lost} : (tensor<i1>) -> tensor<f32> loc("choice@graph")
  return %0 : tensor<f32>
}

// -----

// CHECK: func private @tf.WhileRegion_body(%arg0: tensor<f32>, %arg1: tensor<f32>)
// CHECK-NEXT: %[[NEXT:.*]] = "tf.Neg"(%arg0)
// CHECK-NEXT: return %[[NEXT]], %arg1
// CHECK: func private @tf.WhileRegion_cond(%arg0: tensor<f32>, %arg1: tensor<f32>) -> tensor<i1>
// CHECK-NEXT: "tf.Less"(%arg0, %arg1)
// CHECK: %[[LOOP:.*]]:2 = "tf.While"(%arg0, %arg1) <{{.*}}parallel_iterations = 3
// CHECK-NEXT: return %[[LOOP]]#0
func.func @loop_carries_captures(%x: tensor<f32>, %limit: tensor<f32>) -> tensor<f32> {
  %0 = "tf.WhileRegion"(%x) ({
  ^bb0(%a: tensor<f32>):
    %p = "tf.Less"(%a, %limit) : (tensor<f32>, tensor<f32>) -> tensor<i1>
    "tf.Yield"(%p, %a) : (tensor<i1>, tensor<f32>) -> ()
  }, {
  ^bb0(%a: tensor<f32>):
    %n = "tf.Neg"(%a) : (tensor<f32>) -> tensor<f32>
    "tf.Yield"(%n) : (tensor<f32>) -> ()
  }) {is_stateless = true, parallel_iterations = 3} : (tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}

// -----

// CHECK: func private @tf.WhileRegion_body
// CHECK-NEXT: call @step(%arg1, %arg0)
// CHECK: func private @tf.WhileRegion_cond
// CHECK-NEXT: call @test(%arg1, %arg0)
func.func private @test(tensor<f32>, tensor<f32>) -> tensor<i1>
func.func private @step(tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)

// CHECK-LABEL: func @reuses_only_in_order
// CHECK-NEXT: "tf.While"(%arg0, %arg1) <{body = @step, cond = @test,
// CHECK-NEXT: "tf.While"(%arg0, %arg1) <{body = @tf.WhileRegion_body, cond = @tf.WhileRegion_cond,
func.func @reuses_only_in_order(%x: tensor<f32>, %y: tensor<f32>) {
  %0:2 = "tf.WhileRegion"(%x, %y) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %p = func.call @test(%a, %b) : (tensor<f32>, tensor<f32>) -> tensor<i1>
    "tf.Yield"(%p) : (tensor<i1>) -> ()
  }, {
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %n:2 = func.call @step(%a, %b) : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
    "tf.Yield"(%n#0, %n#1) : (tensor<f32>, tensor<f32>) -> ()
  }) {is_stateless = true} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
  %1:2 = "tf.WhileRegion"(%x, %y) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %p = func.call @test(%b, %a) : (tensor<f32>, tensor<f32>) -> tensor<i1>
    "tf.Yield"(%p) : (tensor<i1>) -> ()
  }, {
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %n:2 = func.call @step(%b, %a) : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
    "tf.Yield"(%n#0, %n#1) : (tensor<f32>, tensor<f32>) -> ()
  }) {is_stateless = true} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
  return
}

// -----

// CHECK: func private @tf.WhileRegion_cond(%arg0: tensor<f32>)
// CHECK-NEXT: call @test()
// CHECK: "tf.While"(%arg0) <{body = @tf.WhileRegion_body, cond = @tf.WhileRegion_cond,
func.func private @test() -> tensor<i1>
func.func private @step() -> tensor<f32>
func.func @passes_a_subset(%x: tensor<f32>) {
  %0 = "tf.WhileRegion"(%x) ({
  ^bb0(%a: tensor<f32>):
    %p = func.call @test() : () -> tensor<i1>
    "tf.Yield"(%p) : (tensor<i1>) -> ()
  }, {
  ^bb0(%a: tensor<f32>):
    %n = func.call @step() : () -> tensor<f32>
    "tf.Yield"(%n) : (tensor<f32>) -> ()
  }) {is_stateless = true} : (tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func private @loose(tensor<*xf32>)
func.func private @exact(tensor<f32>)

// CHECK-LABEL: func @reuses_through_casts
// CHECK-NEXT: "tf.If"(%arg0, %arg1) <{else_branch = @exact, is_stateless = false, then_branch = @loose}>
// CHECK-NEXT: "tf.Case"(%arg2, %arg1) <{branches = [@tf.CaseRegion_branch0],
func.func @reuses_through_casts(%p: tensor<i1>, %x: tensor<f32>, %i: tensor<i32>) {
  "tf.IfRegion"(%p) ({
    %c = "tf.Cast"(%x) : (tensor<f32>) -> tensor<*xf32>
    func.call @loose(%c) : (tensor<*xf32>) -> ()
    "tf.Yield"() : () -> ()
  }, {
    func.call @exact(%x) : (tensor<f32>) -> ()
    "tf.Yield"() : () -> ()
  }) {is_stateless = false} : (tensor<i1>) -> ()
  "tf.CaseRegion"(%i) ({
    func.call @exact(%x) : (tensor<f32>) -> ()
    "tf.Yield"() : () -> ()
  }) {is_stateless = false} : (tensor<i32>) -> ()
  return
}

// CHECK-LABEL: func @generator
// CHECK-NEXT: "tf.GeneratorDataset"() <{finalize_func = @tf.GeneratorDatasetRegion_finalize, init_func = @tf.GeneratorDatasetRegion_init, metadata = "", next_func = @exact, {{.*}}}> {_kept, device = "d"} :
func.func @generator() {
  %0 = "tf.GeneratorDatasetRegion"() ({
    "tf.Yield"() : () -> ()
  }, {
  ^bb0(%a: tensor<f32>):
    func.call @exact(%a) : (tensor<f32>) -> ()
    "tf.Yield"() : () -> ()
  }, {
    "tf.Yield"() : () -> ()
  }) {_kept, device = "d", operandSegmentSizes = array<i32: 0, 0, 0>, output_shapes = [#tf_type.shape<>], output_types = [f32]} : () -> tensor<!tf_type.variant>
  return
}

// -----

func.func @generator_captures(%x: tensor<f32>) {
  // expected-error @+1 {{failed to convert to functional form}}
  %0 = "tf.GeneratorDatasetRegion"() ({
    "tf.Yield"(%x) : (tensor<f32>) -> ()
  }, {
    "tf.Yield"() : () -> ()
  }, {
    "tf.Yield"() : () -> ()
  }) {operandSegmentSizes = array<i32: 0, 0, 0>, output_shapes = [#tf_type.shape<>], output_types = [f32]} : () -> tensor<!tf_type.variant>
  return
}

// -----

func.func @captures_a_scalar(%i: tensor<i32>, %n: index) {
  // expected-error @+1 {{cannot become tf.Case: 'index' is not a tensor of tf.dtype values}}
  "tf.CaseRegion"(%i) ({
    "tf.A"(%n) : (index) -> ()
    "tf.Yield"() : () -> ()
  }) {is_stateless = false} : (tensor<i32>) -> ()
  return
}
