// RUN: tfc-opt %s -tfl-while-loop-outline -split-input-file -verify-diagnostics -o %t
// RUN: FileCheck %s < %t
// RUN: tfc-opt %t -split-input-file -o %t.same
// RUN: tfc-opt %t -tfl-while-loop-outline -split-input-file | diff %t.same -

// CHECK-LABEL: func @captures
// CHECK: %[[LOOP:.*]]:2 = "tfl.while"(%arg0, %arg1)
// CHECK-NEXT: ^bb0(%[[I:.*]]: tensor<i32>):
// CHECK-NEXT: %[[GO:.*]] = func.call @count_cond_0(%[[I]], %arg1)
// CHECK-NEXT: "tfl.yield"(%[[GO]])
// CHECK: ^bb0(%[[I:.*]]: tensor<*xi32>):
// CHECK-NEXT: %[[NEXT:.*]]:2 = func.call @count_body_0(%[[I]], %arg1)
// CHECK-NEXT: "tfl.yield"(%[[NEXT]]#0, %[[NEXT]]#1)
// CHECK: return %[[LOOP]]#0
// CHECK: func private @count_cond_0(%arg0: tensor<i32>, %arg1: tensor<i32>) -> tensor<i1>
// CHECK-NEXT: tfl.less(%arg0, %arg1)
// CHECK: func private @count_body_0(%arg0: tensor<*xi32>, %arg1: tensor<i32>) -> (tensor<*xi32>, tensor<i32>)
// CHECK-NEXT: %[[ONE:.*]] = arith.constant dense<1>
// CHECK-NEXT: %[[SUM:.*]] = tfl.add(%arg0, %[[ONE]])
// CHECK-NEXT: %[[CAST:.*]] = "tfl.cast"(%[[SUM]])
// CHECK-NEXT: return %[[CAST]], %arg1
func.func @captures(%start: tensor<i32>, %limit: tensor<i32>) -> tensor<i32> {
  %one = arith.constant dense<1> : tensor<i32>
  %r = "tfl.while"(%start) ({
  ^bb0(%i: tensor<i32>):
    %go = tfl.less(%i, %limit) : (tensor<i32>, tensor<i32>) -> tensor<i1>
    "tfl.yield"(%go) : (tensor<i1>) -> ()
  }, {
  ^bb0(%i: tensor<*xi32>):
    %next = tfl.add(%i, %one) {fused_activation_function = "NONE"} : (tensor<*xi32>, tensor<i32>) -> tensor<i32>
    "tfl.yield"(%next) : (tensor<i32>) -> ()
  }) : (tensor<i32>) -> tensor<i32> loc("count@main")
  return %r : tensor<i32>
}
func.func private @count_cond()
func.func private @count_body()

// -----

// CHECK-LABEL: func @nested_with_repeated_invariant
// CHECK: %[[NEXT:.*]]:4 = func.call @tfl.while1_body(
// CHECK: func private @tfl.while_cond(%arg0: tensor<i1>) -> tensor<i1>
// CHECK: func private @tfl.while1_body(
// CHECK: func.call @tfl.while_body(
// CHECK: %[[CAST:.*]] = "tf.Cast"(%arg3)
// CHECK-NEXT: return %[[CAST]], %arg2, %arg2, %arg3
func.func @nested_with_repeated_invariant(%text: tensor<!tf_type.string>) {
  %no = arith.constant dense<false> : tensor<i1>
  %r:3 = "tfl.while"(%text, %no, %no) ({
  ^bb0(%s: tensor<*x!tf_type.string>):
    "tfl.yield"(%no) : (tensor<i1>) -> ()
  }, {
  ^bb0(%s: tensor<*x!tf_type.string>):
    %inner = "tfl.while"(%no) ({
    ^bb0(%p: tensor<i1>):
      "tfl.yield"(%p) : (tensor<i1>) -> ()
    }, {
    ^bb0(%p: tensor<i1>):
      "tfl.yield"(%p) : (tensor<i1>) -> ()
    }) : (tensor<i1>) -> tensor<i1>
    "tfl.yield"(%text) : (tensor<!tf_type.string>) -> ()
  }) : (tensor<!tf_type.string>, tensor<i1>, tensor<i1>) -> (tensor<!tf_type.string>, tensor<i1>, tensor<i1>)
  return
}

// -----

func.func @yields_too_little(%p: tensor<i1>, %none: none) {
  // expected-error @+1 {{carries 1 values, but takes 1 and its body yields 0}}
  %r = "tfl.while"(%p) ({
  ^bb0(%q: tensor<i1>):
    "tfl.yield"(%q) : (tensor<i1>) -> ()
  }, {
  ^bb0(%q: tensor<i1>):
    "tfl.yield"() : () -> ()
  }) : (tensor<i1>) -> tensor<i1>
  return
}

// -----

func.func @no_cast(%p: tensor<i1>, %none: none) {
  %r = "tfl.while"(%p) ({
  ^bb0(%q: tensor<i1>):
    "tfl.yield"(%q) : (tensor<i1>) -> ()
  }, {
  ^bb0(%q: tensor<i1>):
    // expected-error @+1 {{operand 0 of type none cannot be cast to the loop's type tensor<i1>}}
    "tfl.yield"(%none) : (none) -> ()
  }) : (tensor<i1>) -> tensor<i1>
  return
}

// -----

func.func @no_yield(%p: tensor<i1>, %none: none) {
  // expected-error @+1 {{cannot be outlined unless both regions end in tfl.yield}}
  %r = "tfl.while"(%p) ({
  ^bb0(%q: tensor<i1>):
    "tfl.yield"(%q) : (tensor<i1>) -> ()
  }, {
  ^bb0(%q: tensor<i1>):
    "tfl.other"(%q) : (tensor<i1>) -> ()
  }) : (tensor<i1>) -> tensor<i1>
  return
}
