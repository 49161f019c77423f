// RUN: tfc-opt %s -convert-tf-control-flow-to-scf | FileCheck %s

!T = tensor<2xf32>

// CHECK-LABEL: func @branch
func.func @branch(%p: tensor<i1>, %x: !T, %y: tensor<*xf32>) -> !T {
  // CHECK-NEXT: %extracted = tensor.extract %arg0[]
  // CHECK-NEXT: %0 = scf.if %extracted -> (tensor<2xf32>) {
  // CHECK-NEXT: scf.yield %arg1
  // CHECK-NEXT: } else {
  // CHECK-NEXT: %1 = "tf.Cast"(%arg2)
  // CHECK-NEXT: scf.yield %1
  %0 = "tf.IfRegion"(%p) ({
    "tf.Yield"(%x) : (!T) -> ()
  }, {
    "tf.Yield"(%y) : (tensor<*xf32>) -> ()
  }) {is_stateless = true} : (tensor<i1>) -> !T
  return %0 : !T
}

// CHECK-LABEL: func @growing_loop
func.func @growing_loop(%p: tensor<i1>, %x: !T, %times: tensor<1xi32>) -> tensor<?xf32> {
  // CHECK-NEXT: %0 = "tf.Cast"(%arg1) {{.*}} -> tensor<?xf32>
  // CHECK-NEXT: scf.while (%arg3 = %0) : (tensor<?xf32>) -> tensor<?xf32> {
  // CHECK: scf.condition(%extracted) %arg3
  // CHECK: %[[NEXT:.*]] = "tf.Tile"(%arg3, %arg2)
  // CHECK-NEXT: scf.yield %[[NEXT]]
  %0 = "tf.WhileRegion"(%x) ({
  ^bb0(%a: tensor<?xf32>):
    "tf.Yield"(%p) : (tensor<i1>) -> ()
  }, {
  ^bb0(%a: tensor<?xf32>):
    %next = "tf.Tile"(%a, %times) : (tensor<?xf32>, tensor<1xi32>) -> tensor<?xf32>
    "tf.Yield"(%next) : (tensor<?xf32>) -> ()
  }) {is_stateless = true, shape_invariant} : (!T) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}

func.func private @f(!T) -> !T

// CHECK-LABEL: func @functional_form
func.func @functional_form(%p: tensor<i1>, %x: !T) -> !T {
  // CHECK-NEXT: "tf.If"
  %0 = "tf.If"(%p, %x) {then_branch = @f, else_branch = @f, is_stateless = true} : (tensor<i1>, !T) -> !T
  return %0 : !T
}
