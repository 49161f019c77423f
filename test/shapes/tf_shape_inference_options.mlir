// RUN: tfc-opt %s -tf-shape-inference='input-arg-shapes=8,?:*:' | FileCheck %s
// CHECK: @main(%arg0: tensor<8x3xf32>, %arg1: tensor<*xf32>, %arg2: tensor<f32>) -> tensor<8x3xf32>
// CHECK-NEXT: %[[CAST:.*]] = "tf.Cast"(%arg2) <{Truncate = false}> : (tensor<f32>) -> tensor<*xf32>
// CHECK-NEXT: "tf.Tanh"(%arg0) : (tensor<8x3xf32>) -> tensor<8x3xf32>
// CHECK-NEXT: call @external(%[[CAST]])

// RUN: not tfc-opt %s -tf-shape-inference=input-arg-shapes=8,4 2>&1 | FileCheck %s -check-prefix=FIT
// FIT: error: input-arg-shapes: '8,4' does not fit parameter 0 of type tensor<?x3xf32>
// RUN: not tfc-opt %s -tf-shape-inference=input-arg-shapes=8x3 2>&1 | FileCheck %s -check-prefix=BAD
// BAD: error: input-arg-shapes: '8x3' is not a shape such as 8,?,3
// RUN: not tfc-opt %s -tf-shape-inference=input-arg-shapes=::: 2>&1 | FileCheck %s -check-prefix=MANY
// MANY: error: input-arg-shapes has 4 shapes, but the function has 3 parameters
// RUN: sed s/@main/@other/ %s | not tfc-opt -tf-shape-inference=input-arg-shapes=1 2>&1 \
// RUN:   | FileCheck %s -check-prefix=NONE
// NONE: error: Input shapes provided but no `main` function found.
// RUN: not tfc-opt %s -tf-shape-inference='input-arg-shapes=*:*' 2>&1 | FileCheck %s -check-prefix=STAR
// STAR: error: Missing input argument shapes
// RUN: sed 's/f = @shared/&, also = @main/' %s \
// RUN:   | not tfc-opt -tf-shape-inference=input-arg-shapes=1 2>&1 | FileCheck %s -check-prefix=USED
// USED: error: input-arg-shapes cannot change a function that the module refers to
func.func @main(%x: tensor<?x3xf32>, %y: tensor<*xf32>, %z: tensor<*xf32>) -> tensor<*xf32> {
  %0 = "tf.Tanh"(%x) : (tensor<?x3xf32>) -> tensor<*xf32>
  func.call @external(%z) : (tensor<*xf32>) -> ()
  return %0 : tensor<*xf32>
}
func.func private @external(tensor<*xf32>)

// RUN: tfc-opt %s -tf-shape-inference=max-iterations=1 | FileCheck %s -check-prefix=ONCE
// ONCE: @shared(%arg0: tensor<?xf32>)
// RUN: tfc-opt %s -tf-shape-inference=max-iterations=0 | FileCheck %s -check-prefix=NEVER
// NEVER: @shared(%arg0: tensor<*xf32>)
func.func @twice(%a: tensor<2xf32>, %b: tensor<3xf32>) {
  "tf.PartitionedCall"(%a) {f = @shared} : (tensor<2xf32>) -> ()
  "tf.PartitionedCall"(%b) {f = @shared} : (tensor<3xf32>) -> ()
  return
}
func.func private @shared(%x: tensor<*xf32>) { return }
